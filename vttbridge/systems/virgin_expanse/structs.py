"""What a Virgin Expanse table keeps."""

from typing import Annotated, Literal

from msgspec import Struct

from vttbridge.model.commands import Tagged
from vttbridge.model.fields import Id, Input
from vttbridge.model.shopping import Order
from vttbridge.model.turn import Turn
from vttbridge.model.validation import FieldError
from vttbridge.systems.virgin_expanse.rules import (
    Adjustment,
    Component,
    Craftsmanship,
    ListedRarity,
    Quantity,
    Rules,
)

MAX_WEALTH = 1000
LOGISTICS = "Logistics Phase"
"""The clock's phase once a cycle's upkeep has been rolled."""

Rarity = Literal[ListedRarity, "unique"]
UpkeepStatus = Annotated[
    Literal["due", "exempt", "lapsed"],
    Input("Upkeep", "Due: tested every cycle. Exempt: kept for free. Lapsed: out of service."),
]

Tally = Annotated[int, Input(ge=0, le=100_000)]
ShipPoints = Annotated[int, Input(ge=1, le=1000)]


class Sheet(Struct, frozen=True):
    wealth: Annotated[int, Input("Wealth", ge=0, le=MAX_WEALTH)]
    commerce: Annotated[
        Annotated[int, Input(ge=0, le=100)] | None,
        Input("Commerce", "Leave it empty without the skill.", up_front=True),
    ] = None
    acquisitions: Annotated[
        Tally, Input("Acquisitions this cycle", "Each is -1 on later ones.")
    ] = 0
    strain: Annotated[
        Tally, Input("Strain", "The penalty taken this cycle to make up narrow misses.")
    ] = 0
    next_strain: Annotated[
        Tally, Input("Strain for next cycle", "What was taken after this cycle's upkeep.")
    ] = 0
    stopped: Annotated[bool, Input("Purchasing has ended", "Set by a failed test.")] = False
    discreet: Annotated[bool, Input("Some of these penalties came from a secret deal")] = False
    cycle: Annotated[
        int,
        Input(
            "Cycle of these penalties", "Set by each new cycle.", ge=0, le=10**9, bookkeeping=True
        ),
    ] = 0


class Price(Struct, frozen=True, omit_defaults=True):
    rarity: Annotated[Rarity, Input("Rarity", "A hull ignores it.", start="average")]
    quantity: Annotated[
        Quantity, Input("Quantity", "Single for a component or a hull.", start="single")
    ]
    craftsmanship: Annotated[
        Craftsmanship, Input("Craftsmanship", "A hull ignores it.", start="common")
    ]
    component: Annotated[Component | None, Input("Ship component type")] = None
    archeotech: Annotated[bool, Input("Archeotech", "At least Extremely Rare.")] = False
    hull_sp: Annotated[
        ShipPoints | None, Input("Hull's SP", "Only for a whole ship.", up_front=True)
    ] = None
    unique_modifier: Annotated[
        Adjustment | None, Input("Modifier if Unique", "Unique goods cannot be had without one.")
    ] = None
    adjustment: Annotated[Adjustment, Input("Other modifier", "Higher is easier.")] = 0
    personal: Annotated[bool, Input("Personal effect", "It needs no upkeep.")] = False

    def validate(self) -> None:
        if self.component and self.hull_sp:
            raise FieldError("hull_sp", "A price is for a ship component or for a hull, not both")
        if (self.component or self.hull_sp) and self.quantity != "single":
            raise FieldError("quantity", "Ship components and hulls are bought singly")


class Options(Struct, frozen=True, omit_defaults=True):
    commerce: Annotated[
        bool,
        Input("Use Commerce", "A pass makes the test easier, and a miss harder.", up_front=True),
    ] = False
    hulk: Annotated[
        Annotated[Id, Input(ref="item:hulk")] | None,
        Input("Rebuild this hulk", "For a hull of the same SP. Success uses it up."),
    ] = None


class Hulk(Tagged, frozen=True):
    """A wreck that can be rebuilt into a ship."""

    sp: Annotated[ShipPoints, Input("Hull's SP")]


class Asset(Tagged, frozen=True):
    """How goods stand for upkeep."""

    upkeep: UpkeepStatus = "due"
    rebuilt: Annotated[bool, Input("A ship rebuilt from a hulk")] = False


class Deal(Struct, frozen=True, omit_defaults=True):
    """An order, with the Wealth and the hulk that completing it takes."""

    order: Order[Price]
    loss: int = 0
    hulk: str | None = None
    secret: bool = False


class MissedDeal(Tagged, frozen=True):
    """An Acquisition that fell `short` and can still be rescued."""

    short: int
    deal: Deal


class MissedUpkeep(Tagged, frozen=True):
    """An upkeep test that fell `short` and can still be rescued."""

    short: int
    item: str
    secret: bool = False


class Mishap(Tagged, frozen=True):
    """A fumble's trouble, which costs 1 Wealth unless it is dealt with."""

    secret: bool = False


Detail = Hulk | Asset
Choice = MissedDeal | MissedUpkeep | Mishap
ExpanseTurn = Turn[Sheet, Price, Rules, Detail, Choice]
