"""Stacks, what players do with them, and loot."""

import json

import pytest

from tests.support.table import Table, moves, notes
from vttbridge.model.entities import Ware


def party(system="coins", sheet=None, **settings):
    table = Table(system, **settings)
    sheet = {"gp": 10} if sheet is None else sheet
    table.kay = table.add("Kay", owner=table.ann, **sheet)
    table.lee = table.add("Lee", owner=table.bob, **sheet)
    table.as_kay = {"by": table.ann, "character": table.kay}
    table.as_lee = {"by": table.bob, "character": table.lee}
    return table


def held(table, holder):
    return sorted((item.name, item.quantity) for item in table.items(holder))


def give(table, holder, name="Torch", **fields):
    return table.do("give_item", holder=holder, name=name, **fields).created


def test_purchases_stack_and_each_can_be_refunded():
    table = party()
    oil = table.ware("Oil", {"cost": 10}, stock=9, note="Burns", weight={"amount": 1})
    first = table.do("buy", **table.as_kay, ware=oil, quantity=5)
    assert (first.title, moves(first)) == ("Kay buys 5 × Oil", {("Kay", "purse"): (1000, 950)})
    assert table.refused("buy", **table.as_kay, ware=oil, quantity=5).code == "sold_out"
    second = table.do("buy", **table.as_kay, ware=oil, quantity=3)
    [stack] = table.items(table.kay)
    assert (stack.id, stack.quantity, stack.paid, stack.note) == (second.created, 8, 80, "Burns")

    table.do("use_item", **table.as_kay, item=stack.id, quantity=2)
    assert table.refused("undo", seq=second.seq).code == "refund_only"
    assert moves(table.do("refund", seq=second.seq)) == {("Kay", "purse"): (920, 950)}
    assert (held(table, table.kay), table.state.all(Ware)[oil].stock) == ([("Oil", 3)], 4)
    assert "Only 3 of the 5 × Oil" in table.refused("refund", seq=first.seq).message


def test_single_things_stay_apart_until_they_are_stacked_and_splitting_makes_nothing():
    table = party()
    oil = table.ware("Oil", {"cost": 10})
    first, *_ = (table.do("buy", **table.as_kay, ware=oil).created for _ in range(3))
    assert held(table, table.kay) == [("Oil", 1)] * 3
    stacked = table.do("stack_item", **table.as_kay, item=first)
    split = table.do("split_item", **table.as_kay, item=first, quantity=1)
    assert [(item.quantity, item.paid) for item in table.items(table.kay)] == [(2, 20), (1, 10)]
    for event in (stacked, split):
        assert table.refused("refund", seq=event.seq).code == "cannot_undo"
    table.do("annotate_item", **table.as_kay, item=split.created, memo="For the door")
    assert table.refused("stack_item", **table.as_kay, item=first).code == "bad_request"
    assert table.refused("annotate_item", **table.as_lee, item=first, memo="x").code == "forbidden"


def test_a_purchase_joins_the_oldest_stack_that_now_has_its_name_and_holder():
    table = party()
    oil = table.ware("Oil", {"cost": 10})

    def bought():
        return table.do("buy", **table.as_kay, ware=oil, quantity=2).created

    older = give(table, table.kay, "Lamp oil", price={"cost": 10}, quantity=2)
    newer = bought()
    assert bought() == newer != older
    table.do("edit_item", item=older, name="Oil")
    assert bought() == older
    table.do("transfer_item", character=table.kay, item=older, to=table.lee)
    assert bought() == newer
    table.do("use_item", **table.as_kay, item=newer, quantity=6)
    assert bought() not in (older, newer)
    assert (held(table, table.kay), held(table, table.lee)) == ([("Oil", 2)], [("Oil", 4)])


def test_an_offer_is_for_the_number_that_was_asked_for():
    table = party()
    asked = table.do("buy", **table.as_kay, item={"name": "Pearl"}, quantity=2)
    offer = table.do("offer", pending=asked.created, price={"cost": 100})
    assert (offer.title, offer.outcome) == ("The GM offers Kay 2 × Pearl", "1 gp each")
    assert table.refused("buy", **table.as_kay, offer=asked.created, quantity=9)
    table.do("buy", **table.as_kay, offer=asked.created)
    assert held(table, table.kay) == [("Pearl", 2)]


@pytest.mark.parametrize(
    ("system", "sheet", "price", "quantity", "chances"),
    [
        # $90 each is $450 for five, which is DC 15: a 10 at Wealth +5, where DC 9 needs a 4.
        ("stardrive", {"wealth": 5}, {"dc": 9}, 5, ("17/20", "11/20")),
        # Five is three doublings.
        ("solar-blades", {"credits": 4}, {"modifier": 0}, 5, ("2/3", "1/6")),
        # Eleven is a platoon, at +2 where one is +6.
        (
            "virgin-expanse",
            {"wealth": 8},
            {"rarity": "scarce", "quantity": "single", "craftsmanship": "common"},
            11,
            ("7/10", "1/2"),
        ),
    ],
)
def test_several_are_harder_to_buy(system, sheet, price, quantity, chances):
    table = party(system, sheet)
    order = {**table.as_kay, "ware": table.ware("Kit", price)}
    assert (
        tuple(table.quote("buy", **order, quantity=n).success.exact for n in (1, quantity))
        == chances
    )


@pytest.mark.parametrize(
    ("system", "sheet", "each", "quantity", "lot"),
    [
        # Thirteen Values up is a hundred times the money.
        ("potestas", {"wealth": 9}, {"value": 10}, 100, {"value": 23}),
        (
            "alternity",
            {"wealth": 6, "skills": {"bargain": 12}},
            {"cost": 500, "availability": 0},
            6,
            {"cost": 3000, "availability": 0},
        ),
    ],
)
def test_several_cost_what_one_thing_of_their_total_does(system, sheet, each, quantity, lot):
    table = party(system, sheet)
    many = table.quote("buy", **table.as_kay, ware=table.ware("Kit", each), quantity=quantity)
    one = table.quote("buy", **table.as_kay, ware=table.ware("Lot", lot))
    assert (many.success, many.changes) == (one.success, one.changes)


def test_a_game_that_does_not_count_goods_never_gives_several_for_one_check():
    table = party("fate", {"resources": 2})
    ware = table.ware("Car", {"difficulty": 1})
    assert (
        "one check for each" in table.refused("buy", **table.as_kay, ware=ware, quantity=2).message
    )


def test_part_of_a_stack_sells_for_its_own_total():
    table = party("stardrive", {"wealth": 2})
    rifles = give(table, table.kay, "Rifle", price={"dc": 13}, quantity=12, paid=6)
    # Ten at $275 are $2,750, which is DC 21, and second-hand 18.
    sale = table.do("sell", character=table.kay, item=rifles, quantity=10, faces=[3, 4])
    assert (sale.title, moves(sale)) == ("Kay sells 10 × Rifle", {("Kay", "wealth"): (2, 10)})
    assert [(item.quantity, item.paid) for item in table.items(table.kay)] == [(2, 1)]
    assert "only 2" in table.refused("sell", character=table.kay, item=rifles, quantity=3).message


@pytest.mark.parametrize("kind", ["use_item", "drop_item"])
def test_nobody_is_rid_of_what_is_not_theirs_to_lose(kind):
    table = party("stardrive", {"wealth": 5})
    pledged = give(table, table.kay, quantity=2)
    terms = {"type": "loan", "principal": 9000, "years": 5, "pledged": pledged}
    loan = give(table, table.kay, "Loan", detail=terms, price={"dc": 3})
    codes = {
        loan: "bad_request",
        pledged: "under_lien",
        give(table, table.kay, lien=loan): "under_lien",
        give(table, table.kay, borrowed=True): "not_owned",
        give(table, table.lee): "forbidden",
        give(table, "party", secret=True): "not_found",
    }
    assert {item: table.refused(kind, **table.as_kay, item=item).code for item in codes} == codes
    assert (
        table.refused("split_item", **table.as_kay, item=pledged, quantity=1).code == "under_lien"
    )
    assert table.do(kind, **table.as_kay, item=give(table, "party")).type == "pending"
    secret = table.do(kind, **table.as_kay, item=give(table, table.kay, "Poison", secret=True))
    assert "Poison" not in table.seen(secret, table.bob)


def test_two_players_take_from_one_hoard_unasked():
    table = party()
    torch = table.ware("Torch", {"cost": 1}, stock=1, note="Burns", hidden=True)
    items = [{"ware": torch, "quantity": 3}, {"name": "Crown"}, {"ware": torch}]
    hoard = table.do("give_loot", holder="party", items=items, amount=101)
    assert moves(hoard) == {("Kay", "purse"): (1000, 1051), ("Lee", "purse"): (1000, 1050)}
    torches, crown = table.items("party")
    assert (torches.quantity, torches.price["cost"], torches.note) == (4, 1, "Burns")

    def take(who, item, **more):
        return table.send("transfer_item", **who, to=who["character"], item=item.id, **more)

    assert take(table.as_kay, crown).title == "Kay takes Crown"
    assert take(table.as_lee, crown).message == "Kay has Crown now."
    for who in (table.as_kay, table.as_lee, table.as_kay):
        take(who, torches, quantity=1)
    assert take(table.as_lee, torches, quantity=2).message == "There is only 1 of Torch."
    assert held(table, table.kay) == [("Crown", 1), ("Torch", 2)]
    assert not any(item.loot for item in table.items(table.kay))
    give(table, "party", "Wagon")
    assert take(table.as_lee, table.items("party")[-1]).type == "pending"


def test_the_receiver_is_told_of_a_secret_hand_over_and_of_no_hidden_giver():
    table = party()
    spy = table.add("Spy", visibility="gm")
    for giver, title in (table.kay, "Kay hands Map to Lee"), (spy, "Lee is handed Map"):
        item = give(table, giver, "Map", secret=True)
        event = table.do("transfer_item", character=giver, item=item, to=table.lee)
        assert title in table.seen(event, table.bob)
        assert spy not in table.seen(event, table.bob)
        assert "Map" not in table.seen(event, table.spectator)


def test_a_loan_moves_only_if_its_new_debtor_agrees_and_says_what_is_due():
    table = party("stardrive", {"wealth": 5}, trusting=True)
    loan = give(table, table.kay, "Loan", detail={"type": "loan", "principal": 9000, "years": 5})
    assert table.items(table.kay)[0].due.text == "Due on day 91: $450, DC 15"
    table.do("advance_clock", hours=180 * 24)
    due = table.items(table.kay)[0].due
    assert (due.text, due.now) == ("Due now: $900, DC 17", True)

    asked = table.do("transfer_item", **table.as_kay, item=loan, to=table.lee).created
    assert table.pending()[0].waiting == (table.lee,)
    assert table.pending()[0].text.startswith("Lee would take on the debt: $9,000 owed")
    assert table.do("consent", **table.as_lee, pending=asked).type == "pending"
    table.do("approve", pending=asked)
    assert held(table, table.lee) == [("Loan", 1)]


@pytest.mark.parametrize(
    ("system", "sheet", "price", "more", "gains"),
    [
        ("coins", {"gp": 10}, {"cost": 101}, {}, [101, 101]),
        # Four at DC 15 second-hand are $2,000. A share of $1,000 is 17: 1d6 + 1 at Wealth +5.
        ("stardrive", {"wealth": 5}, {"dc": 18}, {"faces": [2, 5]}, [3, 6]),
        ("solar-blades", {"credits": 2}, {"modifier": 1}, {"amount": 5}, [3, 2]),
    ],
)
def test_the_party_sells_its_loot_and_shares(system, sheet, price, more, gains):
    table = party(system, sheet)
    table.add("Shopkeeper", **sheet)
    table.do("give_loot", holder="party", items=[{"name": "Rug", "quantity": 4, "price": price}])
    faces = more.pop("faces", ())
    asked = table.do("sell_loot", **table.as_kay, items=[table.items("party")[0].id], **more)
    sale = table.do("approve", pending=asked.created, faces=faces)
    assert [(c.name, c.after - c.before) for c in sale.changes] == list(
        zip(("Kay", "Lee"), gains, strict=True)
    )
    assert table.items("party") == []


def test_alternity_shares_one_checks_proceeds_and_cash():
    table = party("alternity", {"wealth": 6, "skills": {"bargain": 12}})
    rugs = give(table, "party", "Rug", price={"cost": 1000, "availability": 0}, quantity=2)
    # An Ordinary success fetches a quarter.
    table.do("sell_loot", character=table.kay, items=[rugs], faces=[10])
    table.do("award_cash", to=[table.kay, table.lee], cash=11)
    assert [table.sheet(who).proceeds for who in (table.kay, table.lee)] == [256, 255]


def test_cash_is_converted_for_each_share_and_names_no_total():
    table = party("stardrive", {"wealth": 5})
    spy = table.add("Spy", visibility="gm", wealth=30)
    award = table.do("award_cash", to=[table.kay, spy], cash=400)
    assert moves(award) == {("Kay", "wealth"): (5, 6)}
    assert notes(award, table.bob)[0] == "A share of $200 counts as a sale of 12."
    assert "Spy" not in table.seen(award, table.bob)


def test_a_stick_is_not_deposited_for_nothing():
    table = party("stardrive", {"wealth": 9})
    stick = give(table, table.kay, "Stick", detail={"type": "stick"}, balance=5)
    assert table.quote("deposit_stick", **table.as_kay, stick=stick).code == "no_gain"
    assert table.refused("edit_item", item=stick, quantity=2).code == "bad_request"


def test_an_outfitting_miss_ends_a_day_into_play():
    table = party("stardrive", {"wealth": 5, "outfitting": True})
    order = {**table.as_kay, "ware": table.ware("Rifle", {"dc": 13})}
    table.do("buy", **order, faces=[1])
    table.do("advance_clock", hours=23)
    assert table.refused("buy", **order).code == "too_soon"
    table.do("advance_clock", hours=1)
    assert table.do("buy", **order, faces=[20]).success


def test_an_alternity_character_with_no_scores_buys_untrained():
    table = party("alternity", {"wealth": 6})
    order = {**table.as_kay, "ware": table.ware("Kit", {"cost": 500, "availability": 0})}
    # An eased step and the untrained one cancel, which leaves 5 or less on a d20.
    assert table.quote("buy", **order).success.exact == "1/4"


def test_a_stack_is_kept_up_as_a_lot_and_cannot_be_split_to_dodge_a_lapse():
    table = party("virgin-expanse", {"wealth": 8})
    price = {"rarity": "scarce", "quantity": "single", "craftsmanship": "common"}
    guns = give(table, table.kay, "Gun", price=price, quantity=11)
    table.do("run_upkeep", faces=[11])
    refusal = table.refused("split_item", **table.as_kay, item=guns, quantity=10)
    assert refusal.code == "choice_pending"


def test_potestas_shares_loot_and_cash_as_sales():
    table = party("potestas", {"wealth": 1})
    rugs = give(table, "party", "Rug", price={"value": 16}, quantity=4)
    # Each pawns at Value 14, or 3P. A share of 6P is Value 16: a gap of 15, and dear.
    sale = table.do("sell_loot", character=table.kay, items=[rugs])
    assert sale.outcome == "Sold for 12P"
    assert moves(sale) == {("Kay", "wealth"): (1, 3), ("Lee", "wealth"): (1, 3)}
    # 5P rounds down to Value 15, a gap of 12. Half of it is Value 13, whose gap gains nothing.
    assert moves(table.do("award_cash", to=[table.kay, table.lee], cash=5)) == {}
    each = table.do("award_cash", to=[table.kay, table.lee], cash=5, each=True)
    assert moves(each) == {("Kay", "wealth"): (3, 4), ("Lee", "wealth"): (3, 4)}


def test_a_gift_to_someone_hidden_does_not_show_whether_it_joined_a_stack():
    frames = []
    for name in ("Rope", "Lamp"):
        table = party("stardrive", {"wealth": 5})
        spy = table.add("Spy", visibility="gm", wealth=5)
        give(table, spy, name, quantity=2)
        rope = give(table, table.kay, "Rope", quantity=2)
        event = table.do("transfer_item", character=table.kay, item=rope, to=spy)
        assert len(table.items(spy)) == (1 if name == "Rope" else 2)
        frames.append(json.loads(table.seen(event, table.spectator)))
    assert frames[0].keys() == frames[1].keys()
