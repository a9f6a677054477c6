"""The lines of a campaign's log."""

from typing import Literal

import msgspec

from companion.core.events import Event
from companion.core.state import Data, Id
from companion.core.steps import Answer

FORMAT = 2
LOST = "lost"


class Header(Data, frozen=True, kw_only=True, tag_field="is", tag="campaign"):
    """The first line. In a recovered copy, undo stops at entry `recovered`."""

    format: int
    game: str
    at: str = ""
    recovered: int = 0


class Entry(Data, frozen=True, kw_only=True, tag_field="is", tag="entry"):
    """One thing that a player did: the action, its answers, and the events that followed.

    A correction is an entry too. It names the entry that it `corrects`, and `changes` holds the new
    version of each entry that it altered. A forgotten action is placed `before` another. `spare`
    answers were needed once, and may be again. `why` says why the entry was set aside.
    `reads` is what its rule read of the campaign. That no longer holds for those that a correction `reran`.
    """

    n: int
    at: str = ""
    verb: str
    gang: Id = ""
    title: str
    said: tuple[str, ...] = ()
    answers: tuple[Answer, ...] = ()
    events: tuple[Event, ...] = ()
    allowed: tuple[str, ...] = ()
    spare: tuple[Answer, ...] = ()
    status: Literal["", "struck", "aside"] = ""
    why: str = ""
    before: int = 0
    corrects: int = 0
    changes: "tuple[Entry, ...]" = ()
    reads: dict[Id, int] | None = None
    reran: tuple[int, ...] = ()

    @property
    def rolls(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.dice]

    @property
    def text(self) -> str:
        """The entry on one line."""
        dice = "  ".join(roll_text(answer, place) for place, answer in enumerate(self.rolls))
        parts = [self.title, dice, "; ".join(self.said)]
        if self.allowed:
            parts.append(f"allowed anyway: {' '.join(self.allowed)}")
        return " \u00b7 ".join(filter(None, parts))


class Undo(Data, frozen=True, kw_only=True, tag_field="is", tag="undo"):
    target: int
    at: str = ""


class Redo(Data, frozen=True, kw_only=True, tag_field="is", tag="redo"):
    target: int
    at: str = ""


Record = Entry | Undo | Redo
decode = msgspec.json.Decoder(Record).decode


def roll_parts(answer: Answer, place: int = 0) -> tuple[str, str]:
    """What stands before a roll's faces in the log, and what stands after them. `place` is among its entry's rolls."""
    modifier = sum(by for _, by in answer.mods)
    after = [f"{modifier:+}" if modifier else "", f"needs {answer.need}" if answer.need else ""]
    if answer.by == "count":
        after.insert(0, f"{answer.keys[0]} of {answer.dice.partition(' ')[0]} (a count)")
    return "" if answer.step in ("roll", "faces") and not place else answer.step.removesuffix("-roll"), " ".join(
        filter(None, after)
    )


def roll_text(answer: Answer, place: int = 0) -> str:
    before, after = roll_parts(answer, place)
    return " ".join(filter(None, (before, "".join(f"[{face}]" for face in answer.faces), after)))
