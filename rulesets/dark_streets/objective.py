"""Who has reached the Objective, who is still on the table, and so who has won."""

from collections.abc import Iterator

from companion.core.names import counted
from companion.core.play import Play
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Gang, Id, Unit
from rulesets.common.figures import WITHDRAWN, fielded
from rulesets.common.offers import offer
from rulesets.dark_streets.force import OBJECTIVES, on_the_table


def reached_by(battle: Battle, gang: Id) -> Id:
    """The unit that reached the gang's Objective, or the gang itself if none has the credit."""
    return battle.fact(f"objective:{gang}")


def record(play: Play, gang: Id, by: Id) -> None:
    """Set who reached a gang's Objective, and keep each unit's count of Objectives in step."""
    battle = play.last_battle
    if (was := reached_by(battle, gang)) != by:
        play.edit(battle, facts={f"objective:{gang}": by})
        for id, change in ((was, -1), (by, 1)):
            if unit := play.campaign.units.get(id):
                play.count(unit, OBJECTIVES, max(change, -unit.count(OBJECTIVES)))


def reach(play: Play, gang: Id, by: Unit | None) -> None:
    """Only a gang's first kill of the battle counts."""
    if not reached_by(play.last_battle, gang):
        record(play, gang, by.id if by else gang)
        play.say(f"{(by or play.campaign.gangs[gang]).name} reached the Objective")


def lost(play: Play, unit: Unit, by: Unit | None) -> None:
    """A unit has been wiped out or has fled. With no enemy involved, its one opponent has the Objective."""
    others = [gang for gang in play.last_battle.gangs if gang != unit.gang]
    if by and by.gang in others:
        reach(play, by.gang, by)
    elif len(others) == 1:
        reach(play, others[0], None)


def underdog_bonus(own: int, theirs: int) -> int:
    return (max(theirs - own, 0) + 5) // 10


def army_values(battle: Battle, gang: Id) -> tuple[int, int]:
    """What the gang fielded, and the most that an opponent did. That is 0 until it is known."""
    return battle.number(f"fielded:{gang}"), max(battle.number(f"fielded:{id}") for id in battle.sides if id != gang)


def _present(campaign: Campaign, battle: Battle, gang: Id) -> list[Unit]:
    return [unit for unit in fielded(campaign, battle, gang) if on_the_table(battle, unit)]


def _fate(campaign: Campaign, battle: Battle, gang: Id) -> str:
    """How a gang has left the table: `won`, `lost` or `wiped out`. Empty while it is still there."""
    units = [unit for unit in fielded(campaign, battle, gang) if not unit.effect("In reserve")]
    if not units or any(on_the_table(battle, unit) for unit in units):
        return ""
    if not any(battle.tally(WITHDRAWN, unit.id) for unit in units):
        return "wiped out"
    return "won" if reached_by(battle, gang) else "lost"


def verdict(campaign: Campaign, battle: Battle, gang: Id) -> str:
    """The gang's result, if the table shows one."""
    own = _fate(campaign, battle, gang)
    others = [_fate(campaign, battle, other) for other in battle.gangs if other != gang]
    if own == "wiped out":
        return "draw" if others and all(fate == own for fate in others) else "lost"
    return own or ("lost" if "won" in others else "won" if others and all(others) else "")


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    if result := verdict(campaign, battle, gang.id):
        todo = offer("End the battle", "end", gang.id, result=result)
        ending = "a draw" if result == "draw" else f"{gang.name} {result}"
        yield Reminder(f"The battle is over: {ending}", offer=todo, rule="Victory")
    sides = sorted(battle.sides, key=lambda id: id != gang.id)
    for id in filter(None, sides):
        by, name = campaign.units.get(reached_by(battle, id)), campaign.gangs[id].name
        if reached_by(battle, id) and (present := _present(campaign, battle, id)):
            left = counted(len(present), "unit")
            text = f"{by.name if by and id == gang.id else name} reached it: {left} to withdraw."
            yield Reminder(text, False, heading="Objective", rule="Victory")
        elif id == gang.id and not result:
            yield Reminder("Destroy one enemy unit, then withdraw.", False, heading="Objective", rule="The Objective")
    values = " v ".join(str(battle.number(f"fielded:{id}") or "?") for id in sides)
    if bonus := underdog_bonus(*army_values(battle, gang.id)):
        values += f": +{bonus} Renown"
    yield Reminder(values, False, heading="Army values", rule="Army value")
