"""Bringing a table back from a backup, and repairing a damaged one with its help."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import IO, Any, NamedTuple

from vttbridge.admin import hosting, losses, table_index
from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.admin.backups import Progress, head_of, ignore_progress
from vttbridge.admin.replayed_backup import ReplayedBackup
from vttbridge.archive.access import AccessHistory, unchecked_seats, with_access
from vttbridge.archive.backup import damaged_backup
from vttbridge.archive.replay import BadLogError
from vttbridge.live import damage
from vttbridge.live.access_record import AccessRecord
from vttbridge.live.chain_guard import dice_source
from vttbridge.live.chat_lease import LEASES
from vttbridge.live.join_link import change_join_link
from vttbridge.live.last_seen import LAST_SEEN
from vttbridge.live.table_log import command_of, entry_of, fresh_dice, new_context, pages
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.entities import Seat
from vttbridge.model.events import Event, Restore
from vttbridge.protocol.codec import codec_at
from vttbridge.protocol.host import Restored, SeatLink
from vttbridge.store import Entry, Position, Store
from vttbridge.table.commands.seats import HOST
from vttbridge.table.decide import decide


class _Ending(NamedTuple):
    """The events that a restore adds to a backup's, and what the host is told of them."""

    events: list[Event[Any]]
    unchecked: list[Seat]
    links: list[SeatLink]


def _ending(
    backup: ReplayedBackup,
    server: AccessHistory,
    secret: bytes,
    epoch: str,
    new_links_at: str | None,
) -> _Ending:
    """Start new dice chains, since old links may be known, and keep today's seats and links."""
    state = backup.replay.state
    renewal = fresh_dice(state, secret, epoch)
    renewal.title = "The host restores a backup"
    renewal.outcome = f"The table is as it was on {losses.date_text(backup.info.made)}"
    renewal.restore = Restore(renewal.at, backup.info.made)
    renewal.patches = with_access(state, backup.access, server).patches() or None
    state.apply(renewal)
    if new_links_at is None:
        return _Ending([renewal], unchecked_seats(state, server), [])
    links, command = hosting.new_links(new_links_at, backup.table, state)
    context = new_context(dice_source(secret))
    replaced = decide(codec_at(state).system, state, HOST, command, context)
    if isinstance(replaced, Refusal):
        raise RefusedError(replaced.code, replaced.message)
    state.apply(replaced)
    return _Ending([renewal, replaced], [], links)


async def restore(
    store: Store,
    file: IO[bytes],
    *,
    replace: bool,
    new_links_at: str | None = None,
    expected_events: int | None = None,
    progress: Progress = ignore_progress,
) -> Restored:
    """With `new_links_at`, an address, each seat gets a new link and no old one ever works."""
    backup, secret = await ReplayedBackup.open(file), secrets.token_bytes(32)
    table, state, ending = backup.table, backup.replay.state, _Ending([], [], [])
    if not replace and await table_index.summary_of(store, table):
        raise await _exists(store, file, progress)
    await losses.refuse_if_grown(store, table, expected_events)
    record = AccessRecord(store, table)
    # The long part comes first, so that the last look at the links is just before the change.
    await record.read()

    async def entries() -> AsyncIterator[Entry]:
        nonlocal ending
        async for page in backup.pages(progress):
            for entry in page:
                yield entry
        epoch = await store.epoch(table)
        ending = _ending(backup, await record.save(), secret, epoch, new_links_at)
        await record.note_absent_seats(state.all(Seat))
        for event in ending.events:
            yield entry_of(event)

    if not await _create(store, table, entries(), secret, replace):
        raise await _exists(store, file, progress)
    if ending.links:
        await record.revoke_all_but({link.seat for link in ending.links})
        await change_join_link(store, table, "replace")
    # These hold places in the old log.
    await LAST_SEEN.forget(store, table)
    await LEASES.forget(store, table)
    await table_index.forget(store, table)
    return _result(backup, ending)


async def _exists(store: Store, file: IO[bytes], progress: Progress) -> RefusedError:
    found = await losses.of_restoring(store, file, progress)
    assert found.backup
    return RefusedError("table_exists", losses.replacing_text(found, found.backup))


async def repair(
    store: Store, folder: BackupFolder, table: str, progress: Progress = ignore_progress
) -> Restored:
    """Take the log's start from the last good backup, and keep all that follows it."""
    head, secret = await head_of(store, table), secrets.token_bytes(32)
    if (latest := await asyncio.to_thread(folder.latest, table)) is None:
        raise RefusedError("cannot_repair", "It has no automatic backup. Restore one of your own.")

    async def entries() -> AsyncIterator[Entry]:
        async for page in backup.pages(progress):
            for entry in page:
                yield entry
        async for entry in _after(store, backup, head.position):
            yield entry
        renewal = fresh_dice(backup.replay.state, secret, await store.epoch(table))
        backup.replay.state.apply(renewal)
        yield entry_of(renewal)

    with await asyncio.to_thread(latest.path.open, "rb") as file:
        backup = await ReplayedBackup.open(file)
        if not await _create(store, table, entries(), secret, head.position):
            raise RefusedError("stale", "Someone played meanwhile. Nothing was done. Try again.")
    return _result(backup, _Ending([], [], []))


async def _after(store: Store, backup: ReplayedBackup, head: Position) -> AsyncIterator[Entry]:
    """The stored entries that follow a backup's, if every one is whole."""
    replay, table, state = backup.replay, backup.table, backup.replay.state
    unrepairable = RefusedError(
        "cannot_repair",
        "The damage is in play that no automatic backup holds. Restore a backup instead.",
    )
    if (end := Position(state.seq, state.event_id)) == head:
        return
    # If damage has taken the backup's last event, only the index can say that it is this log's.
    joint = await store.read(table, state.seq - 1, 1)
    noted = (await table_index.stored(store, table)).backed_up.position
    if not joint or end not in (noted, (joint[0].seq, joint[0].id)):
        raise unrepairable
    try:
        async for page in pages(store, table, Position(state.seq, joint[0].id), head):
            for entry in page:
                event = replay.add(entry.data)
                yield Entry(event.seq, event.id, command_of(event), entry.data)
        replay.finish()
    except BadLogError:
        raise unrepairable from None
    if state.seq != head.seq:
        raise unrepairable


async def _create(
    store: Store, table: str, entries: AsyncIterator[Entry], secret: bytes, replace: bool | Position
) -> bool:
    try:
        created = await store.create(table, entries, secret, replace=replace)
    except ValueError:
        raise damaged_backup() from None
    if created:
        await damage.forget(store, table)
    return created


def _result(backup: ReplayedBackup, ending: _Ending) -> Restored:
    campaign, events = backup.campaign, backup.replay.state.seq
    return Restored(
        backup.table, campaign.name, campaign.system, events, ending.unchecked, ending.links
    )
