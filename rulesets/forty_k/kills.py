"""The enemy models that each unit has slain. They earn nothing, and are kept for the record."""

from companion.core.play import Play
from companion.core.state import Campaign, Gang

KILLS = "kills"


def _ranked(kills: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted((pair for pair in kills if pair[1]), key=lambda pair: -pair[1])


def in_campaign(campaign: Campaign, gang: Gang) -> list[tuple[str, int]]:
    return _ranked([(unit.name, unit.count(KILLS)) for unit in campaign.roster(gang.id)])


def announce(play: Play) -> None:
    battle, units = play.battle, play.campaign.units
    if kills := _ranked([(units[id].name, count) for id in battle.crew if (count := battle.tally(KILLS, id))]):
        play.say("kills: " + ", ".join(f"{name} {count}" for name, count in kills))
