"""The embedded store: every table in one SQLite file."""

import asyncio
import secrets
import sqlite3
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from vttbridge.store import staging
from vttbridge.store.base import (
    START,
    Entries,
    Entry,
    Head,
    Position,
    StoreDamagedError,
    StoreFullError,
    StoreUnavailableError,
    Watcher,
)
from vttbridge.store.database import Reader, Writer, prepare
from vttbridge.store.logs import clamp, packed_chunks
from vttbridge.store.packing import (
    packed,
    unpacked,
    unpacked_page,
    verified,
    with_checksum,
)
from vttbridge.store.schema import mark_format, transaction
from vttbridge.store.staging import ACTIVE, HEAD, LOG, RETIRE

POLL_SECONDS = 0.1
RECOVERY_PROBE_BYTES = 1 << 18

# The keys do half of the checking: a seq or a command that is taken inserts nothing.
APPEND = f"""
    INSERT OR IGNORE INTO entries SELECT name, :seq, :id, :command, :data FROM {LOG} AS log
    WHERE :after = coalesce((SELECT id FROM entries WHERE name = log.name AND seq = :seq - 1),
                            CASE :seq WHEN 1 THEN '' END)"""
SAVE_SNAPSHOT = f"""
    REPLACE INTO snapshots SELECT name, seq, id, :data FROM entries
    WHERE name = {LOG} AND seq = :seq AND id = :id"""
# Damage can change even the type of a value.
DATA = "CAST(coalesce(data, '') AS BLOB)"
SELECT_ENTRIES = f"SELECT seq, id, command, {DATA} FROM entries WHERE name = {LOG}"

Statement = tuple[str, dict[str, object]]


class SqliteStore:
    """A `Store`."""

    def __init__(self, path: Path) -> None:
        self._epoch = "sqlite"
        self._writer = Writer(path)
        self._reader = Reader(path, self._writer)
        self._queue: list[tuple[Statement, asyncio.Future[bool]]] = []
        self._flusher: asyncio.Task[None] | None = None
        self._may_be_full = True
        self._watchers: dict[str, Watcher] = {}
        self._poller: asyncio.Task[None] | None = None
        self._remover: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, data_dir: Path) -> Self:
        store = cls(await asyncio.to_thread(prepare, data_dir))
        try:
            if latest := await store.setting("epoch"):
                store._epoch = latest.decode()
        except BaseException:
            await store.close()
            raise
        return store

    async def begin_serving(self) -> None:
        """A new epoch, since the file may have been swapped for an older copy."""
        self._epoch = secrets.token_hex(8)
        # It is saved only so that a table which the command line makes starts in this epoch.
        with suppress(StoreUnavailableError):
            sql = "REPLACE INTO settings VALUES ('epoch', :epoch)"
            await self._write(sql, epoch=self._epoch.encode())
        self._remover = asyncio.create_task(self._remove_unwanted())

    async def close(self) -> None:
        for chore in filter(None, (self._poller, self._remover)):
            chore.cancel()
            await asyncio.wait([chore])
        if self._flusher:
            await asyncio.wait([self._flusher])
        await self._reader.close()
        await self._writer.close()

    async def ping(self) -> None:
        # A full disk may still have room for one page, which is too little for a commit.
        size = RECOVERY_PROBE_BYTES if self._may_be_full else 8
        await self._write("REPLACE INTO probe VALUES (1, randomblob(:size))", size=size)
        self._may_be_full = False

    async def tables(self) -> list[str]:
        logs = await self._reader.rows(f"SELECT name FROM tables WHERE {ACTIVE}")
        return sorted(name.partition(" ")[0] for (name,) in logs)

    async def create(
        self, table: str, entries: Entries, secret: bytes, *, replace: bool | Position = False
    ) -> bool:
        writer, created = self._writer, False
        name = await writer.run(partial(staging.begin, table=table))
        try:
            async for chunk in packed_chunks(entries):
                await writer.run(partial(staging.add, name=name, entries=chunk))
            created = await writer.run(lambda db: staging.finish(db, table, name, secret, replace))
        finally:
            if not created:
                with suppress(StoreUnavailableError):
                    await writer.run_even_if_full(partial(staging.abandon, name=name))
            if replace or not created:
                await self._remove_unwanted()
        return created

    async def delete(self, table: str) -> bool:
        found = await self._write_even_if_full(RETIRE, table=table)
        await self._remove_unwanted()
        return found

    async def _remove_unwanted(self) -> None:
        """What a failure or a crash leaves is removed the next time."""
        with suppress(StoreUnavailableError):
            started = time.monotonic()
            while await self._writer.run_even_if_full(staging.remove_some):
                # Another process gets the write lock only by finding it free.
                await asyncio.sleep(time.monotonic() - started)
                started = time.monotonic()
            await self._writer.refill_reserve()

    async def head(self, table: str) -> Head | None:
        for secret, seq, event in await self._reader.rows(HEAD, table=table):
            return Head(Position(seq, event) if seq else START, secret, self._epoch)
        return None

    async def epoch(self, table: str) -> str:
        return self._epoch

    def commit(self, table: str, after: Position, epoch: str, entry: Entry) -> asyncio.Future[bool]:
        seq, event, command, data = packed(entry)
        if epoch == self._epoch and seq == after.seq + 1:
            return self._write(
                APPEND, table=table, after=after.id, seq=seq, id=event, command=command, data=data
            )
        refused: asyncio.Future[bool] = asyncio.Future()
        refused.set_result(False)
        return refused

    async def find(self, table: str, command: str) -> Entry | None:
        sql = f"{SELECT_ENTRIES} AND command = :command"
        rows = await self._reader.rows(sql, table=table, command=command)
        return unpacked(rows[0]) if rows else None

    async def read(self, table: str, after: int, limit: int) -> list[Entry]:
        sql = f"{SELECT_ENTRIES} AND seq > :after ORDER BY seq LIMIT :limit"
        after, limit = clamp(after), clamp(limit)
        rows = await self._reader.rows(sql, table=table, after=after, limit=limit)
        return unpacked_page(rows, after, limit)

    async def save_snapshot(self, table: str, position: Position, data: bytes) -> None:
        seq, event = position
        await self._write(SAVE_SNAPSHOT, table=table, seq=seq, id=event, data=with_checksum(data))

    async def load_snapshot(self, table: str) -> tuple[Position, bytes] | None:
        sql = f"SELECT seq, id, {DATA} FROM snapshots WHERE name = {LOG}"
        for seq, event, data in await self._reader.rows(sql, table=table):
            return Position(seq, event), verified(data)
        return None

    async def watch(self, table: str, watcher: Watcher) -> None:
        if self._poller is None:
            version = await self._data_version()
            self._poller = self._poller or asyncio.create_task(self._poll(version))
        self._watchers[table] = watcher
        watcher.log_changed()

    async def unwatch(self, table: str) -> None:
        self._watchers.pop(table, None)

    async def signal(self, table: str, data: bytes) -> None:
        """Do nothing: several servers need Redis, and the command line has no one to tell."""

    async def setting(self, name: str) -> bytes | None:
        rows = await self._reader.rows("SELECT value FROM settings WHERE name = :name", name=name)
        return rows[0][0] if rows else None

    async def swap_setting(self, name: str, old: bytes | None, new: bytes) -> bool:
        if old is None:
            sql = "INSERT OR IGNORE INTO settings VALUES (:name, :new)"
        else:
            sql = "UPDATE settings SET value = :new WHERE name = :name AND value = :old"
        return await self._write_even_if_full(sql, name=name, old=old, new=new)

    async def _write_even_if_full(self, sql: str, **values: object) -> bool:
        with suppress(StoreFullError):
            return await self._write(sql, **values)
        [changed] = await self._writer.run_even_if_full(lambda db: _apply(db, [(sql, values)]))
        return changed

    def _write(self, sql: str, **values: object) -> asyncio.Future[bool]:
        """Queue a statement for the next transaction. The result says if it changed a row."""
        changed: asyncio.Future[bool] = asyncio.Future()
        self._queue.append(((sql, values), changed))
        if self._flusher is None:
            self._flusher = asyncio.create_task(self._flush())
        return changed

    async def _flush(self) -> None:
        """Group commit: what arrives during one sync of the disk shares the next."""
        while self._queue:
            batch, self._queue = self._queue, []
            await self._write_batch(batch)
        self._flusher = None

    async def _write_batch(self, batch: list[tuple[Statement, asyncio.Future[bool]]]) -> None:
        try:
            results = await self._writer.run(lambda db: _apply(db, [one for one, _ in batch]))
        except Exception as error:
            self._may_be_full = True
            for statement, future in batch:
                if isinstance(error, StoreDamagedError) and len(batch) > 1:
                    # The damage may be in the way of only one of them.
                    await self._write_batch([(statement, future)])
                elif not future.done():
                    future.set_exception(error)
        else:
            for (_, future), changed in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(changed)

    async def _data_version(self) -> int | None:
        # The number moves when any other connection commits, so the writer must be the one to ask.
        with suppress(StoreUnavailableError):
            [(version,)] = await self._writer.rows("PRAGMA data_version")
            return int(version)
        return None

    async def _poll(self, seen: int | None) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self._watchers and (version := await self._data_version()) != seen:
                seen = version
                for watcher in self._watchers.values():
                    loop.call_soon(watcher.log_changed)


def _apply(db: sqlite3.Connection, statements: list[Statement]) -> list[bool]:
    with transaction(db):
        mark_format(db)
        return [db.execute(sql, values).rowcount > 0 for sql, values in statements]
