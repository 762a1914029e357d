"""What outsiders are sent, and what they can work out from it."""

import json

import pytest
from msgspec.structs import replace

from tests.support.table import Table, notes, snapshot
from tests.table.goods import POISON, RIFLE, buy, give, stick
from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.table.browse import describe_ware, search
from vttbridge.table.steps import finish

BARE = {"seq", "id", "type", "at", "command", "seed_hashes"}


def seen(table, event, seat):
    return json.loads(table.seen(event, seat))


def everything(table, seat):
    return snapshot(table, seat) + "".join(table.seen(event, seat) for event in table.log)


def test_a_blind_roll_shows_its_roller_no_face(table):
    event = table.do("roll", by=table.ann, formula="1d20", visibility="blind", faces=[17])
    assert seen(table, event, table.gm)["rolls"][0]["total"] == 17
    assert not seen(table, event, table.ann).get("rolls")
    assert seen(table, event, table.spectator).keys() == BARE
    assert event.fair is None


def test_a_blind_roll_does_not_say_that_it_was_void(table):
    fields = {"by": table.ann, "formula": "6/(1d2-1)", "visibility": "blind"}
    void, whole = (seen(table, table.do("roll", faces=[n], **fields), table.ann) for n in (1, 2))
    assert {key for key in {*void, *whole} if void[key] != whole[key]} <= BARE


def test_hidden_rolls_all_look_alike(table):
    many = table.do("roll", by=table.ann, formula="12d10 # ambush", visibility="gm", faces=[9] * 12)
    one = table.do("roll", formula="1d4", visibility="blind", faces=[1])
    assert seen(table, many, table.ann)["rolls"][0]["total"] == 108
    for event in (many, one):
        assert seen(table, event, table.bob).keys() == BARE


def test_a_secret_purchase_shows_the_new_score_and_nothing_else(table):
    event = table.do("buy", character=table.kay, item=POISON, secret=True, faces=[4])
    public = seen(table, event, table.spectator)
    assert public.keys() == BARE | {"changes", "patches"}
    assert [(c["before"], c["after"]) for c in public["changes"]] == [(9, 8)]
    assert [patch["kind"] for patch in public["patches"]] == ["character"]
    assert "Poison" in snapshot(table, table.ann)
    assert "Poison" not in everything(table, table.spectator) + everything(table, table.bob)


def test_nor_does_missing_selling_or_undoing_give_it_away(table):
    table.do("buy", character=table.kay, item=POISON, secret=True, faces=[1])
    poison = buy(table, table.kay, POISON, secret=True).created
    sold = table.do("sell", character=table.kay, item=poison)
    undone = table.do("undo", seq=sold.seq)
    assert "Poison" not in everything(table, table.bob)
    assert "undo" not in table.seen(undone, table.bob) + snapshot(table, table.bob)
    assert "undone" in snapshot(table, table.ann)


def test_a_choice_left_by_a_secret_purchase_is_secret():
    table = Table("solar-blades")
    zed = table.add("Zed", owner=table.ann, credits=1, credit_points=4)
    item = {"name": "Poison", "price": {"modifier": 2}}
    table.do("buy", character=zed, item=item, secret=True, options={"stake": 4}, faces=[6])
    table.do("roll_luck", by=table.ann, pending=table.pending()[0].id, faces=[1])
    assert {json.loads(table.seen(e, table.bob))["type"] for e in table.log[-2:]} == {"hidden"}
    assert "Luck Roll" not in everything(table, table.bob)


@pytest.mark.parametrize(("visibility", "owner_sees"), [("private", True), ("gm", False)])
def test_a_hidden_character_leaves_no_trace(table, visibility, owner_sees):
    spy = table.add("Spy", owner=table.ann, visibility=visibility, wealth=9)
    assert seen(table, buy(table, spy), table.bob).keys() == BARE
    table.do("remove_character", character=spy)
    assert "Spy" not in everything(table, table.bob)
    assert ("Spy" in everything(table, table.ann)) == owner_sees


def test_a_change_of_access_calls_for_a_snapshot_and_leaves_history_shut(table):
    spy = table.add("Spy", visibility="gm", wealth=9)
    bought = buy(table, spy)
    revealed = table.do("edit_character", character=spy, visibility="public")
    assert seen(table, revealed, table.bob)["access"]
    assert "Rifle" in snapshot(table, table.bob)
    assert seen(table, bought, table.bob).keys() == BARE


def test_hidden_and_missing_things_get_the_same_refusal(table):
    spy, closed = table.add("Spy", visibility="gm", wealth=9), table.ware(**RIFLE)
    table.do("edit_shop", shop=table.state.kinds["ware"][closed].shop, open=False)
    request = table.do("buy", by=table.bob, character=table.lee, item=RIFLE).created
    crate, own = give(table, table.kay), {"character": table.kay}
    for kind, field, hidden, more in [
        ("buy", "character", spy, {"item": RIFLE}),
        ("buy", "ware", closed, own),
        ("buy", "ware", table.ware(**RIFLE, hidden=True), own),
        ("buy", "offer", request, own),
        ("sell", "item", give(table, table.lee, secret=True), own),
        ("sell", "item", give(table, "party", secret=True), own),
        ("transfer_item", "to", spy, {**own, "item": crate}),
    ]:
        for answer in (table.refused, table.quote):
            missing = answer(kind, by=table.ann, **{field: "missing"}, **more)
            assert answer(kind, by=table.ann, **{field: hidden}, **more) == missing
            assert missing.code == "not_found"


def test_an_award_shows_each_viewer_the_shares_that_they_may_know(table):
    spy = table.add("Spy", visibility="gm", wealth=0)
    event = table.do("award", to=[table.kay, spy], amount=7, reason="Salvage")
    public = seen(table, event, table.spectator)
    assert (public["title"], public["outcome"]) == ("Salvage", "+4 in all")
    assert "notes" not in public
    assert [change["name"] for change in public["changes"]] == ["Kay"]
    assert "+7 in all" in notes(event, table.gm)[0]
    assert seen(table, table.do("award", to=[spy], amount=1), table.ann).keys() == BARE


def test_a_sheet_edit_keeps_the_rest_of_the_sheet_private(table):
    event = table.do("edit_sheet", character=table.kay, sheet={"wealth": 9, "defaults": 2})
    assert notes(event, table.ann) == ["Changed: defaults"]
    assert "defaults" not in table.seen(event, table.bob)


def test_revealing_a_stick_does_not_reveal_what_it_held(table):
    event = table.do(
        "edit_item", item=stick(table, table.kay, 12, secret=True), secret=False, balance=1
    )
    assert "changes" in seen(table, event, table.ann)
    assert "changes" not in seen(table, event, table.bob)


def test_helping_the_gms_character_does_not_reveal_it(table):
    spy = table.add("Spy", visibility="gm", wealth=9)
    event = table.do("buy", character=spy, item=POISON, helpers=[table.lee], faces=[5, 4])
    assert seen(table, event, table.bob).keys() == BARE | {"changes", "patches"}
    assert "Spy" not in table.seen(event, table.bob)


def test_a_waiver_does_not_name_a_hidden_helper(table):
    spy = table.add("Spy", visibility="gm", wealth=0)
    fields = {"item": RIFLE, "helpers": [spy], "ruling": {"waive": True}, "faces": [15, 4]}
    event = table.do("buy", character=table.kay, **fields)
    assert "Spy has no Wealth" in notes(event)[0]
    assert "Spy" not in table.seen(event, table.ann)


def test_a_request_does_not_tell_a_fellow_player_of_a_private_character(table):
    table.do("edit_character", character=table.kay, owners=[table.ann.id, table.bob.id])
    spy = table.add("Spy", owner=table.ann, visibility="private", wealth=0)
    crate = give(table, table.kay)
    held = table.do("transfer_item", by=table.ann, character=table.kay, item=crate, to=spy)
    table.do("approve", pending=held.created)
    assert "Spy" not in everything(table, table.bob)


def test_a_shop_page_hides_hidden_wares_and_closed_shops(table):
    shop = table.do("add_shop", name="Stall").created
    table.do("stock_shop", shop=shop, wares=[{**RIFLE, "stock": 3}, {**POISON, "hidden": True}])

    def page(seat, buyer=None):
        wares = finish(search(table.system, table.state, seat, shop))
        context = table.context()
        return [
            finish(describe_ware(table.system, table.state, seat, w, buyer, context)) for w in wares
        ]

    assert [(w.name, w.stock) for w in page(table.gm)] == [("Poison", None), ("Rifle", 3)]
    assert [(w.name, w.stock) for w in page(table.ann)] == [("Rifle", 3)]
    assert page(table.ann, table.kay)[0].quote.success.exact == "17/20"
    assert page(table.ann, table.lee)[0].refusal.code == "forbidden"
    assert "Poison" not in everything(table, table.ann)
    table.do("edit_shop", shop=shop, open=False)
    with pytest.raises(RefusedError, match="no such shop"):
        page(table.ann)


def test_a_waiver_does_not_tell_of_a_secret_failure():
    table = Table("virgin-expanse")
    house = table.add("House", owner=table.ann, wealth=12, stopped=True)
    item = {
        "name": "Rifle",
        "price": {"rarity": "common", "quantity": "single", "craftsmanship": "common"},
    }
    event = table.do("buy", character=house, item=item, ruling={"waive": True}, faces=[5])
    assert "failed a Wealth test" in table.seen(event, table.ann)
    assert "failed" not in table.seen(event, table.bob)


def test_a_secret_card_tells_its_readers_that_it_is_one():
    table = Table("stardrive")
    kay, rope = table.add("Kay", owner=table.ann, wealth=9), table.ware("Rope", {"dc": 3})
    for secret in (False, True):
        event = table.do("buy", by=table.ann, character=kay, ware=rope, secret=secret)
        assert ('"secret":true' in table.seen(replace(event, patches=None), table.ann)) == secret
        assert "secret" not in table.seen(event, table.bob)


class Scheme(Act, frozen=True):
    """A rule whose author forgot to say who sees it, or says so too late."""

    late: bool

    def perform(self, turn):
        turn.card.title = "The Spy schemes"
        turn.card.note("The Spy bribes a guard.")
        turn.roll("The Spy's luck", "1d6")
        if self.late:
            turn.card.about(None, "Something stirs")


@pytest.mark.parametrize("late", [False, True])
def test_a_card_reaches_only_the_gm_until_its_audience_is_stated(table, late):
    event = table._decide(Scheme(late, id="scheme"), table.gm, [4])
    assert "The Spy's luck" in table.seen(event, table.gm)
    for seat in (table.ann, table.spectator):
        assert "Spy" not in table.seen(event, seat)
        assert not seen(table, event, seat).get("rolls")
