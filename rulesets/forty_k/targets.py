"""The unit that is attacked: who takes the first wound, and the saves that it has."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.core.cards import Card
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Modifier
from companion.core.state import Figure
from companion.core.steps import Option, Procedure, number
from companion.core.values import number_in
from rulesets.common.attack import TYPED, commonest, who_suffers_first
from rulesets.common.casualties import next_to_suffer
from rulesets.common.muster import MOST_MODELS
from rulesets.forty_k.damage import Track, shrug, track_of
from rulesets.forty_k.field import on_the_table
from rulesets.forty_k.volleys import Defence

COVERS = {
    "none": Option("none"),
    "partial": Option("partial", "Light Cover: +1 to armour saves", ("light",)),
    "dense": Option("dense", "Dense Cover: -1 to hit"),
    "heavy": Option("heavy", "Heavy Cover: +1 to armour saves in melee"),
    "full": Option("full", "Light, Dense and Heavy Cover"),
}


class Target(NamedTuple):
    """`card` is the model that takes the first wound. `size` is 0 if nobody has said."""

    card: Card
    figures: Sequence[Figure]
    track: Track
    size: int
    toughness: int
    mixed: bool


def target_of(play: Play, card: Card) -> Procedure[Target]:
    if card.unit.id == TYPED:
        wounds, hint = card.number("W", 1), "With 0, casualties are not capped and Blast is not applied."
        size = yield from number("size", "Models in the target", int(wounds > 3), 0, MOST_MODELS, quiet=True, hint=hint)
        return Target(card, (), Track([wounds] * (size or MOST_MODELS)), size, _toughness([card]), False)
    if card.battle:
        with play.acting(card.unit.gang):
            on_the_table(play, card.unit)
    figures = next_to_suffer(play, card.unit) if card.battle else card.unit.figures
    if card.unit.models:
        figures = yield from who_suffers_first(card.unit, figures, "model")
    cards = [Card(play.game, play.campaign, figure) for figure in figures]
    mixed = len({(card.stat("Sv"), card.stat("Inv")) for card in cards}) > 1
    return Target(cards[0], figures, track_of(cards), len(figures), _toughness(cards), mixed)


def _toughness(cards: Sequence[Card]) -> int:
    if not (toughness := commonest(cards, "T")):
        raise Refusal(f"An attack needs a number for the Toughness of {cards[0].unit.name}.")
    return toughness


def rerolled(card: Card, roll: str, when: Sequence[str], typed: Sequence[str] = ()) -> tuple[str, bool]:
    """The reason for a re-roll, and whether it is only of 1s."""
    ruled = card.ruled(roll, *when)
    if every := ruled.get("reroll", "typed" * (f"{roll}s" in typed)):
        return every, False
    return ruled.get("reroll ones", "typed" * (f"{roll}-ones" in typed)), True


def defence_of(target: Target, cover: str, when: Sequence[str]) -> Procedure[Defence]:
    """A Daemonic save is a pair, for melee and for shooting, and nothing modifies it."""
    card, melee = target.card, "melee" in when
    daemonic = card.stat("Sv").split("/")
    why = "".join(f" ({reason})" for reason, _ in card.profile.why.get("Inv", ()))
    saves = {f"Invulnerable save{why}": card.number("Inv")}
    if len(daemonic) == 2:
        saves["Daemonic save"] = number_in(daemonic[not melee]) or 0
    kind, word = ("Heavy Cover", "heavy") if melee else ("Light Cover", "partial")
    bonus = [Modifier(kind, 1)] * (cover in (word, "full"))
    return Defence(
        target.toughness, number_in(card.stat("Sv")), (*bonus, *card.modifiers("save", *when)),
        tuple((name, need) for name, need in saves.items() if need), rerolled(card, "save", when),
        (yield from shrug(card)),
    )  # fmt: skip
