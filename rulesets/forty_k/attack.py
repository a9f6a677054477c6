"""A unit shoots or fights: who attacks, with what volleys, and the casualties."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from companion.core.actions import Action
from companion.core.cards import Card
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import Outcome
from companion.core.rolls import Modifier
from companion.core.state import Unit
from companion.core.steps import Procedure, number
from companion.core.values import number_in, parse_value
from rulesets.common.attack import (
    Stage,
    attack_action,
    attack_title,
    choose_target,
    stage_steps,
    target_steps,
    tracked,
    weapon_step,
)
from rulesets.common.casualties import credit
from rulesets.common.muster import MOST_MODELS
from rulesets.common.skirmish import Skirmish
from rulesets.forty_k.damage import suffer
from rulesets.forty_k.field import FIGHT, is_deployed, on_the_table
from rulesets.forty_k.needs import hint_for
from rulesets.forty_k.situation import VALUES, Situation, printed_values, situation
from rulesets.forty_k.targets import Target, defence_of, rerolled, target_of
from rulesets.forty_k.volleys import Volley, capped, resolve
from rulesets.forty_k.weapons import (
    ASSAULT,
    GRENADE,
    HEAVY,
    MELEE,
    PISTOL,
    RAPID_FIRE,
    Bearer,
    ability,
    armoury,
    first_models,
    kind_of,
)


def _stage(card: Card, roll: str, need: int, now: Situation, extra: Iterable[tuple[str, int]], fail: str) -> Stage:
    modifiers = capped([*(Modifier(why, by) for why, by in extra if by), *card.modifiers(roll, *now.when)])
    reroll, ones = rerolled(card, roll, now.when, now.rerolls)
    return Stage(roll, roll.capitalize(), need, modifiers, passes=6, reroll=reroll, ones=ones, labels=(fail, roll))


def _volley(bearer: Bearer, now: Situation, target: Target) -> Volley:
    card, weapon, kind = bearer.card, bearer.weapon, now.kind.name
    values = printed_values(bearer, now.kind, now.near) | now.typed
    shots, least = values["attacks"], 0
    if (rolled := parse_value(shots)) and rolled.dice and ability(weapon, "Blast") is not None:
        if target.size > 10:
            shots = str(max(rolled.dice.totals()) + rolled.numbers[0])
        least = 3 * (target.size > 5)
    penalties = {
        "Heavy, moved": kind == HEAVY and now.moved != "no" and card.is_a("infantry"),
        "Assault, Advanced": kind == ASSAULT and now.moved == "advanced",
        "Heavy, engaged": kind == HEAVY and now.engaged,
        "Dense Cover": now.cover in ("dense", "full") and not now.melee,
        "Unwieldy": ability(weapon, "Unwieldy") is not None,
    }
    extra = [*((why, -applies) for why, applies in penalties.items()), ("typed", now.hit)]
    hit = _stage(card, "hit", number_in(values["skill"]) or 6, now, extra, "miss")
    more, poison = ability(weapon, "Extra attacks"), ability(weapon, "Poison")
    return Volley(
        shots, 1 + (kind == RAPID_FIRE and now.near), 0 if more is None else int(more or 1) * bearer.copies, least,
        hit if ability(weapon, "Auto-hit") is None else None,
        _stage(card, "wound", 0, now, [("typed", now.wound)], "no wound"),
        6 if poison is None or target.card.is_a("vehicle", "titanic") else int(poison or 4),
        values["weapon-S"], values["weapon-AP"], values["weapon-D"],
    )  # fmt: skip


def _volleys(bearers: Sequence[Bearer], now: Situation, target: Target) -> dict[Volley, int]:
    """Each kind of volley, with how many weapons make it. Fixed numbers of like attacks are rolled as one."""
    volleys = Counter[Volley]()
    for bearer in bearers:
        volley = _volley(bearer, now, target)
        weapons = bearer.models * (1 if now.melee or now.kind.name == GRENADE else bearer.copies)
        if volley.fixed:
            weapons *= volley.attacks(number_in(volley.shots) or 0)
            volley = volley._replace(shots="1", times=1, extra=0, least=0)
        volleys[volley] += weapons
    return volleys


def attack(play: Play, unit: Unit) -> Procedure[None]:
    battle = on_the_table(play, unit) if play.campaign.open_battle(unit.gang) else None
    weapons, close = armoury(play, unit), bool(battle and battle.phase == FIGHT)
    listed = sorted((b[0].weapon for b in weapons.values()), key=lambda w: (kind_of(w).name == MELEE) != close)
    copies = {key: sum(b.models * b.copies for b in bearers) for key, bearers in weapons.items()}
    weapon = yield from weapon_step(listed, copies=copies)
    target = yield from target_of(play, (yield from choose_target(play, unit)))
    able = sum(bearer.models for bearer in weapons[weapon.key])
    most = 1 if kind_of(weapon).name == GRENADE else able
    count = yield from number("models", "How many models attack?", most, 1, MOST_MODELS, quiet=True)
    play.require(count <= able, f"{unit.name} has {counted(able, 'model')} with {weapon.name}, not {count}.")
    play.require(min(count, able) <= most, "Only one model in a unit can throw a Grenade.")
    bearers = first_models(weapons[weapon.key], count)
    now = yield from situation(unit, bearers)
    if now.engaged:
        able_to = now.kind.name == PISTOL or bearers[0].card.is_a("vehicle", "monster")
        play.require(able_to, "An engaged unit may fire only Pistols, unless it is a Vehicle or a Monster.")
        play.require(ability(weapon, "Blast") is None, "A Blast weapon cannot fire at a unit that engages its bearer.")
    volleys, track = _volleys(bearers, now, target), target.track
    defence = yield from defence_of(target, now.cover, now.when)
    title = attack_title(unit.name, target.card.unit.name, weapon, melee=now.melee)
    lost = yield from Outcome(
        "attack", title, partial(resolve, volleys, defence, track), track.label, int,
        explain=partial(hint_for, volleys, defence, bearers[0], now, target), rule="Attacks",
    )  # fmt: skip
    play.title(title)
    play.say(track.told(lost))
    if tracked(target.card):
        yield from suffer(play, target.figures, track, lost, unit if battle else None)
    elif battle:
        for _ in range(track.slain(lost)):
            yield from credit(play, unit)


def actions(game: Skirmish) -> list[Action]:
    steps = (
        "weapon", *target_steps(game), "size", "model", "models", "range", "cover", "moved", "engaged",
        "hit-modifier", "wound-modifier", "reroll", *VALUES, "ignores-on", "shots", "strength", "penetration",
        *stage_steps("hit", "wound", "save"), "damage", "ignore",
    )  # fmt: skip
    return [attack_action(attack, steps, is_deployed, "Attacks")]
