"""Selling wyrdstone, finding rare items, and selling gear."""

from companion.core.actions import Action, after_battle
from companion.core.book import Ware
from companion.core.errors import Impossible
from companion.core.names import counted
from companion.core.play import Play
from companion.core.rolls import check
from companion.core.state import Campaign, Id, Unit
from companion.core.steps import UNLISTED, Choose, Option, Procedure, confirm, maybe, number
from rulesets.common.attack import amount
from rulesets.common.figures import by_id
from rulesets.common.kit import owned_step, spending
from rulesets.common.skirmish import Skirmish, is_new
from rulesets.common.when import can_sell
from rulesets.mordheim import aftermath, equipment, loot
from rulesets.mordheim.charts import banded
from rulesets.mordheim.warriors import GOLD, SHARDS, bonus, heroes, searchers, size

_SALE, _RARE = "Selling wyrdstone", "Rare items"
_PRICES_SHOWN = 8


def sell(play: Play) -> Procedure[None]:
    gang, battle = play.gang, play.campaign.last_battle(play.gang_id)
    has, models = max(gang.count(SHARDS), 0), max(size(play.campaign, gang.id), 1)
    play.require(not (battle and battle.open), "Wyrdstone is sold after the battle.")
    prices = ", ".join(f"{n} for {banded(play.book, _SALE, models, n)}" for n in range(1, min(has, _PRICES_SHOWN) + 1))
    hint = f"With {counted(models, 'model')}: {prices}. 0 keeps them all." if has else ""
    shards = yield from number("shards", f"Sell how many of {has}?", has, hint=hint, rule=_SALE)
    play.require(shards <= has, f"{gang.name} has {counted(has, 'shard')}: {shards - has} short.")
    if not play.settle("sell") and not has and not shards:
        raise Impossible(f"{gang.name} has no wyrdstone.")
    if not (shards := min(shards, has)):
        return play.title(f"{gang.name} keeps its wyrdstone")
    if battle:
        play.require(not battle.tally("sold", gang.id), "Wyrdstone is sold only once after each battle.")
        play.tally("sold", gang)
    gold = banded(play.book, _SALE, models, shards)
    play.title(f"{gang.name} sells {counted(shards, 'shard')}")
    play.count(gang, SHARDS, -shards)
    play.count(gang, GOLD, gold)
    play.say(f"+{gold} gold")


def _fixed_price(play: Play, ware: Ware) -> int:
    """A list's price already allows for the dice, so they are added only to the Trading Post's."""
    return ware.cost if ware.fact("extra") else equipment.price(play, play.gang, ware)


def _rare_option(play: Play, ware: Ware) -> Option:
    barred, extra = equipment.never_sold(play, ware), f"+{ware.fact('extra')}" if ware.fact("extra") else ""
    detail = f"Rare {equipment.rarity(play, ware, play.gang):<3}{_fixed_price(play, ware)}{extra}"
    return Option(ware.name, detail, ware.aliases, barred, UNLISTED if barred else 0, ware.name)


def _searcher(play: Play) -> Procedure[Unit]:
    """By default, whoever is free and has the best chance."""
    battle, among = play.last_battle, by_id(heroes(play))
    free = [hero for hero in searchers(play.campaign, play.gang_id) if not battle.tally("searched", hero.id)]
    if not among:
        raise Impossible(f"{play.gang.name} has no Hero to search.")

    def describe(hero: Unit) -> Option:
        why = "has already searched" if battle.tally("searched", hero.id) else "is not fit to search"
        return Option(hero.name, hero.type, barred="" if hero in free else f"{hero.name} {why}.")

    best = max(free or among.values(), key=lambda hero: bonus(play.card(hero), "rarity"))
    return (yield from Choose("hero", "Who searches?", among, describe, default=best.id, quiet=True))


def _haggled(play: Play, price: int) -> Procedure[int]:
    battle = play.last_battle
    able = [h for h in heroes(play) if "haggle" in play.card(h).ruled("price") and not battle.tally("haggled", h.id)]
    if not able or not (yield from confirm("haggle", f"Does {able[0].name} haggle over {price} gold?")):
        return price
    play.tally("haggled", able[0])
    return max(price - (yield from amount("discount", "Haggled off", "2D6")), 1)


def _buy(play: Play, ware: Ware) -> Procedure[None]:
    price = _fixed_price(play, ware) + (yield from amount("price", "Added to its price", ware.fact("extra")))
    brace = "pistol" in ware.names("tags") and (yield from confirm("brace", f"A brace, for {2 * price} gold?"))
    what = f"a brace of {ware.name}s" if brace else ware.name
    price, purse = (yield from _haggled(play, price * (1 + brace))), play.gang.count(GOLD)
    if not (yield from confirm("pay", f"Buy {what} for {price} of {purse} gold?", price <= purse)):
        return play.say(f"not bought, at {price} gold")
    with spending(play, what.capitalize() if brace else what):
        play.count(play.gang, GOLD, -price)
        for share in (price // 2, price - price // 2) if brace else (price,):
            yield from loot.stow(play, ware, share)
    if not ware.fact("joins"):
        play.say("it is in the stash")


def rare(play: Play) -> Procedure[None]:
    play.require(not play.last_battle.open, "Rare items are looked for after the battle.")
    # Equipment is what most look for, and would otherwise come after every gromril and ithilmar weapon.
    rare = [ware for ware in play.book.gear.values() if "rarity" in ware.facts]
    wares = {ware.name: ware for ware in sorted(rare, key=lambda ware: (ware.kind in equipment.ARMS, ware.kind))}
    ware = yield from maybe(
        "item", "Look for a rare item?", wares, lambda w: _rare_option(play, w), "Nothing", noun="rare item", rule=_RARE
    )
    play.settle("rare")
    if not ware:
        return play.title(f"{play.gang.name} looks for no rare item")
    hero = yield from _searcher(play)
    need, modifiers = equipment.rarity(play, ware, hero), play.card(hero).modifiers("rarity")
    play.title(f"{hero.name} looks for {ware.name}")
    play.tally("searched", hero)
    ask, labels = f"{hero.name} looks for {ware.name}", ("not found", "found")
    if not need or (yield from check("roll", ask, "2D6", need, labels=labels, modifiers=modifiers, rule=_RARE)):
        yield from _buy(play, ware)
    else:
        play.say("not found")
    aftermath.offer_rare_items(play)


def haggle(play: Play) -> Procedure[None]:
    """A common item for the stash, with the chance to haggle that a rare one has."""
    wares = {name: ware for name, ware in play.book.gear.items() if not equipment.ware_barred(play, play.gang, ware)}
    ware = yield from Choose("item", "Haggle over what?", wares, noun="common item")
    play.title(f"{play.gang.name} haggles over {ware.name}")
    yield from _buy(play, ware)


def sell_gear(play: Play) -> Procedure[None]:
    item = yield from owned_step("Sell what from the stash?", play.gang.gear, "The stash is empty.")
    ware = play.book.gear.get(item.name)
    worth = item.number("sells") or (_fixed_price(play, ware) if ware else item.cost) // 2
    gold = yield from number("gold", "For how much?", item.cost if is_new(play.gang) else worth, quiet=True)
    play.title(f"{item.name} sold")
    play.drop(play.gang, item)
    play.count(play.gang, GOLD, gold)
    play.say(f"+{gold} gold")


def _has_shards(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.last_battle(gang)
    return campaign.gangs[gang].count(SHARDS) > 0 and not (battle and (battle.open or battle.tally("sold", gang)))


def _can_haggle(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    things = (thing for hero in campaign.roster(gang) for held in (hero.effects, hero.gear) for thing in held)
    return after_battle(campaign, gang, unit) and any(c.to == "haggle" for thing in things for c in thing.changes)


def actions(game: Skirmish) -> list[Action]:
    buying = ("price", "brace", "haggle", "discount", "pay", "map")
    return [
        Action("sell", "Sell wyrdstone", sell, ("shards",), when=_has_shards, rule=_SALE, after=("injury", "explore")),
        Action(
            "rare",
            "Look for a rare item",
            rare,
            ("item", "hero", "roll", *buying),
            "item",
            when=after_battle,
            rule=_RARE,
        ),
        Action(
            "haggle", "Haggle over a common item", haggle, ("item", *buying), "item", when=_can_haggle, rule="Haggle"
        ),
        Action("sell-gear", "Sell from the stash", sell_gear, ("item", "gold"), "item", when=can_sell, rule=_RARE),
    ]
