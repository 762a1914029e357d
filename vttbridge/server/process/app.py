"""One server process, from its listening socket to a clean stop."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from websockets import CloseCode

from vttbridge.admin.automatic_backups import keep_backing_up
from vttbridge.library_internals import survive_resets
from vttbridge.live import tasks
from vttbridge.server.discord.poster import Poster
from vttbridge.server.process.port import Port, listen
from vttbridge.server.services import Services
from vttbridge.server.settings import Settings
from vttbridge.server.ws.seat_budget import SeatBudgets
from vttbridge.store import StoreUnavailableError

log = logging.getLogger(__name__)


def run(main: Coroutine[Any, Any, None]) -> None:
    """On uvloop, which has no build for Windows."""
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


@asynccontextmanager
async def serving(
    settings: Settings, listener: socket.socket, *, backing_up: bool = True
) -> AsyncIterator[Services]:
    """Of the processes that share a data directory, only one should be `backing_up`."""
    survive_resets(asyncio.get_running_loop())
    store = await settings.storage.open()
    background = []
    try:
        await store.begin_serving()
        services = Services(settings, store)
        try:
            await services.address.publish()
            await services.health.check()
        except StoreUnavailableError as error:
            # The host needs the server in order to make room.
            services.health.failed(error)
        new_port = partial(Port, services, SeatBudgets(services.limits))
        await (port := new_port()).open(listener)
        services.sharing.serve_at = partial(_serving_too, new_port, listener.getsockname()[:2])
        # Commands make many objects and few cycles, so the collector's default pace is wasted.
        gc.freeze()
        gc.set_threshold(50_000, 10, 10)
        background.append(tasks.spawn(services.keep_sweeping()))
        poster = Poster(services)
        background.append(tasks.spawn(poster.keep_posting()))
        if backing_up:
            background.append(tasks.spawn(keep_backing_up(store, services.backups)))
        try:
            yield services
        finally:
            for task in background:
                task.cancel()
            await asyncio.gather(_stop(services, port), services.sharing.stop(), poster.stop())
    finally:
        await store.close()


@asynccontextmanager
async def _serving_too(
    new_port: Callable[[], Port], address: tuple[str, int], ip: str
) -> AsyncIterator[None]:
    host, number = address
    if host in (ip, "0.0.0.0", "::"):
        yield
        return
    await (port := new_port()).open(listen(ip, number))
    try:
        yield
    finally:
        port.stop_accepting()
        await port.close(CloseCode.GOING_AWAY, "", 1)


async def _stop(services: Services, port: Port) -> None:
    """Each wait is bounded, so that all is over within the 10 seconds that Docker allows."""
    log.info("Stopping")
    port.stop_accepting()
    with suppress(TimeoutError):
        await asyncio.wait_for(services.stop(), 4)
    await port.close(CloseCode.SERVICE_RESTART, "restarting", 4)
    services.health.close()
    await tasks.finish(1)


def stop_signal() -> asyncio.Event:
    """Set by Ctrl+C or SIGTERM. Windows has no `add_signal_handler`."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(
            number, lambda *_: None if loop.is_closed() else loop.call_soon_threadsafe(stop.set)
        )
    return stop
