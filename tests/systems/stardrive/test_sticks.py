import pytest

from tests.support.table import moves
from tests.systems.stardrive.galaxy import Galaxy, goods


def test_the_life_of_a_stick():
    table = Galaxy(15)
    asked = table.act("issue_stick", bonus=10, by=table.ann)
    stick = table.do("approve", pending=asked.created).created
    assert table.wealth == 13
    for dc in (20, 18, 16, 14):
        assert table.act("buy", item=goods(dc), options={"stick": stick}).rolls == []
    assert not table.act("buy", item=goods(14), options={"stick": stick}).success
    assert (table.held()["Cred stick"].balance, table.wealth) == (3, 13)
    assert table.barred("deposit_stick", stick=stick, by=table.ann) == "no_gain"
    deposit = table.act("deposit_stick", stick=stick, ruling={"waive": True})
    assert deposit.outcome == "Deposited for no gain"
    assert "Cred stick" not in table.held()


@pytest.mark.parametrize(("wealth", "bonus", "code"), [(0, 0, "broke"), (5, 15, "too_dear")])
def test_a_stick_must_be_within_reach(wealth, bonus, code):
    assert Galaxy(wealth).barred("issue_stick", bonus=bonus) == code


@pytest.mark.parametrize(("wealth", "warned"), [(6, True), (7, False)])
def test_the_gm_is_told_if_a_stick_may_cost_more_than_the_buyer_has(wealth, warned):
    """DC 18 loses 1d6 + 1."""
    table = Galaxy(wealth)
    table.act("issue_stick", bonus=7, by=table.ann)
    assert ("Wealth to lose" in table.pending()[0].text) == warned


def test_a_deposit_that_gains_waits_for_the_gm():
    table = Galaxy(2)
    stick = table.act("issue_stick", bonus=11, faces=[1, 1]).created
    table.act("deposit_stick", stick=stick, by=table.ann)
    assert table.pending()[0].text == "Cred stick cost 2 Wealth, and would return 1d6 Wealth."


def test_an_empty_stick_returns_nothing_even_to_the_penniless():
    table = Galaxy(0)
    assert (table.act("deposit_stick", stick=table.stick(0)).success, table.wealth) == (True, 0)


def test_a_stick_neither_takes_twenty_nor_gets_help():
    table = Galaxy(9)
    stick, lee = table.stick(5), table.add("Lee", wealth=9)
    paying = {"item": goods(17), "options": {"stick": stick}}
    assert table.barred("buy", **paying, helpers=[lee]) == "no_aid"
    assert table.refused("buy", character=lee, **paying).code == "forbidden"
    paying["options"]["take"] = 20
    assert table.barred("buy", **paying) == "stick_takes_ten"
    assert (
        table.barred("buy", item=goods(5), options={"stick": table.give("Rock")}) == "bad_request"
    )


def test_a_stick_takes_sales_and_awards_but_not_levels():
    table = Galaxy(12)
    stick, gem = table.stick(0), table.give("Gem", price={"dc": 19})
    asked = table.act("sell", item=gem, stick=stick, by=table.ann)
    assert "into a cred stick" in table.pending()[0].text
    event = table.do("approve", pending=asked.created, faces=[2, 2])
    assert moves(event) == {("Stick", "balance"): (0, 5)}
    table.do("award", to=[stick], amount=1)
    table.do("level_up", faces=[20])
    lee = table.add("Lee", wealth=0)
    table.act("transfer_item", item=stick, to=lee)
    assert table.held(lee)["Stick"].summary == "Anonymous cred stick, Wealth +6"


def test_a_stick_and_a_balance_go_together():
    table = Galaxy(9)
    for half in ({"detail": {"type": "stick"}}, {"balance": 3}):
        assert table.refused("give_item", holder=table.kay, name="X", **half).code == "bad_request"


def test_onlookers_learn_nothing_of_a_secret_stick():
    table = Galaxy(15)
    issued = table.act("issue_stick", bonus=10, name="Slush fund", secret=True)
    spent = table.act("buy", item=goods(13), options={"stick": issued.created})
    for event in (issued, spent):
        seen = table.seen(event, table.bob).lower()
        assert "slush" not in seen
        assert "stick" not in seen
