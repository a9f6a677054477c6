"""Showing what an attack needs, and putting its result on the target's card."""

from collections.abc import Sequence
from functools import partial
from string import capwords

from companion.core.actions import Action, on_unit
from companion.core.cards import Card, Weapon
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import Outcome
from companion.core.rolls import check
from companion.core.state import Gear, Unit
from companion.core.steps import Procedure, Typed, number, one_of
from rulesets.common.attack import COVER, cover_step, range_step, tracked, unapplied
from rulesets.common.casualties import afflict
from rulesets.common.clock import ACTIVATED
from rulesets.common.figures import on_the_table
from rulesets.common.profiles import profile_steps, read_keywords, typed_profile
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play
from rulesets.necromunda.blows import STATES, STOPPED, UNHARMED, Blow, Ending, Guard, Volleys, resolve
from rulesets.necromunda.checks import passes
from rulesets.necromunda.defence import BOOSTED, Scene, blow_of, guard_of
from rulesets.necromunda.fighters import BLIND, HARM_STEPS, OUT, PINNED, WEBBED, is_floored
from rulesets.necromunda.harm import apply_fate, stop_running

# What an attack works out, or what cannot bear on one. Anything else on a card is shown as a reminder.
APPLIED = frozenset({
    "Backstab", "Blaze", "Combi", "Concussion", "Cursed", "Flash", "Gas", "Graviton Pulse", "Grenade", "Limited",
    "Master-crafted", "Melee", "Melta", "Paired", "Parry", "Plentiful", "Power", "Pulverise", "Rad-phage", "Rapid Fire",
    "Rending", "Scarce", "Scattershot", "Seismic", "Sever", "Shock", "Shred", "Sidearm", "Single Shot", "Template",
    "Toxin", "Unstable", "Unwieldy", "Versatile", "Web", "No Armour",
    "Avatar of Blood", "Berserker", "Bitter Enmity", "Bulging Biceps", "Bull Charge", "Combat Master", "Crushing Blow",
    "Dodge", "Evade", "Fists of Steel", "Frenzy", "Gunfighter", "Iron Jaw", "Iron Man", "Killing Blow", "Marksman",
    "Munitioneer", "Nerves of Steel", "Precision Shot", "Shotgun Savant", "Step Aside", "Trick Shot", "True Grit",
    "Weaponsmith", "Familiar's Ward", "Spawn's Nature", "Hungering Pride", "Twisted Flesh", "Flame Blast", "Scouring",
    "Unsanctioned Psyker", "Pinned", "Engaged", "Seriously Injured", "Webbed", "Broken", "Blind", "Out of Ammo",
    "Bio-booster", "Butcher's mask", "Conversion field", "Refractor field", "Filter plugs", "Respirator",
    "Hotshot las pack", "Infra-sight", "Mono-sight", "Telescopic sight", "Flame Blast (running)",
    "Bio-scanner", "Cult icon", "Drop rig", "Grapnel launcher", "Medicae kit", "Skinblade",
})  # fmt: skip


def _needs(blow: Blow, count: int) -> list[str]:
    hit = f"{blow.hit}" + (f", {blow.improbable}" if blow.improbable else "") if blow.hit else "Hits with no roll"
    if count > 1:
        hit += f" \u00b7 {count} dice"
    if blow.parries:
        hit += f" \u00b7 Parry \u00d7{len(blow.parries)}"
    if "Rapid Fire" in blow.traits:
        hit += f" \u00b7 Rapid Fire ({blow.firepower})"
    if "Smoke" in blow.traits:
        return [hit]
    wound = str(blow.wound._replace(reroll="")).removeprefix(f"{blow.name}: ")
    save = str(blow.save).replace("Save impossible", "No save")
    damage = [f"D {blow.damage}"] if blow.damage not in ("-", "*") else []
    return [hit, " \u00b7 ".join([f"{wound} ({blow.why})", save, *damage])]


def outcome(ask: str, plans: Sequence[Volleys], guard: Guard, *cards: Card) -> Outcome[Ending]:
    """The attack's dice, with what each stage needs and why."""
    lines = [line for blow, count in plans[0] for line in _needs(blow, count)]
    stages = [str(stage) for stage in (guard.field, guard.aside) if stage]
    helps = [*stages, *filter(None, ("Dodge 6+" * guard.dodge, guard.grit, "Nerves of Steel" * bool(guard.steel)))]
    notes = [", ".join([f"{guard.name}: {guard.wounds} W left", *helps])] if helps or guard.wounds > 1 else []
    notes += [f"One wound re-roll: {blow.wound.reroll}" for blow, _ in plans[0] if blow.wound.reroll][:1]
    lines += [" \u00b7 ".join(notes)] * bool(notes)
    lines += unapplied(APPLIED, *cards, traits=sorted({trait for blow, _ in plans[0] for trait in blow.traits}))
    return Outcome(
        "attack", ask, partial(resolve, plans, guard), lambda ending: ending.state,
        lambda ending: STATES.index(ending.state), hint="\n".join(lines),
    )  # fmt: skip


def _afflict(play: Play, unit: Unit, condition: str, said: str) -> None:
    if not unit.effect(condition) and afflict(play, unit, condition) and condition != said:
        play.say(f"{unit.name} is {condition}")


def _lingering(play: Play, unit: Unit, ending: Ending) -> Procedure[None]:
    """What a hit leaves on a fighter who is still on the table."""
    marks = ending.harm.marks
    if WEBBED in marks:
        _afflict(play, unit, WEBBED, ending.state)
        stop_running(play, unit)
    if PINNED in marks and not is_floored(play.now(unit)):
        _afflict(play, unit, PINNED, ending.state)
    if BLIND in marks:
        _afflict(play, unit, BLIND, ending.state)
        play.set_tally(ACTIVATED, unit, 1, "round")
    if "Concussion" in marks:
        _afflict(play, unit, "Concussed", "")
    if "Blaze" in marks and (yield from check("blaze", f"Does {unit.name} catch fire?", "D6", 4, rule="Blaze")):
        _afflict(play, unit, "Ablaze", "")
    if "Cursed" in marks and not (yield from passes(play.card(unit), "Wil", "curse", f"Cursed: {unit.name} tests Wil")):
        _afflict(play, unit, "Insane", "")


def land(play: Play, target: Card, guard: Guard, ending: Ending, by: Unit | None = None) -> Procedure[None]:
    """Say how the attack ended and, if the target is on the table, record it."""
    harm, unit = ending.harm, target.unit
    play.say("no effect" if ending.state == UNHARMED else f"{unit.name}: {ending.state}")
    if not tracked(target):
        if harm.damage:
            play.say(f"{harm.damage} damage")
        if ending.fate.flesh and ending.state != OUT:
            play.say(counted(ending.fate.flesh, "Flesh Wound"))
        if lasts := sorted(harm.marks - {ending.state, PINNED, "Pulverise"}) if ending.state != OUT else []:
            play.say(f"also {', '.join(lasts)}")
        return
    with play.acting(unit.gang):
        if lost := min(harm.damage, guard.wounds):
            play.tally("wounds", unit, lost)
            play.say(f"{counted(lost, 'wound')} lost")
        if ending.injured and guard.grit == "Bio-booster":
            play.tally(BOOSTED, unit)
        for _ in range(harm.notes.count(STOPPED)):
            if not (yield from check("burnout", "Does the field hold?", "D6", 2, labels=("burns out", "holds"))):
                play.drop(unit, field := next(item for item in unit.gear if "burns-out" in item.facts))
                play.say(f"{field.name} burns out")
                break
        yield from apply_fate(play, unit, ending.fate, by, said=ending.state)
        if play.battle.standing(unit):
            yield from _lingering(play, unit, ending)


def suffer_hits(play: Play, unit: Unit, gear: Gear, scene: Scene, count: int = 1) -> Procedure[None]:
    """Hits that need no roll, from something that is not a tracked fighter."""
    card = play.card(unit)
    weapon = Weapon(gear.stats, gear.stats, {}, gear.name, gear.name, gear, gear.traits, gear)
    blow, guard = blow_of(weapon, card, scene), guard_of(card)
    ending = yield from outcome(f"{unit.name} is hit by {gear.name}", [[(blow, count)]], guard, card)
    yield from land(play, card, guard, ending)


def scene_steps(*, melee: bool, reach: bool = False) -> Procedure[Scene]:
    """Where the two stand. Each has a usual answer, so none is asked unless the player wants it."""
    long = (yield from range_step()) == "long"
    cover = 0 if melee else COVER.index((yield from cover_step()))
    arc = yield from one_of("arc", "From which side of the target?", ("front", "rear"), "front", quiet=True)
    shield = yield from number("shield", "Any other modifier to the save", 0, -6, 6, quiet=True)
    return Scene(melee, long and (reach or not melee), cover, arc == "rear", shield)


def take_hits(play: Play, unit: Unit) -> Procedure[None]:
    """From an enemy who is not tracked, a fall or a stray shot."""
    on_the_table(play, unit)
    stats = [play.game.weapon_stat_named[name] for name in ("S", "AP", "D")]
    profile = yield from typed_profile(stats, {"S": "3", "AP": "-", "D": "1"}, f"What hits {unit.name}?")
    count = yield from number("hits", "How many hits?", 1, 1, 40)
    traits = tuple(map(capwords, (yield from Typed("traits", "The weapon's traits", read_keywords, "", quiet=True))))
    scene = yield from scene_steps(melee="Melee" in traits)
    play.title(f"{unit.name} takes {counted(count, 'hit')}")
    yield from suffer_hits(play, unit, Gear(name=f"S {profile['S']}", stats=profile, traits=traits), scene, count)


def actions(game: Skirmish) -> list[Action]:
    typed = profile_steps([game.weapon_stat_named[name] for name in ("S", "AP", "D")])
    steps = (*typed, "hits", "traits", "range", "cover", "arc", "shield", *HARM_STEPS)
    return [on_unit("hit", "Take hits", take_hits, steps, key="K", when=in_play, rule="Wound roll")]
