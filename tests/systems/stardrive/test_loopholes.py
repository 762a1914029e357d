"""Ways to dodge a loss or an approval, and prices that follow the wrong account."""

import pytest

from tests.support.table import moves
from tests.systems.stardrive.galaxy import Galaxy, goods, notes
from vttbridge.model.entities import Ware


def loan(table, holder=None, **terms):
    """Twenty payments of $1,750, which is DC 20."""
    detail = {"type": "loan", "principal": 35_000, "years": 5, **terms}
    return table.give("Mortgage", holder, detail=detail)


@pytest.mark.parametrize("trusting", [False, True])
def test_a_broke_member_cannot_pay_the_partys_loan_unasked(trusting):
    table = Galaxy(0, trusting=trusting)
    debt = loan(table, "party", due=1)
    assert table.act("pay_loan", by=table.ann, loan=debt, take=20).type == "pending"
    assert "no Wealth to lose" in table.pending()[0].text


@pytest.mark.parametrize(
    ("dc", "party", "kind"), [(18, True, "pending"), (1, True, "pending"), (10, False, "buy")]
)
def test_a_broke_member_cannot_equip_the_party_unasked(dc, party, kind):
    table = Galaxy(0)
    rifle = table.ware(**goods(dc))
    event = table.act("buy", by=table.ann, ware=rifle, party=party, options={"take": 20})
    assert event.type == kind


@pytest.mark.parametrize(
    ("goes_to", "kind"), [({}, "pending"), ({"secret": True}, "pending"), ({"party": True}, "buy")]
)
def test_the_partys_stick_pays_unasked_only_for_the_partys_goods(goes_to, kind):
    table = Galaxy(4)
    options = {"stick": table.stick(13, holder="party")}
    event = table.act("buy", by=table.ann, ware=table.ware(**goods(14)), options=options, **goes_to)
    assert event.type == kind


def test_a_sale_goes_by_the_normal_dc_whatever_the_shop_charged():
    table = Galaxy(30)
    ship = table.ware(**goods(27))
    table.do("edit_shop", shop=table.state.all(Ware)[ship].shop, shift=-5)
    bought = table.act("buy", ware=ship).created
    assert "sale value is 24" in notes(table.quote("sell", character=table.kay, item=bought))


@pytest.mark.parametrize("payment", [{"extra": 3 * 1750}, {"payment": "all_due"}])
def test_paying_what_four_payments_come_to_leaves_none_due(payment):
    table = Galaxy(40)
    table.act("pay_loan", by=table.ann, loan=loan(table, due=4), **payment)
    debt = table.held()["Mortgage"].detail
    assert (debt.due, debt.owed) == (0, 16 * 1750)


def test_a_licence_is_not_sold_twice():
    table = Galaxy(20)
    table.act("buy_licence", rating="licensed")
    assert table.barred("buy_licence", rating="licensed") == "already_held"


def test_a_list_is_ordered_by_the_account_that_pays():
    table = Galaxy(4)
    wares = [table.ware(**goods(dc, f"DC {dc}")) for dc in (14, 13, 12, 11)]
    event = table.act("buy_list", wares=wares, options={"stick": table.stick(13)})
    # The stick covers the first three for nothing, so long as they come before the dearest.
    assert moves(event) == {("Stick", "balance"): (13, 12)}


def test_a_down_payment_and_a_licence_take_help_like_any_check():
    table = Galaxy(15)
    lee = table.add("Lee", wealth=12)
    event = table.act("take_loan", item=goods(30), years=15, helper=lee, faces=[5, 5])
    assert event.rolls[1].formula == "1d20+17"
    assert "60 quarterly payments" in notes(event)
    assert event.success
    quote = table.quote("buy_licence", character=table.kay, rating="restricted", helper=lee)
    assert "Lee" in [spread.name for spread in quote.changes]


def test_a_figure_stays_marked_as_ours_until_the_gm_changes_that_figure():
    table = Galaxy(10)
    cash = [{"dc": row.dc, "dollars": row.dollars} for row in table.system.rules().cash]
    cash[0]["dollars"] -= 1
    table.do("configure", rules={"cash": cash})
    marks = [bool(table.do("convert", dc=dc).notes) for dc in (cash[0]["dc"], 20)]
    assert marks == [False, True]
