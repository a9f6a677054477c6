"""What the player can say of an attack: range, cover, modifiers, and values in place of the card's."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from companion.core.errors import Refusal
from companion.core.state import Unit
from companion.core.steps import ChooseMany, Procedure, Typed, confirm, number, one_of
from companion.core.values import NONE, Stat, parse_value
from rulesets.common.attack import cover_step, range_step
from rulesets.forty_k.damage import read_amount
from rulesets.forty_k.field import ADVANCED, MOVED
from rulesets.forty_k.models import toughness_instead
from rulesets.forty_k.stats import TYPED_AP
from rulesets.forty_k.targets import COVERS
from rulesets.forty_k.weapons import MELEE, Bearer, Kind, ability, kind_of

_REROLLS = {word: word for word in ("hits", "hit-ones", "wounds", "wound-ones")}
_STRENGTH, _SKILL = Stat("weapon-S", low=1), Stat("skill", "target")


class Situation(NamedTuple):
    """What the player says of this attack. `typed` has values that stand in for the profile's."""

    kind: Kind
    near: bool
    cover: str
    moved: str
    engaged: bool
    hit: int
    wound: int
    rerolls: Sequence[str]
    typed: dict[str, str]

    @property
    def melee(self) -> bool:
        return self.kind.name == MELEE

    @property
    def when(self) -> tuple[str, ...]:
        return ("melee",) if self.melee else ("shooting", self.kind.name)


def printed_values(bearer: Bearer, kind: Kind, near: bool) -> dict[str, str]:
    """The values that the cards give, by the steps that can stand in for them."""
    card, stats, melee = bearer.card, bearer.weapon.stats, kind.name == MELEE
    strength = stats.get("S", NONE)
    if strength == NONE and melee:
        strength = str(toughness_instead(card, "S") or card.stat("S"))
    return {
        "attacks": card.stat("A") if melee else (near and kind.near) or kind.shots,
        "skill": "2+" if ability(bearer.weapon, "Auto-hit") is not None else card.stat("WS" if melee else "BS"),
        "weapon-S": NONE if strength[0] in "+-" else strength,
        "weapon-AP": "0" if stats.get("AP", NONE) == NONE else stats["AP"],
        "weapon-D": "1" if stats.get("D", NONE) == NONE else stats["D"],
    }


def _usable(text: str) -> bool:
    value = parse_value(text)
    return value is not None and len(value.numbers) == 1


def _read_as(stat: Stat, text: str) -> str:
    if not _usable(value := stat.read(text)):
        raise Refusal(f"{stat.name} takes a number{'' if stat is _SKILL else ', or dice'}.")
    return value


VALUES: dict[str, tuple[str, Callable[[str], str]]] = {
    "attacks": ("Attacks that each makes", read_amount),
    "skill": ("It hits on", partial(_read_as, _SKILL)),
    "weapon-S": ("The weapon's Strength", partial(_read_as, _STRENGTH)),
    "weapon-AP": ("The weapon's AP", partial(_read_as, TYPED_AP)),
    "weapon-D": ("The weapon's Damage", read_amount),
}


def _typed_values(printed: Sequence[dict[str, str]]) -> Procedure[dict[str, str]]:
    """Any value can be typed for one attack. One that the profile leaves open, such as `*`, has to be."""
    typed = {}
    for name, (ask, read) in VALUES.items():
        known = all(_usable(values[name]) for values in printed)
        hint = f"The card gives {printed[0][name]}."
        step = Typed(name, ask, partial(_unless_blank, read) if known else read, "" if known else None, hint=hint)
        step.quiet = known
        if value := (yield from step):
            typed[name] = value
    return typed


def _unless_blank(read: Callable[[str], str], text: str) -> str:
    return read(text) if text else ""


def situation(unit: Unit, bearers: Sequence[Bearer]) -> Procedure[Situation]:
    kind, battle = kind_of(bearers[0].weapon), bearers[0].card.battle
    reach, moved, engaged = "long", "no", False
    if kind.name != MELEE:
        reach = yield from range_step(reach, "Short is within half range.")
    cover = yield from cover_step(COVERS)
    if kind.name != MELEE:
        if battle and battle.tally(ADVANCED, unit.id, "turn"):
            moved = "advanced"
        elif battle and battle.tally(MOVED, unit.id, "turn"):
            moved = "yes"
        moved = yield from one_of("moved", "Did it move this turn?", ("no", "yes", "advanced"), moved, quiet=True)
        engaged = yield from confirm("engaged", "Is it within Engagement Range of an enemy?", quiet=True)
    hit = yield from number("hit-modifier", "Other modifiers to hit", 0, -9, 9, quiet=True)
    wound = yield from number("wound-modifier", "Other modifiers to wound", 0, -9, 9, quiet=True)
    rerolls = yield from ChooseMany("reroll", "Re-rolls", _REROLLS, quiet=True)
    typed = yield from _typed_values([printed_values(bearer, kind, reach == "short") for bearer in bearers])
    if ability(bearers[0].weapon, "Ignores cover") is not None:
        cover = "none"
    return Situation(kind, reach == "short", cover, moved, engaged, hit, wound, rerolls, typed)
