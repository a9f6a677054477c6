"""The End phase's Recovery test."""

from companion.core.actions import Action, on_unit
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import check
from companion.core.state import Unit
from companion.core.steps import Option, Procedure, confirm, maybe
from rulesets.common.casualties import afflict
from rulesets.common.figures import by_id, crew, on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play_and
from rulesets.necromunda import favour
from rulesets.necromunda.fighters import (
    CAPTURED,
    ENGAGED,
    FLESH,
    FLESH_WOUND,
    OUT,
    PINNED,
    SERIOUS,
    WEBBED,
    award_xp,
    is_2023,
    is_floored,
)
from rulesets.necromunda.harm import apply_fate
from rulesets.necromunda.injury_dice import Fate, body_of, mildest_of
from rulesets.necromunda.reminders import tested


def _helper(play: Play, unit: Unit) -> Procedure[Unit | None]:
    battle, twisted = play.battle, unit.effect("Twisted Flesh")
    active = (
        u for u in crew(play) if battle.standing(u) and not (is_floored(u) or u.effect(PINNED) or u.effect(ENGAGED))
    )

    def describe(friend: Unit) -> Option:
        barred = f"{friend.name} has already helped in this round." * bool(battle.tally("helped", friend.id, "round"))
        return Option(
            friend.name, barred=f"{unit.name} has Twisted Flesh, and cannot be helped." if twisted else barred
        )

    ask = f'Does a friend within 1" help {unit.name}?'
    helper = yield from maybe(
        "helper", ask, by_id(active), describe, "Nobody", noun="Active friend", quiet=bool(twisted)
    )
    if helper:
        play.tally("helped", helper, span="round")
    return helper


def _result(play: Play, unit: Unit, helper: Unit | None) -> Procedure[str]:
    dice = 1 + bool(helper) + bool(helper and play.card(helper).has("Medicae kit"))
    if unit.effect("Unstoppable") and (yield from check("unstoppable", "Unstoppable", "D6", 4, rule="Unstoppable")):
        if play.battle.tally(FLESH, unit.id):
            play.tally(FLESH, unit, -1)
            play.say("sheds a Flesh Wound")
        else:
            dice += 1
    body, ask = body_of(play.card(unit))._replace(floored=False), f"Recovery test for {unit.name}"
    result = yield from mildest_of("roll", ask, body, dice)
    if result == OUT and helper and helper.effect("Medicae") and not is_2023(play):
        return (yield from mildest_of("again", f"{ask}, again (Medicae)", body, dice))
    fatal = body.state(body.add(Fate(), result)) == OUT
    if (fatal or result == SERIOUS) and (gift := favour.unused(play, "Nurgle")):
        if (yield from confirm("favour", f"{result}. Re-roll it, by Nurgle's favour?", fatal)):
            favour.use(play, gift)
            return (yield from mildest_of("again", f"{ask}, again ({gift.name})", body, dice))
    return result


def recover(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    if not is_floored(unit):
        raise Impossible(f"{unit.name} is not {SERIOUS}.")
    helper = yield from _helper(play, unit)
    result = yield from _result(play, unit, helper)
    play.title(f"Recovery test for {unit.name}")
    play.tally(tested("recover"), unit, span="round")
    bleeds = not helper if is_2023(play) else result == FLESH_WOUND
    yield from apply_fate(play, unit, Fate(outs=int(result == OUT), flesh=int(bleeds)))
    if result == OUT and unit.effect(WEBBED):
        play.settle("injury", unit)
        if is_2023(play) and (
            yield from check("taken", f"Is {unit.name} Captured?", "D6", 5, labels=("Out Cold", CAPTURED))
        ):
            play.gain(unit, CAPTURED)
        play.say(CAPTURED if play.now(unit).effect(CAPTURED) else "Out Cold")
    elif play.battle.standing(unit) and result == SERIOUS:
        play.say("stays down")
    elif play.battle.standing(unit):
        play.lose(unit, WEBBED)
        play.lose(unit, SERIOUS)
        afflict(play, unit, PINNED)
        play.say("recovers, Pinned")
        if helper and is_2023(play):
            award_xp(play, helper, 1)


def actions(game: Skirmish) -> list[Action]:
    steps = ("helper", "unstoppable", "roll", "favour", "again", "taken")
    return [
        on_unit("recover", "Recovery test", recover, steps, key="J", when=in_play_and(is_floored), rule="Recovery test")
    ]
