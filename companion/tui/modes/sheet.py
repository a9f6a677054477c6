"""Several steps on one screen: a row for each unit, and a column for each step."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from companion.core.errors import Refusal
from companion.core.run import Asked
from companion.core.steps import Among, Answer, Choose, ChooseMany
from companion.tui.dialogue import Dialogue
from companion.tui.keymap import Hint
from companion.tui.modes.mode import Cover, Mode
from companion.tui.text import STEPS, Line, Span, bullets, cells, cut, row, stepped, window, wrap

_COLUMN = 10


class SheetPrompt(Mode):
    """The one step that is a single choice stands above the grid, and is answered by its first letters."""

    def __init__(self, dialogue: Dialogue, asked: Asked, steps: Sequence[Among[Any, Any]]) -> None:
        super().__init__(dialogue.desk)
        self.dialogue, self.asked = dialogue, asked
        self.columns = [step for step in steps if isinstance(step, ChooseMany)]
        self.verdict = next(step for step in steps if isinstance(step, Choose))
        self.rows = self.columns[0].options()
        given = {met.step.name: met.answer.keys for met in asked.met}
        self.counts = [Counter(given.get(step.name, step.default or ())) for step in self.columns]
        self.chosen, self.x, self.y, self.top = "", min(1, len(self.columns) - 1), 0, 0

    def _set(self, count: int) -> None:
        if self.rows:
            self.counts[self.x][self.rows[self.y][0]] = max(count, 0) if self.columns[self.x].repeat else count % 2

    def _touch(self, x: int, y: int) -> None:
        self.x, self.y = x, y
        self.take("space")

    def take(self, key: str) -> None:
        here = self.counts[self.x][self.rows[self.y][0]] if self.rows else 0
        if key in ("left", "right"):
            self.x = max(min(self.x + (1 if key == "right" else -1), len(self.columns) - 1), 0)
        elif key in STEPS:
            self.y = stepped(self.y, key, len(self.rows))
        elif key in ("space", "+", "-"):
            self._set(here + (-1 if key == "-" else 1))
        elif key in ("backspace", "delete") or (len(key) == 1 and key in "0123456789"):
            self._set(0 if len(key) > 1 else int(key) if self.columns[self.x].repeat else min(int(key), 1))
        elif key == "enter":
            self._finish()
        else:
            self.chosen = next((word for word in self.verdict.among if word[0] == key.lower()), self.chosen)

    def _finish(self) -> None:
        if not self.chosen:
            raise Refusal(
                f"{self.verdict.ask} Press {', '.join(f'{word[0]} for {word}' for word in self.verdict.among)}."
            )
        who = self.asked.key[1]
        answers = {
            (step.name, who, 0): step.chosen(list(counts.elements()))
            for step, counts in zip(self.columns, self.counts, strict=True)
        }
        self.close()
        try:
            self.dialogue.answer(answers | {(self.verdict.name, who, 0): Answer(keys=(self.chosen,))})
        except Refusal:
            # What has been filled in is kept, in place of the blank sheet that going back gives.
            if self.desk.modes and isinstance(self.desk.modes[-1], SheetPrompt):
                self.desk.modes[-1] = self
            raise

    def cover(self, width: int, height: int) -> Cover:
        verdict = [Span(f" {self.verdict.ask}  ", "title")]
        for word, option in self.verdict.options():
            click = partial(self.take, word[0])
            verdict += [
                Span(f"({'x' if word == self.chosen else ' '}) ", "key", click),
                Span(f"{option.label}  ", "", click),
            ]
        names = min(width - 2 - _COLUMN * len(self.columns), 40)
        hint = bullets([" ".join(step.hint for step in self.columns).strip()], width, "dim")
        lines = [
            *wrap(verdict, width, 1),
            *hint,
            [Span(" " * (names + 1) + "".join(cut(s.ask, _COLUMN) for s in self.columns), "dim")],
        ]
        shown = window(len(self.rows), self.y, max(height - len(lines), 1), self.top)
        self.top = shown.start
        for y in shown:
            key, option = self.rows[y]
            detail = option.detail if option.detail != option.label and not option.barred else ""
            room = names - 1 - cells(label := f"{'! ' * bool(option.barred)}{option.label}  ")
            text = label + detail if cells(detail) <= room else label.rstrip()
            line = [Span(cut(text, names - 1) + " ", "dim" if option.barred else "")]
            for x, (step, counts) in enumerate(zip(self.columns, self.counts, strict=True)):
                cell = f"[{(counts[key] if step.repeat else 'x') if counts[key] else ' '}]"
                click = partial(self._touch, x, y)
                line += [
                    Span(cell, "cursor" if (x, y) == (self.x, self.y) else "", click),
                    Span(" " * (_COLUMN - len(cell))),
                ]
            lines.append(row(line, width, y == self.y))
        title = self.desk.session.actions[self.dialogue.request.verb].title
        return Cover([Span(title, "title")], lines, f"{self.y + 1} of {len(self.rows)}" * (len(shown) < len(self.rows)))

    def dock(self, width: int, height: int) -> list[Line]:
        if not any(option.barred for _, option in self.rows):
            return []
        return [[Span(self.rows[self.y][1].barred, "bad")]]

    def own_hints(self) -> list[Hint]:
        return [
            ("space", "tick or add"),
            ("-", "less"),
            *((word[0], word) for word in self.verdict.among),
            ("enter", "done"),
        ]
