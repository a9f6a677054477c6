"""Cleaning house: what the dead leave to the Stash."""

from companion.core.actions import Action
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Gear, Unit
from companion.core.steps import Procedure, confirm
from rulesets.common.figures import FLED, crew
from rulesets.common.kit import to_stash
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.necromunda.limits import ARMOUR

# A dead fighter's fact: their kit is sure to be saved, or has been dealt with.
KIT, ESCORTED, SETTLED = "kit", "escorted", "settled"


def left_by(unit: Unit) -> list[Gear]:
    """What a dead fighter could still leave to the Stash."""
    if unit.fate != "dead" or unit.fact(KIT) == SETTLED:
        return []
    return [item for item in unit.gear if item.kind not in ARMOUR and not item.facts.keys() & {"bound", "innate"}]


def clean_house(play: Play) -> Procedure[None]:
    """Armour is never recovered."""
    gang, battle = play.gang, play.campaign.last_battle(play.gang_id)
    dead = [unit for unit in play.campaign.units.values() if unit.gang == gang.id and left_by(unit)]
    if not play.settle("clean") and not dead:
        raise Impossible(f"{gang.name} has no dead fighter's kit to sort.")
    held = not battle or any(battle.standing(u) and not battle.tally(FLED, u.id) for u in crew(play))
    sure = not battle or battle.result(gang.id) == "won" or all(u.fact(KIT) == ESCORTED for u in dead)
    held = yield from confirm(
        "held", f"Was anyone of {gang.name} still on the table at the end?", held, quiet=sure, rule="Clean house"
    )
    play.title("Clean house")
    for unit in dead:
        saved, kit = held or unit.fact(KIT) == ESCORTED, left_by(unit)
        play.say(f"{unit.name}'s {', '.join(item.name for item in kit)}: {'to the Stash' if saved else 'lost'}")
        for item in kit if saved else ():
            to_stash(play, unit, item)
        play.edit(unit, facts={KIT: SETTLED})


def actions(game: Skirmish) -> list[Action]:
    return [Action("clean", "Clean house", clean_house, ("held",), when=is_due("clean"), rule="Clean house")]
