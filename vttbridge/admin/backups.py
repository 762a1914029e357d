"""Making a table's backup or its export, a page at a time while play goes on."""

import asyncio
import os
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zlib import crc32

from vttbridge.admin import table_index
from vttbridge.admin.table_index import Checked
from vttbridge.archive.backup import BackupWriter, check_file
from vttbridge.archive.export import Exporter
from vttbridge.archive.replay import UNREADABLE, BadLogError, Replay, refuse_if_newer
from vttbridge.live import damage
from vttbridge.live.damage import DamagedError, noting_damage
from vttbridge.live.table_log import command_of, is_table_id, pages
from vttbridge.model.answers import RefusedError, not_found
from vttbridge.store import START, Entry, Head, Store

Progress = Callable[[int, int], None]
"""Called with how much of a job is done, and the total. It may stop the job by raising."""

SUFFIX = ".vttbridge"


def ignore_progress(done: int, total: int) -> None:
    """For a caller with no use for progress."""


def _replaced() -> RefusedError:
    return RefusedError("replaced", "The table was restored or deleted meanwhile. Try again.")


async def head_of(store: Store, table: str) -> Head:
    if not (is_table_id(table) and (head := await store.head(table))):
        raise not_found("table")
    return head


class _CheckedLog:
    """Every stored event up to one moment, as long as none has changed since it was written."""

    def __init__(self, store: Store, table: str, head: Head) -> None:
        self._store, self._table, self._head = store, table, head
        self.checked = Checked()

    async def pages(self, progress: Progress) -> AsyncIterator[list[Entry]]:
        store, table, head = self._store, self._table, self._head
        earlier, checksum = (await table_index.stored(store, table)).backed_up, 0
        async for page in pages(store, table, START, head.position):
            for seq, event, _, data in page:
                checksum = crc32(data, checksum)
                if not data or (earlier.position == (seq, event) and earlier.checksum != checksum):
                    raise DamagedError(seq)
            self.checked = Checked(page[-1].position, checksum)
            yield page
            progress(page[-1].seq, head.position.seq)
        if self.checked.position != head.position:
            now = await store.head(table)
            if now and (now.secret, now.epoch) == (head.secret, head.epoch):
                raise DamagedError(self.checked.position.seq + 1)
            raise _replaced()


async def check_log(store: Store, table: str) -> None:
    """Raises `DamagedError`. It is quicker than a backup, since it replays nothing."""
    async with noting_damage(store, table):
        async for _ in _CheckedLog(store, table, await head_of(store, table)).pages(
            ignore_progress
        ):
            pass


async def export(
    store: Store, table: str, progress: Progress = ignore_progress
) -> AsyncIterator[bytes]:
    """The public record, in whole lines. One that is interrupted has no count."""
    async with noting_damage(store, table):
        exporter, log = Exporter(table), _CheckedLog(store, table, await head_of(store, table))
        async for page in log.pages(progress):
            try:
                lines = exporter.page([entry.data for entry in page])
            except UNREADABLE as error:
                refuse_if_newer(error)
                raise DamagedError(page[-1].seq) from None
            yield lines
    yield exporter.finish()


async def back_up(
    store: Store, table: str, file: IO[bytes], progress: Progress = ignore_progress
) -> Checked:
    """Write a backup that is known to restore, or raise. The file is read back too."""
    async with noting_damage(store, table):
        head, replay = await head_of(store, table), Replay()
        if (summary := await table_index.summary_of(store, table)) is None:
            raise _replaced()
        log, now = _CheckedLog(store, table, head), time.time_ns() // 1_000_000
        writer = BackupWriter(file, table, summary.naming.name, now, head.position.seq)
        try:
            async for page in log.pages(progress):
                for entry in page:
                    event = replay.add(entry.data)
                    if (event.id, command_of(event)) != (entry.id, entry.command):
                        raise DamagedError(entry.seq)
                await asyncio.to_thread(writer.add, [entry.data for entry in page])
            replay.finish()
        except BadLogError as error:
            raise DamagedError(error.seq) from None
    await damage.forget(store, table)
    await asyncio.to_thread(writer.finish)
    try:
        await asyncio.to_thread(check_file, file)
    except RefusedError:
        raise RefusedError("bad_backup", "The backup did not read back as written.") from None
    return log.checked


@contextmanager
def unfinished_file(folder: Path) -> Iterator[IO[bytes]]:
    """A file that is gone afterwards unless `keep` names it. Only its owner can read it."""
    path = folder / f".{secrets.token_hex(8)}.unfinished"
    try:
        with open(path, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
    finally:
        path.unlink(missing_ok=True)


def keep(file: IO[bytes], path: Path) -> None:
    """Give the file its name in one step, so that `path` is never a partial backup."""
    with file:
        os.fsync(file.fileno())
    Path(file.name).replace(path)
