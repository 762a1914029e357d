"""What the server, fault and deployment tests share."""

import asyncio
import base64
import http.client
import json
import socket
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

from prometheus_client.parser import text_string_to_metric_families

from tests.support.redis import HOST
from tests.support.server import Server, new_id
from vttbridge.admin import host_keys
from vttbridge.server.process import app
from vttbridge.server.process.port import listen
from vttbridge.server.settings import Settings
from vttbridge.store import Storage

RIFLE = {"name": "Rifle", "price": {"dc": 13}}


def roll(formula="1d20", **more):
    return {"type": "roll", "id": new_id(), "formula": formula, **more}


def hello(token, **more):
    return {"type": "hello", "protocol": 1, "token": token, **more}


def seqs(events):
    return [event["seq"] for event in events]


async def resend(wire, message):
    await wire.send(message)
    return await wire.answer(message["id"])


async def roll_many(wire, count, formula="1d20"):
    """The last of their events."""
    for done in range(0, count, 20):
        batch = [roll(formula) for _ in range(min(20, count - done))]
        for message in batch:
            await wire.send(message)
        last = await wire.answer(batch[-1]["id"])
        assert "seq" in last, last
    return last


async def add_character(gm, name="Kay", wealth=9, **more):
    return (await gm.do("add_character", name=name, sheet={"wealth": wealth}, **more))["character"]


async def snapshot(wire):
    """The entities of the snapshot that `wire.welcome` starts."""
    page = wire.welcome
    assert page["snapshot"]
    entities = list(page["entities"])
    while page.get("more"):
        page = await wire.next("entities")
        entities += page["entities"]
    return entities


def names(entities, kind):
    return [entity["name"] for entity in entities if entity["kind"] == kind]


async def farewell(wire):
    """The code of the refusal that the server ends with, and its close code."""
    while (message := await wire.receive())["type"] != "refused":
        pass
    return message["code"], await wire.close_code()


async def turned_away(server, message, **options):
    async with server.socket(**options) as wire:
        await wire.send(message)
        return await farewell(wire)


async def present(wire, seats):
    """Read on until exactly these seats are connected."""
    told = [message for message in map(json.loads, wire.frames) if message["type"] == "presence"]
    while not told or set(told[-1]["seats"]) != set(seats):
        told.append(await wire.next("presence"))


async def until(condition):
    async with asyncio.timeout(30):
        while not (await met if asyncio.iscoroutine(met := condition()) else met):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def upload(wire, data):
    for offset in range(0, len(data), 150_000):
        piece = base64.b64encode(data[offset : offset + 150_000]).decode()
        await wire.ask("upload", offset=offset, data=piece)


async def stall(server, token, stack):
    """A seated client that reads nothing more, with little room in the kernel."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect((HOST, server.port))
    wire = await stack.enter_async_context(server.socket(sock=narrow, close_timeout=0))
    await wire.hello(token)
    await wire.ask("ping")
    wire.socket.transport.pause_reading()
    clients = server.services.runners[wire.welcome["table"]].subscribers
    [client] = [
        client for client in clients if client.socket.remote_address == narrow.getsockname()
    ]
    near_end = client.socket.transport.get_extra_info("socket")
    near_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    return wire, client.socket.transport


async def fetch(server, path, headers=None, method="GET"):
    def request():
        with closing(http.client.HTTPConnection(HOST, server.port, timeout=30)) as connection:
            connection.request(method, path, headers=headers or {})
            got = connection.getresponse()
            return SimpleNamespace(status=got.status, headers=got.headers, body=got.read())

    return await asyncio.to_thread(request)


async def health_becomes(server, status):
    async def met():
        return (await fetch(server, "/healthz")).status == status

    await until(met)


async def metric(server, name):
    families = text_string_to_metric_families((await fetch(server, "/metrics")).body.decode())
    return next(f.samples[0].value for f in families if f.name == f"vttbridge_{name}")


async def stored_log(server, table, redis_url=None):
    """The table's events, straight from the store."""
    store = await Storage(server.directory / "data", redis_url).open()
    try:
        return [json.loads(entry.data) for entry in await store.read(table, 0, 10**9)]
    finally:
        await store.close()


@asynccontextmanager
async def in_process(directory, redis_url=None, **settings):
    """A real server on the test's own loop, so that a test can shorten its limits."""
    server = Server(directory, redis_url=redis_url)
    storage = Storage(server.directory / "data", redis_url)
    listener = listen(HOST, server.port)
    async with app.serving(
        Settings(storage, port=server.port, **settings), listener
    ) as server.services:
        link = await host_keys.host_link(server.services.store, server.url)
        (server.directory / f"{server.port}.log").write_text(link, encoding="utf-8")
        yield server
