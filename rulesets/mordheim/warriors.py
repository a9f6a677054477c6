"""The game's words, and what its rules ask about a warrior."""

from collections.abc import Iterable

from companion.core.book import Trait, UnitType
from companion.core.cards import Card
from companion.core.play import Play
from companion.core.state import Battle, Campaign, Figure, Gang, Id, Named, Unit
from companion.core.steps import Option
from rulesets.common.skirmish import rules

CULT, UNDEAD = "Cult of the Possessed", "Undead"
PROFILE = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld")
LEADER, KNOCKED_DOWN, STUNNED, FLEEING = "Leader", "Knocked down", "Stunned", "Fleeing"
MUTATION, SKILL, SPELL, RUNNING = "mutation", "skill", "spell", "running spell"
GOLD, SHARDS, XP = "gold", "shards", "xp"
FEWEST_MODELS, MOST_HEROES = 3, 6
# Battle tallies.
INJURY_DUE, FLOORED, ROUTED, ROUT_TESTED = "injury due", "floored", "routed", "rout tested"
CAST, STUPIDITY_TESTED = "cast", "stupidity tested"
# The fact of a scenario, and of its battle, in which nobody takes a rout test.
NO_ROUT = "no-rout"
# The order of the to-do list after a battle.
INJURIES, FATES, ADVANCES, EXPLORATION, SALE, UPKEEP, VETERANS, RARITY, STOCK = range(1, 10)


def is_hired(unit: Unit) -> bool:
    return "hired sword" in unit.keywords


def is_hero(unit: Unit) -> bool:
    """Any lone warrior who is not for hire, so that one who is in no catalogue is a Hero too."""
    return not unit.models and not is_hired(unit) and "henchman" not in unit.keywords


def heroes(play: Play) -> list[Unit]:
    return list(filter(is_hero, play.roster))


def leader_of(campaign: Campaign, gang: Id) -> Unit | None:
    return next((unit for unit in campaign.roster(gang) if unit.effect(LEADER)), None)


def size(campaign: Campaign, gang: Id) -> int:
    """The warband's living models, leaving out hired swords."""
    return sum(len(unit.figures) for unit in campaign.roster(gang) if not is_hired(unit))


def kind_of(play: Play, unit: Unit) -> UnitType:
    return rules(play).type_of(play.campaign, unit)


def warband_of(play: Play) -> Trait:
    """The rules of the acting warband's type, which are blank for one that is not in the book."""
    return play.book.traits.get(play.gang.type) or Trait(name=play.gang.type)


def for_warband(thing: Named, key: str, gang: Gang) -> tuple[str, ...]:
    """A fact that one type of warband may have its own version of."""
    return thing.names(f"{key}:{gang.type}") or thing.names(key)


def fought(battle: Battle, figure: Figure) -> bool:
    return figure.id.partition("/")[0] in battle.crew and not battle.tally("absent", figure.id)


def searchers(campaign: Campaign, gang: Id) -> list[Unit]:
    """The Heroes who fought the last battle and were not taken out."""
    battle = campaign.last_battle(gang)
    return [unit for unit in campaign.roster(gang) if battle and is_hero(unit) and battle.standing(unit)]


def fallen(card: Card) -> str:
    """Stunned, Knocked down, or nothing."""
    return next((name for name in (STUNNED, KNOCKED_DOWN) if card.has(name)), "")


def hindrance(card: Card) -> str:
    """The state that keeps him from attacking or casting, if any."""
    return next((name for name in (STUNNED, KNOCKED_DOWN, FLEEING, "Stupefied") if card.has(name)), "")


def saves(card: Card, roll: str, *when: str) -> list[tuple[str, int]]:
    """Each save of this name that the warrior has: its source, and the D6 that it needs."""
    return [(why, int(c.to)) for why, c in card.changes("roll", when) if c.stat == roll and c.to.isdigit()]


def bonus(card: Card, roll: str, *when: str) -> int:
    return sum(by for _, by in card.modifiers(roll, *when))


def named(things: Iterable[Trait], kind: str) -> dict[str, Trait]:
    return {trait.name: trait for trait in things if trait.kind == kind}


def trait_option(trait: Trait) -> Option:
    return Option(trait.name, trait.text, trait.aliases, page=trait.name)


def warrior_option(unit: Unit) -> Option:
    return Option(unit.name, unit.type)
