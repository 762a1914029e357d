"""Wares that are not in a shop yet, and what importing them does to those that are."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Generic, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from vttbridge.model.context import Coverage
from vttbridge.model.description import MAX_DETAILS, Category, Details, Fact, Weight
from vttbridge.model.economy import AnyEconomy
from vttbridge.model.entities import Ware
from vttbridge.model.fields import Input, Name, PriceT, Text
from vttbridge.model.validation import checked
from vttbridge.table.steps import Steps

Stock = Annotated[int, Input("Stock", "Leave it empty for no limit.", ge=0, le=1_000_000)]
Hidden = Annotated[bool, Input("Hidden from players")]
Description = Annotated[Text, Input("Description")]
GmDetails = Annotated[Details, Input("Details for the GM only")]

_PER_STEP = 50
_TYPED = str.maketrans("‘’ʼ´`“”–—", "'''''\"\"--")


class Listing(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """A ware that is not in a shop yet."""

    name: Name
    price: Annotated[PriceT, Input("Price")]
    stock: Stock | None = None
    hidden: Hidden = False
    note: Description = ""
    category: Category = ""
    details: Annotated[Details, Input(rare=True)] = ()
    weight: Annotated[Weight | None, Input("Weight", rare=True)] = None
    gm_details: Annotated[GmDetails, Input(rare=True)] = ()


class Match(NamedTuple):
    ware: Ware[Any]
    listing: Listing[Any]
    updated: Ware[Any]


class Comparison(NamedTuple):
    new: list[Listing[Any]]
    matches: list[Match]
    gone: list[Ware[Any]]


def name_key(name: str) -> str:
    """The same for two ways of typing one name."""
    return " ".join(unicodedata.normalize("NFKC", name.translate(_TYPED)).casefold().split())


def ware_of(listing: Listing[Any], ware_id: str, shop: str) -> Ware[Any]:
    return Ware(ware_id, shop, **asdict(listing), full_stock=listing.stock)


def compare(
    system: AnyEconomy,
    wares: Iterable[Ware[Any]],
    listings: Sequence[Listing[Any]],
    coverage: Coverage | None,
    *,
    overwrite: bool,
) -> Steps[Comparison]:
    """Pair wares with listings by name. Stock and hiding stay as they are, unless overwritten.

    Where a name is used twice, wares in the same category are paired first.
    """
    unmatched = {ware.id: ware for ware in wares}
    left, matches = list(listings), list[Match]()
    for by_category in (True, False):
        named = defaultdict[tuple[str, str], deque[Ware[Any]]](deque)
        for count, ware in enumerate(unmatched.values()):
            named[name_key(ware.name), ware.category * by_category].append(ware)
            if count % _PER_STEP == 0:
                yield
        trying, left = left, []
        for count, listing in enumerate(trying):
            if same := named and named.get(
                (name_key(listing.name), listing.category * by_category)
            ):
                ware = unmatched.pop(same.popleft().id)
                updated = _updated(system, ware, listing, coverage, overwrite=overwrite)
                matches.append(Match(ware, listing, updated))
            else:
                left.append(listing)
            if count % _PER_STEP == 0:
                yield
    skipped = set(map(name_key, coverage.skipped if coverage else ()))
    gone = [
        ware for ware in unmatched.values() if not skipped or name_key(ware.name) not in skipped
    ]
    return Comparison(left, matches, gone)


def _updated(
    system: AnyEconomy,
    ware: Ware[Any],
    listing: Listing[Any],
    coverage: Coverage | None,
    *,
    overwrite: bool,
) -> Ware[Any]:
    """What a file has no column for is left as the GM set it."""
    values = asdict(listing)
    if coverage:
        values = {name: value for name, value in values.items() if name in coverage.fields}
        values["price"] = _price(system, ware.price, listing.price, coverage)
        values["details"] = _details(ware.details, listing.details, coverage)
        values["gm_details"] = _details(ware.gm_details, listing.gm_details, coverage)
    if "stock" in values and (overwrite or None not in (ware.stock, listing.stock)):
        values["full_stock"] = listing.stock
    if not overwrite:
        values |= {"stock": ware.stock, "hidden": ware.hidden}
    return replace(ware, **values)


def _details(old: Sequence[Fact], new: Sequence[Fact], coverage: Coverage) -> tuple[Fact, ...]:
    kept = (fact for fact in old if fact.label.casefold() not in coverage.labels)
    return (*new, *kept)[:MAX_DETAILS]


def _price(system: AnyEconomy, old: Any, new: Any, coverage: Coverage) -> Any:
    if old == new:
        return old
    parts = msgspec.to_builtins(old).items()
    kept = {key: value for key, value in parts if f"price.{key}" not in coverage.fields}
    try:
        return checked(msgspec.to_builtins(new) | kept, system.price) if kept else new
    except msgspec.ValidationError:
        # What was kept does not fit with what the file now says.
        return new
