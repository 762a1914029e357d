"""While the stream is paused, no spectator learns of anything later."""

import json
import time

import pytest

from tests.server.rig import add_character, farewell, names, roll_many, seqs, snapshot
from tests.support.backups import back_up, restore
from tests.support.server import Server
from vttbridge.admin import hosting
from vttbridge.live import replay, spectator_feed
from vttbridge.server import services


async def paused_becomes(wire, paused):
    told = [message for message in map(json.loads, wire.frames) if message["type"] == "presence"]
    while not told or told[-1].get("paused", False) != paused:
        told.append(await wire.next("presence"))


async def cue(gm, action):
    await gm.ask("cue_overlay", action=action)


async def wealth(wire):
    return [e["scores"]["wealth"] for e in await snapshot(wire) if e["kind"] == "character"]


async def test_a_pause_holds_events_snapshots_replays_and_history(
    other, tokens, gm, player, overlay
):
    early = overlay.cursor
    kay = await add_character(gm)
    await cue(gm, "pause")
    await player.do("roll", formula="1d20")
    await cue(gm, "pause")
    await gm.do("award", to=[kay], amount=3)
    for wire in (gm, player, overlay):
        await paused_becomes(wire, True)
    await player.event(4)

    async with (
        other.seat(tokens["spectator"]) as newcomer,
        other.seat(tokens["spectator"], resume=early) as returning,
    ):
        assert await wealth(newcomer) == [9]
        assert newcomer.welcome["head"] == returning.welcome["head"] == 2
        assert not newcomer.welcome["chains"]["used"]
        for wire in (overlay, newcomer, returning):
            assert seqs((await wire.ask("history", before=99))["events"]) == [2, 1]
        assert seqs(overlay.events) == seqs(returning.events) == [2]

        await cue(gm, "resume")
        await paused_becomes(overlay, False)
        assert seqs(overlay.events) == [2, 3, 4]
        await gm.do("roll", formula="1d20")
        await newcomer.event(5)
        assert seqs(newcomer.events) == [3, 4, 5]


async def test_what_the_gm_hides_goes_and_what_is_sold_stays(other, tokens, gm, overlay):
    kay, spy = await add_character(gm), await add_character(gm, "Spy")
    await gm.do("give_item", holder=spy, name="Cipher")
    key = (await gm.do("give_item", holder=kay, name="Key"))["created"]
    car = (await gm.do("give_item", holder=kay, name="Car", price={"dc": 20}))["created"]
    shop = (await gm.do("add_shop", name="Guns", open=True))["created"]
    wares = [{"name": name, "price": {"dc": 2}, "stock": 1} for name in ("Knife", "Poison")]
    await gm.do("stock_shop", shop=shop, wares=wares)
    await overlay.event(8)
    knife, poison = (await overlay.ask("browse_shop", shop=shop))["wares"]
    await cue(gm, "pause")
    await paused_becomes(overlay, True)
    at_the_pause = overlay.cursor
    await gm.do("buy", character=kay, ware=knife["id"])
    await gm.do("sell", character=kay, item=car)
    await gm.do("edit_ware", ware=poison["id"], hidden=True)
    await gm.do("edit_item", item=key, secret=True)
    await gm.do("edit_character", character=spy, visibility="gm")
    await gm.do("remove_character", character=spy)

    async with other.seat(tokens["spectator"], resume=at_the_pause) as returning:
        returning.welcome = await returning.next("welcome")
        seen = await snapshot(returning)
        assert (names(seen, "character"), names(seen, "item")) == (["Kay"], ["Car"])
        assert (await returning.ask("browse_shop", shop=shop))["wares"] == [knife]
    while "Spy" in names((await overlay.next("welcome"))["entities"], "character"):
        pass
    assert overlay.cursor == at_the_pause


async def test_a_link_made_in_a_pause_is_held_and_a_revoked_one_closes(other, gm):
    await cue(gm, "pause")
    await add_character(gm)
    link = await gm.ask("invite", name="Audience", seat_role="spectator")
    async with other.seat(link["token"]) as audience:
        assert await wealth(audience) == []
        await gm.do("revoke", seat=link["seat"])
        assert await farewell(audience) == ("revoked", 4002)
        assert audience.events == []


async def test_clear_reaches_the_results_that_are_held(gm, overlay):
    await cue(gm, "pause")
    await gm.do("roll", formula="1d20")
    await cue(gm, "clear")
    await gm.do("roll", formula="1d20")
    await cue(gm, "resume")
    await overlay.event(3)
    order = [m.get("action") or seqs(m.get("events", [])) for m in map(json.loads, overlay.frames)]
    assert order[order.index([2]) :] == [[2], "clear", [3]]


async def test_a_long_pause_ends_in_a_snapshot(gm, overlay):
    kay = await add_character(gm)
    await cue(gm, "pause")
    await roll_many(gm, replay.MAX_REPLAY_EVENTS)
    await gm.do("award", to=[kay], amount=3)
    await cue(gm, "resume")
    overlay.welcome = await overlay.next("welcome")
    assert await wealth(overlay) == [12]
    assert seqs(overlay.events) == [2]


@pytest.mark.parametrize("rolls", [0, 600], ids=["short", "past a stored snapshot"])
async def test_a_pause_outlasts_a_restart(tmp_path, redis_url, rolls):
    with Server(tmp_path, "--no-rate-limit", redis_url=redis_url) as server:
        tokens = (await server.create_table())["tokens"]
        async with server.seat(tokens["gm"]) as gm:
            kay, spy = await add_character(gm), await add_character(gm, "Spy")
            await cue(gm, "pause")
            await gm.do("award", to=[kay], amount=3)
            await gm.do("edit_character", character=spy, visibility="gm")
            await roll_many(gm, rolls + 1)
        server.kill()
        server.start()
        async with server.seat(tokens["spectator"]) as overlay:
            assert await wealth(overlay) == [9]
        async with server.seat(tokens["gm"]) as gm:
            await paused_becomes(gm, True)
            await cue(gm, "resume")
        async with server.seat(tokens["spectator"]) as overlay:
            assert await wealth(overlay) == [12]


async def test_a_pause_outlasts_a_restore_and_goes_with_its_table(start, redis_url):
    server = await start(redis_url=redis_url)
    made, store = await server.create_table(), server.services.store
    tokens = made["tokens"]
    async with server.seat(tokens["gm"]) as gm, server.seat(tokens["spectator"]) as overlay:
        kay = await add_character(gm)
        backup = await back_up(store, made["table"])
        await roll_many(gm, 5)
        await cue(gm, "pause")
        await restore(store, backup, replace=True)
        await gm.do("award", to=[kay], amount=3)
        overlay.welcome = await overlay.next("welcome")
        assert await wealth(overlay) == [9]
        assert seqs((await overlay.ask("history"))["events"]) == [2, 1]
        await cue(gm, "resume")
        await paused_becomes(overlay, False)
        assert [event["type"] for event in overlay.events[-2:]] == ["new_dice", "award"]
        await cue(gm, "pause")

    await hosting.delete_table(store, made["table"])
    await restore(store, backup, replace=False)
    async with server.seat(tokens["gm"]) as gm:
        assert not (await gm.next("presence")).get("paused")


async def test_a_process_that_misses_the_signal_finds_the_pause(start, redis, monkeypatch):
    monkeypatch.setattr(services, "SWEEP_SECONDS", 0.05)
    monkeypatch.setattr(spectator_feed, "REREAD_SECONDS", 0.01)
    east, west = [await start(redis_url=redis.url) for _ in range(2)]
    made = await east.create_table()
    tokens = made["tokens"]
    async with east.seat(tokens["gm"]) as gm, west.seat(tokens["spectator"]) as overlay:
        monkeypatch.setattr(west.services.runners[made["table"]], "signalled", lambda data: None)
        await cue(gm, "pause")
        await paused_becomes(overlay, True)
        await gm.do("roll", formula="1d20")
        await cue(gm, "resume")
        await paused_becomes(overlay, False)
        assert seqs(overlay.events) == [2]


async def test_history_says_how_long_ago_spectators_got_each_event(start, monkeypatch):
    server = await start()
    tokens, clock = (await server.create_table())["tokens"], time.time_ns
    async with server.seat(tokens["gm"]) as gm:
        await gm.do("roll", formula="1d20")
        monkeypatch.setattr(time, "time_ns", lambda: clock() + 1000 * 10**9)
        await cue(gm, "pause")
        await gm.do("roll", formula="1d20")
        monkeypatch.setattr(time, "time_ns", lambda: clock() + 2000 * 10**9)
        await cue(gm, "resume")
        monkeypatch.setattr(time, "time_ns", lambda: clock() + 2300 * 10**9)
        await gm.do("roll", formula="1d20")
        page = await gm.ask("history", within=600)
    assert (seqs(page["events"]), page["before"]) == ([4, 3], None)
    assert [age // 100_000 for age in page["ages"]] == [0, 3]
