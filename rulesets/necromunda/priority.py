"""The roll for Priority."""

from companion.core.actions import Action, in_battle
from companion.core.play import Play
from companion.core.rolls import Roll, Throw
from companion.core.state import tally_key
from companion.core.steps import Procedure
from rulesets.common.skirmish import Skirmish
from rulesets.necromunda.fighters import PRIORITY

PAGE, UNTRACKED = "Priority phase", "The opponent"


def roll_for_priority(play: Play) -> Procedure[None]:
    """A tie passes Priority from the gang that had it in the round before. Any other tie is rolled again."""
    battle = play.battle
    sides = sorted(battle.sides, key=lambda side: side != play.gang_id)
    names = [play.campaign.gangs[side].name if side else UNTRACKED for side in sides]
    held = [0 < battle.tally(PRIORITY, side) == battle.round - 1 for side in sides]
    play.require(
        all(battle.tally(PRIORITY, side) != battle.round for side in sides), "Priority is rolled once in a round."
    )

    def highest(throw: Throw) -> list[int]:
        claims = [(face, not had) for face, had in zip(throw.faces, held, strict=True)]
        return [place for place, claim in enumerate(claims) if claim == max(claims)]

    hint = f"A die each, in this order: {', '.join(names)}. "
    hint += f"{names[held.index(True)]} loses a tie." if any(held) else "Roll a tie again."
    winner = yield from Roll(
        "roll", "Priority", f"{len(sides)}D6", lambda throw: highest(throw)[0], names.__getitem__,
        again=lambda throw: len(highest(throw)) > 1, odds=False, hint=hint, rule=PAGE,
    )  # fmt: skip
    play.title(f"Priority for round {battle.round}")
    play.say(f"{names[winner]} goes first")
    for place, side in enumerate(sides):
        if place == winner or battle.tally(PRIORITY, side) == battle.round:
            play.set_count(battle, tally_key(PRIORITY, side), battle.round * (place == winner))


def actions(game: Skirmish) -> list[Action]:
    return [Action("priority", "Roll for Priority", roll_for_priority, ("roll",), when=in_battle, rule=PAGE)]
