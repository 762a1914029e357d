"""Rebuilding a SQLite file that has damaged pages.

All tables share its pages, so one bad page could stop them all, and could never be deleted.
Afterwards the only damage left is entries with no data, which each belong to one table.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from vttbridge.store.schema import code_of, connect, create_schema, pragma, transaction

_MAX_LOST_IN_A_ROW = 100_000


def rebuild(db: sqlite3.Connection, path: Path) -> Path:
    """Return where a copy of the damaged file is kept. On an error, the file is as it was."""
    kept = path.with_name(f"{path.name}.damaged-{time.strftime('%Y-%m-%d-%H%M%S', time.gmtime())}")
    fresh = path.with_name(f"{path.name}.rebuilding")
    try:
        with closing(connect(path)) as old, _new_file(fresh) as new:
            # A damaged page aborts a transaction, so one connection locks and another reads.
            with transaction(db), _new_file(kept) as copy:
                version = pragma(old, "data_version")
                old.backup(copy)
                _salvage(old, new)

            def check_unchanged(_status: int, remaining: int, _total: int) -> None:
                # The lock was let go between salvaging and this copy's first step.
                if remaining and pragma(old, "data_version") != version:
                    raise sqlite3.OperationalError("another process wrote to it meanwhile")

            new.backup(db, pages=pragma(new, "page_count") - 1, progress=check_unchanged)
    except BaseException:
        kept.unlink(missing_ok=True)
        raise
    finally:
        fresh.unlink(missing_ok=True)
    return kept


def _new_file(path: Path) -> closing[sqlite3.Connection]:
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)
    return closing(sqlite3.connect(path, isolation_level=None))


def _salvage(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    create_schema(new)
    with transaction(new):
        # Nothing can stand in for a lost row of these two, so damage to them ends the rebuilding.
        for table in ("tables", "settings"):
            rows = old.execute(f"SELECT * FROM {table} NOT INDEXED")
            new.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
        snapshots, entries = _readable(old, "snapshots"), _readable(old, "entries")
        new.executemany("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)", snapshots)
        new.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?)", entries)
        # A log that lost its last entries would otherwise look complete.
        for (name,) in new.execute("SELECT name FROM tables").fetchall():
            with _skipping_damage():
                [(last,)] = old.execute("SELECT max(seq) FROM entries WHERE name = ?", (name,))
                new.execute(
                    "INSERT OR IGNORE INTO entries VALUES (?, ?, '', '', x'')", (name, last)
                )


def _readable(db: sqlite3.Connection, table: str) -> Iterator[list[Any]]:
    """Each row, stepping over those on a damaged page."""
    sql = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
    wanted = last_read = 0
    while (wanted := wanted + 1) - last_read < _MAX_LOST_IN_A_ROW:
        with _skipping_damage():
            if (found := db.execute(sql, (wanted,)).fetchone()) is None:
                return
            rowid, *row = found
            wanted = last_read = max(wanted, rowid)
            yield row


@contextmanager
def _skipping_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if code_of(error) != sqlite3.SQLITE_CORRUPT:
            raise
