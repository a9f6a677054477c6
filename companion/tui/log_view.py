"""Which entries the dice log shows, and which of them is selected."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.core.records import Entry
from companion.core.timeline import Timeline

if TYPE_CHECKING:
    from companion.tui.log_reading import Filtered, Survey


class LogView:
    """`cursor` counts the rows that are shown. With none, it follows the latest."""

    def __init__(self) -> None:
        self.cursor: int | None = None
        self.top = 0
        self.filtered: Filtered | None = None
        self.survey: Survey | None = None

    def show_all(self) -> None:
        """The selected entry stays selected, now among its neighbours."""
        if self.filtered and self.cursor is not None and (places := self.filtered.places):
            self.cursor = places[min(self.cursor, len(places) - 1)]
        self.filtered = None

    def places(self, timeline: Timeline) -> Sequence[int]:
        """Each row's place in the timeline."""
        if not self.filtered:
            return range(len(timeline.entries))
        self.filtered.follow(timeline)
        return self.filtered.places

    def row(self, timeline: Timeline) -> int:
        last = len(self.places(timeline)) - 1
        return last if self.cursor is None else min(self.cursor, last)

    def selected(self, timeline: Timeline) -> Entry | None:
        places = self.places(timeline)
        return timeline.entries[places[self.row(timeline)]] if places else None

    def move(self, timeline: Timeline, by: int) -> None:
        row, last = max(self.row(timeline) + by, 0), len(self.places(timeline)) - 1
        self.cursor = row if row < last else None
