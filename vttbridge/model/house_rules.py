"""The tables in a system's house rules: their checks, and the one that names a score's bands."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any

from msgspec import Struct

from vttbridge.model.fields import Input, Name
from vttbridge.model.validation import FieldError

OURS = "The default is vttbridge's own, not the book's."


class Band(Struct, frozen=True):
    """What people call those with at least this much Wealth."""

    wealth: Annotated[int, Input("From", ge=-100, le=10_000)]
    label: Annotated[Name, Input("Called", max_length=40)]


Positions = Annotated[
    tuple[Band, ...],
    Input(
        "Financial positions",
        "The word beside a character's score.",
        min_length=1,
        max_length=20,
        sorted_by="wealth",
    ),
]


def band_of(bands: Sequence[Band], wealth: int) -> str:
    for band in reversed(bands):
        if wealth >= band.wealth:
            return band.label
    return bands[0].label


def _column(rules: Any, table: str, column: str) -> list[Any]:
    return [getattr(row, column) for row in getattr(rules, table)]


def check_distinct(rules: Any, table: str, column: str) -> None:
    values = _column(rules, table, column)
    for n, value in enumerate(values):
        if value in values[:n]:
            raise FieldError(f"{table}[{n}].{column}", "Another row has this already")


def check_rising(rules: Any, table: str, column: str) -> None:
    for n, (low, high) in enumerate(pairwise(_column(rules, table, column)), start=1):
        if high <= low:
            at = f"{table}[{n}].{column}"
            raise FieldError(at, f"This must be more than the {low:,} in the row above")


def check_consecutive(rules: Any, table: str, column: str) -> None:
    check_rising(rules, table, column)
    for n, (low, high) in enumerate(pairwise(_column(rules, table, column)), start=1):
        if high != low + 1:
            raise FieldError(f"{table}[{n}].{column}", f"The row for {low + 1} is missing")
