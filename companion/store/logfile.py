"""A campaign's log on disk: JSON Lines, append only."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import msgspec

from companion.core.errors import Refusal
from companion.core.records import FORMAT, Header, Record, decode
from companion.core.timeline import Broken, Timeline
from companion.store import disk

encode = msgspec.json.Encoder().encode
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Damaged(Refusal):
    """A line in the middle of the log cannot be used. The file is left as it is."""

    def __init__(self, path: Path, line: int, cause: object) -> None:
        super().__init__(f"{path} is damaged at line {line}: {str(cause).rstrip('.')}. The file has not been changed.")
        self.path, self.line = path, line


class _Version(msgspec.Struct):
    format: int


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _header(path: Path, file: BinaryIO) -> tuple[Header, bytes]:
    """The first line that is not blank, decoded and as it stands."""
    lines = ((number, line) for number, line in enumerate(file, 1) if line.removeprefix(codecs.BOM_UTF8).strip())
    number, line = next(lines, (1, b""))
    text = line.removeprefix(codecs.BOM_UTF8)
    try:
        version = msgspec.json.decode(text, type=_Version).format
        if version > FORMAT:
            raise Refusal(f"{path} is in format {version}, from a newer release. This one reads up to {FORMAT}.")
        return msgspec.json.decode(text, type=Header), line
    except UNREADABLE as error:
        raise Damaged(path, number, f"this is not the header of a campaign log in UTF-8 ({error})") from None


def read_header(path: Path) -> Header:
    with disk.explained(f"Cannot read {path}"), path.open("rb") as file:
        return _header(path, file)[0]


def create(path: Path, lines: bytes) -> None:
    """Write a new log. One that is already there is never replaced."""
    with disk.locked(path):
        if path.exists():
            raise Refusal(f"There is already a campaign at {path}.")
        disk.write_whole(path, lines)


def start(path: Path, game: str) -> None:
    create(path, encode(Header(format=FORMAT, game=game, at=now())) + b"\n")


class LogFile:
    """Readers take no lock and change nothing. `torn` is an unfinished last line, which they pass over."""

    header: Header
    timeline: Timeline

    def __init__(self, path: Path) -> None:
        self.path = path
        self.torn = b""
        self._read, self._last = 0, b""
        self._seen: tuple[int, int] | None = None
        self.refresh()
        self._noticed: tuple[int, int] | None = self._seen

    @property
    def torn_file(self) -> Path:
        return self.path.with_name(f"{self.path.name}.torn")

    def _stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def changed(self) -> bool:
        """Whether the file has changed since this was last asked. Each change, even its loss, counts once."""
        try:
            stamp = self._stamp()
        except OSError:
            stamp = None
        noticed, self._noticed = self._noticed, stamp
        return stamp not in (noticed, self._seen)

    def refresh(self) -> bool:
        """Take in what others have written. True if the file has changed."""
        with disk.explained(f"Cannot read {self.path}"):
            if (stamp := self._stamp()) == self._seen:
                return False
            grown, self._seen = self._seen is not None and stamp[0] > self._seen[0], None
            with self.path.open("rb") as file:
                file.seek(self._read - len(self._last))
                if not (grown and file.read(len(self._last)) == self._last):
                    # It was edited or replaced, not added to.
                    self._read = file.seek(0)
                self._take(file)
        self._seen = stamp
        return True

    def _take(self, file: BinaryIO) -> None:
        """Read on to the end. If that meets damage, the timeline that an open window shows stays sound."""
        last, self.torn = self._last, b""
        if self._read:
            timeline = self.timeline
        else:
            header, last = _header(self.path, file)
            timeline = Timeline(header.recovered)
        for line in file:
            try:
                timeline.add(decode(line), line)
            except (*UNREADABLE, Refusal) as error:
                if line.strip():
                    start = file.tell() - len(line)
                    # A writer may be finishing a line that has no end yet, so nothing past it is read.
                    rest = file.read() if line.endswith(b"\n") else b""
                    if isinstance(error, msgspec.ValidationError | Refusal) or rest.strip():
                        self._fold(timeline)
                        raise Damaged(self.path, self._line_at(start), error) from None
                    self.torn = line + rest
                    break
            last = line
        self._fold(timeline)
        if not self._read:
            self.header, self.timeline = header, timeline
        self._read, self._last = file.tell() - len(self.torn), last

    def _fold(self, timeline: Timeline) -> None:
        try:
            timeline.campaign  # noqa: B018
        except Broken as error:
            timeline.drop_from(error.n)
            data = self.path.read_bytes()
            raise Damaged(self.path, self._line_at(data.rfind(b'"n":%d,' % error.n)), error) from None

    def _line_at(self, offset: int) -> int:
        return self.path.read_bytes()[:offset].count(b"\n") + 1

    @contextmanager
    def writing(self) -> Iterator[bool]:
        """Hold the lock, with the timeline up to date. Gives True if others have written meanwhile."""
        with disk.locked(self.path):
            yield self.refresh()

    def mend(self) -> None:
        """Move a torn last line to the side file. Only for the holder of the lock."""
        if self.torn:
            disk.append(self.torn_file, self.torn.rstrip(b"\n") + b"\n")
            os.truncate(self.path, self._read)
            self.torn, self._seen = b"", self._stamp()

    def append(self, record: Record) -> Record:
        """Save a record, and only then show it. Only for the holder of the lock."""
        line = encode(msgspec.structs.replace(record, at=now()))
        # Constructors do not validate, and a line that cannot be read back must never be written.
        saved: Record = decode(line)
        self.mend()
        data = (b"" if self._last.endswith(b"\n") else b"\n") + line + b"\n"
        disk.append(self.path, data)
        self.timeline.add(saved, line)
        self._read, self._last = self._read + len(data), data
        self._seen = self._stamp()
        return saved
