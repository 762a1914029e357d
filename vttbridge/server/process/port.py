"""A listening socket, and the connections that it has accepted."""

import asyncio
import socket
import sys
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from websockets import Request

from vttbridge.server import limits
from vttbridge.server.connection import Connection
from vttbridge.server.http import routes
from vttbridge.server.services import Services
from vttbridge.server.ws import handshake
from vttbridge.server.ws.seat_budget import SeatBudgets

_BACKLOG = 2048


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
    listener = socket.create_server(
        (host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=both
    )
    # asyncio turns off Nagle's algorithm only on sockets that name TCP as their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


class Port:
    def __init__(self, services: Services, budgets: SeatBudgets) -> None:
        self._services, self._budgets = services, budgets
        self._connections: set[Connection] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def open(self, listener: socket.socket) -> None:
        accept = partial(Connection, self._services.limits, self._connections, self._on_request)
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(accept, sock=listener, backlog=_BACKLOG)

    def _on_request(self, connection: Connection, request: Request) -> None:
        self._start(self._answer(connection, request))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, connection: Connection, request: Request) -> None:
        if response := await routes.respond(self._services, connection, request):
            connection.respond(response)
            return
        connection.upgrade(request)
        if connection.is_open:
            self._start(handshake.receive(self._services, self._budgets, connection))

    def stop_accepting(self) -> None:
        self._server.close()
        # Browsers open spare connections, and may never use them.
        for connection in [each for each in self._connections if not each.requested]:
            connection.abort()

    async def close(self, code: int, reason: str, seconds: float) -> None:
        """Close its WebSockets, and wait that long for them and for downloads to end."""
        for connection in list(self._connections):
            connection.close(code, reason)
        if unfinished := [*self._tasks, *(each.lost for each in self._connections)]:
            await asyncio.wait(unfinished, timeout=seconds)
        for connection in list(self._connections):
            connection.abort()
