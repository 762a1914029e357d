"""Answers that change nothing: quotes and refusals."""

from fractions import Fraction
from typing import Any

from msgspec import Struct

from vttbridge.model.events import Modifier, Note


class Chance(Struct, frozen=True):
    """A probability, as an exact fraction such as "3/4" and as a number for display."""

    exact: str
    value: float

    @classmethod
    def of(cls, fraction: Fraction) -> "Chance":
        return cls(str(fraction), float(fraction))


class Likelihood(Struct, frozen=True):
    amount: int
    chance: Chance


class Spread(Struct, frozen=True, omit_defaults=True):
    """How one score may move, failures included."""

    character: str
    name: str
    field: str
    amounts: list[Likelihood]
    item: str | None = None


class Forecast(Struct, frozen=True):
    label: str
    chance: Chance


class Line(Struct, frozen=True, omit_defaults=True):
    """One ware of a shopping list, in the order of buying, given all that may come before it.

    It is `skipped` with that chance, most likely for the reason `why`.
    """

    ware: str
    name: str
    success: Chance
    changes: list[Spread]
    skipped: Chance | None = None
    why: str = ""


class Quote(Struct, frozen=True, omit_defaults=True):
    """What a command would do, before anything is rolled.

    `success` is absent where nothing can fail. `modifiers` and `notes` are those that hold
    however the dice fall. `forecasts` are later chances, given success. `waits` says whose
    answer the command would wait for. `outcomes` are the results that the game names.
    """

    title: str
    changes: list[Spread]
    hours: list[Likelihood]
    modifiers: list[Modifier]
    notes: list[Note]
    forecasts: list[Forecast]
    waits: list[str]
    success: Chance | None = None
    price: Any = None
    outcomes: list[Forecast] = []
    lines: list[Line] = []
    diceless: bool = False
    """Nothing would be rolled."""


class Average(Struct, frozen=True):
    """As an exact fraction such as "7/2" and as a number for display."""

    exact: str
    value: float


class Totals(Struct, frozen=True):
    """The chance of a total from `low` to `high`. The two are equal unless totals were grouped."""

    low: int | float
    high: int | float
    chance: Chance


class FormulaOdds(Struct, frozen=True, omit_defaults=True):
    """What one roll of `formula` can give. `lowest` or `highest` is null where it has no end.

    `totals` runs from low to high and, with the chance of a `void` roll, adds up to 1.
    `cut` says that runs of explosions rarer than one in a billion were stopped there.
    """

    formula: str
    lowest: int | float | None
    highest: int | float | None
    average: Average
    totals: list[Totals]
    cut: bool = False
    void: Chance | None = None


class Refusal(Struct, frozen=True, omit_defaults=True):
    """Why nothing happened. The GM can waive a `waivable` one, and a player may appeal it.

    `suggestions` are whole formulas to type in place of one that was refused.
    """

    code: str
    message: str
    waivable: bool = False
    quote: Quote | None = None
    suggestions: list[str] | None = None


class Problem(Struct, frozen=True):
    """A mistake in a game's definition, at a `path` such as `buy.outcomes[0].when`."""

    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class RefusedError(Exception):
    """Stops a rule. `decide` returns the refusal as a value."""

    def __init__(
        self,
        code: str,
        message: str,
        *,
        waivable: bool = False,
        suggestions: list[str] | None = None,
    ) -> None:
        super().__init__(message)
        self.refusal = Refusal(code, message, waivable, suggestions=suggestions or None)


def not_found(what: str) -> RefusedError:
    """The one refusal for a thing that is missing or hidden."""
    return RefusedError("not_found", f"There is no such {what.replace('_', ' ')}.")


def at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise RefusedError("limit", f"The limit is {limit:,} {what}.")
