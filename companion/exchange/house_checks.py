"""What a house rule must satisfy for a game's procedures and cards to be able to use it."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from companion.core.book import Book, Draw, Row, Table, Theatre, Trait, UnitType, Ware
from companion.core.dice import parse_dice
from companion.core.errors import Refusal
from companion.core.lines import EVERYWHERE, split_steps
from companion.core.names import clean, fold, listed, unknown
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Change, Fact, Mode, Named
from companion.core.values import NONE, Stat
from companion.exchange.files import about

MOST_ROWS = 200
MOST_LISTED = 50
LARGEST_CHANGE = 100
N = TypeVar("N", bound=Named)
M = TypeVar("M", bound=Mode)
_EVERYDAY = ("roll", "table", "note")
_SHAPES = {int: "a whole number", str: "text in quotes", tuple: "a [list] of texts"}


def _spelt(noun: str, name: str, known: Collection[str]) -> str:
    """The name as the game spells it, which is how procedures ask for it."""
    if name in known:
        return name
    for other in known:
        if fold(other) == fold(name):
            return other
    raise unknown(noun, name, list(known))


def _words(words: Iterable[str]) -> tuple[str, ...]:
    cleaned = tuple(filter(None, map(clean, words)))
    if len(cleaned) > MOST_LISTED:
        raise Refusal(f"A list has {len(cleaned)} names. The limit is {MOST_LISTED}.")
    return cleaned


def _profile(stats: Mapping[str, Stat], given: Mapping[str, str]) -> dict[str, str]:
    named = {_spelt("characteristic", name, stats): value for name, value in given.items()}
    return {name: stat.read(clean(named[name])) for name, stat in stats.items() if name in named}


def _common_facts(things: Sequence[Named]) -> list[str]:
    return [key for key in things[0].facts if key != "off-table" and all(key in other.facts for other in things)]


class Inspector:
    """`book` is what would be in force. The game's own data is the measure of what its procedures expect."""

    def __init__(self, game: Ruleset, campaign: Campaign, book: Book) -> None:
        self.game, self.book, self.own = game, book, game.book(Campaign())
        self.notes: list[str] = []
        self._gangs = [gang.type for gang in campaign.gangs.values()]
        self._usual_facts = cache(self._facts_of)

    def checked(self, section: str, thing: Named) -> Named:
        """The entry with its names and values as the game writes them."""
        aliases = _words(getattr(thing, "aliases", ()))
        thing = replace(self._with_facts(section, thing), aliases=aliases)
        if getattr(thing, "cost", 0) < 0 and not isinstance(thing, Trait):
            raise Refusal("cost cannot be below 0.")
        match thing:
            case Trait():
                return self._trait(thing)
            case Ware():
                return self._ware(thing)
            case UnitType():
                return self._type(thing)
            case Table():
                return self._table(thing)
            case Theatre():
                return self._theatre(thing)
        return thing

    def _own(self, section: str) -> list[Any]:
        if section == "rows":
            return [row for table in self.own.tables.values() for row in table.rows]
        return list(getattr(self.own, section).values())

    def _facts_of(self, section: str) -> dict[str, list[Fact]]:
        values = defaultdict[str, list[Fact]](list)
        for thing in self._own(section):
            for key, value in thing.facts.items():
                values[key].append(value)
        return values

    def _fact(self, key: str, value: Fact, usual: Sequence[Fact]) -> Fact:
        """A fact has the shape that the game gives it, and names what the game's own values name."""
        if usual and type(value) not in (shapes := [type(other) for other in usual]):
            if not (isinstance(value, str) and tuple in shapes):
                raise Refusal(f"It takes {listed(_SHAPES[shape] for shape in shapes)}.")
            value = (value,)
        if stat := self.game.stat_named.get(key):
            stat.read(str(value))
        names = [name for other in usual for name in (other if isinstance(other, tuple) else (other,))]
        for section in ("traits", "gear", "types", "tables") if names and not isinstance(value, int) else ():
            if all(name in getattr(self.own, section) for name in names):
                shelf = getattr(self.book, section)
                if isinstance(value, tuple):
                    return tuple(_spelt(f"entry of {section}", name, shelf) for name in value)
                return _spelt(f"entry of {section}", str(value), shelf)
        return value

    def _with_facts(self, section: str, thing: N) -> N:
        facts = {}
        for key, value in thing.facts.items():
            with about(f"facts.{key}"):
                facts[key] = self._fact(key, value, self._usual_facts(section).get(key, ()))
        return replace(thing, facts=facts)

    def _needs_facts(self, thing: Named, like: Sequence[Named], what: str) -> None:
        if len(like) > 1 and (missing := [key for key in _common_facts(like) if key not in thing.facts]):
            example = ", ".join(f"{key} = {json.dumps(like[0].facts[key])}" for key in missing)
            raise Refusal(f"Every {what} needs {listed(missing, 'and')} in its facts, as in facts = {{ {example} }}.")

    def _change(self, change: Change) -> Change:
        if abs(change.by) > LARGEST_CHANGE:
            raise Refusal(f"by runs from -{LARGEST_CHANGE} to {LARGEST_CHANGE}.")
        if not (change.by or change.to or change.best):
            raise Refusal("It changes nothing. Give by, to or best.")
        change = replace(change, who=_words(change.who), unless=_words(change.unless), when=_words(change.when))
        if change.on == "roll":
            return replace(change, stat=clean(change.stat), to=clean(change.to))
        stats = self.game.stat_named if change.on == "figure" else self.game.weapon_stat_named
        stat = stats[_spelt(f"{change.on} characteristic", change.stat, stats)]
        values = {key: stat.read(clean(value)) for key in ("to", "best", "start") if (value := getattr(change, key))}
        return replace(change, stat=stat.name, **values)

    def _changes(self, changes: Sequence[Change], old: Trait | Ware | None) -> tuple[Change, ...]:
        if len(changes) > MOST_LISTED:
            raise Refusal(f"It has {len(changes)} changes. The limit is {MOST_LISTED}.")
        done = []
        for number, change in enumerate(changes, 1):
            with about(f"change {number}"):
                # A theatre that all games share may name a characteristic that this one lacks.
                done.append(change if old and change in old.changes else self._change(change))
        return tuple(done)

    def _phase(self, phase: str) -> str:
        own = phase.casefold().startswith("own ")
        return "own " * own + _spelt("phase", phase[4 * own :], self.game.phases)

    def _offer(self, line: str) -> str:
        """An action line, which names its verb and steps in full."""
        verb, _, rest = clean(line, 200).partition(" ")
        verb, (subject, steps) = _spelt("action", verb, [*self.game.actions, *_EVERYDAY]), split_steps(rest)
        action = self.game.actions.get(verb)
        if verb == "table":
            _spelt("table", subject, self.book.tables)
        elif verb == "roll":
            parse_dice(re.split(r"\s*[<>]=|\s+(?:each|\d+\+$)", subject)[0])
        elif action and subject and not action.subject:
            raise Refusal(f"{verb} takes no subject.")
        for name, _ in steps:
            if name not in (known := action.steps if action else ()):
                raise unknown(f"{verb} step", name, known)
        return f"{verb} {rest}".strip()

    def _trait(self, trait: Trait) -> Trait:
        old = self.own.traits.get(trait.name)
        if old and old.kind != trait.kind:
            raise Refusal(f'Its kind must stay "{old.kind}", which the game looks for.')
        if trait.kind and not old:
            self._needs_facts(trait, [other for other in self._own("traits") if other.kind == trait.kind], trait.kind)
        if not (trait.text or trait.brief):
            raise Refusal("It needs a text, which is what the card and the theatre pane show.")
        if any(number < 1 for number in trait.rounds) or (trait.rounds and not trait.phases):
            raise Refusal("rounds count from 1, and need phases in which to bring it up.")
        with about("offer"):
            offer = trait.offer if not trait.offer or (old and old.offer == trait.offer) else self._offer(trait.offer)
        return replace(
            trait,
            kind=clean(trait.kind),
            text=" ".join((trait.text or trait.brief).split()),
            changes=self._changes(trait.changes, old),
            keywords=_words(trait.keywords),
            phases=tuple(phase if old and phase in old.phases else self._phase(phase) for phase in trait.phases),
            offer=offer,
        )

    def _mode(self, mode: M) -> M:
        stats = _profile(self.game.weapon_stat_named, mode.stats)
        filled = {name: stats.get(name, NONE) for name in self.game.weapon_stat_named} if stats else {}
        return replace(mode, stats=filled, traits=_words(mode.traits))

    def _gang_type(self, name: str) -> str:
        known = [*(g for kind in self._own("types") for g in kind.gangs), *getattr(self.game, "gang_types", ())]
        known += [*(where for ware in self._own("gear") for where in ware.prices), *self._gangs]
        try:
            return _spelt(f"{self.game.gang_noun} type", name, dict.fromkeys(known))
        except Refusal as refusal:
            # A gang of this type may yet be imported.
            self.notes.append(f"{refusal} It is kept as written.")
            return clean(name)

    def _ware(self, ware: Ware) -> Ware:
        if any(price < 0 for price in ware.prices.values()):
            raise Refusal("A price cannot be below 0.")
        if len(ware.modes) > MOST_LISTED or not all(mode.stats for mode in ware.modes):
            raise Refusal(f"Each of its modes needs stats, and there can be {MOST_LISTED} at most.")
        return replace(
            self._mode(ware),
            kind=clean(ware.kind),
            modes=tuple(map(self._mode, ware.modes)),
            changes=self._changes(ware.changes, self.own.gear.get(ware.name)),
            prices={self._gang_type(where): price for where, price in ware.prices.items()},
        )

    def _type(self, kind: UnitType) -> UnitType:
        stats, own = _profile(self.game.stat_named, kind.stats), self._own("types")
        needed = [name for name in self.game.stat_named if all(name in other.stats for other in own if other.stats)]
        if kind.name not in self.own.types and (missing := [name for name in needed if name not in stats]):
            if own or not stats:
                raise Refusal(f'Its stats lack {listed(missing, "and")}. Write "-" for one that it does not have.')
        if kind.most is not None and kind.most < 0:
            raise Refusal("most cannot be below 0.")
        roles = {fold(other.role): other.role for other in own}
        return replace(
            kind,
            role=roles.get(fold(kind.role), clean(kind.role)),
            stats=stats,
            gangs=tuple(map(self._gang_type, kind.gangs)),
            keywords=_words(kind.keywords),
            gear=tuple(_spelt("item", name, self.book.gear) for name in _words(kind.gear)),
            traits=tuple(_spelt("trait", name, self.book.traits) for name in _words(kind.traits)),
        )

    def _row(self, row: Row, old: Table | None) -> Row:
        if not (name := clean(row.name)):
            raise Refusal("It needs a name.")
        like = old.rows if old else ()
        self._needs_facts(row, like, "row of this table")
        if like and all(other.trait for other in like) and not row.trait:
            raise Refusal("Every row of this table needs a trait.")
        if row.does and not (deeds := [other.does for other in like if other.does]):
            raise Refusal("`does` is read only by the game's own tables that have it. Say it in the text.")
        return replace(
            self._with_facts("rows", row),
            name=name,
            text=" ".join(row.text.split()),
            trait=row.trait and _spelt("trait", row.trait, self.book.traits),
            does=row.does and _spelt("`does`", row.does, dict.fromkeys(deeds)),
        )

    def _table(self, table: Table) -> Table:
        if len(table.rows) > MOST_ROWS:
            raise Refusal(f"It has {len(table.rows)} rows. The limit is {MOST_ROWS}.")
        old, rows = self.own.tables.get(table.name), []
        for number, row in enumerate(table.rows, 1):
            with about(f'row {number} ("{row.name[:60]}")'):
                rows.append(self._row(row, old))
        return replace(table, rows=tuple(rows))

    def _draw(self, draw: Draw, taken: Collection[str]) -> Draw:
        step = draw.step.lower()
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,29}", step) or step.endswith("-roll") or step in taken:
            raise Refusal(f'"{draw.step[:40]}" cannot be a step. Give one word that is not in use, such as weather.')
        table = self.book.tables[_spelt("table", draw.table, self.book.tables)]
        for row in table.rows:
            if fold(row.name) in ("roll", "none"):
                raise Refusal(f'A theatre\'s table cannot have a row called "{row.name}", which is an answer already.')
        return replace(draw, step=step, table=table.name)

    def _theatre(self, theatre: Theatre) -> Theatre:
        draws: list[Draw] = []
        for draw in theatre.draws:
            draws.append(self._draw(draw, ("name", *EVERYWHERE, *(other.step for other in draws))))
        traits = tuple(_spelt("trait", name, self.book.traits) for name in _words(theatre.traits))
        return replace(theatre, traits=traits, draws=tuple(draws))
