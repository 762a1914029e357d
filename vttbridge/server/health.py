"""Whether the store can take writes, and one log line each time that changes."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from vttbridge.live import tasks
from vttbridge.store import Store, StoreUnavailableError

log = logging.getLogger(__name__)

PING_GAP_SECONDS = 0.1


class Health:
    def __init__(self, store: Store, on_back: Callable[[], None]) -> None:
        self._store, self._on_back = store, on_back
        self._ping: asyncio.Task[None] | None = None
        self._pinged_at = 0.0
        self.cause = ""
        """Why the last outage began."""
        self._recovery: asyncio.Task[None] | None = None

    @property
    def up(self) -> bool:
        return self._recovery is None

    async def check(self) -> None:
        """A check costs a write and anyone may ask for one, so concurrent callers share it."""
        if self._ping is None or self._ping.done():
            self._ping = tasks.spawn(self._ping_store())
        await asyncio.shield(self._ping)

    async def _ping_store(self) -> None:
        await asyncio.sleep(self._pinged_at + PING_GAP_SECONDS - time.monotonic())
        self._pinged_at = time.monotonic()
        await self._store.ping()

    def failed(self, error: StoreUnavailableError) -> None:
        if self._recovery is None:
            self.cause = str(error)
            log.error("The store is unavailable", extra={"cause": self.cause})
            self._recovery = tasks.spawn(self._await_recovery())

    async def _await_recovery(self) -> None:
        since = time.monotonic()
        while self._recovery:
            with suppress(StoreUnavailableError):
                await self.check()
                self._recovery = None
        log.info("The store is back", extra={"seconds": round(time.monotonic() - since, 1)})
        self._on_back()

    def close(self) -> None:
        if self._recovery:
            self._recovery.cancel()
