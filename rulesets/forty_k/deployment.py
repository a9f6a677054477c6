"""What the Setbacks that change deployment share: the to-dos that set an army up, and its groups of units."""

from collections.abc import Iterator, Sequence

from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.ruleset import Reminder
from companion.core.state import Battle, Campaign, Gang, Id, Unit
from companion.core.steps import ChooseMany, Option
from rulesets.common.figures import by_id
from rulesets.forty_k.field import PART, SECTION, armies, deployed, fighting, in_force, loaded_name

# The battle's tallies: an army has rolled or split, and how many parts it has called.
_SET_UP, CALLED = "set up", "called"


def loaded_names(campaign: Campaign, battle: Battle, units: Sequence[Unit]) -> str:
    return ", ".join(loaded_name(campaign, battle, unit) for unit in units)


def pick_units(play: Play, name: str, ask: str, units: Sequence[Unit], hint: str) -> ChooseMany[Unit]:
    """A transport and its passengers are one item (N5, N11)."""

    def describe(unit: Unit) -> Option:
        return Option(unit.name, loaded_name(play.campaign, play.battle, unit).removeprefix(unit.name).strip())

    return ChooseMany(name, ask, by_id(units), describe, noun="unit to deploy", hint=hint)


def count_in_force(play: Play, fact: str, name: str) -> int:
    if not (count := in_force(play.battle, fact)[1]):
        raise Impossible(f"{name} is not in force.")
    return count


def grouped(campaign: Campaign, battle: Battle, army: Id, what: str) -> dict[int, list[Unit]]:
    groups: dict[int, list[Unit]] = {}
    for unit in fighting(campaign, battle, army):
        if number := battle.tally(what, unit.id):
            groups.setdefault(number, []).append(unit)
    return dict(sorted(groups.items()))


def mark_done(play: Play, verb: str) -> None:
    play.settle(verb)
    play.set_tally(f"{_SET_UP} {verb}", play.gang, 1)


def forget(play: Play, army: Gang, what: str) -> None:
    for unit in play.campaign.roster(army.id):
        play.set_tally(what, unit, 0)
    if what == PART:
        play.set_tally(CALLED, army, 0)


_SETBACKS = (
    ("deploy", "sections", SECTION, "Roll each unit's section"),
    ("split", "parts", PART, "Split the army into parts"),
)


def offer(play: Play) -> None:
    """Put on each army's to-do list what its Setback asks for, and drop what an earlier Setback left."""
    for army in play.battle.gangs:
        with play.acting(army):
            for verb, fact, what, name in _SETBACKS:
                battle = play.battle
                rule, count = in_force(battle, fact)
                if not count:
                    play.settle(verb)
                    play.set_tally(f"{_SET_UP} {verb}", play.gang, 0)
                    forget(play, play.gang, what)
                elif not (play.owed(verb) or battle.tally(f"{_SET_UP} {verb}", army)):
                    if len(deployed(play.campaign, battle, army)) > (what == PART):
                        play.owe(name, verb, kind="offered", rule=rule)


def lapse(play: Play) -> None:
    for army in play.battle.gangs:
        with play.acting(army):
            for verb, *_ in _SETBACKS:
                play.settle(verb)


def due(campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    """Another army's set-up is offered once this one has done its own."""
    rule = in_force(battle, "parts")[0] or in_force(battle, "sections")[0]
    pending = {todo.gang: todo for todo in campaign.todos if todo.verb in ("deploy", "split")}
    if rule and battle.round == 1 and gang.id not in pending:
        for army, whose in armies(campaign, battle, gang):
            if army.id in pending:
                yield Reminder(whose + pending[army.id].name, offer=pending[army.id], rule=rule)
