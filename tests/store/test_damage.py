"""Bytes that change or vanish under a store."""

import shutil
import sqlite3
from base64 import b64encode
from contextlib import closing
from random import Random

import pytest

from tests.store.logs import until
from vttbridge.store import Entry, Position, Storage, StoreError, database, reserve, staging

LENGTH = 40
PAGE = 4096


def event(table, seq):
    # Every tenth needs pages of its own, even when it is compressed.
    text = b64encode(Random(seq).randbytes(6000)) if seq % 10 == 5 else b"x" * 300
    return Entry(seq, f"{table}{seq}", f"{seq:0>150}", b'{"total":17,"text":"%b"}' % text)


def events(table, length=LENGTH):
    return [event(table, seq) for seq in range(1, length + 1)]


def sql(folder, statement):
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
async def folder(tmp_path):
    store = await Storage(tmp_path / "data").open()
    for table in "abc":
        await store.create(table, events(table), b"secret")
        await store.save_snapshot(table, Position(3, f"{table}3"), event(table, 5).data)
    await store.swap_setting("revoked", None, b"links")
    await store.close()
    (tmp_path / "data" / "reserve").unlink()
    return tmp_path / "data"


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE entries SET data = CAST(replace(data, ':17', ':19') AS BLOB)",
        "UPDATE entries SET data = replace(data, ':17', ':19')",
        "UPDATE entries SET id = CAST(x'ff' AS TEXT)",
        "UPDATE entries SET command = 'other'",
        "DELETE FROM entries",
    ],
)
async def test_a_changed_or_lost_entry_reads_back_empty(folder, connect, change):
    sql(folder, f"{change} WHERE name = 'b' AND seq = 2")
    page = await (await connect()).read("b", 0, 3)
    assert [page[0], page[1][::3], page[2]] == [event("b", 1), (2, b""), event("b", 3)]


async def test_a_changed_snapshot_reads_back_empty(folder, connect):
    sql(folder, "UPDATE snapshots SET data = replace(data, ':17', ':19') WHERE name = 'b'")
    store = await connect()
    assert [(await store.load_snapshot(table))[1] for table in "ab"] == [event("a", 5).data, b""]


async def survivors(store):
    """Play on at each table that is whole, and replace the others. The names of those."""
    damaged = []
    for table in "abc":
        stored = await store.read(table, 0, 100)
        assert len(stored) == LENGTH
        assert all(not one.data or one == event(table, one.seq) for one in stored)
        if stored != events(table):
            damaged.append(table)
            assert await store.create(table, events(table), b"new", replace=True)
        head = await store.head(table)
        await store.save_snapshot(table, head.position, b"{}")
        assert await store.commit(table, head.position, head.epoch, event(table, LENGTH + 1))
        assert await store.read(table, 0, 100) == events(table, LENGTH + 1)
    await store.ping()
    assert await store.setting("revoked") == b"links"
    assert await store.delete("b")
    return damaged


async def test_any_page_may_be_zeroed(folder, tmp_path, monkeypatch):
    """Only a table with rows on that page is hurt, and never in silence."""
    monkeypatch.setattr(reserve, "RESERVE_BYTES", 0)
    whole = (folder / database.FILE_NAME).read_bytes()
    roots = dict(sql(folder, "SELECT rootpage, tbl_name FROM sqlite_master"))
    [(entries_root,)] = sql(folder, "SELECT rootpage FROM sqlite_master WHERE name = 'entries'")
    hurt, fatal = [], []
    for page in range(2, len(whole) // PAGE + 1):
        shutil.rmtree(folder)
        folder.mkdir()
        start = (page - 1) * PAGE
        (folder / database.FILE_NAME).write_bytes(
            whole[:start] + bytes(PAGE) + whole[start + PAGE :]
        )
        try:
            store = await Storage(folder).open()
            try:
                damaged = await survivors(store)
            finally:
                await store.close()
        except StoreError as error:
            fatal.append((roots.get(page), "move that file away" in str(error)))
        else:
            assert len(damaged) <= 2 or page == entries_root
            hurt += damaged
    assert sorted(fatal) == [("settings", True), ("tables", True)]
    assert set(hurt) == set("abc")


async def test_a_rebuilt_file_is_sound_for_other_processes_and_the_old_one_is_kept(folder, connect):
    path = folder / database.FILE_NAME
    data = path.read_bytes()
    start = data.index(b"b22" + b"0" * 100) // PAGE * PAGE
    path.write_bytes(data[:start] + bytes(PAGE) + data[start + PAGE :])
    store, other = await connect(), await connect()
    head = await other.head("a")
    assert (await store.read("b", 21, 1))[0].data == b""
    assert await other.commit("a", head.position, head.epoch, event("a", LENGTH + 1))
    assert await store.read("a", 0, 100) == events("a", LENGTH + 1)
    assert sql(folder, "PRAGMA integrity_check") == [("ok",)]
    [kept] = folder.glob("*.damaged-*")
    assert kept.read_bytes()[PAGE:start] == data[PAGE:start]


async def test_what_a_crash_leaves_is_unseen_and_later_removed(folder, connect, monkeypatch):
    with closing(sqlite3.connect(folder / database.FILE_NAME, isolation_level=None)) as db:
        staging.add(db, in_progress := staging.begin(db, "a"), events("new", 3))
        monkeypatch.setattr(staging, "STAGE_SECONDS", -5)
        staging.add(db, staging.begin(db, "b"), events("new", 3))
        db.execute(staging.RETIRE, {"table": "c"})
    store = await connect()
    assert await store.tables() == ["a", "b"]
    assert await store.read("b", 0, 100) == events("b")
    size = sql(folder, "PRAGMA page_count")
    await store.begin_serving()
    await until(lambda: len(sql(folder, "SELECT name FROM tables")) == 3)
    assert sql(folder, "SELECT DISTINCT name FROM entries") == [("a",), (in_progress,), ("b",)]
    assert sql(folder, "PRAGMA page_count") < size
