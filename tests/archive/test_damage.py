"""A damaged table is named, keeps its good backups, and can be brought back."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from scripts.make_fixtures import facts, new_table, play
from tests.support.backups import back_up, restore
from vttbridge.admin import backups, hosting, restoring
from vttbridge.admin.automatic_backups import back_up_all
from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.admin.table_list import all_tables
from vttbridge.archive.verify import verify
from vttbridge.live.table_log import TableLog
from vttbridge.model.answers import RefusedError
from vttbridge.store import Storage
from vttbridge.store.database import FILE_NAME
from vttbridge.store.redis.layout import keys_of

OLD = Path(__file__).parents[1] / "fixtures" / "format-1"


def spoiled(data, old, new):
    """An entry that is compressed has no text to change, so one of its bits is flipped."""
    if data.startswith(b"{"):
        assert old in data
        return data.replace(old, new)
    return data[:100] + bytes([data[100] ^ 1]) + data[101:]


class Host:
    def __init__(self, store, data_dir, redis=None):
        self.store, self.data_dir, self.redis = store, data_dir, redis
        self.folder, self._days = BackupFolder(data_dir), count()

    async def a_day_passes(self, **more):
        now = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(days=next(self._days))
        await back_up_all(self.store, self.folder, now, **more)

    async def damaged(self):
        return [one.name for one in await all_tables(self.store, self.folder) if one.damaged]

    async def table(self, system="stardrive"):
        log, _ = await new_table(self.store, system)
        await play(log, "add_character", name="Kay", sheet={"wealth": 7})
        for _ in range(3):
            await play(log, "roll", formula="1d6")
        await self.store.save_snapshot(log.table, *log.snapshot())
        return log

    def change(self, table, seq, old, new):
        """Behind the store's back. With no `new`, the event is lost."""
        if self.redis:
            key = keys_of(table).log
            stream = self.redis.call("XRANGE", key, "-", "+")
            self.redis.call("DEL", key)
            for number, (entry, [*fields, data]) in enumerate(stream, 1):
                if number != seq or new:
                    data = spoiled(data, old, new) if number == seq else data
                    self.redis.call("XADD", key, entry, *fields, data)
            return
        where = "WHERE name = :table AND seq = :seq"
        update = "UPDATE entries SET data = spoiled(data, :old, :new)"
        values = {"table": table, "seq": seq, "old": old, "new": new}
        with closing(sqlite3.connect(self.data_dir / FILE_NAME)) as db, db:
            db.create_function("spoiled", 3, spoiled)
            assert db.execute(
                f"{update if new else 'DELETE FROM entries'} {where}", values
            ).rowcount


@pytest.fixture(params=["sqlite", "redis"])
async def host(request, tmp_path, redis):
    redis.call("FLUSHALL")
    used = redis if request.param == "redis" else None
    store = await Storage(tmp_path, used and used.url).open()
    yield Host(store, tmp_path, used)
    await store.close()


@pytest.fixture
async def upgraded(tmp_path):
    """A data directory from version 0.1.0, whose events have no checksums."""
    store = await Storage(shutil.copytree(OLD / "data", tmp_path / "data")).open()
    yield Host(store, tmp_path / "data")
    await store.close()


@pytest.mark.parametrize("new", [b'"wealth":9', b'"wealth"#7', None], ids=str)
async def test_damage_older_than_the_snapshot_is_named_and_repaired_with_no_loss(host, new):
    log, other = await host.table(), await host.table("potestas")
    await host.a_day_passes()
    good = host.folder.files(log.table)
    host.change(log.table, 2, b'"wealth":7', new)
    for _ in range(16):
        for one in (log, other):
            await play(one, "roll", formula="1d6")
        await host.a_day_passes()

    assert await host.damaged() == ["Café stardrive"]
    assert list(good[0].path.parent.iterdir()) == [good[0].path]
    assert host.folder.latest(other.table).last_event == other.position.id
    with pytest.raises(RefusedError, match="damaged, at event 2 "):
        await back_up(host.store, log.table)

    assert (await restoring.repair(host.store, host.folder, log.table)).events == 5 + 16 + 1
    assert await host.damaged() == []
    repaired = await TableLog.load(host.store, log.table)
    assert facts(repaired)["entities"] == facts(log)["entities"]
    await host.a_day_passes()
    assert host.folder.latest(log.table).last_event == repaired.position.id
    record = b"".join([lines async for lines in backups.export(host.store, log.table)])
    assert verify(record.decode().splitlines()).checked == 3 + 16


@pytest.mark.parametrize("seq", [1, 5])
async def test_damage_is_found_in_a_table_that_nobody_plays(host, seq):
    log = await host.table()
    await host.a_day_passes()
    host.change(log.table, seq, b'"seq"', b'"sep"')
    await host.a_day_passes(checking=True)
    assert await host.damaged() == ["Café stardrive"]
    await restoring.repair(host.store, host.folder, log.table)
    assert facts(await TableLog.load(host.store, log.table))["entities"] == facts(log)["entities"]


@pytest.mark.parametrize("way_back", ["restore", "delete"])
async def test_damage_since_the_last_backup_cannot_be_repaired(host, way_back):
    log = await host.table()
    await host.a_day_passes()
    for _ in range(2):
        await play(log, "roll", formula="1d6")
    host.change(log.table, 6, b"1d6", b"1d8")
    with pytest.raises(RefusedError, match="damaged, at event 6 "):
        await TableLog.load(host.store, log.table)
    assert await host.damaged() == ["Café stardrive"]
    with pytest.raises(RefusedError, match="Restore a backup instead"):
        await restoring.repair(host.store, host.folder, log.table)

    if way_back == "delete":
        await hosting.delete_table(host.store, log.table)
    data = host.folder.latest(log.table).path.read_bytes()
    restored = await restore(host.store, data, replace=way_back == "restore")
    # The event that cannot be read may have revoked a link.
    assert (restored.events, len(restored.unchecked)) == (6, 3)
    assert await host.damaged() == []


async def test_a_repair_never_drops_a_roll_that_is_made_meanwhile(host, monkeypatch):
    log, epoch = await host.table(), host.store.epoch
    await host.a_day_passes()
    host.change(log.table, 2, b"Kay", b"Kax")

    async def roll_first(table):
        await play(log, "roll", formula="1d6")
        return await epoch(table)

    monkeypatch.setattr(host.store, "epoch", roll_first)
    with pytest.raises(RefusedError, match="played meanwhile"):
        await restoring.repair(host.store, host.folder, log.table)
    assert (await host.store.head(log.table)).position == log.position


async def test_a_backup_file_that_goes_bad_is_set_aside_and_made_again(host):
    log = await host.table()
    await host.a_day_passes()
    bad = host.folder.latest(log.table).path
    data = bad.read_bytes()
    bad.write_bytes(data[:-30] + bytes([data[-30] ^ 1]) + data[-29:])
    await host.a_day_passes(checking=True)
    [good] = host.folder.files(log.table)
    assert (await restore(host.store, good.path.read_bytes(), replace=True)).events == 6


async def test_an_event_with_no_checksum_is_held_to_the_last_backup(upgraded):
    table = json.loads((OLD / "facts.json").read_bytes())["stardrive"]["table"]
    await upgraded.a_day_passes(checking=True)
    assert all(one.backed_up for one in await all_tables(upgraded.store, upgraded.folder))
    before = facts(await TableLog.load(upgraded.store, table))
    upgraded.change(table, 2, b'"wealth":12', b'"wealth":13')
    await upgraded.a_day_passes(checking=True)
    assert await upgraded.damaged() == ["Café stardrive"]
    await restoring.repair(upgraded.store, upgraded.folder, table)
    assert facts(await TableLog.load(upgraded.store, table))["entities"] == before["entities"]
    assert b'"wealth":12' in (await upgraded.store.read(table, 1, 1))[0].data


async def test_an_unchecked_backup_of_a_damaged_log_is_not_taken_for_good(upgraded):
    table = json.loads((OLD / "facts.json").read_bytes())["stardrive"]["table"]
    good = (OLD / "stardrive.vttbridge").read_bytes()
    bad = gzip.compress(gzip.decompress(good).replace(b'"wealth":12', b'"wealth"#12'))
    folder = upgraded.folder.make_folder(table)
    for day, data in enumerate([good, bad, bad], 1):
        (folder / f"2026-01-0{day}-120000-{'0' * 16}.vttbridge").write_bytes(data)
    upgraded.change(table, 2, b'"wealth":12', b'"wealth"#12')
    await upgraded.a_day_passes(checking=True)
    [listed] = (file.describe() for file in upgraded.folder.files(table))
    noon = datetime(2026, 1, 1, 12, tzinfo=UTC).timestamp() * 1000
    assert (listed.name, listed.made) == ("Café stardrive", noon)
    await restoring.repair(upgraded.store, upgraded.folder, table)
    assert await upgraded.damaged() == []
