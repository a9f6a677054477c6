"""The changes that a campaign can undergo, and the fold that applies them."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.core.errors import Impossible
from companion.core.state import GONE, Battle, Campaign, Effect, Fact, Gang, Gear, Holder, Id, Model, Todo, Unit

Item = TypeVar("Item", Gear, Effect, Todo, Model)


class _Event(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False, tag_field="e"):
    def apply(self, campaign: Campaign) -> Campaign:
        raise NotImplementedError


class _HolderEvent(_Event, frozen=True):
    """A change to one gang, unit, model or battle."""

    holder: Id

    def changed(self, holder: Holder) -> Holder:
        raise NotImplementedError

    def apply(self, campaign: Campaign) -> Campaign:
        id = self.holder
        if battle := campaign.battles.get(id):
            return replace(campaign, battles=_with(campaign.battles, self.changed(battle)))
        if unit := campaign.units.get(id):
            return _with_unit(campaign, self.changed(unit))
        if gang := campaign.gangs.get(id):
            return replace(campaign, gangs=_with(campaign.gangs, self.changed(gang)))
        model, unit = self.changed(campaign.figure(id)), campaign.unit_of(id)
        return _with_unit(campaign, replace(unit, models=tuple(model if m.id == id else m for m in unit.models)))


def _with(table: dict[Id, Any], *holders: Holder) -> dict[Id, Any]:
    table = table.copy()
    for holder in holders:
        table[holder.id] = holder
    return table


def _with_unit(campaign: Campaign, unit: Holder) -> Campaign:
    was, units = campaign.units.get(unit.id), _with(campaign.units, unit)
    return replace(campaign, units=units) if was and was.fate == unit.fate else _with_units(campaign, units)


def _with_units(campaign: Campaign, units: dict[Id, Unit]) -> Campaign:
    return replace(campaign, units=units, present=tuple([id for id, unit in units.items() if unit.fate not in GONE]))


def _merged(values: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    values = values.copy()
    for key, value in more.items():
        values[key] = value
        if value == "":
            del values[key]
    return values


def _without(items: tuple[Item, ...], id: Id, noun: str) -> tuple[Item, ...]:
    for place, item in enumerate(items):
        if item.id == id:
            return items[:place] + items[place + 1 :]
    raise Impossible(f"It needs {noun} that is not there.")


def _gang(campaign: Campaign, id: Id) -> Gang:
    if id not in campaign.gangs:
        raise Impossible("It needs a gang that is not in the campaign.")
    return campaign.gangs[id]


class Added(_Event, frozen=True, tag="added"):
    """A gang is founded, a unit or model is recruited, or a battle begins."""

    new: Gang | Unit | Model | Battle

    def apply(self, campaign: Campaign) -> Campaign:
        match self.new:
            case Gang() as gang:
                return replace(campaign, gangs=_with(campaign.gangs, gang))
            case Unit() as unit:
                _gang(campaign, unit.gang)
                return _with_unit(campaign, unit)
            case Model() as model:
                squad = campaign.unit_of(model.id)
                return _with_unit(campaign, replace(squad, models=(*squad.models, model)))
            case Battle() as battle:
                gangs = _with(campaign.gangs, *(replace(_gang(campaign, id), battle=battle.id) for id in battle.gangs))
                known = _with(campaign.battles, battle)
                battles = {gang.battle: known[gang.battle] for gang in gangs.values() if gang.battle}
                return replace(campaign, gangs=gangs, battles=battles)


class Removed(_Event, frozen=True, tag="removed"):
    """A unit or model leaves no trace. The dead are not removed: their `fate` is edited."""

    figure: Id

    def apply(self, campaign: Campaign) -> Campaign:
        unit = campaign.unit_of(self.figure)
        if unit.id != self.figure:
            return _with_unit(campaign, replace(unit, models=_without(unit.models, self.figure, "a model")))
        return _with_units(campaign, {id: u for id, u in campaign.units.items() if id != unit.id})


class Edited(_HolderEvent, frozen=True, tag="edited"):
    """Fields are replaced. `stats` and `facts` are merged, and an empty text deletes its key."""

    name: str | None = None
    type: str | None = None
    fate: str | None = None
    cost: int | None = None
    keywords: tuple[str, ...] | None = None
    stats: dict[str, str] = {}
    facts: dict[str, Fact] = {}

    def changed(self, holder: Holder) -> Holder:
        fields: dict[str, object] = {}
        for key in ("name", "type", "fate", "cost", "keywords"):
            if (value := getattr(self, key)) is not None:
                fields[key] = value
        for key in ("stats", "facts"):
            if merged := getattr(self, key):
                fields[key] = _merged(getattr(holder, key), merged)
        return replace(holder, **fields)


class Counted(_HolderEvent, frozen=True, tag="counted"):
    key: str
    by: int

    def changed(self, holder: Holder) -> Holder:
        counters = holder.counters.copy()
        if total := counters.get(self.key, 0) + self.by:
            counters[self.key] = total
        else:
            counters.pop(self.key, None)
        return replace(holder, counters=counters)


class Got(_HolderEvent, frozen=True, tag="got"):
    gear: Gear

    def changed(self, holder: Holder) -> Holder:
        return replace(holder, gear=(*holder.gear, self.gear))


class Dropped(_HolderEvent, frozen=True, tag="dropped"):
    gear: Id

    def changed(self, holder: Holder) -> Holder:
        return replace(holder, gear=_without(holder.gear, self.gear, "an item"))


class Gained(_HolderEvent, frozen=True, tag="gained"):
    effect: Effect

    def changed(self, holder: Holder) -> Holder:
        return replace(holder, effects=(*holder.effects, self.effect))


class Lost(_HolderEvent, frozen=True, tag="lost"):
    effect: Id

    def changed(self, holder: Holder) -> Holder:
        return replace(holder, effects=_without(holder.effects, self.effect, "a trait"))


class Fielded(_HolderEvent, frozen=True, tag="fielded"):
    """A unit joins a battle that has begun."""

    unit: Id

    def changed(self, holder: Holder) -> Holder:
        return replace(holder, crew=(*holder.crew, self.unit)) if isinstance(holder, Battle) else holder


class Clocked(_Event, frozen=True, tag="clocked"):
    """A battle moves on. Tallies kept for a span that has ended are cleared."""

    battle: Id
    round: int
    turn: int
    phase: int

    def apply(self, campaign: Campaign) -> Campaign:
        if (battle := campaign.battles.get(self.battle)) is None:
            raise Impossible("It needs a battle that is not being fought.")
        ended: tuple[str, ...] = ("@phase",)
        if self.round != battle.round:
            ended = ("@phase", "@turn", "@own-turn", "@round")
        elif self.turn != battle.turn:
            ended = ("@phase", "@turn")
        counters = {key: count for key, count in battle.counters.items() if "@" not in key or not key.endswith(ended)}
        moved = replace(battle, round=self.round, turn=self.turn, phase=self.phase, counters=counters)
        return replace(campaign, battles=_with(campaign.battles, moved))


class Owed(_Event, frozen=True, tag="owed"):
    todo: Todo

    def apply(self, campaign: Campaign) -> Campaign:
        _gang(campaign, self.todo.gang)
        return replace(campaign, todos=(*campaign.todos, self.todo))


class Settled(_Event, frozen=True, tag="settled"):
    todo: Id

    def apply(self, campaign: Campaign) -> Campaign:
        return replace(campaign, todos=_without(campaign.todos, self.todo, "a to-do"))


class Allowed(_Event, frozen=True, tag="allowed"):
    """A rule was broken, and the players let it stand. The gang shows the latest dozen, and the log all."""

    gang: Id
    rule: str

    def apply(self, campaign: Campaign) -> Campaign:
        gang = _gang(campaign, self.gang)
        allowed = (*(rule for rule in gang.allowed if rule != self.rule), self.rule)[-12:]
        return replace(campaign, gangs=_with(campaign.gangs, replace(gang, allowed=allowed)))


class Opted(_Event, frozen=True, tag="opted"):
    option: str
    value: str

    def apply(self, campaign: Campaign) -> Campaign:
        return replace(campaign, options={**campaign.options, self.option: self.value})


class Adopted(_Event, frozen=True, tag="adopted"):
    """A house rules file comes into force, in place of any by the same name. No text withdraws it."""

    name: str
    text: str = ""

    def apply(self, campaign: Campaign) -> Campaign:
        others = {name: text for name, text in campaign.house.items() if name != self.name}
        return replace(campaign, house=others | {self.name: self.text} if self.text else others)


Event = (
    Added | Removed | Edited | Counted | Got | Dropped | Gained | Lost
    | Fielded | Clocked | Owed | Settled | Allowed | Opted | Adopted
)  # fmt: skip


def evolve(campaign: Campaign, events: Iterable[Event]) -> Campaign:
    """The campaign after the events. Raises Impossible if one names something that is not there."""
    for event in events:
        campaign = event.apply(campaign)
    return campaign
