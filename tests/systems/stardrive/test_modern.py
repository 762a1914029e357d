import pytest

from tests.support.table import modified
from tests.systems.stardrive.galaxy import Galaxy, goods


def modern(wealth, **sheet):
    return Galaxy(wealth, system="d20-modern", **sheet)


def test_limits_at_zero():
    table = modern(0)
    assert table.barred("buy", item=goods(10)) == "broke"
    assert table.barred("buy", item=goods(9), options={"take": 10}) == "broke"
    event = table.act("buy", item=goods(9, common=True), faces=[9])
    assert (event.success, event.hours) == (True, 9)


def test_the_limits_are_a_switch():
    purchase = {"item": goods(20), "options": {"take": 20}}
    assert Galaxy(0).act("buy", **purchase, faces=[1, 1]).outcome == "Bought at no loss"
    assert Galaxy(0, rules={"broke_limits": True}).barred("buy", **purchase) == "broke"


@pytest.mark.parametrize(("face", "found"), [(14, False), (15, True)])
def test_an_on_hand_object_needs_the_gm_and_costs_nothing(face, found):
    table = modern(5, trusting=True)
    asked = table.act("on_hand", name="Rope", dc=10, by=table.ann)
    assert table.do("approve", pending=asked.created, faces=[face]).success == found
    assert (table.wealth, "Rope" in table.held()) == (5, found)


def test_an_on_hand_object_takes_the_gms_modifier_and_is_held_like_a_purchase():
    table = modern(5)
    table.act("on_hand", name="Rope", dc=10, secret=True, ruling=modified(2), faces=[13])
    rope = table.held()["Rope"]
    assert (rope.price.dc, rope.paid, rope.secret) == (10, 0, True)


def test_when_nothing_can_be_on_hand():
    assert modern(5).barred("on_hand", name="Car", dc=11) == "too_dear"
    assert modern(5, outfitting=True).barred("on_hand", name="Rope", dc=5) == "outfitting"
    assert Galaxy(5).barred("on_hand", name="Rope", dc=5) == "not_in_rules"


@pytest.mark.parametrize(
    ("dc", "black_market", "after"),
    [(13, False, 10), (12, False, 9), (16, True, 10), (15, True, 9)],
)
def test_every_sale_is_at_three_less_and_takes_dc_hours(dc, black_market, after):
    table = modern(9)
    ore = table.give("Ore", price={"dc": dc, "commodity": True})
    table.do("advance_clock", hours=0, downtime=dc - 1)
    sale = {"item": ore, "black_market": black_market}
    assert table.barred("sell", **sale, by=table.ann) == "out_of_time"
    assert (table.act("sell", **sale).hours, table.wealth) == (dc, after)


def test_its_own_tables_are_not_marked_as_borrowed():
    assert modern(9).do("convert", dc=9).notes is None
    assert modern(20).act("buy_licence", rating="licensed").notes is None
