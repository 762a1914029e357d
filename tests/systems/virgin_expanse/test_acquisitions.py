from fractions import Fraction

import pytest

from tests.support.table import Table, modified, moves
from tests.systems.virgin_expanse.goods import hull, order, price, target

RARITIES = (
    "ubiquitous abundant plentiful common average scarce rare very_rare extremely_rare near_unique"
)


@pytest.mark.parametrize(
    ("field", "words", "values"),
    [
        ("rarity", RARITIES, [15, 10, 6, 4, 2, 0, -2, -4, -6, -10]),
        (
            "quantity",
            "single squad platoon company battalion brigade regiment",
            [6, 4, 2, 0, -2, -4, -6],
        ),
        ("craftsmanship", "dreadful poor common excellent masterful", [5, 2, 0, -2, -5]),
    ],
)
def test_the_modifier_tables(table, house, field, words, values):
    assert [target(table, order(house, **{field: w})) - 10 for w in words.split()] == values


@pytest.mark.parametrize(
    ("switch", "values"),
    [
        ("penalty_only", [1, -1, -6, -25]),
        ("from_single", [1, -9, -12, -49]),
        ("literal", [25, 15, -6, -25]),
    ],
)
def test_fine_goods_in_bulk(switch, values):
    table = Table("virgin-expanse", rules={"bulk_craft": switch})
    house = table.add("Voss", wealth=0)
    lots = [
        ("single", "masterful"),
        ("squad", "masterful"),
        ("battalion", "excellent"),
        ("brigade", "masterful"),
    ]
    assert [target(table, order(house, quantity=q, craftsmanship=c)) for q, c in lots] == values


@pytest.mark.parametrize(
    ("adjustment", "face", "outcome"),
    [
        (0, 9, "Acquired"),
        (0, 10, "Critical"),
        (0, 11, "Missed by 1"),
        (9, 20, "Fumble"),
        (10, 20, "Critical"),
        (15, 14, "Acquired"),
        (15, 15, "Critical"),
        (-13, 1, "Missed by 4"),
        (-13, 20, "Fumble"),
    ],
)
def test_reading_the_d20(table, house, adjustment, face, outcome):
    event = table.do("buy", **order(house, adjustment=adjustment), faces=[face])
    assert event.outcome.startswith(outcome)
    assert event.success == (outcome in ("Acquired", "Critical")) == bool(table.items(house))
    assert (event.changes, event.notes[0].mark) == ([], "ours")


def test_each_success_is_a_penalty_until_the_cycle_ends(table, house):
    ware = table.ware("Carbines", price())
    table.do("buy", by=table.ann, character=house, ware=ware, faces=[1])
    event = table.do("buy", by=table.bob, character=house, ware=ware, faces=[1])
    assert event.rolls[0].label == "Wealth test against 9"
    table.do("reopen_purchasing")
    assert target(table, order(house)) == 8
    table.do("new_cycle", skip_upkeep=True)
    assert target(table, order(house)) == 10
    assert table.sheet(house).commerce == 12
    assert table.do("new_cycle", skip_upkeep=True).title == "Cycle 3 begins"


@pytest.mark.parametrize(("face", "against"), [(12, 20), (11, 15), (13, 5), (20, 0)])
def test_commerce_is_rolled_with_the_test(table, house, face, against):
    event = table.do("buy", **order(house), options={"commerce": True}, faces=[face, 1])
    assert event.rolls[1].label == f"Wealth test against {against}"
    seen = table.seen(event, table.spectator)
    assert (seen.count("Commerce"), "against" in seen) == (1, False)


def test_commerce_of_zero_cannot_pass(table):
    house = table.add("Voss", wealth=10, commerce=0)
    event = table.do("buy", **order(house), options={"commerce": True}, faces=[1, 1])
    assert event.rolls[1].label == "Wealth test against 5"


def test_a_shift_makes_the_test_harder_and_a_ruling_easier(table, house):
    ware = table.ware("Carbines", price())
    table.do("edit_shop", shop=table.log[-2].created, shift=3)
    event = table.do("buy", character=house, ware=ware, ruling=modified(1), faces=[1])
    assert event.rolls[0].label == "Wealth test against 8"


def test_commerce_needs_the_skill(table):
    house = table.add("Voss", wealth=10)
    assert table.refused("buy", **order(house), options={"commerce": True}).code == "no_skill"


def test_a_quote_with_commerce_matches_every_pair_of_faces(table, house):
    command = {**order(house), "options": {"commerce": True}}
    played = sum(chance for event, chance in table.every_way("buy", **command) if event.success)
    quoted = Fraction(table.quote("buy", **command).success.exact)
    assert quoted == played == Fraction(1 * 20 + 11 * 15 + 7 * 5, 400)


def test_unique_goods_need_the_gms_modifier(table, house):
    assert table.refused("buy", **order(house, rarity="unique")).code == "unique"
    assert target(table, order(house, rarity="unique", unique_modifier=-15)) == -5
    assert target(table, order(house, rarity="unique", unique_modifier=0)) == 10
    assert target(table, {**order(house, rarity="unique"), "ruling": {"waive": True}}) == 0


def component(house, kind, **fields):
    return order(house, quantity="single", component=kind, **fields)


def test_a_components_type_replaces_quantity_and_is_never_multiplied(table, house):
    kinds = ("structure", "power", "etheric", "war")
    fine = [component(house, kind, rarity="rare", craftsmanship="excellent") for kind in kinds]
    assert [target(table, command) for command in fine] == [6, 4, 2, 0]


@pytest.mark.parametrize(("craft", "flaw"), [("poor", "damaged"), ("dreadful", "scrap")])
def test_bad_components_say_so(table, house, craft, flaw):
    table.do("buy", **component(house, "power", craftsmanship=craft), faces=[1])
    assert flaw in table.items(house)[0].summary
    table.do("buy", **order(house, craftsmanship=craft), faces=[1])
    assert flaw not in table.items(house)[1].summary


@pytest.mark.parametrize(("rarity", "against"), [("common", 4), ("near_unique", 0)])
def test_archeotech_is_at_least_extremely_rare(table, house, rarity, against):
    assert target(table, component(house, "structure", rarity=rarity, archeotech=True)) == against


@pytest.mark.parametrize("ship", [{"component": "war"}, {"hull_sp": 40}])
def test_ships_and_components_come_singly(table, house, ship):
    assert "singly" in table.refused("buy", **order(house, quantity="squad", **ship)).message


def hulk(table, holder, sp):
    return table.do("give_item", holder=holder, name="Wreck", detail={"type": "hulk", "sp": sp})


def test_the_new_cruiser(table):
    house = table.add("Voss", wealth=40)
    (spread,) = table.quote("buy", **hull(house, 60)).changes
    assert [(a.amount, a.chance.exact) for a in spread.amounts] == [(-15, "1/2"), (0, "1/2")]
    event = table.do("buy", **hull(house, 60), options={"commerce": False}, faces=[9])
    assert event.rolls[0].label == "Wealth test against 10"
    assert moves(event) == {("Voss", "wealth"): (40, 25)}
    assert table.do("run_upkeep", faces=[20]).rolls[0].label.endswith("against -5")


def test_the_cruiser_from_a_hulk_which_is_used_up(table):
    house = table.add("Voss", wealth=40)
    options = {"hulk": hulk(table, house, 60).created}
    event = table.do("buy", **hull(house, 60), options=options, faces=[9])
    assert event.rolls[0].label == "Wealth test against 25"
    assert moves(event) == {("Voss", "wealth"): (40, 36)}
    assert [(item.name, item.paid) for item in table.items(house)] == [("Cruiser", 4)]
    assert table.refused("buy", **hull(house, 60), options=options).code == "not_found"
    assert table.do("run_upkeep", faces=[1]).rolls[0].label.endswith("against 21")


def test_a_hull_rounds_up_and_ignores_rarity_and_commerce_for_its_loss(table, house):
    command = order(house, rarity="unique", quantity="single", craftsmanship="poor", hull_sp=9)
    event = table.do("buy", **command, options={"commerce": True}, faces=[1, 1])
    assert event.rolls[1].label == "Wealth test against 10"
    assert moves(event) == {("Voss", "wealth"): (10, 7)}


def test_a_hull_needs_the_wealth_and_the_right_hulk(table, house):
    assert table.refused("buy", **hull(house, 44)).code == "cannot_afford"
    options = {"hulk": hulk(table, house, 8).created}
    assert table.refused("buy", **hull(house, 40), options=options).code == "wrong_hulk"
    assert table.refused("buy", **order(house), options=options).code == "bad_request"


def test_a_rescued_hull_still_needs_its_hulk(table, house):
    wreck = hulk(table, house, 8).created
    table.do("buy", **hull(house, 8), options={"hulk": wreck}, faces=[9])
    table.do("remove_item", item=wreck)
    assert "hulk" in table.refused("burn_wealth", pending=table.pending()[0].id).message


def test_a_secret_purchase_hides_its_penalty_from_later_cards(table, house):
    table.do("buy", **order(house, "Poison"), secret=True, faces=[1])
    event = table.do("buy", **order(house), faces=[1])
    assert "Earlier Acquisitions" in table.seen(event, table.ann)
    assert "Earlier Acquisitions" not in table.seen(event, table.spectator)
    assert event.rolls[0].label == "Wealth test against 9"
    assert "against" not in table.seen(event, table.spectator)


def test_a_shopping_list_starts_with_the_likeliest_and_stops_at_a_failure(table, house):
    wares = [table.ware(word, price(word)) for word in ("very_rare", "rare", "common")]
    event = table.do("buy_list", by=table.ann, character=house, wares=wares, faces=[1, 19])
    assert (event.outcome, [item.name for item in table.items(house)]) == (
        "Bought 1 of 3",
        ["common"],
    )


def test_a_list_ranks_a_hull_by_its_whole_penalty(table, house):
    wares = [table.ware(**hull(house, 10)["item"]), table.ware("Guns", price("very_rare"))]
    table.do("buy_list", character=house, wares=wares, faces=[1, 1])
    assert [item.name for item in table.items(house)] == ["Guns", "Cruiser"]


def test_a_modest_dynasty_can_try_for_everything_in_the_starter_shop(table, house):
    targets = {
        name: target(table, {"character": house, "item": {"name": name, "price": goods}})
        for name, goods in table.system.starter_shop()
    }
    assert (targets["Rifle"], targets["Escort frigate"]) == (18, -10)
