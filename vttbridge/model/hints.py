"""Plain data that tells a page how to offer a command. The server never acts on it."""

from typing import Any, Literal

from msgspec import Struct

Place = Literal[
    "purchase",
    "award",
    "cart",
    "item",
    "character",
    "newcomer",
    "choice",
    "party",
    "game",
    "tool",
    "editor",
]


class When(Struct, frozen=True, omit_defaults=True):
    """A test of one field of a price, an item's detail or the house rules."""

    field: str
    one_of: tuple[str | int | bool, ...] | None = None
    at_least: int | None = None


class Shortcut(Struct, frozen=True):
    """An item's first button `when` its detail passes. The form opens with these `values`."""

    label: str
    when: When
    values: dict[str, Any]


class Remedy(Struct, frozen=True):
    """A form that is refused with this code offers the command, with fields `from_price`."""

    refusal: str
    from_price: dict[str, str]


class Hints(Struct, frozen=True, omit_defaults=True):
    """How a page shows a command. A field's own hints are on its `Input`."""

    label: str = ""
    place: Place | None = None
    """For a system's own command, the default follows from the ids that it takes."""
    offered: When | None = None
    """A test of the house rules."""
    hidden: tuple[str, ...] = ()
    """Inherited fields to leave out of its form."""
    danger: bool = False
    warning: str = ""
    """On the Game screen, its quote's notes are shown under these words, in place of odds."""
    shortcut: Shortcut | None = None
    remedy: Remedy | None = None
