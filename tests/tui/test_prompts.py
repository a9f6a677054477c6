"""What prompts and notes say, and what they keep."""

from tests.pilot import playing

ROUTING = """
gang Pit type=possessed
recruit Magister type=magister spell=3
recruit Brethren type=brethren
recruit Darksoul type=darksoul
battle
down Brethren
down Darksoul
"""


async def test_a_look_at_the_options_keeps_what_was_typed(battle):
    async with playing(battle.path) as player:
        await player.press("r", "3d6", "enter", "45", "tab", "escape", "6", "enter")
        assert player.last.answers[-1].faces == (4, 5, 6)
        await player.press("j", "Half a", "tab", "escape", " note", "enter")
        assert "Half a note" in player.last.text


async def test_the_note_after_a_to_do_names_what_comes_first_and_only_once(table):
    async with playing(table("mordheim", ROUTING).path) as player:
        await player.press("t", "rout", "enter", "66", "enter")
        assert "End the battle" in " ".join(player.screen.split())
        await player.press("t", "1")
        said = " ".join(player.screen.split())
        assert "t walks through what is to do." in said
        assert "t: Injury" not in said


async def test_a_numbered_list_offers_only_the_digits_that_it_has(table):
    async with playing(table("mordheim", ROUTING).path) as player:
        await player.press("t")
        assert "1-3, or type to narrow" in player.screen


async def test_a_fighter_named_for_its_type_is_not_named_twice_in_a_list(table):
    lines = "gang Ash type=helot patron=khorne", "recruit type=demagogue", "recruit Grub type=ganger", "battle"
    async with playing(table("necromunda", *lines, "down Grub").path) as player:
        await player.press("t", "nerve", "enter")
        assert "Who is within" in player.screen
        assert not [line for line in player.screen.split("\n") if line.count("Demagogue") > 1]


async def test_the_last_to_do_says_that_the_list_has_ended(table):
    played = table("necromunda", "gang Ash type=helot patron=khorne", "recruit Voss type=demagogue")
    async with playing(played.path) as player:
        await player.press("t", "enter")
        assert "That ends the to-do list." in player.screen


async def test_one_of_a_thing_is_not_plural(table):
    played = table("mordheim", "gang Pit type=possessed", "set-gang shards=1")
    assert "Brethren recruited (1 model)" in played.do("recruit type=brethren")
    assert "1 shard and" in played.do("battle anyway=yes", "end result=lost", "take-stock anyway=yes")
    async with playing(played.path) as player:
        assert "1 shard " in player.screen.split("\n")[1]
