import pytest

from tests.rulesets.necromunda.reading import credits

DRAW = "battle\nend result=draw"


@pytest.mark.parametrize("edition", ["2018", "2023"])
@pytest.mark.parametrize("gang", ["cawdor", "delaque", "escher", "goliath", "orlock", "van saar", "helot", "grinder"])
def test_a_specialist_has_the_profile_and_cost_of_the_gangs_ganger(table, gang, edition):
    played = table("necromunda", f"option edition={edition}", f'gang Ash type="{gang}"')
    played.do("recruit Bolt type=specialist", "recruit Slab type=ganger")
    bolt, slab = played.unit("Bolt"), played.unit("Slab")
    assert bolt["type"].endswith(" Specialist") and "Specialist" not in slab["type"]
    assert (bolt["stats"], played.gear("Bolt")) == (slab["stats"], played.gear("Slab"))
    assert credits(played) == 1000 - 2 * slab["value"]


def test_a_recruited_specialist_carries_special_weapons_and_chooses_advancements(house):
    played = house("recruit Tor type=specialist gear=meltagun")
    assert "may not carry" in played.refused("buy Bolt item=flamer")
    played.do(DRAW, "set Tor xp=6", "advance Tor stat=BS")
    assert played.stat("Tor", "BS") == "3+"


@pytest.mark.parametrize("before", ["recruit Tor type=specialist", "specialist Bolt", "buy Bolt item=flamer", DRAW])
def test_only_a_new_gang_without_one_recruits_a_specialist(house, before):
    assert "Only one" in house(before).refused("recruit Hod type=specialist")


@pytest.mark.parametrize("word", ["helot", "cultist", "cult", "ganger"])
def test_the_short_names_of_a_cultist_do_not_find_the_specialist(cult, word):
    assert cult(f"recruit Pim type={word}").unit("Pim")["type"] == "Helot Cultist"
