"""How a shop file was read, and what importing it would change, in words for the GM."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from vttbridge.model.context import Coverage
from vttbridge.model.economy import AnyEconomy
from vttbridge.model.entities import Ware
from vttbridge.table.listings import Listing, Match, compare
from vttbridge.table.steps import Steps

_NAMED = 50


GroupUse = Literal["category", "prefix"]


class ColumnRead(Struct, frozen=True):
    """One of a file's columns, what it was taken for, and a few of its cells."""

    heading: str
    role: str
    sample: str


class BadRow(Struct, frozen=True):
    """A row that stops the import until it is put right or left out by its `name`."""

    name: str
    problem: str


class Reading(Struct, frozen=True):
    """The guesses that the GM can overrule. `roles` are what a column can be, with their labels."""

    columns: list[ColumnRead] = []
    roles: dict[str, str] = {}
    groups: dict[str, GroupUse] = {}
    bad_rows: list[BadRow] = []


class Named(Struct, frozen=True):
    """A line of text for each of the first of `total` wares."""

    first: list[str]
    total: int


class ShopChanges(Struct, frozen=True):
    """Only `replace` removes what is `gone`.

    `kept` are the wares whose stock or hiding differs from the file's, which only `overwrite` sets.
    """

    new: Named
    changed: Named
    gone: Named
    kept: Named
    unchanged: int


def _named(lines: list[str]) -> Named:
    return Named(lines[:_NAMED], len(lines))


def _changes(system: AnyEconomy, old: Ware[Any], new: Ware[Any]) -> Iterator[str]:
    if old.price != new.price:
        before, after = system.price_text(old.price), system.price_text(new.price)
        yield "price" if before == after else f"{before} to {after}"
    words = {"name": "spelling", "note": "description", "gm_details": "your own details"}
    for field in ("name", "note", "category", "details", "weight", "gm_details"):
        if getattr(old, field) != getattr(new, field):
            yield words.get(field, field)
    if old.full_stock is not None and old.full_stock != new.full_stock:
        yield f"full stock {old.full_stock:,} to {new.full_stock:,}"


def _kept(match: Match, coverage: Coverage) -> Iterator[str]:
    ware, listing, _ = match
    if "stock" in coverage.fields and ware.stock != listing.stock:
        here, there = ("no limit" if n is None else f"{n:,}" for n in (ware.stock, listing.stock))
        yield f"stock {here} here, {there} in the file"
    if "hidden" in coverage.fields and ware.hidden != listing.hidden:
        yield "hidden here, shown in the file" if ware.hidden else "shown here, hidden in the file"


def shop_changes(
    system: AnyEconomy,
    wares: Sequence[Ware[Any]],
    listings: Sequence[Listing[Any]],
    coverage: Coverage,
) -> Steps[ShopChanges]:
    new, matches, gone = yield from compare(system, wares, listings, coverage, overwrite=False)
    changed, kept = list[str](), list[str]()
    for match in matches:
        if words := "; ".join(_changes(system, match.ware, match.updated)):
            changed.append(f"{match.ware.name}: {words}")
        if words := "; ".join(_kept(match, coverage)):
            kept.append(f"{match.ware.name}: {words}")
        yield
    return ShopChanges(
        _named([listing.name for listing in new]),
        _named(changed),
        _named([ware.name for ware in gone]),
        _named(kept),
        len(matches) - len(changed),
    )


def detail_roles(wares: Sequence[Ware[Any]]) -> Steps[dict[str, str]]:
    """Who sees each label in a shop now, so that importing again needs no second answer."""
    roles: dict[str, str] = {}
    for ware in wares:
        for fact in ware.details:
            roles.setdefault(fact.label.casefold(), "detail")
        roles.update((fact.label.casefold(), "gm") for fact in ware.gm_details)
        yield
    return roles
