"""The Unnerved Affliction: who rolls in a Command phase, and what failing does."""

from collections.abc import Iterator

from companion.core.actions import Action, on_unit
from companion.core.errors import Refusal
from companion.core.names import listed
from companion.core.play import Play
from companion.core.rolls import Roll, check
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Gang, Id, Unit
from companion.core.steps import ChooseMany, Option, Procedure
from rulesets.common.casualties import afflict
from rulesets.common.figures import by_id, is_a
from rulesets.common.offers import offer
from rulesets.forty_k.field import (
    ARRIVED,
    COMMAND,
    UNNERVED,
    armies,
    away,
    deployed,
    fighting,
    in_force,
    is_deployed,
    still_fighting,
    under,
)
from rulesets.forty_k.models import leadership, needs_leadership

FACT = "unnerved-beyond"
# For this turn: a unit has rolled, or an army has said which of its units are far.
_ROLLED = "nerve"


def nerve_roll(name: str, best: int, who: Id = "") -> Roll[bool]:
    """True if the unit is Unnerved, which a tie is enough for (N23)."""
    return check(
        "roll", f"{name}: Unnerved on its Ld of {best} or more", "2D6", best, labels=("steady", UNNERVED),
        hint="Command Re-roll cannot be used on this roll.", rule=UNNERVED, who=who,
    )  # fmt: skip


def _split(campaign: Campaign, battle: Battle, army: Id) -> tuple[list[Unit], list[Unit]]:
    """The Characters on the table, and the other units there that have yet to roll (N22, N24)."""
    # A roll that is made late goes by who was there in the Command phase.
    units = [unit for unit in deployed(campaign, battle, army) if not battle.tally(ARRIVED, unit.id, "turn")]
    characters = [unit for unit in units if is_a(unit, "character")]
    return characters, [u for u in units if not is_a(u, "character") and not battle.tally(_ROLLED, u.id, "turn")]


def _distance(play: Play) -> int:
    distance = in_force(play.battle, FACT)[1]
    play.require(distance, "The Unnerved Affliction is not in force.")
    return distance


def _roll_for(play: Play, unit: Unit) -> Procedure[None]:
    """Whatever the last roll gave is cleared first (N26)."""
    failed = yield from nerve_roll(unit.name, needs_leadership(play, unit), unit.id)
    play.lose(unit, UNNERVED)
    play.set_tally(_ROLLED, unit, 1, "turn")
    if not failed:
        play.say(f"{unit.name} is steady")
    elif afflict(play, unit, UNNERVED):
        play.say(f"{unit.name} is Unnerved")


def unnerved(play: Play, unit: Unit) -> Procedure[None]:
    battle = still_fighting(play, unit)
    if is_a(unit, "character"):
        raise Refusal(f"{unit.name} is a Character, and Characters never roll for Unnerved.")
    _distance(play)
    where = away(play.campaign, battle, unit)
    play.require(not where, f"{unit.name} is {where}, so it does not roll for Unnerved.")
    play.title(f"Unnerved roll for {unit.name}")
    yield from _roll_for(play, unit)


def isolated(play: Play) -> Procedure[None]:
    distance = _distance(play)
    characters, units = _split(play.campaign, play.battle, play.gang.id)
    names = listed((unit.name for unit in characters), "and")
    hint = f'Measure from {names}. Exactly {distance}" is safe.'
    far = yield from ChooseMany(
        "units", f'Which units are over {distance}" from ' + ("every Character?" if characters else "a Character?"),
        by_id(units), lambda unit: Option(unit.name, f"Ld {leadership(play.game, play.campaign, unit)}"),
        noun="unit that can roll", default=() if characters else [unit.id for unit in units], rule=UNNERVED,
        hint=hint if characters else "No unit on the table has the keyword Character, so all roll.",
    )  # fmt: skip
    play.title(f"Unnerved rolls for {play.gang.name}")
    if not far:
        play.say("no unit is far from a Character")
    for unit in far:
        yield from _roll_for(play, unit)
    play.set_tally(_ROLLED, play.gang, 1, "turn")


def lift(play: Play) -> None:
    """Nobody stays Unnerved once the theatre has been set afresh without the Affliction."""
    for army in play.battle.gangs if not in_force(play.battle, FACT)[1] else ():
        for unit in play.campaign.roster(army):
            play.lose(unit, UNNERVED)


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    """Rolls that the Command phase passed by stay on offer for the rest of the turn."""
    if not (distance := in_force(battle, FACT)[1]):
        return
    if battle.phase == COMMAND and not (battle.side and fighting(campaign, battle, battle.side)):
        todo = offer("Unnerved roll", "untracked", gang.id, test="unnerved")
        yield Reminder("Roll Unnerved for a unit that is not entered", False, todo, "Untracked units", rule=UNNERVED)
    # Until each army has split, they are still deploying.
    deploying = (battle.round, battle.turn, battle.phase) == (1, 0, COMMAND) and any(
        todo.verb == "split" and todo.gang in battle.gangs for todo in campaign.todos
    )
    for army, whose in armies(campaign, battle, gang):
        if army.id == battle.side and not deploying and not battle.tally(_ROLLED, army.id, "turn"):
            if _split(campaign, battle, army.id)[1]:
                late = "" if battle.phase == COMMAND else " (missed in the Command phase)"
                todo = offer("Unnerved rolls", "isolated", army.id)
                text = f'{whose}Roll Unnerved for units over {distance}" from a Character{late}'
                yield Reminder(text, offer=todo, rule=UNNERVED)
        if shaken := [unit.name for unit in fighting(campaign, battle, army.id) if unit.effect(UNNERVED)]:
            text = f"{whose}No actions, Objective Secured or own Stratagems for {listed(shaken, 'or')}"
            yield Reminder(text, False, heading="Unnerved units", rule=UNNERVED)


def _may_roll(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return under(campaign, gang, FACT) and is_deployed(campaign, gang, unit) and not (unit and is_a(unit, "character"))


def actions() -> list[Action]:
    return [
        on_unit("unnerved", "Roll for Unnerved", unnerved, ("roll",), key="K", when=_may_roll, rule=UNNERVED),
        Action(
            "isolated", "Roll Unnerved for the army", isolated, ("units", "roll"), "units",
            when=lambda campaign, gang, _: under(campaign, gang, FACT), rule=UNNERVED,
        ),
    ]  # fmt: skip
