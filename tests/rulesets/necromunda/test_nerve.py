import pytest

from tests.rulesets.necromunda.reading import traits

NEAR_NIX, NEAR_TAM = (f'Nerve tests for friends within 3" of {name}' for name in ("Nix", "Tam"))


@pytest.mark.parametrize(
    "fall",
    [
        "serious Nix",
        "down Nix",
        "condition Nix name=webbed",
        'condition Nix name="seriously injured"',
        "injure Nix roll=4",
        "hit Nix S=4 wound=6 injury=4",
        "hit Nix S=4 traits=web wound=6",
    ],
)
def test_any_fall_calls_for_nerve_tests_until_the_next_activation(cult, fall):
    played = cult("battle", fall)
    assert played.now() == [NEAR_NIX]
    played.do("activate Voss")
    assert not played.now()


def test_a_fighter_who_recovers_and_falls_again_calls_for_more_tests(cult):
    played = cult("battle", "serious Nix", "activate Voss", "recover Nix roll=1")
    assert not played.now()
    played.do("serious Nix")
    assert played.now() == [NEAR_NIX]


def test_one_fall_is_settled_at_a_time_even_with_nobody_near(cult):
    played = cult("battle", "down Nix", "serious Tam")
    assert "Nobody is near Nix" in played.do("bystanders Nix")
    assert played.now() == [NEAR_TAM]
    played.do("bystanders Tam near=Grub,Voss roll=1,2,6,6")
    assert ("Broken" in traits(played, "Grub"), "Broken" in traits(played, "Voss")) == (True, False)
    assert not played.now()


def test_only_friends_on_the_table_are_asked_about(fight):
    step = fight("down Nix", "down Tam").asked("bystanders Nix").step
    assert [option.label for _, option in step.options()] == ["Voss", "Ilse", "Grub"]


def test_more_friends_than_are_on_the_table_is_a_slip(cult):
    assert "only 3 friends" in cult("battle", "down Nix").refused("nerve Tam friends=12 roll=1,2")


def test_pride_that_is_gained_in_a_battle_is_noticed(cult):
    played = cult("battle", 'gain Nix trait="hungering pride"')
    assert "Nix should have gone first" in played.do("activate Voss")
