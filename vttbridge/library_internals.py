"""Every use of what websockets, redis-py and asyncio do not promise to keep.

Check this file when one of them is upgraded. Nothing else may reach past their documentation.
"""

import asyncio
import socket
import ssl
from asyncio.proactor_events import BaseProactorEventLoop
from typing import Any

from websockets import ServerProtocol
from websockets.frames import apply_mask as apply_mask  # type: ignore[attr-defined]

# ERROR_NETNAME_DELETED, ERROR_SEM_TIMEOUT and WSAENOTCONN, which Python leaves as plain OSErrors.
_CLIENT_GONE = (64, 121, 10057)


def limit_messages(protocol: ServerProtocol, max_bytes: int) -> None:
    """The documented way is to give the limit beforehand, when the seat is not yet known."""
    protocol.max_message_size = max_bytes


# redis-py is imported where it is used: that is slow, and a server on SQLite never needs it.


def parse_redis_url(url: str) -> tuple[dict[str, Any], bool]:
    """Its options, and whether it asks for TLS. Raises ValueError."""
    from redis.asyncio.connection import SSLConnection, parse_url

    options: dict[str, Any] = dict(parse_url(url))
    return options, options.get("connection_class") is SSLConnection


def redis_tls_context(ssl_options: dict[str, Any]) -> ssl.SSLContext:
    from redis.asyncio.connection import SSLConnection

    return SSLConnection(**ssl_options).ssl_context.get()


def key_slot(key: bytes) -> int:
    """The Redis Cluster hash slot of a key."""
    from redis import crc

    return crc.key_slot(key)


def _client_left(error: object) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", 0) in _CLIENT_GONE


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # asyncio's own clean-up of such a socket fails, and it would log a traceback each time.
    if not _client_left(context.get("exception")):
        loop.default_exception_handler(context)


def survive_resets(loop: asyncio.AbstractEventLoop) -> None:
    """On Windows, asyncio closes the port for good if a client resets while being accepted."""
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
