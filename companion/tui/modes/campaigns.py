"""Opening, copying, archiving and recovering campaigns."""

from datetime import date
from functools import partial
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.ruleset import Ruleset
from companion.store import logfile, recovery, shelf
from companion.store.places import SUFFIX, campaign_files, name_of
from companion.tui.desk import Desk
from companion.tui.modes.files import FilePicker
from companion.tui.modes.mode import Question
from companion.tui.modes.new_campaign import choose_game, new_campaign
from companion.tui.modes.picker import Item, Picker
from companion.tui.modes.yes_or_no import confirming


def _open(desk: Desk, path: Path) -> None:
    desk.open(path)
    desk.tell(f"Opened {name_of(path)}.")


def _about(path: Path) -> str:
    try:
        game = logfile.read_header(path).game
    except Refusal:
        game = "unreadable"
    return f"{game:<13} last played {date.fromtimestamp(path.stat().st_mtime)}"


def choose_campaign(desk: Desk) -> None:
    items = [
        Item(name_of(path), partial(_open, desk, path), _about(path), value=str(path)) for path in campaign_files()
    ]
    items += [
        Item("Start a new campaign", partial(new_campaign, desk)),
        Item(
            "Open a log file", lambda: desk.push(FilePicker(desk, "Open which log?", (SUFFIX,), partial(_open, desk)))
        ),
    ]
    items += [
        Item(name_of(path), partial(_restore, desk, path), "archived: Enter brings it back")
        for path in campaign_files(archived=True)
    ]

    def manage() -> None:
        if not (picker.current and picker.current.value):
            desk.push(picker)
            raise Refusal("Select a campaign first.")
        _manage(desk, Path(picker.current.value))

    picker = Picker(desk, "Campaigns", items)
    picker.extra["tab"] = "rename, copy or archive", manage
    desk.push(picker)


def _restore(desk: Desk, path: Path) -> None:
    _open(desk, shelf.restore(path))


def _manage(desk: Desk, path: Path) -> None:
    name, is_open = name_of(path), path.absolute() == desk.session.log.path.absolute()

    def rename(text: str) -> None:
        renamed = shelf.rename(path, text)
        if is_open:
            desk.open(renamed)
        desk.tell(f"{name} is now {name_of(renamed)}.")

    def copy(text: str) -> None:
        desk.tell(f"Copied to {name_of(shelf.copy(path, text))}.")
        # The copy is now the newest file, which the next start would take for the one last played.
        desk.keep_place(afresh=True)

    def archive() -> None:
        shelf.archive(path)
        if is_open:
            desk.close()
        desk.tell(f"{name} is archived. The list of campaigns brings it back.")

    items = [
        Item("Rename", lambda: desk.push(Question(desk, "Its new name", rename))),
        Item("Copy", lambda: desk.push(Question(desk, "The copy's name", copy))),
        Item("Archive", archive),
    ]
    desk.push(Picker(desk, name, items, numbered=True))


def offer_recovery(desk: Desk, damage: logfile.Damaged) -> None:
    def recover(game: Ruleset | None = None) -> None:
        recovered = recovery.recover(damage.path, game.id if game else "")
        desk.open(recovered.path)
        desk.tell(str(recovered))

    def accept() -> None:
        try:
            logfile.read_header(damage.path)
        except logfile.Damaged:
            return choose_game(desk, "Which game was it?", recover)
        recover()

    desk.message = []
    desk.push(confirming(desk, str(damage), "Open a recovered copy of all that can be read", accept))
