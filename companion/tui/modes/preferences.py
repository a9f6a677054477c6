"""Themes, keys, and whose dice are used."""

from functools import partial

from companion.core.errors import Refusal
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.modes.mode import Mode
from companion.tui.modes.picker import Item, Picker
from companion.tui.text import Line, Span
from companion.tui.themes import THEMES


def toggle_dice(desk: Desk) -> None:
    desk.settings.app_rolls = not desk.settings.app_rolls
    desk.tell(
        "The app rolls the dice without asking."
        if desk.settings.app_rolls
        else "Dice are asked for. Space has the app roll."
    )
    desk.save_settings()


def choose_theme(desk: Desk) -> None:
    def use(theme: str) -> None:
        desk.settings.theme = theme
        desk.save_settings()

    items = [Item(theme, partial(use, theme), "in use" * (theme == desk.settings.theme)) for theme in THEMES]
    desk.push(Picker(desk, "Theme", items, next((place for place, item in enumerate(items) if item.detail), 0)))


class _NewKey(Mode):
    def __init__(self, desk: Desk, name: str, title: str) -> None:
        super().__init__(desk)
        self.name, self.title = name, title

    def key(self, key: str) -> None:
        if key == "escape":
            return self.close()
        if key in keymap.FIXED:
            raise Refusal(f"{keymap.shown(key)} is kept for moving about. Press another key.")
        self.close()
        desk, chosen = self.desk, self.desk.settings.keys
        robbed = [
            t.title for n, t in keymap.registry(desk).items() if n != self.name and key in keymap.keys_of(desk, n)
        ]
        for name in [name for name, keys in chosen.items() if key in keys.split()]:
            del chosen[name]
        chosen[self.name] = key
        desk.tell(
            f"{keymap.shown(key)} is now {self.title}." + "".join(f" It is no longer {title}." for title in robbed)
        )
        desk.save_settings()

    def dock(self, width: int, height: int) -> list[Line]:
        return [[Span(f"Press the new key for: {self.title}", "title")]]


def choose_key(desk: Desk) -> None:
    def reset() -> None:
        desk.settings.keys.clear()
        desk.tell("Every key is as it was.")
        desk.save_settings()

    items = [
        Item(
            thing.title,
            partial(desk.push, _NewKey(desk, name, thing.title)),
            aliases=(name,),
            key=keymap.key_for(desk, name),
        )
        for name, thing in keymap.registry(desk).items()
    ]
    desk.push(Picker(desk, "Change the key for", [*items, Item("Reset every key", reset)]))
