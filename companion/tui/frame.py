"""The whole screen: the heading, the three panes or whatever covers them, the docked prompt and the footer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.core.agenda import next_with_todos, todos
from companion.core.errors import Refusal, guarded
from companion.tui import keymap
from companion.tui.desk import Desk, Pane
from companion.tui.panes import gang, log, theatre
from companion.tui.text import Line, Span, box, cells, clipped, fit, joined, paragraph, spread, styled, width_of, wrap

SMALLEST = 60, 16
_PAINTERS: dict[Pane, Callable[[Desk, int, int], list[Line]]] = {
    "gang": gang.paint,
    "theatre": theatre.paint,
    "log": log.paint,
}


class Frame(NamedTuple):
    """`corner` is the column where the theatre pane starts, and the row where the log does."""

    lines: list[Line]
    corner: tuple[int, int] | None = None

    def pane_at(self, x: int, y: int) -> Pane | None:
        if not self.corner:
            return None
        return "log" if y >= self.corner[1] else "theatre" if x >= self.corner[0] else "gang"


def _heading(desk: Desk, width: int) -> Line:
    campaign, game, own = desk.campaign, desk.game, desk.gang
    parts = (
        [Span(desk.session.name, "title"), Span(game.title * (game.title != desk.session.name))]
        if desk.playing
        else [Span("Table companion", "title")]
    )
    right = []
    if own and (battle := campaign.open_battle(own.id)):
        sides = Span(" v ".join(campaign.gangs[id].name for id in battle.gangs), "title")
        clock = [Span(text, "now") for text in game.clock(campaign, battle)]
        parts = [sides, Span(battle.name.lower()), *clock]
        parts = parts if width_of(joined(parts)) + 12 < width else [Span(battle.name, "title"), *clock]
    if desk.past:
        parts = [Span(f"As it stood after entry {desk.past}. Esc returns to now.", "error")]
    elif own and (owing := next_with_todos(campaign, own.id)):
        text = f"{len(todos(campaign, owing.id))} to do" + ("" if owing is own else f" for {owing.name[:16]}")
        right.append(Span(text, "now", partial(keymap.run, desk, "todo")))
    if desk.settings.app_rolls:
        right.append(Span("app rolls", "dim"))
    return styled(spread([Span(" "), *joined(parts)], [Span(" "), *joined(right), Span(" ")], width), "band")


def _hints(desk: Desk, hints: list[keymap.Hint], width: int) -> tuple[Line, list[keymap.Hint]]:
    """As many as fit, the last always among them, and those that are left over."""
    sizes = [cells(keymap.shown(key) + label) + 3 for key, label in hints]
    count = next((n for n in range(len(hints) - 1, 0, -1) if sum(sizes[:n]) + sizes[-1] <= width), 0)
    line = Line()
    for key, label in hints[:count] + hints[-1:]:
        click = partial(keymap.press, desk, key)
        line += [Span(f" {keymap.shown(key)} ", "key", click), Span(f"{label} ", "", click)]
    return fit(line, width), hints[count:-1]


def _footer(desk: Desk, width: int) -> Line:
    return styled(_hints(desk, desk.modes[-1].hints() if desk.modes else keymap.hints(desk), width)[0], "band")


def _more_hints(desk: Desk, width: int) -> Line:
    """What the footer has no room for, which the message line shows while it is idle."""
    left = _hints(desk, keymap.hints(desk), width)[1]
    return [span._replace(role=span.role or "dim") for span in _hints(desk, left, width)[0]]


def _pane(desk: Desk, pane: Pane, width: int, height: int) -> list[Line]:
    try:
        with guarded():
            return _PAINTERS[pane](desk, width, height)
    except Refusal as bug:
        return box([Span(pane.capitalize())], paragraph(str(bug), width - 2, "error"), width, height)


def notice(text: str, width: int, height: int) -> Frame:
    return Frame([fit(line, width) for line in (paragraph(text, width) + [Line()] * height)[:height]])


def too_small(width: int, height: int) -> bool:
    return width < SMALLEST[0] or height < SMALLEST[1]


def paint(desk: Desk, width: int, height: int) -> Frame:
    if too_small(width, height):
        text = f"This window is {width}×{height}. Make it at least {SMALLEST[0]}×{SMALLEST[1]}, or best 80×24."
        return notice(f"{text} Ctrl+C quits.", width, height)
    dock = next(filter(None, (mode.dock(width - 2, height // 2 - 2) for mode in reversed(desk.modes))), [])
    message = clipped(wrap(desk.message, width - 2, 2), 2 if dock else 4, width - 2, "") if desk.message else []
    below = [fit([Span(" "), *line], width) for line in (*message, *dock)][: height - 8]
    if not desk.modes and not below:
        below = [_more_hints(desk, width)]
    room, corner = height - 2 - len(below), None
    if cover := next(filter(None, (mode.cover(width - 2, room - 2) for mode in reversed(desk.modes))), None):
        body = box(cover.title, cover.lines, width, room, focused=True, foot=cover.foot)
    elif desk.maximised:
        body = _pane(desk, desk.focus, width, room)
    else:
        usual = (height - 3) * (45 if desk.focus == "log" else 28) // 100
        log_height = max(usual - (height - 3 - room) // (2 if height >= 30 else 1), 3)
        side, top = max(26, width // 3) if width >= 80 else 20, room - log_height
        upper = zip(_pane(desk, "gang", width - side, top), _pane(desk, "theatre", side, top), strict=True)
        body, corner = (
            [left + right for left, right in upper] + _pane(desk, "log", width, log_height),
            (width - side, top + 1),
        )
    if desk.modes and not cover:
        body = [[Span(span.text, span.role) for span in line] for line in body]
    return Frame([_heading(desk, width), *body, *below, _footer(desk, width)], corner)
