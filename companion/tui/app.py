"""The Textual app: one widget that draws the desk's frame through the Line API, and passes it keys and clicks."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from companion.core.errors import Refusal, guarded
from companion.session import games
from companion.store.logfile import Damaged
from companion.tui import frame, keymap, themes
from companion.tui.desk import Desk
from companion.tui.text import cells

_WATCH_EVERY = 1.0
_PAUSE = 0.01
_LOADED_LATER = (
    "companion.tui.modes.prompts",
    "companion.tui.modes.correcting",
    "companion.tui.controls",
    "filelock",
    "random",
)


class Table(Widget, can_focus=True):
    DEFAULT_CSS = "Table { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False

    def __init__(self, path: Path | None, remember: bool) -> None:
        super().__init__()
        self.desk = Desk(path, self._later, remember=remember)
        self.frame = frame.Frame([])
        self._drawn: list[tuple[object, Strip]] = []
        self._painted, self._had_terminal = False, os.isatty(0)

    def _later(self, task: Callable[[], object]) -> None:
        def do() -> None:
            with self._changing():
                task()

        self.set_timer(_PAUSE, do)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Whatever happens inside, the player is told and the screen is brought up to date."""
        desk = self.desk
        with desk.reporting():
            try:
                yield
            except Damaged as damage:
                desk.damaged = damage
        if desk.damaged:
            from companion.tui.modes.campaigns import offer_recovery

            found, desk.damaged = desk.damaged, None
            offer_recovery(desk, found)
        self.app.exit() if desk.finished else self._repaint()

    def _repaint(self) -> None:
        """Only the rows that differ are sent to the terminal."""
        desk, (width, height) = self.desk, self.size
        try:
            with guarded():
                self.frame = frame.paint(desk, width, height)
        except Refusal as bug:
            desk.modes.clear()
            self.frame = frame.notice(f"{bug} Press any key.", width, height)
        theme, old, self._drawn = desk.settings.theme, self._drawn, []
        for y, line in enumerate(self.frame.lines):
            look = theme, [span[:2] for span in line]
            if y < len(old) and old[y][0] == look:
                self._drawn.append(old[y])
            else:
                strip = Strip([Segment(span.text, themes.style(theme, span.role)) for span in line if span.text], width)
                self._drawn.append((look, strip.simplify()))
                self.refresh(Region(0, y, width, 1))

    def render_line(self, y: int) -> Strip:
        if not self._painted and self._drawn:
            self._painted = True
            self._later(self.desk.settle_in)
            self._warm(self._chores())
            self.set_interval(_WATCH_EVERY, self._watch)
        if y < len(self._drawn):
            return self._drawn[y][1]
        # Textual's NO_COLOR filter fails on a segment with no style.
        return Strip.blank(self.size.width, themes.style(self.desk.settings.theme, ""))

    def _chores(self) -> list[Callable[[], object]]:
        """What the first frame did without, loaded a piece at a time so that no key has to wait for it."""
        desk = self.desk
        chores: list[Callable[[], object]] = [partial(import_module, name) for name in _LOADED_LATER]
        for name in sorted(games.installed(), key=lambda name: name != desk.game.id):
            for section in ("traits", "gear", "types", "tables", "rules"):
                chores.append(partial(lambda name, section: list(games.load(name).chapters(section)), name, section))
        return [*chores, lambda: desk.index, gc.freeze, gc.enable]

    def _warm(self, chores: list[Callable[[], object]]) -> None:
        def do() -> None:
            with self.desk.reporting():
                chores.pop(0)()
            self._warm(chores)

        if chores:
            self.set_timer(_PAUSE, do)

    def _watch(self) -> None:
        """Pick up what another window or a script has written, and notice if the terminal has gone."""
        if self._had_terminal and not os.isatty(0):
            # With no SIGHUP, Textual would read the dead terminal in a busy loop. Its own way out can block on
            # writing there, and all that the player did is already saved.
            os._exit(1)
        if self.desk.session.log.changed():
            with self._changing():
                self.desk.session.log.refresh()

    def on_resize(self) -> None:
        self._drawn = []
        with self._changing():
            pass

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        key = event.character if event.is_printable and event.character and event.key != "space" else event.key
        if not self._hidden or (not self.desk.modes and key in keymap.keys_of(self.desk, "quit")):
            with self._input():
                keymap.press(self.desk, key)

    @property
    def _hidden(self) -> bool:
        """A window that is too small takes no input, which would change the campaign unseen.

        Before the first layout there is no size, and keys typed ahead still count.
        """
        return bool(self.size) and frame.too_small(*self.size)

    @contextmanager
    def _input(self) -> Iterator[None]:
        with self._changing():
            self.desk.message = []
            if not self.desk.warm:
                self.desk.settle_in()
            yield

    def on_paste(self, event: events.Paste) -> None:
        with self._input():
            if self.desk.modes and not self._hidden:
                self.desk.modes[-1].paste(event.text)

    def on_click(self, event: events.Click) -> None:
        x = event.x
        with self._input():
            for span in self.frame.lines[event.y] if event.y < len(self.frame.lines) else ():
                if (x := x - cells(span.text)) < 0:
                    if span.click:
                        span.click()
                    elif not self.desk.modes:
                        self.desk.focus = self.frame.pane_at(event.x, event.y) or self.desk.focus
                    break

    def _scroll(self, event: events.MouseEvent, key: str) -> None:
        if self._hidden:
            return
        with self._input():
            if not self.desk.modes:
                self.desk.focus = self.frame.pane_at(event.x, event.y) or self.desk.focus
            keymap.press(self.desk, key)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll(event, "up")

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll(event, "down")


class Companion(App[None]):
    TITLE = "Table companion"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]

    def __init__(self, path: Path | None = None, *, remember: bool = True) -> None:
        super().__init__()
        self.table = Table(path, remember)

    def compose(self) -> ComposeResult:
        yield self.table
