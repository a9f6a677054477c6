"""What must be whole at 80 by 24."""

from fractions import Fraction

from companion.tui.pages.chances import brief_odds
from companion.tui.text import width_of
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


async def test_a_window_that_is_too_small_takes_no_key_but_quit(battle):
    async with playing(battle.path, size=(50, 12)) as player:
        before = player.last.n
        await player.press("w", "n", "f", "enter")
        assert "Make it at least" in player.screen
        assert (player.last.n, player.asking) == (before, False)
        await player.pilot.resize_terminal(80, 24)
        await player.press("w")
        assert player.last.n == before + 1
        await player.pilot.resize_terminal(50, 12)
        await player.press("q")
        assert player.desk.finished


def test_odds_never_overrun_their_width():
    chances = {str(total): Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}
    for width in range(58, 120):
        assert max(map(width_of, brief_odds(chances, width, 3))) <= width


async def test_what_is_typed_to_narrow_a_list_has_the_rest_of_the_line(battle):
    async with playing(battle.path) as player:
        await player.press("m", "the quick brown fox jumps over the dog")
        assert "the quick brown fox jumps over the dog" in player.screen
