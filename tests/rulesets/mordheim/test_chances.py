"""The quick odds of a strike, against walking every die of the procedure that is played at the table."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from companion.core.odds import weigh
from companion.core.state import Campaign
from rulesets.common.attack import Stage
from rulesets.mordheim.blows import DAZED, FLOORED, OUT, STANDING, Blow, Injury, Strike, Victim
from rulesets.mordheim.chances import chances
from rulesets.mordheim.fight import plain_parry
from rulesets.mordheim.game import Mordheim

CRITICALS = Mordheim().book(Campaign()).tables["Critical hits"]


def any_strike(seed):
    pick = Random(seed).choice

    def stage(name, *needs):
        return Stage(name, name, pick(needs), reroll=pick(["", "", "a skill"]))

    def blow(times):
        return Blow(
            "Weapon", times, pick([None, *[stage("hit", 2, 4, 4, 5, 7)] * 5]), stage("wound", 2, 4, 5, 6, 7),
            stage("save", 4, 7, 7), pick([Injury(), Injury(5, 2), Injury(4, 1)]), critical=pick([5, 6, 6, 7]),
            critical_bonus=pick([0, 1]), damage=pick([1, 1, 2]), parried=pick([True, True, False]),
            poisoned=pick([True, False]),
        )  # fmt: skip

    state = pick([STANDING] * 6 + [FLOORED, DAZED])
    parry = pick([None, plain_parry(), plain_parry("buckler")])
    victim = Victim(
        pick([0, 1, 2, 3]), state, bool(state) and pick([True, False]), parry,
        dodges=pick([(), (), [Stage("dodge", "Dodge", 5)]]), charm=pick([None, Stage("charm", "Charm", 4)]),
        wards=pick([(), (), [Stage("ward", "Ward", 5)]]), helmet=pick([None, Stage("helmet", "Helmet", 4)]),
        no_pain=pick([True, False, False]), jumps_up=pick([True, False, False]),
    )  # fmt: skip
    blows = [blow(times) for times in pick([(2,), (3,), (1, 1), (1, 1), (2, 1), (1, 2), (1, 1, 1)])]
    return Strike(blows, victim, CRITICALS, "him", pick(["", "Chaos Familiar"]))


def shares(weights):
    found = Counter()
    for harm, weight in weights:
        found[harm.state, harm.wounds * (harm.state != OUT)] += weight
    return {result: Fraction(weight, found.total()) for result, weight in found.items()}


@pytest.mark.parametrize("seed", range(40))
def test_the_quick_odds_equal_those_of_every_roll(seed):
    strike = any_strike(seed)
    walked = [(harm, weight) for (harm, _), weight in weigh(strike.resolve).items()]
    assert shares(chances(strike).items()) == shares(walked)
