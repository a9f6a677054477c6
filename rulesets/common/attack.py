"""The stages of an attack that the games share."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from companion.core.actions import Action, RunOnUnit, When, between_battles, on_unit, unit_option
from companion.core.cards import Card, Weapon
from companion.core.dice import parse_dice
from companion.core.errors import Impossible
from companion.core.play import Play
from companion.core.repeat import each, once
from companion.core.rolls import Modifier, Roll, Throw, total
from companion.core.state import Figure, Gang, Id, Unit
from companion.core.steps import FIRST, UNLISTED, Choose, Option, Procedure, one_of
from companion.core.values import number_in, parse_value
from rulesets.common.figures import is_fighting, model_option
from rulesets.common.profiles import profile_steps, read_profile, typed_profile
from rulesets.common.skirmish import Skirmish, rules

FAILED, PASSED, SIX = 0, 1, 2
TYPED = "typed"
COVER = ("none", "partial", "full")
_COVER = {word: Option(word) for word in COVER}
_RANGES = {"short": Option("short", aliases=("half",)), "long": Option("long")}


def _in_brief(weapon: Weapon) -> str:
    """A Range or a Type that is a word needs no name, and Melee is said once for both."""
    stats = [(name, value) for name, value in weapon.stats.items() if value != "-"]
    parts = [value if name in ("Range", "Type") and value[:1].isalpha() else f"{name} {value}" for name, value in stats]
    return " ".join(dict.fromkeys((*parts, *weapon.traits)))


def weapon_step(
    weapons: Sequence[Weapon], ask: str = "With which weapon?", copies: Mapping[str, int] | None = None
) -> Choose[Weapon]:
    """The `weapon` step. An item's own name means its first profile. `copies` has how many a unit has, by key."""
    if not weapons:
        raise Impossible("There is no weapon to attack with.")

    def describe(weapon: Weapon) -> Option:
        many = f"{copies[weapon.key]} × " if copies and max(copies.values()) > 1 else ""
        aliases = (weapon.gear.name,) if weapon.mode is weapon.gear else ()
        return Option(weapon.name, many + _in_brief(weapon), aliases, page=weapon.gear.name)

    return Choose("weapon", ask, {weapon.key: weapon for weapon in weapons}, describe, default=weapons[0].key)


def attack_action(attack: RunOnUnit, steps: Sequence[str], able: When, rule: str) -> Action:
    """Between battles, an attack and its odds can be tried out."""
    return on_unit(
        "attack", "Attack", attack, steps, key="f", rule=rule, practice=True,
        when=lambda *where: between_battles(*where) or able(*where),
    )  # fmt: skip


def attack_title(attacker: str, target: str, weapon: Weapon, *, melee: bool) -> str:
    return f"{attacker} {'fights' if melee else 'shoots'} {target} ({weapon.name})"


def target_steps(game: Skirmish) -> tuple[str, ...]:
    return ("target", *profile_steps([game.stat_named[name] for name in game.target_stats]))


class _Targets(Mapping[str, Unit | dict[str, str]]):
    """Every other living unit, or typed numbers. An attack that names its target reads no other unit."""

    def __init__(self, units: Mapping[Id, Unit], attacker: Id) -> None:
        self.units, self.attacker = units, attacker

    def __getitem__(self, key: str) -> Unit | dict[str, str]:
        if key == TYPED:
            return {}
        if key == self.attacker or not self.units[key].alive:
            raise KeyError(key)
        return self.units[key]

    def __iter__(self) -> Iterator[str]:
        return (key for key in (*self.units, TYPED) if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def choose_target(play: Play, attacker: Unit) -> Procedure[Card]:
    """A tracked unit, or a few typed numbers. The theatre applies to both."""
    game, campaign = rules(play), play.campaign
    battle, stats = campaign.open_battle(attacker.gang), [game.stat_named[name] for name in game.target_stats]

    def describe(choice: Unit | dict[str, str]) -> Option:
        if not isinstance(choice, Unit):
            return Option("Typed numbers", " ".join(game.target_stats), ("untracked",), rank=2)
        foe = choice.gang != attacker.gang and (
            not battle or (is_fighting(battle, choice) and not game.away(campaign, battle, choice))
        )
        return replace(unit_option(play, choice), rank=1 if foe else UNLISTED)

    def numbers(text: str) -> dict[str, str]:
        if not any(sign.isdigit() for sign in text):
            raise step.unknown(text)
        return read_profile(stats, text)

    among = _Targets(campaign.units, attacker.id)
    step = Choose("target", "Target", among, describe, numbers, default=TYPED, likely=FIRST if battle else "")
    step.quiet = len(battle.gangs if battle else campaign.gangs) == 1
    chosen = yield from step
    if isinstance(chosen, Unit):
        return play.card(chosen)
    profile = yield from typed_profile(
        stats, {**game.target_stats, **chosen}, "The target's profile", quiet=bool(chosen)
    )
    return stand_in(play, profile)


def stand_in(play: Play, stats: dict[str, str], name: str = "the target") -> Card:
    """A card for a unit that is not tracked, in the acting gang's battle."""
    battle, unit = play.campaign.open_battle(play.gang.id), Unit(id=TYPED, gang=TYPED, name=name, stats=stats)
    gangs = {TYPED: Gang(id=TYPED, name="", battle=battle.id if battle else "")}
    battles = {battle.id: replace(battle, crew=(TYPED,))} if battle else {}
    return Card(
        play.game, replace(play.campaign, units={TYPED: unit}, gangs=gangs, battles=battles, present=(TYPED,)), unit
    )


def tracked(target: Card) -> bool:
    """Whether what happens to the target can be recorded."""
    return target.unit.id != TYPED and target.battle is not None and not target.down


def who_suffers_first(unit: Unit, figures: Sequence[Figure], step: str = "victim") -> Procedure[list[Figure]]:
    """A squad's models in the order that they take wounds."""
    among = {figure.id: figure for figure in figures}
    ask = f"Which of {unit.name} suffers first?"
    first = yield from Choose(step, ask, among, model_option, default=figures[0].id, quiet=True)
    return [first, *(figure for figure in figures if figure is not first)]


def range_step(usual: str = "short", hint: str = "") -> Choose[str]:
    return one_of("range", "Range", _RANGES, usual, describe=_RANGES.__getitem__, quiet=True, hint=hint)


def cover_step(kinds: Mapping[str, Option] = _COVER) -> Choose[str]:
    return one_of("cover", "The target's cover", kinds, "none", describe=kinds.__getitem__, quiet=True)


def commonest(cards: Iterable[Card], stat: str) -> int:
    """The value that most of a squad's models have, or the highest of those that tie."""
    counts = Counter(card.number(stat) for card in cards)
    return max(counts, key=lambda value: (counts[value], value))


def wounds_on(strength: int, toughness: int) -> int:
    """The chart of Necromunda and the 9th edition."""
    if strength >= 2 * toughness:
        return 2
    if 2 * strength <= toughness:
        return 6
    return 4 + (strength < toughness) - (strength > toughness)


def classic_wounds_on(strength: int, toughness: int) -> int:
    """The chart of Mordheim and the 5th edition. A 7 cannot be rolled."""
    gap = toughness - strength
    return 7 if gap > 3 else min(max(4 + gap, 2), 6)


def classic_hits_on(attacker: int, defender: int) -> int:
    """Weapon Skill against Weapon Skill, in Mordheim and the 5th edition."""
    return 3 if attacker > defender else 5 if defender > 2 * attacker else 4


class Stage(NamedTuple):
    """A D6 that must reach `need`, such as a roll to hit, to wound or to save.

    A natural `fails` or `passes` does that regardless. With `sixes`, a natural 6 that passes is told
    apart, which rules out answering with a count. `reroll` is the reason that failures may be rolled
    again: only 1s if `ones`, and only one die of the whole attack if `shared`.
    """

    name: str
    ask: str
    need: int
    modifiers: Sequence[Modifier] = ()
    fails: int | None = 1
    passes: int | None = None
    sixes: bool = False
    reroll: str = ""
    ones: bool = False
    shared: bool = False
    labels: tuple[str, str] = ("failed", "passed")

    def result(self, throw: Throw) -> int:
        if throw.natural == self.fails or (throw.natural != self.passes and throw.total < self.need):
            return FAILED
        return SIX if self.sixes and throw.natural == 6 else PASSED

    @property
    def natural_need(self) -> int:
        """The lowest face that passes, or 7."""
        need = max(self.need - sum([by for _, by in self.modifiers]), 1)
        return min(need + (need == self.fails), self.passes or 7)

    def __str__(self) -> str:
        """What is needed, and why."""
        need = self.natural_need
        printed = "none" if self.name == "save" and self.need > 6 else f"{self.need}+"
        reasons = [printed] if self.modifiers else []
        reasons += [f"{by:+} {reason}" for reason, by in self.modifiers]
        if self.reroll:
            reasons.append(f"re-roll {'1s' if self.ones else 'one' if self.shared else 'failures'}: {self.reroll}")
        return f"{self.ask} {f'{need}+' if need < 7 else 'impossible'}" + (
            f" ({', '.join(reasons)})" if reasons else ""
        )

    def die(self, read: Callable[[Throw], int], label: Callable[[int], str], again: str = "") -> Roll[int]:
        """Its die, however that is read. With `again` as the reason, it is the re-roll."""
        name, ask = (f"{self.name}-again", f"{self.ask}, again ({again})") if again else (self.name, self.ask)
        return Roll(name, ask, "D6", read, label, self.modifiers, f"{self.need}+")

    def _result_or_one(self, throw: Throw) -> int:
        return self.result(throw) or -(throw.natural == 1)

    def _label(self, result: int) -> str:
        return "a 1" if result < FAILED else f"{self.labels[1]} on a 6" if result == SIX else self.labels[result]

    def roll(self) -> Procedure[int]:
        """FAILED, PASSED or SIX. No die is asked for if none could pass. A re-roll's step is `<name>-again`."""
        if self.natural_need > 6:
            return FAILED
        result = yield from self.die(self._result_or_one if self.ones and self.reroll else self.result, self._label)
        if self.reroll and result == (-1 if self.ones else FAILED):
            if not self.shared or (yield from once(self.reroll)):
                return (yield from self.die(self.result, self._label, self.reroll))
        return max(result, FAILED)


def stage_steps(*names: str) -> tuple[str, ...]:
    return tuple(step for name in names for step in (name, f"{name}-again"))


def amount(name: str, ask: str, value: str, copies: int = 1) -> Procedure[int]:
    """A characteristic that may be dice, such as D3 damage, for so many weapons."""
    parsed = parse_value(value)
    if parsed is None or parsed.dice is None:
        return (number_in(value) or 0) * copies
    dice = str(parse_dice(str(parsed).rstrip('"')))
    return (yield from each(copies, lambda: iter(total(name, ask, dice, floor=1)), 0))


def unapplied(applied: Collection[str], *cards: Card, traits: Iterable[str] = ()) -> list[str]:
    """What is on these cards or this weapon that the attack does not work out, so that none is dropped silently."""
    lines = []
    if left := [trait for trait in traits if trait.partition(" (")[0] not in applied]:
        lines.append(f"Not applied: {', '.join(left)}")
    for card in cards:
        names = [e.name for e in card.effects if e.text and not e.changes and not e.facts.get("off-table")]
        names += [item.name for item in card.gear if not item.stats and not item.changes]
        if left := [name for name in dict.fromkeys(names) if name not in applied]:
            lines.append(f"Not applied, for {card.unit.name}: {', '.join(left)}")
    return lines
