"""What an onlooker might work out from stock, quotes, modifiers and ids."""

import json

import pytest

from tests.support.solo import Solo
from tests.support.table import notes, snapshot
from tests.table.goods import POISON, RIFLE, TEN, give
from vttbridge.model.entities import Ware
from vttbridge.table.views import view


def test_a_secret_purchase_of_a_limited_ware_waits_and_leaves_the_stock(table):
    poison = table.ware(**POISON, stock=1)
    ann = {"by": table.ann, "character": table.kay, "options": TEN, "secret": True}
    for kind, goods in ("buy", {"ware": poison}), ("buy_list", {"wares": [poison]}):
        held = table.do(kind, **ann, **goods)
        assert "limited supply" in table.pending()[0].text
        event = table.do("approve", pending=held.created)
        assert (event.success, table.state.all(Ware)[poison].stock) == (True, 1)
        assert "Poison" not in table.seen(event, table.bob)
    assert table.do("buy", **ann, ware=table.ware(**RIFLE)).success


def test_the_partys_secret_licence_changes_no_answer(table):
    gun = table.ware("Gun", {"dc": 9, "restriction": "licensed"})
    held = table.do(
        "give_item", holder=table.kay, name="Gun", price={"dc": 9, "restriction": "licensed"}
    )

    def answers():
        kay = {"character": table.kay}
        asked = ("buy", {"ware": gun}), ("sell", {"item": held.created})
        return [table.quote(k, by=by, **kay, **f) for k, f in asked for by in (table.ann, table.gm)]

    before = answers()
    licence = {"type": "licence", "rating": "licensed"}
    table.do("give_item", holder="party", name="Permit", detail=licence, secret=True)
    assert answers() == before
    assert {answer.code for answer in before} == {"no_licence"}


def test_the_partys_secret_investment_changes_no_quote():
    table = Solo("potestas", 5, employed=True)
    before = table.quote("collect_income", by=table.ann, character=table.kay)
    mill = {"type": "investment", "returns": 30, "collector": table.kay}
    table.give("Mill", "party", detail=mill, secret=True)
    assert table.quote("collect_income", by=table.ann, character=table.kay) == before


def test_a_loans_card_keeps_the_sheet_to_its_players():
    table = Solo("stardrive", 25, charisma=3, defaults=1)
    event = table.act("take_loan", item={"name": "Ship", "price": {"dc": 30}})
    for word in ("Charisma", "earlier defaults", "Credit check is"):
        assert word in table.seen(event, table.ann)
        assert word not in table.seen(event, table.bob)


def test_a_miss_in_the_virgin_expanse_shows_onlookers_no_margin():
    table = Solo("virgin-expanse", 10)
    price = {"rarity": "scarce", "quantity": "company", "craftsmanship": "common"}
    event = table.act("buy", item={"name": "Carbines", "price": price}, faces=[12])
    outcomes = [view(event, seat).outcome for seat in (table.ann, table.bob)]
    assert outcomes == ["Missed by 2", "No deal"]


@pytest.mark.parametrize("helper_face", [1, 20])
def test_a_hidden_helper_leaves_no_mark_on_the_roll(table, helper_face):
    spy = table.add("Spy", visibility="gm", wealth=5)
    faces = [helper_face, 10]
    event = table.do("buy", character=table.kay, item=RIFLE, helpers=[spy], faces=faces)
    assert event.rolls[-1].formula == ("1d20+11" if helper_face == 20 else "1d20+9")
    assert [(r.formula, r.total) for r in view(event, table.ann).rolls] == [("1d20+9", 19)]


def test_a_secret_loan_puts_no_lien_in_view(table):
    debt = {"type": "loan", "principal": 100, "years": 5}
    loan = table.do("give_item", holder="party", name="Debt", detail=debt, secret=True).created
    ship = give(table, "party", "Ship", lien=loan)
    assert loan not in snapshot(table, table.ann) + table.seen(table.log[-1], table.ann)
    held = table.do("sell", by=table.ann, character=table.kay, item=ship)
    assert "secures" not in table.seen(held, table.ann)
    assert "Ship secures Debt, which is secret." in notes(
        table.quote("approve", pending=held.created)
    )


def test_ids_have_no_order_for_a_hidden_ware_to_leave_a_gap_in(table):
    shop = table.do("add_shop", name="Stall").created
    event = table.do("stock_shop", shop=shop, wares=[{**RIFLE, "name": f"W{n}"} for n in range(20)])
    ids = [patch.id for patch in event.patches]
    assert ids != sorted(ids)
    assert len({ware[:6] for ware in ids}) == 20


def test_onlookers_are_not_told_the_hours(table):
    event = table.do("buy", character=table.kay, item=RIFLE, options=TEN)
    hours = [json.loads(table.seen(event, seat)).get("hours") for seat in (table.ann, table.bob)]
    assert hours == [13, None]
