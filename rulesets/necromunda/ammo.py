"""Ammo tests, and reloading."""

from companion.core.actions import Action, on_unit
from companion.core.cards import Weapon
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.rolls import check
from companion.core.state import Effect, Unit
from companion.core.steps import Choose, Option, Procedure
from rulesets.common.attack import weapon_step
from rulesets.common.casualties import take_out
from rulesets.common.figures import on_the_table
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play_and
from rulesets.necromunda.fighters import NO_AMMO

STEPS = ("unstable", "ammo", "ammo-again")


def _magazine(weapon: Weapon) -> str:
    """A weapon's profiles share their ammo, unless it is a Combi."""
    return weapon.key if weapon.has("Combi") else weapon.gear.id


def empty(unit: Unit, weapon: Weapon) -> Effect | None:
    return next((e for e in unit.effects if e.name == NO_AMMO and e.fact("weapon") == _magazine(weapon)), None)


def _test(play: Play, unit: Unit, weapon: Weapon) -> Procedure[bool]:
    dice, need = "2D6kl1" if weapon.has("Combi") else "D6", weapon.number("Am")
    ask = f"Ammo test for {weapon.name}"
    if not need or (yield from check("ammo", ask, dice, need, rule="Ammo test")):
        return True
    if not unit.effect("Munitioneer"):
        return False
    return (yield from check("ammo-again", f"{ask}, again (Munitioneer)", dice, need, rule="Ammo test"))


def _run_out(play: Play, unit: Unit, weapon: Weapon, *, jammed: bool = False) -> None:
    spent = jammed or any(map(weapon.has, ("Scarce", "Grenade", "Single Shot")))
    text = f"{weapon.gear.name} is {'jammed' if jammed else NO_AMMO}" + " for the rest of the battle" * spent
    if weapon.has("Limited"):
        play.drop(unit, weapon.gear)
        play.say(f"{weapon.gear.name}: used up")
        return
    play.say(text)
    if play.campaign.open_battle(unit.gang) and not empty(play.now(unit), weapon):
        facts = {"weapon": _magazine(weapon), "key": weapon.key, "name": weapon.gear.name, "spent": int(spent)}
        play.gain(unit, NO_AMMO, text=f"{text}.", until="battle", facts=facts)


def after_firing(play: Play, unit: Unit, weapon: Weapon, symbols: int) -> Procedure[None]:
    """Take the tests that the Ammo symbols call for. A grenade always has one."""
    if weapon.has("Single Shot"):
        return _run_out(play, unit, weapon)
    if symbols and weapon.has("Unstable"):
        labels = ("Out of Action", "holds")
        if not (yield from check("unstable", f"{weapon.name} is Unstable", "D6", 4, labels=labels, rule="Unstable")):
            play.say(f"{weapon.name} explodes: {unit.name} is Out of Action")
            if (battle := play.campaign.open_battle(unit.gang)) and battle.standing(unit):
                yield from take_out(play, unit)
            return
    failed = 0
    for _ in range(1 if weapon.has("Grenade") else symbols):
        failed += not (yield from _test(play, unit, weapon))
    if failed:
        _run_out(play, unit, weapon, jammed=failed > 1)


def ammo_test(play: Play, unit: Unit) -> Procedure[None]:
    """For a shot that was rolled without the app, or a Weapon Jinx."""
    on_the_table(play, unit)
    if not (guns := [w for w in play.card(unit).weapons if w.number("Am") and not empty(unit, w)]):
        raise Impossible(f"{unit.name} has no loaded weapon to test.")
    weapon = yield from weapon_step(guns, "Ammo test for which weapon?")
    play.title(f"Ammo test for {unit.name}'s {weapon.gear.name}")
    if (yield from _test(play, unit, weapon)):
        play.say("passed")
    else:
        _run_out(play, unit, weapon)


def reload(play: Play, unit: Unit) -> Procedure[None]:
    on_the_table(play, unit)
    dry = {
        effect.id: effect for effect in sorted(unit.effects, key=lambda e: e.number("spent")) if effect.name == NO_AMMO
    }
    if not dry:
        raise Impossible(f"{unit.name} has no weapon that is {NO_AMMO}.")

    def describe(effect: Effect) -> Option:
        return Option(effect.fact("name") or NO_AMMO, barred=effect.text if effect.number("spent") else "")

    effect = yield from Choose("weapon", "Reload which weapon?", dry, describe, default=next(iter(dry)))
    # A condition that was set by hand names no weapon, and so stands for the first gun.
    guns = [w for w in play.card(unit).weapons if w.number("Am") and effect.fact("key") in ("", w.key)]
    play.title(f"{unit.name} reloads {guns[0].gear.name if guns else ''}".strip())
    if not guns or guns[0].has("Plentiful") or (yield from _test(play, unit, guns[0])):
        play.lose(unit, effect)
        play.say("loaded")
    else:
        play.say(f"still {NO_AMMO}")


def actions(game: Skirmish) -> list[Action]:
    steps = ("weapon", *STEPS[1:])
    armed = in_play_and(lambda unit: any(item.stats.get("Am", "-") != "-" for item in unit.gear))
    return [
        on_unit("ammo", "Ammo test", ammo_test, steps, when=armed, rule="Ammo test"),
        on_unit("reload", "Reload", reload, steps, when=in_play_and(lambda u: u.effect(NO_AMMO)), rule="Reload"),
    ]
