"""Blows and their results, and the tests that they bring on."""

from fractions import Fraction


def state(played, name):
    return played.unit(name)["state"]


def test_a_kill_is_credited_and_owes_an_injury_roll(war):
    war.do("attack Vex target=Wim hit=3 wound=4 save=1 injury=5")
    assert state(war, "Wim") == ["Out of action"]
    assert war.unit("Vex")["counters"]["xp"] == 21
    assert war.gang("Foe")["todo"] == ["Serious Injury for Wim"]


def test_a_henchmans_kill_earns_nothing(war):
    war.do("kill Flock")
    assert war.unit("Flock")["counters"]["xp"] == 0


def test_only_the_first_six_is_a_critical(war):
    told = war.do("set Orm W=9", "attack Maw target=Orm hit=4,4,4 wound=6,6,6 critical=3")
    assert "loses 4 wounds" in told


def test_the_fallen_are_finished_in_melee_but_not_by_a_shot(war):
    war.do("knock Wim", "stun Orm", "buy Ick item=bow")
    assert war.odds("attack Vex target=Wim") == {"Knocked down": Fraction(61, 108), "Out of action": Fraction(47, 108)}
    war.do("attack Ick weapon=bow target=Orm hit=4 wound=4 injury=1")
    assert state(war, "Orm") == ["Stunned"], "a milder injury never replaces a worse"
    war.do("attack Vex target=Orm")
    assert state(war, "Orm") == ["Out of action"]


def test_each_model_of_a_group_recovers_in_its_own_turn(war):
    war.do("stun Flock model=1", "knock Flock model=2", "turn")
    assert state(war, "Flock") == ["Stunned", "Knocked down"]
    war.do("turn")
    assert [member["traits"] for member in war.unit("Flock")["members"]] == [["Knocked down"], [], []]


def test_the_last_wound_calls_for_an_injury_roll(war):
    war.do("buy Ick item=helmet", "wound Ick")
    assert any("injury roll" in text for text in war.now())
    war.do("injure Ick roll=4 helmet=4")
    assert state(war, "Ick") == ["Knocked down"]


def test_blackblood_hits_back(war):
    war.do("gain Maw trait=Blackblood", "attack Orm target=Maw hit=4 wound=5 save=1 wound=4 injury=3")
    assert state(war, "Orm") == ["Stunned"]


def test_spines_come_up_in_each_combat_phase(war):
    war.do("gain Ick trait=Spines", "turn", "next", "next")
    assert not any("Spines" in text for text in war.now())
    war.do("next")
    assert any("Spines" in text for text in war.now())


def test_frenzy_ends_when_he_is_floored(war):
    war.do("gain Maw trait=Frenzy")
    assert len(war.asked("attack Maw weapon=natural target=Orm").step.rolls) == 4
    war.do("knock Maw", "round")
    assert len(war.asked("attack Maw weapon=natural target=Orm").step.rolls) == 2


def test_the_lucky_charm_works_once_a_battle(war):
    war.do('buy Vex item="lucky charm" anyway=yes')
    assert "unharmed" in war.do("attack Orm target=Vex hit=5 charm=4")
    assert "charm=4 was not needed" in war.do("attack Orm target=Vex hit=5 charm=4 wound=1")


def test_what_is_not_applied_is_named(war):
    war.do("buy Ick item=spear", 'gain Ick trait="Lightning Reflexes"')
    hint = war.asked("attack Ick weapon=spear target=Orm").outlook.needs
    assert "Strikes first" in hint
    assert "Lightning Reflexes" in hint


def test_a_rout_test_is_due_from_a_quarter(war):
    war.do("down Ick")
    assert "No rout test is due" in war.refused("rout")
    war.do("down Flock")
    assert any("Rout test" in text for text in war.now())
    assert war.odds("rout")["holds"] == Fraction(26, 36)
    war.do("rout roll=4,5")
    assert war.now() == ["Pit has routed: end the battle"]


def test_crazed_passes_his_own_tests_but_not_the_rout_test(cult):
    cult.do("recruit Mad type=darksoul", "battle", "down Vex,Maw,Ick", "down Flock models=3")
    assert "needs no test (Crazed)" in cult.do("alone Mad")
    assert cult.odds("rout")["holds"] == Fraction(15, 36)


def test_the_leader_lends_his_leadership_only_while_he_stands(war):
    assert war.odds("alone Flock")["passed"] == Fraction(21, 36)
    assert war.odds("alone Flock leader=yes")["passed"] == Fraction(26, 36)
    war.do("knock Vex")
    assert war.odds("alone Flock leader=yes")["passed"] == Fraction(21, 36)


def test_a_failed_fear_test_leaves_only_sixes(war):
    assert "needs no test" in war.do("fear Maw")
    war.do("next")
    assert "Fear test if charged by Maw" in war.now("Foe")
    war.do("fear Orm roll=5,4")
    assert "hit (Afraid) 6+" in war.asked("attack Orm target=Maw").outlook.needs


def test_he_flees_until_he_rallies(war):
    war.do("alone Ick roll=6,6 flee=2,3", "rally Ick roll=6,5")
    assert state(war, "Ick") == ["Fleeing"]
    war.do("rally Ick roll=1,2")
    assert state(war, "Ick") == []


def test_unnatural_dread_lowers_leadership_tests(war):
    war.do("theatre pariah setback=none affliction=dread")
    assert war.odds("test Vex")["passed"] == Fraction(21, 36)


def test_a_drug_lasts_a_battle_and_has_side_effects(cult):
    cult.do('buy Ick item="mandrake root" anyway=yes', "use Ick", "battle")
    assert cult.stat("Ick", "T") == "4"
    cult.do("end result=draw", "side-effects Ick roll=1,2")
    assert cult.stat("Ick", "T") == "2"


def test_poison_coats_one_weapon(war):
    war.do("buy Vex item=axe", 'buy Vex item="dark venom" anyway=yes', "use Vex weapon=axe")
    axe, dagger = war.asked("attack Vex weapon=axe target=Orm").outlook.needs.split("\n")[:2]
    assert ("S4" in axe, "S3" in dagger) == (True, True)


def test_a_kill_is_worth_the_same_whoever_fell(cult):
    cult.do("battle", "kill Vex victim=leader", "kill Vex victim=champion")
    assert cult.unit("Vex")["counters"]["xp"] == 22


def test_the_weapon_list_opens_on_a_missile_in_the_shooting_phase(war):
    war.do("buy Vex item=sword", "buy Vex item=bow")
    assert not war.asked("attack Vex").step.likely
    war.do("next", "next")
    step = war.asked("attack Vex").step
    assert step.among[step.likely].name == "Bow"


def test_only_a_wizard_who_can_cast_is_reminded(war):
    war.do("next", "next")
    assert "Vex may cast" in war.now()
    for hindrance in ("knock Vex", "buy Vex item=helmet"):
        war.do(hindrance)
        assert "Vex may cast" not in war.now()
        war.do("undo")


def test_a_test_that_only_the_table_calls_for_is_not_owed(war):
    war.do("wound Ick", "next", "next", "next")
    kinds = {reminder.offer.verb: reminder.offer.kind for reminder in war.reminders() if reminder.offer}
    assert kinds == {"injure": "owed", "alone": "offered"}


def test_the_menu_of_one_who_is_out_of_action_has_nothing_for_the_table(war):
    def offered():
        vex = next(unit for unit in war.campaign.units.values() if unit.name == "Vex")
        verbs = ("attack", "cast", "knock", "stun", "injure", "fall", "fear", "alone")
        return [war.session.actions[verb].when(war.campaign, vex.gang, vex) for verb in verbs]

    assert all(offered())
    war.do("down Vex")
    assert not any(offered())


def test_an_injury_roll_names_who_it_is_for(war):
    assert war.asked("injure Ick").step.ask.startswith("Injury roll for Ick")


def test_a_leader_who_stayed_away_earns_nothing_for_the_win(cult):
    assert "for the leader" not in cult.do("battle crew=Maw,Ick", "end result=won")
    assert cult.unit("Vex")["counters"]["xp"] == 20


def test_the_opponent_is_asked_for_rewards_only_if_the_scenario_has_some(war):
    war.do("end result=draw")
    assert "The scenario's rewards" not in war.gang("Foe")["todo"]
    war.do('battle vs=Foe scenario="wyrdstone hunt"', "end result=draw")
    assert "The scenario's rewards" in war.gang("Foe")["todo"]
