"""Answers that take no place in the log."""

import asyncio
import threading
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import Raw

from vttbridge import spreadsheets
from vttbridge.live import chat_lease
from vttbridge.live.frames import batched
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import new_context
from vttbridge.live.time_slices import CpuTimer, OvertimeError
from vttbridge.model.answers import Quote, Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.state import State
from vttbridge.protocol import messages as m
from vttbridge.protocol.codec import encode
from vttbridge.protocol.game_check import check_game
from vttbridge.protocol.schema import client_document
from vttbridge.server import limits
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.history import history
from vttbridge.server.ws.seat_budget import SeatBudget
from vttbridge.table.browse import Shelved, describe_ware, search
from vttbridge.table.quote import TOO_MANY_OUTCOMES, quote
from vttbridge.table.roll_odds import roll_odds
from vttbridge.table.steps import finish

MAX_QUOTED_WARES = 50
PREVIEWED_WARES = 200


def _one_page(things: Any) -> list[Any]:
    return [Raw(piece) for piece in next(batched(map(encode, things)))]


@dataclass
class QueryHandler:
    runner: Runner
    client: ClientSocket
    budget: SeatBudget
    timer: CpuTimer

    async def answer(self, query: m.Query) -> object:
        match query:
            case m.GetQuote():
                if isinstance(odds := await self.odds(query.command), Refusal):
                    raise RefusedError(odds.code, odds.message, waivable=odds.waivable)
                return m.Quoted(odds)
            case m.RollOdds():
                return await self._roll_odds(query)
            case m.DescribeSystem():
                with self.timer.counting():
                    return m.SystemSchema(client_document(self.runner.log.codec.system))
            case m.CheckGame():
                return await self.timer.run(check_game(query, self.runner.log.state))
            case m.History():
                return await history(self.runner, self.client.seat, query, self.timer)
            case m.BrowseShop():
                return await self._browse(query)
            case m.PreviewImport():
                return await self._preview(query)
            case m.ClaimPoster():
                return await self._claim(query)
            case m.Upload():
                self.client.receive_piece(query, limits.SHOP_FILE_BYTES)
                self.budget.make_room_for_file(self.client)
            case m.CueOverlay():
                await self.runner.cue(query.action, self.timer)
        return m.Done()

    def _copy(self, state: State) -> State:
        """The live state can change between the steps of a long answer."""
        with self.timer.counting():
            return state.copy()

    async def odds(self, command: Command) -> Quote | Refusal:
        log = self.runner.log
        state, context = self._copy(log.state), new_context(log.dice)
        steps = quote(log.codec.system, state, self.client.seat, command, context)
        try:
            return await self.timer.run(steps, limits.QUOTE_SECONDS)
        except OvertimeError:
            return TOO_MANY_OUTCOMES

    async def _roll_odds(self, query: m.RollOdds) -> m.Odds:
        odds = await self.timer.run(roll_odds(query.formula))  # which has a budget of its own
        if isinstance(odds, Refusal):
            raise RefusedError(odds.code, odds.message, suggestions=odds.suggestions)
        return m.Odds(odds)

    async def _browse(self, query: m.BrowseShop) -> m.ShopPage[Any]:
        log, seat, buyer = self.runner.log, self.client.seat, query.character
        state = self._copy(await self.runner.state_for(seat))
        shop, wares = await self.timer.run(search(state, seat, query.shop, query.search))
        limit = min(query.limit, MAX_QUOTED_WARES) if buyer else query.limit
        describe = partial(describe_ware, log.codec.system, state, seat, shop)
        context, described = new_context(log.dice), []
        for ware in wares[query.offset : query.offset + limit]:
            try:
                one = await self.timer.run(describe(ware, buyer, context), limits.QUOTE_SECONDS)
            except OvertimeError:
                # The rest of the page goes without odds.
                one = finish(describe(ware, None, context))
            described.append(one)
        return m.ShopPage(_one_page(described), len(wares))

    async def _preview(self, query: m.PreviewImport) -> m.ImportPreview[Any]:
        system, over = self.runner.log.codec.system, threading.Event()
        async with self.budget.previewing():
            try:
                found = await asyncio.to_thread(
                    spreadsheets.read_isolated, self.client.uploaded(), query.filename, system, over
                )
            finally:
                over.set()
        self.client.listings = None if found.problems else found.listings
        self.budget.make_room_for_file(self.client)
        first = (
            Shelved(
                "", w.name, w.price, system.price_text(w.price), w.note, False, w.hidden, w.stock
            )
            for w in found.listings[:PREVIEWED_WARES]
        )
        return m.ImportPreview(_one_page(first), len(found.listings), found.problems, found.remarks)

    async def _claim(self, query: m.ClaimPoster) -> m.Lease:
        log, client = self.runner.log, self.client
        client.claimed_lease = True
        # The position is checked against the head, which another process may have moved.
        await self.runner.sync()
        gm = client.seat.role == "gm"
        return await chat_lease.claim(
            log.store, log.table, log.state.seq, client.socket.id.hex, gm, query
        )
