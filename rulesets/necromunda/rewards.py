"""What a battle earns: XP for kills, and the scenario's credits, Reputation and XP."""

import re

from companion.core.play import Play
from companion.core.rolls import total
from companion.core.state import Figure, Unit
from companion.core.steps import Procedure, Typed, number, read_number
from rulesets.common.battle import reward_gang
from rulesets.common.figures import crew, is_a
from rulesets.necromunda import advancement, ritual, sequence
from rulesets.necromunda.fighters import award_xp, is_2023
from rulesets.necromunda.harm import floored_by

TOOK_PART = "xp for taking part"


def killed(play: Play, unit: Unit, rank: str, victim: Figure | None) -> Procedure[None]:
    xp = 1 + (1 + bool(unit.effect("Hungering Pride")) if rank else 0)
    if is_2023(play):
        # The second point is the one that a Serious Injury in the same activation has already given.
        xp += not (victim and play.last_battle.tally(floored_by(victim), unit.id, "round"))
    award_xp(play, unit, xp)
    if victim and victim.effect("Unsanctioned Psyker"):
        bounty = yield from total("bounty", f"The bounty on {victim.name}", "D3x10", rule="Unsanctioned Psyker")
        play.count(play.gang, "credits", bounty)
        play.say(f"{play.gang.name} +{bounty} credits")
    if not play.last_battle.open:
        sequence.refresh(play)


def _changes(text: str) -> list[int]:
    return [read_number("reputation", part, -99, 99) for part in re.split(r"[,\s]+", text.strip()) if part]


def reward(play: Play) -> Procedure[None]:
    yield from reward_gang(play, "credits", "credits")
    changes = yield from Typed(
        "reputation", "Change in Reputation", _changes, "0", hint="For a gain and a loss, type both: 2,-1"
    )
    was = play.gang.count("reputation")
    play.set_count(play.gang, "reputation", max(was + sum(changes), 1))
    for what, happened in (
        (ritual.GAINED_REP, max(changes, default=0) > 0),
        (ritual.LOST_REP, min(changes, default=0) < 0),
    ):
        if happened:
            play.set_tally(what, play.gang, 1)
    if any(changes):
        play.say(f"Reputation {was} to {play.gang.count('reputation')}")
    usual = is_2023(play) and not play.last_battle.tally(TOOK_PART, play.gang_id)
    if xp := (
        yield from number("xp", "XP for each fighter who took part", int(usual), 0, 99, hint="Most scenarios give 1.")
    ):
        for unit in crew(play):
            play.count(unit, "xp", xp * (not is_a(unit, "spawn")))
        play.set_tally(TOOK_PART, play.gang, 1)
        play.say(f"+{xp} XP each")
        sequence.refresh(play)
        advancement.offer(play)
