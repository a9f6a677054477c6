"""Which of a unit's models are left, and the characteristics that they give it."""

from collections import Counter

from companion.core.cards import Card
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.ruleset import Ruleset
from companion.core.state import Campaign, Unit
from companion.core.values import NONE, number_in
from rulesets.common.figures import cards_of, survivors


def model_cards(game: Ruleset, campaign: Campaign, unit: Unit) -> list[tuple[Card, int]]:
    """A card for each kind of surviving model, and how many are of that kind."""
    return list(Counter(cards_of(game, campaign, survivors(campaign, unit))).items())


def usual_card(play: Play, unit: Unit) -> Card:
    """The card of the unit's commonest model."""
    return max(model_cards(play.game, play.campaign, unit), key=lambda pair: pair[1])[0]


def toughness_instead(card: Card, stat: str) -> int | None:
    """A model with no Strength or Leadership uses its Toughness, unmodified."""
    return number_in(card.profile.base.get("T", NONE)) if card.stat(stat) == NONE else None


def leadership(game: Ruleset, campaign: Campaign, unit: Unit) -> int:
    """The best among the surviving models (N23), or 0 if none has one that is a number."""
    cards = model_cards(game, campaign, unit)
    return max((card.number("Ld") or toughness_instead(card, "Ld") or 0 for card, _ in cards), default=0)


def needs_leadership(play: Play, unit: Unit) -> int:
    if best := leadership(play.game, play.campaign, unit):
        return best
    raise Refusal(f"{unit.name} has no Leadership to test. Edit its Ld first.")
