"""New equipment and ranks for a unit, and giving equipment up."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from companion.core.actions import Action, between_battles, on_unit
from companion.core.book import Book, UnitType, Ware
from companion.core.errors import Impossible, Refusal
from companion.core.names import listed
from companion.core.play import Play
from companion.core.state import Figure, Unit
from companion.core.steps import NONE, UNLISTED, Choose, ChooseMany, Option, Procedure, number
from rulesets.common.figures import model_option, plainest, which_figure
from rulesets.common.kit import CUSTOM, price_step, unlisted
from rulesets.common.muster import MOST_MODELS, add_model
from rulesets.common.skirmish import is_new
from rulesets.dark_streets import limits, wargear
from rulesets.dark_streets.codex import Build, build_of, is_rank, kind_of, picks_of, ranks_in
from rulesets.dark_streets.force import EARLIER, MEMBER
from rulesets.dark_streets.purse import funds_text, price_tag, spend
from rulesets.dark_streets.quotes import Quoted
from rulesets.dark_streets.wargear import Offer

Item = Ware | UnitType
USUAL = "usual"


@lru_cache(maxsize=4)
def catalogue(book: Book) -> Mapping[str, Item]:
    """A rank is bought as an item is."""
    ranks = {name: kind for name, kind in book.types.items() if is_rank(kind) or "upgrade-of" in kind.facts}
    return {**ranks, **book.gear}


def is_listed(book: Book, unit: Unit, item: Item) -> bool:
    """Whether the codex offers the item to the unit, or to any rank that it could have."""
    owners = (unit.type, *ranks_in(kind_of(book, unit)))
    if isinstance(item, UnitType):
        return item.name in owners[1:] or item.fact("upgrade-of") == unit.type
    return any(owner in item.prices for owner in owners) or (unit.type not in book.types and bool(item.prices))


def rank_and_file(unit: Unit) -> list[Figure]:
    return plainest([model for model in unit.models if model.alive and not model.type])


def _rank_barred(play: Play, unit: Unit, rank: UnitType) -> str:
    if "upgrade-of" not in rank.facts:
        return limits.rank_barred(play.book, unit, rank) or limits.needs_the_roll(play, rank)
    if is_new(play.gang) and any(other.type == rank.name for other in play.roster):
        return f"A new gang may have only one {rank.name}."
    return limits.needs_the_roll(play, rank)


def quote(play: Play, unit: Unit, item: Item) -> tuple[int, str, str]:
    """What an item would cost now, what it would replace, and the rule that it would break."""
    if isinstance(item, UnitType):
        cost = item.cost - (0 if item.role == MEMBER else kind_of(play.book, unit).cost)
        return cost, "", _rank_barred(play, unit, item)
    best = min(wargear.offers(play, unit, item), key=lambda found: bool(found.barred))
    return best.cost, listed(best.sold, "and"), best.barred


def _unpriced(item: Item) -> Option:
    return Option(item.name, "", item.aliases, rank=UNLISTED, page=item.name)


def _priced(play: Play, unit: Unit, item: Item) -> Option:
    if not is_listed(play.book, unit, item):
        return _unpriced(item)
    cost, sold, barred = quote(play, unit, item)
    what = f"for the {sold}" if sold else item.kind if isinstance(item, Ware) else item.role
    return Option(item.name, f"{price_tag(play, unit, cost):>3}  {what}", item.aliases, barred, bool(barred), item.name)


def _add_rank(play: Play, unit: Unit, rank: UnitType, *, ask: bool) -> Procedure[None]:
    if not is_listed(play.book, unit, rank):
        raise Refusal(f"{rank.name} is not an option for {unit.type}.")
    barred = _rank_barred(play, unit, rank)
    play.require(not barred, barred)
    if "upgrade-of" in rank.facts:
        return wargear.retype(play, unit, rank)
    if rank.role == MEMBER:
        return wargear.set_rank(play, add_model(play, unit), rank)
    if not (plain := rank_and_file(unit)):
        raise Impossible(f"{unit.name} has no model left to become {rank.name}.")
    wargear.set_rank(play, (yield from which_figure(unit, plain, quiet=True)) if ask else plain[0], rank)


def gear_step(play: Play, unit: Unit, ask: str, *, quiet: bool = False) -> ChooseMany[Item]:
    """Several items at once. Their limits are checked as each is fitted, since one can open another."""
    book, kind = play.book, kind_of(play.book, unit)

    def describe(item: Item) -> Option:
        if not is_listed(book, unit, item):
            return _unpriced(item)
        if isinstance(item, UnitType):
            detail = f"{item.cost - (0 if item.role == MEMBER else kind.cost):>3}  {item.role}"
            return Option(item.name, detail, item.aliases, page=item.name)
        owner = next((name for name in (unit.type, *ranks_in(kind)) if name in item.prices), "")
        listing = Build(book, kind).listing(item.name)
        note = listing.allowance.limit or item.kind if listing else f"{owner} only" if owner else item.kind
        return Option(item.name, f"{item.prices.get(owner, '')!s:>3}  {note}", item.aliases, page=item.name)

    return ChooseMany(
        "gear", ask, catalogue(book), describe, noun="item", browse=True, repeat=True, most=MOST_MODELS, quiet=quiet
    )


def outfit(play: Play, unit: Unit, items: Sequence[Item]) -> Procedure[None]:
    """Fit a list of items, ranks first. None of them is swapped for another of the list."""
    for item in items:
        if isinstance(item, UnitType):
            yield from _add_rank(play, play.now(unit), item, ask=False)
    for item in items:
        if isinstance(item, Ware):
            wargear.take(play, wargear.offers(play, unit, item, keep=[other.name for other in items])[0])


def _whose(play: Play, unit: Unit, ware: Ware) -> Procedure[Offer]:
    found = wargear.offers(play, unit, ware)

    def describe(it: Offer) -> Option:
        plain = model_option(it.holder)
        swap = f"{it.cost}, for the {listed(sold, 'and')}" if (sold := it.sold) else plain.detail
        return Option(plain.label, swap, plain.aliases, it.barred, bool(it.barred))

    if not isinstance(found[0].holder, Unit):
        among, usual = {it.holder.id: it for it in found}, found[0]
        ask = f"{ware.name} for which of {unit.name}?"
        # If nobody may have it, the rule is put to the player before any choice of model.
        quiet = not usual.sold and (not usual.barred or all(it.barred for it in found))
        likely = min(found, key=lambda it: bool(it.barred)).holder.id
        return (yield from Choose("model", ask, among, describe, default=usual.holder.id, likely=likely, quiet=quiet))
    return found[0]


def _in_place_of(play: Play, unit: Unit, usual: Offer) -> Procedure[Offer]:
    """The `replaces` step: another item to give up than the usual one, or none, to use the other hand."""
    picks, item = picks_of(usual.holder), usual.ware.name
    build = build_of(play.book, unit, usual.holder)

    def instead(name: str) -> Offer | None:
        if name == USUAL:
            return usual
        if build.kept(after := (*wargear.without(picks, name), item)) is None:
            return None
        return usual._replace(picks=after, barred=usual.barred if usual.picks else "")

    def priced(name: str) -> Option:
        if (way := instead(name)) is None:
            return Option(name, rank=UNLISTED)
        return Option(name, f"{way.cost}, giving up {listed(way.sold, 'and') or 'no option'}")

    names = (USUAL, NONE, *picks) if picks and build.listing(item) else (USUAL,)
    name = yield from Quoted(
        "replaces", "In place of what?", {name: name for name in names}, default=USUAL, quote=priced, quiet=True
    )
    if (chosen := instead(name)) is None:
        given_up = "nothing" if name == NONE else f"the {name}"
        raise Impossible(f"Giving up {given_up} leaves {play.campaign.name_of(usual.holder)} no room for {item}.")
    return chosen


def buy(play: Play, unit: Unit) -> Procedure[None]:
    step = Quoted[Item](
        "item", f"Buy for {unit.name}", catalogue(play.book), _unpriced,
        unlisted, "item", browse=True, rule="New equipment",
        quote=lambda item: _priced(play, unit, item),
        hint=f"To spend: {funds_text(play, unit)}.\nFor an item that is not listed, type its name in full.",
    )  # fmt: skip
    item, sold = (yield from step), list[str]()
    if isinstance(item, UnitType):
        yield from _add_rank(play, unit, item, ask=True)
    elif CUSTOM in item.facts:
        price = yield from price_step(step, item)
        play.give((yield from which_figure(unit, quiet=True)), item.at(price))
    else:
        chosen = yield from _in_place_of(play, unit, (yield from _whose(play, unit, item)))
        wargear.take(play, chosen, (yield from number("cost", "Price", chosen.price, quiet=True)))
        sold = chosen.sold
    play.title(f"{item.name} bought for {unit.name}" + (f", for the {listed(sold, 'and')}" if sold else ""))
    yield from spend(play, unit, play.now(unit).value - unit.value, item.name)
    if len(play.now(unit).figures) > len(unit.figures):
        limits.warn_of_the_ride(play, unit)


def removable(book: Book, unit: Unit) -> dict[str, tuple[Figure, str]]:
    """Each option and each item from outside the codex, with whoever holds it."""
    found: dict[str, tuple[Figure, str]] = {}
    for holder in (unit, *plainest([model for model in unit.models if model.alive])):
        extras = [item.name for item in holder.gear if item.cost or item.name not in book.gear]
        found |= {f"{holder.id} {name}": (holder, name) for name in (*picks_of(holder), *extras)}
    return found


def removal_option(held: tuple[Figure, str]) -> Option:
    holder, name = held
    return Option(name, "" if isinstance(holder, Unit) else holder.type or holder.name, page=name)


def give_up(play: Play, holder: Figure, name: str) -> None:
    holder = play.now(holder)
    if name in picks_of(holder):
        wargear.refit(play, holder, wargear.without(picks_of(holder), name))
    elif item := next((item for item in holder.gear if item.name == name), None):
        play.drop(holder, item)


def discard(play: Play, unit: Unit) -> Procedure[None]:
    """A new gang has its points back. Later, nothing is refunded."""
    if not (among := removable(play.book, unit)):
        raise Impossible(f"{unit.name} has only its standard kit.")
    holder, name = yield from Choose("item", "Remove what?", among, removal_option, noun="item")
    bearers = [other for other, same in among.values() if same == name and other is not unit]
    holder = (yield from which_figure(unit, bearers, first=holder, quiet=True)) if holder is not unit else holder
    play.title(f"{name} removed from {play.campaign.name_of(holder)}")
    give_up(play, holder, name)
    if not is_new(play.gang):
        play.say("no Renown is refunded")


BUY_STEPS = ("item", "model", "replaces", "cost", "pool")


def actions() -> list[Action]:
    return [
        on_unit("buy", "Buy gear or a leader", buy, BUY_STEPS, key="b", when=between_battles, after=EARLIER),
        on_unit("discard", "Remove gear", discard, ("item", "model"), when=between_battles),
    ]
