"""The dice of an attack: who rolls together, and the part of it that the odds describe."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from companion.core.agenda import is_ticked
from companion.core.cards import Card
from companion.core.names import counted
from companion.core.repeat import each
from companion.core.rolls import Roll, Throw, total
from companion.core.state import Effect
from companion.core.steps import Procedure
from companion.core.values import number_in
from rulesets.common.attack import TYPED
from rulesets.dark_streets import strikes, vehicles
from rulesets.dark_streets.penetration import Shell
from rulesets.dark_streets.strikes import BITING, Aim, Arm, Situation, Target, dice_in
from rulesets.dark_streets.wounding import NO_SAVE, Blow, Harm, Pool


class Volley(NamedTuple):
    """Attacks that all need the same dice. `parts` is what each of its `bearers` makes."""

    arm: Arm
    aim: Aim
    strength: str
    parts: list[tuple[str, str]]
    bearers: int = 1
    extra: int = 0


def unused_bite(card: Card) -> Effect | None:
    bite = card.figure.effect(BITING)
    return bite if bite and card.battle and not is_ticked(card.battle, card.unit.gang, bite) else None


def volleys_of(arms: Sequence[Arm], target: Target, how: Situation, *, biting: bool) -> list[Volley]:
    """Models whose dice are alike roll together. The smallest volley goes first, which keeps the odds quick."""
    volleys: list[Volley] = []
    for arm in arms:
        if volleys and volleys[-1].arm is arm:
            volleys[-1] = volleys[-1]._replace(bearers=volleys[-1].bearers + 1)
            continue
        aim = strikes.aim_of(arm, target, how, unused_bite(arm.card) if biting else None)
        volleys.append(Volley(arm, aim, strikes.strength_of(arm, how), strikes.attacks_of(arm, target, how)))
    merged: dict[object, Volley] = {}
    for volley in volleys:
        fixed = [number_in(value) for value, _ in volley.parts]
        rules = tuple(effect.name for effect in volley.arm.card.effects if not effect.until)
        key = str(volley.aim), volley.aim.bite, volley.strength, rules, None in fixed and tuple(volley.parts)
        if (same := merged.get(key)) is None:
            merged[key] = volley
        else:
            # A leader has more attacks than the models that it rolls with.
            more = sum(filter(None, fixed)) - sum(number_in(value) or 0 for value, _ in same.parts)
            merged[key] = same._replace(bearers=same.bearers + volley.bearers, extra=same.extra + more * volley.bearers)
    return sorted(merged.values(), key=lambda volley: volley.bearers)


def _strength(value: str) -> Roll[int] | int | None:
    return total("strength", "Strength", dice) if (dice := dice_in(value)) else number_in(value)


def _sum(volley: Volley) -> str:
    each_one = " + ".join(f"{value} {why}".strip() for value, why in volley.parts)
    if volley.bearers > 1:
        each_one = f"{volley.bearers} × " + (f"({each_one})" if len(volley.parts) > 1 else each_one)
    return each_one + (f" {volley.extra:+}" if volley.extra else "")


def _in_all(volleys: Sequence[Volley], noun: str) -> str:
    """How many attacks there are, with the working if there is any."""
    working = ", ".join(map(_sum, volleys))
    if any(dice_in(value) for volley in volleys for value, _ in volley.parts):
        return f"{noun.capitalize()}s: {working}"
    count = sum(max(strikes.count_of(volley.parts, volley.bearers)[0] + volley.extra, 0) for volley in volleys)
    plain = working in (str(count), f"{count} × 1", f"{count} A", f"{count} hits")
    return counted(count, noun) + ("" if plain else f": {working}")


class Salvo:
    """The part of an attack that the odds describe."""

    def __init__(self, volleys: Sequence[Volley], target: Target, how: Situation, *, cloned: bool) -> None:
        self.volleys, self.target, self.how, self.cloned = volleys, target, how, cloned
        cards, endless = target.cards, target.first.unit.id == TYPED
        self.pool = Pool(tuple(c.wounds_left for c in cards), tuple(c.number("W", 1) for c in cards), endless)
        self.hull = vehicles.hull_of(target.first, flat_out=how.moved == "flat-out") if target.is_vehicle else None
        self.unharmed: Any = vehicles.Damage() if self.hull else Harm()
        self.join: Callable[[Any, Any], Any] = (self.hull or self.pool).join
        # The odds run `roll` again for every result of every die, so each step is built only once.
        self.rolls = [(_strength(v.strength), self._ap(v.arm), strikes.count_of(v.parts, v.bearers)) for v in volleys]
        self.strikes: dict[object, Blow | Shell] = {}

    def strike(self, place: int, strength: int | None, ap: int | None, clones: int) -> Blow | Shell:
        if (key := (place, strength, ap, clones)) not in self.strikes:
            arm, aim, target, how = *self.volleys[place][:2], self.target, self.how
            self.strikes[key] = (
                Shell(arm, aim, target, how, strength, ap, self.hull)
                if self.hull
                else Blow(arm, aim, target, how, strength, ap, clones)
            )
        return self.strikes[key]

    def _ap(self, arm: Arm) -> Roll[int] | int | None:
        """A rolled AP is read as the worst one that does the same to this target, so that few results differ."""
        if not (dice := dice_in(printed := arm.weapon.stats.get("AP", "-"))):
            return number_in(printed)
        armour = self.target.first.number("Sv")
        bands = {armour: f"beats {armour}+ armour", NO_SAVE: "allows an armour save" if armour else "no effect"}
        if self.hull:
            bands = {1: "+1 to damage", NO_SAVE: "no effect"}
        elif self.how.feels_no_pain:
            bands[2] = "no armour save or Feel No Pain"

        def read(throw: Throw) -> int:
            return min((ap for ap in bands if ap >= max(throw.total, 1)), default=NO_SAVE)

        return Roll("ap", "AP", dice, read, bands.__getitem__)

    def _volleys(self) -> Procedure[Any]:
        result = self.unharmed
        clones = (yield from total("clones", "Hits that the clone field cancels", "D3")) if self.cloned else 0
        for place, (strength, ap, (count, dice)) in enumerate(self.rolls):
            strength = (yield from strength) if isinstance(strength, Roll) else strength
            ap = (yield from ap) if isinstance(ap, Roll) else ap
            for more in dice:
                count += yield from more
            count = max(count + self.volleys[place].extra, 0)
            result = yield from each(count, self.strike(place, strength, ap, clones).roll, result, self.join)
        return result

    def roll(self) -> Procedure[Any]:
        if self.hull or not self.how.feels_no_pain:
            return (yield from self._volleys())
        # As a step of their own, the volleys' like results are merged before Feel No Pain is tried on each.
        harm = yield from each(1, self._volleys, self.unharmed, self.join)
        return (yield from self.pool.numb(harm)) if harm.painful else harm

    def needs(self) -> list[str]:
        """The stages of the largest volley. The others show theirs as their dice are asked for."""
        volley = self.volleys[-1]
        ap, noun = volley.arm.weapon.stats.get("AP", "-"), "attack" if volley.aim.stage else "hit"
        lines = [f"{_in_all(self.volleys[::-1], noun)} · {volley.aim}"]
        lines[0] += f"; one re-roll for {BITING}" * (not volley.aim.bite and any(v.aim.bite for v in self.volleys))
        if "D" in volley.strength:
            return [*lines, f"Strength {volley.strength} and AP {ap} are rolled first"]
        fixed_ap = NO_SAVE if "D" in ap else number_in(ap)
        needs = self.strike(len(self.volleys) - 1, number_in(volley.strength), fixed_ap, self.cloned).needs()
        return [*lines, *needs[:-1], needs[-1] + (f"; AP {ap} is rolled first" if "D" in ap else "")]
