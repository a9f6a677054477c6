"""The rules lookup. It opens over whatever is going on, and leaves that as it was."""

from functools import partial

from companion.core.run import Request
from companion.reference.pages import Page
from companion.tui import acting
from companion.tui.desk import Desk
from companion.tui.keymap import Hint
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.reader import Reader
from companion.tui.pages.rules import page_text
from companion.tui.text import Line, Span, cells, spread, wrap

_MOST = 200


class Lookup(Picker):
    placeholder = "type a rule"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Rules", [], preview=self._preview)
        self.index = desk.index
        self._pages: list[Page] = []

    def matching(self, text: str) -> list[Item]:
        self._pages = self.index.search(text)[:_MOST]
        return [Item(p.title, self._read, page=p.title, line=partial(self._row, p)) for p in self._pages]

    def _row(self, page: Page, width: int) -> Line:
        """A title matters more than its kind, but another game's page always says so."""
        if page.game != self.desk.game.id:
            return spread([Span(page.title)], [Span(f" {page.game}", "dim")], width)
        fits = cells(page.title + page.kind) < width
        return spread([Span(page.title)], [Span(page.kind if fits else "", "dim")], width)

    def _preview(self, item: Item, width: int) -> list[Line]:
        if not (page := self.found):
            return []
        title = [Span(f"{page.title}  ", "title"), Span(f"{page.kind}, {page.game}", "dim")]
        return [*wrap(title, width), [], *page_text(page, width)]

    def list_width(self, width: int) -> int:
        return min(max(width // 3, 28), 44)

    @property
    def found(self) -> Page | None:
        return self._pages[min(self.cursor, len(self._pages) - 1)] if self.shown else None

    @property
    def rule_key(self) -> str:
        return "enter"

    def frees(self, key: str) -> bool:
        return False

    def pick(self, item: Item) -> None:
        item.choose()

    def key(self, key: str) -> None:
        self.take("enter") if key == "f1" else super().key(key)

    def _read(self) -> None:
        if page := self.found:
            read(self.desk, page)

    def take(self, key: str) -> None:
        if key == "tab" and (page := self.found) and page.dice:
            roll_on(self.desk, page)
        elif key != "/" or self.editor.text:
            super().take(key)

    def hints(self) -> list[Hint]:
        roll = [("tab", "roll on this table")] if (page := self.found) and page.dice else []
        return [("down", "next"), ("enter", "read in full"), *roll, ("escape", "close")]


def roll_on(desk: Desk, page: Page) -> None:
    """The roll's prompt is docked beneath the table."""
    if page.title in desk.game.book(desk.session.campaign).tables and page.game == desk.game.id:
        return acting.begin(desk, Request("table", desk.gang_id, {"table": [page.title]}))
    acting.begin(desk, Request("roll", desk.gang_id, {"dice": [page.dice]}))


class _PageReader(Reader):
    def __init__(self, desk: Desk, page: Page) -> None:
        super().__init__(desk, f"{page.title} ({page.kind})", lambda width: page_text(page, width))
        self.shown = page

    def take(self, key: str) -> None:
        roll_on(self.desk, self.shown) if key in ("r", "tab") and self.shown.dice else super().take(key)

    def hints(self) -> list[Hint]:
        return [("r", "roll on this table")] * bool(self.shown.dice) + super().hints()


def read(desk: Desk, page: Page) -> None:
    desk.push(_PageReader(desk, page))


def open_lookup(desk: Desk, title: str = "") -> None:
    """With a title, go straight to that page, or else search for it."""
    if title and (page := desk.index.titled(title)):
        return read(desk, page)
    desk.modes[:] = [mode for mode in desk.modes if not isinstance(mode, Lookup | _PageReader)]
    desk.push(lookup := Lookup(desk))
    lookup.editor.set(title)
