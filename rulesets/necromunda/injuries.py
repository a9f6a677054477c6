"""Lasting Injuries."""

from companion.core.actions import Action, on_unit
from companion.core.book import Row, Table
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import check, on_table, total
from companion.core.state import Fact, Unit
from companion.core.steps import Procedure
from rulesets.common.figures import is_a
from rulesets.common.skirmish import Skirmish
from rulesets.necromunda import captives, mutations, sequence
from rulesets.necromunda.fighters import CONVALESCENCE, award_xp, into_recovery, is_2023, is_chaos


def injury_table(play: Play) -> Table:
    return play.book.tables["Lasting Injuries (2023)" if is_2023(play) else "Lasting Injuries"]


def die(play: Play, unit: Unit) -> None:
    play.remove(unit)
    play.say(f"{unit.name} is dead")
    captives.unlock(play, unit)


def _grievous(play: Play) -> Row:
    """What a mask makes of a Head or Eye Injury. The 2023 table has no such row, and borrows it."""
    rows = (row for row in play.book.tables["Lasting Injuries"].rows if row.name == "Grievous Injury")
    return next(rows, Row(name="Grievous Injury", roll=0, facts={"recovery": 1}))


def _scar(play: Play, unit: Unit, row: Row, attacker: Unit | None) -> None:
    """Put the row's trait on the card. A `single` one is never gained twice, and `then` is what a repeat gives."""
    held = unit.effect(row.trait) or unit.effect(row.fact("unless"))
    if held and row.facts.get("single"):
        return play.say("no further effect")
    trait = play.book.traits[row.fact("then") if held and row.fact("then") else row.trait]
    facts: dict[str, Fact] = {}
    battle = play.campaign.last_battle(unit.gang)
    if row.does == "grudge" and battle:
        foes = [attacker.gang] if attacker else [gang for gang in battle.gangs if gang != unit.gang]
        facts = {"against": foes[0]} if foes else {}
    elif row.does == "aches" and battle:
        facts = {"from": battle.id}
    play.gain(unit, trait, facts=trait.facts | facts)


def suffer(
    play: Play, unit: Unit, row: Row, attacker: Unit | None = None, by_chaos: bool | None = None
) -> Procedure[None]:
    """Apply one row of the table. It only ever adds to the card, so no milder result undoes a worse one."""
    unit = play.now(unit)
    if row.facts.get("mask") and any(item.facts.get("mask") for item in unit.gear):
        if (yield from check("mask", f"Does {unit.name}'s mask take the blow?", "D6", 6)):
            row = _grievous(play)
    if not (row.trait and (yield from mutations.mutates(play, unit, play.book.traits[row.trait], by_chaos))):
        play.say(row.name)
        if row.trait:
            _scar(play, unit, row, attacker)
        if row.facts.get("recovery"):
            into_recovery(play, unit)
            play.say("Recovery")
        if row.facts.get("convalescence") and not unit.effect(CONVALESCENCE):
            play.gain(unit, CONVALESCENCE)
        if row.does == "xp":
            award_xp(play, unit, (yield from total("xp", f"XP for {unit.name}", "D3")))
        elif row.does == "multiple":
            yield from _multiple(play, unit, attacker, by_chaos)
        elif row.does == "death":
            if attacker and attacker.alive:
                award_xp(play, attacker, 1)
            die(play, unit)
    yield from mutations.take_hold(play, unit)


def _multiple(play: Play, unit: Unit, attacker: Unit | None, by_chaos: bool | None) -> Procedure[None]:
    for _ in range((yield from total("count", "Multiple Injuries: how many?", "D3"))):
        if play.now(unit).alive:
            ask = f"Another injury for {unit.name}"
            row = yield from on_table("roll", injury_table(play), ask, lambda row: "not-multiple" in row.facts)
            yield from suffer(play, unit, row, attacker, by_chaos)


def lasting_injury(play: Play, unit: Unit) -> Procedure[None]:
    if is_a(unit, "spawn"):
        raise Refusal("A Chaos Spawn suffers no Lasting Injuries.")
    todo, battle = play.settle("injury", unit), play.campaign.last_battle(unit.gang)
    attacker, by_chaos = None, None
    if todo and todo.fact("cause"):
        by_chaos = todo.fact("cause") == "spawn"
    elif todo and battle and (attacker := play.campaign.units.get(battle.fact(f"by:{unit.id}"))):
        by_chaos = is_chaos(play.campaign.gangs[attacker.gang])
    row = yield from on_table("roll", injury_table(play), f"Lasting Injury for {unit.name}")
    play.title(f"Lasting Injury for {unit.name}")
    yield from suffer(play, unit, row, attacker, by_chaos)
    sequence.refresh(play)


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit(
            "injury", "Lasting Injury", lasting_injury, game.steps("injury"), key="L", rule="Lasting Injuries",
            when=lambda _, __, unit: bool(unit and not is_a(unit, "spawn")),
        )
    ]  # fmt: skip
