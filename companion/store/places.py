"""Where campaigns and settings live, and what their files are called."""

import os
import re
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from companion.core.errors import Refusal
from companion.core.names import clean, fold, printable, unknown

SUFFIX = ".jsonl"
_APP = "table-companion"
_DEVICE = r"(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)"
# What Windows, macOS or Linux would refuse or hide, and the escape sign itself.
_UNSAFE = re.compile(rf'[<>:"/\\|?*%]|^\.|\.$|^(?={_DEVICE}).', re.IGNORECASE)


def _folder(kind: str) -> Path:
    if home := os.environ.get("COMPANION_HOME"):
        return Path(home).expanduser()
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")(_APP, appauthor=False))


def campaigns_folder(*, archived: bool = False) -> Path:
    return _folder("data") / ("archive" if archived else "campaigns")


def settings_file() -> Path:
    return _folder("config") / "settings.json"


def loose_dice_file() -> Path:
    """The log of dice that are rolled with no campaign open."""
    return _folder("data") / f"Free dice{SUFFIX}"


def name_of(path: Path) -> str:
    """Some of macOS's file systems keep an accent apart from its letter."""
    return normalize("NFC", printable(unquote(path.stem)))


def campaign_files(*, archived: bool = False) -> list[Path]:
    """Most recently played first. On a memory stick, macOS puts a hidden `._` file beside each."""
    files = (path for path in campaigns_folder(archived=archived).glob(f"[!.]*{SUFFIX}") if path.is_file())
    return sorted(files, key=lambda path: -path.stat().st_mtime)


def spelt_path(campaign: str, *, archived: bool = False) -> Path:
    """The file that a new campaign with this name or path would have."""
    if campaign.lower().endswith(SUFFIX):
        return Path(os.path.expanduser(campaign))
    if not (name := clean(campaign)):
        raise Refusal("A campaign needs a name.")
    return campaigns_folder(archived=archived) / (_UNSAFE.sub(lambda m: f"%{ord(m[0]):02X}", name) + SUFFIX)


def namesake(path: Path) -> Path:
    """The listed campaign that has this file's name, letter case and accents aside, or else the path itself."""
    for archived in (False, True):
        if path.parent == campaigns_folder(archived=archived):
            alike = [file for file in campaign_files(archived=archived) if fold(name_of(file)) == fold(name_of(path))]
            # The listing has the name as it is spelt on disk, which Windows and macOS would open in any case.
            return min(alike, key=lambda file: file.name != path.name, default=path)
    return path


def path_for(campaign: str, *, archived: bool = False) -> Path:
    """The file that a name or a path stands for, whether or not it exists."""
    path = spelt_path(campaign, archived=archived)
    return path if campaign.lower().endswith(SUFFIX) else namesake(path)


def existing(campaign: str, *, archived: bool = False) -> Path:
    path = path_for(campaign, archived=archived)
    if os.path.exists(path):
        return path
    if campaign.lower().endswith(SUFFIX):
        raise Refusal(f"There is no file {printable(campaign)}.")
    raise unknown("campaign", campaign, [name_of(path) for path in campaign_files(archived=archived)])
