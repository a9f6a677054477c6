"""Morale, Pinning and regrouping tests, and when they fall due."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.names import counted
from companion.core.play import Play
from companion.core.rolls import Modifier, check
from companion.core.state import Unit
from companion.core.steps import Procedure, number, one_of
from rulesets.common.casualties import afflict
from rulesets.common.figures import standing
from rulesets.common.when import in_play_and
from rulesets.dark_streets.force import ASSAULT, IN_BATTLE, is_vehicle

FALLING_BACK = "Falling back"
# The wounds that a unit has suffered in this phase's melee, less those that it has dealt.
BEATEN = "beaten"
_TITLES = {"losses": "Morale", "melee": "Morale after melee", "pinning": "Pinning", "regroup": "Regrouping"}


def is_fearless(play: Play, unit: Unit) -> bool:
    return any(play.card(figure).has("Fearless") for figure in standing(play, unit)[:1])


def _cross_off(play: Play, unit: Unit, *tests: str) -> None:
    due = [todo for todo in play.campaign.todos if todo.verb == "morale" and todo.subject == unit.id]
    play.settle_all(todo for todo in due if todo.given.get("test") in tests)


def _offer(play: Play, unit: Unit, test: str, why: str) -> None:
    with play.acting(unit.gang):
        if all(todo.given.get("test") != test for todo in play.owed("morale", unit)):
            name, facts = f"{_TITLES[test]} for {unit.name}{why}", {"rule": "Morale"}
            play.owe(name, "morale", unit, given={"test": test}, kind="offered", order=IN_BATTLE, facts=facts)


def after_casualty(play: Play, unit: Unit) -> None:
    battle = play.battle
    if battle.phase == ASSAULT:
        play.tally(BEATEN, unit, span="phase")
        return _offer(play, unit, "melee", ", if it lost")
    lost = battle.tally("losses", unit.id, "phase")
    if 4 * lost >= lost + len(standing(play, unit)) and not is_fearless(play, unit):
        _offer(play, unit, "losses", ": a quarter lost")


def after_melee(play: Play, unit: Unit, beaten: int) -> None:
    """Keep the score of a melee, and offer the test to whoever is behind."""
    with play.acting(unit.gang):
        play.set_tally(BEATEN, unit, beaten, "phase")
        _cross_off(play, unit, "losses", "melee")
        if beaten > 0 and play.battle.standing(play.now(unit)) and not is_vehicle(unit):
            _offer(play, unit, "melee", ", if it lost")


def after_pinning(play: Play, unit: Unit) -> None:
    with play.acting(unit.gang):
        if play.battle.standing(play.now(unit)) and not is_fearless(play, unit):
            _offer(play, unit, "pinning", "")


def _usual_test(play: Play, unit: Unit) -> str:
    due = [todo.given.get("test", "") for todo in play.owed("morale", unit)]
    melee = play.battle.phase == ASSAULT
    return next(iter(due), "regroup" if unit.effect(FALLING_BACK) else "melee" if melee else "losses")


def morale(play: Play, unit: Unit) -> Procedure[None]:
    battle, figures = play.battle, standing(play, unit)
    if is_vehicle(unit) or not figures:
        raise Impossible(f"{unit.name} takes no Morale tests.")
    test = yield from one_of("test", "Which test?", _TITLES, _usual_test(play, unit), quiet=True)
    behind = max(battle.tally(BEATEN, unit.id, "phase"), 0) if test == "melee" else 0
    margin = yield from number("margin", "It lost the melee by how many wounds?", behind, 0, 99, quiet=test != "melee")
    _cross_off(play, unit, test)
    play.title(f"{_TITLES[test]} for {unit.name}")
    if test == "regroup":
        began = len(figures) + sum(battle.tally("down", model.id) for model in unit.models)
        play.require(2 * len(figures) >= began, f"{unit.name} is below half strength, and cannot regroup.")
    elif test != "pinning":
        # A player who does not keep up the phase tracker starts a fresh count with each test.
        play.set_tally(BEATEN, unit, 0, "phase")
        play.set_tally("losses", unit, 0, "phase")
    if is_fearless(play, unit):
        play.lose(unit, FALLING_BACK)
        return play.say(f"Fearless, but takes {counted(margin, 'wound')}" if margin else "Fearless: passed")
    card = max((play.card(figure) for figure in figures), key=lambda card: card.number("Ld"))
    modifiers = [Modifier("lost the melee", margin)] * bool(margin) + [
        Modifier(r, -by) for r, by in card.modifiers("morale")
    ]
    passed = yield from check(
        "roll", f"{_TITLES[test]} for {unit.name}", "2D6", card.number("Ld"),
        under=True, passes=2, modifiers=modifiers, rule="Morale",
    )  # fmt: skip
    if passed:
        play.say("regroups" if test == "regroup" and play.lose(unit, FALLING_BACK) else "passed")
    elif test == "pinning":
        afflict(play, unit, "Gone to ground")
        play.say("goes to ground")
    else:
        afflict(play, unit, FALLING_BACK)
        play.say("falls back, unless a sweeping advance destroys it" if test == "melee" else "falls back")


def actions() -> list[Action]:
    steps = ("test", "margin", "roll")
    return [
        on_unit(
            "morale",
            "Morale, Pinning or regrouping",
            morale,
            steps,
            key="y",
            when=in_play_and(lambda unit: not is_vehicle(unit)),
            rule="Morale",
        )
    ]
