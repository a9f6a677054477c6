"""Spending Renown: members, equipment, Change Unit, credit and buying back."""

from fractions import Fraction

import pytest

from companion.core.steps import UNLISTED
from tests.rulesets.dark_streets.reading import kit, objective_again, renown, spent

# A unit of five, the step, and its cost from the codex's table of differences.
EDGES = [
    ("wyches", "Hekatrix Bloodbrides", 5 * 3), ("wyches", "Reavers", 5 * 12), ("wyches", "Hellions", 5 * 6),
    ("wyches", "Beastmasters", 5 * 2), ("wyches", "Wracks", 0),
    ("warriors", "Kabalite Trueborn", 5 * 3), ("warriors", "Scourges", 5 * 13), ("warriors", "Wracks", 5),
    ("bloodbrides", "Syren", 10), ("bloodbrides gear=syren", "Succubus", 42), ("succubus", "Lelith Hesperax", 110),
    ("hellions", "Helliarch", 10), ("hellions gear=helliarch", "Baron Sathonyx", 79),
    ("trueborn", "Dracon", 5), ("trueborn gear=dracon", "Archon", 43), ("trueborn gear=dracon", "Duke Sliscus", 133),
    ("archon", "Asdrubael Vect", 180), ("archon", "Lady Malys", 70), ("scourges", "Solarite", 10),
    ("wracks", "Grotesques", 5 * 25), ("grotesques", "Aberration", 10),
    ("grotesques gear=aberration", "Cronos Parasite Engine", 35), ("cronos", "Talos Pain Engine", 20),
    ("wracks", "Acothyst", 10), ("wracks gear=acothyst", "Haemonculus", 30),
    ("haemonculus", "Haemonculus Ancient", 30), ("ancient", "Urien Rakarth", 110),
    ("venom", "Raider", 5), ("raider", "Ravager", 45),
    ("ravager", "Razorwing Jetfighter", 40), ("ravager", "Voidraven Bomber", 40),
    ("mandrakes", "Nightfiend", 10), ("mandrakes gear=nightfiend", "Kheradruakh", 115),
    ("incubi", "Klaivex", 15), ("incubi gear=klaivex", "Drazhar", 193),
]  # fmt: skip
LONE = ("succubus", "archon", "cronos", "haemonculus", "ancient", "venom", "raider", "ravager")


def types(played):
    figures = [figure for unit in played.campaign.units.values() for figure in (unit, *unit.models)]
    return [figure.type for figure in figures if figure.alive and figure.type]


@pytest.mark.parametrize(("unit", "to", "cost"), EDGES)
def test_every_edge_of_the_upgrade_tables_costs_the_difference(worthy, unit, to, cost):
    played = worthy(f"type={unit}" + " models=5" * (unit not in LONE))
    before = played.gang()["rating"]
    assert spent(played, f'advance It to="{to}" roll=5') == cost
    assert played.gang()["rating"] == before + cost
    assert to in types(played)
    assert played.unit("It")["counters"]["objectives"] == 0


def test_the_tables_have_no_other_edges(empty):
    kinds = empty.session.game.book(empty.campaign).types.values()
    assert sorted(to for kind in kinds for to in kind.names("becomes")) == sorted(to for _, to, _ in EDGES)


def test_a_wych_can_walk_all_the_way_to_lelith(worthy):
    played = worthy("type=wyches")
    for unit, to in (("It", "bloodbrides"), ("It", "syren"), ("It", "succubus"), ("Succubus", "lelith")):
        objective_again(played, unit)
        played.do(f"advance {unit} to={to} roll=6")
    assert types(played) == ["Hekatrix Bloodbrides", "Lelith Hesperax"]
    assert sorted(played.gear("Succubus")) == ["Lelith's blades", "Plasma grenades"]


def test_a_dracon_does_not_become_a_succubus(worthy):
    assert "Archon or Duke Sliscus" in worthy("type=trueborn gear=dracon").refused("advance It to=succubus")


@pytest.mark.parametrize(
    ("unit", "spelling"),
    [
        ("wracks", "Acotyst"), ("grotesques", "Abberation"), ("grotesques gear=aberration", "Cronus"),
        ("wyches", '"Blood Brides"'), ("mandrakes", "Fiend"), ("mandrakes gear=fiend", "Decapitator"),
    ],
)  # fmt: skip
def test_the_published_spellings_work(worthy, unit, spelling):
    assert "advances to" in worthy(f"type={unit}").do(f"advance It to={spelling} roll=6")


def test_new_units_come_from_the_pool_by_a_house_rule_and_ignore_slots(fought):
    fought.do("set Lord renown=500", "set Shard renown=60")
    assert "5 short" in fought.refused("recruit Lady type=succubus")
    fought.do("set Shard renown=400")
    assert "house rule" in fought.do("recruit Lady type=succubus")
    fought.do("recruit type=wyches models=15", "recruit type=venom carries=Blades")
    assert (renown(fought, "Shard"), fought.gang()["rating"]) == (130, 530)
    fought.do("option new-units=no")
    assert "new-units=no" in fought.refused("recruit type=mandrakes")


def test_the_pool_may_pay_any_part(fought):
    fought.do("set Blades renown=10", "set Shard renown=12", "reinforce Blades pool=7")
    assert (renown(fought, "Blades"), renown(fought, "Shard")) == (7, 5)
    assert "1 short" in fought.refused("reinforce Blades pool=6")


def test_a_transport_buys_only_from_the_pool(fought):
    fought.do("set Boat renown=50", "set Shard renown=4")
    assert "6 short" in fought.refused("buy Boat item=flickerfield")


def test_renown_is_not_spent_in_a_battle(fought):
    fought.do("set Blades renown=50", "battle anyway=yes")
    assert "between battles" in fought.refused("reinforce Blades")


def test_credit_is_taken_by_an_hq_in_even_amounts(fought):
    fought.do("set Guns renown=7", "set Lord renown=9", "set Shard renown=9")
    assert "odd" in fought.refused("credit Lord from=Guns renown=3")
    assert "1 short" in fought.refused("credit Lord from=Guns renown=8")
    assert "Only an HQ" in fought.refused("credit Guns from=Lord renown=2")
    fought.refused("credit Lord from=Shard renown=2")
    fought.do("credit Lord from=Guns")
    assert (renown(fought, "Lord"), renown(fought, "Guns")) == (12, 1)


def test_new_members_join_at_once_up_to_the_maximum(fought):
    fought.do("set Blades renown=200", "buy Blades item=haywire")
    assert spent(fought, "reinforce Blades models=10") == 120
    assert "at most 15" in fought.refused("reinforce Blades")
    assert "fields 390 points" in fought.do("battle anyway=yes")


def test_a_squad_may_outgrow_its_transport_with_a_warning(fought):
    assert "cannot embark" in fought.do("set Guns renown=9", "reinforce Guns")


def test_a_swap_credits_the_old_item_but_refunds_nothing(fought):
    fought.do("set Guns renown=50", "buy Guns item=shredder")
    assert "choose its bearer" in fought.refused("buy Guns item=blaster")
    assert spent(fought, "buy Guns item=blaster model=shredder") == 10
    assert spent(fought, "buy Guns item=shredder model=blaster") == 0
    assert spent(fought, "discard Guns item=shredder") == 0
    assert fought.gang()["rating"] == 260


def test_a_leader_in_the_tables_needs_the_roll_unless_the_option_is_off(worthy):
    played = worthy("type=trueborn", "recruit Doc type=haemonculus")
    assert "Advance roll" in played.refused("buy It item=dracon")
    assert "Advance roll" in played.refused("buy Doc item=ancient")
    played.do("option leaders-by-roll=no")
    assert (spent(played, "buy It item=dracon"), spent(played, "buy Doc item=ancient")) == (5, 30)


def test_the_leader_changes_with_the_unit_or_is_credited(worthy):
    played = worthy("type=wyches gear=hekatrix,agoniser")
    assert spent(played, "advance It to=hellions roll=6") == 30 - 5
    assert "Helliarch" in types(played)
    assert kit(played, "It", "#5") == ["Agoniser", "Combat drugs", "Splinter pistol", "Splinter pods"]
    played = worthy("type=wyches gear=hekatrix")
    assert spent(played, "advance It to=beastmasters roll=6") == 0
    assert played.unit("It")["value"] == 60


def test_the_squad_must_fit_the_new_size_counting_the_absent_but_not_the_dead(worthy):
    played = worthy("type=wyches models=6")
    played.do("down It models=2", "recover It roll=1 injury=2")
    assert "1 to 5 models" in played.refused("advance It to=beastmasters")
    played.do("recover It roll=1 injury=1", "advance It to=beastmasters roll=6", "undo", "dismiss It model=1")
    assert "5 to 20 models" in played.refused("advance It to=hellions")


def test_gear_that_the_new_unit_cannot_have_is_sold_and_its_transport_stays(shard):
    shard.do("buy Guns item=sybarite", 'buy Guns item="dark lance"', "buy Guns item=ghostplate")
    shard.do("battle", "end result=won objective=Guns", "set Guns renown=200")
    assert "cannot embark" in shard.do("advance Guns to=scourges roll=6")
    assert renown(shard, "Guns") == 200 - (130 - 10 - 10)
    assert spent(shard, "renown Boat roll=2") == -2


def test_gear_can_be_sold_and_bought_within_the_change(worthy):
    played = worthy("type=warriors gear=blaster")
    assert spent(played, "advance It to=trueborn sell=blaster gear=shredder,shardcarbine roll=6") == 15 - 15 + 10


@pytest.mark.parametrize("objectives", [1, 2, 3, 4, 5])
def test_the_advance_roll_needs_six_with_the_objectives(worthy, objectives):
    played = worthy("type=wyches")
    for _ in range(objectives - 1):
        objective_again(played)
    assert played.odds("advance It to=wracks")["worthy"] == Fraction(objectives + 1, 6)


def test_objectives_count_from_the_last_advance(worthy):
    played = worthy("type=wyches")
    objective_again(played)
    played.do("advance It to=bloodbrides roll=4")
    objective_again(played)
    assert played.odds("advance It")["worthy"] == Fraction(2, 6)


def test_a_unit_has_one_attempt_which_costs_nothing_to_fail(worthy):
    played = worthy("type=wyches")
    assert spent(played, "advance It to=reavers roll=4") == 0
    assert "one attempt" in played.refused("advance It to=wracks roll=6")
    played.do("battle anyway=yes", "end result=won")
    assert "did not reach the Objective" in played.refused("advance It to=reavers roll=6")
    objective_again(played)
    played.do("set It renown=10", "set Shard renown=49")
    assert "1 short" in played.refused("advance It to=reavers roll=4")
    assert "advances" in played.do("set Shard renown=50", "advance It to=reavers roll=4")


def test_a_model_leaves_with_its_gear_and_injury_but_no_renown(worthy):
    played = worthy("type=trueborn models=3 gear=dracon,agoniser")
    played.do("down It model=dracon", "recover It roll=1 injury=2", "advance It to=archon name=Boss roll=6")
    boss, squad = played.unit("Boss"), played.unit("It")
    assert (boss["value"], boss["status"], renown(played, "Boss"), boss["counters"]["objectives"]) == (80, "out", 0, 0)
    assert (squad["models"], squad["value"], renown(played, "It")) == (2, 24, 500 - 43)
    objective_again(played)
    assert "advances to Dracon" in played.do("advance It to=dracon roll=6")


def test_a_unit_has_one_leader_and_a_gang_one_of_a_name(worthy):
    played = worthy("type=incubi gear=klaivex", "recruit type=drazhar")
    assert "only 1 Drazhar" in played.refused("advance It to=drazhar")
    assert "not Klaivex" in played.refused("advance It to=klaivex")


@pytest.mark.parametrize("unit", ["harlequins", "court", "reavers", "beastmasters", "dais", "talos", "duke"])
def test_some_units_never_change(worthy, unit):
    assert "no further step" in worthy(f"type={unit}").refused("advance It")


def test_advancing_is_optional_and_the_count_waits(worthy):
    played = worthy("type=wyches")
    played.do("renown It", "renown Shard", "battle")
    assert played.unit("It")["counters"]["objectives"] == 1


def test_a_transport_advances_from_the_pool_and_as_a_ravager_stands_alone(shard):
    shard.do("battle", "end result=won objective=Boat", "set Shard renown=105", "advance Boat roll=5")
    assert (renown(shard, "Shard"), shard.gear("Boat")) == (60, ["Dark lance"] * 3)
    shard.do("recruit type=raider carries=Guns")
    objective_again(shard, "Guns")
    shard.do("renown Boat roll=2")
    assert renown(shard, "Boat") == 2


def test_progression_shows_the_tree_and_what_can_be_afforded(shard):
    shard.do("battle", "end result=won objective=Blades", "set Blades renown=15")
    details = {option.label: option.detail for _, option in shard.asked("progress").step.options()}
    assert details["Blades"] == "15 Renown: advance on 5+ (33%), a member for 10, 5 items"
    hint = shard.asked("progress Blades").step.needs
    assert "├ Bloodbrides 15 > Syren > Succubus" in hint
    assert "├ Reavers 60 (45 short)" in hint


def kill(played, model=""):
    played.do(f"down It {model}", "recover It roll=1 injury=1")


@pytest.mark.parametrize(
    ("unit", "model", "price"),
    [
        ("trueborn", "", 3 + 1), ("bloodbrides", "", 3 + 2), ("wyches gear=hekatrix", "model=hekatrix", 3 + 2),
        ("reavers", "", 3 + 3), ('wyches gear="hekatrix,power weapon"', "model=hekatrix", 3 + 3),
        ('wyches gear="hekatrix,power weapon,haywire"', "model=hekatrix", 3 + 4), ("vect", "", 3 + 4),
        ("venom", "", 9), ("raider", "", 9), ("talos", "", 12), ("cronos", "", 12), ("ravager", "", 15),
        ("razorwing", "", 18), ("voidraven", "", 18), ("dais", "", 18),
    ],
)  # fmt: skip
def test_buying_back_goes_by_name_or_by_points_with_gear(worthy, unit, model, price):
    played = worthy(f"type={unit}")
    whole = played.unit("It")
    kill(played, model)
    assert spent(played, "buyback It roll=3") == price
    assert (played.unit("It")["value"], played.unit("It")["gear"]) == (whole["value"], whole["gear"])


def test_a_buy_back_is_rolled_once_and_can_be_paid_later(worthy):
    played = worthy("type=archon")
    kill(played)
    assert "4 short" in played.do("set It renown=6", "set Shard renown=0", "buyback It roll=6")
    assert "4 short" in played.refused("buyback It roll=1")
    played.do("battle anyway=yes", "end result=lost", "set Shard renown=4", "buyback It roll=1")
    assert (renown(played, "It"), renown(played, "Shard"), played.unit("It")["status"]) == (0, 0, "out")


def test_a_bought_back_model_misses_one_battle_and_a_new_member_none(worthy):
    played = worthy("type=wyches")
    kill(played)
    assert "fields 50 points" in played.do("buyback It", "reinforce It", "battle anyway=yes")
    assert "fields 60 points" in played.do("end result=lost", "battle anyway=yes")


def test_a_buy_back_respects_the_maximum_and_a_change_forfeits_the_dead(worthy):
    played = worthy("type=wracks models=10")
    kill(played)
    played.do("reinforce It")
    assert "at most 10" in played.refused("buyback It")
    played.do("advance It to=grotesques roll=6")
    assert "no dead model" in played.refused("buyback It")


def test_a_squad_at_its_limit_is_told_how_to_swap(fought):
    fought.do("set Guns renown=40", "buy Guns item=shredder")
    assert 'model="Shredder"' in fought.refused("buy Guns item=blaster")
    assert "swap" not in fought.refused("buy Guns item=shredder")
    assert spent(fought, 'buy Guns item=blaster model="Shredder"') == 10


def test_progression_lists_only_the_ways_that_are_open_to_a_unit(fought):
    step = fought.asked("progress Guns").step
    assert [option.label for _, option in step.options() if option.rank < UNLISTED] == ["New member", "New equipment"]
    assert "Only the Worthy" in fought.refused("progress Guns spend=advance to=trueborn")


def test_the_advance_prompt_prices_each_step_and_shows_where_it_leads(worthy):
    step = worthy("type=wyches models=5").asked("advance It").step
    details = {option.label: option.detail for _, option in step.options()}
    assert details["Hellions"] == "costs 30, the whole unit > Helliarch > Baron"
    assert step.needs == "Wyches: 1 Objective, advances on 5+ (33%)"


def test_the_steps_that_a_unit_can_afford_are_listed_first(worthy):
    played = worthy("type=wyches models=8")
    played.do("set It renown=0", "set Shard renown=0")
    labels = [option.label for _, option in played.asked("advance It").step.options()]
    assert (labels[0], labels[4]) == ("Wracks", "Beastmasters")


def test_a_unit_named_for_its_old_type_is_asked_for_a_new_name_but_a_line_keeps_it(worthy):
    played = worthy("type=wyches models=5", "recruit Taken type=archon")
    played.do("set It name=Wyches")
    assert played.asked("advance Wyches to=wracks roll=6").step.name == "name"
    assert "already has a unit called" in played.refused("advance Wyches to=wracks roll=6 name=Taken")
    played.do("advance Wyches to=wracks roll=6")
    assert played.unit("Wyches")["type"] == "Wracks"
    played.do("undo", "advance Wyches to=wracks roll=6 name=Stitched")
    assert played.unit("Stitched")["type"] == "Wracks"
