"""A page of a shop, as one seat may see it."""

import unicodedata
from functools import lru_cache
from typing import Any, Generic

from msgspec import Struct

from vttbridge.model.answers import Quote, Refusal, not_found
from vttbridge.model.context import Context
from vttbridge.model.entities import Seat, Shop, Ware
from vttbridge.model.fields import PriceT
from vttbridge.model.shopping import price_in
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.table.commands.purchases import Buy
from vttbridge.table.quote import quote
from vttbridge.table.steps import Steps

_WARES_PER_STEP = 100


class Shelved(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """A ware at today's price, with the odds of buying it or the reason that there are none.

    There is no `stock` if it never runs out. Only GMs get `list_price`.
    """

    id: str
    name: str
    price: PriceT
    price_text: str
    note: str = ""
    sold_out: bool = False
    hidden: bool = False
    stock: int | None = None
    list_price: PriceT | None = None
    quote: Quote | None = None
    refusal: Refusal | None = None


@lru_cache(maxsize=65_536)
def _plain(text: str) -> str:
    """Without case or accents, so that "epee" finds "Épée"."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def search(
    state: State, seat: Seat, shop_id: str, words: str
) -> Steps[tuple[Shop, list[Ware[Any]]]]:
    """The wares whose names hold every word, by name."""
    shop, gm = state.all(Shop).get(shop_id), seat.role == "gm"
    if shop is None or not (gm or shop.open):
        raise not_found("shop")
    wares, found = list(state.children.get(shop.id, {}).values()), []
    for start in range(0, len(wares), _WARES_PER_STEP):
        some = [ware for ware in wares[start : start + _WARES_PER_STEP] if gm or not ware.hidden]
        for word in set(_plain(words).split()):
            some = [ware for ware in some if word in _plain(ware.name)]
        found += [(_plain(ware.name), ware.id, ware) for ware in some]
        yield
    return shop, [ware for _, _, ware in sorted(found)]


def describe_ware(
    system: AnySystem,
    state: State,
    seat: Seat,
    shop: Shop,
    ware: Ware[Any],
    buyer: str | None,
    context: Context,
) -> Steps[Shelved[Any]]:
    price = price_in(system, shop, ware)
    odds = None
    if buyer:
        buy: Buy[Any, Any] = Buy(id="", character=buyer, ware=ware.id)
        odds = yield from quote(system, state, seat, buy, context)
    return Shelved(
        ware.id,
        ware.name,
        price,
        system.price_text(price),
        ware.note,
        sold_out=ware.stock == 0,
        hidden=ware.hidden,
        stock=ware.stock,
        list_price=ware.price if seat.role == "gm" else None,
        quote=odds if isinstance(odds, Quote) else None,
        refusal=odds if isinstance(odds, Refusal) else None,
    )
