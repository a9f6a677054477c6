"""What a rule reads of the campaign: for each id, a set of fields, held as bits."""

from collections.abc import Callable, Collection, Iterator, MutableMapping
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from companion.core.state import Battle, Campaign, Gang, Holder, Id, Unit

Fields = dict[Id, int]
# Logs hold these bits, so a new field goes at the end. The first says that the id was looked for.
_FIELDS = (
    "id", "name", "facts", "type", "fate", "cost", "keywords", "stats", "counters", "gear", "effects", "gang",
    "models", "battle", "allowed", "gangs", "crew", "round", "turn", "phase", "options", "house", "todos", "part",
)  # fmt: skip
BITS = {field: 1 << place for place, field in enumerate(_FIELDS)}
ALL = (1 << len(_FIELDS)) - 1
# A table's name stands for every holder in it.
TABLES = ("gangs", "units", "battles")
CAMPAIGN, OWN = "campaign", ("options", "house", "todos")
_MOST_NAMED = 4


@lru_cache(maxsize=1024)
def subject_of(key: str) -> Id:
    """Whose `part` in a battle one of its counters or facts is. One that names nobody is its own subject."""
    return key.rpartition(":")[2].partition("@")[0].partition("/")[0]


class _Watch:
    """Where the reads of one holder are noted. A copy of the holder keeps it, whatever its id."""

    def __init__(self, read: Fields, id: Id) -> None:
        self.read, self.id = read, id

    def note(self, bits: int) -> None:
        self.read[self.id] = self.read.get(self.id, 0) | bits


class _Members(Collection[str]):
    """Asking after one member reads only `bit` of its subject. Going through them all reads the whole."""

    def __init__(self, members: Any, whole: _Watch, field: str, bit: str, subject: Callable[[str], Id] = str) -> None:
        self.members, self.whole, self.field, self.bit, self.subject = members, whole, field, bit, subject

    def __contains__(self, key: Any) -> bool:
        _Watch(self.whole.read, self.subject(key)).note(BITS[self.bit])
        return key in self.members

    def __iter__(self) -> Iterator[str]:
        self.whole.note(BITS[self.field])
        yield from self.members

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Table(_Members, MutableMapping[str, Any]):
    """Events change only copies of it."""

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.members[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.members[key] = value

    def __delitem__(self, key: str) -> None:
        del self.members[key]

    def copy(self) -> "_Table":
        return _Table(self.members.copy(), self.whole, self.field, self.bit, self.subject)


class _Watched(Struct, frozen=True, gc=False):
    def __getattribute__(self, name: str) -> Any:
        value = object.__getattribute__(self, name)
        if name in BITS and not isinstance(value, _Members):
            object.__getattribute__(self, "watch").note(BITS[name])
        return value


def _equal(holder: Any, other: Any) -> bool:
    """Two versions of one holder are compared in every field."""
    if holder is other or not isinstance(other, Holder) or holder.id != other.id:
        return holder is other
    holder.watch.note(ALL)
    return asdict(holder) == asdict(other)


class _Gang(Gang, _Watched, frozen=True, kw_only=True):
    watch: _Watch
    __eq__ = _equal


class _Unit(Unit, _Watched, frozen=True, kw_only=True):
    watch: _Watch
    __eq__ = _equal


class _Battle(Battle, _Watched, frozen=True, kw_only=True):
    watch: _Watch
    __eq__ = _equal


class _Campaign(Campaign, _Watched, frozen=True, kw_only=True):
    watch: _Watch

    def __getattribute__(self, name: str) -> Any:
        if name == "present":
            _Watch(self.watch.read, "units").note(BITS["id"] | BITS["fate"])
        return super().__getattribute__(name)


def _watched(holder: Holder, watch: _Watch) -> Holder:
    if not isinstance(holder, Battle):
        return (_Gang if isinstance(holder, Gang) else _Unit)(**asdict(holder), watch=watch)
    parts = {name: _Table(getattr(holder, name), watch, name, "part", subject_of) for name in ("counters", "facts")}
    crew = _Members(holder.crew, watch, "crew", "part")
    return replace(_Battle(**asdict(holder), watch=watch), crew=crew, **parts)


def watched(campaign: Campaign, read: Fields) -> Campaign:
    """The same campaign, noting in `read` all that is read of it. A unit's models count as one field."""
    fields = asdict(campaign)
    for name in TABLES:
        holders = {id: _watched(holder, _Watch(read, id)) for id, holder in fields[name].items()}
        fields[name] = _Table(holders, _Watch(read, name), "id", "id")
    return _Campaign(**fields, watch=_Watch(read, CAMPAIGN))


def shortened(read: Fields, campaign: Campaign) -> Fields:
    """Beyond the few units that were read most closely, what was read of one counts for all."""
    short = dict(read)
    units = sorted((id for id in read if id in campaign.units), key=lambda id: -read[id].bit_count())
    for id in units[_MOST_NAMED:]:
        short["units"] = short.get("units", 0) | short.pop(id)
    return {id: bits for id, bits in short.items() if id not in campaign.units or bits & ~short.get("units", 0)}
