"""Advance and charge rolls."""

from companion.core.actions import Action, on_unit
from companion.core.cards import Card
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Roll, Throw, total
from companion.core.state import Unit
from companion.core.steps import Procedure, number
from companion.core.values import NONE, inches, parse_value
from rulesets.forty_k.field import ADVANCED, ARRIVED, is_deployed, on_the_table
from rulesets.forty_k.models import usual_card

ADVANCE_STEPS = ("fixed", "move", "roll")
CHARGE_STEPS = ("distance", "roll")


def _move(card: Card) -> Procedure[int | None]:
    """The most that the unit can move, if that is known. Dice stop at 0 (N20)."""
    move = parse_value(card.stat("M"))
    if move is None or move.dice is None:
        return move.numbers[-1] if move else None
    return (yield from total("move", f"{card.unit.name}'s Move", str(move).rstrip('"'), label=inches, floor=0))


def roll_advance(card: Card) -> Procedure[str]:
    """A modified roll stops at 1, and an Advance with no roll takes no modifier (N15)."""
    extra = yield from number("fixed", "Inches that it adds without rolling", 0, 0, 99, quiet=True)
    move = yield from _move(card)

    def label(extra: int) -> str:
        return f'+{extra}"' if move is None else f'{move + extra}" (+{extra})'

    if not extra:
        ask, modifiers = f"{card.unit.name} Advances", card.modifiers("advance")
        extra = yield from total("roll", ask, "D6", label=label, modifiers=modifiers, floor=1, rule="Advance")
    return label(extra)


def roll_charge(card: Card, warning: str = "") -> Procedure[str]:
    hint = f'Targets are declared within 12". With 0, just the total is given. {warning}'.strip()
    need = yield from number("distance", "Inches that it must move to engage", 0, 0, 12, hint=hint)

    def read(throw: Throw) -> str:
        return inches(throw.total) if not need else "the charge is made" if throw.total >= need else "the charge fails"

    return (
        yield from Roll(
            "roll", f"{card.unit.name} charges", "2D6", read, modifiers=card.modifiers("charge"),
            need=f"{need}+" if need else "", floor=1, hint=warning, rule="Charge",
        )
    )  # fmt: skip


def advance(play: Play, unit: Unit) -> Procedure[None]:
    battle, card = on_the_table(play, unit), usual_card(play, unit)
    if card.stat("M") == NONE:
        raise Refusal(f"{unit.name} has no Move, so it cannot Advance.")
    play.title(f"{unit.name} Advances")
    play.say((yield from roll_advance(card)))
    if battle.tally(ARRIVED, unit.id, "turn"):
        play.say("a unit cannot move in the turn that it arrives")
    play.set_tally(ADVANCED, unit, 1, "turn")


def charge(play: Play, unit: Unit) -> Procedure[None]:
    # Only a warning, since "this turn" is stale when the tracker is not kept up.
    advanced = on_the_table(play, unit).tally(ADVANCED, unit.id, "turn")
    warning = "A unit that Advanced this turn cannot charge." if advanced else ""
    play.title(f"{unit.name} charges")
    play.say((yield from roll_charge(usual_card(play, unit), warning)))
    if advanced:
        play.say("it had Advanced this turn")


def actions() -> list[Action]:
    return [
        on_unit("advance", "Advance", advance, ADVANCE_STEPS, key="V", when=is_deployed, rule="Advance"),
        on_unit("charge", "Charge", charge, CHARGE_STEPS, key="H", when=is_deployed, rule="Charge"),
    ]
