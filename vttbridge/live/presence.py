"""Who is connected, and overlay cues. Processes signal these to each other, and store neither."""

import secrets
import time
from collections.abc import Iterable
from itertools import islice

import msgspec
from msgspec.structs import replace

from vttbridge.live import tasks
from vttbridge.live.subscribers import Subscriber, Subscribers
from vttbridge.protocol.messages import MAX_LINK_OPTIONS, CueAction, OpenOverlay, Presence
from vttbridge.store import Store

HEARTBEAT_SECONDS = 15
_FORGET_SECONDS = 3 * HEARTBEAT_SECONDS


class _Signal(msgspec.Struct, omit_defaults=True):
    sender: str
    seats: list[str]
    overlays: dict[str, OpenOverlay] = {}
    cue: CueAction | None = None
    cued_seat: str | None = None


def _together(parts: Iterable[tuple[str, OpenOverlay]]) -> dict[str, OpenOverlay]:
    """By seat."""
    overlays: dict[str, OpenOverlay] = {}
    for seat, part in parts:
        known = overlays.get(seat, OpenOverlay(0))
        link = dict(islice((known.link | part.link).items(), MAX_LINK_OPTIONS))
        overlays[seat] = OpenOverlay(known.sources + part.sources, link)
    return overlays


class PresenceChannel:
    def __init__(self, store: Store, table: str, subscribers: Subscribers) -> None:
        self._store, self._table, self._subscribers = store, table, subscribers
        self._name = secrets.token_hex(6)
        self._elsewhere: dict[str, tuple[float, _Signal]] = {}
        self._links: dict[Subscriber, dict[str, str]] = {}
        self._shared = _Signal(self._name, [])
        self._shared_at = 0.0
        self.paused = False
        self._for_gms = self._for_others = Presence([])

    def update(self, newcomer: Subscriber | None = None) -> None:
        """Call when subscribers come or go, and at each sweep."""
        here, now = self._here(), time.monotonic()
        if here != self._shared or (here.seats and now - self._shared_at > HEARTBEAT_SECONDS):
            self._share()
        self._elsewhere = {k: signal for k, signal in self._elsewhere.items() if signal[0] > now}
        signals = [here, *(signal for _, signal in self._elsewhere.values())]
        seats = sorted({seat for signal in signals for seat in signal.seats})
        overlays = _together(part for signal in signals for part in signal.overlays.items())
        # A whole audience may share an overlay's link, and must not hear of each other's coming.
        for_gms, for_others = Presence(seats, self.paused, overlays), Presence(seats, self.paused)
        told = {newcomer} if newcomer else set()
        if for_others != self._for_others:
            told.update(self._subscribers)
        elif for_gms != self._for_gms:
            told.update(self._subscribers.gms)
        self._for_gms, self._for_others = for_gms, for_others
        gms = {client for client in told if client.seat.role == "gm"}
        for present, clients in (for_gms, gms), (for_others, told - gms):
            if clients:
                self._subscribers.announce(present, clients)

    def report(self, client: Subscriber, link: dict[str, str]) -> None:
        self._links[client] = link
        self.update()

    def _here(self) -> _Signal:
        seats = self._subscribers.seats
        shown = {seat: each for seat, each in seats.items() if next(iter(each)).seat.overlay}
        self._links = {
            c: link for c, link in self._links.items() if link and c in shown.get(c.seat.id, ())
        }
        parts = [(seat, OpenOverlay(len(clients))) for seat, clients in shown.items()]
        parts += [(client.seat.id, OpenOverlay(0, link)) for client, link in self._links.items()]
        return _Signal(self._name, sorted(seats), _together(parts))

    async def cue(self, action: CueAction, seat: str | None) -> None:
        self._subscribers.cue(action, seat)
        await self._store.signal(self._table, self._signal(action, seat))

    def receive(self, data: bytes) -> CueAction | None:
        """Take in another process's signal, and return the cue that came with it."""
        signal = msgspec.json.decode(data, type=_Signal)
        if signal.sender not in self._elsewhere and self._subscribers.seats:
            self._share()
        self._elsewhere[signal.sender] = (time.monotonic() + _FORGET_SECONDS, signal)
        if signal.cue:
            self._subscribers.cue(signal.cue, signal.cued_seat)
        self.update()
        return signal.cue

    def _share(self) -> None:
        tasks.spawn(self._store.signal(self._table, self._signal()))

    def _signal(self, cue: CueAction | None = None, seat: str | None = None) -> bytes:
        self._shared, self._shared_at = self._here(), time.monotonic()
        return msgspec.json.encode(replace(self._shared, cue=cue, cued_seat=seat))
