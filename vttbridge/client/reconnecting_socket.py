"""A WebSocket that reconnects, and resends the requests that were not answered."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec
from websockets import ConnectionClosed, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from vttbridge.client.errors import ClosedError, RefusedError
from vttbridge.client.links import is_local
from vttbridge.client.replica import Gap, Replica
from vttbridge.model.events import Event
from vttbridge.protocol import VERSION
from vttbridge.protocol import messages as m
from vttbridge.protocol.codec import ANY_SYSTEM, codec_of, encode
from vttbridge.systems import SYSTEMS

_FINAL_CLOSES = range(4000, 4100)
_KNOWN = {"welcome", "entities", "events", "reply", "refused", "presence"}
_MAX_WAIT_SECONDS = 5.0


class _Envelope(msgspec.Struct):
    type: str
    system: str = ""


@dataclass
class Request:
    frame: bytes
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    """Its event or its reply, whichever comes first."""
    reply: m.Reply[Any] | None = None
    tries: int = 0


def _wait(tries: int) -> float:
    """Exponential backoff with jitter, so that clients do not all reconnect at once."""
    return min(_MAX_WAIT_SECONDS, 0.1 * 2.0 ** min(tries, 10)) * random.uniform(0.5, 1)


class ReconnectingSocket:
    def __init__(self, url: str, token: str, on_event: Callable[[Event[Any] | Gap], None]) -> None:
        self.replica = Replica()
        self.requests: dict[str, Request] = {}
        self.present: list[str] = []
        self.paused = False
        self.connected = asyncio.Event()
        self.on_connection: Callable[[bool], None] = lambda connected: None
        self._url, self._token, self._on_event = url, token, on_event
        self._outbox: asyncio.Queue[Request] = asyncio.Queue()
        self._decode: Callable[[str | bytes], Any] = msgspec.json.Decoder(m.Refused).decode
        self._answers: list[Event[Any]] = []
        self._last_refusal: m.Refused | None = None
        self._failures = 0
        self._was_seated = False

    def send(self, command: str, request: Request) -> None:
        self.requests[command] = request
        self._outbox.put_nowait(request)

    async def run(self) -> None:
        """Ends only with `ClosedError`. The first connection gets one try, later ones no limit."""
        while True:
            self._last_refusal = None
            try:
                await self._connect()
            except (OSError, EOFError, WebSocketException) as error:
                self._raise_if_final(error)
            except (msgspec.DecodeError, KeyError):
                text = "The server sent something that this client cannot read. Update vttbridge."
                raise ClosedError("wrong_protocol", text) from None
            self._set_connected(False)
            await asyncio.sleep(_wait(self._failures))
            self._failures += 1

    def _raise_if_final(self, error: Exception) -> None:
        close = error.rcvd if isinstance(error, ConnectionClosed) else None
        if self._was_seated and not (close and close.code in _FINAL_CLOSES):
            return
        self._deliver()
        if self._last_refusal:
            raise ClosedError(self._last_refusal.code, self._last_refusal.message)
        raise ClosedError("unreachable", f"Cannot connect to {self._url}: {error}") from error

    async def _connect(self) -> None:
        proxy: Any = None if is_local(self._url) else True
        async with connect(self._url, proxy=proxy, compression=None, close_timeout=2) as socket:
            await socket.send(encode(m.Hello(VERSION, self._token, self.replica.cursor)), text=True)
            self._outbox = asyncio.Queue()
            for request in self.requests.values():
                self._outbox.put_nowait(request)
            writer = asyncio.create_task(self._write(socket))
            try:
                while True:
                    self._receive(await socket.recv())
            finally:
                writer.cancel()

    async def _write(self, socket: ClientConnection) -> None:
        # A roll must not be asked for before the events that announce its dice have been read.
        await self.connected.wait()
        with suppress(ConnectionClosed):
            while True:
                request = await self._outbox.get()
                if not request.answer.done():
                    await socket.send(request.frame, text=True)

    def _set_connected(self, connected: bool) -> None:
        if connected != self.connected.is_set():
            (self.connected.set if connected else self.connected.clear)()
            self.on_connection(connected)

    def _receive(self, frame: str | bytes) -> None:
        envelope = msgspec.json.decode(frame, type=_Envelope)
        if envelope.type not in _KNOWN:
            return
        if envelope.type == "welcome":
            messages = codec_of(SYSTEMS.get(envelope.system, ANY_SYSTEM)).server_messages
            self._decode = msgspec.json.Decoder(messages).decode
        match message := self._decode(frame):
            case m.Refused():
                self._refused(message)
            case m.Reply():
                if request := self.requests.get(message.command):
                    request.reply = message
                    self._answer(message.command, message)
            case m.Presence():
                self.present, self.paused = message.seats, message.paused
            case _:
                self.replica.take(message)
                self._answers += message.events if isinstance(message, m.Events) else ()
                if self.replica.caught_up:
                    self._was_seated, self._failures = True, 0
                    self._set_connected(True)
                # Listeners must find the state already updated with the event that they get.
                if self.replica.cursor:
                    self._deliver()

    def _deliver(self) -> None:
        for news in self.replica.news():
            self._on_event(news)
        for event in self._answers:
            self._answer(event.command or "", event)
        self._answers.clear()

    def _answer(self, command: str, answer: object) -> None:
        if (request := self.requests.get(command)) and not request.answer.done():
            request.answer.set_result(answer)

    def _refused(self, refused: m.Refused) -> None:
        if refused.command is None:
            self._last_refusal = refused
        elif (request := self.requests.get(refused.command)) and not request.answer.done():
            if refused.retryable:
                loop = asyncio.get_running_loop()
                loop.call_later(_wait(request.tries), self._outbox.put_nowait, request)
                request.tries += 1
            else:
                request.answer.set_exception(RefusedError(refused))
