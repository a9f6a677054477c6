"""Long work, done a stretch between repaints, with a bar and a way out."""

from collections.abc import Callable

from companion.tui.desk import Desk
from companion.tui.keymap import Hint
from companion.tui.log_reading import Survey
from companion.tui.modes.mode import Mode
from companion.tui.text import Line, Span, bar, cells


class Progress(Mode):
    """`go_on` is called after the next repaint, unless the player has cancelled."""

    def __init__(self, desk: Desk, doing: str, share: float, go_on: Callable[[], object]) -> None:
        super().__init__(desk)
        self.doing, self.share, self.go_on = doing, share, go_on
        desk.later(self._resume)

    def _resume(self) -> None:
        if self in self.desk.modes:
            self.close()
            self.go_on()

    def key(self, key: str) -> None:
        if key == "escape":
            self.close()

    def dock(self, width: int, height: int) -> list[Line]:
        text = f"{self.doing} {self.share:>4.0%} "
        return [[Span(text, "title"), Span(bar(self.share, width - cells(text)), "bar")]]

    def hints(self) -> list[Hint]:
        return [("escape", "cancel")]


def surveyed(desk: Desk, then: Callable[[Survey], object]) -> None:
    """Go on once the survey of the log is up to date."""
    timeline = desk.session.timeline
    survey = desk.log.survey = desk.log.survey or Survey(timeline)
    if (share := survey.advance(timeline)) < 1:
        return desk.push(Progress(desk, "Reading the log", share, lambda: surveyed(desk, then)))
    then(survey)
