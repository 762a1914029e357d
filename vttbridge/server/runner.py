"""A live table: one command at a time, and everyone told in the log's order."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from websockets import CloseCode

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.entities import Key, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol import VERSION
from vttbridge.protocol.dialect import encode
from vttbridge.protocol.messages import Close, CueAction, Welcome
from vttbridge.server import tasks
from vttbridge.server.access_record import BEFORE_THE_SEAT, DELETED, saved_history
from vttbridge.server.frames import (
    SNAPSHOT_OWED,
    all_framed,
    cursor_at,
    events_messages,
    position_of,
    snapshot_messages,
)
from vttbridge.server.meter import Meter, Slices
from vttbridge.server.presence import Grapevine
from vttbridge.server.replay import missed_events
from vttbridge.server.room import Room, Subscriber
from vttbridge.server.stream import Stream
from vttbridge.server.table_log import GIVE_WAY, NoSuchTableError, Repeat, TableLog
from vttbridge.store import Position
from vttbridge.table.steps import Steps, finish

_RESTARTING = "unavailable", "The server is restarting."


class Runner:
    def __init__(
        self,
        log: TableLog,
        slices: Slices,
        address: Callable[[], str],
        count_event: Callable[[], None],
    ) -> None:
        self.log = log
        self.room = Room()
        self.stream = Stream(log, self.room)
        self.grapevine = Grapevine(log.store, log.table, self.room)
        self.knocks: dict[str, asyncio.Event] = {}
        """Sockets that wait to be admitted, by the hash of the token that each would get."""
        self.used_at = time.monotonic()
        self.deleted = False
        self._slices, self._address, self._count_event = slices, address, count_event
        self._turn = asyncio.Lock()
        self._checking = self._stopped = False
        log.on_event, log.on_replaced = self._on_event, self._on_replaced

    @property
    def cursor(self) -> str:
        return cursor_at(*self.log.position)

    def seat_of(self, key: str) -> Seat | None:
        found = self.log.state.all(Key).get(key)
        return self.log.state.all(Seat)[found.seat] if found and found.expires is None else None

    async def execute(
        self, seat: Seat, command: Command, *, key: str | None = None, **given: Any
    ) -> Event[Any] | Repeat | Refusal:
        # As `_taking_turn`, which would cost every roll a meter and a generator.
        async with self._turn:
            if self._stopped:
                raise RefusedError(*_RESTARTING)
            try:
                return await self.log.execute(seat, command, key=key, **given)
            finally:
                if self.room.owed:
                    await (meter := self._meter()).run(self._send_snapshots())
                    self.log.spent += meter.spent

    def _meter(self) -> Meter:
        return Meter(self._slices)

    @asynccontextmanager
    async def _taking_turn(self, meter: Meter) -> AsyncIterator[None]:
        async with self._turn:
            try:
                yield
            finally:
                if self.room.owed:
                    await meter.run(self._send_snapshots())

    async def sync(self) -> None:
        async with self._taking_turn(self._meter()):
            await self.log.sync()

    async def cue(self, action: CueAction, meter: Meter) -> None:
        async with self._taking_turn(meter):
            await self.stream.store_cue(action)
            try:
                await self.grapevine.cue(action)
            finally:
                await self._sync_stream(meter)

    async def _sync_stream(self, meter: Meter) -> None:
        await self.stream.sync(meter)
        if self.grapevine.paused != (paused := self.stream.pauses.current is not None):
            self.grapevine.paused = paused
            self.grapevine.update()

    async def state_for(self, seat: Seat) -> State:
        """The table to answer this seat's questions from."""
        if seat.role == "spectator" and self.room.held_at is not None:
            async with self._taking_turn(meter := self._meter()):
                await self._sync_stream(meter)
        return self._shown_to(seat)

    def _shown_to(self, seat: Seat) -> State:
        return self.stream.state if seat.role == "spectator" else self.log.state

    @asynccontextmanager
    async def joining(self, key: str) -> AsyncIterator[Seat | None]:
        """Take the table's turn, to `subscribe` in. Gives the seat that the key opens, if any."""
        async with self._taking_turn(self._meter()):
            await self._sync_stream(self._meter())
            if self._stopped or self.deleted:
                raise RefusedError(*_RESTARTING)
            yield self.seat_of(key)

    async def subscribe(self, peer: Subscriber, resume: str, meter: Meter) -> int:
        """Bring a peer up to date, and send it every event from now on. The bytes that it took."""
        frames = all_framed(await self._greeting(peer.seat, resume, meter))
        peer.send_backlog(frames)
        self.room.add(peer)
        if not self.grapevine.update():
            peer.send(self.grapevine.present)
        return len(frames)

    async def _greeting(self, seat: Seat, resume: str, meter: Meter) -> list[bytes]:
        state = self._shown_to(seat)
        head = Position(state.seq, state.event_id)
        missed = await missed_events(self.log, seat, position_of(resume), head, meter)
        if missed is None:
            return await meter.run(self._snapshot_for(seat))
        owed = resume.endswith(SNAPSHOT_OWED) or (seat.role == "spectator" and self.stream.edited)
        messages = [encode(self._welcome(seat, resume)), *events_messages(missed, owed)]
        if owed or any(event.access for event, _ in missed):
            messages += await meter.run(self._snapshot_for(seat))
        return messages

    def retire_if_idle(self, seconds: float) -> bool:
        """Once true, it seats nobody, for it will hear of no more changes."""
        in_use = self.room.seats or self.knocks or self._turn.locked()
        if self.deleted or (not in_use and time.monotonic() - self.used_at > seconds):
            self._stopped = True
        return self._stopped

    def leave(self, peer: Subscriber) -> None:
        self.room.discard(peer)
        self.grapevine.update()
        self.used_at = time.monotonic()

    def _welcome(self, seat: Seat, cursor: str) -> Welcome[Any]:
        head, system = self._shown_to(seat).seq, self.log.dialect.system.id
        return Welcome(VERSION, cursor, head, self.log.table, system, seat, self._address())

    def _snapshot_for(self, seat: Seat) -> Steps[list[bytes]]:
        state = self._shown_to(seat)
        return snapshot_messages(self._welcome(seat, cursor_at(state.seq, state.event_id)), state)

    def _send_snapshots(self) -> Steps[None]:
        owed, self.room.owed = self.room.owed, set()
        for peers in [peers & owed for peers in self.room.seats.values()]:
            if peers and (seat := self.seat_of(next(iter(peers)).key)):
                frames = all_framed((yield from self._snapshot_for(seat)))
                for peer in peers:
                    peer.send_backlog(frames)
                    yield

    def _on_event(self, event: Event[Any]) -> None:
        self._count_event()
        self.room.tell(event)
        self.stream.follow(event)
        if event.patches and any(patch.kind == Key.kind for patch in event.patches):
            # A GM who replaces their own link must first get the reply that holds the new one.
            asyncio.get_running_loop().call_soon(self._close_revoked, self._remove_revoked())
            for key, admitted in self.knocks.items():
                if self.seat_of(key):
                    admitted.set()
        if snapshot := self.log.due_snapshot():
            tasks.spawn(self.log.store.save_snapshot(self.log.table, *snapshot))

    def _on_replaced(self) -> None:
        self.room.flush()
        if shut_out := self._remove_revoked():
            tasks.spawn(self._close_after_restore(shut_out))
        self.stream.log_replaced()
        self.room.owed = set(self.room)
        if self.room.held_at is not None:
            self.room.owed -= self.room.spectators
            self.log_changed()
        # At once, since no event of the new log makes sense without it.
        finish(self._send_snapshots())

    def _remove_revoked(self) -> list[Subscriber]:
        revoked = [peer for peer in self.room if self.seat_of(peer.key) is None]
        for peer in revoked:
            self.room.discard(peer)
        return revoked

    @staticmethod
    def _close_revoked(peers: list[Subscriber]) -> None:
        for peer in peers:
            peer.dismiss(Close.REVOKED, "revoked", "This link has been revoked.")

    async def _close_after_restore(self, peers: list[Subscriber]) -> None:
        try:
            history = await saved_history(self.log.store, self.log.table)
            for peer in [peer for peer in peers if history.lost_to_a_restore(peer.key)]:
                peers.remove(peer)
                peer.dismiss(Close.REVOKED, "revoked", BEFORE_THE_SEAT)
        finally:
            self._close_revoked(peers)

    def log_changed(self) -> None:
        if not self._checking:
            self._checking = True
            tasks.spawn(self._check())

    def signalled(self, data: bytes) -> None:
        if data == GIVE_WAY:
            self.log.give_way = True
        elif self.grapevine.heard(data) in ("pause", "resume"):
            self.stream.hold()
            self.log_changed()

    async def _check(self) -> None:
        async with self._taking_turn(meter := self._meter()):
            self._checking = False
            try:
                if self.room.seats and self.stream.due:
                    await self._sync_stream(meter)
                else:
                    await self.log.sync()
            except NoSuchTableError:
                self.close_deleted()

    def close_deleted(self) -> None:
        self.deleted = True
        for peer in self.room:
            peer.dismiss(Close.TABLE_DELETED, DELETED.code, DELETED.message)

    async def stop(self) -> None:
        """Finish the commands in flight, and then send everyone away to reconnect."""
        async with self._turn:
            self._stopped = True
        self.room.flush()
        for peer in self.room:
            peer.close(CloseCode.SERVICE_RESTART, "restarting")
