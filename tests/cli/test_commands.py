import json
import os
import subprocess
import sys

import pytest
from click.shell_completion import get_completion_class
from click.testing import CliRunner

from companion import __version__
from companion.cli.group import companion
from companion.session.games import every_game

COMMAND = [sys.executable, "-c", "from companion.cli import main; main()"]


def call(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(companion, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


@pytest.fixture
def sump():
    call("new", "Sump", "--game", "necromunda")
    call("do", "Sump", "gang Ash type=helot", "recruit Grub type=ganger gear=autogun")
    return "Sump"


def test_do_stops_at_the_first_refusal_and_says_which_line(sump):
    assert "Line 2, `buy Zed item=mesh`" in call("do", sump, "note one", "buy Zed item=mesh", "note three", status=1)
    assert [row["text"] for row in json.loads(call("log", sump, "--json"))][2:] == ["Note: one"]


@pytest.mark.parametrize("script", ["\ufeff# XP\r\n\r\nset Grub xp=5\r\n", "# XP\rset Grub xp=5\r"])
def test_do_reads_a_script_as_windows_or_a_mac_saves_it(sump, script):
    call("do", sump, "-", stdin=script.encode())
    assert json.loads(call("show", sump, "--json"))["gangs"][0]["units"][0]["counters"]["xp"] == 5


def test_a_script_that_is_not_utf_8_is_refused_whole(sump):
    assert "not UTF-8" in call("do", sump, "note one", "-", stdin="note two".encode("utf-16"), status=1)
    assert "Note" not in call("log", sump)


def test_lines_arrive_and_leave_as_written_whatever_the_code_page(sump, tmp_path):
    (tmp_path / "note x").touch()
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "do", sump, "note ?", "note $$5 %PATH%", "-"]
    done = subprocess.run(command, input="note Zoë ☠".encode(), capture_output=True, env=env, cwd=tmp_path, check=True)
    assert done.stdout.decode().splitlines() == ["3  Note: ?", "4  Note: $$5 %PATH%", "5  Note: Zoë ☠"]


def test_a_reader_that_stops_early_is_no_bug(sump):
    with subprocess.Popen([*COMMAND, "show", sump], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as shown:
        shown.stdout.close()
        assert shown.stderr.read() == b""


def test_a_tilde_is_the_home_folder_even_if_the_shell_leaves_it(sump, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    call("export", sump, "~/ash.csv")
    call("copy", sump, "~/spare.jsonl")
    assert "Ash 2 imported" in call("import", str(tmp_path / "spare.jsonl"), "~/ash.csv")
    assert "There is no file" in call("show", "~nobody-at-all/x.jsonl", status=1)


def test_show_and_log_as_text(sump):
    call("do", sump, "note oops", "undo")
    assert all(word in call("show", sump) for word in ("Ash", "rating 50", "Autogun"))
    assert "(undone) Note: oops" in call("log", sump)
    assert [row["standing"] for row in json.loads(call("log", sump, "--json"))] == [True, True, False]


def test_check_and_recover(sump, home):
    assert "is sound: 2 entries" in call("check", sump)
    path = home / "campaigns" / "Sump.jsonl"
    path.write_bytes(path.read_bytes() + b'{"is":"en')
    assert "unfinished line" in call("check", sump, status=1)
    path.write_bytes(path.read_bytes().replace(b'"n":1', b'"n":'))
    assert "line 2" in call("show", sump, status=1)
    assert "Sump recovered" in call("recover", sump)
    assert "is sound" in call("check", "Sump recovered")


def test_a_campaign_may_be_a_path(tmp_path):
    path = str(tmp_path / "club" / "night.jsonl")
    call("new", path, "--game", "40k")
    assert "Note: hi" in call("do", path, "note hi")


def test_rename_copy_and_archive(sump):
    call("rename", sump, "Sump City")
    call("copy", "sump city", "Spare")
    call("archive", "Spare")
    assert ("Sump City" in call("list"), "Spare" in call("list")) == (True, False)
    call("archive", "Spare", "--restore")
    assert "Grub" in call("show", "Spare")


def test_dice_and_odds_need_no_campaign():
    assert 3 <= int(call("roll", "2d6+1").split()[-1]) <= 13
    assert "58.3%  passed" in call("odds", "2d6", "7+")


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("blood god", "Favour of Khorne"),
        ("hobled", "Hobbled"),
        ("dark ritaul", "Dark Ritual"),
        ("OLD FESTUS", "Favour of Nurgle"),
    ],
)
def test_lookup_knows_aliases_and_forgives_typos(words, title):
    assert call("lookup", *words.split()).startswith(title)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("show", "Smup"), "Did you mean Sump?"),
        (("new", "sump", "--game", "40k"), "already a campaign"),
        (("new", "Other", "--game", "chess"), "No game"),
        (("roll", "999999d6"), "1 to 100 dice"),
        (("lookup", "qqqqzzzz"), "No rule matches"),
        ((), "needs a terminal"),
    ],
)
def test_refusals_exit_with_1(sump, arguments, cause):
    assert cause in call(*arguments, status=1)


def test_bad_usage_exits_with_2():
    assert "Missing option" in call("new", "Sump", status=2)


def test_version():
    assert __version__ in call("--version")


@pytest.mark.parametrize(
    ("shell", "words", "offered"),
    [
        ("bash", ["show", "s"], "plain,Sump"),
        ("bash", ["show", "zoe"], r"plain,Zoë\\'s\\ war"),
        ("bash", ["show", '"Zo'], "plain,Zoë's war"),
        ("zsh", ["show", "zoe"], "plain\nZoë's war\n_"),
        ("powershell", ["show", "zoe"], "plain\n'Zoë''s war'\n_"),
        ("bash", ["archive", "--restore", ""], "plain,Old"),
        ("bash", ["show", r"sump\ "], "file,sump"),
        ("bash", ["show", "./s"], "file,./s"),
        ("bash", ["import", "Sump", "a"], "file,a"),
    ],
)
def test_the_shell_completes_campaigns_and_files(sump, shell, words, offered):
    if not get_completion_class(shell):
        pytest.skip(f"This release of click has no completion for {shell}.")
    call("copy", sump, "Zoë's war")
    call("copy", sump, "Old")
    call("archive", "Old")
    typed = {"COMP_WORDS": "\n".join(["companion", *words]), "COMP_CWORD": str(len(words))}
    env = {"_COMPANION_COMPLETE": f"{shell}_complete", **typed}
    assert CliRunner().invoke(companion, env=env, prog_name="companion").output.strip() == offered


def test_headless_commands_never_import_textual(sump):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*COMMAND, "do", sump, "note hi"], capture_output=True, text=True, env=env, check=True)
    assert ("Note: hi" in done.stdout, "msgspec" in done.stderr, "textual" in done.stderr) == (True, True, False)


def test_necromunda_is_listed_first_and_so_is_the_usual_demo():
    assert [game.id for game in every_game()] == ["necromunda", "mordheim", "dark-streets", "40k"]
