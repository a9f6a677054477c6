"""New members for a squad."""

from companion.core.actions import Action, on_unit
from companion.core.book import Book, UnitType
from companion.core.errors import Refusal
from companion.core.names import counted, listed
from companion.core.play import Play
from companion.core.state import Unit
from companion.core.steps import Choose, Option, Procedure, number
from rulesets.common.muster import MOST_MODELS, add_model
from rulesets.common.when import can_grow
from rulesets.dark_streets import limits, wargear
from rulesets.dark_streets.codex import kind_of
from rulesets.dark_streets.force import COURT, EARLIER, carried
from rulesets.dark_streets.purse import funds_text, price_tag, spend

STEPS = ("type", "models", "pool")


def newcomers(book: Book, unit: Unit) -> dict[str, UnitType | None]:
    """The kinds of model that a squad can add. None is one of its rank and file."""
    kind = kind_of(book, unit)
    members: dict[str, UnitType | None] = {name: book.types[name] for name in kind.names("members")}
    return members if kind.name == COURT else {"plain": None, **members} if unit.models else {}


def member_cost(book: Book, unit: Unit, rank: UnitType | None) -> int:
    return unit.own_value + (rank.cost - kind_of(book, unit).cost if rank else 0)


def reinforce(play: Play, unit: Unit) -> Procedure[None]:
    book, kinds = play.book, newcomers(play.book, unit)
    if not kinds:
        raise Refusal(f"{unit.name} is one model, not a squad.")

    def describe(rank: UnitType | None) -> Option:
        label, aliases = (rank.name, rank.aliases) if rank else (unit.type, ())
        price = price_tag(play, unit, member_cost(book, unit, rank))
        return Option(label, price, aliases, limits.room_barred(book, unit, rank))

    hint = f"To spend: {funds_text(play, unit)}."
    rank = yield from Choose("type", f"Who joins {unit.name}?", kinds, describe, default=next(iter(kinds)), hint=hint)
    whole = [item.name for item in carried(unit, unit) if item.cost]
    each = f"{member_cost(book, unit, rank)} each" + (f", with {listed(whole, 'and')}" if whole else "")
    count = yield from number("models", "How many more?", 1, 1, MOST_MODELS, hint=f"{each}. {hint}", rule="New members")
    for _ in range(count):
        barred = limits.room_barred(book, play.now(unit), rank)
        play.require(not barred, barred)
        model = add_model(play, unit)
        if rank:
            wargear.set_rank(play, model, rank)
    play.title(f"{unit.name} gains {counted(count, rank.name if rank else 'model')}")
    yield from spend(play, unit, play.now(unit).value - unit.value, counted(count, "new member"))
    limits.warn_of_the_ride(play, unit)


def actions() -> list[Action]:
    title = "Add a new member"
    return [on_unit("reinforce", title, reinforce, STEPS, key="I", when=can_grow, rule="New members", after=EARLIER)]
