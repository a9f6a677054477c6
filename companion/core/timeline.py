"""A campaign's entries in the order of the story, with undo, redo and corrections resolved."""

from collections import Counter

from companion.core.entries import Entries, Gist
from companion.core.errors import Impossible, Refusal
from companion.core.records import Entry, Record, Redo, Undo
from companion.core.state import Campaign

CHECKPOINT = 256


class Broken(Refusal):
    """An entry's recorded events do not apply."""

    def __init__(self, n: int, cause: str) -> None:
        super().__init__(f"Entry {n} does not follow from those before it. {cause}")
        self.n = n


class Timeline:
    """`entries` holds the current version of each entry, undone ones too. States are folded on demand.

    `reran` counts the corrections that have run each entry again since its reads were recorded.
    """

    def __init__(self, floor: int = 0) -> None:
        """Entries up to number `floor` cannot be undone."""
        self.entries = Entries()
        self.undone: set[int] = set()
        self.earlier: dict[int, list[Entry]] = {}
        self.reran = Counter[int]()
        self.revision = 0
        self._floor = floor
        self._places: dict[int, int] = {}
        self._done: list[int] = []
        self._redoable: list[int] = []
        self._checkpoints = [Campaign()]
        self._tip = 0, Campaign()
        self._looked_back = (0, 0), Campaign()

    @property
    def next_n(self) -> int:
        return len(self.entries) + 1

    @property
    def to_undo(self) -> Entry | None:
        return self.entry(self._done[-1]) if self._done else None

    @property
    def to_redo(self) -> Entry | None:
        return self.entry(self._redoable[-1]) if self._redoable else None

    def place(self, n: int) -> int:
        if n not in self._places:
            raise Refusal(f"There is no entry {n}. The last is {len(self.entries)}.")
        return self._places[n]

    def entry(self, n: int) -> Entry:
        return self.entries[self.place(n)]

    def stands(self, entry: Entry | Gist) -> bool:
        return not entry.status and entry.n not in self.undone

    def said_before(self, entry: Entry) -> str:
        """The entry's text before the latest correction that changed it, if any did."""
        return next((old.text for old in reversed(self.earlier.get(entry.n, ())) if old.text != entry.text), "")

    def standing(self, entry: Entry) -> str:
        """Why the entry does not stand, or nothing if it does."""
        return "undone" if entry.n in self.undone else entry.status.replace("aside", "set aside")

    def add(self, record: Record, line: bytes = b"") -> None:
        """Take in the next line of the log. One that cannot follow is refused, and changes nothing."""
        if isinstance(record, Entry):
            self._enter(record, line)
        elif isinstance(record, Undo) and self._done[-1:] == [record.target]:
            entry = self.entry(self._done.pop())
            self._redoable.append(entry.n)
            self.undone.add(entry.n)
            self._changed(self._places[entry.n])
            self.reran.subtract(entry.reran)
            for version in entry.changes:
                self._put(self.earlier[version.n].pop())
        elif isinstance(record, Redo) and self._redoable[-1:] == [record.target]:
            entry = self.entry(self._redoable.pop())
            self.undone.remove(entry.n)
            self._changed(self._places[entry.n])
            self._do(entry)
        else:
            raise Refusal(f"Entry {record.target} is not the one to {type(record).__name__.lower()}.")
        self.revision += 1

    def drop_from(self, n: int) -> None:
        """Forget an entry that does not fold, and all after it, so that what is left can still be shown."""
        del self.entries.kept[(end := self.place(n)) :]
        self._done, self._redoable, self.revision = [], [], self.revision + 1
        self._places = {number: place for number, place in self._places.items() if place < end}

    def _enter(self, entry: Entry, line: bytes) -> None:
        kept = self.entries.kept
        if entry.n != len(kept) + 1:
            raise Refusal(f"Entry {entry.n} stands where entry {self.next_n} should.")
        for version in entry.changes:
            self.place(version.n)
        if entry.before:
            start = self.place(entry.before)
            kept.insert(start, entry)
            self._places = {n: place + (place >= start) for n, place in self._places.items()} | {entry.n: start}
            self._changed(start)
        else:
            self._places[entry.n] = len(kept)
            # A correction can be too long to decode at each repaint.
            kept.append(line if line and not entry.corrects else entry)
        self._redoable.clear()
        self._do(entry)

    def _do(self, entry: Entry) -> None:
        if entry.n > self._floor:
            self._done.append(entry.n)
        if entry.reran:
            self.reran.update(entry.reran)
        for version in entry.changes:
            self.earlier.setdefault(version.n, []).append(self.entry(version.n))
            self._put(version)

    def _put(self, version: Entry) -> None:
        place = self._places[version.n]
        self.entries.kept[place] = version
        self._changed(place)

    def _changed(self, place: int) -> None:
        if place < self._tip[0]:
            del self._checkpoints[place // CHECKPOINT + 1 :]
            self._tip = (len(self._checkpoints) - 1) * CHECKPOINT, self._checkpoints[-1]

    @property
    def campaign(self) -> Campaign:
        return self.before(len(self.entries))

    def before(self, place: int) -> Campaign:
        """The campaign as it stood before the entry at this place."""
        start, campaign = self._tip
        if place < start:
            if self._looked_back[0] != (place, self.revision):
                start = place - place % CHECKPOINT
                then = self.fold(self._checkpoints[start // CHECKPOINT], start, place)
                self._looked_back = (place, self.revision), then
            return self._looked_back[1]
        while start < place:
            end = min(place, start - start % CHECKPOINT + CHECKPOINT)
            start, campaign = self._tip = end, self.fold(campaign, start, end)
            if end % CHECKPOINT == 0:
                self._checkpoints.append(campaign)
        return campaign

    def fold(self, campaign: Campaign, start: int, end: int) -> Campaign:
        undone = self.undone
        for entry in self.entries.gists(start, end):
            if not entry.status and entry.n not in undone:
                try:
                    for event in entry.events:
                        campaign = event.apply(campaign)
                except Impossible as error:
                    raise Broken(entry.n, str(error)) from None
        return campaign
