"""The prompt for each kind of step, and what they all offer: going back, and changing an earlier answer."""

import re
from collections.abc import Callable
from functools import partial

from companion.core.errors import Refusal
from companion.core.names import LONGEST_TEXT
from companion.core.rolls import Thrown
from companion.core.run import Asked, Met
from companion.core.steps import Among, Answer, Choose, ChooseMany, Key, Typed
from companion.session.everyday import DICE
from companion.session.free_dice import STEP
from companion.tui.dialogue import Dialogue
from companion.tui.keymap import Hint
from companion.tui.modes.choices import ManyPrompt, choice_prompt
from companion.tui.modes.dice_prompt import DicePrompt
from companion.tui.modes.mode import Mode, Question
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.sheet import SheetPrompt
from companion.tui.modes.yes_or_no import confirming
from companion.tui.text import Line, Span, fit, paragraph

_PLAIN = ("Yes", "No", "None")


def for_step(dialogue: Dialogue, asked: Asked) -> Mode:
    step = asked.step
    prompt: Mode
    if isinstance(step, Thrown):
        prompt = DicePrompt(dialogue, asked, step)
    elif isinstance(step, Among) and step.sheet and not dialogue.request.reask:
        prompt = SheetPrompt(dialogue, asked, step.sheet)
    elif isinstance(step, ChooseMany):
        prompt = ManyPrompt(dialogue, asked, step)
    elif isinstance(step, Choose):
        prompt = choice_prompt(dialogue, asked, step)
    elif dialogue.request.verb == "roll" and step.name == DICE:
        prompt = _FreeRoll(dialogue, asked)
    else:
        prompt = _question(dialogue, asked)
    prompt.rule = step.rule or dialogue.desk.session.actions[dialogue.request.verb].rule
    prompt.above = partial(_context, dialogue, asked)
    prompt.extra["tab"] = "options", partial(_options, dialogue, asked, prompt)
    if dialogue.can_go_back:
        prompt.extra["shift+tab"] = "back", dialogue.back
    if dialogue.skip:
        prompt.extra["ctrl+n"] = dialogue.skip
    return prompt


def for_breach(dialogue: Dialogue, rule: str) -> Mode:
    back = Item("No, go back", dialogue.back) if dialogue.can_go_back else None
    return confirming(dialogue.desk, rule, "Allow it anyway", partial(dialogue.allow, rule), back)


def _question(dialogue: Dialogue, asked: Asked) -> Question:
    """Going back finds the text as it was left."""
    step = asked.step
    usual = step.default if isinstance(step, Typed) and step.default else ""
    given = dialogue.given(asked.key)
    was = "".join(given.keys) if given and given.by != "default" else ""
    resumed = asked.key in dialogue.withdrawn
    hint = f"It was: {was}  {step.hint}" if was and not resumed else step.hint
    prompt = Question(dialogue.desk, step.ask, partial(_typed, dialogue, asked), usual, hint)
    prompt.free_text = dialogue.desk.session.actions[dialogue.request.verb].raw
    prompt.editor.set(was if resumed else "")
    return prompt


def _typed(dialogue: Dialogue, asked: Asked, text: str) -> None:
    try:
        answer = asked.step.parse(text) if text else asked.step.usual()
    except Refusal as refusal:
        # A step's name is for action lines, and is nowhere on this screen.
        raise Refusal(re.sub(f"^{re.escape(asked.step.name)} (?=takes)", "This ", str(refusal))) from None
    if not answer:
        raise Refusal("This has no usual answer. Type one.")
    dialogue.answer({asked.key: answer})


class _FreeRoll(Question):
    """Digits alone are D6 that have been thrown, and Space rolls the usual die."""

    def __init__(self, dialogue: Dialogue, asked: Asked) -> None:
        hint = f"Type the faces of real D6, as in 346, or dice to roll: {asked.step.hint}"
        super().__init__(dialogue.desk, asked.step.ask, self._submit, "D6", hint)
        self.dialogue, self.asked, self.free_text = dialogue, asked, False

    def _submit(self, text: str) -> None:
        faces = text.replace(" ", "").replace(",", "")
        if faces.isascii() and faces.isdigit():
            self.asked.step.parse(dice := f"{len(faces)}D6")
            self.asked.step.accept(Answer(keys=(dice,)))[0].parse(faces)
            return self.dialogue.type_in({DICE: [dice], STEP: [faces]})
        _typed(self.dialogue, self.asked, text)

    def take(self, key: str) -> None:
        if key == "space" and not self.editor.text:
            super().take("enter")
            if self.desk.modes and isinstance(self.desk.modes[-1], DicePrompt):
                self.desk.modes[-1].take("space")
        else:
            super().take(key)

    def own_hints(self) -> list[Hint]:
        return [("enter", "accept"), ("space", "roll a D6")]


def changeable(met: list[Met]) -> list[Met]:
    """An answer that is a whole file is not one to type again."""
    return [m for m in met if not m.step.moot and sum(map(len, m.answer.keys[:1])) <= LONGEST_TEXT]


def answer_words(met: Met) -> str:
    answer = met.answer
    dice = " ".join(map(str, answer.faces))
    return f"{dice}: {answer.says}" if dice else answer.says or "".join(answer.keys)[:80] or "-"


def answer_item(met: Met, change: Callable[[Key], object]) -> Item:
    detail = f"{answer_words(met)}  ({met.step.ask})"
    return Item(met.step.name, partial(change, met.answer.key), detail)


def _context(dialogue: Dialogue, asked: Asked, width: int) -> list[Line]:
    lines = paragraph(dialogue.preface, width, "now") if dialogue.preface else []
    for warning in () if dialogue.preface else asked.warnings:
        lines += paragraph(f"! {warning}", width, "now", 2)[:2]
    if isinstance(asked.step, Thrown):
        taken: list[Met] = [m for m in changeable(asked.met) if m.step.quiet and isinstance(m.step, Choose)]
        if taken and (asked.outlook or not any(m.answer.dice for m in asked.met[-1:])):
            line = [Span("Tab ", "key")]
            for m in taken:
                words = answer_words(m)
                line += [Span(f"{m.step.name} ", "dim"), Span(words.lower() if words in _PLAIN else words), Span("  ")]
            lines.append(fit(line, width))
    return lines


def _options(dialogue: Dialogue, asked: Asked, prompt: Mode) -> None:
    """Esc returns to the prompt as it was left."""
    met = sorted(changeable(asked.met), key=lambda m: not (m.step.quiet and isinstance(m.step, Among)))
    everything = Item(
        "ask me everything", partial(dialogue.ask_everything, asked), "every step from here, with its default"
    )
    picker = Picker(
        dialogue.desk, "Change", [*(answer_item(m, partial(dialogue.change, asked)) for m in met), everything]
    )
    picker.extra["escape"] = "", partial(dialogue.desk.push, prompt)
    dialogue.desk.push(picker)
