"""What every store promises, on SQLite, Redis and Redis Cluster."""

import asyncio

import pytest

from tests.store.logs import append, at, entry, log, log_then, started, until, watching
from vttbridge.store import START, Position, StoreUnavailableError

on_redis = pytest.mark.parametrize("url", ["shared_redis", "cluster"], indirect=True)


@pytest.fixture(params=["sqlite", "shared_redis", "cluster"])
def url(request):
    return None if request.param == "sqlite" else request.getfixturevalue(request.param).url


@pytest.fixture
async def store(connect, url):
    return await connect(url)


@pytest.fixture
async def other(connect, url):
    return await connect(url)


@pytest.mark.parametrize("name", ["missing", "", "}", "a{b}c", "*", "'; --", "Ünï\n"])
async def test_a_missing_table_has_nothing_and_gains_nothing(store, table, name):
    epoch = await started(store, table)
    assert await store.commit(name, START, epoch, entry(1)) is False
    await store.save_snapshot(name, at(1), b"state")
    assert await store.head(name) is None
    assert await store.read(name, 0, 10) == []
    assert await store.find(name, entry(1).command) is None
    assert await store.load_snapshot(name) is None
    assert await store.delete(name) is False
    assert name not in await store.tables()


async def test_a_created_log_reads_back_in_another_process(store, other, table):
    assert await store.create(table, log(3), b"\x00key") is True
    head = await other.head(table)
    assert (head.position, head.secret) == (at(3), b"\x00key")
    assert head == await store.head(table)
    assert await other.read(table, 0, 10) == log(3)
    assert await other.find(table, entry(2).command) == entry(2)
    assert await other.find(table, "seq") is None


async def test_every_table_is_listed(store, table):
    names = [f"{table}-{number}" for number in range(12)]
    for name in names:
        await started(store, name)
    assert [name for name in await store.tables() if name.startswith(table)] == sorted(names)


async def test_an_empty_log_takes_its_first_commit(store, table):
    epoch = await started(store, table, 0)
    assert (await store.head(table)).position == START
    assert table in await store.tables()
    assert not await store.commit(table, Position(4, ""), epoch, entry(5))
    assert await store.commit(table, START, epoch, entry(1))
    assert await store.read(table, 0, 10) == log(1)


async def test_reads_are_paged(store, table):
    await started(store, table, 12)
    assert await store.read(table, 8, 3) == log(11)[8:]
    assert await store.read(table, 10, 100) == log(12)[10:]
    assert await store.read(table, 12, 100) == []
    assert await store.read(table, 0, 0) == []
    assert await store.read(table, 10**30, 5) == []
    assert await store.read(table, -5, 10**30) == log(12)


async def test_commits_extend_the_log(store, table):
    epoch = await started(store, table)
    large = entry(3)._replace(data=bytes(range(256)) * 4096)
    assert await append(store, table, 2, epoch) is True
    assert await store.commit(table, at(2), epoch, large) is True
    assert await store.read(table, 0, 10) == [*log(2), large]
    assert await store.find(table, large.command) == large
    assert (await store.head(table)).position == at(3)


REFUSED = {
    "behind the head": (at(1), None, entry(2, "late")),
    "ahead of the head": (at(3), None, entry(4)),
    "another log's head": (at(2, "restored"), None, entry(3)),
    "an old epoch": (at(2), "old", entry(3)),
    "a repeated command": (at(2), None, entry(3)._replace(command=entry(1).command)),
    "a gap": (at(2), None, entry(4)),
}


@pytest.mark.parametrize(("after", "epoch", "new"), REFUSED.values(), ids=list(REFUSED))
async def test_a_refused_commit_writes_nothing(store, table, after, epoch, new):
    current = await started(store, table, 2)
    assert await store.commit(table, after, epoch or current, new) is False
    assert await store.read(table, 0, 10) == log(2)
    assert await append(store, table, 3, current)


async def test_commits_sent_together_get_their_own_answers(store, table):
    names = [f"{table}-{number}" for number in range(20)]
    epochs = [await started(store, name) for name in names]
    commits = [
        store.commit(name, at(1, "main" if number % 3 else "stale"), epoch, entry(2))
        for number, (name, epoch) in enumerate(zip(names, epochs, strict=True))
    ]
    commits.pop(0).cancel()
    assert await asyncio.gather(*commits) == [bool(number % 3) for number in range(1, 20)]


async def test_two_stores_racing_on_one_table_make_one_log(store, other, table):
    await started(store, table)

    async def race(racer, name):
        won = []
        while len(won) < 15:
            head = await racer.head(table)
            new = entry(head.position.seq + 1, name)
            if await racer.commit(table, head.position, head.epoch, new):
                won.append(new)
        return won

    wins = await asyncio.gather(race(store, "a"), race(other, "b"), race(other, "c"))
    expected = sorted(new for won in wins for new in won)
    assert [new.seq for new in expected] == list(range(2, 47))
    assert await store.read(table, 1, 100) == expected


async def test_only_one_of_two_creators_wins(store, other, table):
    results = await asyncio.gather(
        store.create(table, log(600, "a"), b"a"), other.create(table, log(600, "b"), b"b")
    )
    assert sorted(results) == [False, True]
    winner = "a" if results[0] else "b"
    assert await store.read(table, 0, 1000) == log(600, winner)
    assert (await store.head(table)).secret == winner.encode()


async def test_replacing_drops_the_old_log_commands_and_snapshot(store, table):
    epoch = await started(store, table, 5)
    await store.save_snapshot(table, at(2), b"state")
    assert await store.create(table, log(2, "new"), b"new") is False
    assert await store.create(table, log(2, "new"), b"new", replace=True) is True
    assert await store.read(table, 0, 10) == log(2, "new")
    assert (await store.head(table)).secret == b"new"
    assert await store.load_snapshot(table) is None
    assert await store.find(table, entry(1).command) is None
    assert await store.commit(table, at(2, "new"), epoch, entry(3))


async def test_an_interrupted_replacement_leaves_the_old_log(store, other, table):
    epoch = await started(store, table, 2)

    async def interrupt():
        restore.cancel()
        await asyncio.Event().wait()

    restore = asyncio.create_task(
        store.create(table, log_then(1000, interrupt), b"new", replace=True)
    )
    with pytest.raises(asyncio.CancelledError):
        await restore
    assert await other.read(table, 0, 10) == log(2)
    assert await append(store, table, 3, epoch)


async def test_commits_go_on_while_a_log_is_written_and_can_keep_it_from_replacing(store, table):
    epoch = await started(store, table, 2)

    async def play():
        assert await append(store, table, 3, epoch)

    assert await store.create(table, log_then(1000, play), b"new", replace=at(2)) is False
    assert await store.read(table, 0, 10) == log(3)
    assert await store.create(table, log(1, "new"), b"new", replace=at(3)) is True
    assert await store.read(table, 0, 10) == log(1, "new")
    assert (await store.tables()).count(table) == 1


async def test_a_long_log_appears_all_at_once(store, other, table):
    seen = set()
    creating = asyncio.create_task(store.create(table, log(5200), b""))
    while not creating.done():
        head = await other.head(table)
        seen.add(head and head.position)
    assert None in seen
    assert seen <= {None, at(5200)}
    assert await other.read(table, 0, 6000) == log(5200)


@pytest.mark.parametrize(
    "entries", [[entry(2)], [entry(1), entry(2)._replace(command=entry(1).command)]]
)
async def test_a_malformed_log_is_refused(store, table, entries):
    with pytest.raises(ValueError, match="of the log"):
        await store.create(table, entries, b"")
    assert await store.head(table) is None


async def test_deleting_removes_everything(store, table):
    epoch = await started(store, table, 2)
    await store.save_snapshot(table, at(2), b"state")
    assert await store.delete(table) is True
    assert not await append(store, table, 3, epoch)
    assert table not in await store.tables()
    await started(store, table, 1)
    assert await store.load_snapshot(table) is None
    assert await store.find(table, entry(2).command) is None


async def test_a_snapshot_is_kept_only_for_a_position_in_the_log(store, table):
    await started(store, table, 3)
    await store.save_snapshot(table, at(1), b"first")
    await store.save_snapshot(table, at(2), b"\x00second")
    await store.save_snapshot(table, at(3, "restored"), b"another log")
    await store.save_snapshot(table, at(4), b"the future")
    assert await store.load_snapshot(table) == (at(2), b"\x00second")


async def test_a_setting_changes_only_from_its_current_value(store, other, table):
    assert await store.setting(table) is None
    assert await store.swap_setting(table, b"", b"x") is False
    assert await store.swap_setting(table, None, b"") is True
    assert await other.swap_setting(table, None, b"x") is False
    assert await other.swap_setting(table, b"y", b"x") is False
    assert await other.swap_setting(table, b"", b"x") is True
    assert await store.setting(table) == b"x"


async def test_a_watcher_hears_another_process_create_commit_and_delete(store, other, table):
    ears = await watching(store, table)
    epoch = await started(other, table)
    await ears.hear_change()
    await append(other, table, 2, epoch)
    await ears.hear_change()
    await other.delete(table)
    await ears.hear_change()


async def test_a_watcher_never_hears_its_own_store(store, other, table):
    epoch = await started(store, table)
    own, theirs = await watching(store, table), await watching(other, table)
    for seq in (2, 3, 4):
        await append(store, table, seq, epoch)
        await theirs.hear_change()
    assert own.changes == 0


async def test_an_unwatched_table_is_silent(store, other, table):
    epoch = await started(store, table)
    dropped = await watching(store, table)
    await store.unwatch(table)
    kept = await watching(store, table)
    await append(other, table, 2, epoch)
    await kept.hear_change()
    assert dropped.changes == 0


@on_redis
async def test_signals_reach_other_processes_only(store, other, table):
    own, theirs = await watching(store, table), await watching(other, table)
    await store.signal(table, b"")
    await store.signal(table, b"\x00here")
    await until(lambda: len(theirs.signals) == 2)
    await other.signal(table, b"back")
    await until(lambda: own.signals)
    assert (theirs.signals, own.signals) == ([b"", b"\x00here"], [b"back"])
    assert own.changes == theirs.changes == 0


async def test_a_closed_store_is_unavailable(store, table):
    epoch = await started(store, table)
    await store.ping()
    await store.close()
    for call in (store.ping(), store.head(table), append(store, table, 2, epoch)):
        with pytest.raises(StoreUnavailableError, match="closed"):
            await call
