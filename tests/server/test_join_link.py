"""The one link for a group's chat: who gets in through it, and what a stranger gets."""

import json
from ipaddress import ip_network

import pytest

from tests.server.rig import farewell, hello, names, turned_away
from vttbridge.live import join_link
from vttbridge.server import limits

BAD_LINK = ("bad_code", 4001)
DECLINED = ("declined", 4001)
TOO_MANY = ("too_many", 4102)


def asking(code, name="Ann", **more):
    return {"type": "join_by_link", "protocol": 1, "code": code, "name": name, **more}


async def code_of(gm, **action):
    return (await gm.ask("join_link", **action))["url"].partition("/#join=")[2]


async def shown(gm, *expected):
    """Read on until the GM is shown requests with just these names."""
    told = [message for message in map(json.loads, gm.frames) if message["type"] == "joining"]
    while not told or [one["name"] for one in told[-1]["asking"]] != list(expected):
        told.append(await gm.next("joining"))
    return told[-1]["asking"]


async def leave_request(server, message, **options):
    async with server.socket(**options) as guest:
        await guest.send(message)
        return await guest.next("waiting")


async def test_the_gm_picks_the_seat_and_a_name_picks_none(server, other, table, gm, player):
    code, old_seat = await code_of(gm), player.welcome["seat"]["id"]
    seats = []
    for name, choice in (("player", {}), ("GM", {}), ("Ann", {"seat": old_seat})):
        async with other.socket() as guest:
            await guest.send(asking(code, name))
            waiting = await guest.next("waiting")
            [seen] = await shown(gm, name)
            assert seen["number"] == waiting["number"]
            admit = {"request": seen["request"], "name": name}
            assert (await player.request("admit", **admit))["code"] == "forbidden"
            as_gm = await gm.request("admit", seat=gm.welcome["seat"]["id"], **admit)
            assert as_gm["code"] == "forbidden"
            await gm.do("admit", **admit, **choice)
            token = (await guest.next("paired"))["token"]
            assert [json.loads(frame)["type"] for frame in guest.frames] == ["waiting", "paired"]
            assert set(waiting) == {"type", "ticket", "number", "seconds"}
            seats.append((await guest.hello(token))["seat"])
            assert (await gm.request("admit", **admit))["code"] == "bad_join"
            await shown(gm)
            assert token not in "".join(gm.frames)
    assert [seat["name"] for seat in seats] == ["player 2", "Player 3", "Player"]
    assert [seat["id"] == old_seat for seat in seats] == [False, False, True]
    await player.ask("ping")
    assert code not in "".join(player.frames)


async def test_a_request_and_its_answer_outlast_the_socket(server, other, table, gm):
    code = await code_of(gm)
    ann, eve = [await leave_request(other, asking(code, name)) for name in ("Ann", "Eev")]
    assert await leave_request(server, asking(code, ticket=ann["ticket"])) == ann
    assert await turned_away(other, hello(ann["ticket"])) == ("bad_token", 4001)
    eve = await leave_request(other, asking(code, "Eve", ticket=eve["ticket"]))
    async with other.seat(table["tokens"]["gm"]) as later:
        first, second = await shown(later, "Ann", "Eve")
    await gm.ask("turn_away", request=second["request"])
    assert (await gm.request("admit", request=second["request"], name="Eve"))["code"] == "bad_join"
    assert await turned_away(other, asking(code, "Other", ticket=eve["ticket"])) == DECLINED
    await gm.do("admit", request=first["request"], name="Ann")
    await gm.ask("join_link", action="close")
    async with other.socket() as guest:
        await guest.send(asking(code, ticket=ann["ticket"]))
        assert (await guest.hello((await guest.next("paired"))["token"]))["seat"]["name"] == "Ann"


@pytest.mark.parametrize("action", ["close", "replace"])
async def test_an_ended_link_stays_so_through_a_restore(server, other, table, gm, action):
    code = await code_of(gm)
    async with server.host() as host, other.socket() as guest:
        backup = (await host.ask("back_up_table", table=table["table"]))["data"]
        await guest.send(asking(code))
        [seen] = await shown(gm, "Ann")
        ended = await gm.ask("join_link", action=action)
        assert await farewell(guest) == BAD_LINK
        assert (await gm.request("admit", request=seen["request"], name="A"))["code"] == "bad_join"
        await host.ask("delete_table", table=table["table"])
        assert await turned_away(other, asking(code)) == BAD_LINK
        await host.ask("upload", offset=0, data=backup)
        await host.ask("restore_table")
    assert await turned_away(other, asking(code)) == BAD_LINK
    async with server.seat(table["tokens"]["gm"]) as back:
        assert await back.ask("join_link") == ended
        current = await code_of(back, action="open")
    assert (current == code) == (action == "close")
    await leave_request(other, asking(current))
    async with server.host() as host:
        await host.ask("replace_links", table=table["table"])
    assert await turned_away(other, asking(current)) == BAD_LINK


async def test_the_server_builds_the_same_link_for_any_address(start):
    server = await start()
    table, store = await server.create_table(gm_only=True), server.services.store
    assert await turned_away(server, asking(table["table"])) == BAD_LINK
    url = await join_link.join_url(store, "https://a.example", table["table"])
    async with server.seat(table["tokens"]["gm"]) as gm:
        assert names(gm.welcome["entities"], "seat") == ["GM"]
        assert url == f"https://a.example/#join={await code_of(gm)}"
        await gm.ask("join_link", action="close")
    assert await join_link.join_url(store, "https://a.example", table["table"]) is None


async def test_a_request_lapses_unless_it_is_renewed(start, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_SECONDS", 0)
    server = await start()
    async with server.seat((await server.create_table())["tokens"]["gm"]) as gm:
        code = await code_of(gm)
        ticket = (await leave_request(server, asking(code)))["ticket"]
        [seen] = await shown(gm, "Ann")
        monkeypatch.setattr(join_link, "KEPT_SECONDS", 0)
        assert await turned_away(server, asking(code, ticket=ticket)) == ("not_admitted", 4100)
        await shown(gm)
        assert (await gm.request("admit", request=seen["request"], name="A"))["code"] == "bad_join"


async def test_strangers_neither_crowd_out_a_player_nor_push_them_down_the_list(start):
    def coming_from(host):
        return {"additional_headers": {"X-Forwarded-For": f"192.0.2.{host}"}}

    server = await start(trusted_proxies=(ip_network("127.0.0.1"),))
    async with server.seat((await server.create_table())["tokens"]["gm"]) as gm:
        code = await code_of(gm)
        for host, share in ((1, 6), (2, 6), (3, 1)):
            for _ in range(share):
                await leave_request(server, asking(code, "Troll"), **coming_from(host))
            assert await turned_away(server, asking(code), **coming_from(host)) == TOO_MANY
        await leave_request(server, asking(code), **coming_from(4))
        for seen in await shown(gm, *["Troll"] * 3, "Ann", *["Troll"] * 10):
            await gm.ask("turn_away", request=seen["request"])
        assert await turned_away(server, asking(code), **coming_from(1)) == TOO_MANY
        assert [event["seq"] for event in (await gm.ask("history"))["events"]] == [1]
