from fractions import Fraction

import pytest

from tests.support.table import modified
from tests.systems.potestas.realm import Realm
from vttbridge.table.views import view


@pytest.mark.parametrize(
    ("wealth", "must_pass", "faces", "gain"),
    [
        (1, False, [7], 0),
        (1, False, [8], 1),
        (1, False, [12], 2),
        (1, False, [13, 4], 5),
        (1, False, [18, 2, 3], 6),
        (30, False, [12], 1),
        (30, True, [12], 0),
        (16, True, [12], 1),
    ],
)
def test_employment(wealth, must_pass, faces, gain):
    table = Realm(wealth, employed=True, skill=4, rules={"income_must_pass": must_pass})
    table.do("new_season", faces=faces)
    assert table.wealth == wealth + gain


@pytest.mark.parametrize(("returns", "face", "gain"), [(16, 1, 1), (15, 20, 0), (18, 20, 2)])
def test_an_investments_own_value_is_what_must_reach_sixteen(returns, face, gain):
    table = Realm(15)
    table.invest("Mill", returns)
    table.do("new_season", faces=[face])
    assert table.wealth == 15 + gain


def test_work_comes_first_and_each_check_is_against_the_new_wealth():
    table = Realm(employed=True)
    table.invest("Mill", 10)
    table.invest("Inn", 10)
    event = table.do("new_season", faces=[12, 13, 13])
    assert [roll.label for roll in event.rolls] == [
        "Kay, employment: check against 1",
        "Kay, Mill: check against 2",
        "Kay, Inn: check against 3",
    ]
    assert table.wealth == 3


def test_a_season_is_the_gms_and_comes_once():
    table = Realm()
    ware = table.ware("Bow", {"value": 14})
    table.act("buy", ware=ware, by=table.ann, faces=[1])
    assert table.refused("new_season", by=table.ann).code == "forbidden"
    assert table.do("new_season", season=1).title == "Season 1 ends"
    assert table.refused("new_season", season=1).code == "stale"
    assert table.dossier(table.kay).hours == 0
    assert table.act("buy", ware=ware, by=table.ann, faces=[20]).success


def test_a_season_is_ninety_days_and_takes_the_gms_modifier():
    table = Realm(employed=True)
    table.do("new_season", ruling=modified(2), faces=[10])
    assert table.wealth == 2
    assert table.do("advance_clock", hours=0).outcome == "Day 91, 00:00"


def test_selling_an_investment_ends_its_income():
    table = Realm(20)
    table.act("sell", item=table.invest("Mill", 20, price={"value": 20}))
    assert table.do("new_season").rolls is None


def test_the_partys_investment_pays_its_collector():
    table = Realm(20)
    mill = {"holder": "party", "name": "Mill", "detail": {"type": "investment", "returns": 16}}
    assert table.refused("give_item", **mill).code == "no_collector"
    mill["detail"]["collector"] = table.kay
    table.do("give_item", **mill)
    table.do("new_season", faces=[1])
    assert table.wealth == 21
    table.act("remove_character")
    assert table.do("new_season").notes[-1].text == "Nobody collects from Mill."


def test_a_season_keeps_secrets():
    table = Realm()
    table.invest("Smuggling ring", 20, secret=True)
    table.add("Spy", visibility="gm", wealth=1, employed=True, skill=2)
    event = table.do("new_season", faces=[8, 3, 1])
    assert "Smuggling" in table.seen(event, table.ann)
    seen = table.seen(event, table.bob)
    assert ("Smuggling" in seen, "Spy" in seen, '"dice"' in seen) == (False, False, False)


def test_onlookers_see_an_investments_modifiers_but_not_the_skill_at_work():
    table = Realm(employed=True, skill=4)
    table.invest("Mill", 12)
    event = table.do("new_season", faces=[1, 1])
    onlooker = view(event, table.bob)
    assert [modifier.value for modifier in event.modifiers] == [4, 12, -10]
    assert [modifier.value for modifier in onlooker.modifiers] == [12, -10]
    assert [roll.formula for roll in onlooker.rolls] == ["1d20", "1d20+2"]


def test_a_player_sees_the_odds_of_income_but_cannot_take_it():
    table = Realm(trusting=True, employed=True)
    (spread,) = table.quote("collect_income", character=table.kay, by=table.ann).changes
    chances = {a.amount: Fraction(a.chance.exact) for a in spread.amounts}
    assert (chances[0], chances[1], chances[7]) == (
        Fraction(11, 20),
        Fraction(1, 5),
        Fraction(1, 30),
    )
    assert table.act("collect_income", by=table.ann).type == "pending"
    assert Realm().barred("collect_income") == "no_income"
