"""Reserves, Reinforcements and transports."""

from collections.abc import Iterator

from companion.core.actions import Action, on_unit, unit_option
from companion.core.errors import Impossible
from companion.core.names import listed
from companion.core.play import Play
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Figure, Gang, Id, Unit
from companion.core.steps import Choose, Option, Procedure, number
from rulesets.common.figures import is_a
from rulesets.common.offers import offer
from rulesets.forty_k import command
from rulesets.forty_k.field import (
    ARRIVED,
    BY_ABILITY,
    MOVED,
    MOVEMENT,
    PART,
    RESERVE,
    SECTION,
    STRATEGIC,
    armies,
    away,
    fighting,
    in_force,
    is_deployed,
    loaded_name,
    passengers,
    still_fighting,
    transport_of,
)

_KINDS = {
    BY_ABILITY: Option("Ability", "a rule of its own, such as a teleport", ("reinforcements", "deep strike")),
    STRATEGIC: Option("Strategic", "Strategic Reserves, which cost CP", ("strategic reserves",)),
}
_POWER = "reserve power"
_USUAL_DISTANCE = 9


def _cost(power: int) -> int:
    return power // 10 + 1 if power else 0


def _pay(play: Play, unit: Unit) -> Procedure[None]:
    """The price goes by the Power Rating of all the army's Strategic Reserves together."""
    battle, gang = play.battle, play.gang
    usual = sum(u.number("power") for u in (unit, *passengers(play.campaign, battle, unit)))
    hint = "With its passengers'. Give 0 if it costs nothing, as when an Aircraft flies off."
    if power := (yield from number("power", f"Power Rating of {unit.name}", usual, 0, 999, hint=hint)):
        play.require(command.battle_forged(gang), "Only a Battle-forged army can use Strategic Reserves.")
        before = battle.tally(_POWER, gang.id)
        play.tally(_POWER, gang, power)
        command.spend(play, _cost(before + power) - _cost(before), f"Holding back {unit.name}")


def reserve(play: Play, unit: Unit) -> Procedure[None]:
    battle = still_fighting(play, unit)
    if battle.tally(RESERVE, unit.id) or transport_of(play.campaign, battle, unit):
        raise Impossible(f"{unit.name} is already {away(play.campaign, battle, unit)}.")
    kinds = {option.label.lower(): kind for kind, option in _KINDS.items()}
    kind = yield from Choose("kind", f"How is {unit.name} held back?", kinds, _KINDS.__getitem__, default="ability")
    where = "Strategic Reserves" if kind == STRATEGIC else "reserve"
    play.title(f"{loaded_name(play.campaign, battle, unit)} goes into {where}")
    if kind == STRATEGIC:
        yield from _pay(play, unit)
    for what, count in ((RESERVE, kind), (PART, 0), (SECTION, 0)):
        play.set_tally(what, unit, count)


def too_early(battle: Battle, unit: Unit) -> str:
    """The rule that arriving now would break. A theatre's covers every kind of reserve (N6, N8)."""
    rule, first = in_force(battle, "arrive-from")
    if battle.round < first:
        return f"{rule}: {unit.name} cannot arrive before round {first}."
    if battle.round == 1 and battle.tally(RESERVE, unit.id) == STRATEGIC:
        return f"Strategic Reserves: {unit.name} cannot arrive before round 2."
    return ""


def _placement(battle: Battle, unit: Unit) -> str:
    rule, distance = in_force(battle, "arrive-beyond")
    where = f'over {max(distance, _USUAL_DISTANCE)}" from enemies' + (f" ({rule})" if rule else "")
    if battle.tally(RESERVE, unit.id) != STRATEGIC or is_a(unit, "aircraft"):
        return where
    return f"{where}, wholly within 6\" of an edge but the enemy's" + ", outside their zone" * (battle.round < 3)


def bring_on(play: Play, unit: Unit) -> None:
    """It and its passengers count as having moved."""
    for arriving in (unit, *passengers(play.campaign, play.battle, unit)):
        play.set_tally(RESERVE, arriving, 0)
        play.set_tally(PART, arriving, 0)
        play.set_tally(ARRIVED, arriving, 1)
        play.set_tally(ARRIVED, arriving, 1, "turn")
        play.set_tally(MOVED, arriving, 1, "turn")


def arrive(play: Play, unit: Unit) -> None:
    battle = still_fighting(play, unit)
    if transport := transport_of(play.campaign, battle, unit):
        raise Impossible(f"{unit.name} is aboard {transport.name}, and arrives with it.")
    if not away(play.campaign, battle, unit):
        raise Impossible(f"{unit.name} is not in reserve.")
    part = battle.tally(PART, unit.id)
    play.require(not part, f"{unit.name} arrives with the rest of part {part}.")
    early = too_early(battle, unit)
    play.require(not early, early)
    play.title(f"{loaded_name(play.campaign, battle, unit)} arrives")
    play.say(_placement(battle, unit))
    bring_on(play, unit)


def _transports(campaign: Campaign, battle: Battle, unit: Unit) -> list[Unit]:
    """A transport cannot itself be a passenger."""
    if passengers(campaign, battle, unit):
        return []
    others = [other for other in fighting(campaign, battle, unit.gang) if other.id != unit.id]
    able = [other for other in others if is_a(other, "transport") or is_a(other, "vehicle")]
    return [other for other in able if not transport_of(campaign, battle, other)]


def embark(play: Play, unit: Unit) -> Procedure[None]:
    battle = still_fighting(play, unit)
    if not (able := _transports(play.campaign, battle, unit)):
        raise Impossible(f"Nothing can carry {unit.name}. That takes the keyword Transport or Vehicle.")
    transport = yield from Choose(
        "transport", f"{unit.name} embarks in", {other.id: other for other in able}, lambda u: unit_option(play, u)
    )
    play.title(f"{unit.name} embarks in {transport.name}")
    play.edit(battle, facts={f"aboard:{unit.id}": transport.id})
    for what in (RESERVE, PART, SECTION):
        play.set_tally(what, unit, 0)


def disembark(play: Play, unit: Unit) -> None:
    battle = still_fighting(play, unit)
    if not (transport := transport_of(play.campaign, battle, unit)):
        raise Impossible(f"{unit.name} is not embarked.")
    where = away(play.campaign, battle, transport)
    play.require(not where, f"{transport.name} is {where}, so {unit.name} cannot disembark.")
    play.title(f"{unit.name} disembarks from {transport.name}")
    play.edit(battle, facts={f"aboard:{unit.id}": ""})
    play.set_tally(MOVED, unit, 1, "turn")
    if battle.tally(ARRIVED, transport.id, "turn") and in_force(battle, "arrive-beyond")[1]:
        play.say(_placement(battle, unit))


def wrecked(play: Play, figure: Figure) -> None:
    battle, unit = play.last_battle, play.campaign.unit_of(figure.id)
    if battle.open and not battle.standing(unit):
        if unit.effect("Explodes"):
            play.say(f"roll to see whether {unit.name} Explodes")
        for passenger in passengers(play.campaign, battle, unit):
            play.edit(battle, facts={f"aboard:{passenger.id}": ""})
            play.say(f"{passenger.name} disembarks, and cannot charge: roll a D6 for each model; each 1 slays one")


def _held(campaign: Campaign, battle: Battle, army: Id) -> list[Unit]:
    return [unit for unit in fighting(campaign, battle, army) if battle.tally(RESERVE, unit.id)]


def never_arrived(play: Play) -> None:
    battle = play.battle
    held = [loaded_name(play.campaign, battle, u) for army in battle.gangs for u in _held(play.campaign, battle, army)]
    if held:
        play.say(f"never arrived, and so counted as destroyed: {listed(held, 'and')}")


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    rule, first = in_force(battle, "arrive-from")
    for army, whose in armies(campaign, battle, gang):
        held, now = _held(campaign, battle, army.id), army.id == battle.side and battle.phase == MOVEMENT
        for unit in held:
            name = whose + loaded_name(campaign, battle, unit)
            if too_early(battle, unit):
                text = f"{name}: from round {max(first, 2)}"
                yield Reminder(text, False, heading="In reserve", rule=rule or "Strategic Reserves")
            else:
                todo = offer(f"{unit.name} arrives", "arrive", army.id, unit)
                text = f"{name} may arrive, {_placement(battle, unit)}"
                yield Reminder(text, now, todo, "" if now else "In reserve", rule="Reinforcements")
        if held and now and battle.round == first == 3:
            text = f"{whose}Their only chance, if the mission's deadline is round 3"
            yield Reminder(text, rule="Deferred: missions with a deadline")


def _is_held(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and unit and battle.standing(unit) and battle.tally(RESERVE, unit.id))


def _can_embark(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and unit and is_deployed(campaign, gang, unit) and _transports(campaign, battle, unit))


def _is_aboard(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and unit and battle.standing(unit) and transport_of(campaign, battle, unit))


def actions() -> list[Action]:
    return [
        on_unit(
            "reserve", "Hold in reserve", reserve, ("kind", "power"), key="h", when=is_deployed, rule="Reinforcements"
        ),
        on_unit("arrive", "Arrive from reserve", arrive, key="J", when=_is_held, rule="Reinforcements"),
        on_unit("embark", "Embark", embark, ("transport",), when=_can_embark, rule="Transports"),
        on_unit("disembark", "Disembark", disembark, when=_is_aboard, rule="Transports"),
    ]
