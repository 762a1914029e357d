import io
import zipfile

import pytest

from tests.spreadsheets.files import ods, priced, problem, read, wares, xlsx

SHOP = [{"name": "Épée", "price": {"dc": 15}}, {"name": "Rope, 10 m", "price": {"dc": 4}}]


@pytest.mark.parametrize(
    "text",
    [
        'name,dc\nÉpée,15\n"Rope, 10 m",4',
        "\ufeffsep=;\r\nNAME;DC\r\nÉpée;15,0\r\nRope, 10 m;4\r\n",
        "Item\tPurchase DC\rÉpée\tDC 15\r\t\rRope, 10 m\t4.00\r",
        'Price list, spring\n\n,Cost,Item,Weight\n,15,Épée,2\n,,,\n, 4 , "Rope, 10 m",\n',
        "name;dc;Cost ($)\nE\u0301pe\u0301e;15;$500\nname;dc;Cost ($)\nRope,\xa010 m;4;\nTotal;19;",
    ],
)
def test_files_as_people_save_them_give_the_same_shop(text):
    assert priced(text) == SHOP


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Café", "É", "€5 chip", "Œuf – “big”", "Smörgås ÅÄÖ åäö éééé"])
@pytest.mark.parametrize("before", [0, 300])
def test_one_accent_is_enough(encoding, name, before):
    text = "name,dc\n" + "Rope,4\n" * before + f"{name},5\n"
    assert wares(text.encode(encoding))[-1]["name"] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Меч", "cp1251"),
        ("Щит", "cp1251"),
        ("Автомат AK-47", "cp1251"),
        ("Σπαθί", "cp1253"),
        ("חרב", "cp1255"),
        ("长剑", "gbk"),
        ("장검", "cp949"),
    ],
)
@pytest.mark.parametrize("before", [0, 300])
def test_another_alphabet_needs_unicode(name, encoding, before):
    text = "name,dc\n" + "Rope,4\n" * before + f"{name},5\n"
    assert f"Line {before + 2}: " in problem(text.encode(encoding))
    assert "CSV UTF-8" in problem(text.encode(encoding))
    assert wares(text)[-1]["name"] == name


def test_a_file_that_does_not_state_its_letters_shows_how_they_were_read():
    [remark] = read("name,dc\nRope,4\nMeč,5\nŁuk,6".encode("cp1250")).remarks
    assert "Line 3: " in remark
    assert "“Meè”" in remark
    assert "CSV UTF-8" in remark
    assert read("name,dc\nMeč,5").remarks == read("name,dc\nRope,4").remarks == []


@pytest.mark.parametrize(
    ("system", "text", "price"),
    [
        ("d20-modern", "dc\trestriction\n0\tMil (+3)", {"dc": 0, "restriction": "military"}),
        ("stardrive", "dc\tcommodity\trestriction\n9\tTRUE\t—", {"dc": 9, "commodity": True}),
        ("potestas", "Cost\tHard to obtain\n−2\tno", {"value": -2}),
        ("solar-blades", "Modifier\tRarity\n'-1\t+1", {"modifier": -1, "rarity": 1}),
        ("alternity", "cost\tavail\n1.500E+03\t0", {"cost": 1500, "availability": 0}),
        ("alternity", "Cost\tAvailability\n1,500\tCommon", {"cost": 1500, "availability": 0}),
        ("alternity", "Cost\tAvail\n50\tAny", {"cost": 50, "availability": -1}),
        (
            "virgin-expanse",
            "Rarity\nRare",
            {"rarity": "rare", "quantity": "single", "craftsmanship": "common"},
        ),
        ("stardrive", "dc\trestriction\n9\t--", {"dc": 9}),
        ("alternity", "Price ($)\tAvail.\n$1 500.00\t-1", {"cost": 1500, "availability": -1}),
        ("alternity", "cost\trarity\n1.500,00 €\t+2 steps", {"cost": 1500, "availability": 2}),
        (
            "virgin-expanse",
            "Rarity\tQty\tQuality\nVery Rare\tSQUAD\tcommon",
            {"rarity": "very_rare", "quantity": "squad", "craftsmanship": "common"},
        ),
    ],
)
def test_each_system_reads_its_own_price(system, text, price):
    pasted = "Item\t" + text.replace("\n", "\nThing\t")
    assert wares(pasted, system) == [{"name": "Thing", "price": price}]


def test_stock_hidden_note_and_what_was_left_out():
    text = (
        "Gear\nname,dc,In stock,hidden,Note,Comments\n'=Axe,3,0,x,\"a\nb\",2\n'Tis,4,unlimited,,,\n"
    )
    axe = {"name": "=Axe", "price": {"dc": 3}, "stock": 0, "hidden": True, "note": "a\nb"}
    assert wares(text) == [
        axe | {"gm_details": [{"label": "Comments", "value": "2"}]},
        {"name": "'Tis", "price": {"dc": 4}},
    ]
    assert read(text).remarks == [
        "Only the GM will see these details, which may be the GM's own: “Comments”.",
        "Line 1, “Gear”, was left out.",
    ]


def test_a_pasted_name_may_start_with_a_quotation_mark():
    assert wares('name\tdc\n"Lucky" dice\t3')[0]["name"] == '"Lucky" dice'


@pytest.mark.parametrize(
    ("system", "text", "words"),
    [
        ("stardrive", "", "Line 1: there is no row of headings"),
        ("stardrive", "name,dc\n", "Line 1: there are no wares"),
        ("stardrive", "\nItem,Weight\nAxe,3", "Line 2: “Item”, “Weight” has no Purchase DC column"),
        ("stardrive", "Item,Cost ($)\nAxe,30", "has no Purchase DC column"),
        ("stardrive", "Item,Cost,Price\nAxe,3,4", "Line 1: “Cost” and “Price” could both be"),
        ("stardrive", "name,dc\nAxe,$15", "Line 2: Purchase DC “$15” is an amount of money"),
        ("stardrive", 'name,dc\n"A\nxe",3\n\nSaw,201', "Line 5: Purchase DC “201” is out of range"),
        ("stardrive", "name,dc\nAxe,3\nSaw\nPick,4", "Line 3: “Saw” has no Purchase DC"),
        ("stardrive", "name,dc\n,3", "Line 2: “3” has no Name"),
        ("stardrive", "name,dc\n#REF!,3", "is a spreadsheet error"),
        ("stardrive", f"name,dc\n{'a' * 101},3", "Keep it to 100 characters"),
        ("stardrive", 'name,dc\nAxe,3\n"Saw,4\nPick,5', "Line 3: a quotation mark"),
        ("stardrive", 'name\tdc\n"Axe"\t3\n"Saw\t4', "Line 3: a quotation mark"),
        ("stardrive", "name,dc,hidden\nAxe,3,maybe", "“maybe” is not yes or no"),
        ("alternity", "name,cost,availability\nArk,1.23E+11,0", "may have been rounded"),
        ("alternity", "name;cost;availability\nAxe;1.500;0", "such as 1500 or 1"),
        ("alternity", "name,availability,cost\nAxe,0,1,500", "has 4 cells under 3 headings"),
        ("alternity", "name,availability,cost,note\nAxe,0,1,500,", "has 5 cells under 4 headings"),
        ("virgin-expanse", "name,rarity,qty,craft\nAxe,odd,single,poor", "unique, very rare."),
        ("virgin-expanse", "name,rarity,qty,craft,hull_sp\nArk,rare,squad,poor,9", "singly"),
        ("alternity", "name,cost,avail\nAxe,5,often", "a number, or one of: any, very common,"),
        ("stardrive", b"\x89PNG\r\n\x1a\n\0\0", "not a file of rows"),
        ("stardrive", b"\xd0\xcf\x11\xe0\xa1", "xls"),
    ],
)
def test_a_problem_names_its_line_and_cause(system, text, words):
    assert words in problem(text, system)


@pytest.mark.parametrize(
    "cell", ["1.5", "1,5", "1,50", "10-12", "2k", "1 5", "15%", "1d6", ".5", "(5)", "0,500"]
)
def test_a_doubtful_number_is_never_guessed(cell):
    text = f"name;cost;availability\nAxe;{cell};0"
    assert f"“{cell}” is not a whole number" in problem(text, "alternity")


def test_problems_stay_few_and_short():
    problems = read("name,dc\n" + f"Axe,{'z' * 900}\n" * 500).problems
    assert (len(problems), problems[-1]) == (21, "And 480 more.")
    assert max(map(len, problems)) < 200


def test_the_limit_on_wares():
    full = "name,dc\n" + "Axe,3\n" * 10_000
    assert len(wares(full)) == 10_000
    assert "Line 10002: A shop holds at most 10,000" in problem(full + "Saw,4")
    assert "over 1,048,576 lines" in problem(full + "\n" * 2**20)


def test_workbooks():
    rows = [["My shop"], [], ["Item", "DC"], ["Épée", 15.0], ["Rope, 10 m", "DC 4"]]
    book = xlsx(About=[["Made for Tuesday"]], Shop=rows)
    assert wares(book) == wares(ods(rows)) == SHOP
    assert read(book).remarks[0] == "Only the sheet “Shop” was read, and not “About”."
    assert wares(ods([*rows, []], last_repeats=1_000_000)) == SHOP
    bad = [[], *rows, ["Axe", 2.5]]
    assert problem(xlsx(Shop=bad)) == problem(ods(bad))
    assert problem(ods(bad)).startswith("Line 7: Purchase DC “2.5”")
    assert "damaged" in problem(book[:-200])


def test_a_workbook_that_unpacks_to_too_much():
    rows = [["name", "dc"], ["Axe", 3]]
    file = io.BytesIO(xlsx(Shop=rows))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet9.xml", b" " * 31_000_000)
    assert "unpacks" in problem(file.getvalue())


def test_the_limit_on_a_files_size():
    assert "must be under 10 MB" in problem("name,dc\nAxe,3".ljust(10_000_000))


def test_how_far_the_headings_are_looked_for():
    shop = "name,dc\nAxe,3"
    assert len(wares("Title\n\n" * 29 + shop)) == 1
    assert "headings" in problem("Title\n\n" * 30 + shop)
    # The workbook starts with an empty sheet of its own.
    fillers, rows = {f"S{n}": [["x"]] for n in range(48)}, [["name", "dc"], ["Axe", 3]]
    assert len(wares(xlsx(**fillers, Shop=rows))) == 1
    assert "headings" in problem(xlsx(**fillers, Another=[["x"]], Shop=rows))
