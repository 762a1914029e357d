"""House rules, and the tables that a GM can replace.

Star*Drive's text lacks both tables. The defaults are d20 Modern's: its chart of cash by purchase
DC, and "Restricted Objects".
"""

from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Struct

from vttbridge.model.fields import Input
from vttbridge.model.wealth_check import rising

Rating = Literal["licensed", "restricted", "military", "illegal"]
RATINGS: tuple[Rating, ...] = get_args(Rating)

TENFOLD = 8
"""Cash grows tenfold every this many DCs."""


class CashRow(Struct, frozen=True):
    dc: Annotated[int, Input("Purchase DC", ge=1, le=200)]
    dollars: Annotated[int, Input("Dollars", ge=1, le=10**15)]


class RatingRow(Struct, frozen=True):
    rating: Annotated[Rating, Input("Rating")]
    licence_dc: Annotated[int, Input("Licence DC", ge=0, le=100)]
    markup: Annotated[int, Input("Black-market DC increase", ge=0, le=20)]
    days: Annotated[int, Input("Days", ge=1, le=365)]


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


class Rules(Struct, frozen=True):
    # Whether cards must say that the default tables come from another game.
    tables_borrowed: ClassVar[bool] = True

    level_gain: LevelGain = "stardrive"
    broke_limits: BrokeLimits = False
    on_hand: OnHandObjects = False
    srd_sales: SrdSales = False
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
    cash: Annotated[
        tuple[CashRow, ...],
        Input(
            "Cash by purchase DC",
            "Past the last row, 8 more DC is ten times the cash. The default is d20 Modern's "
            "chart. Using it for Star*Drive is vttbridge's own choice, not the book's.",
            min_length=TENFOLD,
            max_length=100,
        ),
    ] = CASH
    restrictions: Annotated[
        tuple[RatingRow, ...],
        Input(
            "Restriction ratings",
            "The default is d20 Modern's table. Using it for Star*Drive is vttbridge's own "
            "choice, not the book's.",
            min_length=4,
            max_length=4,
        ),
    ] = RESTRICTIONS

    def validate(self) -> None:
        rows = self.cash
        if len(rows) < TENFOLD or any(row.dc != rows[0].dc + n for n, row in enumerate(rows)):
            raise ValueError(f"The cash table needs at least {TENFOLD} DCs in order, with no gaps")
        if not rising([0, *(row.dollars for row in rows), 10 * rows[-TENFOLD].dollars]):
            raise ValueError(
                "Cash must rise with each DC, and less than tenfold over the last eight rows"
            )
        if {row.rating for row in self.restrictions} != set(RATINGS):
            raise ValueError("The restriction table needs one row for each rating")

    def rated(self, rating: str) -> RatingRow:
        return next(row for row in self.restrictions if row.rating == rating)
