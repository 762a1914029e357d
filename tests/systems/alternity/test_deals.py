import pytest

from tests.systems.alternity.goods import notes, order, step

LESSER = {"name": "Ordinary program", "price": {"cost": 800, "availability": 0}}


def owned(table, holder, cost=1000, **price):
    price = {"cost": cost, "availability": 0, **price}
    return table.do("give_item", holder=holder, name="Car", price=price).created


@pytest.fixture
def program(table, kay):
    ware = table.ware("Amazing program", {"cost": 1500, "availability": 0})
    return {"by": table.ann, "character": kay, "ware": ware}


def test_after_a_failure_only_the_gm_can_give_a_lesser_item_once(table, kay, program):
    table.do("buy", **program, faces=[13])
    answer = {"pending": table.pending()[0].id, **LESSER}
    assert table.refused("give_substitute", by=table.ann, **answer).code == "forbidden"
    table.do("give_substitute", **answer)
    assert [item.name for item in table.items(kay)] == ["Ordinary program"]
    assert step(table, order(kay)) == 1
    assert table.refused("give_substitute", **answer).code == "not_found"


def test_a_substitute_has_its_own_price_and_leaves_the_shops_stock(table, kay):
    ware = table.ware("Amazing program", {"cost": 1500, "availability": 0}, stock=1)
    table.do("edit_shop", shop=table.log[-2].created, shift=-1)
    table.do("buy", character=kay, ware=ware, faces=[13])
    assert table.do("give_substitute", pending=table.pending()[0].id, **LESSER).success
    table.do("buy", character=kay, ware=ware, faces=[1, 1])
    assert [(item.price.cost, item.paid) for item in table.items(kay)] == [(800, 0), (1500, 0)]


def test_a_substitute_stays_issued_and_secret(table, kay):
    table.do("buy", **order(kay), options={"status": "authority"}, secret=True, faces=[13])
    event = table.do("give_substitute", pending=table.pending()[0].id, **LESSER)
    assert table.items(kay)[0].borrowed
    assert "program" not in table.seen(event, table.bob)


def test_a_critical_failure_rules_out_a_substitute(table, program):
    table.do("buy", **program, faces=[20])
    assert table.pending() == []
    assert table.refused("buy", **program).code == "too_soon"


def test_a_retry_needs_the_gm(table, program):
    table.do("buy", **program, faces=[13])
    table.do("allow_another_try", pending=table.pending()[0].id)
    table.do("buy", **program, faces=[13])
    table.do("go_without", by=table.ann, pending=table.pending()[0].id)
    assert table.refused("buy", **program).code == "too_soon"


def test_a_miss_stays_open_until_the_same_goods_are_tried_again(table, kay):
    table.do("buy", **order(kay), faces=[13])
    (rifle,) = table.pending()
    table.do("buy", **order(kay, name="Rope"), faces=[13])
    table.do("buy", **order(kay, name="Rope"), faces=[1])
    table.do("buy", **order(table.add("Rook", wealth=6, skills={"bargain": 12})), faces=[1])
    assert table.pending() == [rifle]
    lesser = {"name": "Pistol", "price": {"cost": 500, "availability": 0}}
    table.do("give_substitute", pending=rifle.id, **lesser)
    assert [item.name for item in table.items(kay)] == ["Rope", "Pistol"]


def test_one_check_on_a_summed_cost_needs_approval(table, kay):
    clip = table.ware("Clip", {"cost": 500, "availability": -1}, stock=3)
    scope = table.ware("Scope", {"cost": 1000, "availability": 1})
    basket = {"character": kay, "wares": [clip, clip, scope]}
    pending = table.do("buy_together", by=table.ann, **basket).created
    event = table.do("approve", pending=pending, faces=[5, 6])
    assert [modifier.value for modifier in event.modifiers] == [1, 1]
    assert [item.name for item in table.items(kay)] == ["Clip", "Clip", "Scope"]
    assert len(table.sheet(kay).big_purchases) == 1
    assert table.refused("buy_together", **basket).code == "sold_out"


def test_a_summed_purchase_is_ordered_like_any_other(table, kay):
    clip = table.ware("Clip", {"cost": 1500, "availability": 0, "progress_level": 6}, stock=2)
    basket = {"character": kay, "wares": [clip, clip]}
    table.do("buy_together", **basket, secret=True, faces=[1])
    table.do("buy_together", **basket, party=True, faces=[1, 1])
    held = table.items(kay) + table.items("party")
    assert [item.secret for item in held] == [True, True, False, False]
    assert len(table.items("party")) == 2


def test_goods_with_no_skill_in_common_need_one_named_and_miss_one_by_one(table, kay):
    price = {"cost": 750, "availability": 0, "fixed_price": True}
    wares = [table.ware(market, {**price, "market": market}) for market in ("shop", "illegal")]
    basket = {"character": kay, "wares": wares}
    assert table.refused("buy_together", **basket).code == "no_skill"
    table.do("buy_together", **basket, options={"skill": "bargain"}, faces=[13])
    assert [miss.choice.order.name for miss in table.pending()] == ["shop", "illegal"]


def test_a_changed_total_comes_back_with_new_odds(table, kay):
    clip = table.ware("Clip", {"cost": 500, "availability": 0})
    shop = table.log[-2].created
    asked = table.do("buy_together", by=table.ann, character=kay, wares=[clip, clip])
    table.do("edit_shop", shop=shop, shift=2)
    assert table.refused("approve", pending=asked.created).code == "price_changed"
    refusal = table.refused("buy_together", character=kay, wares=[clip, clip], quoted=1000)
    assert (refusal.code, "1,100" in refusal.message) == ("price_changed", True)


@pytest.mark.parametrize(
    ("appreciates", "face", "proceeds"),
    [
        *zip([False] * 4, [19, 12, 6, 3], [99, 249, 499, 749], strict=True),
        *zip([True] * 4, [19, 12, 6, 3], [749, 999, 1248, 1498], strict=True),
    ],
)
def test_what_a_sale_fetches(table, kay, appreciates, face, proceeds):
    item = owned(table, kay, 999, appreciates=appreciates)
    assert table.do("sell", character=kay, item=item, faces=[face]).success
    assert table.sheet(kay).proceeds == proceeds
    assert table.refused("sell", character=kay, item=item).code == "not_found"


@pytest.mark.parametrize("face", [1, 19])
def test_sales_add_up_for_one_check_pass_or_fail(table, kay, face):
    for _ in range(2):
        table.do("sell", character=kay, item=owned(table, kay, 4000), faces=[6])
    assert table.do("pocket_cash", character=kay).outcome.startswith("1,500")
    boosted = table.quote("buy", **order(kay), options={"status": "authority"})
    assert "means of 8,500" in notes(boosted)
    assert "means of 7,000" in notes(table.do("buy", **order(kay, 3500), faces=[face]))
    assert table.sheet(kay).proceeds == 0


def test_with_no_buyer_the_seller_keeps_it_and_must_ask_again(table, kay):
    table.do("configure", trusting=True)
    sale = {"by": table.ann, "character": kay, "item": owned(table, kay)}
    assert table.quote("sell", **sale).success.exact == "19/20"
    failed = table.do("sell", **sale, faces=[20])
    assert (failed.success, failed.title) == (False, "Kay tries to sell Car")
    assert table.refused("sell", **sale).code == "too_soon"
    table.do("allow_retries", character=kay)
    sold = table.do("sell", **sale, faces=[1])
    assert (sold.success, sold.title) == (True, "Kay sells Car")


def test_a_sale_waits_for_the_gm_with_its_terms(table, kay):
    table.do("sell", by=table.ann, character=kay, item=owned(table, kay, progress_level=6))
    assert table.pending()[0].text == "Car costs 500 and would fetch 50 to 375."


def test_trivial_goods_are_no_free_source_of_proceeds(table, kay):
    table.do("configure", trusting=True)
    item = owned(table, kay, 20, trivial=True)
    assert table.do("sell", by=table.ann, character=kay, item=item).type == "pending"


def test_an_item_needs_a_cost_to_be_sold(table, kay):
    item = table.do("give_item", holder=kay, name="Letter").created
    assert table.refused("sell", character=kay, item=item).code == "no_price"


def test_the_starter_shops_rifle_is_discounted_as_older_goods(table, kay):
    rifle = {"name": "Rifle", "price": dict(table.system.starter_shop())["Rifle"]}
    assert "Cost 250 against" in notes(table.quote("buy", character=kay, item=rifle))


@pytest.mark.parametrize(
    ("market", "skill"), [("requisition", "Small"), ("corporate", "Corporate")]
)
def test_a_sale_uses_the_business_skill_of_its_market(table, market, skill):
    rook = table.add("Rook", wealth=6, skills={"small_business": 9, "corporate": 14})
    event = table.do("sell", character=rook, item=owned(table, rook, market=market), faces=[5])
    assert event.rolls[0].label.startswith(skill)


@pytest.mark.parametrize(
    ("skill", "faces", "check"),
    [(None, [5], ("Bargain", "1d20")), ("small_business", [5, 1], ("Business", "1d20+1d4"))],
)
def test_a_seller_can_always_bargain_or_name_another_skill(table, skill, faces, check):
    rook = table.add("Rook", wealth=6, skills={"bargain": 12}, broad_skills={"business": 9})
    item = owned(table, rook, fixed_price=True)
    (roll,) = table.do("sell", character=rook, item=item, skill=skill, faces=faces).rolls
    assert (roll.label.split()[0], roll.formula) == check
