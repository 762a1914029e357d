"""An award's card and its quote say what is really gained."""

import pytest

from tests.support.table import Table, moves, notes
from vttbridge.table.views import view


@pytest.mark.parametrize(
    ("wealths", "award", "outcome"),
    [
        ([6], {"amount": 500}, "+14 in all"),
        ([6], {"amount": 500, "each": True}, "+14 in all"),
        ([6, 19], {"amount": 3, "each": True}, "+4 in all"),
        ([6, 6], {"amount": 500, "each": True}, "+14 each"),
        ([6, 7], {"amount": 5}, "+5 in all"),
        ([20, 20], {"amount": 5, "each": True}, "Nothing gained"),
    ],
)
def test_alternitys_wealth_stops_at_20(wealths, award, outcome):
    table = Table("alternity")
    to = [table.add(f"Hero {n}", wealth=wealth) for n, wealth in enumerate(wealths)]
    quoted = {s.name: s.amounts[0].amount for s in table.quote("award", to=to, **award).changes}
    event = table.do("award", to=to, **award)
    assert event.outcome == outcome
    assert quoted == {name: after - before for (name, _), (before, after) in moves(event).items()}


def test_credit_points_count_though_they_are_not_the_first_score():
    table = Table("solar-blades")
    assert table.do("award", to=[table.add("Kay")], amount=7).outcome == "+7 in all"


@pytest.mark.parametrize("wealth", [6, 20])
def test_onlookers_cannot_tell_that_a_hidden_character_got_some_too(wealth):
    def told(hidden):
        table = Table("alternity")
        to = [table.add("Kay", wealth=wealth)]
        to += [table.add("Spy", visibility="gm", wealth=each) for each in hidden]
        event = table.do("award", to=to, amount=3, each=True)
        return view(event, table.bob).outcome, notes(event, table.bob), notes(event, table.gm)

    alone, with_spy = told([]), told([19])
    assert alone[:2] == with_spy[:2]
    assert f"+{1 + min(3, 20 - wealth)} in all" in with_spy[2][0]
