"""Campaign files and settings, as Windows and macOS keep them."""

import errno
import os
import stat
import sys
import threading
from unicodedata import normalize

import pytest

from companion.core.errors import Refusal
from companion.session.session import Session
from companion.store import disk, places, settings, shelf

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="Only Windows keeps an open file from being replaced.")


def started(name):
    return Session.start(places.path_for(name), "40k").log.path


def names(archived=False):
    return [places.name_of(path) for path in places.campaign_files(archived=archived)]


@pytest.mark.parametrize(
    ("name", "file"),
    [("aux", "%61ux"), ("con .x", "%63on .x"), ("CONIN$", "%43ONIN$"), ("COM¹", "%43OM¹"), ("Conclave", "Conclave")],
)
def test_no_campaign_is_named_as_a_windows_device(name, file):
    assert (started(name).stem, names()) == (file, [name])


def test_a_name_whose_accents_are_stored_apart_is_the_same_name():
    path = started("Zoë")
    path.rename(path.with_name(normalize("NFD", path.name)))
    assert names() == [places.name_of(places.existing("Zoë"))] == ["Zoë"]


def test_the_files_that_macos_leaves_on_a_stick_are_not_campaigns():
    started("Sump").with_name("._Sump.jsonl").write_bytes(b"\0\5\26\7")
    assert names() == ["Sump"]


def test_a_rename_may_change_only_the_letter_case_or_an_accent():
    path = shelf.rename(started("zoe"), "Zoe")
    assert names() == ["Zoe"]
    shelf.rename(path, "Zoë")
    assert names() == ["Zoë"]


def test_a_campaign_is_not_restored_beside_its_namesake():
    archived = shelf.archive(started("Sump"))
    started("SUMP")
    with pytest.raises(Refusal, match='already a campaign called "SUMP"'):
        shelf.restore(archived)
    assert (names(), names(archived=True)) == (["SUMP"], ["Sump"])


def test_a_campaign_moves_in_from_another_drive(tmp_path, monkeypatch):
    path, replace = started(str(tmp_path / "stick" / "Night.jsonl")), os.replace
    lines = path.read_bytes()

    def within_a_drive(source, target):
        if source.parent != target.parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        replace(source, target)

    monkeypatch.setattr(os, "replace", within_a_drive)
    assert (shelf.archive(path).read_bytes(), path.exists()) == (lines, False)


def test_a_drive_that_cannot_sync_a_folder_still_saves(monkeypatch):
    def files_only(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", files_only)
    started("Sump")
    assert names() == ["Sump"]


@on_windows
def test_a_file_that_is_open_for_a_moment_is_waited_for(tmp_path):
    (path := tmp_path / "gang.csv").write_bytes(b"old")
    threading.Timer(0.03, path.open("rb").close).start()
    disk.write_whole(path, b"new")
    assert path.read_bytes() == b"new"


@on_windows
def test_a_file_that_stays_open_is_kept_and_the_cause_is_named(tmp_path):
    (path := tmp_path / "gang.csv").write_bytes(b"old")
    with path.open("rb"), pytest.raises(Refusal, match="open in another program"), disk.explained("Cannot write"):
        disk.write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("saved", "theme"), [(b"", "dark"), (b'\xef\xbb\xbf{\r\n"theme": "Light "}\r\n', "light")])
def test_settings_edited_by_hand(home, saved, theme):
    home.mkdir()
    places.settings_file().write_bytes(saved)
    assert settings.load().theme == theme


def test_a_remembered_campaign_that_is_out_of_reach_is_passed_over():
    path = started("Sump")
    assert settings.last_campaign(settings.Settings(campaign="x" * 5000)) == path
