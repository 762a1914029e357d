"""Undo and refund."""

import pytest

from tests.support.table import Table, moves, notes
from tests.table.goods import RIFLE, TEN, buy, give, stick
from vttbridge.model import limits


def wealth(table):
    return table.sheet(table.kay).wealth, table.sheet(table.lee).wealth


@pytest.fixture
def helped(table):
    """Kay has bought the last rifle with Lee's help."""
    table.rifle = table.ware(**RIFLE, stock=1)
    return table.do("buy", character=table.kay, ware=table.rifle, helpers=[table.lee], faces=[5, 2])


def test_undo_puts_back_both_scores_the_item_and_the_stock(table, helped):
    undone = table.do("undo", seq=helped.seq)
    assert (undone.undoes, table.log[-2]) == (helped.seq, helped)
    assert moves(undone) == {("Kay", "wealth"): (8, 9), ("Lee", "wealth"): (4, 5)}
    assert (table.items(table.kay), table.dossier(table.kay).hours) == ([], 0)
    assert table.state.kinds["ware"][table.rifle].stock == 1
    assert table.refused("undo", seq=helped.seq).code == "already_undone"
    assert table.refused("refund", seq=helped.seq).code == "already_undone"
    assert table.refused("undo", seq=undone.seq).code == "cannot_undo"


def test_when_later_events_stand_in_the_way_a_refund_returns_the_loss(table, helped):
    table.do("award", to=[table.kay], amount=3)
    table.do("edit_ware", ware=table.rifle, stock=4)
    assert table.refused("undo", seq=helped.seq).code == "refund_only"
    table.do("refund", seq=helped.seq)
    assert (wealth(table), table.items(table.kay)) == ((12, 5), [])
    assert table.state.kinds["ware"][table.rifle].stock == 5
    assert table.refused("refund", seq=helped.seq).code == "already_undone"


def test_what_was_sold_since_is_neither_undone_nor_offered_a_refund(table, helped):
    sold = table.do("sell", character=table.kay, item=helped.created)
    assert table.refused("undo", seq=helped.seq).code == "cannot_undo"
    assert table.refused("refund", seq=helped.seq).code == "cannot_undo"
    assert table.refused("refund", seq=sold.seq).code == "cannot_undo"
    table.do("undo", seq=sold.seq)
    table.do("undo", seq=helped.seq)
    assert wealth(table) == (9, 5)


def test_a_spent_cred_stick_is_not_refunded(table):
    issued = table.do("issue_stick", character=table.kay, bonus=5)
    buy(table, table.kay, options={"stick": issued.created})
    assert "balance" in table.refused("refund", seq=issued.seq).message


def test_a_refund_goes_to_the_stick_that_paid_or_says_that_it_is_gone(table):
    funds = stick(table, table.kay, 5)
    first, second = (buy(table, table.kay, options={"stick": funds}) for _ in range(2))
    assert moves(table.do("refund", seq=first.seq)) == {("Stick", "balance"): (3, 4)}
    table.do("remove_item", item=funds)
    refund = table.do("refund", seq=second.seq)
    assert notes(refund) == ["Stick is gone, so its 1 could not be returned."]
    assert wealth(table) == (9, 5)


def test_refunding_a_loan_frees_its_collateral(table):
    crate, skiff = give(table, table.kay), {"name": "Skiff", "price": {"dc": 20}}
    loan = table.do("take_loan", character=table.kay, item=skiff, collateral=crate, take=10)
    table.do("refund", seq=loan.seq)
    assert [(item.id, item.lien) for item in table.items(table.kay)] == [(crate, None)]


def test_a_refunded_list_returns_nothing_that_was_won_back_already():
    table = Table("solar-blades")
    zed = table.add("Zed", credits=3, credit_points=8)
    wares = [table.ware("Rope", {"modifier": 0}), table.ware("Skimmer", {"modifier": 3})]
    listed = table.do("buy_list", character=zed, wares=wares, options={"stake": 4}, faces=[1, 6])
    table.do("enter_luck", pending=table.pending()[0].id, lucky=True)
    table.do("end_adventure")
    table.do("refund", seq=listed.seq)
    assert (table.sheet(zed).credits, table.sheet(zed).credit_points) == (3, 6)


def test_undoing_an_approval_puts_the_request_back(table):
    held = table.do("sell", by=table.ann, character=table.kay, item=give(table, table.kay))
    table.do("undo", seq=table.do("approve", pending=held.created).seq)
    assert (wealth(table), [p.id for p in table.pending()]) == ((9, 5), [held.created])


def test_nothing_is_left_without_its_character_or_shop(table):
    added = table.do("add_character", name="Mo", sheet={"wealth": 1})
    crate = give(table, added.character)
    assert table.refused("undo", seq=added.seq).code == "cannot_undo"
    removed = table.do("remove_item", item=crate)
    table.do("undo", seq=added.seq)
    assert table.refused("undo", seq=removed.seq).code == "cannot_undo"
    shop = table.do("add_shop", name="Stall")
    table.do("stock_shop", shop=shop.created, wares=[RIFLE])
    assert table.refused("undo", seq=shop.seq).code == "cannot_undo"


def test_a_request_does_not_come_back_without_its_helper(table):
    fields = {"character": table.kay, "ware": table.ware(**RIFLE), "options": TEN}
    aid = table.do("buy", by=table.ann, helpers=[table.lee], **fields)
    declined = table.do("decline", by=table.bob, pending=aid.created)
    table.do("remove_character", character=table.lee)
    assert table.refused("undo", seq=declined.seq).code == "cannot_undo"


def test_a_character_comes_back_with_its_items_and_without_a_revoked_player(table):
    crate = give(table, table.lee)
    removed = table.do("remove_character", character=table.lee)
    table.do("revoke", seat=table.bob.id)
    table.do("undo", seq=removed.seq)
    assert (table.character(table.lee).owners, table.items(table.lee)[0].id) == ((), crate)


def test_undoing_house_rules_rewords_later_characters_too():
    table = Table("potestas")
    usual = table.character(table.add("Ada", wealth=1)).condition
    changed = table.do("configure", rules={"positions": [{"wealth": -9, "label": "Anyone"}]})
    late = table.add("Bo", wealth=1)
    assert table.character(late).condition == "Anyone"
    table.do("undo", seq=changed.seq)
    assert table.character(late).condition == usual


def test_undo_keeps_within_the_limits(table):
    removed = table.do("remove_shop", shop=table.do("add_shop", name="Old").created)
    for number in range(limits.SHOPS):
        table.do("add_shop", name=f"Stall {number}")
    assert table.refused("undo", seq=removed.seq).code == "limit"


def test_seats_and_the_founding_stay(table):
    for seq in (1, table.do("invite", name="Cy").seq):
        assert table.refused("undo", seq=seq).code == "cannot_undo"
    assert table.refused("undo", seq=999).code == "not_found"


def test_turning_down_a_claim_can_be_undone(table):
    mo = table.add("Mo", wealth=5)
    claim = table.do("claim_character", by=table.ann, character=mo).created
    table.do("undo", seq=table.do("decline", pending=claim).seq)
    assert [pending.id for pending in table.pending()] == [claim]
