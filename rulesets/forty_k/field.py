"""Where a unit is, and what it has done this turn."""

from collections.abc import Iterator

from companion.core.actions import When
from companion.core.cards import Card
from companion.core.play import Play
from companion.core.state import Battle, Campaign, Gang, Id, Unit
from rulesets.common import figures
from rulesets.common.figures import crew_of, is_a
from rulesets.common.when import only_if

# Places in the game's `phases`.
COMMAND, MOVEMENT, FIGHT, MORALE = 0, 1, 5, 6
# The battle's tallies. RESERVE holds a kind of reserve, and PART and SECTION a number.
RESERVE, PART, SECTION, ARRIVED, ADVANCED, MOVED = "reserve", "part", "section", "arrived", "advanced", "moved"
BY_ABILITY, STRATEGIC = 1, 2
UNNERVED = "Unnerved"


def in_force(battle: Battle, fact: str) -> tuple[str, int]:
    """The name of the theatre's effect that has this fact, and the fact's number, or else 0."""
    return next(((effect.name, effect.number(fact)) for effect in battle.effects if effect.number(fact)), ("", 0))


def transport_of(campaign: Campaign, battle: Battle, unit: Unit) -> Unit | None:
    transport = campaign.units.get(battle.fact(f"aboard:{unit.id}"))
    return transport if transport and transport.alive and battle.standing(transport) else None


def away(campaign: Campaign, battle: Battle, unit: Unit) -> str:
    """Where a unit is that is in the battle but not on the table."""
    if transport := transport_of(campaign, battle, unit):
        return f"aboard {transport.name}"
    if battle.tally(RESERVE, unit.id):
        return "in reserve"
    return f"waiting in part {part}" if (part := battle.tally(PART, unit.id)) else ""


def fighting(campaign: Campaign, battle: Battle, gang: Id) -> list[Unit]:
    """The army's units that are in the battle and not destroyed, wherever they are."""
    return list(filter(battle.standing, crew_of(campaign, battle, gang)))


def deployed(campaign: Campaign, battle: Battle, gang: Id) -> list[Unit]:
    return [unit for unit in fighting(campaign, battle, gang) if not away(campaign, battle, unit)]


def passengers(campaign: Campaign, battle: Battle, transport: Unit) -> list[Unit]:
    aboard = (campaign.units.get(id) for id in battle.crew if battle.fact(f"aboard:{id}") == transport.id)
    return [unit for unit in aboard if unit and unit.alive and battle.standing(unit)]


def loaded_name(campaign: Campaign, battle: Battle, unit: Unit) -> str:
    load = ", ".join(passenger.name for passenger in passengers(campaign, battle, unit))
    return f"{unit.name} (with {load})" if load else unit.name


def armies(campaign: Campaign, battle: Battle, first: Gang) -> Iterator[tuple[Gang, str]]:
    """Each tracked army, with the words that start its lines in the first one's theatre pane."""
    yield first, ""
    yield from ((campaign.gangs[id], f"{campaign.gangs[id].name}: ") for id in battle.gangs if id != first.id)


def still_fighting(play: Play, unit: Unit) -> Battle:
    """Refuse a unit that is out of the battle. One in reserve or in a transport is still in it."""
    figures.on_the_table(play, unit)
    return play.battle


def on_the_table(play: Play, unit: Unit) -> Battle:
    battle = still_fighting(play, unit)
    where = away(play.campaign, battle, unit)
    play.require(not where, f"{unit.name} is {where}, not on the table.")
    return battle


def is_deployed(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and unit and battle.standing(unit) and not away(campaign, battle, unit))


def deployed_as(keyword: str) -> When:
    return only_if(is_deployed, lambda unit: is_a(unit, keyword))


def under(campaign: Campaign, gang: Id, fact: str) -> bool:
    """Whether the army is in a battle whose theatre has this fact."""
    battle = campaign.open_battle(gang)
    return bool(battle and in_force(battle, fact)[1])


def states(card: Card) -> list[str]:
    battle, unit = card.battle, card.unit
    if not battle or card.figure is not unit:
        return []
    if part := battle.tally(PART, unit.id):
        return [f"Part {part} waits"]
    if where := away(card.campaign, battle, unit):
        return [where[0].upper() + where[1:]]
    section = battle.tally(SECTION, unit.id) if battle.round == 1 else 0
    return [f"Section {section}"] * (section > 0) + ["Advanced"] * bool(battle.tally(ADVANCED, unit.id, "turn"))
