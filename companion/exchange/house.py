"""Reading a house rules file into the complete, checked form that the log keeps."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import rtoml

from companion.core.book import Book, Chapter, Rule, Table, Theatre, Trait, UnitType, Ware, read_toml
from companion.core.dice import parse_dice
from companion.core.errors import Refusal
from companion.core.names import clean, fold, listed, unknown
from companion.core.roster import check_plain
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Named
from companion.exchange.files import MEGABYTE, TOO_DEEP, about, check_depth, too_large
from companion.exchange.foreign import label
from companion.exchange.house_checks import Inspector

LARGEST = MEGABYTE
MOST_ENTRIES = 1000
MOST_TOTALS = 1000
SHAPES: dict[str, type[Named]] = {
    "rules": Rule,
    "traits": Trait,
    "gear": Ware,
    "types": UnitType,
    "tables": Table,
    "theatres": Theatre,
}
# What text picks up in a word processor or on a forum.
_PASTED = {
    "[\u201c\u201d]": " It has curly quotation marks, and TOML takes only straight ones.",
    "\u00a0": " It has non-breaking spaces, and TOML takes only plain ones.",
    "(?m)^```": " Take out the lines that start with ```.",
}
Raw = dict[str, Any]


class Adoption(NamedTuple):
    text: str
    summary: list[str]


def _parsed(text: str) -> Raw:
    if len(text.encode(errors="replace")) > LARGEST:
        raise too_large(LARGEST)
    try:
        data = rtoml.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except ValueError as error:
        said = str(error).strip().splitlines()
        if "recurs" in str(error)[-200:]:
            raise Refusal(TOO_DEEP) from None
        cause = ": ".join(line for line in said if not re.match(r"\s*\d*\s*\|", line))
        pasted = "".join(advice for signs, advice in _PASTED.items() if re.search(signs, text))
        raise Refusal(f"It is not valid TOML: {label(cause, 300)}.{pasted}") from None
    check_depth(data)
    return data


def _loosened(data: Any, key: str = "") -> Any:
    """Forgive what people naturally write: `S = 3` for `S = "3"`, and stray spaces or CRLF in texts."""
    if isinstance(data, list):
        return [_loosened(value) for value in data]
    if isinstance(data, dict):
        return {k: _loosened(v, key if key in ("stats", "facts") else k) for k, v in data.items()}
    if type(data) is int and key in ("stats", "to", "best", "start"):
        return str(data)
    return data.strip("\n") if isinstance(data, str) and key == "text" else data


def _over(raw: Raw, old: Named | None) -> Raw:
    """An override keeps whatever it does not mention, since the game's procedures may rely on it."""
    if old is None:
        return raw
    base = msgspec.json.decode(msgspec.json.encode(old))
    merged: Raw = base | raw | {"name": old.name}
    for field in ("stats", "facts", "prices"):
        if isinstance(raw.get(field), dict):
            merged[field] = base.get(field, {}) | raw[field]
    if isinstance(old, Ware) and "cost" in raw and "prices" not in raw:
        merged["prices"] = dict.fromkeys(old.prices, raw["cost"])
    if isinstance(old, Table) and isinstance(raw.get("rows"), list):
        known = {fold(row.name): row for row in old.rows}
        merged["rows"] = [
            _over(row, known.get(fold(str(row.get("name"))))) if isinstance(row, dict) else row for row in raw["rows"]
        ]
    return merged


def _converted(raw: Raw, shape: type[Named]) -> Named:
    fields = [field for field in shape.__struct_fields__ if field != "id"]
    for key in raw:
        if key not in fields:
            raise unknown("field", key, fields)
    if isinstance(raw.get("dice"), str):
        totals = 1
        for term in parse_dice(raw["dice"]).terms:
            totals *= term.count * term.sides
        if totals > MOST_TOTALS:
            raise Refusal(f"{label(raw['dice'])} has too many results for a table.")
    try:
        return msgspec.convert(raw, shape, strict=False)
    except msgspec.ValidationError as error:
        words = {"`str`": "text in quotes", "`int`": "a whole number", "`array`": "a [list]", "`object`": "a {table}"}
        said = re.sub(r"`\w+`", lambda found: words.get(found[0], found[0]), label(error, 400))
        raise Refusal(f"{said.replace('`$.', '`')}.") from None


def _place(section: str, number: int, raw: object) -> str:
    name = raw.get("name") if isinstance(raw, dict) else None
    return f"[[{section}]] number {number}" + (f' ("{label(name, 60)}")' if name else "")


def _entries(section: str, entries: object, shelf: Mapping[str, Named]) -> Iterator[Named]:
    if not isinstance(entries, list) or not all(isinstance(raw, dict) for raw in entries):
        raise Refusal(f"Start each entry of {section} with [[{section}]], in double brackets.")
    known, seen = {fold(name): thing for name, thing in shelf.items()}, set[str]()
    for number, raw in enumerate(entries, 1):
        with about(_place(section, number, raw)):
            check_plain(raw, "")
            if not isinstance(raw.get("name"), str) or not (name := clean(raw["name"])):
                raise Refusal('It needs a name, as in name = "Ash Wastes".')
            if fold(name) in seen:
                raise Refusal("An earlier entry has the same name.")
            seen.add(fold(name))
            yield _converted(_over(_loosened(raw) | {"name": name}, known.get(fold(name))), SHAPES[section])


def _check_game(game: Ruleset, stated: object) -> None:
    if fold(str(stated)) not in (fold(game.id), fold(game.title)):
        raise Refusal(f'It is for the game "{label(stated, 40)}", and this campaign is {game.title} ({game.id}).')


def _toml(sections: Mapping[str, list[Named]]) -> str:
    return rtoml.dumps(msgspec.json.decode(msgspec.json.encode({k: v for k, v in sections.items() if v})))


def _inspected(sections: Mapping[str, list[Named]], inspector: Inspector) -> str:
    done: dict[str, list[Named]] = {section: [] for section in sections}
    for section, things in sections.items():
        for number, thing in enumerate(things, 1):
            with about(_place(section, number, {"name": thing.name})):
                done[section].append(inspector.checked(section, thing))
    return _toml(done)


def checked(game: Ruleset, campaign: Campaign, name: str, text: str) -> Adoption:
    """What adopting the text would put in force. It is refused if any later action could trip over it."""
    data = _parsed(text)
    _check_game(game, data.pop("game", game.id))
    for section in data:
        if section not in SHAPES:
            raise unknown("section", section, list(SHAPES))
    if not any(data.values()):
        raise Refusal(f"It holds no rules. Start an entry with {listed(f'[[{section}]]' for section in SHAPES)}.")
    if sum(len(entries) for entries in data.values() if isinstance(entries, list)) > MOST_ENTRIES:
        raise Refusal(f"It has more than {MOST_ENTRIES:,} entries, which is the limit.")
    others = {known: text for known, text in campaign.house.items() if fold(known) != fold(name)}
    before = Book(game.chapters, others)
    sections = {key: list(_entries(key, entries, getattr(before, key))) for key, entries in data.items()}
    after = Book(game.chapters, others | {name: _toml(sections)})
    inspector = Inspector(game, campaign, after)
    final = _inspected(sections, inspector)
    _check_others(game, campaign, others, after)
    summary = []
    for section, things in sections.items():
        for verb, held in (("Adds", False), ("Overrides", True)):
            if names := [thing.name for thing in things if (thing.name in getattr(before, section)) == held]:
                summary.append(f"{verb} {section}: {', '.join(names)}")
    return Adoption(final, summary + list(dict.fromkeys(inspector.notes)))


def _check_others(game: Ruleset, campaign: Campaign, others: Mapping[str, str], book: Book) -> None:
    inspector = Inspector(game, campaign, book)
    for name, text in others.items():
        chapter = read_toml(text, Chapter)
        with about(f'That would break the house rules "{name}"'):
            _inspected({section: list(getattr(chapter, section)) for section in SHAPES}, inspector)


def check_without(game: Ruleset, campaign: Campaign, name: str) -> None:
    """Refuse to withdraw a file that another one builds on."""
    others = {known: text for known, text in campaign.house.items() if known != name}
    _check_others(game, campaign, others, Book(game.chapters, others))
