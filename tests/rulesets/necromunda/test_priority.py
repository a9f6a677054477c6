def test_the_higher_die_has_priority_for_the_round(cult):
    played = cult("battle")
    assert "Ash goes first" in played.do("priority roll=5,2")
    assert "Ash has Priority." in [reminder.text for reminder in played.reminders()]
    assert "once" in played.refused("priority roll=1,2")
    played.do("round")
    assert "Ash has Priority." not in [reminder.text for reminder in played.reminders()]


def test_a_tie_passes_priority(cult):
    played = cult("battle", "priority roll=5,2", "round")
    assert "The opponent goes first" in played.do("priority roll=3,3")
    assert "Ash goes first" in played.do("round", "priority roll=6,6")


def test_a_tie_in_the_first_round_is_rolled_again(fight):
    played = fight()
    assert played.asked("priority").step.rolls[0].rolled_again((4, 4))
    assert "Foe goes first" in played.do("priority roll=1,4")
