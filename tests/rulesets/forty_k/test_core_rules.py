from fractions import Fraction

import icepool
import pytest


def cp(t, name=None):
    return t.gang(name)["counters"]["cp"]


@pytest.mark.parametrize(
    ("stat", "typed", "shown"),
    [("M", "20-50", '20-50"'), ("M", "5+D6", 'D6+5"'), ("M", "*", "*"), ("A", "d3", "D3"), ("W", "N/A", "-"),
     ("Ld", "7+", "7"), ("Sv", "5+/4+", "5+/4+"), ("Inv", "4++", "4+"), ("WS", "-", "-")],
)  # fmt: skip
def test_dice_pairs_and_dashes_are_ordinary_values(table, stat, typed, shown):
    assert table("40k", "gang A", f"recruit Odd {stat}={typed}").stat("Odd", stat) == shown


@pytest.mark.parametrize(
    ("line", "named"),
    [("recruit B Ld=brave", "Ld"), ("recruit B Inv=D6", "Inv"), ("weapon Guns name=x range=far", "Range"),
     ("weapon Guns name=x S=lots", "S"), ('brackets Raider rows="1-3: M=slow"', "M")],
)  # fmt: skip
def test_an_unreadable_value_is_refused_by_name(armies, line, named):
    assert armies.refused(line).startswith(f"{named} cannot be")


def test_a_round_is_two_turns_of_seven_phases(battle):
    seen = [battle.do("next") for _ in range(14)]
    assert "Round 1, Raiders" in seen[5] and "Morale phase" in seen[5]
    assert "Round 1, Wardens" in seen[6] and "Round 2, Raiders" in seen[13]


def test_each_army_gains_a_cp_in_its_command_phase_and_keeps_none_afterwards(armies):
    armies.do("battle vs=Wardens cp=6 cp=3")
    assert (cp(armies), cp(armies, "Wardens")) == (7, 3)
    armies.do("round", "stratagem Overwatch cp=2")
    assert (cp(armies), cp(armies, "Wardens")) == (6, 4)
    assert "1 short" in armies.refused("stratagem Orbital cp=7")
    armies.do("end result=won")
    assert cp(armies) == 0


def test_an_unbound_army_gains_no_cp_and_has_no_strategic_reserves(armies):
    armies.do("gain-gang Unbound", "battle")
    assert cp(armies) == 0
    assert "Battle-forged" in armies.refused("reserve Guns kind=strategic power=5")


def test_strategic_reserves_are_priced_together_and_wait_for_round_two(armies):
    armies.do("battle cp=4", "reserve Guns kind=strategic power=6", "reserve Reavers kind=strategic power=3")
    assert cp(armies) == 4
    armies.do("reserve Raider kind=strategic power=1")
    assert cp(armies) == 3
    assert "before round 2" in armies.refused("arrive Guns")
    assert "outside their zone" in armies.do("round", "arrive Guns")
    assert "counted as destroyed: Reavers and Raider" in armies.do("end result=lost")


def test_passengers_leave_a_destroyed_transport(battle):
    assert "Guns disembarks" in battle.do("embark Guns", "down Raider")
    assert battle.unit("Guns")["state"] == []


def test_a_charge_after_an_advance_is_warned_of(battle):
    assert "Advanced" in battle.do("advance Guns", "charge Guns distance=5")
    assert "Advanced" not in battle.do("round", "charge Guns distance=5")


def test_smite_gets_harder_with_each_try_in_a_phase(battle):
    assert "needs 5+" in battle.do("psychic Seer roll=1,2")
    assert "needs 6+" in battle.do("psychic Seer roll=1,2")
    assert "needs 5+" in battle.do("psychic Librarian roll=1,2")
    assert "needs 5+" in battle.do("next", "psychic Seer roll=1,2")


def test_a_second_try_at_a_power_in_one_round_is_warned_of(battle):
    battle.do(
        "recruit Witch keywords=psyker", "psychic Seer roll=3,4", "psychic Seer power=Doom warp-charge=7 roll=3,4"
    )
    assert "already" not in battle.do("psychic Witch roll=3,4")
    assert "Raiders had already tried Doom" in battle.do("psychic Witch power=Doom warp-charge=7 roll=3,4")


def test_a_manifested_smite_offers_its_denial_and_its_wounds(battle):
    battle.do("psychic Seer roll=5,6")
    offers = {reminder.offer.verb for reminder in battle.reminders() if reminder.now and reminder.offer}
    assert {"smite", "deny"} <= offers
    assert "2 slain, and a model loses 1 wound" in battle.do("smite Marines roll=5")
    assert "No Smite" in battle.refused("smite Marines")


def test_a_denial_must_beat_the_test(battle):
    assert battle.do("psychic Seer roll=3,4", "deny Librarian roll=3,4").endswith("not denied")
    battle.do("undo", "deny Librarian roll=4,4")
    assert "No Smite" in battle.refused("smite Marines")


def test_perils_that_destroy_the_psyker_stop_the_power(battle):
    assert "the power fails" in battle.do("psychic Librarian roll=6,6 perils=3")
    assert battle.unit("Librarian")["state"] == ["Destroyed"]
    assert "D6 mortal wounds unless denied" in battle.do("psychic Seer roll=6,6 perils=3")


def test_a_powers_warp_charge_is_asked_for(battle):
    assert "warp-charge=" in battle.refused("psychic Seer power=Doom")
    assert battle.odds("psychic Seer power=Doom warp-charge=7")["manifested"] == Fraction(20, 36)


def test_mortal_wounds_pass_from_model_to_model(battle):
    assert "1 slain, and a model loses 1 wound" in battle.do("mortal Marines wounds=D3 roll=3")
    assert "1 slain" in battle.do("mortal Marines wounds=3 ignores-on=5 ignore=5,6,1")
    assert battle.unit("Marines")["state"] == ["2 down"]


def test_morale_is_offered_to_both_armies_until_it_is_taken(battle):
    battle.do("down Guns models=3", "down Marines", *["next"] * 6)
    assert battle.now() == ["Guns lost 3: Morale test, 33% to fail", "Wardens: Marines lost 1: cannot fail Morale"]
    battle.do("morale Guns roll=5 attrition=1,2,2,2,2,2", "morale Marines")
    assert battle.unit("Guns")["state"] == ["5 down"] and battle.now() == []


def test_a_morale_tie_passes_and_so_does_a_natural_one(battle):
    assert "holds" in battle.do("down Guns models=3", "morale Guns roll=4")
    assert "holds" in battle.do("morale Guns lost=9 roll=1")


@pytest.mark.parametrize(("lost", "flees_on"), [(4, 1), (5, 2)])
def test_attrition_counts_half_strength_after_the_first_model_flees(battle, lost, flees_on):
    battle.do(f"down Guns models={lost}")
    others = (9 - lost) @ (icepool.d6 <= flees_on)
    fled = icepool.d6.map(lambda face: 0 if face == 1 or face + lost <= 7 else others + 1)
    assert list(battle.odds("morale Guns").values()) == list(fled.probabilities())


def test_a_missing_leadership_is_the_unmodified_toughness(battle):
    battle.do("recruit Drones models=3 Ld=- T=5", "theatre setback=none affliction=3")
    assert battle.odds("morale Drones lost=1")["Holds"] == Fraction(4, 6)


def test_brackets_fill_in_stars_and_go_back_after_the_battle(battle):
    battle.do("recruit Tank M=* BS=* W=10", 'brackets Tank rows="6+: M=12 BS=3; 1-5: M=6 BS=5"', "wound Tank wounds=5")
    assert (battle.stat("Tank", "M"), battle.stat("Tank", "BS")) == ('6"', "5+")
    battle.do("end result=won")
    assert battle.stat("Tank", "M") == '12"'


def test_brackets_that_overlap_are_refused_and_none_removes_them(battle):
    assert "cover 3" in battle.refused('brackets Raider rows="3-5: M=9; 1-3: M=6"')
    battle.do('brackets Raider rows="1-10: M=9"', "wound Raider", "brackets Raider rows=none")
    assert battle.stat("Raider", "M") == '14"'


def test_the_rolls_take_the_theatre_with_no_army_entered(table):
    t = table("40k", "battle", "theatre setback=none affliction=2")
    assert t.odds("untracked charge distance=7")["the charge is made"] == Fraction(15, 36)
    assert t.do("untracked advance roll=4").endswith('+3"')
    t.do("theatre setback=none affliction=3")
    assert "2 flee" in t.do("untracked morale Ld=8 lost=2 left=4 started=6 roll=6 attrition=2,3,3")
    t.do("theatre setback=none affliction=6")
    assert t.odds("untracked unnerved Ld=8")["Unnerved"] == Fraction(15, 36)


def test_an_untracked_opponent_casts_and_denies(armies):
    armies.do("battle", "untracked psychic roll=4,4")
    assert any(text.startswith("Seer") and text.endswith("beating 8") for text in armies.now())
    assert "2 slain" in armies.do("smite Guns roll=2")
    assert armies.do("psychic Seer roll=3,3", "untracked deny roll=3,4").endswith("· denied")


def test_kills_are_listed_when_the_battle_ends_and_totalled_for_the_army(battle):
    battle.do("kill Archon", "down Marines models=2 by=Guns")
    assert "kills: Guns 2, Archon 1" in battle.do("end result=won")
    battle.do("report kills=Archon result=lost")
    assert battle.gang("Raiders")["totals"]["kills"] == 4


def test_mortal_wounds_are_told_once(battle):
    told = battle.do("mortal Raider wounds=3")
    assert told.count("Raider") == 1 and "3 mortal wounds" in told and "8 wounds left" in told


def test_a_wreck_brings_up_its_explosion_and_its_passengers(battle):
    battle.do('gain Raider trait=Explodes text="On a 6."', "embark Guns transport=Raider")
    told = battle.do("down Raider")
    assert "Raider Explodes" in told and "Guns disembarks, and cannot charge" in told


def test_recruiting_names_the_keywords_that_the_rules_read(armies):
    step = armies.asked("recruit Witch models=1 cost=0 profile=6").step
    assert step.name == "keywords"
    assert all(keyword in step.hint for keyword in ("Character", "Psyker", "Infantry", "Vehicle"))
