"""Passes over the whole log. Each is made a stretch at a time, so that no key waits, and is then kept up to date."""

from collections import Counter, defaultdict
from collections.abc import Callable
from time import monotonic

from companion.core.events import Added
from companion.core.records import Entry
from companion.core.rolls import dice_of
from companion.core.state import Battle, Id
from companion.core.timeline import Timeline

# A sieve sees the entries in order, and may remember them, so each pass makes its own.
Sieve = Callable[[Entry], bool]
Filter = tuple[str, Callable[[], Sieve]]
STRETCH = 0.012
_AT_ONCE = 64


def battle_begun(entry: Entry) -> Battle | None:
    for event in entry.events:
        if isinstance(event, Added) and isinstance(event.new, Battle):
            return event.new
    return None


class Reading:
    """It starts again only when a correction has changed what it has read."""

    def __init__(self, timeline: Timeline) -> None:
        self._restart(timeline)

    def _restart(self, timeline: Timeline) -> None:
        self.timeline, self._place = timeline, 0
        self._revision, self._next_n, self._undone = timeline.revision, timeline.next_n, set(timeline.undone)
        self.forget()

    def forget(self) -> None:
        raise NotImplementedError

    def take(self, place: int, entry: Entry) -> None:
        raise NotImplementedError

    def toggle(self, entry: Entry) -> None:
        """An entry that has been taken has since been undone, or redone."""

    def follow(self, timeline: Timeline) -> None:
        """Allow for whatever has been written since the last call."""
        if timeline is not self.timeline or timeline.next_n < self._next_n:
            return self._restart(timeline)
        if timeline.revision == self._revision:
            return
        toggled = [timeline.entry(n) for n in timeline.undone ^ self._undone]
        added = map(timeline.entry, range(self._next_n, timeline.next_n))
        if any(entry.changes or entry.before for entry in (*toggled, *added)):
            return self._restart(timeline)
        for entry in toggled:
            if timeline.place(entry.n) < self._place:
                self.toggle(entry)
        self._revision, self._next_n, self._undone = timeline.revision, timeline.next_n, set(timeline.undone)

    def advance(self, timeline: Timeline) -> float:
        """Read one more stretch, and give the share of the log that has been read."""
        self.follow(timeline)
        count, until = len(timeline.entries), monotonic() + STRETCH
        while self._place < count:
            end = min(self._place + _AT_ONCE, count)
            for place, entry in enumerate(timeline.entries[self._place : end], self._place):
                self.take(place, entry)
            self._place = end
            if monotonic() >= until:
                break
        return self._place / count if count else 1


class Filtered(Reading):
    """The places of the entries that pass every filter. There is at most one filter of each kind."""

    def __init__(self, timeline: Timeline, filters: dict[str, Filter]) -> None:
        self.filters = filters
        super().__init__(timeline)

    def forget(self) -> None:
        self.places: list[int] = []
        # A battle is a stretch of the whole log, so its sieve must see every entry.
        self._sieves = [self.filters[kind][1]() for kind in sorted(self.filters, key=lambda kind: kind != "battle")]

    def take(self, place: int, entry: Entry) -> None:
        if all(sieve(entry) for sieve in self._sieves):
            self.places.append(place)


class Survey(Reading):
    """The log's `verbs`, its `battles` by the entry that began them, and how often each gang's `dice` showed what."""

    def forget(self) -> None:
        self.verbs: dict[str, None] = {}
        self.battles: dict[int, Id] = {}
        self.dice: dict[Id, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))

    def take(self, place: int, entry: Entry) -> None:
        self.verbs[entry.verb] = None
        if battle := battle_begun(entry):
            self.battles[entry.n] = battle.id
        if self.timeline.stands(entry):
            self._count(entry, 1)

    def toggle(self, entry: Entry) -> None:
        if not entry.status:
            self._count(entry, 1 if self.timeline.stands(entry) else -1)

    def _count(self, entry: Entry, by: int) -> None:
        """Each face of each kind of die, and each total of 2D6."""
        for answer in entry.answers:
            if answer.faces and answer.dice:
                sides, seen = dice_of(answer).sides, self.dice[entry.gang]
                for place, face in enumerate(answer.faces):
                    seen[f"D{sides[place % len(sides)]}"][face] += by
                if answer.dice == "2D6":
                    seen["2D6"][sum(answer.faces)] += by
