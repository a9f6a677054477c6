"""Telling which kind of roster a file is, and whether it is for this game."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from companion.core.errors import Refusal
from companion.core.names import fold
from companion.core.roster import FORMAT, Roster, roster_in, roster_text
from companion.core.ruleset import Ruleset
from companion.exchange import battlescribe, rows, yaktribe
from companion.exchange.files import (
    LARGEST,
    MOST_ELEMENTS,
    TOO_DEEP,
    TOO_MANY,
    about,
    check_depth,
    read_bytes,
    text_of,
    too_large,
)
from companion.exchange.foreign import label, shaped
from companion.exchange.selections import tree_of

KINDS = "BattleScribe or New Recruit (.ros, .rosz, .json), YakTribe (.json), or our own .csv or .json"
Games = Callable[[], Iterable[Ruleset]]


def read_roster(path: Path, game: Ruleset, others: Games) -> Roster:
    """The file's roster. `others` gives the installed games, for the refusal of one that is for another."""

    def check(game_id: str, system: str = "", system_id: str = "") -> None:
        def plays(known: Ruleset) -> bool:
            if not system:
                return fold(game_id) in ("", fold(known.id), fold(known.title))
            return bool(known.roster_systems and re.search(known.roster_systems, f"{system} {system_id}", re.I))

        if not plays(game):
            other = next(filter(plays, others()), None)
            named = system or (other.title if other else label(game_id, 60))
            advice = f"Start one for it with --game {other.id}." if other else "No installed game takes it."
            raise Refusal(f"It is a roster for {named}, and this campaign is {game.title}. {advice}")

    with about(path):
        roster = _read(read_bytes(path), path.suffix.lower(), game, check)
        check(roster.game, roster.system, roster.system_id)
        if not roster.gang.name:
            roster = msgspec.structs.replace(roster, gang=msgspec.structs.replace(roster.gang, name=label(path.stem)))
        return roster_in(roster_text(roster))


def _read(data: bytes, suffix: str, game: Ruleset, check: Callable[[str], None]) -> Roster:
    """The first bytes decide, since a .rosz may be plain XML and a download may have no extension."""
    if data.startswith(b"PK\3\4"):
        return battlescribe.read(tree_of(_unzipped(data)))
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]
    if suffix in (".csv", ".tsv"):
        return rows.read(text_of(data), game, check)
    if suffix == ".jsonl":
        raise Refusal("It is a campaign's log, not a roster. `companion copy FILE NAME` takes it in.")
    if suffix == ".toml":
        raise Refusal("A TOML file holds house rules, not a roster. `companion adopt` takes it in.")
    if start == b"<" or (suffix in (".ros", ".rosz", ".xml") and start != b"{"):
        return battlescribe.read(tree_of(data))
    if start == b"{" or suffix == ".json":
        return _from_json(text_of(data))
    if suffix in (".txt", ""):
        return rows.read(text_of(data), game, check)
    raise Refusal(f"It is not a roster file. These can be read: {KINDS}.")


def _unzipped(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [f for f in archive.infolist() if not f.is_dir() and not f.filename.startswith("__MACOSX/")]
            if any(file.filename.startswith("xl/") or file.filename == "content.xml" for file in files):
                raise Refusal("It is a workbook. Save the sheet as CSV UTF-8, and import that.")
            rosters = [file for file in files if file.filename.lower().endswith(".ros")] or files
            if len(rosters) != 1:
                raise Refusal(f"It is a zip of {len(rosters)} files, and a .rosz holds one roster.")
            if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal("It is packed in a way that BattleScribe does not use. Unpack it, and import the .ros.")
            with archive.open(rosters[0]) as file:
                unpacked = file.read(LARGEST + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise Refusal(f"The zip is damaged or locked: {label(error)}.") from None
    if len(unpacked) > LARGEST:
        raise too_large()
    return unpacked


def _from_json(text: str) -> Roster:
    if text.count("{") + text.count("[") > MOST_ELEMENTS:
        raise Refusal(TOO_MANY)
    try:
        data = msgspec.json.decode(text)
    except RecursionError:
        raise Refusal(TOO_DEEP) from None
    except msgspec.DecodeError as error:
        found = re.search(r"byte (\d+)", str(error))
        line = text.encode()[: int(found[1]) if found else None].count(b"\n") + 1
        raise Refusal(f"It is not valid JSON at line {line}: {label(error)}.") from None
    check_depth(data)
    keys = data if isinstance(data, dict) else {}
    if "format" in keys and "gang" in keys:
        if isinstance(keys["format"], int) and keys["format"] > FORMAT:
            raise Refusal(f"It is in format {keys['format']}, from a newer release. This one reads {FORMAT}.")
        return shaped(data, Roster, strict=False)
    if "roster" in keys:
        return battlescribe.read(keys["roster"])
    if "gang" in keys:
        return yaktribe.read(data)
    if "gangs" in keys:
        raise Refusal("It is what `companion show --json` prints. `companion export` writes a gang that imports.")
    raise Refusal(f'It is JSON with no "roster" or "gang" at the top. These can be read: {KINDS}.')
