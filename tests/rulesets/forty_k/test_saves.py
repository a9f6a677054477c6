from fractions import Fraction

import pytest
from icepool import d3, d6


def test_a_unit_saves_against_an_enemy_that_is_not_entered(armies):
    armies.do("battle")
    assert "3 slain" in armies.do("save Guns wounds=5 weapon-AP=1 save=5,4,6,1,3")
    assert armies.unit("Guns")["state"] == ["3 down"]
    assert any("Guns lost 3" in reminder.text for reminder in armies.reminders())


def test_damage_beyond_a_kill_is_wasted_and_a_wounded_model_suffers_next(battle):
    assert "1 slain, and a model loses 1 wound" in battle.do("save Marines wounds=2 weapon-D=D3 save=1,2 damage=3,1")
    assert "1 slain" in battle.do("save Marines save=1")


def test_the_odds_of_saves_match_icepool(battle):
    lost = 3 @ (d6 < 5).if_else(d3 + 1, 0)
    odds = battle.odds("save Raider wounds=3 weapon-AP=-3 weapon-D=D3+1")
    assert odds["Unharmed"] == Fraction(lost.probability(0))
    assert odds["6 wounds left"] == Fraction(lost.probability(5))
    assert odds["Destroyed"] == Fraction(lost.probability(">=", 11))


@pytest.mark.parametrize(
    ("line", "saved"),
    [
        ("save Marines cover=partial", 5),
        ("save Marines cover=partial melee=yes", 4),
        ("save Marines cover=heavy melee=yes", 5),
        ("save Archon weapon-AP=-4", 4),
        ("save Marines weapon-AP=-3", 1),
    ],
)
def test_saves_take_cover_and_the_theatre(nexus, line, saved):
    assert nexus(affliction="Blackzone").odds(line)["Unharmed"] == Fraction(saved, 6)


def test_a_unit_off_the_table_takes_no_saves(battle):
    battle.do("reserve Guns")
    assert "not on the table" in battle.refused("save Guns save=1")
