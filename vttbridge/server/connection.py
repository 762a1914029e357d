"""One TCP connection: an HTTP request and, if that is upgraded, WebSocket messages.

This drives websockets' Sans-I/O layer, which parses and checks all but the plainest frames.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from websockets import CloseCode, Frame, Opcode, Request, Response, ServerProtocol, State

from vttbridge.library_internals import limit_messages
from vttbridge.server import limits
from vttbridge.server.client_frames import least_size, lone_text

_TEXT, _OPEN = Opcode.TEXT, State.OPEN
_SMALL_FRAME = 1024
_SHORTEST_MESSAGE = 30
_FLOOD_COST = 1000
_QUEUED_MESSAGES = 4
_PARSED_BYTES = 2048
# All frames of one read are parsed in one go, and the event loop's own reads can hold 40,000.
_read_buffer = memoryview(bytearray(16 * 1024))


class ConnectionLostError(Exception):
    pass


def _message_in(frame: Frame) -> str | bytes:
    return str(frame.data, "utf-8") if frame.opcode is _TEXT else bytes(frame.data)


class Connection(asyncio.BufferedProtocol):
    """It is counted from the moment it is accepted, whether or not it ever sends a request."""

    __slots__ = (
        "_accepted",
        "_fragments",
        "_limits",
        "_loop",
        "_messages",
        "_on_request",
        "_origin",
        "_protocol",
        "_reader",
        "_timer",
        "_unanswered_pings",
        "_unparsed",
        "address",
        "is_open",
        "lost",
        "received_close_code",
        "remote_address",
        "requested",
        "transport",
    )

    def __init__(
        self,
        all_limits: limits.Limits,
        accepted: set["Connection"],
        on_request: Callable[["Connection", Request], None],
    ) -> None:
        self._limits, self._accepted, self._on_request = all_limits, accepted, on_request
        self._loop = asyncio.get_running_loop()
        self._protocol = ServerProtocol(max_size=limits.FRAME_BYTES)
        self._messages: list[str | bytes] = []
        self._unparsed = 0
        """The bytes of an unfinished frame that the parser holds."""
        self._fragments: Frame | None = None
        self._reader: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        """The next ping while it is open, and otherwise the moment to cut it off."""
        self._unanswered_pings = 0
        self.requested = False
        self.received_close_code = 0
        self.is_open = False
        """Whether whole frames may be written to `transport`. The writer must bound its buffer."""
        self.lost: asyncio.Future[None] = self._loop.create_future()

    @property
    def id(self) -> str:
        return self._protocol.id.hex

    def limit_messages(self, max_bytes: int) -> None:
        limit_messages(self._protocol, max_bytes)

    def respond(self, response: Response) -> None:
        if not (self.transport.is_closing() or self._protocol.close_expected()):
            self._protocol.send_response(response)
            self._send_data()

    def upgrade(self, request: Request) -> None:
        """It is open afterwards, unless the request was not fit for a WebSocket."""
        self.respond(self._protocol.accept(request))
        # The parser keeps the request, and a browser's headers outweigh all else here.
        request.headers.clear()
        if self._protocol.state is _OPEN:
            self.is_open = True
            self._set_timer(limits.PING_SECONDS, self._ping)

    async def receive(self) -> str | bytes:
        """The next message. Raises `ConnectionLostError` after the last."""
        if self._messages:
            # Or a client that sends without a pause would never let other sockets run.
            await asyncio.sleep(0)
        while not self._messages:
            if self.lost.done():
                raise ConnectionLostError
            self.transport.resume_reading()
            self._reader = self._loop.create_future()
            await self._reader
        return self._messages.pop(0)

    def close(self, code: int, reason: str = "") -> None:
        """Begin the closing handshake. `lost` is done within `CLOSE_SECONDS`."""
        if self.is_open:
            self._protocol.send_close(code, reason)
            if not self.transport.is_reading():
                self._hold_back()
            self._send_data()

    def abort(self) -> None:
        self.is_open = False
        self.transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast("asyncio.Transport", transport)
        self.remote_address: Any = transport.get_extra_info("peername")
        self.address = self._origin = self._limits.client_address(self.remote_address, ())
        """What limits are counted by. Behind a trusted proxy, its request says what that is."""
        self._accepted.add(self)
        self._set_timer(limits.REQUEST_SECONDS, self.abort)
        behind_proxy = self._limits.is_proxy(self.remote_address)
        if not self._limits.sockets.enter(self._origin, exempt=behind_proxy):
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        self._accepted.remove(self)
        self._limits.sockets.leave(self._origin)
        if self._timer:
            self._timer.cancel()
        self.lost.set_result(None)
        self._wake_reader()

    def get_buffer(self, sizehint: int) -> memoryview:
        return _read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        read = _read_buffer[:nbytes].tobytes()
        between_messages = self.is_open and not (self._unparsed or self._fragments)
        try:
            if between_messages and (text := lone_text(read)) and len(text) >= _SHORTEST_MESSAGE:
                self._take_message(text.decode())
                return
            self._parse(read)
        except UnicodeDecodeError:
            self._protocol.fail(CloseCode.INVALID_DATA, "not UTF-8")
        self._send_data()

    def _parse(self, read: bytes) -> None:
        """In pieces, so that the rest of a flood is not even parsed once its socket is cut off."""
        self._unparsed += len(read)
        for start in range(0, len(read), _PARSED_BYTES):
            if self.transport.is_closing():
                return
            self._protocol.receive_data(read[start : start + _PARSED_BYTES])
            for event in self._protocol.events_received():
                if isinstance(event, Frame):
                    self._unparsed -= least_size(event)
                    self._take_frame(event)
                elif isinstance(event, Request):
                    self._unparsed = 0
                    self._take_request(event)

    def _take_request(self, request: Request) -> None:
        forwarded_for = request.headers.get_all("X-Forwarded-For")
        self.address = self._limits.client_address(self.remote_address, forwarded_for)
        self.requested = True
        self._on_request(self, request)

    def _take_frame(self, frame: Frame) -> None:
        opcode = frame.opcode
        is_small = len(frame.data) < (_SHORTEST_MESSAGE if opcode is _TEXT else _SMALL_FRAME)
        if is_small and not self._allows_small_frame():
            self._cut_off_flood()
        elif opcode is _TEXT or opcode is Opcode.BINARY:
            if frame.fin:
                self._take_message(_message_in(frame))
            else:
                self._fragments = Frame(opcode, bytearray(frame.data))
        elif opcode is Opcode.CONT and (whole := self._fragments):
            cast("bytearray", whole.data).extend(frame.data)
            if frame.fin:
                self._fragments = None
                self._take_message(_message_in(whole))
        elif opcode is Opcode.PONG:
            self._unanswered_pings = 0
        elif opcode is Opcode.CLOSE:
            self.received_close_code = int.from_bytes(frame.data[:2])

    def _take_message(self, message: str | bytes) -> None:
        self._messages.append(message)
        if len(self._messages) > _QUEUED_MESSAGES:
            self._hold_back()
        self._wake_reader()

    def _hold_back(self) -> None:
        """Take no further messages, since too many are waiting."""
        if self._protocol.close_expected():
            # Read on without parsing. Data left unread would turn the close into a reset.
            self._protocol.fail(CloseCode.ABNORMAL_CLOSURE)
            self.transport.resume_reading()
        else:
            self.transport.pause_reading()

    def _wake_reader(self) -> None:
        if self._reader and not self._reader.done():
            self._reader.set_result(None)

    def _allows_small_frame(self) -> bool:
        """Pings and empty fragments never become messages, so no other limit sees them.

        While the whole process gets too many, a socket may not run ahead of its own rate.
        """
        frames, quiet = self._limits.small_frames, self._limits.all_small_frames.take(None)
        return frames.take(key := self._protocol.id) and (quiet or frames.backlog(key) < 1)

    def _cut_off_flood(self) -> None:
        if not self.transport.is_closing():
            self._fail(CloseCode.POLICY_VIOLATION, "too many pings or fragments")
            # Use up its address's requests, or it would reconnect and flood again at once.
            self._limits.requests.take(self.address, _FLOOD_COST)

    def _ping(self) -> None:
        if self._unanswered_pings * limits.PING_SECONDS >= limits.PONG_SECONDS:
            self._fail(CloseCode.INTERNAL_ERROR, "keepalive ping timeout")
            return
        self._unanswered_pings += 1
        self._set_timer(limits.PING_SECONDS, self._ping)
        self._protocol.send_ping(b"")
        self._send_data()

    def _fail(self, code: int, reason: str) -> None:
        self._protocol.fail(code, reason)
        self._send_data()
        self.abort()

    def _send_data(self) -> None:
        for data in self._protocol.data_to_send():
            if self.is_open and self._protocol.close_expected():
                self.is_open = False
                self._set_timer(limits.CLOSE_SECONDS, self.abort)
            if self.transport.is_closing():
                return
            if data:
                self.transport.write(data)
            else:
                # asyncio passes on the error of a socket that the client has reset meanwhile.
                with suppress(OSError):
                    self.transport.write_eof()

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, action)
