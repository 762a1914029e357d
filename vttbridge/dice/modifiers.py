"""What each of Foundry's modifiers means, for dice and for the members of a pool."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from vttbridge.dice.arithmetic import Number

ADDING = ("r", "rr", "x", "xo")
KEEPING = ("kh", "kl", "dh", "dl")

_COMPARISONS: dict[str, Callable[[Number, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "parity": lambda face, number: face % 2 == number,
}


class Modifier(Struct, frozen=True):
    """A suffix such as `kh3` or `x2>=5`, under its canonical name and with defaults filled in.

    `number` is how many dice to keep or drop, the bound of `min` or `max`, or the face that
    `comparison` tests against. `cap` limits how many dice a reroll or an explosion adds.
    `bare` says that no face was written, so that `x` means the top face of whatever is rolled.
    """

    name: str
    number: int
    position: int
    comparison: str = "="
    cap: int | None = None
    bare: bool = False

    def matches(self, face: Number) -> bool:
        return _COMPARISONS[self.comparison](face, self.number)

    @property
    def repeats(self) -> bool:
        """Whether the dice that it adds can set it off again."""
        return self.name in ("rr", "x")

    @property
    def explodes(self) -> bool:
        return self.name in ("x", "xo")

    @property
    def scores(self) -> bool:
        """Whether it changes what dice count as, and not which dice count."""
        return self.name not in ADDING and self.name not in KEEPING

    @property
    def drops_highest(self) -> bool:
        return self.name in ("kl", "dh")

    def drops(self, dice: int) -> int:
        """How many of this many dice a keep or a drop takes out."""
        return max(dice - self.number, 0) if self.name in ("kh", "kl") else min(dice, self.number)


class Score(NamedTuple):
    """What a die counts as. `success` is False for a miss, and None if nothing has tested it."""

    worth: Number
    success: bool | None = None
    failure: bool = False


def rescored(score: Score, face: Number, modifier: Modifier) -> Score:
    worth, success, failure = score
    hit = modifier.matches(face)
    match modifier.name:
        case "min":
            return Score(max(worth, modifier.number), success, failure)
        case "max":
            return Score(min(worth, modifier.number), success, failure)
        case "cs":
            return Score(int(hit), hit, failure and not hit)
        case "cf":
            return Score(int(hit), None if hit else success, hit)
        case "df" | "sf":
            if success is False if modifier.bare else hit:
                success, failure = None, True
            cost = 1 if modifier.name == "df" else face
            return Score(-cost if failure else worth, success, failure)
        case _:  # even, odd, and the call of a coin
            return Score(int(hit), hit, failure)


def worth_after(modifiers: Iterable[Modifier], face: Number) -> Number:
    """What a face counts as, if it is kept."""
    score = Score(face)
    for modifier in modifiers:
        if modifier.scores:
            score = rescored(score, face, modifier)
    return score.worth


def dropped_places(faces: Sequence[Number], modifier: Modifier) -> list[int]:
    # The sort is stable both ways, so among equal faces the earliest is dropped first.
    ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=modifier.drops_highest)
    return ranked[: modifier.drops(len(faces))]


def kept_ranks(count: int, modifiers: Iterable[Modifier]) -> slice:
    """Which of `count` dice, sorted from the lowest, are left by all the keeps and drops."""
    start, stop = 0, count
    for modifier in modifiers:
        if modifier.name in KEEPING and modifier.drops_highest:
            stop -= modifier.drops(stop - start)
        elif modifier.name in KEEPING:
            start += modifier.drops(stop - start)
    return slice(start, stop)
