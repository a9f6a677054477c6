"""The app as a process: what its first frame loads, and what it does when its terminal goes."""

import os
import subprocess
import sys

import pytest

from companion.tui import controls, keymap

FIRST_FRAME = """
import sys
from pathlib import Path
from companion.tui import app, desk, frame
frame.paint(desk.Desk(Path(sys.argv[1]), lambda task: None), 80, 24)
print(*sys.modules)
"""


def test_every_command_does_something():
    assert set(controls.DOES) == {command.name for command in keymap.COMMANDS}


def test_the_first_frame_loads_no_prompts_pages_or_lookup(battle):
    run = subprocess.run([sys.executable, "-c", FIRST_FRAME, battle.path], capture_output=True, text=True, check=True)
    later = ("companion.tui.modes", "companion.tui.pages", "companion.reference", "companion.exchange", "filelock")
    assert "companion.tui.frame" in run.stdout
    assert not [name for name in run.stdout.split() if name.startswith(later)]


@pytest.mark.skipif(os.name != "posix", reason="It needs a pty.")
def test_the_app_ends_when_its_terminal_closes_with_no_signal():
    ours, its = os.openpty()
    command = [sys.executable, "-c", "from companion.tui.app import Companion; Companion().run()"]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its, start_new_session=True) as app:
        try:
            os.close(its)
            seen = b""
            while b"Welcome" not in seen:
                seen += os.read(ours, 1 << 16)
            os.close(ours)
            assert app.wait(30) == 1
        finally:
            app.kill()
