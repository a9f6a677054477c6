import pytest

from companion.reference.layout import grid_lines
from companion.reference.pages import Page
from companion.reference.search import Index

PAGES = [
    Page("Pinned", "rule", "one", "A fighter who is hit lies down."),
    Page("Pinning", "rule", "two", "Take a Leadership test."),
    Page("Stand up", "action", "one", "The fighter is no longer Pinned.", aliases=("rise",)),
    Page("Spinner", "weapon", "one", "It throws a net."),
]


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


def test_columns_line_up_beside_wide_letters():
    assert grid_lines([["Name", "M"], ["影の刃", "5"]], 80) == ["Name    M", "影の刃  5"]
