"""Figures that look like a price or a stock, and those that only seem to."""

import pytest
from odf.style import Style, TextProperties
from odf.table import TableCell
from odf.text import P, Span
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.spreadsheets.files import ods, priced, problem, read, wares, xlsx

AXE = [{"name": "Axe", "price": {"dc": 15}}]
DEAR_AXE = [{"name": "Axe", "price": {"cost": 1500, "availability": 0}}]


def shown(text, **attributes):
    cell = TableCell(**attributes)
    if text:
        cell.addElement(P(text=text))
    return cell


@pytest.mark.parametrize(
    "code",
    [
        '"$"#,##0.00',
        '"$"#,##0_);("$"#,##0)',
        '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
        "#,##0.00\\ [$€-407]",
        "[$SEK]\\ 0",
        '#,##0\\ "zł"',
        '0" cr"',
    ],
)
def test_a_cell_formatted_as_money_is_a_cost_and_never_a_dc(code):
    book = xlsx(formats={"B2": code}, Shop=[["Item", "Cost"], ["Axe", 20]])
    assert "is an amount of money" in problem(book)
    rows = [["Item", "Cost", "Availability", "DC"], ["Axe", 1500, 0, 15]]
    book = xlsx(formats={"B2": code}, Shop=rows)
    assert (priced(book), priced(book, "alternity")) == (AXE, DEAR_AXE)


@pytest.mark.parametrize("code", ["0.00", "[$-409]0", '"DC "0', "#,##0\\ _€", "[Red]0;-0"])
def test_other_formats_leave_a_dc_alone(code):
    assert wares(xlsx(formats={"B2": code}, Shop=[["Item", "Cost"], ["Axe", 15]])) == AXE


@pytest.mark.parametrize(
    ("text", "kind"), [("$1,500.00", "currency"), ("", "currency"), ("1.500 €", "float")]
)
def test_money_in_an_ods_file(text, kind):
    cost = shown(text, valuetype=kind, value=1500)
    book = ods([["Item", "Cost", "Availability"], ["Axe", cost, 0]])
    assert "is an amount of money" in problem(book)
    assert wares(book, "alternity") == DEAR_AXE


@pytest.mark.parametrize("cell", ["$20", "20 €", "₽20", "20 gp"])
def test_typed_money_is_no_dc(cell):
    assert "is an amount of money" in problem(f"Item;Cost\nAxe;{cell}")


@pytest.mark.parametrize("cell", ["15²", "15 ¹", "15¹,²", "DC 15¹⁰", "15*", "15†", "15₂", "15①"])
def test_a_footnote_mark_is_no_digit(cell):
    text = f"name;Purchase DC¹;restriction\nAxe;{cell};—²"
    assert wares(text) == AXE
    assert read(text).remarks == [f"Line 2: Purchase DC “{cell}” was read as 15."]


@pytest.mark.parametrize("cell", ["1²5", "²", "²15", "15½"])
def test_other_small_figures_are_refused(cell):
    assert "is not a whole number" in problem(f"name;dc\nAxe;{cell}")


def test_raised_text_in_a_workbook_is_a_footnote_mark():
    def run(text, **font):
        return TextBlock(InlineFont(**font), text)

    rich = CellRichText("1", run("5", b=True), run("2", vertAlign="superscript"))
    assert wares(xlsx(Shop=[["name", "dc"], ["Axe", rich]])) == AXE

    styles = [Style(name=name, family="text") for name in ("level", "raised")]
    for style, position in zip(styles, ("0% 100%", "super 58%"), strict=True):
        style.addElement(TextProperties(textposition=position))
    cell = shown("1", valuetype="string")
    cell.firstChild.addElement(Span(stylename="level", text="5"))
    cell.firstChild.addElement(Span(stylename="raised", text="2"))
    assert wares(ods([["name", "dc"], ["Axe", cell]], styles=styles)) == AXE


def test_an_add_on_is_not_sold_for_what_it_adds():
    rows = [["name", "dc"], ["Axe", 15]]
    for file in (
        "name,dc\nAxe,15\nScope,+1",
        xlsx(formats={"B3": "\\+0;\\-0"}, Shop=[*rows, ["Scope", 1]]),
        ods([*rows, ["Scope", shown("+1", valuetype="float", value=1)]]),
    ):
        assert wares(file) == AXE
        [remark] = read(file).remarks
        assert remark.startswith("Line 3, “Scope”, was left out. Purchase DC “+1” adds to")
    assert "no wares" in problem("name,value\nScope,+1", "potestas")


def test_a_price_that_is_a_modifier_may_have_a_sign():
    shop = read("name,modifier\nAxe,+1", "solar-blades")
    assert (shop.listings[0].price.modifier, shop.remarks) == (1, [])


@pytest.mark.parametrize("heading", ["Qty", "Qty.", "Quantity", "On hand", "# in stock", "Count"])
def test_the_usual_headings_for_stock(heading):
    assert wares(f"name,dc,{heading}\nAxe,15,3")[0]["stock"] == 3


def test_a_quantity_that_is_part_of_the_price_is_not_stock():
    [alone] = wares("name,rarity,craft,Qty\nAxe,rare,poor,squad", "virgin-expanse")
    [both] = wares("name,rarity,craft,Qty,Quantity\nAxe,rare,poor,3,squad", "virgin-expanse")
    assert alone["price"]["quantity"] == "squad"
    assert both == {**alone, "stock": 3}


@pytest.mark.parametrize(
    ("heading", "cell", "copper"),
    [
        ("Cost", "2 gp 5 sp", 250),
        ("Price", "1,500 GP", 150_000),
        ("Cost", "1 platinum, 3cp", 1003),
        ("Cost", "0.5 gp", 50),
        ("Cost (gp)", "15", 1500),
        ("Cost (gp)", "4 sp", 40),
        ("cost", "250", 250),
    ],
)
def test_a_price_in_coins(heading, cell, copper):
    [ware] = read(f"Name\t{heading}\nRope\t{cell}\n", "coins").listings
    assert ware.price == {"cost": copper}


@pytest.mark.parametrize("cell", ["2 dollars", "0.5 cp", "2 gp each"])
def test_a_sum_that_is_not_in_the_games_coins(cell):
    assert "Write one such as 2 pp 2 gp." in problem(f"Name\tCost\nRope\t{cell}\n", "coins")
