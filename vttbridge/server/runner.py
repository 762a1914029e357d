"""A live table: one command at a time, and everyone told in the log's order."""

import asyncio
import time
from collections.abc import Iterable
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
from vttbridge.server import limits, tasks
from vttbridge.server.addresses import Address
from vttbridge.server.frames import (
    SNAPSHOT_OWED,
    cursor_at,
    events_messages,
    position_of,
    snapshot_messages,
)
from vttbridge.server.metrics import counts
from vttbridge.server.peer import Peer
from vttbridge.server.presence import Grapevine
from vttbridge.server.replay import missed_events
from vttbridge.server.room import Room
from vttbridge.server.stream import Stream
from vttbridge.server.table_log import GIVE_WAY, NoSuchTableError, Repeat, TableLog
from vttbridge.store import Position

_RESTARTING = "unavailable", "The server is restarting."


class Runner:
    def __init__(self, log: TableLog, address: Address, *, metered: bool) -> None:
        self.log = log
        self._metered = metered
        if metered:
            log.clock = time.thread_time
        self.room = Room(self._snapshot)
        self.stream = Stream(log, self.room, self._snapshot)
        self.grapevine = Grapevine(log.store, log.table, self.room)
        self.knocks: dict[str, asyncio.Event] = {}
        """Sockets that wait to be admitted, by the hash of the token that each would get."""
        self.used_at = time.monotonic()
        self.deleted = False
        self._address = address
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
        async with self._turn:
            if self._stopped:
                raise RefusedError(*_RESTARTING)
            return await self.log.execute(seat, command, key=key, **given)

    async def sync(self) -> None:
        async with self._turn:
            await self.log.sync()

    async def cue(self, action: CueAction) -> None:
        async with self._turn:
            await self.stream.store_cue(action)
            try:
                await self.grapevine.cue(action)
            finally:
                await self._sync_stream()

    async def _sync_stream(self) -> None:
        await self.stream.sync()
        if self.grapevine.paused != (paused := self.stream.pauses.current is not None):
            self.grapevine.paused = paused
            self.grapevine.update()

    async def state_for(self, seat: Seat) -> State:
        """The table to answer this seat's questions from."""
        if seat.role == "spectator" and self.room.held_at is not None:
            async with self._turn:
                await self._sync_stream()
        return self._shown_to(seat)

    def _shown_to(self, seat: Seat) -> State:
        return self.stream.state if seat.role == "spectator" else self.log.state

    async def join(self, peer: Peer, resume: str | None) -> int | None:
        """Seat a peer and bring it up to date. The bytes that took, or None for a wrong key."""
        async with self._turn:
            await self._sync_stream()
            if self._stopped or self.deleted:
                raise RefusedError(*_RESTARTING)
            if (seat := self.seat_of(peer.key)) is None:
                return None
            crowded = len(self.room.seats.get(seat.id, ())) >= limits.CONNECTIONS_PER_SEAT
            if crowded and self._metered and seat.role != "spectator":
                raise RefusedError("too_many", "This seat has too many connections.")
            peer.seat = seat
            sent = peer.send_backlog(await self._greeting(seat, resume or ""))
            self.room.add(peer)
        if not self.grapevine.update():
            peer.send(self.grapevine.present)
        return sent

    async def _greeting(self, seat: Seat, resume: str) -> list[bytes]:
        state = self._shown_to(seat)
        head = Position(state.seq, state.event_id)
        missed = await missed_events(self.log, seat, position_of(resume), head)
        if missed is None:
            return self._snapshot_for(seat)
        owed = resume.endswith(SNAPSHOT_OWED) or (seat.role == "spectator" and self.stream.edited)
        messages = [encode(self._welcome(seat, resume)), *events_messages(missed, owed)]
        if owed or any(event.access for event, _ in missed):
            messages += self._snapshot_for(seat)
        return messages

    def retire_if_idle(self, seconds: float) -> bool:
        """Once true, it seats nobody, for it will hear of no more changes."""
        in_use = self.room.seats or self.knocks or self._turn.locked()
        if self.deleted or (not in_use and time.monotonic() - self.used_at > seconds):
            self._stopped = True
        return self._stopped

    def leave(self, peer: Peer) -> None:
        self.room.discard(peer)
        self.grapevine.update()
        self.used_at = time.monotonic()

    def _welcome(self, seat: Seat, cursor: str) -> Welcome[Any]:
        head, system = self._shown_to(seat).seq, self.log.dialect.system.id
        return Welcome(VERSION, cursor, head, self.log.table, system, seat, self._address.current)

    def _snapshot_for(self, seat: Seat) -> list[bytes]:
        state = self._shown_to(seat)
        return snapshot_messages(self._welcome(seat, cursor_at(state.seq, state.event_id)), state)

    def _snapshot(self, peers: Iterable[Peer]) -> None:
        by_seat: dict[str, list[bytes]] = {}
        for peer in peers:
            if (seat := self.seat_of(peer.key)) is not None:
                if seat.id not in by_seat:
                    by_seat[seat.id] = self._snapshot_for(seat)
                peer.send_backlog(by_seat[seat.id])

    def _on_event(self, event: Event[Any]) -> None:
        counts["events"] += 1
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
        self._close_revoked(self._remove_revoked())
        self.stream.log_replaced()
        if self.room.held_at is None:
            self._snapshot(self.room)
        else:
            self._snapshot(set(self.room) - self.room.spectators)
            self.log_changed()

    def _remove_revoked(self) -> list[Peer]:
        revoked = [peer for peer in self.room if self.seat_of(peer.key) is None]
        for peer in revoked:
            self.room.discard(peer)
        return revoked

    @staticmethod
    def _close_revoked(peers: list[Peer]) -> None:
        for peer in peers:
            peer.dismiss(Close.REVOKED, "revoked", "This link has been revoked.")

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
        async with self._turn:
            self._checking = False
            try:
                if self.room.seats and self.stream.due:
                    await self._sync_stream()
                else:
                    await self.log.sync()
            except NoSuchTableError:
                self.close_deleted()

    def close_deleted(self) -> None:
        self.deleted = True
        for peer in self.room:
            peer.dismiss(Close.TABLE_DELETED, "table_deleted", "The host has deleted this table.")

    async def stop(self) -> None:
        """Finish the commands in flight, and then send everyone away to reconnect."""
        async with self._turn:
            self._stopped = True
        self.room.flush()
        for peer in self.room:
            peer.close(CloseCode.SERVICE_RESTART, "restarting")
