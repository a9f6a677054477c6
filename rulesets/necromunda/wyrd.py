"""Using wyrd powers, keeping them going, and the Perils of the Warp."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import Modifier, Roll, Throw, check, on_table
from companion.core.state import Effect, Gear, Unit
from companion.core.steps import Choose, Procedure, confirm
from rulesets.common.attack import weapon_step
from rulesets.common.casualties import afflict, take_out
from rulesets.common.figures import on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play_and
from rulesets.necromunda.defence import Scene
from rulesets.necromunda.fighters import HARM_STEPS, RUNNING, SERIOUS, is_floored
from rulesets.necromunda.harm import stop_running
from rulesets.necromunda.hits import suffer_hits
from rulesets.necromunda.reminders import SCOURS, tested
from rulesets.necromunda.weapons import SCOURING, is_melee

POWER, CULT_POWERS = "wyrd power", "Cult Wyrd Powers"
SURGE = "Warp Surge"


def _perils(play: Play, unit: Unit, power: Effect) -> Procedure[None]:
    row = yield from on_table("perils", play.book.tables["Perils of the Warp"])
    play.say(f"Perils of the Warp: {row.text}")
    if row.does == "out" or (row.trait == SURGE and unit.effect(SURGE)):
        yield from take_out(play, unit)
    elif row.trait == SURGE:
        play.gain(unit, SURGE, rounds=(play.battle.round + 1,))
    elif row.trait:
        afflict(play, unit, row.trait)
    elif row.does == "hit" or (row.does == "backfire" and power.facts.get("helpful")):
        warp = Gear(name="the warp", stats={"S": row.fact("S"), "D": row.fact("D")}, traits=("No Armour",))
        yield from suffer_hits(play, unit, warp, Scene())
    elif row.does == "backfire" and power.name == SCOURING.name:
        yield from suffer_hits(play, unit, SCOURING, Scene())


def _willpower(play: Play, unit: Unit, ask: str, bonuses: list[Modifier]) -> Procedure[tuple[int, bool]]:
    """The total if the test is passed, or else 0, and whether it brings Perils."""
    card = play.card(unit)
    need = card.number("Wil", 13)

    def read(throw: Throw) -> tuple[int, bool]:
        return throw.total if throw.total >= need else 0, throw.natural in (2, 12)

    def label(result: tuple[int, bool]) -> str:
        return ("passed" if result[0] else "failed") + ", with Perils" * result[1]

    return (
        yield from Roll(
            "roll", ask, "2D6", read, label, [*bonuses, *card.modifiers("Wil")], f"{need}+", rule="Using wyrd powers"
        )
    )


def cast(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    if not (known := {effect.name: effect for effect in unit.of_kind(POWER)}):
        raise Impossible(f"{unit.name} knows no wyrd power.")
    play.require(not is_floored(unit), f"{unit.name} is {SERIOUS}, and cannot use a power.")
    power = yield from Choose("power", f"Which power does {unit.name} use?", known)
    focused = yield from confirm("concentrate", "After a Concentrate action?", quiet=True)
    result, perils = yield from _willpower(
        play, unit, f"{unit.name} uses {power.name}", [Modifier("Concentrate", 1)] * focused
    )
    play.title(f"{unit.name} uses {power.name}")
    if (
        result
        and not perils
        and (yield from confirm("disrupt", 'Does a rival psyker within 18" try to cancel it?', quiet=True))
    ):
        cancelled = yield from check(
            "cancel", "The rival's roll", "2D6", result + 1, hint="A double 1 or 6 gives the rival Perils."
        )
        result = 0 if cancelled else result
    play.say(power.text if result else "it fails")
    if result and (power.facts.get("continuous") or power.facts.get("round")):
        yield from _keep_running(play, unit, power)
    if result and power.name == SCOURING.name:
        play.set_tally(SCOURS, unit, 1, "round")
    if perils:
        yield from _perils(play, play.now(unit), power)


def _keep_running(play: Play, unit: Unit, power: Effect) -> Procedure[None]:
    """The known power's changes wait for the keyword that this effect lends."""
    facts = power.facts | {"from": "", "power": power.name}
    if facts.get("ignites") and (blades := list(filter(is_melee, play.card(unit).weapons))):
        facts["weapon"] = (yield from weapon_step(blades, "Which weapon has Blaze?")).gear.id
    running = Effect(
        name=f"{power.name} (running)",
        kind=RUNNING,
        text=power.text,
        keywords=(power.name, *power.names("lends")),
        until="round",
        facts=facts,
    )
    if power.facts.get("continuous"):
        stop_running(play, unit)
        play.gain(unit, running, until="battle")
        play.set_tally(tested("maintain"), unit, 1, "round")
    elif not unit.effect(running.name):
        play.gain(unit, running)


def maintain(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    if not (running := [effect for effect in unit.of_kind(RUNNING) if effect.facts.get("continuous")]):
        raise Impossible(f"{unit.name} has no power running.")
    name = running[0].fact("power")
    play.title(ask := f"{unit.name} maintains {name}")
    play.set_tally(tested("maintain"), unit, 1, "round")
    if not (yield from confirm("keep", f"Spend an action to keep {name} going?", True)):
        return stop_running(play, unit)
    result, perils = yield from _willpower(play, unit, ask, [Modifier("Maintain Control", 3)])
    if result:
        play.say("it holds")
    else:
        stop_running(play, unit)
    if perils:
        yield from _perils(play, play.now(unit), running[0])


def actions(game: Skirmish) -> list[Action]:
    steps = ("power", "concentrate", "roll", "disrupt", "cancel", "weapon", "perils", *HARM_STEPS)
    knows = in_play_and(lambda unit: unit.of_kind(POWER))
    keeps = in_play_and(lambda unit: any(effect.facts.get("continuous") for effect in unit.of_kind(RUNNING)))
    return [
        on_unit("cast", "Use a wyrd power", cast, steps, key="M", when=knows, rule="Using wyrd powers"),
        on_unit("maintain", "Maintain Control", maintain, ("keep", "roll", "perils", *HARM_STEPS), when=keeps),
    ]
