"""Lines of styled text, measured in terminal cells. No markup is ever parsed, so players' text stays text."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from companion.core.names import printable

Click = Callable[[], object]
DOT = " \u00b7 "
STEPS = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8, "home": -(10**9), "end": 10**9}


class Span(NamedTuple):
    """`role` is one or more of a theme's style names."""

    text: str
    role: str = ""
    click: Click | None = None


Line = list[Span]


def cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def width_of(line: Line) -> int:
    return sum([cells(span.text) for span in line])


def cut(text: str, width: int) -> str:
    """The text in exactly so many cells."""
    size = cells(text)
    return text + " " * (width - size) if size <= width else set_cell_size(text, max(width - 1, 0)) + "\u2026"[:width]


def fit(line: Line, width: int) -> Line:
    """The line in exactly so many cells, padded or cut short."""
    fitted, room = Line(), width
    for place, span in enumerate(line):
        if not span.text.isprintable():
            span = span._replace(text=printable(span.text))
        size = cells(span.text)
        if size > room or (size == room and size and any(later.text.strip() for later in line[place + 1 :])):
            return [*fitted, span._replace(text=cut(span.text + " ", room))] if room > 0 else fitted
        fitted.append(span)
        room -= size
    return [*fitted, Span(" " * room)] if room > 0 else fitted


def wrap(line: Line, width: int, indent: int = 0) -> list[Line]:
    """Break at spaces. Later lines are indented."""
    if width_of(line) <= width:
        return [line]
    lines, used = [Line()], 0
    for span in line:
        for word in [span.text] if "die" in span.role else re.findall(r"[^ ]+ *| +", span.text):
            if used + cells(word.rstrip()) > width and used > indent:
                lines.append([Span(" " * indent)])
                used = indent
            while cells(word.rstrip()) > (room := max(width - used, 2)):
                start = set_cell_size(word, room).rstrip()
                lines[-1].append(span._replace(text=start))
                lines.append([Span(" " * indent)])
                word, used = word[max(len(start), 1) :], indent
            shown = word if used + cells(word) <= width else word.rstrip()
            lines[-1].append(span._replace(text=shown))
            used += cells(word)
    return lines


def paragraph(text: str, width: int, role: str = "", indent: int = 0) -> list[Line]:
    """Text with its own line breaks kept. An indented line is a drawing, and is not wrapped."""
    return [
        line
        for part in text.split("\n")
        for line in ([[Span(part, role)]] if part.startswith("  ") else wrap([Span(part, role)], width, indent))
    ]


def joined(spans: Iterable[Span], between: str = DOT) -> Line:
    line = Line()
    for span in spans:
        if span.text:
            line += [Span(between, "dim"), span] if line else [span]
    return line


def styled(line: Line, role: str = "", click: Click | None = None) -> Line:
    """The line with one more role. Spans with no click of their own take this one."""
    return [Span(text, f"{old} {role}".strip(), own or click) for text, old, own in line]


def row(line: Line, width: int, selected: bool, click: Click | None = None, *, first: bool = True) -> Line:
    """A line of a list. The selected row has a pointer, on its `first` line, as well as a colour."""
    pointer = Span("\u203a" if selected and first else " ", "key")
    return styled(fit([pointer, *line], width), "selected" if selected else "", click)


def spread(left: Line, right: Line, width: int) -> Line:
    """Two parts at either end. The left gives way."""
    return fit([*fit(left, max(width - width_of(right), 0)), *right], width)


def stepped(place: int, key: str, count: int) -> int:
    """Where one of `STEPS` leads in a list. A single step goes round the ends."""
    by = STEPS[key]
    return (place + by) % max(count, 1) if abs(by) == 1 else max(min(place + by, count - 1), 0)


def window(count: int, cursor: int, height: int, top: int = 0) -> range:
    """The rows to show, moved from `top` no further than keeps the cursor in view."""
    top = max(min(top, cursor, count - height), cursor - height + 1, 0)
    return range(top, min(top + height, count))


def clipped(lines: list[Line], height: int, width: int, more: str) -> list[Line]:
    """At most so many lines. If some are left out, the last says where they are."""
    if len(lines) <= height or height < 1:
        return lines[: max(height, 0)]
    return [*lines[: height - 1], spread(lines[height - 1], [Span(f" \u25be{more}", "key")], width)]


def box(
    title: Line, lines: list[Line], width: int, height: int, *, focused: bool = False, foot: str = ""
) -> list[Line]:
    """Lines in a border. The focused pane's is heavier, and not only brighter."""
    nw, ne, sw, se, across, down = "┏┓┗┛━┃" if focused else "╭╮╰╯─│"
    role, inner = "focus" if focused else "border", width - 2
    title = fit(title, min(width_of(title), inner - 3))
    top = [Span(f"{nw}{across} ", role), *title, Span(f" {across * (inner - 3 - width_of(title))}{ne}", role)]
    foot = f" {foot} " if foot and cells(foot) + 3 <= inner else ""
    bottom = [Span(sw + across * (inner - cells(foot) - 1), role), Span(foot, "dim"), Span(across + se, role)]
    side, blank = Span(down, role), [Line()] * (height - 2 - len(lines))
    return [top, *([side, *fit(line, inner), side] for line in (*lines[: max(height - 2, 0)], *blank)), bottom][:height]


def section(heading: str, lines: list[Line]) -> list[Line]:
    return [[Span(heading, "heading")], *lines, []] if lines else []


def bullets(texts: Iterable[str], width: int, role: str = "") -> list[Line]:
    return [line for text in texts for line in wrap([Span(" "), Span(text, role)], width, 3)]


def beside(left: list[Line], right: list[Line], width: int, between: Span) -> list[Line]:
    """Two columns. The left one is `width` wide."""
    count = max(len(left), len(right))
    left, right = (side + [Line()] * (count - len(side)) for side in (left, right))
    return [[*fit(first, width), between, *second] for first, second in zip(left, right, strict=True)]


def bar(share: float, width: int) -> str:
    """A bar in eighths of a cell. Anything above nothing shows."""
    eighths = max(round(share * width * 8), share > 0)
    return "\u2588" * (eighths // 8) + " \u258f\u258e\u258d\u258c\u258b\u258a\u2589"[eighths % 8].strip()
