"""Backing up, restoring and exporting tables, by hand and on a schedule."""

import asyncio
import logging
import os
import secrets
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from vttbridge.archive.access import AccessHistory, unchecked_seats, with_access
from vttbridge.archive.backup import BackupReader, BackupWriter
from vttbridge.archive.export import Exporter
from vttbridge.model.answers import Refusal, RefusedError, not_found
from vttbridge.model.entities import ONLY, Campaign, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol.host import Restored, SeatLink
from vttbridge.server import hosting, poster
from vttbridge.server.access_record import AccessRecord
from vttbridge.server.chain_guard import dice_source
from vttbridge.server.table_log import entry_of, fresh_dice, new_context, pages
from vttbridge.server.tokens import is_table_id
from vttbridge.store import START, Entry, Store, StoreError
from vttbridge.systems import SYSTEMS
from vttbridge.table.commands.seats import HOST
from vttbridge.table.decide import decide

log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]
"""Hears how much of a job is done, and out of how much."""

SUFFIX = ".vttbridge"
EVERY_SECONDS = 3600
KEEP_LATEST = 6
KEEP_DAYS = 14


def _unheard(done: int, total: int) -> None:
    """For a caller with no use for progress."""


async def _stored(store: Store, table: str, progress: Progress) -> AsyncIterator[list[bytes]]:
    """Every stored event up to one moment, in pages, while play goes on."""
    if not (is_table_id(table) and (head := await store.head(table))):
        raise not_found("table")
    last = ""
    async for page in pages(store, table, START, head.position):
        yield [entry.data for entry in page]
        last = page[-1].id
        progress(page[-1].seq, head.position.seq)
    if last != head.position.id:
        raise RefusedError("replaced", "The table was restored or deleted meanwhile. Try again.")


async def export(store: Store, table: str, progress: Progress = _unheard) -> AsyncIterator[bytes]:
    """The public record, in whole lines. One that is interrupted has no count."""
    exporter = Exporter(table)
    async for page in _stored(store, table, progress):
        yield exporter.page(page)
    yield exporter.finish()


async def back_up(store: Store, table: str, progress: Progress = _unheard) -> bytes:
    writer = BackupWriter(table)
    async for page in _stored(store, table, progress):
        await asyncio.to_thread(writer.add, page)
    return writer.finish()


class _Ending(NamedTuple):
    """The events that a restore adds to a backup's, and what the host is told of them."""

    events: list[Event[Any]]
    unchecked: list[Seat]
    links: list[SeatLink]


def _ending(
    backup: BackupReader,
    access: AccessHistory,
    server: AccessHistory,
    secret: bytes,
    epoch: str,
    new_links_at: str | None,
) -> _Ending:
    """New dice chains, since links of the old ones may be known, and today's seats and links."""
    renewal = fresh_dice(backup.state, secret, epoch)
    renewal.patches = with_access(backup.state, access, server).patches() or None
    state = State(entities=backup.state.entities())
    state.apply(renewal)
    if new_links_at is None:
        return _Ending([renewal], unchecked_seats(state, server), [])
    links, command = hosting.new_links(new_links_at, backup.table, state)
    system = SYSTEMS[state.all(Campaign)[ONLY].system]
    replaced = decide(system, state, HOST, command, new_context(dice_source(secret)))
    if isinstance(replaced, Refusal):
        raise RefusedError(replaced.code, replaced.message)
    return _Ending([renewal, replaced], [], links)


async def restore(
    store: Store,
    data: bytes,
    *,
    replace: bool,
    new_links_at: str | None = None,
    progress: Progress = _unheard,
) -> Restored:
    """With `new_links_at`, an address, each seat gets a new link and no old one ever works."""
    backup, access, entries = BackupReader(data), AccessHistory(), list[Entry]()

    def read() -> None:
        for event, stored in backup.events():
            entries.append(entry_of(event)._replace(data=stored))
            access.read(stored)
            progress(backup.bytes_read, 2 * len(data))

    def written(count: int) -> None:
        total = len(entries) + len(ending.events)
        progress(total + count, 2 * total)

    await asyncio.to_thread(read)
    table, campaign = backup.table, backup.state.all(Campaign)[ONLY]
    record, secret = AccessRecord(store, table), secrets.token_bytes(32)
    epoch = await store.epoch(table)
    ending = _ending(backup, access, await record.save(), secret, epoch, new_links_at)
    whole = [*entries, *map(entry_of, ending.events)]
    if not await store.create(table, whole, secret, replace=replace, progress=written):
        raise RefusedError(
            "table_exists", f"The table “{campaign.name}” is on this server already."
        )
    if ending.links:
        await record.revoke_all_but({link.seat for link in ending.links})
    # What a tabletop had posted was counted in the old log.
    await poster.forget(store, table)
    return Restored(
        table, campaign.name, campaign.system, len(whole), ending.unchecked, ending.links
    )


def save(path: Path, data: bytes, *, overwrite: bool) -> None:
    """Whole or not at all, and private, since a backup holds the table's secrets."""
    target = path.with_name(f".{secrets.token_hex(8)}.unfinished") if overwrite else path
    descriptor = os.open(
        target, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600
    )
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if overwrite:
            target.replace(path)
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def _save_and_prune(path: Path, data: bytes) -> None:
    """Keep the latest few, and the last of each of the latest days with any play."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    save(path, data, overwrite=True)
    files = sorted(path.parent.glob(f"????-??-??-??????-{'[0-9a-f]' * 16}{SUFFIX}"))
    daily = list({file.name[:10]: file for file in files}.values())
    # The new one is not the last by name if the clock has been put back.
    for file in set(files) - {path, *files[-KEEP_LATEST:], *daily[-KEEP_DAYS:]}:
        file.unlink()


async def rotate(store: Store, folder: Path, now: datetime) -> None:
    """Back up each table that has changed since its last automatic backup."""
    for table in await store.tables():
        try:
            head = await store.head(table)
            if head and not any((folder / table).glob(f"*-{head.position.id}{SUFFIX}")):
                path = folder / table / f"{now:%Y-%m-%d-%H%M%S}-{head.position.id}{SUFFIX}"
                await asyncio.to_thread(_save_and_prune, path, await back_up(store, table))
        except (RefusedError, OSError) as error:
            log.warning("An automatic backup failed", extra={"table": table, "cause": str(error)})


async def keep_rotating(store: Store, folder: Path) -> None:
    while True:
        try:
            await rotate(store, folder, datetime.now(UTC))
        except StoreError as error:
            log.warning("An automatic backup failed", extra={"cause": str(error)})
        await asyncio.sleep(EVERY_SECONDS)
