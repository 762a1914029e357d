"""The path of a command, and what becomes of one that is sent again."""

import asyncio
import hashlib
import json

from tests.server.rig import (
    RIFLE,
    add_character,
    resend,
    roll,
    roll_many,
    seqs,
    snapshot,
    stored_log,
)
from tests.support.server import Server, new_id


async def test_everyone_sees_the_same_purchase(gm, player, overlay):
    kay = await add_character(gm)
    bought = await gm.do("buy", character=kay, item=RIFLE, options={"take": 10})
    assert bought["success"]
    # The price is 4 above her Wealth, which costs one point.
    assert [(c["field"], c["before"], c["after"]) for c in bought["changes"]] == [("wealth", 9, 8)]
    rolled = await player.do("roll", formula="4d6kh3")
    faces = sorted(die["face"] for die in rolled["rolls"][0]["dice"])
    assert rolled["rolls"][0]["total"] == sum(faces[1:])
    for wire in (gm, player, overlay):
        assert await wire.event(rolled["seq"]) == rolled
        assert (await wire.event(bought["seq"]))["changes"] == bought["changes"]
        assert seqs(wire.events) == [2, 3, 4]


async def test_a_blind_roll_reaches_the_gm_alone(server, tokens, gm, player, overlay):
    message = roll("1d1+987654000", visibility="blind")
    seq = (await resend(player, message))["seq"]
    assert (await gm.event(seq))["rolls"][0]["total"] == 987654001
    await overlay.event(seq)
    await resend(player, message)
    await player.ask("history")
    assert "987654" not in json.dumps(await gm.ask("history", public=True))
    async with server.seat(tokens["player"], resume=player.welcome["cursor"]) as replayed:
        await replayed.event(seq)
    assert "987654" not in "".join(overlay.frames)
    # The roller sees the formula that they sent, and not its total.
    assert "987654001" not in "".join(player.frames + replayed.frames)


async def test_contending_sockets_all_get_one_order(gm, player, overlay):
    await asyncio.gather(roll_many(gm, 100), roll_many(player, 100))
    for wire in (gm, player, overlay):
        await wire.event(201)
        assert wire.events == gm.events
    assert seqs(gm.events) == list(range(2, 202))


async def test_one_id_on_two_sockets_makes_one_event(server, other, table, gm, redis_url):
    async with other.seat(table["tokens"]["gm"]) as twin:
        for _ in range(20):
            message = roll()
            first, second = await asyncio.gather(resend(gm, message), resend(twin, message))
            assert first == second
    assert len(await stored_log(server, table["table"], redis_url)) == 21


async def test_an_id_belongs_to_a_seat_and_a_body(gm, player):
    message = roll()
    first = await resend(gm, message)
    assert (await resend(gm, {**message, "formula": "1d6"}))["code"] == "id_reused"
    assert await resend(gm, dict(reversed(message.items()), visibility="public")) == first
    await player.event(first["seq"])
    assert (await resend(player, message))["seq"] == first["seq"] + 1


async def test_a_repeat_is_answered_though_it_would_now_be_refused(other, tokens, gm):
    kay = await add_character(gm)
    message = {"type": "buy", "id": new_id(), "character": kay, "item": RIFLE}
    first = await resend(gm, message)
    await gm.do("remove_character", character=kay)
    async with other.seat(tokens["gm"]) as twin:
        assert (await resend(twin, {**message, "id": new_id()}))["code"] == "not_found"
        assert await resend(twin, message) == first


async def test_a_refused_id_is_not_spent(gm):
    message = roll("4d6zz")
    assert (await resend(gm, message))["code"] == "bad_formula"
    assert (await resend(gm, {**message, "formula": "4d6"}))["seq"] == 2


async def test_a_repeated_invitation_issues_no_second_token(gm):
    message = {"type": "invite", "id": new_id(), "name": "Ash"}
    first = await resend(gm, message)
    assert (await gm.answer(message["id"]))["result"]["token"]
    assert await resend(gm, message) == first
    await gm.ask("ping")
    assert sum('"token"' in frame for frame in gm.frames) == 1


async def test_a_kill_loses_no_state_no_repeat_and_no_cursor(tmp_path, redis_url):
    with Server(tmp_path, "--no-rate-limit", redis_url=redis_url) as server:
        token = (await server.create_table())["tokens"]["gm"]
        async with server.seat(token) as gm:
            kay = await add_character(gm)
            cursor = gm.cursor
            message = {"type": "buy", "id": new_id(), "character": kay, "item": RIFLE}
            bought = await resend(gm, message)
            await roll_many(gm, 997)
            async with server.seat(token) as before:
                await before.ask("ping")
        server.kill()
        server.start()
        async with server.seat(token, resume=cursor) as back, server.seat(token) as after:
            assert back.welcome["cursor"] == cursor
            assert not back.welcome.get("snapshot")
            await back.event(head := back.welcome["head"])
            assert [e for e in back.events if e["type"] != "new_dice"] == gm.events[1:]
            assert await resend(back, message) == bought
            assert await snapshot(after) == await snapshot(before)
            assert (await back.do("roll", formula="1d6"))["seq"] == head + 1


async def test_the_chain_switches_to_its_spare_after_1024_links(gm):
    anchors = {a["chain"]: a["anchor"] for a in gm.welcome["chains"]["anchors"]}
    first, spare = anchors
    await roll_many(gm, 1026)
    links = [event["fair"] for event in gm.events]
    expected = [*((first, n) for n in range(1, 1025)), (spare, 1), (spare, 2)]
    assert [(link["chain"], link["n"]) for link in links] == expected
    for link in links:
        assert hashlib.sha256(bytes.fromhex(link["link"])).hexdigest() == anchors[link["chain"]]
        anchors[link["chain"]] = link["link"]
    [announced] = gm.events[1024]["anchors"]
    assert announced["chain"] not in anchors
