"""The odds of lists and of whole parties, against every way that their dice can really fall."""

from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from tests.support.examples import example_of
from tests.support.table import Table, moves, notes
from vttbridge.systems import SYSTEMS

SCARCE = {"rarity": "scarce", "quantity": "company", "craftsmanship": "common"}


def exact(ways):
    return {way.amount: Fraction(way.chance.exact) for way in ways}


def check_against_the_dice(table, kind, **fields):
    quote = table.quote(kind, **fields)
    hours, changes, bought = Counter(), defaultdict(Counter), Counter()
    everything = 0
    for event, chance in table.every_way(kind, **fields):
        hours[event.hours] += chance
        everything += chance * bool(event.success)
        for score, (before, after) in moves(event).items():
            changes[score][after - before] += chance
        for patch in event.patches or ():
            if patch.kind == "item" and not patch.before:
                bought[patch.after.name] += chance
    assert exact(quote.hours) == hours
    assert {
        (s.name, s.field): {n: p for n, p in exact(s.amounts).items() if n} for s in quote.changes
    } == changes
    if quote.lines:
        assert Fraction(quote.success.exact) == everything
        quoted = Counter()
        for line in quote.lines:
            quoted[line.name] += Fraction(line.success.exact)
        assert +quoted == bought
    return quote


@pytest.mark.parametrize(
    ("system", "sheet", "prices"),
    [
        ("stardrive", {"wealth": 2}, [{"dc": 13}, {"dc": 4}]),
        ("potestas", {"wealth": 1}, [{"value": 12}, {"value": 13}]),
        ("virgin-expanse", {"wealth": 12}, [SCARCE, SCARCE]),
        ("solar-blades", {"credits": 3}, [{"modifier": 1}, {"modifier": 2}, {"modifier": 0}]),
        ("burning-wheel", {"resources": 2}, [{"obstacle": 1}, {"obstacle": 2}]),
        ("coins", {"gp": 2}, [{"cost": 150}, {"cost": 60}, {"cost": 50}]),
    ],
)
def test_a_list(system, sheet, prices):
    table = Table(system)
    kay = table.add("Kay", owner=table.ann, **sheet)
    wares = [table.ware(f"Ware {n}", price) for n, price in enumerate(prices)]
    check_against_the_dice(table, "buy_list", by=table.ann, character=kay, wares=wares)


@pytest.mark.parametrize(("stock", "downtime"), [(1, None), (None, None), (None, 20)])
def test_a_ware_twice_over_meets_its_own_stock_bar_and_hours(stock, downtime):
    table = Table("stardrive")
    kay = table.add("Kay", owner=table.ann, wealth=5)
    table.do("advance_clock", hours=1, downtime=downtime)
    wares = [table.ware("Rifle", {"dc": 13}, stock=stock)] * 2
    quote = check_against_the_dice(table, "buy_list", by=table.ann, character=kay, wares=wares)
    assert quote.lines[1].skipped.exact == ("7/20" if stock is downtime is None else "1")


def test_a_line_that_is_refused_is_skipped_and_says_why():
    table = Table("stardrive")
    kay = table.add("Kay", owner=table.ann, wealth=20)
    gun = table.ware("Gun", {"dc": 9, "restriction": "licensed"})
    order = {"by": table.ann, "character": kay, "wares": [gun, table.ware("Rope", {"dc": 2})]}
    first, second = table.quote("buy_list", **order).lines
    assert (first.skipped.exact, second.skipped, second.success.exact) == ("1", None, "1")
    assert "licence" in first.why
    assert "Gun: Skipped" in notes(table.do("buy_list", **order))
    only = {**order, "wares": [gun]}
    assert table.quote("buy_list", **only) == table.refused("buy_list", **only)


def test_a_season_and_upkeep():
    table = Table("potestas", rules={"gaps": [{"gap": 5, "points": 1}, {"gap": 9, "points": 3}]})
    mill = {"type": "investment", "returns": 16}
    table.do(
        "give_item", holder=table.add("Kay", wealth=3, employed=True), name="Mill", detail=mill
    )
    check_against_the_dice(table, "new_season")
    table = Table("solar-blades")
    for name in "ABC":
        table.add(name, credit_points=4)
    check_against_the_dice(table, "start_adventure")


@pytest.mark.parametrize("system", [s for s in SYSTEMS if SYSTEMS[s].starter_shop()])
def test_a_list_of_twenty_has_odds(system):
    table, example = Table(system), example_of(system)
    kay = table.add("Kay", **example.sheet)
    wares = [table.ware(f"Ware {n}", example.price) for n in range(20)]
    assert len(table.quote("buy_list", character=kay, wares=wares).lines) == 20
