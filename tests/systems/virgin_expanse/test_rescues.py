import pytest

from tests.support.table import moves
from tests.systems.virgin_expanse.goods import hull, order, price, target


def miss(table, house, face, **fields):
    assert not table.do("buy", **order(house), faces=[face], **fields).success
    return table.pending()[-1]


def test_a_narrow_miss_offers_both_rescues_and_any_owner_can_answer(table, house):
    pending = miss(table, house, 12)
    labels = ["Burn 1 Wealth", "Take -10 for a cycle", "Go without"]
    assert [prompt.label for prompt in pending.prompts] == labels
    event = table.do("take_strain", by=table.bob, pending=pending.id)
    assert (event.success, moves(event), len(table.items(house))) == (True, {}, 1)
    assert target(table, order(house)) == 10 - 10 - 1
    assert table.refused("burn_wealth", by=table.ann, pending=pending.id).code == "not_found"


@pytest.mark.parametrize(("face", "burned"), [(12, 1), (15, 1), (16, 2)])
def test_burning_covers_five_points_each_and_purchasing_goes_on(table, house, face, burned):
    event = table.do("burn_wealth", by=table.ann, pending=miss(table, house, face).id)
    assert moves(event) == {("Voss", "wealth"): (10, 10 - burned)}
    assert table.items(house)[0].paid == burned
    assert target(table, order(house)) == 10 - burned - 1


def test_strain_covers_at_most_three_points(table, house):
    assert table.refused("take_strain", pending=miss(table, house, 14).id).code == "not_narrow"


@pytest.mark.parametrize(
    ("wealth", "short", "rescues"),
    [(0, 3, ["take_strain"]), (1, 4, ["burn_wealth"]), (1, 3, ["burn_wealth", "take_strain"])],
)
@pytest.mark.parametrize("upkeep", [False, True])
def test_the_last_point_of_wealth_or_a_miss_by_three_is_enough(
    table, wealth, short, rescues, upkeep
):
    goods = order(table.add("Voss", wealth=wealth))
    if upkeep:
        table.do("give_item", holder=goods["character"], **goods["item"])
        table.do("run_upkeep", faces=[wealth + short])
    else:
        table.do("buy", **goods, faces=[wealth + short])
    (pending,) = table.pending()
    assert [prompt.command["type"] for prompt in pending.prompts] == [*rescues, "accept_failure"]
    assert table.do(rescues[-1], pending=pending.id).success


def test_reopening_for_one_dynasty_leaves_anothers_miss_as_it_is(table, house):
    rival = table.add("Rival", wealth=10)
    pending = miss(table, rival, 12)
    table.do("reopen_purchasing", character=house)
    assert (table.pending(), table.sheet(rival).stopped) == ([pending], True)


def test_a_failure_ends_purchasing_until_the_gm_reopens_it(table, house):
    pending = miss(table, house, 12)
    assert table.refused("buy", **order(house)).code == "choice_pending"
    table.do("accept_failure", by=table.ann, pending=pending.id)
    assert table.refused("buy", **order(house)).code == "purchasing_ended"
    assert table.refused("reopen_purchasing", by=table.ann).code == "forbidden"
    table.do("reopen_purchasing", character=house)
    assert table.do("buy", **order(house), faces=[1]).success


def test_no_rescue_is_offered_that_cannot_be_paid(table, house):
    table.do("buy", **hull(house, 36), faces=[1])
    assert table.pending() == []


def test_a_burn_must_leave_enough_for_the_hull(table, house):
    table.do("buy", **hull(house, 16), faces=[8])
    pending = table.pending()[0].id
    table.do("edit_sheet", character=house, sheet={"wealth": 5})
    assert table.refused("burn_wealth", pending=pending).code == "cannot_afford"
    table.do("award", to=[house], amount=1)
    assert moves(table.do("burn_wealth", pending=pending)) == {("Voss", "wealth"): (6, 0)}


def test_a_rescue_cannot_buy_what_has_sold_out(table, house):
    ware = table.ware("Relic", price(), stock=1)
    table.do("buy", character=house, ware=ware, faces=[12])
    table.do("buy", character=table.add("Rival", wealth=10), ware=ware, faces=[1])
    assert table.refused("burn_wealth", pending=table.pending()[0].id).code == "sold_out"


def test_a_rescue_keeps_a_purchase_secret(table, house):
    event = table.do("burn_wealth", pending=miss(table, house, 12, secret=True).id)
    assert "Carbines" not in table.seen(event, table.spectator)
    assert table.items(house)[0].secret


@pytest.mark.parametrize(
    ("before", "label", "after"),
    [(10, "It was dealt with", 10), (10, "Lose 1 Wealth", 9), (1, "Lose 1 Wealth", 0)],
)
def test_a_fumble_has_no_rescue_and_the_gm_settles_its_mishap(table, before, label, after):
    house = table.add("Voss", owner=table.ann, wealth=before)
    pending = miss(table, house, 20)
    assert table.refused("burn_wealth", pending=pending.id).code == "not_found"
    assert table.refused("buy", **order(house)).code == "purchasing_ended"
    (prompt,) = (prompt for prompt in pending.prompts if prompt.label == label)
    answer = {"pending": pending.id, **prompt.command}
    assert table.refused("settle_mishap", by=table.ann, **answer).code == "forbidden"
    table.do("settle_mishap", **answer)
    assert table.sheet(house).wealth == after


def test_an_open_mishap_applies_when_the_cycle_ends(table, house):
    miss(table, house, 20)
    assert moves(table.do("new_cycle", skip_upkeep=True)) == {("Voss", "wealth"): (10, 9)}
    assert table.pending() == []


def test_a_refund_lifts_its_own_penalty_and_strain(table, house):
    rescued = table.do("take_strain", pending=miss(table, house, 11).id)
    table.do("buy", **order(house), faces=[1])
    assert target(table, order(house)) == 10 - 5 - 2
    table.do("refund", seq=rescued.seq)
    assert target(table, order(house)) == 10 - 1


@pytest.mark.parametrize("earlier", [0, 1])
def test_a_refund_leaves_only_the_penalties_of_other_purchases(table, house, earlier):
    table.do("run_upkeep")
    for face in (11, 5)[: earlier + 1]:
        rescued = table.do("take_strain", pending=miss(table, house, face).id)
    table.do("refund", seq=rescued.seq)
    assert target(table, order(house)) == 10 - earlier * (5 + 1)
    table.do("new_cycle")
    assert target(table, order(house)) == 10 - earlier * 5


def test_a_refund_in_the_next_cycle_lifts_only_the_strain_that_carried_over(table, house):
    table.do("run_upkeep")
    rescued = table.do("take_strain", pending=miss(table, house, 11).id)
    table.do("new_cycle")
    table.do("buy", **order(house), faces=[1])
    assert target(table, order(house)) == 10 - 5 - 1
    table.do("refund", seq=rescued.seq)
    assert target(table, order(house)) == 10 - 1


def test_allowing_retries_lets_a_dynasty_buy_again(table, house):
    miss(table, house, 12)
    table.do("allow_retries", character=house)
    assert table.do("buy", **order(house), faces=[1]).success


def test_a_rescued_hulk_says_its_whole_cost(table):
    house = table.add("Voss", wealth=20)
    hulk = table.do("give_item", holder=house, name="Wreck", detail={"type": "hulk", "sp": 60})
    rebuild = {**hull(house, 60), "options": {"hulk": hulk.created}}
    table.do("buy", **rebuild, faces=[target(table, rebuild) + 1])
    event = table.do("burn_wealth", pending=table.pending()[0].id)
    assert (event.outcome, moves(event)) == (
        "Acquired for 5 Wealth",
        {("Voss", "wealth"): (20, 15)},
    )


def test_a_ware_that_was_hidden_since_the_miss_cannot_be_rescued(table, house):
    ware = table.ware("Carbines", price())
    table.do("buy", by=table.ann, character=house, ware=ware, faces=[12])
    table.do("edit_ware", ware=ware, hidden=True)
    rescue = table.refused("burn_wealth", by=table.ann, pending=table.pending()[0].id)
    assert rescue.code == "not_found"
