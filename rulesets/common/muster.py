"""Founding a gang and recruiting for it."""

from functools import partial
from itertools import count

from msgspec.structs import replace

from companion.core.actions import Action, on_unit
from companion.core.book import UnitType
from companion.core.events import Added, Fielded
from companion.core.names import counted, fold, numbered
from companion.core.play import Play
from companion.core.state import Gang, Model, Unit
from companion.core.steps import UNLISTED, Choose, ChooseMany, Option, Procedure, Typed, number, words
from rulesets.common.kit import CUSTOM, buy_for, price_step, spending, unlisted, ware_option
from rulesets.common.profiles import profile_steps, read_keywords, typed_profile
from rulesets.common.skirmish import Skirmish, over_the_most, rules

MOST_MODELS = 60
# The step that prices a recruit's unlisted item, since `cost` is the recruit's own.
ITEM_COST = "item-cost"


def add_gang(play: Play, name: str, kind: str) -> Gang:
    """Found a gang with the game's starting counters, and make it the acting one."""
    game = rules(play)
    taken = any(fold(gang.name) == fold(name) for gang in play.campaign.gangs.values())
    counters = {counter.key: counter.start for counter in game.gang_counters if counter.start}
    gang = Gang(id=play.new_id("gang"), name=name, type=kind, counters=counters)
    play.emit(Added(gang))
    play.gang_id = gang.id
    play.require(not taken, f"Another {game.gang_noun} is already called {name}.")
    return gang


def found(play: Play) -> Procedure[None]:
    game = rules(play)
    usual = f"{game.gang_noun.capitalize()} {len(play.campaign.gangs) + 1}"
    name = yield from words("name", f"The {game.gang_noun}'s name", usual)
    if kinds := game.gang_types:
        kind = yield from Choose(
            "type", f"What kind of {game.gang_noun}?", {kind: kind for kind in kinds},
            lambda kind: Option(kind, aliases=kinds[kind]), noun=f"{game.gang_noun} type", default=next(iter(kinds)),
        )  # fmt: skip
    else:
        kind = yield from words("type", "Its faction", "", quiet=True)
    add_gang(play, name, kind)
    play.title(f"{name} founded" + (f" ({kind})" if kind else ""))
    yield from game.founded(play) or ()


def unused_name(play: Play, name: str) -> str:
    taken = {fold(unit.name) for unit in play.campaign.units.values() if unit.gang == play.gang_id}
    return numbered(name, taken)


def require_unused(play: Play, name: str, by: Unit | None = None) -> None:
    """No two living units of a gang share a name. `by` is one that is being renamed."""
    taken = any(fold(unit.name) == fold(name) and not (by and by.id == unit.id) for unit in play.roster)
    play.require(not taken, f"{play.gang.name} already has a {play.game.unit_noun} called {name}.")


def new_model(unit: str, label: int | str) -> Model:
    return Model(id=f"{unit}/{label}", name=f"#{label}")


def add_model(play: Play, unit: Unit) -> Model:
    """One more model for a squad, numbered after the rest."""
    ids = {model.id for model in play.now(unit).models}
    model = next(model for n in count(len(ids) + 1) if (model := new_model(unit.id, n)).id not in ids)
    play.emit(Added(model))
    return model


def enlist(play: Play, kind: UnitType, name: str, models: int | None = None) -> Unit:
    """Add a unit with what its type starts with, and pay nothing. With `models`, it is a squad."""
    require_unused(play, name)
    id, keywords = play.new_id("unit"), (*filter(None, [kind.role]), *kind.keywords)
    squad = tuple(new_model(id, n + 1) for n in range(models or 0))
    unit = Unit(
        id=id,
        gang=play.gang.id,
        name=name,
        type=kind.name,
        cost=kind.cost,
        keywords=keywords,
        stats=kind.stats,
        models=squad,
    )
    play.emit(Added(unit))
    for item in kind.gear:
        play.give(unit, play.book.gear[item].at(0))
    for trait in kind.traits:
        play.gain(unit, trait)
    return play.now(unit)


def _unlisted_type(game: Skirmish, name: str) -> UnitType:
    return UnitType(name=name, stats=dict(game.usual_stats), facts={CUSTOM: 1})


def type_step(play: Play) -> Choose[UnitType]:
    game = rules(play)

    def describe(kind: UnitType) -> Option:
        detail = f"{kind.cost} {game.money or game.rating_name}  {kind.role}".strip()
        aliases = (*kind.aliases, *filter(None, [kind.role] if not kind.facts.get("by-name-only") else []))
        return Option(
            kind.name,
            detail,
            aliases,
            game.type_barred(play, kind),
            0 if game.hires(play, kind) else UNLISTED,
            kind.name,
        )

    hint = "For one that is not listed, type its name in full."
    return Choose(
        "type",
        "Recruit",
        play.book.types,
        describe,
        partial(_unlisted_type, game),
        f"{game.unit_noun} type",
        browse=True,
        hint=hint,
    )


def size_barred(kind: UnitType, sizes: tuple[int, int], models: int) -> str:
    low, high = sizes
    shown = f"{low} to {high} models" if low < high else f"{low} models" if low > 1 else "one model"
    return "" if low <= models <= high else f"A unit of {kind.name} has {shown}, not {models}."


def _size(play: Play, kind: UnitType, hint: str, *, quiet: bool) -> Procedure[int | None]:
    game, custom = rules(play), CUSTOM in kind.facts
    sizes = (1, MOST_MODELS) if custom and game.has_squads else game.sizes(kind)
    low, high = sizes or (1, 1)
    hint = f"{low} to {high}" + f", {hint}" * bool(hint)
    models = yield from number("models", "How many models?", low, 1, MOST_MODELS, quiet=quiet or low == high, hint=hint)
    barred = size_barred(kind, (low, high), models)
    play.require(not barred, barred)
    return models if models > 1 or (sizes and not custom) else None


def specify(
    play: Play, step: Choose[UnitType], kind: UnitType, usual_name: str, size_hint: str = "", *, sized: bool = False
) -> Procedure[tuple[UnitType, str, int | None]]:
    """What `enlist` needs of the type that `step` gave. If it is `sized` some other way, its size is not asked."""
    game, custom = rules(play), CUSTOM in kind.facts
    name = yield from words("name", "Name", unused_name(play, usual_name))
    models = yield from _size(play, kind, size_hint, quiet=sized)
    ask = "Cost of each model" if models else "Cost"
    if custom and play.book.types:
        cost = yield from number("cost", ask, hint=f"{step.unknown(kind.name)} One that is not listed needs its cost.")
    else:
        cost = yield from number("cost", ask, kind.cost, quiet=game.has_catalogue or not custom)
    stats = yield from typed_profile(game.stats, kind.stats, f"Profile of {name}", quiet=not custom)
    hint = f"With commas between them. {game.keyword_hint}".strip()
    keywords = yield from Typed("keywords", "Keywords", read_keywords, "", quiet=not custom, hint=hint)
    return replace(kind, cost=cost, stats=stats, keywords=kind.keywords + keywords), name, models


def recruited_title(unit: Unit) -> str:
    what = "" if unit.type == unit.name else unit.type
    if unit.models:
        what = f"{len(unit.figures)} {what}" if what else counted(len(unit.figures), "model")
    return f"{unit.name} recruited" + (f" ({what})" if what else "")


def _hire(play: Play, kind: UnitType, name: str, models: int | None) -> Procedure[Unit]:
    game = rules(play)
    unit = enlist(play, kind, name, models)
    play.subject = unit.id
    play.title(recruited_title(unit))
    barred = over_the_most(play, kind)
    play.require(not barred, barred)
    game.pay(play, kind.cost * (models or 1))
    if battle := play.campaign.open_battle(unit.gang):
        play.emit(Fielded(battle.id, unit.id))
    yield from game.recruited(play, unit, kind) or ()
    return play.now(unit)


def recruit(play: Play) -> Procedure[None]:
    game, step = rules(play), type_step(play)
    if play.book.types:
        kind = yield from step
    else:
        kind = _unlisted_type(game, (yield from words("type", "Its datasheet", "", quiet=True)))
    kind, name, models = yield from specify(play, step, kind, kind.name or game.unit_noun.capitalize())
    with spending(play, name):
        unit = yield from _hire(play, kind, name, models)
        shelf = ChooseMany(
            "gear", f"Gear for {name}", play.book.gear, lambda ware: ware_option(play, unit, ware),
            unlisted if play.book.gear else None, "item", browse=True, repeat=True, most=30,
            quiet=not game.takes_gear(unit),
        )  # fmt: skip
        gear = yield from shelf
        for ware in gear:
            price = (yield from price_step(shelf, ware, ITEM_COST)) if CUSTOM in ware.facts else None
            yield from buy_for(play, unit, ware, price)
    if gear:
        play.say(", ".join(ware.name for ware in gear))


def another(play: Play, like: Unit) -> Procedure[None]:
    """A fresh recruit of the same type, with the same gear at today's prices."""
    game, book = rules(play), play.book
    kind = book.types.get(like.type) or UnitType(
        name=like.type, cost=like.cost, stats=like.stats, keywords=like.keywords
    )
    barred = game.type_barred(play, kind)
    play.require(not barred, barred)
    name = yield from words("name", "Name", unused_name(play, like.type or like.name))
    with spending(play, name):
        unit = yield from _hire(play, kind, name, len(like.figures) if like.models else None)
        if like.facts and like.type not in book.types:
            play.edit(unit, facts=like.facts)
        given = [item.name for item in unit.gear]
        for item in like.gear:
            if item.name in given:
                given.remove(item.name)
            elif item.name in book.gear and not item.facts.get("bound"):
                yield from buy_for(play, unit, book.gear[item.name])
            elif not item.facts.get("bound"):
                play.give(unit, item)
                game.pay(play, item.cost * len(unit.figures))


def actions(game: Skirmish) -> list[Action]:
    steps = ("name", "type", "models", "gear", ITEM_COST, "cost", "keywords", *profile_steps(game.stats))
    return [
        Action("recruit", f"Recruit a {game.unit_noun}", recruit, game.steps("recruit", *steps), "name", key="a"),
        on_unit("another", "Recruit another like this", another, game.steps("recruit", "name"), key="A"),
        Action(
            "gang",
            f"Found a new {game.gang_noun}",
            found,
            game.steps("gang", "name", "type"),
            "name",
            "campaign",
            key="F",
        ),
    ]
