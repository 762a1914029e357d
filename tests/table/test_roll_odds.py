"""The odds of what is in the dice box, as they are sent."""

from fractions import Fraction
from itertools import pairwise

import pytest

from vttbridge.protocol.codec import encode
from vttbridge.table.roll_odds import roll_odds
from vttbridge.table.steps import finish


def test_each_different_formula_is_answered_once():
    attack, damage = finish(roll_odds("/r 2#1d20+5 adv, 2w6, 2d6 sword"))
    assert (attack.formula, attack.lowest, attack.highest) == ("2d20kh1+5", 6, 25)
    assert (attack.average.exact, attack.totals[-1].chance.exact) == ("753/40", "39/400")
    assert [(bar.low, bar.high, Fraction(bar.chance.exact) * 36) for bar in damage.totals] == [
        (n, n, 6 - abs(n - 7)) for n in range(2, 13)
    ]
    assert (damage.cut, damage.void) == (False, None)


def test_void_rolls_and_cut_explosions_are_stated():
    divided, exploded = finish(roll_odds("3/(1d3-1), 1d6x"))
    assert (divided.lowest, divided.void.exact, divided.average.value) == (1.5, "1/3", 2.25)
    assert (exploded.highest, exploded.cut, exploded.average.exact) == (None, True, "21/5")


def test_many_totals_are_grouped_in_equal_ranges():
    (odds,) = finish(roll_odds("1d1200"))
    assert [(bar.low, bar.high, bar.chance.exact) for bar in odds.totals] == [
        (n + 1, n + 10, "1/120") for n in range(0, 1200, 10)
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "1000d6",
        "100d100",
        "1d50/1d50",
        "1d200" + "/9000000000000000" * 25,
        ",".join(f"50d20+{n}" for n in range(20)),
    ],
    ids=lambda typed: typed[:12],
)
def test_an_answer_is_small_and_adds_up_to_one(typed):
    answer = finish(roll_odds(typed))
    assert len(encode(answer)) < 128 * 1024
    for odds in answer:
        assert sum(Fraction(bar.chance.exact) for bar in odds.totals) == 1
        assert all(a.low <= a.high <= b.low for a, b in pairwise(odds.totals))


@pytest.mark.parametrize(
    ("typed", "code", "suggestions"),
    [
        ("1d20 5", "bad_formula", ["1d20+5", "1d20 # 5"]),
        ("1/(1d2*2%2)", "bad_formula", None),
        ("1d6, 999d1000", "too_many_outcomes", None),
    ],
)
def test_refusals(typed, code, suggestions):
    refusal = finish(roll_odds(typed))
    assert (refusal.code, refusal.suggestions) == (code, suggestions)
