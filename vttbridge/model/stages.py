"""A command that is a series of checks, such as a shopping list or a party's season."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from vttbridge.model.entities import Character, Ware


class Stage(NamedTuple):
    """One check, given the turn and what the stage before it returned for the same character.

    A quote works out each stage from every distinct state that the earlier ones can leave, so the
    work adds up where it would otherwise multiply. For that to be exact, a stage may depend on
    earlier ones only through that returned value, its character's sheet and hours, the balances
    of items, the party's fields, and the stock and misses of its `ware`. Keep each character's
    stages together.
    """

    who: Character
    play: Callable[[Any, Any], Hashable]
    ware: Ware[Any] | None = None
    forecast: str = ""
    """With this label, a quote gives the chance that the stage sets the card's `success`."""

    @classmethod
    def plain(cls, who: Character, play: Callable[..., None], *arguments: Any) -> "Stage":
        """One that calls `play(turn, *arguments)`, and hands nothing on."""
        return cls(who, lambda turn, _: play(turn, *arguments))
