"""The host's list, and what the host and the players are told of a delete or a restore."""

import asyncio
import base64
import time
from datetime import UTC, datetime

import pytest

from tests.server.rig import farewell, fetch, hello, roll_many, turned_away, until
from tests.support.server import new_id
from vttbridge.admin import table_list
from vttbridge.admin.automatic_backups import back_up_all
from vttbridge.live.table_log import TableLog
from vttbridge.store import Entry


async def upload_a_backup(host, table):
    piece = await host.ask("back_up_table", table=table)
    assert len(base64.b64decode(piece["data"])) == piece["size"]
    await host.ask("upload", offset=0, data=piece["data"])


async def reason(server, token):
    async with server.socket() as wire:
        await wire.send(hello(token))
        return (await wire.receive())["message"]


async def test_the_list_comes_in_pages_and_loads_no_table(start, monkeypatch):
    server = await start(rate_limit=False)
    made = [await server.create_table(name=f"Table {number}") for number in range(25)]
    async with server.seat(made[0]["tokens"]["gm"]) as gm, server.host() as host:
        await roll_many(gm, 60)
        await host.ask("list_tables")
        await gm.do("configure", name="Renamed")
        monkeypatch.setattr(table_list, "PAGE_BYTES", 500)
        monkeypatch.delattr(TableLog, "load")
        pages = [await host.ask("list_tables")]
        while after := pages[-1].get("next"):
            pages.append(await host.ask("list_tables", after=after))
    assert [len(page["tables"]) for page in pages] == [10, 10, 5]
    listed = sorted((one["name"], one["events"]) for page in pages for one in page["tables"])
    assert listed == sorted([("Renamed", 62), *((f"Table {n}", 1) for n in range(1, 25))])


async def test_a_restore_names_the_table_as_it_is_now_and_what_would_go(server):
    table, before = await server.create_table(name="Rules"), time.time() * 1000
    async with server.host() as host, server.seat(table["tokens"]["gm"]) as gm:
        await gm.do("roll", formula="1d6")
        await upload_a_backup(host, table["table"])
        await gm.do("configure", name="Main")
        await gm.ask("invite", name="Ann")
        await gm.do("revoke", seat=(await gm.ask("invite", name="Bob"))["seat"])
        await server.create_table(name="Rules")

        losses = await host.ask("preview_restore")
        assert (losses["name"], losses["events"], losses["unsaved"]) == ("Main", 6, 4)
        assert [seat["name"] for seat in losses["seats"]] == ["Ann"]
        assert (losses["backup"]["name"], losses["backup"]["events"]) == ("Rules", 2)
        assert before - 1 <= losses["backup"]["made"] <= time.time() * 1000
        made = datetime.fromtimestamp(losses["backup"]["made"] / 1000, UTC)
        assert (await host.request("restore_table"))["message"] == (
            f"The table “Main” is on this server already. The backup is from {made:%Y-%m-%d %H:%M} "
            "UTC, when it was called “Rules”. Replacing it loses 4 events and the seat of Ann."
        )

        await gm.do("roll", formula="1d6")
        for operation, fields in (
            ("restore_table", {"replace": True}),
            ("delete_table", {"table": table["table"]}),
        ):
            assert (await host.request(operation, expected_events=6, **fields))["code"] == "stale"
        later = await host.ask("back_up_table", table=table["table"])
        await host.ask("restore_table", replace=True, expected_events=7)
        # The two logs part after event 2, so the longer backup still loses the restore's own event.
        await host.ask("upload", offset=0, data=later["data"])
        losses = await host.ask("preview_restore")
        assert (losses["events"], losses["unsaved"], losses["seats"]) == (3, 1, [])


async def test_automatic_backups_outlast_their_table_until_the_host_deletes_them(start, redis_url):
    server = await start(redis_url=redis_url)
    table = await server.create_table(name="Verge")
    ours = {"table": table["table"]}
    async with server.host() as host, server.seat(table["tokens"]["gm"]) as gm:
        await gm.do("roll", formula="1d6")
        await back_up_all(
            server.services.store, server.services.backups, datetime(2100, 1, 1, tzinfo=UTC)
        )
        await gm.do("roll", formula="1d6")
        losses = await host.ask("preview_delete", **ours)
        assert (losses["events"], losses["unsaved"], len(losses["seats"])) == (3, 1, 3)
        assert (await host.request("delete_backups", **ours))["code"] == "table_exists"
        await host.ask("delete_table", **ours)

        [left] = (await host.ask("list_backups"))["backups"]
        assert left == losses["backup"] == (await host.ask("list_backups", **ours))["backups"][0]
        assert (left["name"], left["made"], left["events"]) == ("Verge", 4_102_444_800_000, 2)
        for wrong in ({**ours, "file": "../../vttbridge.sqlite3"}, {"table": "..", "file": "x"}):
            assert (await host.request("restore_table", backup=wrong))["code"] == "not_found"
        restored = await host.ask("restore_table", backup={**ours, "file": left["file"]})
        assert restored["events"] == 3
        assert (await host.ask("list_backups"))["backups"] == []

        await host.ask("delete_table", **ours)
        await host.ask("delete_backups", **ours)
        assert not (server.directory / "data" / "backups" / table["table"]).exists()


async def test_everyone_learns_of_a_restore_and_why_a_link_has_stopped(server, other, table, gm):
    tokens = table["tokens"]
    async with server.host() as host:
        await upload_a_backup(host, table["table"])
        ann, bob, cy = [await gm.ask("invite", name=name) for name in ("Ann", "Bob", "Cy")]
        await gm.do("revoke", seat=cy["seat"])
        async with other.seat(ann["token"]) as present:
            await host.ask("restore_table", replace=True)
            assert await farewell(present) == ("revoked", 4002)
            assert "from before this seat was made" in present.frames[-1]
        assert "from before this seat was made" in await reason(other, bob["token"])
        assert "not valid" in await reason(other, cy["token"])

        restore = (await gm.next("welcome"))["restore"]
        assert restore["backup_made"] <= restore["at"]
        async with other.seat(tokens["player"]) as away:
            assert away.welcome["restore"] == restore

        await host.ask("delete_table", table=table["table"])
        await farewell(gm)
    assert await turned_away(server, hello(tokens["player"])) == ("table_deleted", 4004)
    for stranger in (cy["token"], f"{table['table']}.0"):
        assert await turned_away(server, hello(stranger)) == ("bad_token", 4001)


async def test_a_damaged_table_says_so_and_the_others_carry_on(start):
    server = await start()
    hurt, whole = [await server.create_table(name=name) for name in ("Hurt", "Whole")]
    head = await server.services.store.head(hurt["table"])
    await server.services.store.commit(
        hurt["table"], head.position, head.epoch, Entry(2, "a", "a", b"{")
    )
    assert await turned_away(server, hello(hurt["tokens"]["gm"])) == ("damaged", 4103)
    async with server.seat(whole["tokens"]["gm"]) as gm, server.host() as host:
        await gm.do("roll", formula="1d6")
        listed = (await host.ask("list_tables"))["tables"]
        assert [one.get("damaged", False) for one in listed] == [True, False]
        health = await fetch(server, "/healthz")
        assert (health.status, b"Damaged tables: 1" in health.body) == (200, True)
        await host.ask("delete_table", table=hurt["table"])
    assert (await fetch(server, "/healthz")).body == b"vttbridge is ready\n"


@pytest.mark.parametrize("operation", ["delete_table", "restore_table"])
@pytest.mark.parametrize("close", [4200, 1000])
async def test_only_a_cancelling_close_stops_an_operation(start, monkeypatch, operation, close):
    server = await start()
    table, store = (await server.create_table())["table"], server.services.store
    before, read = await store.head(table), store.read
    started, closed = asyncio.Event(), asyncio.Event()

    async def slow_read(*args):
        started.set()
        await closed.wait()
        return await read(*args)

    async with server.host() as host:
        await upload_a_backup(host, table)
        monkeypatch.setattr(store, "read", slow_read)
        fields = {"table": table} if operation == "delete_table" else {"replace": True}
        await host.send({"type": operation, "id": new_id(), **fields})
        await started.wait()
        await host.socket.close(close)
    closed.set()
    await until(lambda: server.services.limits.connections.total == 0)
    assert (await store.head(table) == before) == (close == 4200)


async def test_gm_link_gives_back_only_a_working_link_to_the_first_gm(server, table, gm):
    other = (await gm.ask("invite", name="Co-GM", seat_role="gm"))["token"]
    first = table["tokens"]["gm"]
    async with server.host() as host:
        same = await host.ask("gm_link", table=table["table"], known=["dead", other, first])
        new = await host.ask("gm_link", table=table["table"], known=["dead", other])
    assert same["token"] == first
    assert new["token"] not in (first, other, "dead")
    assert new["seat"] == same["seat"] == gm.welcome["seat"]["id"]
