"""What a delete or a restore would lose, worked out before the host is asked."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import IO

from vttbridge.admin import table_index
from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.admin.backups import Progress, ignore_progress
from vttbridge.admin.replayed_backup import ReplayedBackup
from vttbridge.archive.access import with_access
from vttbridge.live.access_record import AccessRecord
from vttbridge.live.table_log import is_table_id
from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.entities import Seat
from vttbridge.protocol.host import BackupInfo, Losses
from vttbridge.store import Entry, Store, StoreDamagedError


async def of_deleting(store: Store, folder: BackupFolder, table: str) -> Losses:
    if not (is_table_id(table) and (summary := await table_index.summary_of(store, table))):
        raise not_found("table")
    record, backup = AccessRecord(store, table), None
    await record.read()
    events = unsaved = summary.position.seq
    if latest := await asyncio.to_thread(folder.latest, table):
        backup = await asyncio.to_thread(latest.describe)
        last = Entry(backup.events or 0, latest.last_event, "", b"")
        unsaved -= await _shared(store, table, [last])
    return Losses(table, summary.naming.name, events, unsaved, record.seats_in_log(), backup)


async def of_restoring(
    store: Store, file: IO[bytes], progress: Progress = ignore_progress
) -> Losses:
    """It checks the whole backup too."""
    backup, shared = await ReplayedBackup.open(file), 0
    table = backup.table
    async for page in backup.pages(progress):
        shared = max(shared, await _shared(store, table, page))
    if (summary := await table_index.summary_of(store, table)) is None:
        return Losses(table, None, 0, 0, [], backup.info)
    record, events = AccessRecord(store, table), summary.position.seq
    restored = with_access(backup.replay.state, backup.access, await record.read())
    seats = [seat for seat in record.seats_in_log() if not restored.get(Seat, seat.id)]
    return Losses(table, summary.naming.name, events, max(0, events - shared), seats, backup.info)


async def _shared(store: Store, table: str, page: list[Entry]) -> int:
    """The seq of the last of these events that the table has too, or 0.

    Ids are random, so the table then has every earlier event as well.
    """
    ids = {(entry.seq, entry.id) for entry in page}
    with suppress(StoreDamagedError):
        stored = await store.read(table, page[0].seq - 1, len(page))
        return max((entry.seq for entry in stored if (entry.seq, entry.id) in ids), default=0)
    return 0


async def refuse_if_grown(store: Store, table: str, events: int | None) -> None:
    """Refuse unless the table still has `events` events, as when the host saw the losses."""
    if events is not None:
        summary = await table_index.summary_of(store, table)
        if summary and summary.position.seq != events:
            raise RefusedError("stale", "The table has changed meanwhile. Nothing was done.")


def date_text(milliseconds: int) -> str:
    with suppress(OverflowError):
        when = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
        return f"{when:%Y-%m-%d %H:%M} UTC"
    return "an unknown date"


def _events_text(count: int) -> str:
    return f"{count:,} event{'' if count == 1 else 's'}"


def _seats_text(seats: list[Seat]) -> str:
    names = ", ".join(seat.name for seat in seats)
    return f" and the seat{'' if len(seats) == 1 else 's'} of {names}" if seats else ""


def replacing_text(losses: Losses, backup: BackupInfo) -> str:
    then = "" if backup.name == losses.name else f", when it was called “{backup.name}”"
    return (
        f"The table “{losses.name}” is on this server already. The backup is from "
        f"{date_text(backup.made)}{then}. Replacing it loses "
        f"{_events_text(losses.unsaved)}{_seats_text(losses.seats)}."
    )


def deleting_text(losses: Losses) -> str:
    lost = f"“{losses.name}” has {_events_text(losses.events)}{_seats_text(losses.seats)}."
    if losses.backup is None:
        return f"{lost} It has no automatic backup."
    lacking = f", which lacks {_events_text(losses.unsaved)}" if losses.unsaved else ""
    when = date_text(losses.backup.made)
    return f"{lost} Its automatic backups stay. The last is from {when}{lacking}."
