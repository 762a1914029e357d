"""Answers about shops: a page of wares, and the previews of an import and of loot."""

import asyncio
import threading
from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec import Raw

from vttbridge import spreadsheets
from vttbridge.live.frames import batched
from vttbridge.live.runner import Runner
from vttbridge.live.time_slices import CpuTimer, OvertimeError
from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.context import Context
from vttbridge.model.description import description_of
from vttbridge.model.entities import Seat, Shop, Ware
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem
from vttbridge.protocol import messages as m
from vttbridge.protocol.codec import encode
from vttbridge.server import limits
from vttbridge.server.ws.client_socket import ClientSocket
from vttbridge.server.ws.seat_budget import SeatBudget
from vttbridge.table import browse
from vttbridge.table.import_preview import detail_roles, shop_changes
from vttbridge.table.steps import finish, one_step

MAX_QUOTED_WARES = 50
PREVIEWED_WARES = 200


def _beside(rest: object, wares: Iterable[object]) -> list[Any]:
    """As many wares as fit in one page with the rest of the answer."""
    return [Raw(piece) for piece in next(batched(map(encode, [rest, *wares])))[1:]]


async def shop_page(
    system: AnySystem,
    state: State,
    seat: Seat,
    query: m.BrowseShop[Any],
    context: Context,
    timer: CpuTimer,
) -> m.ShopPage[Any]:
    buyer = query.character
    found = await timer.run(browse.search(system, state, seat, query.shop, query.search))
    categories = await timer.run(one_step(browse.categories_of, found))
    prices = await timer.run(one_step(browse.price_steps, system, found))
    found = await timer.run(one_step(browse.within, system, found, query.category, query.max_price))
    chances: dict[str, float] = {}
    if query.sort == "chance" or query.min_chance:
        if not buyer:
            raise RefusedError("bad_request", "To go by chance, name the character who would buy.")
        try:
            steps = browse.chances(system, state, seat, found, buyer, context)
            chances = await timer.run(steps, timer.spent + limits.QUOTE_SECONDS)
        except OvertimeError:
            raise RefusedError("limit", browse.TOO_MANY_CHANCES) from None
        found = [one for one in found if chances[one.ware.id] >= query.min_chance]
    order = partial(browse.ordered, found, query.sort, chances, descending=query.descending)
    found = await timer.run(one_step(order))

    limit = min(query.limit, MAX_QUOTED_WARES) if buyer else query.limit
    describe = partial(browse.describe_ware, system, state, seat)
    described, deadline = [], timer.spent + limits.QUOTE_SECONDS
    for one in found[query.offset : query.offset + limit]:
        try:
            described.append(await timer.run(describe(one, buyer, context), deadline))
        except OvertimeError:
            # The rest of the page goes without odds.
            described.append(finish(describe(one, None, context)))
    return m.ShopPage(_beside((categories, prices), described), len(found), categories, prices)


async def import_preview(
    runner: Runner,
    client: ClientSocket,
    budget: SeatBudget,
    query: m.PreviewImport,
    timer: CpuTimer,
) -> m.ImportPreview[Any]:
    system, state, over = runner.log.codec.system, runner.log.state, threading.Event()
    if query.shop and query.shop not in state.all(Shop):
        raise not_found("shop")
    wares = list(state.children.get(query.shop or "", {}).values())
    earlier = await timer.run(detail_roles(wares))
    choices = spreadsheets.Choices(
        query.columns or {}, query.groups or {}, query.leave_out, earlier
    )
    client.previewed = None
    async with budget.previewing():
        try:
            found = await asyncio.to_thread(
                spreadsheets.read_isolated, client.uploaded(), query.filename, system, over, choices
            )
        finally:
            over.set()
    listings, problems, remarks, reading, coverage = client.previewed = found
    budget.make_room_for_file(client)
    changes = None
    if query.shop and listings:
        changes = await timer.run(shop_changes(system, wares, listings, coverage))
    first = (
        browse.Shelved(
            "",
            ware.name,
            ware.price,
            system.price_text(ware.price),
            hidden=ware.hidden,
            stock=ware.stock,
            gm_details=ware.gm_details,
            **description_of(ware),
        )
        for ware in listings[:PREVIEWED_WARES]
    )
    rest = problems, remarks, reading, changes
    return m.ImportPreview(_beside(rest, first), len(listings), *rest)


async def loot_preview(runner: Runner, query: m.PreviewLoot, timer: CpuTimer) -> m.LootPreview[Any]:
    system = runner.log.codec.system
    with timer.counting():
        wares = runner.log.state.all(Ware).copy()
    found = await timer.run(spreadsheets.read_loot(query.text, system, wares.values()))
    prices = [wares[i.ware].price if i.ware and i.price is None else i.price for i in found.items]
    texts = ["" if price is None else system.price_text(price) for price in prices]
    return m.LootPreview(found.items, texts, found.amount, found.problems, found.remarks)
