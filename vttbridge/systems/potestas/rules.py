"""House rules. The game's text refers to three tables that it lacks, so the defaults are ours."""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.fields import Input
from vttbridge.model.house_rules import OURS, Band, Positions, check_consecutive, check_rising
from vttbridge.model.validation import FieldError
from vttbridge.model.wealth_check import GapRow, Gaps

HUNDREDFOLD = 13
"""Money grows a hundredfold every this many points of Value."""


class MoneyRow(Struct, frozen=True):
    value: Annotated[int, Input("Value", ge=-10, le=100)]
    money: Annotated[float, Input("Money (P)", ge=0.0001, le=10**12, unit="P")]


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


class Rules(Struct, frozen=True):
    income_must_pass: Annotated[
        bool,
        Input(
            "Income must pass its check",
            "As written, a 16 or more gains Wealth even on a miss, so the rich keep gaining.",
        ),
    ] = False
    gaps: Annotated[Gaps, Input(description=OURS)] = GAPS
    dear_points: Annotated[int, Input("Extra points at 16 or more", OURS, ge=0, le=10)] = (
        DEAR_POINTS
    )
    restricted_hours: Annotated[
        int, Input("Extra hours for restricted goods", OURS, ge=0, le=10_000)
    ] = RESTRICTED_HOURS
    positions: Annotated[Positions, Input(description=OURS)] = POSITIONS
    money: Annotated[
        tuple[MoneyRow, ...],
        Input(
            "Money by Value",
            f"Beyond these rows, 13 more Value is 100 times the money. {OURS}",
            min_length=HUNDREDFOLD,
            max_length=HUNDREDFOLD,
            sorted_by="value",
        ),
    ] = MONEY

    def validate(self) -> None:
        check_rising(self, "gaps", "gap")
        check_rising(self, "positions", "wealth")
        check_consecutive(self, "money", "value")
        check_rising(self, "money", "money")
        if self.money[-1].money >= 100 * self.money[0].money:
            at = f"money[{HUNDREDFOLD - 1}].money"
            raise FieldError(at, "This must be less than 100 times the first row")
