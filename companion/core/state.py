"""What a campaign is at one moment. Every struct is frozen, and only `evolve` makes a new state."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from companion.core.errors import Impossible

Id = str
Fact = int | str | tuple[str, ...]
Span = Literal["phase", "turn", "own-turn", "round", "battle"]
GONE = ("dead", "left")
CONDITION = "condition"


class Data(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Strict, immutable data: the base of all that a log or a TOML file holds."""


class Named(Data, frozen=True, kw_only=True):
    """Something with a name. `facts` holds what only its own game's procedures read."""

    name: str
    facts: dict[str, Fact] = {}

    def fact(self, key: str) -> str:
        return str(self.facts.get(key, ""))

    def number(self, key: str, default: int = 0) -> int:
        found = self.facts.get(key, default)
        return found if isinstance(found, int) else default

    def names(self, key: str) -> tuple[str, ...]:
        found = self.facts.get(key, ())
        return found if isinstance(found, tuple) else (str(found),)


class Change(Data, frozen=True, kw_only=True):
    """One number that an effect moves.

    `on` says what `stat` names: a characteristic of the figure, one of its weapons', or a roll.
    `by` improves it (negative worsens), counting from `start` if it is `-`. `to` replaces it, and
    `best` does so only if that is better. It applies to figures with any keyword in `who` and none in
    `unless`, to weapons and rolls with every word in `when`, and to printed values in `printed`.
    """

    stat: str
    by: int = 0
    to: str = ""
    best: str = ""
    start: str = ""
    on: Literal["figure", "weapon", "roll"] = "figure"
    who: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    printed: tuple[int, int] | None = None
    low: int | None = None
    high: int | None = None


class Effect(Named, frozen=True, kw_only=True):
    """A trait or a rule in force: a mutation, an injury, a condition, a god's favour, an Affliction.

    It reaches everything under its holder. It ends with `until`, if that is given. `brief`, or else
    `text`, is brought up in the `phases` named, with the action line `offer`: only in `rounds`, if they
    are given, and only in its gang's turn for a phase such as `own Command`.
    `once` gives it a tick box that clears with that span. It lends `keywords`, and adds `cost`.
    """

    id: Id = ""
    kind: str = ""
    text: str = ""
    brief: str = ""
    changes: tuple[Change, ...] = ()
    keywords: tuple[str, ...] = ()
    until: Span | None = None
    phases: tuple[str, ...] = ()
    rounds: tuple[int, ...] = ()
    offer: str = ""
    once: Span | None = None
    cost: int = 0


class Mode(Named, frozen=True, kw_only=True):
    """One way to use a weapon."""

    stats: dict[str, str] = {}
    traits: tuple[str, ...] = ()


class Gear(Mode, frozen=True, kw_only=True):
    """An item, with the price that was paid for it. `modes` are a weapon's further profiles."""

    id: Id = ""
    kind: str = ""
    cost: int = 0
    modes: tuple[Mode, ...] = ()
    changes: tuple[Change, ...] = ()


class Holder(Named, frozen=True, kw_only=True, tag_field="is"):
    """What gangs, units, models and battles share, so that the same events serve them all."""

    id: Id
    type: str = ""
    fate: str = ""
    cost: int = 0
    keywords: tuple[str, ...] = ()
    stats: dict[str, str] = {}
    counters: dict[str, int] = {}
    gear: tuple[Gear, ...] = ()
    effects: tuple[Effect, ...] = ()

    @property
    def alive(self) -> bool:
        return self.fate not in GONE

    def count(self, key: str) -> int:
        return self.counters.get(key, 0)

    def effect(self, name: str) -> Effect | None:
        for effect in self.effects:
            if effect.name == name:
                return effect
        return None

    def of_kind(self, kind: str) -> list[Effect]:
        return [effect for effect in self.effects if effect.kind == kind]

    @property
    def own_value(self) -> int:
        """Its cost, with its own gear and effects."""
        value = self.cost
        for item in self.gear:
            value += item.cost
        for effect in self.effects:
            value += effect.cost
        return value


class Model(Holder, frozen=True, kw_only=True, tag="model"):
    """One model of a squad. Its `stats` override the unit's. Its id is the unit's, a slash and a label."""

    @property
    def status(self) -> str:
        return self.fate or ("out" if self.count("misses") else "ready")


class Unit(Holder, frozen=True, kw_only=True, tag="unit"):
    """A lone fighter or vehicle, or a squad of `models` that each have the unit's cost and gear."""

    gang: Id
    models: tuple[Model, ...] = ()

    @property
    def figures(self) -> "list[Unit | Model]":
        """The living models, or the unit itself if it is a lone one."""
        if self.fate in GONE:
            return []
        return [model for model in self.models if model.fate not in GONE] if self.models else [self]

    @property
    def alive(self) -> bool:
        return self.fate not in GONE and (not self.models or any(model.alive for model in self.models))

    @property
    def status(self) -> str:
        if self.fate or not self.alive:
            return self.fate or "dead"
        absent = self.count("misses") or all(figure.count("misses") for figure in self.figures)
        return "out" if absent else "ready"

    @property
    def value(self) -> int:
        if not self.models:
            return self.own_value if self.alive else 0
        models = self.figures
        return len(models) * self.own_value + sum([model.own_value for model in models])


Figure = Unit | Model


class Gang(Holder, frozen=True, kw_only=True, tag="gang"):
    """A gang, warband or army. Its `gear` is the stash, and `battle` is its latest."""

    battle: Id = ""
    allowed: tuple[str, ...] = ()


class Battle(Holder, frozen=True, kw_only=True, tag="battle"):
    """A battle, kept until its gangs start their next. Its `effects` reach every gang in it.

    Its counters are tallies about gangs and figures, such as wounds lost and kills.
    """

    gangs: tuple[Id, ...]
    crew: tuple[Id, ...] = ()
    round: int = 1
    turn: int = 0
    phase: int = 0

    @property
    def open(self) -> bool:
        return not self.fate

    def tally(self, what: str, who: Id, span: Span = "battle") -> int:
        return self.counters.get(tally_key(what, who, span), 0)

    def standing(self, figure: Figure) -> bool:
        """Whether the figure, or any model of the squad, took part and has not been taken out."""
        if isinstance(figure, Unit) and figure.models:
            return any(self.standing(model) for model in figure.figures)
        id = figure.id
        return id.partition("/")[0] in self.crew and not (self.tally("down", id) or self.tally("absent", id))

    @property
    def sides(self) -> tuple[Id, ...]:
        """The gangs in the order of their turns. An opponent that is not tracked is an empty id."""
        sides, first = self.gangs if len(self.gangs) > 1 else (*self.gangs, ""), self.number("first")
        return sides[first:] + sides[:first]

    @property
    def side(self) -> Id:
        """Whose turn it is."""
        return self.sides[self.turn]

    def result(self, gang: Id) -> str:
        """`won`, `lost` or `draw`, once the battle has ended."""
        return self.fact(f"result:{gang}")


def tally_key(what: str, who: Id, span: Span = "battle") -> str:
    return f"{what}:{who}" if span == "battle" else f"{what}:{who}@{span}"


class Todo(Named, frozen=True, kw_only=True):
    """A roll or choice that is due, with the action that settles it and the answers it starts from.

    An `owed` one refuses the next battle, an `offered` one lapses then, and one that `waits` stays.
    The list is walked by `order`.
    """

    id: Id = ""
    gang: Id = ""
    verb: str = ""
    subject: Id = ""
    given: dict[str, str] = {}
    kind: Literal["owed", "offered", "waits"] = "owed"
    order: int = 0


class Campaign(Data, frozen=True, kw_only=True):
    """`house` holds the text of each house rules file in force, by its name.

    `present` lists the units that are not gone, since an old campaign has far more that are.
    """

    options: dict[str, str] = {}
    house: dict[str, str] = {}
    gangs: dict[Id, Gang] = {}
    units: dict[Id, Unit] = {}
    battles: dict[Id, Battle] = {}
    todos: tuple[Todo, ...] = ()
    present: tuple[Id, ...] = ()

    def roster(self, gang: Id) -> list[Unit]:
        """The gang's living units."""
        return [u for u in map(self.units.__getitem__, self.present) if u.gang == gang and u.alive]

    def last_battle(self, gang: Id) -> Battle | None:
        """The battle that the gang is fighting, or else the one it fought last."""
        return self.battles.get(self.gangs[gang].battle)

    def open_battle(self, gang: Id) -> Battle | None:
        battle = self.battles.get(self.gangs[gang].battle)
        return battle if battle and not battle.fate else None

    def unit_of(self, figure: Id) -> Unit:
        """The unit with this id, or the unit of the model with it."""
        if unit := self.units.get(figure.partition("/")[0]):
            return unit
        raise Impossible("It needs a unit that is not in the campaign.")

    def figure(self, id: Id) -> Figure:
        unit = self.unit_of(id)
        if unit.id == id:
            return unit
        for model in unit.models:
            if model.id == id:
                return model
        raise Impossible(f"It needs a model that {unit.name} does not have.")

    def holder(self, id: Id) -> Holder:
        return self.gangs.get(id) or self.battles.get(id) or self.figure(id)

    def name_of(self, holder: Holder) -> str:
        """A model is named with its unit."""
        return f"{self.unit_of(holder.id).name} ({holder.name})" if isinstance(holder, Model) else holder.name

    def holders(self, gang: Id) -> Iterator[Holder]:
        """The gang, and each of its living units and their models."""
        yield self.gangs[gang]
        for unit in self.roster(gang):
            yield unit
            yield from unit.models
