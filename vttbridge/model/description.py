"""What a shop says about a ware, beyond its name and price. It stays with the item."""

from typing import Annotated, Any

from msgspec import Struct

from vttbridge.model.fields import ONE_LINE, PROSE, Input

MAX_DETAILS = 20
MAX_LABEL = 60
MAX_VALUE = 500


class Fact(Struct, frozen=True):
    """One of a ware's details, such as Damage and 2d6."""

    label: Annotated[str, Input("Label", min_length=1, max_length=MAX_LABEL, pattern=ONE_LINE)]
    value: Annotated[str, Input("Value", max_length=MAX_VALUE, pattern=PROSE)]


class Weight(Struct, frozen=True, omit_defaults=True):
    """What one weighs, in the unit that its shop gave."""

    amount: Annotated[float, Input("Weight", ge=0, le=10**9)]
    unit: Annotated[str, Input("Unit", max_length=12, pattern=PROSE)] = ""


Category = Annotated[str, Input("Category", max_length=100, pattern=PROSE)]
Details = Annotated[tuple[Fact, ...], Input("Details", max_length=MAX_DETAILS)]

DESCRIPTION = ("note", "category", "details", "weight")


def description_of(ware: Any) -> dict[str, Any]:
    """The fields that an item gets from a ware or a listing. The GM's own details are not there."""
    return {field: getattr(ware, field) for field in DESCRIPTION}
