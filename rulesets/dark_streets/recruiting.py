"""Building a force from the codex, and adding units to it later by the house rule."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.core.actions import Action, between_battles, on_unit
from companion.core.book import UnitType
from companion.core.errors import Refusal
from companion.core.events import Removed
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import Choose, Option, Procedure, Typed, number, words
from rulesets.common import edits
from rulesets.common.kit import CUSTOM
from rulesets.common.muster import MOST_MODELS, add_model, enlist, type_step, unused_name
from rulesets.common.profiles import profile_steps, read_keywords, typed_profile
from rulesets.common.skirmish import Skirmish, is_new
from rulesets.dark_streets import limits, shopping, wargear
from rulesets.dark_streets.codex import is_rank, is_squad, kind_of, picks_of, short_name
from rulesets.dark_streets.force import COURT
from rulesets.dark_streets.purse import funds_text, spend
from rulesets.dark_streets.shopping import Item


def _size(play: Play, kind: UnitType) -> Procedure[int | None]:
    low, high, custom = kind.number("fewest", 1), kind.number("largest", 1), CUSTOM in kind.facts
    quiet = kind.name == COURT or not (custom or is_squad(kind))
    hint = "" if quiet or custom else f"{low} to {high}, at {kind.cost} points each. {funds_text(play, None)}."
    models = yield from number("models", "How many models?", low, 1, MOST_MODELS, quiet=quiet, hint=hint)
    barred = "" if custom else limits.size_barred(kind, models)
    play.require(not barred, barred)
    return models if models > 1 or is_squad(kind) else None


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
    kind = unit.type if unit.type != unit.name else "models" * bool(unit.models)
    what = f"{len(unit.figures)} {kind}" if unit.models else kind
    play.title(f"{unit.name} recruited" + (f" ({what})" if what else ""))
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
    if custom := CUSTOM in kind.facts:
        barred = limits.type_barred(play, kind)
        play.require(not barred, barred)
    name = yield from words("name", "Name", unused_name(play, short_name(kind)))
    models = yield from _size(play, kind)
    hint = f"{step.unknown(kind.name)} One that is not listed needs its cost." if custom else ""
    cost = yield from number(
        "cost", "Points for each model", None if custom else kind.cost, quiet=not custom, hint=hint
    )
    stats = yield from typed_profile(play.game.stats, kind.stats, f"Profile of {name}", quiet=not custom)
    hint = "With commas between them. A slot, such as Troops, is one."
    keywords = yield from Typed("keywords", "Keywords", read_keywords, "", quiet=not custom, hint=hint)
    unit = enlist(play, replace(kind, cost=cost, stats=stats, keywords=kind.keywords + keywords), name, models)
    play.subject = unit.id
    yield from _assign(play, unit, kind)
    if court := kind.name == COURT:
        _seat_the_court(play, unit, kind)
    items = yield from shopping.gear_step(play, unit, f"Options for {name}", quiet=kind.most == 1)
    yield from shopping.outfit(play, unit, _besides_the_first(items, kind.names("members")) if court else items)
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
    steps = ("name", "type", "models", "carries", "gear", "cost", "keywords", *profile_steps(game.stats))
    return [
        Action("recruit", "Recruit a unit", recruit, steps, "name", key="a", when=between_battles),
        on_unit("another", "Recruit another like this", another, ("name", "carries"), key="A", when=between_battles),
        on_unit("dismiss", "Dismiss", edits.dismiss, ("model",), dead=True),
    ]
