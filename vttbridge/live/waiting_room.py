"""The join link in one process: keeping its GMs told, and waking the sockets that wait there."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from vttbridge.live import tasks
from vttbridge.live.join_link import JOIN_STATE, JoinState
from vttbridge.live.subscribers import Subscriber, Subscribers
from vttbridge.live.table_log import TableLog
from vttbridge.model.entities import Key
from vttbridge.protocol.messages import Asking, Joining

R = TypeVar("R")

JOIN_CHANGED = b"join changed"
"""Tells other processes to read the join link's state again."""


class WaitingRoom:
    def __init__(self, log: TableLog, subscribers: Subscribers) -> None:
        self._log, self._subscribers = log, subscribers
        self.state = JoinState()
        self.sockets: dict[asyncio.Event, str] = {}
        """Each is set once the request with that key no longer waits."""
        self._told = Joining("", [])
        self._reading = asyncio.Lock()

    def greet(self, gm: Subscriber) -> None:
        if self._told.code:
            gm.send(self._told)
        self.check()

    def check(self) -> None:
        """Call on a signal, and at each sweep, since signals can be lost and requests expire."""
        if self.sockets or self._subscribers.gms:
            tasks.spawn(self.sync())

    async def edit(self, edit: Callable[[JoinState], R]) -> R:
        result = await JOIN_STATE.edit(self._log.store, self._log.table, edit)
        tasks.spawn(self._log.store.signal(self._log.table, JOIN_CHANGED))
        await self.sync()
        return result

    async def sync(self) -> None:
        async with self._reading:
            self.state = state = await JOIN_STATE.read(self._log.store, self._log.table)
        admitted = self._log.state.all(Key)
        waiting = {key: guest for key, guest in state.waiting().items() if key not in admitted}
        for answered, key in self.sockets.items():
            if key not in waiting:
                answered.set()
        asking = [Asking(guest.request, guest.name, guest.number) for guest in waiting.values()]
        if (news := Joining(state.code, asking, state.closed)) != self._told:
            self._told = news
            self._subscribers.announce(news, self._subscribers.gms)
