"""What must be whole at 80 by 24."""

from tests.pilot import playing


async def test_the_footer_names_the_end_of_the_battle_and_the_fighters_keys(battle):
    async with playing(battle.path) as player:
        more, footer = player.screen.split("\n")[-2:]
        assert "E end" in footer
        assert "f attack" in more


async def test_a_state_is_shown_whole_or_its_last_words_are_counted(battle):
    battle.do("set Grub name=Spawn-of-Grub", "condition Nix name=Pinned", "condition Nix name=Blind")
    async with playing(battle.path) as player:
        assert "Pinned, Blind" in player.screen
        await player.press(":", "condition Nix name=Broken", "enter")
        assert "Pinned, Blind +1" in player.screen


async def test_a_catalogue_cuts_no_detail(table):
    async with playing(table("mordheim", "gang Pit").path) as player:
        await player.press("a")
        assert "hired sword" in player.screen
        assert not [line for line in player.screen.split("\n") if "…" in line.partition("│")[0]]


async def test_the_selected_row_of_a_list_runs_on(battle):
    battle.do('buy Voss item="heavy stubber" anyway=yes')
    async with playing(battle.path) as player:
        await player.press("f", "heavy")
        assert "Unwieldy" in "".join(player.screen.split("\n")[-4:])
