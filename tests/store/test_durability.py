import errno
import os
import subprocess
import sys
import time
from random import Random

import pytest
from msgspec.structs import replace

from companion.core.errors import Refusal
from companion.core.run import Hand, Request
from companion.session.script import perform
from companion.session.session import Overtaken, Session
from companion.store import places, recovery, shelf
from companion.store.logfile import Damaged, LogFile

CULT = ("gang Ash type=helot", "recruit Voss type=demagogue", "recruit Zoë type=ganger", "note ☠ two")
COMMAND = [sys.executable, "-c", "from companion.cli import main; main()"]


def titles(path):
    return [entry.title for entry in LogFile(path).timeline.entries]


def test_the_log_cut_at_every_byte_of_its_last_entries_loses_no_whole_entry(table):
    path = table("necromunda", *CULT).path
    whole, expected = path.read_bytes(), titles(path)
    ends = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    for size in range(ends[-3], len(whole) + 1):
        path.write_bytes(whole[:size])
        session, kept = Session(path), sum(end <= size for end in ends) - 1
        torn = size not in ends and size - 1 not in ends
        assert bool(session.mend()) == torn
        perform(session, "note after", max)
        assert titles(path) == [*expected[:kept], "Note: after"]
        if torn:
            assert session.log.torn_file.read_bytes().endswith(whole[ends[kept] + 1 : size] + b"\n")


def test_a_writer_killed_at_random_moments_loses_nothing_that_it_confirmed(table):
    path, rng, confirmed = table("necromunda").path, Random(3), []
    for attempt in range(8):
        lines = [f"note {attempt}-{n}" for n in range(2000)]
        with subprocess.Popen([*COMMAND, "do", str(path), *lines], stdout=subprocess.PIPE) as writer:
            told = writer.stdout.readline()
            time.sleep(rng.random() * 0.05)
            writer.kill()
            told += writer.stdout.read()
        confirmed += [line.split("  ")[1].strip() for line in told.decode().split("\n")[:-1]]
        assert set(confirmed) <= set(titles(path))
    assert len(confirmed) >= 8


def test_writers_at_once_neither_corrupt_nor_overwrite(table):
    path = table("necromunda", "gang Ash type=helot").path
    command = [*COMMAND, "do", str(path), *["set Ash credits=+1"] * 60]
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert Session(path).campaign.gangs["1.gang"].count("credits") == 1180


def test_an_answered_action_is_saved_after_another_writers_unless_that_changes_it(table):
    played = table("necromunda", *CULT)
    window = Session(played.path)
    request = Request("recruit", "1.gang", {"type": ["ganger"], "name": ["Nix"], "gear": ["autogun"]})
    seen, result = window.campaign, window.attempt(request, Hand())
    played.do("note meanwhile")
    assert window.commit(result, seen).n == 6
    assert [item.name for item in window.campaign.units["6.unit"].gear] == ["Autogun"]

    seen, result = (
        window.campaign,
        window.attempt(Request("buy", "1.gang", {"unit": ["Nix"], "item": ["mesh"]}), Hand()),
    )
    played.do("injury Nix roll=6,6")
    with pytest.raises(Overtaken):
        window.commit(result, seen)
    assert window.campaign == played.campaign


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n \n" + data.replace(b"\n", b"\n\n"),
        lambda data: data.rstrip(),
    ],
)
def test_a_log_that_went_through_an_editor_opens_and_goes_on(table, resave):
    played = table("necromunda", *CULT)
    before = played.campaign
    played.path.write_bytes(resave(played.path.read_bytes()))
    assert Session(played.path).campaign == before
    played.do("set Voss xp=1")
    assert len(titles(played.path)) == 5


def test_a_newer_format_is_refused_untouched(table):
    path = table("necromunda", *CULT).path
    path.write_bytes(newer := path.read_bytes().replace(b'"format":2', b'"format":3,"more":true'))
    with pytest.raises(Refusal, match="newer release"):
        Session(path)
    assert path.read_bytes() == newer


@pytest.mark.parametrize("damage", [b'{"is":"ent', b"\xff\xfe", b'{"is":"entry","n":"x"}', b"[" * 9999, None])
def test_damage_in_the_middle_is_reported_by_line_and_the_rest_recovered(table, damage):
    path = table("necromunda", *CULT, "buy Zoë item=mesh", "buy Voss item=flak").path
    lines = path.read_bytes().split(b"\n")
    lines[3:4] = [damage] if damage else []
    path.write_bytes(damaged := b"\n".join(lines))
    with pytest.raises(Damaged, match="line 4"):
        Session(path)
    recovered = recovery.recover(path)
    assert (path.read_bytes(), recovered.lost, recovered.set_aside) == (damaged, 1, 1)
    copy = Session(recovered.path)
    assert [item.name for item in copy.campaign.units["2.unit"].gear] == ["Flak armour"]
    perform(copy, "insert 3 recruit Zoë type=ganger", max)
    assert [item.name for item in copy.campaign.units["3.unit"].gear] == ["Mesh armour"]


def test_a_full_disk_is_explained_and_nothing_is_shown_as_saved(table, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    played = table("necromunda", *CULT)
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        assert "No space left on device" in played.refused("set Voss xp=9")
    assert played.unit("Voss")["counters"]["xp"] == 0
    assert played.do("set Voss xp=1").startswith("5 ")


def test_a_folder_that_cannot_be_written_to_is_explained(table):
    played = table("necromunda", *CULT)
    lock = played.path.with_name(played.path.name + ".lock")
    lock.unlink(missing_ok=True)
    lock.mkdir()
    assert "Nothing was saved" in played.refused("note hello")


def test_a_bug_in_a_rule_leaves_the_log_usable(table, monkeypatch):
    played = table("necromunda", *CULT)
    actions = played.session.actions
    monkeypatch.setitem(actions, "note", replace(actions["note"], run=lambda play: 1 / 0))
    with pytest.raises(Refusal, match="met a bug, and nothing was changed"):
        played.do("note hello")
    assert played.do("set Voss xp=1").startswith("5 ")


@pytest.mark.parametrize("name", ["../up", "a/b\\c", "CON", "nul.txt", ".hidden", "50% [/] ☠?", "end."])
def test_any_name_makes_a_safe_file(name):
    path = places.path_for(name)
    Session.start(path, "necromunda")
    assert (path.parent, places.name_of(places.existing(name.upper()))) == (places.campaigns_folder(), name)
    assert not set(path.name) & set('<>:"/\\|?*')


def test_no_campaign_is_ever_replaced(table):
    first, second = table("necromunda", *CULT).path, table("40k").path
    for attempt in (
        lambda: Session.start(first, "40k"),
        lambda: shelf.copy(second, "TEST 0"),
        lambda: shelf.rename(second, "test 0"),
    ):
        with pytest.raises(Refusal, match="already a campaign"):
            attempt()
    archived = shelf.archive(first)
    assert places.campaign_files() == [second]
    assert len(titles(shelf.restore(archived))) == 4
