"""One hit on a model: the roll to wound, the save and Feel No Pain, and who falls as a result."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from companion.core.cards import Card, Profile, apply
from companion.core.names import counted
from companion.core.repeat import each, once
from companion.core.rolls import Roll, Throw, check
from companion.core.steps import Procedure
from companion.core.values import number_in
from rulesets.common.attack import PASSED, SIX, Stage, classic_wounds_on, commonest
from rulesets.dark_streets.strikes import Aim, Arm, Situation, Target, is_melee, is_template

FIELD = "Shadow field"
# How a save bears on a shadow field: this wound counts only if the field has failed, or it makes it fail.
IF_FAILED, FAILS = 1, 2
NO_SAVE = 7
FEEL_NO_PAIN = Stage("feel-no-pain", "Feel No Pain", 4, labels=("felt", "ignored"))


class Harm(NamedTuple):
    """`slain` are wounds that kill outright. `painful` ones await Feel No Pain."""

    wounds: int = 0
    slain: int = 0
    painful: int = 0
    field: int = 0


class Pool(NamedTuple):
    """The wounds that each model of a target has left, in the order that they suffer.

    A target that is not tracked is `endless`: it has as many models as it takes.
    """

    left: tuple[int, ...]
    full: tuple[int, ...]
    endless: bool

    def join(self, first: Harm, second: Harm) -> Harm:
        """Saves are read in order, since the first that a shadow field fails is its last."""
        if second.field == IF_FAILED and first.field != FAILS:
            return first
        wounds, slain = first.wounds + second.wounds, first.slain + second.slain
        if max(self.full) == 1:
            wounds, slain = wounds + slain, 0
        if not self.endless:
            wounds, slain = min(wounds, sum(self.left)), min(slain, len(self.left))
        return Harm(wounds, slain, first.painful + second.painful, FAILS * (FAILS in (first.field, second.field)))

    def shares(self, harm: Harm) -> list[int]:
        """The wounds that each model loses. Instant death takes the unhurt first."""
        lost, wounds = [0] * len(self.left), harm.wounds
        for place in sorted(range(len(lost)), key=lambda p: self.left[p] < self.full[p])[: harm.slain]:
            lost[place] = self.left[place]
        for place, left in enumerate(self.left):
            taken = min(left - lost[place], wounds)
            lost[place], wounds = lost[place] + taken, wounds - taken
        return lost

    def toll(self, harm: Harm) -> tuple[int, int]:
        """The casualties, and the wounds on models that survive."""
        if self.endless:
            dead, spare = divmod(harm.wounds, self.full[0])
            return dead + harm.slain, spare
        pairs = list(zip(self.shares(harm), self.left, strict=True))
        return sum(lost == left for lost, left in pairs), sum(lost for lost, left in pairs if lost < left)

    def label(self, harm: Harm) -> str:
        dead, hurt = self.toll(harm)
        if dead == len(self.left) and not self.endless:
            return "Destroyed"
        parts = [counted(dead, "casualty", "casualties")] * bool(dead) + [counted(hurt, "wound")] * bool(hurt)
        return ", ".join(parts) or "No effect"

    def numb(self, harm: Harm) -> Procedure[Harm]:
        """Roll Feel No Pain for the wounds that were held back until a shadow field's saves were known."""
        return (yield from each(harm.painful, _feel, harm._replace(painful=0), self.join))


def _feel() -> Procedure[Harm]:
    return Harm(wounds=not (yield from FEEL_NO_PAIN.roll()))


class _Piercing(Stage):
    """A roll to wound on which a 5 is as good as a 6."""

    def result(self, throw: Throw) -> int:
        return SIX if throw.natural == 5 else super().result(throw)


def cover_save(card: Card, arm: Arm, cover: int) -> tuple[int, str]:
    if is_melee(arm.weapon) or is_template(arm.weapon) or cover == NO_SAVE:
        return NO_SAVE, ""
    return (max(cover - 1, 2), "cover, with Stealth") if card.is_a("stealth") else (cover, "cover")


def _poison(arm: Arm, how: Situation) -> int | None:
    card, weapon = arm
    if (need := number_in(weapon.trait("Poisoned") or "")) is None:
        return None
    if card.has("Lhamaean Poisons") or (how.lhamaean and card.unit.type == "Archon"):
        return 2
    splinter = "splinter" in weapon.name.casefold() or weapon.name == "Shardcarbine"
    return min(need, 3) if splinter and card.has("Duke's Venom") else need


def _invulnerable(card: Card, printed: str) -> int:
    """An invulnerable save as everything but a shadow field leaves it."""
    profile = Profile({"Inv": printed}, {"Inv": printed}, {})
    changes = [(why, change) for why, change in card.changes("figure") if change.stat == "Inv" and why != FIELD]
    apply(profile, changes, card.game.stat_named)
    return profile.number("Inv", NO_SAVE)


class Blow:
    """One attack on a unit that is not a vehicle, with its Strength and AP known."""

    def __init__(
        self, arm: Arm, aim: Aim, target: Target, how: Situation, strength: int | None, ap: int | None, clones: int = 0
    ) -> None:
        self.arm, self.aim, self.target, self.how, self.clones = arm, aim, target, how, clones
        self.weapon, self.victim, self.strength, self.ap = arm.weapon, target.first, strength, ap
        weapon, victim, melee = self.weapon, self.victim, is_melee(arm.weapon)
        self.powered = weapon.has("Power") or (melee and arm.card.is_a("monstrous creature"))
        self.rends = weapon.has("Rending") or weapon.has("Sniper")
        # A bike's extra Toughness does not count against instant death.
        frail = strength is not None and strength >= 2 * (victim.number("T") - victim.is_a("biker"))
        self.instant = frail or weapon.has("Instant Death") or weapon.has("Implosion")
        self.shielded = any(effect.name == FIELD for effect in victim.effects)
        self.wound = self._to_wound()

    @cached_property
    def saves(self) -> dict[bool, Stage]:
        """By whether the roll to wound was a 6 that counts as one."""
        return {six: self._save(six) for six in (False, True)[: 1 + self.wound.sixes]}

    def _to_wound(self) -> Stage:
        card, weapon, toughness = self.arm.card, self.weapon, commonest(self.target.cards, "T")
        words = ("melee" if is_melee(weapon) else "shooting", *weapon.traits)
        reroll = card.ruled("wound", *words).get("reroll", "")
        if weapon.has("Re-roll wounds") or (weapon.has("Twin-linked") and is_template(weapon)):
            reroll = weapon.gear.name
        if poison := _poison(self.arm, self.how):
            need, why = poison, "poisoned"
            if is_melee(weapon) and (self.strength or 0) >= toughness:
                reroll = reroll or "poison"
        elif fixed := number_in(weapon.trait("Wounds on") or ("4" if weapon.has("Sniper") else "")):
            need, why = fixed, weapon.gear.name
        else:
            stat = "Ld" if weapon.has("Against Leadership") else "T"
            against = commonest(self.target.cards, stat)
            need, why = classic_wounds_on(self.strength or 0, against), f"S {self.strength} v {stat} {against}"
        return (_Piercing if weapon.has("Piercing") else Stage)(
            "wound", f"To wound ({why})", need, card.modifiers("wound", *words), passes=6 if self.rends else None,
            sixes=self.rends or weapon.has("Piercing") or weapon.has("Beheading"), reroll=reroll,
            labels=("no wound", "wound"),
        )  # fmt: skip

    def _ignores_armour(self, six: bool) -> bool:
        """Whether no armour at all could save it, which also denies Feel No Pain."""
        return self.powered or (self.ap or 7) <= 2 or (six and (self.rends or self.weapon.has("Piercing")))

    def _denies_armour(self, six: bool) -> bool:
        return self._ignores_armour(six) or (self.ap or NO_SAVE) <= self.victim.number("Sv")

    def _save(self, six: bool) -> Stage:
        """The best save that the victim has besides a shadow field."""
        victim, armour = self.victim, self.victim.number("Sv", NO_SAVE)
        agile = [effect for effect in victim.effects if "dodge" in effect.facts and is_melee(self.weapon)]
        need, why = min(
            (NO_SAVE if self._denies_armour(six) else armour, "armour"),
            (_invulnerable(victim, victim.profile.base.get("Inv", "-")), "invulnerable"),
            cover_save(victim, self.arm, self.how.cover),
            *((_invulnerable(victim, f"{effect.number('dodge')}+"), effect.name) for effect in agile),
            key=lambda save: save[0],
        )
        return Stage("save", f"Save ({why})", need, victim.modifiers("save"), labels=("unsaved", "saved"))

    def _test(self, stat: str) -> Roll[bool]:
        need = min(self.victim.number(stat), 5)
        return check("test", f"Test on {stat} ({self.weapon.name})", "D6", need, under=True)

    def _field_save(self, other: Stage) -> Roll[int]:
        """One die serves for the field and, if that has failed already, for the next best save."""
        labels = {0: "saved", IF_FAILED: "saved if the field holds", FAILS: "the field fails"}
        hint = "Give the dice in the order that they were rolled: the first failure ends the field."
        need = self.victim.number("Inv")

        def read(throw: Throw) -> int:
            return FAILS if throw.natural < need else 0 if throw.natural >= other.natural_need else IF_FAILED

        return Roll("save", "Save (shadow field)", "D6", read, labels.__getitem__, need=f"{need}+", hint=hint)

    def _is_cloned(self) -> Procedure[bool]:
        for clone in range(self.clones):
            if (yield from once(f"clone {clone}")):
                return True
        return False

    def roll(self) -> Procedure[Harm]:
        weapon, field = self.weapon, 0
        if not (yield from self.aim.roll()) or (yield from self._is_cloned()):
            return Harm()
        if weapon.has("Shatter"):
            return Harm(slain=not (yield from self._test("T")))
        if weapon.has("Implosion"):
            result = PASSED * (not (yield from self._test("W")))
        else:
            result = yield from self.wound.roll()
        if not result:
            return Harm()
        six = result == SIX
        if self.shielded:
            if not (field := (yield from self._field_save(self.saves[six]))):
                return Harm()
        elif (yield from self.saves[six].roll()):
            return Harm()
        instant = self.instant or (six and weapon.has("Beheading"))
        painful = self.how.feels_no_pain and not instant and not self._ignores_armour(six)
        follows = not instant and self.victim.number("W") > 1 and (weapon.has("Hex") or weapon.has("Ichor"))
        if painful and self.shielded and not follows:
            return Harm(painful=1, field=field)
        if painful and (yield from FEEL_NO_PAIN.roll()):
            return Harm(field=field)
        if follows and not (yield from self._test("W" if weapon.has("Hex") else "T")):
            if weapon.has("Hex"):
                return Harm(slain=1, field=field)
            instant = True
        slain = instant and not self.victim.has("Eternal Warrior")
        return Harm(int(not slain), int(slain), field=field)

    def _armour_beaten_by(self) -> str:
        return "a power weapon" if self.weapon.has("Power") else "a monster" if self.powered else f"AP {self.ap}"

    def needs(self) -> Sequence[str]:
        """What is needed after the hit, and why."""
        weapon, stage = self.weapon, self.saves[False]
        if weapon.has("Shatter"):
            return [f"Removed unless it rolls {min(self.victim.number('T'), 5)} or less, with no save"]
        wound = "Instant death unless it passes a test on its Wounds" if weapon.has("Implosion") else str(self.wound)
        save = str(stage) if stage.natural_need < NO_SAVE else "No save"
        if self._denies_armour(False) and (armour := self.victim.number("Sv")):
            save += f", as {self._armour_beaten_by()} beats {armour}+ armour"
        after = [f"Shadow field {self.victim.stat('Inv')} until it fails. {save}" if self.shielded else save]
        if self.instant and self.victim.number("W") > 1:
            after.append("no instant death: Eternal Warrior" if self.victim.has("Eternal Warrior") else "instant death")
        if self.how.feels_no_pain:
            after.append("no Feel No Pain" if self.instant or self._ignores_armour(False) else str(FEEL_NO_PAIN))
        extras = (
            ("a 6 rends", self.rends),
            ("a 5 or 6 allows no armour", weapon.has("Piercing")),
            ("a 6 is instant death", weapon.has("Beheading")),
            ("a clone field cancels D3 hits first", self.clones),
        )
        return ["; ".join([wound, *(text for text, applies in extras if applies)]), "; ".join(after)]
