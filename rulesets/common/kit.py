"""Gear: buying it, typing it in, and moving it to and from the stash."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from companion.core.actions import Action, on_unit
from companion.core.book import Ware
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Gang, Gear, Holder, Model, Unit
from companion.core.steps import UNLISTED, Among, Choose, Option, Procedure, Typed, number, words
from rulesets.common.figures import unit_or_model
from rulesets.common.profiles import profile_steps, read_keywords, typed_profile
from rulesets.common.skirmish import Skirmish, is_new, rules
from rulesets.common.when import only_if

CUSTOM = "custom"


@contextmanager
def spending(play: Play, what: str) -> Iterator[None]:
    """Check, once everything inside has been paid for, that the gang could afford it all."""
    money = play.game.money
    had = play.gang.count(money)
    yield
    left = play.gang.count(money)
    if left < had:
        short = f"{what} costs {had - left} {money} and {play.gang.name} has {had}: {-left} short."
        play.require(left >= 0, short)
        play.say(f"{had - left} {money}, {left} left")


def bearers(holder: Holder) -> int:
    """How many of an item the holder needs: one for each model of a squad."""
    return len(holder.figures) if isinstance(holder, Unit) else 1


def barred(play: Play, holder: Holder, ware: Ware) -> str:
    game = rules(play)
    carrying = game.carry_barred(play, holder, ware) if isinstance(holder, Unit | Model) else ""
    return carrying or game.ware_barred(play, holder, ware)


def ware_option(play: Play, holder: Holder, ware: Ware) -> Option:
    rule, price = barred(play, holder, ware), rules(play).price(play, holder, ware)
    rank = UNLISTED if ware.facts.get("innate") else 1 if rule else 0
    return Option(ware.name, f"{price:>3}  {ware.kind}", ware.aliases, rule, rank, ware.name)


def buy_for(play: Play, holder: Holder, ware: Ware, price: int | None = None) -> Procedure[None]:
    """Check, pay for and hand over an item. Call it inside `spending`."""
    game, holder = rules(play), play.now(holder)
    rule = barred(play, holder, ware)
    play.require(not rule, rule)
    price = game.price(play, holder, ware) if price is None else price
    play.give(holder, ware.at(price))
    game.pay(play, price * bearers(holder))
    yield from game.given(play, holder, ware) or ()


def unlisted(name: str) -> Ware:
    """What a name that is in no catalogue stands for."""
    return Ware(name=name, facts={CUSTOM: 1})


def price_step(among: Among[Any, Any], ware: Ware, name: str = "cost") -> Typed[int]:
    """The price of an item that `among` does not list. The hint catches a name that was only misspelt."""
    return number(
        name,
        f"What does {ware.name} cost?",
        hint=f"{among.unknown(ware.name)} An item that is not listed needs its cost.",
    )


def shop(play: Play, holder: Holder) -> Procedure[None]:
    step = Choose(
        "item", f"Buy for {play.campaign.name_of(holder)}", play.book.gear, lambda w: ware_option(play, holder, w),
        unlisted, "item", browse=True,
        hint="For an item that is not listed, type its name in full.",
    )  # fmt: skip
    ware = yield from step
    if CUSTOM in ware.facts:
        price = yield from price_step(step, ware)
    else:
        price = yield from number("cost", "Price", rules(play).price(play, holder, ware), quiet=True)
    where = "the stash" if isinstance(holder, Gang) else play.campaign.name_of(holder)
    play.title(f"{ware.name} bought for {where}")
    with spending(play, ware.name):
        yield from buy_for(play, holder, ware, price)


def buy(play: Play, unit: Unit) -> Procedure[None]:
    yield from shop(play, (yield from unit_or_model(unit)))


def weapon(play: Play, unit: Unit) -> Procedure[None]:
    """A weapon that is in no catalogue."""
    game, holder = rules(play), (yield from unit_or_model(unit, quiet=len(unit.figures) == 1))
    name = yield from words("name", f"{unit.name}: the weapon's name")
    stats = yield from typed_profile(game.weapon_stats, {}, f"Profile of {name}")
    traits = yield from Typed("traits", "Its traits", read_keywords, "", quiet=True)
    cost = yield from number("cost", "Its cost", 0, quiet=not game.money)
    stats = {stat.name: stats.get(stat.name, "-") for stat in game.weapon_stats}
    play.title(f"{name} added to {play.campaign.name_of(holder)}")
    with spending(play, name):
        play.give(holder, Gear(name=name, kind="weapon", cost=cost, stats=stats, traits=traits))
        game.pay(play, cost * bearers(holder))


def owned_step(ask: str, items: Sequence[Gear], empty: str) -> Choose[Gear]:
    """The `item` step, among things that are already owned."""
    if not items:
        raise Impossible(empty)

    def describe(item: Gear) -> Option:
        bound = f"{item.name} cannot be given up." if item.facts.get("bound") else ""
        return Option(item.name, f"{item.cost:>3}  {item.kind}", barred=bound, page=item.name)

    return Choose("item", ask, {item.id: item for item in items}, describe, noun="item")


def to_stash(play: Play, holder: Holder, item: Gear) -> None:
    """Each model's copy goes to the stash, at the price that was paid."""
    copies = bearers(play.now(holder))
    play.move(item, holder, play.gang)
    for _ in range(copies - 1):
        play.give(play.gang, item)


def stash(play: Play, unit: Unit) -> Procedure[None]:
    holder = yield from unit_or_model(unit)
    item = yield from owned_step("Put what in the stash?", holder.gear, f"{unit.name} carries nothing.")
    play.title(f"{unit.name} puts {item.name} in the stash")
    to_stash(play, holder, item)


def equip(play: Play, unit: Unit) -> Procedure[None]:
    holder, gang = (yield from unit_or_model(unit)), play.gang
    item = yield from owned_step(f"Give {unit.name} what?", gang.gear, "The stash is empty.")
    ware = play.book.gear.get(item.name) or Ware(name=item.name)
    rule = rules(play).carry_barred(play, holder, ware)
    play.require(not rule, rule)
    copies = [item, *(other for other in gang.gear if other.name == item.name and other is not item)]
    needed = bearers(holder)
    play.require(len(copies) >= needed, f"{unit.name} needs {needed} of {item.name}, and the stash has {len(copies)}.")
    play.title(f"{unit.name} takes {item.name} from the stash")
    play.move(item, gang, holder)
    for other in copies[1:needed]:
        play.drop(gang, other)
    yield from rules(play).given(play, holder, ware) or ()


def _discard(play: Play, holder: Holder, name: str) -> Procedure[None]:
    item = yield from owned_step("Remove what?", holder.gear, f"{name} has no gear.")
    new = is_new(play.gang)
    usual = item.cost * bearers(holder) if new and play.game.money else 0
    refund = yield from number(
        "refund", f"{play.game.money.capitalize()} back", usual, quiet=new or not play.game.money
    )
    play.title(f"{item.name} removed from {name}")
    play.drop(holder, item)
    rules(play).pay(play, -refund)
    if refund:
        play.say(f"{refund} {play.game.money} back")


def discard(play: Play, unit: Unit) -> Procedure[None]:
    """Before the first battle, it is refunded in full."""
    yield from _discard(play, (yield from unit_or_model(unit)), unit.name)


def actions(game: Skirmish) -> list[Action]:
    typed = ("name", "model", *profile_steps(game.weapon_stats), "traits", "cost")
    found = [
        on_unit(
            "buy",
            "Buy gear",
            buy,
            game.steps("buy", "item", "model", "cost"),
            key="b",
            when=only_if(lambda c, *_: game.has_catalogue or bool(c.house), game.takes_gear),
        ),
        on_unit("weapon", "Type in a weapon", weapon, typed),
        on_unit(
            "discard",
            "Remove gear",
            discard,
            ("item", "model", "refund"),
            when=lambda _, __, u: bool(u and (u.gear or u.models)),
        ),
    ]
    if not game.money:
        return found
    return [
        *found,
        on_unit("stash", "Put gear in the stash", stash, ("item", "model"), when=lambda _, __, u: bool(u and u.gear)),
        on_unit(
            "equip",
            "Take gear from the stash",
            equip,
            game.steps("buy", "item", "model"),
            when=only_if(lambda c, g, _: bool(c.gangs[g].gear), game.takes_gear),
        ),
        Action(
            "stock", "Buy for the stash", lambda play: shop(play, play.gang), game.steps("buy", "item", "cost"), "item"
        ),
        Action(
            "scrap",
            "Remove from the stash",
            lambda play: _discard(play, play.gang, "the stash"),
            ("item", "refund"),
            "item",
            when=lambda c, g, _: bool(c.gangs[g].gear),
        ),
    ]
