"""Play goes on while servers and Redis are killed, sockets are cut and replies are lost.

VTTBRIDGE_FAULT_ROUNDS, _COMMANDS and _SEED make a longer or a different run. The seed fixes the
faults and each client's choices; the operating system still decides how they interleave.
"""

import asyncio
import os
import random
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from tests.faults.crowd import Client, Relay, audit
from tests.server.rig import add_character, stored_log, until
from tests.support.redis import RedisCluster, RedisServer
from tests.support.server import Server

ROUNDS = int(os.environ.get("VTTBRIDGE_FAULT_ROUNDS", "1"))
SEED = int(os.environ.get("VTTBRIDGE_FAULT_SEED", "1"))
COMMANDS = int(os.environ.get("VTTBRIDGE_FAULT_COMMANDS", "0"))
"""The least to have acknowledged on each store. The kills are spread among them."""
TABLES = 8


async def restart(process):
    process.kill()
    await asyncio.to_thread(process.start)


async def seat_clients(servers, chance):
    tables = {}
    for _ in range(TABLES):
        table = await servers[0].create_table()
        gm, watcher = table["tokens"]["gm"], table["tokens"]["spectator"]
        async with servers[0].seat(gm) as wire:
            kay = await add_character(wire)
        tables[table["table"]] = [
            Client(servers, token, character, random.Random(chance.random()))
            for token, character in ((gm, kay), (gm, kay), (gm, kay), (watcher, None))
        ]
    return tables


async def set_up(kind, directory, stack):
    """The servers, the Redis nodes and the address of Redis."""
    nodes, url, relay = [], None, None
    if kind == "redis":
        nodes = [stack.enter_context(RedisServer(directory / "redis"))]
        url, relay = nodes[0].url, await stack.enter_async_context(Relay(nodes[0]))
    elif kind == "cluster":
        cluster = stack.enter_context(RedisCluster(directory / "redis"))
        nodes, url = cluster.nodes, cluster.url
    urls = [relay.url if relay else url, url] if url else [None]
    servers = [Server(directory, "--no-rate-limit", redis_url=each) for each in urls]
    for server in servers:
        stack.callback(server.kill)
    await asyncio.gather(*(asyncio.to_thread(server.start) for server in servers))
    return servers, nodes, url, relay


@pytest.mark.timeout(120 + 60 * ROUNDS + COMMANDS // 100)
@pytest.mark.parametrize("kind", ["sqlite", "redis", "cluster"])
async def test_nothing_seen_is_lost_changed_or_doubled(kind, tmp_path):
    chance = random.Random(SEED)
    async with AsyncExitStack() as stack:
        servers, nodes, url, relay = await set_up(kind, tmp_path, stack)
        tables = await seat_clients(servers, chance)
        clients = [client for seated in tables.values() for client in seated]
        players = [client for client in clients if client.playing]

        async def everyone_plays_on():
            goals = [(player, len(player.acknowledged) + 3) for player in players]
            await until(lambda: all(len(p.acknowledged) >= goal for p, goal in goals))

        def acknowledged():
            return sum(len(player.acknowledged) for player in players)

        async with asyncio.TaskGroup() as group:
            running = [group.create_task(client.run()) for client in clients]
            for number in range(1, ROUNDS + 1):
                while acknowledged() < COMMANDS * number / ROUNDS:
                    await everyone_plays_on()
                victims = [chance.choice(servers), chance.choice(nodes or servers)]
                for victim in chance.sample(victims, 2):
                    await everyone_plays_on()
                    if relay:
                        relay.replies_to_lose = 2
                    for client in chance.sample(clients, 10):
                        client.cut()
                    await everyone_plays_on()
                    assert all("Traceback" not in server.output for server in servers)
                    await restart(victim)
            await everyone_plays_on()
            for player in players:
                player.playing = False
            await until(lambda: not any(player.pending for player in players))
            for table, seated in tables.items():
                log = await stored_log(servers[0], table, url)
                await until(lambda log=log, seated=seated: all(c.seq >= len(log) for c in seated))
                audit(log, seated)
            for task in running:
                task.cancel()

        assert all("Traceback" not in server.output for server in servers)
        tally = sum((client.tally for client in clients), Counter())
        tally["acknowledged"] = acknowledged()
        tally["lost Redis replies"] = relay.lost if relay else 0
        print(kind, dict(tally))
        assert tally["repeats"], "No fault made a client repeat a stored command"
        assert not relay or relay.lost
