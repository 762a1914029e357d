"""One server process, from its listening socket to a clean stop."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from websockets import CloseCode
from websockets.asyncio.server import Server, serve

from vttbridge.admin.automatic_backups import keep_backing_up
from vttbridge.library_internals import survive_resets
from vttbridge.live import tasks
from vttbridge.server import limits
from vttbridge.server.discord.poster import Poster
from vttbridge.server.http import routes
from vttbridge.server.services import Services
from vttbridge.server.settings import Settings
from vttbridge.server.ws import handshake
from vttbridge.server.ws.connection import Connection
from vttbridge.server.ws.seat_budget import SeatBudgets
from vttbridge.store import StoreUnavailableError

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError."""
    if sys.platform != "win32":
        import resource

        # The usual soft limit of 1,024 open files is less than one large audience.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = limits.CONNECTIONS + 1000
        with suppress(ValueError, OSError):
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    # asyncio turns off Nagle's algorithm only on sockets that name TCP as their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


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
        accepted: set[Connection] = set()
        connection: Any = partial(Connection, limits=services.limits, accepted=accepted)
        handler: Any = partial(handshake.receive, services, SeatBudgets(services.limits))
        serve_on = partial(
            serve,
            handler,
            backlog=2048,
            process_request=partial(routes.respond, services),
            compression=None,
            max_size=limits.FRAME_BYTES,
            max_queue=4,
            create_connection=connection,
            server_header=None,
            ping_interval=limits.PING_SECONDS,
            ping_timeout=limits.PONG_SECONDS,
            # Downloads happen inside the opening handshake, so this bounds them too.
            open_timeout=60,
            close_timeout=3,
        )
        server = await serve_on(sock=listener)
        services.sharing.serve_at = partial(_serving_too, serve_on, listener)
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
            await asyncio.gather(
                _stop(services, server, accepted), services.sharing.stop(), poster.stop()
            )
    finally:
        await store.close()


@asynccontextmanager
async def _serving_too(
    serve_on: Callable[..., Awaitable[Server]], listener: socket.socket, ip: str
) -> AsyncIterator[None]:
    host, port = listener.getsockname()[:2]
    if host in (ip, "0.0.0.0", "::"):
        yield
        return
    server = await serve_on(sock=listen(ip, port))
    try:
        yield
    finally:
        server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), 1)


async def _stop(services: Services, server: Server, accepted: set[Connection]) -> None:
    """Each wait is bounded, so that all is over within the 10 seconds that Docker allows."""
    log.info("Stopping")
    server.close(close_connections=False)
    with suppress(TimeoutError):
        await asyncio.wait_for(services.stop(), 4)
    for connection in accepted:
        if connection.request is None:
            # Browsers open spare connections, and may never use them.
            connection.abort()
    for open_socket in server.connections:
        tasks.spawn(open_socket.close(CloseCode.SERVICE_RESTART, "restarting"))
    with suppress(TimeoutError):
        await asyncio.wait_for(server.wait_closed(), 4)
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
