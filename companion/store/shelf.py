"""Copying, renaming and archiving whole campaigns."""

import errno
from pathlib import Path

from companion.core.errors import Refusal
from companion.store import disk, logfile
from companion.store.places import campaigns_folder, name_of, namesake, path_for, spelt_path


def copy(path: Path, name: str) -> Path:
    target = path_for(name)
    with disk.explained(f"Cannot read {path}"):
        lines = path.read_bytes()
    logfile.create(target, lines)
    return target


def _move(path: Path, target: Path) -> Path:
    """A campaign may take its own name in another letter case."""
    with disk.locked(path):
        if (taken := namesake(target)).exists() and not taken.samefile(path):
            raise Refusal(f'There is already a campaign called "{name_of(taken)}" in {target.parent}.')
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            disk.replace(path, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # It is on another drive, such as a memory stick.
            disk.write_whole(target, path.read_bytes())
            path.unlink()
    return target


def rename(path: Path, name: str) -> Path:
    return _move(path, spelt_path(name))


def archive(path: Path) -> Path:
    """Put a campaign out of the list. Nothing is deleted."""
    return _move(path, campaigns_folder(archived=True) / path.name)


def restore(path: Path) -> Path:
    return _move(path, campaigns_folder() / path.name)
