"""What a gang may hold: its slots, its squads' sizes and ranks, and who rides in what."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from companion.core.book import Book, UnitType
from companion.core.names import counted, listed
from companion.core.play import Play
from companion.core.state import Campaign, Gang, Unit
from rulesets.common import muster
from rulesets.common.skirmish import is_new
from rulesets.dark_streets.codex import is_rank, is_squad, kind_of, leader_of, ranks_in, size_of
from rulesets.dark_streets.force import COURT, HQ, LEADER, MEMBER, TROOPS, transport_of

SLOTS = {HQ: 1, TROOPS: 2, "Elites": 1, "Fast Attack": 1, "Heavy Support": 1}
ANCIENT = "Haemonculus Ancient"
HAEMONCULI_IN_A_SLOT = 3


def _kinds(book: Book, roster: Sequence[Unit]) -> list[UnitType]:
    """A unit that was typed in fills the slot that its keywords name."""
    kinds = []
    for unit in roster:
        slot = next((slot for slot in SLOTS if slot.casefold() in map(str.casefold, unit.keywords)), "")
        kinds.append(book.types.get(unit.type) or UnitType(name=unit.type, role=slot))
    return kinds


def slots_filled(kinds: Sequence[UnitType]) -> Counter[str]:
    """Wracks and Hellions that may be Troops make up the two, starting with those whose own slot is fullest."""
    names, filled = {kind.name for kind in kinds}, Counter(kind.role for kind in kinds)
    haemonculi = sum("haemonculus" in kind.keywords for kind in kinds)
    filled[HQ] += ceil(haemonculi / HAEMONCULI_IN_A_SLOT) - haemonculi
    movable = [kind.role for kind in kinds if not names.isdisjoint(kind.names("troops-with"))]
    while movable and filled[TROOPS] < SLOTS[TROOPS]:
        movable.remove(slot := max(movable, key=lambda slot: filled[slot]))
        filled.update({slot: -1, TROOPS: 1})
    return filled


def slots_text(play: Play) -> str:
    filled = slots_filled(_kinds(play.book, play.roster))
    return ", ".join(f"{slot} {filled[slot]}/{most}" for slot, most in SLOTS.items())


def _slot_barred(play: Play, kind: UnitType) -> str:
    kinds = _kinds(play.book, play.roster)
    before, after = slots_filled(kinds), slots_filled([*kinds, kind])
    if kind.name == ANCIENT and any(other.name == ANCIENT for other in kinds):
        return "Only one of the Haemonculi in a slot may be an Ancient."
    for slot, most in SLOTS.items():
        if after[slot] > max(most, before[slot]):
            enablers = kind.names("troops-with") if before[TROOPS] < SLOTS[TROOPS] else ()
            way_out = f" {kind.name} may be Troops once it has {listed(enablers)}." if enablers else ""
            return f"A new gang has only {counted(most, f'{slot} slot')}, and {play.gang.name} has no more.{way_out}"
    return ""


def needs_the_roll(play: Play, kind: UnitType) -> str:
    if "by-roll" in kind.facts and not is_new(play.gang) and play.option("leaders-by-roll") == "yes":
        return f"After creation, {kind.name} is a step of the upgrade tables, and needs the Advance roll."
    return ""


def one_too_many(play: Play, kind: UnitType) -> str:
    if kind.most is not None and sum(unit.type == kind.name for unit in play.roster) >= kind.most:
        return f"A gang may have only {kind.most} {kind.name}."
    return ""


def type_barred(play: Play, kind: UnitType) -> str:
    """The rule that recruiting a unit of this type would break."""
    types = Counter(unit.type for unit in play.roster)
    if is_rank(kind):
        return f"{kind.name} is a model in a unit of {kind.fact('of')}: buy it for that unit."
    if kind.name == COURT and types[COURT] >= types["Archon"]:
        return "Each Court needs an Archon of its own."
    if not is_new(play.gang) and play.option("new-units") == "no":
        return "New units are a house rule, which this campaign has turned off with new-units=no."
    if "capacity" in kind.facts and not passengers(play, kind):
        return f"A {kind.name} is bought for a unit that may have one, and {play.gang.name} has none that needs it."
    slot = _slot_barred(play, kind) if is_new(play.gang) else ""
    return one_too_many(play, kind) or needs_the_roll(play, kind) or slot


def _places(book: Book, unit: Unit) -> int:
    return len(unit.figures) * kind_of(book, unit).number("places", 1)


def ride_barred(book: Book, unit: Unit, transport: UnitType) -> str:
    if unit.type in book.types and transport.name not in book.types[unit.type].names("rides"):
        return f"{unit.type} cannot have a {transport.name}."
    if (needed := _places(book, unit)) > (capacity := transport.number("capacity")):
        return f"A {transport.name} has {capacity} places, and {unit.name} needs {needed}."
    return ""


def passenger_barred(play: Play, unit: Unit, transport: UnitType) -> str:
    has = transport_of(play.campaign, unit)
    return f"{unit.name} already has {has.name}." if has else ride_barred(play.book, unit, transport)


def passengers(play: Play, transport: UnitType) -> list[Unit]:
    return [unit for unit in play.roster if not passenger_barred(play, unit, transport)]


def warn_of_the_ride(play: Play, unit: Unit) -> None:
    """A squad may outgrow its transport, or change into one that has none."""
    if transport := transport_of(play.campaign, unit):
        if why := ride_barred(play.book, play.now(unit), kind_of(play.book, transport)):
            play.say(f"Warning: {unit.name} cannot embark in {transport.name}. {why}")


def size_barred(kind: UnitType, size: int) -> str:
    return muster.size_barred(kind, (kind.number("fewest", 1), kind.number("largest", 1)), size)


def _masters_needed(book: Book, ranks: Sequence[str]) -> int:
    beasts = ((book.types[name], count) for name, count in Counter(ranks).items() if name in book.types)
    return sum(ceil(count / each) for rank, count in beasts if (each := rank.number("per-master")))


def rank_barred(book: Book, unit: Unit, rank: UnitType) -> str:
    """The rule that one more model of this rank would break."""
    held = [model.type for model in unit.figures]
    if rank.name not in ranks_in(kind_of(book, unit)):
        return f"{rank.name} belongs in a unit of {rank.fact('of')}."
    if rank.role == LEADER and (leader := leader_of(book, unit)):
        return f"{unit.name} already has its {leader.type}."
    if "per-master" in rank.facts:
        needed, masters = _masters_needed(book, [*held, rank.name]), size_of(book, unit)
        each = f"Each Beastmaster brings one kind of beast, and up to {rank.number('per-master')} of {rank.name}"
        return f"{each}: that needs {needed}, and {unit.name} has {masters}." if needed > masters else ""
    most = rank.number("largest", 1)
    return f"{unit.name} may have only {most} {rank.name}." if held.count(rank.name) >= most else ""


def room_barred(book: Book, unit: Unit, rank: UnitType | None) -> str:
    """The rule that adding a model to a squad would break."""
    kind = kind_of(book, unit)
    if rank and (barred := rank_barred(book, unit, rank)):
        return barred
    if is_squad(kind) and not (rank and rank.role == MEMBER) and size_of(book, unit) >= kind.number("largest"):
        return f"A unit of {kind.name} has at most {kind.number('largest')} models."
    return ""


def problems(book: Book, campaign: Campaign, gang: Gang) -> list[str]:
    roster = campaign.roster(gang.id)
    filled = slots_filled(_kinds(book, roster))
    found = [
        f"A new gang needs {SLOTS[slot]} {slot}, and {gang.name} has {filled[slot]}."
        for slot in (HQ, TROOPS)
        if filled[slot] < SLOTS[slot]
    ]
    for unit in roster:
        kind, size = kind_of(book, unit), size_of(book, unit)
        if size < kind.number("fewest") and (rule := size_barred(kind, size)) not in gang.allowed:
            found.append(rule)
    return found
