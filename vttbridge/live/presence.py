"""Who is connected, and overlay cues. Processes signal these to each other, and store neither."""

import secrets
import time

import msgspec

from vttbridge.live import tasks
from vttbridge.live.subscribers import Subscribers
from vttbridge.protocol.messages import CueAction, Presence
from vttbridge.store import Store

HEARTBEAT_SECONDS = 15
_FORGET_SECONDS = 3 * HEARTBEAT_SECONDS


class _Signal(msgspec.Struct, omit_defaults=True):
    sender: str
    seats: list[str]
    cue: CueAction | None = None


class PresenceChannel:
    def __init__(self, store: Store, table: str, subscribers: Subscribers) -> None:
        self._store, self._table, self._subscribers = store, table, subscribers
        self._name = secrets.token_hex(6)
        self._elsewhere: dict[str, tuple[float, list[str]]] = {}
        self._shared: list[str] = []
        self._shared_at = 0.0
        self.paused = False
        self.present = Presence([])

    def update(self) -> bool:
        """Call when subscribers come or go, and at each sweep. True if it announced a change."""
        here, now = sorted(self._subscribers.seats), time.monotonic()
        if here != self._shared or (here and now - self._shared_at > HEARTBEAT_SECONDS):
            self._share()
        self._elsewhere = {k: signal for k, signal in self._elsewhere.items() if signal[0] > now}
        seats = sorted({*here, *(seat for _, there in self._elsewhere.values() for seat in there)})
        present = Presence(seats, self.paused)
        if changed := present != self.present:
            self.present = present
            self._subscribers.announce(self.present)
        return changed

    async def cue(self, action: CueAction) -> None:
        self._subscribers.cue(action)
        await self._store.signal(self._table, self._signal(action))

    def receive(self, data: bytes) -> CueAction | None:
        """Take in another process's signal, and return the cue that came with it."""
        signal = msgspec.json.decode(data, type=_Signal)
        if signal.sender not in self._elsewhere and self._subscribers.seats:
            self._share()
        self._elsewhere[signal.sender] = (time.monotonic() + _FORGET_SECONDS, signal.seats)
        if signal.cue:
            self._subscribers.cue(signal.cue)
        self.update()
        return signal.cue

    def _share(self) -> None:
        tasks.spawn(self._store.signal(self._table, self._signal()))

    def _signal(self, cue: CueAction | None = None) -> bytes:
        self._shared, self._shared_at = sorted(self._subscribers.seats), time.monotonic()
        return msgspec.json.encode(_Signal(self._name, self._shared, cue))
