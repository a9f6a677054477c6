"""What must hold in every installed game, whatever is played."""

import os
import re
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from companion.core.actions import UNIT
from companion.core.agenda import agenda
from companion.core.errors import Refusal
from companion.core.gap import Gap
from companion.core.rolls import dice_of
from companion.core.run import Asked, Hand, Request
from companion.core.steps import Answer
from companion.exchange.snapshot import snapshot
from companion.session import games
from companion.session.demo import play_demo
from companion.session.session import Session
from tests.player import play_at_random

pytestmark = pytest.mark.parametrize("game", list(games.installed()))
seeded = settings(
    max_examples=int(os.environ.get("RANDOM_GAMES", 6)),
    derandomize=True,
    database=None,
    deadline=None,
    phases=["generate"],
    suppress_health_check=list(HealthCheck),
)
seeds = given(seed=st.integers(0, 2**32))


@seeded
@seeds
def test_undo_and_reopening_give_back_the_same_state(game, seed):
    rng = Random(seed)
    with TemporaryDirectory() as folder:
        session = play_demo(games.load(game), Path(folder))
        for _ in range(80):
            before, entry = session.campaign, play_at_random(session, rng)
            after = session.campaign
            session.undo()
            assert session.campaign == before, entry.text
            session.redo()
            assert session.campaign == after, entry.text
            assert session.timeline.entry(entry.n).reads is not None, entry.text
            replayed = session.attempt(Request.again(entry), Hand(), before).entry
            assert len(replayed.events) == len(entry.events), entry.text
            for gang, shown in zip(after.gangs.values(), snapshot(session.game, after)["gangs"], strict=True):
                assert shown["rating"] == sum(part for _, part in session.game.rating_items(after, gang))
                if session.game.rating_items(after, gang) == [(u.name, u.value) for u in after.roster(gang.id)]:
                    assert shown["rating"] == sum(unit["value"] for unit in shown["units"])
                assert all(reminder.text for reminder in agenda(session.game, session.actions, after, gang))
        assert Session(session.log.path).campaign == session.campaign


def played_afresh(session, path):
    """The standing entries' own answers, given to a new campaign in which nothing is ever corrected."""
    fresh, numbers = Session.start(path, session.game.id), {}

    def renumbered(text):
        return re.sub(r"(?<![\w.])(\d+)(?=\.\w)", lambda found: str(numbers.get(int(found[1]), 0)), text)

    for entry in session.timeline.entries:
        if session.timeline.stands(entry) and not entry.corrects:
            numbers[entry.n] = fresh.timeline.next_n
            answers = [replace(a, who=renumbered(a.who), keys=tuple(map(renumbered, a.keys))) for a in entry.answers]
            fresh.do(Request(entry.verb, renumbered(entry.gang), answers=answers, allowed=None), Hand())
    return fresh


def corrected_at_random(session, entry, seed):
    """New dice for an entry that has any. Another is struck, or has a change by hand put before it."""
    rng, rolled = Random(seed), any(answer.faces for answer in entry.answers)
    rework = session.rework("fix" if rolled else rng.choice(("strike", "insert")), entry.n)
    if rolled:
        answers = [replace(a, faces=tuple(rng.randint(1, dice_of(a).sides[0]) for _ in a.faces)) for a in entry.answers]
        rework.requests[entry.n] = replace(Request.again(entry), answers=answers)
    elif rework.kind == "insert":
        unit = Answer(step=UNIT, keys=tuple(rng.choices(list(rework.campaign.units) or [""])))
        step, text = rng.choice([("name", "Zed"), ("T", "5"), ("S", "+1"), ("W", "+1"), ("cost", "7")])
        rework.requests[rework.n] = Request("set", entry.gang, {step: [text]}, [unit], allowed=None)
    rework.advance(Hand(lambda sides: rng.randint(1, sides)))
    return rework


@seeded
@seeds
def test_passing_over_untouched_entries_gives_what_running_them_all_gives(game, seed):
    rng = Random(seed)
    with TemporaryDirectory() as folder:
        session = play_demo(games.load(game), Path(folder))
        for _ in range(100):
            play_at_random(session, rng)
        corrections = 0
        while corrections < 12:
            entry, seed = rng.choice(session.timeline.entries[1:]), rng.random()
            try:
                quick = corrected_at_random(session, entry, seed)
                with patch.object(Gap, "meets", return_value=True):
                    slow = corrected_at_random(session, entry, seed)
                assert (quick.changes, quick.campaign) == (slow.changes, slow.campaign), entry.text
                session.correct(quick)
            except (Refusal, Asked):
                continue
            corrections += 1
            assert quick.campaign == session.campaign


@seeded
@seeds
def test_a_corrected_log_equals_one_played_right_the_first_time(game, seed):
    rng = Random(seed)
    with TemporaryDirectory() as folder:
        session = play_demo(games.load(game), Path(folder))
        for _ in range(60):
            play_at_random(session, rng)
        uncorrected, corrections = session.campaign, 0
        while corrections < 4:
            entry = rng.choice(session.timeline.entries[1:])
            try:
                session.correct(corrected_at_random(session, entry, rng.random()))
            except (Refusal, Asked):
                continue
            corrections += 1
        fresh = played_afresh(session, Path(folder) / "fresh.jsonl")
        assert snapshot(session.game, session.campaign) == snapshot(fresh.game, fresh.campaign)
        assert Session(session.log.path).campaign == session.campaign
        for _ in range(corrections):
            session.undo()
        assert session.campaign == uncorrected
