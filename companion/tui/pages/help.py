"""Help: how a game night goes, and every key, from the registry."""

from functools import partial

from companion.core.actions import Action, never
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.modes.reader import Reader
from companion.tui.text import Line, Span, beside, bullets, cut, joined, section, wrap

_COLUMN = 46
_PROMPTS = {
    "digits": "The faces of your dice, then Enter",
    "Space": "Have the app roll",
    "Tab": "Change an earlier or usual answer",
    "\u21e7Tab": "Go back a step",
    "/": "Look up a rule, keeping the prompt",
    "?": "The rule behind the prompt",
    "letters": "Narrow a list",
    "Esc": "Leave, with nothing saved",
}
_MOVING = {
    "\u2191 \u2193": "Select",
    "\u2192 \u2190": "Open or close a squad",
    "Enter": "What the selection can do",
    "Del": "Strike the selected log entry",
    "Esc": "Back to the gang",
}


def _keys(rows: list[tuple[str, str]], width: int) -> list[Line]:
    lines = [[Span(f" {cut(key, 8)}", "key"), Span(title)] for key, title in rows]
    half = (len(lines) + 1) // 2
    return beside(lines[:half], lines[half:], _COLUMN, Span(" ")) if width >= 2 * _COLUMN else lines


def page(desk: Desk, width: int) -> list[Line]:
    key, things = partial(keymap.key_for, desk), keymap.registry(desk)

    def listed(*scopes: str) -> list[Line]:
        named = [(n, t) for n, t in things.items() if (t.scope if isinstance(t, Action) else "app") in scopes]
        rows = [
            (" ".join(map(keymap.shown, keymap.keys_of(desk, n))), t.title) for n, t in named if t.when is not never
        ]
        keyless = joined(Span(title) for keys, title in rows if not keys)
        rest = wrap([Span(" In the menu: ", "dim"), *keyless], width, 3) if keyless else []
        return _keys([row for row in rows if row[0]], width) + rest

    night = [
        f"Everything is saved as you go. {key('undo')} undoes it, and {key('correct')} corrects any earlier roll.",
        f"Enter lists what the selected {desk.game.unit_noun} can do now, and {key('menu')} lists everything else.",
        f"After a battle, {key('todo')} walks through what is owed.",
    ]
    return [
        *section("In short", bullets(night, width)),
        *section("Moving", _keys(list(_MOVING.items()), width)),
        *section("At a prompt", _keys(list(_PROMPTS.items()), width)),
        *section(f"The selected {desk.game.unit_noun}", listed("unit")),
        *section(f"The {desk.game.gang_noun} and the battle", listed("gang", "campaign")),
        *section("The app", listed("app")),
    ]


def open_help(desk: Desk) -> None:
    desk.push(Reader(desk, "Help", partial(page, desk)))
