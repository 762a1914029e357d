"""House rules. The game's text refers to three tables that it lacks, so the defaults are ours."""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.fields import Input
from vttbridge.model.wealth_check import Band, GapRow, rising

HUNDREDFOLD = 13
"""Money grows a hundredfold every this many points of Value."""


class MoneyRow(Struct, frozen=True):
    value: Annotated[int, Input("Value", ge=-10, le=100)]
    money: Annotated[float, Input("Money (P)", ge=0.0001, le=10**12)]


GAPS = (GapRow(11, points=1), GapRow(16, dice=1), GapRow(21, dice=2))
DEAR_POINTS = 1
POSITIONS = (
    Band(-9, "Impoverished"),
    Band(-8, "Struggling"),
    Band(-4, "Middle class"),
    Band(2, "Affluent"),
    Band(7, "Wealthy"),
    Band(12, "Rich"),
    Band(22, "Very rich"),
)
MONEY = tuple(
    MoneyRow(value, float(money))
    for value, money in enumerate((1, 1.5, 2, 3, 4.5, 6, 9, 12, 18, 25, 35, 50, 75), start=11)
)
RESTRICTED_HOURS = 24

_OURS = "The default is vttbridge's own, not the book's."


class Rules(Struct, frozen=True):
    income_must_pass: Annotated[
        bool,
        Input(
            "Income must pass its check",
            "As written, a 16 or more gains Wealth even on a miss, so the rich keep gaining.",
        ),
    ] = False
    gaps: Annotated[
        tuple[GapRow, ...], Input("Wealth lost and gained", _OURS, min_length=1, max_length=12)
    ] = GAPS
    dear_points: Annotated[int, Input("Extra points at 16 or more", _OURS, ge=0, le=10)] = (
        DEAR_POINTS
    )
    restricted_hours: Annotated[
        int, Input("Extra hours for restricted goods", _OURS, ge=0, le=10_000)
    ] = RESTRICTED_HOURS
    positions: Annotated[
        tuple[Band, ...], Input("Financial positions", _OURS, min_length=1, max_length=20)
    ] = POSITIONS
    money: Annotated[
        tuple[MoneyRow, ...],
        Input(
            "Money by Value",
            f"Beyond these rows, 13 more Value is 100 times the money. {_OURS}",
            min_length=HUNDREDFOLD,
            max_length=HUNDREDFOLD,
        ),
    ] = MONEY

    def validate(self) -> None:
        if not rising([row.gap for row in self.gaps]):
            raise ValueError("The rows for Wealth lost and gained must go from low to high")
        if not (self.positions and rising([band.wealth for band in self.positions])):
            raise ValueError("The financial positions must go from low to high")
        rows = self.money
        if len(rows) != HUNDREDFOLD or any(
            r.value != rows[0].value + n for n, r in enumerate(rows)
        ):
            raise ValueError(f"The money table needs {HUNDREDFOLD} Values in order, with no gaps")
        if not rising([0, *(row.money for row in rows), 100 * rows[0].money]):
            raise ValueError("Money must rise with each Value, and less than a hundredfold in all")
