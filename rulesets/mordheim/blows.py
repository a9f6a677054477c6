"""The dice of an attack, from the roll to hit to the helmet. Nothing here changes the campaign."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from companion.core.book import Table
from companion.core.repeat import each, once
from companion.core.rolls import Roll, Throw, on_table
from companion.core.steps import Procedure
from rulesets.common.attack import FAILED, PASSED, SIX, Stage, stage_steps
from rulesets.mordheim.warriors import KNOCKED_DOWN, STUNNED

STANDING, FLOORED, DAZED, OUT = range(4)
STATES = ("", KNOCKED_DOWN, STUNNED, "Out of action")
STEPS = (*stage_steps("hit", "dodge", "parry", "charm", "wound", "critical", "save", "ward"), "injury", "helmet")
_NEVER = 7


class Injury(NamedTuple):
    """The faces of an injury roll that take out, and that stun. The harshest sort first."""

    outs: int = 5
    stuns: int = 3

    def plus(self, bonus: int) -> "Injury":
        return Injury(self.outs - bonus, self.stuns - bonus)

    def state(self, throw: Throw) -> int:
        return OUT if throw.natural >= self.outs else DAZED if throw.natural >= self.stuns else FLOORED

    def __str__(self) -> str:
        return f"stuns {max(self.stuns, 1)}+, out {max(self.outs, 1)}+"


class Blow(NamedTuple):
    """Like attacks. One with no `hit` is automatic. `critical` is the lowest face to wound that scores one."""

    name: str
    times: int
    hit: Stage | None
    wound: Stage
    save: Stage
    injury: Injury = Injury()
    critical: int = _NEVER
    critical_bonus: int = 0
    damage: int = 1
    parried: bool = False
    poisoned: bool = False


class Victim(NamedTuple):
    """`state` is the one that he is in already, and `finished` says that any wound takes him out."""

    wounds: int
    state: int = STANDING
    finished: bool = False
    parry: Stage | None = None
    dodges: Sequence[Stage] = ()
    charm: Stage | None = None
    wards: Sequence[Stage] = ()
    helmet: Stage | None = None
    no_pain: bool = False
    jumps_up: bool = False

    @property
    def spare(self) -> int:
        """The wounds that he can lose with no injury roll."""
        return max(self.wounds - 1, 0)

    @property
    def helpless(self) -> bool:
        """Whether he is taken out with no roll."""
        return self.finished and self.state == DAZED


class Harm(NamedTuple):
    """`wounds` stops at those that he had left, or 1. The rest say what was used up."""

    state: int = STANDING
    wounds: int = 0
    charmed: bool = False
    rerolled: bool = False


class Hit(NamedTuple):
    """`place` is its blow's. A `poisoned` one wounds for certain. `face` is the die to beat, if it can be parried."""

    place: int
    poisoned: bool
    face: int


class Strike(NamedTuple):
    """The blows of the warrior `who` at one victim. `familiar` names what lets him roll one failed die again."""

    blows: Sequence[Blow]
    victim: Victim
    criticals: Table
    who: str
    familiar: str = ""

    @property
    def reroll(self) -> str:
        """The name of the Once that the familiar's re-roll spends."""
        return f"{self.familiar} {self.who}"

    @property
    def critical(self) -> str:
        """The name of the Once that his one critical hit spends."""
        return f"critical {self.who}"

    def resolve(self) -> Procedure[Harm]:
        victim = self.victim
        if victim.helpless:
            return Harm(OUT)
        hits: list[Hit] = []
        for place, blow in enumerate(self.blows):
            hits += yield from each(blow.times, partial(self.hit, place), tuple[Hit, ...]())
        hits.sort()
        if hits and (yield from self.parry((best := max(reversed(hits), key=lambda hit: hit.face)).face)):
            hits.remove(best)
        charmed = bool(hits and victim.charm)
        if hits and (yield from self.charm()):
            del hits[0]
        wounds: list[Injury] = []
        for (place, poisoned), like in groupby(hits, lambda hit: (hit.place, hit.poisoned)):
            wounds += yield from each(len(list(like)), partial(self.wound, place, poisoned), tuple[Injury, ...]())
        state = yield from shrug(victim, OUT if victim.finished and wounds else (yield from self._injure(wounds)))
        rerolled = bool(self.familiar) and not (yield from once(self.reroll))
        return Harm(state, min(len(wounds), victim.spare + 1), charmed, rerolled)

    def _roll(self, stage: Stage, read: Callable[[Throw], int], label: Callable[[int], str]) -> Procedure[int]:
        """A die whose meaning is 0 if it fails, with any re-roll."""
        result = yield from stage.die(read, label)
        why = stage.reroll or self.familiar
        if result or not why or not (stage.reroll or (yield from once(self.reroll))):
            return result
        return (yield from stage.die(read, label, why))

    def hit(self, place: int) -> Procedure[tuple[Hit, ...]]:
        """One attack gives a hit, or none."""
        blow, face = self.blows[place], PASSED
        parried = blow.parried and self.victim.parry is not None and blow.hit is not None
        if stage := blow.hit:
            if stage.natural_need == _NEVER:
                return ()

            def read(throw: Throw) -> int:
                """Faces are told apart only where they matter, so that a count of hits will often do."""
                told = parried or (blow.poisoned and throw.natural == 6)
                return stage.result(throw) and (throw.natural if told else PASSED)

            face = yield from self._roll(stage, read, lambda n: f"hit on a {n}" if n > 1 else ("miss", "hit")[n])
        for dodge in self.victim.dodges:
            if face and (yield from dodge.roll()):
                face = FAILED
        return (Hit(place, blow.poisoned and face == 6, face * parried),) if face else ()

    def parry(self, face: int) -> Procedure[bool]:
        parry = self.victim.parry
        return bool(face and parry and (yield from parry._replace(need=face + 1).roll()))

    def charm(self) -> Procedure[bool]:
        return bool(self.victim.charm and (yield from self.victim.charm.roll()))

    def wound(self, place: int, poisoned: bool) -> Procedure[tuple[Injury, ...]]:
        """One hit gives the injury roll for each wound that is not saved."""
        blow = self.blows[place]
        stage, result = blow.wound, int(poisoned)
        if len(self.blows) > 1:
            stage = stage._replace(ask=f"{blow.name}, {stage.ask}")
        # A wound that needed a 6 is never a critical.
        critical = max(blow.critical, stage.natural_need) if stage.natural_need < 6 else _NEVER

        def read(throw: Throw) -> int:
            return SIX if throw.natural >= critical else int(poisoned) or stage.result(throw)

        if critical < _NEVER or (stage.natural_need < _NEVER and not poisoned):
            result = yield from self._roll(stage, read, ("no wound", "wound", "critical").__getitem__)
        if not result:
            return ()
        wounds, armour, injury = blow.damage, [blow.save._replace(ask="Armour save")], blow.injury
        if result == SIX and (yield from once(self.critical)):
            bonus = [("Web of Steel", blow.critical_bonus)] if blow.critical_bonus else []
            row = yield from on_table("critical", self.criticals, "Critical hit", modifiers=bonus)
            wounds, armour, injury = 2 * wounds, armour * ("save" in row.facts), injury.plus(row.number("injury"))
        for save in (*armour, *self.victim.wards):
            if (yield from save.roll()):
                return ()
        return (injury,) * wounds

    def _injure(self, wounds: Sequence[Injury]) -> Procedure[int]:
        """His spare wounds take the mildest. The rest are rolled for, the harshest first."""
        state = STANDING
        for injury, like in groupby(sorted(wounds)[: max(len(wounds) - self.victim.spare, 0)]):
            if state < OUT:
                state = yield from each(len(list(like)), partial(iter, injury_roll(injury)), state, max)
        return state


def injury_roll(injury: Injury, name: str = "injury", ask: str = "Injury roll") -> Roll[int]:
    return Roll(name, f"{ask} ({injury})", "D6", injury.state, STATES.__getitem__, rule="Injury roll")


def shrug(victim: Victim, state: int) -> Procedure[int]:
    """The state that the worst injury roll leaves him in. A milder one never replaces a worse."""
    if state == FLOORED and victim.jumps_up:
        state = STANDING
    elif state == DAZED and victim.state < DAZED:
        if victim.no_pain or (victim.helmet and (yield from victim.helmet.roll())):
            state = FLOORED
    return max(state, victim.state)
