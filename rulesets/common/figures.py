"""Picking figures: a model of a squad, an enemy, a crew."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

from companion.core.actions import unit_option
from companion.core.cards import Card
from companion.core.errors import Impossible
from companion.core.events import Fielded
from companion.core.names import stem
from companion.core.play import Play
from companion.core.ruleset import Ruleset
from companion.core.state import Battle, Campaign, Figure, Id, Model, Unit
from companion.core.steps import Choose, Option, Procedure, maybe

# A battle's tallies of those who have left the table without being taken out.
WITHDRAWN, FLED = "withdrawn", "fled"


def by_id(figures: Iterable[Unit]) -> dict[Id, Unit]:
    return {unit.id: unit for unit in figures}


def is_a(unit: Unit, *keywords: str) -> bool:
    """Whether the unit, or any model of it, has one of the keywords or has been lent it."""
    words = unit.keywords
    for holder in with_models(unit):
        words += holder.keywords if holder is not unit else ()
        for effect in holder.effects:
            words += effect.keywords
    return _any_among(keywords, words)


@lru_cache(maxsize=4096)
def _any_among(wanted: tuple[str, ...], words: tuple[str, ...]) -> bool:
    return not set(map(stem, words)).isdisjoint(map(stem, wanted))


def model_option(model: Figure) -> Option:
    """A model is found by its name, its number, its rank or anything that it alone carries."""
    marks = [*filter(None, [model.type]), *(item.name for item in model.gear), *(e.name for e in model.effects)]
    return Option(model.name, ", ".join(marks), (model.id.rpartition("/")[2], *marks))


def plainest(models: Sequence[Figure]) -> list[Figure]:
    """Those that a player would miss least come first."""
    return sorted(models, key=lambda model: (model.own_value, len(model.gear), bool(model.type)), reverse=True)[::-1]


def which_figure(
    unit: Unit, among: Sequence[Figure] | None = None, *, first: Figure | None = None, quiet: bool = False
) -> Procedure[Figure]:
    """The `model` step: one model of a squad, by default the plainest. It is not asked of like models.

    A lone unit is its own figure.
    """
    among = unit.figures if among is None else among
    if not among:
        raise Impossible(f"{unit.name} has no model left for that.")
    if not unit.models:
        return unit
    quiet = quiet or len({model_option(model).detail for model in among}) == 1
    usual = (first or plainest(among)[0]).id
    return (
        yield from Choose(
            "model", f"Which of {unit.name}?", {m.id: m for m in among}, model_option, default=usual, quiet=quiet
        )
    )


def unit_or_model(unit: Unit, *, quiet: bool = True, dead: bool = False) -> Procedure[Figure]:
    """The `model` step, for what applies to the whole unit unless a model is named."""
    models: dict[Id, Model] = {model.id: model for model in unit.models if dead or model.alive}
    model = yield from maybe(
        "model", f"All of {unit.name}, or one model?", models, model_option, "The whole unit", quiet=quiet
    )
    return model or unit


def with_models(unit: Unit) -> tuple[Figure, ...]:
    """All that can hold an effect of the unit's."""
    return (unit, *unit.models)


def fielded(campaign: Campaign, battle: Battle, gang: Id | None = None, *, dead: bool = False) -> list[Unit]:
    """One gang's living units in a battle, or every side's, as they joined it. It reads no unit but those."""
    units = filter(None, map(campaign.units.get, battle.crew))
    return [unit for unit in units if gang in (None, unit.gang) and (dead or unit.alive)]


def crew_of(campaign: Campaign, battle: Battle, gang: Id) -> list[Unit]:
    """As `fielded`, but in the roster's order, which is the order in which a line gives their dice."""
    units = by_id(fielded(campaign, battle, gang))
    return [units[id] for id in campaign.present if id in units]


def crew(play: Play) -> list[Unit]:
    """The acting gang's living units that took part in its latest battle."""
    return crew_of(play.campaign, play.last_battle, play.gang_id)


def take_part(play: Play, unit: Unit) -> None:
    """A unit that acts or suffers was on the table, even if a correction has since left it out of the crew."""
    if unit.id not in (battle := play.last_battle).crew:
        play.require(False, f"{unit.name} is not in the crew.")
        play.emit(Fielded(battle.id, unit.id))
        play.set_tally("absent", unit, 0)


def has_left(battle: Battle, unit: Unit) -> bool:
    return bool(battle.tally(WITHDRAWN, unit.id) or battle.tally(FLED, unit.id))


def is_fighting(battle: Battle, unit: Unit) -> bool:
    return battle.standing(unit) and not has_left(battle, unit)


def on_the_table(play: Play, unit: Unit) -> None:
    """Refuse a unit, of any gang, that is out of the battle that its gang is fighting."""
    with play.acting(unit.gang):
        if not play.battle.standing(unit):
            take_part(play, unit)
            if not play.battle.standing(unit):
                raise Impossible(f"{unit.name} is not on the table.")
        if has_left(play.battle, unit):
            raise Impossible(f"{unit.name} has left, and is not on the table.")


def standing(play: Play, unit: Unit) -> list[Figure]:
    """The unit's figures that took part in the latest battle and were not taken out."""
    return list(filter(play.last_battle.standing, play.now(unit).figures))


def survivors(campaign: Campaign, unit: Unit) -> list[Figure]:
    """The unit's figures that are still in its battle, or all of them between battles."""
    battle = campaign.open_battle(unit.gang)
    return list(filter(battle.standing, unit.figures)) if battle else unit.figures


def cards_of(game: Ruleset, campaign: Campaign, figures: Iterable[Figure]) -> list[Card]:
    """A card for each of one unit's figures. Those that nothing sets apart share one, since a squad may have twenty."""
    cards, plain = list[Card](), None
    for figure in figures:
        marked = figure.stats or figure.gear or figure.effects or figure.keywords or figure.facts
        battle = cards[0].battle if cards else campaign.open_battle(campaign.unit_of(figure.id).gang)
        if marked or (battle and battle.tally("wounds", figure.id)):
            cards.append(Card(game, campaign, figure))
        else:
            cards.append(plain := plain or Card(game, campaign, figure))
    return cards


def enemies(play: Play) -> dict[Id, Unit]:
    """The tracked units of the other gangs in the latest battle."""
    battle = play.last_battle
    if len(battle.gangs) == 1:
        return {}
    return by_id(unit for unit in fielded(play.campaign, battle, dead=True) if unit.gang != play.gang_id)


def culprit_step(play: Play, ask: str, *, quiet: bool = False) -> Choose[Unit | None]:
    """The `by` step: the tracked enemy that did it, if one did."""
    return maybe("by", ask, enemies(play), partial(unit_option, play), "Nobody tracked", noun="enemy", quiet=quiet)
