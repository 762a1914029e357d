"""The SQLite file on threads of its own, and what is done when it is full or damaged."""

import asyncio
import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from vttbridge.store import schema
from vttbridge.store.base import (
    StoreDamagedError,
    StoreError,
    StoreFullError,
    StoreUnavailableError,
)
from vttbridge.store.logs import check_format
from vttbridge.store.rebuild import rebuild
from vttbridge.store.reserve import Reserve
from vttbridge.store.schema import code_of, connect, pragma

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

FILE_NAME = "vttbridge.sqlite3"
REBUILD_GAP_SECONDS = 60

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_NOT_ALLOWED = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)

# Closing an immutable connection would drop the POSIX locks of one that was opened meanwhile.
_connecting = threading.Lock()


def prepare(data_dir: Path) -> Path:
    """Create the database if there is none, and check that this version may use it."""
    path = data_dir / FILE_NAME
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its -wal and -shm files the mode of this one.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        _read_anyhow(path, partial(_check_or_create, path=path))
    except (FileExistsError, NotADirectoryError):
        raise StoreError(f"The data directory {data_dir} is not a directory.") from None
    except OSError as error:
        raise StoreError(f"Cannot use the data directory {data_dir}: {error.strerror}.") from None
    except sqlite3.OperationalError as error:
        raise StoreError(f"Cannot open {path}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise StoreError(str(_explained(error, path))) from None
    return path


def _check_or_create(db: sqlite3.Connection, path: Path) -> None:
    if schema.is_empty(db):
        schema.create_schema(db)
    if pragma(db, "application_id") != schema.APPLICATION_ID:
        raise StoreError(f"{path} is another program's database. Move it away.")
    check_format(pragma(db, "user_version"), schema.FORMAT, str(path))
    # This switch ignores the busy timeout, and two processes may both find a new file.
    schema.execute_when_free(db, "PRAGMA journal_mode = WAL")
    Reserve(path.parent).fill(db)


def _read_anyhow(path: Path, job: Job[T]) -> T:
    """Even to read, SQLite makes files beside the database, which the disk may not allow."""
    with _connecting:
        try:
            db = connect(path)
        except sqlite3.OperationalError as error:
            wal = path.with_name(f"{path.name}-wal")
            unwritable = _is_full(error) or code_of(error) in _NOT_ALLOWED
            if not unwritable or (wal.exists() and wal.stat().st_size):
                raise
            db = connect(path, immutable=True)
        with closing(db):
            return job(db)


def _is_full(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) in _NO_ROOM


def _explained(error: sqlite3.Error, path: Path) -> StoreUnavailableError:
    if _is_full(error):
        return StoreFullError(f"The disk that holds {path.parent} is full.")
    if code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return StoreDamagedError(
            f"{path} is damaged ({error}). Stop the server and move that file away. "
            "Then restore the tables from their backups, on the host page."
        )
    advice = " Check its owner and permissions." if code_of(error) in _NOT_ALLOWED else ""
    return StoreUnavailableError(f"Cannot use {path}: {error}.{advice}")


class _Thread:
    """One connection, on a thread of its own. Jobs run in the order given."""

    BUSY_MILLISECONDS = 5000

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._db: sqlite3.Connection | None = None
        self._closed = False

    def _queue(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        if self._closed:
            raise StoreUnavailableError("The store is closed.")
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *args)

    def _connection(self) -> sqlite3.Connection:
        if self._db is None:
            with _connecting:
                self._db = connect(self._path)
            self._db.execute(f"PRAGMA busy_timeout = {self.BUSY_MILLISECONDS}")
        return self._db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    async def close(self) -> None:
        if not self._closed:
            closed, self._closed = self._queue(self._disconnect), True
            await closed
            self._thread.shutdown(wait=False)


class Writer(_Thread):
    """A job is one transaction at most, since it may be run again after a failure."""

    # SQLite's own waits grow to 100 ms, and would miss the gaps in another process's long job.
    BUSY_MILLISECONDS = 8

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._reserve = Reserve(path.parent)
        self._rebuild_from = 0.0

    def run(self, job: Job[T]) -> asyncio.Future[T]:
        return self._queue(self._run, job)

    def run_even_if_full(self, job: Job[T]) -> asyncio.Future[T]:
        """For the small writes that the host needs in order to make room."""
        return self._queue(self._run_even_if_full, job)

    def refill_reserve(self) -> asyncio.Future[None]:
        return self.run(self._reserve.fill)

    async def rows(self, sql: str) -> list[Any]:
        return await self.run(lambda db: db.execute(sql).fetchall())

    def _run(self, job: Job[T]) -> T:
        try:
            try:
                return job(self._connection())
            except sqlite3.DatabaseError as error:
                if not self._recover_from(error):
                    raise
            return job(self._connection())
        except sqlite3.DatabaseError as error:
            raise _explained(error, self._path) from error

    def _recover_from(self, error: sqlite3.Error) -> bool:
        if code_of(error) == sqlite3.SQLITE_READONLY:
            # A connection that was opened read-only would stay so.
            self._disconnect()
        if code_of(error) == sqlite3.SQLITE_CORRUPT:
            return self._rebuild()
        return _is_full(error) and self._empty_wal()

    def _empty_wal(self) -> bool:
        with suppress(sqlite3.DatabaseError):
            self._connection().execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return True
        return False

    def _rebuild(self) -> bool:
        if time.monotonic() < self._rebuild_from:
            return False
        try:
            kept = rebuild(self._connection(), self._path)
        except (sqlite3.DatabaseError, OSError) as error:
            log.error("The damaged database could not be rebuilt", extra={"cause": str(error)})
            self._rebuild_from = time.monotonic() + REBUILD_GAP_SECONDS
            return False
        log.warning("Rebuilt the damaged database", extra={"copy": str(kept)})
        return True

    def _run_even_if_full(self, job: Job[T]) -> T:
        with suppress(StoreFullError):
            return self._run(job)
        self._reserve.release()
        try:
            self._empty_wal()
            return self._run(job)
        finally:
            # Refill the reserve at once, or commits would use up the freed space.
            self._empty_wal()
            self._reserve.fill(self._db)


class Reader(_Thread):
    """Reads have their own connection, so they never wait for the disk to sync."""

    def __init__(self, path: Path, writer: Writer) -> None:
        super().__init__(path)
        self._writer = writer

    async def rows(self, sql: str, **values: object) -> list[Any]:
        def job(db: sqlite3.Connection) -> list[Any]:
            return db.execute(sql, values).fetchall()

        try:
            return await self._queue(self._read, job)
        except StoreDamagedError:
            return await self._writer.run(job)

    def _read(self, job: Job[T]) -> T:
        try:
            try:
                db = self._connection()
            except sqlite3.OperationalError:
                return _read_anyhow(self._path, job)
            return job(db)
        except sqlite3.DatabaseError as error:
            raise _explained(error, self._path) from error
