"""A cart that a client has kept, checked against the shops as they are now."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct

from vttbridge.model.economy import AnyEconomy
from vttbridge.model.entities import Seat, Shop, Ware
from vttbridge.model.fields import Input, ShopId, WareId
from vttbridge.model.shopping import price_in
from vttbridge.model.state import State
from vttbridge.table.steps import Steps


class CartWare(Struct, frozen=True):
    ware: WareId
    shop: ShopId
    name: Annotated[str, Input(max_length=100)]
    price_text: Annotated[str, Input(max_length=2000)]


def check_cart(
    system: AnyEconomy, state: State, seat: Seat, wanted: Sequence[CartWare]
) -> Steps[list[CartWare | None]]:
    """A ware that was replaced by one of the same name is that one. None is not on sale."""
    gm = seat.role == "gm"
    found: list[CartWare | None] = []
    for line in wanted:
        shop = state.all(Shop).get(line.shop)
        shelf: dict[str, Ware[Any]] = state.children.get(line.shop, {}) if shop else {}
        ware = shelf.get(line.ware)
        if ware is None or (ware.hidden and not gm):
            alike = (w for w in shelf.values() if w.name == line.name and (gm or not w.hidden))
            ware = next(alike, None)
        if shop and ware and (gm or shop.open):
            price = system.price_text(price_in(system, shop, ware))
            found.append(CartWare(ware.id, shop.id, ware.name, price))
        else:
            found.append(None)
        yield
    return found
