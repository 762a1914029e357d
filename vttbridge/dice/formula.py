"""A parsed formula, the budget it must fit, and the meaning of its operators."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from msgspec import Struct

MAX_LENGTH = 500
MAX_DEPTH = 20
MAX_MODIFIERS = 10
MAX_DICE = 1000
MAX_REPEATS = 20
MAX_SIDES = 1_000_000
MAX_TOTAL = 2**53 - 1  # JavaScript's Number.MAX_SAFE_INTEGER

Number = int | Fraction
Sides = int | Literal["F"]

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}
FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "-": lambda number: -number,
    "abs": lambda number: max(number, -number),
    "ceil": math.ceil,
    "floor": math.floor,
    # Halves go up, as with Math.round in Foundry. Python's round() takes them to the even side.
    "round": lambda number: (2 * number + 1) // 2,
}


class Modifier(Struct, frozen=True):
    """A suffix such as `kh3` or `x2>=5`, under its canonical name and with defaults filled in.

    `number` is how many dice to keep or drop, the bound of `min` or `max`, or the face that
    `comparison` tests against. `cap` limits how many dice a reroll or an explosion adds.
    """

    name: str
    number: int
    position: int
    comparison: str = "="
    cap: int | None = None

    def matches(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.number)

    @property
    def repeats(self) -> bool:
        """Whether the dice that it adds can set it off again."""
        return self.name in ("rr", "x")


class Dice(Struct, frozen=True):
    """A dice term. `term` numbers a formula's dice terms from the left, starting at 0."""

    count: int
    sides: Sides
    modifiers: tuple[Modifier, ...]
    term: int
    position: int


class Call(Struct, frozen=True):
    """One of FUNCTIONS, a leading minus included, applied to its argument."""

    function: str
    argument: Node


class Step(Struct, frozen=True):
    operator: str
    operand: Node
    position: int


class Arithmetic(Struct, frozen=True):
    """Operations of equal precedence, from left to right. Flat, so a long sum is not deep."""

    first: Node
    steps: tuple[Step, ...]


Node = Number | Dice | Call | Arithmetic


class PlainSum(Struct, frozen=True):
    """Unmodified numbered dice, as (sign, count, sides) for each term, plus a whole number."""

    terms: tuple[tuple[int, int, int], ...]
    bonus: int


class Formula(Struct, frozen=True):
    """A formula that is ready to roll.

    `text` is its canonical notation, with labels and without the comment. `plain` is the same
    formula as a PlainSum, if it is one.
    """

    text: str
    comment: str
    root: Node
    plain: PlainSum | None


def face_range(sides: Sides) -> tuple[int, int]:
    """A die's lowest and highest face."""
    return (-1, 1) if sides == "F" else (1, sides)


def plain_sum(root: Node) -> PlainSum | None:
    """Flatten a formula such as `1d20-1d4+9`, or return None if it does anything more."""
    terms: list[tuple[int, int, int]] = []
    numbers: list[int] = []

    def add(node: Node, sign: int) -> bool:
        match node:
            case int():
                numbers.append(sign * node)
            case Dice(count, int(sides), ()):
                terms.append((sign, count, sides))
            case Call("-", argument):
                return add(argument, -sign)
            case Arithmetic(first, steps) if steps[0].operator in "+-":
                return add(first, sign) and all(
                    add(step.operand, sign if step.operator == "+" else -sign) for step in steps
                )
            case _:
                return False
        return True

    return PlainSum(tuple(terms), sum(numbers)) if add(root, 1) else None
