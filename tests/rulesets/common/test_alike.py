"""What the four games do in the same way."""

from typing import NamedTuple

import pytest

from companion.core.steps import UNLISTED


class Game(NamedTuple):
    """The lines that recruit Ann and Bob for Us, and Cy for Them. `weapon` is one of Ann's for close combat."""

    id: str
    kind: str
    first: str
    other: str
    weapon: str


GAMES = (
    Game("necromunda", "type=goliath", "type=leader skill=headbutt", "type=ganger", "Unarmed"),
    Game("mordheim", "type=reikland", "type=captain", "type=champion", "Dagger"),
    Game("dark-streets", "", "type=archon gear=agoniser", "type=succubus", "Agoniser"),
    Game("40k", "", "", "", "Close combat weapon"),
)
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
ON_THE_TABLE = {"attack", "wound", "down", "kill", "condition"}


@pytest.fixture
def two(table, game):
    return table(
        game.id,
        f"gang Us {game.kind}",
        f"recruit Ann {game.first}",
        f"recruit Bob {game.other} anyway=yes",
        f"gang Them {game.kind}",
        f"recruit Cy {game.first} gang=Them",
    )


def menu(played, name):
    unit = next(unit for unit in played.campaign.units.values() if unit.name == name)
    actions = [action for action in played.session.actions.values() if action.scope == "unit"]
    return [action.verb for action in actions if action.when(played.campaign, unit.gang, unit)]


def listed(step):
    return {option.label: option.detail for _, option in step.options() if option.rank < UNLISTED}


@every_game
def test_a_unit_that_is_out_or_sits_out_is_offered_nothing_of_the_battle(two):
    two.do("battle vs=Them crew=Ann anyway=yes")
    assert set(menu(two, "Ann")) >= ON_THE_TABLE
    two.do("down Ann")
    for name in ("Ann", "Bob"):
        assert not {*ON_THE_TABLE, "activate", "pin", "knock"} & set(menu(two, name))
    assert "join" in menu(two, "Bob")


@every_game
def test_attack_leads_the_menu_and_can_be_tried_between_battles(two):
    assert menu(two, "Ann")[0] == "attack"
    two.do("battle anyway=yes")
    assert menu(two, "Ann")[0] == "attack"


@every_game
def test_an_attack_has_one_title(two, game):
    assert f"Ann fights Cy ({game.weapon})" in two.do(f'attack Ann weapon="{game.weapon}" target=Cy')


@every_game
@pytest.mark.parametrize(("battle", "step"), [("battle", "profile"), ("battle vs=Them", "target")])
def test_the_target_is_chosen_only_if_an_enemy_is_tracked(two, game, battle, step):
    two.do(f"{battle} anyway=yes")
    assert two.asked(f'attack Ann weapon="{game.weapon}"').step.name == step


@every_game
def test_battles_are_numbered_through_the_campaign(two):
    names = []
    for gang in ("Them", "Us", "Us"):
        two.do(f"report gang={gang} result=draw anyway=yes")
        names.append(two.campaign.last_battle(two.session.timeline.entry(two.last).gang).name)
    assert names == ["Battle 1", "Battle 2", "Battle 3"]


@every_game
def test_a_report_lists_its_kills_and_starts_no_turn(two):
    told = two.do("report kills=Ann,Bob,Bob result=draw anyway=yes")
    assert "kills: Bob 2, Ann 1" in told and "CP" not in told


@pytest.mark.parametrize("game", GAMES[:3], ids=lambda game: game.id)
def test_a_recruit_may_carry_an_item_that_is_not_listed(two, game):
    line, before = f"recruit Di {game.other} anyway=yes gear=Xylophone", two.gang("Us")["rating"]
    assert "item-cost=" in two.refused(line)
    two.do(f"{line} item-cost=7", f"recruit Ed {game.other} anyway=yes")
    assert "Xylophone" in two.gear("Di") and two.gang("Us")["rating"] > before
    assert two.unit("Di")["value"] == two.unit("Ed")["value"] + 7


@pytest.mark.parametrize(("game", "leaving"), [(GAMES[2], "withdraw"), (GAMES[3], "reserve")], ids=["left", "reserve"])
def test_a_unit_that_is_off_the_table_is_no_target_and_takes_no_wound(two, game, leaving):
    two.do("battle vs=Them anyway=yes")
    line = f'attack Ann weapon="{game.weapon}"'
    assert "Cy" in listed(two.asked(line).step)
    two.do(f"{leaving} Cy")
    assert "Cy" not in listed(two.asked(line).step)
    assert not {"attack", "wound", "condition"} & set(menu(two, "Cy"))


def test_the_weapon_list_counts_a_squads_weapons_and_says_melee_once(table):
    played = table("40k", "gang Us", "recruit Guns models=5", 'weapon Guns name=axe profile="Melee Melee 5 -1 1"')
    played.do('weapon Guns name=gun model=1 profile="24 Assault 2 4 0 1"', "battle")
    details = listed(played.asked("attack Guns").step)
    assert details["axe"] == "5 × Melee S 5 AP -1 D 1"
    assert details["gun"] == '1 × Range 24" Assault 2 S 4 AP 0 D 1'


def test_the_models_that_fall_to_one_attack_share_a_line(table):
    played = table("dark-streets", "gang Us", "recruit Ann type=archon gear=agoniser", "gang Them")
    played.do("recruit Cy type=warriors gang=Them", "battle vs=Them anyway=yes")
    assert "Cy (#5, #4): down" in played.do('attack Ann weapon=agoniser target=Cy hit="2 hit" wound=6,6')


def test_terrain_is_listed_after_what_this_battle_brought(table):
    played = table("dark-streets", "gang Us", "recruit Ann type=wyches", "battle anyway=yes", "drugs roll=2")
    headings = [reminder.heading for reminder in played.reminders()]
    assert headings[-3:] == ["Buildings", "Portals", "The table"]


def test_an_optional_offer_is_not_owed(table):
    played = table("mordheim", "gang Pit type=possessed", "recruit Ick type=mutant mutations=spines")
    played.do("battle anyway=yes", "next", "next", "next")
    assert [r.offer.kind for r in played.reminders() if r.now and r.rule == "Spines"] == ["offered"]


def test_gear_is_not_offered_to_one_who_carries_none(table):
    played = table("mordheim", "gang Us type=witch", "recruit Ann type=captain", "recruit Rex type=warhound")
    assert "buy" in menu(played, "Ann") and "buy" not in menu(played, "Rex")


def test_a_save_that_a_weapon_alone_gives_starts_from_none(table):
    played = table("mordheim", "gang Us type=reikland", "recruit Ann type=captain")
    assert "save 6+ (none, +1 Dagger)" in played.asked('attack Ann target="T3"').outlook.needs


def test_being_stunned_by_hand_counts_as_being_floored(table):
    played = table("mordheim", "gang Us type=reikland", "recruit Ann type=captain", "battle anyway=yes")
    played.do("condition Ann name=stunned")
    assert played.campaign.last_battle(played.session.first_gang).tally("floored", "2.unit") == 1


def test_a_question_loses_its_mark_in_a_refusal(table):
    played = table("necromunda", "gang Us type=goliath", "recruit Ann type=ganger", "battle anyway=yes")
    assert played.refused("nerve none") == "Nerve test: which fighter: choose at least 1."
