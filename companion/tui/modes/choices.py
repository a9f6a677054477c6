"""The prompts for choosing one thing or several, in the dock or as a catalogue."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from companion.core.cards import Card
from companion.core.run import Asked
from companion.core.steps import OTHER, UNLISTED, YES_NO, Among, Answer, Choose, ChooseMany, Draw, Option
from companion.tui.dialogue import Dialogue
from companion.tui.keymap import Hint
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.yes_or_no import YesOrNo
from companion.tui.pages.rules import page_text
from companion.tui.panes.card import card_lines, counted_names
from companion.tui.panes.gang import totals
from companion.tui.text import Line, Span, joined, paragraph, wrap


def _item(key: str, option: Option, choose: Callable[[], object]) -> Item:
    return Item(
        option.label,
        choose,
        "" if option.detail == option.label else option.detail,
        option.aliases,
        option.barred,
        option.rank >= UNLISTED,
        page=option.page,
        value=key,
    )


class _StepPicker(Picker):
    """Text that names no option can be used as it is, if the step allows that."""

    def __init__(self, dialogue: Dialogue, asked: Asked, step: Among[Any, Any]) -> None:
        items = [_item(key, option, partial(self.chosen, key)) for key, option in step.options()]
        if all(item.hidden for item in items):
            items = [item._replace(hidden=False) for item in items]
        super().__init__(
            dialogue.desk, step.ask, items, preview=self._preview if step.browse else None, hint=step.needs
        )
        self.dialogue, self.asked, self.step = dialogue, asked, step

    def chosen(self, key: str) -> None:
        self.dialogue.answer({self.asked.key: Answer(keys=(key,))})

    def matching(self, text: str) -> list[Item]:
        found = super().matching(text)
        if self.step.other and text and not any(item.label.casefold() == text.casefold() for item in found):
            found.append(Item(f'Use "{text}"', partial(self._other, text), "not listed", value=OTHER + text))
        return found

    def _other(self, text: str) -> None:
        self.chosen(OTHER + text)

    def keys_with(self, item: Item) -> Sequence[str]:
        return [item.value]

    def _preview(self, item: Item, width: int) -> list[Line]:
        """The running total and the card, as they would be, and the item's own rules."""
        desk, lines = self.desk, list[Line]()
        if trial := self.dialogue.trial(self.asked.key, Answer(keys=tuple(self.keys_with(item)))):
            campaign, subject, breaches = trial
            if gang := campaign.gangs.get(self.asked.play.gang_id):
                unbroken = (s._replace(text=s.text.replace(" ", "\u00a0")) for s in totals(desk.game, campaign, gang))
                lines += wrap([Span("Then: ", "dim"), *joined(unbroken)], width, 2)
            lines += [
                line for rule in breaches if rule != item.warning for line in paragraph(f"! {rule}", width, "bad", 2)
            ]
            if subject in campaign.units:
                lines += [[], *card_lines(Card(desk.game, campaign, campaign.units[subject]), width)]
        told = bool(lines)
        lines[:0] = paragraph(f"! {item.warning}", width, "bad", 2) if item.warning else []
        page = desk.index.titled(item.page) if item.page else None
        if page and (page.text or not told):
            lines += [[], *page_text(page, width, grid=not told)]
        return lines


def choice_prompt(dialogue: Dialogue, asked: Asked, step: Choose[Any]) -> Picker:
    picker: Picker = _StepPicker(dialogue, asked, step)
    if step.among is YES_NO:
        items = [item._replace(key=item.value[0]) for item in picker.items]
        picker = YesOrNo(dialogue.desk, step.ask, items, hint=step.needs)
    earlier = dialogue.given(asked.key)
    wanted = earlier.keys[0] if earlier and earlier.keys else step.likely or step.default
    legal = next((place for place, item in enumerate(picker.shown) if not item.warning), 0)
    picker.cursor = next((place for place, item in enumerate(picker.shown) if item.value == wanted), legal)
    return picker


class ManyPrompt(_StepPicker):
    """The first row finishes. Enter on another adds it, and returns there; on one just ticked, it finishes."""

    def __init__(self, dialogue: Dialogue, asked: Asked, step: ChooseMany[Any]) -> None:
        super().__init__(dialogue, asked, step)
        self.many = step
        given = None if step.usually_one and asked.key in dialogue.withdrawn else dialogue.given(asked.key)
        earlier = given.keys if given and given.by != "default" else None
        self.taken = [
            key
            for key in (step.default or () if earlier is None else earlier)
            if key in step.among or key.startswith(OTHER)
        ]
        self.taken = [] if isinstance(step, Draw) else self.taken
        self._untouched = earlier is None
        self._just_one = step.usually_one and not self.taken
        self.cursor = int(self._just_one or (len(self.taken) < step.least and not isinstance(step, Draw)))

    def matching(self, text: str) -> list[Item]:
        if text:
            return super().matching(text)
        listed = ", ".join(counted_names([self.many.thing(key)[1].label for key in self.taken]))
        label = "Draw at random" if isinstance(self.many, Draw) and not self.taken else "Done"
        line = [Span(label, "key"), Span(f"  {listed or 'none chosen'}" if label == "Done" else "", "dim")]
        return [Item(label, self._done, line=lambda width: line), *super().matching(text)]

    def _done(self) -> None:
        if isinstance(self.many, Draw) and not self.taken:
            return self.dialogue.answer({self.asked.key: self.dialogue.roll(self.asked)})
        self.dialogue.answer({self.asked.key: (self._untouched and self.many.usual()) or self.many.chosen(self.taken)})

    def _change(self, key: str, by: int) -> None:
        if key in self.taken and (by < 0 or not self.many.repeat):
            self.taken.remove(key)
        elif by > 0 and key:
            self.many.thing(key)
            self.taken.append(key)
        self._untouched = False
        self.refresh()

    def pick(self, item: Item) -> None:
        if item.value and (self.many.repeat or self.editor.text or item.value not in self.taken or self.many.default):
            only = not self.taken and (self._just_one or self.many.most == 1)
            self._change(item.value, 1)
            self.editor.set("")
            self.cursor = 0
            if not only:
                return
        if self.taken or not isinstance(self.many, Draw):
            self.many.chosen(self.taken)
        self.close()
        self._done()

    @property
    def _all(self) -> list[str]:
        """Everything that may be taken, where it makes sense to take it all."""
        keys = [item.value for item in self.items if not item.hidden and not item.warning]
        return keys if not (self.many.repeat or self.preview) and 1 < len(keys) <= self.many.most else []

    def take(self, key: str) -> None:
        if key == "ctrl+a" and (every := self._all):
            self.taken, self._untouched = [] if set(every) <= set(self.taken) else every, False
            return self.refresh()
        if key in ("space", "right", "left", "delete") and not self.editor.text and (item := self.current):
            return (
                self._change(item.value, 1 if key in ("space", "right") else -1)
                if item.value
                else self._on_done(key, item)
            )
        super().take(key)

    def _on_done(self, key: str, first: Item) -> None:
        if key == "space":
            self.pick(first)
        elif key != "right" and self.taken:
            self._change(self.taken[-1], -1)

    def mark(self, item: Item) -> str:
        count = self.taken.count(item.value)
        return "" if not count else "\u2713 " if count == 1 else f"{count} "

    def keys_with(self, item: Item) -> Sequence[str]:
        return [*self.taken, item.value] if item.value and item.value not in self.taken else self.taken

    def own_hints(self) -> list[Hint]:
        return [
            ("enter", "choose" if self._just_one and not self.taken else "add/finish"),
            ("space", "add"),
            ("left", "remove"),
            *[("ctrl+a", "all")] * bool(self._all),
        ]
