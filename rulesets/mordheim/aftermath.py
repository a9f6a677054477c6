"""The to-do list that a battle leaves, in the book's order."""

from companion.core.actions import Action, never
from companion.core.names import counted
from companion.core.play import Play
from companion.core.steps import Procedure, words
from rulesets.common.skirmish import Skirmish
from rulesets.mordheim import experience, injuries
from rulesets.mordheim.scenarios import scenario_of
from rulesets.mordheim.warriors import (
    EXPLORATION,
    GOLD,
    RARITY,
    SALE,
    SHARDS,
    STOCK,
    UPKEEP,
    VETERANS,
    fought,
    is_hired,
    searchers,
)


def _offer(play: Play, name: str, verb: str, order: int, rule: str) -> None:
    play.owe(name, verb, kind="offered", order=order, rule=rule)


def offer_sale(play: Play) -> None:
    battle = play.campaign.last_battle(play.gang_id)
    if play.gang.count(SHARDS) and battle and not battle.tally("sold", play.gang_id) and not play.owed("sell"):
        _offer(play, "Sell wyrdstone", "sell", SALE, "Selling wyrdstone")


def offer_rare_items(play: Play) -> None:
    battle = play.last_battle
    if any(not battle.tally("searched", hero.id) for hero in searchers(play.campaign, play.gang_id)):
        _offer(play, "Look for rare items", "rare", RARITY, "Rare items")


def fill_the_list(play: Play) -> None:
    battle, roster = play.last_battle, play.roster
    if not roster:
        return
    experience.for_surviving(play)
    won = battle.result(play.gang_id) == "won"
    scenario = scenario_of(play, battle)
    if won and "chest" in scenario.facts:
        _offer(play, "Open the chest", "chest", EXPLORATION, "Hidden Treasure")
    if won or searchers(play.campaign, play.gang_id):
        _offer(play, "Explore the ruins", "explore", EXPLORATION, "Exploration")
    offer_sale(play)
    for unit in roster:
        if unit.fate == injuries.CAPTURED:
            injuries.offer_release(play, unit)
        if is_hired(unit) and fought(battle, unit):
            play.owe(f"Upkeep for {unit.name}", "upkeep", unit, order=UPKEEP, rule="Hired swords")
    if any(unit.models and experience.earns(unit) for unit in roster):
        _offer(play, "Roll for veterans", "veterans", VETERANS, "Veterans")
    offer_rare_items(play)
    _offer(play, "Recruit, re-equip and take stock", "take-stock", STOCK, "Warband rating")


def take_stock(play: Play) -> Procedure[None]:
    gang, rating = play.gang, play.game.rating(play.campaign, play.gang)
    purse = f"{gang.count(GOLD)} gold, {counted(gang.count(SHARDS), 'shard')} and {len(gang.gear)} in the stash"
    hint = f"Rating {rating}, with {purse}.\nTo recruit, buy or move gear first, leave this and come back to it."
    note = yield from words("note", "Ready for the next battle? Add any note", "", longest=200, hint=hint)
    play.title(f"{gang.name} takes stock")
    play.say(f"rating {rating}, {purse}")
    if note:
        play.say(note)
    play.settle("take-stock")


def actions(game: Skirmish) -> list[Action]:
    return [Action("take-stock", "Take stock", take_stock, ("note",), when=never, rule="After the battle")]
