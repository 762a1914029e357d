import pytest

from tests.support.table import modified, moves
from tests.systems.stardrive.galaxy import Galaxy, goods, notes
from vttbridge.table.views import view


def test_starting_wealth_adds_up_and_leaves_the_character_outfitting():
    table = Galaxy(0)
    event = table.do(
        "roll_character",
        name="Lee",
        occupation="heir",
        culture_bonus=2,
        traits={"windfall": 2, "profession_ranks": 5},
        faces=[3, 4],
    )
    sheet = table.sheet(event.character)
    assert (sheet.wealth, sheet.reputation, sheet.outfitting) == (7 + 6 + 2 + 6 + 1, 1, True)
    table.do("advance_clock", hours=0)
    table.do("begin_play")
    assert not table.sheet(event.character).outfitting
    assert table.refused("begin_play").code == "bad_request"


@pytest.mark.parametrize(
    ("fields", "wealth"),
    [
        ({}, 2),
        ({"occupation": "heir", "occupation_bonus": 3}, 5),
        ({"traits": {"profession_ranks": 1}}, 3),
        ({"ruling": modified(2)}, 4),
        ({"culture_bonus": -5}, 0),
    ],
)
def test_starting_wealth_from_two_ones(fields, wealth):
    table = Galaxy(0)
    lee = table.do("roll_character", name="Lee", faces=[1, 1], **fields).character
    assert table.sheet(lee).wealth == wealth


@pytest.mark.parametrize("claim", [{"occupation_bonus": 1}, {"culture_bonus": 1}])
def test_a_players_own_starting_bonus_waits_for_the_gm_at_any_table(claim):
    table = Galaxy(0, trusting=True)
    assert table.do("roll_character", name="Lee", by=table.bob, **claim).type == "pending"


@pytest.mark.parametrize(
    ("occupation", "bonus"), [("rural", 1), ("drifter", 2), ("academic", 3), ("doctor", 4)]
)
def test_a_player_rolls_starting_wealth_only_once_approved(occupation, bonus):
    table = Galaxy(0)
    asked = table.do("roll_character", name="Lee", occupation=occupation, by=table.bob)
    lee = table.do("approve", pending=asked.created, faces=[1, 1]).character
    assert (table.sheet(lee).wealth, table.character(lee).owners) == (2 + bonus, (table.bob.id,))


@pytest.mark.parametrize(
    ("system", "face", "gain"),
    [
        *[("stardrive", *row) for row in ((2, 0), (3, 1), (8, 1), (12, 1), (13, 2), (18, 3))],
        *[("d20-modern", *row) for row in ((2, 2), (3, 3), (8, 4), (13, 5))],
    ],
)
def test_a_new_level(system, face, gain):
    table = Galaxy(10, system=system, profession_ranks=6, wisdom=1)
    table.do("level_up", faces=[face])
    assert (table.wealth, table.sheet(table.kay).level) == (10 + gain, 2)


@pytest.mark.parametrize(("ranks", "gain"), [(0, 0), (1, 1), (5, 1), (20, 4), (21, 5), (26, 5)])
def test_in_d20_modern_ranks_gain_wealth_even_on_a_miss(ranks, gain):
    table = Galaxy(50, system="d20-modern", profession_ranks=ranks)
    table.do("level_up", faces=[1])
    assert table.wealth == 50 + gain


def test_the_gm_can_level_one_character_with_a_modifier():
    table = Galaxy(10)
    lee = table.add("Lee", wealth=10)
    event = table.do("level_up", characters=[lee], ruling=modified(2), faces=[8])
    assert (event.character, moves(event)) == (lee, {("Lee", "wealth"): (10, 11)})


def test_the_party_levels_once_and_only_by_the_gm():
    table = Galaxy(10, wisdom=2, profession_bonus=9)
    table.add("Spy", visibility="private", wealth=1)
    table.add("Villain", visibility="gm", wealth=1)
    assert table.refused("level_up", by=table.ann).code == "forbidden"
    event = table.do("level_up", level=2, faces=[7, 11])
    assert moves(event) == {("Spy", "wealth"): (1, 3)}
    assert "Spy" not in table.seen(event, table.spectator)
    assert table.refused("level_up", level=2).code == "nobody"


def test_an_award_of_four_gives_four_heroes_one_each():
    table = Galaxy(3)
    party = [table.kay, *(table.add(name, wealth=3) for name in "ABC")]
    assert list(moves(table.do("award", to=party, amount=4)).values()) == [(3, 4)] * 4


@pytest.mark.parametrize(
    ("price", "fields", "faces", "after"),
    [
        ({"dc": 26}, {}, [1], 11),
        ({"dc": 26}, {}, [6], 16),
        ({"dc": 12}, {}, [], 9),
        ({"dc": 12, "commodity": True}, {}, [], 10),
        ({"dc": 15}, {"new": True}, [], 11),
        ({"dc": 15}, {"adjustment": -3}, [], 9),
    ],
)
def test_a_sale_gains_what_a_purchase_would_lose(price, fields, faces, after):
    table = Galaxy(9)
    item = table.give("Goods", price=price)
    event = table.act("sell", item=item, faces=faces, **fields)
    assert (table.wealth, event.hours) == (after, 0)
    assert table.barred("sell", item=item) == "not_found"


def test_a_profitable_resale_shows_the_gm_both_sides():
    table = Galaxy(1)
    gem = table.act("buy", item=goods(21, "Gem"), options={"take": 20}, faces=[6, 6]).created
    table.act("sell", item=gem, by=table.ann)
    assert table.wealth == 0
    assert table.pending()[0].text == "Gem cost 1 Wealth, and would return 2d6+1 Wealth."


@pytest.mark.parametrize(
    ("claim", "waits"),
    [({}, False), ({"new": True}, True), ({"adjustment": 1}, True), ({"black_market": True}, True)],
)
def test_a_trusting_table_still_asks_the_gm_about_claims(claim, waits):
    table = Galaxy(9, trusting=True)
    table.act("sell", item=table.give("Gem", price={"dc": 15}), by=table.ann, **claim)
    assert bool(table.pending()) == waits


def test_what_cannot_be_sold_lawfully():
    table = Galaxy(9)
    loot = table.give("Loot", price={"dc": 13}, stolen=True)
    gun = table.give("Gun", price={"dc": 9, "restriction": "licensed"})
    assert table.barred("sell", item=loot) == "stolen"
    assert table.barred("sell", item=gun) == "no_licence"
    assert table.barred("sell", item=table.give("Rock")) == "no_price"
    assert table.barred("sell", item=table.stick(3, price={"dc": 9})) == "not_for_sale"
    assert table.act("sell", item=loot, black_market=True).outcome == "Sold for +1 Wealth"


def test_a_contract_pays_a_tenth_of_the_profit_and_expenses():
    table = Galaxy(20, trusting=True)
    asked = table.act("settle_contract", bought_at=40, sold_at=41, expenses=2499, by=table.ann)
    event = table.do("approve", pending=asked.created)
    assert "is $27,499. " in notes(event)
    assert "sale value is 28" in notes(event)
    assert table.wealth == 22
    assert table.barred("settle_contract", bought_at=41, sold_at=40) == "no_profit"
    # A tenth of $40 is under the table's lowest sum.
    assert table.barred("settle_contract", bought_at=5, sold_at=8) == "no_profit"


def test_a_fare_is_priced_by_the_gm():
    table = Galaxy(9, trusting=True)
    asked = table.act("sell_service", name="passage", value=15, by=table.ann)
    assert table.wealth == 9
    table.do("approve", pending=asked.created)
    assert table.wealth == 11


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("sell_service", {"name": "passage", "value": 2}),
        ("settle_contract", {"bought_at": 9, "sold_at": 5, "expenses": 5}),
    ],
)
def test_the_least_income_can_go_into_a_stick_and_takes_the_gms_modifier(kind, fields):
    table = Galaxy(9)
    event = table.act(kind, **fields, stick=table.stick(2), ruling=modified(1))
    assert (event.success, moves(event)) == (True, {("Stick", "balance"): (2, 3)})


def test_windfall_adds_to_profession_checks():
    table = Galaxy(10, profession_ranks=1, windfall=2)
    assert table.do("level_up", faces=[7]).rolls[0].total == 10
    assert table.wealth == 11


def test_what_an_item_cost_follows_it_to_its_next_seller():
    table = Galaxy(9)
    lee = table.add("Lee", owner=table.bob, wealth=0)
    rifle = table.act("buy", item=goods(13), faces=[4]).created
    table.act("transfer_item", item=rifle, to=lee)
    table.do("sell", character=lee, item=rifle, by=table.bob)
    assert table.pending()[0].text == "Rifle cost 1 Wealth, and would return 1 Wealth."


@pytest.mark.parametrize(
    ("kind", "fields", "faces"),
    [("level_up", {}, [1]), ("buy_licence", {"rating": "licensed", "hurry": True}, [20, 1])],
)
def test_onlookers_see_a_skill_checks_die_but_not_the_skill(kind, fields, faces):
    table = Galaxy(10, wisdom=3, business=3)
    event = (table.do if kind == "level_up" else table.act)(kind, **fields, faces=faces)
    onlooker = view(event, table.bob)
    assert event.rolls[0].formula == "1d20+3"
    assert [roll.formula for roll in onlooker.rolls] == ["1d20"]
    assert 3 not in [modifier.value for modifier in onlooker.modifiers or ()]
