"""House rules, and the tables that a GM can replace.

Star*Drive's text lacks three of them. The defaults are d20 Modern's: its chart of cash by purchase
DC, "Restricted Objects", and its occupations.
"""

from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Struct

from vttbridge.model.fields import Input
from vttbridge.model.hints import When
from vttbridge.model.house_rules import (
    Band,
    Positions,
    check_consecutive,
    check_distinct,
    check_rising,
)
from vttbridge.model.validation import FieldError
from vttbridge.model.wealth_check import GapRow, Gaps
from vttbridge.systems.stardrive.occupations import OCCUPATIONS, OccupationRow

Rating = Literal["licensed", "restricted", "military", "illegal"]
RATINGS: tuple[Rating, ...] = get_args(Rating)

TENFOLD = 8
"""Cash grows tenfold every this many DCs."""
BANKING = When("banking", one_of=(True,))

_CREDIT = {
    "earlier_default": ("Each earlier default", -10),
    "income": ("Verifiable income", 3),
    "collateral_above": ("Collateral above the debt's DC", 10),
    "collateral_equal": ("Collateral equal to it", 5),
    "collateral_below": ("Collateral up to 5 below it", 2),
    "short_term": ("Up to 5 years", 10),
    "medium_term": ("Up to 10 years", 5),
    "interest_2": ("Interest +2", 3),
    "interest_3": ("Interest +3 or more", 5),
    "trustworthy": ("Trustworthy feat", 2),
    "own_culture": ("A bank of one's own culture", 2),
    "down_payment": ("Each full 5% down", 1),
}
_Factor: Any = Literal[tuple(_CREDIT)]
_FACTORS = {name: label for name, (label, _) in _CREDIT.items()}


class CashRow(Struct, frozen=True):
    dc: Annotated[int, Input("Purchase DC", ge=1, le=200)]
    dollars: Annotated[int, Input("Dollars", ge=1, le=10**15, unit="$")]


class RatingRow(Struct, frozen=True):
    rating: Annotated[Rating, Input("Rating")]
    licence_dc: Annotated[int, Input("Licence DC", ge=0, le=100)]
    markup: Annotated[int, Input("Black-market DC increase", ge=0, le=20)]
    days: Annotated[int, Input("Days", ge=1, le=365)]


class CreditRow(Struct, frozen=True):
    factor: Annotated[_Factor, Input("Factor", choices=_FACTORS)]
    bonus: Annotated[int, Input("Modifier", ge=-50, le=50)]


_GAPS = (GapRow(1, points=1), GapRow(11, dice=1), GapRow(16, dice=2))
_POSITIONS = (
    Band(0, "Impoverished or in debt"),
    Band(1, "Struggling"),
    Band(5, "Middle class"),
    Band(11, "Affluent"),
    Band(16, "Wealthy"),
    Band(21, "Rich"),
    Band(31, "Very rich"),
)
_CREDIT_RATING = tuple(CreditRow(name, bonus) for name, (_, bonus) in _CREDIT.items())
CASH = tuple(
    CashRow(dc, dollars)
    for dc, dollars in enumerate(
        (5, 12, 20, 30, 40, 55, 70, 90, 120, 150, 200, 275, 350, 500, 650), start=2
    )
)
RESTRICTIONS = tuple(
    RatingRow(rating, 5 + 5 * step, step, step) for step, rating in enumerate(RATINGS, start=1)
)

LevelGain = Annotated[
    Literal["stardrive", "srd"],
    Input(
        "Wealth gained on a new level",
        "Star*Drive: a point for each 5 over the DC, and at least 1. "
        "SRD: 1, plus a point for each 5 over, plus a bonus for Profession ranks.",
        choices={"stardrive": "As Star*Drive has it", "srd": "As the SRD has it"},
    ),
]
BrokeLimits = Annotated[
    bool,
    Input(
        "Limits at Wealth +0",
        "Nothing of DC 10 or more, and no taking 10 or 20. Without this, a penniless "
        "character can take 20 for anything up to DC 20 at no loss.",
    ),
]
OnHandObjects = Annotated[
    bool, Input("On-hand objects", "A character may turn out to have something mundane along.")
]
SrdSales = Annotated[
    bool,
    Input(
        "Sell as the SRD does",
        "Even new goods sell at DC − 3, illegal sales at 3 less again, and a sale takes DC hours.",
    ),
]
Banking = Annotated[
    bool,
    Input(
        "Offer cred sticks, loans, contracts and guilders",
        "Those that characters have already work either way.",
    ),
]

_TENFOLD = "Past the last row, 8 more DC is ten times the cash."
_UNLISTED = "One with no row adds nothing."
_BORROWED = "The default is d20 Modern's. Using it here is vttbridge's own choice, not the book's."
Cash = Annotated[
    tuple[CashRow, ...],
    Input("Cash by purchase DC", _TENFOLD, min_length=TENFOLD, max_length=100, sorted_by="dc"),
]
Restrictions = Annotated[
    tuple[RatingRow, ...],
    Input("Restriction ratings", min_length=4, max_length=4, sorted_by="rating"),
]
Occupations = Annotated[
    tuple[OccupationRow, ...],
    Input("Occupations", _UNLISTED, max_length=len(OCCUPATIONS), sorted_by="occupation"),
]


class Rules(Struct, frozen=True):
    # Whether cards must say that the default tables come from another game.
    tables_borrowed: ClassVar[bool] = True

    level_gain: LevelGain = "stardrive"
    broke_limits: BrokeLimits = False
    on_hand: OnHandObjects = False
    srd_sales: SrdSales = False
    banking: Banking = True
    trip_hours: Annotated[
        int, Input("Hours for a trip to a shop", "The default is vttbridge's own.", ge=0, le=100)
    ] = 1
    seller_dc: Annotated[
        int,
        Input(
            "DC to find the black market",
            "Use 15 for a large city, and 20 and up as places get smaller.",
            ge=0,
            le=100,
        ),
    ] = 15
    dear_dc: Annotated[
        int,
        Input(
            "Extra points from this DC up", "They are lost or gained at any Wealth.", ge=0, le=200
        ),
    ] = 15
    dear_points: Annotated[int, Input("How many extra points", ge=0, le=10)] = 1
    gaps: Gaps = _GAPS
    positions: Positions = _POSITIONS
    cash: Annotated[Cash, Input(description=f"{_TENFOLD} {_BORROWED}")] = CASH
    restrictions: Annotated[Restrictions, Input(description=_BORROWED)] = RESTRICTIONS
    occupations: Annotated[Occupations, Input(description=f"{_UNLISTED} {_BORROWED}")] = OCCUPATIONS
    credit: Annotated[
        tuple[CreditRow, ...],
        Input(
            "Credit Rating",
            "For loans.",
            min_length=len(_CREDIT),
            max_length=len(_CREDIT),
            sorted_by="factor",
            offered=BANKING,
        ),
    ] = _CREDIT_RATING

    def validate(self) -> None:
        check_rising(self, "gaps", "gap")
        check_rising(self, "positions", "wealth")
        check_consecutive(self, "cash", "dc")
        check_rising(self, "cash", "dollars")
        if self.cash[-1].dollars >= 10 * (earlier := self.cash[-TENFOLD]).dollars:
            at = f"cash[{len(self.cash) - 1}].dollars"
            raise FieldError(at, f"This must be less than ten times the cash for DC {earlier.dc}")
        check_distinct(self, "restrictions", "rating")
        check_distinct(self, "occupations", "occupation")
        check_distinct(self, "credit", "factor")

    def credit_for(self, factor: str) -> int:
        """Star*Drive, "Credit Rating"."""
        return next(row.bonus for row in self.credit if row.factor == factor)

    def rated(self, rating: str) -> RatingRow:
        return next(row for row in self.restrictions if row.rating == rating)
