"""A page of a table's older events."""

from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from vttbridge.live.replay import pages_before
from vttbridge.live.runner import Runner
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.entities import Seat
from vttbridge.model.events import Anchor, Event
from vttbridge.protocol import PAGE_BYTES
from vttbridge.protocol.codec import encode
from vttbridge.protocol.messages import History, HistoryPage
from vttbridge.server import limits
from vttbridge.store import Entry
from vttbridge.table.ledger import with_goods
from vttbridge.table.search import Search
from vttbridge.table.steps import Steps
from vttbridge.table.views import ONLOOKER, as_aired, view

_SCANNED_FOR_CHANGES = 1000
_READ_SECONDS = 1e-6
"""Charged for each event that a search reads, since no timer sees the store's work."""


async def history(runner: Runner, seat: Seat, query: History, timer: CpuTimer) -> HistoryPage[Any]:
    state = await runner.state_for(seat)
    before = min(state.seq + 1, query.before or state.seq + 1)
    # A seat that has been revoked can still be searched for.
    person = state.all(Seat).get(query.seat, Seat(query.seat, "", "player")) if query.seat else None
    search = Search(query.search, query.kind, person, query.character, (seat, state))
    if searching := bool(query.search or query.kind or person or query.character):
        stretch, seconds = limits.SEARCH_EVENTS, limits.SEARCH_SECONDS
    else:
        stretch = _SCANNED_FOR_CHANGES if query.changes_only else query.limit
        seconds = limits.HISTORY_SECONDS
    page = _Page(runner, seat, query, search, before)
    async for entries in pages_before(runner.log, before, max(query.after + 1, before - stretch)):
        timer.spent += searching * len(entries) * _READ_SECONDS
        if not await timer.run(page.fill(entries)) or timer.spent > seconds:
            break
    return page.result()


class _Page:
    def __init__(
        self, runner: Runner, seat: Seat, query: History, search: Search, before: int
    ) -> None:
        self._log, self._pauses = runner.log, runner.feed.pauses
        self._seat, self._query, self._before = seat, query, before
        self._search = search
        self._events: list[Any] = []
        self._anchors: dict[str, Anchor] = {}
        self._ages: list[int] = []
        self._bytes_left = PAGE_BYTES

    def fill(self, entries: list[Entry]) -> Steps[bool]:
        """False once the page wants no more."""
        for entry in entries:
            if not (self._search.rules_out(entry.data, self._seat) or self._consider(entry)):
                return False
            self._before = entry.seq
            yield
        return True

    def _consider(self, entry: Entry) -> bool:
        query = self._query
        event = with_goods(self._log.decode(entry), self._log.codec.system, self._log.state)
        age = self._pauses.age(event.at) if query.within else 0
        if query.within and age > query.within * 1000:
            self._before = 1
            return False
        if self._seat.role == "spectator":
            event = as_aired(event, self._log.state)
        seen = view(event, ONLOOKER if query.public else self._seat)
        wanted = (seen.changes or not query.changes_only) and self._search.matches(seen)
        return not wanted or self._add(replace(seen, patches=None), age)

    def _add(self, event: Event[Any], age: int) -> bool:
        data = encode(event)
        self._bytes_left -= len(data) + 1
        if self._events and (self._bytes_left < 0 or len(self._events) == self._query.limit):
            return False
        self._events.append(Raw(data))
        self._ages.append(age)
        chain = event.fair.chain if event.fair else ""
        if chain not in self._anchors and (anchor := self._log.state.used_anchors.get(chain)):
            self._anchors[chain] = Anchor(chain, anchor)
            self._bytes_left -= len(encode(self._anchors[chain])) + 1
        return True

    def result(self) -> HistoryPage[Any]:
        before = self._before if self._before > self._query.after + 1 else None
        ages = self._ages if self._query.within else None
        return HistoryPage(self._events, before, tuple(self._anchors.values()), ages)
