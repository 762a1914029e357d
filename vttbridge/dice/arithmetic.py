"""Operators and functions, exact, and with the meanings that JavaScript gives them in Foundry."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from vttbridge.dice.errors import UndefinedError

MAX_TOTAL = 2**53 - 1  # JavaScript's Number.MAX_SAFE_INTEGER

Number = int | Fraction


def _remainder(number: Number, divisor: Number) -> Number:
    """It has the sign of `number`. Python's % gives it the divisor's."""
    return number - divisor * math.trunc(Fraction(number, divisor))


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        raise UndefinedError("pow takes only a whole power")
    if base in (-1, 0, 1) or abs(exponent.numerator) <= MAX_TOTAL.bit_length():
        result = Fraction(base) ** exponent.numerator
        if max(abs(result.numerator), result.denominator) <= MAX_TOTAL:
            return result
    raise UndefinedError("that power has too many digits")


OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "%": _remainder,
    "max": max,
    "min": min,
    "pow": _power,
}
"""Each may raise ZeroDivisionError or UndefinedError. The last three are written as functions."""

FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "-": lambda number: -number,
    "abs": lambda number: max(number, -number),
    "ceil": math.ceil,
    "floor": math.floor,
    # Halves go up, as with Math.round in Foundry. Python's round() takes them to the even side.
    "round": lambda number: (2 * number + 1) // 2,
    "sign": lambda number: (number > 0) - (number < 0),
    "trunc": math.trunc,
}


def as_json(number: Number) -> int | float:
    """An int whenever it is whole."""
    return number.numerator if number.denominator == 1 else float(number)
