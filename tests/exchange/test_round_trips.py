"""A gang that is exported imports again as the same gang, in every game and whatever has happened to it."""

import os
import re
from random import Random

import msgspec
import pytest

from companion.core.run import Hand, Request
from companion.session import games
from companion.session.demo import play_demo
from companion.session.exports import FORMATS, export
from companion.session.imports import import_request
from companion.session.session import Session
from tests.player import play_at_random

pytestmark = pytest.mark.parametrize("game", list(games.installed()))


def essence(session, gang_id):
    """All of a gang that outlasts a battle. Each id becomes its holder's place, and another gang's nothing."""
    campaign = session.campaign
    units = [unit for unit in campaign.units.values() if unit.gang == gang_id]
    places = {gang_id: "gang"} | {unit.id: f"unit {n}" for n, unit in enumerate(units)}
    places |= {m.id: f"{places[unit.id]} model {n}" for unit in units for n, m in enumerate(unit.models)}

    def plain(data):
        if isinstance(data, dict):
            return {plain(k): plain(v) for k, v in data.items() if k not in ("id", "battle") and plain(v) != []}
        if isinstance(data, list | tuple):
            return [plain(item) for item in data if not (isinstance(item, dict) and item.get("until"))]
        if isinstance(data, str):
            return re.sub(r"\d+\.(gang|unit)(\.\d+)?(/\w+)?", lambda found: places.get(found[0], ""), data)
        return data

    waiting = [todo for todo in campaign.todos if todo.gang == gang_id and todo.kind == "waits"]
    gang = plain(msgspec.to_builtins(campaign.gangs[gang_id]))
    return gang, plain(msgspec.to_builtins(units)), plain(msgspec.to_builtins(waiting))


def check_round_trips(session, folder):
    for number, gang in enumerate(session.campaign.gangs.values()):
        for suffix in FORMATS:
            export(session, gang.id, folder / f"gang {number}{suffix}")
        for suffix in (".csv", ".json"):
            other = Session.start(folder / f"from {number} {suffix}.jsonl", session.game.id)
            for option, value in session.campaign.options.items():
                other.do(Request("option", typed={option: [value]}), Hand())
            entry = other.do(import_request(other, folder / f"gang {number}{suffix}"), Hand()).entry
            new = other.campaign.gangs[entry.gang]
            was, now = essence(session, gang.id), essence(other, new.id)
            # An import flags what is illegal now, even if it became so by hand.
            assert len(new.allowed) == 12 or set(was[0].get("allowed", ())) <= set(new.allowed)
            assert (now[0] | {"allowed": 0}, *now[1:]) == (was[0] | {"allowed": 0}, *was[1:]), suffix
            assert other.game.rating(other.campaign, new) == session.game.rating(session.campaign, gang)
            assert not any(re.search("own total|parts add up", line) for line in entry.said)
            assert Session(other.log.path).campaign == other.campaign
            yield gang, new


def test_the_demo_comes_back_whole_and_unflagged(game, tmp_path):
    pairs = list(check_round_trips(play_demo(games.load(game), tmp_path), tmp_path))
    assert pairs
    assert [new.allowed for _, new in pairs] == [old.allowed for old, _ in pairs]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_GAMES", 3))))
def test_a_gang_comes_back_whole_after_random_play(game, seed, tmp_path):
    session, rng = play_demo(games.load(game), tmp_path), Random(seed)
    for _ in range(150):
        play_at_random(session, rng)
    assert list(check_round_trips(session, tmp_path))


def test_a_copy_of_the_log_opens_as_the_same_campaign(game, tmp_path):
    session = play_demo(games.load(game), tmp_path)
    export(session, "", tmp_path / "copy.jsonl")
    assert Session(tmp_path / "copy.jsonl").campaign == session.campaign
