"""Bottling out, and fleeing."""

from companion.core.actions import Action, in_battle, on_unit
from companion.core.errors import Impossible
from companion.core.names import listed
from companion.core.play import Play
from companion.core.state import CONDITION, Campaign, Id, Unit
from companion.core.steps import ChooseMany, Procedure, confirm
from rulesets.common.figures import FLED, by_id, crew, fielded, is_a, on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play
from rulesets.necromunda.checks import passes
from rulesets.necromunda.fighters import ENDED_INJURED, SERIOUS
from rulesets.necromunda.harm import stop_running
from rulesets.necromunda.reminders import BOTTLED, bottle_test, tested


def bottle(play: Play) -> Procedure[None]:
    gang = play.gang
    if not (test := bottle_test(play.battle, gang, fielded(play.campaign, play.battle, gang.id, dead=True))):
        cause = "has already bottled out" if gang.effect(BOTTLED) else "has nobody Seriously Injured or Out of Action"
        raise Impossible(f"{gang.name} {cause}.")
    play.title(test.ask)
    play.tally(tested("bottle"), gang, span="round")
    if not (yield from confirm("choose", "Bottle out by choice?", quiet=True)) and (yield from test):
        return play.say("it holds")
    play.gain(gang, BOTTLED)
    play.say("it bottles out")


def run_away(play: Play, unit: Unit) -> None:
    """One who flees while Seriously Injured may yet succumb."""
    play.tally(FLED, unit)
    play.tally("absent", unit)
    play.set_tally(ENDED_INJURED, unit, int(bool(play.now(unit).effect(SERIOUS))))
    stop_running(play, unit)
    for effect in play.now(unit).of_kind(CONDITION):
        play.lose(unit, effect)


def flee(play: Play) -> Procedure[None]:
    """The Leader tests first and then the Champions, since each who passes holds the friends nearby."""
    gang, battle = play.gang, play.battle
    play.require(gang.effect(BOTTLED), f"{gang.name} has not bottled out.")
    waiting = sorted(
        filter(battle.standing, crew(play)), key=lambda u: (not is_a(u, "leader"), not is_a(u, "champion"))
    )
    play.title(f"{gang.name} tests to stay")
    play.tally(tested("flee"), gang, span="round")
    gone = []
    while waiting:
        unit = waiting.pop(0)
        if not (yield from passes(play.card(unit), "Cl", "roll", f"Does {unit.name} stay?", rule="Fleeing")):
            run_away(play, unit)
            gone.append(unit.name)
        elif is_a(unit, "leader", "champion"):
            ask = f'Who is within {12 if is_a(unit, "leader") else 6}" of {unit.name}?'
            hint = "They stay without a test."
            near = yield from ChooseMany("near", ask, by_id(waiting), noun="fighter", who=unit.id, hint=hint)
            waiting = [other for other in waiting if other not in near]
    play.say(f"fled: {listed(gone, 'and')}" if gone else "nobody flees")


def leave(play: Play, unit: Unit) -> None:
    on_the_table(play, unit)
    play.title(f"{unit.name} leaves the table")
    run_away(play, unit)


def _must_test(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and bottle_test(battle, campaign.gangs[gang], fielded(campaign, battle, gang, dead=True)))


def _bottled(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return in_battle(campaign, gang, unit) and bool(campaign.gangs[gang].effect(BOTTLED))


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit("leave", "Flee the table", leave, when=in_play, rule="Fleeing"),
        Action("bottle", "Bottle test", bottle, ("choose", "roll"), key="B", when=_must_test, rule="Bottle test"),
        Action("flee", "Test who flees", flee, ("roll", "near"), when=_bottled, rule="Fleeing"),
    ]
