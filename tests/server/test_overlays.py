"""Overlays' stored settings, and what the GM is told of the open ones."""

import json

import pytest

from tests.server.rig import present, snapshot
from tests.support.backups import back_up, restore


@pytest.fixture
def seat(overlay):
    return overlay.welcome["seat"]["id"]


async def open_becomes(wire, overlays):
    told = [message for message in map(json.loads, wire.frames) if message["type"] == "presence"]
    while not told or told[-1].get("overlays", {}) != overlays:
        told.append(await wire.next("presence"))


async def test_settings_merge_and_reach_their_overlay_alone_during_a_pause(
    other, tokens, gm, player, overlay, seat
):
    cursor = overlay.cursor
    await gm.ask("cue_overlay", action="pause")
    await gm.do("set_overlay", seat=seat, options={"theme": "neon", "bar": "off"})
    assert (await overlay.next("overlay_settings"))["options"] == {"theme": "neon", "bar": "off"}
    async with other.seat(tokens["gm"]) as second:
        last = await second.do("set_overlay", seat=seat, options={"delay": 1.5, "bar": None})
    merged = {"theme": "neon", "delay": 1.5}
    assert (await overlay.next("overlay_settings"))["options"] == merged
    assert overlay.events == []
    for resume in ({}, {"resume": cursor}):
        async with other.seat(tokens["spectator"], **resume) as reopened:
            assert reopened.welcome["overlay"] == merged
    await player.event(last["seq"])
    assert {event["type"] for event in player.events} == {"hidden"}
    assert not any("neon" in frame for frame in player.frames)


async def test_bad_settings_are_refused(gm, overlay, seat):
    for options in ({"delay": 601}, {"delay": "1:30"}, {"theme": "plaid"}, {"colour": "red"}):
        refused = await gm.request("set_overlay", seat=seat, options=options)
        assert refused["code"] == "bad_message", options
    own = gm.welcome["seat"]["id"]
    assert (await gm.request("set_overlay", seat=own, options={}))["code"] == "not_found"
    flood = {str(n): "1" for n in range(25)}
    assert (await overlay.request("report_overlay", link=flood))["code"] == "bad_message"


async def test_open_sources_are_counted_across_processes_and_a_test_goes_to_one_overlay(
    server, gm, overlay, seat, tokens
):
    battle = await gm.ask("invite", name="Battle", seat_role="overlay")
    async with server.seat(tokens["spectator"]), server.seat(battle["token"]) as elsewhere:
        await overlay.ask("report_overlay", link={"theme": "light"})
        both = {"sources": 2, "link": {"theme": "light"}}
        await open_becomes(gm, {seat: both, battle["seat"]: {"sources": 1}})
        await gm.ask("cue_overlay", action="test", seat=battle["seat"])
        await gm.ask("cue_overlay", action="clear")
        assert (await elsewhere.next("cue"))["action"] == "test"
        assert (await overlay.next("cue"))["action"] == "clear"
        await overlay.socket.close()
        await open_becomes(gm, {seat: {"sources": 1}, battle["seat"]: {"sources": 1}})
    await open_becomes(gm, {})


async def test_only_gms_hear_of_each_further_source(server, gm, player, overlay, seat, tokens):
    await present(player, [wire.welcome["seat"]["id"] for wire in (gm, player, overlay)])
    heard = len(player.frames)
    async with server.seat(tokens["spectator"]) as second:
        await second.ask("report_overlay", link={"theme": "light"})
        await open_becomes(gm, {seat: {"sources": 2, "link": {"theme": "light"}}})
        await player.event((await gm.do("roll", formula="1d20"))["seq"])
    assert not any('"presence"' in frame for frame in player.frames[heard:])
    assert not any("sources" in frame for frame in player.frames + second.frames)


async def test_settings_come_back_with_a_backup_and_go_with_their_seat(start):
    server = await start()
    table = await server.create_table()
    tokens, store = table["tokens"], server.services.store
    async with server.seat(tokens["gm"]) as gm, server.seat(tokens["spectator"]) as overlay:
        seat = overlay.welcome["seat"]["id"]
        await gm.do("set_overlay", seat=seat, options={"delay": 30})
        backup = await back_up(store, table["table"])
        await gm.do("set_overlay", seat=seat, options={"delay": 5})
        await restore(store, backup, replace=True)
        await server.services.runners[table["table"]].sync()
        assert (await overlay.next("welcome"))["overlay"] == {"delay": 30}
        await gm.do("revoke", seat=seat)
    async with server.seat(tokens["gm"]) as gm:
        assert "overlay" not in {entity["kind"] for entity in await snapshot(gm)}
