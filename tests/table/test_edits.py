"""An edit that says what it was made from never erases a change made meanwhile."""

import pytest

from tests.support.table import Table
from vttbridge.model.entities import ONLY, Campaign, Character, Ware

LOAN = {"type": "loan", "principal": 9000, "years": 5}


def test_a_loan_that_was_paid_meanwhile_is_not_overwritten():
    table = Table("stardrive", seed=1)
    kay = table.add("Kay", owner=table.ann, wealth=30)
    debt = table.do("give_item", holder=kay, name="Skiff loan", detail={**LOAN, "due": 1}).created
    (before,) = table.items(kay)
    opened = {**LOAN, "due": 1, "next_due": before.detail.next_due}
    table.do("pay_loan", by=table.ann, character=kay, loan=debt)

    longer = {"detail": {**opened, "years": 10}, "expected": {"detail": opened}}
    assert table.refused("edit_item", item=debt, **longer).code == "stale"
    table.do("edit_item", item=debt, note="Due on Fridays")
    (after,) = table.items(kay)
    assert (after.detail.payments_made, after.detail.years, after.note) == (1, 5, "Due on Fridays")


def test_house_rules_are_compared_with_their_defaults_filled_in():
    table = Table("stardrive")
    table.do("configure", rules={"on_hand": True}, expected={"rules": {"trip_hours": 1}})
    refusal = table.refused("configure", rules={"trip_hours": 2}, expected={"rules": {}})
    assert (refusal.code, refusal.message) == ("stale", "Changed while you edited: rules.")
    assert table.state.all(Campaign)[ONLY].rules.on_hand


@pytest.mark.parametrize("stock", [3, None])
def test_stock_that_has_moved_is_not_overwritten(stock):
    table = Table("stardrive")
    ware = table.ware("Rifle", {"dc": 13}, stock=2)
    assert table.refused("edit_ware", ware=ware, stock=9, expected={"stock": stock}).code == "stale"
    table.do("edit_ware", ware=ware, stock=9, expected={"stock": 2, "price": {"dc": 13}})
    assert table.state.all(Ware)[ware].stock == 9


def test_players_who_were_added_meanwhile_are_not_dropped():
    table = Table("stardrive")
    kay = table.add("Kay", owner=table.ann, wealth=9)
    edit = {"character": kay, "owners": [table.bob.id]}
    assert table.refused("edit_character", expected={"owners": []}, **edit).code == "stale"
    table.do("edit_character", expected={"owners": [table.ann.id]}, **edit)
    assert table.state.all(Character)[kay].owners == (table.bob.id,)
