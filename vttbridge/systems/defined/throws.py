"""A defined roll once its dice are known: its notation, its readings, and their exact odds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from vttbridge.dice import Die
from vttbridge.model.context import TooManyWaysError
from vttbridge.systems.defined.definition import Read

MAX_DICE = 50
MAX_SIDES = 1000
MAX_EXPLODING = 12
EXPLOSION_TOTAL = 60
"""Odds follow an exploding die until it has reached this total, or has been rolled 20 times."""
_MAX_STEPS = 15_000

Chain = tuple[int, ...]
"""The sides of one die and of the dice that its explosions add."""
Readings = tuple[int, ...]


class Reading(NamedTuple):
    read: Read
    keep: int
    at_least: int | None
    at_most: int | None
    natural: bool


class Group(NamedTuple):
    """Like dice. If sides do not count as their numbers, `faces` has them for each reading."""

    number: int
    sides: int
    faces: tuple[tuple[int, ...], ...] = ()
    fate: bool = False
    explode: bool = False
    names: tuple[str, ...] = ()

    @property
    def notation(self) -> str:
        return f"{self.number}d{'F' if self.fate else self.sides}{'x' * self.explode}"

    def value(self, side: int, reading: int) -> int:
        return side - 2 if self.fate else self.faces[reading][side - 1] if self.faces else side


class Throw(NamedTuple):
    """`readings` starts with the roll's own."""

    groups: tuple[Group, ...]
    readings: tuple[Reading, ...]

    @classmethod
    def of(cls, groups: Sequence[Group], readings: tuple[Reading, ...]) -> "Throw":
        if _picks(readings[0]) and (len(groups) > 1 or any(g.explode for g in groups)):
            # Notation compares whole terms, so each die becomes one.
            groups = [group._replace(number=1) for group in groups for _ in range(group.number)]
        return cls(tuple(groups), readings)

    @property
    def shows_its_reading(self) -> bool:
        """Whether the notation's total is the roll's own reading."""
        main = self.readings[0]
        if any(group.faces or (main.natural and group.explode) for group in self.groups):
            return False
        return main.read != "count" or bool(_target(main))

    @property
    def notation(self) -> str:
        main, terms = self.readings[0], [group.notation for group in self.groups]
        dice = sum(group.number for group in self.groups)
        if not self.shows_its_reading or main.read == "sum" or (_picks(main) and dice <= main.keep):
            return "+".join(terms)
        if main.read == "count":
            return "+".join(f"{term}cs{_target(main)}" for term in terms)
        keep = f"k{main.read[0]}{main.keep if main.keep > 1 else ''}"
        return terms[0] + keep if len(terms) == 1 else f"{{{','.join(terms)}}}{keep}"

    def read(self, dice: Sequence[Die]) -> Readings:
        state = _start(self.readings)
        for term, group in enumerate(self.groups):
            for chain in _chains(group, [die for die in dice if die.term == term]):
                state = _joined(self.readings, state, _shares(self.readings, group, chain))
        return _finished(state)

    def faces_text(self, dice: Sequence[Die]) -> str:
        """What the dice show, where that is not their own numbers."""
        shown = ((self.groups[die.term], die.face) for die in dice)
        return ", ".join(
            group.names[side - 1]
            if group.names
            else str(group.value(side, 0) if group.faces else side)
            for group, side in shown
        )


def _picks(reading: Reading) -> bool:
    return reading.read in ("highest", "lowest")


def _target(reading: Reading) -> str:
    low, high = reading.at_least, reading.at_most
    if not all(0 <= (end or 0) <= MAX_SIDES for end in (low, high)) or (
        None not in (low, high) and low != high
    ):
        return ""
    return f"={low}" if low == high else f"<={high}" if low is None else f">={low}"


def _chains(group: Group, dice: Sequence[Die]) -> list[Chain]:
    """Extra dice are drawn after the first ones, in the order of the dice that exploded."""
    chains: list[list[int]] = [[] for _ in range(group.number)]
    waiting = list(chains)
    for chain, die in zip(waiting, dice, strict=False):
        chain.append(die.face + 2 * group.fate)
        if die.exploded:
            waiting.append(chain)
    return [tuple(chain) for chain in chains]


def _shares(readings: Sequence[Reading], group: Group, chain: Chain) -> Readings:
    """What one die gives each reading."""
    shares = []
    for place, reading in enumerate(readings):
        values = tuple(group.value(side, place) for side in chain[: 1 if reading.natural else None])
        low, high = reading.at_least, reading.at_most
        if reading.read == "count":
            values = tuple(
                (low is None or v >= low) and (high is None or v <= high) for v in values
            )
        shares.append(sum(values))
    return tuple(shares)


def _start(readings: Sequence[Reading]) -> tuple[Any, ...]:
    """For each reading, the dice that it has kept so far, or its running total."""
    return tuple(() if _picks(reading) else 0 for reading in readings)


def _joined(
    readings: Sequence[Reading], state: tuple[Any, ...], shares: Readings
) -> tuple[Any, ...]:
    return tuple(
        tuple(sorted((*kept, share), reverse=reading.read == "highest")[: reading.keep])
        if isinstance(kept, tuple)
        else kept + share
        for reading, kept, share in zip(readings, state, shares, strict=True)
    )


def _finished(state: tuple[Any, ...]) -> Readings:
    return tuple(sum(kept) if isinstance(kept, tuple) else kept for kept in state)


def _ways_of_one(group: Group) -> Iterator[tuple[Chain, int]]:
    sides = group.sides
    rolls = min(20, -(-EXPLOSION_TOTAL // sides) + 1) if group.explode else 1
    for rolled in range(1, rolls + 1):
        for side in range(1, sides + (rolled == rolls)):
            yield (*[sides] * (rolled - 1), side), sides ** (rolls - rolled)


@lru_cache(maxsize=128)
def _ways(throw: Throw) -> dict[Readings, int] | None:
    readings, steps = throw.readings, 0
    states = Counter({_start(readings): 1})
    for group in throw.groups:
        one: Counter[Readings] = Counter()
        for chain, weight in _ways_of_one(group):
            one[_shares(readings, group, chain)] += weight
        for _ in range(group.number):
            if (steps := steps + len(states) * len(one)) > _MAX_STEPS:
                return None
            earlier, states = states, Counter()
            for state, ways in earlier.items():
                for shares, weight in one.items():
                    states[_joined(readings, state, shares)] += ways * weight
    finished: Counter[Readings] = Counter()
    for state, ways in states.items():
        finished[_finished(state)] += ways
    return finished


def ways(throw: Throw) -> dict[Readings, int]:
    """In how many equally likely ways each set of readings comes up."""
    if (found := _ways(throw)) is None:
        raise TooManyWaysError
    return found
