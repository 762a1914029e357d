from fractions import Fraction

import pytest

from tests.support.table import Table, modified, moves


@pytest.fixture
def table():
    return Table("solar-blades")


@pytest.fixture
def kay(table):
    return table.add("Kay", owner=table.ann, credits=2, credit_points=6)


def order(character, modifier=0, stake=0, **factors):
    item = {"name": "Fuel", "price": {"modifier": modifier, **factors}}
    return {"character": character, "item": item, "options": {"stake": stake}}


def lose_stake(table, kay, stake=5, **fields):
    table.do("buy", **order(kay, 3, stake), faces=[6], **fields)
    return table.pending()[-1].id


def test_a_new_characters_scores(table):
    sheet = table.sheet(table.add("Rook"))
    assert (sheet.credits, sheet.credit_points, sheet.luck) == (2, 0, 3)


def test_the_books_shopping_trip(table, kay):
    fuel = table.do("buy", **order(kay, 1, 2), faces=[2])
    assert (fuel.success, fuel.rolls[0].total) == (True, 3)
    assert moves(fuel) == {("Kay", "credit_points"): (6, 4)}

    armour = table.do("buy", **order(kay, 3, 4), faces=[5])
    assert (armour.success, armour.rolls[0].total) == (False, 8)
    assert moves(armour) == {("Kay", "credits"): (2, 1), ("Kay", "credit_points"): (4, 0)}
    table.do("decline_luck", by=table.ann, pending=table.pending()[0].id)
    assert [(item.name, item.paid) for item in table.items(kay)] == [("Fuel", 2)]
    assert (table.pending(), table.sheet(kay).credit_points) == ([], 0)


def test_the_flame_throwers_factors_are_named_and_added(table, kay):
    event = table.do("buy", **order(kay, 0, 2, rarity=1, legality=1, seller=1), faces=[1])
    assert [m.name for m in event.modifiers] == ["Rarity", "Legality", "Seller's attitude"]
    assert (event.rolls[0].total, event.success) == (4, True)


@pytest.mark.parametrize(
    ("modifier", "stake", "faces"), [(0, 0, 2), (1, 0, 1), (-2, 0, 4), (3, 4, 3), (0, 6, 6)]
)
def test_quotes_count_the_winning_faces(table, kay, modifier, stake, faces):
    command = order(kay, modifier, stake)
    played = sum(chance for event, chance in table.every_way("buy", **command) if event.success)
    assert Fraction(table.quote("buy", **command).success.exact) == played == Fraction(faces, 6)


def test_a_hopeless_roll_is_refused_and_names_the_stake_needed(table, kay):
    refusal = table.refused("buy", **order(kay, 4, 2))
    assert refusal.code == "out_of_reach"
    assert "at least 3 Credit Points" in refusal.message


@pytest.mark.parametrize("stake", [7, -1, 1.5])
def test_a_stake_is_whole_points_that_are_held(table, kay, stake):
    assert not table.refused("buy", **order(kay, 0, stake)).waivable


def test_failures_add_up_to_zero_and_last_until_the_adventure_ends(table):
    kay = table.add("Kay", credits=3, credit_points=0)
    for left in (2, 1, 0, 0):
        table.do("buy", **order(kay, -1), faces=[6])
        assert table.sheet(kay).credits == left
    table.do("end_adventure")
    assert table.sheet(kay).credits == 3


def test_a_refund_returns_a_lost_credit_unless_it_has_recovered():
    table = Table("solar-blades", rules={"failed_roll_buys": True})
    kay = table.add("Kay", credits=2)
    first, second = (table.do("buy", **order(kay), faces=[6]) for _ in range(2))
    table.do("refund", seq=first.seq)
    assert table.sheet(kay).credits == 1
    table.do("end_adventure")
    table.do("refund", seq=second.seq)
    assert table.sheet(kay).credits == 2


def test_the_house_rule_buys_on_a_plain_failure_only():
    table = Table("solar-blades", rules={"failed_roll_buys": True})
    kay = table.add("Kay", credits=2, credit_points=1)
    plain = table.do("buy", **order(kay), faces=[6])
    assert (plain.success, moves(plain)) == (True, {("Kay", "credits"): (2, 1)})
    assert not table.do("buy", **order(kay, 0, 1), faces=[6]).success
    assert table.refused("buy", **order(kay)).code == "out_of_reach"
    assert len(table.items(kay)) == 1


def test_luck_saves_half_rounded_down_once_and_wears_until_the_adventure_ends(table, kay):
    pending = lose_stake(table, kay)
    assert table.quote("roll_luck", pending=pending).success.exact == "1/2"
    assert table.refused("roll_luck", by=table.bob, pending=pending).code == "not_found"
    event = table.do("roll_luck", by=table.ann, pending=pending, faces=[3])
    assert moves(event) == {("Kay", "credit_points"): (1, 3), ("Kay", "luck"): (3, 2)}
    assert [note.mark for note in event.notes] == ["ours"]
    assert table.refused("roll_luck", by=table.ann, pending=pending).code == "not_found"
    table.do("end_adventure")
    assert table.sheet(kay).luck == 3


def test_luck_takes_the_gms_modifier_and_recovers_to_where_it_began(table):
    kay = table.add("Kay", credits=0, credit_points=20, luck=5)
    for odds in ("2/3", "1/2"):
        pending = lose_stake(table, kay)
        assert table.quote("roll_luck", pending=pending, ruling=modified(1)).success.exact == odds
        table.do("roll_luck", pending=pending, faces=[1])
    table.do("end_adventure")
    assert (table.sheet(kay).luck, table.sheet(kay).credits) == (5, 0)


def test_bad_luck_changes_nothing(table, kay):
    event = table.do("roll_luck", pending=lose_stake(table, kay), faces=[4])
    assert (event.success, moves(event), table.pending()) == (False, {}, [])


@pytest.mark.parametrize(
    ("label", "points"), [("Lucky at the table", 3), ("Unlucky at the table", 1)]
)
def test_only_the_gm_enters_a_luck_outcome(table, kay, label, points):
    pending = lose_stake(table, kay)
    (prompt,) = (prompt for prompt in table.pending()[0].prompts if prompt.label == label)
    answer = {"pending": pending, **prompt.command}
    assert table.refused("enter_luck", by=table.ann, **answer).code == "forbidden"
    event = table.do("enter_luck", **answer)
    assert (table.sheet(kay).credit_points, table.sheet(kay).luck) == (points, 3)
    assert [note.mark for note in event.notes] == ["ruling"]


def test_a_stake_of_one_has_no_half_to_save(table, kay):
    table.do("buy", **order(kay, 0, 1), faces=[6])
    assert table.pending() == []


def test_the_next_purchase_forfeits_the_luck_roll_but_a_refusal_does_not(table, kay):
    lose_stake(table, kay)
    table.refused("buy", **order(kay, 9))
    table.do("buy", **order(table.add("Rook")), faces=[1])
    assert len(table.pending()) == 1
    table.do("buy", **order(kay), faces=[1])
    assert table.pending() == []


def test_a_shopping_list_keeps_every_luck_roll(table, kay):
    wares = [table.ware(name, {"modifier": 0}) for name in ("Rope", "Lamp")]
    table.do("buy_list", character=kay, wares=wares, options={"stake": 2}, faces=[6, 6])
    assert len(table.pending()) == 2


def test_luck_after_a_secret_purchase_is_secret(table, kay):
    event = table.do("roll_luck", pending=lose_stake(table, kay, secret=True), faces=[1])
    assert "Luck Roll" not in table.seen(event, table.bob)
    assert "Luck Roll" in table.seen(event, table.ann)


def test_awards_are_credit_points(table, kay):
    assert moves(table.do("award", to=[kay], amount=4)) == {("Kay", "credit_points"): (6, 10)}


def test_a_shops_shift_and_a_ruling_add_to_the_die(table, kay):
    ware = table.ware("Rope", {"modifier": -1})
    shop = table.log[-2].created
    table.do("edit_shop", shop=shop, shift=1)
    assert table.quote("buy", character=kay, ware=ware, ruling=modified(1)).success.exact == "1/6"


def test_much_of_the_starter_shop_is_in_reach_of_two_credits(table):
    assert sum(price.total < 2 for _, price in table.system.starter_shop()) >= 8
