"""Reading a gang from a spreadsheet's rows, however a person saved them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from companion.core.errors import Refusal
from companion.core.names import clean, fold, listed, stem, unknown
from companion.core.roster import (
    FORMAT,
    LONGEST_LABEL,
    MOST_MODELS,
    MOST_UNITS,
    STATUSES,
    Item,
    Member,
    Roster,
    within_limits,
)
from companion.core.ruleset import Ruleset
from companion.core.state import Todo
from companion.exchange.cells import (
    Lists,
    is_nothing,
    json_at,
    read_stat,
    with_more,
)
from companion.exchange.files import MOST_ELEMENTS, TOO_MANY, about
from companion.exchange.foreign import MONEY, STATUS_MEANT, label, shaped, whole
from companion.exchange.spreadsheet import gang_columns, unit_columns, unquoted

SEPARATORS = ",;\t|"
LONGEST_CELL = 500_000
_TITLE_ROWS = 100
_OTHER_NAMES = {
    "Name": ("fighter", "unit", "warrior", "fighter name", "unit name"),
    "Type": ("fighter type", "unit type", "datasheet", "role"),
    "Models": ("size", "number", "count", "qty", "quantity"),
    "Value": ("cost", "total", "total cost", "points", "pts"),
    "Gear": ("equipment", "weapons", "wargear", "armour", "armor"),
    "Traits": ("skills", "injuries", "mutations", "spells", "powers", "abilities", "special rules"),
    "Gang": ("gang name", "warband", "army"),
    "Gang type": ("warband type", "faction", "house"),
    "XP": ("experience", "exp"),
    "Inv": ("invuln", "invul", "invulnerable", "inv save", "invuln save"),
}
_LISTS = ("Gear", "Traits")
_TOTALS = ("total", "grand total", "sum", "subtotal")
T = TypeVar("T")


def _headings(game: Ruleset) -> Callable[[str], str]:
    """A function from a heading as typed to the column that it means, if any."""
    columns = unit_columns(game) + gang_columns(game)
    known = {name: column for column, names in _OTHER_NAMES.items() for name in names if column in columns}
    known |= {name: f"Gang {counter.key}" for counter in game.gang_counters for name in (counter.key, counter.title)}
    known |= {stat.title: stat.name for stat in game.stats if stat.title}
    known |= {counter.key: counter.title for counter in game.unit_counters} | {column: column for column in columns}
    exact = {fold(name).replace(" ", ""): column for name, column in known.items()}
    loose = {stem(name): column for name, column in known.items() if len(name) > 3}

    def meaning(heading: str) -> str:
        heading = re.sub(r"(?<=\S)\s*[(\[].*", "", heading[:100])
        return exact.get(fold(heading).replace(" ", "")) or loose.get(stem(heading), "")

    return meaning


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row that has something in it, with the number that a spreadsheet shows for it."""
    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cell.strip() for cell in cells):
                yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        if "field limit" in str(error):
            raise Refusal(f"Row {number + 1} has a cell past the limit of {LONGEST_CELL:,} characters.") from None
        raise Refusal(
            f"Row {number + 1} has a quotation mark that is not closed, or is out of place ({error})."
        ) from None


def _header(text: str, meaning: Callable[[str], str]) -> tuple[str, int, list[str]]:
    """The separator and the row that give the most columns that we know, Name among them."""
    found = []
    for separator in SEPARATORS:
        for number, cells in islice(_rows(text[:200_000], separator, strict=False), _TITLE_ROWS):
            if "Name" in (columns := set(map(meaning, cells[:500])) - {""}):
                found.append((len(columns), -number, separator, cells))
    if not found:
        raise Refusal("No row of headings was found. One must have Name, and others such as Type, Value and Gear.")
    _, number, separator, cells = max(found, key=lambda header: header[:2])
    return separator, -number, cells


class _Cells:
    """The cells of a unit or of the gang. A refusal names the row and the column."""

    def __init__(self, game: Ruleset, cells: dict[str, tuple[int, str]]) -> None:
        self.game, self.cells = game, cells

    def get(self, column: str, read: Callable[[str], T], usual: T) -> T:
        if column not in self.cells:
            return usual
        number, text = self.cells[column]
        with about(f"Row {number}, {column}"):
            return read(text)

    def name(self, column: str) -> str:
        return self.get(column, lambda text: clean(" ".join(text.split()), LONGEST_LABEL), "")

    def number(self, column: str, *limits: int) -> int | None:
        def read(text: str) -> int | None:
            bare = re.sub(rf"(?i)\s*{MONEY}\.?$", "", text)
            return None if is_nothing(text) else whole(bare, "It", *limits)

        return self.get(column, read, None)

    def items(self, column: str) -> tuple[Item, ...]:
        return tuple(self.get(column, lambda text: self.lists(text).items(), ()))

    def lists(self, text: str) -> Lists:
        return Lists(text, self.game.stats, self.game.weapon_stats)

    def counters(self, columns: dict[str, str]) -> dict[str, int]:
        return {key: count for key, column in columns.items() if (count := self.number(column)) is not None}


def _status(text: str) -> Any:
    if fold(text) not in STATUS_MEANT:
        raise unknown("status", text, STATUSES)
    return STATUS_MEANT[fold(text)]


def _object(text: str) -> dict[str, Any]:
    data, end = json_at(text)
    if not isinstance(data, dict) or text[end:]:
        raise Refusal("It holds one JSON object, as an export writes it, or nothing.")
    return data


def _unit(cells: _Cells, number: int) -> Member:
    game = cells.game
    stats = {stat.name: cells.get(stat.name, partial(read_stat, stat), "") for stat in game.stats}
    unit = Member(
        name=cells.name("Name"),
        type=cells.name("Type"),
        status=cells.get("Status", _status, ""),
        cost=cells.number("Base cost"),
        value=cells.number("Value"),
        size=cells.number("Models", 0, MOST_MODELS),
        keywords=tuple(item.name for item in cells.items("Keywords")) if "Keywords" in cells.cells else None,
        stats={name: value for name, value in stats.items() if value},
        counters=cells.counters({counter.key: counter.title for counter in game.unit_counters}),
        gear=cells.items("Gear"),
        traits=cells.items("Traits"),
        models=cells.get("Members", lambda text: cells.lists(text).models(), ()),
        place=f"Row {number}",
    )
    if not (unit.name or unit.type):
        raise Refusal(f"Row {number} has neither a Name nor a Type.")
    return cells.get("More", lambda text: with_more(unit, _object(text)), unit)


def _gang(cells: _Cells) -> tuple[Member, tuple[Todo, ...]]:
    gang = Member(
        name=cells.name("Gang"),
        type=cells.name("Gang type"),
        counters=cells.counters({counter.key: f"Gang {counter.key}" for counter in cells.game.gang_counters}),
        gear=cells.items("Stash"),
        traits=cells.items("Gang traits"),
    )

    def read(text: str) -> tuple[Member, tuple[Todo, ...]]:
        more = _object(text)
        todos = shaped(more.pop("todos", ()), tuple[Todo, ...], "todos: ")
        return with_more(gang, more), todos

    return cells.get("Gang more", read, (gang, tuple[Todo, ...]()))


def _by_column(columns: Sequence[str], row: Sequence[str], number: int) -> dict[str, tuple[int, str]]:
    if any(row[len(columns) :]):
        raise Refusal(f"Row {number} has more cells than there are headings. Put a cell that holds a list in quotes.")
    cells: dict[str, tuple[int, str]] = {}
    for column, cell in zip(columns, map(unquoted, row), strict=False):
        if (column in _LISTS and is_nothing(cell)) or not (column and cell):
            continue
        if column in cells and column not in _LISTS and cell != cells[column][1]:
            raise Refusal(f"Row {number} has two columns that both mean {column}, and they differ.")
        cells[column] = number, f"{cells[column][1]}\n{cell}" if column in cells and column in _LISTS else cell
    return cells


def _starts_as_total(row: Sequence[str]) -> bool:
    return fold(next(filter(None, row))) in _TOTALS


def _is_remark(row: Sequence[str]) -> bool:
    """A comment, or a rule drawn with dashes."""
    return (row[0].startswith("#") and not any(row[1:])) or not any(letter.isalnum() for letter in "".join(row))


def _costs_column(game: Ruleset, header: Sequence[str], columns: Sequence[str], rows: Iterable[Sequence[str]]) -> int:
    """The place of a column such as Credits, if it is what each unit costs and not what the gang has, or else -1."""
    purse = f"Gang {game.money}"
    if purse not in columns or {"Value", "Base cost"} & set(columns):
        return -1
    place = columns.index(purse)
    amounts = {row[place] for row in islice(rows, MOST_UNITS) if row[place:]} - {""}
    return place if len(amounts) > 1 and "gang" not in fold(header[place]) else -1


def read(text: str, game: Ruleset, check_game: Callable[[str], None]) -> Roster:
    if "\0" in text:
        raise Refusal("It is not UTF-8 text. Save the file as UTF-8 (in Excel, as CSV UTF-8).")
    if max(text.count("\n"), text.count("\r")) > MOST_ELEMENTS:
        raise Refusal(TOO_MANY)
    meaning = _headings(game)
    separator, start, header = _header(text, meaning)
    columns, of_gang, notes = list(map(meaning, header)), gang_columns(game), list[str]()
    shared: dict[str, tuple[int, str]] = {}
    totals: list[int | None] = [None]

    def body() -> Iterator[tuple[int, list[str]]]:
        for number, row in _rows(text, separator, strict=True):
            if number > start and row[: len(header)] != header and not _is_remark(row):
                yield number, row

    def members() -> Iterator[Member]:
        for number, row in body():
            cells = _by_column(columns, row, number)
            if _starts_as_total(row) and not {"Name", "Type"} <= set(cells) and "Status" not in cells:
                totals.append(_Cells(game, cells).number("Value"))
                continue
            for column in filter(cells.__contains__, of_gang):
                (first, earlier), cell = shared.setdefault(column, cells[column]), cells.pop(column)[1]
                if fold(cell) != fold(earlier):
                    raise Refusal(
                        f'Rows {first} and {number} differ in {column}: "{label(earlier, 30)}" and '
                        f'"{label(cell, 30)}". A file holds one {game.gang_noun}.'
                    )
            if "Game" in shared:
                check_game(shared["Game"][1])
            if cells:
                yield _unit(_Cells(game, cells), number)

    if (place := _costs_column(game, header, columns, (row for _, row in body()))) >= 0:
        columns[place] = "Value"
        notes.append(
            f"{label(header[place], 30)} differs from row to row, so it is read as each {game.unit_noun}'s cost."
        )
    units = within_limits(members())
    gang, todos = _gang(_Cells(game, shared))
    if unread := [
        label(heading, 30) for heading, column in zip(header, columns, strict=True) if heading and not column
    ]:
        notes.append(f"Columns that were not read: {listed(unread, 'and')}")
    stated = game.id if "Game" in shared else ""
    return Roster(format=FORMAT, game=stated, total=totals[-1], gang=gang, units=units, todos=todos, notes=tuple(notes))
