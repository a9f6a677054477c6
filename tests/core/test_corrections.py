import pytest
from msgspec.structs import replace

from companion.core.run import Asked, Hand
from companion.session.commands import command_for
from companion.session.session import Session

CULT = """
gang Ash type=helot
recruit Voss type=demagogue
recruit Grub type=ganger gear=autogun
recruit Nix type=ganger
"""


def standing(played):
    timeline = played.session.timeline
    return {entry.n: timeline.stands(entry) for entry in timeline.entries}


def test_undo_and_redo_go_to_any_depth_and_survive_reopening(table):
    played = table("necromunda", CULT, *["set Grub xp=+1"] * 600)
    played.do(*["undo"] * 400)
    played.session = Session(played.path)
    assert played.unit("Grub")["counters"]["xp"] == 200
    played.do(*["redo"] * 399)
    assert played.unit("Grub")["counters"]["xp"] == 599
    played.do("note a new action")
    assert "nothing to redo" in played.refused("redo")


def test_a_correction_says_what_changes_in_players_words(table):
    played = table("necromunda", CULT, "injury Grub roll=5,4 mutate=5")
    assert "Hobbled becomes Warped Limbs" in played.do("fix 5 mutate=6")


def test_a_correction_is_one_record_that_holds_only_what_changed(table):
    played = table("necromunda", CULT, "roll 2d6 faces=1,2", "note later", "set Nix xp=3")
    lines = played.path.read_bytes().count(b"\n")
    played.do("fix 5 faces=6,6")
    assert played.path.read_bytes().count(b"\n") == lines + 1
    assert [entry.n for entry in played.session.timeline.to_undo.changes] == [5]


def test_an_inserted_action_bears_on_later_entries_and_keeps_its_place(table):
    played = table("necromunda", CULT, "injury Grub roll=5,4 mutate=5")
    played.do("insert 5 injury Grub roll=5,1 mutate=6")
    assert played.unit("Grub")["traits"] == ["Dark Madness", "Warped Limbs"]
    assert list(standing(played)) == [1, 2, 3, 4, 6, 5]
    played.do("undo")
    assert played.unit("Grub")["traits"] == ["Hobbled"]


def test_dice_that_are_newly_needed_are_asked_for(table):
    played = table("necromunda", CULT, "injury Grub roll=2,2")
    rework = command_for(played.session, "fix 5 roll=5,4", "").rework
    with pytest.raises(Asked) as asked:
        rework.advance(Hand())
    assert asked.value.step.name == "mutate"


def test_answers_that_are_no_longer_needed_are_kept_for_when_they_are(table):
    played = table("necromunda", CULT, "injury Grub roll=5,4 mutate=6", "fix 5 roll=2,2")
    rework = command_for(played.session, "fix 5 roll=5,5", "").rework
    assert rework.advance(Hand())
    assert rework.campaign.units["3.unit"].effect("Crooked Body")


def test_what_was_set_aside_is_tried_again_by_a_later_correction(table):
    played = table("necromunda", CULT, "injury Nix roll=2,2", "buy Nix item=mesh")
    assert "Nix is dead" in played.refused("fix 5 roll=6,6")
    played.do("fix 5 roll=6,6 confirm=yes")
    assert not standing(played)[6]
    played.do("fix 5 roll=2,3")
    assert standing(played)[6]
    assert played.gear("Nix") == ["Mesh armour"]


def test_a_later_breach_passes_and_is_flagged(table):
    played = table("necromunda", CULT, "set Ash credits=20", "buy Nix item=mesh", "fix 5 credits=5")
    assert played.gear("Nix") == ["Mesh armour"]
    assert "10 short" in played.gang()["allowed"][0]


def test_an_untouched_entry_keeps_its_outcome_though_the_rules_have_changed(table, monkeypatch):
    played = table("necromunda", CULT, "set Grub xp=1", "buy Nix item=mesh")
    gear = played.session.game.book(played.campaign).gear
    monkeypatch.setitem(gear, "Mesh armour", replace(gear["Mesh armour"], prices={"Helot Cult": 99}))
    played.do("fix 5 xp=2")
    assert played.unit("Nix")["value"] == 50
    assert Session(played.path).campaign == played.campaign


def test_a_struck_entry_can_be_restored(table):
    played = table("necromunda", CULT, "set Grub xp=4", "strike 5")
    assert played.unit("Grub")["counters"]["xp"] == 0
    played.do("fix 5")
    assert played.unit("Grub")["counters"]["xp"] == 4


def test_the_app_can_roll_an_entry_again(table):
    played = table("necromunda", "roll 12d6 faces=111111111111", "reroll 1")
    (answer,) = [answer for answer in played.session.timeline.entry(1).answers if answer.faces]
    assert (answer.by, sum(answer.faces) > 12) == ("app", True)


def test_a_rename_reaches_later_entries(table):
    played = table("necromunda", CULT, "buy Nix item=mesh", "fix 4 name=Nyx")
    assert "Nyx" in played.session.timeline.entry(5).title
    assert played.gear("Nyx") == ["Mesh armour"]


def test_undone_entries_and_corrections_cannot_be_corrected(table):
    played = table("necromunda", "roll d6 faces=1", "fix 1 faces=2", "roll d6 faces=3", "undo")
    assert "itself a correction" in played.refused("fix 2 faces=4")
    assert "is undone" in played.refused("fix 3 faces=4")


def test_an_attack_goes_with_its_battle_and_comes_back_with_it(table):
    played = table(
        "necromunda", CULT, "attack Grub hit=1 firepower=2", "battle anyway=yes", "attack Grub hit=1 firepower=2"
    )
    assert "Its battle is not being fought" in played.refused("strike 6")
    played.do("strike 6 confirm=yes", "fix 1 name=Soot")
    assert (standing(played)[5], standing(played)[7]) == (True, False)
    played.do("fix 6")
    assert standing(played)[7]
