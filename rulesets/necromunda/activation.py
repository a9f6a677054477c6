"""What a fighter rolls on activating."""

from companion.core.names import listed
from companion.core.play import Play
from companion.core.rolls import Modifier, check, on_table
from companion.core.state import Gear, Unit
from companion.core.steps import Procedure, confirm, number
from rulesets.common.casualties import afflict
from rulesets.common.clock import ACTIVATED
from rulesets.common.figures import fielded, is_a
from rulesets.necromunda.checks import passes
from rulesets.necromunda.defence import Scene
from rulesets.necromunda.falls import move_on
from rulesets.necromunda.fighters import BLIND, BROKEN, ENGAGED, FLESH, PINNED, is_floored
from rulesets.necromunda.hits import suffer_hits
from rulesets.necromunda.morale import run_away
from rulesets.necromunda.nerve import break_and_run

PRIDE, ABLAZE, INSANE = "Hungering Pride", "Ablaze", "Insane"
_FLAMES = Gear(name="the flames", stats={"S": "3", "AP": "-1", "D": "1"})


def _burn(play: Play, unit: Unit) -> Procedure[None]:
    yield from suffer_hits(play, unit, _FLAMES, Scene(melee=True))
    if not play.battle.standing(unit := play.now(unit)):
        return
    helpers = yield from number("helpers", 'Active friends within 1", to beat out the fire', 0, 0, 9, quiet=True)
    prone = yield from confirm("prone", f"Is {unit.name} Prone, or dropping Prone?", True, quiet=True)
    bonuses = [Modifier(why, by) for why, by in (("friends", helpers), ("Prone", 2 * prone)) if by]
    if prone and not is_floored(unit) and not unit.effect(ENGAGED):
        afflict(play, unit, PINNED)
    if (yield from check("douse", "Does the fire go out?", "D6", 6, modifiers=bonuses, rule=ABLAZE)):
        play.lose(unit, ABLAZE)
    play.say("still ablaze" if play.now(unit).effect(ABLAZE) else "the fire is out")


def _rave(play: Play, unit: Unit) -> Procedure[None]:
    row = yield from on_table("insanity", play.book.tables["Insane action"], f"{unit.name} is Insane")
    play.say(row.name)
    if row.does == "break" and unit.effect(BROKEN):
        play.say(f"{unit.name} flees")
        run_away(play, unit)
    elif row.does == "break":
        break_and_run(play, unit)
    elif row.does == "test" and (
        yield from passes(play.card(unit), "Wil", "will", f"{unit.name} tests Wil", rule=INSANE)
    ):
        play.lose(unit, INSANE)
        play.say("no longer Insane")


def _waiting_in_pride(play: Play) -> list[str]:
    battle = play.battle
    proud = [unit for unit in fielded(play.campaign, battle, play.gang_id) if unit.effect(PRIDE)]
    return [u.name for u in proud if battle.standing(u) and not battle.tally(ACTIVATED, u.id, "round")]


def activated(play: Play, unit: Unit) -> Procedure[None]:
    battle = play.battle
    move_on(play)
    if unit.effect(BLIND):
        play.lose(unit, BLIND)
    if not unit.effect(PRIDE) and (proud := _waiting_in_pride(play)):
        play.say(f"{listed(proud, 'and')} should have gone first ({PRIDE})")
    if unit.effect("Twisted Flesh") and battle.tally(FLESH, unit.id):
        if (yield from confirm("shed", f"Twisted Flesh: does {unit.name} shed a Flesh Wound?", rule="Twisted Flesh")):
            play.tally(FLESH, unit, -1)
            play.say("sheds a Flesh Wound")
    if unit.effect(ABLAZE):
        yield from _burn(play, unit)
    if unit.effect(INSANE) and play.battle.standing(unit):
        yield from _rave(play, unit)
    if not play.battle.standing(unit):
        return
    if unit.effect(BROKEN):
        play.say("runs for cover (Broken)")
    if unit.effect("Dark Madness"):
        if (
            yield from passes(
                play.card(unit), "Int", "int", f"Dark Madness: {unit.name}'s Int check", rule="Dark Madness"
            )
        ):
            play.say("keeps control")
        else:
            row = yield from on_table("madness", play.book.tables["Dark Madness action"], f"{unit.name}'s first action")
            play.say(f"first action: {row.name}")
    if unit.effect("Bestial Senses") and is_a(unit, "leader", "champion"):
        play.say("no group activation (Bestial Senses)")
