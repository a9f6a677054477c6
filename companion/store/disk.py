"""Writing to disk so that what is confirmed stays written."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.core.errors import Refusal

_PATIENCE = 10
_PAUSES = (0.01, 0.05, 0.2) if sys.platform == "win32" else ()


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Turn a full disk, a read-only folder and the like into a refusal that starts with these words."""
    try:
        yield
    except OSError as error:
        in_use = " Is it open in another program?" * (sys.platform == "win32" and isinstance(error, PermissionError))
        raise Refusal(f"{what}: {str(error.strerror or error).rstrip('.')}.{in_use}") from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the side file that writers of this path take turns by."""
    from filelock import FileLock, Timeout

    with explained(f"Nothing was saved to {path}"):
        try:
            with FileLock(path.with_name(f"{path.name}.lock"), timeout=_PATIENCE, poll_interval=0.005):
                yield
        except Timeout:
            raise Refusal(f"Nothing was saved: another program has held {path} for {_PATIENCE} s.") from None


def append(path: Path, data: bytes) -> None:
    """Add to a file and sync it. A write that fails is cut back."""
    with path.open("ab", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise


def replace(source: Path, target: Path) -> None:
    """Windows refuses while either file is open, as it is for a moment in a virus scanner or another window."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    os.replace(source, target)


def write_whole(path: Path, data: bytes) -> None:
    """Make or replace a file in one step, so that it is never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        draft.unlink(missing_ok=True)
        append(draft, data)
        replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    # The file is written. Windows, and some shared and removable drives, cannot sync its folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
