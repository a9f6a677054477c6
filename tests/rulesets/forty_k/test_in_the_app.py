from tests.pilot import playing


def states(player, *names):
    return [", ".join(player.unit(name)["state"]) for name in names]


async def test_two_battle_rounds_under_faltering_deployment_and_unnerved(armies):
    armies.do("battle vs=Wardens")
    async with playing(armies.path) as player:
        await player.press("t", "3", "enter", "6", "enter")
        assert [effect["name"] for effect in player.shown()["effects"]] == ["Faltering Deployment", "Unnerved"]

        # Each army splits. The Raiders deploy the Archon and the Guns, and the Wardens their Marines.
        await player.press("t", "Archon", "enter", "Guns", "enter", "enter", "Reavers", "enter", "enter")
        await player.press("t", "Marines", "enter")
        assert states(player, "Guns", "Reavers", "Seer", "Librarian") == [
            "", "Part 2 waits", "Part 3 waits", "Part 2 waits",
        ]  # fmt: skip

        # Round 1, Raiders: a tie unnerves the Guns, and part 3 is chosen to arrive first.
        await player.press("t")
        assert 'over 9" from every Character' in player.screen and "Reavers" not in player.screen.split("Done")[1]
        await player.press("Guns", "enter", "enter")
        assert "Unnerved 58%" in player.screen
        await player.press("34", "enter", "n")
        assert "Bring on part 2 or 3" in player.screen
        await player.press("t", "3", "enter")
        assert states(player, "Guns", "Seer", "Raider", "Reavers") == ["Unnerved", "", "", "Part 2 waits"]

        # Round 1, Wardens: their only Character is still waiting, so the Marines have to roll.
        await player.press("N", "t", "enter", "65", "enter", "n", "t")
        assert states(player, "Guns", "Marines", "Librarian") == ["Unnerved", "Unnerved", ""]

        # Round 2, Raiders: the Guns are clear again and pass, and the last part arrives.
        await player.press("N")
        assert states(player, "Guns", "Marines") == ["", "Unnerved"]
        await player.press("t", "Guns", "enter", "enter", "12", "enter", "n", "t")
        assert states(player, "Guns", "Reavers") == ["", ""]

        # Round 2, Wardens: the Marines are now near the Librarian, and nothing is left to arrive.
        await player.press("N", "t", "enter", "n", "t")
        assert states(player, "Marines") == [""] and "Nothing is due" in player.screen
        assert player.gang()["battle"] == {"name": "Battle 1", "round": 2, "phase": "Movement"}


async def test_what_an_attack_needs_is_four_keys_away(battle):
    async with playing(battle.path) as player:
        await player.press("down", "down")
        start = player.keys
        await player.press("f", "enter", "down", "enter")
        assert "10 attacks · Hit 3+" in player.screen and "Wound 4+: S4 v T4" in player.screen
        assert "Unharmed" in player.screen and player.keys - start <= 4


async def test_a_changed_number_is_marked_and_its_reason_is_a_key_away(nexus):
    async with playing(nexus(affliction=2).path) as player:
        assert "2▼" in player.screen
        await player.press("i")
        assert any("S" in line and "3" in line and "The Stilling" in line for line in player.screen.split("\n"))


async def test_a_unit_and_its_weapon_are_typed_in_at_a_few_prompts(table):
    async with playing(table("40k", "gang Raiders").path) as player:
        await player.press("a", "Guns", "enter", "5", "enter", "8", "enter")
        await player.press("7 3 3 3 3 1 2 8 4 6", "enter", "infantry", "enter")
        await player.press("enter", "weapon", "enter")
        assert "All of Guns, or one model?" in player.screen
        await player.press("enter", "rifle", "enter", "24 Rapid Fire 1 2 0 1", "enter")
        guns = player.unit("Guns")
        assert (guns["models"], guns["stats"]["Ld"], guns["stats"]["Inv"]) == (5, "8", "6+")
        assert player.gang()["rating"] == 40
        assert guns["gear"][0]["stats"] == {"Range": '24"', "Type": "Rapid Fire 1", "S": "2", "AP": "0", "D": "1"}


async def test_a_narrow_table_keeps_toughness_and_saves(battle):
    async with playing(battle.path) as player:
        heading = next(line for line in player.screen.split("\n") if "Name" in line).split()
        assert {"T", "W", "Sv"} <= set(heading)


async def test_a_units_menu_offers_losses_and_kills_only_in_a_battle(battle):
    battle.do("end result=won")
    async with playing(battle.path) as player:
        await player.press("enter")
        assert "Edit by hand" in player.screen
        assert "Destroyed" not in player.screen and "Credit a kill" not in player.screen


async def test_the_note_says_when_the_next_to_do_is_the_other_armys(nexus):
    async with playing(nexus(setback=1).path) as player:
        await player.press("t", "enter", "space")
        assert "t: Roll each unit's section (Wardens)" in " ".join(player.screen.split())
