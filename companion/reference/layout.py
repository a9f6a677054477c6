"""A page as lines of plain text of a given width."""

from textwrap import wrap
from unicodedata import east_asian_width

from companion.reference.pages import Grid, Page

_NARROWEST = 24


def _cells(text: str) -> int:
    """How wide a terminal draws it."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def grid_lines(grid: Grid, width: int) -> list[str]:
    """Columns side by side. The last one wraps, and goes beneath the others if it has no room."""
    widest = (max(_cells(row[column]) for row in grid) for column in range(len(grid[0]) - 1))
    widths = [size and size + 2 for size in widest]
    room, lines = width - sum(widths), []
    for *cells, last in grid:
        start = "".join(cell + " " * (size - _cells(cell)) for cell, size in zip(cells, widths, strict=True))
        if len(start) + len(last) <= width:
            lines.append((start + last).rstrip())
        elif room >= _NARROWEST:
            lines += wrap(last, width, initial_indent=start, subsequent_indent=" " * len(start))
        else:
            lines += [start.rstrip(), *wrap(last, width, initial_indent="    ", subsequent_indent="    ")]
    return lines


def text_lines(text: str, width: int) -> list[str]:
    lines = []
    for line in text.split("\n"):
        hanging = "  " if line.startswith("- ") else ""
        lines += [line] if line.startswith("  ") or not line else wrap(line, width, subsequent_indent=hanging)
    return lines


def page_lines(page: Page, width: int) -> list[str]:
    """A table's text introduces it. A profile comes before what is said of it."""
    width = max(width, _NARROWEST)
    blocks = [text_lines(page.text, width) if page.text else [], grid_lines(page.grid, width) if page.grid else []]
    first, second = blocks if page.dice else reversed(blocks)
    return [*first, *([""] if first and second else []), *second]
