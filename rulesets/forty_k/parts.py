"""Faltering Deployment: an army splits into parts, which arrive one in a turn."""

from collections.abc import Iterator

from companion.core.actions import Action
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Gang, Id, Unit
from companion.core.steps import Choose, Option, Procedure
from rulesets.common.offers import offer
from rulesets.forty_k.deployment import CALLED, count_in_force, forget, grouped, loaded_names, mark_done, pick_units
from rulesets.forty_k.field import MOVEMENT, PART, armies, deployed, in_force, under
from rulesets.forty_k.reserves import bring_on

RULE = "Faltering Deployment"


def split(play: Play) -> Procedure[None]:
    """Splitting again starts afresh."""
    most = min(count_in_force(play, "parts", RULE), 3)
    play.require(not play.battle.tally(CALLED, play.gang.id), "A part has arrived already, so the split stands.")
    forget(play, play.gang, PART)
    left = deployed(play.campaign, play.battle, play.gang.id)
    if not left:
        raise Impossible(f"{play.gang.name} has no unit to deploy.")
    count, parts = min(most, len(left)), list[list[Unit]]()
    asks = (("first", "Part 1, which deploys now"), ("second", "Part 2, which waits"))
    for name, ask in asks[: count - 1]:
        later = count - len(parts) - 1
        hint = "Declare reserves and transports first." if later > 1 else f"The rest make part {count}."
        step = pick_units(play, name, ask, left, hint)
        step.default, step.least, step.most = None, 1, len(left) - later
        parts.append((yield from step))
        left = [unit for unit in left if unit not in parts[-1]]
    play.title(f"{play.gang.name} splits for {RULE}")
    for number, part in enumerate((*parts, left), 1):
        play.say(f"{'deployed' if number == 1 else f'part {number}'}: {loaded_names(play.campaign, play.battle, part)}")
        for unit in part if number > 1 else ():
            play.set_tally(PART, unit, number)
    mark_done(play, "split")


def _edge(battle: Battle) -> str:
    return f'wholly within {in_force(battle, "edge")[1] or 6}" of its own edge'


def call(play: Play) -> Procedure[None]:
    """A part arrives even in round 1, for no CP (N9). Which one is chosen now (N11)."""
    battle, gang = play.battle, play.gang
    parts = grouped(play.campaign, battle, gang.id, PART)
    if not parts:
        raise Impossible(f"{gang.name} has no part waiting.")
    play.require(battle.tally(CALLED, gang.id) < battle.round, "Only one part arrives in each Movement phase.")

    def describe(number: int) -> Option:
        aliases = (str(number), *(unit.name for unit in parts[number]))
        return Option(f"Part {number}", loaded_names(play.campaign, battle, parts[number]), aliases)

    among = {f"part {number}": number for number in parts}
    number = yield from Choose("part", "Which part arrives?", among, describe, default=next(iter(among)))
    play.title(f"Part {number} of {gang.name} arrives: {loaded_names(play.campaign, battle, parts[number])}")
    play.say(f'{_edge(battle)}, and over 9" from enemies')
    play.tally(CALLED, gang)
    for unit in parts[number]:
        bring_on(play, unit)


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    """A part has to arrive (N9), so one that was passed over stays due."""
    rule = in_force(battle, "parts")[0]
    for army, whose in armies(campaign, battle, gang) if rule else ():
        parts = grouped(campaign, battle, army.id, PART)
        reached = (battle.turn, battle.phase) >= (battle.sides.index(army.id), MOVEMENT)
        if parts and battle.tally(CALLED, army.id) < battle.round - 1 + reached:
            choice = " or ".join(map(str, parts))
            todo = offer("A part arrives", "call", army.id)
            yield Reminder(f"{whose}Bring on part {choice}", offer=todo, rule=rule)
        for number, units in parts.items():
            text = f"{whose}Part {number}: {loaded_names(campaign, battle, units)}"
            yield Reminder(text, False, heading="Waiting to arrive", rule=rule)


def _may_split(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and under(campaign, gang, "parts") and not battle.tally(CALLED, gang))


def _may_call(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and grouped(campaign, battle, gang, PART))


def actions() -> list[Action]:
    return [
        Action("split", "Split the army into parts", split, ("first", "second"), when=_may_split, rule=RULE),
        Action("call", "Bring on a waiting part", call, ("part",), "part", when=_may_call, rule=RULE),
    ]
