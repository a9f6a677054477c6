from fractions import Fraction
from typing import NamedTuple

import icepool
import pytest
from icepool import d3, d6

ONE = icepool.Die([1])


class Case(NamedTuple):
    """An attack as lines, and the same attack as the numbers that a player would work out from the rules."""

    setup: str
    line: str
    attacks: object
    hit: int
    wound: int
    save: int
    damage: object
    wounds: int
    models: int
    ignore: int = 7
    hit_again: tuple = ()


def expected(case):
    hit = d6.reroll(case.hit_again, depth=1) >= case.hit
    unsaved = hit & (d6 >= case.wound) & (d6 < case.save)
    dealt = unsaved.if_else((ONE * case.damage) @ (d6 < case.ignore), 0)

    def allocate(state, damage):
        models, left = state
        return state if not models else (models - 1, case.wounds) if damage >= left else (models, left - damage)

    def after(count):
        state = icepool.Die([icepool.Vector((case.models, case.wounds))])
        for _ in range(count):
            state = icepool.map(lambda s, d: icepool.Vector(allocate(s, d)), state, dealt, star=False)
        return state

    chances = {}
    final = (ONE * case.attacks).map(after)
    for (models, left), chance in zip(final.outcomes(), final.probabilities(), strict=True):
        if not models:
            label = "Destroyed"
        elif models < case.models:
            label = f"{case.models - models} slain"
        elif left == case.wounds:
            label = "Unharmed"
        else:
            label = "Wounded" if case.models > 1 else f"{left} wound{'s' * (left > 1)} left"
        chances[label] = chances.get(label, 0) + chance
    return chances


def gun(unit, profile):
    return f"weapon {unit} name=gun {profile}"


CASES = {
    "rapid fire": Case("", "Guns weapon=rifle target=Marines", 10, 3, 4, 3, 1, 2, 5),
    "rapid fire at half range": Case("", "Guns weapon=rifle target=Marines range=short", 20, 3, 4, 3, 1, 2, 5),
    "full cover": Case("", "Guns weapon=rifle target=Marines cover=full", 10, 4, 4, 2, 1, 2, 5),
    "assault after advancing": Case("advance Reavers", "Reavers target=Marines", 6, 4, 4, 3, 1, 2, 5),
    "wasted damage": Case(
        gun("Guns", 'range=24 type="Heavy 2" S=7 AP=-1 D=D3'), "Guns weapon=gun target=Marines", 20, 3, 3, 4, d3, 2, 5
    ),
    "heavy after arriving": Case(
        gun("Guns", 'range=24 type="Heavy 1" S=2 AP=0 D=1') + "\nreserve Guns\narrive Guns",
        "Guns weapon=gun target=Marines", 10, 4, 6, 3, 1, 2, 5,
    ),
    "the limit of one": Case(
        gun("Guns", 'range=24 type="Heavy 1" S=3 AP=0 D=1'),
        "Guns weapon=gun target=Marines moved=yes cover=dense hit-modifier=-1", 10, 4, 5, 3, 1, 2, 5,
    ),
    "typed numbers": Case("", 'Raider weapon=lance target="T7 Sv3 W12"', 1, 3, 3, 7, d3 + 3, 12, 1),
    "blackzone on typed numbers": Case(
        "theatre setback=none affliction=5", 'Raider weapon=lance target="T8 Sv3 W6 Inv4"', 1, 3, 4, 5, d3 + 3, 6, 1
    ),
    "fists": Case("", "Marines weapon=fist target=Reavers", 10, 3, 2, 7, 2, 2, 3),
    "fists under the stilling": Case(
        "theatre setback=none affliction=2", "Marines weapon=fist target=Reavers", 10, 3, 3, 7, 2, 2, 3
    ),
    "an invulnerable save": Case("set Marines model=1 A=3", "Marines weapon=fist target=Archon", 11, 3, 2, 2, 2, 5, 1),
    "flamers": Case(
        gun("Reavers", 'range=12 type="Assault D6" S=4 AP=0 D=1 traits=auto-hit'),
        "Reavers weapon=gun target=Marines", 3 @ d6, 1, 4, 3, 1, 2, 5,
    ),
    "blast at ten": Case(
        gun("Librarian", 'range=48 type="Heavy D6" S=6 AP=-2 D=1 traits=Blast'),
        "Librarian weapon=gun target=Guns", d6.clip(3), 3, 2, 6, 1, 1, 10,
    ),
    "blast at eleven": Case(
        gun("Raider", 'range=48 type="Heavy 2D3, Blast" S=3 AP=0 D=1'),
        'Raider weapon=gun target="3 5 1" size=11', 6, 3, 4, 5, 1, 1, 11,
    ),
    "one grenade": Case(
        gun("Guns", 'range=6 type="Grenade D6" S=3 AP=0 D=1'), "Guns weapon=gun target=Marines", d6, 3, 5, 3, 1, 2, 5
    ),
    "ignored wounds": Case(
        'gain Raider trait="feel no pain"', "Marines weapon=fist target=Raider", 10, 3, 3, 5, 2, 11, 1, ignore=5
    ),
    "re-rolled ones": Case(
        "", "Guns weapon=rifle target=Marines reroll=hit-ones models=4", 4, 3, 4, 3, 1, 2, 5, hit_again=(1,)
    ),
    "a damaged vehicle": Case(
        'brackets Raider rows="1-5: WS=5 A=D3"\nwound Raider wounds=7',
        "Raider weapon=close target=Marines", d3, 5, 3, 3, 1, 2, 5,
    ),
    "a daemon in melee": Case(
        "recruit Daemon T=4 W=3 Sv=6+/4+", "Marines weapon=fist target=Daemon", 10, 3, 2, 6, 2, 3, 1
    ),
    "poison": Case(
        gun("Guns", 'range=24 type="Dakka 3/2" S=2 AP=0 D=1 traits="Poisoned Weapon (4+)"'),
        "Guns weapon=gun target=Marines range=short", 30, 3, 4, 3, 1, 2, 5,
    ),
    "unwieldy, with an extra attack": Case(
        gun("Archon", 'range=melee S=+1 AP=-1 D=2 traits="Unwieldy,Extra attacks (1)"'),
        "Archon weapon=gun target=Marines", 6, 3, 4, 4, 2, 2, 5,
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_the_odds_equal_icepools(battle, name):
    case = CASES[name]
    battle.do(case.setup)
    assert battle.odds(f"attack {case.line}") == expected(case)


def test_a_random_strength_is_rolled_for_each_weapon(battle):
    battle.do(gun("Reavers", 'range=24 type="Assault 2" S=2D6 AP=-6 D=1'))
    need = (2 @ d6).map(lambda s: 2 if s >= 8 else 3 if s > 4 else 4 if s == 4 else 5 if s == 3 else 6)
    slain = 3 @ need.map(lambda n: 2 @ ((d6 >= 3) & (d6 >= n)))
    assert list(battle.odds('attack Reavers weapon=gun target="4 3 1"').values()) == list(slain.probabilities())


def test_a_whole_squad_is_one_prompt_for_each_stage(battle):
    line = "attack Guns weapon=rifle target=Marines range=short"
    assert battle.asked(line).step.dice_text == "20 × D6"
    assert battle.asked(f'{line} hit="13 hit"').step.dice_text == "13 × D6"
    told = battle.do(f'{line} hit="13 hit" wound="7 wound" save=1,2,2,3,4,5,6')
    assert "a count" in told and told.endswith("1 slain, and a model loses 1 wound")


def test_the_wounded_model_takes_the_next_wound_and_morale_falls_due(battle):
    battle.do("wound Marines", "attack Guns weapon=rifle target=Marines models=1 hit=3 wound=4 save=1")
    assert battle.unit("Marines")["state"] == ["1 down"] and battle.unit("Guns")["counters"]["kills"] == 1
    offers = {reminder.text: reminder.offer for reminder in battle.reminders()}
    assert offers["Wardens: Marines lost 1: cannot fail Morale"] is None
    battle.do("down Marines")
    assert "Wardens: Marines lost 2: Morale test, 17% to fail" in [reminder.text for reminder in battle.reminders()]


def test_only_surviving_models_that_carry_the_weapon_fire_it(battle):
    battle.do(gun("Guns", 'model=1 range=18 type="Assault 3" S=8'), "down Guns models=4")
    assert battle.asked("attack Guns weapon=gun target=Marines").step.dice_text == "3 × D6"
    assert battle.asked("attack Guns weapon=rifle target=Marines").step.dice_text == "6 × D6"
    assert "6 models" in battle.refused("attack Guns weapon=rifle target=Marines models=7")


def test_a_vehicle_fires_each_copy_of_a_weapon(battle):
    battle.do('weapon Raider name=lance range=36 type="Heavy 1" S=8 AP=-4 D=D3+3')
    assert battle.asked("attack Raider weapon=lance target=Marines").step.dice_text == "2 × D6"


def test_a_model_with_a_better_skill_rolls_apart(battle):
    battle.do("set Reavers model=1 BS=2")
    misses = Fraction(1) - Fraction(5, 6) / 2, Fraction(1) - Fraction(4, 6) / 2
    assert battle.odds('attack Reavers target="4 - 1"')["Unharmed"] == misses[0] ** 2 * misses[1] ** 4


def test_a_natural_six_hits_and_a_natural_one_misses(battle):
    line = 'attack Raider weapon=lance target="4 - 1" wound=6'
    assert "1 slain" in battle.do(f"{line} skill=6 hit-modifier=-1 hit=6")
    assert "unharmed" in battle.do(f"{line} skill=2 hit-modifier=1 hit=1")


def test_the_prompt_says_what_each_stage_needs_and_why(nexus):
    t = nexus(
        affliction=2, then="gain Marines trait=Fury text=Angry\nweapon Marines name=axe range=melee S=x2 traits=Shock"
    )
    assert t.asked("attack Marines weapon=axe target=Guns").outlook.needs.splitlines() == [
        "10 attacks · Hit 3+",
        "Wound 2+: S7 v T3, The Stilling · Save 4+ · Damage 1",
        "Not applied: Shock",
        "Not applied, for Marines: Fury",
    ]


def test_a_value_that_the_profile_leaves_open_is_asked_for(battle):
    battle.do(gun("Raider", 'range=12 type="Heavy 1" S=* AP=-1 D=*'))
    assert "weapon-S=" in battle.refused("attack Raider weapon=gun target=Marines")
    assert "1 slain" in battle.do("attack Raider weapon=gun target=Marines weapon-S=9 weapon-D=3 hit=6 wound=2 save=1")


def test_melee_weapons_come_first_in_the_fight_phase(battle):
    assert "(rifle)" in battle.do("attack Guns")
    assert "(Close combat weapon)" in battle.do(*["next"] * 5, "attack Guns")


def test_a_unit_off_the_table_cannot_be_attacked(battle):
    battle.do("embark Guns")
    assert "aboard Raider" in battle.refused("attack Marines target=Guns")


def test_between_battles_an_attack_gives_only_its_numbers(armies):
    assert "1 slain" in armies.do("attack Raider target=Marines hit=6 wound=6 damage=1")
    assert armies.unit("Marines")["state"] == []


def needs(battle, line):
    return battle.asked(f"attack {line}").outlook.needs


@pytest.mark.parametrize(
    ("cover", "shot", "fought"),
    [("partial", (3, 2), 3), ("dense", (4, 3), 3), ("heavy", (3, 3), 2), ("full", (4, 2), 2)],
)
def test_light_and_dense_cover_are_against_shooting_and_heavy_against_melee(battle, cover, shot, fought):
    shooting, melee = (needs(battle, f"Guns weapon={w} target=Marines cover={cover}") for w in ("rifle", "close"))
    assert f"Hit {shot[0]}+" in shooting and f"Save {shot[1]}+" in shooting
    assert "Hit 3+" in melee and f"Save {fought}+" in melee


def test_an_engaged_unit_fires_only_pistols_or_big_guns_and_never_a_blast(battle):
    battle.do(gun("Guns", 'range=12 type="Pistol 1" S=4'), gun("Raider", 'range=9 type="Heavy D6" S=4 traits=Blast'))
    assert "Hit 4+ (3+, -1 Heavy, engaged)" in needs(battle, "Raider weapon=lance target=Marines engaged=yes")
    assert "Hit 3+" in needs(battle, "Guns weapon=gun target=Marines engaged=yes")
    assert "only Pistols" in battle.refused("attack Guns weapon=rifle target=Marines engaged=yes")
    assert "Blast" in battle.refused("attack Raider weapon=gun target=Marines engaged=yes")


def test_an_ap_typed_with_no_sign_worsens_the_save(battle):
    battle.do(gun("Archon", "range=MELEE S=X2 AP=2"))
    (stats,) = (item["stats"] for item in battle.unit("Archon")["gear"])
    assert (stats["Range"], stats["S"], stats["AP"]) == ("Melee", "6", "-2")
    assert "Save 5+" in needs(battle, "Archon weapon=gun target=Marines")
    assert "Save 6+" in needs(battle, "Archon weapon=gun target=Marines weapon-AP=3")
