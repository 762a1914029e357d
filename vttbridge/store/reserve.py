"""A file that reserves some disk space, since even deleting from SQLite needs some."""

import os
import random
import sqlite3
from contextlib import suppress
from pathlib import Path

from vttbridge.store.schema import pragma

RESERVE_BYTES = 4 << 20

# Not zeros, which a file system may store in no space at all.
_BLOCK = random.randbytes(1 << 18)


class Reserve:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "reserve"

    def fill(self, db: sqlite3.Connection | None) -> None:
        """As far as the disk allows."""
        size = RESERVE_BYTES
        with suppress(sqlite3.DatabaseError):
            # A file from version 0.1.0 keeps its freed pages, and needs room for a WAL to use them.
            freed = pragma(db, "freelist_count") * pragma(db, "page_size") if db else 0
            size -= min(freed, size // 2)
        with suppress(OSError):
            self._path.touch(mode=0o600)
            with self._path.open("ab") as file:
                if file.tell() > size:
                    file.truncate(size)
                while (missing := size - file.tell()) > 0:
                    file.write(_BLOCK[:missing])

    def release(self) -> None:
        with suppress(OSError):
            os.truncate(self._path, 0)
