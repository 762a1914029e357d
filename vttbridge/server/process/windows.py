"""Mending what Windows' event loop does when a client drops its connection abruptly."""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from typing import Any

# ERROR_NETNAME_DELETED, ERROR_SEM_TIMEOUT and WSAENOTCONN, which Python leaves as plain OSErrors.
_CLIENT_GONE = (64, 121, 10057)


def _client_left(error: object) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", 0) in _CLIENT_GONE


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # asyncio's own clean-up of such a socket fails, and it would log a traceback each time.
    if not _client_left(context.get("exception")):
        loop.default_exception_handler(context)


def survive_resets(loop: asyncio.AbstractEventLoop) -> None:
    """Otherwise one client that resets while it is accepted has asyncio close the port for good."""
    if not isinstance(loop, BaseProactorEventLoop):
        return
    proactor = loop._proactor  # type: ignore[attr-defined]
    accept = proactor.accept

    async def next_client(listener: socket.socket) -> Any:
        while True:
            try:
                return await accept(listener)
            except OSError as error:
                if not _client_left(error):
                    raise

    proactor.accept = lambda listener: loop.create_task(next_client(listener))
    loop.set_exception_handler(_report)
