"""The store is down, full or forgetful, or the server is told to stop."""

import asyncio
import logging
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
from websockets import ConnectionClosed

from tests.faults.crowd import Relay
from tests.server.rig import (
    add_character,
    fetch,
    health_becomes,
    hello,
    in_process,
    metric,
    names,
    resend,
    roll,
    roll_many,
    snapshot,
    stored_log,
    turned_away,
    until,
)
from tests.support.redis import HOST
from tests.support.server import Server
from vttbridge.store import database, schema


async def weather(server, caplog, break_store, mend_store):
    """Break the store under a seated GM, and return the event of the roll that had to wait."""
    caplog.set_level(logging.INFO)
    async with server.seat((await server.create_table())["tokens"]["gm"]) as gm:
        await gm.do("roll", formula="1d6")
        await break_store()
        message = roll("1000d1000000")
        for _ in range(2):
            refusal = await resend(gm, message)
            assert (refusal["code"], refusal["retryable"]) == ("unavailable", True)
        assert (await fetch(server, "/healthz")).status == 503
        assert await metric(server, "store_up") == 0
        await mend_store()
        await health_becomes(server, 200)
        event = await resend(gm, message)
        assert [e["seq"] for e in gm.events if e.get("command") == message["id"]] == [event["seq"]]
    await until(lambda: server.services.health.up)
    said = [record.message for record in caplog.records if record.name.endswith(".health")]
    assert said == ["The store is unavailable", "The store is back"]
    return event


async def test_redis_down(tmp_path, redis, caplog):
    async def down():
        redis.kill()
        assert await turned_away(server, hello("0" * 12 + ".0")) == ("unavailable", 4103)

    async with in_process(tmp_path, redis.url) as server:
        event = await weather(server, caplog, down, lambda: asyncio.to_thread(redis.start))
    # Event 3 retired the dice of the Redis that died.
    assert (event["seq"], event["fair"]["n"]) == (4, 1)


async def test_redis_full(tmp_path, redis, caplog):
    def room(size):
        return lambda: asyncio.to_thread(redis.call, "CONFIG", "SET", "maxmemory", size)

    async with in_process(tmp_path, redis.url) as server:
        event = await weather(server, caplog, room(1), room(0))
    # Event 3 retired the link that the refused roll had drawn from.
    assert (event["seq"], event["fair"]["n"]) == (4, 1)


async def test_sqlite_full(tmp_path, caplog):
    def room(pages):
        return lambda: server.services.store._writer.rows(f"PRAGMA max_page_count = {pages}")

    async with in_process(tmp_path) as server:
        event = await weather(server, caplog, room(1), room(10**6))
    assert event["fair"]["n"] == 1


async def test_sqlite_locked(tmp_path, caplog, monkeypatch):
    def run(sql):
        return lambda: asyncio.to_thread(rival.execute, sql)

    monkeypatch.setattr(schema, "LOCK_SECONDS", 0.05)
    async with in_process(tmp_path) as server:
        path = tmp_path / "data" / database.FILE_NAME
        with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as rival:
            event = await weather(server, caplog, run("BEGIN IMMEDIATE"), run("ROLLBACK"))
    assert event["seq"] == 4


async def test_a_commit_whose_reply_is_lost_is_told_and_not_made_again(tmp_path, redis):
    async with Relay(redis) as relay, in_process(tmp_path, relay.url) as server:
        tokens = (await server.create_table())["tokens"]
        async with server.seat(tokens["gm"]) as gm, server.seat(tokens["player"]) as player:
            await gm.do("roll", formula="1d6")
            relay.replies_to_lose = 1
            assert (await resend(gm, message := roll()))["code"] == "unavailable"
            stored = await player.event(3)
            assert stored == await resend(gm, message)
            assert (await gm.do("roll", formula="1d6"))["seq"] == 4


async def test_a_server_that_keeps_losing_races_is_given_a_turn(tmp_path, redis, monkeypatch):
    async with in_process(tmp_path, redis.url) as slow, in_process(tmp_path, redis.url) as fast:
        table = await slow.create_table()
        tokens = table["tokens"]
        async with slow.seat(tokens["gm"]) as gm, fast.seat(tokens["player"]) as player:
            commit, rival = slow.services.store.commit, fast.services.runners[table["table"]].log

            async def commit_too_late(*args):
                await player.ask("ping")
                if not rival.give_way:
                    await player.do("roll", formula="1d6")
                return await commit(*args)

            monkeypatch.setattr(slow.services.store, "commit", commit_too_late)
            assert (await gm.do("roll", formula="1d6"))["seq"] >= 10
            await player.do("roll", formula="1d6")
            assert not rival.give_way


async def test_redis_comes_back_with_less(tmp_path, redis):
    async with in_process(tmp_path, redis.url) as server:
        token = (await server.create_table())["tokens"]["gm"]
        async with server.seat(token) as gm:
            await add_character(gm, "Kept")
            await gm.do("roll", formula="1d6")
            shutil.copytree(redis.directory, tmp_path / "older")
            await add_character(gm, "Lost")
            await roll_many(gm, 3)
            lost_cursor = gm.cursor
            redis.kill()
            shutil.copytree(tmp_path / "older", redis.directory, dirs_exist_ok=True)
            await asyncio.to_thread(redis.start)
            gm.welcome = await gm.next("welcome")
            assert names(await snapshot(gm), "character") == ["Kept"]
            await roll_many(gm, 5)
        chains = [event["fair"]["chain"] for event in gm.events if "fair" in event]
        assert len(chains) == 9
        assert not set(chains[:4]) & set(chains[4:])
        async with server.seat(token, resume=lost_cursor) as back:
            assert back.welcome["snapshot"]


@pytest.mark.parametrize("store", ["sqlite", "redis"])
async def test_sigterm_answers_what_it_stored_and_says_reconnect(tmp_path, request, store):
    url = request.getfixturevalue("redis").url if store == "redis" else None
    with Server(tmp_path, "--no-rate-limit", redis_url=url) as server:
        table = await server.create_table()
        tokens = table["tokens"]
        async with (
            server.seat(tokens["gm"]) as gm,
            server.seat(tokens["spectator"]) as overlay,
            server.socket() as silent,
        ):
            _, unused = await asyncio.open_connection(HOST, server.port)

            async def play():
                with suppress(ConnectionClosed):
                    while True:
                        await gm.request("roll", formula="1d6")

            async def watch():
                with suppress(ConnectionClosed):
                    while True:
                        await overlay.receive()

            busy = asyncio.gather(play(), watch())
            await until(lambda: len(gm.events) > 20)
            assert await asyncio.to_thread(server.stop) == 0
            await busy
            assert [await wire.close_code() for wire in (gm, overlay, silent)] == [1012] * 3
            unused.close()
        stored = [event["id"] for event in await stored_log(server, table["table"], url)][1:]
        assert [e["id"] for e in gm.events] == [e["id"] for e in overlay.events] == stored
        assert "Traceback" not in server.output
