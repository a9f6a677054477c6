"""The one Ganger of a new gang who starts as a Specialist."""

from collections.abc import Iterable

from msgspec.structs import replace

from companion.core.actions import Action, on_unit
from companion.core.book import Chapter, UnitType
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.state import Campaign, Id, Unit
from rulesets.common.figures import is_a
from rulesets.common.skirmish import Skirmish, is_new
from rulesets.necromunda.fighters import HOUSES, rolls_to_advance

ONLY_ONE = "Only one Ganger, in a new gang, can start as a Specialist."


def _type_of(ganger: UnitType) -> UnitType:
    stem = ganger.name.removesuffix(" Ganger").removesuffix(" Cultist")
    return replace(
        ganger, name=f"{stem} Specialist", keywords=(*ganger.keywords, "specialist"), aliases=("Specialist",),
        text=f"A {ganger.name} who chooses advancements. {ONLY_ONE}", facts=ganger.facts | {"by-name-only": 1},
    )  # fmt: skip


def with_types(chapter: Chapter) -> Chapter:
    """Each kind of Ganger is followed by its Specialist, who has the same profile and cost."""
    pairs = ((kind, _type_of(kind)) if kind.role == "ganger" else (kind,) for kind in chapter.types)
    return replace(chapter, types=tuple(kind for pair in pairs for kind in pair))


def among(roster: Iterable[Unit]) -> list[Unit]:
    """The Gangers who are Specialists, or who carry the weapon of one."""
    gangers = (unit for unit in roster if is_a(unit, "ganger"))
    return [u for u in gangers if is_a(u, "specialist") or any(item.kind in ("special", "heavy") for item in u.gear)]


def promote(play: Play, unit: Unit) -> None:
    play.edit(unit, keywords=(*unit.keywords, "specialist"))


def specialist(play: Play, unit: Unit) -> None:
    if not rolls_to_advance(unit):
        raise Refusal(f"{unit.name} is not an ordinary Ganger.")
    play.require(_could_specialise(play.campaign, unit.gang, unit), ONLY_ONE)
    play.title(f"{unit.name} starts as a Specialist")
    promote(play, unit)


def name_the_first(play: Play) -> None:
    """As a House's first battle starts, the Ganger who was given a Specialist's weapon becomes one."""
    if play.gang.type in HOUSES and play.gang.count("battles") == 1:
        armed = among(play.roster)
        if armed and all(map(rolls_to_advance, armed)):
            promote(play, armed[0])
            play.say(f"{armed[0].name} starts as a Specialist")


def _could_specialise(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    if not unit or not rolls_to_advance(unit) or not is_new(campaign.gangs[gang]):
        return False
    return all(other.id == unit.id for other in among(campaign.roster(gang)))


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit("specialist", "Start as the Specialist", specialist, when=_could_specialise, rule="Founding a gang")
    ]
