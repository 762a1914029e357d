import pytest

from tests.systems.potestas.realm import Realm, goods


@pytest.mark.parametrize(
    ("asked", "answer", "ours"),
    [
        ({"value": 23}, "Value 23 is about 75P", False),
        ({"value": 36}, "Value 36 is about 7,500P", False),
        ({"value": 10}, "Value 10 is about 0.75P", False),
        ({"value": 24}, "Value 24 is about 100P", True),
        ({"money": 7500}, "7,500P is Value 36", False),
        ({"money": 4.6}, "4.6P is Value 16", True),
        ({"money": 75}, "75P is Value 23", False),
    ],
)
def test_money(asked, answer, ours):
    table = Realm()
    quote = table.quote("convert", by=table.ann, **asked)
    assert (quote.title, any(note.mark == "ours" for note in quote.notes)) == (answer, ours)


def test_the_money_table():
    table = Realm()
    for value, money in enumerate((1, 1.5, 2, 3, 4.5, 6, 9, 12, 18, 25, 35, 50, 75), start=11):
        assert table.quote("convert", value=value).title == f"Value {value} is about {money}P"


def test_a_conversion_goes_one_way():
    assert Realm().refused("convert").code == "bad_request"


@pytest.mark.parametrize(
    ("least", "most", "label"),
    [
        (-9, -9, "Impoverished"),
        (-8, -5, "Struggling"),
        (-4, 1, "Middle class"),
        (2, 6, "Affluent"),
        (7, 11, "Wealthy"),
        (12, 21, "Rich"),
        (22, 99, "Very rich"),
    ],
)
def test_financial_position(least, most, label):
    for table in (Realm(least), Realm(most)):
        assert table.character(table.kay).condition == label


def test_the_gms_own_tables_apply_and_are_not_marked():
    table = Realm(
        rules={
            "gaps": [{"gap": 1, "points": 3}],
            "positions": [{"wealth": 0, "label": "Yeoman"}],
            "money": [{"value": n, "money": n} for n in range(1, 14)],
        }
    )
    event = table.act("buy", item=goods(12), faces=[20])
    assert (table.wealth, event.notes, table.character(table.kay).condition) == (-2, None, "Yeoman")
    event = table.do("convert", value=15)
    assert (event.title, event.notes) == ("Value 15 is about 200P", None)


@pytest.mark.parametrize(
    "rules",
    [
        {"gaps": [{"gap": 5}, {"gap": 5}]},
        {"positions": [{"wealth": 5, "label": "A"}, {"wealth": 0, "label": "B"}]},
        {"money": [{"value": 2 * n, "money": n} for n in range(1, 14)]},
        {"money": [{"value": n, "money": 2**n} for n in range(1, 14)]},
    ],
)
def test_an_unusable_table_is_refused(rules):
    assert Realm().refused("configure", rules=rules).code == "bad_message"
