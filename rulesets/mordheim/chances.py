"""The exact odds of a strike. Each die is weighed by its own procedure, and they are combined here.

At the table every hit is rolled before any wound, so walking a strike holds every weapon's hits at once.
Here one weapon is finished before the next. What depends on later dice is guessed both ways, and the
wrong guess dropped: which hit is parried, and whether a miss spends the familiar.

Weights are never reduced, so that all those that are summed have the same denominator.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from math import lcm
from typing import NamedTuple, TypeVar

from companion.core.odds import Spent, weigh
from companion.core.steps import Procedure
from rulesets.mordheim.blows import OUT, STANDING, Harm, Hit, Injury, Strike, injury_roll, shrug

T = TypeVar("T")
# The wounds that his spare ones have absorbed, the worst injury roll, and the Onces spent on wounding.
_Hurt = tuple[tuple[Injury, ...], int, Spent]
# The weight of each hurt, by its number.
_Hurts = dict[int, int]
_NONE: Spent = frozenset()
_TAKEN_OUT: _Hurt = ((), OUT, _NONE)
# The ways that a D6 with a re-roll can fall.
_WHOLE = 36


class _Guard(NamedTuple):
    """What the hits so far have settled, and the two guesses.

    `parried` has cancelled the `best` die, which no later one may match. `misses` expects a miss to
    spend the familiar, so it is not free for a wound.
    """

    charmed: bool
    misses: bool
    best: int = 0
    parried: bool = False
    spent: Spent = _NONE


def _in_36ths(procedure: Callable[[], Procedure[T]]) -> dict[T, int]:
    ways = weigh(procedure)
    return {result: _WHOLE * weight // sum(ways.values()) for (result, _), weight in ways.items()}


def _weighed(die: Callable[[], Procedure[T]], starts: Iterable[Spent]) -> dict[Spent, list[tuple[T, Spent, int]]]:
    """A die's results from each start, with what is then spent. The weights have one total for all starts."""
    found = {spent: weigh(die, spent) for spent in starts}
    whole = lcm(*(sum(ways.values()) for ways in found.values()))
    return {
        spent: [(result, after, weight * whole // sum(ways.values())) for (result, after), weight in ways.items()]
        for spent, ways in found.items()
    }


def _counts(hits: tuple[Hit, ...]) -> tuple[int, int, int]:
    """The plain hits, the poisoned hits and the best die of one attack."""
    return (int(not hits[0].poisoned), int(hits[0].poisoned), hits[0].face) if hits else (0, 0, 0)


def _add(to: _Hurts, hurts: _Hurts, times: int) -> None:
    for hurt, weight in hurts.items():
        to[hurt] = to.get(hurt, 0) + weight * times


class _Wounds:
    """Numbers each hurt that the victim can come to, and knows what more wounds make of it."""

    def __init__(self, strike: Strike) -> None:
        self.victim, self.hurts, self.numbers = strike.victim, list[_Hurt](), dict[_Hurt, int]()
        self.injury = cache(lambda injury: injury_roll(injury).meanings())
        self.after = cache(self._after)

    def number(self, hurt: _Hurt) -> int:
        if hurt not in self.numbers:
            self.numbers[hurt] = len(self.hurts)
            self.hurts.append(hurt)
        return self.numbers[hurt]

    def _after(self, hurt: _Hurt, wounds: tuple[Injury, ...]) -> _Hurts:
        """Weighed as if an injury die were rolled for every wound."""
        held, worst, spent = hurt
        if worst == OUT or (wounds and self.victim.finished):
            return {self.number(_TAKEN_OUT): 6 ** len(wounds)}
        pool = sorted(held + wounds)
        rolled = max(len(pool) - self.victim.spare, 0)
        states = {worst: 6 ** (len(wounds) - rolled)}
        for injury in pool[:rolled]:
            before, states = states, defaultdict(int)
            for state, weight in before.items():
                for result, share in self.injury(injury).items():
                    states[max(state, result)] += weight * share
        held = tuple(pool[rolled:])
        return {self.number(_TAKEN_OUT if state == OUT else (held, state, spent)): w for state, w in states.items()}


class _OneMoreHit:
    """What one hit makes of the victim's hurts. It multiplies their total weight by `whole`."""

    def __init__(self, wounds: _Wounds, ways: Mapping[Spent, list[tuple[tuple[Injury, ...], Spent, int]]]) -> None:
        self.wounds, self.ways, self.known = wounds, ways, dict[int, _Hurts]()
        self.dice = max(len(dealt) for results in ways.values() for dealt, _, _ in results)
        self.whole: int = sum(weight for _, _, weight in ways[_NONE]) * 6**self.dice

    def _after(self, number: int) -> _Hurts:
        (held, worst, spent), found = self.wounds.hurts[number], _Hurts()
        for dealt, then, weight in self.ways[spent]:
            _add(found, self.wounds.after((held, worst, then), dealt), weight * 6 ** (self.dice - len(dealt)))
        self.known[number] = found
        return found

    def __call__(self, hurts: _Hurts) -> _Hurts:
        found = _Hurts()
        for hurt, weight in hurts.items():
            for then, share in (self.known.get(hurt) or self._after(hurt)).items():
                found[then] = found.get(then, 0) + weight * share
        return found


class _Reckoning:
    def __init__(self, strike: Strike) -> None:
        self.strike, self.wounds = strike, _Wounds(strike)
        self.familiar = [_NONE, frozenset([strike.reroll])] if strike.familiar else [_NONE]
        self.parry = cache(lambda face: _in_36ths(partial(strike.parry, face)))
        self.charm = _in_36ths(strike.charm)
        self.guarded = cache(self._guarded)

    def _hits(self, place: int) -> Callable[[Spent], dict[tuple[int, int, int, Spent], int]]:
        """The weights of a blow's plain hits, poisoned hits and best die, and of what they leave spent."""
        ways = {
            spent: [(*_counts(hits), after, weight) for hits, after, weight in results]
            for spent, results in _weighed(partial(self.strike.hit, place), self.familiar).items()
        }

        @cache
        def of_all(start: Spent) -> dict[tuple[int, int, int, Spent], int]:
            found = {(0, 0, 0, start): 1}
            for _ in range(self.strike.blows[place].times):
                before, found = found, defaultdict(int)
                for (plain, poisoned, best, spent), weight in before.items():
                    for hit, six, face, after, share in ways[spent]:
                        found[plain + hit, poisoned + six, face if face > best else best, after] += weight * share
            return found

        return of_all

    def _guarded(
        self, guard: _Guard, plain: int, poisoned: bool, face: int, spent: Spent
    ) -> list[tuple[_Guard, int, int, int]]:
        """Each way that a blow's hits can go: the plain and the poisoned ones that are cancelled, and a weight."""
        if (guard.parried and face >= guard.best) or (spent and not guard.misses):
            return []
        after = guard._replace(best=max(guard.best, face), spent=spent)
        parries = [(after, 0, _WHOLE)]
        if face >= guard.best and (share := self.parry(face).get(True)):
            parries.append((after._replace(parried=True), 1, share))
        ways = []
        for after, gone, share in parries:
            if after.charmed or not (plain > gone or poisoned):
                ways.append((after, gone, 0, share * _WHOLE))
                continue
            for saved, weight in self.charm.items():
                lost = (gone + saved, 0) if plain > gone else (gone, int(saved))
                ways.append((after._replace(charmed=True), *lost, share * weight))
        return ways

    def _wounding(self, place: int, poisoned: bool) -> _OneMoreHit:
        starts = [spent | critical for spent in self.familiar for critical in (_NONE, {self.strike.critical})]
        return _OneMoreHit(self.wounds, _weighed(partial(self.strike.wound, place, poisoned), starts))

    def _blow(self, place: int, so_far: Mapping[_Guard, _Hurts]) -> dict[_Guard, _Hurts]:
        blow, hits, plain = self.strike.blows[place], self._hits(place), self._wounding(place, False)
        poison = self._wounding(place, True) if blow.poisoned else None
        # For each guard and number of poisoned hits, the hurts once the plain hits are rolled for.
        waiting = defaultdict[_Guard, dict[int, _Hurts]](dict)
        unrolled = [plain.whole ** (blow.times - many) for many in range(blow.times + 1)]
        for guard, hurts in so_far.items():
            left = defaultdict[tuple[_Guard, int, int], int](int)
            for (many, sixes, face, spent), weight in hits(guard.spent).items():
                for after, gone, sixes_gone, share in self.guarded(guard, min(many, 2), sixes > 0, face, spent):
                    left[after, many - gone, sixes - sixes_gone] += weight * share
            powers = [hurts]
            for (after, many, sixes), weight in left.items():
                while len(powers) <= many:
                    powers.append(plain(powers[-1]))
                _add(waiting[after].setdefault(sixes, {}), powers[many], weight * unrolled[many])
        if not poison:
            return {guard: by_sixes[0] for guard, by_sixes in waiting.items()}
        found = {}
        for guard, by_sixes in waiting.items():
            hurts = {}
            for sixes in range(max(by_sixes), -1, -1):
                hurts = poison(hurts)
                _add(hurts, by_sixes.get(sixes, {}), poison.whole ** (blow.times - sixes))
            found[guard] = hurts
        return found

    def harms(self) -> dict[Harm, int]:
        victim = self.strike.victim
        so_far = {
            _Guard(not victim.charm, bool(spent)): {self.wounds.number(((), STANDING, spent)): 1}
            for spent in self.familiar
        }
        for place in range(len(self.strike.blows)):
            so_far = self._blow(place, so_far)
        hurts, found = _Hurts(), defaultdict[Harm, int](int)
        for guard, weights in so_far.items():
            if guard.misses == bool(guard.spent):
                _add(hurts, weights, _WHOLE if guard.parried else self.parry(guard.best).get(False, 0))
        shrugged = cache(lambda state: _in_36ths(partial(shrug, victim, state)))
        for number, weight in hurts.items():
            held, worst, _ = self.wounds.hurts[number]
            for state, share in shrugged(worst).items() if weight else ():
                found[Harm(state, len(held) + bool(worst))] += weight * share
        return found


def chances(strike: Strike) -> Mapping[Harm, int]:
    """The weight of each state and number of wounds. Those of a victim who is taken out are not counted."""
    return {Harm(OUT): 1} if strike.victim.helpless else _Reckoning(strike).harms()
