"""What becomes of those who went out of action."""

from collections.abc import Callable

from companion.core.actions import Action, on_unit
from companion.core.book import Row
from companion.core.names import counted
from companion.core.play import Play
from companion.core.rolls import check, on_table
from companion.core.state import Figure, Id, Unit
from companion.core.steps import Choose, Option, Procedure
from rulesets.common.attack import amount
from rulesets.common.figures import which_figure
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.mordheim import experience
from rulesets.mordheim.equipment import ARMS
from rulesets.mordheim.leader import bury
from rulesets.mordheim.warriors import FATES, GOLD, is_hero, leader_of

TABLE = "Serious Injuries"
CAPTURED = "captured"
_PURSE, _PIT_XP, _WORST_OF_THE_PITS = 50, 2, 35
_STEPS = ("roll", "count", "then", "battles", "clothes", "heir")


def culprit(play: Play, unit: Unit) -> Unit | None:
    """The tracked warrior who took him out in the last battle."""
    battle = play.campaign.last_battle(unit.gang)
    return play.campaign.units.get(battle.fact(f"by:{unit.id}")) if battle else None


def foe_of(play: Play, unit: Unit) -> Id:
    """The tracked warband that took him out, if one is known."""
    battle, by = play.campaign.last_battle(unit.gang), culprit(play, unit)
    rivals = [id for id in battle.gangs if id != unit.gang] if battle else []
    return by.gang if by and by.gang in rivals else rivals[0] if len(rivals) == 1 else ""


def offer_release(play: Play, unit: Unit) -> None:
    """It comes before the warband's size and gold are counted, and again after each battle that he sits out."""
    play.owe_once(f"The fate of {unit.name}, a captive", "release", unit, kind="offered", order=FATES, rule="Captives")


def _enmity(play: Play, unit: Unit) -> Procedure[None]:
    row = yield from on_table("then", play.book.tables["Whom he hates"])
    hated, name = "nobody", row.name
    if foe := play.campaign.gangs.get(foe_of(play, unit)):
        by = culprit(play, unit)
        warrior = by if row.does == "culprit" and by and not by.models else leader_of(play.campaign, foe.id)
        if row.does in ("warband", "kind"):
            hated, name = (foe.id, foe.name) if row.does == "warband" else (foe.type, f"all {foe.type}")
        elif warrior:
            hated, name = warrior.id, warrior.name
    elif battle := play.campaign.last_battle(unit.gang):
        name += f" (from {battle.name})"
    play.gain(unit, "Bitter Enmity", text=f"Hates {name}.", facts={"hates": (hated,)})
    play.say(f"he hates {name}")


def _roll(play: Play, unit: Unit, skip: Callable[[Row], bool] | None = None) -> Procedure[None]:
    row = yield from on_table("roll", play.book.tables[TABLE], f"Serious Injury for {unit.name}", skip)
    yield from suffer(play, unit, row)


def suffer(play: Play, unit: Unit, row: Row) -> Procedure[None]:
    """Apply one row of a table of injuries."""
    unit = play.now(unit)
    if row.does == "death":
        return (yield from bury(play, unit))
    play.say(row.name)
    if row.does == "eye" and unit.effect(row.trait):
        return (yield from bury(play, unit, "left"))
    if row.trait and (play.book.traits[row.trait].changes or not unit.effect(row.trait)):
        play.gain(unit, row.trait)
    if then := row.fact("then"):
        yield from suffer(play, unit, (yield from on_table("then", play.book.tables[then], f"{then}: {unit.name}")))
    if missed := (yield from amount("battles", f"Battles that {unit.name} misses", row.fact("misses"))):
        play.count(unit, "misses", missed)
        play.say(f"misses {counted(missed, 'battle')}")
    experience.award(play, unit, row.number("xp"))
    if row.does == "multiple":
        for _ in range((yield from amount("count", "How many more injuries?", "D6"))):
            if play.now(unit).alive:
                yield from _roll(play, unit, lambda row: "not-again" in row.facts)
    elif row.does == "robbed":
        for item in unit.gear:
            play.drop(unit, item)
    elif row.does == "enmity":
        yield from _enmity(play, unit)
    elif row.does == "captured":
        play.edit(unit, fate=CAPTURED, facts={"captor": foe_of(play, unit)})
        offer_release(play, unit)
    elif row.does == "pits":
        play.owe(f"{unit.name}'s duel in the pits", "pits", unit, order=FATES, rule="Sold to the Pits")


def _henchman(play: Play, unit: Unit) -> Procedure[None]:
    owing: list[Figure] = [figure for figure in unit.figures if play.owed("injury", figure)]
    figure = yield from which_figure(unit, first=next(iter(owing), None), quiet=True)
    name = play.campaign.name_of(figure)
    play.settle("injury", figure)
    row = yield from on_table("roll", play.book.tables["Henchmen's injuries"], f"Injury for {name}")
    play.title(f"Injury for {name}")
    if row.does == "death":
        yield from bury(play, figure)
    else:
        play.say(row.name)


def injury(play: Play, unit: Unit) -> Procedure[None]:
    if not is_hero(unit):
        return (yield from _henchman(play, unit))
    play.settle("injury", unit)
    play.title(f"Serious Injury for {unit.name}")
    yield from _roll(play, unit)
    for item in play.now(unit).gear if play.now(unit).alive else ():
        if need := item.number("fragile"):
            if not (yield from check("clothes", item.name, "D6", need, labels=("ruined", "spared"))):
                play.drop(unit, item)
                play.say(f"{item.name} ruined")


def pits(play: Play, unit: Unit) -> Procedure[None]:
    play.require(play.settle("pits", unit), f"{unit.name} has not been sold to the pits.")
    hint = "He fights a Pit Fighter. Dice for who charges."
    results = {"won": True, "lost": False}
    won = yield from Choose(
        "result", f"{unit.name}'s duel", results, lambda won: Option("Won" if won else "Lost"), hint=hint
    )
    play.title(f"{unit.name} {'wins' if won else 'loses'} in the pits")
    if won:
        play.count(play.gang, GOLD, _PURSE)
        play.say(f"+{_PURSE} gold")
        return experience.award(play, unit, _PIT_XP)
    yield from _roll(play, unit, lambda row: not any(map(row.covers, range(11, _WORST_OF_THE_PITS + 1))))
    for item in play.now(unit).gear if play.now(unit).alive else ():
        if item.kind in (*ARMS, "weapon"):
            play.drop(unit, item)


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit(
            "injury", "Injury after the battle", injury, ("model", *_STEPS), key="L", when=is_due("injury"), rule=TABLE
        ),
        on_unit("pits", "Duel in the pits", pits, ("result", *_STEPS), when=is_due("pits"), rule="Sold to the Pits"),
    ]
