"""An open campaign: actions run on its state, and what they record is saved to its log."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.book import Book
from companion.core.errors import Refusal
from companion.core.records import Entry, Redo, Undo
from companion.core.run import Asked, Hand, Request, Result, reads_of, run
from companion.core.state import Campaign, Id
from companion.core.timeline import Timeline
from companion.session import games
from companion.store import logfile
from companion.store.places import name_of

if TYPE_CHECKING:
    from companion.core.correction import Kind, Rework


class Overtaken(Refusal):
    """Another writer has changed the campaign in a way that bears on this action."""

    def __init__(self) -> None:
        super().__init__("The campaign has just been changed from elsewhere, so this was not saved. Look again.")


def die(sides: int) -> int:
    """The app's own dice."""
    from random import randint

    return randint(1, sides)


class Session:
    def __init__(self, path: Path) -> None:
        self.log = logfile.LogFile(path)
        self.game = games.load(self.log.header.game)
        self.name = name_of(path)
        self._actions: dict[Book, dict[str, Action]] = {}

    @classmethod
    def start(cls, path: Path, game: str) -> "Session":
        logfile.start(path, game)
        return cls(path)

    @property
    def timeline(self) -> Timeline:
        return self.log.timeline

    @property
    def campaign(self) -> Campaign:
        return self.log.timeline.campaign

    @property
    def first_gang(self) -> Id:
        return next(iter(self.campaign.gangs), "")

    @property
    def actions(self) -> dict[str, Action]:
        """The registry of all that can be done, under the house rules in force."""
        from companion.session import everyday, house

        if (book := self.game.book(self.campaign)) not in self._actions:
            shared = (*self.game.book_actions(book), *everyday.actions(self.game), *house.actions())
            self._actions[book] = self.game.actions | {a.verb: a for a in shared if a.verb not in self.game.actions}
        return self._actions[book]

    def mend(self) -> str:
        """Set a torn last line aside, and say so. Until the lock is held, it may be another's write under way."""
        if self.log.torn:
            with self.log.writing():
                if self.log.torn:
                    self.log.mend()
                    return f"The last line of the log was unfinished. It is set aside in {self.log.torn_file}."
        return ""

    def attempt(self, request: Request, hand: Hand, campaign: Campaign | None = None) -> Result:
        """Run an action as the next entry, and save nothing."""
        return run(self.game, self.actions, campaign or self.campaign, self.timeline.next_n, request, hand)

    def do(self, request: Request, hand: Hand) -> Result:
        """Run an action that will ask the player nothing, and save it."""
        with self.log.writing():
            result = self.attempt(request, hand)
            self._save(result.entry)
        return result

    def commit(self, result: Result, seen: Campaign) -> Entry:
        """Save an action that the player answered while looking at `seen`."""
        entry = result.entry
        with self.log.writing():
            if self.campaign is not seen or self.timeline.next_n != entry.n:
                request = Request(entry.verb, entry.gang, answers=entry.answers, allowed=frozenset(entry.allowed))
                try:
                    meant, entry = (self.attempt(request, Hand(), state).entry for state in (seen, None))
                except (Asked, Refusal):
                    raise Overtaken from None
                if meant.events != entry.events:
                    raise Overtaken
            self._save(entry)
        return entry

    def _save(self, entry: Entry) -> None:
        # Format 1 has no reads, and a log stays in its format so that every laptop that shares it can go on.
        reads = reads_of(self.game, self.actions, self.campaign, entry) if self.log.header.format > 1 else None
        self.log.append(replace(entry, reads=reads))

    def undo(self, *, watching: bool = False) -> Entry:
        """A player who is `watching` the log means the entry on screen, not one that has just arrived."""
        with self.log.writing() as arrived:
            if arrived and watching:
                raise Overtaken
            if (entry := self.timeline.to_undo) is None:
                raise Refusal("There is nothing to undo.")
            self.log.append(Undo(target=entry.n))
        return entry

    def redo(self) -> Entry:
        with self.log.writing():
            if (entry := self.timeline.to_redo) is None:
                raise Refusal("There is nothing to redo.")
            self.log.append(Redo(target=entry.n))
        return entry

    def rework(self, kind: "Kind", n: int) -> "Rework":
        from companion.core.correction import Rework

        return Rework(self.game, self.actions, self.timeline, kind, n)

    def correct(self, rework: "Rework") -> Entry:
        with self.log.writing():
            if rework.timeline is not self.timeline or rework.revision != self.timeline.revision:
                raise Overtaken
            self.log.append(entry := rework.entry())
        return entry
