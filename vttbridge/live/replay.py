"""Reading a stretch of the log again, for a seat that missed it."""

from collections.abc import AsyncIterator

from vttbridge.live.frames import EncodedView, encoded_view
from vttbridge.live.table_log import SHORT_PAGE, TableLog, pages
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.entities import Seat
from vttbridge.protocol import PAGE_BYTES
from vttbridge.store import START, Entry, Position
from vttbridge.table.steps import Steps
from vttbridge.table.views import as_aired

MAX_REPLAY_EVENTS = 1000
MAX_REPLAY_BYTES = 4_000_000
_FIRST_PAGE = 10


async def missed_events(
    log: TableLog, seat: Seat, after: Position, head: Position, timer: CpuTimer
) -> list[EncodedView] | None:
    """What follows a position, up to `head`, unless it is too much or belongs to another log."""
    if after == START or not 0 <= head.seq - after.seq <= MAX_REPLAY_EVENTS:
        return None
    position, missed, size = after, [], 0
    async for page in pages(log.store, log.table, after, head, SHORT_PAGE):
        size += sum(len(entry.data) for entry in page)
        # A snapshot also gets a client past a damaged event.
        if size > MAX_REPLAY_BYTES or not all(entry.data for entry in page):
            return None
        missed += await timer.run(_encoded_views(log, page, seat))
        position = page[-1].position
    return missed if position == head else None


def _encoded_views(log: TableLog, entries: list[Entry], seat: Seat) -> Steps[list[EncodedView]]:
    run = []
    for entry in entries:
        event = log.decode(entry)
        if seat.role == "spectator":
            event = as_aired(event, log.state)
        run.append(encoded_view(event, seat))
        yield
    return run


async def pages_before(log: TableLog, before: int, oldest: int = 1) -> AsyncIterator[list[Entry]]:
    """The entries from `before - 1` back to `oldest`, newest first."""
    size = _FIRST_PAGE
    while before > oldest:
        count = min(size, before - oldest)
        if not (entries := await log.store.read(log.table, before - 1 - count, count)):
            return
        yield entries[::-1]
        before = entries[0].seq
        # Events differ a thousandfold in size.
        size = min(SHORT_PAGE, PAGE_BYTES // (max(len(entry.data) for entry in entries) + 1) + 1)
