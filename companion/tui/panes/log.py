"""The dice log. Only the rows in view are drawn."""

from functools import partial

from companion.core.records import Entry, roll_parts
from companion.core.timeline import Timeline
from companion.tui import keymap
from companion.tui.desk import Desk
from companion.tui.text import Line, Span, box, cells, joined, row, styled, width_of, window

_MOST_FACES = 200
_HANDFUL = 12


def faces_line(faces: tuple[int, ...]) -> Line:
    line = Line()
    for face in faces[:_MOST_FACES]:
        line += [Span(f" {face} " if len(faces) <= 4 else str(face), "die"), Span(" ")]
    return line + [Span("\u2026 ")] * (len(faces) > _MOST_FACES)


def _dice_line(entry: Entry, wordy: int) -> Line:
    """At 2, each roll has its name and what it needed; at 1, only its name. A large handful is summed up."""
    line = Line()
    for place, answer in enumerate(entry.rolls):
        before, after = roll_parts(answer, place)
        summed = len(answer.faces) > _HANDFUL and "×" in answer.dice
        line += [Span(f"{before} ", "dim")] * bool(before and (wordy or not answer.faces))
        line += [Span(f"{answer.says} ")] if summed else faces_line(answer.faces)
        if wordy > 1:
            line += [Span(f"{after} ", "dim")] * bool(after)
        elif answer.by == "count":
            line.append(Span(f"{answer.keys[0]}/{answer.dice.partition(' ')[0]} "))
        line.append(Span(" "))
    return line


def entry_line(entry: Entry, width: int = 10**6) -> Line:
    """In too little room, the words about the dice give way to the outcome, and then the last of the dice."""
    title, outcome = Span(entry.title + "  "), [Span("; ".join(entry.said), "heading")]
    outcome += [Span("  ! allowed anyway", "now")] * bool(entry.allowed)
    room = max(width - cells(title.text) - width_of(outcome), width // 5)
    for wordy in (2, 1, 0):
        if width_of(dice := _dice_line(entry, wordy)) <= room:
            return [title, *dice, *outcome]
    while dice and (width_of(dice) > room - 2 or dice[-1].role == "dim"):
        dice.pop()
    return [title, *dice, Span("\u2026 ", "dim"), *outcome]


def log_line(timeline: Timeline, entry: Entry, width: int) -> Line:
    number = Span(f"{entry.n:>{len(str(timeline.next_n))}}  ", "dim")
    room = width - cells(number.text) - 1
    if word := timeline.standing(entry):
        return [number, Span(f"({word}) ", "bad"), Span(entry.text, "dim struck")]
    if earlier := timeline.said_before(entry):
        was = earlier.removeprefix(entry.title).lstrip(" \u00b7")
        return [
            number,
            Span("\u270e ", "now"),
            *entry_line(entry, room),
            Span("  was: ", "dim"),
            Span(was, "dim struck"),
        ]
    return [number, *(styled(entry_line(entry, room), "dim") if entry.corrects else entry_line(entry, room))]


def _pick(desk: Desk, at: int) -> None:
    timeline = desk.session.timeline
    again = desk.focus == "log" and desk.log.row(timeline) == at
    desk.focus, desk.log.cursor = "log", at
    if desk.past and (entry := desk.log.selected(timeline)):
        desk.past = entry.n
    if again:
        keymap.press(desk, "enter")


def paint(desk: Desk, width: int, height: int) -> list[Line]:
    timeline, view, focused = desk.session.timeline, desk.log, desk.focus == "log"
    read = view.filtered.advance(timeline) if view.filtered else 1
    places, cursor = view.places(timeline), view.row(timeline)
    shown = window(len(places), cursor, height - 2, len(places) if view.cursor is None else view.top)
    view.top, lines = shown.start, []
    for at in shown:
        line = log_line(timeline, timeline.entries[places[at]], width - 2)
        lines.append(row(line, width - 2, focused and at == cursor, partial(_pick, desk, at)))
    foot = f"{cursor + 1} of {len(places)}" if focused and places else ""
    if read < 1:
        foot = f"searching {read:.0%}"
        desk.repaint_soon()
    elif not places:
        empty = (
            "No entry matches. Esc clears the filter."
            if view.filtered
            else f"{keymap.key_for(desk, 'roll')} rolls dice."
        )
        lines = [[Span(f" {empty}", "dim")]]
    names = [Span(name, "now") for name, _ in view.filtered.filters.values()] if view.filtered else []
    return box(joined([Span("Dice log", "title"), *names]), lines, width, height, focused=focused, foot=foot)
