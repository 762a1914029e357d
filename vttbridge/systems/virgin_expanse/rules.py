"""House rules. The tables' defaults are from The Virgin Expanse, "Modifiers" and "Components"."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Struct

from vttbridge.model.fields import Input
from vttbridge.model.house_rules import OURS, Band, Positions, check_distinct, check_rising

MAX_MODIFIER = 100

ListedRarity = Literal[
    "ubiquitous",
    "abundant",
    "plentiful",
    "common",
    "average",
    "scarce",
    "rare",
    "very_rare",
    "extremely_rare",
    "near_unique",
]
Quantity = Literal["single", "squad", "platoon", "company", "battalion", "brigade", "regiment"]
Craftsmanship = Literal["dreadful", "poor", "common", "excellent", "masterful"]
Component = Literal["structure", "power", "etheric", "war"]
Grade = Literal["critical", "success", "failure", "fumble"]
BulkCraft = Literal["penalty_only", "from_single", "literal"]

Adjustment = Annotated[int, Input(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
_Modifier = Annotated[Adjustment, Input("Modifier")]


class RarityRow(Struct, frozen=True):
    name: Annotated[ListedRarity, Input("Rarity")]
    modifier: _Modifier


class QuantityRow(Struct, frozen=True):
    name: Annotated[Quantity, Input("Quantity")]
    modifier: _Modifier


class CraftRow(Struct, frozen=True):
    name: Annotated[Craftsmanship, Input("Craftsmanship")]
    modifier: _Modifier
    bulk: Annotated[int, Input("Multiplies Quantity by", ge=1, le=20)] = 1


class ComponentRow(Struct, frozen=True):
    name: Annotated[Component, Input("Component")]
    modifier: _Modifier


class CommerceRow(Struct, frozen=True):
    name: Annotated[Grade, Input("Result")]
    modifier: _Modifier


def modifier_for(rows: tuple[Any, ...], name: str) -> int:
    return int(next(row.modifier for row in rows if row.name == name))


def _one_each(title: str, names: Any) -> Input:
    size = len(get_args(names))
    return Input(title, min_length=size, max_length=size, sorted_by="name")


RARITY = tuple(map(RarityRow, get_args(ListedRarity), (15, 10, 6, 4, 2, 0, -2, -4, -6, -10)))
_QUANTITY = tuple(map(QuantityRow, get_args(Quantity), (6, 4, 2, 0, -2, -4, -6)))
_CRAFT = tuple(map(CraftRow, get_args(Craftsmanship), (5, 2, 0, -2, -5), (1, 1, 1, 2, 5)))
_COMPONENTS = tuple(map(ComponentRow, get_args(Component), (0, -2, -4, -6)))
_COMMERCE = tuple(map(CommerceRow, get_args(Grade), (10, 5, -5, -10)))
_POSITIONS = tuple(
    map(
        Band,
        (0, 1, 8, 15, 20, 30),
        ("Ruined", "Pinched", "Solvent", "Prosperous", "Opulent", "Princely"),
    )
)


class Rules(Struct, frozen=True):
    bulk_craft: Annotated[
        BulkCraft,
        Input(
            "Fine goods in bulk",
            "Excellent and Masterful goods multiply the Quantity modifier. Penalty only: when it "
            "is negative. From single: its distance below Single. Literal: always, which makes "
            "one fine item easier to get than a plain one.",
        ),
    ] = "penalty_only"
    narrow_miss: Annotated[int, Input("Strain makes up a miss by at most", OURS, ge=0, le=20)] = 3
    strain_per_point: Annotated[int, Input("Strain for each point missed", ge=1, le=20)] = 5
    burn_bonus: Annotated[int, Input("Points made up by burning 1 Wealth", ge=1, le=20)] = 5
    rarity: Annotated[tuple[RarityRow, ...], _one_each("Rarity", ListedRarity)] = RARITY
    quantity: Annotated[tuple[QuantityRow, ...], _one_each("Quantity", Quantity)] = _QUANTITY
    craftsmanship: Annotated[tuple[CraftRow, ...], _one_each("Craftsmanship", Craftsmanship)] = (
        _CRAFT
    )
    components: Annotated[tuple[ComponentRow, ...], _one_each("Ship components", Component)] = (
        _COMPONENTS
    )
    commerce: Annotated[tuple[CommerceRow, ...], _one_each("Commerce rolls", Grade)] = _COMMERCE
    positions: Positions = _POSITIONS

    def validate(self) -> None:
        for table in ("rarity", "quantity", "craftsmanship", "components", "commerce"):
            check_distinct(self, table, "name")
        check_rising(self, "positions", "wealth")
