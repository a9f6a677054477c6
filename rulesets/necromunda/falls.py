"""Whose fall still calls for Nerve tests, and who may still make reaction attacks."""

from companion.core.play import Play
from companion.core.state import Battle, Id, Unit
from rulesets.necromunda.fighters import is_floored

# Tallies: how far a fighter had fallen when friends last tested their nerve, and who has been floored since.
MOURNED, JUST_FLOORED = "mourned", "just floored"
# A battle's fact: who may make reaction attacks, and on whom.
REACTION = "reaction"
FLOORED, DOWN = 1, 2


def fallen(battle: Battle, unit: Unit) -> int:
    return DOWN if battle.tally("down", unit.id) else FLOORED * is_floored(unit)


def unmourned(battle: Battle, id: Id) -> bool:
    """It goes by tallies alone, so that an activation reads no other fighter's card."""
    if battle.tally("down", id):
        return battle.tally(MOURNED, id) < DOWN
    return bool(battle.tally(JUST_FLOORED, id))


def note(play: Play, unit: Unit) -> None:
    """A fighter, given as they were, may have been floored or got up."""
    if play.campaign.open_battle(unit.gang) and (now := is_floored(play.now(unit))) != is_floored(unit):
        with play.acting(unit.gang):
            play.set_tally(JUST_FLOORED, unit, int(now))


def mourn(play: Play, unit: Unit) -> None:
    play.set_tally(MOURNED, unit, fallen(play.battle, unit))
    play.set_tally(JUST_FLOORED, unit, 0)


def move_on(play: Play, gang: Id = "") -> None:
    """The moment for Nerve tests has passed in this gang, or else in all, and for reaction attacks too."""
    battle = play.battle
    if not gang and battle.fact(REACTION):
        play.edit(battle, facts={REACTION: ""})
    for id in battle.crew:
        if unmourned(battle, id) and (unit := play.campaign.units.get(id)) and gang in ("", unit.gang):
            mourn(play, unit)
