"""Redis that dies, fills up, stalls or changes role while a store is open."""

import asyncio
import shutil

import pytest

from tests.store.logs import append, at, entry, log, log_then, recovered, started, until, watching
from tests.support.redis import HOST, RedisServer
from vttbridge.store import StoreUnavailableError
from vttbridge.store.redis import connection


async def refuses_writes(store, table, epoch, cause=None):
    for call in (store.ping, lambda: append(store, table, 2, epoch)):
        with pytest.raises(StoreUnavailableError, match=cause):
            await call()


def calls(server, command):
    stats = connection.parse_info(server.call("INFO", "commandstats"))
    return int(stats.get(f"cmdstat_{command}", "calls=0").split(",")[0].removeprefix("calls="))


async def test_a_kill_keeps_the_log_and_ends_the_epoch(connect, server, table):
    store = await connect(server.url)
    old = await started(store, table)
    ears = await watching(store, table)
    assert await append(store, table, 2, old)
    server.kill()
    await refuses_writes(store, table, old)

    server.start()
    await ears.hear_change()
    other = await connect(server.url)
    head = await other.head(table)
    assert head.position == at(2)
    assert head.epoch != old
    assert await append(other, table, 3, head.epoch)  # which loads the script again
    await ears.hear_change()
    assert await append(store, table, 4, old) is False
    assert await append(store, table, 4, head.epoch) is True
    assert await store.read(table, 0, 10) == log(4)


async def test_an_old_epoch_fails_even_if_the_connection_outlives_the_restart(
    connect, server, table
):
    store = await connect(server.url)
    old = await started(store, table)
    assert await append(store, table, 2, old)
    server.kill()
    server.start()
    await recovered(store)
    new = (await store.head(table)).epoch
    assert await append(store, table, 3, new)
    [live] = store._nodes.commits.connections.values()
    live.epoch = old  # as behind a proxy that kept the connection open
    assert await append(store, table, 4, old) is False
    assert (await store.head(table))[::2] == (at(3), new)


async def test_a_demotion_ends_the_epoch_even_after_promotion(connect, server, table, tmp_path):
    store = await connect(server.url)
    old = await started(store, table)
    ears = await watching(store, table)
    with RedisServer(tmp_path / "primary", "--repl-diskless-sync-delay", 60) as primary:
        server.call("REPLICAOF", HOST, primary.port)
        await refuses_writes(store, table, old, "replica")
        server.call("REPLICAOF", "NO", "ONE")
    # Straight away, with no time for a heartbeat to notice.
    assert await append(store, table, 2, old) is False
    assert await append(store, table, 2, (await store.head(table)).epoch) is True
    await ears.hear_change()


async def test_a_flushed_script_is_sent_again(connect, server, table):
    store = await connect(server.url)
    epoch = await started(store, table)
    assert await append(store, table, 2, epoch)
    server.call("SCRIPT", "FLUSH")
    assert await append(store, table, 3, epoch)
    assert await store.read(table, 0, 10) == log(3)


async def test_a_full_redis_takes_no_writes_but_can_be_cleared(connect, server, table):
    store = await connect(server.url)
    epoch = await started(store, table)
    await started(store, "spare")
    server.call("CONFIG", "SET", "maxmemory", 1)
    await refuses_writes(store, table, epoch, "OOM")
    with pytest.raises(StoreUnavailableError, match="OOM"):
        await store.create(table, log(5, "new"), b"", replace=True)
    assert await store.read(table, 0, 10) == log(1)
    assert await store.swap_setting("host", None, b"signed in")
    assert await (await connect(server.url)).delete("spare")
    server.call("CONFIG", "SET", "maxmemory", 0)
    await store.ping()
    assert await append(store, table, 2, epoch)


async def test_a_redis_that_cannot_save_takes_no_writes(connect, server, table):
    store = await connect(server.url)
    epoch = await started(store, table)
    (server.directory / "dump.rdb").mkdir()
    server.call("CONFIG", "SET", "save", "3600 1")
    server.call("BGSAVE")
    await until(lambda: b"rdb_last_bgsave_status:err" in server.call("INFO", "persistence"))
    await refuses_writes(store, table, epoch, "MISCONF")
    ears = await watching(store, table)
    server.call("CONFIG", "SET", "save", "")
    assert await append(await connect(server.url), table, 2, epoch)
    await ears.hear_change()


async def test_a_loading_redis_is_unavailable(connect, server, table):
    store = await connect(server.url)
    epoch = await started(store, table)
    for number in range(20):
        server.call("SET", f"filler{number}", bytes(range(256)) * 8)
    server.call("SAVE")
    server.kill()
    shutil.rmtree(server.directory / "appendonlydir")
    server.extra_args = ["--appendonly", "no", "--key-load-delay", "200000"]
    server.extra_args += ["--loading-process-events-interval-bytes", "1024"]
    server.launch()
    async with asyncio.timeout(15):
        while True:
            with pytest.raises(StoreUnavailableError) as refusal:
                await append(store, table, 2, epoch)
            if "loading" in str(refusal.value):
                break
            await asyncio.sleep(0.01)


async def test_a_silent_redis_times_out(connect, server, table, monkeypatch):
    monkeypatch.setattr(connection, "HEARTBEAT_SECONDS", 0.02)
    monkeypatch.setattr(connection, "SILENT_BEATS", 500)
    store = await connect(server.url)
    epoch = await started(store, table)
    server.call("CLIENT", "PAUSE", 20_000, "WRITE")
    with monkeypatch.context() as impatient:
        impatient.setattr(connection, "SILENT_BEATS", 3)
        with pytest.raises(StoreUnavailableError, match="stopped answering"):
            await append(store, table, 2, epoch)
    server.call("CLIENT", "UNPAUSE")
    await recovered(store)
    await append(store, table, 2, epoch)  # the first may have happened
    assert await store.read(table, 0, 10) == log(2)


async def test_a_cut_subscription_comes_back(connect, server, table):
    store, other = await connect(server.url), await connect(server.url)
    epoch = await started(store, table)
    ears = await watching(store, table)
    assert server.call("CLIENT", "KILL", "TYPE", "pubsub") == 1
    await ears.hear_change()
    await append(other, table, 2, epoch)
    await ears.hear_change()


async def test_commits_of_one_tick_cost_one_write_and_no_message(connect, server, monkeypatch):
    monkeypatch.setattr(connection, "HEARTBEAT_SECONDS", 60)
    store = await connect(server.url)
    names = [str(number) for number in range(20)]
    for name in names:
        epoch = await started(store, name)
        await watching(store, name)
        assert await append(store, name, 2, epoch)
    [live] = store._nodes.commits.connections.values()
    writes, write = [], live._transport.write
    monkeypatch.setattr(live._transport, "write", lambda data: writes.append(write(data)))
    server.call("CONFIG", "RESETSTAT")
    assert all(await asyncio.gather(*(store.commit(n, at(2), epoch, entry(3)) for n in names)))
    assert len(writes) == 1
    assert [calls(server, name) for name in ("info", "evalsha", "publish")] == [0, 20, 0]


async def test_an_interrupted_create_leaves_nothing_that_lasts(connect, server, table):
    store, lifetimes = await connect(server.url), []

    async def interrupt():
        lifetimes.extend(server.call("TTL", key) for key in server.call("KEYS", "*:stage:*"))
        raise InterruptedError

    with pytest.raises(InterruptedError):
        await store.create(table, log_then(1200, interrupt), b"")
    assert [0 < seconds <= 60 for seconds in lifetimes] == [True, True]
    assert server.call("KEYS", "*") == [b"vttbridge:format"]
    await started(store, table, 1200)
    assert [server.call("TTL", key) for key in server.call("KEYS", "*")] == [-1, -1, -1]


@pytest.mark.parametrize("lost", ["log", "meta"])
async def test_a_stage_that_expires_never_becomes_the_table(connect, server, table, lost):
    store = await connect(server.url)
    await started(store, table)

    async def expire():
        server.call("DEL", *server.call("KEYS", f"*:{lost}:stage:*"))

    with pytest.raises(StoreUnavailableError, match="expired"):
        await store.create(table, log_then(300, expire), b"", replace=True)
    assert await store.read(table, 0, 10) == log(1)
