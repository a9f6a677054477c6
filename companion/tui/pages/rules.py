"""A lookup page on the screen."""

import re

from msgspec.structs import replace

from companion.reference.layout import page_lines
from companion.reference.pages import Page
from companion.tui.text import Line, Span, cells, wrap


def _narrowed(line: str, width: int) -> list[Line]:
    """Columns that were laid out for a wider page go beneath one another."""
    if cells(line) <= width:
        return [[Span(line)]]
    return [part for column in re.split(" {3,}", line.strip()) for part in wrap([Span(f"  {column}")], width, 4)]


def page_text(page: Page, width: int, *, grid: bool = True) -> list[Line]:
    lines = page_lines(page if grid else replace(page, grid=()), width)
    return [part for line in lines for part in _narrowed(line, width)]
