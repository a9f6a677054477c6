"""A correction runs only the entries that read something which it changed."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.core.actions import Action
from companion.core.reads import BITS, TABLES
from companion.core.run import Hand, Request
from companion.core.state import Battle, Campaign, Gang, Unit
from companion.session.script import perform
from companion.session.session import Session

GANG = """
gang Ash type=helot
recruit Voss type=demagogue
recruit Grub type=ganger gear=autogun
recruit Nix type=ganger
"""
GRUB, NIX = "3.unit", "4.unit"


def with_rule(played, rule):
    """Give the game an action `probe`, which says what the rule returns. Returns the entries that it has run as."""
    runs = []

    def probe(play):
        runs.append(play.n)
        play.say(str(rule(play.campaign)))

    played.session.actions["probe"] = Action("probe", "Probe", probe)
    return runs


def said(played, n):
    return played.session.timeline.entry(n).said[0]


def test_every_field_of_the_state_has_a_bit():
    fields = {name for kind in (Campaign, Gang, Unit, Battle) for name in kind.__struct_fields__}
    assert fields - {*TABLES, "present"} <= set(BITS)


@pytest.mark.parametrize("line", ["fix 1 name=Soot", "strike 4", "insert 5 set Grub xp=3", "insert 5 set Nix name=Zed"])
def test_an_entry_that_read_none_of_it_is_not_run(table, line):
    played = table("necromunda", GANG)
    runs = with_rule(played, lambda campaign: campaign.units[GRUB].name)
    played.do("probe")
    runs.clear()
    played.do(line)
    assert runs == []


@pytest.mark.parametrize(
    "rule, line, expected",
    [
        (lambda c: c.units[GRUB].name, "fix 3 name=Zed", "Zed"),
        (lambda c: len(c.units), "strike 4", "2"),
        (lambda c: len(c.units), "insert 5 recruit Pim type=ganger", "4"),
        (lambda c: len(c.present), "insert 5 set Nix status=dead", "2"),
        (lambda c: NIX in c.units, "strike 4", "False"),
        (lambda c: len(c.gangs), "insert 5 gang Soot type=helot", "2"),
        (lambda c: sum(u.count("xp") for u in c.units.values()), "insert 5 set Nix xp=3", "3"),
        (lambda c: replace(c.units[NIX], id="copy").count("xp"), "insert 5 set Nix xp=3", "3"),
        (lambda c: replace(c.units[NIX], name="Zed") == c.units[NIX], "fix 4 name=Zed", "True"),
        (lambda c: c.options.get("edition"), "insert 5 option edition=2018", "2018"),
        (lambda c: any(todo.subject == NIX for todo in c.todos), "insert 5 set Nix xp=30", "True"),
    ],
)
def test_an_entry_that_read_it_is_run(table, rule, line, expected):
    played = table("necromunda", GANG)
    with_rule(played, rule)
    played.do("probe")
    assert said(played, 5) != expected
    played.do(line)
    assert said(played, 5) == expected


def the_battle(campaign):
    return campaign.battles["5.battle"]


@pytest.mark.parametrize(
    "rule, line, expected",
    [
        (lambda c: the_battle(c).tally("kills", GRUB), "insert 6 kill Grub", "1"),
        (lambda c: the_battle(c).tally("kills", GRUB), "insert 6 kill Nix", None),
        (lambda c: GRUB in the_battle(c).crew, "fix 5 crew=Voss,Nix", "False"),
        (lambda c: GRUB in the_battle(c).crew, "fix 5 crew=Voss,Grub", None),
        (lambda c: len(the_battle(c).crew), "fix 5 crew=Voss,Grub", "2"),
        (lambda c: any(key.startswith("kills") for key in the_battle(c).counters), "insert 6 kill Nix", "True"),
        (lambda c: the_battle(c).fact("scenario"), "fix 5 scenario=Ambush", "Ambush"),
    ],
)
def test_a_battle_is_read_by_the_unit(table, rule, line, expected):
    played = table("necromunda", GANG, "battle anyway=yes")
    runs = with_rule(played, rule)
    played.do("probe")
    runs.clear()
    played.do(line)
    assert said(played, 6) == expected if expected else runs == []


def test_the_last_of_many_units_counts_as_read(table):
    played = table("necromunda", GANG, *(f"recruit N{n} type=ganger anyway=yes" for n in range(6)))
    with_rule(played, lambda c: sum(u.count("xp") for u in c.units.values()))
    played.do("probe", "insert 11 set N5 xp=2")
    assert said(played, 11) == "2"


def test_an_entry_that_ran_again_may_since_depend_on_more(table):
    played = table("necromunda", GANG)
    with_rule(played, lambda c: c.units[GRUB].count("xp") and c.units[NIX].count("xp"))
    played.do("probe", "insert 5 set Grub xp=1", "undo", "redo")
    assert said(played, 5) == "0"
    played.do("insert 5 set Nix xp=2")
    assert said(played, 5) == "2"


def test_a_later_entry_takes_the_answers_that_a_correction_gives_it(table):
    played = table("necromunda", GANG, "roll d6 faces=1", "roll d6 faces=2", "fix 5 faces=3 6.faces=4")
    assert (said(played, 5), said(played, 6)) == ("3", "4")


def test_answers_for_another_entry_are_never_dropped(table):
    played = table("necromunda", "roll d6 faces=1", "note x", "roll d6 faces=2", "roll d6 faces=2", "strike 4")
    played.do("strike 2 3.faces=6")
    assert said(played, 3) == "6"
    assert "comes before" in played.refused("fix 3 faces=3 1.faces=6")
    assert "is struck" in played.refused("fix 3 faces=3 4.faces=6")


@pytest.mark.parametrize("more", ["", "5.faces=3"])
def test_the_order_in_which_models_fell_is_part_of_the_state(table, more):
    played = table("dark-streets", "gang S", "recruit Guns type=warriors models=10 gear=blaster")
    played.do("battle enemy-points=400 anyway=yes", "down Guns model=2,blaster", "roll d6 faces=1", "end result=won")
    played.do("recover Guns roll=1,6 injury=1", f"fix 4 model=blaster,2 {more}")
    (guns,) = played.campaign.units.values()
    assert [[item.name for item in model.gear] for model in guns.models if not model.alive] == [["Blaster"]]


def test_the_order_of_house_rules_is_part_of_the_state(table):
    played = table("necromunda", "gang Ash type=helot")
    for name, cost in (("a", 10), ("b", 99), ("a", 10)):
        text = f'[[gear]]\nname = "Zap"\nkind = "wargear"\ncost = {cost}'
        played.session.do(Request("adopt", typed={"name": [name], "rules": [text]}), Hand())
    played.do("stock Zap anyway=yes", "strike 4")
    assert [item["cost"] for item in played.gang()["stash"]] == [99]


def test_a_log_in_format_1_stays_in_it_through_play_and_corrections(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "logs" / "format-1-necromunda.jsonl", tmp_path))
    before, session = path.read_bytes(), Session(path)
    for line in ("roll 2d6", "fix 1 name=Soot", "note later"):
        perform(session, line, lambda sides: 1)
    after = path.read_bytes()
    assert after.startswith(before)
    assert b'"reads"' not in after and b'"reran"' not in after
    assert next(iter(Session(path).campaign.gangs.values())).name == "Soot"
