"""The host's socket."""

import asyncio
import logging
from contextlib import closing
from typing import Any

from vttbridge.admin import backups, hosting, losses, restoring
from vttbridge.admin.table_list import page_of_tables
from vttbridge.model.answers import RefusedError
from vttbridge.model.concrete import union
from vttbridge.protocol import VERSION, host
from vttbridge.protocol.decoding import reader_of
from vttbridge.protocol.game_check import check_game
from vttbridge.protocol.messages import CheckGame, Close, Done, Upload
from vttbridge.server.services import Services
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.host_files import HostFiles
from vttbridge.server.ws.request_loop import serve_requests
from vttbridge.store import StoreFullError, StoreUnavailableError
from vttbridge.systems import SYSTEMS, group_of
from vttbridge.table.steps import finish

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
_read = reader_of(union(host.OPERATIONS))
_BACKUPS_PER_PAGE = 200


class HostSession:
    def __init__(
        self, services: Services, client: ClientSocket, token: str, *, token_is_new: bool
    ) -> None:
        self._services, self._client, self._token = services, client, token
        self._new_token = token if token_is_new else None
        self._files = HostFiles(services.backups)

    async def run(self) -> None:
        systems = [
            host.SystemInfo(s.id, s.name, s.blurb, bool(s.definition), group_of(s.id))
            for s in SYSTEMS.values()
        ]
        self._client.send(host.HostWelcome(VERSION, systems, self._addresses(), self._new_token))
        with closing(self._files):
            await serve_requests(self._services, self._client, _read, self._answer, None)

    def _addresses(self) -> host.Addresses:
        settings = self._services.settings
        fixed = bool(settings.public_url)
        address, sharing = self._services.address.current, self._services.sharing.status
        return host.Addresses(address, fixed, settings.host, settings.port, sharing)

    def _stop_if_cancelled(self, done: int = 0, total: int = 0) -> None:
        if self._client.socket.received_close_code == Close.CANCELLED:
            raise RefusedError("cancelled", "The host has cancelled this.")

    async def _answer(self, operation: Any) -> None:
        if not await self._services.host_keys.sign_in(self._token):
            self._client.refuse_and_close(
                Close.REVOKED, "revoked", "This host link has been revoked."
            )
            return
        self._stop_if_cancelled()
        try:
            result = await self._perform(operation)
        except StoreFullError as error:
            # Not `unavailable`: a client would keep trying, and never get to making room.
            self._services.health.failed(error)
            raise RefusedError("store_full", f"{error} Make room, then try again.") from None
        except OSError as error:
            message = f"The server could not use the backup's file: {error.strerror}."
            raise RefusedError("file_failed", message) from None
        # The store notifies only other processes of a change.
        changed = getattr(result, "table", None) or getattr(operation, "table", "")
        if runner := self._services.runners.get(changed):
            runner.log_changed()
        if isinstance(operation, _LOGGED):
            details = {"operation": operation.__struct_config__.tag, "table": changed}
            log.info("The host changed a table", extra=details)
        self._client.reply(operation.id, result)

    async def _perform(self, operation: Any) -> object:
        return (
            await self._manage(operation)
            or await self._share(operation)
            or await self._back_up(operation)
            or await self._delete_or_restore(operation)
            or Done()
        )

    async def _manage(self, operation: Any) -> object:
        store, address = self._services.store, self._services.address
        match operation:
            case host.ListTables():
                page = await page_of_tables(store, self._services.backups, operation.after)
                return host.Tables(page.tables, page.next, await self._outage())
            case host.CreateTable():
                return await hosting.create_table(store, address.current, operation)
            case CheckGame():
                return finish(check_game(operation, None))
            case host.RenameTable():
                await hosting.rename_table(store, operation.table, operation.name)
            case host.GmLink():
                return await hosting.gm_link(
                    store,
                    address.current,
                    operation.table,
                    keep=operation.keep,
                    known=operation.known,
                )
            case host.ReplaceLinks():
                return await hosting.replace_links(store, address.current, operation.table)
        return None

    async def _share(self, operation: Any) -> object:
        sharing = self._services.sharing
        match operation:
            case host.SetAddress():
                await self._services.address.remember(operation.address)
            case host.Share():
                await sharing.start(operation.way, download=operation.download, ip=operation.ip)
            case host.StopSharing():
                await sharing.stop()
            case host.GetAddresses():
                pass
            case _:
                return None
        return self._addresses()

    async def _outage(self) -> str:
        try:
            await self._services.health.check()
        except StoreUnavailableError as error:
            self._services.health.failed(error)
            return str(error)
        return ""

    async def _back_up(self, operation: Any) -> object:
        store, folder, files = self._services.store, self._services.backups, self._files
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
        store, folder, progress = (
            self._services.store,
            self._services.backups,
            self._stop_if_cancelled,
        )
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
                        new_links_at=self._services.address.current
                        if operation.new_links
                        else None,
                        expected_events=operation.expected_events,
                        progress=progress,
                    )
            case host.RepairTable():
                return await restoring.repair(store, folder, operation.table, progress)
        return None
