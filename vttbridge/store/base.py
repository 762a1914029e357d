"""What the server asks of a store: one append-only log of bytes per table."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, Protocol

FORMAT = 1
"""The version of stored data. A store refuses to open a newer one."""


class StoreError(Exception):
    """The store cannot be used. The message is one line for the host to read."""


class StoreUnavailableError(StoreError):
    """The store is down or full. A write that raised this may still have happened."""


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


class Head(NamedTuple):
    """A table as the store has it now."""

    position: Position
    secret: bytes
    """The table's dice key, which never enters the log. A restore replaces it."""
    epoch: str
    """Changes whenever the store may have lost acknowledged writes."""


class Watcher(Protocol):
    """Hears of other processes' work on a table. Either call may be missed."""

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
        self,
        table: str,
        entries: Sequence[Entry],
        secret: bytes,
        *,
        replace: bool = False,
        progress: Callable[[int], None] | None = None,
    ) -> bool:
        """Make a whole log appear at once. False if it exists and `replace` is off.

        Replacing drops the old snapshot. `progress` hears how many entries are written.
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
        """Set the table's one watcher in this process. It never hears this store's own commits."""

    async def unwatch(self, table: str) -> None: ...

    async def signal(self, table: str, data: bytes) -> None:
        """Pass `data` to the table's watchers in other processes, without keeping it."""

    async def setting(self, name: str) -> bytes | None:
        """A value that belongs to the whole server, such as its public address."""

    async def swap_setting(self, name: str, old: bytes | None, new: bytes) -> bool:
        """Write `new` only if the value is still `old`."""
