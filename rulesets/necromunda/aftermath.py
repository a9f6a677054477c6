"""What a battle leaves behind: the wrap-up rolls and the to-do list."""

from companion.core.actions import Action
from companion.core.errors import Impossible
from companion.core.names import listed
from companion.core.play import Play
from companion.core.rolls import check, handful
from companion.core.state import Unit
from companion.core.steps import Procedure
from rulesets.common.casualties import take_out
from rulesets.common.figures import FLED, crew, fielded, is_a
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.necromunda import (
    advancement,
    captives,
    capture,
    favour,
    ritual,
    sequence,
    specialists,
    territories,
)
from rulesets.necromunda.fighters import (
    ACTIONS,
    CONTAINMENT,
    CONVALESCENCE,
    ENDED_INJURED,
    SERIOUS,
    SUCCUMBING,
    TRADE,
    is_chaos,
    owe_injury,
)
from rulesets.necromunda.harm import stop_running

OLD_WOUND = "Old Battle Wound"


def battle_begins(play: Play) -> None:
    specialists.name_the_first(play)
    for unit in play.roster:
        if resting := unit.effect(CONVALESCENCE):
            play.lose(unit, resting)


def fell(play: Play, unit: Unit) -> None:
    stop_running(play, unit)
    if is_a(unit, "spawn"):
        play.settle("contain", unit)
    else:
        owe_injury(play, unit)


def note_the_injured(play: Play) -> None:
    """Those who fled took part all the same, and are counted with the rest from here on."""
    battle = play.battle
    for unit in fielded(play.campaign, battle, dead=True):
        if unit.effect(SERIOUS):
            play.set_tally(ENDED_INJURED, unit, 1)
        if battle.tally(FLED, unit.id):
            play.set_tally("absent", unit, 0)


def _in_danger(play: Play) -> list[Unit]:
    battle = play.last_battle
    return [unit for unit in crew(play) if battle.tally(ENDED_INJURED, unit.id) and battle.standing(unit)]


def _aching(play: Play) -> list[Unit]:
    """An Old Battle Wound is rolled for once it has been carried into a battle."""
    return [u for u in crew(play) if (wound := u.effect(OLD_WOUND)) and wound.fact("from") != play.last_battle.id]


def fill_the_list(play: Play) -> None:
    favour.spend(play)
    if _in_danger(play):
        play.owe("Succumbing", "succumb", order=SUCCUMBING, rule="Succumbing")
    if _aching(play):
        play.owe("Old Battle Wounds", "ache", order=CONTAINMENT - 1, rule=OLD_WOUND)
    capture.offer(play)
    for unit in crew(play):
        if is_a(unit, "spawn") and play.last_battle.standing(unit):
            play.owe(f"Containment of {unit.name}", "contain", unit, order=CONTAINMENT, rule="Containment")
    territories.offer(play)
    if is_chaos(play.gang) and not ritual.barred(play):
        play.owe("Dark Ritual", "ritual", kind="offered", order=ACTIONS, rule="Dark Ritual")
    captives.offer(play)
    if any(sequence.can_trade(play, unit) for unit in play.roster):
        play.owe("Trade for rare items", "trade", kind="offered", order=TRADE, rule="Trading Post")
    advancement.offer(play)
    sequence.refresh(play)


def succumb(play: Play) -> Procedure[None]:
    if not play.settle("succumb"):
        raise Impossible(f"Nobody in {play.gang.name} has a roll for succumbing to make.")
    hurt = _in_danger(play)
    ask = f"{'Do' if hurt[1:] else 'Does'} {listed([unit.name for unit in hurt], 'and')} pull through?"
    die = check("roll", ask, "D6", 3, labels=("succumbs", "pulls through"), rule="Succumbing")
    results = (yield from handful([die] * len(hurt))) if hurt else []
    play.title("The Seriously Injured")
    for unit, lives in zip(hurt, results, strict=True):
        play.say(f"{unit.name} {die.label(lives)}")
        if not lives:
            yield from take_out(play, unit)


def ache(play: Play) -> Procedure[None]:
    if not play.settle("ache"):
        raise Impossible(f"Nobody in {play.gang.name} has an {OLD_WOUND} to roll for.")
    scarred = _aching(play)
    ask = f"{OLD_WOUND}: {', '.join(unit.name for unit in scarred)}"
    die = check("roll", ask, "D6", 2, labels=(CONVALESCENCE, "no trouble"), rule=OLD_WOUND)
    results = (yield from handful([die] * len(scarred))) if scarred else []
    play.title("Old Battle Wounds")
    for unit, well in zip(scarred, results, strict=True):
        play.say(f"{unit.name}: {die.label(well)}")
        if not well and not unit.effect(CONVALESCENCE):
            play.gain(unit, CONVALESCENCE)
    sequence.refresh(play)


def actions(game: Skirmish) -> list[Action]:
    return [
        Action(
            "succumb", "Roll for the Seriously Injured", succumb, ("roll",), when=is_due("succumb"), rule="Succumbing"
        ),
        Action("ache", "Roll for Old Battle Wounds", ache, ("roll",), when=is_due("ache"), rule=OLD_WOUND),
    ]
