"""Answers that take no place in the log."""

import asyncio
import threading
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import Raw

from vttbridge import spreadsheets
from vttbridge.model.answers import Quote, Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.state import State
from vttbridge.protocol import messages as m
from vttbridge.protocol.dialect import encode
from vttbridge.protocol.schema import client_document
from vttbridge.server import limits, poster
from vttbridge.server.allowance import Allowance
from vttbridge.server.frames import batched
from vttbridge.server.history import history
from vttbridge.server.meter import Meter, OvertimeError
from vttbridge.server.peer import Peer
from vttbridge.server.runner import Runner
from vttbridge.server.table_log import new_context
from vttbridge.table.browse import Shelved, search, shelve
from vttbridge.table.quote import TOO_MANY_OUTCOMES, quote
from vttbridge.table.steps import finish

MOST_QUOTED_WARES = 50
PREVIEWED_WARES = 200


def _one_page(things: Any) -> list[Any]:
    return [Raw(piece) for piece in next(batched(map(encode, things)))]


@dataclass
class Asker:
    runner: Runner
    peer: Peer
    allowance: Allowance
    meter: Meter

    async def answer(self, query: m.Query) -> object:
        match query:
            case m.GetQuote():
                if isinstance(odds := await self.odds(query.command), Refusal):
                    raise RefusedError(odds.code, odds.message, waivable=odds.waivable)
                return m.Quoted(odds)
            case m.DescribeSystem():
                with self.meter.counting():
                    return m.SystemSchema(client_document(self.runner.log.dialect.system))
            case m.History():
                return await history(self.runner, self.peer.seat, query, self.meter)
            case m.BrowseShop():
                return await self._browse(query)
            case m.PreviewImport():
                return await self._preview(query)
            case m.ClaimPoster():
                return await self._claim(query)
            case m.Upload():
                self.peer.receive_piece(query, limits.SHOP_FILE_BYTES)
                self.allowance.make_room_for_file(self.peer)
            case m.CueOverlay():
                await self.runner.cue(query.action, self.meter)
        return m.Done()

    def _copy(self, state: State) -> State:
        """To work from, since the table moves on between the steps of a long answer."""
        with self.meter.counting():
            return state.copy()

    async def odds(self, command: Command) -> Quote | Refusal:
        log = self.runner.log
        state, context = self._copy(log.state), new_context(log.dice)
        steps = quote(log.dialect.system, state, self.peer.seat, command, context)
        try:
            return await self.meter.run(steps, limits.QUOTE_SECONDS)
        except OvertimeError:
            return TOO_MANY_OUTCOMES

    async def _browse(self, query: m.BrowseShop) -> m.ShopPage[Any]:
        log, seat, buyer = self.runner.log, self.peer.seat, query.character
        state = self._copy(await self.runner.state_for(seat))
        shop, wares = await self.meter.run(search(state, seat, query.shop, query.search))
        limit = min(query.limit, MOST_QUOTED_WARES) if buyer else query.limit
        shelving = partial(shelve, log.dialect.system, state, seat, shop)
        context, shelved = new_context(log.dice), []
        for ware in wares[query.offset : query.offset + limit]:
            try:
                one = await self.meter.run(shelving(ware, buyer, context), limits.QUOTE_SECONDS)
            except OvertimeError:
                # The rest of the page goes without odds.
                one = finish(shelving(ware, None, context))
            shelved.append(one)
        return m.ShopPage(_one_page(shelved), len(wares))

    async def _preview(self, query: m.PreviewImport) -> m.ImportPreview[Any]:
        system, over = self.runner.log.dialect.system, threading.Event()
        async with self.allowance.previewing():
            try:
                found = await asyncio.to_thread(
                    spreadsheets.read_isolated, self.peer.uploaded(), query.filename, system, over
                )
            finally:
                over.set()
        self.peer.listings = None if found.problems else found.listings
        self.allowance.make_room_for_file(self.peer)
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
