"""A gang on paper: its roster, a card for each unit, and just the rules that it has."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from msgspec.structs import replace

from companion.core.agenda import state_words
from companion.core.book import Book
from companion.core.cards import Card, Profile, Weapon
from companion.core.names import fold
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Effect, Gang, Holder, Unit
from companion.core.values import NONE
from companion.exchange.snapshot import totals_of


class Line(NamedTuple):
    """A profile, and the models that have it."""

    label: str
    profile: Profile
    extras: str


class UnitCard(NamedTuple):
    unit: Unit
    value: int
    state: str
    lines: list[Line]
    weapons: list[Weapon]
    gear: str
    traits: str
    reasons: str
    boxes: list[int]


class Entry(NamedTuple):
    name: str
    text: str


def _tallied(names: Iterable[str]) -> str:
    return ", ".join(name if count == 1 else f"{name} \u00d7{count}" for name, count in Counter(names).items())


def _off_the_table(campaign: Campaign) -> Campaign:
    """Paper outlasts a battle, so it shows none of a battle's wounds, conditions or theatre."""

    def lasting(holder: Holder) -> tuple[Effect, ...]:
        return tuple(effect for effect in holder.effects if not effect.until)

    units = {
        id: replace(unit, effects=lasting(unit), models=tuple(replace(m, effects=lasting(m)) for m in unit.models))
        for id, unit in campaign.units.items()
    }
    gangs = {id: replace(gang, effects=lasting(gang), battle="") for id, gang in campaign.gangs.items()}
    return replace(campaign, gangs=gangs, units=units, battles={})


def _lines(unit: Unit, cards: Sequence[Card]) -> list[Line]:
    """Models that are alike share a line, and the commonest come first."""
    alike: dict[tuple[str, ...], list[Card]] = {}
    for card in cards:
        model = card.figure
        own = [thing.name for thing in (*model.gear, *model.effects)] if unit.models else []
        own += ["misses the next battle"] * bool(unit.models and model.count("misses"))
        name = (model.type if model.name.startswith("#") else model.name) if unit.models else ""
        alike.setdefault((name, _tallied(own), *card.profile.stats.values()), []).append(card)
    return [
        Line(f"{len(same)} \u00d7 {name or unit.type or unit.name}" if unit.models else "", same[0].profile, extras)
        for (name, extras, *_), same in sorted(alike.items(), key=lambda pair: -len(pair[1]))
    ]


def _card(game: Ruleset, campaign: Campaign, unit: Unit) -> UnitCard:
    cards = [Card(game, campaign, figure) for figure in unit.figures]
    weapons = {(w.name, *w.stats.values()): w for card in cards for w in card.weapons}
    copies = Counter(item.name for item in unit.gear)
    shown = [replace(w, name=_tallied([w.name] * (copies[w.gear.name] or 1))) for w in weapons.values()]
    reasons = (f"{stat}: {why}" for card in cards for stat, steps in card.profile.why.items() for why, _ in steps)
    return UnitCard(
        unit,
        game.value(campaign, unit),
        ", ".join(state_words(Card(game, campaign, unit))),
        _lines(unit, cards),
        shown,
        _tallied(item.name for item in unit.gear if not (item.stats or item.modes)),
        _tallied(effect.name for effect in unit.effects),
        "; ".join(dict.fromkeys(reasons)),
        [min(card.number("W"), 40) for card in cards if card.number("W")],
    )


def _weapon_rules(book: Book, cards: Sequence[UnitCard]) -> Iterator[Entry]:
    pages = {fold(name): rule for rule in book.rules.values() for name in (*rule.aliases, rule.name)}
    for trait in (trait for card in cards for weapon in card.weapons for trait in weapon.traits):
        if rule := pages.get(fold(trait)) or pages.get(fold(re.sub(r"\s*(\(.*|\S*\d\S*)$", "", trait))):
            yield Entry(rule.name, rule.text)


def _reference(book: Book, holders: Sequence[Holder], cards: Sequence[UnitCard]) -> dict[str, list[Entry]]:
    def effect_text(effect: Effect) -> str:
        trait = book.traits.get(effect.name)
        return f"{effect.text} {trait.more if trait and trait.text == effect.text else ''}".strip()

    owners: dict[str, dict[str, list[str]]] = {}
    for holder in holders:
        for effect in holder.effects:
            owners.setdefault(effect.name, {}).setdefault(effect_text(effect), []).append(holder.name)
    # Datasheets give one name to different rules.
    traits = (
        Entry(f"{name} ({', '.join(names)})" if len(texts) > 1 else name, text)
        for name, texts in owners.items()
        for text, names in texts.items()
    )
    wares = (book.gear.get(item.name) for holder in holders for item in holder.gear)
    kinds = (book.types.get(card.unit.type) for card in cards)
    sections = {
        "Traits": traits,
        "Types": (Entry(kind.name, kind.text) for kind in kinds if kind),
        "Gear": (Entry(ware.name, ware.text) for ware in wares if ware),
        "Weapon traits": _weapon_rules(book, cards),
    }
    found = {heading: sorted({e for e in entries if e.text}) for heading, entries in sections.items()}
    return {heading: entries for heading, entries in found.items() if entries}


def sheet(game: Ruleset, campaign: Campaign, gang: Gang, campaign_name: str) -> str:
    campaign = _off_the_table(campaign)
    gang, units = campaign.gangs[gang.id], campaign.roster(gang.id)
    cards = [_card(game, campaign, unit) for unit in units]
    totals = list(totals_of(game, campaign, gang).items())
    totals += [(counter.title, gang.count(counter.key)) for counter in game.gang_counters]
    totals += [(key, gang.count(key)) for key in ("battles", "won") if gang.count("battles")]
    gone = [unit for unit in campaign.units.values() if unit.gang == gang.id and not unit.alive]
    notes = {
        "Traits": _tallied(effect.name for effect in gang.effects),
        "Stash": _tallied(item.name for item in gang.gear),
        "Gone": ", ".join(f"{unit.name} ({unit.status})" for unit in gone),
        "House rules": ", ".join(campaign.house),
        "Allowed anyway": " ".join(gang.allowed),
        "Notes": gang.fact("notes"),
    }

    def columns(stats: Iterable[str], profiles: Sequence[Profile]) -> list[str]:
        return [name for name in stats if any(profile.stats.get(name, NONE) != NONE for profile in profiles)]

    holders = [holder for holder in campaign.holders(gang.id) if holder.alive]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(files(__package__).joinpath("sheet.html").read_text("utf-8")).render(
        game=game,
        gang=gang,
        campaign=campaign_name,
        totals=totals,
        notes={heading: text for heading, text in notes.items() if text},
        cards=cards,
        stats=columns(game.stat_named, [line.profile for card in cards for line in card.lines]),
        weapon_stats=columns(game.weapon_stat_named, [weapon for card in cards for weapon in card.weapons]),
        reference=_reference(game.book(campaign), holders, cards),
    )
