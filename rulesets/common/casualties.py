"""Wounds, conditions, figures going out of action, and the credit for it."""

from collections.abc import Iterable, Sequence
from functools import partial

from companion.core.actions import Action, on_unit
from companion.core.book import Trait
from companion.core.errors import Impossible, Refusal
from companion.core.names import counted, stem
from companion.core.play import Play
from companion.core.state import CONDITION, Campaign, Figure, Id, Unit
from companion.core.steps import Choose, ChooseMany, Option, Procedure, maybe, number
from rulesets.common.figures import (
    culprit_step,
    is_fighting,
    model_option,
    plainest,
    standing,
    take_part,
    unit_or_model,
    which_figure,
)
from rulesets.common.skirmish import Skirmish, rules
from rulesets.common.when import deployed, in_play


def immunity(play: Play, figure: Figure, condition: str) -> str:
    """What keeps a condition off a figure: its own keyword `no <condition>`, or an effect that lends it."""
    card, word = play.card(figure), f"no {condition}"
    if not card.is_a(word):
        return ""
    return next((e.name for e in card.effects if stem(word) in map(stem, e.keywords)), card.unit.type)


def afflict(play: Play, figure: Figure, condition: str) -> bool:
    """Give a condition, and end those that its fact `ends` lists. False if the figure is immune."""
    if reason := immunity(play, figure, condition):
        play.say(f"{play.campaign.name_of(figure)} cannot be {condition} ({reason})")
        return False
    trait, before = play.book.traits[condition], play.now(figure)
    for other in trait.names("ends"):
        play.lose(figure, other)
    if not play.now(figure).effect(trait.name):
        play.gain(figure, trait, until=trait.until or "battle")
    rules(play).afflicted(play, before)
    return True


def toggle(condition: str, play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    by_model = play.book.traits[condition].facts.get("by-model")
    figure = yield from (which_figure(unit, standing(play, unit)) if by_model else unit_or_model(unit))
    name = play.campaign.name_of(figure)
    if play.lose(figure, condition):
        play.title(f"{name} is no longer {condition}")
        if then := play.book.traits[condition].fact("then"):
            afflict(play, figure, then)
            play.say(then)
        rules(play).afflicted(play, figure)
    elif reason := immunity(play, figure, condition):
        raise Refusal(f"{name} cannot be {condition} ({reason}).")
    else:
        play.title(f"{name} is {condition}")
        afflict(play, figure, condition)


def quick_condition(verb: str, condition: str, key: str = "") -> Action:
    """An action of its own for a condition that comes up all the time."""
    return on_unit(
        verb,
        f"{condition}, or no longer",
        partial(toggle, condition),
        ("model",),
        key=key,
        when=in_play,
        rule=condition,
    )


def condition(play: Play, unit: Unit) -> Procedure[None]:
    def describe(trait: Trait) -> Option:
        return Option(
            trait.name, ("(end it) " if unit.effect(trait.name) else "") + trait.text, trait.aliases, page=trait.name
        )

    conditions = {name: trait for name, trait in play.book.traits.items() if trait.kind == CONDITION}
    chosen = yield from Choose("name", f"{unit.name}: which condition?", conditions, describe, noun=CONDITION)
    yield from toggle(chosen.name, play, unit)


def credit(play: Play, unit: Unit, rank: str = "", victim: Figure | None = None) -> Procedure[None]:
    """Give a unit a kill, whichever gang is acting."""
    with play.acting(unit.gang):
        play.tally("kills", unit)
        play.count(unit, "kills", 1)
        yield from rules(play).killed(play, play.now(unit), rank, victim) or ()


def take_out(play: Play, figure: Figure, by: Unit | None = None) -> Procedure[None]:
    """Put a figure out of action, whichever gang is acting, and credit whoever did it."""
    game, card = rules(play), play.card(figure)
    with play.acting(card.unit.gang):
        play.tally("down", figure)
        play.tally("losses", card.unit, span="turn")
        play.tally("losses", card.unit, span="phase")
        if by:
            play.edit(play.last_battle, facts={f"by:{figure.id}": by.id})
        for effect in card.figure.of_kind(CONDITION):
            play.lose(figure, effect)
    if by and by.alive:
        yield from credit(play, by, next((rank for rank in game.victims if card.is_a(rank)), ""), card.figure)
    with play.acting(card.unit.gang):
        yield from game.fell(play, play.now(figure), by) or ()


def lose_wounds(play: Play, shares: Iterable[tuple[Figure, int]], by: Unit | None = None) -> Procedure[None]:
    """Take wounds off figures of one unit, whichever gang is acting. A figure's last one may take it out."""
    out, place = list[Figure](), len(play.said)
    for figure, wounds in (share for share in shares if share[1] > 0):
        card = play.card(figure)
        with play.acting(card.unit.gang):
            play.tally("wounds", figure, min(wounds, card.wounds_left))
            falls = wounds >= card.wounds_left and rules(play).out_of_wounds(play, card.figure)
        if falls:
            out.append(figure)
            yield from take_out(play, figure, by)
    if out:
        unit = play.campaign.unit_of(out[0].id)
        models = f" ({', '.join(figure.name for figure in out)})" if unit.models else ""
        # Who fell is said ahead of what came of it.
        play.said.insert(place, f"{unit.name}{models}: {play.game.down_name.lower()}")


def next_to_suffer(play: Play, unit: Unit) -> list[Figure]:
    """A squad's standing models in the order that they take wounds: the hurt first, then the plainest."""
    with play.acting(unit.gang):
        battle = play.last_battle
        return sorted(plainest(standing(play, unit)), key=lambda figure: -battle.tally("wounds", figure.id))


def _on_table(play: Play, unit: Unit) -> list[Figure]:
    take_part(play, unit)
    if not (figures := next_to_suffer(play, unit)):
        raise Impossible(f"{unit.name} is already {play.game.down_name.lower()}.")
    return figures


def wound(play: Play, unit: Unit) -> Procedure[None]:
    play.battle  # noqa: B018
    figures = _on_table(play, unit)
    figure = yield from which_figure(unit, figures, first=figures[0])
    wounds = yield from number("wounds", "How many wounds?", 1, 1, 99, quiet=True)
    play.title(f"{play.campaign.name_of(figure)} loses {counted(wounds, 'wound')}")
    yield from lose_wounds(play, [(figure, wounds)])


def heal(play: Play, unit: Unit) -> Procedure[None]:
    hurt = [figure for figure in standing(play, unit) if play.battle.tally("wounds", figure.id)]
    if not hurt:
        raise Impossible(f"{unit.name} has no lost wound to regain.")
    figure = yield from which_figure(unit, hurt)
    play.title(f"{play.campaign.name_of(figure)} regains a wound")
    play.tally("wounds", figure, -1)


def down(play: Play, unit: Unit) -> Procedure[None]:
    fallen: Sequence[Figure] = _on_table(play, unit)
    if unit.models:
        among = {figure.id: figure for figure in fallen}
        named = yield from ChooseMany("model", f"Which of {unit.name}?", among, model_option, quiet=True)
        usual, left = len(named) or 1, len(fallen)
        count = yield from number("models", f"How many of {unit.name}?", usual, 1, quiet=bool(named) or left == 1)
        if count > left:
            raise Impossible(f"{unit.name} has only {counted(left, 'model')} on the table.")
        fallen = [*named, *(figure for figure in fallen if figure not in named)][: max(count, len(named))]
    elif (yield from number("models", "How many?", 1, 1, quiet=True)) > 1:
        raise Impossible(f"{unit.name} is only one model.")
    by = yield from culprit_step(play, "Taken out by", quiet=bool(unit.models))
    who = f"{unit.name}: {counted(len(fallen), 'model')}" if unit.models else f"{unit.name}:"
    play.title(f"{who} {play.game.down_name.lower()}" + (f", by {by.name}" if by else ""))
    for figure in fallen:
        yield from take_out(play, figure, by)


def victims_rank(play: Play, unit: Unit) -> Procedure[str]:
    """The `victim` step, for an enemy that is not tracked."""
    known, ask = rules(play).victims, f"Whom did {unit.name} take out?"
    ranks = {rank: rank for rank in known or ("leader", "champion")}
    rank = yield from maybe(
        "victim", ask, ranks, lambda rank: Option(rank.capitalize()), "Anyone else", quiet=not known
    )
    return rank or ""


def kill(play: Play, unit: Unit) -> Procedure[None]:
    take_part(play, unit)
    rank = yield from victims_rank(play, unit)
    play.title(f"{unit.name} takes out an enemy {rank}".strip())
    yield from credit(play, unit, rank)


def _could_fall(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    """A casualty can still be entered once the battle has ended."""
    battle = campaign.last_battle(gang)
    return bool(battle and unit and is_fighting(battle, unit))


def could_kill(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    """Once the battle has ended, a kill can be entered for anyone who took part."""
    battle = campaign.last_battle(gang)
    return bool(battle and unit and (is_fighting(battle, unit) if battle.open else unit.id in battle.crew))


def _is_hurt(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and unit and any(battle.tally("wounds", f.id) and battle.standing(f) for f in unit.figures))


def actions(game: Skirmish) -> list[Action]:
    falling, here = game.steps("down"), deployed(game)
    return [
        on_unit("wound", "Lose a wound", wound, ("model", "wounds", *falling), key="w", when=here),
        on_unit("heal", "Regain a wound", heal, ("model",), key="W", when=lambda *at: here(*at) and _is_hurt(*at)),
        on_unit("down", game.down_name, down, ("models", "model", "by", *falling), key="o", when=_could_fall),
        on_unit("kill", "Credit a kill", kill, ("victim", *falling), key="k", when=could_kill),
        on_unit("condition", "Set or end a condition", condition, ("name", "model"), key="P", when=here),
    ]
