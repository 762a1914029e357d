import gzip
import json
import sys
from datetime import UTC, datetime, timedelta

import pytest

from scripts.make_fixtures import campaign, facts, new_table, play
from tests.support.backups import back_up, restore
from tests.support.redis import RedisServer
from vttbridge.admin import backups, hosting
from vttbridge.admin.automatic_backups import back_up_all
from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.admin.table_list import all_tables
from vttbridge.admin.tokens import hashed
from vttbridge.archive.verify import verify
from vttbridge.live.table_log import PAGE, TableLog
from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Key
from vttbridge.store import Storage


async def exported(store, table):
    return b"".join([lines async for lines in backups.export(store, table)])


async def test_a_table_moves_to_redis_and_back(store, tmp_path):
    log, _ = await campaign(store, "stardrive")
    table, before, heard = log.table, facts(log), []
    first = await play(log, "roll", formula="1d20")
    with RedisServer(tmp_path / "redis") as server:
        redis = await Storage(tmp_path, server.url).open()
        try:
            data = await back_up(store, table)
            await restore(redis, data, replace=False, progress=lambda *p: heard.append(p))
            second = await play(await TableLog.load(redis, table), "roll", formula="1d20")
            data = await back_up(redis, table)
        finally:
            await redis.close()
    with pytest.raises(RefusedError, match="already"):
        await restore(store, data, replace=False)
    assert (await store.head(table)).position.seq == first.seq
    await restore(store, data, replace=True)
    third = await play(log, "roll", formula="1d20")

    assert facts(log)["entities"] == before["entities"]
    assert (second.seq, third.seq) == (first.seq + 2, first.seq + 4)
    assert len({event.fair.chain for event in (first, second, third)}) == 3
    assert (await store.find(table, f"{second.seat}:{second.command}")).seq == second.seq
    report = verify((await exported(store, table)).decode().splitlines())
    assert [chain.retired for chain in report.chains[::2]] == [first.seq + 1, first.seq + 3, None]
    shares = [done / total for done, total in heard]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def edited(data, change):
    lines = [json.loads(line) for line in gzip.decompress(data).splitlines()]
    change(lines)
    return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())


def without(kind):
    def change(lines):
        for line in lines:
            line["patches"] = [p for p in line.get("patches", ()) if p["kind"] != kind]
        del lines[-1]["patches"]

    return change


async def test_going_back_in_time_does_not_revive_a_revoked_link(store):
    log, tokens = await new_table(store, "stardrive")
    data = await back_up(store, log.table)
    await play(log, "revoke", seat=log.state.all(Key)[hashed(tokens["player"])].seat)
    successor = await hosting.gm_link(store, "", log.table, keep=False)

    await restore(store, data, replace=True)

    await log.sync()
    assert set(log.state.all(Key)) == {hashed(tokens["spectator"]), hashed(successor.token)}


async def test_a_bad_file_is_refused_whole(store):
    log, _ = await campaign(store, "potestas")
    data, record = await back_up(store, log.table), await exported(store, log.table)
    cases = {
        "not a vttbridge backup": [
            b"",
            b"name,dc\n",
            gzip.compress(b"\xff" * 10_000),
            gzip.compress(b"[" * 4000),
            gzip.compress(record),
            edited(data, lambda lines: lines[0].update(table="../../x")),
        ],
        "an export": [record, record.decode().encode("utf-16")],
        "newer": [
            edited(data, lambda lines: lines[0].update(format=2)),
            edited(data, lambda lines: lines[1]["patches"][0]["after"].update(system="new")),
        ],
        "cut short or damaged": [
            *(data[:size] for size in [*range(2, len(data), 97), *range(-9, 0)]),
            data[:-6] + bytes([data[-6] ^ 1]) + data[-5:],
            data + data,
            edited(data, lambda lines: lines.pop()),
            edited(data, lambda lines: lines.pop(-2)),
            edited(data, lambda lines: lines.insert(3, lines.pop(4))),
            edited(data, lambda lines: lines.__delitem__(slice(1, -1))),
            edited(data, lambda lines: lines[3].update(command=lines[2]["command"])),
            edited(data, lambda lines: lines[-2].update(id="../x")),
            edited(data, lambda lines: lines[2]["patches"][0].update(kind="shop")),
            *(edited(data, without(kind)) for kind in ("seat", "clock", "dossier", "character")),
        ],
    }
    for words, files in cases.items():
        for file in files:
            with pytest.raises(RefusedError, match=f"{words}.* Nothing was restored"):
                await restore(store, file, replace=True)
    assert await store.tables() == [log.table]
    assert (await store.head(log.table)).position == log.position
    await restore(store, edited(data, lambda lines: None), replace=True)


async def test_an_event_from_a_newer_version_is_not_called_damaged(store):
    log, _ = await campaign(store, "potestas")
    data = edited(await back_up(store, log.table), lambda lines: lines[3].update(format=99))
    with pytest.raises(RefusedError, match="newer vttbridge"):
        await restore(store, data, replace=True)


async def test_an_export_of_a_table_that_is_replaced_meanwhile_has_no_count(store):
    log, _ = await new_table(store, "stardrive")
    for _ in range(PAGE):
        await play(log, "roll", formula="1")
    pages = backups.export(store, log.table)
    assert b'"count"' not in await anext(pages)
    await hosting.delete_table(store, log.table)
    with pytest.raises(RefusedError, match="meanwhile"):
        await anext(pages)


async def test_rotation_keeps_the_latest_and_one_a_day(store, tmp_path):
    (log, _), start = await new_table(store, "stardrive"), datetime(2030, 1, 1, tzinfo=UTC)
    folder = tmp_path / "backups" / log.table
    folder.mkdir(parents=True)
    (folder / "0 keep this.vttbridge").touch()
    hours = [24 * day + hour for day in range(15) for hour in (1, 2)] + [*range(360, 368)]
    for hour in hours:
        await play(log, "roll", formula="1d6")
        await back_up_all(store, BackupFolder(tmp_path), start + timedelta(hours=hour))
    await back_up_all(store, BackupFolder(tmp_path), start + timedelta(days=99))

    mine, *kept = sorted(folder.iterdir())
    assert mine.name == "0 keep this.vttbridge"
    assert [file.name[5:13] for file in kept] == [
        *(f"01-{day:02}-02" for day in range(3, 16)),
        *(f"01-16-{hour:02}" for hour in range(2, 8)),
    ]
    assert sys.platform == "win32" or kept[-1].stat().st_mode & 0o077 == 0
    assert (await restore(store, kept[-1].read_bytes(), replace=True)).events == 40

    await back_up_all(store, BackupFolder(tmp_path), start - timedelta(days=99))
    assert len(list(folder.glob("2029-*"))) == 1


async def test_one_table_that_cannot_be_backed_up_does_not_stop_the_rest(store, tmp_path):
    first, second = sorted([(await new_table(store, "potestas"))[0].table for _ in range(2)])
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups" / first).touch()
    await back_up_all(store, BackupFolder(tmp_path), datetime.now(UTC))
    listed = await all_tables(store, BackupFolder(tmp_path))
    assert [(one.table, bool(one.backed_up), one.backup_failure) for one in listed] == [
        (first, False, "File exists"),
        (second, True, ""),
    ]
    (tmp_path / "backups" / first).unlink()
    await back_up_all(store, BackupFolder(tmp_path), datetime.now(UTC))
    assert (await all_tables(store, BackupFolder(tmp_path)))[0].backup_failure == ""
