"""Building a force from the codex, and adding units to it later by the house rule."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.core.actions import Action, between_battles, on_unit
from companion.core.book import UnitType, Ware
from companion.core.errors import Refusal
from companion.core.events import Removed
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import Choose, Option, Procedure, words
from rulesets.common import edits
from rulesets.common.figures import plainest
from rulesets.common.kit import CUSTOM, price_step, unlisted
from rulesets.common.muster import ITEM_COST, add_model, enlist, recruited_title, specify, type_step, unused_name
from rulesets.common.profiles import profile_steps
from rulesets.common.skirmish import Skirmish, is_new
from rulesets.dark_streets import limits, shopping, wargear
from rulesets.dark_streets.codex import is_rank, is_squad, kind_of, picks_of, short_name
from rulesets.dark_streets.force import COURT
from rulesets.dark_streets.purse import funds_text, spend
from rulesets.dark_streets.shopping import Item


def _assign(play: Play, transport: Unit, kind: UnitType) -> Procedure[None]:
    """A dedicated transport belongs to one unit: by default, the first that could have it."""
    among = {unit.id: unit for unit in play.roster if unit.id != transport.id}
    if "capacity" not in kind.facts or not among:
        return
    usual = next(iter(limits.passengers(play, kind) or among.values()))

    def describe(unit: Unit) -> Option:
        barred = limits.passenger_barred(play, unit, kind)
        return Option(unit.name, unit.type, barred=barred, rank=bool(barred))

    squad = yield from Choose("carries", f"Whose {kind.name} is it?", among, describe, noun="unit", default=usual.id)
    play.edit(transport, facts={"carries": squad.id})
    play.say(f"carries {squad.name}")


def _seat_the_court(play: Play, court: Unit, kind: UnitType) -> None:
    """A Court starts with one of each kind of member. `_fill_the_court` seats the rest."""
    members = kind.names("members")
    play.emit(*[Removed(model.id) for model in court.models[len(members) :]])
    for model, name in zip(court.models, members, strict=False):
        wargear.set_rank(play, model, play.book.types[name])


def _fill_the_court(play: Play, court: Unit, kind: UnitType, size: int) -> None:
    """Places for which no member was named go to the cheapest."""
    for rank in sorted((play.book.types[name] for name in kind.names("members")), key=lambda rank: rank.cost):
        while len(play.now(court).models) < size and not limits.rank_barred(play.book, play.now(court), rank):
            wargear.set_rank(play, add_model(play, court), rank)


def _besides_the_first(items: Sequence[Item], members: Sequence[str]) -> list[Item]:
    """A list of a Court's members names the four that it has already, too."""
    return [item for place, item in enumerate(items) if item.name not in members or item in items[:place]]


def _pay_for(play: Play, unit: Unit) -> Procedure[None]:
    unit = play.now(unit)
    play.title(recruited_title(unit))
    yield from spend(play, None, unit.value, unit.name)
    if not is_new(play.gang):
        play.say("house rule: new units")


def _type_step(play: Play) -> Choose[UnitType]:
    step = type_step(play)
    plain = step.describe

    def describe(kind: UnitType) -> Option:
        price = f"{kind.cost} each" if is_squad(kind) else str(kind.cost)
        if kind.name == COURT:
            price = f"{sum(play.book.types[name].cost for name in kind.names('members'))} up"
        return replace(plain(kind), detail=f"{price}, {kind.role}")

    step.describe = describe
    limit = limits.slots_text(play) if is_new(play.gang) else "House rule: a new unit costs its points in Renown"
    step.hint = f"{limit}; {funds_text(play, None)}.\n{step.hint}"
    return step


def recruit(play: Play) -> Procedure[None]:
    kind = yield from (step := _type_step(play))
    if is_rank(kind):
        raise Refusal(limits.type_barred(play, kind))
    if CUSTOM in kind.facts:
        barred = limits.type_barred(play, kind)
        play.require(not barred, barred)
    hint = "" if CUSTOM in kind.facts else f"at {kind.cost} points each. {funds_text(play, None)}."
    kind, name, models = yield from specify(play, step, kind, short_name(kind), hint, sized=kind.name == COURT)
    unit = enlist(play, kind, name, models)
    play.subject = unit.id
    yield from _assign(play, unit, kind)
    if court := kind.name == COURT:
        _seat_the_court(play, unit, kind)
    shelf = shopping.gear_step(play, unit, f"Options for {name}", quiet=kind.most == 1)
    shelf.other = unlisted
    items = yield from shelf
    options = [item for item in items if CUSTOM not in item.facts]
    yield from shopping.outfit(play, unit, _besides_the_first(options, kind.names("members")) if court else options)
    for item in items:
        if isinstance(item, Ware) and CUSTOM in item.facts:
            play.give(plainest(play.now(unit).figures)[0], item.at((yield from price_step(shelf, item, ITEM_COST))))
    if court:
        _fill_the_court(play, unit, kind, models or 0)
    if items:
        play.say(", ".join(item.name for item in items))
    yield from _pay_for(play, unit)


def another(play: Play, like: Unit) -> Procedure[None]:
    """A fresh unit with the same living models, ranks and options."""
    book = play.book
    kind = book.types.get(like.type) or replace(kind_of(book, like), stats=like.stats, keywords=like.keywords)
    barred = limits.type_barred(play, kind)
    play.require(not barred, barred)
    name = yield from words("name", "Name", unused_name(play, short_name(kind)))
    old = [model for model in like.models if model.alive]
    unit = enlist(play, kind, name, max(len(old), kind.number("fewest")) if old else None)
    yield from _assign(play, unit, kind)
    pairs = list(zip(old, unit.models, strict=False))
    for model, copy in pairs:
        if rank := book.types.get(model.type):
            play.require(not (barred := limits.needs_the_roll(play, rank)), barred)
            wargear.set_rank(play, copy, rank)
    for spare in unit.models[len(old) :] if kind.name == COURT else ():
        wargear.set_rank(play, spare, book.types[kind.names("members")[-1]])
    wargear.carry_over(play, unit, picks_of(like))
    for model, copy in pairs:
        wargear.carry_over(play, copy, picks_of(model))
    yield from _pay_for(play, unit)


def actions(game: Skirmish) -> list[Action]:
    steps = ("name", "type", "models", "carries", "gear", ITEM_COST, "cost", "keywords", *profile_steps(game.stats))
    return [
        Action("recruit", "Recruit a unit", recruit, steps, "name", key="a", when=between_battles),
        on_unit("another", "Recruit another like this", another, ("name", "carries"), key="A", when=between_battles),
        on_unit("dismiss", "Dismiss", edits.dismiss, ("model",), dead=True),
    ]
