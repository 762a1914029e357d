"""Which node holds a key, and the connections to each. One Redis is a cluster of one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, Generic, TypeVar

from hiredis import ReplyError

from vttbridge.library_internals import key_slot
from vttbridge.store.base import StoreError, StoreUnavailableError
from vttbridge.store.redis.connection import Arg, Command, Connection
from vttbridge.store.redis.durability import Audit
from vttbridge.store.redis.endpoint import Address, Endpoint

C = TypeVar("C", bound=Connection)
T = TypeVar("T")

HASH_SLOTS = 16384
REDIRECTS = ("MOVED ", "ASK ", "TRYAGAIN ")
"""Replies which say that the command did not run, so it is safe to send again."""
REDIRECT_SECONDS = 5.0
RETRY_SECONDS = 0.2


class Tasks:
    """Background work that ends with the store."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self.closed = False

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        # An outage is for whoever waits on the task to report.
        with suppress(asyncio.CancelledError, StoreUnavailableError):
            task.result()

    async def close(self) -> None:
        self.closed = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)


class NodeConnections(Generic[C]):
    """One connection to each node, for one kind of traffic, made when first needed."""

    def __init__(self, connect: Callable[[Address], Coroutine[Any, Any, C]], tasks: Tasks) -> None:
        self.connections: dict[Address, C] = {}
        self._connect = connect
        self._tasks = tasks
        self._connecting: dict[Address, asyncio.Task[None]] = {}

    async def get(self, address: Address) -> C:
        connection = self.connections.get(address)
        if connection and not connection.failure:
            return connection
        if not self._tasks.closed:
            if address not in self._connecting:
                self._connecting[address] = self._tasks.start(self._open(address))
            attempt = self._connecting[address]
            await asyncio.wait([attempt])  # shared, so one caller's cancellation leaves it be
        if self._tasks.closed:
            raise StoreUnavailableError("The store is closed.")
        attempt.result()
        return self.connections[address]

    async def _open(self, address: Address) -> None:
        try:
            self.connections[address] = await self._connect(address)
        finally:
            del self._connecting[address]

    def close(self) -> None:
        for connection in self.connections.values():
            connection.close()


class Nodes:
    """Commits have connections of their own, so that none waits behind a long read."""

    def __init__(self, endpoint: Endpoint, audit: Audit | None) -> None:
        self.endpoint = endpoint
        self.tasks = Tasks()
        self.commits = NodeConnections(self._connect_audited, self.tasks)
        self.queries = NodeConnections(self._connect, self.tasks)
        self.clustered = False
        self.owners = [endpoint.address] * HASH_SLOTS
        """The primary of each hash slot."""
        self.primaries = {endpoint.address: b"vttbridge:probe:0"}
        """Each primary, with an unused key that it would hold."""
        self.on_moved: Callable[[], None] | None = None
        self.on_lost: Callable[[Address], None] | None = None
        self._audit = audit
        self._members = [endpoint.address]
        self._refreshing = False

    async def discover(self) -> None:
        """Ask the URL's node whether it is part of a cluster, and check every primary."""
        seed = await Connection.open(self.endpoint, self.endpoint.address)
        try:
            self.clustered = seed.info.get("cluster_enabled") == "1"
            if self.clustered:
                if seed.info.get("redis_version", "7").split(".")[0] in ("5", "6"):
                    raise StoreError(f"The cluster at {seed.address} must run Redis 7 or later.")
                await self._read_slots(seed)
        finally:
            seed.close()
        for address in list(self.primaries):
            await self.commits.get(address)

    async def close(self) -> None:
        await self.tasks.close()
        self.commits.close()
        self.queries.close()

    async def call(self, slot: int, *command: Arg) -> Any:
        """Run a command on the node that holds `slot`."""
        return await self.route(
            self.queries, slot, lambda connection, asking: ask(connection, asking, command)
        )

    async def route(
        self,
        connections: NodeConnections[Connection],
        slot: int,
        attempt: Callable[[Connection, bool], Awaitable[Any]],
    ) -> Any:
        """Run `attempt(connection, asking)`, following the slot while it moves."""
        deadline = time.monotonic() + REDIRECT_SECONDS
        address, asking, tries = self.owners[slot], False, 0
        while True:
            connection = await connections.get(address)
            reply = await attempt(connection, asking)
            if not is_redirect(reply) or time.monotonic() > deadline:
                return connection.check(reply)
            kind, *_, target = str(reply).split()
            asking = kind == "ASK"
            if kind == "TRYAGAIN":
                address = self.owners[slot]
            else:
                host, _, port = target.rpartition(":")
                address = Address(host or address.host, int(port))
            if kind == "MOVED":
                if not self.clustered:
                    return connection.check(reply)
                self.refresh_soon()
            await asyncio.sleep(min(tries * 0.005, RETRY_SECONDS))
            tries += 1

    def refresh_soon(self) -> None:
        if self.clustered and not self._refreshing and not self.tasks.closed:
            self._refreshing = True
            self.tasks.start(self._refresh_and_rest())

    async def _refresh_and_rest(self) -> None:
        try:
            await self.refresh()
            await asyncio.sleep(RETRY_SECONDS)
        finally:
            self._refreshing = False

    async def refresh(self) -> None:
        """Read the cluster's layout from the first node that answers."""
        if not self.clustered:
            return
        live = [address for address, c in self.commits.connections.items() if not c.failure]
        for address in dict.fromkeys([*live, *self._members, self.endpoint.address]):
            with suppress(StoreUnavailableError):
                connection = await Connection.open(self.endpoint, address)
                try:
                    await self._read_slots(connection)
                finally:
                    connection.close()
                return

    async def _read_slots(self, connection: Connection) -> None:
        ranges = connection.check(await connection.ask("CLUSTER", "SLOTS"))
        if not ranges:
            raise StoreUnavailableError(f"The cluster at {connection.address} has no slots yet.")
        owners, members = self.owners.copy(), []
        for first, last, *nodes in ranges:
            # A node that does not know its own address leaves it empty.
            shard = [
                Address((n[0] or b"").decode() or connection.address.host, n[1]) for n in nodes
            ]
            owners[first : last + 1] = [shard[0]] * (last + 1 - first)
            members += shard
        self._members = members
        if owners != self.owners:
            self.owners, self.primaries = owners, _probe_keys(owners)
            if self.on_moved:
                self.on_moved()

    async def _connect(self, address: Address) -> Connection:
        try:
            connection = await Connection.open_primary(self.endpoint, address)
        except StoreUnavailableError:
            self.refresh_soon()
            raise
        connection.on_lost = partial(self._lost, address)
        return connection

    def _lost(self, address: Address) -> None:
        self.refresh_soon()
        if self.on_lost:
            self.on_lost(address)

    async def _connect_audited(self, address: Address) -> Connection:
        connection = await self._connect(address)
        try:
            if self._audit:
                await self._audit.check(connection)
        except BaseException:
            connection.on_lost = None  # the node is there, only unsafe
            connection.close()
            raise
        return connection


def is_redirect(reply: object) -> bool:
    return isinstance(reply, ReplyError) and str(reply).startswith(REDIRECTS)


def ask(connection: Connection, asking: bool, command: Command) -> Awaitable[Any]:
    """Send a command, after the ASKING that a node importing its slot wants."""
    if asking and not connection.failure:
        connection.send(("ASKING",), lambda _: None)
    return connection.ask(*command)


def _probe_keys(owners: list[Address]) -> dict[Address, bytes]:
    wanted = len(set(owners))
    keys: dict[Address, bytes] = {}
    numbers = count()
    while len(keys) < wanted:
        key = b"vttbridge:probe:%d" % next(numbers)
        keys.setdefault(owners[key_slot(key)], key)
    return keys
