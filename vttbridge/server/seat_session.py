"""A seated socket: its commands and queries."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.entities import Seat
from vttbridge.protocol.messages import Link
from vttbridge.server import poster, tokens
from vttbridge.server.addresses import seat_link
from vttbridge.server.allowance import Allowance
from vttbridge.server.conversation import converse
from vttbridge.server.frames import events_message, framed, told
from vttbridge.server.hub import Hub
from vttbridge.server.metrics import counts
from vttbridge.server.peer import Peer
from vttbridge.server.queries import Asker
from vttbridge.server.runner import Runner
from vttbridge.server.table_log import NoSuchTableError, Repeat
from vttbridge.store import StoreUnavailableError
from vttbridge.table.commands.pairing import Admit, PairCode
from vttbridge.table.commands.seats import IssuesLink
from vttbridge.table.commands.shops import ImportShop
from vttbridge.table.playing import check_role


class SeatSession:
    __slots__ = ("allowance", "hub", "peer", "runner")

    def __init__(self, hub: Hub, runner: Runner, peer: Peer, allowance: Allowance) -> None:
        self.hub, self.runner, self.peer, self.allowance = hub, runner, peer, allowance

    async def run(self) -> None:
        log, peer = self.runner.log, self.peer
        allowance = self.allowance if self.hub.limits.enforced else None
        try:
            await converse(self.hub, peer, log.dialect.read, self._answer, allowance)
        finally:
            self.allowance.peers.remove(peer)
            self.runner.leave(peer)
            if peer.poster and not self.runner.deleted:
                with suppress(StoreUnavailableError):
                    await poster.release(log.store, log.table, peer.socket.id.hex)

    async def _answer(self, request: Any) -> None:
        try:
            if isinstance(request, Command):
                started = time.perf_counter()
                counts["commands"] += 1
                await self._command(request)
                counts["command_seconds"] += time.perf_counter() - started
                return
            counts["queries"] += 1
            if (seat := self.runner.seat_of(self.peer.key)) is None:
                raise RefusedError("revoked", "This link has been revoked.")
            check_role(seat, request.role)
            with self.allowance.metered() as meter:
                result = await Asker(self.runner, self.peer, self.allowance, meter).answer(request)
            self.allowance.charge(sent=self.peer.reply(request.id, result))
            # Some answers wait for nothing, and a run of them would keep other tables waiting.
            await asyncio.sleep(0)
        except NoSuchTableError:
            self.runner.close_deleted()

    async def _command(self, command: Command) -> None:
        runner, peer, allowance, token = self.runner, self.peer, self.allowance, ""
        given: dict[str, Any] = {}
        if isinstance(command, IssuesLink):
            issue = tokens.new_code if isinstance(command, PairCode) else tokens.new_token
            token = issue(runner.log.table)
            given["token_hash"] = tokens.hashed(token)
        elif isinstance(command, Admit):
            secret = runner.log.secret
            given["token_hash"] = tokens.hash_in_request(secret, command.request, command.account)
        elif isinstance(command, ImportShop):
            given["listings"] = peer.listings

        # A command that was already played is owed its event, whatever the seat has left.
        full = allowance.log_refusal()
        if full and not await runner.log.has_played(peer.seat, command):
            raise RefusedError(full.code, full.message)
        result = await runner.execute(peer.seat, command, key=peer.key, **given)
        if runner.log.spent > 0.001:
            allowance.charge(runner.log.spent)
        if isinstance(result, Refusal):
            peer.refuse(command.id, await self._with_new_quote(result, command))
        elif isinstance(result, Repeat):
            frame = framed(events_message(runner.cursor, told(result.event, peer.seat)[1]))
            peer.send_backlog(frame)
            allowance.charge(sent=len(frame))
        else:
            allowance.charge_log(peer.seat, runner.log.written)
            if token:
                self._send_link(command, result.created or "", token)

    def _send_link(self, command: Command, seat_id: str, token: str) -> None:
        seat = self.runner.log.state.all(Seat)[seat_id]
        code = isinstance(command, PairCode)
        url = "" if code else seat_link(self.hub.address.current, seat, token)
        self.peer.reply(command.id, Link(seat.id, token, url))

    async def _with_new_quote(self, refusal: Refusal, command: Command) -> Refusal:
        """It is worked out after the command's turn, so the table does not wait for it."""
        if refusal.code != "price_changed" or getattr(command, "quoted", None) is None:
            return refusal
        with self.allowance.metered() as meter:
            asker = Asker(self.runner, self.peer, self.allowance, meter)
            odds = await asker.odds(replace(command, quoted=None))
        return refusal if isinstance(odds, Refusal) else replace(refusal, quote=odds)
