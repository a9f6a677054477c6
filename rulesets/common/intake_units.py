"""Making units and gear of what a roster states, with the catalogue filling in the rest."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from companion.core.book import UnitType
from companion.core.errors import Refusal
from companion.core.names import fold, matches, numbered, printable, unknown
from companion.core.play import Play
from companion.core.roster import JOINER, Item, Member, Roster, catalogue
from companion.core.state import GONE, Effect, Gear, Holder, Model, Unit
from companion.core.values import NONE, Stat
from rulesets.common.muster import new_model
from rulesets.common.skirmish import rules

BRACKETS = "brackets"
# It is settled before the next battle, so one that a file still lists is history.
TREATED = "critical injury"
LONGEST_VALUE = 60
_SHORT = {"str": "s", "save": "sv"}
_COUNTED = re.compile(r"([1-9])\s?[x\u00d7]?\s*(\S.*)", re.IGNORECASE)
# BattleScribe's upgrade for an advance, which its profiles already show.
_ADVANCE = re.compile(r"[+-]\d\"? ?[A-Za-z]+(?: Skill)?")
S = TypeVar("S", bound=msgspec.Struct)
H = TypeVar("H", bound=Holder)
# What a file may not set: the campaign gives these, or they have a place of their own.
_RESERVED = ("id", "is", "gang", "battle", "models", "gear", "effects", "until")


def overlaid(thing: S, more: Mapping[str, Any], place: str) -> S:
    """The thing with these fields replaced."""
    try:
        if reserved := [field for field in _RESERVED if field in more]:
            raise msgspec.ValidationError(f"`{reserved[0]}` cannot be set by a file")
        return msgspec.convert(msgspec.to_builtins(thing) | dict(more), type(thing)) if more else thing
    except msgspec.ValidationError as error:
        raise Refusal(f"{place}: {printable(str(error))}.") from None


def _counted(text: str, find: Callable[[str], object]) -> list[Item]:
    """The known things in `Axe` or `2 Axes`, or else none."""
    if find(text):
        return [Item(name=text)]
    found = _COUNTED.fullmatch(text)
    return [Item(name=found[2])] * int(found[1]) if found and find(found[2]) else []


def _in_words(name: str, find: Callable[[str], object]) -> list[Item]:
    """The things in `Autogun & 2 knives`, if the catalogue has every one of them."""
    parts = [_counted(name, find)]
    if not parts[0]:
        parts = [_counted(part, find) for part in JOINER.split(name)]
    return [item for part in parts for item in part] if all(parts) else []


def _spelt_out(items: Iterable[Item], find: Callable[[str], object]) -> Iterator[Item]:
    """An entry with a cost or a field of its own is one thing, whatever its name."""
    for item in items:
        yield from (item == Item(name=item.name) and _in_words(item.name, find)) or [item]


class Maker:
    """`unknown` gathers what was kept as written, and `notes` whatever else the player should know."""

    def __init__(self, play: Play, roster: Roster) -> None:
        self.play, self.game, self.book = play, rules(play), play.book
        self.foreign, self.literal = bool(roster.system), roster.literal
        self.unknown: dict[str, dict[str, None]] = {}
        self.notes: list[str] = []
        self.names = {fold(unit.name) for unit in roster.units}
        self.ware = catalogue({} if self.literal else self.book.gear)
        self.trait = catalogue({} if self.literal else self.book.traits)
        self.kind = catalogue({} if self.literal else self.book.types)

    def kept(self, heading: str, name: str) -> None:
        self.unknown.setdefault(heading, {})[name] = None

    def _uncatalogued(self, noun: str, name: str) -> None:
        # In a game with no catalogue, everything is as written, and a list of it would say nothing.
        if self.game.has_catalogue and not self.literal and name:
            self.kept(f"Unknown {noun}, kept as written", name)

    def _value(self, stat: Stat, text: str, owner: str) -> str:
        try:
            return stat.read(text)
        except Refusal:
            self.kept("Values kept as written", f"{owner} {stat.name} {text[:LONGEST_VALUE]}")
            return text[:LONGEST_VALUE]

    def profile(self, stats: Sequence[Stat], given: Mapping[str, str], owner: str) -> dict[str, str]:
        """The values as our cards print them. Another tool's columns that the game lacks are left out."""
        named = {fold(name): stat for stat in stats for name in (stat.title, stat.name) if name}
        profile = {}
        for name, text in given.items():
            if stat := named.get(fold(name)) or named.get(_SHORT.get(fold(name), "")):
                profile[stat.name] = self._value(stat, text, owner)
            elif not self.foreign:
                raise Refusal(f"{owner}: {unknown('characteristic', name, [stat.name for stat in stats])}")
        return profile

    def _weapon(self, given: Mapping[str, str], owner: str) -> dict[str, str]:
        stats = self.profile(self.game.weapon_stats, given, owner)
        return {stat.name: stats.get(stat.name, NONE) for stat in self.game.weapon_stats} if stats else {}

    def _gear(self, item: Item, holder: Holder, place: str, free: bool) -> Gear:
        if ware := self.ware(item.name):
            gear = ware.at(0 if free else self.game.price(self.play, holder, ware))
            if not self.foreign:
                gear = overlaid(replace(gear, stats=gear.stats | item.stats), item.more, f"{place}, {item.name}")
        else:
            self._uncatalogued("gear", item.name)
            stats = item.stats if self.literal else self._weapon(item.stats, item.name)
            gear = Gear(name=item.name, stats=stats, kind="weapon" if stats and not self.literal else "")
            gear = overlaid(gear, item.more, f"{place}, {item.name}")
            if self.foreign:
                gear = replace(gear, modes=tuple(replace(m, stats=self._weapon(m.stats, m.name)) for m in gear.modes))
        return replace(gear, id=self.play.new_id(gear.name), cost=gear.cost if item.cost is None else item.cost)

    def _effect(self, item: Item, place: str) -> Effect:
        if trait := self.trait(item.name):
            effect = replace(trait.effect, until=None)
        else:
            self._uncatalogued("skills, spells and traits", item.name)
            effect = Effect(name=item.name)
        if not (trait and self.foreign):
            effect = overlaid(effect, item.more, f"{place}, {item.name}")
        return replace(effect, id=self.play.new_id(effect.name), cost=effect.cost if item.cost is None else item.cost)

    def _has_passed(self, item: Item) -> bool:
        """Other tools list every result of the injury table, even one that leaves no lasting mark."""
        if not self.foreign or item.more.get("kind") != "injury":
            return False
        rows = [row for table in self.book.tables.values() for row in table.rows if fold(row.name) == fold(item.name)]
        if passed := item.name.casefold() == TREATED or (bool(rows) and not any(row.trait for row in rows)):
            self.kept("Past injuries with no lasting effect, left out", item.name)
        return passed

    def _sorted_out(self, gear: list[Item], traits: list[Item]) -> tuple[list[Item], list[Item]]:
        """BattleScribe calls a mutation and a sword alike an upgrade, and gives either a rule as well."""
        bought = {self._entry(item) for item in gear} - {""}
        traits = [item for item in traits if self._entry(item) not in bought]
        to_traits = [item for item in gear if self._is_trait(item.name) and not self.ware(item.name)]
        to_gear = [item for item in traits if self.ware(item.name) and not self.trait(item.name)]
        return [i for i in gear if i not in to_traits] + to_gear, [i for i in traits if i not in to_gear] + to_traits

    def _is_trait(self, name: str) -> bool:
        return bool(self.trait(name) or _ADVANCE.fullmatch(name))

    def _entry(self, item: Item) -> str:
        found = self.ware(item.name) or self.trait(item.name)
        return found.name if found else ""

    def equipped(self, holder: H, member: Member, kind: UnitType | None = None, *, free: bool = False) -> H:
        """The holder with the member's gear, traits, counters and status. `free` gear has only a stated cost."""
        place = member.place or member.name or holder.name
        gear, traits = list(member.gear), [item for item in member.traits if not self._has_passed(item)]
        if self.foreign:
            gear, traits = self._sorted_out(gear, traits)
        else:
            gear, traits = list(_spelt_out(gear, self.ware)), list(_spelt_out(traits, self.trait))
        issued = list(kind.gear) if kind else []
        made = []
        for item in gear:
            name = ware.name if (ware := self.ware(item.name)) else ""
            made.append(self._gear(item, holder, place, free or name in issued))
            if name in issued:
                issued.remove(name)
        effects = [self._effect(item, place) for item in traits]
        if kind and member.cost is None and not self.foreign:
            made[:0] = [self._gear(Item(name=name), holder, place, True) for name in issued]
        if kind and (member.cost is None or self.foreign):
            held = [effect.name for effect in effects]
            effects[:0] = [self._effect(Item(name=name), place) for name in kind.traits if name not in held]
        counters = holder.counters | member.counters
        if member.status in ("ready", "out"):
            counters["misses"] = max(counters.get("misses", 0), 1) if member.status == "out" else 0
        holder = replace(
            holder,
            gear=tuple(made),
            effects=tuple(effects),
            counters={key: amount for key, amount in counters.items() if amount},
            fate=member.status if member.status in GONE else "",
        )
        return overlaid(holder, member.more, place)

    @cached_property
    def _hired(self) -> dict[str, UnitType]:
        return {key: kind for key, kind in self.book.types.items() if self.game.hires(self.play, kind)}

    @cached_property
    def _hired_kind(self) -> Callable[[str], UnitType | None]:
        return catalogue(self._hired)

    def type_of(self, member: Member) -> UnitType | None:
        """By its name, with or without the gang's in front, or else by a role such as `leader`."""
        name, types = member.type or member.name, self.book.types
        if self.literal or (member.cost is not None and member.stats and not self.foreign):
            return None if self.literal else types.get(member.type)
        found = self._hired_kind(name) or self._hired_kind(f"{self.play.gang.type} {name}") or self.kind(name)
        if found or not self.play.gang.type:
            return found
        roles = [kind for kind in self._hired.values() if kind.gangs and not kind.facts.get("by-name-only")]
        return next(iter(matches(name, roles, lambda kind: (kind.role,), whole=True)), None)

    def _models(self, unit: Unit, member: Member, kind: UnitType | None) -> tuple[Model, ...]:
        # A henchman who has become a hero is no longer a group. Another tool's cost is the whole unit's.
        alone = (
            member.size is None and member.cost is not None and (member.stats or (self.foreign and not member.models))
        )
        sizes = self.game.sizes(kind) if kind and not alone else None
        listed = sum(model.status not in GONE for model in member.models)
        size = member.size if member.size is not None else listed or (sizes[0] if sizes else 1)
        if size < listed or not (size or member.models):
            raise Refusal(f"{member.place or unit.name}: {size} models is too few, with {listed} of them listed.")
        if size == 1 and not sizes and not member.models:
            return ()
        models = []
        for place, given in enumerate((*member.models, *[Member()] * (size - listed)), 1):
            model = new_model(unit.id, place)
            stats = self.profile(self.game.stats, given.stats, unit.name)
            model = replace(model, name=given.name or model.name, type=given.type, stats=stats, cost=given.cost or 0)
            models.append(self.equipped(replace(model, keywords=given.keywords or ()), given))
        return tuple(models)

    def _numbered(self, name: str) -> str:
        """A name for a unit that the file gives none."""
        self.names.add(fold(name := numbered(name, self.names)))
        return name

    def unit(self, member: Member) -> Unit:
        kind, game = self.type_of(member), self.game
        name = member.name or self._numbered((kind.name if kind else member.type) or game.unit_noun.capitalize())
        if not kind:
            self._uncatalogued(f"{game.unit_noun} types", member.type)
        stats = (kind.stats if kind else {}) | self.profile(game.stats, member.stats, name)
        if not stats and member.cost is None:
            stats = dict(game.usual_stats)
            self.kept("No profile was given, so a usual one stands in", name)
        if not kind and member.cost is None and member.value is None:
            self.kept("No cost was given", name)
        usual = (*filter(None, [kind.role]), *kind.keywords) if kind else ()
        stated = member.keywords or ()
        keywords = usual + stated if self.foreign or member.keywords is None else stated
        bare = Unit(
            id=self.play.new_id("unit"),
            gang=self.play.gang_id,
            name=name,
            type=kind.name if kind else member.type,
            cost=member.cost if member.cost is not None else kind.cost if kind else 0,
            keywords=tuple(dict.fromkeys(keywords)),
            stats=stats,
            counters={counter.key: kind.number(counter.key) for counter in game.unit_counters} if kind else {},
            facts={BRACKETS: self._brackets(member, name)} if member.brackets else {},
        )
        unit = self.equipped(bare, member, kind)
        unit = replace(unit, models=self._models(unit, member, kind))
        if member.value is None or not (member.value or unit.alive):
            return unit
        if member.cost is None:
            if _worth(replace(unit, cost=0)) > member.value:
                unit = replace(self.equipped(bare, member, kind, free=True), models=unit.models)
            unit = _valued(unit, member.value)
        if _worth(unit) != member.value:
            self.notes.append(f"The file values {name} at {member.value}, but its parts add up to {_worth(unit)}.")
        return unit

    def _brackets(self, member: Member, owner: str) -> tuple[str, ...]:
        rows = {wounds: self.profile(self.game.stats, row, owner) for wounds, row in member.brackets.items()}
        return tuple(f"{wounds}: {' '.join(f'{k}={v}' for k, v in row.items())}" for wounds, row in rows.items() if row)


def _worth(unit: Unit) -> int:
    """Its value, or what that was before it died."""
    return replace(unit, fate="").value


def _valued(unit: Unit, value: int) -> Unit:
    """The unit with the base cost that brings it to this value. The first model takes what will not divide."""
    figures = replace(unit, fate="").figures
    each, over = divmod(max(value - _worth(replace(unit, cost=0)), 0), len(figures) or 1)
    models = tuple(replace(m, cost=m.cost + over) if figures and m is figures[0] else m for m in unit.models)
    return replace(unit, cost=each, models=models)
