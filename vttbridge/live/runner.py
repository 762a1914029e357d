"""A live table. It takes one command at a time, and sends out events in the log's order."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from websockets import CloseCode

from vttbridge.live import tasks
from vttbridge.live.access_record import BEFORE_THE_SEAT, DELETED, saved_history
from vttbridge.live.frames import (
    SNAPSHOT_OWED,
    all_framed,
    cursor_at,
    events_messages,
    position_of,
    snapshot_messages,
)
from vttbridge.live.presence import PresenceChannel
from vttbridge.live.replay import missed_events
from vttbridge.live.spectator_feed import SpectatorFeed
from vttbridge.live.subscribers import Subscriber, Subscribers
from vttbridge.live.table_log import GIVE_WAY, NoSuchTableError, Repeat, TableLog
from vttbridge.live.time_slices import CpuTimer, TimeSlices
from vttbridge.live.waiting_room import JOIN_CHANGED, WaitingRoom
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.entities import Key, Overlay, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol import VERSION
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import Close, CueAction, Welcome
from vttbridge.store import Position
from vttbridge.table.steps import Steps, finish

_RESTARTING = "unavailable", "The server is restarting."


class Runner:
    def __init__(
        self,
        log: TableLog,
        slices: TimeSlices,
        address: Callable[[], str],
        count_event: Callable[[], None],
    ) -> None:
        self.log = log
        self.subscribers = Subscribers()
        self.feed = SpectatorFeed(log, self.subscribers)
        self.presence = PresenceChannel(log.store, log.table, self.subscribers)
        self.waiting_room = WaitingRoom(log, self.subscribers)
        self.join_requests: dict[str, asyncio.Event] = {}
        """Sockets that wait to be admitted, by the hash of the token that each would get."""
        self.used_at = time.monotonic()
        self.deleted = False
        self._slices, self.address, self._count_event = slices, address, count_event
        self._lock = asyncio.Lock()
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
        # The same as `_locked`, inlined to spare each roll a timer and a generator.
        async with self._lock:
            if self._stopped:
                raise RefusedError(*_RESTARTING)
            try:
                return await self.log.execute(seat, command, key=key, **given)
            finally:
                if self.subscribers.owed:
                    await (timer := self._new_timer()).run(self._send_snapshots())
                    self.log.spent += timer.spent

    def _new_timer(self) -> CpuTimer:
        return CpuTimer(self._slices)

    @asynccontextmanager
    async def _locked(self, timer: CpuTimer) -> AsyncIterator[None]:
        async with self._lock:
            try:
                yield
            finally:
                if self.subscribers.owed:
                    await timer.run(self._send_snapshots())

    async def sync(self) -> None:
        async with self._locked(self._new_timer()):
            await self.log.sync()

    async def cue(self, action: CueAction, timer: CpuTimer, seat: str | None = None) -> None:
        async with self._locked(timer):
            await self.feed.store_cue(action)
            try:
                await self.presence.cue(action, seat)
            finally:
                await self._sync_feed(timer)

    async def _sync_feed(self, timer: CpuTimer) -> None:
        await self.feed.sync(timer)
        # Before the pause is seen to end, or an overlay would air a character hidden meanwhile.
        await timer.run(self._send_snapshots())
        if self.presence.paused != (paused := self.feed.pauses.current is not None):
            self.presence.paused = paused
            self.presence.update()

    async def state_for(self, seat: Seat) -> State:
        """The table to answer this seat's questions from."""
        if seat.role == "spectator" and self.subscribers.held_at is not None:
            async with self._locked(timer := self._new_timer()):
                await self._sync_feed(timer)
        return self._shown_to(seat)

    def _shown_to(self, seat: Seat) -> State:
        return self.feed.state if seat.role == "spectator" else self.log.state

    @asynccontextmanager
    async def joining(self, key: str) -> AsyncIterator[Seat | None]:
        """Lock the table for `subscribe`. Gives the seat that the key opens, if any."""
        async with self._locked(self._new_timer()):
            await self._sync_feed(self._new_timer())
            if self._stopped or self.deleted:
                raise RefusedError(*_RESTARTING)
            yield self.seat_of(key)

    async def subscribe(self, client: Subscriber, resume: str, timer: CpuTimer) -> int:
        """Bring a client up to date and keep it so. Returns the bytes sent."""
        frames = all_framed(await self._opening_messages(client.seat, resume, timer))
        client.send_backlog(frames)
        self.subscribers.add(client)
        self.presence.update(newcomer=client)
        if client.seat.role == "gm":
            self.waiting_room.greet(client)
        return len(frames)

    async def _opening_messages(self, seat: Seat, resume: str, timer: CpuTimer) -> list[bytes]:
        state = self._shown_to(seat)
        head = Position(state.seq, state.event_id)
        missed = await missed_events(self.log, seat, position_of(resume), head, timer)
        if missed is None:
            return await timer.run(self._snapshot_for(seat))
        owed = resume.endswith(SNAPSHOT_OWED) or (seat.role == "spectator" and self.feed.edited)
        messages = [encode(self._welcome(seat, resume)), *events_messages(missed, owed)]
        if owed or any(event.access for event, _ in missed):
            messages += await timer.run(self._snapshot_for(seat))
        return messages

    def retire_if_idle(self, seconds: float) -> bool:
        """True if it can be unloaded. It then takes no clients, since it gets no more changes."""
        asking = self.join_requests or self.waiting_room.sockets
        in_use = self.subscribers.seats or asking or self._lock.locked()
        if self.deleted or (not in_use and time.monotonic() - self.used_at > seconds):
            self._stopped = True
        return self._stopped

    def leave(self, client: Subscriber) -> None:
        self.subscribers.discard(client)
        self.presence.update()
        self.used_at = time.monotonic()

    def _welcome(self, seat: Seat, cursor: str) -> Welcome[Any]:
        head, system = self._shown_to(seat).seq, self.log.codec.system.id
        stored = self.log.state.all(Overlay).get(seat.id)
        table, options = self.log.table, stored.options if stored else None
        return Welcome(VERSION, cursor, head, table, system, seat, self.address(), overlay=options)

    def _snapshot_for(self, seat: Seat) -> Steps[list[bytes]]:
        state = self._shown_to(seat)
        return snapshot_messages(self._welcome(seat, cursor_at(state.seq, state.event_id)), state)

    def _send_snapshots(self) -> Steps[None]:
        owed, self.subscribers.owed = self.subscribers.owed, set()
        for clients in [clients & owed for clients in self.subscribers.seats.values()]:
            if clients and (seat := self.seat_of(next(iter(clients)).key)):
                frames = all_framed((yield from self._snapshot_for(seat)))
                for client in clients:
                    client.send_backlog(frames)
                    yield

    def _on_event(self, event: Event[Any]) -> None:
        self._count_event()
        self.subscribers.broadcast(event)
        self.feed.follow(event)
        if event.type == "set_overlay":
            self.subscribers.send_settings(event)
        if event.patches and any(patch.kind == Key.kind for patch in event.patches):
            # A GM who replaces their own link must first get the reply that holds the new one.
            asyncio.get_running_loop().call_soon(self._close_revoked, self._remove_revoked())
            for key, admitted in self.join_requests.items():
                if self.seat_of(key):
                    admitted.set()
        if snapshot := self.log.due_snapshot():
            tasks.spawn(self.log.store.save_snapshot(self.log.table, *snapshot))

    def _on_replaced(self) -> None:
        self.subscribers.flush()
        if revoked := self._remove_revoked():
            tasks.spawn(self._close_after_restore(revoked))
        self.feed.log_replaced()
        self.subscribers.owed = set(self.subscribers)
        if self.subscribers.held_at is not None:
            self.subscribers.owed -= self.subscribers.spectators
            self.log_changed()
        # At once, since no event of the new log makes sense without it.
        finish(self._send_snapshots())

    def _remove_revoked(self) -> list[Subscriber]:
        revoked = [client for client in self.subscribers if self.seat_of(client.key) is None]
        for client in revoked:
            self.subscribers.discard(client)
        return revoked

    @staticmethod
    def _close_revoked(clients: list[Subscriber]) -> None:
        for client in clients:
            client.refuse_and_close(Close.REVOKED, "revoked", "This link has been revoked.")

    async def _close_after_restore(self, clients: list[Subscriber]) -> None:
        try:
            history = await saved_history(self.log.store, self.log.table)
            for client in [client for client in clients if history.lost_to_a_restore(client.key)]:
                clients.remove(client)
                client.refuse_and_close(Close.REVOKED, "revoked", BEFORE_THE_SEAT)
        finally:
            self._close_revoked(clients)

    def log_changed(self) -> None:
        if not self._checking:
            self._checking = True
            tasks.spawn(self._check())

    def signalled(self, data: bytes) -> None:
        if data == GIVE_WAY:
            self.log.give_way = True
        elif data == JOIN_CHANGED:
            self.waiting_room.check()
        elif self.presence.receive(data) in ("pause", "resume"):
            self.feed.hold()
            self.log_changed()

    async def _check(self) -> None:
        async with self._locked(timer := self._new_timer()):
            self._checking = False
            try:
                if self.subscribers.seats and self.feed.due:
                    await self._sync_feed(timer)
                else:
                    await self.log.sync()
            except NoSuchTableError:
                self.close_deleted()

    def close_deleted(self) -> None:
        self.deleted = True
        for client in self.subscribers:
            client.refuse_and_close(Close.TABLE_DELETED, DELETED.code, DELETED.message)

    async def stop(self) -> None:
        """Finish the commands in progress, then close every socket so that it reconnects."""
        async with self._lock:
            self._stopped = True
        self.subscribers.flush()
        for client in self.subscribers:
            client.close(CloseCode.SERVICE_RESTART, "restarting")
