"""Who is what: the words that all of Necromunda's rules use."""

from companion.core.play import Play
from companion.core.state import Campaign, Gang, Id, Unit
from rulesets.common.figures import is_a

HOUSES = ("Cawdor", "Delaque", "Escher", "Goliath", "Orlock", "Van Saar")
HELOTS, GRINDERS = "Helot Cult", "Corpse Grinder Cult"
CORRUPTED, OUTLAW = "Chaos Corrupted", "Outlaw"
SERIOUS, CRITICAL = "Seriously Injured", "Critical Injury"
PINNED, ENGAGED, BROKEN, WEBBED, BLIND = "Pinned", "Engaged", "Broken", "Webbed", "Blind"
CAPTURED, CONVALESCENCE, NO_AMMO = "Captured", "Convalescence", "Out of Ammo"
# The kinds of effect that are a Captive, a Territory and a power being kept up. The first is also a fighter's fate.
CAPTIVE, TERRITORY, RUNNING = "captive", "territory", "running power"
FLESH_WOUND, OUT = "Flesh Wound", "Out of Action"
INJURY_DIE = (FLESH_WOUND, FLESH_WOUND, SERIOUS, SERIOUS, SERIOUS, OUT)
# A battle's tallies: Flesh Wounds, who ended it Seriously Injured, and who has taken a post-battle action.
FLESH, ENDED_INJURED, ACTED = "flesh", "ended injured", "acted"
FELL_WEBBED, DICE_DUE = "fell webbed", "injury dice due"
# A battle's tally: the latest round in which a gang had Priority.
PRIORITY = "priority"
# A fighter's fact: they miss the next battle only because the Doc or an escape roll is still to come.
BENCHED = "benched"
# The order of the post-battle sequence.
SUCCUMBING, INJURIES, CAPTURE, CONTAINMENT, STAKE, REWARDS, INCOME = 5, 10, 20, 30, 35, 40, 50
ACTIONS, CLEAN_HOUSE, TRADE, ADVANCES, NEW_LEADER = 60, 65, 70, 75, 80
GANGER_XP = 6
# The steps of being hit, in the order that the dice are rolled, and of what a hit leads to.
HARM_STEPS = (
    "field", "scatter", "rad", "wound", "wound-again", "save", "dodge", "damage", "injury", "pulverise", "steel",
    "burnout", "blaze", "curse", "bounty",
)  # fmt: skip


def is_2023(play: Play) -> bool:
    return play.option("edition") == "2023"


def is_chaos(gang: Gang) -> bool:
    return gang.type in (HELOTS, GRINDERS) or gang.effect(CORRUPTED) is not None


def rolls_to_advance(unit: Unit) -> bool:
    return is_a(unit, "ganger") and not is_a(unit, "specialist")


def is_floored(unit: Unit) -> bool:
    """Seriously Injured, or Webbed, which counts as that."""
    return bool(unit.effect(SERIOUS) or unit.effect(WEBBED))


def leader_of(campaign: Campaign, gang: Id) -> Unit | None:
    return next((unit for unit in campaign.roster(gang) if is_a(unit, "leader")), None)


def cannot_act(campaign: Campaign, unit: Unit, *, again: bool = False) -> str:
    """Why the fighter cannot take a post-battle action, if they cannot. With `again`, a second one is allowed."""
    battle = campaign.last_battle(unit.gang)
    if unit.fate:
        return f"{unit.name} is {unit.fate}."
    if unit.effect(CRITICAL):
        return f"{unit.name} is critically injured."
    if unit.effect(CAPTURED):
        return f"{unit.name} has yet to escape capture."
    if unit.status == "out":
        return f"{unit.name} is in Recovery."
    if unit.effect(CONVALESCENCE):
        return f"{unit.name} is in Convalescence."
    if battle and battle.tally(ACTED, unit.id) and not again:
        return f"{unit.name} has already taken a post-battle action."
    return ""


def award_xp(play: Play, unit: Unit, xp: int) -> None:
    if xp and not is_a(unit, "spawn"):
        play.count(unit, "xp", xp)
        play.say(f"{unit.name} {xp:+} XP")


def into_recovery(play: Play, unit: Unit) -> None:
    """However many injuries there are, one battle is missed."""
    play.set_count(unit, "misses", 1)
    if play.now(unit).fact(BENCHED):
        play.edit(unit, facts={BENCHED: ""})


def owe_injury(play: Play, unit: Unit, cause: str = "") -> None:
    """`cause` names what dealt it, if that was not an enemy."""
    facts = {"rule": "Lasting Injuries" + " (2023)" * is_2023(play)} | ({"cause": cause} if cause else {})
    with play.acting(unit.gang):
        play.owe(f"Lasting Injury for {unit.name}", "injury", unit, order=INJURIES, facts=facts)
