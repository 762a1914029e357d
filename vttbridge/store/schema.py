"""What the SQLite file holds, and how it is connected to."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FORMAT = 2
"""Format 1 is the same without staged logs and compressed entries."""
APPLICATION_ID = int.from_bytes(b"VTTB")
LOCK_SECONDS = 5.0
WAL_BYTES_KEPT = 8 << 20
CHECKPOINT_PAGES = 500
"""Few enough that the reserve has room for them all."""

SCHEMA = (
    "CREATE TABLE tables (name TEXT PRIMARY KEY, secret BLOB NOT NULL)",
    """CREATE TABLE entries (
        name TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        seq INTEGER NOT NULL, id TEXT NOT NULL, command TEXT NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (name, seq), UNIQUE (name, command))""",
    """CREATE TABLE snapshots (
        name TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
        seq INTEGER NOT NULL, id TEXT NOT NULL, data BLOB NOT NULL)""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    "CREATE TABLE probe (id INTEGER PRIMARY KEY, filler BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def connect(path: Path, *, immutable: bool = False) -> sqlite3.Connection:
    """An `immutable` connection only reads, and needs no file beside the database."""
    target = f"{path.absolute().as_uri()}?immutable=1" if immutable else path
    db = sqlite3.connect(target, timeout=LOCK_SECONDS, isolation_level=None, uri=immutable)
    # Damaged text is left for the checksum to find.
    db.text_factory = lambda text: text.decode(errors="replace")
    try:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # on macOS, fsync alone stops at the drive's cache
        db.execute("PRAGMA foreign_keys = ON")
        db.execute(f"PRAGMA journal_size_limit = {WAL_BYTES_KEPT}")
        db.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
    except sqlite3.Error:
        db.close()
        raise
    return db


def is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def create_schema(db: sqlite3.Connection) -> None:
    # Deleting a table then gives its room back to the disk.
    db.execute("PRAGMA auto_vacuum = FULL")
    with transaction(db):
        if is_empty(db):
            for statement in SCHEMA:
                db.execute(statement)


def mark_format(db: sqlite3.Connection) -> None:
    """Before writing what an earlier release would take for damage."""
    if pragma(db, "user_version") < FORMAT:
        db.execute(f"PRAGMA user_version = {FORMAT}")


def execute_when_free(db: sqlite3.Connection, sql: str) -> None:
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            db.execute(sql)
            return
        except sqlite3.OperationalError as error:
            if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.001)


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Take the write lock first: a reader that turns writer fails without waiting for it."""
    execute_when_free(db, "BEGIN IMMEDIATE")
    with db:
        yield


def pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def code_of(error: sqlite3.Error) -> int:
    """SQLite's primary result code, or 0 for an error of Python's own."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
