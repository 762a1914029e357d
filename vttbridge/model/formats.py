"""How stored events of an earlier release are brought up to date as they are read."""

from collections.abc import Callable, Sequence
from typing import Any

Migration = Callable[[dict[str, Any]], None]
"""Rewrites stored JSON in place, from one format to the next. Never edit one that is released."""

MIGRATIONS: Sequence[Migration] = ()
"""For what all systems share. Each is given an event, and the first takes format 1 to 2."""


def current_format(migrations: Sequence[Migration]) -> int:
    return len(migrations) + 1
