"""What one seat can cost is bounded, however many of its sockets ask at once."""

import asyncio
import base64
import multiprocessing
from types import SimpleNamespace

import pytest

from tests.server.rig import (
    add_character,
    hello,
    names,
    resend,
    roll,
    roll_many,
    snapshot,
    stall,
    turned_away,
    until,
    upload,
)
from tests.spreadsheets.files import nested_workbook
from tests.support.server import new_id
from vttbridge import spreadsheets
from vttbridge.live import replay
from vttbridge.server import limits
from vttbridge.server.ws import queries


@pytest.fixture
async def here(start, stack):
    """A table with every limit in force, where the player's Kay, at Wealth 9, has a shop."""
    server = await start()
    table = await server.create_table()
    tokens = table["tokens"]

    async def seat(role, **more):
        # It may end with frames unread, which would hold up its closing.
        wire = await stack.enter_async_context(server.socket(close_timeout=0))
        await wire.hello(tokens[role], **more)
        return wire

    gm, player = await seat("gm"), await seat("player")
    seat_id = player.welcome["seat"]["id"]
    kay = await add_character(gm, owners=[seat_id])
    shop = (await gm.do("add_shop", name="Depot"))["created"]
    listed = [{"name": f"Kit {dc}", "price": {"dc": dc}} for dc in range(13, 17)]
    await gm.do("stock_shop", shop=shop, wares=listed)
    wares = [ware["id"] for ware in (await gm.ask("browse_shop", shop=shop))["wares"]]
    return SimpleNamespace(
        server=server,
        tokens=tokens,
        seat=seat,
        gm=gm,
        player=player,
        kay=kay,
        shop=shop,
        wares=wares,
        limits=server.services.limits,
        runner=server.services.runners[table["table"]],
        budget_key=(table["table"], seat_id, ""),
    )


def buy(here, **more):
    return {"type": "buy", "id": new_id(), "character": here.kay, "ware": here.wares[0], **more}


@pytest.mark.parametrize("kind", ["history", "quote", "stale prices", "shop page"])
async def test_a_request_waits_until_the_last_one_is_paid_for(frozen, here, kind):
    await roll_many(here.gm, 20, "1000d6")
    cart = {"type": "buy_list", "id": new_id(), "character": here.kay, "wares": here.wares}
    await here.gm.do(
        "stock_shop", shop=here.shop, wares=[{"name": "Axe", "price": {"dc": 20}}] * 50
    )
    request = {
        "history": {"type": "history", "changes_only": True},
        "quote": {"type": "quote", "command": cart},
        "stale prices": {**cart, "quoted": ["DC 0"] * 4},
        "shop page": {"type": "browse_shop", "shop": here.shop, "character": here.kay},
    }[kind]
    tabs = [await here.seat("player") for _ in range(10)]
    # Room for ten requests that took no work, or for one that takes any.
    here.limits.commands.charge(here.budget_key, 498.9)
    answers = await asyncio.gather(*(resend(tab, {**request, "id": new_id()}) for tab in tabs))
    assert [answer.get("code") for answer in answers].count("rate_limited") == 9


@pytest.mark.parametrize("stale", [False, True], ids=["quote", "price_changed"])
async def test_the_table_moves_on_during_a_quote_which_does_not_see_it(here, monkeypatch, stale):
    quote, stage = queries.quote, []

    def dawdling(*args):
        stage.append("begun")
        while "edited" not in stage:
            yield
        return (yield from quote(*args))

    monkeypatch.setattr(queries, "quote", dawdling)
    monkeypatch.setattr(limits, "QUOTE_SECONDS", 60)
    ask = buy(here, quoted={"dc": 2}) if stale else {"type": "quote", "command": buy(here)}
    answer = asyncio.create_task(resend(here.player, {**ask, "id": new_id()}))
    await until(lambda: stage)
    await here.gm.do("edit_ware", ware=here.wares[0], price={"dc": 25})
    stage.append("edited")
    odds = (await answer).get("result", await answer)["quote"]
    # At Wealth 9, DC 13 needs a 4 or more.
    assert (odds["price"]["dc"], odds["success"]["exact"]) == (13, "17/20")


async def test_a_list_at_stale_prices_is_refused_with_the_new_odds(here):
    fields = {"character": here.kay, "wares": here.wares[2:3], "quoted": ["DC 13"]}
    refusal = await here.player.request("buy_list", **fields)
    assert (refusal["code"], refusal["quote"]["success"]["exact"]) == ("price_changed", "3/4")


async def test_odds_that_take_too_long_are_given_up(here, monkeypatch):
    monkeypatch.setattr(limits, "QUOTE_SECONDS", -1)
    assert (await here.player.request("quote", command=buy(here)))["code"] == "too_many_outcomes"
    refusal = await resend(here.player, buy(here, quoted={"dc": 2}))
    assert (refusal["code"], refusal.get("quote")) == ("price_changed", None)
    page = await here.player.ask("browse_shop", shop=here.shop, character=here.kay)
    assert [(ware["id"], ware.get("quote")) for ware in page["wares"]] == [
        (ware, None) for ware in here.wares
    ]
    assert "success" in await resend(here.player, buy(here))


async def test_history_that_takes_too_long_comes_in_shorter_pages(here, monkeypatch):
    last = await roll_many(here.gm, 120)
    monkeypatch.setattr(limits, "HISTORY_SECONDS", -1)
    read, page = [], {"before": None}
    while page["before"] or not read:
        page = await here.player.ask("history", before=page["before"], limit=500)
        assert len(page["events"]) < 120
        read += [event["seq"] for event in page["events"]]
    assert read == list(range(last["seq"], 0, -1))


async def test_a_replay_of_too_many_bytes_becomes_a_snapshot(here, monkeypatch):
    monkeypatch.setattr(replay, "MAX_REPLAY_BYTES", 100_000)
    far = here.gm.cursor
    await roll_many(here.gm, 3, "1000d6")
    near = here.gm.cursor
    await roll_many(here.gm, 3, "1000d6")
    assert (await here.seat("player", resume=far)).welcome["snapshot"]
    assert not (await here.seat("player", resume=near)).welcome.get("snapshot")


async def test_joins_at_once_are_admitted_one_by_one(frozen, here, stack):
    cursor = here.gm.cursor
    await roll_many(here.gm, 10, "1000d6")
    spent = here.limits.joins.backlog(here.budget_key) * 50
    here.limits.joins.charge(here.budget_key, 999 - spent)
    tabs = [await stack.enter_async_context(here.server.socket()) for _ in range(10)]
    await asyncio.gather(*(tab.send(hello(here.tokens["player"], resume=cursor)) for tab in tabs))
    firsts = [await tab.receive() for tab in tabs]
    assert sorted(first.get("code", "") for first in firsts) == ["", *["rate_limited"] * 9]
    assert (await here.seat("gm")).welcome["snapshot"]


async def test_a_seat_with_too_much_unread_gets_no_more_sockets(here, stack, monkeypatch):
    _, transport = await stall(here.server, here.tokens["spectator"], stack)
    await roll_many(here.gm, 10, "1000d6")
    await until(lambda: transport.get_write_buffer_size() > 100_000)
    monkeypatch.setattr(limits, "UNREAD_PER_SEAT", 100_000)
    assert await turned_away(here.server, hello(here.tokens["spectator"])) == ("rate_limited", 4102)


@pytest.mark.parametrize("sent", ["events", "snapshots"])
async def test_a_seats_sockets_share_what_they_may_leave_unread(here, stack, monkeypatch, sent):
    for number in range(150 * (sent == "snapshots")):
        await here.gm.do("give_item", holder="party", name=f"{number:04}" + "🎲" * 96)
    monkeypatch.setattr(limits, "UNREAD_PER_SEAT", 200_000)
    stalled = [(await stall(here.server, here.tokens["spectator"], stack))[1] for _ in range(8)]
    for visibility in ("private", "public") * 3:
        if sent == "events":
            await here.gm.do("roll", formula="1000d6")
        else:
            await here.gm.do("edit_character", character=here.kay, visibility=visibility)
        here.runner.subscribers.flush()
        await here.gm.ask("ping")
        assert sum(transport.get_write_buffer_size() for transport in stalled) < 500_000
    assert any(transport.is_closing() for transport in stalled)


async def test_an_event_that_overtakes_a_snapshot_keeps_it_owed(here, start, monkeypatch):
    spy = await add_character(here.gm, "Spy", visibility="gm")
    overlay = await here.seat("spectator")
    # This server hears of both events at once, as it can when they are made on another.
    monkeypatch.setattr(here.runner, "log_changed", lambda: None)
    async with (await start()).seat(here.tokens["gm"]) as elsewhere:
        await elsewhere.do("edit_character", character=spy, visibility="public")
        last = await elsewhere.do("roll", formula="1d6")
    await here.runner.sync()
    for wire in (here.player, overlay):
        await wire.event(last["seq"])
        assert wire.cursor.endswith("-owed")
        wire.welcome = await wire.next("welcome")
        assert names(await snapshot(wire), "character") == ["Kay", "Spy"]


async def test_a_seat_can_add_only_so_much_to_the_log(frozen, here):
    here.limits.log_bytes.charge(here.budget_key, 10_000_000 - 60_000)
    rolls = [roll("1000d6") for _ in range(4)]
    *played, refusal = [await resend(here.player, each) for each in rolls]
    assert [event["type"] for event in played] == ["roll"] * 3
    assert (refusal["code"], refusal.get("retryable")) == ("limit", None)
    assert "Try again in a minute" in refusal["message"]
    assert await resend(here.player, rolls[0]) == played[0]
    assert (await (await here.seat("player")).request("roll", formula="1d6"))["code"] == "limit"
    assert (await here.gm.do("roll", formula="1d6"))["seq"] == played[-1]["seq"] + 1
    frozen.now += 60
    assert (await resend(here.player, rolls[-1]))["type"] == "roll"


async def test_a_spectator_may_send_only_short_messages(here):
    overlay = await here.seat("spectator")
    await overlay.ask("ping")
    await overlay.send(" " * 20_000)
    assert await overlay.close_code() == 1009


async def test_a_seats_sockets_share_the_room_for_files(here, monkeypatch):
    monkeypatch.setattr(limits, "FILES_PER_SEAT", 250)
    tabs = [await here.seat("gm") for _ in range(3)]
    for tab in tabs:
        await upload(tab, b"a" * 100)
    more = {"offset": 100, "data": base64.b64encode(b"a").decode()}
    codes = [(await tab.request("upload", **more)).get("code") for tab in tabs]
    assert codes == ["no_file", None, None]


async def test_a_workbook_cannot_take_the_server_with_it(here):
    await upload(here.gm, nested_workbook())
    [problem] = (await here.gm.ask("preview_import", filename="shop.xlsx"))["problems"]
    assert "too much memory" in problem
    assert multiprocessing.active_children() == []
    await upload(here.gm, b"name,dc\nAxe,3")
    assert (await here.gm.ask("preview_import", filename="shop.csv"))["total"] == 1
    assert (await here.gm.do("import_shop", shop=here.shop))["outcome"] == "Added Axe"


async def test_a_seat_previews_one_file_at_a_time_and_plays_meanwhile(here, monkeypatch):
    reading = []

    def wait(data, filename, system, over, choices):
        reading.append(over)
        over.wait(30)
        return spreadsheets.read_shop(data, filename, system)

    monkeypatch.setattr(spreadsheets, "read_isolated", wait)
    tab = await here.seat("gm")
    for wire in (here.gm, tab):
        await upload(wire, b"name,dc\nAxe,3")
    first = asyncio.create_task(here.gm.ask("preview_import", filename="a.csv"))
    await until(lambda: reading)
    assert (await tab.request("preview_import", filename="a.csv"))["code"] == "rate_limited"
    await tab.do("roll", formula="1d6")
    reading[0].set()
    assert (await first)["total"] == 1
