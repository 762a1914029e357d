"""A page of a shop, or of all open shops, as one seat may see it."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from math import inf
from typing import Any, Generic, Literal, NamedTuple

import msgspec
from msgspec import Struct

from vttbridge.model.answers import Quote, Refusal, RefusedError, not_found
from vttbridge.model.context import Context
from vttbridge.model.description import Fact, Weight, description_of
from vttbridge.model.entities import Dossier, Seat, Shop, Ware
from vttbridge.model.fields import PriceT
from vttbridge.model.shopping import price_in
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.table.commands.purchases import Buy
from vttbridge.table.quote import quote
from vttbridge.table.steps import Steps

Sort = Literal["name", "price", "chance"]

MAX_CHANCES = 500
"""How many different prices one search works out the odds of."""
TOO_MANY_CHANCES = (
    "That is too many wares to go by chance. Search, or choose a category or a price, first."
)
_WARES_PER_STEP = 100
_MAX_CATEGORIES = 100
_PRICE_STEPS = 12
_UNMARKED = str.maketrans(
    dict.fromkeys("'‘’ʼʻ`\"“”-‐–—", "")
    | dict(zip("øłđðħıŧ", "olddhit", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)


class Shelved(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """A ware at today's price, with the odds of buying it or the reason that there are none.

    There is no `stock` if it never runs out. Only GMs get `list_price`, `gm_details` and
    `full_stock`.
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
    shop: str = ""
    category: str = ""
    details: tuple[Fact, ...] = ()
    weight: Weight | None = None
    gm_details: tuple[Fact, ...] = ()
    full_stock: int | None = None


class PriceStep(Struct, Generic[PriceT], frozen=True):
    """A price to offer as a filter."""

    price: PriceT
    text: str


class Found(NamedTuple):
    """A ware with its price in its shop, and that price's rank."""

    ware: Ware[Any]
    price: Any
    rank: int


@lru_cache(maxsize=65_536)
def _plain(text: str) -> str:
    """Without case, accents or apostrophes, so that "epee" finds "Épée" and "soren" "Søren"."""
    letters = unicodedata.normalize("NFKD", text.replace("´", "").casefold()).translate(_UNMARKED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).casefold()


def search(
    system: AnySystem, state: State, seat: Seat, shop_id: str | None, words: str = ""
) -> Steps[list[Found]]:
    """The wares whose names or categories hold every word, by name. With no shop, of all open."""
    gm, shops = seat.role == "gm", state.all(Shop)
    if shop_id and not (shop_id in shops and (gm or shops[shop_id].open)):
        raise not_found("shop")
    wanted, found = set(_plain(words).split()), []
    for shop in [shops[shop_id]] if shop_id else [shop for shop in shops.values() if shop.open]:
        wares = list(state.children.get(shop.id, {}).values())
        for start in range(0, len(wares), _WARES_PER_STEP):
            some = [w for w in wares[start : start + _WARES_PER_STEP] if gm or not w.hidden]
            for word in wanted:
                some = [w for w in some if word in _plain(w.name) or word in _plain(w.category)]
            for ware in some:
                price = price_in(system, shop, ware)
                one = Found(ware, price, system.price_rank(price))
                found.append((f"{_plain(ware.name)}\0{ware.id}", one))
            yield
    found.sort(key=lambda pair: pair[0])
    yield
    return [one for _, one in found]


def categories_of(found: Sequence[Found]) -> dict[str, int]:
    """The largest categories by name, each with its number of wares."""
    counts = Counter(one.ware.category for one in found if one.ware.category)
    return dict(sorted(counts.most_common(_MAX_CATEGORIES), key=lambda pair: _plain(pair[0])))


def price_steps(system: AnySystem, found: Sequence[Found]) -> list[PriceStep[Any]]:
    """A few of the prices, evenly spread, without the dearest, which would filter out nothing."""
    ranks = sorted({one.rank for one in found})[:-1]
    prices: dict[int, list[Any]] = {rank: [] for rank in ranks[:: len(ranks) // _PRICE_STEPS + 1]}
    for _, price, rank in found:
        if rank in prices and len(prices[rank]) < _PRICE_STEPS:
            prices[rank].append(price)
    plainest = [min(some, key=lambda p: len(system.price_text(p))) for some in prices.values()]
    return [PriceStep(price, system.price_text(price)) for price in plainest]


def within(
    system: AnySystem, found: Sequence[Found], category: str | None, max_price: Any
) -> list[Found]:
    most = inf if max_price is None else system.price_rank(max_price)
    return [one for one in found if one.rank <= most and category in (None, one.ware.category)]


def ordered(
    by_name: list[Found], sort: Sort, chances: dict[str, float], *, descending: bool
) -> list[Found]:
    if sort == "name":
        return by_name[::-1] if descending else by_name
    if sort == "price":
        return sorted(by_name, key=lambda one: one.rank, reverse=descending)
    return sorted(by_name, key=lambda one: chances[one.ware.id], reverse=descending)


def _odds(
    system: AnySystem, state: State, seat: Seat, ware: Ware[Any], buyer: str, context: Context
) -> Steps[Quote | Refusal]:
    buy: Buy[Any, Any] = Buy(id="", character=buyer, ware=ware.id)
    return quote(system, state, seat, buy, context)


def chances(
    system: AnySystem,
    state: State,
    seat: Seat,
    found: Sequence[Found],
    buyer: str,
    context: Context,
) -> Steps[dict[str, float]]:
    """The buyer's chance of each ware, by id. One that would be refused has none.

    Wares at one price share a quote, unless they are sold out or the buyer has missed them.
    """
    dossier = state.all(Dossier).get(buyer)
    missed = dossier.retries if dossier else {}
    alike: dict[Hashable, list[Ware[Any]]] = {}
    for count, (ware, price, _) in enumerate(found):
        name = ware.name.casefold()
        key = msgspec.json.encode(price), ware.stock == 0, name in missed and name
        alike.setdefault(key, []).append(ware)
        if len(alike) > MAX_CHANCES:
            raise RefusedError("limit", TOO_MANY_CHANCES)
        if count % _WARES_PER_STEP == 0:
            yield
    by_id: dict[str, float] = {}
    for wares in alike.values():
        odds = yield from _odds(system, state, seat, wares[0], buyer, context)
        chance = odds.success.value if isinstance(odds, Quote) and odds.success else 0
        by_id.update(dict.fromkeys((ware.id for ware in wares), chance))
        yield
    return by_id


def describe_ware(
    system: AnySystem, state: State, seat: Seat, found: Found, buyer: str | None, context: Context
) -> Steps[Shelved[Any]]:
    (ware, price, _), gm = found, seat.role == "gm"
    odds = (yield from _odds(system, state, seat, ware, buyer, context)) if buyer else None
    return Shelved(
        ware.id,
        ware.name,
        price,
        system.price_text(price),
        sold_out=ware.stock == 0,
        hidden=ware.hidden,
        stock=ware.stock,
        list_price=ware.price if gm else None,
        quote=odds if isinstance(odds, Quote) else None,
        refusal=odds if isinstance(odds, Refusal) else None,
        shop=ware.shop,
        gm_details=ware.gm_details if gm else (),
        full_stock=ware.full_stock if gm else None,
        **description_of(ware),
    )
