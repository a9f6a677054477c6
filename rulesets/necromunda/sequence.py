"""Keeping the post-battle to-do list true as fighters fall, recover and earn XP."""

from typing import Any

from companion.core.play import Play
from companion.core.state import Unit
from rulesets.common.figures import is_a
from rulesets.necromunda import leader, salvage
from rulesets.necromunda.fighters import (
    ACTIONS,
    ADVANCES,
    BENCHED,
    CAPTIVE,
    CAPTURE,
    CAPTURED,
    CLEAN_HOUSE,
    CRITICAL,
    GANGER_XP,
    cannot_act,
    rolls_to_advance,
)


def free_to_act(play: Play) -> list[Unit]:
    """The Champions who can still take a post-battle action, and then the Leader."""
    free = (u for u in play.roster if is_a(u, "leader", "champion") and not cannot_act(play.campaign, u))
    return sorted(free, key=lambda unit: is_a(unit, "leader"))


def can_trade(play: Play, unit: Unit) -> bool:
    connected = unit.effect("Connected") is not None
    return (connected or is_a(unit, "leader", "champion")) and not cannot_act(play.campaign, unit, again=connected)


def _keep(play: Play, wanted: object, name: str, verb: str, unit: Unit | None, rule: str, **fields: Any) -> None:
    if wanted:
        play.owe_once(name, verb, unit, rule, **fields)
    else:
        play.settle(verb, unit)


def _bench(play: Play, unit: Unit, *, waiting: bool) -> None:
    """Nobody fights while they wait for the Doc or an escape roll, even if a battle starts without it."""
    if waiting and not unit.count("misses"):
        play.set_count(unit, "misses", 1)
        play.edit(unit, facts={BENCHED: "yes"})
    elif not waiting and unit.fact(BENCHED):
        play.set_count(unit, "misses", 0)
        play.edit(unit, facts={BENCHED: ""})


def refresh(play: Play) -> None:
    """Owe what has come due for the acting gang, and drop what can no longer be done."""
    leader.look_for_one(play)
    gang = play.gang
    if play.campaign.open_battle(gang.id):
        return
    listed, roster = {todo.subject for todo in play.campaign.todos}, play.roster
    for unit in roster:
        critical, captured = unit.effect(CRITICAL), unit.effect(CAPTURED)
        ready = unit.count("xp") >= GANGER_XP and rolls_to_advance(unit) and not unit.fate
        _bench(play, unit, waiting=bool(critical or captured))
        if critical or captured or ready or unit.id in listed:
            name = unit.name
            _keep(play, captured, f"Escape roll for {name}", "escape", unit, "Capture", order=CAPTURE)
            _keep(play, critical, f"The Doc for {name}", "doc", unit, "Medical Escort", order=ACTIONS - 1)
            page = "Ganger advancement"
            _keep(play, ready, f"Advancement roll for {name}", "advance", unit, page, kind="offered", order=ADVANCES)
    left = any(unit.gang == gang.id and salvage.left_by(unit) for unit in play.campaign.units.values() if unit.fate)
    _keep(
        play, left, "Clean house: the kit of the dead", "clean", None, "Clean house", kind="offered", order=CLEAN_HOUSE
    )
    if play.owed("ritual") and all(cannot_act(play.campaign, unit) for unit in roster if is_a(unit, "leader")):
        play.settle("ritual")
    if play.owed("trade") and not any(can_trade(play, unit) for unit in roster):
        play.settle("trade")
    sellable = {bool(captive.facts.get("sellable")) for captive in gang.of_kind(CAPTIVE)}
    if True not in sellable:
        play.settle("dispose")
    if False not in sellable:
        play.settle("rescue")
