"""The chance of each total, and what arithmetic does to it."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import lcm

from msgspec import Struct

from vttbridge.dice.arithmetic import OPERATORS, Number
from vttbridge.dice.odds.budget import FRACTION_WORK, Budget, Steps, product_work


class Distribution(Struct, frozen=True):
    """Each total comes up in so many `ways`, `out_of` all. The ways that are missing are void.

    `average` is given where it is known better than `ways` tells it, past a cut-off.
    """

    ways: Mapping[Number, int]
    out_of: int
    average: Fraction | None = None

    @classmethod
    def certain(cls, total: Number) -> "Distribution":
        return cls({total: 1}, 1)


VOID = Distribution({}, 1)


def _total_work(totals: Iterable[Number]) -> int:
    """For one operation on the most awkward of these."""
    return max(
        (
            product_work(n, n)
            if isinstance(n, int)
            else FRACTION_WORK * product_work(n.numerator, n.denominator)
            for n in totals
        ),
        default=1,
    )


def average_of(budget: Budget, odds: Distribution) -> Steps[Fraction]:
    """Over the rolls that are not void, of which there must be some."""
    if odds.average is not None:
        return odds.average
    whole: Number = 0
    for total, ways in odds.ways.items():
        whole += total * ways
        size = whole.denominator
        work = 4 if isinstance(whole, int) else FRACTION_WORK * product_work(size, size)
        yield from budget.spend(work, bits=size.bit_length())
    return Fraction(whole, sum(odds.ways.values()))


def mapped(
    budget: Budget, odds: Distribution, function: Callable[[Number], Number], work: int = 0
) -> Steps[Distribution]:
    """`work` is for one call of a function that does more than one operation."""
    ways: defaultdict[Number, int] = defaultdict(int)
    work += 4 + 2 * _total_work(odds.ways)
    for total, count in odds.ways.items():
        ways[function(total)] += count
        yield from budget.spend(work)
    return Distribution(ways, odds.out_of)


def shifted(
    budget: Budget, odds: Distribution, linear: Callable[[Number], Number]
) -> Steps[Distribution]:
    """As `mapped`, for a function that does the same to the average."""
    ways = (yield from mapped(budget, odds, linear)).ways
    average = None if odds.average is None else Fraction(linear(odds.average))
    return Distribution(ways, odds.out_of, average)


def combined(
    budget: Budget, left: Distribution, name: str, right: Distribution
) -> Steps[Distribution]:
    """One of OPERATORS, on rolls that have nothing to do with each other."""
    operate, out_of = OPERATORS[name], left.out_of * right.out_of
    work = product_work(left.out_of, right.out_of) + _total_work([*left.ways, *right.ways]) - 1
    work += {"/": FRACTION_WORK, "%": FRACTION_WORK, "pow": 3 * FRACTION_WORK}.get(name, 0)
    budget.expect(work * len(left.ways) * len(right.ways), bits=out_of.bit_length())
    ways: defaultdict[Number, int] = defaultdict(int)
    columns, width = list(right.ways.items()), 1 + 2000 // work
    for start in range(0, len(columns), width):
        some = columns[start : start + width]
        for a, a_ways in left.ways.items():
            for b, b_ways in some:
                try:
                    ways[operate(a, b)] += a_ways * b_ways
                except ArithmeticError:
                    continue  # void
            yield from budget.spend(3 + work * len(some), len(ways))
    average = None
    linear = name in ("+", "-", "*") or (name == "/" and len(columns) == 1)
    if ways and linear and (left.average, right.average) != (None, None):
        averages = (yield from average_of(budget, left)), (yield from average_of(budget, right))
        average = Fraction(operate(*averages))
    return Distribution(ways, out_of, average)


def summed(budget: Budget, die: Distribution, count: int) -> Steps[Distribution]:
    """The sum of `count` rolls, whose totals are whole numbers.

    With the ways as the coefficients of a polynomial p, those of f = p ** count follow one
    from another, since f' p = count f p'. Both sides are first multiplied by (1 - x) ** 2,
    which leaves few terms: most faces are as likely as their neighbours.
    """
    if count <= 1:
        return die if count else Distribution.certain(0)
    low, span = int(min(die.ways)), int(max(die.ways) - min(die.ways))
    budget.expect(0, count * span + 1, count * (die.out_of - 1).bit_length())
    p = [die.ways.get(low + n, 0) for n in range(span + 1)]
    left = _differences(_differences(p))
    right = _differences(_differences([count * n * ways for n, ways in enumerate(p)]))
    terms = [(n, a, b) for n, (a, b) in enumerate(zip(left, right, strict=True)) if n and (a or b)]
    out_of = die.out_of**count
    work = 6 + 2 * len(terms) * product_work(out_of, die.out_of)
    budget.expect(work * count * span)
    f = [p[0] ** count]
    for k in range(1, count * span + 1):
        f.append(sum((b - a * (k - n)) * f[k - n] for n, a, b in terms if n <= k) // (k * p[0]))
        yield from budget.spend(work)
    return Distribution({n: ways for n, ways in enumerate(f, count * low) if ways}, out_of)


def _differences(coefficients: list[int]) -> list[int]:
    """Multiply a polynomial by 1 - x."""
    return list(map(operator.sub, [*coefficients, 0], [0, *coefficients]))


def mixed(budget: Budget, cases: list[tuple[Fraction, Distribution]]) -> Steps[Distribution]:
    """One of the cases happens, each with its chance. Any chance that is left over is void."""
    if len(cases) == 1 and cases[0][0] == 1:
        return cases[0][1]
    shares, out_of = [], 1
    for chance, odds in cases:
        shares.append(chance / odds.out_of)
        out_of = lcm(out_of, shares[-1].denominator)
        work = FRACTION_WORK + 4 * product_work(out_of, out_of)
        yield from budget.spend(work, bits=out_of.bit_length())
    ways: defaultdict[Number, int] = defaultdict(int)
    for share, (_, odds) in zip(shares, cases, strict=True):
        scale = share.numerator * (out_of // share.denominator)
        work = 3 + product_work(scale, odds.out_of)
        for total, count in odds.ways.items():
            ways[total] += count * scale
            yield from budget.spend(work, len(ways))
    if not ways or all(odds.average is None for _, odds in cases):
        return Distribution(ways, out_of)
    whole = Fraction()
    for share, (_, odds) in zip(shares, cases, strict=True):
        if odds.ways:
            whole += share * sum(odds.ways.values()) * (yield from average_of(budget, odds))
    return Distribution(ways, out_of, whole * out_of / sum(ways.values()))
