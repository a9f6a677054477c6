"""The round of spending that ends a battle's aftermath."""

from collections.abc import Callable
from typing import NamedTuple

from companion.core.actions import Action, after_battle
from companion.core.names import counted, listed
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import NONE, UNLISTED, Option, Procedure
from rulesets.common.figures import by_id
from rulesets.dark_streets import advance, buyback, credit, limits, members, purse, shopping
from rulesets.dark_streets.codex import short_name
from rulesets.dark_streets.force import EARLIER, RENOWN, SPENDING, dead_of, units_of
from rulesets.dark_streets.quotes import Quoted


class Prospect(NamedTuple):
    """What a way of spending offers a unit. `brief` is what it can afford now, if anything."""

    text: str
    brief: str


def _changing(play: Play, unit: Unit, funds: int) -> Prospect | None:
    steps = [step for step in advance.steps_for(play.book, unit) if not advance.step_barred(play, unit, step)]
    if not steps or advance.unworthy(play.campaign, unit):
        return None
    costs = {short_name(step.to): advance.cost_of(play, unit, step) for step in steps}
    within = [f"{name} {cost}" for name, cost in costs.items() if cost <= funds]
    text = f"{advance.chance(unit)}: {', '.join(within)}" if within else f"{min(costs.values()) - funds} short"
    return Prospect(text, f"advance on {advance.chance(unit)}" if within else "")


def _growing(play: Play, unit: Unit, funds: int) -> Prospect | None:
    book = play.book
    ranks = [rank for rank in members.newcomers(book, unit).values() if not limits.room_barred(book, unit, rank)]
    if not ranks:
        return None
    cost = min(members.member_cost(book, unit, rank) for rank in ranks)
    brief = f"a member for {cost}" if cost <= funds else ""
    return Prospect(purse.price_tag(play, unit, cost), brief)


def _arming(play: Play, unit: Unit, funds: int) -> Prospect | None:
    items = [item for item in shopping.catalogue(play.book).values() if shopping.is_listed(play.book, unit, item)]
    quotes = [(item.name, *shopping.quote(play, unit, item)) for item in items]
    if not (costs := {f"{name} (swap)" if sold else name: cost for name, cost, sold, barred in quotes if not barred}):
        return None
    within = [f"{name} {cost}" for name, cost in costs.items() if cost <= funds]
    text = listed(within) or f"{min(costs.values()) - funds} short"
    return Prospect(text, counted(len(within), "item") if within else "")


def _reviving(play: Play, unit: Unit, funds: int) -> Prospect | None:
    if not (dead := [figure for figure in dead_of(unit) if not buyback.barred(play, unit, figure)]):
        return None
    prices = [str(figure.number(buyback.PRICE) or buyback.dice_for(play.book, unit, figure)) for figure in dead]
    open_now = any(figure.number(buyback.PRICE) <= funds for figure in dead)
    return Prospect(", ".join(prices), f"buy back for {prices[0]}" if open_now else "")


def _claiming(play: Play, unit: Unit, funds: int) -> Prospect | None:
    if not credit.may_take(play.campaign, unit.gang, unit):
        return None
    most = sum(max(source.count(RENOWN), 0) // 2 for source in credit.sources(play.campaign, unit))
    return Prospect(f"up to +{most}", f"credit +{most}")


class Way(NamedTuple):
    name: str
    run: Callable[[Play, Unit], Procedure[None]]
    prospect: Callable[[Play, Unit, int], Prospect | None]


_BUY_BACK = Way("Buy back", buyback.buyback, _reviving)
_WAYS = (
    Way("Advance", advance.advance, _changing),
    _BUY_BACK,
    Way("New member", members.reinforce, _growing),
    Way("New equipment", shopping.buy, _arming),
    Way("Take the credit", credit.take, _claiming),
)


def _ways(unit: Unit) -> dict[str, Way]:
    return {way.name: way for way in (_WAYS if unit.alive else (_BUY_BACK,))}


def _prospect(play: Play, unit: Unit, way: Way) -> Prospect | None:
    return way.prospect(play, unit, purse.funds(play, unit))


def offer(play: Play) -> None:
    play.owe("Progression: spend Renown", "progress", kind="offered", order=SPENDING, rule="Progression")


def _who_spends(play: Play) -> Quoted[Unit | None]:
    def describe(unit: Unit | None) -> Option:
        return Option(unit.name) if unit else Option("Done", aliases=(NONE, "no", "nobody"))

    def quote(unit: Unit | None) -> Option:
        if unit is None:
            return describe(unit)
        found = (_prospect(play, unit, way) for way in _ways(unit).values())
        within = ", ".join(it.brief for it in found if it and it.brief) or "nothing yet"
        return Option(unit.name, f"{purse.own_renown(play, unit):>2} Renown: {within}")

    among: dict[str, Unit | None] = {NONE: None, **by_id(units_of(play.campaign, play.gang.id))}
    hint = f"Each can also draw on the Gang Pool, which has {play.gang.count(RENOWN)}."
    ask = "Progression: who spends?"
    return Quoted("unit", ask, among, describe, default=NONE, quote=quote, hint=hint, rule="Progression")


def _on_what(play: Play, unit: Unit) -> Quoted[Way]:
    """A way that has nothing for the unit is not listed. If it is named, its own rule says why."""

    def quote(way: Way) -> Option:
        found = _prospect(play, unit, way)
        return Option(way.name, found.text, rank=not found.brief) if found else Option(way.name, rank=UNLISTED)

    ask = f"Spend on what? {purse.funds_text(play, unit)}"
    return Quoted(
        "spend", ask, _ways(unit), quote=quote, explain=lambda: advance.tree(play, unit) if unit.alive else ""
    )


def progress(play: Play) -> Procedure[None]:
    """It goes back on the to-do list, and so comes round again, until the player is done."""
    unit = yield from _who_spends(play)
    listed_as_due = play.settle("progress")
    if unit is None:
        return play.title(f"{play.gang.name} is ready for its next battle")
    play.subject = unit.id
    yield from (yield from _on_what(play, unit)).run(play, unit)
    if listed_as_due:
        offer(play)


def actions() -> list[Action]:
    steps = ("unit", "spend", *shopping.BUY_STEPS, *members.STEPS, *advance.STEPS, *credit.STEPS)
    return [
        Action(
            "progress", "Progression: spend Renown", progress, tuple(dict.fromkeys(steps)), "unit",
            key="J", when=after_battle, rule="Progression", after=EARLIER,
        ),
    ]  # fmt: skip
