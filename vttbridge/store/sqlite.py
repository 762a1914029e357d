"""The embedded store: every table in one SQLite file."""

import asyncio
import secrets
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self

from vttbridge.store.base import START, Entry, Head, Position, StoreUnavailableError, Watcher
from vttbridge.store.database import Database, prepare, transaction
from vttbridge.store.logs import check_log, chunks, clamp

POLL_SECONDS = 0.1
RECOVERY_PROBE_BYTES = 1 << 16

# The keys do half of the checking: a seq or a command that is taken inserts nothing.
APPEND = """
    INSERT OR IGNORE INTO entries SELECT name, :seq, :id, :command, :data FROM tables
    WHERE name = :table
    AND :after = coalesce((SELECT id FROM entries WHERE name = :table AND seq = :seq - 1),
                          CASE :seq WHEN 1 THEN '' END)"""
HEAD = """
    SELECT secret, seq, id FROM tables LEFT JOIN entries
    ON entries.name = :table AND seq = (SELECT max(seq) FROM entries WHERE name = :table)
    WHERE tables.name = :table"""
SAVE_SNAPSHOT = """
    REPLACE INTO snapshots SELECT name, seq, id, :data FROM entries
    WHERE name = :table AND seq = :seq AND id = :id"""
SELECT_ENTRIES = "SELECT seq, id, command, data FROM entries WHERE name = ?"

Statement = tuple[str, dict[str, object]]


class SqliteStore:
    """A `Store`. Reads have their own connection, so they never wait for the disk to sync."""

    def __init__(self, path: Path) -> None:
        self._epoch = "sqlite"
        self._reader = Database(path)
        self._writer = Database(path)
        self._write_lock = asyncio.Lock()
        self._queue: list[tuple[Statement, asyncio.Future[bool]]] = []
        self._flusher: asyncio.Task[None] | None = None
        self._last_write_failed = False
        self._watchers: dict[str, Watcher] = {}
        self._poller: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, data_dir: Path) -> Self:
        store = cls(await asyncio.to_thread(prepare, data_dir))
        if latest := await store.setting("epoch"):
            store._epoch = latest.decode()
        return store

    async def begin_serving(self) -> None:
        """A new epoch, since the file may have been swapped for an older copy."""
        self._epoch = secrets.token_hex(8)
        # It is saved only so that a table which the command line makes starts in this epoch.
        with suppress(StoreUnavailableError):
            sql = "REPLACE INTO settings VALUES ('epoch', :epoch)"
            await self._write(sql, epoch=self._epoch.encode())

    async def close(self) -> None:
        if self._poller:
            self._poller.cancel()
            await asyncio.wait([self._poller])
        if self._flusher:
            await asyncio.wait([self._flusher])
        await self._reader.close()
        await self._writer.close()

    async def ping(self) -> None:
        # A full disk may still have room for one page, which is too little for a commit.
        size = RECOVERY_PROBE_BYTES if self._last_write_failed else 8
        await self._write("REPLACE INTO probe VALUES (1, randomblob(:size))", size=size)

    async def tables(self) -> list[str]:
        return [name for (name,) in await self._reader.rows("SELECT name FROM tables ORDER BY 1")]

    async def create(
        self,
        table: str,
        entries: Sequence[Entry],
        secret: bytes,
        *,
        replace: bool = False,
        progress: Callable[[int], None] | None = None,
    ) -> bool:
        check_log(entries)
        writer = self._writer
        async with self._long_transaction():
            if replace:
                await writer.change("DELETE FROM tables WHERE name = ?", table)
            if not await writer.change("INSERT OR IGNORE INTO tables VALUES (?, ?)", table, secret):
                return False
            for chunk in chunks(entries):
                await writer.run(_insert, table, chunk)
                if progress:
                    progress(chunk[-1].seq)
        return True

    async def delete(self, table: str) -> bool:
        return await self._write("DELETE FROM tables WHERE name = :table", table=table)

    async def head(self, table: str) -> Head | None:
        rows = await self._reader.run(lambda db: db.execute(HEAD, {"table": table}).fetchall())
        for secret, seq, event in rows:
            return Head(Position(seq, event) if seq else START, secret, self._epoch)
        return None

    async def epoch(self, table: str) -> str:
        return self._epoch

    def commit(self, table: str, after: Position, epoch: str, entry: Entry) -> asyncio.Future[bool]:
        seq, event, command, data = entry
        if epoch == self._epoch and seq == after.seq + 1:
            return self._write(
                APPEND, table=table, after=after.id, seq=seq, id=event, command=command, data=data
            )
        refused: asyncio.Future[bool] = asyncio.Future()
        refused.set_result(False)
        return refused

    async def find(self, table: str, command: str) -> Entry | None:
        rows = await self._reader.rows(f"{SELECT_ENTRIES} AND command = ?", table, command)
        return Entry(*rows[0]) if rows else None

    async def read(self, table: str, after: int, limit: int) -> list[Entry]:
        sql = f"{SELECT_ENTRIES} AND seq > ? ORDER BY seq LIMIT ?"
        rows = await self._reader.rows(sql, table, clamp(after), clamp(limit))
        return [Entry(*row) for row in rows]

    async def save_snapshot(self, table: str, position: Position, data: bytes) -> None:
        await self._write(SAVE_SNAPSHOT, table=table, seq=position.seq, id=position.id, data=data)

    async def load_snapshot(self, table: str) -> tuple[Position, bytes] | None:
        sql = "SELECT seq, id, data FROM snapshots WHERE name = ?"
        for seq, event, data in await self._reader.rows(sql, table):
            return Position(seq, event), data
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
        rows = await self._reader.rows("SELECT value FROM settings WHERE name = ?", name)
        return rows[0][0] if rows else None

    async def swap_setting(self, name: str, old: bytes | None, new: bytes) -> bool:
        if old is None:
            sql = "INSERT OR IGNORE INTO settings VALUES (:name, :new)"
        else:
            sql = "UPDATE settings SET value = :new WHERE name = :name AND value = :old"
        return await self._write(sql, name=name, old=old, new=new)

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
            async with self._write_lock:
                batch, self._queue = self._queue, []
                try:
                    results = await self._writer.run(_apply, [statement for statement, _ in batch])
                except Exception as error:
                    self._last_write_failed = True
                    for _, future in batch:
                        if not future.done():
                            future.set_exception(error)
                else:
                    self._last_write_failed = False
                    for (_, future), changed in zip(batch, results, strict=True):
                        if not future.done():
                            future.set_result(changed)
        self._flusher = None

    @asynccontextmanager
    async def _long_transaction(self) -> AsyncIterator[None]:
        """A transaction of several jobs, which a cancellation between them rolls back."""
        async with self._write_lock:
            try:
                await self._writer.change("BEGIN IMMEDIATE")
                yield
                await self._writer.change("COMMIT")
            except BaseException:
                await asyncio.shield(self._writer.run(sqlite3.Connection.rollback))
                raise

    async def _data_version(self) -> int:
        # The number moves when any other connection commits, so the writer must be the one to ask.
        [(version,)] = await self._writer.rows("PRAGMA data_version")
        return int(version)

    async def _poll(self, seen: int) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreUnavailableError):
                if self._watchers and (version := await self._data_version()) != seen:
                    seen = version
                    for watcher in self._watchers.values():
                        loop.call_soon(watcher.log_changed)


def _apply(db: sqlite3.Connection, statements: list[Statement]) -> list[bool]:
    with transaction(db):
        return [db.execute(sql, values).rowcount > 0 for sql, values in statements]


def _insert(db: sqlite3.Connection, table: str, entries: list[Entry]) -> None:
    db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", [(table, *e) for e in entries])
