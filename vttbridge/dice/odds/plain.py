"""Exact chances for plain sums of dice."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from types import MappingProxyType

from vttbridge.dice.parser import parse

MAX_OUTCOMES = 50_000
MAX_DICE = 100


@lru_cache(maxsize=128)
def joint(formula: str) -> Mapping[tuple[int, int], Fraction]:
    """The chance of each possible (face of the first die, total).

    Rules that treat a natural 1 or 20 apart need both. Raises ValueError unless the formula
    only adds and subtracts whole numbers and unmodified dice, with at least one die.
    """
    plain = parse(formula).plain
    if plain is None or not any(count for _, count, _ in plain.terms):
        raise ValueError(f"Exact odds need a plain sum of dice, such as 1d20+9, not {formula!r}.")
    (first_sign, first_sides), *others = [
        (sign, sides) for sign, count, sides in plain.terms for _ in range(count)
    ]
    outcomes = first_sides * (1 + sum(sides - 1 for _, sides in others))
    if outcomes > MAX_OUTCOMES or 1 + len(others) > MAX_DICE:
        raise ValueError(f"{formula!r} is too large for exact odds.")

    lowest, ways = plain.bonus, [1]  # ways[i] throws of the other dice give lowest + i
    for sign, sides in others:
        lowest += 1 if sign > 0 else -sides
        ways = _add_die(ways, sides)
    throws = first_sides * sum(ways)
    chances = [Fraction(count, throws) for count in ways]
    return MappingProxyType(
        {
            (face, first_sign * face + rest): chance
            for face in range(1, first_sides + 1)
            for rest, chance in enumerate(chances, lowest)
        }
    )


def _add_die(ways: list[int], sides: int) -> list[int]:
    """Convolve with a fair die: a moving sum, `sides` wide."""
    running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
    return [ahead - behind for ahead, behind in zip(running[sides:], running, strict=False)]
