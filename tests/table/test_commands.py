"""Characters, items, shops, seats and settings."""

import pytest

from tests.support.table import moves, notes
from tests.table.goods import POISON, RIFLE, TEN, buy, give, stick
from vttbridge.model import limits
from vttbridge.model.answers import Refusal
from vttbridge.table.browse import search
from vttbridge.table.commands.pairing import CODE_MINUTES, Redeem
from vttbridge.table.commands.shops import ImportShop, Listing
from vttbridge.table.decide import decide
from vttbridge.table.steps import finish

ID = "x" * 16


def keys(table, seat):
    return [key.id for key in table.state.kinds["key"].values() if key.seat == seat.id]


def wares(table, shop, words=""):
    return [
        one.ware.name for one in finish(search(table.system, table.state, table.gm, shop, words))
    ]


def test_only_a_purchase_that_may_fail_or_has_failed_is_titled_as_a_try(table):
    order = {"character": table.kay, "item": RIFLE}
    assert table.quote("buy", **order).title == "Kay tries to buy Rifle"
    assert table.do("buy", **order, faces=[3]).title == "Kay tries to buy Rifle"
    assert table.do("buy", **order, faces=[4]).title == "Kay buys Rifle"
    wares = [table.ware("Rope", {"dc": 2})]
    assert table.do("buy_list", character=table.kay, wares=wares).title == "Kay goes shopping"


def test_a_players_new_character_waits_and_is_their_own(table):
    fields = {"by": table.ann, "name": "Mo", "sheet": {"wealth": 30}}
    for more in ({"owners": [table.bob.id]}, {"visibility": "gm"}):
        assert table.refused("add_character", **fields, **more).code == "forbidden"
    held = table.do("add_character", **fields)
    assert len(table.state.kinds["character"]) == 2
    mo = table.character(table.do("approve", pending=held.created).character)
    assert (mo.owners, mo.scores, mo.condition) == ((table.ann.id,), {"wealth": 30}, "Rich")


def test_a_player_edits_only_the_name_and_privacy_of_their_own(table):
    table.do("edit_character", by=table.ann, character=table.kay, name="K", visibility="private")
    assert (table.character(table.kay).name, table.character(table.kay).visibility) == (
        "K",
        "private",
    )
    for fields in (
        {"character": table.lee, "name": "Fool"},
        {"character": table.kay, "owners": [table.bob.id]},
        {"character": table.kay, "visibility": "gm"},
    ):
        assert table.refused("edit_character", by=table.ann, **fields).code == "forbidden"
    watcher = [table.spectator.id]
    assert (
        table.refused("edit_character", character=table.kay, owners=watcher).code == "bad_request"
    )


def test_a_player_cannot_act_for_another_character_or_with_its_items(table):
    rifle, crate = table.ware(**RIFLE), give(table, table.lee)
    for kind, fields in [
        ("buy", {"character": table.lee, "ware": rifle}),
        ("buy_list", {"character": table.lee, "wares": [rifle]}),
        ("transfer_item", {"character": table.lee, "item": crate, "to": table.kay}),
        ("transfer_item", {"character": table.kay, "item": crate, "to": table.kay}),
    ]:
        assert table.refused(kind, by=table.ann, **fields).code == "forbidden"


def test_a_sheet_edit_is_on_the_record_and_does_not_overwrite_a_purchase(table):
    fields = {"character": table.kay, "sheet": {"wealth": 12}, "reason": "An inheritance"}
    buy(table, table.kay)
    assert table.refused("edit_sheet", expected={"wealth": 9}, **fields).code == "stale"
    event = table.do("edit_sheet", expected={"wealth": 8}, **fields)
    assert moves(event) == {("Kay", "wealth"): (8, 12)}
    assert notes(event, table.bob) == ["An inheritance"]


def test_an_award_is_split_with_the_odd_points_first(table):
    to = [table.lee, table.kay, stick(table, table.kay, 0)]
    assert [c.after - c.before for c in table.do("award", to=to, amount=7).changes] == [3, 2, 2]
    each = table.do("award", to=to, amount=2, each=True)
    assert [c.after - c.before for c in each.changes] == [2, 2, 2]
    assert table.refused("award", to=[table.kay] * 2, amount=2).code == "bad_request"
    assert table.refused("award", to=[give(table, table.kay)], amount=2).code == "not_found"


def test_the_gm_gives_edits_and_removes_items(table):
    crate = give(table, table.kay, note="Dented")
    table.do("edit_item", item=crate, holder=table.lee, price={"dc": 4})
    [item] = table.items(table.lee)
    assert (item.summary, item.note) == ("DC 4", "Dented")
    assert table.refused("edit_item", item=crate, lien=crate).code == "bad_request"
    assert table.refused("edit_item", item=crate, holder="nobody").code == "not_found"
    table.do("remove_item", item=crate)
    assert table.state.kinds["item"] == {}


def test_a_lien_stops_a_transfer_until_its_loan_goes(table):
    detail = {"type": "loan", "principal": 1000, "years": 5}
    loan = table.do("give_item", holder=table.kay, name="Loan", detail=detail).created
    fields = {"character": table.kay, "item": give(table, table.kay, lien=loan), "to": table.lee}
    assert table.refused("transfer_item", **fields).code == "under_lien"
    table.do("remove_item", item=loan)
    table.do("transfer_item", **fields)
    assert table.items(table.lee)[0].lien is None


def test_any_member_pays_for_the_party_and_needs_leave_to_take_from_it(table):
    fields = {"character": table.kay, "ware": table.ware(**RIFLE), "options": TEN, "party": True}
    assert table.refused("buy", by=table.ann, secret=True, **fields).code == "bad_request"
    bought = table.do("buy", by=table.ann, **fields)
    assert (moves(bought), table.items("party")[0].paid) == ({("Kay", "wealth"): (9, 8)}, 1)
    held = table.do(
        "transfer_item", by=table.bob, character=table.lee, item=bought.created, to=table.lee
    )
    assert "belongs to the party" in table.pending()[0].text
    table.do("approve", pending=held.created)
    assert (table.items("party"), table.items(table.lee)[0].paid) == ([], 1)


def test_a_transferred_item_keeps_its_place_in_a_snapshot(table):
    first, second = give(table, table.kay), give(table, table.lee)
    table.do("transfer_item", character=table.kay, item=first, to=table.lee)
    decoded = table.codec.decode_snapshot(table.codec.encode_snapshot(table.state))
    assert (
        list(decoded.children[table.lee])
        == list(table.state.children[table.lee])
        == [second, first]
    )


def test_a_list_goes_on_past_what_has_sold_out(table):
    last = table.ware(**RIFLE, stock=1)
    event = table.do("buy_list", by=table.ann, character=table.kay, wares=[last, last], faces=[4])
    assert (event.outcome, event.success, event.hours) == ("Bought 1 of 2", False, 13)
    assert table.state.kinds["ware"][last].stock == 0


def test_a_quote_with_too_many_outcomes_is_refused(table, monkeypatch):
    monkeypatch.setattr("vttbridge.table.paths.MAX_STEPS", 100)
    many = [table.ware(f"Rifle {n}", {"dc": 13}) for n in range(30)]
    assert table.quote("buy_list", character=table.kay, wares=many).code == "too_many_outcomes"
    assert table.quote("buy_list", character=table.kay, wares=many[:2]).success.exact == "17/25"


@pytest.mark.parametrize("helpers", [["kay"], ["lee", "lee"]])
def test_helpers_are_others_and_not_too_many(table, helpers):
    named = [getattr(table, helper) for helper in helpers]
    refusal = table.refused("buy", character=table.kay, item=RIFLE, helpers=named)
    assert refusal.code == ("bad_request" if len(helpers) == 1 else "too_many_helpers")


def test_a_shop_is_stocked_searched_edited_and_removed(table):
    shop = table.do("add_shop", name="Stall").created
    table.do("stock_shop", shop=shop, wares=[RIFLE, {**RIFLE, "name": "Épée, old"}])
    assert (wares(table, shop), wares(table, shop, "OLD epee")) == (
        ["Épée, old", "Rifle"],
        ["Épée, old"],
    )
    table.do("stock_shop", shop=shop, wares=[POISON, RIFLE], replace=True)
    poison, rifle = table.state.kinds["ware"]
    table.do("edit_ware", ware=poison, name="Tonic")
    table.do("remove_ware", ware=rifle)
    assert wares(table, shop) == ["Tonic"]
    table.do("remove_shop", shop=shop)
    assert table.state.kinds["ware"] == table.state.kinds["shop"] == {}


def test_an_import_adds_the_previewed_file(table):
    shop = table.do("add_shop", name="Stall").created
    assert table.refused("import_shop", shop=shop).code == "no_file"
    context = table.context()
    context.listings = [Listing("Rifle", table.system.price(13))]
    table.state.apply(decide(table.system, table.state, table.gm, ImportShop(shop, id=ID), context))
    assert wares(table, shop) == ["Rifle"]


def test_settings_change_only_where_named(table):
    assert table.do("configure", name="Verge", trusting=True).outcome == "Changed: name, trusting"
    table.do("configure", rules={"broke_limits": True})
    campaign = table.state.kinds["campaign"]["only"]
    assert (campaign.name, campaign.trusting, campaign.rules.broke_limits) == ("Verge", True, True)


def test_a_new_link_replaces_the_old_ones_unless_they_are_kept(table):
    table.do("reissue", seat=table.ann.id, keep=True)
    old = keys(table, table.ann)
    table.do("reissue", seat=table.ann.id)
    [new] = keys(table, table.ann)
    assert len(old) == 2
    assert new not in old


def test_a_new_link_also_shuts_out_the_seat_s_tabletop_accounts(table):
    seat = table.do("invite", name="Cy", account="owlbear:1").created
    table.do("reissue", seat=seat, keep=True)
    assert table.state.kinds["seat"][seat].accounts == ("owlbear:1",)
    table.do("reissue", seat=seat)
    assert table.state.kinds["seat"][seat].accounts == ()


def test_a_table_keeps_a_gm(table):
    assert table.refused("revoke", seat=table.gm.id).code == "last_gm"
    table.do("invite", name="Co-GM", seat_role="gm")
    table.do("revoke", seat=table.gm.id)
    assert keys(table, table.gm) == []


def test_a_player_renames_and_pairs_only_their_own_seat(table):
    assert (
        table.do("rename_seat", by=table.ann, seat=table.ann.id, name="Ann").title
        == "Player is now Ann"
    )
    assert (
        table.refused("rename_seat", by=table.ann, seat=table.gm.id, name="X").code == "forbidden"
    )
    assert table.refused("pair_code", by=table.ann, seat=table.gm.id).code == "forbidden"


@pytest.mark.parametrize(
    "name", ["GM", " g.m. ", "Ann (GM)", "The Game Master", "\uff27\uff2d", "G\u041c", "The host"]
)
def test_a_player_cannot_pass_for_the_gm(table, name):
    table.do("rename_seat", seat=table.gm.id, name="Morgan")
    for kind, what in (
        ("rename_seat", {"seat": table.ann.id}),
        ("edit_character", {"character": table.kay}),
    ):
        assert table.refused(kind, by=table.ann, name=name.strip(), **what).code == "name_taken"


def test_a_player_cannot_take_a_name_that_is_in_use(table):
    table.do("rename_seat", seat=table.gm.id, name="Morgan")
    own = {"by": table.ann, "seat": table.ann.id}
    for name in ("morgan!", table.bob.name):
        assert table.refused("rename_seat", name=name, **own).code == "name_taken"
    assert table.do("rename_seat", name="Sigmund", **own).title == "Player is now Sigmund"
    assert table.do("rename_seat", name="SIGMUND", **own).title == "Sigmund is now SIGMUND"


def test_a_claim_waits_for_the_gm_and_ends_rival_claims(table):
    table.do("configure", trusting=True)
    pilot = table.do("add_character", name="Pilot", sheet={"wealth": 5}).character
    spy = table.do("add_character", name="Spy", sheet={"wealth": 5}, visibility="gm").character
    assert table.refused("claim_character", by=table.bob, character=spy).code == "not_found"
    assert table.refused("claim_character", by=table.bob, character=table.kay).code == "stale"
    for seat in (table.ann, table.bob, table.bob):
        asked = table.do("claim_character", by=seat, character=pilot)
    assert len(table.state.kinds["pending"]) == 2
    assert table.state.kinds["character"][pilot].owners == ()
    table.do("approve", pending=asked.created)
    assert table.state.kinds["character"][pilot].owners == (table.bob.id,)
    assert not table.state.kinds["pending"]


def test_a_pairing_code_works_once_and_not_for_long(table):
    made = table.do("pair_code", by=table.ann)
    link, code = keys(table, table.ann)

    def redeem(code_hash, later=0):
        context = table.context()
        context.now = made.at + later
        return decide(table.system, table.state, table.gm, Redeem(code_hash, id=ID), context)

    assert redeem(link).code == redeem(code, CODE_MINUTES * 60_000 + 1).code == "bad_code"
    table.state.apply(redeem(code, CODE_MINUTES * 60_000))
    assert isinstance(redeem(code), Refusal)
    assert len(keys(table, table.ann)) == 2


def test_pairing_without_end_keeps_the_first_link(table):
    for _ in range(limits.KEYS_PER_SEAT + 5):
        table.do("pair_code", by=table.ann)
    held = keys(table, table.ann)
    assert (len(held), held[0]) == (limits.KEYS_PER_SEAT, "hash-player")


def test_an_admitted_account_gets_its_own_seat_again_and_never_a_gms(table):
    fields = {"request": "r", "account": "foundry:cy", "name": "Cy"}
    assert table.do("admit", **fields).created == table.do("admit", **fields).created
    assert table.refused("admit", seat=table.gm.id, **fields).code == "forbidden"


@pytest.mark.parametrize(
    ("limit", "kind"),
    [
        ("SEATS", "invite"),
        ("CHARACTERS", "add_character"),
        ("ITEMS", "give_item"),
        ("ITEMS_PER_HOLDER", "give_item"),
        ("ITEMS_PER_HOLDER", "buy"),
        ("SHOPS", "add_shop"),
        ("WARES", "stock_shop"),
        ("WARES_PER_SHOP", "stock_shop"),
    ],
)
def test_a_limit_admits_the_last_and_refuses_the_next(table, monkeypatch, limit, kind):
    fields = {
        "invite": {"name": "Cy"},
        "add_character": {"name": "Mo", "sheet": {"wealth": 1}},
        "give_item": {"holder": table.kay, "name": "Crate"},
        "buy": {"character": table.kay, "item": RIFLE, "options": TEN},
        "add_shop": {"name": "Stall"},
        "stock_shop": {"shop": table.do("add_shop", name="First").created, "wares": [RIFLE]},
    }[kind]
    monkeypatch.setattr(limits, limit, {"SEATS": 5, "CHARACTERS": 3, "SHOPS": 2}.get(limit, 1))
    table.do(kind, **fields)
    assert table.refused(kind, **fields).code == "limit"
