"""The credits and recruits that Territories and Fixers bring after a battle."""

from companion.core.actions import Action
from companion.core.play import Play
from companion.core.rolls import Roll, Throw, total
from companion.core.state import Campaign, Effect, Id, Unit
from companion.core.steps import Procedure, draw, number
from rulesets.common.figures import by_id, is_a
from rulesets.common.muster import enlist, unused_name
from rulesets.common.skirmish import Skirmish, rules
from rulesets.common.when import is_due, once_after_battle
from rulesets.necromunda import sequence
from rulesets.necromunda.fighters import INCOME, OUTLAW, TERRITORY, into_recovery, is_2023, owe_injury

PAGE = "Territories"


def _fixers(play: Play) -> list[Unit]:
    return [unit for unit in play.roster if unit.effect("Fixer") and unit.status == "ready"]


def offer(play: Play) -> None:
    battle = play.campaign.last_battle(play.gang_id)
    if not battle or battle.open or battle.tally("income", play.gang_id):
        return
    held = play.gang.of_kind(TERRITORY)
    if not held and not _fixers(play):
        play.settle("income")
    else:
        play.owe_once("Income", "income", kind="owed" if held else "offered", order=INCOME, rule=PAGE)


def _unlucky(play: Play, territory: Effect) -> Procedure[list[Unit]]:
    pool = by_id(unit for unit in play.roster if not unit.fate and not is_a(unit, "spawn"))
    return (yield from draw("drawn", f"{territory.name}: draw the fighter who is hurt", pool))


def _work(play: Play, territory: Effect) -> Procedure[int]:
    """Roll one Territory's income."""
    dice, does, name = territory.fact("income"), territory.fact("does"), territory.name
    if not dice or (does == "outlaws" and not (is_2023(play) and play.gang.effect(OUTLAW))):
        return 0
    if does == "dig":
        dice = f"{(yield from number('dice', f'{name}: how many dice?', 2, 2, 6))}{dice}"
    elif does == "corpses":
        units, battle = play.campaign.units, play.last_battle
        dead = sum(id in units and units[id].fate == "dead" for id in battle.crew)
        if not (dead := (yield from number("dead", f"{name}: how many died, on either side?", min(dead, 30), 0, 30))):
            return 0
        dice = f"{dead}{dice}"
    if does not in ("dig", "sift"):
        return (yield from total("roll", f"Income from {name}", dice, floor=0, rule=name))

    def read(throw: Throw) -> tuple[int, bool]:
        return 0 if throw.double and does == "dig" else throw.total, throw.double

    credits, accident = yield from Roll(
        "roll", f"Income from {name}", dice, read, lambda r: f"{r[0]}" + ", an accident" * r[1], rule=name
    )
    for unit in (yield from _unlucky(play, territory)) if accident else ():
        play.say(f"{unit.name} is hurt in the {name}")
        if does == "dig":
            owe_injury(play, unit, "accident")
        else:
            into_recovery(play, unit)
    return credits


def _recruit(play: Play, territory: Effect) -> Procedure[None]:
    """One 6 brings a Juve and two a Ganger. A gang with no Juves takes a Ganger for either."""
    roles = (None, "juve", "ganger")
    role = yield from Roll(
        "recruits", f"Recruits from the {territory.name}", "2D6", lambda throw: roles[throw.faces.count(6)],
        lambda role: f"a free {role.capitalize()}" if role else "nobody", rule=territory.name,
    )  # fmt: skip
    hired = [kind for kind in play.book.types.values() if rules(play).hires(play, kind)] if role else []
    if kind := next((kind for wanted in (role, "ganger") for kind in hired if kind.role == wanted), None):
        play.say(f"{enlist(play, kind, unused_name(play, kind.name)).name} joins for free")


def collect(play: Play) -> Procedure[None]:
    battle, gang = play.last_battle, play.gang
    play.require(not battle.open and not battle.tally("income", gang.id), "Income is collected once after a battle.")
    play.settle("income")
    play.tally("income", gang)
    play.title(f"Income for {gang.name}")
    earned = []
    for unit in _fixers(play):
        earned.append((unit.name, (yield from total("fixer", f"Fixer: {unit.name}", "D3x10", rule="Fixer"))))
    for territory in gang.of_kind(TERRITORY):
        earned.append((territory.name, (yield from _work(play, territory))))
        if territory.facts.get("recruits"):
            yield from _recruit(play, territory)
    play.count(gang, "credits", credits := sum(amount for _, amount in earned))
    play.say(f"+{credits} credits" + f" ({', '.join(f'{n} {a}' for n, a in earned)})" * (len(earned) > 1))
    sequence.refresh(play)


def _has_income(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    if not once_after_battle("income")(campaign, gang, unit):
        return False
    return bool(campaign.gangs[gang].of_kind(TERRITORY)) or is_due("income")(campaign, gang, unit)


def actions(game: Skirmish) -> list[Action]:
    steps = ("fixer", "dice", "dead", "roll", "drawn", "recruits")
    return [Action("income", "Collect income", collect, steps, when=_has_income, rule=PAGE, after=("stake",))]
