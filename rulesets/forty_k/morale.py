"""Morale tests and Combat Attrition."""

from collections.abc import Iterator

from companion.core.actions import Action, on_unit
from companion.core.cards import Card
from companion.core.names import counted, listed
from companion.core.odds import odds, percent
from companion.core.play import Play
from companion.core.repeat import Outcome, each
from companion.core.rolls import Modifier, Roll, check
from companion.core.ruleset import Reminder, Ruleset
from companion.core.state import Battle, Campaign, Gang, Unit
from companion.core.steps import Procedure, number
from rulesets.common.casualties import next_to_suffer, take_out
from rulesets.common.offers import offer
from rulesets.common.when import only_if
from rulesets.forty_k.field import MORALE, armies, fighting, is_deployed, still_fighting
from rulesets.forty_k.models import leadership, needs_leadership

# How many of this turn's losses a unit has already tested for, with those that fled.
_TESTED = "tested"
MORALE_STEPS = ("lost", "roll", "attrition")


def untested_losses(battle: Battle, unit: Unit) -> int:
    return battle.tally("losses", unit.id, "turn") - battle.tally(_TESTED, unit.id, "turn")


def _morale_roll(card: Card, best: int, lost: int) -> Roll[bool]:
    modifiers = [Modifier(f"{counted(lost, 'model')} lost", lost)] * bool(lost) + card.modifiers("morale")
    ask = f"Morale test for {card.unit.name}"
    return check("roll", ask, "D6", best, under=True, passes=1, modifiers=modifiers, floor=1, rule="Morale test")


def _attrition_roll(card: Card, left: int, started: int) -> Roll[bool]:
    """A unit is below half, or counts as being so. It never takes the -1 twice (N16)."""
    reason = "below Half-strength" if 2 * left < started else card.ruled("attrition").get("below half", "")
    modifiers = [Modifier(reason, -1)] * bool(reason) + card.modifiers("attrition")
    return check(
        "attrition", "Combat Attrition", "D6", 2, labels=("flees", "stays"), modifiers=modifiers, floor=1,
        rule="Combat Attrition",
    )  # fmt: skip


def morale_test(card: Card, best: int, lost: int, left: int, started: int) -> Outcome[int]:
    """Its result is how many models flee."""
    test, attrition = _morale_roll(card, best, lost), _attrition_roll(card, left - 1, started)

    def fleeing() -> Procedure[int]:
        if (yield from test):
            return 0
        return (yield from each(left - 1, one, 1))

    def one() -> Procedure[int]:
        return int(not (yield from attrition))

    def label(fled: int) -> str:
        return "Holds" if not fled else "All flee" if fled == left else "1 flees" if fled == 1 else f"{fled} flee"

    reasons = [reason for reason, _ in card.profile.why.get("Ld", ())]
    hint = f"D6 + {lost} must not beat Ld {best}" + (f" ({', '.join(reasons)})" if reasons else "") + "; a 1 passes."
    flees = 1 - sum(by for _, by in attrition.modifiers)
    why = "".join(f" ({reason})" for reason, _ in attrition.modifiers)
    faces = listed(map(str, range(1, min(flees, 6) + 1)))
    hint += (
        "\nIf it fails, one flees"
        + f", and so does each other that rolls {faces}{why}" * (left > 1 and flees > 0)
        + "."
    )
    return Outcome("morale", test.ask, fleeing, label, int, hint=hint, rule="Morale test")


def morale(play: Play, unit: Unit) -> Procedure[None]:
    battle, figures = still_fighting(play, unit), next_to_suffer(play, unit)
    owed, started = untested_losses(battle, unit), sum(not battle.tally("absent", f.id) for f in unit.figures)
    lost = yield from number("lost", f"Models that {unit.name} lost this turn", owed, 0, 99, quiet=owed > 0)
    test = morale_test(play.card(unit), needs_leadership(play, unit), lost, len(figures), started)
    fled = yield from test
    play.title(test.ask)
    play.say(test.label(fled).lower())
    for figure in figures[:fled]:
        yield from take_out(play, figure)
    play.set_tally(_TESTED, unit, play.battle.tally("losses", unit.id, "turn"), "turn")


def due(game: Ruleset, campaign: Campaign, battle: Battle, gang: Gang) -> Iterator[Reminder]:
    now = battle.phase == MORALE
    for army, whose in armies(campaign, battle, gang):
        for unit in fighting(campaign, battle, army.id):
            if (lost := untested_losses(battle, unit)) > 0:
                chances = odds(_morale_roll(Card(game, campaign, unit), leadership(game, campaign, unit), lost))
                if "failed" not in chances:
                    yield Reminder(f"{whose}{unit.name} lost {lost}: cannot fail Morale", now, rule="Morale test")
                    continue
                text = f"{whose}{unit.name} lost {lost}: Morale test, {percent(chances['failed'], 0)} to fail"
                todo = offer(f"Morale test for {unit.name}", "morale", army.id, unit)
                yield Reminder(text, now, todo, "" if now else "In the Morale phase", rule="Morale test")


def actions() -> list[Action]:
    return [
        on_unit(
            "morale",
            "Morale test",
            morale,
            MORALE_STEPS,
            key="y",
            when=only_if(is_deployed, lambda unit: unit.models),
            rule="Morale test",
        )
    ]
