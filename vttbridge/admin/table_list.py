"""The host's list of tables, a page at a time."""

import asyncio

from msgspec.structs import replace

from vttbridge.admin import table_index
from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.live.damage import damaged_tables
from vttbridge.protocol import PAGE_BYTES
from vttbridge.protocol.codec import encode
from vttbridge.protocol.host import ListedTable, Tables
from vttbridge.store import Store

_AT_ONCE = 10


async def page_of_tables(store: Store, folder: BackupFolder, after: str = "") -> Tables:
    """Pages follow the tables' ids, and each is sorted by name."""
    waiting = [table for table in await store.tables() if table > after]
    listed, size = list[ListedTable](), 0
    while waiting and size < PAGE_BYTES:
        some, waiting = waiting[:_AT_ONCE], waiting[_AT_ONCE:]
        found = [one for one in await asyncio.gather(*(_listed(store, t) for t in some)) if one]
        found = await asyncio.to_thread(_with_backups, folder, found)
        listed += found
        size, after = size + len(encode(found)), some[-1]
    # Last, since reading the tables may have found more.
    damaged = await damaged_tables(store)
    listed = [replace(one, damaged=one.table in damaged) for one in listed]
    return Tables(_in_order(listed), after if waiting else None)


async def all_tables(store: Store, folder: BackupFolder) -> list[ListedTable]:
    pages = [await page_of_tables(store, folder)]
    while after := pages[-1].next:
        pages.append(await page_of_tables(store, folder, after))
    return _in_order([one for page in pages for one in page.tables])


def _in_order(tables: list[ListedTable]) -> list[ListedTable]:
    return sorted(tables, key=lambda one: (one.name.casefold(), one.table))


async def _listed(store: Store, table: str) -> ListedTable | None:
    if (summary := await table_index.summary_of(store, table)) is None:
        return None
    name, system, events = summary.naming.name, summary.naming.system, summary.position.seq
    return ListedTable(table, name, system, events, backup_failure=summary.backup_failure)


def _with_backups(folder: BackupFolder, tables: list[ListedTable]) -> list[ListedTable]:
    def with_backup(one: ListedTable) -> ListedTable:
        if (latest := folder.latest(one.table)) is None:
            return one
        # Damage may have taken the event that names it.
        return replace(one, backed_up=latest.made, name=one.name or latest.describe().name)

    return [with_backup(one) for one in tables]
