"""What the app remembers between runs."""

import os
from pathlib import Path

import msgspec

from companion.core.errors import Refusal
from companion.store import disk
from companion.store.places import campaign_files, settings_file


class Settings(msgspec.Struct, omit_defaults=True):
    """`keys` maps a command or a verb to its keys, with spaces between them."""

    campaign: str = ""
    gang: str = ""
    theme: str = "dark"
    app_rolls: bool = False
    keys: dict[str, str] = {}

    def __post_init__(self) -> None:
        self.theme = self.theme.strip().lower()


def load() -> Settings:
    path = settings_file()
    try:
        text = path.read_text("utf-8-sig") if path.exists() else ""
        return msgspec.json.decode(text.strip() or "{}", type=Settings)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise Refusal(f"The settings in {path} cannot be read, so the usual ones apply: {error}") from None


def save(settings: Settings) -> None:
    with disk.explained("The settings were not saved"):
        disk.write_whole(settings_file(), msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def last_campaign(settings: Settings) -> Path | None:
    """The one that the app had open, unless another has been played since, as by a script."""
    newest, remembered = next(iter(campaign_files()), None), Path(settings.campaign)
    if not os.path.isfile(remembered):
        return newest
    left = max(remembered.stat().st_mtime, settings_file().stat().st_mtime)
    return newest if newest and newest.stat().st_mtime > left else remembered
