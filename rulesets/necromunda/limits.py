"""What a gang may hire and buy, and what a fighter may carry."""

from companion.core.book import UnitType, Ware
from companion.core.play import Play
from companion.core.state import Campaign, Gang, Gear, Holder, Unit
from rulesets.common.figures import is_a
from rulesets.common.kit import to_stash
from rulesets.common.skirmish import is_new, rules
from rulesets.necromunda import specialists
from rulesets.necromunda.fighters import GRINDERS, HELOTS, HOUSES

WEAPONS = ("pistol", "basic", "special", "heavy", "melee")
ARMOUR = ("armour", "field")
# A battle's tally: the highest rarity that the gang's traders found after it.
RARITY = "rarity"
SLOTS = 3
FOUNDING_CHAMPIONS = 2


def problems(campaign: Campaign, gang: Gang) -> list[str]:
    fighters = [unit for unit in campaign.roster(gang.id) if not is_a(unit, "spawn", "pet")]

    def count(*roles: str) -> int:
        return sum(is_a(unit, *roles) for unit in fighters)

    found = [] if count("leader") or not fighters else [f"{gang.name} needs a Leader."]
    if (short := count("leader", "champion") - count("ganger", "juve", "prospect")) > 0:
        who = "Helot Cultists" if gang.type == HELOTS else "Gangers, Juves and Prospects"
        found.append(f"{who} must be at least half of {gang.name}: {short} more needed.")
    if gang.type == GRINDERS and (short := count("ganger") - count("juve")) > 0:
        found.append(f"{gang.name} needs an Initiate for each Skinner: {short} more needed.")
    return found


def type_barred(play: Play, kind: UnitType) -> str:
    gang = play.gang
    if kind.role == "spawn":
        return "A Chaos Spawn comes only from a ritual or from mutation."
    if kind.role == "leader" and any(is_a(unit, "leader") for unit in play.roster):
        return f"{gang.name} may have only one Leader."
    if "specialist" in kind.keywords and (not is_new(gang) or specialists.among(play.roster)):
        return specialists.ONLY_ONE
    if kind.role != "champion" or "witch" in kind.keywords or not is_new(gang):
        return ""
    limited = gang.type == HELOTS or (gang.type in HOUSES and play.option("edition") == "2018")
    champions = sum(is_a(unit, "champion") and not is_a(unit, "witch") for unit in play.roster)
    if limited and champions >= FOUNDING_CHAMPIONS:
        return f"A new gang may have only {FOUNDING_CHAMPIONS} of {kind.name}."
    return ""


def ware_barred(play: Play, ware: Ware) -> str:
    gang = play.gang
    if ware.facts.get("innate"):
        return f"{ware.name} is not for sale."
    if gang.type in ware.prices:
        return ""
    if ware.facts.get("listed"):
        return f"{ware.name} is only on other gangs' lists."
    # The gangs' lists are known only for weapons and armour, so any common wargear counts as on them.
    if is_new(gang) and (ware.kind in (*WEAPONS, "grenade", "armour") or "rarity" in ware.facts):
        return f"A new gang buys from its own list, and {ware.name} is not on it."
    battle = play.campaign.last_battle(gang.id)
    if (rarity := ware.number(RARITY)) > (found := battle.tally(RARITY, gang.id) if battle else 0):
        why = f"the traders found only Rare {found}" if found else "nobody has taken the Trade action"
        return f"{ware.name} is Rare {rarity}, and {why}."
    return ""


def _weapon_barred(play: Play, unit: Unit, ware: Ware) -> str:
    kind = rules(play).type_of(play.campaign, unit)
    allowed = kind.names("weapons")
    if kind.role not in ("leader", "champion") and is_a(unit, "leader", "champion"):
        allowed = ()
    if allowed and ware.kind not in allowed and not is_a(unit, "specialist"):
        # One Ganger of a new gang may start with a Specialist's weapon, and later any Helot may have one.
        first = is_new(play.gang) and all(other.id == unit.id for other in specialists.among(play.roster))
        later = play.gang.type == HELOTS and not is_new(play.gang)
        if ware.kind not in kind.names("specialist") or not (first or later):
            return f"{unit.name} ({unit.type}) may not carry a {ware.kind} weapon."
    elif allowed and ware.kind not in (*allowed, *kind.names("specialist")):
        return f"{unit.name} ({unit.type}) may not carry a {ware.kind} weapon."
    used = sum(item.number("slots") for item in unit.gear if not item.facts.get("bound"))
    if used + ware.number("slots") > SLOTS:
        return f"{unit.name} has {SLOTS} weapon slots, and {ware.name} would make it {used + ware.number('slots')}."
    return ""


def carry_barred(play: Play, unit: Unit, ware: Ware) -> str:
    if is_a(unit, "spawn", "pet"):
        return f"A {unit.type} cannot carry gear."
    if ware.kind in WEAPONS:
        return _weapon_barred(play, unit, ware)
    if ware.kind in ARMOUR and unit.effect("Crooked Body"):
        return f"{unit.name} has a Crooked Body, and cannot wear armour."
    if ware.kind in ARMOUR and any(item.name == ware.name for item in unit.gear):
        return f"{unit.name} already wears {ware.name}."
    if ware.facts.get("layer") and any(item.facts.get("layer") for item in unit.gear):
        return f"{unit.name} cannot wear both an undersuit and a bodyglove."
    if (needs := ware.fact("needs")) and not any(item.name == needs for item in unit.gear):
        return f"{ware.name} needs a {needs}."
    if ware.name == "Cult icon" and any(item.name == ware.name for u in play.roster for item in u.gear):
        return "A gang may have only one Cult icon."
    return ""


def _is_suit(item: Gear) -> bool:
    return item.kind in ARMOUR and not item.facts.get("layer")


def change_armour(play: Play, holder: Holder, ware: Ware) -> None:
    """A fighter wears one suit and one field, so a new one sends the old to the Stash."""
    if isinstance(holder, Unit) and _is_suit(ware):
        for old in [item for item in play.now(holder).gear if _is_suit(item) and item.kind == ware.kind][:-1]:
            to_stash(play, holder, old)
            play.say(f"{old.name} goes to the Stash")
