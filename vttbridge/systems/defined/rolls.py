"""A definition's roll, compiled: which dice it throws for the facts of one action."""

import math
from functools import lru_cache

from vttbridge.model.answers import RefusedError
from vttbridge.systems.defined import definition as d
from vttbridge.systems.defined.facts import Facts
from vttbridge.systems.defined.formulas import Compiler, Compute
from vttbridge.systems.defined.names import Named, Scope
from vttbridge.systems.defined.throws import (
    MAX_DICE,
    MAX_EXPLODING,
    MAX_SIDES,
    Group,
    Reading,
    Throw,
)


class CompiledRoll:
    def __init__(self, scope: Scope, roll: d.Roll, path: str, index: int) -> None:
        self._scope, self._roll, self._path = scope, roll, f"{path}.rolls[{index}]"
        self._figures: list[Compute] = []
        """Each kind of die's count and sides, and then the bounds that the readings have."""
        self._throw_for = lru_cache(maxsize=32)(self._throw)
        self._readings = (roll, *roll.readings)
        self._paths = paths = [
            self._path,
            *(f"{self._path}.readings[{n}]" for n in range(len(roll.readings))),
        ]
        self.ids = [(f"{at}.id", r.id) for at, r in zip(paths, self._readings, strict=True)]
        # No formula can spell this name, and it still reads well in a message.
        own = f"{roll.id} "
        scope.name(own, Named(self._path, self._compile))
        for place, (at, reading) in enumerate(zip(paths, self._readings, strict=True)):
            scope.name_reading(reading.id, own, index, place)
            self._check_reading(at, reading)

    def _compile(self, compiler: Compiler) -> Compute:
        """Compiles all of its formulas, so that none can need this roll. Returns what it adds."""
        at, add = self._scope.vocabulary.problems.at, compiler.number(0)
        self.label = compiler.text("")
        with at(f"{self._path}.label"):
            self.label = compiler.text(self._roll.label)
        with at(f"{self._path}.add"):
            add = compiler.number(self._roll.add)
        for n, dice in enumerate(self._roll.dice):
            path, count, sides = f"{self._path}.dice[{n}]", add, add
            with at(f"{path}.count"):
                count = compiler.number(dice.count)
            with at(f"{path}.sides"):
                own = len(dice.faces) or 3 * dice.fate
                sides = compiler.number(own if dice.sides is None else dice.sides)
            self._check(path, dice)
            self._figures += count, sides
        for path, reading in zip(self._paths, self._readings, strict=True):
            for end in ("at_least", "at_most"):
                if (formula := getattr(reading, end)) is not None:
                    with at(f"{path}.{end}"):
                        self._figures.append(compiler.number(formula))
        self.add: Compute = lambda facts: math.floor(add(facts))
        return self.add

    def _check(self, path: str, dice: d.Dice) -> None:
        problems = self._scope.vocabulary.problems
        if (dice.sides is not None) + bool(dice.faces) + dice.fate != 1:
            problems.add(f"{path}.sides", "Give the dice sides, or faces, or make them Fate dice.")
        if dice.explode and dice.sides is None:
            problems.add(f"{path}.explode", "Only dice with numbered sides can explode.")
        if isinstance(dice.sides, int) and not 1 <= dice.sides <= MAX_SIDES:
            problems.add(f"{path}.sides", f"A die has from 1 to {MAX_SIDES:,} sides.")
        if sum(c for other in self._roll.dice if isinstance(c := other.count, int)) > self._room:
            problems.add(f"{path}.count", self._too_many)
        for key, listed in {"names": dice.names, **dice.symbols}.items():
            if listed and len(listed) != len(dice.faces):
                problems.add(f"{path}.faces", f"This must be as long as the list for {key}.")
        if set(dice.symbols) - {reading.id for reading in self._roll.readings}:
            problems.add(f"{path}.symbols", "Each of these needs the id of one of the readings.")

    def _check_reading(self, at: str, reading: d.Reading) -> None:
        problems = self._scope.vocabulary.problems
        bounded = (reading.at_least, reading.at_most) != (None, None)
        if reading.read == "count" and not bounded:
            problems.add(f"{at}.at_least", "Say which faces are counted.")
        if reading.read != "count" and bounded:
            problems.add(
                f"{at}.read", 'To count faces that are at least or at most so, read "count".'
            )
        if reading.read in ("sum", "count") and reading.keep != 1:
            problems.add(f"{at}.read", 'To keep some of the dice, read "highest" or "lowest".')

    @property
    def _room(self) -> int:
        return MAX_EXPLODING if any(dice.explode for dice in self._roll.dice) else MAX_DICE

    @property
    def _too_many(self) -> str:
        return f"This roll can have at most {self._room} dice, of up to {MAX_SIDES:,} sides."

    def throw(self, facts: Facts) -> Throw:
        return self._throw_for(*[math.floor(figure(facts)) for figure in self._figures])

    def _throw(self, *figures: int) -> Throw:
        figure = iter(figures)
        groups: list[Group] = []
        for dice in self._roll.dice:
            number, sides = next(figure), next(figure)
            if number > 0 and sides > 0:
                faces = tuple(dice.symbols.get(r.id) or dice.faces for r in self._readings)
                explode = dice.explode and sides > 1
                groups.append(
                    Group(number, sides, faces * bool(dice.faces), dice.fate, explode, dice.names)
                )
        if sum(g.number for g in groups) > self._room or any(g.sides > MAX_SIDES for g in groups):
            raise RefusedError("limit", self._too_many)
        readings = []
        for reading in self._readings:
            ends = reading.at_least, reading.at_most
            low, high = (None if end is None else next(figure) for end in ends)
            readings.append(Reading(reading.read, reading.keep, low, high, reading.natural))
        return Throw.of(groups, tuple(readings))
