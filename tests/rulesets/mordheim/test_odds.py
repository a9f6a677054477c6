"""Attack odds against icepool, from the numbers on the charts and none of the rule code."""

from fractions import Fraction
from typing import NamedTuple

import icepool
import pytest
from icepool import Die, d6

STATES = ("", "Knocked down", "Stunned", "Out of action")


class A(NamedTuple):
    """One attack: the faces needed to hit, wound, save and stun, and what is added to an injury roll."""

    hit: int
    wound: int
    save: int = 7
    stuns: int = 3
    bonus: int = 0
    reroll: bool = False
    critical: bool = True
    poison: bool = False


def expected(attacks, wounds=1, parry=0, helmet=False, ward=7, dodge=7, no_pain=False, steel=0):
    """`parry` is how many tries he has. Attacks are taken in order, and the first 6 to wound is the critical."""

    def hit_die(attack):
        die = d6.map(lambda face: d6 if attack.reroll and face < attack.hit else face)
        if not (parry or attack.poison):
            die = die.map(lambda face: min(face, attack.hit))
        return icepool.map(lambda face, leap: face if face >= attack.hit and leap < dodge else 0, die, d6)

    def parried(*faces):
        if not parry or not max(faces):
            return faces
        place = max(range(len(faces)), key=lambda n: (faces[n], n))
        return (d6.highest(parry, 1) > faces[place]).if_else((*faces[:place], 0, *faces[place + 1 :]), faces)

    def wound(attack, face, state, roll):
        spent, dealt = state
        if not face or (roll < attack.wound and not (attack.poison and face == 6)):
            return state

        def saved(many, bonus, armour, spent):
            after = (spent, tuple(sorted(dealt + ((attack.bonus + bonus, -attack.stuns),) * many)))
            return ((d6 < (attack.save if armour else 7)) & (d6 < ward)).if_else(after, (spent, dealt))

        if roll == 6 and attack.wound < 6 and attack.critical and not spent:
            return (d6 + steel).map(lambda chart: saved(2, 2 * (chart >= 5), chart <= 2, True))
        return saved(1, 0, True, spent)

    def wounded(faces):
        state = Die([(False, ())])
        for attack, face in zip(attacks, faces, strict=True):
            state = icepool.map(lambda s, roll, a=attack, f=face: wound(a, f, s, roll), state, d6, star=False)
        return state

    def injured(state):
        dealt = state[1]
        if len(dealt) < wounds:
            return f"Loses {len(dealt)} wound{'s' * (len(dealt) > 1)}" if dealt else "Unharmed"
        dice = [(d6 + b).map(lambda n, s=s: 3 if n >= 5 else 2 if n >= -s else 1) for b, s in dealt[wounds - 1 :]]
        worst = icepool.highest(*dice) if len(dice) > 1 else dice[0]
        worst = worst.map({2: 1} if no_pain else {2: Die([1, 2])} if helmet else {})
        return worst.map(STATES.__getitem__)

    result = icepool.map(parried, *map(hit_die, attacks), star=False).map(wounded, star=False).map(injured, star=False)
    return {label: Fraction(weight, result.denominator()) for label, weight in result.items() if weight}


def dice(attacks, wounds=1, **more):
    return lambda: expected(attacks, wounds, **more)


# The attacker, the target, the rest of the attack's line, and the dice as the charts give them.
PROFILES = {
    "dagger": ("magister", "warrior", "", dice([A(3, 4, 6)])),
    "sword and dagger": ("brethren gear=sword", "warrior", "", dice([A(4, 4), A(4, 4, 6)])),
    "mace and shield": ("brethren gear=mace,shield", "warrior gear=helmet", "", dice([A(4, 4, stuns=2)], helmet=True)),
    "axe on armour": ("darksoul gear=axe,shield", 'warrior gear="heavy armour,shield"', "", dice([A(4, 3, 6)])),
    "flail at first": ("darksoul gear=flail", "captain", "", dice([A(4, 2)])),
    "flail later": ("darksoul gear=flail", 'captain gear="heavy armour"', "round=later", dice([A(4, 3, 6)])),
    "parry": ("possessed", "captain gear=sword", "", dice([A(4, 3)] * 2, parry=1)),
    "sword and buckler": ("possessed", "champion gear=sword,buckler", "", dice([A(4, 3)] * 2, parry=2)),
    "too strong to parry": ("darksoul gear=double", "captain gear=sword", "", dice([A(4, 2)])),
    "claw and tail": (
        'possessed mutations="claw,scorpion"', "ogre arms=double", "",
        dice([A(3, 4), A(3, 4), A(3, 3), A(3, 3)], wounds=3),
    ),
    "tail on the undead": (
        "possessed mutations=scorpion", "vampire", "",
        dice([A(4, 4), A(4, 4), A(4, 6)], wounds=2, no_pain=True),
    ),
    "extra arm": ('mutant mutations="extra arm" gear=axe,axe', "warrior", "", dice([A(4, 4), A(4, 4), A(4, 4, 6)])),
    "tentacle": ("possessed", "mutant mutations=tentacle", "", dice([A(3, 3)])),
    "spines": ("mutant mutations=spines", "warrior", "weapon=spines", dice([A(1, 6, critical=False)])),
    "long shot": ("magister gear=bow", "warrior", "range=long cover=partial", dice([A(5, 4)])),
    "large target": ("brethren gear=bow", "ogre", "", dice([A(3, 5, 6)], wounds=3)),
    "pistol": ('"mercenary captain" gear=pistol', 'warrior gear="heavy armour,shield"', "", dice([A(3, 3, 6)])),
    "double shot": ("verminkin gear=sling", "warrior", "attacks=2", dice([A(5, 4)] * 2)),
    "weeping blades": ('adept gear="weeping blades"', "beastman", "", dice([A(4, 4, poison=True)] * 2, wounds=2)),
    "hatred": ('"witch hunter" gear=axe,helmet', "magister", "second=none", dice([A(4, 4, reroll=True)])),
    "a flurry on one wound": ("possessed", "captain gear=helmet", "attacks=5", dice([A(4, 3)] * 5, helmet=True)),
    "a flurry and a claw on three wounds": (
        "possessed mutations=claw", "ogre arms=double", "attacks=5", dice([A(3, 4)] * 5 + [A(3, 3)], wounds=3),
    ),
    "a flurry with a milder second weapon": (
        "brethren gear=mace", "beastman", "attacks=5", dice([A(4, 5, stuns=2)] * 5 + [A(4, 5, 6)], wounds=2),
    ),
    "diving charge": ("brethren gear=spear", "warrior", "round=diving", dice([A(3, 3)])),
}  # fmt: skip


def duel(table, attacker, target, *more):
    hire = (f"recruit Att type={attacker} anyway=yes", f"recruit Def type={target} gang=B anyway=yes")
    return table("mordheim", "gang A", "gang B type=reikland", *hire, *more, "battle vs=B anyway=yes")


@pytest.mark.parametrize("name", PROFILES)
def test_odds_equal_icepools(table, name):
    attacker, target, more, chances = PROFILES[name]
    assert duel(table, attacker, target).odds(f"attack Att target=Def {more}") == chances()


def test_skills_count_on_both_sides(table):
    skills = [f'gain Att trait="{name}"' for name in ("Mighty Blow", "Strike to Injure", "Web of Steel")]
    skills += ['gain Def trait="Step Aside"', "gain Def trait=Resilient"]
    played = duel(table, "possessed", 'captain gear="heavy armour,shield"', *skills)
    assert played.odds("attack Att target=Def") == expected([A(4, 3, 6, bonus=1)] * 2, ward=5, steel=1)


def test_dodge_comes_before_the_wound(table):
    played = duel(table, "magister gear=bow", "captain", "gain Def trait=Dodge")
    assert played.odds("attack Att target=Def") == expected([A(3, 4)], dodge=5)


def test_a_typed_target(table):
    played = duel(table, "possessed", "captain")
    assert played.odds('attack Att target="WS9 T5 Sv=4+ W2" helmed=yes') == expected([A(5, 5, 5)] * 2, 2, helmet=True)


def test_the_stilling_weakens_a_blow(table):
    played = duel(table, "possessed", "captain")
    played.do("theatre pariah setback=none affliction=stilling")
    assert played.odds("attack Att target=Def") == expected([A(4, 4)] * 2)


def test_twenty_attacks_are_one_prompt_a_stage(table):
    played = duel(table, "possessed", "captain")
    assert len(played.asked("attack Att weapon=natural target=Def attacks=20").step.rolls) == 20
    assert played.odds("attack Att target=Def attacks=20")["Unharmed"] == Fraction(2, 3) ** 20


def test_a_flurry_rolls_for_injury_only_what_spare_wounds_do_not_absorb(table):
    played = duel(table, "possessed", "ogre arms=double")
    said = played.do("attack Att target=Def attacks=6 hit=3,3,3,3,3,1 wound=4,4,4,4,1 injury=1,3")
    assert "Def: stunned" in said


def test_each_weapons_roll_to_wound_is_named(table):
    played = duel(table, "brethren gear=sword", "warrior")
    assert played.asked("attack Att weapon=sword target=Def hit=1,6").step.ask == "Dagger, S3 v T3: wound"


def test_injury_dice_come_after_every_roll_to_wound(table):
    played = duel(table, "brethren gear=sword", "warrior")
    line = "attack Att weapon=sword target=Def attacks=6 hit=6,6,6,1,1,1,6 wound=4,4,1"
    assert played.asked(line).step.ask == "Dagger, S3 v T3: wound"
    assert len(played.asked(f"{line},4 save=1").step.rolls) == 3
