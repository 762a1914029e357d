"""Lists as GMs paste them."""

import msgspec
import pytest

from vttbridge.model.entities import Ware
from vttbridge.spreadsheets import read_loot
from vttbridge.systems import SYSTEMS
from vttbridge.table.steps import finish

WARES = [Ware("w1", "s", "Torch", {"cost": 1}), Ware("w2", "s", "10 Gallon Hat", {"cost": 9})]


def read(text, system="coins", wares=()):
    return finish(read_loot(text, SYSTEMS[system], wares))


def lines(found):
    assert found.problems == []
    return msgspec.to_builtins(found.items)


@pytest.mark.parametrize(
    ("line", "name", "quantity", "cost"),
    [
        ("3 x Torch", "Torch", 3, None),
        ("- 3× Torch", "Torch", 3, None),
        ("2. Torch x3", "Torch", 3, None),
        ("Rope (2)", "Rope", 2, None),
        ("1,200 arrows", "arrows", 1200, None),
        ("Torch\t4", "Torch", 4, None),
        ("2 xebecs", "xebecs", 2, None),
        ("Rope (50 ft)", "Rope (50 ft)", 1, None),
        ("10 foot pole", "10 foot pole", 1, None),
        ("Rope, silk", "Rope, silk", 1, None),
        ("Longsword +1", "Longsword +1", 1, None),
        ("Rope, silk - 10 gp", "Rope, silk", 1, 1000),
        ("3 x Garnet (2 gp 5 sp each)", "Garnet", 3, 250),
        ("Garnet (3), 1,000 gp", "Garnet", 3, 100_000),
    ],
)
def test_a_line(line, name, quantity, cost):
    [item] = read(line).items
    assert (item.name, item.quantity, item.price and item.price["cost"]) == (name, quantity, cost)


def test_a_sheet_pasted_whole_has_groups_money_and_the_shops_wares():
    found = read("Pack:\n5 torches\n10 gallon hat\n\n12 gp 3 sp\n- 4 cp\nOil (0)", wares=WARES)
    assert lines(found) == [
        {"name": "Torch", "ware": "w1", "quantity": 5, "category": "Pack"},
        {"name": "10 Gallon Hat", "ware": "w2", "category": "Pack"},
    ]
    assert found.amount == 1234
    assert found.remarks == ["“Oil” was left out, since there are none."]


def test_one_line_of_several_things():
    found = read("Rope (hemp, 50 ft), 1,000 nails, and 2 x Oil")
    assert [(item.name, item.quantity) for item in found.items] == [
        ("Rope (hemp, 50 ft)", 1),
        ("nails", 1000),
        ("Oil", 2),
    ]


@pytest.mark.parametrize("mark", ["\t", ",", "|"])
def test_a_table_keeps_what_players_may_see(mark):
    rows = [
        ["Weapon", "Qty", "Purchase DC", "Damage", "Weight", "Curse"],
        *[["---"] * 6] * (mark == "|"),
        ["Rifle", "2", "13", "2d8", "8 lb.", "It jams"],
        ["Keepsake", "", "—", "", "", ""],
    ]
    found = read("\n".join(map(mark.join, rows)), "stardrive")
    rifle = {"name": "Rifle", "quantity": 2, "price": {"dc": 13}}
    rifle |= {"details": ({"label": "Damage", "value": "2d8"},)}
    assert lines(found) == [rifle | {"weight": {"amount": 8, "unit": "lb"}}, {"name": "Keepsake"}]
    assert "“Curse” was left out" in found.remarks[0]


def test_what_cannot_be_read_is_named():
    found = read(f"Name\tQty\tDC\nRifle\tsome\t3\nVan\t1\t$20\n{'x' * 101}\t1\t3", "stardrive")
    assert [problem[:6] for problem in found.problems] == ["Line 2", "Line 3", "Line 4"]
    assert "at most 300" in read("Nail\n" * 301).problems[0]
    assert "as an award" in read("Rifle (DC 13)\n$500", "stardrive").remarks[0]
