"""A table's history of seats and links, kept beside its log so that it outlives the log.

It is saved before a log is deleted or replaced, and holds only what that log says. So it is still
correct if the server crashes before the next step.
"""

import asyncio
from collections.abc import Callable, Container
from contextlib import suppress

from vttbridge.archive.access import AccessHistory
from vttbridge.live.shared_settings import TableSetting
from vttbridge.live.table_log import is_table_id, pages
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.entities import Seat
from vttbridge.store import START, Store, StoreDamagedError, StoreUnavailableError

_SAVED = TableSetting("access", AccessHistory)
_ATTEMPTS = 20
_FREEING_SECONDS = 0.1

DELETED = Refusal("table_deleted", "The host has deleted this table.")
BEFORE_THE_SEAT = (
    "The host has restored a backup from before this seat was made. Ask the GM for a new link."
)


async def saved_history(store: Store, table: str) -> AccessHistory:
    """As of the table's last delete or restore."""
    return await _SAVED.read(store, table) if is_table_id(table) else AccessHistory()


class AccessRecord:
    def __init__(self, store: Store, table: str) -> None:
        self._store, self._table = store, table
        self._from_log = AccessHistory()
        self._position, self._secret = START, b""

    async def read(self) -> AccessHistory:
        """The saved history, together with what the log says now."""
        await self._catch_up()
        return self._add_to(await saved_history(self._store, self._table))

    def seats_in_log(self) -> list[Seat]:
        """As of the last `read`."""
        history = self._from_log
        return [seat for seat in history.seats.values() if seat.id not in history.removed_seats]

    async def save(self) -> AccessHistory:
        """Save and return the history, including whatever changed while it was being saved."""
        await self._catch_up()
        for _ in range(_ATTEMPTS):
            saved = await _SAVED.edit(self._store, self._table, self._add_to)
            if not await self._catch_up():
                return saved
        raise RefusedError("busy", "The table's seats or links keep changing. Try again.")

    async def save_and_delete_log(self, check_cancelled: Callable[[], None]) -> None:
        """`check_cancelled` may stop it by raising."""
        await self._catch_up()
        # A full store takes no write until a table has gone, so it may have to be saved afterwards.
        saved = await self._try_to_save()
        check_cancelled()
        await self._store.delete(self._table)
        for _ in range(_ATTEMPTS):
            if saved or await self._try_to_save():
                return
            await asyncio.sleep(_FREEING_SECONDS)
        raise RefusedError(
            "not_recorded",
            "The table is deleted, but the store would not take the list of its revoked links. "
            "If you restore it, replace every link.",
        )

    async def _try_to_save(self) -> bool:
        with suppress(StoreUnavailableError):
            await self.save()
            return True
        return False

    def _add_to(self, saved: AccessHistory) -> AccessHistory:
        saved.update(self._from_log)
        return saved

    async def _catch_up(self) -> bool:
        """Read the rest of the log. True if that changed a link or a seat."""
        try:
            return await self._read_pages()
        except StoreDamagedError:
            changed, self._from_log.incomplete = not self._from_log.incomplete, True
            return changed

    async def _read_pages(self) -> bool:
        if (head := await self._store.head(self._table)) is None:
            return False
        if head.secret != self._secret:
            # A restore has replaced the log, and saved the old one's history itself.
            self._from_log, self._position, self._secret = AccessHistory(), START, head.secret
        changed = False
        async for page in pages(self._store, self._table, self._position, head.position):
            for entry in page:
                changed |= self._from_log.read(entry.data)
            self._position = page[-1].position
        if self._position != head.position and not self._from_log.incomplete:
            self._from_log.incomplete = changed = True
        return changed

    async def note_absent_seats(self, restored: Container[str]) -> None:
        """So that those whose seats a backup lacks can be told why their links stop working."""

        def note(saved: AccessHistory) -> None:
            saved.absent_seats = {seat for seat in saved.seats if seat not in restored}

        await _SAVED.edit(self._store, self._table, note)

    async def revoke_all_but(self, seats: Container[str]) -> None:
        """For when `seats` have had every link replaced. Another backup may bring back the rest."""

        def revoke(saved: AccessHistory) -> None:
            saved.revoke_all_but(seats)
            saved.incomplete = False

        await _SAVED.edit(self._store, self._table, revoke)
