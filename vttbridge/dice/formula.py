"""A parsed formula, and the budget that it must fit."""

from __future__ import annotations

import math
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.dice.arithmetic import Number
from vttbridge.dice.errors import UndefinedError
from vttbridge.dice.modifiers import Modifier

MAX_LENGTH = 500
MAX_DEPTH = 20
MAX_MODIFIERS = 10
MAX_DICE = 1000
MAX_ROLLS = 20
MAX_SIDES = 1_000_000

Special = Literal["F", "C"]
"""The sides of a Fate die, or of a coin."""
Sides = int | Special


class Dice(Struct, frozen=True):
    """A dice term. `term` numbers a formula's dice terms in the order drawn, starting at 0.

    `margin` is its `ms`, which acts on the sum wherever it was written.
    """

    count: int
    sides: Sides
    modifiers: tuple[Modifier, ...]
    margin: Modifier | None
    term: int
    position: int
    negative: bool = False

    def total(self, counted: Number) -> Number:
        """The term's total, from the sum of what its dice count as."""
        total = -counted if self.negative else counted
        if self.margin is None:
            return total
        over = total - self.margin.number
        return -over if self.margin.comparison in ("<", "<=") else over


class ComputedDice(Struct, frozen=True):
    """A dice term whose count or size has yet to be worked out, such as `(1d4)d6`."""

    count: Node
    sides: Node | Special
    modifiers: tuple[Modifier, ...]
    margin: Modifier | None
    term: int
    position: int

    def settled(self, count: Number, sides: Number | Special) -> Dice:
        """As in Foundry, part of a die is a whole die, and a negative count subtracts."""
        if not isinstance(sides, str) and (sides.denominator != 1 or not 1 <= sides <= MAX_SIDES):
            raise UndefinedError(f"a die has a whole number of sides, from 1 to {MAX_SIDES:,}")
        dice = math.ceil(max(count, -count))
        if dice > MAX_DICE:
            raise UndefinedError(f"a formula may roll at most {MAX_DICE:,} dice")
        size: Sides = sides if isinstance(sides, str) else sides.numerator
        modifiers = tuple(
            replace(m, number=size) if m.bare and m.name in ("x", "xo", "cs") else m
            for m in self.modifiers
        )
        return Dice(dice, size, modifiers, self.margin, self.term, self.position, count < 0)


class Pool(Struct, frozen=True):
    """Rolls in braces. The modifiers treat each member's total as the face of a die."""

    members: tuple[Node, ...]
    modifiers: tuple[Modifier, ...]


class Call(Struct, frozen=True):
    """One of FUNCTIONS, a leading minus included, applied to its argument."""

    function: str
    argument: Node


class Step(Struct, frozen=True):
    operator: str
    operand: Node
    position: int


class Arithmetic(Struct, frozen=True):
    """OPERATORS of equal precedence, from left to right. Flat, so a long sum is not deep."""

    first: Node
    steps: tuple[Step, ...]


Node = Number | Dice | ComputedDice | Pool | Call | Arithmetic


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
    return (1, sides) if isinstance(sides, int) else (-1, 1) if sides == "F" else (0, 1)


def plain_sum(root: Node) -> PlainSum | None:
    """Flatten a formula such as `1d20-1d4+9`, or return None if it does anything more."""
    terms: list[tuple[int, int, int]] = []
    numbers: list[int] = []

    def add(node: Node, sign: int) -> bool:
        match node:
            case int():
                numbers.append(sign * node)
            case Dice(count, int(sides), (), None, negative=False):
                terms.append((sign, count, sides))
            case Call("-", argument):
                return add(argument, -sign)
            case Arithmetic(first, steps) if steps[0].operator in ("+", "-"):
                return add(first, sign) and all(
                    add(step.operand, sign if step.operator == "+" else -sign) for step in steps
                )
            case _:
                return False
        return True

    return PlainSum(tuple(terms), sum(numbers)) if add(root, 1) else None
