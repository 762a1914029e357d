"""A seated socket: its commands and queries."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from time import perf_counter
from typing import Any

from msgspec.structs import replace

from vttbridge.admin import tokens
from vttbridge.admin.addresses import seat_link
from vttbridge.live import chat_lease
from vttbridge.live.access_record import DELETED
from vttbridge.live.frames import encoded_view, events_message, framed
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import NoSuchTableError, Repeat
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.entities import Seat
from vttbridge.model.events import Event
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

    def _answer(self, request: Any) -> Awaitable[object]:
        return _handler_of(request.__class__)(self, request)

    async def _query(self, query: Any) -> None:
        counts["queries"] += 1
        if (seat := self.runner.seat_of(self.client.key)) is None:
            raise RefusedError("revoked", "This link has been revoked.")
        check_role(seat, query.role)
        try:
            with self.budget.timed() as timer:
                handler = QueryHandler(self.runner, self.client, self.budget, timer)
                result = await handler.answer(query)
        except NoSuchTableError:
            self.runner.close_deleted()
        else:
            self.budget.charge(sent=self.client.reply(query.id, result))

    async def _play(self, command: Command, **given: Any) -> Event[Any] | Repeat | Refusal:
        """Its sender has had the answer by the time that this returns it."""
        runner, client, budget, started = self.runner, self.client, self.budget, perf_counter()
        counts["commands"] += 1
        # A repeated command gets its stored event even if the log budget is used up.
        full = budget.log_refusal()
        if full and not await runner.log.has_played(client.seat, command):
            raise RefusedError(full.code, full.message)
        try:
            result = await runner.execute(client.seat, command, key=client.key, **given)
        except NoSuchTableError:
            runner.close_deleted()
            return DELETED
        if runner.log.spent > 0.001:
            budget.charge(runner.log.spent)
        if isinstance(result, Event):
            budget.charge_log(client.seat, runner.log.written)
        elif isinstance(result, Refusal):
            client.refuse(command.id, await self._with_new_quote(result, command))
        else:
            seen = encoded_view(result.event, client.seat)[1]
            client.send_backlog(frame := framed(events_message(runner.cursor, seen)))
            budget.charge(sent=len(frame))
        counts["command_seconds"] += perf_counter() - started
        return result

    async def _issue_link(self, command: IssuesLink) -> None:
        log, is_code = self.runner.log, isinstance(command, PairCode)
        token = (tokens.new_code if is_code else tokens.new_token)(log.table)
        if isinstance(event := await self._play(command, token_hash=tokens.hashed(token)), Event):
            seat = log.state.all(Seat)[event.created or ""]
            url = "" if is_code else seat_link(self.services.address.current, seat, token)
            self.client.reply(command.id, Link(seat.id, token, url))

    async def _admit(self, admit: Admit) -> None:
        """The token's hash is empty unless the request is a live one."""
        if admit.account:
            key = tokens.hash_in_request(self.runner.log.secret, admit.request, admit.account)
            await self._play(admit, token_hash=key)
            return
        room = self.runner.waiting_room
        await room.sync()
        key = room.state.key_of(admit.request)
        if isinstance(await self._play(admit, token_hash=key), Event):
            # The event has answered the command, whatever becomes of this.
            with suppress(StoreUnavailableError):
                await room.edit(lambda state: state.guests.pop(key, None))

    async def _import_shop(self, command: ImportShop) -> None:
        if file := self.client.previewed:
            await self._play(command, listings=file.listings, coverage=file.coverage)
        else:
            await self._play(command)

    async def _set_look(self, command: SetLook) -> None:
        if command.portrait == "uploaded":
            await self._play(command, portrait=await uploaded_portrait(self.client, self.budget))
        else:
            await self._play(command)

    async def _draw_dice(self, command: DrawDice) -> None:
        if not isinstance(result := await self._play(command), Refusal):
            event = result.event if isinstance(result, Repeat) else result
            faces = [die.face for roll in event.rolls or () for die in roll.dice]
            self.client.reply(command.id, Drawn(event.created or "", faces))

    async def _with_new_quote(self, refusal: Refusal, command: Command) -> Refusal:
        """Add today's odds to `price_changed`. The table is not locked meanwhile."""
        if refusal.code != "price_changed" or getattr(command, "quoted", None) is None:
            return refusal
        with self.budget.timed() as timer:
            queries = QueryHandler(self.runner, self.client, self.budget, timer)
            odds = await queries.odds(replace(command, quoted=None))
        return refusal if isinstance(odds, Refusal) else replace(refusal, quote=odds)


_Handler = Callable[[SeatSession, Any], Awaitable[object]]
_HANDLERS: dict[type, _Handler] = {
    IssuesLink: SeatSession._issue_link,
    Admit: SeatSession._admit,
    ImportShop: SeatSession._import_shop,
    SetLook: SeatSession._set_look,
    DrawDice: SeatSession._draw_dice,
    Command: SeatSession._play,
    object: SeatSession._query,
}


@lru_cache(maxsize=256)
def _handler_of(kind: type) -> _Handler:
    return next(_HANDLERS[base] for base in kind.__mro__ if base in _HANDLERS)
