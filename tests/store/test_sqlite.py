import asyncio
import os
import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from tests.store.logs import append, at, log, started
from vttbridge.store import Storage, StoreError, StoreUnavailableError, schema, sqlite
from vttbridge.store.schema import FORMAT

WRITER = """
import asyncio, itertools, pathlib, sys
from tests.store.logs import append, started
from vttbridge.store import Storage

async def main():
    store = await Storage(pathlib.Path(sys.argv[1])).open()
    epoch = await started(store, "table")
    for seq in itertools.islice(itertools.count(2), 100_000):
        assert await append(store, "table", seq, epoch)
        print(seq, flush=True)

asyncio.run(main())
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "vttbridge.sqlite3"


async def test_acknowledged_commits_survive_a_kill(connect, path, pytestconfig):
    writer = await asyncio.create_subprocess_exec(
        sys.executable, "-c", WRITER, path.parent, stdout=-1, cwd=pytestconfig.rootpath
    )
    lines = [await writer.stdout.readline() for _ in range(30)]
    writer.kill()
    rest, _ = await writer.communicate()
    acknowledged = int([*lines, *rest.split()][-1])
    store = await connect()
    assert await store.read("table", 0, acknowledged) == log(acknowledged)


async def test_the_files_are_private_and_synced(connect, tmp_path, table):
    store = await connect()
    await started(store, table)
    assert await store._writer.rows("PRAGMA synchronous") == [(2,)]
    files = list((tmp_path / "data").iterdir())
    assert "vttbridge.sqlite3-wal" in {file.name for file in files}
    if os.name == "posix":
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
        assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700


async def test_processes_may_all_find_no_file_at_once(connect, table):
    stores = await asyncio.gather(*(connect() for _ in range(5)))
    await started(stores[0], table)
    assert [await store.tables() for store in stores] == [[table]] * 5


async def test_commits_that_arrive_together_share_a_transaction(connect, monkeypatch):
    store, batches, apply = await connect(), [], sqlite._apply
    epochs = {name: await started(store, name) for name in "abcdef"}
    monkeypatch.setattr(sqlite, "_apply", lambda db, all: batches.append(all) or apply(db, all))
    assert all(await asyncio.gather(*(append(store, t, 2, epoch) for t, epoch in epochs.items())))
    assert [len(batch) for batch in batches] == [6]


async def test_a_locked_file_is_unavailable_until_released(connect, path, table, monkeypatch):
    monkeypatch.setattr(schema, "LOCK_SECONDS", 0.02)
    store = await connect()
    epoch = await started(store, table)
    with closing(sqlite3.connect(path, isolation_level=None)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        for call in (append(store, table, 2, epoch), store.ping(), store.create("new", [], b"")):
            with pytest.raises(StoreUnavailableError, match="locked"):
                await call
        assert (await store.head(table)).position == at(1)
    assert await append(store, table, 2, epoch)


async def test_a_full_disk_is_unavailable_until_there_is_room(connect, table):
    store = await connect()
    epoch = await started(store, table)
    large = log(2)[1]._replace(data=os.urandom(20_000))
    await store._writer.rows("PRAGMA max_page_count = 1")  # no more pages than it has now
    for call in (
        lambda: store.commit(table, at(1), epoch, large),
        store.ping,
        lambda: store.create(table, log(900), b"", replace=True),
    ):
        with pytest.raises(StoreUnavailableError, match="full"):
            await call()
    await store._writer.rows("PRAGMA max_page_count = 100000")
    await store.ping()
    assert await store.commit(table, at(1), epoch, large)


async def test_an_older_format_is_marked_by_the_first_write(connect, path, table):
    epoch = await started(store := await connect(), table)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 1")
        assert await store.read(table, 0, 1)
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        assert await store.commit(table, at(1), epoch, log(2)[1])
        assert db.execute("PRAGMA user_version").fetchone() == (2,)


async def test_a_newer_format_is_refused_and_left_alone(connect, path):
    await (await connect()).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer vttbridge"):
        await connect()
    assert path.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda data: b"my notes\n" * 99, lambda data: data[:5000]])
async def test_a_damaged_file_is_refused_and_left_alone(connect, path, damage):
    await (await connect()).close()
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(StoreError, match="is damaged"):
        await connect()
    assert path.read_bytes() == damaged


async def test_another_programs_database_is_refused(connect, path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")
    with pytest.raises(StoreError, match="another program"):
        await connect()


@pytest.mark.parametrize("name", ["file", "file/below"])
async def test_a_data_directory_must_be_a_directory(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="is not a directory"):
        await Storage(tmp_path / name).open()


async def test_an_unwritable_data_directory_is_named(connect, path, monkeypatch):
    def deny(*args, **options):  # file modes would not stop a test that runs as root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(path), "touch", deny)
    with pytest.raises(StoreError) as refusal:
        await connect()
    assert str(refusal.value) == f"Cannot use the data directory {path.parent}: Permission denied."
