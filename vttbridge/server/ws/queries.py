"""Answers that take no place in the log."""

from dataclasses import dataclass
from typing import Any

from vttbridge.live import chat_lease, discord_channel
from vttbridge.live.last_seen import last_seen
from vttbridge.live.recaps import recap_of
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import new_context
from vttbridge.live.time_slices import CpuTimer, OvertimeError
from vttbridge.model.answers import Quote, Refusal, RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.state import State
from vttbridge.protocol import messages as m
from vttbridge.protocol.game_check import check_game
from vttbridge.protocol.schema import client_document, gzipped_client_document
from vttbridge.server import limits
from vttbridge.server.discord.status import status_of
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.history import history
from vttbridge.server.ws.odds_query import public_odds
from vttbridge.server.ws.seat_budget import SeatBudget
from vttbridge.server.ws.shop_queries import import_preview, loot_preview, shop_page
from vttbridge.table.cart import check_cart
from vttbridge.table.quote import TOO_MANY_OUTCOMES, quote
from vttbridge.table.roll_odds import roll_odds
from vttbridge.table.views import visible_portrait


@dataclass
class QueryHandler:
    runner: Runner
    client: ClientSocket
    budget: SeatBudget
    timer: CpuTimer

    async def answer(self, query: m.Query) -> object:
        match query:
            case m.GetQuote():
                return await self._quote(query.command)
            case m.RollOdds():
                return await self._roll_odds(query)
            case m.GetPublicOdds():
                return await public_odds(self.runner, self.client.seat, query.seq, self.timer)
            case m.DescribeSystem():
                return self._describe(query)
            case m.CheckGame():
                return await self.timer.run(check_game(query, self.runner.log.state))
            case m.History():
                return await history(self.runner, self.client.seat, query, self.timer)
            case m.BrowseShop():
                return await self._browse(query)
            case m.PreviewImport() | m.PreviewLoot():
                return await self._preview(query)
            case m.CheckCart() | m.RecapNight() | m.LastSeen():
                return await self._look_back(query)
            case m.GetPortrait():
                seat = self.client.seat
                state = await self.runner.state_for(seat)
                return m.Picture(visible_portrait(state, seat, query.portrait).data)
            case m.ClaimPoster():
                return await self._claim(query)
            case _:
                return await self._change(query)

    def _describe(self, query: m.DescribeSystem) -> m.SystemSchema | m.GzippedSchema:
        system = self.runner.log.codec.system
        with self.timer.counting():
            if query.gzip:
                return m.GzippedSchema(gzipped_client_document(system))
            return m.SystemSchema(client_document(system))

    async def _change(self, query: m.Query) -> object:
        """The queries that change something outside the log."""
        match query:
            case m.GetJoinLink():
                table, room = self.runner.log.table, self.runner.waiting_room
                link = await room.edit(lambda state: state.change(table, query.action))
                return m.JoinLink(link.url(self.runner.address()), link.closed)
            case m.GetDiscord() | m.SetDiscord() | m.DisconnectDiscord():
                return await self._discord(query)
            case m.TurnAway():
                await self.runner.waiting_room.edit(lambda state: state.decline(query.request))
            case m.Upload():
                self.client.receive_piece(query, limits.UPLOAD_BYTES)
                self.budget.make_room_for_file(self.client)
            case m.CueOverlay():
                await self.runner.cue(query.action, self.timer, query.seat)
            case m.ReportOverlay():
                with self.timer.counting():
                    self.runner.presence.report(self.client, query.link)
        return m.Done()

    async def _look_back(self, query: m.CheckCart | m.RecapNight | m.LastSeen) -> object:
        """For a seat that comes back to something."""
        log, seat = self.runner.log, self.client.seat
        match query:
            case m.CheckCart():
                steps = check_cart(log.codec.system, self._copy(log.state), seat, query.wares)
                return m.CheckedCart(await self.timer.run(steps))
            case m.RecapNight():
                return await recap_of(log, query.night, self.timer)
            case m.LastSeen():
                return m.Seen(await last_seen(log, seat, query.seq))

    async def _discord(self, query: m.Query) -> m.DiscordStatus:
        """None of these waits for Discord, since the seat's commands would wait too."""
        log = self.runner.log
        if isinstance(query, m.SetDiscord):
            await self.runner.sync()
            await discord_channel.configure(log.store, log.table, log.state, query)
        elif isinstance(query, m.DisconnectDiscord):
            await discord_channel.disconnect(log.store, log.table)
        return await status_of(log.store, log.table)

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

    async def _quote(self, command: Command) -> m.Quoted:
        if isinstance(odds := await self.odds(command), Refusal):
            raise RefusedError(odds.code, odds.message, waivable=odds.waivable)
        return m.Quoted(odds)

    async def _preview(self, query: m.PreviewImport | m.PreviewLoot) -> object:
        if isinstance(query, m.PreviewLoot):
            return await loot_preview(self.runner, query, self.timer)
        return await import_preview(self.runner, self.client, self.budget, query, self.timer)

    async def _roll_odds(self, query: m.RollOdds) -> m.Odds:
        odds = await self.timer.run(roll_odds(query.formula))  # which has a budget of its own
        if isinstance(odds, Refusal):
            raise RefusedError(odds.code, odds.message, suggestions=odds.suggestions)
        return m.Odds(odds)

    async def _browse(self, query: m.BrowseShop[Any]) -> m.ShopPage[Any]:
        log, seat = self.runner.log, self.client.seat
        state = self._copy(await self.runner.state_for(seat))
        return await shop_page(
            log.codec.system, state, seat, query, new_context(log.dice), self.timer
        )

    async def _claim(self, query: m.ClaimPoster) -> m.Lease:
        log, client = self.runner.log, self.client
        client.claimed_lease = True
        # The position is checked against the head, which another process may have moved.
        await self.runner.sync()
        gm = client.seat.role == "gm"
        return await chat_lease.claim(
            log.store, log.table, log.state.seq, client.socket.id, gm, query
        )
