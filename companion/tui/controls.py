"""What each key and each of the app's own commands does. The first frame does not load this."""

from collections.abc import Callable

from companion.core.actions import Action
from companion.tui import acting, keymap, moving
from companion.tui.desk import Desk
from companion.tui.modes import campaigns, correcting, files, filters, lookup, menus, new_campaign, preferences
from companion.tui.modes.command_bar import open_command_bar
from companion.tui.pages import about, help, ledger, luck
from companion.tui.text import STEPS


def _quit(desk: Desk) -> None:
    desk.finished = True


DOES: dict[str, Callable[[Desk], None]] = {
    "todo": acting.next_todo,
    "undo": acting.undo,
    "redo": acting.redo,
    "correct": correcting.choose_entry,
    "lookup": lookup.open_lookup,
    "about": about.open_about,
    "menu": menus.main_menu,
    "line": open_command_bar,
    "switch": moving.next_gang,
    "mark": moving.mark,
    "ledger": ledger.open_ledger,
    "luck": luck.open_luck,
    "log": moving.to_log,
    "filter": filters.choose_filter,
    "pane": moving.next_pane,
    "maximise": moving.maximise,
    "import-file": files.import_roster,
    "export-file": files.export,
    "house-file": files.adopt,
    "new": new_campaign.new_campaign,
    "campaigns": campaigns.choose_campaign,
    "demo": new_campaign.choose_demo,
    "app-rolls": preferences.toggle_dice,
    "theme": preferences.choose_theme,
    "keys": preferences.choose_key,
    "help": help.open_help,
    "quit": _quit,
}


def run(desk: Desk, name: str, thorough: bool = False) -> None:
    if name in DOES:
        DOES[name](desk)
    else:
        acting.take(desk, desk.session.actions[name], thorough)


def press(desk: Desk, key: str) -> None:
    """Give a key to the prompt or menu that is open, or else to the table."""
    if desk.modes:
        desk.modes[-1].key(key)
    elif key in STEPS:
        moving.move(desk, key)
    elif key in ("left", "right"):
        moving.unfold(desk, key == "right")
    elif key == "enter" or (key == "space" and desk.focus == "theatre"):
        _enter(desk)
    elif key == "escape":
        moving.let_go(desk)
    elif key == "shift+tab":
        moving.next_pane(desk, -1)
    elif key == "delete" and desk.focus == "log":
        correcting.strike_selected(desk)
    else:
        _run_bound(desk, key)


def _run_bound(desk: Desk, key: str) -> None:
    """An action that does not apply is still taken, so that the rules can say why not."""
    bound = {name: thing for name, thing in keymap.registry(desk).items() if key in keymap.keys_of(desk, name)}
    names = [name for name, thing in bound.items() if keymap.applies(desk, thing)]
    if names := names or [name for name, thing in bound.items() if isinstance(thing, Action)]:
        run(desk, names[0])


def _enter(desk: Desk) -> None:
    if desk.focus == "log":
        menus.entry_menu(desk)
    elif desk.focus == "theatre" and (reminder := desk.reminder):
        acting.take_offer(desk, reminder.offer) if reminder.offer else about.open_about(desk)
    elif desk.unit:
        menus.unit_menu(desk)
    else:
        wanted = "new" if not desk.playing else "recruit" if desk.gang else "gang"
        run(desk, wanted if wanted in keymap.registry(desk) else "menu")
