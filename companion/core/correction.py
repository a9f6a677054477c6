"""Changing the past: one entry is corrected, struck or inserted, and the later ones run again."""

from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.differences import differences
from companion.core.entries import Gist
from companion.core.errors import Impossible, Refusal
from companion.core.events import Added, evolve
from companion.core.gap import Gap
from companion.core.reads import Fields
from companion.core.records import LOST, Entry
from companion.core.ruleset import Ruleset
from companion.core.run import REPLAY, Asked, Hand, Request, Result, run
from companion.core.state import Campaign
from companion.core.timeline import CHECKPOINT, Timeline

Kind = Literal["fix", "strike", "insert"]
_MOST_SAID = 12
_NO_BATTLE = "Its battle is not being fought."


class Rework:
    """A correction under way. It changes nothing: `entry()` is the record that would.

    `advance` raises Asked when entry `asking` needs an answer. Put one in `requests`, or the entry's number
    in `given_up` to strike it, and call it again.
    """

    def __init__(self, game: Ruleset, actions: Mapping[str, Action], timeline: Timeline, kind: Kind, n: int) -> None:
        self.game, self.actions, self.timeline, self.kind = game, actions, timeline, kind
        self.target, self.n, self.revision = timeline.entry(n), timeline.next_n, timeline.revision
        self._refuse_unless_open()
        self.start = self.place = timeline.place(n)
        self.campaign = timeline.before(self.start)
        self.requests: dict[int, Request] = {}
        self.given_up: set[int] = set()
        self.asking = self.n if self._inserts else n
        self.changes: list[Entry] = []
        self.set_aside: list[Entry] = []
        self.notes: list[str] = []
        self._inserted: Entry | None = None
        self._old = self.campaign
        self._gap = Gap(self.campaign)
        self._reran: list[int] = []
        self._begun = self._widened = False

    def _refuse_unless_open(self) -> None:
        target, n = self.target, self.target.n
        if self.kind == "insert":
            return
        if n in self.timeline.undone:
            raise Refusal(f"Entry {n} is undone, so there is nothing to correct.")
        if target.corrects:
            raise Refusal(f"Entry {n} is itself a correction. Correct entry {target.corrects} again, or undo it.")
        if target.verb == LOST:
            raise Refusal(f"Entry {n} was lost. Insert the action there, and it takes the entry's place.")
        if self.kind == "strike" and target.status == "struck":
            raise Refusal(f"Entry {n} is already struck.")

    @property
    def _inserts(self) -> bool:
        """An action put where one was lost takes over its number, so that later entries find its ids."""
        return self.kind == "insert" and self.target.verb != LOST

    @property
    def progress(self) -> float:
        return (self.place - self.start) / (len(self.timeline.entries) - self.start)

    def request(self, n: int) -> Request:
        return self.requests.get(n) or Request.again(self.timeline.entry(n))

    def advance(self, hand: Hand, most: int = 10**9, first: Hand | None = None) -> bool:
        """Work through at most so many entries. True when all are done. `first` answers for the target."""
        last_given = max((self._place_of(n) for n in self.requests if n != self.n), default=-1)
        if not self._begun:
            self._begin(first or hand)
            self._begun = True
            self._measure()
        timeline = self.timeline
        for gist in timeline.entries.gists(self.place, self.place + most):
            if not (self._gap.fields or self._widened) and self.place > last_given:
                # The state is again what it was, so no later entry can differ.
                self.campaign, self.place = timeline.campaign, len(timeline.entries)
                break
            if gist.n not in timeline.undone and gist.status != "struck" and not gist.corrects:
                self._step(gist, hand)
            self.place += 1
            if self.place % CHECKPOINT == 0:
                self._measure()
        return self.place == len(timeline.entries)

    def _place_of(self, n: int) -> int:
        """Where an entry stands that has been given answers. It must be one that the correction comes to."""
        place, entry = self.timeline.place(n), self.timeline.entry(n)
        if place < self.start:
            raise Refusal(f"Entry {n} comes before entry {self.target.n}. Correct it by itself.")
        if n != self.target.n and (n in self.timeline.undone or entry.status == "struck"):
            raise Refusal(f"Entry {n} is {self.timeline.standing(entry)}, so it takes no answers.")
        return place

    def _measure(self) -> None:
        self._gap.measure(self._old, self.campaign)
        self._widened = False

    def _touches(self, reads: Fields) -> bool:
        """Running an entry is always safe, so the gap is measured afresh only before passing one over."""
        if self._widened and not self._gap.meets(reads):
            self._measure()
        return self._gap.meets(reads)

    def _step(self, gist: Entry | Gist, hand: Hand) -> None:
        reads, changes = None if self.timeline.reran.get(gist.n) else gist.reads, len(self.changes)
        kept = reads is not None and gist.n not in self.requests and not self._touches(reads) and self._keep(gist)
        if not kept:
            self.asking = gist.n
            kept = self._follow(self.timeline.entries[self.place], gist, hand)
            if reads is not None and len(self.changes) == changes:
                self._reran.append(gist.n)
        if not gist.status:
            self._old = evolve(self._old, gist.events)
        # The same events cannot widen the gap, unless they begin a battle and so put others away.
        if not kept or Added in map(type, gist.events):
            self._widened = True

    def _begin(self, hand: Hand) -> None:
        if self.kind == "strike":
            self._change(self.target, replace(self.target, status="struck", why=""))
        else:
            result = self._run(self.campaign, self.asking, self.request(self.asking), hand)
            self.campaign, self.notes = result.campaign, result.notes
            if self._inserts:
                self._inserted = result.entry
                return
            self._change(self.target, result.entry)
        self._old = self.timeline.fold(self._old, self.place, self.place + 1)
        self.place += 1

    def _run(self, campaign: Campaign, n: int, request: Request, hand: Hand) -> Result:
        return run(self.game, self.actions, campaign, n, request, hand)

    def _try(self, campaign: Campaign, entry: Entry) -> Result | Asked | Refusal:
        try:
            return self._run(campaign, entry.n, Request.again(entry), REPLAY)
        except (Asked, Refusal) as stopped:
            return stopped

    def _follow(self, entry: Entry, gist: Entry | Gist, hand: Hand) -> bool:
        """True if it keeps its events. Both states take the gist's own, which makes them quick to compare."""
        if entry.n in self.given_up:
            self._change(entry, replace(entry, status="struck", why=""))
            return False
        new = Impossible(_NO_BATTLE) if self._lost_its_battle(entry) else self._try(self.campaign, entry)
        if not (entry.status or entry.n in self.requests or self._plainly_touched(entry, new)):
            if isinstance(new, Result) and new.entry.events == entry.events:
                if _words(new.entry) != _words(entry):
                    old = self._try(self._old, entry)
                    if not isinstance(old, Result) or _words(old.entry) != _words(new.entry):
                        self._change(entry, new.entry)
                return self._keep(gist)
            if _applies(self.campaign, gist) and _agree(new, self._try(self._old, entry)):
                return self._keep(gist)
        self._take(entry, hand, new)
        return False

    def _lost_its_battle(self, entry: Entry) -> bool:
        action, gang = self.actions.get(entry.verb), entry.gang
        if not (action and action.practice and gang in self.campaign.gangs) or self.campaign.open_battle(gang):
            return False
        return entry.why == _NO_BATTLE or (gang in self._old.gangs and self._old.open_battle(gang) is not None)

    def _plainly_touched(self, entry: Entry, new: Result | Asked | Refusal) -> bool:
        """Whether it is impossible for want of its battle, or of a unit that it names. That needs no old run."""
        if not isinstance(new, Impossible):
            return False
        was, now = self._old.units, self.campaign.units
        named = (key for answer in entry.answers for key in answer.keys if key in was and was[key].alive)
        return str(new) == _NO_BATTLE or any(key not in now or not now[key].alive for key in named)

    def _keep(self, entry: Entry | Gist) -> bool:
        """Take the recorded events, if they still apply."""
        if after := _applies(self.campaign, entry):
            self.campaign = after
        return after is not None

    def _take(self, entry: Entry, hand: Hand, new: Result | Asked | Refusal) -> None:
        """Take the new run. One that stopped short may get further with the hand, or with answers given since."""
        if isinstance(new, Asked) or entry.n in self.requests:
            try:
                new = self._run(self.campaign, entry.n, self.request(entry.n), hand)
            except Refusal as refusal:
                if entry.n in self.requests and not isinstance(refusal, Impossible):
                    raise
                new = refusal
        if isinstance(new, Result):
            self.campaign = new.campaign
            self._change(entry, new.entry)
        elif entry.status != "aside":
            self._change(entry, replace(entry, status="aside", why=str(new)))
            self.set_aside.append(self.changes[-1])

    def _change(self, entry: Entry, version: Entry) -> None:
        version = replace(version, at=entry.at, before=entry.before, changes=(), reads=None, reran=())
        if version != replace(entry, changes=(), reads=None, reran=()):
            self.changes.append(version)

    def differences(self) -> list[str]:
        return differences(self.game, self.timeline.campaign, self.campaign)

    def entry(self) -> Entry:
        """The finished correction, as one record."""
        n, changes = self.target.n, tuple(self.changes)
        if self._inserted:
            return replace(self._inserted, before=n, changes=changes, reran=tuple(self._reran))
        if not changes:
            raise Refusal(f"That leaves entry {n} as it is.")
        said = self.differences()
        said[_MOST_SAID:] = ["and more"] if said[_MOST_SAID:] else []
        title = f"Entry {n} {'struck' if self.kind == 'strike' else 'corrected'}"
        return Entry(
            n=self.n,
            verb=self.kind,
            gang=self.target.gang,
            title=title,
            said=tuple(said),
            corrects=n,
            changes=changes,
            reran=tuple(self._reran),
        )


def _applies(campaign: Campaign, entry: Entry | Gist) -> Campaign | None:
    try:
        return evolve(campaign, entry.events)
    except Impossible:
        return None


def _words(entry: Entry) -> object:
    return entry.title, entry.said, entry.answers


def _agree(new: Result | Asked | Refusal, old: Result | Asked | Refusal) -> bool:
    if isinstance(new, Result) and isinstance(old, Result):
        return new.entry.events == old.entry.events
    if isinstance(new, Asked) and isinstance(old, Asked):
        return new.key == old.key and new.play.events == old.play.events
    return isinstance(new, Refusal) and isinstance(old, Refusal) and str(new) == str(old)
