"""A list to choose from, which narrows as the player types."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from companion.core.names import narrow
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.keymap import Hint
from companion.tui.modes.mode import Cover, Mode
from companion.tui.text import (
    STEPS,
    Line,
    Span,
    beside,
    cells,
    clipped,
    cut,
    paragraph,
    row,
    spread,
    stepped,
    width_of,
    window,
    wrap,
)

_DIGITS = "123456789"
_LEAST_LIST, _LEAST_PREVIEW = 32, 34


class Item(NamedTuple):
    """`warning` is shown in place of its detail, or in its preview. A `hidden` one is found only by typing.

    `line` draws it in a width, in place of its label and detail.
    """

    label: str
    choose: Callable[[], object]
    detail: str = ""
    aliases: Sequence[str] = ()
    warning: str = ""
    hidden: bool = False
    key: str = ""
    page: str = ""
    value: str = ""
    line: Callable[[int], Line] | None = None


class Picker(Mode):
    """Letters narrow the list. With a `preview`, the list covers the panes.

    In a `numbered` one, a digit takes one of the first nine rows at once, until something is typed.
    """

    placeholder = "type to narrow"

    def __init__(
        self,
        desk: Desk,
        ask: str,
        items: Sequence[Item],
        cursor: int = 0,
        *,
        numbered: bool = False,
        preview: Callable[[Item, int], list[Line]] | None = None,
        hint: str = "",
    ) -> None:
        super().__init__(desk)
        self.ask, self.cursor, self.preview, self.hint, self.top = ask, cursor, preview, hint, 0
        self.items = list(items)
        self.numbered = numbered
        self._narrowed: tuple[str, list[Item]] | None = None

    def refresh(self) -> None:
        self._narrowed = None

    def matching(self, text: str) -> list[Item]:
        if not text:
            return [item for item in self.items if not item.hidden]
        found = narrow(text, self.items, lambda item: (item.label, *item.aliases))
        # A menu shows each row's own key, so that is what some players will type.
        keyed = [item for item in self.items if item.key == text]
        found = keyed + [item for item in found if item.key != text]
        return sorted(found, key=lambda item: item.hidden and item.label.casefold() != text.casefold())

    @property
    def shown(self) -> list[Item]:
        text = self.editor.text.strip()
        if not self._narrowed or self._narrowed[0] != text:
            self._narrowed = text, self.matching(text)
        return self._narrowed[1]

    @property
    def current(self) -> Item | None:
        return self.shown[min(self.cursor, len(self.shown) - 1)] if self.shown else None

    def page(self) -> str:
        return (self.current.page if self.current else "") or self.rule

    def pick(self, item: Item) -> None:
        self.close()
        item.choose()

    def take(self, key: str) -> None:
        if key in STEPS and not (self.editor.text and key in ("home", "end")):
            self.cursor = stepped(self.cursor, key, len(self.shown))
        elif key == "enter":
            if self.current:
                self.pick(self.current)
        elif self.numbered and not self.editor.text and key.isdigit():
            for place, item in enumerate(self.shown[: len(_DIGITS)]):
                if key == _DIGITS[place]:
                    self.pick(item)
        elif self.editor.key(key):
            self.cursor = 0

    def _click(self, place: int) -> None:
        again, self.cursor = place == self.cursor, place
        if again or not self.preview:
            self.take("enter")

    def mark(self, item: Item) -> str:
        return ""

    def _key(self, place: int) -> str:
        return _DIGITS[place : place + 1] if self.numbered and not self.editor.text else self.shown[place].key

    def _line(self, item: Item, chosen: bool, labels: int, width: int) -> Line:
        """`labels` is the width of their column. A longer one pushes its detail along."""
        label = Span(cut(item.label, max(labels, cells(item.label))) + "  ", "dim" if item.warning else "")
        if not self.preview:
            return [label, Span(item.warning, "bad") if item.warning else Span(item.detail, "dim")]
        if item.detail:
            # The price stays in view, however long the name.
            first = cells(_leading(item.detail, 0))
            label = label._replace(
                text=cut(label.text.rstrip(), min(cells(label.text) - 2, max(width - first - 2, width // 2))) + "  "
            )
        return [label, Span(_leading(item.detail, width - cells(label.text)), "dim")]

    def rows(self, width: int, height: int) -> list[Line]:
        """In the dock, the selected row runs on to more lines if it must. A preview has room for it all."""
        items = self.shown
        self.cursor = max(min(self.cursor, len(items) - 1), 0)
        shown = window(len(items), self.cursor, height, self.top)
        keys = max((cells(self._key(place)) for place in shown), default=0)
        start = 3 + keys + 2 * bool(keys)
        labels = min(
            max((cells(items[p].label) for p in shown if items[p].detail or items[p].warning), default=0),
            (width - start) * 3 // 5,
        )
        lines, last = list[Line](), 0
        for place in shown:
            item, chosen = items[place], place == self.cursor
            lead = [
                Span(self.mark(item) or ("! " if item.warning else "  "), "now"),
                Span(cut(self._key(place), start - 3), "key"),
            ]
            parts = [
                [*lead, *(item.line(width - start) if item.line else self._line(item, chosen, labels, width - start))]
            ]
            if chosen and not self.preview and not item.line:
                parts = wrap(parts[0], width - 1, start + 1)[:3]
            click = partial(self._click, place)
            lines += [row(part, width, chosen, click, first=part is parts[0]) for part in parts]
            last = len(lines) if chosen else last
        self.top, skipped = shown.start, max(last - height, 0)
        nothing = "Nothing matches." if self.editor.text else "There is nothing to choose."
        return lines[skipped : skipped + height] or [[Span(f"   {nothing}", "dim")]]

    def _typing(self, width: int) -> Line:
        last = min(len(self.shown), len(_DIGITS))
        digits = f"1-{last}" if last > 1 else "1"
        placeholder = f"{digits}, or {self.placeholder}" if self.numbered and last else self.placeholder
        return [Span("\u203a ", "key"), *self.editor.line(width, placeholder)]

    def _count(self) -> str:
        return f"{self.cursor + 1} of {len(self.shown)}" if self.shown else ""

    def _hint_fits(self, width: int) -> bool:
        """Whether it can go in the border, beside the count."""
        return cells(self.hint) + 18 <= width and "\n" not in self.hint

    def dock(self, width: int, height: int) -> list[Line]:
        hint = paragraph(self.hint, width, "dim") if self.hint else []
        if self.preview:
            return self.above(width) + ([] if self._hint_fits(width) else hint)
        spare = width - cells(self.ask) - 14
        asking, notes = [Span(f"{self.ask}  ", "title"), *self._typing(max(spare, width // 3))], self.above(width)
        if cells(self.ask) + max(width // 3, width_of(asking[1:])) + 12 > width:
            asking, notes = self._typing(width - 12), notes + paragraph(self.ask, width, "title")
        room = max(height - 1 - len(notes) - len(hint), 4)
        rows = self.rows(width, room)
        count = Span(f" {self._count()}" if len(self.shown) > room else "", "dim")
        return [*notes, spread(asking, [count], width), *rows, *hint]

    def list_width(self, width: int) -> int:
        """Enough for every row, if that leaves room for the preview."""
        items = [item for item in self.items if not item.hidden]
        wanted = 5 + max((cells(i.label) for i in items), default=0) + max((cells(i.detail) for i in items), default=0)
        return max(min(wanted, width - _LEAST_PREVIEW - 2, width * 11 // 20), width * 2 // 5, _LEAST_LIST)

    def cover(self, width: int, height: int) -> Cover | None:
        if not self.preview:
            return None
        left = self.list_width(width)
        rows, right, foot = self.rows(left, height - 1), width - left - 2, self._count()
        side = self.preview(item, right) if (item := self.current) else []
        if item and not _says_all(rows, item):
            side = [*wrap([Span(f"{item.label}  ", "heading"), Span(item.detail, "dim")], right, 2), *side]
        foot = f"{self.hint}  {foot}".strip() if self._hint_fits(width) else foot
        side = clipped(side, height, right, keymap.shown(self.rule_key) if self.page() else "")
        listed = [[Span(" "), *self._typing(left - 3)], *rows, *[Line()] * height][:height]
        return Cover([Span(self.ask, "title")], beside(listed, side, left, Span("\u2502 ", "border")), foot)

    def own_hints(self) -> list[Hint]:
        return [("enter", "choose"), ("down", "next")]


def _leading(detail: str, width: int) -> str:
    """As many of a detail's parts as fit whole, and at least the first."""
    ends = [found.start() for found in re.finditer(r"(?<=\S)(?:,? \u00b7 |, |  |$)", detail)] or [0]
    return detail[: max((end for end in ends if cells(detail[:end]) <= width), default=ends[0])]


def _says_all(rows: list[Line], item: Item) -> bool:
    text = "".join(span.text for line in rows for span in line if "selected" in span.role)
    return bool(item.line) or (item.label in text and item.detail in text)
