"""What the server asks of a store: one append-only log of bytes per table."""

from collections.abc import AsyncIterable, Awaitable, Iterable
from typing import NamedTuple, Protocol


class StoreError(Exception):
    """The store cannot be used. The message is one line for the host to read."""


class StoreUnavailableError(StoreError):
    """The store is down or full. A write that raised this may still have happened."""


class StoreFullError(StoreUnavailableError):
    """Tables can still be read and deleted, and settings changed."""


class StoreDamagedError(StoreUnavailableError):
    """What was asked for cannot be read. The rest of the store may be intact."""


class Position(NamedTuple):
    """A place in a log. The id tells a restored or rolled-back log from the old one."""

    seq: int
    id: str


START = Position(0, "")
"""The head of an empty log."""


class Entry(NamedTuple):
    """One event. `seq` counts from 1, and `command` is unique within the table."""

    seq: int
    id: str
    command: str
    data: bytes
    """Read back empty if the entry has been changed or lost since it was written."""

    @property
    def position(self) -> Position:
        return Position(self.seq, self.id)


Entries = Iterable[Entry] | AsyncIterable[Entry]


class Head(NamedTuple):
    """A table as the store has it now."""

    position: Position
    secret: bytes
    """The table's dice key, which never enters the log. A restore replaces it."""
    epoch: str
    """Changes whenever the store may have lost acknowledged writes."""


class Watcher(Protocol):
    """Is notified of other processes' work on a table. Either call may be missed."""

    def log_changed(self) -> None:
        """The log may have grown, been replaced or been deleted: read its head."""

    def signalled(self, data: bytes) -> None:
        """Another process sent `data` with `Store.signal`."""


class Store(Protocol):
    """Every method may raise `StoreUnavailableError`, and works again once the store is back."""

    async def begin_serving(self) -> None:
        """A server calls this once, before it loads a table."""

    async def close(self) -> None: ...

    async def ping(self) -> None:
        """Return only if the store can take a commit."""

    async def tables(self) -> list[str]: ...

    async def create(
        self, table: str, entries: Entries, secret: bytes, *, replace: bool | Position = False
    ) -> bool:
        """Make a whole log appear at once, holding only a few entries at a time.

        False if the table exists and `replace` is off. A position as `replace` allows only a log
        that still ends there to be replaced. Raises `ValueError` unless commits could have built
        the new log. After any exception from `entries`, the table is as it was.
        """

    async def delete(self, table: str) -> bool:
        """Remove the table and all that is kept for it. False if there was none."""

    async def head(self, table: str) -> Head | None: ...

    async def epoch(self, table: str) -> str:
        """The epoch that this table has, or would have if it were created now."""

    def commit(self, table: str, after: Position, epoch: str, entry: Entry) -> Awaitable[bool]:
        """Append durably and tell other processes' watchers.

        False, with nothing written, unless the log ends at `after`, the epoch
        still holds and `entry.command` is new.
        """

    async def find(self, table: str, command: str) -> Entry | None:
        """The entry that this command made."""

    async def read(self, table: str, after: int, limit: int) -> list[Entry]:
        """Up to `limit` entries that follow seq `after`, in order."""

    async def save_snapshot(self, table: str, position: Position, data: bytes) -> None:
        """Keep the state as of `position`. Ignored unless that position is in the log."""

    async def load_snapshot(self, table: str) -> tuple[Position, bytes] | None: ...

    async def watch(self, table: str, watcher: Watcher) -> None:
        """Set the table's one watcher in this process. It is not told of this store's commits."""

    async def unwatch(self, table: str) -> None: ...

    async def signal(self, table: str, data: bytes) -> None:
        """Pass `data` to the table's watchers in other processes, without keeping it."""

    async def setting(self, name: str) -> bytes | None:
        """A value that belongs to the whole server, such as its public address."""

    async def swap_setting(self, name: str, old: bytes | None, new: bytes) -> bool:
        """Write `new` only if the value is still `old`."""
