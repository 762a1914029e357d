from collections import Counter
from fractions import Fraction

import icepool
import pytest

from tests.support.table import modified, moves
from tests.systems.potestas.realm import Realm, goods
from vttbridge.model import limits


@pytest.mark.parametrize(
    ("wealth", "value", "faces", "left"),
    [
        (1, 11, [10, 2], 1),
        (1, 12, [11], 0),
        (1, 16, [15], -1),
        (1, 17, [16, 4], -4),
        (16, 16, [1], 15),
        (-8, 12, [20, 6], -9),
    ],
)
def test_a_purchase_loses_what_the_table_says(wealth, value, faces, left):
    table = Realm(wealth)
    event = table.act("buy", item=goods(value), faces=faces)
    assert (event.success, table.wealth, event.notes[0].mark) == (True, left, "ours")
    assert table.items(table.kay)[0].paid == wealth - left


@pytest.mark.parametrize(
    ("item", "take", "faces", "success", "hours"),
    [
        (goods(11), 10, [3], True, 3),
        (goods(12), 10, [], False, 12),
        (goods(11), 20, [3], True, 60),
        (goods(13), 20, [], True, 260),
        (goods(8, scarce=True), 10, [], True, 8),
        (goods(1, scarce=True), 10, [], True, 1),
        (goods(8, restricted=True), 10, [2], True, 26),
        (goods(8, restricted=True, extra_hours=5), 10, [2], True, 7),
    ],
)
def test_time(item, take, faces, success, hours):
    event = Realm().act("buy", item=item, options={"take": take}, faces=faces)
    assert (event.success, event.hours) == (success, hours)


def test_a_retry_is_never_barred_and_takes_value_hours():
    table = Realm()
    boots = table.ware("Boots", {"value": 11})
    assert table.act("buy", ware=boots, by=table.ann, faces=[9, 1]).changes == []
    assert table.act("buy", ware=boots, by=table.ann, faces=[9, 1]).hours == 11
    assert table.act("buy", ware=boots, by=table.ann, faces=[10, 2]).hours == 11
    assert table.dossier(table.kay).hours == 1 + 11 + 11
    assert table.act("buy", ware=boots, by=table.ann, faces=[20, 2]).hours == 2


def test_the_oldest_miss_makes_room_for_a_new_one(monkeypatch):
    monkeypatch.setattr(limits, "RETRIES_PER_CHARACTER", 2)
    table = Realm()
    for name in ("Boots", "Cloak", "Rope"):
        table.act("buy", ware=table.ware(name, {"value": 11}), by=table.ann, faces=[1, 1])
    assert list(table.dossier(table.kay).retries) == ["cloak", "rope"]


@pytest.mark.parametrize("kind", ["buy", "sell"])
def test_downtime_must_cover_the_longest_that_a_deal_can_take(kind):
    table = Realm()
    deal = {"ware": table.ware(**goods(8))} if kind == "buy" else {"item": table.give(**goods(8))}
    table.do("advance_clock", hours=0, downtime=3)
    assert table.barred(kind, **deal, by=table.ann) == "out_of_time"
    table.do("advance_clock", hours=0, downtime=4)
    assert table.act(kind, **deal, by=table.ann, faces=[20, 1] if kind == "buy" else [1]).hours == 1


def test_a_shift_adds_to_the_value_and_a_ruling_to_the_check():
    table = Realm()
    horse = table.ware(**goods(14))
    table.do("edit_shop", shop=table.log[-2].created, shift=3)
    quote = table.quote("buy", character=table.kay, ware=horse, ruling=modified(1))
    assert quote.success.exact == "3/10"


@pytest.mark.parametrize(("wealth", "waits"), [(-9, True), (-8, False)])
def test_only_the_gm_lets_the_penniless_equip_the_party(wealth, waits):
    table = Realm(wealth)
    wanted = {"ware": table.ware(**goods(3, scarce=True)), "options": {"take": 20}}
    table.act("buy", **wanted, party=True, by=table.ann)
    assert bool(table.pending()) == waits


def test_the_floor_absorbs_a_loss():
    table = Realm(-9)
    event = table.act("buy", item=goods(11), options={"take": 20}, faces=[6, 1])
    assert (event.outcome, table.wealth) == ("Bought at no loss", -9)


@pytest.mark.parametrize(
    ("faces", "after"),
    [([9, 8, 9, 9, 15, 1, 1], {"Kay": -2, "A": 0, "C": 0, "D": 0}), ([9, 8, 9, 9, 14], {})],
)
def test_only_helpers_who_passed_pay_and_only_for_a_success(faces, after):
    table = Realm()
    helpers = [table.add(name, owner=table.bob, wealth=1) for name in "ABCD"]
    asked = table.act("buy", ware=table.ware("Barge", {"value": 22}), helpers=helpers, by=table.ann)
    event = table.do("approve", pending=asked.created, faces=faces)
    assert {name: scores[1] for (name, _), scores in moves(event).items()} == after


def test_a_fifth_helper_is_refused():
    table = Realm()
    helpers = [table.add(name) for name in "ABCDE"]
    assert table.barred("buy", item=goods(12), helpers=helpers) == "bad_message"


def test_a_new_character_has_wealth_one_and_no_contacts():
    table = Realm()
    sheet = table.sheet(table.add("Lee"))
    assert (sheet.wealth, sheet.contacts) == (1, False)


def test_a_helper_at_the_floor_is_refused():
    table = Realm()
    assert (
        table.barred("buy", item=goods(12), helpers=[table.add("A", wealth=-9)]) == "helper_broke"
    )


@pytest.mark.parametrize(("wealth", "order"), [(1, [11, 13, 12]), (9, [15, 17, 16])])
def test_a_list_takes_free_goods_first(wealth, order):
    table = Realm(wealth)
    wares = [table.ware(str(value), {"value": value, "scarce": True}) for value in order[::-1]]
    table.act("buy_list", wares=wares, options={"take": 20}, by=table.ann)
    assert [item.price.value for item in table.items(table.kay)] == order


def test_a_quote_with_four_helpers_agrees_with_icepool():
    table = Realm()
    helpers = [table.add(name, wealth=1) for name in "ABCD"]
    quote = table.quote("buy", character=table.kay, item=goods(22), helpers=helpers)
    check = icepool.d20 + 1 + 2 * (4 @ (icepool.d20 + 1 >= 10))
    assert Fraction(quote.success.exact) == check.probability(">=", 22)


def test_the_widest_purchase_can_be_quoted():
    table = Realm(rules={"gaps": [{"gap": 0, "dice": 4}]})
    helpers = [table.add(name, wealth=1) for name in "ABCD"]
    assert len(table.quote("buy", character=table.kay, item=goods(11), helpers=helpers).hours) == 4


def test_a_quote_matches_every_way_that_the_dice_can_fall():
    table = Realm(-6)
    fields = {"character": table.kay, "item": goods(11)}
    losses = Counter()
    for event, chance in table.every_way("buy", **fields):
        losses[sum(c.after - c.before for c in event.changes)] += chance
    (spread,) = table.quote("buy", **fields).changes
    assert {a.amount: Fraction(a.chance.exact) for a in spread.amounts} == losses


@pytest.mark.parametrize(
    ("value", "fields", "faces", "after", "hours"),
    [
        (20, {}, [3], 5, 20),
        (20, {"black_market": True}, [], 3, 20),
        (20, {"adjustment": -4}, [], 2, 20),
        (13, {"ruling": modified(1)}, [], 2, 13),
        (11, {}, [2], 1, 2),
        (11, {"black_market": True}, [], 1, 11),
        (13, {}, [], 1, 13),
    ],
)
def test_pawning(value, fields, faces, after, hours):
    table = Realm()
    item = table.give("Ring", price={"value": value})
    assert table.act("sell", item=item, faces=faces, **fields).hours == hours
    assert table.wealth == after
    assert table.barred("sell", item=item) == "not_found"


def test_a_gain_waits_for_the_gm_who_sees_the_cost():
    table = Realm()
    horse = table.act("buy", item=goods(20), faces=[19, 1]).created
    table.act("sell", item=horse, by=table.ann)
    assert table.pending()[0].text == "Horse cost 2 Wealth, and would return 1d6+1 Wealth."
    table.do("approve", pending=table.pending()[0].id, ruling=modified(2), faces=[1, 1])
    assert table.wealth == -1 + 2 + 1


def test_stolen_goods_stay_stolen():
    table = Realm()
    ring = table.give("Ring", "party", price={"value": 13}, stolen=True)
    table.act("transfer_item", item=ring, to=table.kay)
    assert table.barred("sell", item=ring) == "stolen"


@pytest.mark.parametrize("contacts", [False, True])
def test_the_black_market_needs_contacts_or_the_gm(contacts):
    table = Realm(trusting=True, contacts=contacts)
    ring = table.give("Ring", price={"value": 13}, stolen=True)
    table.act("sell", item=ring, black_market=True, by=table.ann)
    assert bool(table.pending()) != contacts


def test_restricted_goods_need_their_licence():
    table = Realm()
    sword = table.give("Sword", price={"value": 13, "restricted": True})
    table.give("Writ", detail={"type": "licence", "covers": "Bow"})
    assert table.barred("sell", item=sword) == "no_licence"
    writ = table.give("Writ", detail={"type": "licence", "covers": "sword"})
    assert table.barred("transfer_item", item=writ, to="party") == "personal"
    assert table.act("sell", item=sword).success


@pytest.mark.parametrize("value", [18, 25, 30])
def test_buying_within_ones_means_and_pawning_nets_nothing(value):
    table = Realm(30)
    table.act("sell", item=table.act("buy", item=goods(value), options={"take": 10}).created)
    assert table.wealth == 30


@pytest.mark.parametrize(("wealth", "value", "face", "success"), [(10, 11, 1, 1), (1, 22, 20, 0)])
def test_a_natural_one_or_twenty_is_only_a_number(wealth, value, face, success):
    event = Realm(wealth).act("buy", item=goods(value, scarce=True), faces=[face])
    assert event.success == success
