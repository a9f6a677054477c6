"""Tests against a characteristic."""

from collections.abc import Sequence

from companion.core.actions import Action, on_unit
from companion.core.cards import Card
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Modifier, Roll, check
from companion.core.state import Unit
from companion.core.steps import Procedure, number, one_of
from rulesets.common.skirmish import Skirmish

MENTAL, BODILY, SKILLS = ("Ld", "Cl", "Wil", "Int"), ("S", "T"), ("WS", "BS", "I")
TESTS = "Characteristic tests"


def test_of(
    card: Card, stat: str, name: str, ask: str, modifiers: Sequence[Modifier] = (), rule: str = TESTS
) -> Roll[bool]:
    if not (need := card.number(stat)):
        raise Refusal(f"{card.unit.name} has no {stat} to test.")
    dice, bonuses = "2D6" if stat in MENTAL else "D6", [*modifiers, *card.modifiers(stat)]
    return check(name, ask, dice, need, under=stat in BODILY, modifiers=bonuses, rule=rule)


def passes(
    card: Card, stat: str, name: str, ask: str, modifiers: Sequence[Modifier] = (), rule: str = TESTS
) -> Procedure[bool]:
    """A Spawn rolls no mental tests: it passes Cool and Willpower, and fails the other two."""
    if stat in MENTAL and card.is_a("spawn"):
        return stat in ("Cl", "Wil")
    return (yield from test_of(card, stat, name, ask, modifiers, rule))


def typed_modifier(ask: str = "Any other modifier") -> Procedure[list[Modifier]]:
    """The `modifier` step, for whatever only the players can see."""
    by = yield from number("modifier", ask, 0, -20, 20, quiet=True)
    return [Modifier("typed", by)] * bool(by)


def test(play: Play, unit: Unit) -> Procedure[None]:
    stat = yield from one_of("stat", f"Test which of {unit.name}'s characteristics?", (*MENTAL, *SKILLS, *BODILY))
    bonuses = yield from typed_modifier("Modifier")
    ask = f"{unit.name} tests {stat}"
    passed = yield from passes(play.card(unit), stat, "roll", ask, bonuses)
    play.title(ask)
    play.say("passed" if passed else "failed")


def actions(game: Skirmish) -> list[Action]:
    return [on_unit("test", "Test a characteristic", test, ("stat", "modifier", "roll"), key="y", rule=TESTS)]
