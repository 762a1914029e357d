"""The columns that a system's shop can have, and which of them a row of headings names."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from msgspec import inspect

from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.system import AnySystem
from vttbridge.spreadsheets.marks import money_sign, without_footnotes, without_money
from vttbridge.table.listings import Listing

MAX_COLUMNS = 256

_SAME = {
    "name": ("item name",),
    "dc": ("purchase difficulty", "wealth dc", "buy dc", "cost dc", "price dc"),
    "cost": ("price",),
    "modifier": ("mod", "cost modifier", "price modifier", "difficulty modifier"),
    "availability": ("avail", "availability step"),
    "craftsmanship": ("craft",),
    "progress_level": ("pl",),
    "stock": ("in stock", "stock level", "stock count", "qty in stock", "quantity in stock"),
    "hidden": ("hide",),
}
"""Headings that mean a column as surely as its key and its title do."""

_LIKELY = {
    "name": ("item", "items", "ware", "wares", "goods", "product", "equipment", "gear", "object"),
    "availability": ("rarity",),
    "rarity": ("availability",),
    "craftsmanship": ("quality",),
    "quantity": ("qty", "scale"),
    "stock": ("qty", "quantity", "count", "units", "inventory", "on hand", "qty available"),
    "restriction": ("restricted", "restrictions", "legality"),
    "dc": ("base purchase dc",),
    "category": ("group", "section"),
    "weight": ("wt", "mass"),
}
"""Headings that mean it only in a file with none of those."""

_ANY_PRICE = ("price", "cost", "value", "purchase price", "unit price", "difficulty")


def squeezed(text: str) -> str:
    """Only the letters and digits, so that "Very Rare" is "very_rare"."""
    plain = unicodedata.normalize("NFKC", without_footnotes(text[:200]))
    return re.sub(r"[\W_]+", "", plain.casefold())


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    title: str
    kind: inspect.Type
    required: bool
    of_price: bool
    same: frozenset[str]
    likely: frozenset[str]
    coins: dict[str, int]
    """For a sum in a game's own coins: what each is worth, by its id and by its label."""
    labels: dict[str, str]
    """What a form calls each choice."""
    usual: object = None
    """What a required part of the price is in a file that does not give it."""

    @property
    def role(self) -> str:
        return f"price.{self.key}" if self.of_price else self.key

    @property
    def is_needed(self) -> bool:
        return self.required and self.usual is None

    @property
    def is_money(self) -> bool:
        return self.key == "cost" or bool(self.coins)

    @property
    def is_whole_price(self) -> bool:
        """Whether it is a price in itself, as a DC is and a modifier is not."""
        return self.key in ("dc", "value", "cost")

    def coin_in(self, heading: str) -> str:
        """The "gp" of "Cost (gp)"."""
        words = re.findall(r"[^\W\d_]+", heading)[1:]
        return next((word for word in words if word.casefold() in self.coins), "")

    def fit(self, heading: str) -> int:
        """2 if a heading surely means this column, 1 if it is likely to, and otherwise 0."""
        if not self.is_money and money_sign(heading):
            return 0
        # A footnote's raised figure is a plain one once it is pasted.
        heading = re.sub(r"(?<=[^\W\d]{2})\d$", "", heading.strip())
        if self.role == "weight":
            heading = re.split(r"[(,\[]| in ", heading)[0]
        word = squeezed(without_money(heading.replace(self.coin_in(heading), "")))
        return 2 if word in self.same else int(word in self.likely)


def _bare(kind: inspect.Type) -> inspect.Type:
    if isinstance(kind, inspect.Metadata):
        return _bare(kind.type)
    return _bare(kind.types[0]) if isinstance(kind, inspect.UnionType) else kind


def _schema(kind: inspect.Type) -> dict[str, Any]:
    if isinstance(kind, inspect.UnionType):
        return _schema(kind.types[0])
    return getattr(kind, "extra_json_schema", None) or {}


def _fields(kind: inspect.Type) -> tuple[inspect.Field, ...]:
    struct = _bare(kind)
    assert isinstance(struct, inspect.StructType)
    return struct.fields


def _column(field: inspect.Field, *, of_price: bool, is_main: bool = False) -> Column:
    key, kind = field.encode_name, _bare(field.type)
    schema = _schema(field.type)
    title, labels = schema.get("title") or key, schema.get("x-choices", {})
    coins = {
        name.casefold(): coin["value"]
        for coin in schema.get("x-coins", ())
        for name in (coin["label"], coin["id"])
    }
    likely = _LIKELY.get(key, ())
    if is_main and isinstance(kind, inspect.IntType):
        likely += _ANY_PRICE
    same = frozenset(map(squeezed, (key, title, *_SAME.get(key, ()))))
    if key == "note" and not of_price:
        # Players read it, and a column called "Description" may be the GM's own.
        same = frozenset({key})
    return Column(
        key,
        title,
        kind,
        field.required,
        of_price,
        same,
        frozenset(map(squeezed, likely)),
        coins,
        labels,
        schema.get("x-start") if field.required and not is_main else None,
    )


@lru_cache(maxsize=16)
def columns_of(system: AnySystem) -> tuple[Column, ...]:
    """With the same bounds as a ware that is sent over the socket."""
    columns: list[Column] = []
    for field in _fields(inspect.type_info(ConcreteTypes(strict=True)(system.bind(Listing)))):
        if field.name == "price":
            parts = _fields(field.type)
            columns += [_column(p, of_price=True, is_main=p is parts[0]) for p in parts]
        elif not field.name.endswith("details"):
            columns.append(_column(field, of_price=False))
    return tuple(columns)


def claims(columns: tuple[Column, ...], headings: list[str]) -> dict[Column, list[int]]:
    """The places of the headings that best fit each column. More than one is ambiguous."""
    found: dict[Column, list[int]] = {}
    free = {n: text[:200] for n, text in enumerate(headings[:MAX_COLUMNS]) if text}
    for fit in (2, 1):
        for column in (column for column in columns if column not in found):
            if places := [n for n, text in free.items() if column.fit(text) == fit]:
                found[column] = places
                free = {n: text for n, text in free.items() if n not in places}
    return found
