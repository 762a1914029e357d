import pytest

from tests.systems.stardrive.galaxy import Galaxy, notes


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ({"dc": 1}, "DC 1 is under $5 (500 guilders)"),
        ({"dc": 8}, "DC 8 is about $70 (7,000 guilders)"),
        ({"dc": 17}, "DC 17 is about $900 (90,000 guilders)"),
        ({"dc": 37}, "DC 37 is about $275,000 (27,500,000 guilders)"),
        ({"dc": 81}, "DC 81 is about $90,000,000,000 (9,000,000,000,000 guilders)"),
        ({"dollars": 0}, "$0 (0 guilders) is DC 2"),
        ({"dollars": 1200}, "$1,200 (120,000 guilders) is DC 18"),
        ({"guilders": 27_501}, "$275.01 (27,501 guilders) is DC 14"),
    ],
)
def test_conversions(asked, answer):
    table = Galaxy(9)
    assert table.quote("convert", by=table.ann, **asked).title == answer


def test_the_cash_table():
    table = Galaxy(9)
    dollars = (5, 12, 20, 30, 40, 55, 70, 90, 120, 150, 200, 275, 350, 500, 650)
    for dc, cash in enumerate(dollars, start=2):
        assert table.quote("convert", dc=dc).title.startswith(f"DC {dc} is about ${cash} ")


def test_a_sum_between_rows_is_given_both_ways():
    table = Galaxy(9)
    assert "As income it is DC 13" in notes(table.do("convert", dollars=300))
    assert "As income it is DC 2." in notes(table.do("convert", dollars=11))
    assert table.refused("convert", dc=3, dollars=3).code == "bad_request"


def test_the_gms_own_cash_table_is_extended_and_not_marked():
    assert Galaxy(9).do("convert", dc=9).notes[0].mark == "ours"
    rows = [{"dc": dc, "dollars": dc} for dc in range(2, 10)]
    event = Galaxy(9, rules={"cash": rows}).do("convert", dc=19)
    assert (event.title, event.notes) == ("DC 19 is about $300 (30,000 guilders)", None)


@pytest.mark.parametrize(
    "rules",
    [
        {"cash": [{"dc": 2 * n, "dollars": 10 + n} for n in range(1, 9)]},
        {"cash": [{"dc": n, "dollars": 5} for n in range(1, 9)]},
        {"cash": [{"dc": n, "dollars": 2**n} for n in range(1, 9)]},
        {"restrictions": [{"rating": "illegal", "licence_dc": 1, "markup": 1, "days": 1}] * 4},
    ],
)
def test_an_unusable_table_is_refused(rules):
    assert Galaxy(9).refused("configure", rules=rules).code == "bad_message"
