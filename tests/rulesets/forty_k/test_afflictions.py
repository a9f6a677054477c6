from fractions import Fraction

import pytest

from companion.core.cards import Card


def weapon(t, unit, name, stat):
    return next(item for item in t.unit(unit)["gear"] if item["name"] == name)["stats"][stat]


def test_silence_takes_one_from_psychic_tests(nexus):
    t = nexus(affliction=1)
    assert t.odds("psychic Seer") == {
        "failed": Fraction(10, 36), "manifested": Fraction(25, 36), "manifested at 11+": Fraction(1, 36),
    }  # fmt: skip
    assert "failed" in t.do("psychic Librarian roll=2,3")


def test_n13_the_penalties_cancel_in_a_denial(nexus):
    t = nexus(affliction=1, then="psychic Seer roll=4,4")
    assert t.odds("deny Librarian")["denied"] == Fraction(10, 36)
    assert t.do("deny Librarian roll=4,4").endswith("not denied")


def test_n13_smite_goes_by_the_modified_total(nexus):
    t = nexus(affliction=1)
    assert "D3 mortal" in t.do("psychic Seer roll=5,6")
    assert "D6 mortal" in t.do("psychic Librarian roll=6,6")


@pytest.mark.parametrize("line", ["psychic Seer roll=1,1", "psychic Seer power=action warp-charge=4 roll=6,6"])
def test_n13_nothing_causes_perils(nexus, line):
    told = nexus(affliction=1).do(line)
    assert "Perils" not in told and "-1" in told


def test_the_stilling_weakens_both_armies_until_the_battle_ends(nexus):
    t = nexus(affliction=2)
    assert (t.stat("Guns", "S"), t.stat("Marines", "S")) == ("2", "3")
    t.do("end result=draw")
    assert (t.stat("Guns", "S"), weapon(t, "Marines", "fist", "S")) == ("3", "8")


@pytest.mark.parametrize(
    ("own", "printed", "shown"),
    [
        (4, "x2", "7"),
        (4, "User", "3"),
        (4, "+2", "5"),
        (4, "5", "5"),
        (1, "User", "1"),
        (1, "+2", "2"),
        (4, "+D3", "D3+3"),
    ],
)
def test_n14_a_weapon_multiplies_before_the_stilling_subtracts(nexus, own, printed, shown):
    t = nexus(affliction=2, then=f"recruit Brute S={own}\nweapon Brute name=club range=melee S={printed}")
    assert weapon(t, "Brute", "club", "S") == shown


def test_a_weakened_weapon_is_marked_with_its_reason(nexus):
    t = nexus(affliction=2)
    marines = next(unit for unit in t.campaign.units.values() if unit.name == "Marines")
    (fist,) = Card(t.session.game, t.campaign, marines).weapons
    assert (fist.moved("S"), fist.why["S"]) == (-1, [("The Stilling", "7")])


def test_n15_an_advance_stops_at_one(nexus):
    sixth = Fraction(1, 6)
    assert nexus(affliction=2).odds("advance Guns") == {
        '8" (+1)': 2 * sixth, '9" (+2)': sixth, '10" (+3)': sixth, '11" (+4)': sixth, '12" (+5)': sixth,
    }  # fmt: skip


def test_n15_a_fixed_advance_loses_nothing(nexus):
    assert '26" (+8)' in nexus(affliction=2).do("advance Reavers fixed=8")


def test_n15_a_charge_loses_one_and_is_still_declared_at_twelve(nexus):
    t = nexus(affliction=2)
    assert t.odds("charge Guns distance=7")["the charge is made"] == Fraction(15, 36)
    assert "fails" in t.do("charge Guns distance=12 roll=6,6")


def test_dread_lowers_leadership_in_morale_tests(nexus):
    t = nexus(affliction=3, then="down Guns models=2")
    assert t.stat("Guns", "Ld") == "6"
    assert t.odds("morale Guns")["Holds"] == Fraction(4, 6)


def test_dread_makes_a_strong_unit_flee_on_two(nexus):
    t = nexus(affliction=3, then="down Guns models=2")
    assert "3 flee" in t.do("morale Guns roll=6 attrition=1,2,3,3,4,5,6")


def test_n16_a_unit_below_half_takes_only_one_penalty(nexus):
    t = nexus(affliction=3, then="down Guns models=6")
    assert "2 flee" in t.do("morale Guns roll=6 attrition=2,3,3")


def test_n16_leadership_stops_at_one(nexus):
    assert nexus(affliction=3, then="recruit Grot Ld=1").stat("Grot", "Ld") == "1"


@pytest.mark.parametrize(("printed", "shown"), [("48", '42"'), ("24", '18"'), ("23", '20"'), ("12", '9"')])
def test_n17_the_printed_range_picks_one_band(nexus, printed, shown):
    t = nexus(affliction=4, then=f"weapon Raider name=gun range={printed}")
    assert weapon(t, "Raider", "gun", "Range") == shown


@pytest.mark.parametrize(("printed", "shown"), [("Melee", "Melee"), ("-", "-"), ("12-48", '12-42"'), ("2", '0"')])
def test_n18_unusual_ranges(nexus, printed, shown):
    t = nexus(affliction=4, then=f"weapon Raider name=gun range={printed}")
    assert weapon(t, "Raider", "gun", "Range") == shown


def test_n18_half_range_uses_the_new_value(nexus):
    t = nexus(affliction=4, then='weapon Raider name=gun range=24 type="Rapid Fire 2" S=4')
    assert 'within 9"' in t.asked("attack Raider weapon=gun target=Marines").outlook.needs


def test_n19_only_a_vehicles_own_guns_shorten_and_move_drops_once(nexus):
    t = nexus(affliction=4, then="embark Guns\nrecruit Trike M=12 keywords=vehicle,bikers")
    assert weapon(t, "Reavers", "rifle", "Range") == weapon(t, "Guns", "rifle", "Range") == '24"'
    assert [t.stat(name, "M") for name in ("Trike", "Reavers", "Guns")] == ['9"', '15"', '7"']


@pytest.mark.parametrize(("printed", "shown"), [("-", "-"), ("20-50", '17-47"'), ("5+D6", 'D6+2"'), ("2", '0"')])
def test_n20_unusual_moves(nexus, printed, shown):
    assert nexus(affliction=4, then=f"recruit Odd M={printed} keywords=vehicle").stat("Odd", "M") == shown


def test_n20_a_rolled_move_stops_at_zero(nexus):
    t = nexus(affliction=4, then="recruit Odd M=D6 keywords=vehicle")
    assert t.do("advance Odd move=1 roll=2").endswith('2" (+2)')


def test_n20_every_damage_row_drops(nexus):
    t = nexus(affliction=4, then='brackets Raider rows="3-5: M=10 BS=4; 1-2: M=6 BS=5"')
    moves = [t.stat("Raider", "M")]
    for wounds in (6, 3):
        t.do(f"wound Raider wounds={wounds}")
        moves.append(t.stat("Raider", "M"))
    assert moves == ['11"', '7"', '3"']


def test_n21_blackzone_worsens_saves_as_far_as_six(nexus):
    t = nexus(affliction=5)
    assert [t.stat(name, "Inv") for name in ("Archon", "Raider", "Guns", "Marines")] == ["3+", "6+", "6+", "-"]


def test_n21_a_save_gained_in_the_battle_worsens_too(nexus):
    assert nexus(affliction=5, then="set Marines Inv=4").stat("Marines", "Inv") == "5+"


def test_n21_daemonic_saves_and_ignored_wounds_are_untouched(nexus):
    t = nexus(affliction=5, then='recruit Daemon Sv=5+/4+ gang=Wardens\ngain Daemon trait="feel no pain"')
    hint = t.asked("attack Raider weapon=lance target=Daemon").outlook.needs
    assert "Daemonic save 4+" in hint and "Ignore 5+" in hint


def unnerved(t):
    return [unit["name"] for gang in t.shown()["gangs"] for unit in gang["units"] if "Unnerved" in unit["traits"]]


def test_each_command_phase_asks_its_own_army_who_is_far(nexus):
    t = nexus(affliction=6)
    assert t.now()[0] == 'Roll Unnerved for units over 9" from a Character'
    t.do("isolated Guns,Reavers roll=6,6 roll=1,1")
    assert unnerved(t) == ["Guns"] and not any("Roll Unnerved" in text for text in t.now())
    t.do("turn")
    assert t.now()[0].startswith("Wardens: Roll Unnerved")


def test_n22_characters_never_roll(nexus):
    t = nexus(affliction=6)
    assert "Character" in t.refused("unnerved Archon anyway=yes")
    assert [o.label for _, o in t.asked("isolated").step.options()] == ["Guns", "Reavers", "Raider"]
    assert "no unit is far" in t.do("isolated")


def test_n22_with_no_character_left_everyone_rolls(nexus):
    t = nexus(affliction=6, then="down Archon,Seer\nisolated roll=66 roll=66 roll=66")
    assert unnerved(t) == ["Guns", "Reavers", "Raider"]


def test_an_army_with_no_character_is_told_why_everyone_rolls(nexus):
    assert "keyword Character" in nexus(affliction=6, then="down Archon,Seer").asked("isolated").step.hint


def test_n23_a_tie_with_the_best_surviving_leadership_unnerves(nexus):
    t = nexus(affliction=6, then="set Guns model=1 Ld=8")
    assert t.odds("unnerved Guns")["Unnerved"] == Fraction(15, 36)
    t.do("down Guns model=1", "unnerved Guns roll=3,4")
    assert unnerved(t) == ["Guns"]


def test_n24_units_off_the_table_neither_roll_nor_protect(nexus):
    t = nexus(affliction=6, then="embark Archon,Guns\nreserve Seer,Reavers")
    assert "aboard Raider" in t.refused("unnerved Guns")
    assert "in reserve" in t.refused("unnerved Reavers")
    t.do("isolated roll=6,6")
    assert unnerved(t) == ["Raider"]


def test_n26_it_lasts_through_the_opponents_turn(nexus):
    t = nexus(affliction=6, then="unnerved Guns roll=6,6\nturn\nunnerved Marines roll=6,6")
    assert unnerved(t) == ["Guns", "Marines"]
    t.do("turn")
    assert unnerved(t) == ["Marines"]


def test_n26_only_its_own_armys_stratagems_are_barred(nexus):
    t = nexus(affliction=6, then="unnerved Guns roll=6,6\nturn")
    assert "Unnerved" in t.refused("stratagem on=Guns")
    assert "on Guns" in t.do("stratagem Scan on=Guns gang=Wardens")


def test_an_unnerved_psyker_performs_no_psychic_action(nexus):
    t = nexus(affliction=6, then="recruit Coven models=3 keywords=psyker\nunnerved Coven roll=6,6")
    assert "Unnerved" in t.refused("psychic Coven power=action warp-charge=4")
    assert "manifested" in t.do("psychic Coven roll=3,4")


def test_nobody_is_unnerved_without_the_affliction(nexus):
    t = nexus(affliction=6, then="unnerved Guns roll=6,6\ntheatre setback=none affliction=1")
    assert unnerved(t) == []
    assert "not in force" in t.refused("unnerved Guns")


def test_a_missed_roll_stays_on_offer_but_not_for_a_unit_that_arrived_since(nexus):
    t = nexus(affliction=6, then="reserve Guns\nnext\narrive Guns")
    assert t.now()[0].endswith("(missed in the Command phase)")
    assert [o.label for _, o in t.asked("isolated").step.options()] == ["Reavers", "Raider"]
