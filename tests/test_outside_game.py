"""A fifth game needs only an entry point. The ruleset is the example in the architecture page."""

import re
import sys
from pathlib import Path

import pytest

from companion.session import games
from tests.pilot import playing

PAGE = Path(__file__).parent.parent / "docs" / "architecture.md"


@pytest.fixture
def duel(tmp_path, monkeypatch):
    site = tmp_path / "site"
    (info := site / "duel-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: duel\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[companion.rulesets]\nduel = duel:Duel\n")
    (site / "duel.py").write_text(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1])
    monkeypatch.syspath_prepend(site)
    games.installed.cache_clear()
    yield
    games.installed.cache_clear()
    sys.modules.pop("duel", None)


async def test_an_outside_ruleset_is_played_in_the_app(duel):
    async with playing() as player:
        await player.press(
            "n", "duel", "enter", "enter", "Cardinals", "enter", "a", "Jussac", "enter", "3 2", "enter", "enter"
        )
        await player.press("enter", "lunge", "enter")
        assert "passed 67%" in player.screen
        await player.press("5", "enter")
        assert player.unit("Jussac")["counters"] == {"honour": 1}
        await player.press("c", "1", "1", "enter", "enter")
        assert player.unit("Jussac")["counters"] == {"honour": 0}
