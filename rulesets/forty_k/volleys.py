"""The dice of an attack: how many attacks, then hit, wound, save and damage."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from msgspec import Struct

from companion.core.dice import parse_dice
from companion.core.repeat import each
from companion.core.rolls import Modifier, Roll
from companion.core.steps import Procedure
from companion.core.values import number_in
from rulesets.common.attack import Stage, amount, wounds_on
from rulesets.forty_k.damage import Track, not_ignored


def capped(modifiers: Sequence[Modifier]) -> tuple[Modifier, ...]:
    """Hit and wound rolls are never modified by more than 1 in all."""
    net = sum(by for _, by in modifiers)
    over = net - max(-1, min(net, 1))
    return (*modifiers, Modifier("for the limit of 1", -over)) if over else tuple(modifiers)


class Defence(NamedTuple):
    """`armour` takes AP and `modifiers`. `unmodified` has the saves that take neither, with their names."""

    toughness: int
    armour: int | None
    modifiers: tuple[Modifier, ...]
    unmodified: tuple[tuple[str, int], ...]
    reroll: tuple[str, bool]
    ignore: Stage | None

    def save(self, penetration: int) -> Stage:
        """The one save that is likeliest to pass."""
        modifiers = (Modifier("AP", penetration),) * bool(penetration) + self.modifiers
        saves = [Stage("save", "Save", self.armour, modifiers)] if self.armour else []
        saves += [Stage("save", name, need) for name, need in self.unmodified]
        best = min(saves, key=lambda stage: stage.natural_need, default=Stage("save", "Save", 7))
        return best._replace(reroll=self.reroll[0], ones=self.reroll[1], labels=("unsaved", "saved"))


class Volley(NamedTuple):
    """Attacks that are all alike. `shots`, `strength`, `penetration` and `damage` may be dice.

    `shots` is multiplied by `times`, then has `extra` added, and is at least `least`. `hit` is None
    if the weapon hits automatically. `wound` lacks its need, which is never worse than `poison`.
    """

    shots: str
    times: int
    extra: int
    least: int
    hit: Stage | None
    wound: Stage
    poison: int
    strength: str
    penetration: str
    damage: str

    def attacks(self, rolled: int) -> int:
        return max(max(rolled, 1) * self.times + self.extra, self.least)

    @property
    def fixed(self) -> bool:
        return all(number_in(value) is not None for value in (self.shots, self.strength, self.penetration))

    def wounding(self, strength: int, toughness: int) -> Stage:
        return self.wound._replace(need=min(wounds_on(max(strength, 1), toughness), self.poison))


def _value(name: str, ask: str, value: str, read: Callable[[int], int] = int) -> Procedure[int]:
    if (fixed := number_in(value)) is not None:
        return read(fixed)
    return (yield from Roll(name, ask, str(parse_dice(value)), lambda throw: read(throw.total)))


# The odds remember their work on equal procedures, so those that are repeated are values and not closures.
class _Attack(Struct, frozen=True):
    hit: Stage | None
    wound: Stage
    save: Stage

    def __call__(self) -> Procedure[int]:
        """1 for an unsaved wound."""
        if self.hit and not (yield from self.hit.roll()):
            return 0
        return int(bool((yield from self.wound.roll())) and not (yield from self.save.roll()))


class _Save(Struct, frozen=True):
    save: Stage

    def __call__(self) -> Procedure[int]:
        """1 for an unsaved wound."""
        return int(not (yield from self.save.roll()))


class _Weapon(Struct, frozen=True):
    volley: Volley
    defence: Defence
    copies: int = 1

    def __call__(self) -> Procedure[int]:
        """Its unsaved wounds."""
        volley, defence = self.volley, self.defence
        attacks = yield from _value("shots", "Attacks", volley.shots, volley.attacks)
        wound = volley.wounding((yield from _value("strength", "Strength", volley.strength)), defence.toughness)
        save = defence.save((yield from _value("penetration", "AP", volley.penetration)))
        return (yield from each(attacks * self.copies, _Attack(volley.hit, wound, save), 0))


class _Damage(Struct, frozen=True):
    damage: str
    ignore: Stage | None

    def __call__(self) -> Procedure[int]:
        return (yield from not_ignored(self.ignore, (yield from amount("damage", "Damage", self.damage))))


def _inflict(unsaved: int, damage: str, defence: Defence, track: Track, lost: int) -> Procedure[int]:
    if (fixed := number_in(damage)) is not None and not defence.ignore:
        return reduce(track.struck, [fixed] * unsaved, lost)
    return (yield from each(unsaved, _Damage(damage, defence.ignore), lost, track.struck))


def take_saves(wounds: int, penetration: str, damage: str, defence: Defence, track: Track) -> Procedure[int]:
    """As `resolve`, for attacks that have already wounded."""
    save = defence.save((yield from _value("penetration", "AP", penetration)))
    return (yield from _inflict((yield from each(wounds, _Save(save), 0)), damage, defence, track, 0))


def resolve(volleys: dict[Volley, int], defence: Defence, track: Track) -> Procedure[int]:
    """The wounds that the target loses along its track. Each weapon rolls its own random values."""
    lost = 0
    for volley, weapons in volleys.items():
        shots = _Weapon(volley, defence, weapons)() if volley.fixed else each(weapons, _Weapon(volley, defence), 0)
        lost = yield from _inflict((yield from shots), volley.damage, defence, track, lost)
    return lost
