"""The attack: a fighter, a weapon and a target, and all that follows."""

from companion.core.actions import Action
from companion.core.cards import Card, Weapon
from companion.core.play import Play
from companion.core.repeat import once
from companion.core.state import Unit
from companion.core.steps import Procedure, confirm, one_of
from rulesets.common.attack import TYPED, attack_action, attack_title, choose_target, target_steps, tracked, weapon_step
from rulesets.common.casualties import credit, victims_rank
from rulesets.common.figures import on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play_and
from rulesets.necromunda import ammo, favour, melee, shooting
from rulesets.necromunda.blows import UNSAVED, Ending, Volleys
from rulesets.necromunda.defence import guard_of
from rulesets.necromunda.falls import REACTION
from rulesets.necromunda.fighters import ENGAGED, FLESH, HARM_STEPS, OUT, SERIOUS, award_xp, is_2023, is_floored
from rulesets.necromunda.hits import land, outcome, scene_steps
from rulesets.necromunda.reminders import SCOURS
from rulesets.necromunda.weapons import SCOURING, arms, is_melee


def _is_a_fight(card: Card, weapon: Weapon) -> Procedure[bool]:
    if is_melee(weapon) or not weapon.has("Sidearm"):
        return is_melee(weapon)
    usual = "fight" if card.has(ENGAGED) else "shoot"
    return (yield from one_of("mode", "Shoot or fight?", ("shoot", "fight"), usual, quiet=True)) == "fight"


def _credit_for_untracked(play: Play, unit: Unit, ending: Ending) -> Procedure[None]:
    if ending.state == OUT:
        yield from credit(play, unit, (yield from victims_rank(play, unit)))
    elif ending.state == SERIOUS and is_2023(play):
        award_xp(play, unit, 1)


def _for_the_attacker(play: Play, card: Card, volleys: Volleys, ending: Ending) -> Procedure[None]:
    unit, notes, weapons = card.unit, ending.harm.notes, {weapon.key: weapon for weapon in card.weapons}
    if card.battle and (shed := min(notes.count(UNSAVED), card.battle.tally(FLESH, unit.id))):
        play.tally(FLESH, unit, -shed)
        play.say(f"{unit.name} sheds {shed} (Avatar of Blood)")
    for key in dict.fromkeys(blow.key for blow, _ in volleys):
        if not (weapon := weapons.get(key)):
            continue
        if card.battle and (reason := shooting.crafted(card, weapon)) and not (yield from once(reason)):
            play.count(card.battle, f"{shooting.CRAFTED}:{weapon.gear.id}", 1)
        yield from ammo.after_firing(play, unit, weapon, notes.count(key))


def attack(play: Play, unit: Unit) -> Procedure[None]:
    """Outside a battle the dice are rolled and logged, and no card changes."""
    if (card := play.card(unit)).battle:
        on_the_table(play, unit)
    weapon = yield from weapon_step(sorted(arms(card), key=lambda weapon: bool(ammo.empty(unit, weapon))))
    play.require(not ammo.empty(unit, weapon), f"{unit.name}'s {weapon.gear.name} is Out of Ammo.")
    play.require(not is_floored(unit), f"{unit.name} is {SERIOUS}, and cannot attack.")
    target = yield from choose_target(play, unit)
    fighting = yield from _is_a_fight(card, weapon)
    scene = yield from scene_steps(melee=fighting, reach=weapon.has("Versatile"))
    khorne, tzeentch, reacts = favour.unused(play, "Khorne"), None, False
    if khorne and (yield from confirm("favour", "Re-roll a failed wound roll, by Khorne's favour?", True, quiet=True)):
        scene = scene._replace(reroll=f"Khorne favours {unit.name}")
    plans: list[Volleys]
    if fighting:
        plans, reacts = yield from melee.fight(play, card, weapon, target, scene)
    else:
        blow, tzeentch = yield from shooting.shot(play, card, weapon, target, scene)
        plans = [[(blow, 1)]]
    guard = guard_of(target, unit.name if fighting else "")
    title = attack_title(unit.name, target.unit.name, weapon, melee=fighting)
    ending = yield from outcome(title, plans, guard, card, target)

    play.title(title)
    # The re-roll can still be claimed here only if no die took it.
    if khorne and scene.reroll and not (yield from once(scene.reroll)):
        favour.use(play, khorne)
    if tzeentch:
        favour.use(play, tzeentch)
    yield from land(play, target, guard, ending, unit if target.unit.gang != unit.gang else None)
    if not card.battle:
        return
    if target.unit.id == TYPED:
        yield from _credit_for_untracked(play, unit, ending)
    if weapon.gear is SCOURING:
        play.set_tally(SCOURS, unit, 0, "round")
    answers = fighting and not reacts and not scene.long and tracked(target) and ending.state != OUT
    answers = answers and not is_floored(play.now(target.unit))
    if answers or play.battle.fact(REACTION):
        play.edit(play.battle, facts={REACTION: (target.unit.id, unit.id) if answers else ""})
    yield from _for_the_attacker(play, card, plans[0], ending)


def actions(game: Skirmish) -> list[Action]:
    steps = (
        "weapon", *target_steps(game), "mode", "range", "cover", "arc", "shield", "favour", "burst", "aim", "blind",
        "twin", "second", "reaction", "charge", "assists", "interference", "modifier", "attacks", "killing-blow",
        "frenzy", "hit", "hit-again", "improbable", "parry", "aside", "firepower", *HARM_STEPS, "victim", *ammo.STEPS,
    )  # fmt: skip
    able = in_play_and(lambda unit: not is_floored(unit))
    return [attack_action(attack, steps, able, "Shooting")]
