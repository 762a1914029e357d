"""A seated socket: its commands and queries."""

import time
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from vttbridge.admin import tokens
from vttbridge.admin.addresses import seat_link
from vttbridge.live import chat_lease
from vttbridge.live.frames import encoded_view, events_message, framed
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import NoSuchTableError, Repeat
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.entities import Seat
from vttbridge.protocol.messages import Drawn, Link
from vttbridge.server.metrics import counts
from vttbridge.server.services import Services
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.queries import QueryHandler
from vttbridge.server.ws.request_loop import serve_requests
from vttbridge.server.ws.seat_budget import SeatBudget
from vttbridge.server.ws.uploaded_portrait import uploaded_portrait
from vttbridge.store import StoreUnavailableError
from vttbridge.table.commands.draws import DrawDice
from vttbridge.table.commands.looks import SetLook
from vttbridge.table.commands.pairing import Admit, PairCode
from vttbridge.table.commands.seats import IssuesLink
from vttbridge.table.commands.shops import ImportShop
from vttbridge.table.playing import check_role


class SeatSession:
    __slots__ = ("budget", "client", "runner", "services")

    def __init__(
        self, services: Services, runner: Runner, client: ClientSocket, budget: SeatBudget
    ) -> None:
        self.services, self.runner, self.client, self.budget = services, runner, client, budget

    async def run(self) -> None:
        log, client = self.runner.log, self.client
        budget = self.budget if self.services.limits.enforced else None
        try:
            await serve_requests(self.services, client, self._read, self._answer, budget)
        finally:
            self.budget.clients.remove(client)
            self.runner.leave(client)
            if client.claimed_lease and not self.runner.deleted:
                with suppress(StoreUnavailableError):
                    await chat_lease.release(log.store, log.table, client.socket.id)

    def _read(self, frame: str | bytes) -> Any:
        """With today's codec, since the GM can edit the game."""
        return self.runner.log.codec.read(frame)

    async def _answer(self, request: Any) -> None:
        try:
            if isinstance(request, Command):
                started = time.perf_counter()
                counts["commands"] += 1
                await self._command(request)
                counts["command_seconds"] += time.perf_counter() - started
                return
            counts["queries"] += 1
            if (seat := self.runner.seat_of(self.client.key)) is None:
                raise RefusedError("revoked", "This link has been revoked.")
            check_role(seat, request.role)
            with self.budget.timed() as timer:
                result = await QueryHandler(self.runner, self.client, self.budget, timer).answer(
                    request
                )
            self.budget.charge(sent=self.client.reply(request.id, result))
        except NoSuchTableError:
            self.runner.close_deleted()

    async def _command(self, command: Command) -> None:
        runner, client, budget, token = self.runner, self.client, self.budget, ""
        given: dict[str, Any] = {}
        if isinstance(command, IssuesLink):
            issue = tokens.new_code if isinstance(command, PairCode) else tokens.new_token
            token = issue(runner.log.table)
            given["token_hash"] = tokens.hashed(token)
        elif isinstance(command, Admit):
            given["token_hash"] = await self._hash_to_admit(command)
        elif isinstance(command, ImportShop) and (file := client.previewed):
            given |= {"listings": file.listings, "coverage": file.coverage}
        elif isinstance(command, SetLook) and command.portrait == "uploaded":
            given["portrait"] = await uploaded_portrait(client, budget)

        # A repeated command gets its stored event even if the log budget is used up.
        full = budget.log_refusal()
        if full and not await runner.log.has_played(client.seat, command):
            raise RefusedError(full.code, full.message)
        result = await runner.execute(client.seat, command, key=client.key, **given)
        if runner.log.spent > 0.001:
            budget.charge(runner.log.spent)
        if isinstance(result, Refusal):
            client.refuse(command.id, await self._with_new_quote(result, command))
        elif isinstance(result, Repeat):
            frame = framed(
                events_message(runner.cursor, encoded_view(result.event, client.seat)[1])
            )
            client.send_backlog(frame)
            budget.charge(sent=len(frame))
        else:
            budget.charge_log(client.seat, runner.log.written)
            if token:
                self._send_link(command, result.created or "", token)
            elif isinstance(command, Admit) and not command.account:
                # The event has answered the command, whatever becomes of this.
                with suppress(StoreUnavailableError):
                    key = given["token_hash"]
                    await runner.waiting_room.edit(lambda state: state.guests.pop(key, None))
        if isinstance(command, DrawDice) and not isinstance(result, Refusal):
            event = result.event if isinstance(result, Repeat) else result
            faces = [die.face for roll in event.rolls or () for die in roll.dice]
            client.reply(command.id, Drawn(event.created or "", faces))

    async def _hash_to_admit(self, admit: Admit) -> str:
        """Empty unless the request is a live one."""
        if admit.account:
            return tokens.hash_in_request(self.runner.log.secret, admit.request, admit.account)
        await self.runner.waiting_room.sync()
        return self.runner.waiting_room.state.key_of(admit.request)

    def _send_link(self, command: Command, seat_id: str, token: str) -> None:
        seat = self.runner.log.state.all(Seat)[seat_id]
        code = isinstance(command, PairCode)
        url = "" if code else seat_link(self.services.address.current, seat, token)
        self.client.reply(command.id, Link(seat.id, token, url))

    async def _with_new_quote(self, refusal: Refusal, command: Command) -> Refusal:
        """Add today's odds to `price_changed`. The table is not locked meanwhile."""
        if refusal.code != "price_changed" or getattr(command, "quoted", None) is None:
            return refusal
        with self.budget.timed() as timer:
            queries = QueryHandler(self.runner, self.client, self.budget, timer)
            odds = await queries.odds(replace(command, quoted=None))
        return refusal if isinstance(odds, Refusal) else replace(refusal, quote=odds)
