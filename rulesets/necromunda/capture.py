"""Being taken captive: the victor's roll in the 2018 rules, and the fighter's escape roll in those of 2023."""

from companion.core.actions import Action, after_battle, on_unit
from companion.core.errors import Impossible
from companion.core.names import listed
from companion.core.play import Play
from companion.core.rolls import Modifier, check
from companion.core.state import Campaign, Gang, Id, Unit
from companion.core.steps import Option, Procedure, confirm, draw, maybe, number, words
from rulesets.common.battle import RANDOM
from rulesets.common.figures import by_id, crew, enemies, is_a
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due, once_after_battle
from rulesets.necromunda import captives, sequence
from rulesets.necromunda.fighters import CAPTURE, CAPTURED, CONVALESCENCE, CRITICAL, ENDED_INJURED, FELL_WEBBED, is_2023

PAGE = "Capture"


def _can_be_taken(unit: Unit) -> bool:
    return not unit.fate and not unit.effect(CRITICAL) and not is_a(unit, "spawn")


def _kills(play: Play) -> int:
    return sum(play.last_battle.tally("kills", id) for id in play.last_battle.crew)


def offer(play: Play) -> None:
    """The winner is offered the roll. A gang that lost to an opponent who is not tracked is asked how theirs went."""
    if is_2023(play):
        return
    battle, foes = play.last_battle, enemies(play)

    def any_fell(ids: list[Id]) -> bool:
        return any(battle.tally("down", id) or battle.tally(ENDED_INJURED, id) for id in ids)

    result = battle.result(play.gang_id)
    if result == "won" and (any_fell(list(foes)) if foes else _kills(play)):
        play.owe("The roll to take a Captive", "capture", kind="offered", order=CAPTURE, rule=PAGE)
    elif result == "lost" and not foes and any_fell([unit.id for unit in crew(play)]):
        play.owe("The enemy's Captive, if any", "taken", kind="offered", order=CAPTURE, rule=PAGE)


def _with_injuries_to_roll(play: Play) -> list[str]:
    owing = {todo.gang for todo in play.campaign.todos if todo.verb in ("succumb", "injury")} - {play.gang_id}
    return [play.campaign.gangs[id].name for id in play.last_battle.gangs if id in owing]


def capture(play: Play) -> Procedure[None]:
    battle, gang = play.last_battle, play.gang
    play.require(not is_2023(play), "In the 2023 rules, Captives come from the Lasting Injury table.")
    play.require(not battle.open and not battle.tally("capture", gang.id), "There is one capture roll after a battle.")
    play.settle("capture")
    play.title(f"{gang.name} looks for a Captive")
    ask, hint = f"Was {gang.name} alone on the table at the end?", "If so, it may roll to take a Captive."
    if unsettled := _with_injuries_to_roll(play):
        hint = f"Best left until {listed(unsettled, 'and')} has rolled its injuries, which may change who can be taken."
    if not (yield from confirm("alone", ask, True, hint=hint, rule=PAGE)):
        return play.say("no roll")
    foes = enemies(play)
    fallen = [unit for unit in foes.values() if battle.tally("down", unit.id)]
    usual = len(fallen) if foes else _kills(play)
    out = yield from number("out", "Enemies Out of Action, with those who succumbed", usual, 0, 999, quiet=usual > 0)
    webs = sum(battle.tally(FELL_WEBBED, unit.id) for unit in fallen)
    webbed = yield from number("webbed", "How many of them were Webbed?", webs, 0, 999, quiet=True)
    need = 11 if play.option("law-and-misrule") == "yes" else 13
    bonuses = [Modifier(reason, by) for reason, by in (("Out of Action", out), ("Webbed", webbed)) if by]
    play.tally("capture", gang)
    pool = by_id(filter(_can_be_taken, fallen))
    if not (pool if foes else out):
        return play.say("there is nobody to take")
    if not (yield from check("roll", PAGE, "2D6", need, labels=("nobody", "a Captive"), modifiers=bonuses, rule=PAGE)):
        return play.say("nobody is taken")
    if foes:
        return captives.seize(play, (yield from draw("drawn", "Draw the Captive", pool))[0], gang)
    # The name makes the Captive's id, so it goes by the gang's own count, which other gangs' battles do not move.
    name = yield from words("name", "The Captive's name", f"Captive of Battle {gang.count('battles')}")
    captives.lock_up(play, gang, name)
    play.say(f"{name} is taken")


def taken(play: Play) -> Procedure[None]:
    """Record a capture that an opponent rolled at the table."""
    battle = play.campaign.last_battle(play.gang.id)
    free = by_id(filter(_can_be_taken, play.roster))
    fallen = {id: unit for id, unit in free.items() if battle and battle.tally("down", id)}

    def describe(choice: Unit | str) -> Option:
        if isinstance(choice, str):
            return Option("Random", "draw one of those who went Out of Action")
        return Option(choice.name, choice.type, rank=choice.id not in fallen)

    among: dict[str, Unit | str] = {**free, RANDOM: RANDOM} if fallen else {**free}
    choice = yield from maybe("fighter", "Did the enemy take a Captive?", among, describe, "Nobody", rule=PAGE)
    play.settle("taken")
    play.title("The enemy takes a Captive" if choice else "The enemy takes no Captive")
    if choice:
        unit = choice if isinstance(choice, Unit) else (yield from draw("drawn", "Draw the Captive", fallen))[0]
        captives.seize(play, unit, (yield from _captor(play, unit)))


def _captor(play: Play, unit: Unit) -> Procedure[Gang | None]:
    """By default the gang that took the fighter out, or else the only tracked opponent."""
    campaign, battle = play.campaign, play.campaign.last_battle(unit.gang)
    others = {id: gang for id, gang in campaign.gangs.items() if id != unit.gang}
    step = maybe("by", f"Who holds {unit.name}?", others, none="A gang that is not tracked", quiet=True, noun="gang")
    if battle:
        foes, attacker = [id for id in battle.gangs if id in others], campaign.units.get(battle.fact(f"by:{unit.id}"))
        step.default = attacker.gang if attacker and attacker.gang in others else foes[0] if foes else step.default
    return (yield from step)


def escape(play: Play, unit: Unit) -> Procedure[None]:
    if not unit.effect(CAPTURED):
        raise Impossible(f"{unit.name} has not been Captured.")
    play.require(not play.campaign.open_battle(unit.gang), "The escape roll is made after the battle.")
    battle = play.campaign.last_battle(unit.gang)
    result, blade = (
        battle.result(unit.gang) if battle else "",
        next((g for g in unit.gear if g.name == "Skinblade"), None),
    )
    possible = (
        (result == "draw", "a draw", -1),
        (result == "lost", "lost", -2),
        (battle and battle.tally(FELL_WEBBED, unit.id), "Webbed", -2),
        (blade, "Skinblade", 2),
        (blade and unit.effect("Escape Artist"), "Escape Artist", 1),
    )
    bonuses = [Modifier(reason, by) for applies, reason, by in possible if applies]
    escapes = yield from check(
        "roll",
        f"Does {unit.name} escape?",
        "D6",
        4,
        passes=6,
        labels=("a Captive", "escapes"),
        modifiers=bonuses,
        rule=PAGE,
    )
    play.title(f"Escape roll for {unit.name}")
    play.lose(unit, CAPTURED)
    if not escapes:
        return captives.seize(play, unit, (yield from _captor(play, unit)))
    play.say(f"escapes, into {CONVALESCENCE}")
    if blade:
        play.drop(unit, blade)
    if not unit.effect(CONVALESCENCE):
        play.gain(unit, CONVALESCENCE)
    sequence.refresh(play)


def _may_roll(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return campaign.options.get("edition") != "2023" and once_after_battle("capture")(campaign, gang, unit)


def actions(game: Skirmish) -> list[Action]:
    steps, first = ("alone", "out", "webbed", "roll", "drawn", "name"), ("succumb", "injury")
    return [
        Action("capture", "Roll to take a Captive", capture, steps, when=_may_roll, rule=PAGE),
        Action(
            "taken",
            "Lose a fighter to capture",
            taken,
            ("fighter", "drawn", "by"),
            "fighter",
            when=after_battle,
            rule=PAGE,
            after=first,
        ),
        on_unit("escape", "Escape roll", escape, ("roll", "by"), when=is_due("escape"), rule=PAGE),
    ]
