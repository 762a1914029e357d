"""What a Solar Blades table keeps."""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.commands import Tagged
from vttbridge.model.fields import Input
from vttbridge.model.house_rules import Band, Positions, check_rising
from vttbridge.model.turn import Turn
from vttbridge.systems.solar_blades.hooks import OUR_HOOKS, Hook

MAX_POINTS = 100_000
MAX_MODIFIER = 100

Score = Annotated[int, Input(ge=0, le=100)]
Factor = Annotated[int, Input(ge=-10, le=10)]


class Sheet(Struct, frozen=True):
    credits: Annotated[Score, Input("Credits", "The score as it stands now.")] = 2
    credit_points: Annotated[int, Input("Credit Points", "Loot.", ge=0, le=MAX_POINTS)] = 0
    luck: Annotated[Score, Input("Luck", "The score as it stands now.")] = 3
    base_credits: Annotated[
        Score | None,
        Input("Credits return to", "When the adventure ends. Empty means no change."),
    ] = None
    base_luck: Annotated[
        Score | None, Input("Luck returns to", "When the adventure ends. Empty means no change.")
    ] = None


class Price(Struct, frozen=True, omit_defaults=True):
    modifier: Annotated[
        int,
        Input(
            "Modifier",
            "Added to the d6, so higher is dearer. The four factors add to it.",
            ge=-MAX_MODIFIER,
            le=MAX_MODIFIER,
            start=0,
        ),
    ]
    rarity: Annotated[Factor, Input("Rarity", "Usually +1 if it is rare.")] = 0
    quality: Annotated[Factor, Input("Quality", "Usually +1 if it is well made.")] = 0
    legality: Annotated[Factor, Input("Legality", "Usually +1 if it is illegal.")] = 0
    seller: Annotated[Factor, Input("Seller's attitude", "Usually +1 for a stranger.")] = 0

    @property
    def factors(self) -> dict[str, int]:
        """Solar Blades, "Credits Modifiers"."""
        return {
            "Rarity": self.rarity,
            "Quality": self.quality,
            "Legality": self.legality,
            "Seller's attitude": self.seller,
        }

    @property
    def total(self) -> int:
        return self.modifier + sum(self.factors.values())


class Options(Struct, frozen=True, omit_defaults=True):
    stake: Annotated[
        int,
        Input(
            "Credit Points to stake",
            "Each adds 1 to Credits for this roll, and is gone whatever the result.",
            ge=0,
            le=MAX_POINTS,
        ),
    ] = 0


_POSITIONS = tuple(map(Band, range(4), ("Tapped out", "Stretched", "Getting by", "Flush")))


class Rules(Struct, frozen=True):
    failed_roll_buys: Annotated[
        bool,
        Input(
            "A failed roll still buys the item",
            "Only when no Credit Points were staked. Credits still drops by 1.",
        ),
    ] = False
    hooks: Annotated[
        tuple[Hook, ...],
        Input(
            "Story hooks",
            "One for each face of the die. The default twenty are vttbridge's own, not the book's.",
            min_length=2,
            max_length=100,
        ),
    ] = OUR_HOOKS
    positions: Positions = _POSITIONS

    def validate(self) -> None:
        check_rising(self, "positions", "wealth")


class LostStake(Tagged, frozen=True):
    """Luck may still save `half` of a stake."""

    half: int
    secret: bool = False


class UnexplainedLoss(Tagged, frozen=True):
    """Credit Points that went between adventures."""

    points: int


SolarTurn = Turn[Sheet, Price, Rules, None, LostStake | UnexplainedLoss]


def recovered(score: int, base: int | None) -> int:
    """What a score returns to when the adventure ends: its base, unless it is already higher."""
    return max(score, base or 0)


def points_text(points: int) -> str:
    return "1 Credit Point" if points == 1 else f"{points:,} Credit Points"
