"""A long log's entries, kept as their lines, which take a quarter of the memory."""

from collections.abc import Callable, Iterator, Sequence
from typing import overload

import msgspec

from companion.core.events import Event
from companion.core.records import Entry
from companion.core.state import Id


class Gist(msgspec.Struct, frozen=True, gc=False):
    """As much of an entry as a fold needs, or a correction that passes over it."""

    n: int
    status: str = ""
    corrects: int = 0
    events: tuple[Event, ...] = ()
    reads: dict[Id, int] | None = None


_entry: Callable[[bytes], Entry] = msgspec.json.Decoder(Entry).decode
_gist: Callable[[bytes], Gist] = msgspec.json.Decoder(Gist).decode


def _whole(kept: Entry | bytes) -> Entry:
    return _entry(kept) if isinstance(kept, bytes) else kept


class Entries(Sequence[Entry]):
    """Each access to an entry that is `kept` as a line decodes it afresh."""

    def __init__(self) -> None:
        self.kept: list[Entry | bytes] = []

    def __len__(self) -> int:
        return len(self.kept)

    def __iter__(self) -> Iterator[Entry]:
        return map(_whole, self.kept)

    @overload
    def __getitem__(self, place: int) -> Entry: ...
    @overload
    def __getitem__(self, place: slice) -> list[Entry]: ...
    def __getitem__(self, place: int | slice) -> Entry | list[Entry]:
        return list(map(_whole, self.kept[place])) if isinstance(place, slice) else _whole(self.kept[place])

    def gists(self, start: int, end: int) -> Iterator[Entry | Gist]:
        return (_gist(kept) if isinstance(kept, bytes) else kept for kept in self.kept[start:end])
