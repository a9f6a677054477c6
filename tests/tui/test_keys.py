"""What the everyday tasks cost in keys, and that each does what it should."""

import os

import pytest

from companion.store import settings
from tests.pilot import BATTLE, playing


async def test_first_launch_to_first_roll_takes_two_keys():
    async with playing() as player:
        await player.press("r", "space")
        assert (player.last.verb, player.last.answers[-1].by, player.keys) == ("roll", "app", 2)


async def test_a_free_roll_of_n_real_dice_takes_n_plus_two(battle):
    async with playing(battle.path) as player:
        await player.press("r", "3461", "enter")
        assert (player.last.answers[-1].faces, player.last.said) == ((3, 4, 6, 1), ("14",))
        await player.press("r", "37", "enter")
        assert "A D6 shows 1 to 6, not 7" in player.screen
        await player.press("backspace", "2", "enter")
        assert player.last.said == ("5",)


@pytest.mark.parametrize(
    ("keys", "title"),
    [
        (["space"], "Voss activates"),
        (["n"], "Action phase"),
        (["N"], "Round 2"),
        (["w"], "Voss loses 1 wound"),
        (["p"], "Voss is Pinned"),
        (["o", "enter"], "Voss: out of action"),
        (["k", "enter"], "Voss takes out an enemy"),
        (["x"], "Favour of Khorne used"),
    ],
)
async def test_one_or_two_keys_at_the_table_and_one_to_undo(battle, keys, title):
    async with playing(battle.path) as player:
        before = player.shown()
        await player.press(*keys)
        assert title in player.last.title
        await player.press("ctrl+z")
        assert player.shown() == before


async def test_four_keys_show_what_an_attack_needs_and_escape_leaves_no_trace(battle):
    saved = battle.path.read_bytes()
    async with playing(battle.path) as player:
        await player.press("f")
        while "app rolls" not in player.screen:
            await player.press("enter")
        assert player.keys <= 4
        assert "%" in player.screen
        await player.press("escape")
        assert not player.asking
    assert battle.path.read_bytes() == saved


async def test_going_back_a_step_remembers_the_apps_dice(battle):
    async with playing(battle.path) as player:
        await player.press(":", "injury Grub roll=5,4 by-chaos=no", "enter", "5", "enter", "u")
        await player.press(":", "roll 20d6 for=Voss,Nix", "enter", "space")
        first = player.desk.modes[-1].asked.met[-1].answer.faces
        await player.press("shift+tab", "space", "space")
        assert next(answer.faces for answer in player.last.answers if answer.faces) == first


async def test_marked_fighters_act_in_one_entry(battle):
    async with playing(battle.path) as player:
        await player.press("v", "v", "p")
        assert player.last.title == "Voss is Pinned; Grub is Pinned"


async def test_a_breach_can_be_allowed(battle):
    async with playing(battle.path) as player:
        await player.press("a", "demagogue", "enter")
        assert "only one Leader" in player.screen
        await player.press("y", "enter", "enter")
        assert player.last.allowed


async def test_the_battle_report_is_one_screen(table):
    played = table("necromunda", BATTLE.replace("battle vs=Iron", ""))
    async with playing(played.path) as player:
        await player.press("S", "enter", "right", "2", "left", "down", "space", "down", "left", "space", "enter")
        assert "w for won" in player.screen
        await player.press("w", "enter")
        while player.asking:
            await player.press("enter")
        assert player.unit("Voss")["counters"]["xp"] == 2
        assert "Lasting Injury for Grub" in player.gang()["todo"]
        assert len(player.desk.campaign.last_battle("1.gang").crew) == 2


async def test_the_command_bar_completes_verbs_subjects_steps_and_answers(battle):
    async with playing(battle.path) as player:
        await player.press(":", "bu", "tab", "ni", "tab", "it", "tab", "mes", "tab", "enter")
        assert player.last.title == "Mesh armour bought for Nix"


async def test_a_table_is_rolled_on_from_its_page(battle):
    async with playing(battle.path) as player:
        await player.press("/", "perils of", "tab", "34", "enter")
        assert player.last.title == "Roll on Perils of the Warp"


async def test_one_key_gives_the_reason_for_a_changed_number(battle):
    async with playing(battle.path) as player:
        assert "3▲" in player.screen
        await player.press("i")
        assert "A 2 → 3 (Favour of Khorne)" in player.screen


async def test_everything_works_by_mouse_too(battle):
    async with playing(battle.path, (120, 40)) as player:
        await player.click("● Grub")
        await player.click("● Grub")
        await player.click("Activate")
        assert player.last.title == "Grub activates"
        await player.click("[ ]")
        assert "[x]" in player.screen
        await player.click("undo")
        assert "[ ]" in player.screen


async def test_keys_theme_and_whose_dice_are_remembered(battle):
    async with playing(battle.path) as player:
        await player.press(
            "m", "change a key", "enter", "undo", "enter", "Z", "Y", "m", "theme", "enter", "high", "enter"
        )
    assert settings.load().theme == "high-contrast"
    async with playing() as player:
        await player.press("r", "2d6", "enter")
        assert player.last.answers[-1].by == "app"
        await player.press("Z")
        assert "(undone)" in player.screen


async def test_the_app_picks_up_another_writers_entries(battle):
    async with playing(battle.path) as player:
        battle.do("note from the next table")
        player.app.table._watch()
        assert "from the next table" in player.screen


async def test_damage_leads_to_a_recovered_copy(battle):
    battle.do("note one", "note two")
    battle.path.write_bytes(damaged := battle.path.read_bytes().replace(b'"n":9,', b'"n":,'))
    async with playing(battle.path) as player:
        assert "line 10" in " ".join(player.screen.split())
        await player.press("y")
        assert (player.last.title, battle.path.read_bytes()) == ("Note: two", damaged)


async def test_a_torn_last_line_is_set_aside_and_the_player_told(battle):
    battle.path.write_bytes(battle.path.read_bytes() + b'{"is":"entry","n":9,"ti')
    async with playing(battle.path) as player:
        await player.pilot.pause(0.1)
        assert "unfinished" in player.screen


async def test_a_bug_in_a_rule_is_shown_and_play_goes_on(battle, monkeypatch):
    monkeypatch.setattr(type(battle.session.game), "states", lambda game, card: 1 / 0)
    async with playing(battle.path) as player:
        assert "met a bug" in player.screen
        await player.pilot.press("n")
        assert "Action phase" in player.last.title


async def test_a_window_that_is_too_small_says_so(battle):
    async with playing(battle.path, (40, 10)) as player:
        assert "at least" in " ".join(player.screen.split())


@pytest.mark.parametrize("typed", ["54", "5 4", "5,4", "5, 4 "])
async def test_dice_may_be_typed_with_spaces_or_commas(battle, typed):
    async with playing(battle.path) as player:
        await player.press(":", "injury Krag", "enter", typed, "enter")
        assert (player.last.rolls[0].faces, player.last.rolls[0].by) == ((5, 4), "")


async def test_a_count_will_do_where_only_successes_matter(battle):
    async with playing(battle.path) as player:
        await player.press("r", "20d6 4+", "enter", "13 hit")
        assert "13 × passed" in player.screen
        await player.press("enter")
        assert "13 of 20 (a count)" in player.last.text


async def test_a_path_may_start_with_a_slash(battle, tmp_path):
    async with playing(battle.path) as player:
        await player.press("X", "csv", "enter", str(tmp_path / "ash.csv"), "enter")
        assert "Voss" in (tmp_path / "ash.csv").read_text("utf-8-sig")
        await player.press("O", str(tmp_path / "ash.csv"), "enter")
        assert len(player.shown()["gangs"]) == 2, "nothing is added until the preview is accepted"
        await player.press("enter")
        assert player.shown()["gangs"][2]["rating"] == player.gang("Ash")["rating"]


async def test_a_stray_enter_between_battles_logs_nothing(battle):
    battle.do("end result=draw", "skill Voss name=overseer")
    async with playing(battle.path) as player:
        last = player.last
        await player.press("down", "enter", "enter")
        assert player.last == last


async def test_campaigns_are_renamed_copied_and_archived_from_the_picker(battle):
    async with playing(battle.path) as player:
        await player.press(
            "C", "tab", "rename", "enter", "Sump", "enter", "C", "tab", "copy", "enter", "Spare", "enter"
        )
        assert player.desk.session.name == "Sump"
        await player.press("C", "sump", "tab", "archive", "enter")
        assert "Welcome" in player.screen
        await player.press("C", "spare", "enter")
        assert player.gang()["name"] == "Ash"


async def test_the_dice_page_and_the_ledger(battle):
    battle.do("roll 4d6 faces=6666", "end result=won")
    async with playing(battle.path, (120, 40)) as player:
        await player.press("d")
        assert "D6: 4 rolled, mean 6.00 against a fair 3.50" in player.screen
        await player.press("escape", "G")
        assert all(text in player.screen for text in ("Standings", "battle by battle", "Rating: 205"))


async def test_it_runs_under_no_color_with_dice_still_in_reverse(battle, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing(battle.path) as player:
        await player.press("r", "34", "enter")
        table = player.app.table
        segments = [segment for y in range(table.size.height + 1) for segment in table.render_line(y)]
        assert all(segment.style for segment in segments)
        assert {" 3 ", " 4 "} <= {segment.text for segment in segments if segment.style.reverse}


async def test_enter_after_a_refused_face_does_not_have_the_app_roll(battle):
    async with playing(battle.path) as player:
        await player.press("r", "d3", "enter", "5", "enter")
        assert "A D3 shows 1 to 3" in player.screen
        await player.press("2", "enter")
        assert (player.last.rolls[0].faces, player.last.rolls[0].by) == ((2,), "")


async def test_a_key_that_a_menu_shows_finds_its_row(battle):
    async with playing(battle.path) as player:
        await player.press("enter", "w", "enter")
        assert player.last.title == "Voss loses 1 wound"


async def test_each_gang_keeps_its_selection(battle):
    async with playing(battle.path) as player:
        await player.press("down", "down", "g", "down", "g")
        assert player.desk.unit.name == "Nix"


async def test_one_key_takes_everything_in_a_list(table):
    async with playing(table("necromunda", BATTLE.replace("battle vs=Iron", "")).path) as player:
        await player.press("s")
        while "Who fights" not in player.screen:
            await player.press("enter")
        await player.press("ctrl+a")
        assert "Done  Voss, Grub, Nix" in player.screen


async def test_any_pane_is_maximised(battle):
    async with playing(battle.path) as player:
        await player.press("z")
        for title in ("━ Ash", "━ Theatre", "━ Dice log"):
            assert title in player.screen
            assert "╭" not in player.screen
            await player.press("tab")
        await player.click("restore")
        assert "╭" in player.screen


async def test_going_back_finds_each_answer_as_it_was_left(battle):
    async with playing(battle.path) as player:
        await player.press("a", "cultist", "enter", "Tam", "enter", "shift+tab", "sin", "enter", "enter")
        assert player.unit("Tamsin")


async def test_dice_that_must_be_rolled_again_leave_the_box(table):
    played = table("mordheim", "gang Pit\nrecruit Vex type=magister")
    async with playing(played.path) as player:
        await player.press(":", "recruit Zed type=warlock anyway=yes", "enter", "2", "enter", "2", "enter")
        assert "rolled again" in player.screen
        await player.press("5", "enter")
        assert [roll.faces for roll in player.last.rolls] == [(2,), (5,)]


async def test_the_next_start_opens_the_campaign_and_not_its_copy(battle):
    async with playing(battle.path) as player:
        await player.press("C", "tab", "copy", "enter", "Spare", "enter")
    async with playing() as player:
        assert player.desk.session.name == battle.session.name


@pytest.mark.skipif(os.sep != "/", reason="Only Unix terminals escape a dropped path.")
async def test_a_dropped_file_is_found_despite_escapes_and_accents(battle, tmp_path):
    (tmp_path / "Zoe\u0308 (1).csv").write_text("Name,Type,Gang type\nKit,ganger,Escher\n")
    async with playing(battle.path) as player:
        await player.press("O")
        player.desk.modes[-1].paste(f"{tmp_path}/Zo\u00eb\\ \\(1\\).csv ")
        while player.asking and player.keys < 8:
            await player.press("enter")
        assert player.unit("Kit")
