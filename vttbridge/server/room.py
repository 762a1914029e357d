"""The sockets at one table in this process, and telling each what it may know."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from vttbridge.model.entities import Seat
from vttbridge.model.events import Event
from vttbridge.protocol.dialect import encode
from vttbridge.protocol.messages import Close, Cue, CueAction
from vttbridge.server.frames import (
    Told,
    all_framed,
    cursor_at,
    events_message,
    events_messages,
    framed,
    told,
)
from vttbridge.store import Position
from vttbridge.table.views import ONLOOKER, circles

BURST_SECONDS = 0.06
"""After a frame, spectators get the next no sooner than this, with all that happened meanwhile."""


class Subscriber(Protocol):
    """What a table needs of a client's socket. No method waits."""

    seat: Seat
    key: str
    """The hash of its token."""

    def write(self, frame: bytes) -> None: ...
    def send(self, message: object) -> None: ...
    def send_backlog(self, frames: bytes) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def dismiss(self, close: Close, code: str, message: str) -> None: ...


def _write(message: bytes, peers: Iterable[Subscriber]) -> None:
    frame = framed(message)
    for peer in peers:
        peer.write(frame)


class Room:
    def __init__(self) -> None:
        self.owed: set[Subscriber] = set()
        """Those who need a fresh snapshot. The runner sends it before the table's next turn."""
        self.seats: dict[str, set[Subscriber]] = {}
        self._players: set[Subscriber] = set()
        self.spectators: set[Subscriber] = set()
        self.held_at: Position | None = None
        """While spectators are told of no events, the last one that they have."""
        self._unsent: list[Told] = []
        self._timer: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[Subscriber]:
        return iter([*self._players, *self.spectators])

    def _crowd_of(self, peer: Subscriber) -> set[Subscriber]:
        return self.spectators if peer.seat.role == "spectator" else self._players

    def add(self, peer: Subscriber) -> None:
        """The peer has been brought up to date, so it must not get what others still wait for."""
        self.flush()
        self._crowd_of(peer).add(peer)
        self.seats.setdefault(peer.seat.id, set()).add(peer)

    def discard(self, peer: Subscriber) -> None:
        self.owed.discard(peer)
        if peer in self._crowd_of(peer):
            self._crowd_of(peer).remove(peer)
            self.seats[peer.seat.id].remove(peer)
            if not self.seats[peer.seat.id]:
                del self.seats[peer.seat.id]

    def announce(self, message: object, peers: Iterable[Subscriber] | None = None) -> None:
        _write(encode(message), self if peers is None else peers)

    def cue(self, action: CueAction) -> None:
        self.flush()
        self.announce(Cue(action), [peer for peer in self.spectators if peer.seat.overlay])

    def hold(self, position: Position) -> None:
        if self.held_at is None:
            self.flush()
            self.held_at = position

    def tell(self, event: Event[Any]) -> None:
        """Filter and encode once for each audience."""
        public = told(event, ONLOOKER)
        outside = self._players
        insiders: list[set[Subscriber]] = []
        for circle in circles(event):
            inside = {p for p in self._players if p.seat.id in circle or p.seat.role == "gm"}
            parts = [part for peers in insiders for part in (peers & inside, peers - inside)]
            outside, insiders = outside - inside, list(filter(None, (outside & inside, *parts)))
        self._send(public, outside)
        for peers in insiders:
            self._send(told(event, next(iter(peers)).seat), peers)
        if self.spectators and self.held_at is None:
            self._unsent.append(public)
            if public[0].access or not self.owed.isdisjoint(self.spectators):
                self.flush(owed=True)
                self.owed |= self.spectators
            elif self._timer is None:
                self._end_burst()

    def _send(self, seen: Told, peers: set[Subscriber]) -> None:
        event, data = seen
        if event.access:
            self.owed |= peers
        # Even an event that overtakes a snapshot must not give a cursor that forgets it.
        if self.owed and (owed := peers & self.owed):
            _write(events_message(cursor_at(event.seq, event.id, owed=True), data), owed)
            peers = peers - owed
        _write(events_message(cursor_at(event.seq, event.id), data), peers)

    def _end_burst(self) -> None:
        self._timer = None
        if self._unsent:
            self.flush()
            self._timer = asyncio.get_running_loop().call_later(BURST_SECONDS, self._end_burst)

    def flush(self, *, owed: bool = False) -> None:
        if self._unsent:
            frames = all_framed(events_messages(self._unsent, owed))
            self._unsent.clear()
            for peer in self.spectators:
                peer.write(frames)
