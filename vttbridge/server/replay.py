"""Reading a stretch of the log again, for a seat that missed it."""

from collections.abc import AsyncIterator

from vttbridge.model.entities import Seat
from vttbridge.server import limits
from vttbridge.server.frames import Told, told
from vttbridge.server.table_log import SHORT_PAGE, TableLog, pages
from vttbridge.store import START, Entry, Position


async def missed_events(
    log: TableLog, seat: Seat, after: Position, head: Position
) -> list[Told] | None:
    """What follows a position, up to `head`, unless it is too old or belongs to another log."""
    if after == START or not 0 <= head.seq - after.seq <= limits.REPLAY_EVENTS:
        return None
    position, missed = after, []
    async for page in pages(log.store, log.table, after, head, SHORT_PAGE):
        missed += [told(log.dialect.events.decode(entry.data), seat) for entry in page]
        position = Position(page[-1].seq, page[-1].id)
    return missed if position == head else None


async def pages_before(log: TableLog, before: int, oldest: int = 1) -> AsyncIterator[list[Entry]]:
    """The entries from `before - 1` back to `oldest`, newest first."""
    while before > oldest:
        count = min(SHORT_PAGE, before - oldest)
        if not (entries := await log.store.read(log.table, before - 1 - count, count)):
            return
        yield entries[::-1]
        before = entries[0].seq
