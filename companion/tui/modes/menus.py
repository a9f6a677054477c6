"""The menus, which list only what applies now."""

from collections.abc import Callable, Iterable
from functools import partial

from companion.core.actions import Action
from companion.core.records import LOST
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.modes import correcting
from companion.tui.modes.picker import Item, Picker


def _menu(desk: Desk, ask: str, things: Iterable[tuple[str, keymap.Command | Action]]) -> None:
    def item(name: str, thing: keymap.Command | Action) -> Item:
        page = thing.rule if isinstance(thing, Action) else ""
        return Item(
            thing.title,
            partial(keymap.run, desk, name),
            aliases=(name,),
            key=keymap.key_for(desk, name),
            page=page,
            value=name,
        )

    def thoroughly() -> None:
        if picker.current:
            keymap.run(desk, picker.current.value, thorough=True)

    picker = Picker(desk, ask, [item(name, thing) for name, thing in things if keymap.applies(desk, thing)])
    picker.extra["tab"] = "with every option", thoroughly
    desk.push(picker)


def unit_menu(desk: Desk) -> None:
    """What is due for the unit comes first, and then what has a key.

    Between battles, shopping leads, so that a stray Enter logs no late casualty or kill.
    """
    desk.past, unit, figure = 0, desk.unit, desk.figure
    if not (unit and figure):
        return
    due = {r.offer.verb for r in desk.reminders if r.offer and r.offer.subject.partition("/")[0] == unit.id}
    actions = [(verb, action) for verb, action in desk.session.actions.items() if action.scope == "unit"]
    usual = "" if desk.campaign.open_battle(unit.gang) else "buy"
    actions.sort(
        key=lambda pair: (pair[0] not in due, pair[0] != usual, not pair[1].key, pair[0] in ("set", "another"))
    )
    _menu(desk, f"{len(desk.marked)} marked" if desk.marked else desk.campaign.name_of(figure), actions)


def entry_menu(desk: Desk) -> None:
    timeline = desk.session.timeline
    if not (entry := desk.log.selected(timeline)):
        return
    open_to = entry.n not in timeline.undone and not entry.corrects and entry.verb != LOST
    rolled = any(answer.dice or answer.by == "app" for answer in entry.answers)
    striking = "Restore it" if entry.status == "struck" else "Strike it"
    choices: list[tuple[bool, str, Callable[[], object]]] = [
        (True, "Explain it", partial(keymap.run, desk, "about")),
        (open_to and bool(entry.answers), "Correct its dice or choices", partial(correcting.correct, desk, entry)),
        (open_to and rolled, "Roll it again, with the app's dice", partial(correcting.roll_again, desk, entry)),
        (open_to, striking, partial(correcting.strike_selected, desk)),
        (True, "Insert a forgotten action before it", partial(correcting.insert, desk, entry)),
        (desk.playing, f"Show the {desk.game.gang_noun} as it stood then", partial(_look_back, desk, entry.n)),
        (True, "Filter the log", partial(keymap.run, desk, "filter")),
    ]
    items = [Item(label, do) for applies, label, do in choices if applies]
    desk.push(Picker(desk, f"Entry {entry.n}", items, numbered=True))


def _look_back(desk: Desk, n: int) -> None:
    desk.past, desk.maximised = n, False


def main_menu(desk: Desk) -> None:
    desk.past = 0
    things = [pair for pair in keymap.registry(desk).items() if pair[0] != "menu"]
    _menu(desk, "Menu", sorted(things, key=lambda pair: isinstance(pair[1], Action) and pair[1].scope == "unit"))
