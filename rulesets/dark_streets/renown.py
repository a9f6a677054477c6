"""The Renown that a battle earns, for each unit and for the Gang Pool."""

from msgspec.structs import replace

from companion.core.actions import UNIT, Action, unit_option
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import Modifier, total
from companion.core.state import Gang, Unit
from companion.core.steps import UNLISTED, Choose, Option, Procedure, number
from rulesets.common.figures import FLED
from rulesets.common.when import is_due
from rulesets.dark_streets.force import EARNINGS, POOL, RENOWN, is_transport, units_of
from rulesets.dark_streets.objective import army_values, reached_by, underdog_bonus

AWARDED = "awarded"
_RULE = {"rule": "Renown"}


def earn(play: Play, who: Unit | Gang, amount: int, reason: str) -> None:
    pooled = isinstance(who, Unit) and is_transport(who)
    play.count(play.gang if pooled else who, RENOWN, amount)
    play.say(f"+{amount} {reason}" + (", to the Gang Pool" if pooled else ""))


def owe(play: Play) -> None:
    for unit in units_of(play.campaign, play.gang.id):
        if unit.id in play.last_battle.crew:
            play.owe(f"Renown for {unit.name}", "renown", unit, order=EARNINGS, facts=_RULE)
    play.owe("Renown for the Gang Pool", "renown", play.gang, order=POOL, facts=_RULE)


def _for_unit(play: Play, unit: Unit) -> Procedure[None]:
    battle = play.last_battle
    if unit.id not in battle.crew:
        raise Impossible(f"{unit.name} took no part in {battle.name}, and earns nothing.")
    play.title(f"Renown for {unit.name}")
    fled = [Modifier("fled", -1)] * battle.tally(FLED, unit.id)
    amount = yield from total("roll", f"Renown for {unit.name}: took part", "D3", modifiers=fled, rule="Renown")
    earn(play, unit, amount, "for taking part" + (", less 1 for fleeing" if fled else ""))
    if reached_by(battle, unit.gang) == unit.id:
        bonus = yield from total("bonus", f"Renown for {unit.name}: reached the Objective", "D3", rule="Renown")
        earn(play, unit, bonus, "for the Objective")


def _for_pool(play: Play, gang: Gang) -> Procedure[None]:
    battle = play.last_battle
    play.title(f"Renown for the Gang Pool of {gang.name}")
    own, theirs = army_values(battle, gang.id)
    if len(battle.gangs) == 1:
        hint = f"{gang.name} fielded {own}. The weaker side earns a tenth of the difference."
        theirs = yield from number("enemy-points", "The opponent's army value", theirs, quiet=bool(theirs), hint=hint)
    awards = (
        ("winner", "winning", battle.result(gang.id) == "won"),
        ("objective", "the Objective", reached_by(battle, gang.id)),
    )
    for step, reason, earned in awards:
        if earned:
            earn(play, gang, (yield from total(step, f"Gang Pool: for {reason}", "D3", rule="Renown")), f"for {reason}")
    if bonus := underdog_bonus(own, theirs):
        earn(play, gang, bonus, f"as the underdog, {own} against {theirs}")
    play.say(f"the Pool has {play.gang.count(RENOWN)}")


def renown(play: Play) -> Procedure[None]:
    campaign = play.campaign
    waiting = [todo.subject for todo in campaign.todos if todo.verb == "renown"]

    def describe(who: Unit | Gang) -> Option:
        option = unit_option(play, who) if isinstance(who, Unit) else Option(who.name, "the Gang Pool")
        return replace(option, rank=option.rank if who.id in waiting else UNLISTED + option.rank)

    among: dict[str, Unit | Gang] = {**campaign.units, **campaign.gangs}
    who = yield from Choose(UNIT, "Renown for whom?", among, describe, noun="unit or gang")
    play.gang_id, play.subject = who.gang if isinstance(who, Unit) else who.id, who.id
    battle = play.last_battle
    if battle.open:
        raise Impossible("Renown is earned once the battle has ended.")
    if battle.tally(AWARDED, who.id):
        raise Impossible(f"{who.name} has had its Renown for {battle.name}.")
    yield from _for_unit(play, who) if isinstance(who, Unit) else _for_pool(play, who)
    play.tally(AWARDED, who)
    play.settle("renown", who)


def actions() -> list[Action]:
    steps = (UNIT, "roll", "bonus", "enemy-points", "winner", "objective")
    return [
        Action(
            "renown", "Roll for Renown", renown, steps, UNIT, "unit", when=is_due("renown"), rule="Renown", dead=True
        )
    ]
