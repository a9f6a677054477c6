"""What the Injury dice do in a battle: Flesh Wounds, Serious Injuries and going Out of Action."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.state import Figure, Unit
from companion.core.steps import Procedure, number
from rulesets.common.casualties import afflict, immunity, quick_condition, take_out, toggle
from rulesets.common.figures import is_a, on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play
from rulesets.necromunda.fighters import (
    DICE_DUE,
    FELL_WEBBED,
    FLESH,
    FLESH_WOUND,
    OUT,
    PINNED,
    RUNNING,
    SERIOUS,
    WEBBED,
    award_xp,
    is_2023,
    is_floored,
    owe_injury,
)
from rulesets.necromunda.injury_dice import Fate, body_of, injury_dice


def floored_by(victim: Figure) -> str:
    """The round's tally of who has had XP for Seriously Injuring this fighter."""
    return f"floored {victim.id}"


def stop_running(play: Play, unit: Unit) -> None:
    """End the continuous effect that a psyker is keeping up."""
    for effect in play.now(unit).of_kind(RUNNING):
        if effect.facts.get("continuous"):
            play.lose(unit, effect)
            play.say(f"{effect.fact('power')} ends")


def out_of_wounds(play: Play, figure: Figure) -> None:
    play.tally(DICE_DUE, figure)
    play.say("an Injury die is due")


def apply_fate(play: Play, unit: Unit, fate: Fate, by: Unit | None = None, said: str = "") -> Procedure[None]:
    """Record Injury dice for one of the acting gang's fighters. `said` is a state that the log already has."""
    if not any(fate):
        return
    body = body_of(play.card(unit))
    if body.state(fate) == OUT:
        if said != OUT:
            play.say(f"{unit.name} is {OUT}")
        play.tally(FELL_WEBBED, unit, int(bool(play.now(unit).effect(WEBBED))))
        yield from take_out(play, unit, by)
        for _ in range(0 if is_a(unit, "spawn") else fate.outs - 1):
            owe_injury(play, unit)
        return
    if fate.flesh:
        play.tally(FLESH, unit, fate.flesh)
        play.say(f"{unit.name} has T {play.card(unit).stat('T')}")
    if fate.serious and not body.floored and afflict(play, unit, SERIOUS):
        if said != SERIOUS:
            play.say(f"{unit.name} is {SERIOUS}")
        stop_running(play, unit)
        if by and is_2023(play):
            award_xp(play, by, 1)
            play.set_tally(floored_by(unit), by, 1, "round")


def injure(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    due, body = play.battle.tally(DICE_DUE, unit.id), body_of(play.card(unit))
    count = yield from number("dice", "How many Injury dice?", min(due, 20) or 1, 1, 20, quiet=bool(due))
    fate = yield from injury_dice("roll", f"Injury dice for {unit.name}", body, count)
    play.title(f"Injury dice for {unit.name}")
    play.set_tally(DICE_DUE, unit, 0)
    if not any(fate):
        play.say("no effect")
    yield from apply_fate(play, unit, fate)


def flesh(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    play.title(f"{unit.name} takes a Flesh Wound")
    play.set_tally(DICE_DUE, unit, 0)
    if reason := immunity(play, unit, FLESH_WOUND):
        return play.say(f"{unit.name} ignores Flesh Wounds ({reason})")
    yield from apply_fate(play, unit, Fate(flesh=1))


def serious(play: Play, unit: Unit) -> Procedure[None]:
    yield from toggle(SERIOUS, play, unit)
    play.set_tally(DICE_DUE, unit, 0)
    if is_floored(play.now(unit)):
        stop_running(play, unit)


def shed(play: Play, unit: Unit) -> None:
    if not play.battle.tally(FLESH, unit.id):
        raise Impossible(f"{unit.name} has no Flesh Wound.")
    play.title(f"{unit.name} sheds a Flesh Wound")
    play.tally(FLESH, unit, -1)


def actions(game: Skirmish) -> list[Action]:
    return [
        quick_condition("pin", PINNED, "p"),
        on_unit("serious", f"{SERIOUS}, or no longer", serious, ("model",), key="H", when=in_play, rule=SERIOUS),
        on_unit("flesh", "Take a Flesh Wound", flesh, key="h", when=in_play, rule=FLESH_WOUND),
        on_unit(
            "shed",
            "Shed a Flesh Wound",
            shed,
            when=lambda c, g, u: bool(u and (b := c.open_battle(g)) and b.standing(u) and b.tally(FLESH, u.id)),
        ),
        on_unit("injure", "Roll Injury dice", injure, ("dice", "roll"), key="I", when=in_play, rule="Injury dice"),
    ]
