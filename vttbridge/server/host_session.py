"""The host's socket."""

import asyncio
import logging
from contextlib import closing
from typing import Any

from vttbridge.model.answers import RefusedError
from vttbridge.protocol import VERSION, host
from vttbridge.protocol.decoding import Reader
from vttbridge.protocol.messages import Close, Done, Upload
from vttbridge.protocol.mirror import union
from vttbridge.server import backups, hosting, losses, restoring
from vttbridge.server.conversation import converse
from vttbridge.server.host_files import HostFiles
from vttbridge.server.hub import Hub
from vttbridge.server.peer import Peer
from vttbridge.server.table_list import page_of_tables
from vttbridge.store import StoreFullError, StoreUnavailableError
from vttbridge.systems import SYSTEMS

log = logging.getLogger(__name__)

_LOGGED = (
    host.CreateTable,
    host.DeleteTable,
    host.RestoreTable,
    host.RepairTable,
    host.DeleteBackups,
    host.GmLink,
    host.ReplaceLinks,
)
_read = Reader(union(host.OPERATIONS))
_BACKUPS_PER_PAGE = 200


class HostSession:
    def __init__(self, hub: Hub, peer: Peer, token: str) -> None:
        self._hub, self._peer, self._token = hub, peer, token
        self._files = HostFiles(hub.backups)

    async def run(self, *, token_is_new: bool) -> None:
        systems = [host.SystemInfo(s.id, s.name, s.blurb) for s in SYSTEMS.values()]
        token = self._token if token_is_new else None
        self._peer.send(host.HostWelcome(VERSION, systems, self._addresses(), token))
        with closing(self._files):
            await converse(self._hub, self._peer, _read, self._answer, None)

    def _addresses(self) -> host.Addresses:
        settings = self._hub.settings
        fixed = bool(settings.public_url)
        return host.Addresses(self._hub.address.current, fixed, settings.host, settings.port)

    def _stop_if_cancelled(self, done: int = 0, total: int = 0) -> None:
        close = self._peer.socket.protocol.close_rcvd
        if close and close.code == Close.CANCELLED:
            raise RefusedError("cancelled", "The host has cancelled this.")

    async def _answer(self, operation: Any) -> None:
        if not await self._hub.host_keys.sign_in(self._token):
            self._peer.dismiss(Close.REVOKED, "revoked", "This host link has been revoked.")
            return
        self._stop_if_cancelled()
        try:
            result = await self._perform(operation)
        except StoreFullError as error:
            # Not `unavailable`: a client would keep trying, and never get to making room.
            self._hub.health.failed(error)
            raise RefusedError("store_full", f"{error} Make room, then try again.") from None
        except OSError as error:
            message = f"The server could not use the backup's file: {error.strerror}."
            raise RefusedError("file_failed", message) from None
        # A store tells only other processes of a change.
        changed = getattr(result, "table", None) or getattr(operation, "table", "")
        if runner := self._hub.runners.get(changed):
            runner.log_changed()
        if isinstance(operation, _LOGGED):
            details = {"operation": operation.__struct_config__.tag, "table": changed}
            log.info("The host changed a table", extra=details)
        self._peer.reply(operation.id, result)

    async def _perform(self, operation: Any) -> object:
        return (
            await self._manage(operation)
            or await self._back_up(operation)
            or await self._delete_or_restore(operation)
            or Done()
        )

    async def _manage(self, operation: Any) -> object:
        store, address = self._hub.store, self._hub.address
        match operation:
            case host.ListTables():
                page = await page_of_tables(store, self._hub.backups, operation.after)
                return host.Tables(page.tables, page.next, await self._outage())
            case host.CreateTable():
                return await hosting.create_table(store, address.current, operation)
            case host.RenameTable():
                await hosting.rename_table(store, operation.table, operation.name)
            case host.GmLink():
                return await hosting.gm_link(
                    store, address.current, operation.table, keep=operation.keep
                )
            case host.ReplaceLinks():
                return await hosting.replace_links(store, address.current, operation.table)
            case host.SetAddress():
                await address.remember(operation.address)
                return self._addresses()
        return None

    async def _outage(self) -> str:
        try:
            await self._hub.health.check()
        except StoreUnavailableError as error:
            self._hub.health.failed(error)
            return str(error)
        return ""

    async def _back_up(self, operation: Any) -> object:
        store, folder, files = self._hub.store, self._hub.backups, self._files
        match operation:
            case host.BackUpTable():
                with files.new_download() as file:
                    await backups.back_up(store, operation.table, file, self._stop_if_cancelled)
                return await files.piece(0)
            case host.Download():
                return await files.piece(operation.offset)
            case Upload():
                await files.receive(operation)
            case host.ListBackups(table=str(table)):
                return host.Backups(
                    await asyncio.to_thread(lambda: [f.describe() for f in folder.files(table)])
                )
            case host.ListBackups():
                wanted = set(await store.tables()), operation.after, _BACKUPS_PER_PAGE
                found = await asyncio.to_thread(folder.of_other_tables, *wanted)
                more = len(found) == _BACKUPS_PER_PAGE
                return host.Backups(found, found[-1].table if more else None)
            case host.DeleteBackups():
                if operation.table in await store.tables():
                    raise RefusedError("table_exists", "A table that is here keeps its backups.")
                await asyncio.to_thread(folder.delete, operation.table)
        return None

    async def _delete_or_restore(self, operation: Any) -> object:
        store, folder, progress = self._hub.store, self._hub.backups, self._stop_if_cancelled
        match operation:
            case host.PreviewDelete():
                return await losses.of_deleting(store, folder, operation.table)
            case host.DeleteTable():
                await losses.refuse_if_grown(store, operation.table, operation.expected_events)
                await hosting.delete_table(store, operation.table, self._stop_if_cancelled)
            case host.PreviewRestore():
                async with self._files.chosen(operation.backup) as file:
                    return await losses.of_restoring(store, file, progress)
            case host.RestoreTable():
                async with self._files.chosen(operation.backup) as file:
                    return await restoring.restore(
                        store,
                        file,
                        replace=operation.replace,
                        new_links_at=self._hub.address.current if operation.new_links else None,
                        expected_events=operation.expected_events,
                        progress=progress,
                    )
            case host.RepairTable():
                return await restoring.repair(store, folder, operation.table, progress)
        return None
