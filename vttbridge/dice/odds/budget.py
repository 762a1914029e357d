"""How much work odds may take, and where that work pauses."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Steps = Generator[None, None, T]
"""Yields after each short step, and returns the result."""

MAX_WORK = 3_000_000
"""A unit is about one multiplication and addition of small whole numbers."""
MAX_OUTCOMES = 20_000
MAX_BITS = 6000
"""Of the denominator of a chance, which has to be written out."""
FRACTION_WORK = 25
"""For one operation on fractions."""
_STEP_WORK = 3000


class OutOfReachError(Exception):
    """The odds would take too long to work out, or too much room to write down."""


class Budget:
    """Counts work and not time, so a formula is in reach on every machine or on none."""

    def __init__(self) -> None:
        self._left = self._last_pause = MAX_WORK

    def expect(self, work: int, outcomes: int = 0, bits: int = 0) -> None:
        """Give up now, if what is about to be done cannot be finished."""
        if work > self._left or outcomes > MAX_OUTCOMES or bits > MAX_BITS:
            raise OutOfReachError

    def spend(self, work: int, outcomes: int = 0, bits: int = 0) -> tuple[None, ...]:
        """To be used with `yield from`, which then pauses if a step's work has been done."""
        self.expect(work, outcomes, bits)
        self._left -= work
        if self._last_pause - self._left < _STEP_WORK:
            return ()
        self._last_pause = self._left
        return (None,)


def product_work(first: int, second: int) -> int:
    """For multiplying numbers of about these sizes, and adding the result to another."""
    a, b = first.bit_length(), second.bit_length()
    return 1 + (a + b) // 700 + a * b // 70_000
