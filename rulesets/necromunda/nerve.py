"""Nerve tests, breaking and rallying."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.names import counted
from companion.core.play import Play
from companion.core.rolls import Modifier
from companion.core.state import Campaign, Id, Unit
from companion.core.steps import Choose, ChooseMany, Option, Procedure, maybe, number
from rulesets.common.casualties import afflict, immunity
from rulesets.common.clock import ACTIVATED
from rulesets.common.figures import by_id, fielded, is_a, on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play, in_play_and
from rulesets.necromunda import falls
from rulesets.necromunda.checks import passes, typed_modifier
from rulesets.necromunda.fighters import BROKEN, ENGAGED, PINNED, award_xp, is_floored
from rulesets.necromunda.reminders import tested

_WHO_COUNTS = "Each gives +1, unless they are Broken or Seriously Injured."


def _cool(play: Play, unit: Unit, rule: str) -> Procedure[bool]:
    """A Cl test with friends nearby, perhaps on the Cl of one who can lend it."""
    lends = ("Devotion", "Big Brother") if rule == "Nerve test" else ("Devotion",)
    battle = play.battle
    others = [u for u in fielded(play.campaign, battle, unit.gang) if u.id != unit.id and battle.standing(u)]
    lenders = by_id(u for u in others if any(map(u.effect, lends)) and not is_floored(u) and not u.effect(PINNED))
    lender = yield from maybe("using", 'Use the Cl of a friend within 9"?', lenders, none="Their own", quiet=True)
    ask = f'How many friends are within 3" of {unit.name}?'
    friends = yield from number("friends", ask, 0, 0, 20, quiet=not others, hint=_WHO_COUNTS)
    play.require(friends <= len(others), f"{unit.name} has only {counted(len(others), 'friend')} on the table.")
    bonuses = [Modifier("friends", friends)] * bool(friends) + (yield from typed_modifier())
    return (yield from passes(play.card(lender or unit), "Cl", "roll", f"{rule} for {unit.name}", bonuses, rule))


def break_and_run(play: Play, unit: Unit) -> None:
    if afflict(play, unit, BROKEN):
        play.set_tally(ACTIVATED, unit, 1, "round")
        play.say(f"{unit.name} is Broken, and runs for cover")


def nerve(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    play.title(f"Nerve test for {unit.name}")
    falls.move_on(play, unit.gang)
    yield from _test(play, unit)


def bystanders(play: Play) -> Procedure[None]:
    """All the tests that one fighter's fall calls for. Often nobody is near."""
    battle, crew = play.battle, fielded(play.campaign, play.battle, play.gang_id, dead=True)
    if not (down := by_id(unit for unit in crew if falls.fallen(battle, unit))):
        raise Impossible(f"Nobody in {play.gang.name} is Seriously Injured or Out of Action.")
    usual = next((id for id in down if falls.unmourned(battle, id)), None)
    lost = yield from Choose("of", "Who has fallen?", down, default=usual, noun="fallen fighter")
    able = by_id(u for u in crew if u.alive and u.id != lost.id and battle.standing(u))
    if is_a(lost, "prospect"):
        able = by_id(unit for unit in able.values() if is_a(unit, "prospect"))
    near = yield from ChooseMany(
        "near", f'Who is within 3" of {lost.name}?', able, lambda unit: Option(unit.name, unit.type),
        noun="friend on the table", hint="With none chosen, nobody tests.", rule="Nerve test",
    )  # fmt: skip
    play.title(f"Nerve tests near {lost.name}" if near else f"Nobody is near {lost.name}")
    falls.mourn(play, lost)
    for unit in near:
        yield from _test(play, unit)


def _test(play: Play, unit: Unit) -> Procedure[None]:
    hazed = "Crimson Haze" * bool(unit.effect("Crimson Haze") and unit.effect(ENGAGED))
    if reason := immunity(play, unit, BROKEN) or hazed:
        play.say(f"{unit.name} holds ({reason})")
    elif (yield from _cool(play, unit, "Nerve test")):
        play.say(f"{unit.name} holds")
    else:
        break_and_run(play, unit)


def rally(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    if not unit.effect(BROKEN):
        raise Impossible(f"{unit.name} is not Broken.")
    play.title(f"Rally test for {unit.name}")
    play.tally(tested("rally"), unit, span="round")
    if (yield from _cool(play, unit, "Rally")):
        play.lose(unit, BROKEN)
        play.say("rallies")
        award_xp(play, unit, 1)
    else:
        play.say("still Broken")


def _any_unmourned(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return battle is not None and any(
        falls.unmourned(battle, u.id) and falls.fallen(battle, u) for u in fielded(campaign, battle, gang, dead=True)
    )


def actions(game: Skirmish) -> list[Action]:
    cool, page = ("using", "friends", "modifier", "roll"), "Nerve test"
    return [
        Action(
            "bystanders",
            "Nerve tests for a fall",
            bystanders,
            ("of", "near", *cool),
            "of",
            when=_any_unmourned,
            rule=page,
        ),
        on_unit("nerve", page, nerve, cool, when=in_play, rule=page),
        on_unit("rally", "Rally test", rally, cool, when=in_play_and(lambda u: u.effect(BROKEN)), rule="Rally"),
    ]
