"""The registry entry for something that a player can do. It feeds keys, menus, completion and help."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

from msgspec import Struct

from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Campaign, Id, Unit
from companion.core.steps import UNLISTED, ChooseMany, Option, Procedure

Run = Callable[[Play], Procedure[None] | None]
RunOnUnit = Callable[[Play, Unit], Procedure[None] | None]
When = Callable[[Campaign, Id, Unit | None], bool]
UNIT = "unit"


def always(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return True


def never(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    """For an action that the app reaches in some other way than by its menus."""
    return False


def in_battle(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return campaign.open_battle(gang) is not None


def between_battles(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return campaign.open_battle(gang) is None


def after_battle(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return bool(campaign.gangs[gang].battle) and campaign.open_battle(gang) is None


class Action(Struct, frozen=True):
    """`steps` names every step that it may ask, in the order of play. A line's bare words answer `subject`.

    A `unit` action is in the selected unit's menu, and the others in the gang's, wherever `when`
    holds. One of `campaign` scope needs no gang. `key` is its usual key, and `rule` its page in the
    lookup. A to-do for one of the verbs in `after` would change its result, which earns a warning.
    With `raw`, its subject is free text. With `dead`, it is also open to units that are gone.
    With `preview`, the app shows what it would say before saving it. With `practice`, it can be
    tried out between battles, so a correction that takes its battle away sets it aside.
    """

    verb: str
    title: str
    run: Run
    steps: Sequence[str] = ()
    subject: str = ""
    scope: Literal["unit", "gang", "campaign"] = "gang"
    key: str = ""
    when: When = always
    rule: str = ""
    after: Sequence[str] = ()
    raw: bool = False
    dead: bool = False
    preview: bool = False
    practice: bool = False
    step_aliases: Mapping[str, str] = {}


def unit_option(play: Play, unit: Unit) -> Option:
    """The acting gang's units come first, then other gangs'. The dead are found only by name."""
    rank = (0 if unit.alive else UNLISTED) + (unit.gang != play.gang_id)
    return Option(unit.name, rank=rank, explain=partial(unit_detail, play, unit))


def unit_detail(play: Play, unit: Unit) -> str:
    kind = unit.type if unit.type != unit.name else ""
    return kind if unit.gang == play.gang_id else f"{kind}, {play.campaign.gangs[unit.gang].name}".removeprefix(", ")


def on_unit(verb: str, title: str, run: RunOnUnit, steps: Sequence[str] = (), **more: Any) -> Action:
    """An action that is taken for one unit, or for several in one entry. It is their gang that acts."""

    def for_each(play: Play) -> Procedure[None]:
        noun = play.game.unit_noun
        chosen = yield from ChooseMany(
            UNIT,
            f"{title}: which {noun}?",
            play.campaign.units,
            lambda u: unit_option(play, u),
            noun=noun,
            least=1,
            usually_one=True,
        )
        able = chosen if more.get("dead") else [unit for unit in chosen if unit.alive]
        if not able:
            gone = "has left the gang" if chosen[0].fate == "left" else "is dead"
            raise Impossible(f"{chosen[0].name} {gone}.")
        for unit in able:
            play.gang_id, play.subject = unit.gang, unit.id
            yield from run(play, play.campaign.unit_of(unit.id)) or ()

    return Action(verb, title, for_each, (UNIT, *steps), UNIT, "unit", **more)
