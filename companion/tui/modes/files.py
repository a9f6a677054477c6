"""Picking files: rosters and house rules in, and sheets out."""

import os
import re
import unicodedata
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from companion.core.names import fold, printable
from companion.tui import acting
from companion.tui.desk import Desk
from companion.tui.keymap import Hint
from companion.tui.modes.mode import Question
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.yes_or_no import confirming

_MOST_FILES = 500


def typed_path(text: str) -> Path:
    """A path as it is typed, pasted or dropped on the terminal."""
    text = text.strip().strip("\"'")
    return Path(os.path.expanduser(re.sub(r"\\(.)", r"\1", text) if os.sep == "/" else text))


def _plain(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).casefold()


class FilePicker(Picker):
    """The list is of the folder that has been typed so far."""

    def __init__(self, desk: Desk, ask: str, suffixes: Collection[str], choose: Callable[[Path], object]) -> None:
        super().__init__(
            desk, ask, [], hint=f"In {printable(str(Path.cwd()))}. Type or paste a path; ~/ is your home folder."
        )
        self.suffixes, self.choose = suffixes, choose

    def frees(self, key: str) -> bool:
        return False

    def matching(self, text: str) -> list[Item]:
        path = typed_path(text)
        folder, start = (path, "") if not text or text.endswith(("/", os.sep)) else (path.parent, path.name)
        try:
            found = [
                p for p in sorted(folder.iterdir()) if _plain(start) in _plain(p.name) and (start or p.name[0] != ".")
            ]
            # Unlike Path's, these tests do not raise for a protected entry.
            files = [p for p in found if os.path.isfile(p) and (p.suffix.lower() in self.suffixes or p.name == start)]
            folders = [p for p in found if os.path.isdir(p)] + [folder.absolute().parent] * (not start)
        except (OSError, ValueError):
            return []
        items = [Item(p.name, partial(self.choose, p)) for p in sorted(files, key=lambda p: p.name != start)]
        names = [f"{p.name}/" if p in found else "../" for p in folders]
        items += [Item(name, lambda: None, value=str(p)) for name, p in zip(names, folders, strict=True)]
        return items[:_MOST_FILES]

    def pick(self, item: Item) -> None:
        if not item.value:
            return super().pick(item)
        self.editor.set(item.value.rstrip(os.sep) + os.sep)
        self.cursor = 0

    def own_hints(self) -> list[Hint]:
        return [("enter", "open"), ("down", "next")]


def import_roster(desk: Desk) -> None:
    from companion.session.imports import SUFFIXES, import_request

    desk.push(
        FilePicker(
            desk, "Import which roster?", SUFFIXES, lambda path: acting.begin(desk, import_request(desk.session, path))
        )
    )


def adopt(desk: Desk) -> None:
    from companion.session.house import adopt_request

    desk.push(
        FilePicker(
            desk, "Adopt which file?", (".toml",), lambda path: acting.begin(desk, adopt_request(desk.session, path))
        )
    )


def export(desk: Desk) -> None:
    from companion.session import exports

    def write(path: Path, overwrite: bool = False) -> None:
        if path.exists() and not overwrite:
            return desk.push(confirming(desk, f"{path} is already there.", "Replace it", partial(write, path, True)))
        desk.tell(exports.export(desk.session, desk.gang_id, path, overwrite=overwrite))

    def name_it(suffix: str) -> None:
        name = desk.gang.name if desk.gang and suffix not in (".md", ".jsonl") else desk.session.name
        usual = fold(name).replace(" ", "-").replace("/", "-") + suffix

        def submit(text: str) -> None:
            path = typed_path(text or usual)
            path = path / usual if path.is_dir() else path
            write((path if path.suffix.lower() in exports.FORMATS else path.with_name(path.name + suffix)).absolute())

        desk.push(Question(desk, "Save as", submit, usual, f"In {Path.cwd()}, unless you give a folder."))

    desk.push(
        Picker(
            desk,
            "Export",
            [Item(suffix, partial(name_it, suffix), text, (text,)) for suffix, text in exports.FORMATS.items()],
        )
    )
