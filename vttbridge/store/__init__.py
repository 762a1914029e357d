"""Where tables are kept: Redis, or an embedded SQLite file."""

from dataclasses import dataclass
from pathlib import Path

from vttbridge.store.base import (
    START,
    Entry,
    Head,
    Position,
    Store,
    StoreDamagedError,
    StoreError,
    StoreFullError,
    StoreUnavailableError,
    Watcher,
)
from vttbridge.store.sqlite import SqliteStore

__all__ = [
    "START",
    "Entry",
    "Head",
    "Position",
    "Storage",
    "Store",
    "StoreDamagedError",
    "StoreError",
    "StoreFullError",
    "StoreUnavailableError",
    "Watcher",
]


@dataclass(frozen=True)
class Storage:
    """Redis if its URL is given, and otherwise the SQLite file in `data_dir`."""

    data_dir: Path
    redis_url: str | None = None
    accept_data_loss: bool = False

    async def open(self) -> Store:
        """Raises `StoreError`, whose message never holds a password."""
        if self.redis_url is None:
            return await SqliteStore.open(self.data_dir)
        # Most commands never need it, and start faster without.
        from vttbridge.store.redis.store import RedisStore

        return await RedisStore.open(self.redis_url, accept_data_loss=self.accept_data_loss)
