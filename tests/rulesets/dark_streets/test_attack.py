"""5th-edition attacks. Each expected chance is worked out here with icepool, from the charts."""

from fractions import Fraction

import pytest
from icepool import Die, d6

from tests.rulesets.dark_streets.reading import state, todo


def passes(need, *, again=False):
    roll = d6.reroll(lambda face: face < need, depth=1) if again else d6
    return roll >= need


def fails(need):
    return d6 < need


def chain(*stages):
    """1 if every stage goes the attacker's way."""
    result = Die([True])
    for stage in stages:
        result = result & stage
    return result.if_else(1, 0)


def casualties(wounds, each=1, models=None):
    def label(total):
        dead, hurt = divmod(total, each)
        if models and dead >= models:
            return "Destroyed"
        parts = [f"{dead} casualt{'y' if dead == 1 else 'ies'}"] * bool(dead)
        return ", ".join(parts + [f"{hurt} wound{'s' * (hurt > 1)}"] * bool(hurt)) or "No effect"

    return chances(wounds.map(label))


def chances(die):
    return {outcome: Fraction(weight, die.denominator()) for outcome, weight in die.items() if weight}


def damage(hit, bonus):
    """The damage table for a hit of 0, 1 (glancing) or 2 (penetrating)."""
    names = ("Shaken", "Stunned", "Weapon Destroyed", "Immobilised", "Wrecked", "Explodes")
    return d6.map(lambda face: names[min(max(face + bonus - 2 * (hit == 1), 1), 6) - 1]) if hit else "No effect"


def pierce(score, armour):
    return score.map(lambda total: (total >= armour) + (total > armour))


def rending(wound, armour):
    return d6.map(lambda face: Die([1]) if face == 6 else chain(Die([face >= wound]), fails(armour)))


def against_field(shots, wound, armour):
    """Wounds on a model whose 2+ field is lost at its first failure."""

    def save(hurt, landed, face):
        return hurt + (landed and face < (armour if hurt else 2))

    hurt = Die([0])
    for _ in range(shots):
        hurt = hurt.map(save, wound, d6)
    return hurt


def biting(shots, need, wound):
    hits = (shots @ passes(need)).map(lambda count: count if count == shots else passes(need) + count)
    return hits @ wound


PROFILES = {
    "rapid fire on armour that holds": (
        "warriors models=10", "T=4 Sv=3+", casualties(20 @ chain(passes(3), passes(4), fails(3))),
    ),
    "rapid fire at long range into a building": (
        "warriors models=10", "T=9 Sv=5+ range=long cover=full", casualties(10 @ chain(passes(3), passes(4), fails(4))),
    ),
    "feel no pain against AP 5": (
        "scourges models=5", "T=4 Sv=6+ fnp=yes", casualties(15 @ chain(passes(3), passes(4), fails(4))),
    ),
    "a second chance for BS 7, with instant death": (
        "archon gear=blaster", "weapon=blaster T=4 W=3 Inv=5+ fnp=yes",
        casualties(3 * chain(passes(2) | passes(5), passes(2), fails(5)), 3),
    ),
    "a charge with a leader and two weapons": (
        "wyches models=6 gear=hekatrix", "weapon=melee WS=4 T=4 Sv=4+ charge=yes",
        casualties(19 @ chain(passes(4), passes(5), fails(4))),
    ),
    "poison re-rolls at equal Strength": (
        "wracks models=4", "WS=3 T=3 Sv=5+", casualties(8 @ chain(passes(3), passes(4, again=True), fails(5))),
    ),
    "klaives against a master, on several wounds": (
        "incubi models=3", "WS=10 T=6 W=2 Sv=2+", casualties(6 @ chain(passes(4), passes(6)), 2),
    ),
    "hydra gauntlets roll for attacks": (
        "succubus gear=hydra", "WS=4 T=3 Sv=-", casualties((d6 + 4) @ chain(passes(3), passes(4))),
    ),
    "razorflails re-roll both": (
        "succubus gear=razorflails", "WS=9 T=4 Sv=3+",
        casualties(5 @ chain(passes(4, again=True), passes(5, again=True), fails(3))),
    ),
    "rending with Furious Charge": (
        "harlequins gear=kiss,kiss", "weapon=kiss WS=4 T=4 Sv=3+ charge=yes",
        casualties((8 @ passes(3)) @ rending(4, 3)),
    ),
    "a template with a random AP ignores cover": (
        'haemonculus gear="liquifier gun"', "hits=4 T=3 Sv=4+ cover=full",
        casualties(d6.map(lambda ap: 4 @ chain(passes(3), fails(7 if ap <= 4 else 4)))),
    ),
    "a monster with chain-flails": (
        'talos gear="chain-flails,extra ccw"', "weapon=chain-flails WS=4 T=4 Sv=2+",
        casualties((d6.highest(2) + 1) @ chain(passes(3), passes(2))),
    ),
    "Lelith outclasses": ("lelith", "WS=4 T=4 Sv=2+", casualties(10 @ chain(passes(3), passes(5)))),
    "a lance caps armour at 12": (
        "archon gear=blaster", "weapon=blaster AV=14",
        chances((chain(passes(2) | passes(5)) * pierce(d6 + 8, 12)).map(lambda hit: damage(hit, 0))),
    ),
    "melta at short range, through cover": (
        'reavers gear="heat lance"', 'weapon="heat lance" AV=13/11/10 facing=side cover=partial',
        chances((chain(passes(3), fails(5)) * pierce(2 @ d6 + 6, 11)).map(lambda hit: damage(hit, 1))),
    ),
    "a haywire grenade on a cruising vehicle": (
        "succubus gear=haywire", "weapon=haywire AV=14 moved=cruising",
        chances((chain(passes(6)) * Die([0, 1, 1, 1, 1, 2])).map(lambda hit: damage(hit, 0))),
    ),
}  # fmt: skip


@pytest.mark.parametrize(("unit", "line", "expected"), PROFILES.values(), ids=PROFILES)
def test_the_odds_equal_icepools(empty, unit, line, expected):
    empty.do(f"recruit It type={unit}")
    assert empty.odds(f"attack It {line}") == expected


@pytest.fixture
def duel(table):
    """A battle between a unit called It and one called Foe."""

    def start(own, theirs, *before):
        played = table("dark-streets", "gang Shard", f"recruit It type={own} anyway=yes", "gang Coven")
        played.do(f"recruit Foe type={theirs} gang=Coven anyway=yes", *before, "battle vs=Coven anyway=yes")
        return played

    return start


def test_a_shadow_field_holds_until_its_first_failure(duel):
    played = duel("warriors models=10", 'archon gear="shadow field,ghostplate"')
    landed = chain(passes(3), passes(4))
    assert played.odds("attack It target=Foe") == casualties(against_field(20, landed, 4), 3, 1)
    played.do("attack It target=Foe hit=3hit wound=3wound save=2,1,4")
    assert (state(played, "Foe"), played.stat("Foe", "Inv")) == (["Field down"], "6+")
    assert played.odds("attack It target=Foe models=1") == {
        "No effect": Fraction(25, 36), "1 wound": Fraction(10, 36), "Destroyed": Fraction(1, 36),
    }  # fmt: skip


def test_feel_no_pain_follows_a_shadow_field(duel):
    played = duel("warriors models=5", 'archon gear="shadow field"')
    played.do("pain Foe")
    unsaved = against_field(10, chain(passes(3), passes(4)), 7)
    assert played.odds("attack It target=Foe") == casualties(unsaved @ fails(4), 3, 1)


def test_a_clone_field_cancels_d3_hits(duel):
    played = duel("incubi models=3", 'archon gear="clone field"')
    hits = (6 @ passes(4) - Die([1, 2, 3])).map(lambda count: max(count, 0))
    assert played.odds("attack It target=Foe") == casualties(hits @ passes(3), 3, 1)


def test_drugs_tokens_and_the_dodge_all_count(duel):
    played = duel("wyches", "wyches")
    played.do("drugs roll=4", "drugs roll=2 gang=Coven", "pain It tokens=2", "pain Foe")
    wounds = 15 @ chain(passes(4), passes(3, again=True), fails(4), fails(4))
    assert played.odds("attack It weapon=melee target=Foe charge=yes") == casualties(wounds, 1, 5)


def test_biting_down_re_rolls_one_miss_of_its_own_model_once(duel):
    injured = ("battle anyway=yes", "down It", "end result=lost", "recover It roll=1 injury=4")
    played = duel("warriors", "warriors models=20", *injured)
    wounds = biting(2, 3, passes(4)) + 8 @ chain(passes(3), passes(4))
    assert played.odds("attack It target=Foe") == casualties(wounds)
    assert "used" not in played.do("attack It target=Foe hit=6,6 wound=1,1 hit=0hit")
    assert "Biting down the Pain used" in played.do("attack It target=Foe hit=1,1 hit-again=1 hit=0hit")
    assert played.odds("attack It target=Foe") == casualties(10 @ chain(passes(3), passes(4)))
    assert [reminder.ticked for reminder in played.reminders() if reminder.ticked is not None] == [True]


def test_a_reavers_bike_does_not_count_against_instant_death(duel):
    played = duel("harlequins gear=jester", "reavers")
    played.do("pain Foe")
    assert "no Feel No Pain" in played.asked("attack It weapon=shrieker target=Foe").outlook.needs


def test_instant_death_takes_a_whole_model_unless_it_is_an_eternal_warrior(duel):
    line = "attack It weapon=huskblade target=Foe hit=1hit wound=6"
    assert "1 casualty" in duel("archon gear=huskblade", "grotesques").do(line)
    assert "1 wound" in duel("archon gear=huskblade", "drazhar").do(line)


def test_wiping_out_a_unit_applies_everything(duel):
    played = duel("warriors models=10", "trueborn models=3")
    played.do("attack It target=Foe hit=9hit wound=4wound")
    assert (state(played, "It"), state(played, "Foe")) == (["Objective", "1 pain"], ["Down"])
    played.do("end result=won", "recover Foe casualties=all roll=3,4,5")


def test_the_plainest_fall_first_unless_a_victim_is_named(duel):
    played = duel("warriors", "warriors gear=blaster")
    played.do("attack It target=Foe hit=1hit wound=6", "attack Foe weapon=blaster target=It hit=1")
    played.do("attack It target=Foe victim=blaster hit=1hit wound=6")
    played.refused("attack Foe weapon=blaster target=It")


def test_pinning_and_morale_are_offered_after_shooting(duel):
    played = duel("mandrakes", "trueborn models=4")
    assert "pain token" in played.refused("attack It target=Foe")
    played.do("pain It", "attack It target=Foe hit=1hit wound=6")
    assert todo(played, "Coven") == ["Morale for Foe: a quarter lost", "Pinning for Foe"]
    assert "goes to ground" in played.do("morale Foe test=pinning roll=5,5")


def test_vehicle_damage_is_applied_and_a_flickerfield_saves(duel):
    played = duel("ravager", "venom")
    played.do("attack It target=Foe hit=4,4,4 penetrate=6,6,1 save=5,1 damage=2 destroyed=rifle")
    assert state(played, "Foe") == ["no Twin-linked splinter rifle"]
    assert "Explodes" in played.do("attack It target=Foe hit=1hit penetrate=3 save=1 damage=5")
    assert state(played, "It") == ["Objective"]


def test_poison_cannot_harm_a_vehicle(duel):
    assert duel("warriors", "raider").odds("attack It target=Foe") == {"No effect": 1}


def test_a_missile_fires_once(duel):
    played = duel("voidraven gear=monoscythe", "warriors")
    played.do("attack It weapon=monoscythe target=Foe hits=2 wound=2,1")
    assert state(played, "Foe") == ["1 down"]
    played.refused("attack It weapon=monoscythe target=Foe")


def test_what_is_not_applied_is_a_reminder(duel):
    played = duel('archon gear="soul-trap,electrocorrosive"', "wyches gear=shardnet")
    hint = played.asked("attack It weapon=electro target=Foe").outlook.needs
    assert all(name in hint for name in ("Soul-trap", "Halves Strength", "Shardnet and impaler"))


def test_a_theatre_slows_bikes_and_vehicles_and_shortens_their_guns(duel):
    played = duel("reavers", "ravager")
    played.do("theatre pariah setback=none affliction=4")
    assert (played.stat("It", "M"), played.unit("Foe")["gear"][0]["stats"]["Range"]) == ('9"', '30"')


def test_a_theatre_worsens_a_dodge_and_a_shadow_field(duel):
    played = duel("wyches", 'archon gear="shadow field"')
    played.do("theatre pariah setback=none affliction=5")
    assert "Save (Dodge) 5+" in played.asked("attack Foe weapon=melee target=It").outlook.needs
    landed = chain(passes(3), passes(4), fails(3))
    assert played.odds("attack It target=Foe models=1") == casualties(landed, 3, 1)


@pytest.mark.parametrize(("armour", "numb"), [(5, False), (3, True), (2, True), (7, True)])
def test_the_casket_of_flensing_rolls_its_strength_ap_and_shots(empty, armour, numb):
    def shot(strength, ap):
        saved = Die([True]) if ap <= armour < 7 else fails(armour)
        felt = fails(4) if numb and ap > 2 and strength < 6 else Die([True])
        return chain(passes(3), passes(min(max(7 - strength, 2), 6)), saved, felt)

    wounds = Die([(2 @ d6) @ shot(strength, ap) for strength in range(1, 7) for ap in range(1, 7)])
    empty.do("recruit Doc type=haemonculus gear=casket")
    line = f"attack Doc weapon=casket T=3 Sv={f'{armour}+' if armour < 7 else '-'} fnp={'yes' if numb else 'no'}"
    assert empty.odds(line) == casualties(wounds)


def test_a_rolled_ap_of_1_adds_to_vehicle_damage(shard):
    shard.do("recruit Doc type=haemonculus gear=liquifier anyway=yes", "battle anyway=yes")
    line = "attack Doc weapon=liquifier AV=10 hits=1 ap={} penetrate=6 damage=5"
    assert shard.do(line.format(1)).endswith("Immobilised")
    assert shard.do(line.format(4)).endswith("Weapon Destroyed")


def test_range_and_cover_are_asked_only_where_they_matter(shard):
    shard.do("battle")
    told = shard.do("attack Blades weapon=melee range=long cover=full")
    assert "range=long was not needed" in told
    assert "cover=full was not needed" in told
    assert "was not needed" not in shard.do("attack Guns range=long cover=full")


@pytest.mark.parametrize(("moved", "need"), [("combat", "at combat speed) 4+"), ("flat-out", "flat out) 6+")])
def test_melee_strikes_a_vehicle_on_its_rear_by_how_fast_it_moved(empty, moved, need):
    empty.do("recruit Beast type=talos")
    needs = empty.asked(f"attack Beast weapon=melee target=AV14/13/10 moved={moved}").outlook.needs
    assert need in needs
    assert "rear armour 10" in needs


def test_an_attack_reads_no_unit_but_the_two_that_it_is_about(rivals):
    rivals.do("battle vs=Coven", "attack Blades weapon=melee target=Hired hit=0hit")
    reads, units = rivals.session.timeline.entry(rivals.last).reads, rivals.campaign.units
    assert "units" not in reads
    assert {units[id].name for id in reads if id in units} == {"Blades", "Hired"}


def test_splinter_racks_are_no_help_while_their_raider_is_absent(shard):
    shard.do('buy Boat item="splinter racks"')
    line = 'attack Guns weapon="splinter rifle" T=3 aboard=yes'
    aboard = shard.odds(line)
    shard.do("battle crew=Lord,Blades,Guns")
    assert shard.odds(line) == shard.odds(line.replace("yes", "no")) != aboard


@pytest.mark.parametrize(
    "line, first",
    [
        ("Lord weapon=pistol", "1 attack · To hit (BS 7) 2+, then 5+ for a miss"),
        ("Blades weapon=pistol", "5 attacks · To hit (BS 4) 3+"),
        ("Guns weapon=rifle", "20 attacks: 10 × 2 Rapid Fire at short range · To hit (BS 4) 3+"),
        ("Lord weapon=melee extra=1", "6 attacks: 4 A + 1 two weapons +1 · To hit (WS 7 v 4) 3+"),
        ("Blades weapon=melee", "10 attacks: 5 × (1 A + 1 two weapons) · To hit (WS 4 v 4) 4+"),
    ],
)
def test_the_prompt_counts_the_attacks_and_shows_its_working(shard, line, first):
    assert shard.asked(f'attack {line} target="T3"').outlook.needs.splitlines()[0] == first
