"""Lists in a spreadsheet's cells: `2 x Stub gun (5); Relic blade (20) [S=5, AP=-2]`.

After its name, an entry may have a (cost), [characteristics], a model's <gear | traits>, and a JSON
object of any other fields. A name that holds one of these signs is written in double quotes.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from companion.core.errors import Refusal
from companion.core.names import clean, fold, unknown
from companion.core.roster import LONGEST_LABEL, MOST_ITEMS, STATUSES, Item, Member
from companion.core.values import Stat
from companion.exchange.files import TOO_DEEP, check_depth
from companion.exchange.foreign import MONEY, label, shaped, whole

_COST = re.compile(rf"\(\s*([+-]?\d{{1,9}})\s*{MONEY}?\s*\)", re.IGNORECASE)
_COPIES = re.compile(r"(\d{1,9})\s*[x\u00d7]\s+", re.IGNORECASE)
_COPIES_AFTER = re.compile(r"\s+[x\u00d7]\s?(\d{1,9})$", re.IGNORECASE)
_NAME = re.compile(rf"(?:(?!{_COST.pattern})(?:\([^()\n;]*\)|[^;,\n\[\]{{}}<>|]))*", re.IGNORECASE)
_BREAK = re.compile(r"[\s;,]*")
_SPACE = re.compile(r"[^\S\n]*")
_STATS = re.compile(r"\[([^\[\]]*)\]")
_NOTHING = ("", "-", "none", "n a")


def dumped(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)


def json_at(text: str, place: int = 0) -> tuple[Any, int]:
    try:
        data, end = json.JSONDecoder().raw_decode(text, place)
    except RecursionError:
        raise Refusal(TOO_DEEP) from None
    except ValueError as error:
        raise Refusal(f'"{label(text[place:], 30)}" is not valid JSON: {label(error)}.') from None
    check_depth(data)
    try:
        dumped(data).encode()
    except UnicodeEncodeError:
        raise Refusal(f'"{label(text[place:], 30)}" holds half of a character.') from None
    return data, end


def is_nothing(text: str) -> bool:
    return fold(text) in _NOTHING


def _entry(name: str, cost: int | None, stats: Mapping[str, str], kit: str, more: Mapping[str, Any]) -> str:
    odd = _COPIES.match(f"{name} ") or _COPIES_AFTER.search(name) or is_nothing(name) or name.startswith('"')
    plain = _NAME.fullmatch(name) and not odd and name.count("(") == name.count(")")
    parts = (
        name if plain else dumped(name),
        "" if cost is None else f"({cost})",
        f"[{', '.join(f'{key}={value}' for key, value in stats.items())}]" if stats else "",
        f"<{kit}>" if kit else "",
        dumped(more) if more else "",
    )
    return " ".join(filter(None, parts))


def _joined(entries: Iterable[str]) -> str:
    runs = ((entry, len(list(run))) for entry, run in groupby(entries))
    return "; ".join(f"{count} x {entry}" if count > 1 else entry for entry, count in runs)


def items_text(items: Iterable[Item]) -> str:
    return _joined(_entry(item.name, item.cost, item.stats, "", item.more) for item in items)


def models_text(models: Sequence[Member]) -> str:
    """A model goes by its rank, or else by `model`. Plain ones at the end are left to the Models column."""
    entries = []
    for place, model in enumerate(models, 1):
        own = {
            "name": model.name if model.name != f"#{place}" else "",
            "type": model.type if fold(model.type) == "model" else "",
            "status": model.status if model.status != "ready" else "",
            "keywords": model.keywords,
            "counters": model.counters,
        }
        kit = items_text(model.gear) + (f" | {items_text(model.traits)}" if model.traits else "")
        more = {key: value for key, value in own.items() if value} | model.more
        entries.append(_entry(model.type or "model", model.cost, model.stats, kit.strip(), more))
    while len(models) > 1 and entries and entries[-1] == "model":
        entries.pop()
    return _joined(entries)


def read_stat(stat: Stat, text: str) -> str:
    """A spreadsheet may give 3 as 3.0, and a word processor may curl an inch mark."""
    return stat.read(re.sub(r"^([+-]?\d+)[.,]0{1,2}$", r"\1", clean(text).replace("\u2212", "-")))


def with_more(member: Member, more: Mapping[str, Any]) -> Member:
    """A member with a JSON object's fields. Columns win over its `counters`."""
    rest = dict(more)
    counters = shaped(rest.pop("counters", {}), dict[str, int], "counters: ")
    status = rest.pop("status", member.status)
    if status not in ("", *STATUSES):
        raise unknown("status", str(status), STATUSES)
    return replace(member, status=status, counters=counters | member.counters, more=rest)


class Lists:
    """Reads one cell."""

    def __init__(self, text: str, stats: Sequence[Stat], weapon_stats: Sequence[Stat]) -> None:
        self.text, self.at = "" if is_nothing(text) else text, 0
        self.stats, self.weapon_stats = stats, weapon_stats

    def items(self) -> tuple[Item, ...]:
        return self._items("")

    def models(self) -> tuple[Member, ...]:
        return tuple(self._entries("", models=True))

    def _items(self, until: str) -> tuple[Item, ...]:
        return tuple(Item(name=e.type, cost=e.cost, stats=e.stats, more=e.more) for e in self._entries(until))

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self._skip(_SPACE)
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def _skip(self, pattern: re.Pattern[str]) -> str:
        """Pass over the pattern, and give the next character."""
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return self.text[self.at : self.at + 1]

    def _json(self) -> Any:
        data, self.at = json_at(self.text, self.at)
        return data

    def _entries(self, until: str, *, models: bool = False) -> list[Member]:
        entries: list[Member] = []
        while (first := self._skip(_BREAK)) and first not in until:
            start, copies = self.at, self._take(_COPIES)
            if self._skip(_SPACE) == '"':
                name = self._json()
            else:
                name = found[0].strip() if (found := self._take(_NAME)) else ""
                if not copies and (copies := _COPIES_AFTER.search(name)):
                    name = name[: copies.start()]
            entry = self._details(clean(name, LONGEST_LABEL), models)
            if (not entry.type and not models) or self._skip(_SPACE) not in f";,\n{until}" or self.at == start:
                shown = label(self.text[start:], 40)
                raise Refusal(f'"{shown}" is not understood. Write a list as in: Autogun; 2 x Knife (15).')
            entries += [entry] * (whole(copies[1], f"The number of {name}", 1, MOST_ITEMS) if copies else 1)
            if len(entries) > 100 * MOST_ITEMS:
                raise Refusal(f"The list has more than {100 * MOST_ITEMS:,} entries, which is the limit.")
        return entries

    def _details(self, name: str, models: bool) -> Member:
        cost, stats = self._take(_COST), self._take(_STATS)
        entry = Member(
            type=name,
            cost=whole(cost[1], f"The cost of {name}") if cost else None,
            stats=self._profile(stats[1], self.stats if models else self.weapon_stats) if stats else {},
        )
        if models and self._skip(_SPACE) == "<":
            self.at += 1
            gear = self._items("|>")
            self.at += self._skip(_SPACE) == "|"
            entry = replace(entry, gear=gear, traits=self._items(">"))
            if self._skip(_SPACE) != ">":
                raise Refusal(f"The < after {name} is not closed.")
            self.at += 1
        more = self._json() if self._skip(_SPACE) == "{" else {}
        if not models:
            return replace(entry, more=more)
        return with_more(replace(entry, type="" if fold(name) == "model" else name), more)

    @staticmethod
    def _profile(text: str, stats: Sequence[Stat]) -> dict[str, str]:
        known, profile = {stat.name.casefold(): stat for stat in stats}, {}
        for part in filter(str.strip, text.split(",")):
            name, _, value = part.partition("=")
            if (stat := known.get(name.strip().casefold())) is None:
                raise unknown("characteristic", name.strip(), [stat.name for stat in stats])
            profile[stat.name] = read_stat(stat, value)
        return profile
