import pytest

from tests.support.table import Table
from tests.systems.alternity.goods import notes, order, step
from vttbridge.table.views import view

MONTH = 30 * 24


def test_cost_bands_include_their_limits(table, kay):
    costs = [750, 751, 1500, 1501, 2250, 2251, 3000, 3001, 4500, 4501, 6000]
    assert [step(table, order(kay, cost)) for cost in costs] == [-1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert table.refused("buy", **order(kay, 6001)).code == "out_of_reach"


def test_availability_is_its_own_step(table, kay):
    assert [step(table, order(kay, availability=n)) for n in range(-1, 4)] == [-1, 0, 1, 2, 3]


@pytest.mark.parametrize(
    ("price", "cost"),
    [
        ({"progress_level": 7}, "1,000"),
        ({"progress_level": 5}, "250"),
        ({"progress_level": 5, "full_cost": True}, "1,000"),
        ({"progress_level": 8}, "1,000"),
        ({"progress_level": 3}, "62"),
        ({"progress_level": 0, "cost": 9}, "1"),
    ],
)
def test_older_goods_halve_in_cost(table, kay, price, cost):
    assert f"Cost {cost} against" in notes(
        table.quote("buy", **order(kay, **{"cost": 1000, **price}))
    )


def test_pocket_cash_at_wealth_six(table, kay):
    event = table.do("pocket_cash", by=table.ann, character=kay)
    assert (event.outcome, "$4,500" in notes(event)) == ("1,500 in relative cost", True)
    assert "1,500" not in table.seen(event, table.bob)


def test_the_amount_at_each_level(table):
    amounts = [0, 250, 500, 1_000, 1_500, 2_000, 3_000, 4_500, 6_500, 10_000, 15_000]
    amounts += [1000 * n for n in (20, 30, 45, 65, 100, 150, 200, 300, 450, 650)]
    assert [row.amount for row in table.system.rules().levels] == amounts


@pytest.mark.parametrize(("cost", "steps", "shifted"), [(30, 1, 31), (1, -1, 1)])
def test_a_shift_rounds_down_to_no_less_than_one(table, cost, steps, shifted):
    assert table.system.shifted(table.system.price(cost, 0), steps).cost == shifted


def test_wealth_zero_has_no_check_without_other_means(table):
    kay = table.add("Kay", wealth=0, fame=2, skills={"bargain": 12})
    assert table.refused("buy", **order(kay, 1, trivial=True)).code == "out_of_reach"
    assert step(table, order(kay, 125), status="fame") == 0


def marked(table, **sheet):
    quote = table.quote("buy", **order(table.add("Kay", skills={"bargain": 12}, **sheet)))
    return any(note.mark == "ours" for note in quote.notes)


def test_only_our_own_amounts_are_marked(table):
    assert marked(table, wealth=7)
    assert not marked(table, wealth=6)
    assert not marked(table, wealth=7, amount=4000)
    levels = [{"level": n, "amount": 500 * n} for n in range(21)]
    assert not marked(Table("alternity", rules={"levels": levels}), wealth=7)


def test_a_characters_own_amount_replaces_the_table(table):
    kay = table.add("Kay", wealth=6, authority=8, amount=1000, skills={"bargain": 12})
    assert step(table, order(kay)) == 3
    quote = table.quote("buy", **order(kay), options={"status": "authority"})
    assert "means of 2,500" in notes(quote)


def test_a_level_with_less_than_the_one_below_is_refused(table):
    levels = [{"level": n, "amount": 0 if n == 8 else n} for n in range(21)]
    message = table.refused("configure", rules={"levels": levels}).message
    assert message == "rules.levels[8].amount: Wealth 8 cannot have less than Wealth 7."


@pytest.mark.parametrize(
    ("status", "level", "outcome"), [("authority", 7, "Issued"), ("fame", 8, "Borrowed")]
)
def test_status_raises_wealth_for_an_item_that_is_never_owned(table, kay, status, level, outcome):
    event = table.do("buy", **order(kay, 2000), options={"status": status}, faces=[5])
    assert f"at Wealth {level}" in notes(event)
    assert event.outcome.startswith(outcome)
    assert table.refused("sell", character=kay, item=event.created).code == "not_owned"
    assert table.sheet(kay).wealth == 6


def test_status_must_be_two_above_wealth(table):
    kay = table.add("Kay", wealth=6, fame=7, skills={"bargain": 12})
    assert table.refused("buy", **order(kay), options={"status": "fame"}).code == "status_too_low"


def test_a_trivial_purchase_needs_no_roll_or_skill_and_spends_nothing(table):
    kay = table.add("Kay", wealth=8, proceeds=400, forgone=1, forgone_since=0)
    before = table.sheet(kay)
    event = table.do("buy", **order(kay, 20, name="Clip", trivial=True))
    assert (event.success, event.rolls, table.sheet(kay)) == (True, [], before)
    table.do("refund", seq=event.seq)
    assert table.sheet(kay) == before


def test_trivial_goods_are_still_limited_to_twice_the_buyers_amount(table, kay):
    assert table.do("buy", **order(kay, 6000, trivial=True)).success
    assert table.refused("buy", **order(kay, 6001, trivial=True)).code == "out_of_reach"


def test_scarce_goods_and_greedy_buyers_roll_for_trivial_things(table, kay):
    greedy = table.add("Rook", wealth=6, skills={"bargain": 12}, always_rolls=True)
    for command in (order(kay, 20, 1, trivial=True), order(greedy, 20, trivial=True)):
        assert table.quote("buy", **command).success.value < 1


def test_only_the_gm_is_told_what_could_be_trivial(table, kay):
    event = table.do("buy", **order(kay, 30), faces=[5, 1])
    assert "mark as trivial" in table.seen(event, table.gm)
    assert "mark as trivial" not in table.seen(event, table.ann)
    assert "mark as trivial" not in notes(table.quote("buy", **order(kay, 31)))


def test_expensive_purchases_weigh_on_each_other_for_thirty_days(table, kay):
    table.do("advance_clock", hours=100)
    table.do("buy", **order(kay, 750), faces=[1, 1])
    steps = []
    for earlier in range(6):
        steps.append(step(table, order(kay)))
        table.do("buy", **order(kay), faces=[1, 1] if earlier else [1])
    assert steps == [0, 1, 2, 3, 4, 4]
    assert step(table, order(kay, 750)) == -1
    assert step(table, order(kay), recent=2) == 2
    table.do("advance_clock", hours=MONTH - 1)
    assert step(table, order(kay)) == 4
    table.do("advance_clock", hours=1)
    assert step(table, order(kay)) == 0


def test_onlookers_are_not_told_of_a_recent_secret_purchase(table, kay):
    table.do("buy", **order(kay), secret=True, faces=[1])
    table.do("buy", **order(kay), faces=[1, 1])
    event = table.do("buy", **order(kay), faces=[1, 1])
    owner, onlooker = view(event, table.ann), view(event, table.bob)
    assert [(m.name, m.value) for m in owner.modifiers] == [("Recent purchases", 2)]
    assert [roll.formula for roll in owner.rolls] == ["1d20+1d6"]
    assert onlooker.modifiers is None
    assert [(roll.label, roll.formula) for roll in onlooker.rolls] == [("Control die", "1d20")]


def test_forgone_checks_bar_rolls_pass_or_fail_and_clear_by_whole_months(table, kay):
    table.do("advance_clock", hours=MONTH - 1)
    assert step(table, order(kay), forgo=3) == -3
    table.do("buy", **order(kay), options={"forgo": 3}, faces=[20, 1])
    left = []
    for hours in (1, MONTH - 2, 1, MONTH):
        table.do("advance_clock", hours=hours)
        left.append(table.sheet(kay).forgone)
    assert left == [3, 3, 2, 1]
    assert table.refused("buy", **order(kay, name="Rope")).code == "checks_forgone"
    assert table.refused("clear_forgone", by=table.ann, character=kay).code == "forbidden"
    table.do("clear_forgone", character=kay)
    assert table.do("buy", **order(kay, name="Rope"), faces=[1]).success


def test_being_let_off_one_forgone_check_does_not_restart_the_month(table, kay):
    rook = table.add("Rook", wealth=6, forgone=2)
    table.do("advance_clock", hours=MONTH - 1)
    table.do("clear_forgone", character=rook)
    assert table.sheet(rook).forgone == 1
    table.do("advance_clock", hours=1)
    assert table.sheet(rook).forgone == 0


def test_an_award_stops_at_the_top_level(table, kay):
    table.do("award", to=[kay], amount=99)
    assert table.sheet(kay).wealth == 20


def test_a_refund_returns_proceeds_and_forgone_checks_and_forgets_the_purchase(table):
    kay = table.add("Kay", wealth=6, skills={"bargain": 12}, proceeds=1000)
    before = table.sheet(kay)
    bought = table.do("buy", **order(kay, 2000), options={"forgo": 2}, faces=[1, 1])
    assert table.sheet(kay) != before
    table.do("refund", seq=bought.seq)
    assert table.sheet(kay) == before


def test_a_refund_eases_the_recent_purchase_steps_only_below_their_limit(table, kay):
    bought = [table.do("buy", **order(kay), faces=[1, 1] if n else [1]) for n in range(5)]
    for event, left in zip(bought, [4, 3, 2, 1, 0], strict=True):
        table.do("refund", seq=event.seq)
        assert step(table, order(kay)) == left


def test_a_refund_leaves_another_purchases_forgone_checks_to_clear_on_time(table, kay):
    first = table.do("buy", **order(kay), faces=[1])
    table.do("buy", **order(kay), options={"forgo": 1}, faces=[1])
    table.do("advance_clock", hours=MONTH - 1)
    table.do("refund", seq=first.seq)
    assert table.sheet(kay).forgone == 1
    table.do("advance_clock", hours=1)
    assert table.sheet(kay).forgone == 0


def test_onlookers_get_no_step_or_figure_from_the_sheet(table):
    kay = table.add("Kay", wealth=6, fame=8, broad_skills={"interaction": 12})
    options = {"status": "fame", "sway": "charm"}
    event = table.do("buy", **order(kay, 3000), options=options, faces=[9, 1, 1, 1])
    onlooker = view(event, table.bob)
    assert (len(event.modifiers), onlooker.modifiers, onlooker.notes) == (3, None, None)
