"""Which tables are known to be damaged. Every process shares the list, and the host is shown it."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from vttbridge.live.shared_settings import edit_setting, read_setting
from vttbridge.model.answers import RefusedError
from vttbridge.store import Store, StoreDamagedError, StoreUnavailableError

log = logging.getLogger(__name__)

_SETTING = "damaged"
_Damaged = dict[str, int]


class DamagedError(RefusedError):
    """`seq` is the event at which the damage was noticed, or 0 if that is not known."""

    def __init__(self, seq: int = 0) -> None:
        where = f", at event {seq:,} or before" if seq else ""
        advice = "The host can repair it or restore a backup."
        super().__init__("damaged", f"This table's stored log is damaged{where}. {advice}")
        self.seq = seq


async def damaged_tables(store: Store) -> _Damaged:
    """Their ids, each with the `seq` at which its damage was noticed."""
    return await read_setting(store, _SETTING, _Damaged)


@asynccontextmanager
async def noting_damage(store: Store, table: str) -> AsyncIterator[None]:
    """Raises `DamagedError` for damage of any kind, once it is on the list."""
    try:
        yield
    except (DamagedError, StoreDamagedError) as error:
        found = error if isinstance(error, DamagedError) else DamagedError()

        def note(damaged: _Damaged) -> bool:
            is_new = table not in damaged
            damaged.setdefault(table, found.seq)
            return is_new

        with suppress(StoreUnavailableError):
            if await edit_setting(store, _SETTING, _Damaged, note):
                log.error("A table is damaged", extra={"table": table, "seq": found.seq})
        raise found from None


async def forget(store: Store, table: str) -> None:
    with suppress(StoreUnavailableError):
        await edit_setting(store, _SETTING, _Damaged, lambda damaged: damaged.pop(table, None))
