"""A defined roll once its dice are known: its notation, its readings, and their exact odds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.dice import Die
from vttbridge.model.context import TooManyWaysError
from vttbridge.systems.defined.definition import Read

MAX_DICE = 50
MAX_SIDES = 1000
MAX_EXPLODING = 12
EXPLOSION_TOTAL = 60
"""Odds follow an exploding die until it has reached this total, or has been rolled 20 times."""
_MAX_STEPS = 15_000

Chain = Sequence[int]
"""The sides of one die and of the dice that its explosions add."""
Readings = tuple[int, ...]


class Reading(Struct, frozen=True):
    read: Read
    keep: int
    at_least: int | None
    at_most: int | None
    natural: bool


class Group(Struct, frozen=True):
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


class Throw(Struct, frozen=True, dict=True):
    """`readings` starts with the roll's own."""

    groups: tuple[Group, ...]
    readings: tuple[Reading, ...]

    @classmethod
    def of(cls, groups: Sequence[Group], readings: tuple[Reading, ...]) -> "Throw":
        if _picks(readings[0]) and (len(groups) > 1 or any(g.explode for g in groups)):
            # Notation compares whole terms, so each die becomes one.
            groups = [replace(group, number=1) for group in groups for _ in range(group.number)]
        return cls(tuple(groups), readings)

    @cached_property
    def shows_its_reading(self) -> bool:
        """Whether the notation's total is the roll's own reading."""
        main = self.readings[0]
        if any(group.faces or (main.natural and group.explode) for group in self.groups):
            return False
        return main.read != "count" or bool(_target(main))

    @cached_property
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
        chains, found = _chains(self.groups, dice), []
        for place, reading in enumerate(self.readings):
            shares = [_share(reading, place, group, chain) for group, chain in chains]
            found.append(sum(_kept(reading, shares) if _picks(reading) else shares))
        return tuple(found)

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


def _chains(groups: Sequence[Group], dice: Sequence[Die]) -> list[tuple[Group, list[int]]]:
    """A term's extra dice are drawn after its first ones, in the order of those that exploded."""
    chains: list[tuple[Group, list[int]]] = []
    waiting: list[list[int]] = []
    for die in dice:
        if not waiting:
            group = groups[die.term]
            for _ in range(group.number):
                waiting.append([])
                chains.append((group, waiting[-1]))
        chain = waiting.pop(0)
        chain.append(die.face + 2 * group.fate)
        if die.exploded:
            waiting.append(chain)
    return chains


def _share(reading: Reading, place: int, group: Group, chain: Chain) -> int:
    """What one die gives the reading at this `place`."""
    share, low, high = 0, reading.at_least, reading.at_most
    for side in chain[:1] if reading.natural else chain:
        value = group.value(side, place)
        if reading.read == "count":
            value = (low is None or value >= low) and (high is None or value <= high)
        share += value
    return share


def _kept(reading: Reading, shares: Sequence[int]) -> list[int]:
    return sorted(shares, reverse=reading.read == "highest")[: reading.keep]


def _start(readings: Sequence[Reading]) -> tuple[Any, ...]:
    """For each reading, the dice that it has kept so far, or its running total."""
    return tuple(() if _picks(reading) else 0 for reading in readings)


def _joined(
    readings: Sequence[Reading], state: tuple[Any, ...], shares: Readings
) -> tuple[Any, ...]:
    return tuple(
        tuple(_kept(reading, (*kept, share))) if isinstance(kept, tuple) else kept + share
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
            one[tuple(_share(r, n, group, chain) for n, r in enumerate(readings))] += weight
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
