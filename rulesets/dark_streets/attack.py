"""A 5th-edition attack: every model of a unit that has one weapon uses it on one target."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.agenda import tick_key
from companion.core.cards import Weapon
from companion.core.errors import Refusal
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import Outcome, once
from companion.core.state import Figure, Id, Unit
from companion.core.steps import Option, Procedure, confirm, number, one_of
from companion.core.values import number_in
from rulesets.common.attack import (
    TYPED,
    attack_action,
    attack_title,
    choose_target,
    cover_step,
    range_step,
    stage_steps,
    target_steps,
    tracked,
    unapplied,
    weapon_step,
    who_suffers_first,
)
from rulesets.common.casualties import afflict, credit, lose_wounds, next_to_suffer
from rulesets.common.figures import cards_of, has_left, on_the_table, plainest
from rulesets.common.skirmish import Skirmish
from rulesets.common.when import in_play
from rulesets.dark_streets import morale, strikes, vehicles
from rulesets.dark_streets.force import ASSAULT, COURT, PAIN, SPENT, carries, in_the_field, transport_of
from rulesets.dark_streets.penetration import FACINGS
from rulesets.dark_streets.strikes import BITING, Arm, Situation, Target, is_laid, is_melee, is_template
from rulesets.dark_streets.volleys import Salvo, Volley, unused_bite, volleys_of
from rulesets.dark_streets.wounding import FAILS, NO_SAVE, Harm, Pool

COVER = {"none": 7, "partial": 5, "full": 4, "wire": 6, "fortified": 3}
_COVERS = {word: Option(word, *((f"{save}+", (str(save),)) if save < NO_SAVE else ())) for word, save in COVER.items()}
APPLIED = frozenset((
    "Assault", "Heavy", "Rapid Fire", "Pistol", "Poisoned", "Wounds on", "Power", "Lance", "Melta", "Blast",
    "Large Blast", "Pinning", "One Shot", "Sniper", "Rending", "Twin-linked", "Haywire", "Grenade", "Instant Death",
    "Two-handed", "Two weapons", "Extra attacks", "Automatic hits", "Re-roll hits", "Re-roll wounds",
    "Against Leadership", "Heals the bearer", "Needs a token", "Hex", "Implosion", "Shatter", "Ichor", "Piercing",
    "Beheading", "Outclass", "Best of two", "Feel No Pain", "Furious Charge", "Stealth", "Eternal Warrior", "Dodge",
    "Lelith's Dodge", "Lhamaean Poisons", "Wounded Fury", "Baron's Swoop", BITING, "Shadow field", "Clone field",
    "Combat drugs", "Phantasm grenade launcher",
))  # fmt: skip


def _figures(play: Play, unit: Unit) -> list[Figure]:
    battle = play.campaign.open_battle(unit.gang)
    return next_to_suffer(play, unit) if battle and battle.standing(unit) else plainest(unit.figures)


def _arms(play: Play, unit: Unit) -> Procedure[list[Arm]]:
    """The `weapon` step: by default, the unit's commonest gun, or its commonest blade in the Assault phase."""
    arms = strikes.arms_of(cards_of(play.game, play.campaign, _figures(play, unit)))
    battle = play.campaign.open_battle(unit.gang)
    melee = battle is not None and battle.phase == ASSAULT
    ordered = sorted(arms.values(), key=lambda alike: is_melee(alike[0].weapon) != melee)
    step = weapon_step([alike[0].weapon for alike in ordered], copies={name: len(arms[name]) for name in arms})
    plain, first_blade = step.describe, next((alike[0].weapon for alike in ordered if is_melee(alike[0].weapon)), None)

    def describe(weapon: Weapon) -> Option:
        option, ware = plain(weapon), play.book.gear.get(weapon.gear.name)
        aliases = (*option.aliases, *(ware.aliases if ware else ()), *["melee"] * (weapon is first_blade))
        return replace(option, aliases=aliases)

    step.describe = describe
    return arms[(yield from step).name]


def _target(play: Play, attacker: Unit) -> Procedure[tuple[Target, list[Figure]]]:
    card = yield from choose_target(play, attacker)
    if card.unit.id == TYPED:
        return Target([card]), []
    figures = yield from who_suffers_first(card.unit, _figures(play, card.unit))
    return Target(cards_of(play.game, play.campaign, figures)), figures


def _has_a_lhamaean(play: Play, gang: Id) -> bool:
    battle = play.campaign.open_battle(gang)
    courts = (unit for unit in in_the_field(play.campaign, gang) if unit.type == COURT and unit.gang == gang)
    return any(f.type == "Lhamaean" and (not battle or battle.standing(f)) for court in courts for f in court.figures)


def _situation(play: Play, unit: Unit, weapon: Weapon, target: Target) -> Procedure[Situation]:
    """Only what bears on this attack is asked."""
    melee, how = is_melee(weapon), Situation()
    if weapon.has("Rapid Fire") or weapon.has("Melta"):
        hint = 'Short is within 12" for Rapid Fire, and within half range for Melta.'
        span = yield from range_step(hint=hint)
        how = how._replace(short=span == "short")
    if melee:
        how = how._replace(charging=(yield from confirm("charge", "Did it charge this turn?", quiet=True)))
    elif not is_template(weapon):
        how = how._replace(cover=COVER[(yield from cover_step(_COVERS))])
    ride = weapon.name in ("Splinter rifle", "Splinter pistol") and transport_of(play.campaign, unit)
    if ride and carries(ride, ride, "Splinter racks"):
        how = how._replace(racks=(yield from confirm("aboard", f"Is it aboard {ride.name}?", quiet=True)))
    if target.is_vehicle:
        facing = yield from one_of("facing", "Which armour?", FACINGS, FACINGS[2 if melee else 0], quiet=True)
        moved = yield from one_of(
            "moved", "How fast did the vehicle move?", strikes.SPEEDS, "combat", quiet=True,
            hint='Combat speed is up to 6", cruising up to 12", and flat out beyond.',
        )  # fmt: skip
        return how._replace(facing=FACINGS.index(facing), moved=moved)
    numb = yield from confirm("fnp", "Does the target have Feel No Pain?", target.first.has("Feel No Pain"), quiet=True)
    lhamaean = unit.type == "Archon" and weapon.has("Poisoned") and _has_a_lhamaean(play, unit.gang)
    return how._replace(feels_no_pain=numb, lhamaean=lhamaean)


def _reminders(arms: Sequence[Arm], target: Target) -> list[str]:
    """One card stands for each different model."""
    cards = {id(card): card for card in (*(arm.card for arm in arms), *target.cards)}.values()
    idle = {item.name for card in cards for item in card.gear if "off-table" in item.facts}
    traits = [
        trait for trait in arms[0].weapon.traits if trait.partition(" ")[0] not in ("Assault", "Heavy", "Poisoned")
    ]
    if is_melee(arms[0].weapon):
        traits += [f"the target's {w.gear.name}" for c in target.cards for w in c.weapons if w.has("Entangle")][:1]
    return list(dict.fromkeys(unapplied(APPLIED | idle, *cards, traits=traits)))


def _may_attack(play: Play, unit: Unit, weapon: Weapon, target: Target) -> None:
    if weapon.has("Grenade") and not target.is_vehicle:
        raise Refusal(f"{weapon.name} are only for use against vehicles.")
    if not (battle := play.campaign.open_battle(unit.gang)):
        return
    on_the_table(play, unit)
    for condition in ("Shaken", "Stunned"):
        play.require(not unit.effect(condition), f"{unit.name} is {condition}, and cannot shoot.")
    play.require(not has_left(battle, target.first.unit), f"{target.first.unit.name} has left the table.")
    if weapon.has("Needs a token"):
        play.require(battle.tally(PAIN, unit.id), f"{weapon.name} fires only while {unit.name} has a pain token.")


def _suffer(
    play: Play, unit: Unit, weapon: Weapon, figures: Sequence[Figure], pool: Pool, harm: Harm
) -> Procedure[None]:
    foe, shares = play.campaign.unit_of(figures[0].id), pool.shares(harm)
    behind = [play.battle.tally(morale.BEATEN, side.id, "phase") for side in (unit, foe)]
    if harm.field == FAILS:
        afflict(play, foe, "Field down")
        play.say("the shadow field is gone")
    yield from lose_wounds(play, zip(figures, shares, strict=True), unit)
    if is_melee(weapon):
        morale.after_melee(play, unit, behind[0] - sum(shares))
        morale.after_melee(play, foe, behind[1] + sum(shares))
    elif any(shares) and (weapon.has("Pinning") or weapon.has("Sniper")):
        morale.after_pinning(play, foe)


def _expend(play: Play, unit: Unit, arms: Sequence[Arm], volleys: Sequence[Volley], wounds: int) -> Procedure[None]:
    """What the attack changes for the attacker."""
    for card, weapon in arms:
        if weapon.has("One Shot"):
            play.count(play.battle, f"{SPENT}:{weapon.gear.id}", 1)
        if weapon.has("Heals the bearer") and (healed := min(wounds, play.battle.tally("wounds", card.figure.id))):
            play.tally("wounds", card.figure, -healed)
            play.say(f"{unit.name} regains {counted(healed, 'wound')}")
    for volley in volleys:
        bite = unused_bite(volley.arm.card)
        if bite and volley.aim.bite and not (yield from once(volley.aim.bite)):
            play.set_tally(tick_key(bite), play.gang, 1)
            play.say(f"{BITING} used")


def _prepare(arms: Sequence[Arm], target: Target, how: Situation) -> Procedure[list[Volley]]:
    weapon = arms[0].weapon
    biting = any(unused_bite(arm.card) for arm in arms) and (
        yield from confirm("bite", f"Use {BITING}?", True, quiet=True)
    )
    volleys = volleys_of(arms, target, how, biting=biting)
    if is_laid(weapon):
        usual = sum(number_in(volley.parts[0][0]) or 1 for volley in volleys for _ in range(volley.bearers))
        hits = yield from number(
            "hits", "How many models are hit?", usual, 0, 200, hint="Count those under the marker."
        )
        return [volleys[-1]._replace(parts=[(str(hits), "under the marker")], bearers=1, extra=0)]
    extra = yield from number("extra", "Attacks to add, or to take away", 0, -200, 200, quiet=True)
    return [*volleys[:-1], volleys[-1]._replace(extra=volleys[-1].extra + extra)]


def attack(play: Play, unit: Unit) -> Procedure[None]:
    arms = yield from _arms(play, unit)
    weapon, (target, figures) = arms[0].weapon, (yield from _target(play, unit))
    _may_attack(play, unit, weapon, target)
    usual = 1 if weapon.has("One Shot") else len(arms)
    arms = arms[: (yield from number("models", f"How many use the {weapon.name}?", usual, 1, len(arms), quiet=True))]
    how = yield from _situation(play, unit, weapon, target)
    volleys = yield from _prepare(arms, target, how)
    cloned = is_melee(weapon) and target.first.has("Clone field")
    cloned = cloned and (yield from confirm("clone-field", "Is the clone field unused this round?", True, quiet=True))
    dice, foe = Salvo(volleys, target, how, cloned=cloned), target.first.unit
    title = attack_title(unit.name, foe.name, weapon, melee=is_melee(weapon))
    label, rank = (str, tuple) if target.is_vehicle else (dice.pool.label, dice.pool.toll)

    def explain() -> str:
        return "\n".join((*dice.needs(), *_reminders(arms, target)))

    result = yield from Outcome[Any]("outcome", title, dice.roll, label, rank, explain=explain, rule=weapon.gear.name)
    play.title(title)
    play.say(label(result))
    if not play.campaign.open_battle(unit.gang):
        return
    yield from _expend(play, unit, arms, volleys, 0 if target.is_vehicle else result.wounds + result.slain)
    if not tracked(target.first) or foe.id not in play.battle.crew:
        if foe.id == TYPED and target.is_vehicle and result.wreck:
            yield from credit(play, unit, "vehicle")
    elif target.is_vehicle:
        yield from vehicles.suffer(play, foe, result, unit)
    else:
        yield from _suffer(play, unit, weapon, figures, dice.pool, result)


def actions(game: Skirmish) -> list[Action]:
    steps = (
        "weapon", *target_steps(game), "victim", "models", "range", "cover", "charge", "aboard", "facing", "moved",
        "fnp", "bite", "hits", "extra", "clone-field", "clones", "strength", "ap", "attacks",
        *stage_steps("hit", "wound"), "penetrate", "rend", "haywire", "save", "damage", "feel-no-pain", "test",
        "destroyed",
    )  # fmt: skip
    return [attack_action(attack, steps, in_play, "Shooting to hit")]
