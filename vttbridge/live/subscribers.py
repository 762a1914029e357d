"""The clients of one table in this process, and sending each its own view of an event."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from vttbridge.live import outbox
from vttbridge.live.frames import (
    EncodedView,
    all_framed,
    cursor_at,
    encoded_view,
    events_message,
    events_messages,
    framed,
)
from vttbridge.model.entities import Overlay, Seat
from vttbridge.model.events import Event
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import Close, Cue, CueAction, OverlaySettings
from vttbridge.store import Position
from vttbridge.table.views import ONLOOKER, restricted_audiences

BURST_SECONDS = 0.06
"""After a frame, spectators get the next no sooner than this, with all that happened meanwhile."""


class Subscriber(outbox.Recipient, Protocol):
    """What a table needs of a client's socket. No method waits."""

    seat: Seat
    key: str
    """The hash of its token."""

    def send(self, message: object) -> None: ...
    def send_backlog(self, frames: bytes) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def refuse_and_close(self, close: Close, code: str, message: str) -> None: ...


class Subscribers:
    def __init__(self) -> None:
        self.owed: set[Subscriber] = set()
        """Those who need a fresh snapshot. The runner sends it before the next command."""
        self.seats: dict[str, set[Subscriber]] = {}
        self._players: set[Subscriber] = set()
        self.gms: set[Subscriber] = set()
        """They are among the players too."""
        self.spectators: set[Subscriber] = set()
        self.held_at: Position | None = None
        """While spectators' events are held back, the position of the last one that they got."""
        self._unsent: list[EncodedView] = []
        self._timer: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[Subscriber]:
        return iter([*self._players, *self.spectators])

    def _group_of(self, client: Subscriber) -> set[Subscriber]:
        return self.spectators if client.seat.role == "spectator" else self._players

    def add(self, client: Subscriber) -> None:
        """The client is up to date already, so it must not get the batch that is still unsent."""
        self.flush()
        self._group_of(client).add(client)
        if client.seat.role == "gm":
            self.gms.add(client)
        self.seats.setdefault(client.seat.id, set()).add(client)

    def discard(self, client: Subscriber) -> None:
        self.owed.discard(client)
        self.gms.discard(client)
        if client in self._group_of(client):
            self._group_of(client).remove(client)
            self.seats[client.seat.id].remove(client)
            if not self.seats[client.seat.id]:
                del self.seats[client.seat.id]

    def announce(self, message: object, clients: Iterable[Subscriber] | None = None) -> None:
        outbox.post(framed(encode(message)), self if clients is None else clients)

    def cue(self, action: CueAction, seat: str | None = None) -> None:
        self.flush()
        clients = self.seats.get(seat, ()) if seat and action == "test" else self.spectators
        self.announce(Cue(action), [client for client in clients if client.seat.overlay])

    def send_settings(self, event: Event[Any]) -> None:
        """Apart from the event itself, which a pause may hold back."""
        self.flush()
        for patch in event.patches or ():
            if isinstance(patch.after, Overlay):
                self.announce(OverlaySettings(patch.after.options), self.seats.get(patch.id, ()))

    def hold(self, position: Position) -> None:
        if self.held_at is None:
            self.flush()
            self.held_at = position

    def broadcast(self, event: Event[Any]) -> None:
        """Filter and encode once for each audience."""
        public = encoded_view(event, ONLOOKER)
        outside = self._players
        insiders: list[set[Subscriber]] = []
        for audience in restricted_audiences(event):
            inside = self.gms.union(*[self.seats.get(seat, ()) for seat in audience])
            parts = [part for clients in insiders for part in (clients & inside, clients - inside)]
            outside, insiders = outside - inside, list(filter(None, (outside & inside, *parts)))
        self._send(public, outside)
        for clients in insiders:
            self._send(encoded_view(event, next(iter(clients)).seat), clients)
        if self.spectators and self.held_at is None:
            self._unsent.append(public)
            if public[0].access or not self.owed.isdisjoint(self.spectators):
                self.flush(owed=True)
                self.owed |= self.spectators
            elif self._timer is None:
                self._end_burst()

    def _send(self, seen: EncodedView, clients: set[Subscriber]) -> None:
        event, data = seen
        if event.access:
            self.owed |= clients
        # An event sent ahead of an owed snapshot gets a cursor that says it is still owed.
        if self.owed and (owed := clients & self.owed):
            outbox.post(framed(events_message(cursor_at(event.seq, event.id, True), data)), owed)
            clients = clients - owed
        outbox.post(framed(events_message(cursor_at(event.seq, event.id), data)), clients)

    def _end_burst(self) -> None:
        self._timer = None
        if self._unsent:
            self.flush()
            self._timer = asyncio.get_running_loop().call_later(BURST_SECONDS, self._end_burst)

    def flush(self, *, owed: bool = False) -> None:
        if self._unsent:
            outbox.post(all_framed(events_messages(self._unsent, owed)), self.spectators)
            self._unsent.clear()
