"""The odds of what is in the dice box, small enough to send and to draw."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from vttbridge import dice
from vttbridge.dice.arithmetic import Number, as_json
from vttbridge.dice.odds import Budget, Odds, OutOfReachError, odds_of
from vttbridge.model.answers import Average, Chance, FormulaOdds, Refusal, Totals
from vttbridge.table.steps import Steps

MAX_BARS = 120
"""How many entries a formula's `totals` may have. With more totals than that, they are grouped."""
MAX_DIGITS = 60_000
"""In all the exact chances of one answer."""
OUT_OF_REACH = Refusal(
    "too_many_outcomes", "That can go too many ways to work out the odds. You can still roll it."
)


def roll_odds(typed: str) -> Steps[list[FormulaOdds] | Refusal]:
    """For each different formula, or the refusal that `roll` would give."""
    try:
        rolls = dice.read_rolls(typed).rolls
    except dice.FormulaError as error:
        return Refusal("bad_formula", str(error), suggestions=error.suggestions or None)
    formulas = {wanted.formula.text: wanted.formula for wanted in rolls}
    answers, budget = [], Budget()
    for text, formula in formulas.items():
        try:
            odds = yield from odds_of(formula, budget)
        except OutOfReachError:
            return OUT_OF_REACH
        if odds is None:
            return Refusal("bad_formula", f"Every roll of {text} would be void.")
        answers.append((yield from _written(text, odds, MAX_DIGITS // len(formulas))))
    return answers


def _written(formula: str, odds: Odds, digits: int) -> Steps[FormulaOdds]:
    ways, out_of = odds.distribution.ways, odds.distribution.out_of
    bars = max(1, min(MAX_BARS, digits // (2 * len(str(out_of)))))
    totals = []
    for group in _grouped(sorted(ways, key=lambda total: (float(total), total)), bars):
        chance = Chance.of(Fraction(sum(ways[total] for total in group), out_of))
        totals.append(Totals(as_json(group[0]), as_json(group[-1]), chance))
        yield
    void = 1 - Fraction(sum(ways.values()), out_of)
    lowest, highest = (None if end is None else as_json(end) for end in (odds.lowest, odds.highest))
    average = Average(str(odds.average), float(odds.average))
    return FormulaOdds(
        formula, lowest, highest, average, totals, odds.cut, Chance.of(void) if void else None
    )


def _grouped(totals: list[Number], bars: int) -> Iterator[list[Number]]:
    """Sorted totals, in ranges of equal width if there are too many to give one by one."""
    if len(totals) <= bars:
        return ([total] for total in totals)
    low, span = totals[0], totals[-1] - totals[0]
    whole = all(total.denominator == 1 for total in totals)
    width = span // bars + 1 if whole else Fraction(span, bars)
    ranges = groupby(totals, key=lambda total: min((total - low) // width, bars - 1))
    return (list(group) for _, group in ranges)
