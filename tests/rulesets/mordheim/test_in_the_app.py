"""A cult's first evening in the real app, at 80×24, with keys alone."""

import random

from tests.pilot import playing


async def recruit(player, kind, name, *answers):
    """Each answer is followed by Enter. An empty one takes the default, or finishes a list."""
    await player.press("a", kind, "enter", name, "enter")
    for answer in answers:
        await player.press(answer, "enter")
    assert not player.asking, player.screen


async def select(player, place):
    await player.press("home", *["down"] * place)


async def test_founding_a_battle_and_its_aftermath():
    random.seed(1)
    async with playing() as player:
        await player.press("n", "mord", "enter", "Ruins", "enter")
        assert "differ" in player.screen, "the form says that the two lists of rituals differ"
        await player.press("enter", "Pit", "enter", "enter")
        await recruit(player, "magister", "Vex", "1", "sword", "")
        assert "2 models short" in player.screen
        await recruit(player, "possessed", "Maw", "daemon", "claw", "")
        await recruit(player, "mutant", "Ick", "spines", "", "")
        await recruit(player, "brethren", "Flock", "5", "")
        await recruit(player, "brethren", "Strays", "2", "")
        assert player.gang()["counters"]["gold"] == 500 - 80 - 180 - 60 - 125 - 50
        assert sum(unit["models"] for unit in player.gang()["units"]) == 10

        await player.press("s", "enter", "enter", "140", "enter")
        assert "round 1" in player.screen

        await select(player, 0)
        await player.press("M", "34", "enter", "ick", "enter", "1", "enter")
        assert "D10" in player.screen
        await player.press("9", "enter")
        assert player.unit("Ick")["traits"] == ["Spines", "Hideous"]

        await select(player, 1)
        start = player.keys
        await player.press("f", "enter")
        assert "hit 3+" in player.screen
        assert "Out of action" in player.screen
        assert player.keys - start <= 4
        await player.press("31", "enter", "1", "enter", "4", "enter", "5", "enter")
        assert player.unit("Maw")["counters"]["xp"] == 9

        start = player.keys
        await player.press("p")
        assert player.unit("Maw")["state"] == ["Knocked down"]
        await player.press("down", "o")
        assert player.keys - start <= 3
        await player.press("down", "o", "2", "enter")
        assert "Rout test" in player.screen
        await player.press("B", "34", "enter")
        assert "holds" in player.last.text

        start = player.keys
        await player.press("E", "w", "enter", "Y", "t")
        while player.asking and player.keys - start < 60:
            await player.press("enter")
        assert player.keys - start <= 30
        verbs = [entry.verb for entry in player.desk.session.timeline.entries]
        assert [verbs.count(verb) for verb in ("injury", "explore", "sell", "take-stock")] == [3, 1, 1, 1]
        assert player.gang()["counters"]["shards"] == 0


async def test_the_pass_can_be_left_and_resumed(cult):
    cult.do("battle", "down Ick", "down Flock", "end result=won")
    async with playing(cult.path) as player:
        await player.press("t", "26", "enter", "escape")
        assert player.unit("Ick")["stats"]["T"] == "2"
    async with playing(cult.path) as player:
        await player.press("t", "1", "enter", "346", "enter")
        assert "3 for 70" in player.screen
        await player.press("enter")
        assert (player.unit("Flock")["models"], player.gang()["counters"]["gold"]) == (2, 150)
