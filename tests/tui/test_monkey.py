"""Random keys and clicks on every screen. They go straight to the desk, which is thousands of times quicker."""

import os
from random import Random
from string import ascii_letters

import pytest

from companion.session import games
from companion.session.demo import play_demo
from companion.session.session import Session
from companion.tui import controls, frame, keymap
from companion.tui.desk import Desk
from companion.tui.log_reading import Survey
from companion.tui.text import width_of

KEYS = [
    *["enter"] * 30, *["down"] * 12, *["escape", "space"] * 6, *"123456" * 3, *ascii_letters, *"/?:[]=,\"'-+0漢é☠",
    "up", "left", "right", "tab", "shift+tab", "backspace", "delete", "home", "end", "pagedown", "ctrl+n", "ctrl+f",
    "ctrl+a", "f1",
]  # fmt: skip
SIZES = ((80, 24), (120, 40), (60, 16), (200, 60), (30, 8))


def dice_counted(survey):
    return {(gang, dice): +seen for gang, rolled in survey.dice.items() for dice, seen in rolled.items() if +seen}


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 2))))
@pytest.mark.parametrize("game", list(games.installed()))
def test_nothing_crashes_and_the_log_stays_sound(game, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    rng, waiting = Random(seed), []
    monkeypatch.setattr("random.randint", rng.randint)
    # The file screens have tests of their own. Here they would wander over the whole disk.
    for name in ("import-file", "export-file", "house-file", "campaigns"):
        monkeypatch.setitem(controls.DOES, name, controls.DOES["help"])
    desk = Desk(play_demo(games.load(game), tmp_path).log.path, waiting.append)
    desk.settle_in()
    size, kept = SIZES[0], Survey(desk.session.timeline)
    for _ in range(1200):
        size = rng.choice(SIZES) if rng.random() < 0.02 else size
        lines = frame.paint(desk, *size).lines
        assert (len(lines), {width_of(line) for line in lines}) == (size[1], {size[0]})
        assert not [span.text for line in lines for span in line if "bug," in span.text]
        kept.advance(desk.session.timeline)
        clicks, desk.message = [span.click for line in lines for span in line if span.click], []
        with desk.reporting():
            if waiting:
                waiting.pop()()
            elif clicks and rng.random() < 0.1:
                rng.choice(clicks)()
            else:
                keymap.press(desk, rng.choice(KEYS))
        assert "met a bug" not in "".join(span.text for span in desk.message)
    timeline, survey = desk.session.timeline, Survey(desk.session.timeline)
    while min(kept.advance(timeline), survey.advance(timeline)) < 1:
        pass
    assert dice_counted(kept) == dice_counted(survey)
    assert Session(desk.session.log.path).campaign == desk.session.campaign
