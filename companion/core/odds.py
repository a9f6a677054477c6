"""Exact odds, in integer weights, from the same procedures that play the rules."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from math import comb, gcd, lcm
from typing import Any, Protocol, runtime_checkable

from companion.core.errors import Refusal
from companion.core.repeat import Each, Once, Outcome
from companion.core.rolls import Handful, Roll, Thrown
from companion.core.steps import Procedure, Step

# A result is paired with the names of the Once steps that have been spent on the way to it.
Spent = frozenset[str]
Weights = dict[tuple[Any, Spent], int]
Known = dict[Hashable, "_Repeats"]


@runtime_checkable
class Reckoned(Protocol):
    """An Outcome that has too many ways to walk, and weighs its own results. Test it against `weigh`."""

    def weights(self) -> Mapping[Any, int]: ...


def weigh(procedure: Callable[[], Procedure[Any]], spent: Spent = frozenset()) -> Weights:
    """The weight of each result of a procedure that only asks and returns, once these Onces are spent."""
    return _walk(procedure, (), spent, {})


def odds(step: Step[Any]) -> dict[str, Fraction]:
    """The chance of each labelled result of a roll or an Outcome. Other steps have none."""
    weights: Iterable[tuple[str, int]] = ()
    if isinstance(step, Outcome):
        if isinstance(step, Reckoned):
            found = list(step.weights().items())
        else:
            found = [(result, weight) for (result, _), weight in weigh(step.procedure).items()]
        if rank := step.rank:
            found.sort(key=lambda pair: rank(pair[0]))
        weights = [(step.label(result), weight) for result, weight in found]
    elif isinstance(step, Thrown) and step.rolls[0].odds:
        meanings, label, many = step.rolls[0].meanings(), step.rolls[0].label, len(step.rolls)
        if sides := step.sides_of_count():
            miss, hit = (meanings[side] for side in sides)
            ways = [comb(many, k) * hit**k * miss ** (many - k) for k in range(many + 1)]
            weights = [(f"{k} \u00d7 {label(sides[1])}", weight) for k, weight in enumerate(ways)]
        else:
            weights = [(label(meaning), weight) for meaning, weight in meanings.items()]
    labelled: dict[str, int] = {}
    for name, weight in weights:
        labelled[name] = labelled.get(name, 0) + weight
    whole = sum(labelled.values())
    return {name: Fraction(weight, whole) for name, weight in labelled.items()}


def percent(chance: Fraction, places: int = 1) -> str:
    """`41.7%`. What can happen is never shown as 0, nor what can fail as 100."""
    scale = 10**places
    rounded = int(chance * 100 * scale + Fraction(1, 2))
    if 0 < chance < 1 and rounded in (0, 100 * scale):
        return f"<{1 / scale:.{places}f}%" if not rounded else f">{100 - 1 / scale:.{places}f}%"
    return f"{rounded / scale:.{places}f}%"


def _walk(start: Callable[[], Procedure[Any]], given: tuple[object, ...], spent: Spent, known: Known) -> Weights:
    """Every way that the procedure can go on from these answers. A generator cannot fork, so it reruns."""
    procedure = start()
    try:
        step = next(procedure)
        for value in given:
            step = procedure.send(value)
    except StopIteration as stop:
        return {(stop.value, spent): 1}
    ways = _ways(step, spent, known)
    branches = [(weight, _walk(start, (*given, value), after, known)) for value, after, weight in ways]
    return branches[0][1] if len(branches) == 1 else _mixed(branches)


def _mixed(branches: list[tuple[int, Weights]]) -> Weights:
    wholes = [sum(weights.values()) for _, weights in branches]
    common, mixed = lcm(*wholes), Weights()
    for (share, weights), whole in zip(branches, wholes, strict=True):
        scale = share * (common // whole)
        for result, weight in weights.items():
            mixed[result] = mixed.get(result, 0) + weight * scale
    divisor = gcd(*mixed.values())
    return {result: weight // divisor for result, weight in mixed.items()}


def _ways(step: Step[Any], spent: Spent, known: Known) -> list[tuple[object, Spent, int]]:
    if isinstance(step, Roll):
        return [(meaning, spent, weight) for meaning, weight in step.meanings().items()]
    if isinstance(step, Once):
        return [(step.name not in spent, spent | {step.name}, 1)]
    if isinstance(step, Each):
        if (key := (step.procedure, step.start, step.join, spent)) not in known:
            known[key] = _Repeats(step, spent, known)
        return [(result, after, weight) for (result, after), weight in known[key].times(step.count).items()]
    if isinstance(step, Handful | Outcome) or (usual := step.usual()) is None:
        raise Refusal(f"The odds depend on {step.name}, which has no usual answer.")
    return [(step.accept(usual)[0], spent, 1)]


class _Repeats:
    """One copy is worked out for each set of spent Onces, and the copies' weights are convolved.

    Each power is kept, since a later stage meets the same copy once for every count of hits.
    """

    def __init__(self, step: Each[Any], spent: Spent, known: Known) -> None:
        self.step, self.known = step, known
        self.copies: dict[Spent, Weights] = {}
        self.joined: dict[tuple[Hashable, Hashable], Any] = {}
        self.powers: list[Weights] = [{(step.start, spent): 1}]

    def times(self, count: int) -> Weights:
        while len(self.powers) <= count:
            self.powers.append(self._one_more(self.powers[-1]))
        return self.powers[max(count, 0)]

    def _one_more(self, so_far: Weights) -> Weights:
        copies, joined, states = self.copies, self.joined, {state for _, state in so_far}
        for state in states - copies.keys():
            copies[state] = _walk(self.step.procedure, (), state, self.known)
        wholes = {state: sum(copies[state].values()) for state in states}
        common, after = lcm(*wholes.values()), Weights()
        for (result, state), weight in so_far.items():
            scale = weight * (common // wholes[state])
            for (more, then), other in copies[state].items():
                if (pair := (result, more)) not in joined:
                    joined[pair] = self.step.join(result, more)
                key = joined[pair], then
                after[key] = after.get(key, 0) + scale * other
        return after
