"""Backing up every table on a schedule, and looking for damage in those that nobody plays."""

import asyncio
import logging
from datetime import UTC, datetime
from itertools import count

from vttbridge.admin import backups, table_index
from vttbridge.admin.backup_folder import BackupFile, BackupFolder
from vttbridge.admin.replayed_backup import ReplayedBackup
from vttbridge.admin.table_index import Summary
from vttbridge.archive.backup import check_file
from vttbridge.live.damage import DamagedError, damaged_tables, noting_damage
from vttbridge.model.answers import RefusedError
from vttbridge.store import Store, StoreError

log = logging.getLogger(__name__)

EVERY_SECONDS = 3600
ROUNDS_PER_CHECK = 24


async def keep_backing_up(store: Store, folder: BackupFolder) -> None:
    for number in count():
        try:
            checking = number % ROUNDS_PER_CHECK == 0
            await back_up_all(store, folder, datetime.now(UTC), checking=checking)
        except StoreError as error:
            log.warning("An automatic backup failed", extra={"cause": str(error)})
        await asyncio.sleep(EVERY_SECONDS)


async def back_up_all(
    store: Store, folder: BackupFolder, now: datetime, *, checking: bool = False
) -> None:
    """Back up each table that has changed. `checking` reads the rest, and their last backups."""
    damaged = await damaged_tables(store)
    for table in await store.tables():
        try:
            await _back_up_if_needed(store, folder, table, now, checking, table in damaged)
        except StoreError:
            raise
        except RefusedError as error:
            # Damage is noted where it is found, and a table that was replaced has not failed.
            if error.refusal.code in ("bad_backup", "newer"):
                await _note_failure(store, table, str(error))
        except OSError as error:
            await _note_failure(store, table, error.strerror or str(error))
        except Exception:
            log.exception("A backup met a fault", extra={"table": table})
            await _note_failure(store, table, "The server's log says why")


async def _note_failure(store: Store, table: str, cause: str) -> None:
    def note(summary: Summary) -> None:
        summary.backup_failure = cause.removesuffix(".")

    log.warning("An automatic backup failed", extra={"table": table, "cause": cause})
    await table_index.edit(store, table, note)


async def _back_up_if_needed(
    store: Store, folder: BackupFolder, table: str, now: datetime, checking: bool, suspect: bool
) -> None:
    try:
        if suspect or not await _is_backed_up(store, folder, table, checking):
            await _back_up(store, folder, table, now)
    except DamagedError:
        # Version 0.1.0 went on making backups of a damaged log, and the host now needs a good one.
        for file in await asyncio.to_thread(folder.files, table):
            if await _restores(file):
                break
            await _set_aside(file)
        raise


async def _is_backed_up(store: Store, folder: BackupFolder, table: str, checking: bool) -> bool:
    async with noting_damage(store, table):
        head = await backups.head_of(store, table)
    if (await table_index.stored(store, table)).backed_up.position != head.position:
        return False
    files = await asyncio.to_thread(folder.files, table)
    latest = next((file for file in files if file.last_event == head.position.id), None)
    if latest and checking:
        await backups.check_log(store, table)
        if not await asyncio.to_thread(_is_unchanged, latest):
            await _set_aside(latest)
            return False
    return latest is not None


async def _back_up(store: Store, folder: BackupFolder, table: str, now: datetime) -> None:
    with backups.unfinished_file(await asyncio.to_thread(folder.make_folder, table)) as file:
        checked = await backups.back_up(store, table, file)
        path = folder.path_for(table, now, checked.position.id)
        await asyncio.to_thread(backups.keep, file, path)

    def note(summary: Summary) -> None:
        summary.backed_up, summary.backup_failure = checked, ""

    await table_index.edit(store, table, note)
    await asyncio.to_thread(folder.prune, table, path)


def _is_unchanged(backup: BackupFile) -> bool:
    try:
        with backup.path.open("rb") as file:
            check_file(file)
    except RefusedError:
        return False
    return True


async def _restores(backup: BackupFile) -> bool:
    try:
        with await asyncio.to_thread(backup.path.open, "rb") as file:
            async for _ in (await ReplayedBackup.open(file)).pages():
                pass
    except RefusedError as error:
        return error.refusal.code != "bad_backup"
    return True


async def _set_aside(file: BackupFile) -> None:
    log.error("A backup is damaged", extra={"file": str(file.path)})
    await asyncio.to_thread(file.set_aside)
