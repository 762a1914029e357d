"""Exact odds, against every way that the roller's dice can fall, and against Icepool."""

from collections import Counter
from fractions import Fraction
from math import prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from icepool import Die, d

from vttbridge.dice import FormulaError, VoidRollError, evaluate, parse
from vttbridge.dice.arithmetic import as_json
from vttbridge.dice.odds import Budget, OutOfReachError, joint, odds_of
from vttbridge.table.steps import finish


def odds(formula):
    return finish(odds_of(parse(formula), Budget()))


def chances(formula):
    """By total, with None for a void roll."""
    found = odds(formula)
    ways, out_of = (found.distribution.ways, found.distribution.out_of) if found else ({}, 1)
    by_total = Counter({as_json(total): Fraction(n, out_of) for total, n in ways.items()})
    return by_total + Counter({None: 1 - by_total.total()})


class NeedsDieError(Exception):
    pass


def brute_force(formula, rarest):
    """The chance of each total, and of the throws that were too rare to follow."""
    parsed, totals, unfollowed = parse(formula), Counter(), 0
    waiting = [((), ())]
    while waiting:
        faces, sizes = waiting.pop()
        script = list(reversed(faces))

        def draw(sides, script=script):
            if not script:
                raise NeedsDieError(sides)
            return script.pop()

        chance = Fraction(1, prod(sizes))
        try:
            totals[evaluate(parsed, draw).total] += chance
        except VoidRollError:
            totals[None] += chance
        except NeedsDieError as needed:
            (sides,) = needed.args
            if chance < rarest or len(faces) > 20:
                unfollowed += chance
            else:
                waiting += [((*faces, face), (*sizes, sides)) for face in range(1, sides + 1)]
    return totals, unfollowed


def check(formula, rarest=Fraction(1, 1500)):
    counted, unfollowed = brute_force(formula, rarest)
    found = chances(formula)
    if not unfollowed:
        assert found == counted
    slack = Fraction(1, 10**8)  # for the cut-off
    for total in {*found, *counted}:
        assert counted[total] - slack <= found[total] <= counted[total] + unfollowed + slack, total


@pytest.mark.parametrize(
    "formula",
    [
        *("7", "0d6", "3d6-1d4", "4dF", "3dcc0", "4d6kh3", "4d4dl1dh1", "3d6kl2ms<5"),
        *("3d6cs>4df=1", "3d4cs>2sf", "3d4evenkh2", "2d6r<3", "2d4xo>2", "3d4r1kh2", "2d4rr1"),
        *("3d3r1<3", "3d3x2>1", "3d3xo1>1r1<3", "2d3r<3x1>1", "3d3kh2r1", "3d3kh2r1<3"),
        *("2d3cs>1xokh2", "2d3min2r1dl", "2d4x", "2d3xkh2", "1d3x>1cs", "2d3rr2<3", "2d3kh1x"),
        *("{1d4x,1d3x}kh+2", "{1d4,1d4,1d6,3}dl1dh1", "{2d3,1d6/2}cs>2", "{1d4,1d4,1d6}kh2cf"),
        *("{1d4,1d4}", "{1d4,4/(1d3-1)}kl", "(1d3)d(1d3)", "(1d4-3)d4ms1", "1d(1d3-1)", "(1d2)dF"),
        *("floor(2d6/1d3)%3", "clamp(1d8,1d4,6)", "pow(1d3-2,1d4/2-1)", "1d4*4503599627370496"),
        *("3d6min3max5", "{1d4,1/(1d2*2%2)}kh"),
    ],
)
def test_agrees_with_brute_force(formula):
    check(formula)


def joined(*parts):
    choices = (st.sampled_from(part) if isinstance(part, list) else part for part in parts)
    return st.tuples(*choices).map("".join)


modifiers = st.sampled_from(
    [
        *("kh", "kl2", "dl", "dh", "min2", "max2", "cs>1", "cf<2", "odd", "df=1", "sf>1", "ms<2"),
        *("r<2", "r1<3", "rr=1", "xo>1", "xo1>0", "x=3", "x2>1"),
    ]
)
terms = joined(
    ["1", "2", "3", "(1d2)"], ["d3", "dF", "d(1d2+1)"], st.lists(modifiers, max_size=4).map("".join)
)
formulas = (
    terms | joined(["{"], terms, [",1d2}kh", ",2}cs>1"]) | joined(terms, list("+*/%"), ["1d2"])
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(formulas)
def test_any_modifiers_in_any_order_agree_with_brute_force(formula):
    try:
        check(formula, Fraction(1, 300))
    except (FormulaError, OutOfReachError):
        assume(False)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("8d6", lambda: 8 @ d(6)),
        ("100d6", lambda: 100 @ d(6)),
        ("10d10cs>=8", lambda: 10 @ d(10).map(lambda face: int(face >= 8))),
        ("20d20kh10", lambda: d(20).highest(20, 10)),
        ("20d6r1", lambda: 20 @ d(6).reroll([1], depth=1)),
        ("(2d6)d8", lambda: (2 @ d(6)) @ d(8)),
    ],
)
def test_large_rolls_agree_with_icepool(formula, expected):
    die = expected()
    assert chances(formula) == {n: Fraction(ways, die.denominator()) for n, ways in die.items()}


def test_totals_short_of_the_cut_off_are_exact():
    deep = 20 @ d(6).explode(depth=15)  # a die that goes deeper takes the sum past 110
    found = chances("20d6x")
    assert all(found[n] == Fraction(deep.quantity(n), deep.denominator()) for n in range(20, 111))
    assert found.total() == 1
    assert chances("{1d6x,1d6x}kl")[1] == Fraction(11, 36)


@pytest.mark.parametrize(
    ("formula", "lowest", "highest", "average", "cut"),
    [
        ("4d6kh3", 3, 18, Fraction(15869, 1296), False),
        ("6/(1d4-1)", 2, 6, Fraction(11, 3), False),
        # An exploding d6 is rolled 6/5 times on average.
        ("1d6x", 1, None, Fraction(21, 5), True),
        ("20d6x", 20, None, 84, True),
        ("10-2*1d6x/3", None, Fraction(28, 3), Fraction(36, 5), True),
        ("-1d6xms>2", None, 1, Fraction(-11, 5), True),
        ("(1d4)d6x", 1, None, Fraction(21, 2), True),
        ("10d10xcs>=8", 0, None, Fraction(10, 3), True),
        ("1d(1d2)x", 1, None, 3, True),
        ("2d6xkh1", 1, 6, Fraction(161, 36), True),
        ("1d6x2=6", 1, 18, Fraction(301, 72), False),
    ],
)
def test_range_and_average(formula, lowest, highest, average, cut):
    found = odds(formula)
    assert (found.lowest, found.highest) == (lowest, highest)
    assert (found.average, found.cut) == (average, cut)


@pytest.mark.parametrize(
    "formula",
    ["1d1000000", "1000d1000", "1d1000*1d1000", "1/1d9000", "1d1000rr<1000", "20d10kh10x"],
)
def test_what_is_out_of_reach_is_given_up(formula):
    with pytest.raises(OutOfReachError):
        odds(formula)


def test_long_work_comes_in_many_steps():
    assert sum(1 for _ in odds_of(parse("100d6kh50"), Budget())) > 100


CASES = {  # the first die's sides and sign, and everything else
    "1d20": (20, 1, Die([0])),
    "1d20+9": (20, 1, Die([9])),
    "1d20-1d4": (20, 1, -d(4)),
    "1d20+12d20": (20, 1, 12 @ d(20)),
    "2d6": (6, 1, d(6)),
    "5-2d4+1d1": (4, -1, 6 - d(4)),
    "0d8+1d20[skill]-(2d6-3)": (20, 1, 3 - 2 @ d(6)),
}


@pytest.mark.parametrize("formula", CASES)
def test_the_first_face_and_the_total_agree_with_icepool(formula):
    sides, sign, rest = CASES[formula]
    expected = {
        (face, total): Fraction(ways, sides * rest.denominator())
        for face in range(1, sides + 1)
        for total, ways in (rest + sign * face).items()
    }
    assert joint(formula) == expected
    assert sum(joint(formula).values()) == 1


@pytest.mark.parametrize(
    "formula", ["7", "0d6", "4d6kh3", "2*1d6", "4dF", "1d6+0.5", "1d", "1d1000000", "1000d2"]
)
def test_joint_takes_only_plain_sums(formula):
    with pytest.raises(ValueError, match=r"odds|position"):
        joint(formula)


def test_a_caller_cannot_change_the_cached_answer():
    with pytest.raises(TypeError):
        joint("1d6")[1, 1] = Fraction(1)
