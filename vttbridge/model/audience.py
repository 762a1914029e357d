"""Who may see something."""

from typing import get_args

from vttbridge.model.entities import Seat
from vttbridge.model.fields import RollVisibility

Audience = tuple[str, ...] | None
"""None is everyone. A tuple is the GMs and those seats."""

EVERYONE: Audience = None
GM_ONLY: tuple[str, ...] = ()


def admits(audience: Audience, seat: Seat) -> bool:
    return audience is None or seat.role == "gm" or seat.id in audience


def covers(wide: Audience, narrow: Audience) -> bool:
    """Whether everyone in `narrow` is also in `wide`."""
    return wide is None or (narrow is not None and set(narrow) <= set(wide))


def narrowed(first: Audience, second: Audience) -> Audience:
    """Those in both."""
    if first is None or second is None:
        return second if first is None else first
    return tuple(seat for seat in first if seat in second)


def widened(first: Audience, second: Audience) -> Audience:
    """Those in either."""
    if first is None or second is None:
        return None
    return tuple(dict.fromkeys(first + second))


def most_secret(*choices: RollVisibility) -> RollVisibility:
    return max(choices, key=get_args(RollVisibility).index)
