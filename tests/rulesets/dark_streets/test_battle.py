"""The Objective, victory, pain tokens, drugs, Morale and vehicle damage."""

from fractions import Fraction

import pytest

from companion.core.steps import UNLISTED
from tests.rulesets.dark_streets.reading import state, todo


def objectives(played, name):
    return played.unit(name)["counters"]["objectives"]


def test_the_table_is_drawn_in_the_theatre_pane(shard):
    shard.do("battle")
    texts = {reminder.heading: reminder.text for reminder in shard.reminders()}
    assert {"Buildings", "Portals"} <= texts.keys()
    assert "│ A │" in texts["The table"]


def test_a_transport_or_a_lone_character_is_a_unit_for_the_objective(rivals):
    rivals.do("battle vs=Coven", "down Wasp by=Guns", "down Lord by=Racks")
    assert (objectives(rivals, "Guns"), objectives(rivals, "Racks")) == (1, 1)


def test_only_the_unit_that_finishes_the_first_kill_reaches_the_objective(rivals):
    rivals.do("battle vs=Coven", "down Racks models=4 by=Guns", "down Racks by=Blades", "down Doc by=Lord")
    assert [objectives(rivals, name) for name in ("Guns", "Blades", "Lord")] == [0, 1, 0]
    assert "Only one unit" in rivals.refused("end result=won objective=Guns,Blades")
    rivals.do("end result=won objective=Guns")
    assert [objectives(rivals, name) for name in ("Guns", "Blades")] == [1, 0]


def test_a_rout_reaches_the_objective_but_earns_no_token(rivals):
    rivals.do("battle vs=Coven", "flee Hired by=Guns")
    assert (state(rivals, "Guns"), state(rivals, "Hired")) == (["Objective"], ["Fled"])


def test_a_unit_lost_to_no_enemy_gives_the_objective_to_the_other_gang_alone(rivals):
    rivals.do("battle vs=Coven", "down Doc", "down Wasp by=Guns", "end result=lost")
    assert objectives(rivals, "Guns") == 0
    assert "+2 for the Objective" in rivals.do("renown Shard objective=2")


def test_the_last_model_dying_wins_only_with_the_objective_and_a_withdrawal(shard):
    shard.do("battle", "kill Blades", "down Guns models=10", "down Blades models=5", "down Boat", "down Lord")
    assert shard.now() == ["The battle is over: Shard lost"]
    shard.do("undo", "undo", "withdraw Boat", "down Lord")
    assert shard.now() == ["The battle is over: Shard won"]


def test_withdrawing_everything_without_the_objective_concedes(rivals):
    rivals.do("battle vs=Coven", "withdraw Lord,Blades,Guns,Boat")
    assert rivals.now("Coven") == ["The battle is over: Coven won"]
    assert "not on the table" in rivals.refused("attack Guns")


def test_one_result_serves_both_gangs_and_ranks_them(rivals):
    rivals.do("battle vs=Coven", "end result=lost")
    assert [gang.name for gang in rivals.session.game.standings(rivals.campaign)] == ["Coven", "Shard"]
    assert "Renown for the Gang Pool" in todo(rivals, "Coven")


def test_a_kill_earns_a_pain_token_unless_it_is_a_vehicle(shard):
    shard.do("battle", "kill Blades victim=vehicle", "kill Guns", "kill Guns", "kill Boat")
    assert [state(shard, name) for name in ("Blades", "Guns", "Boat")] == [["Objective"], ["2 pain"], []]


def test_drugs_reach_only_units_that_have_them_and_end_with_the_battle(shard):
    shard.do("battle")
    assert todo(shard) == ["Combat drugs"]
    shard.do("drugs roll=2")
    assert (shard.stat("Blades", "WS"), shard.stat("Guns", "WS"), shard.stat("Lord", "WS")) == ("5", "4", "7")
    shard.do("end result=draw")
    assert shard.stat("Blades", "WS") == "4"


def test_the_duke_rolls_twice_for_drugs_and_keeps_either(empty):
    empty.do("recruit Duke type=duke", "battle anyway=yes", "drugs roll=1,6 keep=splintermind")
    assert state(empty, "Duke") == ["1 pain"]


def test_urien_gives_out_tokens_and_heals(empty):
    empty.do("recruit U type=urien", "recruit A type=wracks", "recruit B type=wracks", "battle", "gifts roll=1 to=B")
    assert [state(empty, name) for name in "UAB"] == [["1 pain"], ["1 pain"], ["2 pain"]]
    empty.do("turn", "wound U")
    assert "regains a wound" in empty.do("turn")


def test_morale_is_offered_at_a_quarter_lost_in_one_phase(shard):
    shard.do("battle", "drugs roll=1", "down Guns models=2", "next", "down Guns")
    assert todo(shard) == []
    shard.do("down Guns")
    assert todo(shard) == ["Morale for Guns: a quarter lost"]
    assert shard.odds("morale Guns")["passed"] == Fraction(26, 36)
    shard.do("morale Guns roll=4,5")
    assert "Falling back" in state(shard, "Guns")
    assert "regroups" in shard.do("morale Guns roll=4,4")


def test_a_unit_below_half_strength_cannot_regroup(shard):
    shard.do("battle", "down Guns models=6", "morale Guns roll=6,6")
    assert "below half strength" in shard.refused("morale Guns")


def test_three_tokens_make_a_unit_fearless(shard):
    shard.do("battle", "drugs roll=1", "pain Guns tokens=3", "down Guns models=5")
    assert todo(shard) == []


def test_the_loser_of_a_melee_tests_at_the_margin(rivals):
    rivals.do("battle vs=Coven", "drugs roll=1", "attack Blades weapon=melee target=Hired hit=3hit wound=3w save=0s")
    rivals.do("attack Hired weapon=melee target=Blades hit=1hit wound=6 save=1")
    assert (todo(rivals), todo(rivals, "Coven")) == ([], ["Morale after melee for Hired, if it lost"])
    assert rivals.odds("morale Hired")["passed"] == Fraction(15, 36)
    assert "passed" in rivals.do("morale Hired margin=9 roll=1,1")


def test_a_wound_on_a_vehicle_offers_the_damage_table(shard):
    shard.do("battle", "wound Boat")
    assert "Damage to Boat" in todo(shard)
    assert shard.odds("damage Boat hit=glancing")["Wrecked"] == Fraction(1, 6)
    shard.do("damage Boat roll=1")
    assert (state(shard, "Boat"), todo(shard)) == (["Stunned"], ["Combat drugs"])
    assert "cannot shoot" in shard.refused("attack Boat")
    shard.do("turn")
    assert state(shard, "Boat") == []


def test_damage_that_has_nothing_left_to_take_gets_worse(shard):
    shard.do("battle", "damage Boat roll=2")
    assert state(shard, "Boat") == ["no Dark lance"]
    shard.do("damage Boat roll=2")
    assert "Immobilised" in state(shard, "Boat")
    assert "Wrecked" in shard.do("damage Boat roll=3")


def test_a_report_stands_in_for_a_whole_battle(shard):
    shard.do("report enemy-points=300 fell=Guns,Guns kills=Blades result=won")
    assert todo(shard)[0] == "Recovery for Guns"
    assert objectives(shard, "Blades") == 1
    assert "+4 as the underdog" in shard.do("renown Shard")


@pytest.mark.parametrize(("victim", "tokens"), [("leader", ["1 pain"]), ("champion", ["1 pain"]), ("transport", [])])
def test_a_kill_is_a_whole_unit_of_any_rank(shard, victim, tokens):
    assert "Blades destroys an enemy" in shard.do("battle", f"kill Blades victim={victim}")
    assert state(shard, "Blades") == ["Objective", *tokens]


def test_a_win_with_no_objective_on_record_is_pointed_out(shard):
    assert "no Objective on record" in shard.do("battle", "end result=won")
    assert "no Objective on record" not in shard.do("battle anyway=yes", "end result=won objective=Shard")


@pytest.mark.parametrize(("ap", "result"), [("1", "Immobilised"), ("4", "Dark lance destroyed"), ("none", "Stunned")])
def test_vehicle_damage_takes_the_ap_as_it_is_printed(shard, ap, result):
    assert result in shard.do("battle", f"damage Boat ap={ap} roll=2")


def test_one_destroyed_weapon_is_one_choice(rivals):
    rivals.do("battle vs=Coven")
    assert rivals.asked("damage Wasp hit=penetrating ap=2 by=none roll=2").step.ask == "Wasp loses which weapon?"
    assert "rifle destroyed" in rivals.do("damage Wasp roll=2 destroyed=rifle")


def listed(step):
    return [option.label for _, option in step.options() if option.rank < UNLISTED]


def pane(played, gang=None):
    return [(reminder.heading, reminder.text) for reminder in played.reminders(gang)]


def test_everyone_fights_without_being_asked(shard):
    assert shard.asked("battle").step.name == "first"


def test_only_infantry_still_on_the_table_are_offered_as_having_fled(shard):
    shard.do("battle", "down Lord", "withdraw Blades")
    assert listed(shard.asked("end result=lost").step) == ["Guns"]
    shard.do("withdraw Guns")
    assert shard.asked("end result=lost").step.name == "objective"


def test_the_pane_gives_a_gangs_own_objective_first_and_its_underdog_bonus(rivals):
    rivals.do("battle vs=Coven", "down Doc by=Guns")
    assert pane(rivals, "Coven")[:3] == [
        ("Objective", "Destroy one enemy unit, then withdraw."),
        ("Objective", "Shard reached it: 4 units to withdraw."),
        ("Army values", "227 v 260: +3 Renown"),
    ]
    assert ("Objective", "Guns reached it: 4 units to withdraw.") in pane(rivals, "Shard")
    assert ("Army values", "260 v 227") in pane(rivals, "Shard")


def test_a_bought_back_model_is_shown_as_absent_until_its_battle_is_over(shard):
    shard.do("battle", "down Guns", "end result=lost", "recover Guns roll=1 injury=1", "set Shard renown=9")
    shard.do("buyback Guns roll=1")
    assert ("To miss the next battle", "Guns (#10)") in pane(shard)
    shard.do("battle anyway=yes")
    assert ("Not in this battle", "Guns (#10)") in pane(shard)
    shard.do("end result=lost")
    assert not any("#10" in text for _, text in pane(shard))


def test_hypex_comes_up_in_the_gangs_own_shooting_phase(shard):
    shard.do("battle", "drugs roll=1")
    assert shard.now() == []
    shard.do("next")
    assert shard.now() == ["Units with drugs Run on the best of three dice."]
