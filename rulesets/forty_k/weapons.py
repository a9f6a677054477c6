"""What a unit's weapons are: who carries each, its type, and how many attacks that gives."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from companion.core.cards import Card, Weapon
from companion.core.names import fold
from companion.core.play import Play
from companion.core.state import Gear, Unit
from companion.core.values import NONE
from rulesets.forty_k.models import model_cards

MELEE, ASSAULT, HEAVY, RAPID_FIRE = "Melee", "Assault", "Heavy", "Rapid Fire"
GRENADE, DAKKA, PISTOL = "Grenade", "Dakka", "Pistol"
_KINDS = {fold(kind).replace(" ", ""): kind for kind in (MELEE, ASSAULT, HEAVY, RAPID_FIRE, GRENADE, DAKKA, PISTOL)}
_AMOUNT = r"\d{0,2}D\d(?: ?\+ ?\d{1,2})?|\d{1,3}"
_TYPE = re.compile(rf"(.*?) ?(?<![^\W\d])({_AMOUNT}|\*)(?: ?/ ?({_AMOUNT}))?(?!\w)", re.IGNORECASE)
_ABILITIES = {
    "Blast": "blast",
    "Auto-hit": "auto(?:matic)? ?hits?",
    "Unwieldy": "unwieldy",
    "Extra attacks": "extra attacks?",
    "Poison": "poison(?:ed)?(?: weapons?)?",
    "Ignores cover": "ignores? cover",
}
_UNARMED = Gear(
    name="Close combat weapon", kind="weapon", stats={"Range": MELEE, "Type": MELEE, "S": "User", "AP": "0", "D": "1"}
)


class Kind(NamedTuple):
    """A weapon's Type. `near` is a Dakka weapon's attacks within half range."""

    name: str
    shots: str = "1"
    near: str = ""

    @property
    def known(self) -> bool:
        return not self.name or self.name in _KINDS.values()


class Bearer(NamedTuple):
    """So many like models, each with so many of the weapon."""

    card: Card
    weapon: Weapon
    models: int
    copies: int


@lru_cache(maxsize=256)
def _kind(printed: str, reach: str) -> Kind:
    if MELEE.casefold() in (printed.casefold(), reach.casefold()) or printed == reach == NONE:
        return Kind(MELEE)
    name, first, second = found.groups() if (found := _TYPE.match(printed)) else (printed, "1", None)
    name = _KINDS.get(fold(name).replace(" ", ""), name.strip(" -"))
    return Kind(name, second, first) if second else Kind(name, first)


def kind_of(weapon: Weapon) -> Kind:
    return _kind(weapon.stats.get("Type", NONE), weapon.stats.get("Range", NONE))


@lru_cache(maxsize=512)
def read_ability(trait: str) -> tuple[str, str] | None:
    """The ability that a trait such as `Poisoned Weapon (4+)` names, and its number, if attacks apply it."""
    for name, pattern in _ABILITIES.items():
        if found := re.fullmatch(rf"(?:{pattern}) ?(\d*)", fold(trait)):
            return name, found[1]
    return None


def traits_of(weapon: Weapon) -> list[str]:
    """A Type may list abilities too, as in `Heavy D6, Blast`."""
    return [*weapon.traits, *map(str.strip, weapon.stats.get("Type", "").split(",")[1:])]


def ability(weapon: Weapon, name: str) -> str | None:
    """The ability's number, which may be empty, or None if the weapon lacks it."""
    return dict(filter(None, map(read_ability, traits_of(weapon)))).get(name)


def armoury(play: Play, unit: Unit) -> dict[str, list[Bearer]]:
    """Each weapon profile of the surviving models by its name. Every model can fight with no weapon."""
    found: dict[str, list[Bearer]] = {}
    cards = model_cards(play.game, play.campaign, unit)
    for card, models in cards:
        held: dict[str, list[Weapon]] = {}
        for weapon in card.weapons:
            held.setdefault(fold(weapon.name), []).append(weapon)
        for key, alike in held.items():
            found.setdefault(key, []).append(Bearer(card, replace(alike[0], key=key), models, len(alike)))
    key = fold(_UNARMED.name)
    unarmed = [Bearer(card, replace(w, key=key), models, 1) for card, models in cards for w in card.profiles(_UNARMED)]
    found.setdefault(key, unarmed)
    return found


def first_models(bearers: list[Bearer], count: int) -> list[Bearer]:
    """When only some of the models attack, the commonest kind is counted first."""
    taken = []
    for bearer in sorted(bearers, key=lambda bearer: -bearer.models):
        if models := min(bearer.models, count):
            taken.append(bearer._replace(models=models))
            count -= models
    return taken
