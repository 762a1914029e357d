"""A sample buyer and purchase, which the tests that all systems share play with."""

from typing import Any

from msgspec import Struct

Fields = dict[str, Any]


class Example(Struct, frozen=True):
    """Each part is written as a client would send it.

    The buyer with this `sheet` must roll for this `price`, and may pass or fail. The other parts
    give the system's own commands something to act on: `holdings` are more fields for
    `give_item`, `first` is a command with no fields, and each of the `misses` is more fields for
    a `buy` that leaves a choice waiting.
    """

    sheet: Fields
    price: Fields
    rules: Fields | None = None
    holdings: tuple[Fields, ...] = ()
    first: str | None = None
    misses: tuple[Fields, ...] = ()
