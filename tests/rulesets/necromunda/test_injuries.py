"""Lasting Injuries in both editions, the Doc, capture and Captives."""

from fractions import Fraction

import pytest

from tests.rulesets.necromunda.reading import credits, modifiers, stash, status, to_do, traits, xp

CRITICAL = "battle\ndown Nix\ninjury Nix roll=6,1\nend result=won"
CAPTURE = "down Pell by=Nix\ninjury Pell roll=1,2\nend result=won\ncapture roll=6,6"


def test_2018_is_the_default_and_2023_switches_the_table_and_the_fighters_but_not_the_prices(table):
    lines = ("gang Iron type=goliath", "recruit Krag type=leader gear=chainaxe", "injury Krag roll=1,2")
    old, new = table("necromunda", *lines), table("necromunda", "option edition=2023", *lines)
    assert (old.unit("Krag")["type"], old.unit("Krag")["value"], traits(old, "Krag")) == (
        "Goliath Leader",
        145 + 25,
        [],
    )
    assert (new.unit("Krag")["type"], new.unit("Krag")["value"]) == ("Forge Tyrant", 135 + 25)
    assert traits(new, "Krag") == ["Impressive Scars"]


def test_recovery_misses_one_battle_however_many_injuries(cult):
    played = cult("injury Nix roll=3,1", "injury Nix roll=1,1 xp=2")
    assert (status(played, "Nix"), xp(played, "Nix")) == ("out", 2)
    assert "misses" in played.refused("battle crew=Nix")
    played.do("battle", "end result=draw")
    assert status(played, "Nix") == "ready"


def test_a_memorable_death_earns_the_attacker_another_xp(fight):
    assert xp(fight("down Pell by=Nix", "injury Pell roll=6,6"), "Nix") == 2


def test_the_doc_is_owed_only_once_the_battle_is_over(cult):
    played = cult("battle", "down Nix", "injury Nix roll=6,1")
    assert not to_do(played)
    played.do("end result=draw")
    assert "The Doc for Nix" in played.refused("battle")


@pytest.mark.parametrize(
    ("answers", "paid", "state", "left"),
    [
        ("roll=6", 70, "out", []),
        ("roll=3 injury=4 mutate=1", 70, "out", ["Hobbled"]),
        ("roll=3 injury=4 mutate=6", 70, "ready", ["Warped Limbs"]),
        ("roll=1", 70, "dead", None),
        ("pay=no", 0, "dead", None),
    ],
)
def test_the_doc(cult, answers, paid, state, left):
    played = cult(CRITICAL)
    purse = credits(played)
    played.do(f"doc Nix fee=3,4 {answers}")
    assert (purse - credits(played), status(played, "Nix")) == (paid, state)
    assert left is None or traits(played, "Nix") == left
    assert "already taken" in played.refused("trade by=Ilse")


def test_the_2023_doc_rolls_again_on_the_worst_results(cult):
    played = cult(CRITICAL, "doc Nix fee=1,1 roll=2 injury=6,6,1,3", edition="2023")
    assert (status(played, "Nix"), traits(played, "Nix")) == ("out", ["Fearsome"])


def test_2023_convalescence_bars_actions_but_not_the_next_battle(cult):
    played = cult("battle", "end result=won", "injury Voss roll=3,1", edition="2023")
    assert "Convalescence" in played.refused("ritual khorne")
    played.do("battle crew=Voss")
    assert "Convalescence" not in traits(played, "Voss")


def test_2023_scars_count_once_and_deafness_from_the_second_time(cult):
    played = cult(*["injury Nix roll=1,2", "injury Nix roll=4,2"] * 2, edition="2023")
    assert (played.stat("Nix", "Cl"), played.stat("Nix", "Ld")) == ("6+", "10+")


def test_2023_multiple_injuries_roll_again_past_the_excluded_results(cult):
    played = cult("injury Nix roll=5,4,6,6,4,4,2,1,4,5 count=2 mutate=1,1", edition="2023")
    assert traits(played, "Nix") == ["Eye Injury", "Hand Injury"]


def test_2023_bitter_enmity_is_berserker_against_that_gang(fight):
    played = fight("down Tam by=Pell", "injury Tam roll=1,4", "end result=draw", edition="2023")
    assert len(played.asked("attack Tam weapon=axe target=Pell charge=yes").step.rolls) == 3
    assert len(played.asked("attack Tam weapon=axe target=T3 charge=yes").step.rolls) == 2


def test_2023_an_old_battle_wound_is_rolled_after_later_battles(cult):
    played = cult("battle", "down Nix", "injury Nix roll=4,1", "end result=draw", edition="2023")
    assert "ache" not in to_do(played)
    played.do("battle", "end result=draw", "ache roll=1")
    assert "Convalescence" in traits(played, "Nix")


@pytest.mark.parametrize(("result", "chance"), [("won", 3), ("draw", 2), ("lost", 1)])
def test_2023_escape_depends_on_the_result(fight, result, chance):
    played = fight("down Nix", "injury Nix roll=5,5", f"end result={result}", edition="2023")
    assert played.odds("escape Nix")["escapes"] == Fraction(chance, 6)
    played.do("escape Nix roll=1")
    assert (status(played, "Nix"), "Captive: Nix" in traits(played, "Foe")) == ("captive", True)


def test_2023_a_skinblade_is_spent_on_an_escape(cult):
    played = cult("buy Nix item=skinblade", "injury Nix roll=5,6", "escape Nix roll=2", edition="2023")
    assert (played.gear("Nix"), traits(played, "Nix")) == (["Lasgun"], ["Convalescence"])


def test_2018_capture_counts_those_who_succumb_and_needs_thirteen(fight):
    played = fight("down Pell", "serious Quill", "end result=won", "succumb roll=1 gang=Foe")
    assert modifiers(played, "capture alone=yes") == {"Out of Action": 2}
    assert played.odds("capture")["a Captive"] == Fraction(3, 36)
    played.do("option law-and-misrule=yes")
    assert played.odds("capture")["a Captive"] == Fraction(10, 36)


def test_the_critically_injured_are_never_captured(fight):
    played = fight("down Pell,Quill", "injury Pell roll=6,1", "end result=won", "capture roll=6,6")
    assert (status(played, "Pell"), status(played, "Quill")) == ("out", "captive")


def test_a_captive_misses_battles_but_stays_in_the_rating(fight):
    played = fight(CAPTURE)
    assert played.gang("Foe")["rating"] == 170
    assert "captive" in played.refused("battle crew=Pell gang=Foe")


def test_a_captive_is_sacrificed_only_after_the_chance_of_a_rescue(fight):
    played = fight(CAPTURE, before="buy Pell item=lasgun")
    assert "rescue" in played.refused("ritual khorne sacrifice=Pell")
    played.do("rescue Pell freed=no", "ritual khorne sacrifice=Pell roll=3,3")
    assert (status(played, "Pell"), "clean" in to_do(played, "Foe")) == ("dead", False)


def test_a_rescued_captive_goes_home(fight):
    assert status(fight(CAPTURE, "rescue Pell freed=yes"), "Pell") == "ready"


def test_a_ransom_changes_hands(fight):
    played = fight(CAPTURE)
    purses = credits(played), credits(played, "Foe")
    played.do("release Pell ransom=30")
    assert (credits(played), credits(played, "Foe")) == (purses[0] + 30, purses[1] - 30)


def test_a_captive_sells_for_half_rounded_up_to_five_but_not_for_outlaws(cult, house):
    assert "+35 credits" in house("captive Stray").do("dispose Stray how=sell cost=65")
    played = cult("captive Stray")
    assert "Outlaws" in played.refused("dispose Stray how=sell cost=65")
    played.do("dispose Stray")
    assert traits(played, "Ash") == ["Outlaw"]


def test_an_untracked_enemy_can_take_a_fighter(cult):
    played = cult("battle", "down Nix", "injury Nix roll=1,2", "end result=lost")
    assert to_do(played)[0] == "taken"
    played.do("taken random")
    assert status(played, "Nix") == "captive"
    played.do("free Nix")
    assert status(played, "Nix") == "ready"


@pytest.mark.parametrize(("answer", "saved"), [("", ["Lasgun"]), ("held=no", [])])
def test_the_dead_leave_their_kit_but_not_their_armour_if_the_table_was_held(cult, answer, saved):
    played = cult(
        "buy Nix item=mesh", "battle", "down Nix", "injury Nix roll=6,6", "end result=lost", f"clean {answer}"
    )
    assert (stash(played), "clean" in to_do(played)) == (saved, False)


def test_one_who_dies_at_the_docs_always_leaves_their_kit(cult):
    assert stash(cult(CRITICAL, "doc Nix fee=1,1 roll=1", "clean held=no")) == ["Lasgun"]


def test_the_champion_with_the_best_leadership_takes_over(house):
    played = house(
        "recruit Anvil type=champion", "recruit Tongs type=champion", "set Tongs Ld=5", "injury Krag roll=6,6"
    )
    assert "better claim" in played.refused("leader Anvil")
    assert "Tongs becomes the Leader" in played.do("leader")


def test_a_new_leader_and_the_kit_of_the_dead_are_offered_until_they_are_settled(cult):
    played = cult("buy Voss item=axe", "injury Voss roll=6,6", "battle anyway=yes", "end result=draw")
    assert {"leader", "clean"} <= set(to_do(played))


@pytest.mark.parametrize(("edition", "roll", "verb"), [("2018", "6,2", "doc"), ("2023", "5,5", "escape")])
def test_a_fighter_whose_fate_is_still_to_be_rolled_sits_out_every_battle(cult, edition, roll, verb):
    played = cult(f"injury Nix roll={roll}", edition=edition)
    for _ in range(2):
        assert status(played, "Nix") == "out"
        played.do("battle anyway=yes")
        assert played.refused("activate Nix")
        played.do("end result=draw")
        assert verb in to_do(played)


def test_waiting_for_a_roll_is_not_recovery(cult):
    mutant = cult("injury Nix roll=6,2", "doc Nix fee=1,1 roll=3 injury=4 mutate=6")
    assert status(mutant, "Nix") == "ready"
    assert status(cult("injury Nix roll=5,5", "escape Nix roll=6", edition="2023"), "Nix") == "ready"
    hurt = cult("injury Nix roll=6,2", "injury Nix roll=3,3", "doc Nix fee=1,1 roll=3 injury=4 mutate=6")
    assert status(hurt, "Nix") == "out"


def test_the_next_aftermath_asks_about_the_rescue_before_it_offers_the_captive(fight):
    played = fight(CAPTURE, "battle anyway=yes", "end result=draw")
    assert to_do(played) == ["rescue", "ritual", "trade"]
    assert played.asked("rescue").step.likely == "later"
    played.do("rescue Pell freed=later")
    assert (to_do(played), status(played, "Pell")) == (["ritual", "trade"], "captive")
    played.do("undo", "rescue Pell freed=no")
    assert to_do(played) == ["ritual", "dispose", "trade"]


def test_a_ritual_does_not_ask_about_a_captive_who_may_yet_be_rescued(fight):
    assert fight(CAPTURE).asked("ritual khorne").step.name == "focus"


def test_the_capture_roll_says_when_the_enemy_has_injuries_to_roll(fight):
    assert "Foe has rolled" in fight("down Pell", "end result=won").asked("capture").step.hint
