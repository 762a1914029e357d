"""The `Store` on Redis: a stream per table, changed only by Lua scripts."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, Self

from hiredis import ReplyError

from vttbridge.library_internals import key_slot
from vttbridge.store.base import (
    Entries,
    Entry,
    Head,
    Position,
    StoreError,
    StoreUnavailableError,
    Watcher,
)
from vttbridge.store.logs import REPEATED_COMMAND, check_format, clamp, packed_chunks
from vttbridge.store.packing import (
    Packed,
    packed,
    unpacked,
    unpacked_page,
    verified,
    with_checksum,
)
from vttbridge.store.redis import layout
from vttbridge.store.redis.connection import Arg, Command, Connection, parse_info, settle
from vttbridge.store.redis.durability import Audit
from vttbridge.store.redis.endpoint import Endpoint
from vttbridge.store.redis.hints import Hints
from vttbridge.store.redis.layout import commit_script, keys_of
from vttbridge.store.redis.nodes import Nodes, ask, is_redirect

FREEING_SECONDS = 5


class RedisStore:
    """A `Store`. A command that may have run is never sent again: its caller decides."""

    def __init__(self, nodes: Nodes, found_format: int) -> None:
        self._nodes = nodes
        self._old_format = found_format < layout.FORMAT
        """It is marked as today's before the first commit, so that reading locks nobody out."""
        self._hints = Hints(nodes)
        self._notify = layout.NOTIFY_SHARD if nodes.clustered else layout.NOTIFY
        self._loop = asyncio.get_running_loop()
        self._unsent: list[tuple[asyncio.Future[bool], str, Position, str, Entry]] = []

    @classmethod
    async def open(cls, url: str, *, accept_data_loss: bool = False) -> Self:
        endpoint = Endpoint.parse(url)
        nodes = Nodes(endpoint, None if accept_data_loss else Audit(endpoint))
        try:
            await nodes.discover()
            found_format = await _claim_format(nodes)
        except BaseException:
            await nodes.close()
            raise
        return cls(nodes, found_format)

    async def begin_serving(self) -> None:
        """Do nothing: Redis cannot go back in time without changing its own epoch."""

    async def close(self) -> None:
        self._send_commits()
        await self._nodes.close()
        self._hints.close()

    async def ping(self) -> None:
        # Redis screens this like any write (memory, disk, role), and then it changes nothing.
        async def probe(key: bytes) -> None:
            write = partial(ask, command=("SET", key, "", "XX"))
            await self._nodes.route(self._nodes.commits, key_slot(key), write)

        await asyncio.gather(*map(probe, self._nodes.primaries.values()))

    async def tables(self) -> list[str]:
        await self._nodes.refresh()
        prefix, suffix = layout.TABLE_PREFIX, layout.META_SUFFIX
        keys: set[bytes] = set()
        for address in list(self._nodes.primaries):
            connection = await self._nodes.queries.get(address)
            cursor = None
            while cursor != b"0":
                scan = ("SCAN", cursor or 0, "MATCH", prefix + b"*" + suffix, "COUNT", 1000)
                cursor, found = connection.check(await connection.ask(*scan))
                keys.update(found)
        return sorted(key[len(prefix) : -len(suffix)].decode() for key in keys)

    async def create(
        self, table: str, entries: Entries, secret: bytes, *, replace: bool | Position = False
    ) -> bool:
        log, meta, slot = keys_of(table)
        call = partial(self._nodes.call, slot)
        await self._nodes.commits.get(self._nodes.owners[slot])  # audits a restarted node
        await self._mark_format()  # which may have come back empty
        mark = b":stage:" + secrets.token_hex(8).encode()
        stage = log + mark, meta + mark
        try:
            await call("EVAL", layout.BEGIN_STAGE, 2, *stage, secret)
            count = 0
            async for chunk in packed_chunks(entries):
                fields: chain[Arg] = chain.from_iterable(chunk)
                if not await call("EVAL", layout.STAGE, 2, *stage, count, *fields):
                    raise ValueError(REPEATED_COMMAND)
                count += len(chunk)
            finish = self._notify + layout.FINISH_STAGE
            args = count, _replaceable(replace), *self._hints.audience(table)
            return bool(await call("EVAL", finish, 4, *stage, log, meta, *args))
        finally:
            with suppress(StoreUnavailableError):
                await call("UNLINK", *stage)

    async def delete(self, table: str) -> bool:
        script = self._notify + layout.DELETE
        found = await self._run(script, table, *self._hints.audience(table))
        # Redis frees the memory on another thread, and the host may be waiting for that room.
        with suppress(TimeoutError, StoreUnavailableError):
            async with asyncio.timeout(FREEING_SECONDS):
                while await self._is_freeing(keys_of(table).slot):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
        return bool(found)

    async def _is_freeing(self, slot: int) -> bool:
        memory = parse_info(await self._nodes.call(slot, "INFO", "memory"))
        return memory.get("lazyfree_pending_objects", "0") != "0"

    async def head(self, table: str) -> Head | None:
        keys = keys_of(table)

        async def read_head(connection: Connection, asking: bool) -> Head | ReplyError | None:
            epoch = connection.epoch or ""  # without one, the connection is lost and `ask` raises
            reply = await ask(connection, asking, ("HMGET", keys.meta, "seq", "id", "secret"))
            if isinstance(reply, ReplyError):
                return reply
            seq, event, secret = reply
            if seq is None:
                return None
            return Head(Position(int(seq), event.decode()), secret, epoch)

        # On the commits' own connection, so that it follows every commit already made.
        self._send_commits()
        head: Head | None = await self._nodes.route(self._nodes.commits, keys.slot, read_head)
        return head

    async def epoch(self, table: str) -> str:
        owner = self._nodes.owners[keys_of(table).slot]
        return await (await self._nodes.commits.get(owner)).confirm_epoch()

    def commit(self, table: str, after: Position, epoch: str, entry: Entry) -> asyncio.Future[bool]:
        if not self._unsent:
            self._loop.call_soon(self._send_commits)
        self._unsent.append((done := self._loop.create_future(), table, after, epoch, entry))
        return done

    def _send_commits(self) -> None:
        """A tick's commits are packed one after another, while that code is in the CPU's cache."""
        commits, self._unsent = self._unsent, []
        for commit in commits:
            self._send_commit(*commit)

    def _send_commit(
        self, done: asyncio.Future[bool], table: str, after: Position, epoch: str, entry: Entry
    ) -> None:
        log, meta, slot = keys_of(table)
        args = (b"2", log, meta, *after, *packed(entry), *self._hints.audience(table))
        connection = self._nodes.commits.connections.get(self._nodes.owners[slot])
        if connection and connection.epoch == epoch and not self._old_format:
            connection.send(
                (b"EVALSHA", commit_script(self._notify, epoch)[1], *args),
                partial(self._committed, done, connection, slot, epoch, args),
            )
        else:
            self._commit_slowly(done, slot, epoch, args)

    def _committed(
        self,
        done: asyncio.Future[bool],
        connection: Connection,
        slot: int,
        epoch: str,
        args: Command,
        reply: object,
    ) -> None:
        if done.done():
            return
        if type(reply) is int:
            done.set_result(reply == 1)
        elif is_redirect(reply) or str(reply).startswith("NOSCRIPT"):
            self._commit_slowly(done, slot, epoch, args)
        else:
            settle(done, connection.refusal(reply) if isinstance(reply, ReplyError) else reply)

    def _commit_slowly(
        self, done: asyncio.Future[bool], slot: int, epoch: str, args: Command
    ) -> None:
        """Connect, follow the slot, confirm the epoch and send the script itself."""

        async def attempt(connection: Connection, asking: bool) -> Any:
            if await connection.confirm_epoch() == epoch:
                script = commit_script(self._notify, epoch)[0]
                return await ask(connection, asking, ("EVAL", script, *args))
            # The epoch is old, unless the table has moved to the node that it names.
            reply = await ask(connection, asking, ("EXISTS", *args[1:3]))
            return reply if isinstance(reply, ReplyError) else 0

        async def run() -> Any:
            if self._old_format:
                await self._mark_format()
            return await self._nodes.route(self._nodes.commits, slot, attempt)

        def finish(task: asyncio.Task[Any]) -> None:
            if task.cancelled():
                settle(done, StoreUnavailableError("The store is closed."))
            else:
                settle(done, task.exception() or task.result() == 1)

        self._nodes.tasks.start(run()).add_done_callback(finish)

    async def _mark_format(self) -> None:
        if (found := await _claim_format(self._nodes)) < layout.FORMAT:
            swap: Command = "EVAL", layout.SWAP_SETTING, 1, layout.FORMAT_KEY, layout.FORMAT, found
            await self._nodes.call(key_slot(layout.FORMAT_KEY), *swap)
        self._old_format = False

    async def find(self, table: str, command: str) -> Entry | None:
        found = await self._run(layout.FIND, table, command)
        return unpacked(_entry(*found)) if found else None

    async def read(self, table: str, after: int, limit: int) -> list[Entry]:
        if limit <= 0:
            return []
        log, _, slot = keys_of(table)
        page: Command = "XRANGE", log, clamp(after) + 1, "+", "COUNT", clamp(limit)
        stored = await self._nodes.call(slot, *page)
        return unpacked_page((_entry(*item) for item in stored), clamp(after), limit)

    async def save_snapshot(self, table: str, position: Position, data: bytes) -> None:
        await self._run(layout.SAVE_SNAPSHOT, table, *position, with_checksum(data))

    async def load_snapshot(self, table: str) -> tuple[Position, bytes] | None:
        _, meta, slot = keys_of(table)
        fields = "snapshot:seq", "snapshot:id", "snapshot"
        seq, event, data = await self._nodes.call(slot, "HMGET", meta, *fields)
        return None if seq is None else (Position(int(seq), event.decode()), verified(data))

    async def watch(self, table: str, watcher: Watcher) -> None:
        await self._hints.watch(table, watcher)

    async def unwatch(self, table: str) -> None:
        self._hints.unwatch(table)

    async def signal(self, table: str, data: bytes) -> None:
        await self._run(self._notify + layout.SIGNAL, table, data, *self._hints.audience(table))

    async def setting(self, name: str) -> bytes | None:
        key = layout.setting_key(name)
        value: bytes | None = await self._nodes.call(key_slot(key), "GET", key)
        return value

    async def swap_setting(self, name: str, old: bytes | None, new: bytes) -> bool:
        key = layout.setting_key(name)
        values = (new,) if old is None else (new, old)
        command: Command = "EVAL", layout.SWAP_SETTING, 1, key, *values
        return bool(await self._nodes.call(key_slot(key), *command))

    async def _run(self, script: str, table: str, *args: Arg) -> Any:
        log, meta, slot = keys_of(table)
        return await self._nodes.call(slot, "EVAL", script, 2, log, meta, *args)


async def _claim_format(nodes: Nodes) -> int:
    key = layout.FORMAT_KEY
    call = partial(nodes.call, key_slot(key))
    while (found := await call("GET", key)) is None:
        await call("EVAL", layout.SWAP_SETTING, 1, key, layout.FORMAT)
    where = f"Redis at {nodes.endpoint.address}"
    if not found.isdigit():
        raise StoreError(f"{where} holds damaged data: {key.decode()} is not a number.")
    check_format(int(found), layout.FORMAT, where)
    return int(found)


def _replaceable(replace: bool | Position) -> str:
    if isinstance(replace, Position):
        return f"{replace.seq} {replace.id}"
    return "any" if replace else "none"


def _entry(stream_id: bytes, fields: list[bytes]) -> Packed:
    _, event, _, command, _, data = fields
    seq = int(stream_id[:-2])
    return seq, event.decode(errors="replace"), command.decode(errors="replace"), data
