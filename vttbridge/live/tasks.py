"""Work that nobody waits for."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from vttbridge.live.damage import DamagedError
from vttbridge.store import StoreUnavailableError

log = logging.getLogger(__name__)

# The event loop keeps only weak references to its tasks.
_running: set[asyncio.Task[Any]] = set()


def spawn(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """For work that is tried again later anyway, should the store be down."""
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_finished)
    return task


async def finish(seconds: float) -> None:
    """Give running tasks a little time to end before the store is closed."""
    if _running:
        await asyncio.wait(_running, timeout=seconds)


def _finished(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    error = None if task.cancelled() else task.exception()
    if error and not isinstance(error, StoreUnavailableError | DamagedError):
        log.error("A background task failed", exc_info=error)
