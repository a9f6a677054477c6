"""Distances that are rolled: a charge, and a Spawn's Move."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Modifier, total
from companion.core.state import Unit
from companion.core.steps import Procedure
from companion.core.values import inches, parse_value
from rulesets.common.figures import is_a
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play, in_play_and


def _movement(play: Play, unit: Unit) -> tuple[list[str], int]:
    """The dice in the fighter's Move, and its fixed part."""
    move = parse_value(play.card(unit).stat("M"))
    if move is None:
        raise Refusal(f"{unit.name} has no Move.")
    return [str(move.dice)] if move.dice else [], move.numbers[-1]


def charge(play: Play, unit: Unit) -> Procedure[None]:
    card, (dice, move) = play.card(unit), _movement(play, unit)
    die = "D6" if card.has("Long Charge") else "D3"
    dice.append(f"3{die}kh1" if card.has("Warped Limbs") else die)
    bonuses = [Modifier("Move", move)] * bool(move) + card.modifiers("charge")
    hint = "Warped Limbs: the best of three." if card.has("Warped Limbs") else ""
    distance = yield from total(
        "roll", f"{unit.name} charges", "+".join(dice), label=inches, modifiers=bonuses, hint=hint, rule="Charge"
    )
    play.title(f"{unit.name} charges")
    play.say(inches(distance))


def move(play: Play, unit: Unit) -> Procedure[None]:
    dice, distance = _movement(play, unit)
    if dice:
        distance += yield from total("roll", f"{unit.name} moves", dice[0], label=inches)
    play.title(f"{unit.name} moves")
    play.say(inches(distance))


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit("charge", "Charge", charge, ("roll",), when=in_play, rule="Charge"),
        on_unit("move", "Roll its Move", move, ("roll",), when=in_play_and(lambda unit: is_a(unit, "spawn"))),
    ]
