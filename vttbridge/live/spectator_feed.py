"""What a table's spectators are shown in this process, which a pause holds back."""

import time
from typing import Any

from vttbridge.live.frames import EncodedView, all_framed, events_messages
from vttbridge.live.paused_table import PausedTable
from vttbridge.live.pauses import PAUSES, Pauses
from vttbridge.live.replay import missed_events
from vttbridge.live.subscribers import Subscribers
from vttbridge.live.table_log import TableLog
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol.messages import CueAction
from vttbridge.store import START, Position
from vttbridge.table.views import ONLOOKER

REREAD_SECONDS = 4
"""A signal can be lost, so the pause is read again at each sweep of the live tables."""


class SpectatorFeed:
    """Held events are read from the log again, not kept. Callers hold the runner's lock."""

    def __init__(self, log: TableLog, subscribers: Subscribers) -> None:
        self._log, self._subscribers = log, subscribers
        self.pauses = Pauses()
        self._paused: PausedTable | None = None
        self._outdated = True
        self._read_at = 0.0

    @property
    def state(self) -> State:
        """The table as spectators may see it. While their events are held, `sync` first."""
        return self._paused.state if self._paused else self._log.state

    @property
    def edited(self) -> bool:
        return bool(self._paused and self._paused.edited)

    @property
    def due(self) -> bool:
        return self._outdated or time.monotonic() - self._read_at > REREAD_SECONDS

    def hold(self) -> None:
        """The stored pause may have changed, so spectators wait until `sync` has read it."""
        self._subscribers.hold(self._log.position)
        self._outdated = True

    def follow(self, event: Event[Any]) -> None:
        if self._paused and self._paused.follow(event):
            self._subscribers.owed |= self._subscribers.spectators

    def log_replaced(self) -> None:
        if self._subscribers.held_at is not None:
            # No replay starts from there, so spectators will get a snapshot.
            self._subscribers.held_at, self._paused, self._outdated = START, None, True

    async def store_cue(self, action: CueAction) -> None:
        log = self._log
        await log.sync()
        self.hold()
        await PAUSES.edit(log.store, log.table, lambda stored: stored.cue(action, log.state))

    async def sync(self, timer: CpuTimer) -> None:
        """Read the stored pause and the log, and bring spectators as far as they may go."""
        try:
            while not await self._try_sync(timer):
                pass
        except BaseException:
            self._outdated = True
            raise

    async def _try_sync(self, timer: CpuTimer) -> bool:
        """False if there was a signal or a restore meanwhile."""
        log, subscribers, paused = self._log, self._subscribers, None
        self._outdated, self._read_at = False, time.monotonic()
        # The pause comes first, or events that follow it would be sent before it was known.
        stored = await PAUSES.read(log.store, log.table)
        if pause := stored.current:
            subscribers.hold(log.position)
        await log.sync()
        self.pauses = stored
        if pause and self._paused and self._paused.pause.start == pause.start:
            return not self._outdated
        if pause:
            paused = await PausedTable.rewind(log, pause, timer)
        if subscribers.held_at is None:
            return not self._outdated
        state = paused.state if paused else log.state
        target = Position(state.seq, state.event_id)
        missed = await missed_events(log, ONLOOKER, subscribers.held_at, target, timer)
        if self._outdated:
            return False
        edited, self._paused = self.edited, paused
        subscribers.held_at = target if paused else None
        self._replay(missed or [])
        if missed is None or edited or self.edited or any(event.access for event, _ in missed):
            subscribers.owed |= subscribers.spectators
        return True

    def _replay(self, missed: list[EncodedView]) -> None:
        """Send held events. A "clear" cue goes at its place among them, to drop earlier cards."""
        cleared = {pause.cleared for pause in self.pauses.recent}
        cut = max((n for n, (event, _) in enumerate(missed, 1) if event.id in cleared), default=0)
        if cut:
            self._send(events_messages(missed[:cut]))
            self._subscribers.cue("clear")
        self._send(events_messages(missed[cut:], any(event.access for event, _ in missed[:cut])))

    def _send(self, messages: list[bytes]) -> None:
        frames = all_framed(messages)
        for client in self._subscribers.spectators if frames else ():
            client.send_backlog(frames)
