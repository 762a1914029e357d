"""What a roll leaves behind. These structs go on the wire and into the log as they are."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

Draw = Callable[[int], int]
"""Given a number of sides, returns a face from 1 to that number."""


class Die(Struct, omit_defaults=True, gc=False):
    """One draw. Unless dropped or rerolled, it counts as `value`, or as `face` without one.

    `term` is the index of its dice term in the formula. A Fate die's face is -1, 0 or 1, and
    a coin's is 0 for tails or 1 for heads. A hit has `success`, and a miss a `value` of 0.
    """

    sides: int | Literal["F", "C"]
    face: int
    term: int = 0
    dropped: bool = False
    rerolled: bool = False
    exploded: bool = False
    success: bool = False
    failure: bool = False
    value: int | None = None


class Roll(Struct, omit_defaults=True, gc=False):
    """A formula in canonical notation, its total, and every die in the order drawn."""

    formula: str
    total: int | float
    dice: list[Die]
