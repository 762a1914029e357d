"""House rules, and the tables that a GM can replace."""

from itertools import pairwise
from typing import Annotated, Literal, get_args

from msgspec import Struct

from vttbridge.model.fields import Input
from vttbridge.model.house_rules import (
    Band,
    Positions,
    check_consecutive,
    check_distinct,
    check_rising,
)
from vttbridge.model.validation import FieldError

TOP_LEVEL = 20
MAX_COST = 10**12
MAX_STEPS = 4
"""How far recent purchases, or forgone checks, can move a check."""

Level = Annotated[int, Input(ge=0, le=TOP_LEVEL)]
Amount = Annotated[int, Input(ge=0, le=MAX_COST)]
ProgressLevel = Annotated[int, Input(ge=0, le=9)]
Steps = Annotated[int, Input(ge=0, le=MAX_STEPS)]
_StepChange = Annotated[int, Input("Steps", ge=-10, le=10)]
_Percent = Annotated[int, Input(ge=0, le=1000, unit="%")]

Sold = Literal["marginal", "ordinary", "good", "amazing"]
Result = Literal["critical_failure", Sold]


class WealthLevel(Struct, frozen=True):
    level: Annotated[Level, Input("Wealth")]
    amount: Annotated[Amount, Input("Amount", unit="$")]


class CostBand(Struct, frozen=True):
    percent: Annotated[_Percent, Input("Up to (% of means)", ge=1, purpose="upper_limit")]
    steps: _StepChange


class SupportRow(Struct, frozen=True):
    result: Annotated[Result, Input("Result")]
    steps: _StepChange


class SaleRow(Struct, frozen=True):
    result: Annotated[Sold, Input("Result")]
    usual: Annotated[_Percent, Input("Most goods (%)")]
    appreciating: Annotated[_Percent, Input("Gaining value (%)")]


_OUR_AMOUNTS = (
    *(0, 250, 500, 1_000, 1_500, 2_000, 3_000, 4_500, 6_500, 10_000, 15_000),
    *(20_000, 30_000, 45_000, 65_000, 100_000, 150_000, 200_000, 300_000, 450_000, 650_000),
)
OUR_LEVELS = tuple(WealthLevel(level, amount) for level, amount in enumerate(_OUR_AMOUNTS))
_COST_BANDS = tuple(map(CostBand, (25, 50, 75, 100, 150, 200), range(-1, 5)))
_SUPPORT = tuple(map(SupportRow, get_args(Result), (2, 0, -1, -2, -3)))
_SALES = tuple(map(SaleRow, get_args(Sold), (10, 25, 50, 75), (75, 100, 125, 150)))
_POSITIONS = tuple(
    map(Band, (0, 1, 6, 11, 16), ("Penniless", "Starting out", "Established", "Rich", "Magnate"))
)


class Rules(Struct, frozen=True):
    progress_level: Annotated[ProgressLevel, Input("The campaign's Progress Level")] = 7
    checks_per_month: Annotated[
        Steps,
        Input("Forgone checks cleared each month", "At 0, only the GM clears them."),
    ] = 1
    levels: Annotated[
        tuple[WealthLevel, ...],
        Input(
            "Wealth amounts",
            "Copy Table G26 here, for levels 0 to 20. Apart from level 6, the default is "
            "vttbridge's own, not the book's.",
            min_length=TOP_LEVEL + 1,
            max_length=TOP_LEVEL + 1,
            sorted_by="level",
        ),
    ] = OUR_LEVELS
    cost_bands: Annotated[
        tuple[CostBand, ...],
        Input(
            "Steps for cost",
            "A cost past the last row is out of reach.",
            min_length=1,
            max_length=20,
            sorted_by="percent",
        ),
    ] = _COST_BANDS
    support: Annotated[
        tuple[SupportRow, ...],
        Input("Steps from a supporting check", min_length=5, max_length=5, sorted_by="result"),
    ] = _SUPPORT
    sales: Annotated[
        tuple[SaleRow, ...],
        Input(
            "What a sale fetches",
            "As a share of the cost.",
            min_length=4,
            max_length=4,
            sorted_by="result",
        ),
    ] = _SALES
    positions: Positions = _POSITIONS

    def validate(self) -> None:
        check_consecutive(self, "levels", "level")
        for lower, higher in pairwise(self.levels):
            if higher.amount < lower.amount:
                text = f"Wealth {higher.level} cannot have less than Wealth {lower.level}"
                raise FieldError(f"levels[{higher.level}].amount", text)
        check_rising(self, "cost_bands", "percent")
        check_distinct(self, "support", "result")
        check_distinct(self, "sales", "result")
        check_rising(self, "positions", "wealth")
