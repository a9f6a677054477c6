"""Building a force from the codex."""

import pytest

from companion.core.errors import Breach
from companion.reference.pages import pages_of
from tests.rulesets.dark_streets.reading import kit


@pytest.mark.parametrize(
    ("unit", "points"),
    [
        ('archon gear="huskblade,blast pistol,soul-trap,shadow field,combat drugs"', 160),
        ('archon gear="agoniser,venom blade"', 85),
        ('succubus gear="hydra gauntlets,haywire grenades"', 75),
        ('haemonculus gear="ancient,stinger pistol,scissorhand,shattershard"', 115),
        ('warriors models=20 gear="agoniser,sybarite,blast pistol,blaster,dark lance,splinter cannon"', 275),
        ('trueborn models=7 gear="blaster,blaster,blaster,shredder,dark lance,plasma grenades,dracon"', 171),
        ('trueborn models=3 gear="pistol and ccw,shardcarbine,haywire grenades"', 47),
        ('bloodbrides models=9 gear="razorflails,razorflails,shardnet,syren,pgl"', 167),
        ('incubi models=4 gear="klaivex,demiklaives,onslaught,bloodstone"', 153),
        ('harlequins models=5 gear="shadowseer,death jester,troupe master,power weapon,kiss,fusion pistol"', 164),
        ('hellions models=5 gear="helliarch,stunclaw"', 95),
        ('scourges models=5 gear="heat lance,dark lance,solarite,venom blade"', 152),
        ('reavers models=3 gear="blaster,cluster caltrops,arena champion,agoniser"', 131),
        ('beastmasters models=3 gear="khymera,khymera,flock,clawed fiend,venom blade"', 120),
        ('grotesques models=3 gear="aberration,flesh gauntlet,liquifier gun"', 145),
        ('talos gear="twin-linked heat lance,chain-flails,extra ccw"', 135),
        ('cronos gear="spirit probe,spirit vortex"', 110),
        ('ravager gear="disintegrator,disintegrator,night shields,flickerfield"', 125),
        ('razorwing gear="disintegrator,splinter cannon,necrotoxin,shatterfield"', 165),
        ('voidraven gear="implosion,implosion,monoscythe"', 215),
    ],
)
def test_a_unit_costs_its_codex_points(empty, unit, points):
    empty.do(f"recruit It type={unit}")
    assert empty.unit("It")["value"] == points


@pytest.mark.parametrize(
    ("unit", "rule"),
    [
        ("wyches models=4", "5 to 15 models"),
        ("archon models=2", "one model"),
        ('warriors models=9 gear="dark lance"', "1 for each full 10"),
        ("warriors models=20 gear=blaster,shredder", "1 in the squad"),
        ("wyches models=9 gear=razorflails,hydra", "1 for each full 5"),
        ("scourges models=5 gear=blaster,blaster,blaster", "2 for each full 5"),
        ("wyches gear=agoniser", "only for the squad's Hekatrix"),
        ("wyches gear=blaster", "not an option for Wyches"),
        ("wyches gear=sybarite", "not an option for Wyches"),
        ("wyches gear=hekatrix,hekatrix", "already has its Hekatrix"),
        ('wyches gear="hekatrix,agoniser,power weapon"', "no room"),
        ('archon gear="clone field,shadow field"', "no room"),
        ("archon gear=agoniser,huskblade,blaster", "no room"),
        ("haemonculus gear=hexrifle,vexator,soul-trap", "no room"),
        ('grotesques gear="strength 6"', "needs Urien"),
        ("beastmasters models=1 gear=khymera,flock", "one kind of beast"),
        ("voidraven gear=implosion,implosion,implosion,implosion,monoscythe", "no room"),
        ("hekatrix", "buy it for that unit"),
        ("raider", "bought for a unit"),
        ("court", "needs an Archon"),
    ],
)
def test_the_codex_limits_are_refused_by_name(empty, unit, rule):
    assert rule in empty.refused(f"recruit It type={unit}")


def test_every_listed_option_can_be_taken(empty):
    book = empty.session.game.book(empty.campaign)
    empty.do("recruit Urien type=urien", "recruit Ride type=warriors", "battle anyway=yes", "end result=draw")
    empty.do("set Shard renown=100000", "option leaders-by-roll=no")
    for ware in book.gear.values():
        for owner, price in ware.prices.items():
            rank, kind = book.types[owner], book.types[book.types[owner].fact("of") or owner]
            models, leader = kind.number("largest", 1), f'"{owner}"' * (rank is not kind)
            empty.do(f'recruit It type="{kind.name}" models={models} gear={leader or "none"}')
            before = empty.campaign.roster(empty.session.first_gang)[-1].value
            empty.do(f'buy It item="{ware.name}" {leader and f"model={leader}"}')
            assert empty.campaign.roster(empty.session.first_gang)[-1].value - before in (price, price * models)
            empty.do("undo", "undo")


def test_a_special_weapon_replaces_only_its_bearers_rifle(shard):
    shard.do("buy Guns item=blaster model=3")
    assert (kit(shard, "Guns", "#3"), kit(shard, "Guns", "#4")) == (["Blaster"], ["Splinter rifle"])
    shard.do("discard Guns item=blaster")
    assert kit(shard, "Guns", "#3") == ["Splinter rifle"]
    assert shard.gang()["rating"] == 260


def test_a_sybarite_gives_up_the_rifle_to_take_a_blade(shard):
    shard.do("buy Guns item=sybarite model=1", "buy Guns item=agoniser")
    assert kit(shard, "Guns", "#1") == ["Agoniser", "Splinter pistol"]
    assert shard.unit("Guns")["members"][0]["stats"]["Ld"] == "9"


def test_an_archon_swaps_a_blade_unless_told_to_use_the_other_hand(shard):
    shard.do('buy Lord item="venom blade"', "buy Lord item=agoniser")
    assert sorted(shard.gear("Lord")) == ["Agoniser", "Plasma grenades", "Splinter pistol"]
    shard.do("buy Lord item=huskblade replaces=none")
    assert sorted(shard.gear("Lord")) == ["Agoniser", "Huskblade", "Plasma grenades"]


def test_an_arcane_item_can_be_unique_in_the_gang(empty):
    empty.do('recruit A type=haemonculus gear="dark gate,hexrifle"', "recruit B type=haemonculus gear=hexrifle")
    assert "only one Dark gate" in empty.refused('buy B item="dark gate"')


def test_a_new_gang_has_at_most_500_points_and_keeps_no_change(shard):
    shard.do("recruit Jet type=razorwing", "recruit Bikes type=reavers models=4")
    assert "503: 3 over" in shard.refused("reinforce Blades")
    shard.do("battle", "end result=lost")
    assert shard.gang()["counters"]["renown"] == 0


def test_a_new_gang_needs_one_hq_and_two_troops(empty):
    empty.do("recruit Lord type=archon", "recruit Blades type=wyches")
    assert "needs 2 Troops" in empty.refused("battle")


@pytest.mark.parametrize(("first", "second"), [("incubi", "mandrakes"), ("reavers", "scourges"), ("talos", "ravager")])
def test_a_new_gang_has_one_of_each_other_slot(shard, first, second):
    shard.do(f"recruit type={first}")
    assert "only 1" in shard.refused(f"recruit type={second}")


def test_three_haemonculi_fill_one_slot_and_one_may_be_an_ancient(empty):
    empty.do("recruit A type=ancient", "recruit B type=haemonculus")
    assert "Ancient" in empty.refused("recruit C type=ancient")
    assert "Ancient" in empty.refused("buy B item=ancient")
    empty.do("recruit C type=haemonculus")
    assert "HQ slot" in empty.refused("recruit D type=haemonculus")


def test_a_court_takes_no_slot_and_has_one_of_each_member(shard):
    shard.do("recruit Court type=court gear=sslyth,sslyth")
    assert (shard.unit("Court")["models"], shard.unit("Court")["value"]) == (5, 110)
    shard.do("reinforce Court type=sslyth")
    assert "only 3 Sslyth" in shard.refused("reinforce Court type=sslyth")
    assert "Archon of its own" in shard.refused("recruit type=court")


@pytest.mark.parametrize(("hq", "unit"), [("haemonculus", "wracks"), ("urien", "wracks"), ("baron", "hellions")])
def test_the_right_hq_makes_wracks_or_hellions_troops(empty, hq, unit):
    empty.do(f"recruit A type={unit}")
    assert "may be Troops once" in empty.refused(f"recruit B type={unit}")
    empty.do(f"recruit Boss type={hq}", f"recruit B type={unit}", f"recruit C type={unit}")
    empty.refused(f"recruit D type={unit}")
    empty.do("battle", "end result=lost", "dismiss Boss", "skip all anyway=yes", "battle")


def test_a_special_character_is_unique_only_within_its_gang(fought):
    fought.do("set Shard renown=999", "recruit type=lelith", "gang Other", "recruit type=lelith gang=Other")
    assert "only 1 Lelith" in fought.refused("recruit type=lelith")


def test_a_transport_belongs_to_one_unit_that_fits(shard):
    assert "already has Boat" in shard.refused("recruit type=raider carries=Guns")
    assert "cannot have" in shard.refused("recruit type=venom carries=Lord")
    shard.do("recruit Brutes type=grotesques models=3", "recruit type=venom carries=Blades", "dismiss Boat")
    assert "10 places" not in shard.do("recruit type=raider carries=Brutes")
    assert "bought for a unit" in shard.refused("recruit type=venom carries=Guns")


def test_only_vect_has_the_dais(empty):
    empty.do("recruit type=vect", "recruit type=dais")
    assert empty.gang()["rating"] == 440


def test_another_copies_the_leader_and_options(empty):
    empty.do('recruit A type=wyches models=6 gear="hekatrix,agoniser,haywire,razorflails"', "another A name=B")
    assert empty.unit("B")["members"] == empty.unit("A")["members"]
    assert empty.unit("B")["value"] == 112


def test_a_unit_and_an_item_can_be_typed_in(shard):
    shard.do("recruit Reaper type=Reaper cost=135 AV=11/11/10 keywords=vehicle", "buy Reaper item=Stormvortex cost=15")
    assert shard.unit("Reaper")["value"] == 150


def test_the_lookup_has_the_trees_the_options_and_every_ruling(empty):
    pages = list(pages_of(empty.session.game, empty.campaign))
    text = {page.title: page.text for page in pages}
    assert "└─ Lelith Hesperax +110" in text["Upgrade tree: Wyches"]
    assert "1 for each full 10 models" in text["Options: Kabalite Warriors"]
    counts = {"E": 9, "M": 4, "F": 9, "V": 8, "I": 10, "R": 10, "P": 16, "B": 8}
    ids = {f"{letter}{n + 1}" for letter, count in counts.items() for n in range(count)}
    assert ids <= {alias for page in pages if page.kind == "ruling" for alias in page.aliases}


def test_a_weapon_cannot_go_in_place_of_what_would_free_no_hand(empty):
    empty.do('recruit Lord type=archon gear="agoniser,blast pistol,shadow field"')
    assert "no room for Huskblade" in empty.refused('buy Lord item=huskblade replaces="shadow field"')
    empty.do('buy Lord item=huskblade replaces="blast pistol"')
    assert {"Agoniser", "Huskblade"} <= set(empty.gear("Lord"))


def test_the_shop_marks_what_is_barred_and_the_purchase_is_refused(shard):
    options = dict(shard.asked("buy Guns").step.options())
    assert "only for the squad's Sybarite" in options["Agoniser"].barred
    assert options["Blaster"].detail.split() == ["15", "weapon"]
    assert options["Agoniser"].barred in shard.refused("buy Guns item=agoniser")


@pytest.mark.parametrize(
    "line, title",
    [
        ("type=archon", "Archon recruited"),
        ("Lord type=archon", "Lord recruited (Archon)"),
        ("type=wyches", "Wyches recruited (5 models)"),
        ("Blades type=wyches", "Blades recruited (5 Wyches)"),
    ],
)
def test_a_recruit_named_for_its_type_does_not_repeat_it(empty, line, title):
    empty.do(f"recruit {line}")
    assert empty.session.timeline.entry(empty.last).title == title


def test_an_item_that_no_model_may_have_gives_its_rule_without_asking_for_a_model(empty):
    empty.do("recruit Guns type=warriors models=8")
    with pytest.raises(Breach, match="1 for each full 10"):
        empty.asked('buy Guns item="dark lance"')
