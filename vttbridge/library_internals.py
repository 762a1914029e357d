"""Every use of what websockets, redis-py and asyncio do not promise to keep.

Check this file when one of them is upgraded. Nothing else may reach past their documentation.
"""

import asyncio
import socket
import ssl
from abc import abstractmethod
from asyncio.proactor_events import BaseProactorEventLoop
from typing import Any

from websockets import CloseCode
from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

_TEXT = Opcode.TEXT
_SMALL_FRAME = 1024
_SHORTEST_MESSAGE = 30
_PARSED_BYTES = 2048
_READ_BYTES = 16 * 1024
# ERROR_NETNAME_DELETED, ERROR_SEM_TIMEOUT and WSAENOTCONN, which Python leaves as plain OSErrors.
_CLIENT_GONE = (64, 121, 10057)


def text_frame(text: bytes) -> bytes:
    return Frame(_TEXT, text).serialize(mask=False)


class RawConnection(ServerConnection):
    """A WebSocket, with access to the frames and the TCP connection below its messages."""

    @abstractmethod
    def on_accepted(self) -> None: ...

    @abstractmethod
    def on_lost(self) -> None: ...

    @abstractmethod
    def allows_small_frame(self) -> bool:
        """Pings and empty fragments never become messages, so no other limit sees them."""

    @abstractmethod
    def on_flood(self) -> None:
        """The connection was cut off for a small frame that was not allowed."""

    @property
    def received_close_code(self) -> int | None:
        """Unlike `close_code`, it is known before the closing handshake ends."""
        return self.protocol.close_rcvd.code if self.protocol.close_rcvd else None

    def limit_messages(self, max_bytes: int) -> None:
        self.protocol.max_message_size = max_bytes

    def abort(self) -> None:
        self.transport.abort()

    def direct_transport(self) -> asyncio.Transport:
        """For writing whole frames without waiting. The caller must bound its buffer."""
        # If a full buffer could pause the socket, pings and closing would hang.
        self.transport.set_write_buffer_limits(2**40)
        return self.transport

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # All frames of one read are parsed in one go, and asyncio's default read can hold 40,000.
        transport.max_size = _READ_BYTES  # type: ignore[attr-defined]
        self.on_accepted()

    def connection_lost(self, exc: Exception | None) -> None:
        self.on_lost()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # In pieces, so that the rest of a flood is not even parsed once its socket is cut off.
        while len(data) > _PARSED_BYTES:
            super().data_received(data[:_PARSED_BYTES])
            if self.transport.is_closing():
                return
            data = data[_PARSED_BYTES:]
        super().data_received(data)

    def process_event(self, event: Event) -> None:
        if (
            isinstance(event, Frame)
            and len(event.data) < (_SHORTEST_MESSAGE if event.opcode is _TEXT else _SMALL_FRAME)
            and not self.allows_small_frame()
        ):
            if not self.transport.is_closing():
                self.protocol.fail(CloseCode.POLICY_VIOLATION, "too many pings or fragments")
                self.send_data()
                self.abort()
                self.on_flood()
            return
        super().process_event(event)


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
