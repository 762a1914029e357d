"""A pipelined connection to one Redis node.

redis-py's clients spend more on a command than the rest of a dice roll costs, and they
reconnect unasked, which hides a restart. This one never reconnects and never resends.
"""

import asyncio
import os
import re
from collections import deque
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, Self, cast

from hiredis import ProtocolError, Reader, ReplyError, pack_command

from vttbridge.store.base import StoreDamagedError, StoreFullError, StoreUnavailableError
from vttbridge.store.redis.endpoint import Address, Endpoint

Arg = bytes | str | int
Command = tuple[Arg, ...]

HEARTBEAT_SECONDS = 1.0
SILENT_BEATS = 5
"""A node that owes a reply and sends nothing for this many heartbeats is treated as down."""

_INFO_FIELD = re.compile(rb"^(\w+):([^\r\n]*)", re.MULTILINE)


def parse_info(text: bytes) -> dict[str, str]:
    return {k.decode(): v.decode(errors="replace") for k, v in _INFO_FIELD.findall(text)}


class Connection(asyncio.Protocol):
    """Everything sent in one tick of the event loop leaves in one write."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.info: dict[str, str] = {}
        """The node's INFO when the connection was made."""
        self.epoch: str | None = None
        """Names the node's unbroken run as a primary. None once the connection is lost."""
        self.failure: StoreUnavailableError | None = None
        self.on_lost: Callable[[], None] | None = None
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._parser = Reader()
        self._outbox: list[bytes] = []
        self._waiting: deque[Callable[[Any], None]] = deque()
        self._silent_beats = 0
        self._heartbeat: asyncio.TimerHandle | None = None

    @classmethod
    async def open(cls, endpoint: Endpoint, address: Address) -> Self:
        self = cls(address)
        try:
            async with asyncio.timeout(HEARTBEAT_SECONDS * SILENT_BEATS):
                await endpoint.dial(address, lambda: self)
                await self._handshake(endpoint)
        except (OSError, UnicodeError, NotImplementedError) as error:
            raise self.close(f"cannot be reached: {_explain(error)}") from None
        except BaseException:
            self.close()
            raise
        self._heartbeat = self._loop.call_later(HEARTBEAT_SECONDS, self._beat)
        return self

    @classmethod
    async def open_primary(cls, endpoint: Endpoint, address: Address) -> Self:
        self = await cls.open(endpoint, address)
        if self.info.get("role") == "slave":
            raise self.close("is a read-only replica; vttbridge needs the primary")
        return self

    async def _handshake(self, endpoint: Endpoint) -> None:
        if endpoint.username or endpoint.password:
            user = [endpoint.username] if endpoint.username else []
            if isinstance(await self.ask("AUTH", *user, endpoint.password or ""), ReplyError):
                # Not the node's own words, which may quote the arguments.
                raise self.close("did not accept the user name and password in the URL")
        info = await self.ask("INFO")
        if isinstance(info, ReplyError) and str(info).startswith("NOAUTH"):
            raise self.close("needs a password: use redis://:PASSWORD@HOST:PORT")
        self.info = parse_info(self.check(info))
        if self.info.get("loading") == "1":
            raise self.close("is still loading its data")
        if "run_id" not in self.info:
            raise self.close("gives no run_id in INFO, so a restart could not be noticed")
        if endpoint.db:
            self.check(await self.ask("SELECT", endpoint.db))
        self.epoch = _epoch(self.info)

    def send(self, command: Command, on_reply: Callable[[Any], None]) -> None:
        """Queue a command on a live connection.

        `on_reply` gets the reply, a `ReplyError`, or the connection's `failure`.
        """
        self._write(command)
        self._waiting.append(on_reply)

    def ask(self, *command: Arg) -> asyncio.Future[Any]:
        """The reply, or a `ReplyError` as a value. Raises if the connection is lost."""
        reply = self._loop.create_future()
        if self.failure:
            settle(reply, self.failure)
        else:
            self.send(command, partial(settle, reply))
        return reply

    def check(self, reply: Any) -> Any:
        if isinstance(reply, ReplyError):
            raise self.refusal(reply)
        return reply

    def refusal(self, reply: ReplyError) -> StoreUnavailableError:
        """The error for a reply such as OOM, MISCONF, READONLY or CLUSTERDOWN."""
        reason = str(reply).partition(" script: ")[0]
        if "READONLY" in reason:
            # The epoch is over, and the host name may now lead to the new primary.
            return copy(self.close("has become a replica"))
        if "OOM" in reason:
            return StoreFullError(f"Redis at {self.address} is full: {reason}")
        kind = StoreDamagedError if "WRONGTYPE" in reason else StoreUnavailableError
        return kind(f"Redis at {self.address} refused: {reason}")

    async def confirm_epoch(self) -> str:
        """Ask the node again, since a proxy can keep a connection open across a restart."""
        self._note_epoch(self.check(await self.ask("INFO")))
        if self.epoch is None:
            raise StoreUnavailableError(str(self.failure))
        return self.epoch

    def _note_epoch(self, info: object) -> None:
        if isinstance(info, bytes) and not self.failure:
            fields = parse_info(info)
            if fields.get("role") == "slave":
                self.close("has become a replica")
            else:
                self.epoch = _epoch(fields)

    def close(self, reason: str = "was disconnected") -> StoreUnavailableError:
        """Fail all that is in flight, and return the error that it got."""
        if self.failure is None:
            self.failure = StoreUnavailableError(f"Redis at {self.address} {reason}.")
            self.epoch = None
            if self._heartbeat:
                self._heartbeat.cancel()
            if self._transport:
                self._transport.abort()
            while self._waiting:
                self._waiting.popleft()(self.failure)
            if self.on_lost:
                self.on_lost()
        return self.failure

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.close("closed the connection")

    def data_received(self, data: bytes) -> None:
        self._silent_beats = 0
        self._parser.feed(data)
        try:
            while not self.failure and (reply := self._parser.gets()) is not False:
                self._received(reply)
        except (ProtocolError, IndexError):
            self.close("does not answer as Redis does; check the port, and redis:// or rediss://")

    def _received(self, reply: Any) -> None:
        self._waiting.popleft()(reply)

    def _write(self, command: Command) -> None:
        if not self._outbox:
            self._loop.call_soon(self._flush)
        self._outbox.append(pack_command(command))  # type: ignore[arg-type]  # stub says 1-tuple

    def _flush(self) -> None:
        if self._transport and not self.failure:
            self._transport.write(b"".join(self._outbox))
        self._outbox.clear()

    def _beat(self) -> None:
        if self.failure:
            return
        if self._silent_beats >= SILENT_BEATS:
            self.close("stopped answering")
            return
        self._silent_beats += 1
        self._heartbeat = self._loop.call_later(HEARTBEAT_SECONDS, self._beat)
        self._probe()

    def _probe(self) -> None:
        # A node can be demoted and promoted again without closing its connections.
        self.send(("INFO",), self._note_epoch)


def _epoch(info: dict[str, str]) -> str:
    """The run id changes on a restart, and the replication id on a promotion."""
    return f"{info.get('run_id')}-{info.get('master_replid', '')[:8]}"


def settle(future: asyncio.Future[Any], reply: Any) -> None:
    """Give a waiter its reply. An error reply is a value, and any other exception is raised."""
    if future.done():
        return
    if isinstance(reply, Exception) and not isinstance(reply, ReplyError):
        future.set_exception(copy(reply))  # a shared one would gather every waiter's traceback
    else:
        future.set_result(reply)


def _explain(error: Exception) -> str:
    if isinstance(error, ConnectionRefusedError) and error.errno:
        return os.strerror(error.errno)
    return str(error) or ("timed out" if isinstance(error, TimeoutError) else type(error).__name__)
