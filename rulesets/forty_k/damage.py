"""Wounds landing on a unit, one model at a time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from companion.core.actions import Action, on_unit
from companion.core.cards import Card
from companion.core.errors import Refusal
from companion.core.names import counted
from companion.core.play import Play
from companion.core.repeat import each
from companion.core.state import Figure, Unit
from companion.core.steps import Procedure, Typed, number
from companion.core.values import number_in, parse_value
from rulesets.common.attack import Stage, amount
from rulesets.common.casualties import next_to_suffer, take_out
from rulesets.forty_k.field import is_deployed, still_fighting

MORTAL_STEPS = ("ignores-on", "ignore")


class Track:
    """A unit's remaining wounds, laid end to end in the order that its models take them.

    One number, the wounds lost along the track, then says what state the unit is in.
    """

    def __init__(self, wounds: Sequence[int]) -> None:
        self.ends = list(accumulate(max(left, 1) for left in wounds))

    def slain(self, lost: int) -> int:
        return bisect_right(self.ends, lost)

    def struck(self, lost: int, damage: int) -> int:
        """Damage beyond what kills the model is wasted."""
        return min(lost + damage, self.ends[min(self.slain(lost), len(self.ends) - 1)])

    def spare(self, lost: int) -> int:
        """The wounds lost by a model that survives."""
        slain = self.slain(lost)
        return 0 if slain == len(self.ends) else lost - (self.ends[slain - 1] if slain else 0)

    def label(self, lost: int) -> str:
        if not lost:
            return "Unharmed"
        if lost >= self.ends[-1]:
            return "Destroyed"
        if len(self.ends) == 1:
            return f"{counted(self.ends[0] - lost, 'wound')} left"
        return f"{slain} slain" if (slain := self.slain(lost)) else "Wounded"

    def told(self, lost: int) -> str:
        spare = self.spare(lost) if len(self.ends) > 1 else 0
        parts = [self.label(lost).lower()] * bool(self.slain(lost) or not spare)
        return ", and ".join(parts + [f"a model loses {counted(spare, 'wound')}"] * bool(spare))


def track_of(cards: Iterable[Card]) -> Track:
    return Track([card.wounds_left for card in cards])


def suffer(play: Play, figures: Sequence[Figure], track: Track, lost: int, by: Unit | None = None) -> Procedure[None]:
    slain = track.slain(lost)
    for figure in figures[:slain]:
        yield from take_out(play, figure, by)
    if spare := track.spare(lost):
        with play.acting(play.campaign.unit_of(figures[slain].id).gang):
            play.tally("wounds", figures[slain], spare)


def shrug(card: Card) -> Procedure[Stage | None]:
    """The unit's roll to ignore a wound, if it has one."""
    usual = min((need for to in card.ruled("ignore") if (need := number_in(to))), default=0)
    need = yield from number("ignores-on", "It ignores a wound on (0 for never)", usual, 0, 6, quiet=True)
    return Stage("ignore", "Ignore", need, labels=("lost", "ignored")) if need else None


def not_ignored(stage: Stage | None, wounds: int) -> Procedure[int]:
    return wounds - (yield from each(wounds, stage.roll, 0)) if stage else wounds


def _takes(unit: Unit, wounds: int) -> str:
    return f"{unit.name} takes {counted(wounds, 'mortal wound')}"


def mortal_wounds(play: Play, unit: Unit, wounds: int, by: Unit | None = None) -> Procedure[None]:
    """No save is taken, and none is wasted."""
    figures = next_to_suffer(play, unit)
    kept = yield from not_ignored((yield from shrug(play.card(figures[0]))), wounds)
    track = track_of(map(play.card, figures))
    takes = _takes(unit, wounds)
    play.say(track.told(kept) if takes in play.titles else f"{takes}: {track.told(kept)}")
    yield from suffer(play, figures, track, kept, by)


def read_amount(text: str) -> str:
    """A number of wounds or attacks, which may be dice."""
    value = parse_value(text)
    low, high = (min(totals := value.dice.totals()), max(totals)) if value and value.dice else (0, 0)
    if not value or len(value.numbers) > 1 or low < 0 or not 1 <= high + value.numbers[0] <= 99:
        raise Refusal("Give a number from 1 to 99, or dice such as D3.")
    return str(value).rstrip('+"')


def mortal(play: Play, unit: Unit) -> Procedure[None]:
    still_fighting(play, unit)
    wounds = yield from Typed("wounds", f"Mortal wounds on {unit.name}", read_amount, "1", hint="A number, or dice.")
    rolled = yield from amount("roll", "Mortal wounds", wounds)
    play.title(_takes(unit, rolled))
    yield from mortal_wounds(play, unit, rolled)


def actions() -> list[Action]:
    steps = ("wounds", "roll", *MORTAL_STEPS)
    return [on_unit("mortal", "Take mortal wounds", mortal, steps, key="I", when=is_deployed, rule="Mortal wounds")]
