"""Experience, and the advances that it earns."""

from companion.core.play import Play
from companion.core.state import Figure, Unit
from rulesets.mordheim.charts import banded, chart
from rulesets.mordheim.warriors import ADVANCES, LEADER, XP, fought, is_hero

# A warrior's facts: the XP up to which his advances are taken, and those that he is owed besides.
ADVANCED_AT, EXTRA = "advanced-at", "extra advances"


def earns(unit: Unit) -> bool:
    return unit.alive and "no experience" not in unit.keywords


def _totals_passed(play: Play, unit: Unit) -> list[int]:
    totals = chart(play.book, "Experience").get("Heroes" if is_hero(unit) else "Henchmen", ())
    xp = unit.count(XP)
    return [total for total in totals if unit.number(ADVANCED_AT, xp) < total <= xp]


def advances_due(play: Play, unit: Unit) -> int:
    return len(_totals_passed(play, unit)) + unit.number(EXTRA) if earns(unit) else 0


def owe_advances(play: Play, unit: Unit) -> None:
    """Bring the to-do list into line with the warrior's XP. An advance that lapses comes back after the next battle."""
    unit = play.now(unit)
    if ADVANCED_AT not in unit.facts:
        play.edit(unit, facts={ADVANCED_AT: unit.count(XP)})
    if play.campaign.open_battle(unit.gang):
        return
    with play.acting(unit.gang):
        missing = advances_due(play, unit) - len(play.owed("advance", unit))
        rule = {"rule": "Henchman advances" if unit.models else "Hero advances"}
        for _ in range(missing):
            play.owe(f"Advance for {unit.name}", "advance", unit, kind="offered", order=ADVANCES, facts=rule)
        for _ in range(-missing):
            play.settle("advance", unit)


def spend_advance(play: Play, unit: Unit) -> None:
    passed = _totals_passed(play, unit)
    play.require(advances_due(play, unit), f"{unit.name} has not earned an advance.")
    play.settle("advance", unit)
    if extra := unit.number(EXTRA):
        play.edit(unit, facts={EXTRA: extra - 1})
    elif passed:
        play.edit(unit, facts={ADVANCED_AT: passed[0]})


def award(play: Play, unit: Unit, xp: int, *, aloud: bool = True) -> None:
    if not xp or not earns(unit):
        return
    # A warrior who came from a file has had the advances for the XP that he came with.
    if ADVANCED_AT not in unit.facts:
        owe_advances(play, unit)
    play.count(unit, XP, xp)
    if aloud:
        play.say(f"{unit.name} +{xp} XP")
    owe_advances(play, unit)


def killed(play: Play, unit: Unit, victim: Figure | None) -> None:
    friend = victim is not None and play.campaign.unit_of(victim.id).gang == unit.gang
    if not unit.models and not friend:
        award(play, unit, 1)


def underdog_bonus(play: Play) -> int:
    battle = play.last_battle
    rivals = [battle.number(f"rating:{id}") for id in battle.gangs if id != play.gang_id]
    theirs = max(rivals) if rivals else battle.number("enemy-rating")
    return banded(play.book, "Underdog", theirs - battle.number(f"rating:{play.gang_id}"))


def for_surviving(play: Play) -> None:
    """It is given at once: whoever dies of his injuries has no use for it."""
    battle, underdog = play.last_battle, underdog_bonus(play)
    won = battle.result(play.gang_id) == "won"
    leaders = [unit.id for unit in play.roster if won and unit.effect(LEADER) and fought(battle, unit)]
    for unit in play.roster:
        if fought(battle, unit):
            award(play, unit, 1 + underdog + (unit.id in leaders), aloud=False)
        else:
            owe_advances(play, unit)
    extras = [f"+{underdog} as underdogs"] * bool(underdog) + ["+1 for the leader"] * bool(leaders)
    play.say(", ".join([f"{play.gang.name}: +1 XP each", *extras]))
