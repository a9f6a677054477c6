"""The theatre pane: what matters in this phase, what is owed, and all else that is in force."""

from functools import partial

from companion.core.ruleset import Reminder
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.text import Line, Span, box, paragraph, row, window, wrap


def _pick(desk: Desk, place: int) -> None:
    desk.focus, desk.reminder_row = "theatre", place
    if desk.reminders[place].offer:
        keymap.press(desk, "enter")


def _sign(reminder: Reminder) -> Span:
    if reminder.ticked is not None:
        return Span("[x] " if reminder.ticked else "[ ] ", "key")
    return Span("\u25b8 ", "key") if reminder.offer else Span("\u2022 " if reminder.now else "", "dim")


def _empty(desk: Desk, width: int) -> list[Line]:
    fighting = desk.gang and desk.campaign.open_battle(desk.gang_id)
    names = ("theatre", "next", "end") if fighting else ("battle", "report")
    text = " Nothing is in force." if desk.playing else " What is in force in a battle shows here."
    return [*paragraph(text, width, "dim", 1), [], *(keymap.invitation(desk, names, width, 1) if desk.gang else [])]


def paint(desk: Desk, width: int, height: int) -> list[Line]:
    reminders, inner, focused = desk.reminders, width - 2, desk.focus == "theatre"
    cursor = desk.reminder_row if desk.reminder else 0
    lines, heading, first, last = list[Line](), None, 0, 0
    for place, reminder in enumerate(reminders):
        start = len(lines)
        if (title := "NOW" if reminder.now else reminder.heading or "Later") != heading:
            roomy = bool(lines) and height > 18
            lines += [Line()] * roomy + paragraph(f" {title}", inner, "now" if reminder.now else "heading", 1)
            heading = title
        sign, chosen = _sign(reminder), focused and place == cursor
        role, (text, *more) = "dim struck" if reminder.ticked else "", reminder.text.split("\n")
        drawn = [line for part in more for line in paragraph(part, inner - 1, role)]
        for at, line in enumerate((*wrap([sign, Span(text, role)], inner - 1, min(len(sign.text), 2)), *drawn)):
            lines.append(row(line, inner, chosen, partial(_pick, desk, place), first=not at))
        if place == cursor:
            first, last = start, len(lines) - 1
    if gang := desk.gang:
        listed = {reminder.heading for reminder in reminders}
        if traits := [effect.name for effect in gang.effects if effect.name not in listed]:
            named = paragraph(f" Traits: {', '.join(traits)}", inner, "dim", 1)
            lines += [[], *named] if reminders else []
    if cursor == len(reminders) - 1:
        last = len(lines) - 1
    top = window(len(lines), first, height - 2, window(len(lines), last, height - 2, desk.theatre_top).start).start
    desk.theatre_top = top = top if focused else 0
    key = keymap.shown("down") if focused else keymap.key_for(desk, "pane")
    foot = f"more: {key}" if len(lines) - top > height - 2 else ""
    return box(
        [Span("Theatre of war", "title")], lines[top:] or _empty(desk, inner), width, height, focused=focused, foot=foot
    )
