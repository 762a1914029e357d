"""How far each seat has followed the log, so that any device can show what it missed."""

from vttbridge.live.shared_settings import TableSetting
from vttbridge.live.table_log import TableLog
from vttbridge.model.entities import Seat

LAST_SEEN = TableSetting("seen", dict[str, int])


async def last_seen(log: TableLog, seat: Seat, seq: int | None) -> int:
    """Move it on to any `seq`. A seat that has never been here has missed nothing."""

    def advance(seen: dict[str, int]) -> int:
        for gone in seen.keys() - log.state.all(Seat).keys():
            del seen[gone]
        seen[seat.id] = max(seen.get(seat.id, log.state.seq), min(seq or 0, log.state.seq))
        return seen[seat.id]

    return await LAST_SEEN.edit(log.store, log.table, advance)
