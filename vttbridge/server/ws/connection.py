"""A TCP connection, and the limits that apply below the level of messages."""

import asyncio
from typing import Any

from websockets import CloseCode
from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

from vttbridge.server.limits import Limits

_TEXT = Opcode.TEXT
_SMALL_FRAME = 1024
_SHORTEST_MESSAGE = 30
_PARSED_BYTES = 2048
_FLOOD_FINE = 1000
_READ_BYTES = 16 * 1024


class Connection(ServerConnection):
    """Counted from the moment it is accepted, whether or not it ever sends a request."""

    def __init__(
        self, *args: Any, limits: Limits, accepted: set["Connection"], **more: Any
    ) -> None:
        super().__init__(*args, **more)
        self._limits, self._accepted = limits, accepted

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # All frames of one read are parsed in one go, and asyncio's default holds 40,000.
        transport.max_size = _READ_BYTES  # type: ignore[attr-defined]
        self._origin = self._limits.client_of(self)
        self._accepted.add(self)
        behind_proxy = self._limits.is_proxy(self.remote_address)
        if not self._limits.sockets.enter(self._origin, exempt=behind_proxy):
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._accepted.remove(self)
        self._limits.sockets.leave(self._origin)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # In pieces, so that the rest of a flood is not even parsed once its socket is cut off.
        while len(data) > _PARSED_BYTES:
            super().data_received(data[:_PARSED_BYTES])
            if self.transport.is_closing():
                return
            data = data[_PARSED_BYTES:]
        super().data_received(data)

    def _allows_small_frame(self) -> bool:
        """While the whole process gets too many, a socket may not run ahead of its own rate."""
        frames, calm = self._limits.small_frames, self._limits.all_small_frames.take(None)
        return frames.take(self.id) and (calm or frames.backlog(self.id) < 1)

    def process_event(self, event: Event) -> None:
        # Pings and empty fragments never become messages, so no other limit sees them.
        if (
            isinstance(event, Frame)
            and len(event.data) < (_SHORTEST_MESSAGE if event.opcode is _TEXT else _SMALL_FRAME)
            and not self._allows_small_frame()
        ):
            if not self.transport.is_closing():
                self.protocol.fail(CloseCode.POLICY_VIOLATION, "too many pings or fragments")
                self.send_data()
                self.transport.abort()
                # Or it would come straight back for more.
                self._limits.requests.take(self._limits.client_of(self), _FLOOD_FINE)
            return
        super().process_event(event)
