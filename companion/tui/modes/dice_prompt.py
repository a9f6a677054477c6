"""The prompt for dice: what is needed and why, the odds, and the outcome as the faces are typed."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from companion.core.dice import check_faces, split_faces
from companion.core.errors import Refusal
from companion.core.odds import odds
from companion.core.rolls import Thrown
from companion.core.run import Asked
from companion.core.steps import Answer
from companion.tui.dialogue import Dialogue
from companion.tui.keymap import Hint
from companion.tui.modes.mode import Mode
from companion.tui.pages.chances import brief_odds
from companion.tui.panes.log import faces_line
from companion.tui.text import DOT, Line, Span, clipped, joined, paragraph, spread, width_of, wrap

_MOST_BLANKS = 12
_ALL_TYPED = "That is all the dice. Enter accepts them."


class DicePrompt(Mode):
    def __init__(self, dialogue: Dialogue, asked: Asked, step: Thrown[Any, Any]) -> None:
        super().__init__(dialogue.desk)
        self.dialogue, self.asked, self.step = dialogue, asked, step
        self.countable = step.sides_of_count() is not None
        self.small = max(step.sides) < 10
        self._known = "".join(f"{face}{'' if self.small else ' '}" for face in asked.known)
        self.editor.set(self._known)
        self._refused = ""
        self._was = was if (was := dialogue.given(asked.key)) and was.faces else None

    def frees(self, key: str) -> bool:
        return True

    @cached_property
    def chances(self) -> dict[str, Fraction]:
        try:
            return odds(self.asked.outlook or self.step)
        except Refusal:
            return {}

    @property
    def faces(self) -> tuple[int, ...]:
        """What has been typed, if dice could show it."""
        with suppress(Refusal):
            faces = split_faces(self.editor.text, self.step.sides)
            check_faces(faces, self.step.sides)
            return tuple(faces)
        return ()

    def _answer(self) -> Answer:
        """Fewer digits than dice are a count, where a count will do."""
        text = self.editor.text.strip()
        short = text.isdigit() and len(text) < len(self.step.sides) and int(text[:9]) <= len(self.step.rolls)
        if not (short and self.countable) and text.isdigit() and 0 < len(self.faces) < len(self.step.sides):
            raise Refusal(f"Give {len(self.step.sides)} faces, not {len(self.faces)}.")
        return self.step.parse(f"{text} passed" if self.countable and short else text)

    def take(self, key: str) -> None:
        """After dice have been refused, the Enter that was meant for them must not have the app roll."""
        refused, self._refused = self._refused, ""
        if refused and key == "enter" and self.editor.text in ("", self._known):
            raise Refusal(f"{refused} Type the dice, or press Space to have the app roll.")
        try:
            self._take(key)
        except Refusal as refusal:
            self._refused = str(refusal) if key.isdigit() or key == "enter" else ""
            if key == "enter" and len(self.faces) == len(self.step.sides):
                self.editor.set(self._known)
            raise

    def _take(self, key: str) -> None:
        """Space rolls only before anything is typed. After that, it is how many people separate their dice."""
        text = self.editor.text
        if key in ("enter", "space") and text in ("", self._known):
            self._give(self.dialogue.roll(self.asked, self.faces))
        elif key == "enter":
            self._give(self._answer())
        elif key in ("space", ",") and self.small:
            return
        elif key.isdigit() and self.small and len(self.faces) == len(self.step.sides):
            raise Refusal(_ALL_TYPED)
        elif len(key) > 1 or (self.countable and re.fullmatch(r"\d{1,3}[^\W\d]*", text + key)):
            self.editor.key(key)
        elif key.isdigit() or key == ",":
            faces = split_faces(text + key, self.step.sides)
            if len(faces) > len(self.step.sides):
                raise Refusal(_ALL_TYPED)
            check_faces(faces, self.step.sides)
            self.editor.insert(key)
        else:
            raise Refusal("Type the face of each die, or press Space to have the app roll.")

    def _give(self, answer: Answer) -> None:
        self.close()
        self.dialogue.answer({self.asked.key: answer})

    def _typed(self) -> Line:
        faces, sides = self.faces, self.step.sides
        outcome = ""
        with suppress(Refusal):
            answer = self.step.accept(self._answer())[1]
            outcome = answer.says + (" (a count)" if answer.by == "count" else "")
            faces = answer.faces
        if self.editor.text and (not faces or outcome.endswith("(a count)")):
            line = [*self.editor.line(30), Span(" ")]
        else:
            blanks = len(sides) - len(faces)
            line = [
                *faces_line(faces),
                Span("[_]" * blanks if blanks <= _MOST_BLANKS else f"[_] \u00d7{blanks}", "key"),
            ]
        return [*line, Span(f" \u2192 {outcome}" if outcome else "", "heading")]

    def _with_pad(self, lines: list[Line], width: int) -> list[Line]:
        """The faces, for the mouse, on the lowest line that has room, where they hold still as dice are added."""
        faces = range(1, max(self.step.sides) + 1) if self.small else ()
        pad = [Span("click", "dim"), *(Span(f" {face} ", "dim", partial(self.take, str(face))) for face in faces)]
        for place in reversed(range(len(lines)) if faces else ()):
            if width_of(lines[place]) + width_of(pad) + 2 <= width:
                return [*lines[:place], spread(lines[place], pad, width), *lines[place + 1 :]]
        return lines

    def dock(self, width: int, height: int) -> list[Line]:
        step, first, outlook = self.step, self.step.rolls[0], self.asked.outlook
        parts = [Span(step.ask, "title"), Span(step.dice_text if step.dice_text not in step.ask else "")]
        if modifier := sum(by for _, by in first.modifiers):
            parts[-1] = Span(f"{step.dice_text} {modifier:+}")
        parts.append(Span(f"needs {first.need}" if first.need else ""))
        was = f"  was {' '.join(map(str, self._was.faces))}" if self._was else ""
        asking = wrap([*joined(parts), Span("   "), *self._typed(), Span(was, "dim")], width, 2)
        notes = list[Line]()
        if outlook and outlook.needs:
            notes += paragraph(outlook.needs, width, indent=2)
        elif first.modifiers:
            notes += paragraph(DOT.join(f"{by:+} {reason}" for reason, by in first.modifiers), width)
        hints = [step.hint, "On a D6, 1-2 is 1, 3-4 is 2 and 5-6 is 3." * (3 in step.sides)]
        hints.append(f"Type {len(step.sides)} faces, or just how many passed." * self.countable)
        if hint := " ".join(filter(None, hints)):
            notes += paragraph(hint, width, "dim")
        above, chances = self.above(width), brief_odds(self.chances, width, 3)
        room = height + 4 - len(above) - len(asking) - len(chances)
        return [*above, *self._with_pad([*asking, *clipped(notes, max(room, 1), width, ""), *chances], width)]

    def own_hints(self) -> list[Hint]:
        if self.editor.text in ("", self._known):
            return [("space", "or Enter: the app rolls")]
        return [("enter", "accept these dice")]
