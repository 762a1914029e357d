"""Requests, offers, approvals, consent and appeals."""

import pytest

from tests.support.table import moves, notes, snapshot
from tests.table.goods import POISON, RIFLE, TEN, give
from vttbridge.model import limits


def stages(table):
    return [pending.stage for pending in table.pending()]


def ask(table, kind="buy", **fields):
    """The id of what Ann's command for Kay leaves waiting."""
    event = table.do(kind, by=table.ann, character=table.kay, **fields)
    assert (event.type, event.rolls, event.changes) == ("pending", None, None)
    return event.created


def test_a_request_comes_back_as_an_offer_at_the_gms_price(table):
    request = ask(table, item={"name": "Rifle", "price": {"dc": 1}})
    assert stages(table) == ["request"]
    assert (
        table.refused("buy", by=table.ann, character=table.kay, offer=request).code == "not_found"
    )
    table.do("offer", pending=request, price={"dc": 13}, name="Old rifle")
    assert (
        table.quote("buy", by=table.ann, character=table.kay, offer=request).success.exact
        == "17/20"
    )
    bought = table.do("buy", by=table.ann, character=table.kay, offer=request, faces=[4])
    assert moves(bought) == {("Kay", "wealth"): (9, 8)}
    assert [item.name for item in table.items(table.kay)] == ["Old rifle"]
    assert (
        table.refused("buy", by=table.ann, character=table.kay, offer=request).code == "not_found"
    )


def test_an_offer_is_for_one_character_and_one_roll(table):
    other = table.add("Mo", owner=table.ann, wealth=30)
    request = ask(table, item=RIFLE)
    table.do("offer", pending=request, price={"dc": 13})
    assert table.refused("buy", by=table.ann, character=other, offer=request).code == "not_found"
    assert not table.do("buy", by=table.ann, character=table.kay, offer=request, faces=[3]).success
    assert stages(table) == []


def test_a_loan_can_ask_for_a_price_too(table):
    request = ask(table, "take_loan", item={"name": "Skiff"}, years=5)
    [pending] = table.pending()
    assert (pending.stage, pending.command["type"]) == ("request", "take_loan")
    table.do("offer", pending=request, price={"dc": 20})
    approval = ask(table, "take_loan", offer=request, take=10)
    assert table.do("approve", pending=approval).success
    assert stages(table) == []


@pytest.mark.parametrize("wish", ["secret", "party"])
def test_an_offer_is_bought_the_way_it_was_asked_for(table, wish):
    request = ask(table, item=POISON, **{wish: True})
    table.do("offer", pending=request, price={"dc": 13})
    table.do("buy", by=table.ann, character=table.kay, offer=request, options=TEN)
    [item] = table.items("party" if wish == "party" else table.kay)
    assert item.secret == (wish == "secret")


def test_only_those_concerned_can_decline(table):
    request = ask(table, item=RIFLE)
    assert table.refused("decline", by=table.bob, pending=request).code == "not_found"
    assert table.do("decline", by=table.ann, pending=request).outcome == "Withdrawn"
    declined = table.do("decline", pending=ask(table, item=RIFLE), reason="Not here")
    assert (declined.outcome, notes(declined, table.ann)) == ("Declined", ["Not here"])
    assert stages(table) == []


def test_an_answer_must_suit_the_stage(table):
    request = ask(table, item=RIFLE)
    assert table.refused("approve", pending=request).code == "wrong_stage"
    approval = ask(table, "sell", item=give(table, table.kay))
    assert table.refused("offer", pending=approval, price={"dc": 1}).code == "wrong_stage"


def test_a_sale_that_gains_waits_for_the_gm(table):
    approval = ask(table, "sell", item=give(table, table.kay))
    assert table.quote("approve", pending=approval).changes[0].amounts[0].amount == 1
    sold = table.do("approve", pending=approval)
    assert (sold.type, sold.by, sold.asked_by) == ("sell", "GM", "Player")
    assert moves(sold) == {("Kay", "wealth"): (9, 10)}
    assert table.refused("approve", pending=approval).code == "not_found"


def test_an_item_offered_twice_is_sold_once(table):
    crate = give(table, table.kay)
    first, second = ask(table, "sell", item=crate), ask(table, "sell", item=crate)
    table.do("approve", pending=first)
    assert table.refused("approve", pending=second).code == "not_found"
    assert table.sheet(table.kay).wealth == 10


def test_a_trusting_table_skips_approvals_but_not_the_gms_prices(table):
    table.do("configure", trusting=True)
    ann, kay = table.ann, table.kay
    assert table.do("sell", by=ann, character=kay, item=give(table, kay)).success
    table.do("transfer_item", by=ann, character=kay, item=give(table, kay), to=table.lee)
    new = table.do("roll_character", by=ann, name="Mo", faces=[1, 2]).character
    assert (stages(table), table.character(new).owners) == ([], (ann.id,))
    ask(table, item=RIFLE)
    ask(table, "sell", item=give(table, kay), adjustment=5)


def test_a_helper_must_consent_and_then_pays(table):
    aid = ask(table, ware=table.ware(**RIFLE), helpers=[table.lee])
    assert (
        table.refused("consent", by=table.ann, pending=aid, character=table.lee).code == "forbidden"
    )
    assert (
        table.refused("consent", by=table.ann, pending=aid, character=table.kay).code == "not_found"
    )
    bought = table.do("consent", by=table.bob, pending=aid, character=table.lee, faces=[5, 2])
    assert moves(bought) == {("Kay", "wealth"): (9, 8), ("Lee", "wealth"): (5, 4)}


def test_the_gm_buys_at_once_for_anyone_with_anyones_help(table):
    fields = {"character": table.kay, "item": RIFLE, "helpers": [table.lee], "party": True}
    assert table.do("buy", faces=[5, 2], **fields).success
    assert (stages(table), len(table.items("party"))) == ([], 1)


def test_consent_is_checked_against_the_table_as_it_is_now(table):
    rifle = table.ware(**RIFLE)
    aid = ask(table, ware=rifle, helpers=[table.lee])
    table.do("edit_ware", ware=rifle, price={"dc": 25})
    lapsed = table.do("consent", by=table.bob, pending=aid, character=table.lee)
    assert (lapsed.outcome, stages(table)) == ("It can no longer go ahead", [])
    assert notes(lapsed, table.ann) == ["The price of Rifle has changed to DC 25."]
    assert notes(lapsed, table.bob) == []


def test_a_changed_price_is_refused(table):
    rifle = table.ware(**RIFLE)
    table.do("edit_shop", shop=table.state.kinds["ware"][rifle].shop, shift=2)
    fields = {"by": table.ann, "character": table.kay}
    assert table.refused("buy", ware=rifle, quoted={"dc": 13}, **fields).code == "price_changed"
    listed = table.refused("buy_list", wares=[rifle], quoted=["DC 13"], **fields)
    assert listed.code == "price_changed"


def test_a_waiting_list_keeps_its_prices(table):
    rifle = table.ware(**RIFLE, stock=0)
    approval = ask(table, "buy_list", wares=[rifle], appeal=True)
    table.do("edit_ware", ware=rifle, price={"dc": 25})
    assert table.refused("approve", pending=approval).code == "price_changed"


def test_a_refusal_can_be_appealed(table):
    rifle = table.ware(**RIFLE, stock=0)
    refusal = table.refused("buy", by=table.ann, character=table.kay, ware=rifle)
    assert (refusal.code, refusal.waivable) == ("sold_out", True)
    appeal = ask(table, ware=rifle, appeal=True)
    assert table.pending()[0].text == "Rifle is sold out."
    bought = table.do("approve", pending=appeal, faces=[4])
    assert "Allowed by the GM: Rifle is sold out." in notes(bought, table.spectator)


def test_an_approval_waives_only_what_the_gm_was_shown(table):
    crate = give(table, table.kay)
    approval = ask(table, "sell", item=crate, appeal=True)
    table.do("edit_item", item=crate, borrowed=True)
    assert table.do("approve", pending=approval).type == "pending"
    assert table.pending()[0].text.startswith("Crate is only on loan or issue.")
    assert table.do("approve", pending=approval).success


def test_after_consent_the_gm_is_told_why_and_the_helper_is_not(table):
    aid = ask(table, ware=table.ware(**RIFLE, stock=0), helpers=[table.lee], appeal=True)
    assert "sold out" not in snapshot(table, table.bob)
    held = table.do("consent", by=table.bob, pending=aid, character=table.lee)
    assert table.pending()[0].text == "Rifle is sold out."
    assert "Waiting for the GM" in table.seen(held, table.bob)
    assert "sold out" not in table.seen(held, table.bob) + snapshot(table, table.bob)


@pytest.mark.parametrize("face", [3, 4])
def test_a_list_cannot_be_held_once_its_dice_have_fallen(table, face):
    wares = [table.ware(**RIFLE), table.ware("Bomb", {"dc": 7, "restriction": "illegal"})]
    options = {"black_market": True, "seller_dc": 1}
    event = table.do(
        "buy_list", by=table.ann, character=table.kay, wares=wares, options=options, faces=[face]
    )
    assert (event.type, len(event.rolls), stages(table)) == ("buy_list", 1, [])
    assert len(table.items(table.kay)) == (face == 4)
    assert "Bomb: Skipped" in notes(event, table.spectator)
    assert notes(event, table.ann)[-1].endswith("Ask for it by itself.")


def test_requests_go_with_the_seat_or_the_character(table):
    ask(table, item=RIFLE)
    table.do("edit_character", character=table.kay, owners=[table.bob.id])
    assert stages(table) == []
    table.do("buy", by=table.bob, character=table.kay, item=RIFLE)
    table.do("remove_character", character=table.kay)
    assert stages(table) == []
    table.do("buy", by=table.bob, character=table.lee, item=RIFLE)
    table.do("revoke", seat=table.bob.id)
    assert (stages(table), table.character(table.lee).owners) == ([], ())


def test_one_seat_cannot_flood_the_queue(table):
    for _ in range(limits.REQUESTS_PER_SEAT):
        ask(table, item=RIFLE)
    assert table.refused("buy", by=table.ann, character=table.kay, item=RIFLE).code == "limit"
    assert table.do("buy", by=table.bob, character=table.lee, item=RIFLE).type == "pending"


def test_a_request_that_has_grown_goes_back_to_the_gm(table):
    table.do("edit_sheet", character=table.kay, sheet={"wealth": 20})
    approval = ask(table, "sell", item=give(table, table.kay, dc=20))
    assert "would return 1 Wealth" in table.pending()[0].text
    table.do("edit_sheet", character=table.kay, sheet={"wealth": 0})
    again = table.do("approve", pending=approval)
    assert (again.type, again.outcome) == (
        "pending",
        "It has changed, so it waits for the GM again",
    )
    assert "would return 2d6+1 Wealth" in table.pending()[0].text
    # One that has shrunk needs no second look.
    table.do("edit_sheet", character=table.kay, sheet={"wealth": 20})
    assert moves(table.do("approve", pending=approval)) == {("Kay", "wealth"): (20, 21)}


def test_one_intention_has_one_live_request(table):
    rifle = table.ware(**RIFLE)
    ask(table, ware=rifle, helpers=[table.lee])
    second = ask(table, ware=rifle, helpers=[table.lee], options=TEN)
    assert [pending.id for pending in table.pending()] == [second]
    table.do("buy", by=table.ann, character=table.kay, ware=rifle, options=TEN)
    assert table.pending() == []


def test_a_request_for_what_is_gone_is_closed(table):
    crate = give(table, table.kay)
    ask(table, "sell", item=crate)
    event = table.do("remove_item", item=crate)
    assert table.pending() == []
    assert notes(event, table.ann) == [
        "“Kay sells Crate” no longer waits: what it was for is gone."
    ]
    assert notes(event, table.bob) == []


def test_undoing_a_helped_purchase_leaves_the_helper_nothing_to_tap(table):
    aid = ask(table, ware=table.ware(**RIFLE), helpers=[table.lee], options=TEN)
    bought = table.do("consent", by=table.bob, pending=aid, character=table.lee, faces=[1])
    table.do("undo", seq=bought.seq)
    assert (table.pending(), table.items(table.kay)) == ([], [])


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("add_character", {"sheet": {"wealth": 100_000}}),
        ("roll_character", {"traits": {"windfall": 20}}),
    ],
)
def test_a_players_own_figures_wait_at_a_trusting_table(table, kind, fields):
    table.do("configure", trusting=True)
    table.do(kind, by=table.ann, name="Midas", **fields)
    assert stages(table) == ["approval"]
