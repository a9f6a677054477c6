"""What every prompt, menu and page has in common."""

from collections.abc import Callable
from typing import NamedTuple

from companion.tui.desk import Desk
from companion.tui.editor import Editor
from companion.tui.keymap import Hint
from companion.tui.text import Line, Span, cells, paragraph


class Cover(NamedTuple):
    """What is shown in place of the three panes."""

    title: Line
    lines: list[Line]
    foot: str = ""


class Mode:
    """It takes every key while it is on top of the desk's stack.

    `extra` holds keys that its owner adds, each with its word in the footer; they close it first.
    `above` gives lines to show over its own.
    """

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.editor = Editor()
        self.extra: dict[str, tuple[str, Callable[[], object]]] = {}
        self.above: Callable[[int], list[Line]] = lambda width: []
        self.rule = ""

    def close(self) -> None:
        if self in self.desk.modes:
            self.desk.modes.remove(self)

    def key(self, key: str) -> None:
        if key in self.extra:
            self.close()
            self.extra[key][1]()
        elif key == "escape":
            self.close()
        elif key == "f1" or (key in "/?" and self.frees(key)):
            from companion.tui.modes.lookup import open_lookup

            open_lookup(self.desk, "" if key == "/" else self.page())
        else:
            self.take(key)

    def frees(self, key: str) -> bool:
        """Whether `/` or `?` opens the lookup, and is not something being typed."""
        return not self.editor.text

    @property
    def rule_key(self) -> str:
        return "?" if self.frees("?") else "f1"

    def page(self) -> str:
        """The title of the rule that bears on what is being asked."""
        return self.rule

    def take(self, key: str) -> None:
        self.editor.key(key)

    def paste(self, text: str) -> None:
        self.editor.insert(text.strip())

    def dock(self, width: int, height: int) -> list[Line]:
        return []

    def cover(self, width: int, height: int) -> Cover | None:
        return None

    def own_hints(self) -> list[Hint]:
        return []

    def hints(self) -> list[Hint]:
        extra = [(key, word) for key, (word, _) in self.extra.items() if word]
        return [*self.own_hints(), *extra, *([(self.rule_key, "rule")] if self.page() else []), ("escape", "cancel")]


class Question(Mode):
    """A line of text. `submit` may refuse it, and then the question stays open."""

    def __init__(self, desk: Desk, ask: str, submit: Callable[[str], object], usual: str = "", hint: str = "") -> None:
        super().__init__(desk)
        self.ask, self.submit, self.usual, self.hint = ask, submit, usual, hint
        self.free_text = True

    def frees(self, key: str) -> bool:
        return not self.free_text and super().frees(key)

    def take(self, key: str) -> None:
        if key != "enter":
            return super().take(key)
        modes = list(self.desk.modes)
        self.close()
        try:
            self.submit(self.editor.text.strip())
        except Exception:
            if self.desk.modes == modes[:-1]:
                self.desk.modes.append(self)
            raise

    def dock(self, width: int, height: int) -> list[Line]:
        ask = paragraph(f"{self.ask}  ", width, "title")
        last = "".join(span.text for span in ask[-1])
        if cells(last) > width - 20:
            ask, last = [*ask, Line()], ""
        ask[-1] = [*ask[-1], Span("\u203a ", "key"), *self.editor.line(width - cells(last) - 2, self.usual)]
        return [*self.above(width), *ask, *(paragraph(self.hint, width, "dim") if self.hint else [])][:height]

    def own_hints(self) -> list[Hint]:
        return [("enter", "accept")]
