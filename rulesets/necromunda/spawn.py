"""The Chaos Spawn: how one is made, and how it is kept."""

from msgspec.structs import replace

from companion.core.actions import Action, on_unit
from companion.core.book import Table
from companion.core.errors import Refusal
from companion.core.play import Play
from companion.core.rolls import Roll, handful
from companion.core.state import Unit
from companion.core.steps import ChooseMany, Procedure
from rulesets.common.figures import by_id, crew, is_a
from rulesets.common.muster import enlist, unused_name
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import is_due
from rulesets.necromunda import leader
from rulesets.necromunda.fighters import ENDED_INJURED, is_chaos, owe_injury

SPAWN = "Chaos Spawn"
ROLLED = ("WS", "S", "T", "W", "I", "A")
MOST_HANDLERS = 3
_MAULED, _FAILED, _HELD = "mauled", "failed", "held it"


def _profile(table: Table, faces: tuple[int, ...]) -> tuple[tuple[str, str], ...]:
    return tuple((stat, table.row(face).fact(stat)) for stat, face in zip(ROLLED, faces, strict=True))


def _words(profile: tuple[tuple[str, str], ...]) -> str:
    return " ".join(f"{stat} {value}" for stat, value in profile)


def become_spawn(play: Play, unit: Unit) -> Procedure[None]:
    """The fighter is dead and their gear is gone. Only a Chaos gang keeps what is left."""
    if not is_chaos(play.gang):
        play.say(f"{unit.name} becomes a Chaos Spawn, and leaves")
        play.remove(unit, "left")
        return leader.look_for_one(play)
    table, kind = play.book.tables["Chaos Spawn profile"], play.book.types[SPAWN]
    profile = yield from Roll(
        "spawn", f"{unit.name} becomes a Spawn: a die each for {' '.join(ROLLED)}", "6D6",
        lambda throw: _profile(table, throw.faces), _words, odds=False, who=unit.id, rule=table.name,
    )  # fmt: skip
    for item in play.now(unit).gear:
        play.drop(unit, item)
    play.remove(unit)
    name = unused_name(play, f"Spawn of {unit.name}"[:56])
    enlist(play, replace(kind, stats=kind.stats | dict(profile)), name)
    play.say(f"{unit.name} becomes a Chaos Spawn: {_words(profile)}")
    leader.look_for_one(play)


def contain(play: Play, spawn: Unit) -> Procedure[None]:
    if not is_a(spawn, "spawn"):
        raise Refusal(f"{spawn.name} is not a Chaos Spawn.")
    battle = play.last_battle
    play.require(play.settle("contain", spawn), f"No containment roll is due for {spawn.name}.")
    able = by_id(
        u
        for u in crew(play)
        if is_a(u, "ganger") and battle.standing(u) and not battle.tally(ENDED_INJURED, u.id) and not u.fate
    )
    cheapest = sorted(able, key=lambda id: able[id].value)[:MOST_HANDLERS]
    handlers = yield from ChooseMany(
        "handlers",
        f"Who rounds up {spawn.name}?",
        able,
        default=cheapest,
        most=MOST_HANDLERS,
        noun="Ganger who can help",
    )
    ask = f"Contain {spawn.name}: {', '.join(unit.name for unit in handlers)}"
    die = Roll(
        "roll",
        ask,
        "D6",
        lambda t: _HELD if t.total >= 4 else _MAULED if t.total == 1 else _FAILED,
        need="4+",
        rule="Containment",
    )
    results = (yield from handful([die] * len(handlers))) if handlers else []
    play.title(f"Containing {spawn.name}")
    for unit, result in zip(handlers, results, strict=True):
        if result == _MAULED:
            play.say(f"{unit.name} is mauled")
            owe_injury(play, unit, "spawn")
    play.say("it is kept" if _HELD in results else "it is gone")
    if _HELD not in results:
        play.remove(spawn, "left")


def actions(game: Skirmish) -> list[Action]:
    return [
        on_unit(
            "contain", "Containment roll", contain, ("handlers", "roll"), rule="Containment",
            when=is_due("contain"),
        )
    ]  # fmt: skip
