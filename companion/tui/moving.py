"""Moving about the table screen."""

from companion.core.errors import Refusal
from companion.core.state import Unit
from companion.tui.desk import Desk, Pane
from companion.tui.text import STEPS, stepped

_PANES: tuple[Pane, ...] = ("gang", "theatre", "log")


def move(desk: Desk, key: str) -> None:
    if desk.focus == "log":
        desk.log.move(desk.session.timeline, STEPS[key])
        if desk.past and (entry := desk.log.selected(desk.session.timeline)):
            desk.past = entry.n
    elif desk.focus == "theatre":
        desk.reminder_row = stepped(desk.reminder_row, key, len(desk.reminders))
    elif figure := desk.figure:
        ids = [row.id for row in desk.rows]
        desk.select(ids[stepped(ids.index(figure.id), key, len(ids))])


def unfold(desk: Desk, opened: bool) -> None:
    if (unit := desk.unit) and unit.models:
        desk.opened = desk.opened | {unit.id} if opened else desk.opened - {unit.id}
        desk.select(unit.id)


def let_go(desk: Desk) -> None:
    """Each call lets go of one thing."""
    if desk.past:
        desk.past = 0
    elif desk.log.filtered:
        desk.log.show_all()
    elif desk.marked:
        desk.marked.clear()
    else:
        desk.focus, desk.maximised, desk.log.cursor = "gang", False, None


def next_pane(desk: Desk, by: int = 1) -> None:
    desk.focus = _PANES[(_PANES.index(desk.focus) + by) % len(_PANES)]


def to_log(desk: Desk) -> None:
    desk.focus, desk.log.cursor = "gang" if desk.focus == "log" else "log", None


def maximise(desk: Desk) -> None:
    desk.maximised = not desk.maximised


def next_gang(desk: Desk) -> None:
    ids = list(desk.campaign.gangs)
    desk.switch(ids[(ids.index(desk.gang_id) + 1) % len(ids)])


def mark(desk: Desk) -> None:
    if not isinstance(unit := desk.figure, Unit):
        raise Refusal("Mark the squad, not one of its models.")
    desk.marked.remove(unit.id) if unit.id in desk.marked else desk.marked.append(unit.id)
    desk.focus = "gang"
    move(desk, "down")
