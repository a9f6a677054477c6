"""A roster as a file states it, in no game's terms. Readers make one, and a game takes it in."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from companion.core.book import Trait, UnitType, Ware
from companion.core.errors import Refusal
from companion.core.names import fold, matches, printable, stem
from companion.core.state import Data, Gang, Id, Todo, Unit
from companion.core.steps import MOST

VERB, STEP = "import", "roster"
FORMAT = 1
MOST_UNITS, MOST_MODELS, MOST_ITEMS = 500, 200, 200
MOST_THINGS = 10_000
LONGEST_LABEL, LONGEST_PROSE = 200, 8000
STATUSES = ("ready", "out", "dead", "left")
# Breaks and tabs may stand in these fields, and in no others.
PROSE = ("text", "more")
# What a person may write between the things of a list.
JOINER = re.compile(r"\s*[&+/]\s*|\s+and\s+", re.IGNORECASE)

Amount = Annotated[int, msgspec.Meta(ge=-MOST, le=MOST)]
Label = Annotated[str, msgspec.Meta(max_length=LONGEST_LABEL)]
Name = Annotated[str, msgspec.Meta(max_length=LONGEST_LABEL, pattern=r"\S")]
Listed = TypeVar("Listed", Ware, Trait, UnitType)
T = TypeVar("T")


class Item(Data, frozen=True, kw_only=True):
    """Gear or a trait. What is left out comes from the catalogue, and `more` holds any other field of it."""

    name: Name
    cost: Amount | None = None
    stats: dict[Label, Label] = {}
    more: dict[str, Any] = {}


Items = Annotated[tuple[Item, ...], msgspec.Meta(max_length=MOST_ITEMS)]


class Member(Data, frozen=True, kw_only=True):
    """A gang, a unit or a model. None means that the file does not say.

    `cost` is that of one model without its gear, and `value` that of the whole unit with everything.
    A squad has `size` living models, of which `models` are the first. `brackets` are its profile at
    each range of wounds. `place` says where in the file it stands.
    """

    name: Label = ""
    type: Label = ""
    status: Literal["", "ready", "out", "dead", "left"] = ""
    cost: Amount | None = None
    value: Amount | None = None
    size: Annotated[int, msgspec.Meta(ge=0, le=MOST_MODELS)] | None = None
    keywords: tuple[Name, ...] | None = None
    stats: dict[Label, Label] = {}
    brackets: dict[Label, dict[Label, Label]] = {}
    counters: dict[Label, Amount] = {}
    gear: Annotated[tuple[Item, ...], msgspec.Meta(max_length=MOST_THINGS)] = ()
    traits: Items = ()
    models: "Annotated[tuple[Member, ...], msgspec.Meta(max_length=MOST_MODELS)]" = ()
    more: dict[str, Any] = {}
    place: Label = ""


class Roster(Data, frozen=True, kw_only=True):
    """Our own files name their `game`, and another tool's its `system`.

    Nothing in a `literal` one is looked up. `total` is what the file says that its units cost, and
    `budget` what there was to spend. `notes` are the reader's own, for the player.
    """

    format: int
    game: Label = ""
    system: Label = ""
    system_id: Label = ""
    literal: bool = False
    total: Amount | None = None
    budget: Amount | None = None
    gang: Member
    units: Annotated[tuple[Member, ...], msgspec.Meta(max_length=MOST_UNITS)] = ()
    todos: tuple[Todo, ...] = ()
    notes: tuple[str, ...] = ()


def roster_text(roster: Roster) -> str:
    return msgspec.json.encode(roster).decode()


def roster_in(text: str) -> Roster:
    """The roster in JSON text, within the limits and safe to draw."""
    try:
        roster = msgspec.json.decode(text, type=Roster)
        check_plain(msgspec.to_builtins(roster), "$")
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"The roster cannot be used: {printable(str(error))}.") from None
    within_limits(roster.units, roster.gang)
    return roster


def _things(member: Member) -> int:
    return 1 + (member.size or 0) + len(member.gear) + len(member.traits) + sum(map(_things, member.models))


def within_limits(units: Iterable[Member], *others: Member) -> tuple[Member, ...]:
    """The units. A reader that makes them one by one is stopped at the first that passes a limit."""
    kept, things = list[Member](), sum(map(_things, others))
    for unit in units:
        kept.append(unit)
        things += _things(unit)
        if len(kept) > MOST_UNITS or things > MOST_THINGS:
            break
    if len(kept) > MOST_UNITS:
        raise Refusal(f"The roster has more than {MOST_UNITS} units, which is the limit.")
    if things > MOST_THINGS:
        raise Refusal(f"The roster has more than {MOST_THINGS:,} models, items and traits, which is the limit.")
    return tuple(kept)


def check_plain(data: object, place: str, key: str = "") -> None:
    """Refuse, anywhere in decoded data, what could upset a screen or a sum."""
    if isinstance(data, dict):
        for name, value in data.items():
            check_plain(name, place)
            check_plain(value, f"{place}.{name}".lstrip("."), name)
    elif isinstance(data, list | tuple):
        for index, value in enumerate(data):
            check_plain(value, f"{place}[{index}]", key)
    elif isinstance(data, int) and abs(data) > MOST:
        raise Refusal(f"{place} is out of range. Numbers go up to {MOST:,}.")
    elif isinstance(data, str):
        longest = LONGEST_LABEL if key == "name" else LONGEST_PROSE
        if len(data) > longest:
            raise Refusal(f"{place} is {len(data):,} characters long. The limit is {longest:,}.")
        text = re.sub("[\n\t]", " ", data) if key in PROSE else data
        if printable(text) != text:
            odd = next(letter for letter in text if printable(letter) != letter)
            raise Refusal(f"{place} holds a control character or a line break (U+{ord(odd):04X}).".strip())


def _likenesses(name: str) -> set[str]:
    """Two whole names that can mean the same have one of these in common."""
    return {fold(name).replace(" ", ""), stem(name), stem(name.replace(" ", ""))}


def _index(shelf: Mapping[str, Ware | Trait | UnitType]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, entry in shelf.items():
        for likeness in set[str]().union(*map(_likenesses, (entry.name, *entry.aliases))):
            keys.setdefault(likeness, []).append(key)
    return keys


def catalogue(shelf: Mapping[str, Listed]) -> Callable[[str], Listed | None]:
    """A function from a whole name, whatever its case, number or side of the Atlantic, to the entry that it means."""
    index = _index(shelf)

    def find(name: str) -> Listed | None:
        if name in shelf:
            return shelf[name]
        name = re.sub(r"(?i)(?<=\barm)or", "our", name)
        near = [shelf[key] for key in {key for alike in _likenesses(name) for key in index.get(alike, ())}]
        found = matches(name, near, lambda thing: (thing.name,), whole=True)
        found = found or matches(name, near, lambda thing: thing.aliases, whole=True)
        joined = stem(name.replace(" ", ""))
        found = found or [thing for thing in near if stem(thing.name.replace(" ", "")) == joined]
        return found[0] if len(found) == 1 else None

    return cache(find)


def references(gang: Gang, units: Iterable[Unit]) -> dict[Id, str]:
    """What a file calls each id, since ids mean nothing in another campaign."""
    named, seen = {gang.id: "@{}"}, Counter[str]()
    for unit in units:
        seen[unit.name] += 1
        name = unit.name + (f"#{seen[unit.name]}" if seen[unit.name] > 1 else "")
        named[unit.id] = f"@{{{name}}}"
        named |= {model.id: f"@{{{name}/{place}}}" for place, model in enumerate(unit.models, 1)}
    return named


def relinker(links: Mapping[str, str]) -> Callable[[T], T]:
    """A function that swaps these texts wherever a struct's facts or counters mention them.

    The id of any other gang or unit is dropped, since in another campaign it would name a stranger.
    """
    known = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w.])(?:{known}|\d+\.(?:gang|unit)(?:\.\d+)?(?:/\w+)?)(?![\w.])")

    def swapped(data: Any, inside: bool = False) -> Any:
        if isinstance(data, str):
            return pattern.sub(lambda found: links.get(found[0], ""), data) if inside else data
        if isinstance(data, tuple):
            return tuple([swapped(value, inside) for value in data])
        if isinstance(data, dict):
            return {swapped(key, inside): swapped(value, inside) for key, value in data.items()}
        if isinstance(data, msgspec.Struct):
            linking = ("facts", "counters", "given", "subject")
            fields = {name: swapped(getattr(data, name), name in linking) for name in data.__struct_fields__}
            return msgspec.structs.replace(data, **fields)
        return data

    return swapped
