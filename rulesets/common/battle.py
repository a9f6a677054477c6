"""Starting and ending a battle."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.actions import Action, after_battle, in_battle, on_unit, unit_detail
from companion.core.errors import Impossible, Refusal
from companion.core.events import Added, Fielded
from companion.core.names import listed
from companion.core.play import Play
from companion.core.state import Battle, Campaign, Gang, Id, Unit, tally_key
from companion.core.steps import MOST, Choose, ChooseMany, Option, Procedure, draw, maybe, number
from companion.core.values import number_in
from rulesets.common.clock import expire
from rulesets.common.figures import by_id, crew, with_models
from rulesets.common.muster import add_gang
from rulesets.common.skirmish import Skirmish, is_new, rules

RANDOM = "random"
_RESULTS = {"won": ("win", "victory"), "lost": ("lose", "loss", "defeat"), "draw": ("drawn", "drew", "tie")}
_OPPOSITE = {"won": "lost", "lost": "won", "draw": "draw"}


def opponents(play: Play) -> Procedure[list[Gang]]:
    """The `vs` step. It gives the acting gang and its tracked opponents."""
    if not play.campaign.gangs:
        add_gang(play, f"My {play.game.gang_noun}", "")
    others = {id: gang for id, gang in play.campaign.gangs.items() if id != play.gang.id}
    hint = "With none chosen, the opponent is not tracked."
    rivals = yield from ChooseMany("vs", "Against", others, noun=f"other {play.game.gang_noun}", hint=hint)
    return [play.gang, *rivals]


def crew_option(play: Play, unit: Unit) -> Option:
    why = "misses this battle" if unit.status == "out" else f"is {unit.status}"
    barred = "" if unit.status == "ready" else f"{unit.name} {why}."
    return Option(unit.name, unit_detail(play, unit), barred=barred)


def _crew(play: Play, gangs: Sequence[Gang]) -> Procedure[list[Unit]]:
    """A gang none of whose units is named fields all who can fight."""
    units = [unit for gang in gangs for unit in play.campaign.roster(gang.id)]
    ready = [unit for unit in units if unit.status == "ready"]
    among: dict[str, Unit | int] = {**by_id(units), RANDOM: 0} if units else {}

    def describe(choice: Unit | int) -> Option:
        return crew_option(play, choice) if isinstance(choice, Unit) else Option("Random", "draw the rest at random")

    def at_random(text: str) -> int:
        if found := re.fullmatch(r"random ?[: ] ?(\d{1,3})", text, re.IGNORECASE):
            return int(found[1])
        raise step.unknown(text)

    hint = "With none chosen, everyone who can fight does."
    step = ChooseMany(
        "crew", "Who fights?", among, describe, at_random if units else None, play.game.unit_noun, hint=hint
    )
    step.quiet = not rules(play).asks_crew
    chosen = yield from step
    named = [choice for choice in chosen if isinstance(choice, Unit)]
    for size in (choice for choice in chosen if isinstance(choice, int)):
        pool = by_id(unit for unit in ready if unit.gang == play.gang_id and unit not in named)
        size = size or (yield from number("size", "How many at random?", low=1, high=999))
        named += yield from draw("drawn", f"Draw {min(size, len(pool))} at random", pool, size)
    picked = {unit.gang for unit in named}
    return [unit for unit in units if unit in named or (unit.gang not in picked and unit in ready)]


def _clear_the_table(play: Play) -> None:
    """The acting gang may start a battle only when its last one is wholly over."""
    gang, game = play.gang, rules(play)
    if battle := play.campaign.open_battle(gang.id):
        play.require(False, f"{gang.name} is still fighting {battle.name}. End it first.")
        _close(play, battle, {})
    todos = [todo for todo in play.campaign.todos if todo.gang == gang.id and todo.kind != "waits"]
    owed = [todo.name for todo in todos if todo.kind == "owed"]
    play.require(not owed, f"Still owed from the last battle: {listed(owed, 'and')}.")
    play.settle_all(todos)
    for problem in game.problems(play.campaign, gang) if is_new(gang) else ():
        play.require(False, problem)


def _next_name(campaign: Campaign, gangs: Sequence[Gang]) -> str:
    """Battles are numbered through the campaign, which always holds its latest. An imported gang may have had more."""
    numbers = [number_in(battle.name.rpartition(" ")[2]) or 0 for battle in campaign.battles.values()]
    return f"Battle {max(*numbers, *(gang.count('battles') for gang in gangs), 0) + 1}"


def begin(play: Play, gangs: Sequence[Gang], fielded: Sequence[Unit], *, over: bool = False) -> Procedure[None]:
    """A battle that is `over` is being reported after the event."""
    game, names = rules(play), [gang.name for gang in gangs]
    for gang in gangs:
        with play.acting(gang.id):
            _clear_the_table(play)
    facts: dict[str, Any] = {f"rating:{gang.id}": game.rating(play.campaign, gang) for gang in gangs}
    if game.has_turns:
        sides = dict(enumerate(names if len(names) > 1 else [*names, "The opponent"]))
        order = {str(place): place for place in sides}
        facts["first"] = yield from Choose(
            "first",
            "Who goes first?",
            order,
            lambda p: Option(sides[p], aliases=("enemy", "them") if p else ("me", "us")),
            default="0",
            quiet=over,
        )
    if rating := (
        yield from number(
            "enemy-rating", f"The opponent's {game.rating_name}", 0, quiet=len(gangs) > 1 or not game.asks_rating
        )
    ):
        facts["enemy-rating"] = rating
    if scenario := (yield from game.scenario(play)):
        facts["scenario"] = scenario
    units = [unit for gang in gangs for unit in play.campaign.roster(gang.id)]
    absent = [
        h.id
        for unit in units
        for h in with_models(unit)
        if h.count("misses") and (h is not unit or unit not in fielded)
    ]
    play.emit(Added(Battle(
        id=play.new_id("battle"), name=_next_name(play.campaign, gangs), facts=facts,
        gangs=tuple(gang.id for gang in gangs), crew=tuple(unit.id for unit in fielded),
        counters={tally_key("absent", id): 1 for id in absent},
    )))  # fmt: skip
    play.title(f"{play.battle.name} begins: {' v '.join(names)}" + (f", {scenario}" if scenario else ""))
    if len(fielded) < len(units):
        play.say(f"crew: {', '.join(unit.name for unit in fielded)}")
    for gang in gangs:
        with play.acting(gang.id):
            play.count(gang, "battles", 1)
            yield from game.battle_begins(play) or ()
    if not over:
        game.turn_begins(play)
        game.phase_begins(play)


def start(play: Play) -> Procedure[None]:
    gangs = yield from opponents(play)
    yield from begin(play, gangs, (yield from _crew(play, gangs)))


def _close(play: Play, battle: Battle, results: Mapping[Id, str]) -> None:
    expire(play, battle, lambda span, gang: True)
    play.edit(battle, fate="ended", facts={f"result:{gang}": result for gang, result in results.items()})
    for gang in battle.gangs:
        for holder in list(play.campaign.holders(gang)):
            if holder.count("misses") and battle.tally("absent", holder.id):
                play.count(holder, "misses", -1)
    for gang, result in results.items():
        play.count(play.campaign.gangs[gang], result, 1)


def result_step(play: Play) -> Choose[str]:
    def describe(result: str) -> Option:
        return Option(result.capitalize(), aliases=_RESULTS[result])

    return Choose("result", f"How did it go for {play.gang.name}?", {r: r for r in _RESULTS}, describe)


def _say_kills(play: Play) -> None:
    battle, units = play.battle, play.campaign.units
    kills = [(units[id].name, count) for id in battle.crew if (count := battle.tally("kills", id)) and id in units]
    if kills:
        play.say("kills: " + ", ".join(f"{name} {count}" for name, count in sorted(kills, key=lambda pair: -pair[1])))


def finish(play: Play, result: str) -> Procedure[None]:
    game, battle, own = rules(play), play.battle, play.gang
    others = {id: play.campaign.gangs[id] for id in battle.gangs if id != own.id}
    results = dict.fromkeys(others, _OPPOSITE[result])
    if result == "lost" and len(others) > 1:
        winner = yield from maybe("winner", "Who won?", others, none="Someone else")
        results = {id: "won" if gang is winner else "lost" for id, gang in others.items()}
    play.title(f"{battle.name} ends: " + ("a draw" if result == "draw" else f"{own.name} {result}"))
    _say_kills(play)
    yield from game.battle_ends(play) or ()
    _close(play, play.battle, {own.id: result, **results})
    yield from game.reward(play) or ()
    for gang in battle.gangs:
        with play.acting(gang):
            if gang != own.id and game.has_rewards(play):
                play.owe("The scenario's rewards", "rewards", kind="offered", order=game.rewards_order)
            yield from game.aftermath(play) or ()


def end(play: Play) -> Procedure[None]:
    play.battle  # noqa: B018
    yield from finish(play, (yield from result_step(play)))


def rewards(play: Play) -> Procedure[None]:
    if play.last_battle.open:
        raise Refusal("Rewards are given when the battle ends.")
    play.settle("rewards")
    play.title(f"Rewards for {play.gang.name}")
    yield from rules(play).reward(play) or ()


def reward_gang(play: Play, step: str, key: str, usual: int = 0, *, quiet: bool = False) -> Procedure[int]:
    """Ask how much of a gang counter the scenario gave."""
    amount = yield from number(step, f"{key.capitalize()} from the scenario", usual, -MOST, quiet=quiet)
    if amount:
        play.count(play.gang, key, max(amount, -max(play.gang.count(key), 0)))
        play.say(f"{amount:+} {key}")
    return amount


def join(play: Play, unit: Unit) -> None:
    battle, barred = play.battle, crew_option(play, unit).barred
    if unit in crew(play):
        raise Impossible(f"{unit.name} is already in the crew.")
    play.require(not barred, barred)
    play.title(f"{unit.name} joins the battle")
    play.emit(Fielded(battle.id, unit.id))
    play.set_tally("absent", unit, 0)


def _sits_out(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    battle = campaign.open_battle(gang)
    return bool(battle and unit and unit.id not in battle.crew)


def no_battle(campaign: Campaign, gang: Id, unit: Unit | None) -> bool:
    return not gang or campaign.open_battle(gang) is None


def starting_steps(game: Skirmish) -> tuple[str, ...]:
    return game.steps("battle", "vs", "crew", "size", "drawn", "first", "enemy-rating", "scenario")


def ending_steps(game: Skirmish) -> tuple[str, ...]:
    return game.steps("end", "result", "winner", *game.steps("rewards"))


def actions(game: Skirmish) -> list[Action]:
    found = [
        Action("battle", "Start a battle", start, starting_steps(game), scope="campaign", key="s", when=no_battle),
        Action("end", "End the battle", end, ending_steps(game), key="E", when=in_battle),
        on_unit("join", "Join the battle", join, when=_sits_out),
    ]
    if game.steps("rewards"):
        found.append(Action("rewards", "Add a scenario's rewards", rewards, game.steps("rewards"), when=after_battle))
    return found
