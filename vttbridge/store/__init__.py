"""Where tables are kept: Redis, or an embedded SQLite file."""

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
    "Store",
    "StoreDamagedError",
    "StoreError",
    "StoreFullError",
    "StoreUnavailableError",
    "Watcher",
    "open_store",
]


async def open_store(
    *, data_dir: Path, redis_url: str | None, accept_data_loss: bool = False
) -> Store:
    """Open Redis if given its URL, and otherwise the SQLite file in `data_dir`.

    Raises `StoreError`, whose message never holds a password.
    """
    if redis_url is None:
        return await SqliteStore.open(data_dir)
    # redis-py is slow to import, and most commands never need it.
    from vttbridge.store.redis.store import RedisStore

    return await RedisStore.open(redis_url, accept_data_loss=accept_data_loss)
