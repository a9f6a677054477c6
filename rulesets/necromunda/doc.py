"""Taking a critically injured fighter to the Doc."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Roll, on_table, total
from companion.core.state import Unit
from companion.core.steps import Option, Procedure, confirm, maybe
from rulesets.common.figures import by_id, is_a
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.necromunda import salvage, sequence
from rulesets.necromunda.fighters import ACTED, CRITICAL, cannot_act, into_recovery, is_2023
from rulesets.necromunda.injuries import die, injury_table, suffer

_DIES, _STABLE, _WELL = "dies", "stabilised, with an injury", "full recovery"


def _escort(play: Play, patient: Unit) -> Procedure[Unit | None]:
    able = by_id(unit for unit in play.roster if is_a(unit, "leader", "champion") and unit.id != patient.id)
    free = sequence.free_to_act(play)

    def describe(unit: Unit) -> Option:
        return Option(unit.name, unit.type, barred=cannot_act(play.campaign, unit))

    step = maybe(
        "escort", f"Who takes {patient.name} to the Doc?", able, describe, "Nobody: let them die", rule="Medical Escort"
    )
    if free:
        # It is worth asking only when the Leader's action would be spent.
        step.default, step.quiet = free[0].id, not is_a(free[0], "leader")
    return (yield from step)


def _treat(play: Play, patient: Unit) -> Procedure[None]:
    result = yield from Roll("roll", "The Doc's work", "D6", lambda t: {1: _DIES, 6: _WELL}.get(t.total, _STABLE))
    if result == _DIES:
        return die(play, patient)
    play.lose(patient, CRITICAL)
    table, ask = injury_table(play), f"{patient.name}'s injury"
    if result == _WELL or is_2023(play):
        into_recovery(play, patient)
        play.say("Recovery")
    if result == _STABLE:
        if is_2023(play):
            row = yield from on_table("injury", table, ask, lambda row: "not-treated" in row.facts)
        else:
            row = yield from Roll("injury", ask, "D6", lambda throw: table.row(50 + throw.total))
        yield from suffer(play, patient, row, by_chaos=False)


def _visit(play: Play, patient: Unit) -> Procedure[None]:
    if not (escort := (yield from _escort(play, patient))):
        return die(play, patient)
    if play.campaign.last_battle(patient.gang):
        play.tally(ACTED, escort)
    play.say(f"{escort.name} escorts")
    fee, purse = (yield from total("fee", "The Doc's fee", "2D6x10")), play.gang.count("credits")
    if (yield from confirm("pay", f"Pay {fee} of the gang's {purse} credits?", fee <= purse)):
        play.require(fee <= purse, f"The Doc asks {fee} credits and {play.gang.name} has {purse}: {fee - purse} short.")
        play.count(play.gang, "credits", -fee)
        play.say(f"{fee} credits")
        yield from _treat(play, patient)
    else:
        die(play, patient)
    if not play.now(patient).alive:
        play.edit(patient, facts={salvage.KIT: salvage.ESCORTED})


def doc(play: Play, patient: Unit) -> Procedure[None]:
    if not patient.effect(CRITICAL):
        raise Refusal(f"{patient.name} has no Critical Injury.")
    play.require(not play.campaign.open_battle(patient.gang), "The Doc is seen after the battle.")
    play.title(f"The Doc for {patient.name}")
    yield from _visit(play, patient)
    sequence.refresh(play)


def actions(game: Skirmish) -> list[Action]:
    steps, first = ("escort", "fee", "pay", "injury", *game.steps("injury")), ("injury", "rewards", "income")
    return [on_unit("doc", "Take to the Doc", doc, steps, rule="Medical Escort", when=is_due("doc"), after=first)]
