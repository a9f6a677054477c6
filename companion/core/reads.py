"""What a rule reads of the campaign: for each id, a set of fields, held as bits."""

from collections.abc import Iterator, MutableMapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from companion.core.state import Battle, Campaign, Gang, Holder, Id, Unit

Fields = dict[Id, int]
# Logs hold these bits, so a new field goes at the end. The first says that the id was looked for.
_FIELDS = (
    "id", "name", "facts", "type", "fate", "cost", "keywords", "stats", "counters", "gear", "effects", "gang",
    "models", "battle", "allowed", "gangs", "crew", "round", "turn", "phase", "options", "house", "todos",
)  # fmt: skip
BITS = {field: 1 << place for place, field in enumerate(_FIELDS)}
_THERE, ALL = 1, (1 << len(_FIELDS)) - 1
# A table's name stands for every holder in it.
TABLES = ("gangs", "units", "battles")
CAMPAIGN, OWN = "campaign", ("options", "house", "todos")
_MOST_NAMED = 4


class _Watch:
    """Where the reads of one holder are noted. A copy of the holder keeps it, whatever its id."""

    def __init__(self, read: Fields, id: Id) -> None:
        self.read, self.id = read, id

    def note(self, bits: int) -> None:
        self.read[self.id] = self.read.get(self.id, 0) | bits


class _Watched(Struct, frozen=True, gc=False):
    def __getattribute__(self, name: str) -> Any:
        if name in BITS:
            object.__getattribute__(self, "watch").note(BITS[name])
        return object.__getattribute__(self, name)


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


_WATCHED: dict[type, type] = {Gang: _Gang, Unit: _Unit, Battle: _Battle}


class _Table(MutableMapping[Id, Holder]):
    """The gangs, the units or the battles. Events change only copies of it."""

    def __init__(self, whole: _Watch, holders: dict[Id, Holder]) -> None:
        self.whole, self.holders = whole, holders

    def __getitem__(self, id: Id) -> Holder:
        _Watch(self.whole.read, id).note(_THERE)
        return self.holders[id]

    def __iter__(self) -> Iterator[Id]:
        self.whole.note(_THERE)
        return iter(self.holders)

    def __len__(self) -> int:
        self.whole.note(_THERE)
        return len(self.holders)

    def __setitem__(self, id: Id, holder: Holder) -> None:
        self.holders[id] = holder

    def __delitem__(self, id: Id) -> None:
        del self.holders[id]

    def copy(self) -> "_Table":
        return _Table(self.whole, self.holders.copy())


def watched(campaign: Campaign, read: Fields) -> Campaign:
    """The same campaign, noting in `read` all that is read of it. A unit's models count as one field."""
    fields = asdict(campaign)
    for name in TABLES:
        holders = {id: _WATCHED[type(h)](**asdict(h), watch=_Watch(read, id)) for id, h in fields[name].items()}
        fields[name] = _Table(_Watch(read, name), holders)
    return _Campaign(**fields, watch=_Watch(read, CAMPAIGN))


def shortened(read: Fields, campaign: Campaign) -> Fields:
    """Beyond the few units that were read most closely, what was read of one counts for all."""
    short = dict(read)
    short[CAMPAIGN] = short.get(CAMPAIGN, 0) & sum(BITS[name] for name in OWN)
    units = sorted((id for id in read if id in campaign.units), key=lambda id: -read[id].bit_count())
    for id in units[_MOST_NAMED:]:
        short["units"] = short.get("units", 0) | short.pop(id)
    return {id: bits for id, bits in short.items() if bits & ~(short.get("units", 0) * (id in campaign.units))}
