"""Answers that take no place in the log."""

import asyncio
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from vttbridge import spreadsheets
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.events import Anchor
from vttbridge.protocol import PAGE_BYTES
from vttbridge.protocol import messages as m
from vttbridge.protocol.dialect import encode
from vttbridge.server import limits, poster
from vttbridge.server.frames import batched
from vttbridge.server.peer import Peer
from vttbridge.server.replay import pages_before
from vttbridge.server.runner import Runner
from vttbridge.server.table_log import new_context
from vttbridge.table.browse import Shelved, search, shelve
from vttbridge.table.quote import quote
from vttbridge.table.views import ONLOOKER, view

MOST_QUOTED_WARES = 50
PREVIEWED_WARES = 200
_SCANNED_FOR_CHANGES = 1000


def _one_page(things: Any) -> list[Any]:
    return [Raw(piece) for piece in next(batched(map(encode, things)))]


@dataclass
class Asker:
    runner: Runner
    peer: Peer
    buckets: limits.Buckets
    payer: Hashable

    async def answer(self, query: m.Query) -> object:
        match query:
            case m.GetQuote():
                return self._quote(query)
            case m.History():
                return await self._history(query)
            case m.BrowseShop():
                return await self._browse(query)
            case m.PreviewImport():
                return await self._preview(query)
            case m.ClaimPoster():
                return await self._claim(query)
            case m.Upload():
                self.peer.receive_piece(query, limits.SHOP_FILE_BYTES)
            case m.CueOverlay():
                await self.runner.cue(query.action)
        return m.Done()

    @contextmanager
    def _metered(self) -> Iterator[None]:
        """Whoever asks for heavy work pays for it, and other tables do not."""
        started = time.thread_time()
        try:
            yield
        finally:
            self.buckets.charge(self.payer, (time.thread_time() - started) * 1000)

    def _quote(self, query: m.GetQuote[Any]) -> m.Quoted:
        log = self.runner.log
        context = new_context(log.dice)
        with self._metered():
            odds = quote(log.dialect.system, log.state, self.peer.seat, query.command, context)
        if isinstance(odds, Refusal):
            raise RefusedError(odds.code, odds.message, waivable=odds.waivable)
        return m.Quoted(odds)

    async def _history(self, query: m.History) -> m.HistoryPage[Any]:
        log, seat = self.runner.log, ONLOOKER if query.public else self.peer.seat
        head = (await self.runner.state_for(self.peer.seat)).seq
        before = min(head + 1, query.before or head + 1)
        oldest = max(1, before - (_SCANNED_FOR_CHANGES if query.changes_only else query.limit))
        page: list[Any] = []
        anchors: dict[str, Anchor] = {}
        ages: list[int] | None = [] if query.within else None
        room = PAGE_BYTES
        async for entries in pages_before(log, before, oldest):
            with self._metered():
                for entry in entries:
                    event = replace(log.dialect.events.decode(entry.data), patches=None)
                    age = self.runner.stream.pauses.age(event.at) if query.within else 0
                    if query.within and age > query.within * 1000:
                        return m.HistoryPage(page, None, tuple(anchors.values()), ages)
                    seen = view(event, seat)
                    if seen.changes or not query.changes_only:
                        data = encode(seen)
                        room -= len(data) + 1
                        if page and (room < 0 or len(page) == query.limit):
                            return m.HistoryPage(page, before, tuple(anchors.values()), ages)
                        page.append(Raw(data))
                        if ages is not None:
                            ages.append(age)
                        chain = seen.fair.chain if seen.fair else ""
                        if chain not in anchors and (anchor := log.state.used_anchors.get(chain)):
                            anchors[chain] = Anchor(chain, anchor)
                            room -= len(encode(anchors[chain])) + 1
                    before = entry.seq
        return m.HistoryPage(page, before if before > 1 else None, tuple(anchors.values()), ages)

    async def _browse(self, query: m.BrowseShop) -> m.ShopPage[Any]:
        log, seat = self.runner.log, self.peer.seat
        state = await self.runner.state_for(seat)
        with self._metered():
            shop, wares = search(state, seat, query.shop, query.search)
        limit = min(query.limit, MOST_QUOTED_WARES) if query.character else query.limit
        context, shelved = new_context(log.dice), []
        for ware in wares[query.offset : query.offset + limit]:
            with self._metered():
                shelved.append(
                    shelve(log.dialect.system, state, seat, shop, ware, query.character, context)
                )
            if query.character:
                await asyncio.sleep(0)
        return m.ShopPage(_one_page(shelved), len(wares))

    async def _preview(self, query: m.PreviewImport) -> m.ImportPreview[Any]:
        system, data = self.runner.log.dialect.system, self.peer.uploaded()

        started = time.monotonic()
        try:
            found = await asyncio.to_thread(spreadsheets.read_shop, data, query.filename, system)
        finally:
            # Capped, or the import that follows a large file's preview would have to wait.
            self.buckets.charge(self.payer, min(250, (time.monotonic() - started) * 1000))
        self.peer.listings = None if found.problems else found.listings
        first = (
            Shelved(
                "", w.name, w.price, system.price_text(w.price), w.note, False, w.hidden, w.stock
            )
            for w in found.listings[:PREVIEWED_WARES]
        )
        return m.ImportPreview(_one_page(first), len(found.listings), found.problems, found.remarks)

    async def _claim(self, query: m.ClaimPoster) -> m.Lease:
        log, peer = self.runner.log, self.peer
        peer.poster = True
        # The position is checked against the head, which another process may have moved.
        await self.runner.sync()
        gm = peer.seat.role == "gm"
        return await poster.claim(
            log.store, log.table, log.state.seq, peer.socket.id.hex, gm, query
        )
