"""Vehicle damage."""

from typing import Any, NamedTuple

from companion.core.actions import Action, on_unit
from companion.core.cards import Card
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.repeat import Outcome, each
from companion.core.rolls import Modifier, Roll
from companion.core.state import Gear, Id, Unit
from companion.core.steps import Choose, ChooseMany, Option, Procedure, number, one_of
from rulesets.common.attack import TYPED
from rulesets.common.casualties import afflict, take_out
from rulesets.common.figures import culprit_step
from rulesets.common.when import in_play_and
from rulesets.dark_streets.force import IN_BATTLE, SPENT, is_vehicle

GLANCING, PENETRATING = 1, 2
HITS = ("no damage", "glancing", "penetrating")
_AP = {
    2: Option("2 to 6", "or a melee weapon", ("other", "melee", *"23456")),
    1: Option("1", "+1 to damage"),
    None: Option("None", 'AP "-": -1 to damage'),
}


class Damage(NamedTuple):
    """What has been done to a vehicle, worst first. `wreck` is 2 if it explodes, and `stun` is 1 if it is shaken."""

    wreck: int = 0
    engines: int = 0
    weapons: int = 0
    stun: int = 0

    def __str__(self) -> str:
        if self.wreck:
            return ("Wrecked", "Explodes")[self.wreck - 1]
        if self.engines or self.weapons:
            return "Immobilised" if self.engines else "Weapon Destroyed"
        return ("No effect", "Shaken", "Stunned")[self.stun]


_TABLE = (Damage(stun=1), Damage(stun=2), Damage(weapons=1), Damage(engines=1), Damage(wreck=1), Damage(wreck=2))


def working_weapons(card: Card) -> list[Gear]:
    guns = [item for item in card.gear if item.stats and item.kind == "weapon" and "Automatic" not in str(item.traits)]
    return [item for item in guns if not (card.battle and card.battle.tally(SPENT, item.id))]


class Hull(NamedTuple):
    """What a vehicle has left to lose. The weapons of one that is not tracked are not known."""

    weapons: int | None
    mobile: bool
    open_topped: bool
    flat_out: bool = False

    def join(self, first: Damage, second: Damage) -> Damage:
        """A result that has nothing left to take takes the other thing, and at last wrecks the vehicle."""
        engines, weapons = first.engines + second.engines, first.weapons + second.weapons
        stun, losses = max(first.stun, second.stun), engines + weapons
        if wreck := max(first.wreck, second.wreck):
            return Damage(wreck)
        if self.weapons is None:
            after = Damage(0, min(engines, 1), min(weapons, 1), stun)
        elif losses > self.weapons + self.mobile:
            return Damage(1)
        else:
            weapons = min(losses - min(engines, self.mobile), self.weapons)
            after = Damage(0, losses - weapons, weapons, stun)
        return Damage(1) if self.flat_out and after.engines else after

    def roll(self, hit: int, ap: int | None) -> Roll[Damage]:
        causes = (
            ("glancing", -2, hit == GLANCING),
            ('AP "-"', -1, ap is None),
            ("AP 1", 1, ap == 1),
            ("open-topped", 1, self.open_topped),
        )
        modifiers = [Modifier(reason, by) for reason, by, applies in causes if applies]
        return Roll(
            "damage", f"Damage from a {HITS[hit]} hit", "D6", lambda throw: _TABLE[min(max(throw.total, 1), 6) - 1],
            modifiers=modifiers, rule="Vehicle damage",
        )  # fmt: skip


def hull_of(card: Card, *, flat_out: bool = False) -> Hull:
    weapons = None if card.unit.id == TYPED else len(working_weapons(card))
    return Hull(weapons, not card.has("Immobilised"), card.is_a("open-topped"), flat_out)


def _weapons_lost(unit: Unit, guns: dict[Id, Gear], count: int) -> Procedure[list[Gear]]:
    alike = len({item.name for item in guns.values()}) == 1 or len(guns) == count
    manner: dict[str, Any] = {"noun": "weapon", "quiet": alike, "hint": "The opponent picks."}
    ask, usual = f"{unit.name} loses which weapon", list(guns)[:count]
    if count == 1:
        return [(yield from Choose("destroyed", f"{ask}?", guns, default=usual[0], **manner))]
    return (yield from ChooseMany("destroyed", f"{ask}s?", guns, default=usual, least=count, most=count, **manner))


def suffer(play: Play, unit: Unit, damage: Damage, by: Unit | None = None) -> Procedure[None]:
    """Apply damage to a vehicle of any gang."""
    card = play.card(unit)
    damage = hull_of(card).join(Damage(), damage)
    if damage.wreck:
        blast = ': a Strength 3 hit on each model within D6"' if damage.wreck == 2 else ""
        play.say(f"{unit.name}: {damage}{blast}")
        return (yield from take_out(play, unit, by))
    if damage.weapons:
        guns = {item.id: item for item in working_weapons(card)}
        for item in (yield from _weapons_lost(unit, guns, damage.weapons)):
            play.count(play.battle, f"{SPENT}:{item.id}", 1)
            play.say(f"{unit.name}: {item.name} destroyed")
    stun = "Stunned" if damage.stun == 2 or unit.effect("Stunned") else "Shaken"
    for condition in ["Immobilised"] * damage.engines + [stun] * bool(damage.stun):
        afflict(play, unit, condition)
        play.say(f"{unit.name}: {condition}")


def owe_damage(play: Play, unit: Unit) -> None:
    """A vehicle has no Wounds to lose: a hit on it calls for a roll on the table."""
    play.set_tally("wounds", unit, 0)
    play.owe(f"Damage to {unit.name}", "damage", unit, kind="offered", order=IN_BATTLE, rule="Vehicle damage")
    play.say("a vehicle rolls for damage instead")


def damage(play: Play, unit: Unit) -> Procedure[None]:
    """Hits from an attack that was rolled at the table."""
    if not is_vehicle(unit) or not play.battle.standing(unit):
        raise Impossible(f"{unit.name} is not a vehicle on the table.")
    hit = HITS.index((yield from one_of("hit", "What kind of hit?", HITS[:0:-1], HITS[PENETRATING])))
    count = yield from number("hits", "How many such hits?", 1, 1, 20, quiet=True)
    ap = yield from Choose(
        "ap", "The weapon's AP", {"other": 2, "1": 1, "none": None}, _AP.__getitem__, default="other"
    )
    by, hull = (yield from culprit_step(play, "Hit by")), hull_of(play.card(unit))
    roll = hull.roll(hit, ap)
    roll.name = "roll"
    result = yield from Outcome(
        "outcome",
        f"Damage to {unit.name}",
        lambda: iter(each(count, lambda: iter(roll), Damage(), hull.join)),
        rank=tuple,
    )
    play.settle("damage", unit)
    play.title(f"{unit.name} takes {f'{count} {HITS[hit]} hits' if count > 1 else f'a {HITS[hit]} hit'}")
    yield from suffer(play, unit, result, by)


def actions() -> list[Action]:
    steps = ("hit", "hits", "ap", "by", "roll", "destroyed")
    return [
        on_unit("damage", "Vehicle damage", damage, steps, key="D", when=in_play_and(is_vehicle), rule="Vehicle damage")
    ]
