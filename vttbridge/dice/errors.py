"""The two ways a roll fails: before any die is drawn, and after."""

from typing import NamedTuple

from vttbridge.dice.result import Die


class Edit(NamedTuple):
    """A change that may mend what was typed: `text` in place of `typed[start:end]`."""

    start: int
    end: int
    text: str


class UndefinedError(ArithmeticError):
    """A part of a formula has no value. It becomes one of the errors below."""


class DiceError(ValueError):
    """A formula gave no total. The message is written for the player."""


class FormulaError(DiceError):
    """The formula was refused with nothing drawn. `position` counts characters from 1.

    `read_rolls` tries the `edits`, and puts the whole formulas that work in `suggestions`.
    """

    def __init__(self, reason: str, position: int, edits: tuple[Edit, ...] = ()) -> None:
        super().__init__(reason, position)
        self.reason = reason
        self.position = position
        self.edits = edits
        self.suggestions: list[str] = []

    def __str__(self) -> str:
        return f"At position {self.position}: {self.reason}."


class VoidRollError(DiceError):
    """The roll failed once drawing had begun. `dice` holds everything drawn."""

    def __init__(self, reason: str, dice: list[Die]) -> None:
        super().__init__(reason, dice)
        self.reason = reason
        self.dice = dice

    def __str__(self) -> str:
        return f"The roll is void: {self.reason}."
