"""Who strikes with what and at whom: the number of attacks, and the roll to hit."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from companion.core.cards import Card, Weapon
from companion.core.repeat import Each, each, once
from companion.core.state import Effect, Gear, Model
from companion.core.steps import Procedure
from companion.core.values import number_in, parse_value
from rulesets.common.attack import Stage, amount, classic_hits_on, commonest
from rulesets.dark_streets.force import SPENT, is_vehicle

BITING = "Biting down the Pain"
_UNARMED = Gear(id="unarmed", name="Close combat", stats={"Range": "Melee", "S": "S", "AP": "-"})
_MOVING = {"still": 1, "combat": 4, "cruising": 6, "flat-out": 6}
SPEEDS = tuple(_MOVING)


class Situation(NamedTuple):
    """What only the table can tell. `cover` is a save, or 7 for none."""

    short: bool = True
    cover: int = 7
    charging: bool = False
    racks: bool = False
    facing: int = 0
    moved: str = "combat"
    feels_no_pain: bool = False
    lhamaean: bool = False


class Target(NamedTuple):
    """A unit's models in the order that they suffer. The first one's saves are used."""

    cards: Sequence[Card]

    @property
    def first(self) -> Card:
        return self.cards[0]

    @property
    def is_vehicle(self) -> bool:
        return is_vehicle(self.first.unit)

    def any_has(self, name: str) -> bool:
        return any(card.has(name) for card in self.cards)


def is_melee(weapon: Weapon) -> bool:
    return weapon.stats.get("Range", "").casefold() == "melee"


def is_laid(weapon: Weapon) -> bool:
    """Whether its hits are counted under a marker or a template."""
    return weapon.has("Blast") or weapon.has("Large Blast") or is_template(weapon)


def is_template(weapon: Weapon) -> bool:
    return weapon.stats.get("Range", "").casefold() == "template"


def usable(card: Card) -> list[Weapon]:
    """A model that bought a blade fights with that and not with its standard one, and anyone can fight unarmed."""
    weapons = [w for w in card.weapons if not (card.battle and card.battle.tally(SPENT, w.gear.id))]
    guns, blades = [w for w in weapons if not is_melee(w)], [w for w in weapons if is_melee(w) and not w.has("Grenade")]
    if isinstance(card.figure, Model):
        blades = [w for w in blades if w.gear in card.figure.gear] or blades
    if not blades and not is_vehicle(card.unit):
        blades = list(card.profiles(_UNARMED))
    # A figure has one set of attacks, however many blades of a kind it holds.
    blades = list({w.name: w for w in blades}.values())
    ordered = sorted(guns, key=lambda w: w.has("Pistol")), sorted(blades, key=lambda w: not w.traits)
    return [*ordered[0], *ordered[1], *(w for w in weapons if w.has("Grenade"))]


class Arm(NamedTuple):
    card: Card
    weapon: Weapon


def arms_of(cards: Sequence[Card]) -> dict[str, list[Arm]]:
    """Each of a unit's weapons by name, with everyone who can use it."""
    known: dict[int, list[Arm]] = {}
    arms: dict[str, list[Arm]] = {}
    for card in cards:
        if id(card) not in known:
            known[id(card)] = [Arm(card, replace(weapon, key=weapon.name)) for weapon in usable(card)]
        for arm in known[id(card)]:
            arms.setdefault(arm.weapon.name, []).append(arm)
    return arms


def _two_weapons(card: Card, weapon: Weapon) -> bool:
    if weapon.has("Two-handed") or weapon.has("Two weapons"):
        return weapon.has("Two weapons")
    held = [w for w in card.weapons if w.has("Pistol") or (is_melee(w) and not w.has("Grenade"))]
    return len({w.gear.id for w in held if not w.has("Two-handed")}) > 1


def attacks_of(arm: Arm, target: Target, how: Situation) -> list[tuple[str, str]]:
    """What one bearer's attacks are the sum of, each with its reason. A part may be dice."""
    card, weapon = arm
    if hits := weapon.trait("Automatic hits"):
        return [(hits, "hits")]
    if weapon.has("Rapid Fire"):
        return [("2", "Rapid Fire at short range") if how.short else ("1", "Rapid Fire at long range")]
    if not is_melee(weapon) or weapon.has("Grenade"):
        return [(weapon.trait("Assault") or weapon.trait("Heavy") or "1", "")]
    usual = card.stat("A")
    parts = [("2D6kh1" if usual == "D6" and weapon.has("Best of two") else usual, "A")]
    if _two_weapons(card, weapon):
        parts.append(("1", "two weapons"))
    if extra := weapon.trait("Extra attacks"):
        parts.append((extra, weapon.gear.name))
    if how.charging and not target.any_has("Phantasm grenade launcher"):
        parts.append(("1", "charging"))
    if weapon.has("Outclass") and not target.is_vehicle:
        if (lead := card.number("WS") - max(other.number("WS") for other in target.cards)) > 0:
            parts.append((str(lead), "higher WS"))
    return parts


def strength_of(arm: Arm, how: Situation) -> str:
    card, weapon = arm
    strength = weapon.stats.get("S", "X")
    if is_melee(weapon) and how.charging and (base := number_in(strength)):
        return str(min(base + card.has("Furious Charge") + sum(e.number("charge") for e in card.effects), 10))
    return strength


class Aim(NamedTuple):
    """The roll to hit, if there is one. A miss may have a `second` chance, and a model one `bite` in all."""

    stage: Stage | None = None
    second: Stage | None = None
    bite: str = ""

    def roll(self) -> Procedure[bool]:
        if self.stage is None or (yield from self.stage.roll()):
            return True
        if self.bite and not self.stage.reroll and self.stage.natural_need < 7 and (yield from once(self.bite)):
            return bool((yield from self.stage._replace(name="hit-again", ask=f"To hit again ({BITING})").roll()))
        return bool(self.second and (yield from self.second.roll()))

    def __str__(self) -> str:
        if self.stage is None:
            return "No roll to hit"
        second = f", then {self.second.need}+ for a miss" if self.second else ""
        return f"{self.stage}{second}" + (f", one re-roll for {BITING}" if self.bite else "")


def aim_of(arm: Arm, target: Target, how: Situation, bite: Effect | None) -> Aim:
    card, weapon = arm
    if is_laid(weapon) or weapon.has("Automatic hits"):
        return Aim()
    melee, skill, second = is_melee(weapon), card.number("BS"), None
    words = ("melee" if melee else "shooting", *weapon.traits)
    reroll = card.ruled("hit", *words).get("reroll", "")
    if weapon.has("Twin-linked") or weapon.has("Re-roll hits"):
        reroll = "Twin-linked" if weapon.has("Twin-linked") else weapon.gear.name
    elif how.racks:
        reroll = "Splinter racks"
    if melee and target.is_vehicle:
        if how.moved == "still" or target.first.has("Immobilised"):
            return Aim()
        need, why = (
            _MOVING[how.moved],
            "a vehicle flat out" if how.moved == "flat-out" else f"a vehicle at {how.moved} speed",
        )
    elif melee:
        need = classic_hits_on(card.number("WS"), commonest(target.cards, "WS"))
        why = f"WS {card.number('WS')} v {commonest(target.cards, 'WS')}"
    else:
        need, why = max(7 - skill, 2), f"BS {skill}"
        if skill > 5 and not reroll:
            second = Stage("hit-again", f"To hit again (BS {skill})", max(12 - skill, 2), labels=("miss", "hit"))
    stage = Stage("hit", f"To hit ({why})", need, card.modifiers("hit", *words), reroll=reroll, labels=("miss", "hit"))
    return Aim(stage, second, bite.id if bite else "")


def dice_in(value: str) -> str:
    parsed = parse_value(value)
    return str(parsed) if parsed and parsed.dice else ""


def count_of(parts: Sequence[tuple[str, str]], bearers: int) -> tuple[int, list[Each[int]]]:
    """The attacks of so many bearers: those that are fixed, and the rolls for the rest."""
    rolled = [value for value, _ in parts if dice_in(value)]
    fixed = sum(number_in(value) or 0 for value, _ in parts if value not in rolled)
    return fixed * bearers, [each(bearers, partial(amount, "attacks", "How many attacks?", v), 0) for v in rolled]
