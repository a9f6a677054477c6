"""A battle between two gangs and its whole aftermath, by keys alone."""

from tests.pilot import playing


async def test_a_battle_and_its_aftermath_for_two_gangs(rivals):
    async with playing(rivals.path) as player:
        await player.press("s", "cov", "enter", "enter", "enter")
        assert "260 v 227" in player.screen
        await player.press("t", "3", "enter")
        assert player.unit("Blades")["stats"]["S"] == "4"

        # The Warriors shoot the Haemonculus down, and two Wyches fall.
        await player.press("down", "down", "f", "enter", "doc", "enter")
        assert "To wound (poisoned) 4+" in player.screen
        assert "Destroyed" in player.screen
        await player.press("9", "enter", "3", "enter", "0", "enter")
        assert player.unit("Guns")["state"] == ["Objective", "1 pain"]
        await player.press("up", "o", "2", "enter", "t", "23", "enter")
        await player.press("up", "h", "down", "h", "down", "h", "down", "h")
        assert "The battle is over" in player.screen
        await player.press("t", "enter", "enter")

        await player.press("t", "26", "enter", "1", "enter")
        for face in "12333":
            await player.press(face, "enter")
        await player.press("2", "enter", "3", "enter")
        assert "6 Renown: advance on 5+ (33%), a member for 9" in player.screen
        await player.press("blades", "enter")
        assert "Bloodbrides" in player.screen
        await player.press("buy back", "enter", "1", "enter")
        assert player.unit("Blades")["models"] == 5
        await player.press("done", "enter")

        await player.press("t", "1", "enter", "2", "enter")
        await player.press("space", "space", "space", "space", "enter")
        assert not player.asking
        assert (player.gang("Shard")["todo"], player.gang("Coven")["todo"]) == ([], [])
        assert player.unit("Guns")["counters"] == {"renown": 6, "objectives": 1, "kills": 1}
        assert player.gang("Shard")["counters"]["renown"] == 8
        assert player.unit("Doc")["status"] == "out"
