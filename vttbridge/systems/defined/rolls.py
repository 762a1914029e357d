"""A definition's roll, compiled: which dice it throws for the facts of one action."""

import math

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
        self._dice: list[tuple[d.Dice, Compute, Compute]] = []
        self._readings = (roll, *roll.readings)
        self._bounds: list[tuple[Compute | None, ...]] = []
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
            if reading.read == "count" and reading.at_least is reading.at_most is None:
                scope.vocabulary.problems.add(f"{at}.at_least", "Say which faces are counted.")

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
            self._dice.append((dice, count, sides))
        for path, reading in zip(self._paths, self._readings, strict=True):
            bounds: dict[str, Compute | None] = {"at_least": None, "at_most": None}
            for end in bounds:
                if (formula := getattr(reading, end)) is not None:
                    with at(f"{path}.{end}"):
                        bounds[end] = compiler.number(formula)
            self._bounds.append(tuple(bounds.values()))
        self.add: Compute = lambda facts: math.floor(add(facts))
        return self.add

    def _check(self, path: str, dice: d.Dice) -> None:
        problems = self._scope.vocabulary.problems
        if (dice.sides is not None) + bool(dice.faces) + dice.fate != 1:
            problems.add(f"{path}.sides", "Give the dice sides, or faces, or make them Fate dice.")
        if dice.explode and dice.sides is None:
            problems.add(f"{path}.explode", "Only dice with numbered sides can explode.")

    def throw(self, facts: Facts) -> Throw:
        """Dice past the limit are left out, since a refusal could come after other rolls."""
        groups: list[Group] = []
        room = MAX_EXPLODING if any(dice.explode for dice in self._roll.dice) else MAX_DICE
        for dice, count, size in self._dice:
            number = min(room, math.floor(count(facts)))
            sides = min(MAX_SIDES, math.floor(size(facts)))
            if number > 0 and sides > 0:
                room -= number
                groups.append(
                    Group(number, sides, dice.faces, dice.fate, dice.explode and sides > 1)
                )
        readings = []
        for reading, bounds in zip(self._readings, self._bounds, strict=True):
            low, high = (None if bound is None else math.floor(bound(facts)) for bound in bounds)
            readings.append(Reading(reading.read, reading.keep, low, high, reading.natural))
        return Throw.of(groups, tuple(readings))
