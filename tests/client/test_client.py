import asyncio

import pytest
from websockets.asyncio.client import ClientConnection

from tests.support.backups import back_up, restore
from tests.support.proxy import Proxy
from tests.support.redis import free_ports
from tests.support.server import Server, new_id
from vttbridge.admin import hosting
from vttbridge.client import Client, ClientError, ClosedError, RefusedError
from vttbridge.client.links import socket_url, split_link
from vttbridge.model.entities import Character, Dossier, Item, Shop
from vttbridge.store import Storage
from vttbridge.systems import SYSTEMS

RIFLE = {"name": "Rifle", "price": {"dc": 15}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
async def made(server):
    return await server.create_table()


@pytest.fixture
async def store(server):
    opened = await Storage(server.directory / "data").open()
    yield opened
    await opened.close()


@pytest.fixture
async def gm(made):
    async with Client.from_link(made["links"]["gm"]) as client:
        yield client


@pytest.fixture
async def proxy(server):
    async with Proxy(server.port) as running:
        yield running


@pytest.fixture
async def far(proxy, made):
    """The player, on a bad line."""
    async with Client(proxy.url, made["tokens"]["player"]) as client:
        yield client


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def take(events, count):
    async with asyncio.timeout(30):
        return [await anext(events) for _ in range(count)]


async def unplug(proxy, client):
    proxy.down = True
    proxy.cut()
    await until(lambda: not client.connected)


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ("http://127.0.0.1:8765/#token=a.b", "ws://127.0.0.1:8765/ws"),
        (
            " <https://example.org/g/ws/overlay?scale=2#token=a.b&x=1>\n",
            "wss://example.org/g/ws/ws",
        ),
        ("ws://[::1]:80/ws#token=a.b", "ws://[::1]:80/ws"),
    ],
)
def test_links(link, url):
    address, token = split_link(link)
    assert (socket_url(address), token) == (url, "a.b")


async def test_a_purchase_is_typed_and_kept_in_the_state(gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9})).character
    assert (await gm.quote("buy", character=kay, item=RIFLE)).success.exact == "3/4"
    event = await gm.do("buy", character=kay, item=RIFLE, options={"take": 10})
    assert gm.all(Character)[kay].scores == {"wealth": 7}
    assert gm.all(Dossier)[kay].sheet.wealth == event.changes[0].after == 7
    assert [(item.name, item.price.dc) for item in gm.all(Item).values()] == [("Rifle", 15)]
    await gm.do("undo", seq=event.seq)
    assert (gm.all(Item), gm.seat.role, gm.system, gm.seq) == ({}, "gm", "stardrive", event.seq + 1)


async def test_refusals_and_mistakes_leave_the_client_working(gm):
    with pytest.raises(RefusedError, match="position 4") as refused:
        await gm.roll("4d6zz")
    assert refused.value.code == "bad_formula"
    with pytest.raises(ValueError, match="256 kB"):
        await gm.roll("1" * 300_000)
    with pytest.raises(TypeError, match="ask"):
        await gm.do("ping")
    command = new_id()
    assert await gm.do("roll", formula="9d9", id=command) == await gm.do(
        "roll", formula="9d9", id=command
    )
    assert gm.seq == 2


async def test_a_first_connection_that_fails_says_why(server):
    unused = f"http://127.0.0.1:{free_ports(1)[0]}"
    for address, code in [(server.url, "bad_token"), (unused, "unreachable")]:
        with pytest.raises(ClosedError) as closed:
            async with Client(address, "0123456789ab.wrong"):
                pass
        assert closed.value.code == code


async def test_a_purchase_whose_answer_is_lost_is_charged_once(made, proxy):
    async with Client(proxy.url, made["tokens"]["gm"]) as gm:
        kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9})).character
        events, proxy.deaf = gm.events(), True
        buying = asyncio.create_task(gm.do("buy", character=kay, item=RIFLE, options={"take": 10}))
        await until(lambda: b"Rifle" in proxy.lost)
        proxy.cut()
        bought, rolled = await buying, await gm.roll("1d6")
        assert await take(events, 2) == [bought, rolled]
        assert (rolled.seq, len(gm.all(Item))) == (4, 1)


async def test_a_link_whose_reply_is_lost_is_reported(made, proxy):
    async with Client(proxy.url, made["tokens"]["gm"]) as gm:
        assert (await gm.ask("invite", name="Ann")).token.startswith(gm.table)
        proxy.cut_before(b'"type":"reply"')
        with pytest.raises(ClientError, match="reissue"):
            await gm.ask("invite", name="Bob")
        assert gm.seq == 3


async def test_every_event_comes_once_through_many_cuts(gm, far, proxy):
    events, rolled = far.events(), []
    for _ in range(4):
        proxy.cut_before(b'"rolls"')
        rolled += await asyncio.gather(*(c.roll("2d6") for c in (gm, far) for _ in range(5)))
    assert await take(events, 40) == sorted(rolled, key=lambda event: event.seq)
    assert (far.seq, proxy.connections) == (41, 5)


async def test_a_long_absence_is_filled_from_history_and_rate_limits_are_waited_out(gm, far, proxy):
    events = far.events()
    await gm.roll("1d4")
    await take(events, 1)
    await unplug(proxy, far)
    await gm.do("add_shop", name="Late")
    # More than one seat may send at once, and more than the server replays.
    links = [await gm.ask("invite", name="Ann") for _ in range(2)]
    async with Client.from_link(links[0].url) as ann, Client.from_link(links[1].url) as bob:
        await asyncio.gather(*(client.roll("1d6") for client in [ann] * 560 + [bob] * 450))
    proxy.down = False
    assert [event.seq for event in await take(events, 1013)] == list(range(3, 1016))
    assert [shop.name for shop in far.all(Shop).values()] == ["Late"]


async def test_a_snapshot_that_is_cut_off_is_fetched_again(gm, far, proxy):
    added = await gm.do("add_character", name="Spy", sheet={"wealth": 3}, visibility="gm")
    await far.ask("ping")
    assert far.all(Character) == {}
    events = far.events()
    proxy.cut_before(b'"type":"welcome"')
    await gm.do("edit_character", character=added.character, visibility="public")
    [event] = await take(events, 1)
    assert (event.seq, proxy.connections) == (3, 2)
    assert far.all(Character)[added.character].name == "Spy"


async def test_a_restore_replaces_the_state_of_a_client_that_was_ahead(gm, far, proxy, store):
    backup = await back_up(store, gm.table)
    for name in "ABC":
        await gm.do("add_shop", name=name)
    await until(lambda: far.seq == 4)
    await unplug(proxy, far)
    await restore(store, backup, replace=True)
    await until(lambda: not gm.all(Shop))
    for _ in range(5):
        await gm.roll("1d6")
    events, proxy.down = far.events(), False
    await until(lambda: far.connected)
    assert (far.all(Shop), far.seq) == ({}, 7)
    assert [await far.roll("1d6")] == await take(events, 1)


async def test_final_closes_reach_requests_and_events(gm, far, proxy, store):
    events = far.events()
    await unplug(proxy, far)
    waiting = asyncio.create_task(far.roll("1d6"))
    await gm.do("revoke", seat=far.seat.id)
    proxy.down = False
    for stopped in (waiting, anext(events), far.roll("1d6")):
        with pytest.raises(ClosedError, match="not valid"):
            await stopped
    events = gm.events()
    await hosting.delete_table(store, gm.table)
    with pytest.raises(ClosedError) as closed:
        await anext(events)
    assert closed.value.code == "table_deleted"


async def test_closing_ends_the_events(gm):
    events = gm.events()
    rolled = await gm.roll("1d6")
    await gm.close()
    assert [event async for event in events] == [rolled]


async def test_nothing_is_lost_or_doubled_by_a_kill(server, gm):
    events, states = gm.events(), []
    gm.on_connection(states.append)
    rolls = [asyncio.create_task(gm.roll("3d6")) for _ in range(300)]
    await rolls[20]
    server.kill()
    rolls += [asyncio.create_task(gm.roll("3d6")) for _ in range(20)]
    await asyncio.to_thread(server.start)
    told = [event for event in await take(events, 321) if event.type != "new_dice"]
    assert told == await asyncio.gather(*rolls)
    assert ((await gm.roll("1d6")).seq, states) == (323, [False, True])


async def test_a_queued_command_waits_until_it_has_caught_up(gm, far, proxy, monkeypatch):
    await unplug(proxy, far)
    missed = await gm.roll("1d20")
    sent_at, send = [], ClientConnection.send

    async def watched(socket, frame, **more):
        if b'"1d8"' in frame:
            sent_at.append(far.seq)
        await send(socket, frame, **more)

    monkeypatch.setattr(ClientConnection, "send", watched)
    queued = asyncio.create_task(far.roll("1d8"))
    proxy.down = False
    await queued
    assert sent_at == [missed.seq]


async def test_it_knows_when_the_stream_is_paused(gm, far):
    assert not far.paused
    await gm.ask("cue_overlay", action="pause")
    await until(lambda: far.paused)


async def test_it_is_told_a_formulas_odds_or_what_to_type(gm):
    (odds,) = (await gm.ask("roll_odds", formula="2d6")).formulas
    assert (odds.lowest, odds.highest, odds.average.exact) == (2, 12, "7")
    for request, kind in ((gm.ask, "roll_odds"), (gm.do, "roll")):
        with pytest.raises(RefusedError) as refusal:
            await request(kind, formula="1d20 5")
        assert refusal.value.suggestions == ["1d20+5", "1d20 # 5"]
    with pytest.raises(RefusedError) as refusal:
        await gm.ask("roll_odds", formula="1000d1000")
    assert (refusal.value.code, refusal.value.suggestions) == ("too_many_outcomes", [])
    assert len((await gm.do("roll", formula="1000d1000")).rolls[0].dice) == 1000


async def test_it_plays_at_a_table_whose_system_it_lacks(made, monkeypatch):
    monkeypatch.delitem(SYSTEMS, "stardrive")
    async with Client(*split_link(made["links"]["gm"])) as gm:
        kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 20})).character
        bought = await gm.do("buy", character=kay, item=RIFLE)
        assert gm.all(Item)[bought.created].price == {"dc": 15}
        assert gm.all(Dossier)[kay].sheet["wealth"] == 19
        assert (await gm.ask("describe_system")).schema["x-system"]["name"] == "Star*Drive d20"
