"""A battle from its army values to its result: kills, withdrawal and flight."""

from msgspec.structs import replace

from companion.core.actions import Action, on_unit, unit_option
from companion.core.errors import Refusal
from companion.core.names import listed
from companion.core.play import Play
from companion.core.state import CONDITION, Figure, Gang, Unit
from companion.core.steps import NONE, UNLISTED, Choose, ChooseMany, Option, Procedure, number
from rulesets.common.casualties import could_kill, credit
from rulesets.common.figures import FLED, WITHDRAWN, by_id, crew, culprit_step, on_the_table, standing, take_part
from rulesets.common.when import in_play, in_play_and
from rulesets.dark_streets import morale, objective, pain, progression, recovery, renown
from rulesets.dark_streets.force import IN_BATTLE, UNROLLED, in_the_field, is_vehicle, worth

TERRAIN = ("Buildings", "Portals", "The table")
_THIS_TURN = ("succumb", "morale")
_VICTIMS = {
    NONE: Option("A squad, character or monster", "earns a pain token", (NONE, "unit", "leader", "champion", "HQ")),
    "vehicle": Option("A vehicle", "earns no pain token", ("vehicle", "transport")),
}


def begin(play: Play) -> Procedure[None]:
    battle, gang = play.battle, play.gang
    fielded = crew(play)
    values = {f"fielded:{gang.id}": sum(worth(unit, figure) for unit in fielded for figure in standing(play, unit))}
    play.say(f"{gang.name} fields {values[f'fielded:{gang.id}']} points")
    if len(battle.gangs) == 1:
        values["fielded:"] = yield from number(
            "enemy-points", "The opponent's army value", battle.number("enemy-rating"),
            hint="Without its absent models. At 0, the Gang Pool's Renown asks again.", rule="Army value",
        )  # fmt: skip
    play.edit(battle, facts=values)
    for name in TERRAIN if gang.id == battle.gangs[0] else ():
        play.gain(battle, name)
    pain.muster(play, fielded)


def _lapse(play: Play, verbs: tuple[str, ...] | None = None) -> None:
    """Cross off the rolls of the battle whose moment has passed."""
    gangs = play.battle.gangs
    stale = [todo for todo in play.campaign.todos if todo.gang in gangs and todo.order == IN_BATTLE]
    play.settle_all(todo for todo in stale if todo.kind == "offered" and (not verbs or todo.verb in verbs))


def _spare(play: Play, unit: Unit) -> None:
    """A unit that is off the table takes no more tests."""
    play.settle_all(todo for verb in _THIS_TURN for todo in play.owed(verb, unit))


def turn_begins(play: Play) -> None:
    battle = play.battle
    _lapse(play, _THIS_TURN)
    for unit in in_the_field(play.campaign, play.gang_id):
        if unit.gang == battle.side:
            with play.acting(unit.gang):
                pain.turn_begins(play, unit)
            continue
        # What stopped a unit for its own turn ends as the next side's begins.
        for effect in unit.of_kind(CONDITION):
            if "next-turn" in effect.facts:
                play.lose(unit, effect)


def destroyed(play: Play, by: Unit, *, vehicle: bool) -> None:
    """One of the acting gang's units has destroyed an enemy unit that is not tracked."""
    objective.reach(play, by.gang, by)
    if not vehicle:
        pain.feed(play, by)


def kill(play: Play, unit: Unit) -> Procedure[None]:
    """Only a whole unit counts in this game, so the prompt must not read as if a model would do."""
    take_part(play, unit)
    victim = yield from Choose(
        "victim", f"What did {unit.name} destroy?", {key: key for key in _VICTIMS}, _VICTIMS.__getitem__, default=NONE,
        hint="Only a whole unit counts. The models that it lost along the way need no entry.", rule="The Objective",
    )  # fmt: skip
    play.title(f"{unit.name} destroys an enemy {'unit' if victim == NONE else victim}")
    yield from credit(play, unit, "" if victim == NONE else victim)


KILL = on_unit("kill", "Destroyed an enemy unit", kill, ("victim",), key="k", when=could_kill, rule="The Objective")


def fell(play: Play, figure: Figure, by: Unit | None) -> None:
    unit, battle = play.campaign.unit_of(figure.id), play.last_battle
    play.tally(UNROLLED, figure)
    if not battle.open:
        return recovery.owe(play, unit)
    if battle.standing(unit):
        return morale.after_casualty(play, unit)
    _spare(play, unit)
    objective.lost(play, unit, by)
    if by and by.gang != unit.gang and not is_vehicle(unit):
        pain.feed(play, by)


def _leave(play: Play, unit: Unit, how: str) -> None:
    on_the_table(play, unit)
    play.tally(how, unit)
    play.lose(unit, "Falling back")
    _spare(play, unit)


def withdraw(play: Play, unit: Unit) -> None:
    play.require(not unit.effect("Immobilised"), f"{unit.name} is Immobilised. Abandoning it makes it a casualty.")
    _leave(play, unit, WITHDRAWN)
    play.title(f"{unit.name} withdraws")
    if not objective.reached_by(play.battle, unit.gang):
        play.say("the gang has not reached the Objective")


def flee(play: Play, unit: Unit) -> Procedure[None]:
    _leave(play, unit, FLED)
    by = yield from culprit_step(play, "Routed by")
    play.title(f"{unit.name} flees off the table")
    objective.lost(play, unit, by)


def _who_fled(play: Play, crew: dict[str, Unit]) -> Procedure[None]:
    battle = play.battle
    before = [id for id in crew if battle.tally(FLED, id)]
    able = [id for id, unit in crew.items() if id in before or _could_flee(play.campaign, unit.gang, unit)]

    def describe(unit: Unit) -> Option:
        option = unit_option(play, unit)
        return option if unit.id in able else replace(option, rank=UNLISTED + option.rank)

    fled = yield from ChooseMany(
        "fled", "Who fled off the table?", crew, describe, noun="unit", default=before,
        hint="Each earns 1 Renown less. Withdrawing is not fleeing.", quiet=not able,
    )  # fmt: skip
    for unit in crew.values():
        play.set_tally(FLED, unit, unit in fled)
        if unit in fled and unit.id not in before:
            objective.lost(play, unit, None)
    if fled:
        play.say(f"{listed((unit.name for unit in fled), 'and')} fled")


def _who_reached_it(play: Play, crew: dict[str, Unit]) -> Procedure[None]:
    battle = play.battle
    among: dict[str, Unit | Gang] = {**crew, **{id: play.campaign.gangs[id] for id in battle.gangs}}

    def describe(who: Unit | Gang) -> Option:
        return unit_option(play, who) if isinstance(who, Unit) else Option(who.name, "no unit has the credit", rank=1)

    usual = [by for id in battle.gangs if (by := objective.reached_by(battle, id)) in among]
    chosen = yield from ChooseMany(
        "objective", "Who reached the Objective?", among, describe, noun="unit or gang", default=usual,
        hint="For each side that did: the unit that finished its first kill, or just the gang. A winner has, unless "
        "its opponent conceded.", rule="The Objective",
    )  # fmt: skip
    for id in battle.gangs:
        units = [who for who in chosen if isinstance(who, Unit) and who.gang == id]
        if len(units) > 1:
            raise Refusal(f"Only one unit of a gang reaches the Objective: {listed(unit.name for unit in units)}.")
        first = next((who for who in (*units, *chosen) if who in units or who.id == id), None)
        if not first and objective.reached_by(battle, id):
            play.say(f"{among[id].name} is left without the Objective")
        objective.record(play, id, first.id if first else "")
        if first and first.id not in usual:
            play.say(f"{first.name} reached the Objective")


def end(play: Play) -> Procedure[None]:
    crew = by_id(in_the_field(play.campaign, play.gang_id))
    _lapse(play)
    yield from _who_fled(play, crew)
    yield from _who_reached_it(play, crew)


def aftermath(play: Play) -> None:
    battle, gang = play.last_battle, play.gang
    if battle.result(gang.id) == "won" and not objective.reached_by(battle, gang.id):
        play.say(f"{gang.name} has no Objective on record, and so no Renown for one")
    for unit in play.roster:
        recovery.owe(play, unit)
    renown.owe(play)
    progression.offer(play)


_could_flee = in_play_and(lambda unit: not is_vehicle(unit))


def actions() -> list[Action]:
    return [
        on_unit("withdraw", "Withdraw from the table", withdraw, key="h", when=in_play, rule="Victory"),
        on_unit("flee", "Flee off the table", flee, ("by",), key="H", when=_could_flee, rule="The Objective"),
    ]
