"""A gang takes to another campaign no hold on anybody who is there."""

import pytest

from companion.session.exports import export

TWO_GANGS = """
gang Foe type=helot
recruit Pell type=ganger
gang Ash type=helot
recruit Nix type=ganger gang=Ash
battle vs=Ash anyway=yes
down Pell by=Nix
injury Pell roll=1,2
end result=lost gang=Foe
capture roll=6,6 gang=Ash
rescue Pell freed=no gang=Ash
"""


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_a_captive_is_not_mistaken_for_a_fighter_with_the_same_id(table, desk, suffix):
    played, other = (
        table("necromunda", TWO_GANGS),
        table("necromunda", "gang Iron type=goliath", "recruit Bolt type=ganger"),
    )
    export(played.session, "3.gang", path := desk.folder / f"out{suffix}")
    desk.take(other, f"in{suffix}", path.read_bytes())
    purse = other.gang("Iron")["counters"]
    other.do("release Pell ransom=30 gang=Ash")
    assert other.gang("Iron")["counters"] == purse
