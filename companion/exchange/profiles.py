"""BattleScribe's profiles: models, weapons, and the rows of a model that weakens as it is damaged."""

import re
from collections.abc import Sequence
from typing import Any

from companion.core.names import LONGEST_TEXT, fold
from companion.core.roster import LONGEST_LABEL, Item
from companion.exchange.foreign import label
from companion.exchange.selections import Node

Stats = dict[str, str]
_FIGURES = ("unit", "model", "vehicle", "walker", "fighter")
_WEAPON_RULES = ("abilities", "traits", "special", "special rules")
_WOUNDS_LEFT = ("remaining w", "remaining wounds", "wounds")
_SPAN = re.compile(r"(\d+)(?:\s*[-\u2013]\s*(\d+))?(\+?)")
_BRACKETED = re.compile(rf"(.*?)\s*\[?\d?\]?\s*\({_SPAN.pattern}[^)]*\)?\s*")
_STAR = "*"
_PAGE = re.compile(r"\s*\((?:pg|page|p)\.? ?\d+\)", re.IGNORECASE)
_EACH_ATTACK = r"(?:each time an attack is made|when attacking|when resolving an attack made) with this weapon, "
# Sentences that catalogues repeat for many weapons, and the trait that each amounts to.
_STOCK = {
    r"each time the bearer fights, (?:if this weapon profile is selected, )?it (?:makes|can make) (\d) additional "
    r"attacks? with this weapon": r"Extra attacks (\1)",
    rf"(?:{_EACH_ATTACK}that attack|this weapon) automatically hits (?:its|the) target": "Auto-hit",
    rf"{_EACH_ATTACK}do not make a hit roll: it automatically scores a hit": "Auto-hit",
    rf"{_EACH_ATTACK}(?:you must )?subtract 1 from (?:the|that attack['\u2019]s) hit roll": "Unwieldy",
}


def is_figure(profile: Node) -> bool:
    return fold(profile.kind) in _FIGURES


def figure_profiles(node: Node) -> list[Node]:
    return list(filter(is_figure, node.profiles))


def is_weapon(profile: Node) -> bool:
    return bool(re.search(r"\bweapons?$", fold(profile.kind)))


def stats_of(profile: Node, longest: int = LONGEST_LABEL) -> Stats:
    values = ((c.title, c.value if c.text in ("", None) else c.text) for c in profile.characteristics)
    stats = [(name, label("" if value is None else value, longest)) for name, value in values]
    # A vehicle's front, side and rear are one value. Its S for side is not its Strength.
    facings = [fold(name) for name, _ in stats]
    for place in range(len(stats)):
        if facings[place : place + 3] in (["f", "s", "r"], ["front", "side", "rear"]):
            stats[place : place + 3] = [("AV", "/".join(value for _, value in stats[place : place + 3]))]
            break
    return dict(stats)


def _shortened(sentence: str) -> str:
    """A sentence that says anything more, or has a condition, stays as it is."""
    sentence = _PAGE.sub("", sentence).strip()
    found = ((re.fullmatch(stock, sentence, re.IGNORECASE), trait) for stock, trait in _STOCK.items())
    return next((match.expand(trait) for match, trait in found if match), sentence)


def weapon_of(name: str, profiles: Sequence[Node]) -> tuple[Item, str]:
    """The item, with a mode for each further profile, and whatever its rules say at more length than a trait."""
    modes, prose = list[dict[str, Any]](), list[str]()
    for profile in profiles:
        stats = stats_of(profile)
        rules = [text for key, text in stats_of(profile, LONGEST_TEXT).items() if fold(key) in _WEAPON_RULES]
        traits = []
        for sentence in map(_shortened, re.split(r"\.(?:\s+|$)", ". ".join(rules))):
            parts = [part.strip() for part in sentence.split(",") if part.strip(" -")]
            if all(len(part.split()) <= 3 and len(part) <= 40 for part in parts):
                traits += parts
            else:
                prose.append(f"{sentence}.")
        mode = re.sub(rf"(?i)^{re.escape(name)}\W*", "", profile.title).rstrip(")") or profile.title
        kept = {key: value for key, value in stats.items() if fold(key) not in _WEAPON_RULES}
        modes.append({"name": mode, "stats": kept, "traits": traits})
    first, *rest = modes
    more = {"traits": first["traits"]} | ({"modes": rest, "facts": {"mode": first["name"]}} if rest else {})
    return Item(name=name or "Weapon", stats=first["stats"], more=more), " ".join(dict.fromkeys(prose))


def _span(found: Sequence[str | None]) -> str:
    low, high, plus = found
    return f"{low}-{high}" if high else f"{low}{plus}"


def _track(profiles: Sequence[Node], starred: Sequence[str]) -> dict[str, Stats]:
    """Rows in profiles of their own. Unlabelled columns are named by a heading row, or else stand for the stars."""
    rows, headings = {}, list(starred)
    for profile in profiles:
        stats = stats_of(profile)
        if len(stats) > 1 and fold(next(iter(stats))) in _WOUNDS_LEFT:
            (_, wounds), *columns = stats.items()
            if found := _SPAN.match(wounds):
                loose = iter(headings)
                named = ((next(loose, k) if k.startswith("Characteristic") else k, v) for k, v in columns)
                rows[_span(found.groups())] = {"M" if fold(k) in ("move", "movement") else k: v for k, v in named}
            else:
                headings = [value for _, value in columns]
    return rows


def brackets_of(figures: Sequence[Node], others: Sequence[Node]) -> tuple[Stats, dict[str, Stats]]:
    """The undamaged profile of the first figure, and what changes at each range of wounds, most first."""
    stats = stats_of(figures[0]) if figures else {}
    named = [(found, profile) for profile in figures if (found := _BRACKETED.fullmatch(profile.title))]
    if named and named[0][1] is figures[0]:
        rows = {_span(f.groups()[1:]): stats_of(profile) for f, profile in named if f[1] == named[0][0][1]}
    else:
        rows = _track(others, [name for name, value in stats.items() if value == _STAR])
    if not rows:
        return stats, {}
    rows = dict(sorted(rows.items(), key=lambda row: -int(re.split(r"\D", row[0])[0][:6])))
    top = next(iter(rows.values()))
    moving = [k for k in top if k != "W" and (stats.get(k) == _STAR or any(r.get(k) != top[k] for r in rows.values()))]
    brackets = {wounds: {name: row[name] for name in moving if name in row} for wounds, row in rows.items()}
    return stats | top, brackets if moving else {}
