"""Logs written by earlier releases must open to the same state. Never rewrite the files in tests/logs."""

import json
from itertools import product
from pathlib import Path

import pytest

from companion.core.records import FORMAT
from companion.exchange.snapshot import snapshot
from companion.session import games
from companion.session.session import Session
from companion.store.logfile import read_header

LOGS = sorted((Path(__file__).parent / "logs").glob("*.jsonl"))


def holds(now, then):
    """Later releases may show more, but nothing that was shown may differ."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_a_saved_log_opens_to_the_same_state(path):
    session = Session(path)
    assert holds(snapshot(session.game, session.campaign), json.loads(path.with_suffix(".json").read_text("utf-8")))


def test_each_game_has_one_in_each_format():
    headers = [read_header(path) for path in LOGS]
    assert {(h.game, h.format) for h in headers} == set(product(games.installed(), range(1, FORMAT + 1)))
