"""What the prompt says of an attack: what each stage needs, and why."""

from companion.core.cards import Card, Profile
from companion.core.names import counted
from companion.core.values import NONE, number_in
from rulesets.common.attack import unapplied
from rulesets.forty_k.situation import Situation
from rulesets.forty_k.targets import Target
from rulesets.forty_k.volleys import Defence, Volley
from rulesets.forty_k.weapons import ASSAULT, HEAVY, RAPID_FIRE, Bearer, ability, read_ability, traits_of


def _why(profile: Profile, stat: str) -> str:
    return "".join(f", {reason}" for reason, _ in profile.why.get(stat, ()))


def _save_and_damage(penetration: str, damage: str, defence: Defence) -> str:
    save = f"AP {penetration}" if (fixed := number_in(penetration)) is None else str(defence.save(fixed))
    return f"{save.replace('Save impossible', 'No save')} · Damage {damage}"


def _mixed(target: Target) -> list[str]:
    return [f"saves differ: {target.card.figure.name}'s is used"] * target.mixed


def _weapon_rules(*cards: Card) -> set[str]:
    """A roster gives a weapon's longer rules as a trait of the unit, named for the weapon."""
    return {effect.name for card in cards for effect in card.own if effect.kind == "weapon rule"}


def _needs(volley: Volley, weapons: int, defence: Defence, reasons: tuple[str, str]) -> tuple[str, str]:
    """A volley's attacks and its roll to hit; then its rolls to wound, to save and for damage."""
    shots = volley.shots + " doubled" * (volley.times > 1) + f" + {volley.extra}" * bool(volley.extra)
    attacks = counted(weapons, "attack") if volley.fixed else f"{weapons} × {shots} attacks"
    attacks += f" (Blast: at least {volley.least})" * bool(volley.least)
    strength = number_in(volley.strength)
    wound = "Wound" if strength is None else volley.wounding(strength, defence.toughness)
    poison = f", Poison {volley.poison}+" * (volley.poison < 6)
    parts = (
        f"{wound}: S{volley.strength} v T{defence.toughness}{poison}{reasons[1]}",
        _save_and_damage(volley.penetration, volley.damage, defence),
    )
    return f"{attacks} · {volley.hit or 'Hits automatically'}{reasons[0]}", " · ".join(parts)


def _notes(bearer: Bearer, now: Situation, target: Target) -> list[str]:
    kind, reach = now.kind, bearer.weapon.stats.get("Range", NONE)
    notes = [f"Range {reach}{_why(bearer.weapon, 'Range')}"] * (not now.melee and reach != NONE)
    if (kind.name == RAPID_FIRE or kind.near) and (inches := number_in(reach)):
        half = f'{inches / 2:g}"'
        notes.append(f"within {half}" if now.near else f"more attacks within {half} (range=short)")
    if kind.name == HEAVY and now.moved == "no" and bearer.card.is_a("infantry"):
        notes.append("-1 to hit if it moved (moved=yes)")
    if now.moved == "advanced" and kind.name != ASSAULT:
        notes.append("it Advanced, so it may fire only Assault weapons")
    notes += _mixed(target)
    if not target.size and ability(bearer.weapon, "Blast") is not None:
        notes.append("Blast needs the target's size")
    return [" · ".join(notes)] * bool(notes)


def hint_for(volleys: dict[Volley, int], defence: Defence, bearer: Bearer, now: Situation, target: Target) -> str:
    profile, weapon = bearer.card.profile, bearer.weapon
    skill = _why(profile, "WS") + _why(profile, "A") if now.melee else _why(profile, "BS")
    reasons = skill, _why(weapon, "S") + _why(target.card.profile, "T")
    needs = [_needs(volley, weapons, defence, reasons) for volley, weapons in volleys.items()]
    lines = ["; ".join(first for first, _ in needs), *dict.fromkeys(second for _, second in needs)]
    if defence.ignore:
        lines[-1] += f" · {defence.ignore}"
    traits = [trait for trait in traits_of(weapon) if not read_ability(trait)] + [now.kind.name] * (not now.kind.known)
    idle = _weapon_rules(bearer.card, target.card)
    left = unapplied(idle - {weapon.gear.name}, bearer.card, traits=traits) + unapplied(idle, target.card)
    return "\n".join((*lines, *_notes(bearer, now, target), *left))


def saves_hint(penetration: str, damage: str, defence: Defence, target: Target) -> str:
    needs = _save_and_damage(penetration, damage, defence) + f" · {defence.ignore}" * bool(defence.ignore)
    return "\n".join((needs, *_mixed(target), *unapplied(_weapon_rules(target.card), target.card)))
