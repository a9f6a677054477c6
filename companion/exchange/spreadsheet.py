"""A gang as CSV, one unit a row, for a person to edit: its columns, and writing them."""

import csv
import io
import re
from collections.abc import Sequence

import msgspec

from companion.core.roster import (
    Item,
    Member,
)
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Gang
from companion.exchange.cells import (
    dumped,
    items_text,
    models_text,
)
from companion.exchange.outgoing import roster_of

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")
_HARMLESS = re.compile(r"-\d*")
Row = dict[str, str]


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unquoted(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def unit_columns(game: Ruleset) -> list[str]:
    stats, counters = (stat.name for stat in game.stats), (counter.title for counter in game.unit_counters)
    first = ("Name", "Type", "Models", "Status", "Value", "Base cost")
    return [*first, *stats, *counters, "Gear", "Traits", "Keywords", "Members", "More"]


def gang_columns(game: Ruleset) -> list[str]:
    counters = (f"Gang {counter.key}" for counter in game.gang_counters)
    return ["Game", "Gang", "Gang type", *counters, "Stash", "Gang traits", "Gang more"]


def _more(member: Member, shown: Sequence[str], **extra: object) -> str:
    counters = {key: count for key, count in member.counters.items() if key not in shown}
    more = member.more | {key: value for key, value in {"counters": counters, **extra}.items() if value}
    return dumped(msgspec.to_builtins(more)) if more else ""


def _unit_row(game: Ruleset, unit: Member) -> Row:
    keywords = items_text(Item(name=word) for word in unit.keywords or ())
    return {
        "Name": unit.name,
        "Type": unit.type,
        "Models": "" if unit.size is None else str(unit.size),
        "Status": unit.status,
        "Value": str(unit.value),
        "Base cost": str(unit.cost),
        **unit.stats,
        **{counter.title: str(unit.counters.get(counter.key, 0)) for counter in game.unit_counters},
        "Gear": items_text(unit.gear),
        "Traits": items_text(unit.traits),
        "Keywords": "none" if unit.keywords == () else keywords,
        "Members": models_text(unit.models),
        "More": _more(unit, [counter.key for counter in game.unit_counters]),
    }


def gang_csv(game: Ruleset, campaign: Campaign, gang: Gang) -> bytes:
    """What is the whole gang's stands in the first row. The byte-order mark tells Excel that it is UTF-8."""
    roster = roster_of(game, campaign, gang, literal=False)
    own, keys = roster.gang, [counter.key for counter in game.gang_counters]
    named = {"Game": game.id, "Gang": own.name, "Gang type": own.type}
    rows = [_unit_row(game, unit) | named for unit in roster.units] or [named]
    rows[0] |= {f"Gang {key}": str(own.counters.get(key, 0)) for key in keys}
    rows[0] |= {"Stash": items_text(own.gear), "Gang traits": items_text(own.traits)}
    rows[0]["Gang more"] = _more(own, keys, todos=roster.todos)
    text = io.StringIO()
    writer = csv.DictWriter(text, unit_columns(game) + gang_columns(game))
    writer.writeheader()
    writer.writerows({column: _as_text(cell) for column, cell in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")
