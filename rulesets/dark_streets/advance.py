"""Change Unit, and the Advance roll that only the worthy may make."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from companion.core.actions import Action, after_battle, on_unit
from companion.core.book import Book, UnitType
from companion.core.errors import Refusal
from companion.core.names import counted, listed
from companion.core.odds import percent
from companion.core.play import Play
from companion.core.rolls import Modifier, check
from companion.core.state import Campaign, Figure, Id, Unit
from companion.core.steps import UNLISTED, ChooseMany, Option, Procedure, words
from rulesets.common.figures import which_figure
from rulesets.common.muster import enlist, require_unused, unused_name
from rulesets.dark_streets import limits, purse, shopping, wargear
from rulesets.dark_streets.codex import is_rank, is_squad, kind_of, leader_of, picks_of, short_name
from rulesets.dark_streets.force import EARLIER, OBJECTIVES, UNROLLED
from rulesets.dark_streets.objective import reached_by
from rulesets.dark_streets.paths import next_kinds, onward
from rulesets.dark_streets.quotes import Quoted

NEEDED, TRIED = 6, "tried to advance"
STEPS = ("to", "model", "name", "sell", "gear", "pool", "roll")


class Step(NamedTuple):
    """A step of an upgrade table. `model` is the one that takes it, if the whole unit does not."""

    to: UnitType
    model: Figure | None = None


def steps_for(book: Book, unit: Unit) -> list[Step]:
    leader, plain, steps = leader_of(book, unit), shopping.rank_and_file(unit), []
    for to in next_kinds(book, kind_of(book, unit)):
        if not is_rank(to):
            steps.append(Step(to))
        elif plain and not leader:
            steps.append(Step(to, plain[0]))
    return steps + [Step(to, leader) for to in (next_kinds(book, book.types[leader.type]) if leader else ())]


def unworthy(campaign: Campaign, unit: Unit) -> str:
    battle = campaign.last_battle(unit.gang)
    if not battle or reached_by(battle, unit.gang) != unit.id:
        return f"Only the Worthy: {unit.name} did not reach the Objective in the last battle."
    return f"{unit.name} has had its one attempt since the last battle." if battle.tally(TRIED, unit.id) else ""


def step_barred(play: Play, unit: Unit, step: Step) -> str:
    return limits.size_barred(step.to, len(unit.figures)) if is_squad(step.to) else limits.one_too_many(play, step.to)


def _leave(play: Play, unit: Unit, model: Figure, kind: UnitType, name: str) -> Unit:
    """The model takes its injuries and what gear it can, but none of the squad's Renown or Objectives."""
    lone = enlist(play, kind, name or unused_name(play, short_name(kind)))
    picks = (*picks_of(model), *picks_of(unit))
    wargear.refit(play, model, ())
    wargear.carry_over(play, lone, picks)
    for item in play.now(model).gear:
        play.give(lone, item)
    for effect in model.effects:
        play.gain(lone, effect)
    play.count(lone, "misses", model.count("misses"))
    play.remove(model, "left")
    return lone


def _change(play: Play, unit: Unit, step: Step, name: str = "") -> Unit:
    """Take the step, and give the unit that has changed or been made."""
    unit = play.now(unit)
    if step.model is None:
        wargear.retype(play, unit, step.to)
    elif is_rank(step.to):
        wargear.set_rank(play, step.model, step.to)
    else:
        unit = _leave(play, unit, play.now(step.model), step.to, name)
    return play.now(unit)


def _rehearsal(play: Play) -> Play:
    """A draft in which a change can be priced before the dice say whether it happens."""
    return Play(play.game, play.campaign, play.n, play.gang_id, None)


def _growth(play: Play, draft: Play) -> int:
    return max(play.game.rating(draft.campaign, play.gang) - play.game.rating(play.campaign, play.gang), 0)


def cost_of(play: Play, unit: Unit, step: Step) -> int:
    _change(draft := _rehearsal(play), unit, step)
    return _growth(play, draft)


def chance(unit: Unit, more: int = 0) -> str:
    """The roll that the unit needs now, or would after so many more Objectives."""
    need = min(max(NEEDED - unit.count(OBJECTIVES) - more, 1), 6)
    return f"{need}+ ({percent(Fraction(7 - need, 6), 0)})"


def _standing(play: Play, unit: Unit) -> str:
    if unworthy(play.campaign, unit):
        return f"{unit.type}: its next Objective earns a roll of {chance(unit, 1)}"
    return f"{unit.type}: {counted(unit.count(OBJECTIVES), 'Objective')}, advances on {chance(unit)}"


def tree(play: Play, unit: Unit) -> str:
    """Where the unit stands in its upgrade table, and the cost and chance of each next step."""
    if not (steps := steps_for(play.book, unit)):
        return f"{unit.type}: no further step in the upgrade tables"
    lines = [_standing(play, unit)]
    for step in steps:
        price = (
            "not possible" if step_barred(play, unit, step) else purse.price_tag(play, unit, cost_of(play, unit, step))
        )
        branch = "└" if step is steps[-1] else "├"
        lines.append(f"{branch} {short_name(step.to)} {price}{onward(play.book, step.to)}")
    return "\n".join(lines)


def _choose(play: Play, unit: Unit) -> Procedure[Step]:
    steps = {step.to.name: step for step in steps_for(play.book, unit)}
    if not steps:
        raise Refusal(f"{unit.name} ({unit.type}) has no further step in the upgrade tables.")

    def describe(to: UnitType) -> Option:
        if not (step := steps.get(to.name)):
            return Option(to.name, aliases=to.aliases, rank=UNLISTED)
        barred = step_barred(play, unit, step)
        return Option(to.name, "", to.aliases, barred, bool(barred), to.name)

    def quote(to: UnitType) -> Option:
        if not (step := steps.get(to.name)):
            return describe(to)
        option, cost = describe(to), cost_of(play, unit, step)
        who = "one model" if step.model else "the whole unit"
        detail = f"costs {purse.price_tag(play, unit, cost)}, {who}{onward(play.book, to)}"
        return replace(option, detail=detail, rank=2 if option.barred else cost > purse.funds(play, unit))

    usual = next(iter(steps)) if len(steps) == 1 else None
    ask = f"{unit.name}: advance to what?"
    to = yield from Quoted(
        "to", ask, play.book.types, describe, noun="step", default=usual, quote=quote, rule="Change Unit",
        hint=_standing(play, unit),
    )  # fmt: skip
    if to.name not in steps:
        raise Refusal(f"{unit.name} moves one step down its own upgrade table: to {listed(steps)}, not {to.name}.")
    if is_rank(to):
        return Step(to, (yield from which_figure(unit, shopping.rank_and_file(unit), quiet=True)))
    return steps[to.name]


def _trade(
    play: Play, unit: Unit, sold: Sequence[tuple[Figure, str]], bought: Sequence[shopping.Item]
) -> Procedure[None]:
    for holder, item in sold:
        shopping.give_up(play, holder, item)
    yield from shopping.outfit(play, unit, bought)


def _rename(play: Play, unit: Unit, to: UnitType) -> Procedure[None]:
    """A unit keeps its name, since lines go on using it. The app asks if that is only the name of its old type."""
    stale = unit.name.rstrip("0123456789 ") in (unit.type, short_name(kind_of(play.book, unit)))
    name = yield from words("name", f"Its name, as {to.name}", unit.name, quiet=not stale)
    if name != unit.name:
        require_unused(play, name, by=unit)
        play.edit(unit, name=name)
        play.say(f"now called {name}")


def advance(play: Play, unit: Unit) -> Procedure[None]:
    battle, barred = play.last_battle, unworthy(play.campaign, unit)
    purse.in_progression(play)
    play.require(not barred, barred)
    step = yield from _choose(play, unit)
    name = ""
    if step.model and not is_rank(step.to):
        rule = f"{play.campaign.name_of(step.model)} makes its Recovery roll before it leaves the squad."
        play.require(not battle.tally(UNROLLED, step.model.id), rule)
        name = yield from words("name", "Its name", unused_name(play, short_name(step.to)), quiet=True)
    changed = _change(draft := _rehearsal(play), unit, step, name)
    sold = yield from ChooseMany(
        "sell", "Sell what?", shopping.removable(play.book, changed), shopping.removal_option, quiet=True
    )
    bought = yield from shopping.gear_step(draft, changed, "Buy what as it changes?", quiet=True)
    yield from _trade(draft, changed, sold, bought)
    for rule in draft.breaches:
        play.require(False, rule)
    due = yield from purse.bill(play, unit, _growth(play, draft), f"The change to {step.to.name}")
    count = unit.count(OBJECTIVES)
    worthy = yield from check(
        "roll", f"Advance roll: {unit.name} to {step.to.name}", "D6", NEEDED, labels=("not worthy", "worthy"),
        modifiers=[Modifier("Objectives", count)], rule="Only the Worthy",
        hint=f"It costs {due.own + due.pool} Renown, and nothing if it fails.",
    )  # fmt: skip
    play.tally(TRIED, unit)
    if not worthy:
        return play.title(f"{unit.name} fails to advance to {step.to.name}")
    play.title(f"{play.campaign.name_of(step.model or unit)} advances to {step.to.name}")
    purse.pay(play, due)
    play.set_count(unit, OBJECTIVES, 0)
    yield from _trade(play, _change(play, unit, step, name), sold, bought)
    if step.model is None:
        yield from _rename(play, unit, step.to)
    limits.warn_of_the_ride(play, unit)


def may_try(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return bool(unit and after_battle(campaign, gang, unit) and not unworthy(campaign, unit))


def actions() -> list[Action]:
    title = "Advance: change the unit"
    return [on_unit("advance", title, advance, STEPS, key="V", when=may_try, rule="Change Unit", after=EARLIER)]
