"""The words of the game, and what can be told of a force without its codex."""

from companion.core.state import Battle, Campaign, Figure, Gear, Id, Model, Unit
from rulesets.common.figures import fielded, is_fighting

RENOWN, OBJECTIVES = "renown", "objectives"
HQ, TROOPS, TRANSPORT = "HQ", "Troops", "Dedicated Transport"
LEADER, MEMBER = "squad leader", "member"
COURT = "Court of the Archon"
PAINLESS = "no Power from Pain"
EMBRACING = "Embracing the Pain"
ASSAULT = 2
# The order of the to-do list.
IN_BATTLE, RECOVERY, EARNINGS, POOL, SPENDING = range(5)
# The to-dos that can change what there is to spend.
EARLIER = ("recover", "renown")
# A battle's tallies.
PAIN, UNROLLED, SPENT = "pain", "unrolled", "spent"


def is_vehicle(unit: Unit) -> bool:
    return "vehicle" in unit.keywords or unit.stats.get("AV", "-") != "-"


def is_transport(unit: Unit) -> bool:
    return TRANSPORT in unit.keywords


def feels_pain(unit: Unit, figure: Figure) -> bool:
    """Whether the figure has Power from Pain."""
    return not is_vehicle(unit) and PAINLESS not in unit.keywords and PAINLESS not in figure.keywords


def carried(unit: Unit, figure: Figure) -> tuple[Gear, ...]:
    """A model has its squad's kit, except for what it has swapped away."""
    if not isinstance(figure, Model):
        return unit.gear
    lacks = figure.names("lacks")
    return (*(item for item in unit.gear if item.name not in lacks), *figure.gear)


def carries(unit: Unit, figure: Figure, name: str) -> bool:
    return any(item.name == name for item in carried(unit, figure))


def worth(unit: Unit, figure: Figure) -> int:
    """One figure's points with its gear, whether it is alive or dead."""
    return unit.own_value + (figure.own_value if isinstance(figure, Model) else 0)


def dead_of(unit: Unit) -> list[Figure]:
    figures: tuple[Figure, ...] = unit.models or (unit,)
    return [] if unit.fate == "left" else [figure for figure in figures if "dead" in (figure.fate, unit.fate)]


def units_of(campaign: Campaign, gang: Id) -> list[Unit]:
    """The gang's units, with the dead ones: they earn and keep Renown until they are dismissed."""
    return [unit for unit in campaign.units.values() if unit.gang == gang and (unit.alive or dead_of(unit))]


def in_the_field(campaign: Campaign, gang: Id) -> list[Unit]:
    """Every side's units in the gang's battle, or else its roster."""
    battle = campaign.open_battle(gang)
    return fielded(campaign, battle, dead=True) if battle else campaign.roster(gang)


def transport_of(campaign: Campaign, unit: Unit) -> Unit | None:
    """In a battle, one that is absent does not count."""
    rides = (other for other in in_the_field(campaign, unit.gang) if other.fact("carries") == unit.id)
    return next((other for other in rides if other.alive), None)


def absentees(campaign: Campaign, gang: Id) -> list[str]:
    """The models that their squads fight without. Between battles, Incapacitated has a line of its own."""
    battle = campaign.open_battle(gang)
    return [
        campaign.name_of(model)
        for unit in in_the_field(campaign, gang)
        if unit.gang == gang and unit.status == "ready"
        for model in unit.figures
        if (battle.tally("absent", model.id) if battle else model.count("misses") and not model.effect("Incapacitated"))
    ]


def on_the_table(battle: Battle, unit: Unit) -> bool:
    return is_fighting(battle, unit) and not unit.effect("In reserve")
