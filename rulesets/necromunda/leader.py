"""Replacing a lost Leader."""

from companion.core.actions import Action
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import Choose, Option, Procedure
from rulesets.common.figures import by_id, is_a
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.necromunda import favour
from rulesets.necromunda.fighters import HELOTS, NEW_LEADER, leader_of

ADVANCEMENT = "advancement"
_ROLES = ("champion", "ganger", "juve", "prospect", "specialist")


def look_for_one(play: Play) -> None:
    """Keep the to-do list true to whether the gang has lost its Leader."""
    gang = play.gang.id
    if leader_of(play.campaign, gang):
        play.settle("leader")
    elif not play.owed("leader") and any(u.gang == gang and is_a(u, "leader") for u in play.campaign.units.values()):
        play.owe("A new Leader", "leader", kind="offered", order=NEW_LEADER, rule="A new Leader")


def _claim(play: Play, unit: Unit) -> tuple[int, int, int]:
    """Lower is better: rank, then Leadership, then advancements."""
    rank = 0 if is_a(unit, "champion") else 1 if is_a(unit, "specialist", "prospect") else 2
    advances = sum(effect.kind == ADVANCEMENT or ADVANCEMENT in effect.facts for effect in unit.effects)
    return rank, play.card(unit, lasting=True).number("Ld", 99), -advances


def promote(play: Play) -> Procedure[None]:
    if old := leader_of(play.campaign, play.gang.id):
        raise Refusal(f"{old.name} leads {play.gang.name}.")
    able = by_id(unit for unit in play.roster if not unit.fate and not is_a(unit, "witch", "spawn", "pet"))
    if not able:
        raise Refusal("Nobody can take over. Recruit a Leader.")
    claims = {id: _claim(play, unit) for id, unit in able.items()}
    first = min(claims, key=claims.__getitem__)

    def describe(unit: Unit) -> Option:
        barred = "" if claims[unit.id] == claims[first] else f"{able[first].name} has the better claim to lead."
        return Option(unit.name, f"{unit.type}, Ld {claims[unit.id][1]}+", barred=barred, rank=bool(barred))

    unit = yield from Choose("fighter", "Who takes over?", able, describe, default=first, rule="A new Leader")
    play.title(f"{unit.name} becomes the Leader")
    play.settle("leader")
    play.settle("advance", unit)
    play.edit(unit, keywords=("leader", *(word for word in unit.keywords if word.casefold() not in _ROLES)))
    if play.gang.type == HELOTS and not unit.effect("Devotion"):
        play.gain(unit, "Devotion")
    yield from favour.roll_gift(play)


def actions(game: Skirmish) -> list[Action]:
    return [Action("leader", "Choose a new Leader", promote, ("fighter", "power"), "fighter", when=is_due("leader"))]
