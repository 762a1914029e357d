"""Writing and deleting a long log in SQLite, by steps that each hold the write lock briefly.

A row of `tables` is a log. Its name is the table's, with a space and a random suffix if that was
taken. The active log has its dice key in `secret`. One that is being written has a number there:
the time at which it counts as abandoned. One that is only waiting to be removed has 0.
"""

import secrets
import sqlite3
import time
from itertools import accumulate

from vttbridge.store.base import START, Position, StoreUnavailableError
from vttbridge.store.logs import CHUNK_BYTES, CHUNK_ENTRIES, REPEATED_COMMAND
from vttbridge.store.packing import Packed
from vttbridge.store.schema import mark_format, transaction

STAGE_SECONDS = 600

ACTIVE = "typeof(secret) != 'integer'"
LOG = f"(SELECT name FROM tables WHERE name BETWEEN :table AND :table || ' ~' AND {ACTIVE})"
"""The name of the log that is active for `:table`."""
HEAD = f"""
    SELECT CAST(secret AS BLOB), seq, id FROM tables LEFT JOIN entries
    ON entries.name = tables.name AND seq = (SELECT max(seq) FROM entries WHERE name = tables.name)
    WHERE tables.name = {LOG}"""
RETIRE = f"UPDATE tables SET secret = 0 WHERE name = {LOG}"
_ABANDON = f"UPDATE tables SET secret = 0 WHERE name = ? AND NOT {ACTIVE}"


def _deadline() -> int:
    return int(time.time()) + STAGE_SECONDS


def begin(db: sqlite3.Connection, table: str) -> str:
    """The name of a new log, which is not active yet."""
    with transaction(db):
        taken = db.execute("SELECT 1 FROM tables WHERE name = ?", (table,)).fetchone()
        name = f"{table} {secrets.token_hex(4)}" if taken else table
        db.execute("INSERT INTO tables VALUES (?, ?)", (name, _deadline()))
        mark_format(db)
    return name


def _set_secret(db: sqlite3.Connection, name: str, value: bytes | int) -> None:
    sql = f"UPDATE tables SET secret = ? WHERE name = ? AND NOT {ACTIVE} AND secret > 0"
    if not db.execute(sql, (value, name)).rowcount:
        raise StoreUnavailableError("The log being written has expired.")


def add(db: sqlite3.Connection, name: str, entries: list[Packed]) -> None:
    # One statement, since `executemany` would wait for the interpreter's lock after every row.
    sql = "INSERT INTO entries VALUES " + ",".join(["(?, ?, ?, ?, ?)"] * len(entries))
    try:
        with transaction(db):
            _set_secret(db, name, _deadline())
            db.execute(sql, [value for entry in entries for value in (name, *entry)])
    except sqlite3.IntegrityError:
        raise ValueError(REPEATED_COMMAND) from None


def finish(
    db: sqlite3.Connection, table: str, name: str, secret: bytes, replace: bool | Position
) -> bool:
    with transaction(db):
        found = db.execute(HEAD, {"table": table}).fetchone()
        head = found and (Position(*found[1:]) if found[1] else START)
        if replace is not True and head != (replace or None):
            return False
        db.execute(RETIRE, {"table": table})
        _set_secret(db, name, secret)
    return True


def abandon(db: sqlite3.Connection, name: str) -> None:
    with transaction(db):
        db.execute(_ABANDON, (name,))


def remove_some(db: sqlite3.Connection) -> bool:
    """Remove the end of a deleted or abandoned log. False if there is none."""
    unwanted = f"SELECT name FROM tables WHERE NOT {ACTIVE} AND secret < {int(time.time())}"
    if db.execute(unwanted).fetchone() is None:
        return False
    with transaction(db):
        for (name,) in db.execute(f"{unwanted} LIMIT 1").fetchall():
            db.execute(_ABANDON, (name,))
            sql = "SELECT seq, length(data) FROM entries WHERE name = ? ORDER BY seq DESC LIMIT ?"
            if last := db.execute(sql, (name, CHUNK_ENTRIES)).fetchall():
                fitting = sum(total <= CHUNK_BYTES for total in accumulate(s for _, s in last))
                first, _ = last[max(fitting - 1, 0)]
                db.execute("DELETE FROM entries WHERE name = ? AND seq >= ?", (name, first))
            else:
                db.execute("DELETE FROM tables WHERE name = ?", (name,))
    return True
