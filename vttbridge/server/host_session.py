"""The host's socket."""

import logging
from typing import Any

from vttbridge.model.answers import RefusedError
from vttbridge.protocol import PAGE_BYTES, VERSION, host
from vttbridge.protocol.decoding import Reader
from vttbridge.protocol.messages import Close, Done, Upload
from vttbridge.protocol.mirror import union
from vttbridge.server import backups, host_keys, hosting, limits
from vttbridge.server.conversation import converse
from vttbridge.server.hub import Hub
from vttbridge.server.peer import Peer
from vttbridge.systems import SYSTEMS

log = logging.getLogger(__name__)

_LOGGED = (host.CreateTable, host.DeleteTable, host.RestoreTable, host.GmLink, host.ReplaceLinks)
_read = Reader(union(host.OPERATIONS))
_PIECE_BYTES = PAGE_BYTES * 3 // 4


class HostSession:
    def __init__(self, hub: Hub, peer: Peer, token: str) -> None:
        self._hub, self._peer, self._token = hub, peer, token
        self._backup = b""

    async def run(self, *, token_is_new: bool) -> None:
        systems = [host.SystemInfo(s.id, s.name, s.blurb) for s in SYSTEMS.values()]
        token = self._token if token_is_new else None
        self._peer.send(host.HostWelcome(VERSION, systems, self._addresses(), token))
        await converse(self._hub, self._peer, _read, self._answer, None)

    def _addresses(self) -> host.Addresses:
        settings = self._hub.settings
        fixed = bool(settings.public_url)
        return host.Addresses(self._hub.address.current, fixed, settings.host, settings.port)

    async def _answer(self, operation: Any) -> None:
        if not await host_keys.sign_in(self._hub.store, self._token):
            self._peer.dismiss(Close.REVOKED, "revoked", "This host link has been revoked.")
            return
        result = await self._manage(operation) or await self._move_file(operation) or Done()
        # A store tells only other processes of a change.
        changed = getattr(result, "table", None) or getattr(operation, "table", "")
        if runner := self._hub.runners.get(changed):
            runner.log_changed()
        if isinstance(operation, _LOGGED):
            details = {"operation": operation.__struct_config__.tag, "table": changed}
            log.info("The host changed a table", extra=details)
        self._peer.reply(operation.id, result)

    async def _manage(self, operation: Any) -> object:
        store, address = self._hub.store, self._hub.address
        match operation:
            case host.ListTables():
                return host.Tables(await hosting.list_tables(store))
            case host.CreateTable():
                return await hosting.create_table(store, address.current, operation)
            case host.RenameTable():
                await hosting.rename_table(store, operation.table, operation.name)
            case host.DeleteTable():
                await hosting.delete_table(store, operation.table)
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

    async def _move_file(self, operation: Any) -> object:
        store = self._hub.store
        match operation:
            case host.BackUpTable():
                self._backup = await backups.back_up(store, operation.table)
                return self._piece(0)
            case host.Download():
                return self._piece(operation.offset)
            case Upload():
                self._peer.receive_piece(operation, limits.BACKUP_BYTES)
            case host.RestoreTable():
                address = self._hub.address.current if operation.new_links else None
                return await backups.restore(
                    store, self._peer.uploaded(), replace=operation.replace, new_links_at=address
                )
        return None

    def _piece(self, offset: int) -> host.Piece:
        if not self._backup:
            raise RefusedError("no_file", "The backup was interrupted. Start it again.")
        return host.Piece(self._backup[offset : offset + _PIECE_BYTES], len(self._backup))
