import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz

from companion.reference.layout import grid_lines
from companion.reference.pages import Page
from companion.reference.search import Index, likenesses

WORDS = st.text("abcë ", min_size=1, max_size=12)
PAGES = [
    Page("Pinned", "rule", "one", "A fighter who is hit lies down."),
    Page("Pinning", "rule", "two", "Take a Leadership test."),
    Page("Stand up", "action", "one", "The fighter is no longer Pinned.", aliases=("rise",)),
    Page("Spinner", "weapon", "one", "It throws a net."),
]


@given(WORDS, st.lists(WORDS))
def test_likeness_agrees_with_rapidfuzz(typed, texts):
    expected = {text: fuzz.ratio(typed, text) / 100 for text in texts if fuzz.ratio(typed, text) >= 72}
    assert dict(likenesses(typed, texts)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("typed", "titles"),
    [
        ("pin", ["Pinned", "Spinner", "Pinning", "Stand up"]),
        ("RISE", ["Stand up"]),
        ("standup", ["Stand up"]),
        ("stnad up", ["Stand up"]),
        ("down lies", ["Pinned"]),
    ],
)
def test_names_come_before_bodies_and_the_game_in_play_before_others(typed, titles):
    assert [page.title for page in Index(PAGES, "one").search(typed)] == titles


def test_a_misspelt_lookup_loads_no_fuzzy_library():
    command = [sys.executable, "-X", "importtime", "-c", "from companion.cli import main; main()", "lookup", "hobled"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert (done.stdout[:7], b"rapidfuzz" in done.stderr) == (b"Hobbled", False)


def test_columns_line_up_beside_wide_letters():
    assert grid_lines([["Name", "M"], ["影の刃", "5"]], 80) == ["Name    M", "影の刃  5"]
