"""What processes share outside the log: presence, cues and the poster's lease."""

from tests.server.rig import present, roll_many, until
from vttbridge.live import chat_lease


def claim(wire, world="verge", **more):
    return wire.ask("claim_poster", world=world, **more)


async def test_a_seat_is_present_while_it_has_a_socket(server, other, tokens, gm):
    alone = [gm.welcome["seat"]["id"]]
    async with other.seat(tokens["player"]) as player:
        both = [*alone, player.welcome["seat"]["id"]]
        for wire in (gm, player):
            await present(wire, both)
        async with server.seat(tokens["player"]) as second:
            await present(second, both)
        await gm.ask("ping")
        await present(gm, both)
    await present(gm, alone)


async def test_a_cue_goes_to_overlays_and_not_into_the_log(gm, player, overlay):
    await gm.ask("cue_overlay", action="pause")
    assert (await overlay.next("cue"))["action"] == "pause"
    assert (await player.request("cue_overlay", action="clear"))["code"] == "forbidden"
    assert (await player.do("roll", formula="1d6"))["seq"] == 2
    assert not any('"cue"' in frame for frame in player.frames + gm.frames)


async def test_one_connection_posts_and_hands_over_to_a_gm(gm, player):
    await roll_many(gm, 2)
    assert await claim(player) == {"type": "lease", "held": True, "posted": 3, "seconds": 15}
    await roll_many(gm, 2)
    assert not (await claim(gm, posted=5))["held"]
    assert not (await claim(player, posted=4))["held"]
    lease = await claim(gm)
    assert (lease["held"], lease["posted"]) == (True, 4)
    assert (await claim(gm, posted=999))["posted"] == 5
    assert not (await claim(player))["held"]
    assert (await claim(player, "another world"))["held"]


async def test_the_lease_is_free_once_its_holder_leaves(server, tokens, gm, player):
    async with server.seat(tokens["gm"]) as preferred:
        await claim(player)
        await claim(preferred, preferred=True)
        await claim(player)
        # The lease has just changed hands, and a lesser claim must not take it on.
        assert not (await claim(gm))["held"]
        assert (await claim(preferred, preferred=True))["held"]

    async def taken():
        return (await claim(player))["held"]

    await until(taken)


async def test_a_silent_holder_loses_the_lease(start, monkeypatch):
    monkeypatch.setattr(chat_lease, "LEASE_SECONDS", -1)
    server = await start()
    tokens = (await server.create_table())["tokens"]
    async with server.seat(tokens["gm"]) as gm, server.seat(tokens["player"]) as player:
        assert (await claim(gm))["held"]
        monkeypatch.undo()
        assert (await claim(player))["held"]
        assert not (await claim(gm))["held"]
