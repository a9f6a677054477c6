"""Where two campaigns differ, in the terms of an entry's reads.

An entry that read nothing which differs would run just as it did, so a correction need not run it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import compress
from operator import is_not, or_

from msgspec import Struct

from companion.core.reads import ALL, BITS, CAMPAIGN, OWN, TABLES, Fields, subject_of
from companion.core.state import Battle, Campaign, Holder, Id

_PART = BITS["part"]


def _parts(old: Battle, new: Battle) -> set[Id]:
    keys = (old.counters.items() ^ new.counters.items()) | (old.facts.items() ^ new.facts.items())
    return {subject_of(key) for key, _ in keys} | (set(old.crew) ^ set(new.crew))


def _unlike(old: Struct, new: Struct, names: Iterable[str]) -> int:
    """A rule may go by the order of a dict, as of casualties or house rules, so that counts too."""
    bits = 0
    for name in names:
        was, now = getattr(old, name), getattr(new, name)
        if was is not now and (was != now or (isinstance(was, dict) and list(was) != list(now))):
            bits |= BITS[name]
    return bits


def _differing(old: Struct | None, new: Struct | None) -> int:
    if old is None or new is None:
        return 0 if old is new else ALL
    return _unlike(old, new, old.__struct_fields__)


class Gap:
    """Where a corrected campaign differs from the uncorrected one, kept up as both move on."""

    def __init__(self, campaign: Campaign) -> None:
        self.fields: Fields = {}
        self._old = self._new = campaign
        self._parts: set[Id] = set()
        self._tables = {name: Counter[int]() for name in TABLES}

    def meets(self, read: Mapping[Id, int]) -> bool:
        fields, parts = self.fields, self._parts
        return any(bits & fields.get(id, 0) or (bits & _PART and id in parts) for id, bits in read.items())

    def measure(self, old: Campaign, new: Campaign) -> None:
        """States share what events left alone, so only the holders that are new objects are compared."""
        fields = self.fields
        self._put(CAMPAIGN, _unlike(old, new, OWN))
        for name, table in self._tables.items():
            was, now = getattr(old, name), getattr(new, name)
            for id in _moved(getattr(self._old, name), was) | _moved(getattr(self._new, name), now):
                if (bits := _differing(was.get(id), now.get(id))) != fields.get(id, 0):
                    table.subtract([fields.get(id, 0)])
                    table.update([bits])
                    self._put(id, bits)
                    self._put(name, reduce(or_, +table, 0))
        if old.battles is not self._old.battles or new.battles is not self._new.battles:
            both = fields.keys() & old.battles.keys() & new.battles.keys()
            self._parts = {subject for id in both for subject in _parts(old.battles[id], new.battles[id])}
            if any(id in old.units or id in new.units for id in self._parts):
                self._parts.add("units")
        self._old, self._new = old, new

    def _put(self, id: Id, bits: int) -> None:
        self.fields[id] = bits
        if not bits:
            del self.fields[id]


def _moved(before: Mapping[Id, Holder], after: Mapping[Id, Holder]) -> set[Id]:
    if before is after:
        return set()
    if list(before) == list(after):
        return set(compress(after, map(is_not, before.values(), after.values())))
    return {id for id in before.keys() | after.keys() if before.get(id) is not after.get(id)}
