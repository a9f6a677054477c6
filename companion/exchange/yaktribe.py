"""A gang from YakTribe."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Annotated, Any

import msgspec

from companion.core.names import LONGEST_TEXT, fold
from companion.core.roster import FORMAT, MOST_ITEMS, Item, Member, Roster, within_limits
from companion.exchange.files import about
from companion.exchange.foreign import STATUS_MEANT, label, shaped, whole

SYSTEM = "YakTribe Underhive"
_STATS = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "int")
Loose = str | int | float | None


class _Thing(msgspec.Struct):
    name: Loose
    qty: Loose = 1
    cost: Loose = None


Things = Annotated[list[str | _Thing], msgspec.Meta(max_length=1000)] | None


class _Ganger(msgspec.Struct):
    name: Loose
    cost: Loose
    type: Loose = ""
    status: Loose = ""
    notes: Loose = ""
    xp: Loose = 0
    kills: Loose = 0
    equipment: Things = None
    skills: Things = None
    injuries: Things = None


class _Gang(msgspec.Struct):
    gangers: list[_Ganger]
    gang_name: Loose = ""
    gang_type: Loose = ""
    gang_rating: Loose = None
    gang_notes: Loose = ""
    alignment: Loose = ""
    credits: Loose = None
    meat: Loose = None
    reputation: Loose = None
    stash: Things = None
    territories: Things = None
    campaign_territories: Things = None
    campaign_rackets: Things = None


class _File(msgspec.Struct):
    gang: _Gang


def _text(value: Loose, longest: int = 200) -> str:
    return label(html.unescape(str(value or "")), longest)


def _items(things: Things, kind: str = "") -> Iterator[Item]:
    for thing in (_Thing(thing) if isinstance(thing, str) else thing for thing in things or ()):
        # A launcher is named with the ammunition that it always comes with.
        if name := re.sub(r"(?i)\s+w/\s*frag\W+krak$", "", _text(thing.name)):
            cost = None if thing.cost in (None, "") else whole(thing.cost, f"The cost of {name}")
            item = Item(name=name, cost=cost, more={"kind": kind} if kind else {})
            yield from [item] * whole(thing.qty or 1, f"The quantity of {name}", 0, MOST_ITEMS)


def _counters(source: object, keys: Iterable[str]) -> dict[str, int]:
    return {key: whole(value, key) for key in keys if (value := getattr(source, key)) not in (None, "")}


def _notes(notes: Loose) -> dict[str, Any]:
    text = _text("; ".join(filter(str.strip, str(notes or "").splitlines())), LONGEST_TEXT)
    return {"facts": {"notes": text}} if text else {}


def _fighter(ganger: _Ganger, fields: dict[str, Any], place: int) -> Member:
    name, status = _text(ganger.name), fold(_text(ganger.status)) or "ready"
    with about(f"Fighter {place} ({name})"):
        # A characteristic that the fighter lacks is written as 0.
        stats = {key: _text(fields[key]).removesuffix(".0").lstrip("0") or "-" for key in _STATS if key in fields}
        return Member(
            name=name,
            type=_text(ganger.type),
            status=STATUS_MEANT.get(status, ""),
            value=whole(ganger.cost, "cost", 0),
            stats=stats,
            counters=_counters(ganger, ("xp", "kills")),
            gear=tuple(_items(ganger.equipment)),
            traits=(*_items(ganger.skills, "skill"), *_items(ganger.injuries, "injury")),
            more=_notes(ganger.notes) | ({} if status in STATUS_MEANT else {"fate": status}),
        )


def read(data: Any) -> Roster:
    gang = shaped(data, _File).gang
    units = within_limits(map(_fighter, gang.gangers, data["gang"]["gangers"], count(1)))
    counters, notes = _counters(gang, ("credits", "meat", "reputation")), []
    if any(ganger.injuries for ganger in gang.gangers):
        notes.append("Lasting injuries are applied on top of the file's profiles, as YakTribe does not apply them.")
    if any(g.injuries for g in gang.gangers) or any(u.status != "ready" or u.counters.get("kills") for u in units):
        counters["battles"] = 1
        notes.append("The gang has plainly fought, so it counts as having one battle behind it.")
    held = [
        *_items(gang.campaign_territories or gang.territories, "territory"),
        *_items(gang.campaign_rackets, "racket"),
    ]
    if fold(alignment := _text(gang.alignment)) not in ("", "law abiding"):
        held.append(Item(name=alignment, more={"kind": "gang trait"}))
    return Roster(
        format=FORMAT,
        system=SYSTEM,
        total=None if gang.gang_rating in (None, "") else whole(gang.gang_rating, "gang_rating"),
        gang=Member(
            name=_text(gang.gang_name),
            type=_text(gang.gang_type),
            counters=counters,
            gear=tuple(_items(gang.stash)),
            traits=tuple(held),
            more=_notes(gang.gang_notes),
        ),
        units=units,
        notes=tuple(notes),
    )
