"""The tests that are due in a battle, worked out from how things stand."""

from collections.abc import Iterable, Iterator

from companion.core.odds import odds, percent
from companion.core.rolls import Modifier, Roll, check
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Gang, Unit
from rulesets.common.figures import by_id, fielded, is_a
from rulesets.common.offers import offer
from rulesets.necromunda.falls import REACTION, fallen, unmourned
from rulesets.necromunda.fighters import BROKEN, DICE_DUE, NO_AMMO, PRIORITY, RUNNING, is_floored

ACTION_PHASE, END_PHASE = 1, 2
BOTTLED, BOTTLES = "Bottled out", "bottles out"
# A round's tally: a Scouring that is yet to be placed.
SCOURS = "scours"


def tested(verb: str) -> str:
    """The round's tally of who has taken this test."""
    return f"tested {verb}"


def _remind(text: str, verb: str, rule: str, who: Gang | Unit, now: bool = True, **given: str) -> Reminder:
    gang, unit = (who.gang, who) if isinstance(who, Unit) else (who.id, None)
    todo = offer(rule, verb, gang, unit, **given)
    return Reminder(f"{unit.name}: {text}" if unit else text, now, todo, "" if now else "Coming up", rule=rule)


def bottle_test(battle: Battle, gang: Gang, crew: Iterable[Unit]) -> Roll[bool] | None:
    """The test that the gang's losses call for. It passes if the total is no more than the starting crew."""
    falls = [(unit, fallen(battle, unit)) for unit in crew if not is_a(unit, "pet")]
    if gang.effect(BOTTLED) or not (lost := sum(bool(fall) for _, fall in falls)):
        return None
    firm = [Modifier("Iron Will", -1) for u, fall in falls if not fall and u.effect("Iron Will") and battle.standing(u)]
    return check(
        "roll", f"Bottle test for {gang.name}", "D6", len(falls), under=True, labels=(BOTTLES, "holds"),
        modifiers=[Modifier("down or out", lost), *firm], rule="Bottle test",
    )  # fmt: skip


def _for_a_fighter(campaign: Campaign, battle: Battle, unit: Unit) -> Iterator[Reminder]:
    reaction, acting = battle.names(REACTION), battle.phase == ACTION_PHASE
    if reaction[:1] == (unit.id,) and (foe := campaign.units.get(reaction[1])) and battle.standing(foe):
        text = f"reaction attacks on {foe.name}"
        yield _remind(text, "attack", "Reaction attacks", unit, target=foe.id, reaction="yes")
    if battle.tally(SCOURS, unit.id, "round"):
        yield _remind("place the template for Scouring", "attack", "Scouring", unit, weapon="Scouring")
    for effect in unit.effects:
        if effect.name == NO_AMMO and not effect.number("spent"):
            yield _remind(f"Reload {effect.fact('name')}".strip(), "reload", "Reload", unit, acting)
        elif effect.kind == RUNNING and effect.facts.get("continuous"):
            if not battle.tally(tested("maintain"), unit.id, "round"):
                text = f"Maintain Control of {effect.fact('power')}"
                yield _remind(text, "maintain", "Using wyrd powers", unit, acting)


def _in_the_end_phase(battle: Battle, gang: Gang, crew: list[Unit], standing: list[Unit]) -> Iterator[Reminder]:
    now = battle.phase == END_PHASE
    when = "" if now else " due in the End phase"

    def owes(verb: str, who: Gang | Unit) -> bool:
        return not battle.tally(tested(verb), who.id, "round")

    if owes("bottle", gang) and (test := bottle_test(battle, gang, crew)):
        risk = odds(test).get(BOTTLES)
        chance = f"{percent(risk, 0)} to fail" if risk else "cannot fail"
        yield _remind(f"Bottle test{when}: {chance}", "bottle", "Bottle test", gang, now and bool(risk))
    if gang.effect(BOTTLED) and owes("flee", gang):
        yield _remind(f"Cl tests or flee{when}", "flee", "Fleeing", gang, now)
    for unit in standing:
        if is_floored(unit) and owes("recover", unit):
            yield _remind(f"Recovery test{when}", "recover", "Recovery test", unit, now)
    for unit in standing:
        if unit.effect(BROKEN) and owes("rally", unit):
            yield _remind(f"Rally test{when}", "rally", "Rally", unit, now)


def due(campaign: Campaign, gang: Gang) -> Iterator[Reminder]:
    """It looks only at the crew, however many have died in earlier battles."""
    if not (battle := campaign.open_battle(gang.id)):
        return
    if battle.tally(PRIORITY, gang.id) == battle.round:
        yield Reminder(f"{gang.name} has Priority.", now=False, rule="Priority phase")
    crew = fielded(campaign, battle, gang.id, dead=True)
    if not (standing := [unit for unit in crew if unit.alive and battle.standing(unit)]):
        return
    upright = by_id(unit for unit in standing if not is_floored(unit))
    for unit in standing:
        if battle.tally(DICE_DUE, unit.id):
            yield _remind("Injury dice, for losing the last wound", "injure", "Injury dice", unit)
        if unit.id in upright:
            yield from _for_a_fighter(campaign, battle, unit)
    for unit in crew if upright else ():
        if unmourned(battle, unit.id) and fallen(battle, unit):
            who = "Prospects" if is_a(unit, "prospect") else "friends"
            yield _remind(
                f'Nerve tests for {who} within 3" of {unit.name}', "bystanders", "Nerve test", gang, of=unit.id
            )
    yield from _in_the_end_phase(battle, gang, crew, standing)
