"""A file is read in a process of its own, which is ended if it takes too much."""

import multiprocessing
import threading

import pytest

from tests.spreadsheets.files import nested_workbook, ods, read, xlsx
from tests.support.examples import example_of
from vttbridge.spreadsheets import isolated, read_isolated
from vttbridge.systems import SYSTEMS

ROWS = [["name", "dc"], ["Axe", 3]]
GREEDY = {
    "nested tags": nested_workbook,
    "a far-off cell": lambda: xlsx({"XFD1048576": 1}, Shop=ROWS),
    "a wide and long sheet": lambda: xlsx({"ZZ30000": 1}, Shop=ROWS),
    "a repeated row": lambda: ods(ROWS, last_repeats=10**9),
    "repeated text": lambda: ods([*ROWS, ["a" * 30_000]], last_repeats=50_000),
}


def problem(data, *more):
    [only] = read_isolated(data, "shop", SYSTEMS["stardrive"], *more).problems
    assert multiprocessing.active_children() == []
    return only


@pytest.mark.parametrize("make", GREEDY.values(), ids=list(GREEDY))
def test_a_workbook_that_would_fill_the_memory(make):
    assert "too much memory or time" in problem(make())


def test_a_reader_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(isolated, "MAX_SECONDS", 0)
    assert "too much memory or time" in problem(xlsx(Shop=ROWS))


def test_a_reader_that_nobody_waits_for_is_ended():
    cancelled = threading.Event()
    cancelled.set()
    assert problem(xlsx(Shop=ROWS), cancelled)


def test_the_largest_shop_fits():
    rows = [["name", "dc", "note", "weight"]]
    rows += [[f"{n:0100}", n % 40, f"{n:0500}", n] for n in range(10_000)]
    shop = read_isolated(xlsx(Shop=rows), "shop", SYSTEMS["stardrive"])
    assert (len(shop.listings), shop.problems) == (10_000, [])
    assert shop.listings[-1].weight.amount == 9_999


@pytest.mark.parametrize("name", ["alternity", "virgin-expanse", "coins", "rogue-trader"])
def test_prices_come_back_as_they_were_read(name):
    system, price = SYSTEMS[name], example_of(name).price
    text = f"name,{','.join(price)}\nAxe,{','.join(map(str, price.values()))}"
    shop = read_isolated(text.encode(), "shop", system)
    assert shop.listings
    assert shop == read(text, system.id)
