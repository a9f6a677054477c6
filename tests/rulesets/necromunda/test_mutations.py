from fractions import Fraction

import pytest

from tests.rulesets.necromunda.reading import modifiers, needs, stash, status, to_do, traits, xp

SEVEN = [
    ("4,6", "4,3", "Humiliated", "Hungering Pride"),
    ("5,1", "5,3", "Head Injury", "Dark Madness"),
    ("5,2", "4,4", "Eye Injury", "Bestial Senses"),
    ("5,3", "4,5", "Hand Injury", "Disturbing Appendage"),
    ("5,4", "4,6", "Hobbled", "Warped Limbs"),
    ("5,5", "5,1", "Spinal Injury", "Crooked Body"),
    ("5,6", "5,2", "Enfeebled", "Twisted Flesh"),
]


def mutate(unit, mutation):
    return next(f"injury {unit} roll={roll} mutate=6" for roll, _, _, name in SEVEN if name == mutation)


@pytest.mark.parametrize("edition", ["2018", "2023"])
@pytest.mark.parametrize(("old", "new", "injury", "mutation"), SEVEN)
def test_a_mutation_replaces_its_injury_and_the_recovery(cult, edition, old, new, injury, mutation):
    roll = old if edition == "2018" else new
    played = cult(f"injury Nix roll={roll} mutate=6", f"injury Tam roll={roll} mutate=5", edition=edition)
    assert (traits(played, "Nix"), status(played, "Nix")) == ([mutation], "ready")
    assert injury in traits(played, "Tam")


@pytest.mark.parametrize("roll", ["1,1", "1,2", "3,1", "6,1", "6,6"])
def test_the_other_injuries_never_mutate(cult, roll):
    assert "mutate=6 was not needed" in cult().do(f"injury Nix roll={roll} mutate=6")


def test_the_three_modifiers_add_up(cult):
    played = cult(mutate("Nix", "Warped Limbs"))
    expected = {"dealt by Chaos": 1, "a Daemon": 1, "already a mutant": 1}
    assert modifiers(played, "injury Nix roll=5,1 by-chaos=yes daemon=yes") == expected


def test_a_tracked_chaos_attacker_counts_by_itself(fight):
    assert modifiers(fight("down Nix by=Pell"), "injury Nix roll=5,1") == {"dealt by Chaos": 1}


def test_the_daemon_is_the_injured_fighter_and_not_the_attacker(fight):
    played = fight("down Nix by=Pell", "down Pell", before="set Pell keywords=ganger,daemon")
    assert "a Daemon" not in modifiers(played, "injury Nix roll=5,1")
    assert "a Daemon" in modifiers(played, "injury Pell roll=5,1 by-chaos=no")


def test_for_a_duplicate_the_player_picks_one_not_yet_held(cult):
    played = cult(again := mutate("Nix", "Warped Limbs"))
    assert "instead=" in played.refused(again)
    assert played.refused(f'{again} instead="warped limbs"')
    played.do(f"{again} instead=bestial")
    assert traits(played, "Nix") == ["Warped Limbs", "Bestial Senses"]


def test_hungering_pride_goes_first_and_earns_more_for_leaders(cult):
    played = cult(mutate("Nix", "Hungering Pride"), "battle", "next")
    assert played.now() == ["Nix: must activate first"]
    assert "should have gone first" in played.do("activate Voss")
    played.do("kill Nix")
    assert xp(played, "Nix") == 1
    played.do("kill Nix victim=champion")
    assert xp(played, "Nix") == 4


def test_dark_madness_is_checked_on_activation(cult):
    played = cult(mutate("Nix", "Dark Madness"), "battle")
    assert "keeps control" in played.do("activate Nix int=4,4")
    assert "Shoot or Fight" in played.do("round", "activate Nix int=3,4 madness=3")


def test_bestial_senses_bars_group_activation_and_is_a_bio_scanner(cult):
    played = cult(mutate("Voss", "Bestial Senses"), "battle", "next")
    assert played.now() == ["Voss: no group activation"]
    assert played.gear("Voss") == ["Bio-scanner"]


def test_a_disturbing_appendage_is_a_free_knife_that_cannot_be_lost(cult):
    played = cult('buy Nix item="two-handed axe"')
    rating = played.gang()["rating"]
    played.do(mutate("Nix", "Disturbing Appendage"))
    assert ("Fighting knife" in played.gear("Nix"), played.gang()["rating"]) == (True, rating)
    assert "cannot be given up" in played.refused("stash Nix item=knife")
    assert "-1 Disturbing Appendage" in needs(played, "attack Nix weapon=axe target=T3")
    assert "Appendage" not in needs(played, "attack Nix weapon=lasgun target=T3")


def test_warped_limbs_slow_but_charge_on_the_best_of_three(cult):
    played = cult(mutate("Nix", "Warped Limbs"), "battle")
    assert played.stat("Nix", "M") == '4"'
    assert played.odds("charge Nix") == {'5"': Fraction(1, 27), '6"': Fraction(7, 27), '7"': Fraction(19, 27)}


def test_a_crooked_body_sheds_armour_and_spoils_long_shots(cult):
    played = cult("buy Nix item=mesh", mutate("Nix", "Crooked Body"))
    assert stash(played) == ["Mesh armour"]
    assert "cannot wear armour" in played.refused("equip Nix item=mesh")
    assert "Crooked" in needs(played, "attack Grub weapon=autogun target=Nix range=long")
    assert "Crooked" not in needs(played, "attack Grub weapon=autogun target=Nix range=short")


def test_twisted_flesh_sheds_flesh_wounds_and_takes_no_help(cult):
    played = cult(mutate("Nix", "Twisted Flesh"), "buy Nix item=bio-booster anyway=yes", "battle", "flesh Nix")
    assert played.asked("activate Nix").step.name == "shed"
    played.do("activate Nix shed=yes", "serious Nix")
    assert played.stat("Nix", "T") == "3"
    assert "cannot be helped" in played.refused("recover Nix helper=Grub")
    assert "Bio-booster" not in needs(played, "attack Grub weapon=autogun target=Nix")


def test_flesh_wounds_do_not_count_against_mutations(cult):
    played = cult(mutate("Nix", "Warped Limbs"), "battle", "flesh Nix", mutate("Nix", "Dark Madness"))
    assert status(played, "Nix") == "ready"


@pytest.mark.parametrize("line", ["injury Nix roll=5,6 mutate=1", "set Nix T=1"])
def test_toughness_that_falls_to_the_mutations_makes_a_spawn(cult, line):
    played = cult(mutate("Nix", "Warped Limbs"), mutate("Nix", "Dark Madness"), line)
    assert (status(played, "Nix"), played.unit("Spawn of Nix")["value"]) == ("dead", 130)


def test_a_leader_who_becomes_a_spawn_must_be_replaced_and_never_by_the_witch(cult):
    played = cult("set Voss T=1", mutate("Voss", "Dark Madness"))
    assert to_do(played) == ["leader"]
    assert played.refused("leader Ilse")
    played.do("leader Nix")
    assert ("Devotion" in traits(played, "Nix"), to_do(played)) == (True, [])


def test_the_witch_can_become_a_spawn(cult):
    assert cult("set Ilse T=1", mutate("Ilse", "Dark Madness")).unit("Spawn of Ilse")["value"] == 130


def test_outside_a_chaos_gang_the_fighter_simply_leaves(house):
    played = house("set Bolt T=1", 'gain Bolt trait="dark madness"')
    assert status(played, "Bolt") == "left"
    assert len(played.gang()["units"]) == 3


def test_pride_that_takes_hold_in_mid_battle_must_also_go_first(cult):
    played = cult("battle", mutate("Nix", "Hungering Pride"))
    assert "Nix should have gone first" in played.do("activate Grub")
