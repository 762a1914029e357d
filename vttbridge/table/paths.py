"""Walking through every way that a command's dice can fall, and summing up what comes of them."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

from msgspec.structs import astuple

from vttbridge.model.answers import Chance, Likelihood
from vttbridge.model.context import Reader, TooManyWaysError
from vttbridge.model.events import Part
from vttbridge.model.turn import AnyTurn

T = TypeVar("T")
P = TypeVar("P", bound=Part)

MAX_STEPS = 40_000
"""How many rolls, modifiers and changes one quote may play through, over all its paths."""


class Paths:
    """A roller that follows one sequence of results for a command's rolls, then the next."""

    quoting = True

    def __init__(self) -> None:
        # For each roll on the path: the results still to try, the current one last. Each has
        # the ways to reach it, out of a total, since whole numbers are faster than fractions.
        self._forks: list[list[tuple[Any, int, int]]] = []
        self._depth = 0
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooManyWaysError

    @property
    def ways(self) -> tuple[int, int]:
        return self._forks[-1][-1][1:] if self._forks else (1, 1)

    @property
    def chance(self) -> Fraction:
        return Fraction(*self.ways)

    def roll(self, formula: str, nonce: str | None, reader: Reader[T]) -> tuple[T, None]:
        self.spend(1)
        if self._depth == len(self._forks):
            self.spend(reader.cost)
            readings: defaultdict[T, int] = defaultdict(int)
            for found, ways in reader.ways():
                readings[found] += ways
            so_far, out_of = self.ways
            out_of *= sum(readings.values())
            self._forks.append([(found, so_far * ways, out_of) for found, ways in readings.items()])
        reading: T = self._forks[self._depth][-1][0]
        self._depth += 1
        return reading, None

    def advance(self) -> bool:
        """Move to the next path. After the last, this is ready to walk another tree."""
        while self._forks and len(self._forks[-1]) == 1:
            self._forks.pop()
        if self._forks:
            self._forks[-1].pop()
        self._depth = 0
        return bool(self._forks)


def spread(chances: Mapping[int, Fraction]) -> list[Likelihood]:
    """Whatever chance is left over is that of no change."""
    whole = {**chances, 0: 1 - sum((p for n, p in chances.items() if n), Fraction())}
    return [Likelihood(amount, Chance.of(p)) for amount, p in sorted(whole.items()) if p]


def shared(kept: list[P], parts: list[P]) -> list[P]:
    if not kept or kept == parts:
        return kept
    here = set(map(astuple, parts))
    return [part for part in kept if astuple(part) in here]


def waits(turn: AnyTurn) -> list[str]:
    needs = turn.approvals
    return [helper.name for helper in needs.awaited] + ["the GM"] * needs.waits_for_gm
