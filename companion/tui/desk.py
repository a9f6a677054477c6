"""Everything that the screen shows and that is not in the log: what is open, selected and being asked."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from companion.core.actions import Action
from companion.core.agenda import agenda
from companion.core.errors import Refusal, guarded
from companion.core.ruleset import Reminder, Ruleset
from companion.core.state import Campaign, Figure, Gang, Id, Unit
from companion.session import games
from companion.session.session import Session
from companion.store import settings
from companion.store.logfile import Damaged
from companion.store.places import loose_dice_file
from companion.tui.log_view import LogView
from companion.tui.text import Line, Span

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

    from companion.reference.search import Index
    from companion.tui.modes.mode import Mode

Pane = Literal["gang", "theatre", "log"]


class Desk:
    """`later` runs something after the screen has been painted. With `remember`, the campaign is reopened next time."""

    def __init__(
        self, path: Path | None, later: Callable[[Callable[[], object]], None], *, remember: bool = True
    ) -> None:
        self.later = later
        self.modes: list[Mode] = []
        self.message = Line()
        self.history: list[str] = []
        self.finished = self.warm = self.maximised = self._repainting = False
        self.damaged: Damaged | None = None
        self._scratch: TemporaryDirectory[str] | None = None
        self._index: tuple[object, Index] | None = None
        self._agenda: tuple[Campaign, object, list[Reminder]] | None = None
        self._rows: tuple[Campaign, object, list[Figure]] | None = None
        self.settings = settings.Settings()
        self._settings_readable = False
        with self.reporting():
            self.settings, self._settings_readable = settings.load(), True
        with self.reporting():
            if path := path or settings.last_campaign(self.settings):
                self.open(path, remember=remember)
        if not hasattr(self, "session"):
            self.close()

    def open(self, path: Path, *, remember: bool = True) -> None:
        try:
            self.show(Session(path), remember=remember)
        except Damaged as damage:
            self.damaged = damage
            raise

    def close(self) -> None:
        """Back to the welcome screen, where dice have a log of their own."""
        try:
            path = loose_dice_file()
            self.show(Session(path) if path.exists() else Session.start(path, games.NO_GAME), remember=False)
        except Refusal as refusal:
            self.show(Session.start(self.scratch() / "Free dice.jsonl", games.NO_GAME), remember=False)
            self.refuse(f"{refusal} Free dice will not be kept.")

    def scratch(self) -> Path:
        """A new folder that is thrown away when the app ends."""
        from tempfile import TemporaryDirectory, mkdtemp

        self._scratch = self._scratch or TemporaryDirectory(ignore_cleanup_errors=True)
        return Path(mkdtemp(dir=self._scratch.name))

    def show(self, session: Session, *, remember: bool = True) -> None:
        self.session, self.remembered = session, remember
        same = str(session.log.path.absolute()) == self.settings.campaign
        self._gang: Id = self.settings.gang if same else ""
        self._selected: dict[Id, Id] = {}
        self.focus: Pane = "gang"
        self.marked: list[Id] = []
        self.opened = frozenset[Id]()
        self.reminder_row = self.gang_top = self.theatre_top = self.past = 0
        self.log = LogView()
        if self.warm:
            self.later(self.settle_in)

    def settle_in(self) -> None:
        """What opening a campaign involves, but the first frame need not wait for."""
        self.warm = True
        self.session.actions  # noqa: B018
        if told := self.session.mend():
            self.refuse(told)
        self.keep_place()

    def keep_place(self, *, afresh: bool = False) -> None:
        place = str(self.session.log.path.absolute()), self.gang_id
        if self.remembered and (afresh or place != (self.settings.campaign, self.settings.gang)):
            self.settings.campaign, self.settings.gang = place
            if self._settings_readable:
                self.save_settings()

    def save_settings(self) -> None:
        if not self._settings_readable:
            raise Refusal("That will last until you quit. The settings file is unreadable, and is left as it is.")
        settings.save(self.settings)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a refusal, or a bug, and carry on."""
        try:
            with guarded():
                yield
        except Refusal as refusal:
            self.refuse(str(refusal))

    def repaint_soon(self) -> None:
        """For a pane that has more to show than one repaint has time for."""
        if not self._repainting:
            self._repainting = True
            self.later(lambda: setattr(self, "_repainting", False))

    def tell(self, text: str) -> None:
        self.message = [Span(text)]

    def refuse(self, text: str) -> None:
        self.message = [Span(f"! {text}", "error")]

    def push(self, mode: "Mode") -> None:
        self.modes.append(mode)

    @property
    def game(self) -> Ruleset:
        return self.session.game

    @property
    def playing(self) -> bool:
        return self.game.id != games.NO_GAME

    @property
    def actions(self) -> Mapping[str, Action]:
        """What the screen offers. The first frame goes without, since it would have to load every rule."""
        return self.session.actions if self.warm else {}

    @property
    def campaign(self) -> Campaign:
        """The campaign as it is shown: now, or just after entry `past`."""
        timeline = self.session.timeline
        return timeline.before(timeline.place(self.past) + 1) if 0 < self.past < timeline.next_n else timeline.campaign

    @property
    def gang(self) -> Gang | None:
        gangs = self.campaign.gangs
        return gangs.get(self._gang) or next(iter(gangs.values()), None)

    @property
    def gang_id(self) -> Id:
        return gang.id if (gang := self.gang) else ""

    def switch(self, gang: Id) -> None:
        if gang != self.gang_id:
            self._gang, self.marked, self.reminder_row = gang, [], 0
            self.keep_place()

    @property
    def rows(self) -> list[Figure]:
        """The gang pane's rows: the living, then the rest, with the models of each squad that is open."""
        campaign, gang = self.campaign, self.gang_id
        if not self._rows or self._rows[0] is not campaign or self._rows[1] != (gang, self.opened):
            rows = list[Figure]()
            for unit in sorted((u for u in campaign.units.values() if u.gang == gang), key=lambda u: not u.alive):
                rows += [unit, *unit.models] if unit.id in self.opened else [unit]
            self._rows = campaign, (gang, self.opened), rows
        return self._rows[2]

    @property
    def figure(self) -> Figure | None:
        rows, selected = self.rows, self._selected.get(self.gang_id)
        return next((row for row in rows if row.id == selected), rows[0] if rows else None)

    @property
    def unit(self) -> Unit | None:
        return self.campaign.unit_of(figure.id) if (figure := self.figure) else None

    def select(self, figure: Id) -> None:
        """Each gang keeps its own selection."""
        if unit := self.campaign.units.get(figure.partition("/")[0]):
            self._selected[unit.gang] = figure

    @property
    def reminders(self) -> list[Reminder]:
        campaign, gang, key = self.campaign, self.gang, (self.gang_id, self.warm)
        if not self._agenda or self._agenda[0] is not campaign or self._agenda[1] != key:
            self._agenda = campaign, key, []
            with self.reporting():
                self._agenda = campaign, key, agenda(self.game, self.actions, campaign, gang) if gang else []
        return self._agenda[2]

    @property
    def reminder(self) -> Reminder | None:
        """The one that is selected in the theatre pane."""
        reminders = self.reminders
        self.reminder_row = max(min(self.reminder_row, len(reminders) - 1), 0)
        return reminders[self.reminder_row] if reminders else None

    @property
    def index(self) -> "Index":
        from companion.reference.pages import pages_of
        from companion.reference.search import Index

        campaign = self.session.campaign
        key = self.game.book(campaign), campaign.options
        if not self._index or self._index[0] != key:
            pages = (
                p for game in games.every_game() for p in pages_of(game, campaign if game is self.game else Campaign())
            )
            self._index = key, Index(pages, self.game.id)
        return self._index[1]
