"""Sheets, prices, and the things that a character can hold."""

from fractions import Fraction
from math import ceil
from typing import Annotated, Literal

from msgspec import Struct

from vttbridge.model.commands import Tagged
from vttbridge.model.entities import Item
from vttbridge.model.fields import CharacterId, Id, Input, ItemId
from vttbridge.model.hints import Hints, When
from vttbridge.model.turn import Turn
from vttbridge.model.wealth_check import Take
from vttbridge.systems.stardrive.cash import MAX_DOLLARS
from vttbridge.systems.stardrive.rules import BANKING, RATINGS, Rating, Rules

MAX_DC = 200

Dc = Annotated[int, Input("Purchase DC", ge=0, le=MAX_DC)]
Dollars = Annotated[int, Input("Dollars", ge=0, le=MAX_DOLLARS, unit="$")]
Bonus = Annotated[int, Input(ge=-20, le=100)]
Restriction = Annotated[
    Literal["none", Rating],
    Input("Restriction", "With one, buying takes a licence or the black market."),
]
StickId = Annotated[Id, Input("Cred stick", ref="item:stick", up_front=True)]
LoanId = Annotated[Id, Input("Loan", ref="item:loan")]


class Traits(Struct, frozen=True, kw_only=True):
    """What the Wealth rules need to know of a character besides Wealth."""

    level: Annotated[int, Input("Level", ge=1, le=1000)] = 1
    profession_ranks: Annotated[int, Input("Profession ranks", ge=0, le=100)] = 0
    profession_bonus: Annotated[
        Bonus, Input("Other Profession bonuses", "Besides ranks, Wisdom and Windfall.")
    ] = 0
    wisdom: Annotated[Bonus, Input("Wisdom modifier")] = 0
    charisma: Annotated[Bonus, Input("Charisma modifier")] = 0
    reputation: Annotated[Bonus, Input("Reputation")] = 0
    streetwise: Annotated[Bonus, Input("Knowledge (streetwise)", "Finds the black market.")] = 0
    business: Annotated[Bonus, Input("Knowledge (business)", "Hurries a licence along.")] = 0
    windfall: Annotated[int, Input("Windfall feats", ge=0, le=20)] = 0
    trustworthy: Annotated[bool, Input("Trustworthy feat")] = False
    employment: Annotated[
        Literal["employed", "corporate_merchant", "no_record", "outlaw"],
        Input("Employment record", "Banks lend only to the employed and to corporate merchants."),
    ] = "employed"
    verifiable_income: Annotated[bool, Input("Verifiable income")] = False
    defaults: Annotated[int, Input("Debts defaulted on", ge=0, le=1000)] = 0


class Sheet(Traits, frozen=True):
    wealth: Annotated[int, Input("Wealth bonus", ge=0, le=100_000)]
    outfitting: Annotated[
        bool,
        Input(
            "Still outfitting",
            "Before play, shopping takes no time, but a miss holds until a day into play.",
        ),
    ] = False


class Price(Struct, frozen=True, omit_defaults=True):
    dc: Dc
    common: Annotated[bool, Input("Common", "Takes a trip to the shop instead of DC hours.")] = (
        False
    )
    commodity: Annotated[bool, Input("Trade commodity", "Resells at its full DC.")] = False
    restriction: Restriction = "none"


class Options(Struct, frozen=True, omit_defaults=True):
    take: Take = None
    stick: Annotated[StickId | None, Input("Pay with a cred stick", "It always takes 10.")] = None
    black_market: Annotated[
        bool,
        Input(
            "On the black market",
            "Buy without the licence that it needs, at a higher DC.",
            up_front=When("restriction", one_of=RATINGS),
        ),
    ] = False
    rush_days: Annotated[
        int, Input("Days to save on the black market", "Each adds 1 to the DC.", ge=0, le=364)
    ] = 0
    seller_dc: Annotated[
        Annotated[int, Input(ge=0, le=100)] | None,
        Input("DC to find the black market here", "The GM must agree."),
    ] = None


class Licence(Tagged, frozen=True):
    """A licence to own goods of one rating."""

    rating: Annotated[Rating, Input("For goods marked")]


class Stick(Tagged, frozen=True):
    """An anonymous cred stick. The item's balance is its Wealth bonus."""

    hints = Hints("Cred stick", offered=BANKING)


class Loan(Tagged, frozen=True):
    """A bank loan, repaid quarterly."""

    hints = Hints(offered=BANKING)
    principal: Annotated[Dollars, Input("Principal in dollars", "Interest included.", ge=1)]
    years: Annotated[int, Input("Years", ge=1, le=100)]
    payments_made: Annotated[int, Input("Quarterly payments made", ge=0, le=400)] = 0
    extra_paid: Annotated[Dollars, Input("Dollars paid on top of those")] = 0
    due: Annotated[
        int, Input("Payments due now", "−1 if the next one is paid already.", ge=-1, le=400)
    ] = 0
    next_due: Annotated[
        Annotated[int, Input(ge=0, le=10**12)] | None,
        Input("Game hour of the next payment", "Leave it empty for a quarter from now."),
    ] = None
    signed_by: Annotated[
        CharacterId | None, Input("Signed by", "Who answers for a loan that the party holds.")
    ] = None
    pledged: Annotated[
        ItemId | None, Input("Secret collateral", "Bound as by a lien, but with no mark on it.")
    ] = None

    @property
    def instalment(self) -> Fraction:
        """One quarterly payment in dollars. Star*Drive, "Loan Payments"."""
        return Fraction(self.principal, 4 * self.years)

    @property
    def owed(self) -> Fraction:
        return self.principal - self.payments_made * self.instalment - self.extra_paid

    @property
    def payments_left(self) -> int:
        return ceil(self.owed / self.instalment)


Holding = Licence | Stick | Loan
Possession = Item[Price, Holding]
Play = Turn[Sheet, Price, Rules, Holding, None]
