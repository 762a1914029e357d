"""Everything from outside that deciding a command needs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from vttbridge.dice import Draw, Roll
from vttbridge.dice.fair import Chain, fair_draw
from vttbridge.model.events import Event

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class DiceSource(Struct, frozen=True):
    """A table's chains and seeds by name, and how a seed or a link becomes faces."""

    chain: Callable[[str], Chain]
    seed: Callable[[str], bytes]
    secret_draw: Callable[[bytes, str], Draw] = fair_draw
    public_draw: Callable[[bytes, str], Draw] = fair_draw


class Coverage(Struct, frozen=True):
    """What a shop file speaks of: a ware's `fields`, such as "price.dc", and its details' `labels`.

    `skipped` are the names of the rows that were left out, which are therefore not gone.
    """

    fields: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    skipped: frozenset[str] = frozenset()


class Context(Struct, gc=False):
    """`token_hash`, `target` and `listings` are for issuing a token, undoing and importing.

    `id_key` is random and never stored. New ids are made with it, so that they have no order.
    A quote `for_onlookers` stops at the first secret that its odds would depend on.
    """

    event_id: str
    now: int
    dice: DiceSource
    digest: str | None = None
    token_hash: str = ""
    target: Event[Any] | None = None
    listings: Sequence[Any] | None = None
    id_key: bytes = b""
    coverage: Coverage | None = None
    portrait: bytes = b""
    for_onlookers: bool = False


class SecretOddsError(Exception):
    """The odds depend on something that onlookers may not know."""


class TooManyWaysError(Exception):
    """A quote would take too long."""


class Reader(Protocol[T_co]):
    """What a rule makes of a roll. A quote branches once for each different answer."""

    @property
    def cost(self) -> int:
        """What `ways` takes, counted in rolls."""

    def read(self, roll: Roll) -> T_co: ...

    def ways(self) -> Iterable[tuple[T_co, int]]:
        """Every answer, with a whole number that is in proportion to its chance."""


class Roller(Protocol):
    """Rolls for real, or walks through every outcome for a quote."""

    quoting: bool

    def roll(self, formula: str, nonce: str | None, reader: Reader[T]) -> tuple[T, Roll | None]:
        """What the reader makes of the dice. A secret roll has no nonce."""
