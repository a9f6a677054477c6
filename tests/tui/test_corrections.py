"""Correcting, filtering and reading the log, by keys and by mouse."""

from companion.tui import log_reading
from tests.pilot import playing


async def test_a_roll_on_screen_is_corrected_in_six_keys_and_its_dice(battle):
    battle.do("injury Grub roll=5,4 mutate=5", "next", "activate Voss")
    async with playing(battle.path, (120, 40)) as player:
        await player.press("c", "2", "2", "6", "enter")
        assert "Hobbled becomes Warped Limbs" in player.screen
        assert player.unit("Grub")["traits"] == ["Hobbled"], "nothing is written until it is accepted"
        await player.press("enter")
        assert (player.unit("Grub")["traits"], player.keys) == (["Warped Limbs"], 6)
        await player.press("l", "up", "up", "up")
        assert "✎" in player.screen
        await player.press("i")
        assert all(text in player.screen for text in ("typed", "Before it was corrected"))


async def test_a_correction_asks_for_the_dice_that_a_later_entry_now_needs(battle):
    battle.do("injury Grub roll=5,1 mutate=5", "injury Grub roll=5,2 mutate=5", "injury Grub roll=5,3 mutate=5")
    battle.do("buy Grub item=mesh")
    async with playing(battle.path) as player:
        await player.press(":", "fix 9 mutate=6", "enter")
        assert "Entry 11" in player.screen
        await player.press("666666", "enter")
        assert "Grub is dead" in player.screen
        await player.press("enter")
        assert player.unit("Spawn of Grub")["stats"]["T"] == "6"


async def test_a_later_entry_that_cannot_be_answered_is_struck(battle):
    battle.do("injury Grub roll=5,1 mutate=5", "injury Grub roll=5,2 mutate=5", "injury Grub roll=5,3 mutate=5")
    battle.do("fix 10 mutate=6", "fix 11 mutate=6")
    async with playing(battle.path) as player:
        await player.press(":", "fix 9 mutate=6", "enter")
        assert all(text in player.screen for text in ("Entry 11", "strike it"))
        await player.press("ctrl+n", "enter")
        assert player.unit("Grub")["traits"] == ["Dark Madness", "Bestial Senses"]
        assert player.desk.session.timeline.entry(11).status == "struck"


async def test_striking_inserting_and_looking_back_from_the_log(battle):
    battle.do("set Nix xp=3", "set Nix xp=+1")
    async with playing(battle.path, (120, 40)) as player:
        await player.press("l", "up", "delete", "enter")
        assert player.unit("Nix")["counters"]["xp"] == 1
        await player.press("enter", "ins", "enter", "credit a kill", "enter", "nix", "enter", "enter", "enter")
        assert player.unit("Nix")["counters"]["xp"] == 2
        await player.press("home", "down", "enter", "stood", "enter")
        assert "after entry 2" in player.screen
        assert "rating 120" in player.screen
        await player.press("escape", "ctrl+f", "1", "grub", "enter")
        assert player.logged() == [3]


async def test_letters_narrow_the_list_of_entries_to_correct(battle):
    battle.do("injury Grub roll=5,4 mutate=5", "next", "activate Voss", "injury Nix roll=1,2")
    async with playing(battle.path) as player:
        await player.press("c", "grub", "enter", "mut", "enter", "6", "enter", "enter")
        assert player.unit("Grub")["traits"] == ["Warped Limbs"]


async def test_a_roll_is_corrected_by_mouse_and_one_undo_takes_it_back(battle):
    battle.do("injury Grub roll=5,4 mutate=5", "next")
    async with playing(battle.path) as player:
        await player.click("Lasting Injury for Grub", "Lasting Injury for Grub", "Correct its", "mutate")
        await player.click(" 6 ", "accept these", "accept")
        assert player.unit("Grub")["traits"] == ["Warped Limbs"]
        await player.click("undo")
        assert player.unit("Grub")["traits"] == ["Hobbled"]


async def test_rolling_again_striking_restoring_and_inserting_by_mouse(battle):
    battle.do("roll 20d6 faces=" + "1" * 20, "set Nix xp=3")
    async with playing(battle.path, (120, 40)) as player:
        await player.click("Roll 20D6", "Roll 20D6", "Roll it again", "accept")
        assert player.desk.session.timeline.entry(9).rolls[0].by == "app"
        await player.click("10  Nix", "10  Nix", "Strike it", "accept")
        assert player.unit("Nix")["counters"]["xp"] == 0
        await player.click("(struck)", "Restore it", "accept")
        assert player.unit("Nix")["counters"]["xp"] == 3
        await player.click("10  ", "Insert a forgotten", "Next round", "accept")
        assert "round 2" in player.screen


async def test_a_preview_says_what_would_be_set_aside_and_why(battle):
    battle.do("injury Grub roll=1,2", "end result=won", "buy Grub item=mesh")
    async with playing(battle.path) as player:
        await player.press("c", "3", "66", "enter")
        assert all(text in player.screen for text in ("Set aside: 1", "Grub is dead"))


async def test_filtering_explaining_and_looking_back_by_mouse(battle):
    battle.do("roll 2d6 faces=34", "end result=won", "battle anyway=yes", "roll d6 faces=2")
    async with playing(battle.path, (120, 40)) as player:
        await player.click("Dice log", "filter", "By battle", "Battle 1:")
        assert player.logged() == [8, 9, 10]
        await player.click("filter", "By kind", "Any with dice")
        assert player.logged() == [9]
        await player.click("explain")
        assert "typed" in player.screen
        await player.click("close", "Roll 2D6", "as it stood")
        assert "after entry 9" in player.screen


async def test_a_filter_follows_new_entries_and_corrections(battle):
    battle.do("note pink one", "note blue one", "note pink two")
    async with playing(battle.path) as player:
        await player.press("ctrl+f", "text", "enter", "pink", "enter", ":", "note pink three", "enter")
        assert player.logged() == [9, 11, 12]
        await player.press(":", "insert 10 note pink between", "enter", "enter")
        assert player.logged() == [9, 13, 11, 12]
        await player.press("home", "down", "down", "escape")
        assert player.desk.log.selected(player.desk.session.timeline).n == 11


async def test_the_dice_page_leaves_out_what_is_undone_or_corrected(battle, monkeypatch):
    monkeypatch.setattr(log_reading, "_AT_ONCE", 2)
    monkeypatch.setattr(log_reading, "STRETCH", 0)
    battle.do("roll 2d6 faces=66", "roll d6 faces=3")
    async with playing(battle.path) as player:
        for keys, counted in (
            ([], "3 rolled, mean 5.00"),
            (["u"], "2 rolled, mean 6.00"),
            (["U", ":", "fix 9 faces=12", "enter", "enter"], "3 rolled, mean 2.00"),
            (["u"], "3 rolled, mean 5.00"),
        ):
            await player.press(*keys, "d")
            assert f" D6: {counted}" in player.screen
            await player.press("escape")
