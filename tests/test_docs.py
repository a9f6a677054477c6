"""The manual's examples are played, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from companion.core.reads import BITS
from companion.session.session import Session

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
EXAMPLES = [
    pytest.param(game, lines, id=f"{path.stem} {number}")
    for path, text in PAGES.items()
    for number, (game, lines) in enumerate(re.findall(r"```lines (\S+)\n(.*?)```", text, re.DOTALL))
]


@pytest.mark.parametrize(("game", "lines"), EXAMPLES)
def test_each_line_of_an_example_is_accepted_with_every_answer_used(table, game, lines):
    played = table(game)
    for line in lines.splitlines():
        assert line.startswith("#") or "was not needed" not in played.do(line)


def test_the_log_formats_example_opens(tmp_path):
    (path := tmp_path / "example.jsonl").write_text(
        re.search(r"```json\n(.*?)```", PAGES[ROOT / "docs/log-format.md"], re.DOTALL)[1]
    )
    assert Session(path).timeline.to_undo.text == "Roll 2D6 · [3][4] · 7"


def test_links_lead_to_files():
    links = [path.parent / link for path, text in PAGES.items() for link in re.findall(r"\]\(([\w./-]+)[#)]", text)]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_ci_runs_the_readmes_test_command():
    assert (ROOT / ".ci/run").read_text().splitlines()[-1] in PAGES[ROOT / "README.md"]


def test_the_bits_of_reads_are_those_that_saved_logs_rely_on():
    listing = (
        (ROOT / "docs" / "log-format.md").read_text("utf-8").partition("From the lowest")[2].partition(". That")[0]
    )
    assert {name: 1 << place for place, name in enumerate(re.findall(r"`(\w+)`", listing))} == BITS
