"""Who is connected, and overlay cues: passing news that processes share but do not store."""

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
        """Call when the room changes, and now and then. True if the room was told of a change."""
        here, now = sorted(self._subscribers.seats), time.monotonic()
        if here != self._shared or (here and now - self._shared_at > HEARTBEAT_SECONDS):
            self._share()
        self._elsewhere = {k: news for k, news in self._elsewhere.items() if news[0] > now}
        seats = sorted({*here, *(seat for _, there in self._elsewhere.values() for seat in there)})
        present = Presence(seats, self.paused)
        if changed := present != self.present:
            self.present = present
            self._subscribers.announce(self.present)
        return changed

    async def cue(self, action: CueAction) -> None:
        self._subscribers.cue(action)
        await self._store.signal(self._table, self._signal(action))

    def heard(self, data: bytes) -> CueAction | None:
        """Take in another process's news, and return the cue that came with it."""
        news = msgspec.json.decode(data, type=_Signal)
        if news.sender not in self._elsewhere and self._subscribers.seats:
            self._share()
        self._elsewhere[news.sender] = (time.monotonic() + _FORGET_SECONDS, news.seats)
        if news.cue:
            self._subscribers.cue(news.cue)
        self.update()
        return news.cue

    def _share(self) -> None:
        tasks.spawn(self._store.signal(self._table, self._signal()))

    def _signal(self, cue: CueAction | None = None) -> bytes:
        self._shared, self._shared_at = sorted(self._subscribers.seats), time.monotonic()
        return msgspec.json.encode(_Signal(self._name, self._shared, cue))
