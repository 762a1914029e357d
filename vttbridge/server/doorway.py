"""A new socket, up to the moment when it is seated or sent away."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import msgspec
from websockets import CloseCode, ConnectionClosed
from websockets.asyncio.server import ServerConnection

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.protocol import VERSION
from vttbridge.protocol.decoding import Reader
from vttbridge.protocol.dialect import OPENERS
from vttbridge.protocol.host import HostHello
from vttbridge.protocol.messages import AskToJoin, Close, Hello, JoinRequest, Pair, Paired, Refused
from vttbridge.protocol.mirror import union
from vttbridge.server import limits, tokens
from vttbridge.server.access_record import BEFORE_THE_SEAT, DELETED, saved_history
from vttbridge.server.allowance import TOO_FAST, Allowance, Allowances
from vttbridge.server.conversation import UNAVAILABLE
from vttbridge.server.host_session import HostSession
from vttbridge.server.hosting import new_command_id
from vttbridge.server.hub import Hub
from vttbridge.server.meter import Meter
from vttbridge.server.metrics import counts
from vttbridge.server.peer import Peer
from vttbridge.server.runner import Runner
from vttbridge.server.seat_session import SeatSession
from vttbridge.server.table_log import NoSuchTableError
from vttbridge.store import StoreUnavailableError
from vttbridge.table.commands.pairing import BAD_CODE, Redeem
from vttbridge.table.commands.seats import HOST

log = logging.getLogger(__name__)

_read = Reader(union([*OPENERS, HostHello]))
_BYTES_PER_HELLO = 5000
_BAD_TOKEN = Refusal("bad_token", "This link is not valid. Ask for a new one.")


class _Versioned(msgspec.Struct):
    protocol: int = VERSION


class _TurnedAwayError(Exception):
    def __init__(self, close: int, refusal: Refusal, command: str | None = None) -> None:
        self.close, self.refusal, self.command = close, refusal, command


async def receive(hub: Hub, allowances: Allowances, socket: ServerConnection) -> None:
    """The handler of every WebSocket."""
    peer = Peer(socket, hub.limits.client_of(socket))
    try:
        if not hub.limits.connections.enter(peer.address):
            raise _TurnedAwayError(Close.TOO_MANY, Refusal("too_many", "Too many connections."))
        await _Doorway(hub, allowances, peer).enter()
    except _TurnedAwayError as away:
        peer.refuse(away.command, away.refusal)
        await peer.hang_up(away.close, away.refusal.code)
    except RefusedError as refused:
        peer.refuse(None, refused.refusal)
        crowded = refused.refusal.code in ("too_many", TOO_FAST.code)
        await peer.hang_up(Close.TOO_MANY if crowded else Close.UNAVAILABLE, refused.refusal.code)
    except StoreUnavailableError as error:
        hub.health.failed(error)
        peer.refuse(None, UNAVAILABLE)
        await peer.hang_up(Close.UNAVAILABLE, UNAVAILABLE.code)
    except ConnectionClosed:
        pass
    except Exception:
        log.exception("A connection failed")
        await peer.hang_up(CloseCode.INTERNAL_ERROR)
    finally:
        hub.limits.connections.leave(peer.address)


def _check_version(frame: str) -> None:
    """Before anything else, since another version's hello may have other fields."""
    with suppress(msgspec.DecodeError, RecursionError):
        theirs = msgspec.json.decode(frame, type=_Versioned).protocol
        if theirs != VERSION:
            side = "the vttbridge server" if theirs > VERSION else "this client"
            text = f"The client speaks protocol {theirs} and the server {VERSION}. Update {side}."
            raise _TurnedAwayError(Close.WRONG_PROTOCOL, Refusal("wrong_protocol", text))


class _Doorway:
    __slots__ = ("allowances", "hub", "peer")

    def __init__(self, hub: Hub, allowances: Allowances, peer: Peer) -> None:
        self.hub, self.allowances, self.peer = hub, allowances, peer

    async def enter(self) -> None:
        try:
            while True:
                match opener := await self._opener():
                    case Pair():
                        await self._pair(opener)
                    case AskToJoin():
                        await self._knock(opener)
                    case HostHello():
                        return await self._host(opener)
                    case _:
                        return await (await self._seat(opener)).run()
        except NoSuchTableError:
            raise self._failed(_BAD_TOKEN) from None

    async def _opener(self) -> Any:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                frame = await self.peer.socket.recv()
        except TimeoutError:
            late = Refusal("no_hello", f"Say hello within {limits.HELLO_SECONDS} seconds.")
            raise _TurnedAwayError(Close.NO_HELLO, late) from None
        if isinstance(frame, bytes):
            binary = Refusal("binary_frame", "Send JSON in text frames.")
            raise _TurnedAwayError(CloseCode.UNSUPPORTED_DATA, binary)
        if not self.hub.limits.hellos.take(self.peer.address, 1 + len(frame) // _BYTES_PER_HELLO):
            raise _TurnedAwayError(Close.TOO_MANY, TOO_FAST)
        _check_version(frame)
        opener = _read(frame)
        if isinstance(opener, Refused):
            refusal = Refusal(opener.code, opener.message)
            if opener.code == "unknown_type":
                refusal = Refusal("no_hello", "The first message must be hello.")
            raise _TurnedAwayError(Close.BAD_HELLO, refusal, opener.command)
        return opener

    def _failed(self, refusal: Refusal, close: Close = Close.BAD_TOKEN) -> _TurnedAwayError:
        counts["failed_hellos"] += 1
        if self.hub.limits.failed_hellos.take(self.peer.address):
            return _TurnedAwayError(close, refusal)
        return _TurnedAwayError(Close.TOO_MANY, TOO_FAST)

    async def _runner(self, table: str) -> Runner:
        # A live table stays open to good tokens, since friends may share an address with a pest.
        if table in self.hub.runners or self.hub.limits.failed_hellos.allows(self.peer.address):
            return await self.hub.runner(table)
        raise _TurnedAwayError(Close.TOO_MANY, TOO_FAST)

    async def _seat(self, hello: Hello) -> SeatSession:
        table, self.peer.key = tokens.table_of(hello.token), tokens.hashed(hello.token)
        try:
            runner = await self._runner(table)
        except NoSuchTableError:
            if (await saved_history(self.hub.store, table)).was_live(self.peer.key):
                raise self._failed(DELETED, Close.TABLE_DELETED) from None
            raise
        if (allowance := await self._join(runner, hello.resume or "")) is None:
            if (await saved_history(self.hub.store, table)).lost_to_a_restore(self.peer.key):
                raise self._failed(Refusal(_BAD_TOKEN.code, BEFORE_THE_SEAT))
            raise self._failed(_BAD_TOKEN)
        if self.peer.seat.role == "spectator":
            # They have nothing long to say, and hundreds of sockets to say it on.
            self.peer.socket.protocol.max_message_size = limits.SPECTATOR_FRAME_BYTES
        return SeatSession(self.hub, runner, self.peer, allowance)

    async def _join(self, runner: Runner, resume: str) -> Allowance | None:
        """The seat's allowance, or None if the token opens no seat."""
        peer, meter = self.peer, Meter(self.hub.limits.slices)
        async with runner.joining(peer.key) as seat:
            if seat is None:
                return None
            peer.seat = seat
            allowance = self.allowances.of(runner.log.table, peer)
            allowance.admit_join(seat)
            sent = await runner.subscribe(peer, resume, meter)
            allowance.add(peer, meter.spent, sent)
        return allowance

    async def _host(self, hello: HostHello) -> None:
        if (token := await self.hub.host_keys.sign_in(hello.token)) is None:
            text = "This host link is used or too old. For a new one, run: vttbridge host link"
            raise self._failed(Refusal("bad_token", text))
        await HostSession(self.hub, self.peer, token).run(token_is_new=token != hello.token)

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
        self.peer.send(Paired(token))

    async def _knock(self, ask: AskToJoin) -> None:
        runner = await self._runner(ask.table)
        allowed = self.hub.limits.join_requests.take(self.peer.address)
        if not allowed or len(runner.knocks) >= limits.JOIN_REQUESTS:
            raise _TurnedAwayError(Close.TOO_MANY, TOO_FAST)
        token = tokens.new_token(ask.table)
        key = tokens.hashed(token)
        admitted = runner.knocks[key] = asyncio.Event()
        request = tokens.join_request(runner.log.secret, key, ask.account)
        self.peer.send(JoinRequest(request, tokens.JOIN_SECONDS))
        waits = [
            asyncio.create_task(admitted.wait()),
            asyncio.create_task(self.peer.socket.wait_closed()),
        ]
        try:
            await asyncio.wait(
                waits, timeout=tokens.JOIN_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            del runner.knocks[key]
            for wait in waits:
                wait.cancel()
        if not admitted.is_set():
            raise _TurnedAwayError(Close.NO_HELLO, Refusal("not_admitted", "Nobody let you in."))
        self.peer.send(Paired(token))
