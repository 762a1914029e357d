"""A roll that the GM takes off the stream reaches no spectator from then on."""

from tests.server.rig import seqs, snapshot
from tests.server.test_pause import cue, paused_becomes


async def test_spectators_lose_the_roll_and_players_keep_it(other, tokens, gm, player, overlay):
    early = overlay.cursor
    mistake = await player.do("roll", formula="1d20+7 # Ambush")
    await gm.do("undo", seq=mistake["seq"])
    taken = await gm.do("take_off_stream", seq=mistake["seq"])
    assert (await gm.request("take_off_stream", seq=mistake["seq"]))["code"] == "stale"
    assert (await gm.request("take_off_stream", seq=taken["seq"]))["code"] == "bad_request"
    assert (await overlay.event(taken["seq"]))["patches"][0]["id"] == str(mistake["seq"])
    async with other.seat(tokens["spectator"], resume=early) as returning:
        replayed = await returning.event(mistake["seq"])
        await returning.ask("history")
        assert not any("Ambush" in frame or "1d20+7" in frame for frame in returning.frames)
    assert (replayed["off_stream"], replayed["fair"]) == (True, mistake["fair"])
    assert mistake in (await player.ask("history", public=True))["events"]
    await gm.do("undo", seq=taken["seq"])
    await overlay.event(taken["seq"] + 1)
    assert mistake in (await overlay.ask("history"))["events"]


async def test_a_pause_neither_releases_it_nor_keeps_it_on_show(other, tokens, gm, overlay):
    shown = await gm.do("roll", formula="1d20 # Shown")
    await cue(gm, "pause")
    await paused_becomes(overlay, True)
    held = await gm.do("roll", formula="1d20 # Held")
    for event in held, shown:
        await gm.do("take_off_stream", seq=event["seq"])
    overlay.welcome = await overlay.next("welcome")
    async with other.seat(tokens["spectator"]) as newcomer:
        for wire in overlay, newcomer:
            marks = [e["id"] for e in await snapshot(wire) if e["kind"] == "off_stream"]
            assert marks == [str(shown["seq"])]
    await cue(gm, "resume")
    await paused_becomes(overlay, False)
    assert held["seq"] in seqs(overlay.events)
    assert not any("Held" in frame for frame in overlay.frames)
