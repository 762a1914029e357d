"""A small record of each table, from which the host's list is made without loading any.

It is brought up to date from the log when it is asked for, so a command never has to write it.
"""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from vttbridge.archive.naming import Naming, naming_in
from vttbridge.live.damage import DamagedError, noting_damage
from vttbridge.live.shared_settings import TableSetting
from vttbridge.live.table_log import SHORT_PAGE, pages
from vttbridge.store import START, Position, Store, StoreUnavailableError


class Checked(msgspec.Struct, frozen=True):
    """A checksum of the whole log up to `position`, for events that have none of their own."""

    position: Position = START
    checksum: int = 0


class Summary(msgspec.Struct, omit_defaults=True):
    position: Position = START
    naming: Naming = msgspec.field(default_factory=Naming)
    backed_up: Checked = Checked()
    """What the last automatic backup holds."""
    backup_failure: str = ""


_SUMMARIES = TableSetting("summary", Summary)
stored = _SUMMARIES.read


async def edit(store: Store, table: str, change: Callable[[Summary], None]) -> None:
    """A failed write is ignored, since it is no reason to fail a backup or a listing."""
    with suppress(StoreUnavailableError):
        await _SUMMARIES.edit(store, table, change)


async def forget(store: Store, table: str) -> None:
    with suppress(StoreUnavailableError):
        await _SUMMARIES.forget(store, table)


async def summary_of(store: Store, table: str) -> Summary | None:
    """As much as can be read. None if there is no such table."""
    summary = await stored(store, table)
    with suppress(DamagedError):
        async with noting_damage(store, table):
            if (head := await store.head(table)) is None:
                return None
            start = summary.position
            damaged = await _catch_up(store, table, summary, head.position)
            if summary.position != head.position:
                # The log has been replaced, so read it from the start.
                start = summary.position = START
                damaged = await _catch_up(store, table, summary, head.position)
            if summary.position.seq - start.seq > SHORT_PAGE:
                await edit(store, table, lambda saved: _take_naming(saved, summary))
            if damaged:
                raise DamagedError(damaged)
    return summary


def _take_naming(saved: Summary, newer: Summary) -> None:
    saved.position, saved.naming = newer.position, newer.naming


async def _catch_up(store: Store, table: str, summary: Summary, head: Position) -> int:
    """Bring the summary up to `head`. Returns the seq of the first damaged event, or 0."""
    damaged = 0
    async for page in pages(store, table, summary.position, head):
        for entry in page:
            summary.naming = naming_in(entry.data) or summary.naming
            damaged = damaged or (0 if entry.data else entry.seq)
        summary.position = page[-1].position
    return damaged
