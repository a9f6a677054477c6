"""A page to read and scroll, and perhaps to accept."""

from collections.abc import Callable

from companion.tui.desk import Desk
from companion.tui.keymap import Hint
from companion.tui.modes.mode import Cover, Mode
from companion.tui.text import STEPS, Line, Span

_PAGES = {"pageup": -1, "pagedown": 1, "space": 1}


class Reader(Mode):
    def __init__(
        self, desk: Desk, title: str, write: Callable[[int], list[Line]], accept: Callable[[], object] | None = None
    ) -> None:
        """`write` gives the page's lines for a width."""
        super().__init__(desk)
        self.title, self.write, self.accept = title, write, accept
        self.top, self._height = 0, 1
        self._written: tuple[int, list[Line]] = 0, []

    def take(self, key: str) -> None:
        self.top += _PAGES[key] * (self._height - 1) if key in _PAGES else STEPS.get(key, 0)
        if key in ("enter", "q") or (key == "y" and self.accept):
            self.close()
            if self.accept and key != "q":
                self.accept()

    def cover(self, width: int, height: int) -> Cover:
        if self._written[0] != width:
            self._written = width, self.write(width - 2)
        lines, self._height = self._written[1], height
        self.top = max(min(self.top, len(lines) - height), 0)
        foot = (
            f"lines {self.top + 1}-{min(self.top + height, len(lines))} of {len(lines)}" if len(lines) > height else ""
        )
        return Cover(
            [Span(self.title, "title")], [[Span(" "), *line] for line in lines[self.top : self.top + height]], foot
        )

    def hints(self) -> list[Hint]:
        moving = [("down", "scroll"), ("pagedown", "page")] * (len(self._written[1]) > self._height)
        if self.accept:
            return [("enter", "accept"), *moving, ("/", "rules"), ("escape", "cancel, and change nothing")]
        return [*moving, ("/", "rules"), ("escape", "close")]
