"""Fitting a figure out: options, swaps and ranks. Nothing here is paid for."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from companion.core.book import UnitType, Ware
from companion.core.names import listed
from companion.core.play import Play
from companion.core.state import Figure, Model, Unit
from rulesets.common.figures import plainest
from rulesets.dark_streets.codex import Build, Picks, build_of, kind_of, picks_of, ranks_in


def _less(names: Iterable[str], others: Iterable[str]) -> list[str]:
    """The names that are left once each of the others has cancelled one."""
    left = list(names)
    for name in others:
        if name in left:
            left.remove(name)
    return left


class Offer(NamedTuple):
    """An item for one figure, or for a whole squad. With no `picks`, it is outside the codex's options."""

    holder: Figure
    ware: Ware
    price: int
    picks: Picks | None = None
    barred: str = ""

    @property
    def sold(self) -> list[str]:
        return [] if self.picks is None else _less(picks_of(self.holder), self.picks)

    @property
    def cost(self) -> int:
        """What it comes to after the credit for a swap."""
        paid = (max((item.cost for item in self.holder.gear if item.name == name), default=0) for name in self.sold)
        bearers = len(self.holder.figures) if isinstance(self.holder, Unit) else 1
        return max(self.price - sum(paid), 0) * bearers


def _drop(play: Play, figure: Figure, name: str, *, bought: bool) -> bool:
    held = sorted((item for item in play.now(figure).gear if item.name == name), key=lambda item: item.cost)
    if held:
        play.drop(figure, held[-1 if bought else 0])
    return bool(held)


def exchange_kit(play: Play, figure: Figure, old: Sequence[str], new: Sequence[str]) -> None:
    """Change free kit. A model's share of its squad's kit is not dropped, but marked as lacking."""
    lacked = play.now(figure).names("lacks")
    lacks = list(lacked)
    for name in _less(old, new):
        if not _drop(play, figure, name, bought=False) and isinstance(figure, Model):
            lacks.append(name)
    for name in _less(new, old):
        if name in lacks:
            lacks.remove(name)
        else:
            play.give(figure, play.book.gear[name].at(0))
    if tuple(lacks) != lacked:
        play.edit(figure, facts={"lacks": tuple(lacks) or ""})


def refit(play: Play, figure: Figure, picks: Picks, price: int | None = None) -> None:
    """Give a figure exactly these options. `price` is paid for a new one in place of the codex's."""
    figure = play.now(figure)
    build, old = build_of(play.book, play.campaign.unit_of(figure.id), figure), picks_of(figure)
    if picks == old:
        return
    for name in _less(old, picks):
        _drop(play, figure, name, bought=True)
    exchange_kit(play, figure, build.kept(old) or (), build.kept(picks) or ())
    for name in _less(picks, old):
        ware = play.book.gear[name]
        if (listing := build.listing(name)) and "bundle" not in ware.facts:
            play.give(figure, ware.at(listing.price if price is None else price))
    play.edit(figure, facts={"options": picks or ""})


def without(picks: Picks, item: str) -> Picks:
    return tuple(_less(picks, [item]))


def not_listed(play: Play, unit: Unit, ware: Ware) -> str:
    ranks = [rank for rank in ranks_in(kind_of(play.book, unit)) if rank in ware.prices]
    if ranks:
        return f"{ware.name} is only for the squad's {listed(ranks)}."
    return f"{ware.name} is not an option for {unit.type}." if unit.type in play.book.types else ""


def offer(play: Play, unit: Unit, holder: Figure, ware: Ware, keep: Collection[str] = ()) -> Offer:
    build = build_of(play.book, unit, holder)
    if (listing := build.listing(ware.name)) is None:
        return Offer(
            holder, ware, ware.cost or max(ware.prices.values(), default=0), None, not_listed(play, unit, ware)
        )
    rule, picks, barred = listing.allowance, build.adding(picks_of(holder), ware.name, keep), ""
    bearers = [f for f in unit.figures if f.id != holder.id and any(item.name in rule.items for item in f.gear)]
    if picks is None:
        lack = "already has" if ware.name in picks_of(holder) else "has no room for"
        barred = f"{play.campaign.name_of(holder)} {lack} {ware.name}."
    elif rule.models and len(bearers) >= rule.room(len(unit.figures)):
        held = next((item.name for f in bearers for item in f.gear if item.name in rule.items), ware.name)
        swap = f' To swap the {held} for it, choose its bearer: model="{held}".' if held != ware.name else ""
        barred = f"{unit.type} may have {listed(rule.items)} on {rule.limit}.{swap}"
    elif rule.needs and all(other.type != rule.needs for other in play.roster):
        barred = f"{ware.name} needs {rule.needs} in the gang."
    elif "unique" in ware.facts and any(ware.name in picks_of(other) for other in play.roster):
        barred = f"A gang may have only one {ware.name}."
    return Offer(holder, ware, listing.price, picks, barred)


def _alike(model: Figure, other: Figure) -> bool:
    return model.type == other.type and not (model.gear or other.gear) and picks_of(model) == picks_of(other)


def offers(play: Play, unit: Unit, ware: Ware, keep: Collection[str] = ()) -> list[Offer]:
    """An offer for each figure that could have the item. The first is for whoever usually would."""
    book, unit = play.book, play.now(unit)
    listing = build_of(book, unit, unit).listing(ware.name)
    if not unit.models or (listing and listing.allowance.whole):
        return [offer(play, unit, unit, ware, keep)]
    figures = plainest(unit.figures)
    able = [model for model in figures if (build_of(book, unit, model).listing(ware.name) if model.type else listing)]
    found: list[Offer] = []
    for model in able or figures:
        # Like models stand together, and a squad may have twenty.
        same = found and found[-1].picks is not None and _alike(model, found[-1].holder)
        found.append(found[-1]._replace(holder=model) if same else offer(play, unit, model, ware, keep))
    # One of the rank and file is never made to give up a weapon unless the player names it.
    return sorted(found, key=lambda it: (it.picks is None, bool(it.sold), bool(it.holder.type))) if able else found


def take(play: Play, chosen: Offer, price: int | None = None) -> None:
    play.require(not chosen.barred, chosen.barred)
    if chosen.picks is None:
        play.give(chosen.holder, chosen.ware.at(chosen.price if price is None else price))
    else:
        refit(play, chosen.holder, chosen.picks, price)


def carry_over(play: Play, figure: Figure, items: Sequence[str]) -> None:
    """Take again, at today's prices, those of a figure's old options that are still open to it."""
    for name in items:
        figure, unit = play.now(figure), play.campaign.unit_of(figure.id)
        if ware := play.book.gear.get(name):
            found = offer(play, unit, figure, ware, keep=items)
            if found.picks is not None and not found.barred:
                take(play, found)


def set_rank(play: Play, model: Figure, rank: UnitType | None) -> None:
    """Make a model a leader, a specialist or a beast, or one of the rank and file again."""
    model, unit = play.now(model), play.campaign.unit_of(model.id)
    old, picks = build_of(play.book, unit, model), picks_of(model)
    refit(play, model, ())
    stats = {name: value for name, value in rank.stats.items() if value != unit.stats.get(name)} if rank else {}
    play.edit(
        model,
        type=rank.name if rank else "",
        cost=rank.cost - old.kind.cost if rank else 0,
        keywords=rank.keywords if rank else (),
        stats=dict.fromkeys(model.stats, "") | stats,
    )
    exchange_kit(play, model, old.kit, Build(play.book, old.kind, rank).kit)
    for trait in rank.traits if rank else ():
        play.gain(model, trait)
    carry_over(play, model, picks)


def retype(play: Play, unit: Unit, kind: UnitType) -> None:
    """Turn a unit into another type. It keeps its leader's rank and whatever gear it still may have."""
    book, unit = play.book, play.now(unit)
    old = kind_of(book, unit)
    holders: list[Figure] = [unit, *(model for model in unit.models if model.alive)]
    for holder in holders:
        refit(play, holder, ())
        if holder is not unit and holder.type:
            set_rank(play, holder, None)
    keywords = [word for word in unit.keywords if word not in (old.role, *old.keywords)]
    play.edit(
        unit,
        type=kind.name,
        cost=kind.cost,
        keywords=(kind.role, *kind.keywords, *keywords),
        stats=dict.fromkeys(unit.stats, "") | kind.stats,
        facts={} if "capacity" in kind.facts else {"carries": ""},
    )
    exchange_kit(play, unit, old.gear, kind.gear)
    for trait in old.traits:
        play.lose(unit, trait)
    for trait in kind.traits:
        play.gain(unit, trait)
    for model in unit.models:
        if model.fate == "dead":
            play.remove(model, "left")
        elif model.alive and model.type and kind.fact("leader"):
            set_rank(play, model, book.types[kind.fact("leader")])
    for holder in holders:
        carry_over(play, holder, picks_of(holder))
