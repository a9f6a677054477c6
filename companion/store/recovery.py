"""A copy of a damaged log that holds everything still readable."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from companion.core.errors import Impossible, Refusal
from companion.core.events import evolve
from companion.core.names import counted
from companion.core.records import FORMAT, LOST, Entry, Header, decode
from companion.core.state import Campaign
from companion.core.timeline import Timeline
from companion.store import disk, logfile
from companion.store.places import SUFFIX

_LONGEST_GAP = 100_000


class Recovered(NamedTuple):
    path: Path
    kept: int
    lost: int
    set_aside: int

    def __str__(self) -> str:
        return (
            f"Recovered {counted(self.kept, 'entry', 'entries')} to {self.path}. {self.lost} could not be read, "
            f"and {self.set_aside} that depended on them stand in the log, set aside."
        )


def _readable(lines: list[bytes]) -> Timeline:
    timeline = Timeline()
    for line in lines:
        try:
            record = decode(line)
            if isinstance(record, Entry):
                # A lost entry keeps its number, so that the ids of the others stay right.
                for n in range(timeline.next_n, record.n if record.n - timeline.next_n < _LONGEST_GAP else 0):
                    timeline.add(Entry(n=n, verb=LOST, title="This entry could not be read", status="struck"))
            timeline.add(record)
        except (*logfile.UNREADABLE, Refusal):
            continue
    return timeline


def recover(path: Path, game: str = "") -> Recovered:
    """Write the copy beside the log, which is left as it is. `game` stands in for a header that is lost."""
    with disk.explained(f"Cannot read {path}"):
        lines = path.read_bytes().split(b"\n")
    try:
        header = logfile.read_header(path)
    except logfile.Damaged:
        if not game:
            raise Refusal(f"The first line of {path} is lost, so say which game it is, with --game.") from None
        header = Header(format=FORMAT, game=game)
    timeline, campaign, entries, set_aside = _readable(lines), Campaign(), [], 0
    for entry in timeline.entries:
        if entry.n in timeline.undone:
            entry = replace(entry, status="struck")
        try:
            campaign = campaign if entry.status else evolve(campaign, entry.events)
        except Impossible as error:
            entry, set_aside = replace(entry, status="aside", why=str(error)), set_aside + 1
        # What an entry read may have been changed by one that is lost.
        entries.append(replace(entry, changes=(), reads=None, reran=()))
    records = [replace(header, recovered=len(entries)), *sorted(entries, key=lambda entry: entry.n)]
    names = (f"{path.stem} recovered{f' {copy}' if copy > 1 else ''}{SUFFIX}" for copy in range(1, 10_000))
    copy = next(path.with_name(name) for name in names if not path.with_name(name).exists())
    logfile.create(copy, b"".join(logfile.encode(record) + b"\n" for record in records))
    lost = sum(entry.verb == LOST for entry in entries)
    return Recovered(copy, len(entries) - lost, lost, set_aside)
