"""Catching up: replays, snapshots and history."""

import sqlite3
from contextlib import closing

from tests.server.rig import add_character, in_process, names, roll_many, seqs, snapshot, upload
from vttbridge.live import frames

FRAME_LIMIT = 256_000


def largest_frame(*wires):
    return max(len(frame.encode()) for wire in wires for frame in wire.frames)


async def test_missed_rolls_come_once_and_in_order(other, tokens, gm):
    await roll_many(gm, 3)
    cursor = gm.cursor
    await roll_many(gm, 5)
    async with other.seat(tokens["spectator"], resume=cursor) as back:
        await back.event((await gm.do("roll", formula="1d6"))["seq"])
        assert back.welcome["head"] == 9
        assert back.events == gm.events[3:]
    async with other.seat(tokens["player"], resume=back.cursor) as current:
        await current.ask("ping")
        assert not current.welcome.get("snapshot")
        assert current.events == []


async def test_a_cursor_that_cannot_be_followed_gets_a_snapshot(server, other, tokens, gm):
    async with server.seat((await server.create_table())["tokens"]["gm"]) as elsewhere:
        cursors = [elsewhere.cursor, "", "nonsense", "0-", "7-abc", "9" * 150 + "-a", "١-é"]
    for cursor in [*cursors, gm.cursor]:
        if cursor == gm.cursor:
            await roll_many(gm, 1001)
        async with other.seat(tokens["player"], resume=cursor) as back:
            assert back.welcome["snapshot"]
            assert back.welcome["cursor"] == gm.cursor


async def test_a_restore_resets_clients_cursors_and_dice(server, other, table, gm, player):
    await add_character(gm, "Kept")
    async with server.host() as host:
        backup = await host.ask("back_up_table", table=table["table"])
        await add_character(gm, "Lost")
        lost_cursor = gm.cursor
        await roll_many(gm, 2)
        await player.event(5)
        await host.ask("upload", offset=0, data=backup["data"])
        await host.ask("restore_table", replace=True)
    for wire in (gm, player):
        wire.welcome = await wire.next("welcome")
        assert names(await snapshot(wire), "character") == ["Kept"]
    retired = gm.events[-1]["fair"]["chain"]
    assert (await player.do("roll", formula="1d6"))["fair"]["chain"] != retired
    # The restored log has an event 3 as well, but it is another one.
    async with other.seat(table["tokens"]["player"], resume=lost_cursor) as back:
        assert back.welcome["snapshot"]


async def test_a_change_of_access_sends_a_snapshot(server, tokens, gm, player, overlay):
    spy = await add_character(gm, "Spy", visibility="gm")
    before = gm.cursor
    shown = await gm.do("edit_character", character=spy, visibility="public")
    for role, wire in (("player", player), ("spectator", overlay)):
        await wire.event(shown["seq"])
        cut_before_snapshot = wire.cursor
        wire.welcome = await wire.next("welcome")
        assert names(await snapshot(wire), "character") == ["Spy"]
        for cursor in (before, cut_before_snapshot):
            async with server.seat(tokens[role], resume=cursor) as back:
                back.welcome = await back.next("welcome")
                assert names(await snapshot(back), "character") == ["Spy"]
        async with server.seat(tokens[role], resume=wire.cursor) as current:
            history = await current.ask("history")
            assert history["events"][1]["type"] == "hidden"
            assert sum('"welcome"' in frame for frame in current.frames) == 1


async def test_a_large_table_comes_in_pages(other, tokens, gm):
    kay = await add_character(gm)
    for number in range(250):
        await gm.do("give_item", holder=kay, name=f"{number:04}" + "🎲" * 96)
        await add_character(gm, f"{number:04}" + "🎲" * 96)
    async with other.seat(tokens["gm"]) as fresh:
        entities = await snapshot(fresh)
    assert len(set(names(entities, "item"))) == len(set(names(entities, "character"))) - 1 == 250
    assert largest_frame(fresh) < FRAME_LIMIT < len("".join(fresh.frames).encode())


async def test_a_large_shop_is_imported_and_read_in_pages(gm, overlay):
    shop = (await gm.do("add_shop", name="Depot"))["created"]
    rows = "".join(f"{number:090},5,{'n' * 500}\n" for number in range(600))
    await upload(gm, f"name,dc,note\n{rows}".encode())
    assert (await gm.ask("preview_import", filename="depot.csv"))["total"] == 600
    await overlay.event((await gm.do("import_shop", shop=shop))["seq"])
    read = []
    while len(read) < 600:
        read += (await overlay.ask("browse_shop", shop=shop, offset=len(read), limit=500))["wares"]
    assert [int(ware["name"]) for ware in read] == list(range(600))
    assert largest_frame(gm, overlay) < FRAME_LIMIT


async def test_an_event_too_large_for_a_frame_becomes_a_snapshot(start, monkeypatch):
    monkeypatch.setattr(frames, "PAGE_BYTES", 2000)
    server = await start()
    tokens = (await server.create_table())["tokens"]
    async with server.seat(tokens["gm"]) as gm:
        _, hoarder = [await add_character(gm, name) for name in ("Kay", "Hoarder")]
        for number in range(60):
            await gm.do("give_item", holder=hoarder, name=f"Coin {number}")
        async with server.seat(tokens["spectator"]) as overlay:
            await snapshot(overlay)
            assert "patches" not in await gm.do("remove_character", character=hoarder)
            for wire in (gm, overlay):
                wire.welcome = await wire.next("welcome")
                assert names(await snapshot(wire), "character") == ["Kay"]


async def test_large_replays_and_history_come_in_pages(other, tokens, gm):
    await roll_many(gm, 30, "1000d6")
    await roll_many(gm, 120)
    async with other.seat(tokens["spectator"], resume=gm.welcome["cursor"]) as back:
        await back.event(151)
        assert back.events == gm.events
        for limit in (7, 500):
            read, page = [], {"before": 10**9}
            while page["before"]:
                page = await back.ask("history", before=page["before"], limit=limit)
                assert 0 < len(page["events"]) <= limit
                read += seqs(page["events"])
            assert read == list(range(151, 0, -1))
        assert (await back.ask("history", before=1))["events"] == []
    assert largest_frame(back) < FRAME_LIMIT


async def test_history_can_skip_to_changes(gm):
    kay, awards = await add_character(gm), []
    for _ in range(3):
        awards += [await gm.do("award", to=[kay], amount=1)]
        await roll_many(gm, 60)
    page = await gm.ask("history", changes_only=True, limit=2)
    rest = await gm.ask("history", changes_only=True, before=page["before"])
    assert seqs(page["events"] + rest["events"]) == seqs(awards)[::-1]
    assert rest["before"] is None


async def test_a_damaged_snapshot_is_rebuilt_from_the_log(tmp_path):
    async with in_process(tmp_path, rate_limit=False) as server:
        token = (await server.create_table())["tokens"]["gm"]
        async with server.seat(token) as gm:
            await add_character(gm)
            await roll_many(gm, 520)
    with closing(sqlite3.connect(tmp_path / "data" / "vttbridge.sqlite3")) as db, db:
        assert db.execute("UPDATE snapshots SET data = substr(data, 1, 50)").rowcount == 1
    async with in_process(tmp_path) as server, server.seat(token) as gm:
        assert names(await snapshot(gm), "character") == ["Kay"]
