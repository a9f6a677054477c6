import re
from pathlib import Path
from random import Random

import msgspec
import pytest
import rtoml

from companion.core.state import Campaign
from companion.reference.pages import pages_of
from companion.session import games
from companion.session.session import Session
from tests.player import play_at_random

PAGE = (Path(__file__).parents[2] / "docs" / "house-rules.md").read_text("utf-8")
SUMP, ARMOURY = re.findall(r"```toml necromunda\n(.*?)```", PAGE, re.DOTALL)
LINES = re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_documented_theatre_changes_the_cards_and_reminds(table, desk):
    said = desk.take(played := table("necromunda"), "sump.toml", SUMP)
    assert "Adds theatres: The Sump" in said
    played.do(LINES)
    assert (played.stat("Grub", "M"), played.unit("Grub")["gear"][0]["stats"]["Long"]) == ('4"', '18"')
    played.do("theatre sump fumes=6", "next", "next")
    assert any("gas ignites" in text for text in played.now())
    assert "Sump fumes" in [page.title for page in pages_of(played.session.game, played.campaign)]


def test_an_override_applies_from_then_on_and_keeps_what_it_leaves_out(table, desk):
    played = table("necromunda", "gang Ash type=helot", "recruit Old type=ganger gear=autogun")
    assert "Overrides gear: Autogun" in desk.take(played, "armoury.toml", ARMOURY)
    played.do("recruit New type=ganger gear=autogun", "recruit Fin type=diver")
    old, new = (played.unit(name)["gear"][0] for name in ("Old", "New"))
    assert (old["cost"], new["cost"], new["stats"]) == (15, 20, old["stats"])
    assert (played.stat("Fin", "WS"), played.gear("Fin")) == ("4+", ["Harpoon pistol"])


def test_the_rules_travel_with_the_log_and_can_be_undone_or_withdrawn(table, desk):
    desk.take(played := table("necromunda"), "sump.toml", SUMP)
    (desk.folder / "sump.toml").unlink()
    elsewhere = Session(desk.file("copy.jsonl", played.path.read_bytes()))
    assert "The Sump" in elsewhere.game.book(elsewhere.campaign).theatres
    for line in ("undo", "redo\nwithdraw sump"):
        played.do(line)
        assert "The Sump" not in played.session.game.book(played.campaign).theatres


def test_a_file_that_another_builds_on_stays(table, desk):
    desk.take(played := table("necromunda"), "sump.toml", SUMP)
    desk.take(played, "deep.toml", '[[theatres]]\nname = "The Deep"\ntraits = ["wading"]')
    assert 'break the house rules "deep"' in played.refused("withdraw sump")
    assert 'break the house rules "deep"' in desk.refused(played, "sump.toml", ARMOURY)


def test_a_rewritten_table_keeps_what_its_known_rows_did(table, desk):
    rows = '[{ roll = "11-56", name = "out cold" }, { roll = "61+", name = "Memorable Death" }]'
    played = table("necromunda", "gang Ash type=helot", "recruit Grub type=ganger")
    desk.take(played, "harsh.toml", f'[[tables]]\nname = "lasting injuries"\nrows = {rows}')
    played.do("injury Grub roll=6,1")
    assert played.unit("Grub")["status"] == "dead"


@pytest.mark.parametrize(
    "saved", ["\ufeff" + SUMP, SUMP.replace("\n", "\r\n"), SUMP.replace("\n", "\r"), SUMP.rstrip()]
)
def test_it_reads_the_same_however_it_was_saved(table, desk, saved):
    one, other = table("necromunda"), table("necromunda")
    desk.take(one, "sump.toml", SUMP)
    desk.take(other, "sump.toml", saved)
    assert one.campaign == other.campaign


@pytest.mark.parametrize("game", list(games.installed()))
def test_a_games_own_data_passes_as_house_rules(table, desk, game):
    book = games.load(game).book(Campaign())
    sections = {key: list(getattr(book, key).values()) for key in ("traits", "gear", "types", "tables", "theatres")}
    said = desk.take(table(game), "all.toml", rtoml.dumps(msgspec.json.decode(msgspec.json.encode(sections))))
    assert {line.split()[0] for line in said.splitlines()} == {"Overrides"}


def test_random_play_goes_on_under_house_rules(table, desk):
    played, rng = table("necromunda"), Random(1)
    desk.take(played, "sump.toml", SUMP)
    desk.take(played, "armoury.toml", ARMOURY)
    played.do(LINES)
    for _ in range(150):
        play_at_random(played.session, rng, avoid=("withdraw",))
    assert Session(played.path).campaign == played.campaign


TRAIT = '[[traits]]\nname = "T"\ntext = "t"\n'
TABLE = '[[tables]]\nname = "T"\ndice = "D3"\n'
THEATRE = '[[theatres]]\nname = "T"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[gear]]\nname = Axe", "not valid TOML.*line 2"),
        ("[[gear]]\nname = “Axe”", "curly quotation marks"),
        ("# nothing", "no rules"),
        ('game = "40k"\n' + TRAIT, 'for the game "40k"'),
        ('[[theatre]]\nname = "T"', "Did you mean theatres"),
        ('[gear]\nname = "Axe"', "double brackets"),
        ("[[gear]]\ncost = 1", r"\[\[gear\]\] number 1: It needs a name"),
        ('[[gear]]\nname = "Axe"\ncots = 1', r'\("Axe"\): No field "cots"'),
        ('[[gear]]\nname\u00a0= "Axe"', "non-breaking spaces"),
        ('```toml\n[[gear]]\nname = "Axe"\n```', "Take out the lines"),
        ('[[gear]]\nname = "Axe"\ncost = "ten"', "Expected a whole number.*cost"),
        ('[[gear]]\nname = "Axe"\ncost = -1', "below 0"),
        ('[[gear]]\nname = "Axe"\ncost = 99999999999', "out of range"),
        ('[[gear]]\nname = "Axe"\nstats = { S = "big" }', 'S cannot be "big"'),
        ('[[gear]]\nname = "Axe"\nfacts = { slots = "two" }', "facts.slots: It takes a whole number"),
        ('[[gear]]\nname = "A\\u001b[2J"', "control character"),
        ('[[types]]\nname = "T"\nstats = { M = 5 }', "stats lack WS"),
        ('[[types]]\nname = "Witch"\ngear = ["Autogn"]', "Did you mean Autogun"),
        (TRAIT + TRAIT, "number 2.*same name"),
        (TRAIT + 'changes = [{ stat = "Q", by = 1 }]', 'change 1: No figure characteristic "Q"'),
        (TRAIT + 'changes = [{ stat = "WS", to = "D6" }]', "WS cannot be"),
        (TRAIT + 'changes = [{ stat = "WS" }]', "changes nothing"),
        (TRAIT + 'phases = ["Psychic"]', 'No phase "Psychic"'),
        (TRAIT + 'offer = "explode"', 'No action "explode"'),
        (TRAIT + 'offer = "roll lots"', "not a dice roll"),
        (TRAIT + 'kind = "favour"', "Every favour needs god"),
        (TRAIT + 'facts = { mutation = "Gills" }', 'facts.mutation: No entry of traits "Gills"'),
        ('[[traits]]\nname = "Hobbled"\nkind = "skill"', "kind must stay"),
        (TABLE + 'rows = [{ roll = "1-2", name = "A" }]', "exactly one row for 3"),
        (TABLE + 'rows = [{ roll = "1+", name = "A", trait = "Gills" }]', 'row 1.*No trait "Gills"'),
        (TABLE + 'rows = [{ roll = "1+", name = "A", does = "death" }]', "`does` is read only"),
        (TABLE.replace("D3", "D100x9999+D100x99+D100") + "rows = []", "too many results"),
        ('[[tables]]\nname = "Wyrd Powers"\nrows = [{ roll = "1+", name = "A" }]', "needs a trait"),
        ('[[tables]]\nname = "Chaos Spawn profile"\nrows = [{ roll = "1+", name = "A" }]', "needs WS, S"),
        (THEATRE + 'draws = [{ step = "x", table = "Weather" }]', 'No table "Weather"'),
        (THEATRE + 'draws = [{ step = "gang", table = "Wyrd Powers" }]', "cannot be a step"),
        ("a = " + "[" * 5000 + "]" * 5000, "levels deep"),
        ("a" + ".a" * 100_000 + " = 1", "levels deep"),
        ("#" * 1_000_001, "1 MB"),
    ],
    ids=lambda text: ascii(text)[-30:],
)
def test_a_mistake_is_refused_at_adoption_with_its_place(table, desk, text, cause):
    assert re.search(cause, desk.refused(table("necromunda"), "h.toml", text))


def test_a_number_in_quotes_is_a_number(table, desk):
    played = table("necromunda")
    desk.take(played, "h.toml", '[[gear]]\nname = "Autogun"\ncost = "20"')
    autogun = played.session.game.book(played.campaign).gear["Autogun"]
    assert (autogun.cost, set(autogun.prices.values())) == (20, {20})
