"""One registry of the app's own commands and the game's actions, which feeds keys, menus, footer and help."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from companion.core.actions import Action
from companion.tui.desk import Desk
from companion.tui.text import STEPS, Line, Span, styled, wrap

Hint = tuple[str, str]
_NAMES = {
    "enter": "Enter",
    "space": "Space",
    "escape": "Esc",
    "tab": "Tab",
    "shift+tab": "\u21e7Tab",
    "delete": "Del",
    "up": "\u2191",
    "down": "\u2193",
    "left": "\u2190",
    "right": "\u2192",
    "pagedown": "PgDn",
    "f1": "F1",
}
FIXED = (*STEPS, "enter", "escape", "left", "right", "shift+tab", "ctrl+c", "ctrl+q")


def _always(desk: Desk) -> bool:
    return True


def _playing(desk: Desk) -> bool:
    return desk.playing


def _has_gang(desk: Desk) -> bool:
    return desk.gang is not None


class Command(NamedTuple):
    """`controls.DOES` has what each one does, since the first frame must not load that."""

    name: str
    title: str
    keys: str
    when: Callable[[Desk], bool] = _always


COMMANDS = (
    Command("todo", "Take the next to-do or offered roll", "t", _has_gang),
    Command("undo", "Undo", "u ctrl+z"),
    Command("redo", "Redo", "U ctrl+y"),
    Command("correct", "Correct a roll or a choice", "c"),
    Command("lookup", "Look up a rule", "/"),
    Command("about", "Rules of what is selected", "i"),
    Command("menu", "Menu of everything", "m"),
    Command("line", "Type an action line", ":"),
    Command("switch", "Switch to the next gang", "g", lambda desk: len(desk.campaign.gangs) > 1),
    Command("mark", "Mark, to act for several at once", "v", lambda desk: desk.unit is not None),
    Command("ledger", "Totals, stash, standings and plot", "G", _has_gang),
    Command("luck", "Dice page: rolls against fair dice", "d"),
    Command("log", "Go to the dice log", "l"),
    Command("filter", "Filter the dice log", "ctrl+f"),
    Command("pane", "Next pane", "tab"),
    Command("maximise", "Maximise the pane, or restore it", "z"),
    Command("import-file", "Import a roster file", "O", _playing),
    Command("export-file", "Export or print", "X", _has_gang),
    Command("house-file", "Adopt house rules from a file", "", _playing),
    Command("new", "Start a new campaign", "ctrl+n"),
    Command("campaigns", "Open or manage campaigns", "C"),
    Command("demo", "Try a demo, in mid-battle", ""),
    Command("app-rolls", "Switch between typed and app dice", "Y"),
    Command("theme", "Choose a theme", ""),
    Command("keys", "Change a key", ""),
    Command("help", "Help and keys", "? f1"),
    Command("quit", "Quit", "q"),
)
_BY_NAME = {command.name: command for command in COMMANDS}
# With no campaign open, these take keys that a game would otherwise use.
_WELCOME = {"new": "n", "demo": "D"}


def shown(key: str) -> str:
    return _NAMES.get(key, key.replace("ctrl+", "^"))


def registry(desk: Desk) -> dict[str, Command | Action]:
    return {**desk.actions, **_BY_NAME}


def keys_of(desk: Desk, name: str) -> list[str]:
    """A key that the player has given to one thing is taken from any other."""
    chosen = desk.settings.keys
    if name in chosen:
        return chosen[name].split()
    thing = _BY_NAME.get(name) or desk.actions.get(name)
    usual = "" if thing is None else thing.keys if isinstance(thing, Command) else thing.key
    usual = usual if desk.playing else _WELCOME.get(name, usual)
    taken = " ".join(chosen.values()).split()
    return [key for key in usual.split() if key not in taken]


def key_for(desk: Desk, name: str) -> str:
    return shown(keys[0]) if (keys := keys_of(desk, name)) else ""


def applies(desk: Desk, thing: Command | Action) -> bool:
    if isinstance(thing, Command):
        return thing.when(desk)
    if thing.scope == "unit":
        unit = desk.unit
        return unit is not None and (unit.alive or thing.dead) and thing.when(desk.campaign, desk.gang_id, unit)
    return (thing.scope == "campaign" or desk.gang is not None) and thing.when(desk.campaign, desk.gang_id, None)


def run(desk: Desk, name: str, thorough: bool = False) -> None:
    """Carry out a command, or start an action. A `thorough` one asks every step."""
    from companion.tui import controls

    controls.run(desk, name, thorough)


def press(desk: Desk, key: str) -> None:
    from companion.tui import controls

    controls.press(desk, key)


def invitation(desk: Desk, names: Iterable[str], width: int, indent: int = 2) -> list[Line]:
    """What an empty pane suggests, each with its key."""
    things, lines = registry(desk), []
    for name in filter(things.__contains__, names):
        line = [Span(f"{' ' * indent}{key_for(desk, name) or ' '}  ", "key"), Span(things[name].title)]
        lines += wrap(styled(line, click=partial(run, desk, name)), width, indent + 3)
    return lines


def _wanted(desk: Desk) -> dict[str, str]:
    if desk.focus == "log":
        return {"correct": "correct", "undo": "undo", "about": "explain", "filter": "filter", "luck": "dice page"}
    if desk.focus == "theatre":
        return {"about": "rule", "pane": "next pane", "maximise": "maximise", "next": "phase", "undo": "undo"}
    if not desk.playing:
        return {"new": "new campaign", "roll": "roll", "lookup": "rules", "undo": "undo", "quit": "quit"}
    if not desk.gang:
        return {"gang": f"new {desk.game.gang_noun}", "import-file": "import", "roll": "roll", "lookup": "rules"}
    wanted = {"todo": "to do"} if any(r.offer and r.ticked is None for r in desk.reminders) else {}
    if desk.campaign.open_battle(desk.gang_id):
        wanted |= {"roll": "roll", "undo": "undo", "lookup": "rules", "next": "phase", "end": "end", "menu": "menu"}
        wanted |= {"activate": "activate", "attack": "attack", "wound": "wound", "down": "out", "kill": "kill"}
    else:
        wanted |= {"recruit": "recruit", "buy": "buy", "battle": "battle", "undo": "undo", "menu": "menu"}
        wanted |= {"roll": "roll", "lookup": "rules", "report": "report", "another": "another", "ledger": "totals"}
    return wanted | {"switch": f"next {desk.game.gang_noun}"}


def hints(desk: Desk) -> list[Hint]:
    """The footer, most useful first."""
    if desk.focus == "gang":
        fixed = [("enter", "act")] * bool(desk.unit)
    elif desk.focus == "log":
        fixed = [("enter", "entry"), ("escape", "back")]
    else:
        fixed = [("enter", "take")] * bool(desk.reminder and desk.reminder.offer) + [("escape", "back")]
    restore = {"maximise": "restore"} if desk.maximised else {}
    wanted = restore | _wanted(desk) | restore
    wanted |= {"correct": "correct", "menu": "menu", "line": "command", "quit": "quit", "help": "help"}
    things = registry(desk)
    able = [name for name in wanted if name in things and applies(desk, things[name])]
    return fixed + [(keys[0], wanted[name]) for name in able if (keys := keys_of(desk, name))]
