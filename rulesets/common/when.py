"""When an action is in the menus: the tests that the games share, for an Action's `when`."""

from collections.abc import Callable

from companion.core.actions import When, between_battles
from companion.core.state import Campaign, Id, Unit
from rulesets.common.figures import is_fighting
from rulesets.common.skirmish import Skirmish


def in_play(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    """The unit is in a battle, and has neither been taken out nor left."""
    battle = campaign.open_battle(gang)
    return bool(battle and unit and is_fighting(battle, unit))


def deployed(game: Skirmish) -> When:
    """The unit is in play, and the game does not have it `away` from the table."""

    def when(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
        battle = campaign.open_battle(gang)
        return bool(battle and unit and is_fighting(battle, unit) and not game.away(campaign, battle, unit))

    return when


def only_if(when: When, holds: Callable[[Unit], object]) -> When:
    """As `when`, for a unit of which this holds."""
    return lambda campaign, gang, unit: bool(unit and holds(unit)) and when(campaign, gang, unit)


def in_play_and(holds: Callable[[Unit], object]) -> When:
    return only_if(in_play, holds)


def is_due(verb: str) -> When:
    """The action is on the to-do list of the gang, or of this unit or one of its models."""
    return lambda campaign, gang, unit: any(
        todo.verb == verb and todo.gang == gang and todo.subject.partition("/")[0] in ("", unit and unit.id)
        for todo in campaign.todos
    )


def once_after_battle(tally: str) -> When:
    """A battle has ended, and the gang does not yet have this tally in it."""

    def when(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
        battle = campaign.last_battle(gang)
        return bool(battle and not battle.open and not battle.tally(tally, gang))

    return when


def can_sell(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return bool(campaign.gangs[gang].gear) and between_battles(campaign, gang, unit)


can_grow = only_if(between_battles, lambda unit: unit.models)
