import pytest

from tests.pilot import BATTLE


@pytest.fixture
def battle(table):
    return table("necromunda", BATTLE)
