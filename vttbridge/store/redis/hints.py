"""Pub/sub between processes. A message is only a hint to read the log, and may be missed."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Any

from hiredis import ReplyError

from vttbridge.store.base import StoreUnavailableError, Watcher
from vttbridge.store.redis.connection import Arg, Connection
from vttbridge.store.redis.endpoint import Address
from vttbridge.store.redis.layout import TABLE_PREFIX, keys_of
from vttbridge.store.redis.nodes import RETRY_SECONDS, NodeConnections, Nodes


class Subscriber(Connection):
    """Only a PING gets a reply here, as a cluster also sends unsubscriptions unasked."""

    on_push: Callable[["Subscriber", list[Any]], None] | None = None

    def post(self, *command: Arg) -> None:
        """Send a command whose answer is a push."""
        if not self.failure:
            self._write(command)

    def _received(self, reply: Any) -> None:
        if self.on_push is None:
            super()._received(reply)
        elif isinstance(reply, list) and reply[0] != b"pong":
            self.on_push(self, reply)
        elif isinstance(reply, ReplyError) and not str(reply).startswith("MISCONF"):
            self.close(f"refused a subscription: {reply}")
        else:  # a pong, or the error that stands for one while the node's disk fails
            super()._received(reply)

    def _probe(self) -> None:
        self.send(("PING",), lambda _: None)


class Hints:
    """Keeps each watched table subscribed on the node that holds it."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._subscribers = NodeConnections(self._connect, nodes.tasks)
        self._sender = secrets.token_hex(6).encode()
        # Channels are shared by all of a node's databases, unlike keys.
        self._suffix = b"}:db%d" % nodes.endpoint.db
        self._shard = "S" if nodes.clustered else ""
        self._watchers: dict[str, Watcher] = {}
        self._subscribed: dict[str, Subscriber] = {}
        self._needs_check = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        nodes.on_moved = self._needs_check.set
        nodes.on_lost = self._drop_subscriber
        nodes.tasks.start(self._keep_subscribed())

    def close(self) -> None:
        self._subscribers.close()

    def audience(self, table: str) -> tuple[bytes, bytes, bytes]:
        """The closing arguments of a script that tells the table's other watchers."""
        return self._channel(table), self._sender, b"1" if table in self._subscribed else b"0"

    async def watch(self, table: str, watcher: Watcher) -> None:
        self._watchers[table] = watcher
        try:
            try:
                await self._subscribe(self._owner(table), [table])
            except StoreUnavailableError:
                if not self._nodes.clustered:
                    raise
                await self._nodes.refresh()
                await self._subscribe(self._owner(table), [table])
        except BaseException:
            if self._watchers.get(table) is watcher:
                self.unwatch(table)
            raise

    def unwatch(self, table: str) -> None:
        self._watchers.pop(table, None)
        self._unsubscribe(table)

    def _channel(self, table: str) -> bytes:
        return TABLE_PREFIX + table.encode() + self._suffix

    def _owner(self, table: str) -> Address:
        return self._nodes.owners[keys_of(table).slot]

    async def _subscribe(self, address: Address, tables: list[str]) -> None:
        subscriber = await self._subscribers.get(address)
        for table in tables:
            subscriber.post(f"{self._shard}SUBSCRIBE", self._channel(table))
        await subscriber.ask("PING")

    def _unsubscribe(self, table: str) -> None:
        if subscriber := self._subscribed.pop(table, None):
            subscriber.post(f"{self._shard}UNSUBSCRIBE", self._channel(table))

    async def _connect(self, address: Address) -> Subscriber:
        subscriber = await Subscriber.open_primary(self._nodes.endpoint, address)
        subscriber.on_push = self._pushed
        subscriber.on_lost = self._lost
        return subscriber

    def _drop_subscriber(self, address: Address) -> None:
        """Subscribe afresh, for a demoted node keeps its subscribers and tells them nothing."""
        if subscriber := self._subscribers.connections.get(address):
            subscriber.close()

    def _lost(self) -> None:
        self._subscribed = {table: s for table, s in self._subscribed.items() if not s.failure}
        self._needs_check.set()

    def _pushed(self, subscriber: Subscriber, push: list[Any]) -> None:
        kind, channel, body = push
        table = channel[len(TABLE_PREFIX) : -len(self._suffix)].decode()
        watcher = self._watchers.get(table)
        if kind.endswith(b"message"):
            if watcher and not body.startswith(self._sender):
                self._deliver(watcher, body[len(self._sender) :])
        elif kind.endswith(b"unsubscribe"):
            if self._subscribed.get(table) is subscriber:  # unasked: the slot has moved
                del self._subscribed[table]
                self._needs_check.set()
        else:
            self._subscribed[table] = subscriber
            if watcher:
                self._loop.call_soon(watcher.log_changed)
            else:
                self._unsubscribe(table)

    def _deliver(self, watcher: Watcher, message: bytes) -> None:
        # Through the loop, so that a watcher's exception cannot break the connection.
        if message:
            self._loop.call_soon(watcher.signalled, message[1:])
        else:
            self._loop.call_soon(watcher.log_changed)

    async def _keep_subscribed(self) -> None:
        while True:
            await self._needs_check.wait()
            await self._nodes.refresh()
            self._needs_check.clear()
            moved: dict[Address, list[str]] = {}
            for table in self._watchers:
                owner, subscriber = self._owner(table), self._subscribed.get(table)
                if subscriber is None or subscriber.address != owner:
                    self._unsubscribe(table)
                    moved.setdefault(owner, []).append(table)
            await asyncio.gather(*(self._resubscribe(*each) for each in moved.items()))
            await asyncio.sleep(RETRY_SECONDS)

    async def _resubscribe(self, address: Address, tables: list[str]) -> None:
        try:
            await self._subscribe(address, tables)
        except StoreUnavailableError:
            self._needs_check.set()
