import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from companion.core.names import clean, printable
from companion.core.roster import Item
from companion.exchange.cells import Lists, items_text
from companion.session.exports import export

PAGE = (Path(__file__).parents[2] / "docs" / "import-export.md").read_text("utf-8")
GANG = re.search(r"```csv necromunda\n(.*?)```", PAGE, re.DOTALL)[1]
ROWS = list(csv.reader(io.StringIO(GANG)))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_the_documented_sheet_is_filled_in_from_the_catalogue(table, desk):
    said = desk.take(played := table("necromunda"), "g.csv", GANG)
    units = [(unit["type"], unit["value"]) for unit in played.gang("Ash")["units"]]
    assert units == [("Demagogue", 135), ("Helot Cultist", 45), ("Helot Cultist", 55), ("Ratskin Scout", 60)]
    assert played.unit("Voss")["traits"] == ["Devotion", "Overseer"]
    assert played.gang()["counters"]["credits"] == 1000 - 295
    assert "kept as written: Lucky coin, Long knife" in said


WAYS = {
    "semicolons": saved(ROWS, delimiter=";"),
    "tabs": saved(ROWS, delimiter="\t"),
    "bars": saved(ROWS, delimiter="|"),
    "all quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "old Mac": saved(ROWS, lineterminator="\r"),
    "Excel": "\ufeffsep=;\r\n" + saved([[*row, "", ""] for row in ROWS] + [[""] * 9], delimiter=";"),
    "capitals": saved([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
    "title": saved([["Name", "My gang, at last"], [], *ROWS[:2], [], *ROWS[2:]]),
    "spaces": saved([[f" {cell} " for cell in row] for row in ROWS]),
    "reordered": saved([row[::-1] for row in ROWS]),
    "decimals": GANG.replace(",60,", ",60.00,"),
    "total": GANG + ",,Total,,295,,\n",
    "exponent": GANG.replace(",60,", ",6.0E+01,"),
    "total at the left": GANG + "-----\nTotal,,,,295,,\n",
    "repeated headings": saved([*ROWS[:3], ROWS[0], *ROWS[3:]]),
}


@pytest.mark.parametrize("way", WAYS)
def test_it_reads_the_same_however_it_was_saved(table, desk, way):
    one, other = table("necromunda"), table("necromunda")
    assert desk.take(one, "g.csv", GANG) == desk.take(other, "g.csv", WAYS[way])
    assert one.campaign == other.campaign


def test_an_export_can_be_edited_by_hand(table, desk):
    played = table("necromunda", "gang Ash type=helot", "recruit Grub type=ganger gear=autogun")
    export(played.session, played.session.first_gang, desk.folder / "out.csv")
    (row,) = csv.DictReader(io.StringIO((desk.folder / "out.csv").read_text("utf-8-sig")))
    row |= {"T": "4", "Status": "Recovery", "Gear": row["Gear"] + ", knife (3)", "Gang credits": "1,200"}
    said = desk.take(other := table("necromunda"), "g.csv", saved([row.keys(), row.values()]))
    assert (other.stat("Grub", "T"), other.unit("Grub")["status"], other.gang()["rating"]) == ("4", "out", 53)
    assert other.gang()["counters"]["credits"] == 1200
    assert "values Grub at 50, but its parts add up to 53" in said


def test_a_squad_lists_the_models_that_differ(table, desk):
    text = 'Name,Models,Points,T,Members\nGuards,5,58,4,"model; Sergeant (3) [A=2] <Axe (5) [S=+1] | Duellist>"'
    desk.take(played := table("40k"), "g.csv", text)
    members = played.unit("Guards")["members"]
    assert (len(members), played.gang()["rating"]) == (5, 58)
    assert (members[1]["stats"]["A"], members[1]["gear"], members[1]["traits"]) == ("2", ["Axe"], ["Duellist"])


def test_an_illegal_gang_is_imported_and_flagged(table, desk):
    text = "Gang type,Name,Type,Gear,Notes\nHelot,A,leader\n,B,leader,4 x Lasgun\n,C,Goliath Juve\n,D,ganger,Gold (900)"
    said = desk.take(played := table("necromunda"), "Mob.csv", text)
    flags = " ".join(played.gang("Mob")["allowed"])
    assert all(rule in flags for rule in ("only one Leader", "3 weapon slots", "not on this gang's list", "over 1000"))
    assert "Columns that were not read: Notes" in said


def test_names_never_reach_a_spreadsheet_as_formulas(table, desk):
    names = ["=1+1", "+A", "-2+3", "@SUM(A1)", "'=x", "Total"]
    played = table("40k", 'gang "=cmd"', *(f'recruit name="{name}"' for name in names))
    export(played.session, played.session.first_gang, desk.folder / "out.csv")
    text = (desk.folder / "out.csv").read_text("utf-8-sig")
    assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if re.match(r"[=+@]|-.", cell)]
    desk.take(other := table("40k"), "g.csv", text)
    assert [unit["name"] for unit in other.gang("=cmd")["units"]] == names


@given(st.lists(st.text('ax2 ;,()[]{}<>|"\\-é', min_size=1).map(lambda t: clean(printable(t), 9999)[:60].strip())))
@example(["2x"])
def test_any_name_survives_in_a_list(names):
    items = tuple(Item(name=name, cost=len(name) % 3 or None) for name in names if name)
    assert Lists(items_text(items), (), ()).items() == items


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("Name,Cost\n\nA,12.5", 'Row 3, Value: It must be a whole number, not "12.5"'),
        ("Name,Cost\nA,1.200", "Row 2, Value"),
        ("Name,WS\nA,good", 'Row 2, WS: WS cannot be "good"'),
        ("Name,Status\nA,deda", "Did you mean dead?"),
        ("Name,Gear\nA,Axe [Q=1]", 'Row 2, Gear: No characteristic "Q"'),
        ("Name,Gear\nA,Axe [S=1", "Row 2, Gear"),
        ("Name,Gear\nA,Axe,Sword", "Row 2 has more cells"),
        ('Name,Gear\nA,"Axe\nB,Sword', "Row 2 has a quotation mark"),
        ("Name,Gang\nA,Ash\nB,Iron", "Rows 2 and 3 differ in Gang"),
        ("Name,Game\nA,40k", "--game 40k"),
        ("Name,Cost\n,5", "Row 2 has neither"),
        ("Name\nA\x1b[2J", "control character"),
        ('Name,More\nA,"{""facts"": 3}"', "Row 2: Expected `object`"),
        ('Name,More\nA,"{""gang"": ""1.gang""}"', "`gang` cannot be set"),
        ('Name,More\nA,"{""name"": ""\\u001b""}"', "control character"),
        ("Who,What\nA,B", "No row of headings"),
        ("Name\nJosé".encode("cp1252"), "Line 2 is not UTF-8"),
        ("Name\nA".encode("utf-16"), "not UTF-8"),
        ("Name\n" + "A\n" * 501, "more than 500 units"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_is_refused_with_its_place(table, desk, contents, cause):
    assert cause in desk.refused(table("necromunda"), "g.csv", contents)


@pytest.mark.parametrize(("gold", "left"), [("", 540), ("12", 12)])
def test_a_gang_types_starting_money_counts_only_if_the_file_gives_none(table, desk, gold, left):
    desk.take(played := table("mordheim"), "g.csv", f"Name,Type,Gang type,Gold\nHans,leader,Marienburg,{gold}")
    assert played.gang()["counters"]["gold"] == left


def test_a_column_of_credits_is_each_fighters_cost_unless_it_holds_one_amount(table, desk):
    sheet = "Name,Type,House,Credits\nVera,leader,Escher,160\nKit,ganger,,{}\n"
    said = desk.take(costs := table("necromunda"), "g.csv", sheet.format(60))
    assert [unit["value"] for unit in costs.gang()["units"]] == [160, 60] and "each fighter's cost" in said
    desk.take(purse := table("necromunda"), "g.csv", sheet.format(""))
    assert purse.gang()["counters"]["credits"] == 160
    assert "differ in Gang credits" in desk.refused(purse, "g.csv", sheet.format(60).replace("Credits", "Gang credits"))


def test_a_gang_type_that_is_not_stated_follows_from_the_fighters_or_is_asked(table, desk):
    desk.take(played := table("necromunda"), "a.csv", "Name,Type\nVoss,Demagogue\nGrub,ganger\n")
    desk.take(played, "b.csv", "Name,Type\nKit,ganger\n", type="escher")
    assert "names no gang type" in desk.take(played, "c.csv", "Name,Type\nJo,ganger\n")
    assert [played.unit(name)["type"] for name in ("Grub", "Kit", "Jo")] == ["Helot Cultist", "Escher Ganger", "ganger"]


@pytest.mark.parametrize(
    ("cell", "gear"),
    [
        ("2 Axes", ["Axe", "Axe"]),
        ("2xAxe", ["Axe", "Axe"]),
        ("Sword & shield", ["Sword", "Shield"]),
        ("bow / 2 swords + axe", ["Bow", "Sword", "Sword", "Axe"]),
        ("Rope and hook", ["Rope and hook"]),
        ("Sword and sorcery", ["Sword and sorcery"]),
        ("Sword and shield (12)", ["Sword and shield"]),
    ],
)
def test_a_list_in_words_is_taken_apart_if_every_part_is_known(table, desk, cell, gear):
    desk.take(played := table("mordheim"), "g.csv", f"Name,Type,Gear\nKarl,Magister,{cell}\n")
    assert [name.replace("&", "and").casefold() for name in played.gear("Karl")] == [name.casefold() for name in gear]


def test_one_item_that_is_named_like_two_comes_back_as_one(table, desk):
    played = table("mordheim", "gang Pit", "recruit Karl type=magister", 'buy Karl item="Sword + axe" cost=0')
    export(played.session, played.session.first_gang, desk.folder / "out.csv")
    desk.take(other := table("mordheim"), "g.csv", (desk.folder / "out.csv").read_bytes())
    assert other.gear("Karl") == played.gear("Karl") == ["Dagger", "Sword + axe"]


def test_fighters_with_no_name_are_numbered(table, desk):
    said = desk.take(played := table("necromunda"), "g.csv", "Name,Type\n,Helot Cultist\n,Helot Cultist\n")
    assert [unit["name"] for unit in played.gang()["units"]] == ["Helot Cultist", "Helot Cultist 2"]
    assert "already has" not in said


def test_a_40k_sheet_is_read_as_players_write_it(table, desk):
    desk.take(played := table("40k"), "g.csv", 'Unit,Save,Invuln,Weapons\nLord,3+,4++,"Axe [Range=melee, AP=2]"\n')
    assert (played.stat("Lord", "Inv"), played.unit("Lord")["gear"][0]["stats"]["AP"]) == ("4+", "-2")


def test_a_warband_far_past_its_size_is_flagged_once_with_the_whole_excess(table, desk):
    rows = "".join(f"Lad {n},Brethren\n" for n in range(40))
    said = desk.take(table("mordheim"), "g.csv", f"Name,Type\n{rows}")
    assert set(re.findall(r"(\d+) models? over", said)) == {"25"}
