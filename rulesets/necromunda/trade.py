"""The Trading Post: the Trade action's roll for rare items, and selling from the Stash."""

from companion.core.actions import Action
from companion.core.play import Play
from companion.core.rolls import Modifier, Roll, total
from companion.core.state import Unit
from companion.core.steps import ChooseMany, Option, Procedure
from rulesets.common.figures import by_id, is_a
from rulesets.common.kit import owned_step
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import can_sell, once_after_battle
from rulesets.necromunda import sequence
from rulesets.necromunda.fighters import ACTED, cannot_act
from rulesets.necromunda.limits import RARITY

PAGE, TRADED = "Trading Post", "traded"
LEAST_PRICE = 5


def _bonuses(play: Play, traders: list[Unit]) -> list[Modifier]:
    found = []
    for unit in traders:
        worth = 2 if is_a(unit, "leader") else int(is_a(unit, "champion"))
        twice = unit.effect("Connected") and not cannot_act(play.campaign, unit)
        found += [Modifier(unit.name, worth), Modifier("Connected", worth * bool(twice))]
        found.append(Modifier("Savvy Trader", int(bool(unit.effect("Savvy Trader")))))
    found.append(Modifier("Reputation", play.gang.count("reputation") // 10))
    return [bonus for bonus in found if bonus.by]


def trade(play: Play) -> Procedure[None]:
    battle, gang = play.last_battle, play.gang
    play.require(not battle.open and not battle.tally(TRADED, gang.id), "Rarity is rolled once after a battle.")
    able = by_id(unit for unit in play.roster if is_a(unit, "leader", "champion") or unit.effect("Connected"))
    free = [unit for unit in able.values() if sequence.can_trade(play, unit)]
    # A Leader with a ritual still to hold is kept back, if someone else can go.
    usual = [unit for unit in free if not (is_a(unit, "leader") and play.owed("ritual"))] or free

    def describe(unit: Unit) -> Option:
        return Option(unit.name, unit.type, barred="" if unit in free else cannot_act(play.campaign, unit))

    traders = yield from ChooseMany(
        "by",
        "Who takes the Trade action?",
        able,
        describe,
        default=[unit.id for unit in usual],
        noun="Leader or Champion",
        rule=PAGE,
    )
    play.settle("trade")
    if not traders:
        return play.title("Nobody trades")
    found = yield from total(
        "roll", "Rare items on sale", "2D6", label=lambda n: f"Rare {n}", modifiers=_bonuses(play, traders), rule=PAGE
    )
    play.title(f"{', '.join(unit.name for unit in traders)} at the Trading Post")
    play.say(f"items up to Rare {found} are on sale")
    play.tally(TRADED, gang)
    play.set_tally(RARITY, gang, found)
    for unit in traders:
        play.tally(ACTED, unit)
        if unit.effect("Savvy Trader"):
            play.say(f"{unit.name} takes 20 credits off one item: type its price when buying")
    sequence.refresh(play)


def sell(play: Play) -> Procedure[None]:
    item = yield from owned_step("Sell what?", play.gang.gear, "The Stash is empty.")
    price = LEAST_PRICE
    if item.cost - 10 > LEAST_PRICE:
        price = yield from Roll(
            "roll", f"{item.name} sells for {item.cost} less D6x10", "D6x10",
            lambda throw: max(item.cost - throw.total, LEAST_PRICE), lambda n: f"{n} credits", rule=PAGE,
        )  # fmt: skip
    play.title(f"{item.name} sold")
    play.drop(play.gang, item)
    play.count(play.gang, "credits", price)
    play.say(f"+{price} credits")


def actions(game: Skirmish) -> list[Action]:
    first = ("succumb", "injury", "doc", "rewards")
    return [
        Action(
            "trade",
            "Trade for rare items",
            trade,
            ("by", "roll"),
            when=once_after_battle(TRADED),
            rule=PAGE,
            after=first,
        ),
        Action("sell", "Sell from the Stash", sell, ("item", "roll"), "item", when=can_sell, rule=PAGE),
    ]
