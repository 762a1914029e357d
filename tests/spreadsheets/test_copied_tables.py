"""Tables as rulebooks print them, copied from a web page, a PDF or Markdown."""

import re

import pytest

from tests.spreadsheets.files import problem, read, wares

GUNS = [
    ["Weapon*", "Damage", "Range Increment", "Magazine", "Weight", "Purchase DC", "Restriction"],
    ["Sidearms (each needs the Spacer training feat)"],
    ["Kestrel 9* (caseless)", "2d6", "40 ft.", "12 box", "2.5 lb.", "15", "Lic (+1)"],
    ["Flare pistol", "1d8 + special", "30 ft.", "1 int.", "½ lb.", "8", "—"],
    ["Pistol butt", "1d4", "—", "—", "—", "—", "—"],
    ["Boarding Weapons"],
    ["Hull cutter", "See text", "5 ft.", "Linked", "1,200 lb.", "24", "Mil (+3)"],
    ["* Finely made, so it aims true."],
]
GEAR = """Object\tSize\tPurchase DC
Camp Gear
Torch
Small\tTiny\t3
Large\tMed\t5
Tarp, 4 m²\tMed\t6
Lantern
Oil\tSmall\t7
Arc\tSmall\t11
Forged papers\tFine\tSee text
Medical Equipment
Splint\tSmall\t4
"""


def markdown(table):
    def line(row):
        if len(row) > 1:
            return f"| {' | '.join(row)} |".replace("*", "\\*")
        return f"\n\\{row[0]}" if row[0][0] == "*" else f"|**{row[0]}**|{'|' * 6}"

    first, *rest = map(line, table)
    return "\n".join(["Buy these, or do not.", "", first, "|:--" * 7 + "|", *rest])


def in_columns(table):
    return "\n".join("".join(f"{cell:24}" for cell in row) for row in table)


COPIES = {
    "a web page": lambda table: "\n".join(map("\t".join, table)),
    "Markdown": markdown,
    "a PDF": lambda table: "\n".join(map(" ".join, table)),
    "a PDF that keeps its columns": in_columns,
    "a PDF with a cell on each line": lambda table: "\n".join(c for row in table for c in row),
}


def facts(ware, field="details"):
    return {fact["label"]: fact["value"] for fact in ware.get(field, ())}


def names(text, **choices):
    return [(ware.get("category"), ware["name"]) for ware in wares(text, **choices)]


@pytest.mark.parametrize("copy", COPIES.values(), ids=list(COPIES))
def test_a_books_table_imports_untouched(copy):
    kestrel, flare, cutter = wares(text := copy(GUNS))
    assert (kestrel["name"], kestrel["category"]) == ("Kestrel 9 (caseless)", "Sidearms")
    assert kestrel["price"] == {"dc": 15, "restriction": "licensed"}
    assert facts(kestrel) == {"Damage": "2d6", "Range Increment": "40 ft.", "Magazine": "12 box"}
    assert facts(kestrel, "gm_details") == {"Footnotes": "Finely made, so it aims true."}
    assert (flare["name"], facts(flare)["Damage"]) == ("Flare pistol", "1d8 + special")
    assert (cutter["name"], cutter["category"]) == ("Hull cutter", "Boarding Weapons")
    weights = [ware["weight"] for ware in (kestrel, flare, cutter)]
    assert weights == [{"amount": amount, "unit": "lb"} for amount in (2.5, 0.5, 1200)]
    remarks = " ".join(read(text).remarks)
    assert "“Weapon” was taken for the Name" in remarks
    assert "“Pistol butt”, was left out" in remarks


def test_a_group_row_is_a_category_or_the_start_of_names():
    assert names(GEAR) == [
        ("Camp Gear", "Torch, Small"),
        ("Camp Gear", "Torch, Large"),
        ("Camp Gear", "Tarp, 4 m²"),
        ("Camp Gear", "Lantern, Oil"),
        ("Camp Gear", "Lantern, Arc"),
        ("Medical Equipment", "Splint"),
    ]
    assert names(GEAR, groups={"Lantern": "category"})[3] == ("Lantern", "Oil")
    alone = "Item\tDC\nRope\t4\nTorch\nSmall\t3\nLarge\t5\nWhistle\t2"
    assert [name for _, name in names(alone)] == ["Rope", "Torch, Small", "Torch, Large", "Whistle"]
    assert names("name,dc\nMelee\nAxe,3\nRanged\nBow,4") == [("Melee", "Axe"), ("Ranged", "Bow")]


@pytest.mark.parametrize("rows", ["  Hip,5\n  Boot,6\n  Back,7\n", "Hip,5\nBoot,6\nBack,7\n\n"])
def test_an_indent_or_an_empty_row_shows_how_far_a_prefix_goes(rows):
    found = names(f"name,dc\nGear\nHolster\n{rows}Sling,3\nStrap,2")
    assert [name for _, name in found[2:4]] == ["Holster, Back", "Sling"]


def test_several_tables_at_once():
    text = (
        "Weapon\tDamage\tDC\nAxe\t1d6\t5\n\nSome words about axes, in a sentence.\n"
        "Armor\tDC\tArmor Penalty\nVest\t12\t-1\nTable 4: Helmets\nName\tDC\nCap\t2"
    )
    assert [(w["category"], w["name"], w["price"]["dc"], facts(w)) for w in wares(text)] == [
        ("Weapon", "Axe", 5, {"Damage": "1d6"}),
        ("Armor", "Vest", 12, {"Armor Penalty": "-1"}),
        ("Helmets", "Cap", 2, {}),
    ]


def test_markdowns_own_marks_are_no_part_of_a_cell():
    text = (
        "## Tools\n\nItem | DC\n--- | ---\n[Awl](awl.md) | 7<sup>1</sup>\n**A \\| B** &amp; C | *4*"
    )
    assert names(text) == [("Tools", "Awl"), ("Tools", "A | B & C")]
    assert [ware["price"]["dc"] for ware in wares(text)] == [7, 4]


def test_a_footnotes_figure_that_was_pasted_as_a_plain_one():
    text = "Weapon1\tPurchase DC\nNet1\t6\nMk2\t9\nDart\t{}\nBolas\t5\n1 See its description below."
    assert [name for _, name in names(text.format(11))] == ["Net", "Mk2", "Dart", "Bolas"]
    assert "“71” may be 7 with a footnote" in problem(text.format(71))


def test_a_pdfs_long_name_and_a_row_that_it_garbles():
    start = "Item Damage Weight Cost\nSword of the\nnorthern wastes 1d8 3 lb. 2 gp 5 sp\n"
    [sword] = wares(start, "coins")
    assert (sword["name"], sword["price"]) == ("Sword of the northern wastes", {"cost": 250})
    assert "cannot be cut" in problem(start + "Axe 1d6 very sharp 2 lb. 5 gp", "coins")


def test_a_pdfs_notes_never_end_up_in_a_name():
    start = "Item DC Notes\nRing 12 cursed\n"
    assert facts(wares(start)[0], "gm_details") == {"Notes": "cursed"}
    assert "cannot be cut" in problem(start + "Sword 12 cursed for 3 days")


@pytest.mark.parametrize("heading", ["Notes", "Description", "Secret", "True nature", "GM: Size"])
def test_a_column_that_may_be_the_gms_own_is_hidden_until_the_gm_says_otherwise(heading):
    text, label = f"name,dc,{heading}\nRing,9,Cursed", heading.removeprefix("GM: ")
    ring, told = {"name": "Ring", "price": {"dc": 9}}, [{"label": label, "value": "Cursed"}]
    assert wares(text) == [ring | {"gm_details": told}]
    assert wares(text, columns={heading: "detail"}) == [ring | {"details": told}]
    assert wares(text, columns={heading: "note"}) == [ring | {"note": "Cursed"}]
    assert wares(text, columns={heading: "skip"}) == [ring]


def test_a_column_is_shown_to_whom_the_shop_shows_it_now():
    [ring] = wares("name,dc,Size,Maker\nRing,9,Fine,Oda", earlier={"size": "gm", "maker": "detail"})
    assert (facts(ring), facts(ring, "gm_details")) == ({"Maker": "Oda"}, {"Size": "Fine"})
    [ring] = wares("name,dc,Note\nRing,9,Cursed", earlier={"note": "gm"})
    assert (ring.get("note"), facts(ring, "gm_details")) == (None, {"Note": "Cursed"})


def test_the_gm_says_which_column_is_which():
    axe = [{"name": "Axe", "price": {"dc": 5}}]
    assert [column.heading for column in read("Ding;Preis\nAxe;5").reading.columns] == [
        "Ding",
        "Preis",
    ]
    assert wares("Ding;Preis\nAxe;5", columns={"Preis": "price.dc"}) == axe
    assert "no row of headings" in problem("Axe\t5")
    assert wares("Axe\t5", columns={"Column 1": "name", "Column 2": "price.dc"}) == axe
    assert wares("Item,Cost,Price\nAxe,3,5", columns={"Cost": "skip"}) == axe
    assert read("name,dc\nAxe,5", columns={"Nome": "name"}).remarks == [
        "There is no column “Nome”."
    ]


@pytest.mark.parametrize("kind", ["Weapon", "Relic"])
def test_the_names_need_not_come_first(kind):
    assert names(f"```\nNotes,Damage,DC,{kind}\nCursed,1d6,5,Axe\n```") == [(None, "Axe")]


def test_bad_rows_are_left_out_by_name():
    text = "name,dc\nAxe,5\nSpacer’s kit,$20\nSaw,2k"
    assert [row.name for row in read(text).reading.bad_rows] == ["Spacer’s kit", "Saw"]
    assert len(read(text, leave_out=("saw",)).problems) == 1
    assert names(text, leave_out=("saw", "Spacer's kit")) == [(None, "Axe")]


@pytest.mark.parametrize(
    ("heading", "cell", "weight"),
    [
        ("Weight (kg)", "1,5", {"amount": 1.5, "unit": "kg"}),
        ("Wt.", "1 1/2 lbs.", {"amount": 1.5, "unit": "lbs"}),
        ("Mass", ".25kg*", {"amount": 0.25, "unit": "kg"}),
        ("Weight", "3", {"amount": 3}),
        ("Weight", "varies", None),
        ("Weight", "1.500 kg", None),
        ("Weight", "2-4 lb.", None),
    ],
)
def test_a_weight_that_is_not_plain_is_kept_as_a_detail(heading, cell, weight):
    [ware] = wares(f"name;dc;{heading}\nAxe;5;{cell}")
    assert (ware.get("weight"), facts(ware)) == (weight, {} if weight else {heading: cell})


def test_other_columns_never_stop_an_import():
    headings, cells = ",".join(f"Fact {n}" for n in range(30)), ",".join(["x" * 600] * 30)
    shop = read(f"name,dc,{headings}\nAxe,5,{cells}")
    assert [len(fact.value) for fact in shop.listings[0].gm_details] == [500] * 19
    assert re.search("at most 19 details.*left out: “Fact 19”.*cut to 500", " ".join(shop.remarks))
