"""A new WebSocket, from its first message until it has a seat or is rejected."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import msgspec
from websockets import CloseCode

from vttbridge.admin import tokens
from vttbridge.admin.hosting import new_command_id
from vttbridge.live.access_record import BEFORE_THE_SEAT, DELETED, saved_history
from vttbridge.live.join_link import BAD_LINK, DECLINED
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import NoSuchTableError
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.concrete import union
from vttbridge.protocol import VERSION
from vttbridge.protocol.codec import FIRST_MESSAGES
from vttbridge.protocol.decoding import reader_of
from vttbridge.protocol.host import HostHello
from vttbridge.protocol.messages import (
    AskToJoin,
    Close,
    Hello,
    JoinByLink,
    JoinRequest,
    Pair,
    Paired,
    Refused,
    Waiting,
)
from vttbridge.server import limits
from vttbridge.server.connection import Connection, ConnectionLostError
from vttbridge.server.metrics import counts
from vttbridge.server.services import Services
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.host_session import HostSession
from vttbridge.server.ws.request_loop import UNAVAILABLE
from vttbridge.server.ws.seat_budget import TOO_FAST, SeatBudget, SeatBudgets
from vttbridge.server.ws.seat_session import SeatSession
from vttbridge.store import StoreUnavailableError
from vttbridge.table.commands.pairing import BAD_CODE, Redeem
from vttbridge.table.commands.seats import HOST

log = logging.getLogger(__name__)

_read = reader_of(union([*FIRST_MESSAGES, HostHello]))
_BYTES_PER_HELLO = 5000
_BAD_TOKEN = Refusal("bad_token", "This link is not valid. Ask for a new one.")
_NOT_ADMITTED = Refusal("not_admitted", "Nobody let you in.")


class _Versioned(msgspec.Struct):
    protocol: int = VERSION


class _RejectedError(Exception):
    def __init__(self, close: int, refusal: Refusal, command: str | None = None) -> None:
        self.close, self.refusal, self.command = close, refusal, command


async def receive(services: Services, budgets: SeatBudgets, socket: Connection) -> None:
    """The handler of every WebSocket."""
    client = ClientSocket(socket)
    try:
        if not services.limits.connections.enter(client.address):
            raise _RejectedError(Close.TOO_MANY, Refusal("too_many", "Too many connections."))
        session = await _Handshake(services, budgets, client).enter()
        await session.run()
    except _RejectedError as rejected:
        client.refuse(rejected.command, rejected.refusal)
        client.close(rejected.close, rejected.refusal.code)
    except RefusedError as refused:
        client.refuse(None, refused.refusal)
        too_many = refused.refusal.code in ("too_many", TOO_FAST.code)
        client.close(Close.TOO_MANY if too_many else Close.UNAVAILABLE, refused.refusal.code)
    except StoreUnavailableError as error:
        services.health.failed(error)
        client.refuse(None, UNAVAILABLE)
        client.close(Close.UNAVAILABLE, UNAVAILABLE.code)
    except ConnectionLostError:
        pass
    except Exception:
        log.exception("A connection failed")
        client.close(CloseCode.INTERNAL_ERROR)
    finally:
        services.limits.connections.leave(client.address)


def _check_version(frame: str) -> None:
    """Before anything else, since another version's hello may have other fields."""
    with suppress(msgspec.DecodeError, RecursionError):
        theirs = msgspec.json.decode(frame, type=_Versioned).protocol
        if theirs != VERSION:
            side = "the vttbridge server" if theirs > VERSION else "this client"
            text = f"The client speaks protocol {theirs} and the server {VERSION}. Update {side}."
            raise _RejectedError(Close.WRONG_PROTOCOL, Refusal("wrong_protocol", text))


class _Handshake:
    __slots__ = ("budgets", "client", "services")

    def __init__(self, services: Services, budgets: SeatBudgets, client: ClientSocket) -> None:
        self.services, self.budgets, self.client = services, budgets, client

    async def enter(self) -> HostSession | SeatSession:
        try:
            while True:
                match first := await self._first_message():
                    case Pair():
                        await self._pair(first)
                    case AskToJoin():
                        await self._ask_to_join(first)
                    case JoinByLink():
                        self.client.send(Paired(await self._join_by_link(first)))
                    case HostHello():
                        return await self._host(first)
                    case _:
                        return await self._seat(first)
        except NoSuchTableError:
            raise self._failed(_BAD_TOKEN) from None

    async def _first_message(self) -> Any:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                frame = await self.client.socket.receive()
        except TimeoutError:
            late = Refusal("no_hello", f"Say hello within {limits.HELLO_SECONDS} seconds.")
            raise _RejectedError(Close.NO_HELLO, late) from None
        if isinstance(frame, bytes):
            binary = Refusal("binary_frame", "Send JSON in text frames.")
            raise _RejectedError(CloseCode.UNSUPPORTED_DATA, binary)
        if not self.services.limits.hellos.take(
            self.client.address, 1 + len(frame) // _BYTES_PER_HELLO
        ):
            raise _RejectedError(Close.TOO_MANY, TOO_FAST)
        _check_version(frame)
        first = _read(frame)
        if isinstance(first, Refused):
            refusal = Refusal(first.code, first.message)
            if first.code == "unknown_type":
                refusal = Refusal("no_hello", "The first message must be hello.")
            raise _RejectedError(Close.BAD_HELLO, refusal, first.command)
        return first

    def _failed(self, refusal: Refusal, close: Close = Close.BAD_TOKEN) -> _RejectedError:
        counts["failed_hellos"] += 1
        if self.services.limits.failed_hellos.take(self.client.address):
            return _RejectedError(close, refusal)
        return _RejectedError(Close.TOO_MANY, TOO_FAST)

    async def _runner(self, table: str) -> Runner:
        # Good tokens still open a live table: players may share an address with an attacker.
        if table in self.services.runners or self.services.limits.failed_hellos.allows(
            self.client.address
        ):
            return await self.services.runner(table)
        raise _RejectedError(Close.TOO_MANY, TOO_FAST)

    async def _seat(self, hello: Hello) -> SeatSession:
        table, self.client.key = tokens.table_of(hello.token), tokens.hashed(hello.token)
        try:
            runner = await self._runner(table)
        except NoSuchTableError:
            if (await saved_history(self.services.store, table)).was_live(self.client.key):
                raise self._failed(DELETED, Close.TABLE_DELETED) from None
            raise
        if (budget := await self._join(runner, hello.resume or "")) is None:
            if (await saved_history(self.services.store, table)).lost_to_a_restore(self.client.key):
                raise self._failed(Refusal(_BAD_TOKEN.code, BEFORE_THE_SEAT))
            raise self._failed(_BAD_TOKEN)
        if self.client.seat.role == "spectator":
            # Spectators need no long messages, and one seat of them can have hundreds of sockets.
            self.client.socket.limit_messages(limits.SPECTATOR_FRAME_BYTES)
        return SeatSession(self.services, runner, self.client, budget)

    async def _join(self, runner: Runner, resume: str) -> SeatBudget | None:
        """The seat's budget, or None if the token opens no seat."""
        client, timer = self.client, CpuTimer(self.services.limits.slices)
        async with runner.joining(client.key) as seat:
            if seat is None:
                return None
            client.seat = seat
            budget = self.budgets.of(runner.log.table, client)
            budget.admit_join(seat)
            sent = await runner.subscribe(client, resume, timer)
            budget.add(client, timer.spent, sent)
        return budget

    async def _host(self, hello: HostHello) -> HostSession:
        if (token := await self.services.host_keys.sign_in(hello.token)) is None:
            text = (
                "This host link is used or too old. For a new one, double-click Start vttbridge "
                "again, or restart the server."
            )
            raise self._failed(Refusal("bad_token", text))
        return HostSession(self.services, self.client, token, token_is_new=token != hello.token)

    async def _pair(self, pair: Pair) -> None:
        code = pair.code.strip().lower()
        try:
            runner = await self._runner(tokens.table_of(code))
        except NoSuchTableError:
            raise self._failed(BAD_CODE) from None
        token = tokens.new_token(runner.log.table)
        redeem = Redeem(tokens.hashed(code), id=new_command_id())
        if isinstance(await runner.execute(HOST, redeem, token_hash=tokens.hashed(token)), Refusal):
            raise self._failed(BAD_CODE)
        self.client.send(Paired(token))

    async def _ask_to_join(self, ask: AskToJoin) -> None:
        runner = await self._runner(ask.table)
        allowed = self.services.limits.join_requests.take(self.client.address)
        if not allowed or len(runner.join_requests) >= limits.JOIN_REQUESTS:
            raise _RejectedError(Close.TOO_MANY, TOO_FAST)
        token = tokens.new_token(ask.table)
        key = tokens.hashed(token)
        admitted = runner.join_requests[key] = asyncio.Event()
        request = tokens.join_request(runner.log.secret, key, ask.account)
        self.client.send(JoinRequest(request, tokens.JOIN_SECONDS))
        try:
            await self._wait_for(admitted, tokens.JOIN_SECONDS)
        finally:
            del runner.join_requests[key]
        if not admitted.is_set():
            raise _RejectedError(Close.NO_HELLO, _NOT_ADMITTED)
        self.client.send(Paired(token))

    async def _join_by_link(self, ask: JoinByLink) -> str:
        """Gives the token, which is the request's ticket once the GM has admitted it."""
        try:
            runner = await self._runner(tokens.table_of(ask.code))
        except NoSuchTableError:
            raise self._failed(BAD_LINK) from None
        if ask.ticket and await _opens_a_seat(runner, ask.ticket):
            return ask.ticket
        ticket = await self._request_a_seat(runner, ask)
        room, key, answered = runner.waiting_room, tokens.hashed(ticket), asyncio.Event()
        if key in room.state.waiting():
            self.client.send(Waiting(ticket, room.state.guests[key].number, limits.WAITING_SECONDS))
            room.sockets[answered] = key
            try:
                await self._wait_for(answered, limits.WAITING_SECONDS)
            finally:
                del room.sockets[answered]
        if await _opens_a_seat(runner, ticket):
            return ticket
        if not room.state.opens_with(ask.code):
            raise _RejectedError(Close.BAD_TOKEN, BAD_LINK)
        if key in room.state.guests and room.state.guests[key].declined:
            raise _RejectedError(Close.BAD_TOKEN, DECLINED)
        raise _RejectedError(Close.NO_HELLO, _NOT_ADMITTED)

    async def _request_a_seat(self, runner: Runner, ask: JoinByLink) -> str:
        """Gives the request's ticket."""
        if not self.services.limits.join_requests.take(self.client.address):
            raise _RejectedError(Close.TOO_MANY, TOO_FAST)
        new = tokens.new_token(runner.log.table)
        earlier, fresh = tokens.hashed(ask.ticket), tokens.hashed(new)
        origin = tokens.hashed(f"{ask.code} {self.client.address}")[:16]
        key = await runner.waiting_room.edit(
            lambda state: state.ask(ask.code, ask.name, origin, earlier, fresh)
        )
        if isinstance(key, Refusal):
            raise self._failed(key)
        return new if key == fresh else ask.ticket

    async def _wait_for(self, answer: asyncio.Event, seconds: float) -> None:
        """Or until the socket closes."""
        answered = asyncio.create_task(answer.wait())
        try:
            waits: list[asyncio.Future[Any]] = [answered, self.client.socket.lost]
            await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            answered.cancel()


async def _opens_a_seat(runner: Runner, token: str) -> bool:
    # The GM may have answered through another process.
    await runner.sync()
    return runner.seat_of(tokens.hashed(token)) is not None
