"""Each limit refuses the client that passes it, and nobody else."""

import asyncio
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path

import pytest
from websockets import ConnectionClosed

from tests.server.rig import (
    farewell,
    fetch,
    hello,
    metric,
    present,
    resend,
    roll,
    roll_many,
    seqs,
    stall,
    turned_away,
    until,
)
from tests.support.redis import HOST
from tests.support.server import new_id
from vttbridge.server import limits
from vttbridge.server.http import static
from vttbridge.server.settings import Settings
from vttbridge.store import Storage

PROXY = (ip_network(HOST),)


def coming_from(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


async def allowed_before_refusal(wire, kind, **fields):
    for count in range(2000):
        if (answer := await wire.request(kind, **fields)).get("code"):
            assert (answer["code"], answer["retryable"]) == ("rate_limited", True)
            return count
    return None


async def test_a_flood_is_refused_and_costs_no_other_seat(start, frozen):
    server = await start()
    here, there = [(await server.create_table())["tokens"] for _ in range(2)]
    async with server.seat(here["player"]) as pest, server.seat(here["player"]) as second_tab:
        assert await allowed_before_refusal(pest, "ping") in (500, 501)
        assert (await resend(second_tab, message := roll()))["code"] == "rate_limited"
        for token in (here["gm"], there["player"]):
            async with server.seat(token) as neighbour:
                assert (await neighbour.do("roll", formula="1d6"))["seq"] == 2
        frozen.now += 1
        assert await allowed_before_refusal(pest, "ping") in (49, 50, 51)
        frozen.now += 1
        assert (await resend(second_tab, message))["seq"] == 3


async def test_heavy_work_spends_the_budget_sooner(start, frozen):
    server = await start()
    tokens = (await server.create_table())["tokens"]
    async with server.seat(tokens["player"]) as pest, server.seat(tokens["spectator"]) as reader:
        await roll_many(pest, 20, "1000d6")
        assert await allowed_before_refusal(reader, "history", changes_only=True) < 400
        message = {"type": "ping", "id": new_id()}
        for _ in range(100):
            await pest.send(f'{{"type":"ping","id":"{message["id"]}"}}'.ljust(250_000))
            if (answer := await pest.answer(message["id"])).get("code"):
                break
        assert answer["code"] == "rate_limited"


async def test_no_rate_limit_lifts_the_limits(start, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_ADDRESS", 1)
    monkeypatch.setattr(limits, "CONNECTIONS_PER_SEAT", 1)
    server = await start(rate_limit=False)
    token = (await server.create_table())["tokens"]["gm"]
    async with server.seat(token), server.seat(token), server.seat(token) as gm:
        assert await allowed_before_refusal(gm, "ping") is None


@pytest.mark.parametrize("trusted", [(), PROXY], ids=["direct", "trusted proxy"])
async def test_failed_hellos_are_limited_by_real_address(start, frozen, trusted):
    server = await start(trusted_proxies=trusted)
    token = (await server.create_table())["tokens"]["gm"]
    async with server.seat(token):
        guess = hello(token[:-4])
        codes = [
            (await turned_away(server, guess, **coming_from("192.0.2.1")))[1] for _ in range(31)
        ]
        assert codes == [4001] * 30 + [4102]
        _, close = await turned_away(server, guess, **coming_from("192.0.2.2"))
        assert close == (4001 if trusted else 4102)
        async with server.socket(**coming_from("192.0.2.1")) as friend:
            assert (await friend.hello(token))["snapshot"]


async def test_good_hellos_are_limited_too(start, frozen):
    server = await start()
    token = (await server.create_table())["tokens"]["gm"]
    server.services.limits.hellos.charge(HOST, 998.5)
    async with server.seat(token):
        assert await turned_away(server, hello(token)) == ("rate_limited", 4102)


@pytest.mark.parametrize(
    ("remote", "forwarded", "client"),
    [
        ("198.51.100.1", ["192.0.2.1"], "198.51.100.1"),
        ("10.0.0.1", ["192.0.2.66, 192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        ("::ffff:10.0.0.1", ["192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.66, unknown"], "10.0.0.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["2001:db8::1:2:3:4"], "2001:db8::/64"),
    ],
)
def test_the_client_is_the_nearest_untrusted_hop(remote, forwarded, client):
    settings = Settings(Storage(Path()), trusted_proxies=(ip_network("10.0.0.0/8"),))
    assert limits.Limits(settings).client_address((remote, 1), forwarded) == client


async def test_a_silent_socket_is_sent_away(start, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 0.05)
    async with (await start()).socket() as wire:
        assert await farewell(wire) == ("no_hello", 4100)


@pytest.mark.parametrize(
    "limit", ["CONNECTIONS", "CONNECTIONS_PER_ADDRESS", "CONNECTIONS_PER_SEAT"]
)
async def test_one_connection_too_many_is_told_so(start, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    server = await start()
    token = (await server.create_table())["tokens"]["gm"]
    await until(lambda: server.services.limits.connections.total == 0)
    async with server.seat(token):
        async with server.seat(token), server.socket() as third:
            with suppress(ConnectionClosed):
                await third.send(hello(token))
            assert await farewell(third) == ("too_many", 4102)
        await until(lambda: server.services.limits.connections.total == 1)
        async with server.seat(token) as next_one:
            await next_one.ask("ping")


async def test_hellos_at_once_cannot_pass_a_seats_limit(start, stack):
    server = await start()
    tokens = (await server.create_table())["tokens"]
    for role, seated in (("player", 50), ("spectator", 55)):
        wires = [await stack.enter_async_context(server.socket()) for _ in range(55)]
        await asyncio.gather(*(wire.send(hello(tokens[role])) for wire in wires))
        assert [(await wire.receive())["type"] for wire in wires].count("welcome") == seated


async def test_sockets_that_send_no_request_are_counted(start, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_ADDRESS", 1)
    server = await start()
    streams = [await asyncio.open_connection(HOST, server.port) for _ in range(3)]
    assert await streams[2][0].read() == b""
    assert not streams[0][0].at_eof()
    for _, writer in streams:
        writer.close()
    await until(lambda: server.services.limits.sockets.total == 0)
    assert (await fetch(server, "/healthz")).status == 200


@pytest.mark.parametrize("first_byte", [0x89, 0x00], ids=["pings", "empty fragments"])
async def test_frames_that_make_no_message_are_limited(start, frozen, caplog, first_byte):
    server = await start()
    async with server.seat((await server.create_table())["tokens"]["gm"]) as pest:
        empty = b"\x80\0\0\0\0"
        pest.socket.transport.write(b"\x01" + empty + (bytes([first_byte]) + empty) * 600)
        assert await pest.close_code() == 1008
    await until(lambda: server.services.limits.connections.total == 0)
    assert not [record for record in caplog.records if record.name.startswith("vttbridge")]
    assert server.services.limits.requests.backlog(HOST) >= 10


async def test_many_sockets_cannot_each_send_a_full_burst_of_pings(start, frozen, stack):
    server = await start()
    token = (await server.create_table())["tokens"]["gm"]
    first, second, calm = [await stack.enter_async_context(server.seat(token)) for _ in range(3)]
    ping = b"\x89\x80\0\0\0\0"
    first.socket.transport.write(ping * 400)
    await first.ask("ping")
    second.socket.transport.write(ping * 400)
    assert await second.close_code() == 1008
    await (await calm.socket.ping())


async def test_http_requests_are_limited_but_health_checks_are_not(start, frozen):
    server = await start()
    server.services.limits.requests.charge(HOST, 2999.5)
    paths = ["/missing", "/missing", "/healthz"]
    assert [(await fetch(server, path)).status for path in paths] == [404, 429, 200]


async def test_the_module_is_paid_for_before_it_is_zipped(start, frozen):
    server = await start()
    server.services.limits.requests.charge(HOST, 2920)
    asked = [fetch(server, static.MODULE_ZIP, {"Host": f"vtt{n}.test"}) for n in range(4)]
    assert sorted(got.status for got in await asyncio.gather(*asked)) == [200, 200, 429, 429]


@pytest.mark.parametrize("role", ["player", "spectator"])
async def test_a_stalled_reader_is_dropped_and_can_resume(start, stack, role):
    server = await start(rate_limit=False)
    tokens = (await server.create_table())["tokens"]
    stalled, transport = await stall(server, tokens[role], stack)
    dropped, buffered = await metric(server, "slow_readers"), []
    async with server.seat(tokens["gm"]) as gm:
        while not transport.is_closing():
            buffered.append(transport.get_write_buffer_size())
            assert buffered[-1] < 3 * 2**20
            last = await gm.do("roll", formula="1000d6")
        await present(gm, [gm.welcome["seat"]["id"]])
    assert max(buffered) > 2**20 - 100_000
    assert await metric(server, "slow_readers") == dropped + 1
    async with server.seat(tokens[role], resume=stalled.cursor) as back:
        await back.event(last["seq"])
        assert seqs(back.events) == seqs(gm.events)


async def test_keepalive_ends_a_reader_that_stalled_below_the_limit(start, stack, monkeypatch):
    monkeypatch.setattr(limits, "PING_SECONDS", 0.01)
    server = await start(rate_limit=False)
    tokens = (await server.create_table())["tokens"]
    stalled, transport = await stall(server, tokens["player"], stack)
    async with server.seat(tokens["gm"]) as gm:
        await roll_many(gm, 10, "1000d6")
    assert 64_000 < transport.get_write_buffer_size() < 2**20
    monkeypatch.setattr(limits, "PONG_SECONDS", 0.02)
    await until(lambda: not server.services.runners[stalled.welcome["table"]].subscribers.seats)


async def test_an_idle_table_leaves_memory_and_comes_back(start, redis_url):
    server = await start(redis_url=redis_url, idle_seconds=0.05)
    idle, busy = [await server.create_table() for _ in range(2)]
    async with server.seat(busy["tokens"]["gm"]):
        async with server.seat(idle["tokens"]["gm"]) as gm:
            await gm.do("roll", formula="1d6")
            assert await metric(server, "tables") == 2
        await until(lambda: list(server.services.runners) == [busy["table"]])
        async with server.seat(idle["tokens"]["gm"], resume=gm.welcome["cursor"]) as back:
            assert await back.event(2) == gm.events[0]


async def test_a_backup_past_its_limit_is_refused_and_forgotten(start, monkeypatch):
    monkeypatch.setattr(limits, "BACKUP_BYTES", 6)
    async with (await start()).host() as host:
        await host.ask("upload", offset=0, data="AAAAAAAA")
        assert (await host.request("upload", offset=6, data="AA=="))["code"] == "limit"
        assert (await host.request("restore_table"))["code"] == "no_file"
