"""Disoriented Approach: each unit rolls for the section of the zone that it deploys in."""

from collections.abc import Iterator, Sequence

from companion.core.actions import Action, on_unit
from companion.core.play import Play
from companion.core.rolls import Roll, handful, total
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Gang, Id, Unit
from companion.core.steps import Procedure
from rulesets.forty_k.deployment import count_in_force, grouped, loaded_names, mark_done, pick_units
from rulesets.forty_k.field import (
    ARRIVED,
    SECTION,
    armies,
    away,
    deployed,
    in_force,
    is_deployed,
    still_fighting,
    under,
)

RULE = "Disoriented Approach"
# The battle's tally that a section lacks room for a unit.
_FULL = "full"
ANYWHERE = -1


def _unplaced(campaign: Campaign, battle: Battle, army: Id) -> list[Unit]:
    units = deployed(campaign, battle, army)
    return [unit for unit in units if not battle.tally(SECTION, unit.id) and not battle.tally(ARRIVED, unit.id)]


def _section_roll(ask: str, sections: int, full: Sequence[int] = ()) -> Roll[int]:
    return total(
        "roll", ask, f"D{sections}", label="section {}".format, again=lambda throw: throw.total in full,
        rule=RULE,
    )  # fmt: skip


def deploy(play: Play) -> Procedure[None]:
    sections, battle = count_in_force(play, "sections", RULE), play.battle
    waiting = _unplaced(play.campaign, battle, play.gang.id)
    step = pick_units(
        play, "units", "Which units set up in the zone?", waiting, "Declare reserves and transports first."
    )
    step.default = [unit.id for unit in waiting]
    units = yield from step
    play.title(f"{play.gang.name} deploys by section")
    if units:
        ask = f"Sections for {', '.join(unit.name for unit in units)}"
        for unit, section in zip(units, (yield from handful([_section_roll(ask, sections)] * len(units))), strict=True):
            play.set_tally(SECTION, unit, section)
    for line in _sections(play.campaign, play.battle, play.gang.id):
        play.say(line)
    mark_done(play, "deploy")


def section(play: Play, unit: Unit) -> Procedure[None]:
    """Rolling for a unit that has a section says that there is no room for it there."""
    battle, sections = still_fighting(play, unit), count_in_force(play, "sections", RULE)
    where = away(play.campaign, battle, unit) or "a later arrival" * battle.tally(ARRIVED, unit.id)
    play.require(not where, f"{unit.name} is {where}, so it rolls for no section.")
    if (was := battle.tally(SECTION, unit.id)) > 0:
        play.set_tally(f"{_FULL} {was}", unit, 1)
    play.title(f"No room for {unit.name} in section {was}" if was > 0 else f"Section for {unit.name}")
    full = [n for n in range(1, sections + 1) if play.battle.tally(f"{_FULL} {n}", unit.id)]
    rolled = (
        ANYWHERE if len(full) == sections else (yield from _section_roll(f"Section for {unit.name}", sections, full))
    )
    play.say("anywhere in the zone" if rolled == ANYWHERE else f"section {rolled}")
    play.set_tally(SECTION, unit, rolled)
    if not _unplaced(play.campaign, play.battle, unit.gang):
        mark_done(play, "deploy")


def _sections(campaign: Campaign, battle: Battle, army: Id) -> list[str]:
    return [
        f"{'Anywhere' if number == ANYWHERE else f'Section {number}'}: {loaded_names(campaign, battle, units)}"
        for number, units in grouped(campaign, battle, army, SECTION).items()
    ]


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    if battle.round == 1 and in_force(battle, "sections")[1]:
        for army, whose in armies(campaign, battle, gang):
            for line in _sections(campaign, battle, army.id):
                yield Reminder(whose + line, False, heading="Deployment", rule=in_force(battle, "sections")[0])


def _may_deploy(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(
        battle and battle.round == 1 and under(campaign, gang, "sections") and _unplaced(campaign, battle, gang)
    )


def _may_roll(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(
        battle and battle.round == 1 and under(campaign, gang, "sections") and is_deployed(campaign, gang, unit)
    )


def actions() -> list[Action]:
    again = "Roll its section, or again for lack of room"
    return [
        Action("deploy", "Roll each unit's section", deploy, ("units", "roll"), "units", when=_may_deploy, rule=RULE),
        on_unit("section", again, section, ("roll",), when=_may_roll, rule=RULE),
    ]
