"""Tokens: who gets one, and how it stops working."""

import asyncio
import json

from tests.server.rig import farewell, hello, stored_log, turned_away, until
from tests.support.server import new_id
from vttbridge.admin import host_keys
from vttbridge.admin import tokens as token_maker
from vttbridge.server import limits

REVOKED = ("revoked", 4002)
BAD_TOKEN = ("bad_token", 4001)


def host_hello(token):
    return {"type": "host_hello", "protocol": 1, "token": token}


def pair(code):
    return {"type": "pair", "protocol": 1, "code": code}


def ask_to_join(table):
    return {"type": "ask_to_join", "protocol": 1, "table": table["table"], "account": "world:ash"}


async def knock(wire, table):
    await wire.send(ask_to_join(table))
    return (await wire.next("join_request"))["request"]


def admit(gm, request, account="world:ash"):
    return gm.request("admit", request=request, account=account, name="Ash")


async def test_revoking_a_seat_closes_all_its_sockets(server, other, tokens, gm, player):
    async with server.seat(tokens["player"]) as second:
        await gm.do("revoke", seat=player.welcome["seat"]["id"])
        await gm.do("roll", formula="1d6")
        for wire in (player, second):
            assert await farewell(wire) == REVOKED
            assert "roll" not in [event["type"] for event in wire.events]
    assert await turned_away(other, hello(tokens["player"], resume=player.cursor)) == BAD_TOKEN


async def test_a_new_link_replaces_the_old_unless_told_to_keep_it(other, gm, player):
    seat = player.welcome["seat"]["id"]
    await gm.ask("reissue", seat=seat, keep=True)
    await player.do("roll", formula="1d6")
    link = await gm.ask("reissue", seat=seat)
    assert await farewell(player) == REVOKED
    assert link["url"].endswith(f"/#token={link['token']}")
    async with other.seat(link["token"]) as back:
        assert back.welcome["seat"]["id"] == seat


async def test_a_gm_gets_their_own_new_link_before_the_old_one_closes(server, gm):
    link = await gm.ask("reissue", seat=gm.welcome["seat"]["id"])
    assert await farewell(gm) == REVOKED
    async with server.seat(link["token"]) as back:
        assert back.welcome["seat"]["role"] == "gm"


async def test_the_host_renames_relinks_and_deletes_a_live_table(server, table, gm, player):
    async with server.host() as host:
        await host.ask("rename_table", table=table["table"], name="Verge")
        assert "Verge" in json.dumps(await player.event(2))
        link = await host.ask("gm_link", table=table["table"])
        async with server.seat(link["token"]) as second:
            assert second.welcome["seat"] == gm.welcome["seat"]
        await host.ask("delete_table", table=table["table"])
        assert (await host.request("delete_table", table=table["table"]))["code"] == "not_found"
    for wire in (gm, player):
        assert await farewell(wire) == ("table_deleted", 4004)
    assert await turned_away(server, hello(link["token"])) == ("table_deleted", 4004)


async def test_a_host_link_works_once_and_can_be_revoked(start):
    server = await start()
    table = await server.create_table()
    assert await turned_away(server, host_hello(server.host_link.partition("=")[2])) == BAD_TOKEN
    assert await turned_away(server, host_hello(table["tokens"]["gm"])) == BAD_TOKEN
    async with server.host() as host:
        assert "token" not in host.welcome
        done = await asyncio.to_thread(server.cli, "host", "link", "--revoke")
        await host.send({"type": "list_tables", "id": new_id()})
        assert await farewell(host) == REVOKED
    address, _, code = done.stdout.strip().partition("/#host=")
    assert address == server.url
    async with server.socket() as host:
        await host.send(host_hello(code))
        token = (await host.next("host_welcome"))["token"]
        assert [t["table"] for t in (await host.ask("list_tables"))["tables"]] == [table["table"]]
    assert await turned_away(server, hello(token)) == BAD_TOKEN


async def test_a_host_link_lapses(start, monkeypatch):
    monkeypatch.setattr(host_keys, "CODE_SECONDS", -1)
    server = await start()
    assert await turned_away(server, host_hello(server.host_link.partition("=")[2])) == BAD_TOKEN


async def test_the_latest_fifty_browsers_stay_signed_in_as_the_host(start):
    store, signed_in = (await start()).services.store, []
    for _ in range(51):
        link = await host_keys.host_link(store, "http://example.org")
        signed_in.append(await host_keys.HostKeys(store).sign_in(link.partition("=")[2]))
    assert await host_keys.HostKeys(store).sign_in(signed_in[0]) is None
    assert await host_keys.HostKeys(store).sign_in(signed_in[1]) == signed_in[1]


async def test_a_pairing_code_gives_one_token(server, other, tokens, player):
    code = (await player.ask("pair_code"))["token"]
    assert await turned_away(server, hello(code)) == BAD_TOKEN
    async with server.socket() as one, other.socket() as two:
        await asyncio.gather(one.send(pair(f" {code.upper()} ")), two.send(pair(code)))
        answers = {"paired": None, "refused": None}
        for wire in (one, two):
            answer = await wire.receive()
            answers[answer["type"]] = wire, answer
        winner, paired = answers["paired"]
        assert answers["refused"][1]["code"] == "bad_code"
        assert (await winner.hello(paired["token"]))["seat"] == player.welcome["seat"]
    for wrong in (code, tokens["player"], "0" * 12 + ".1", "?"):
        assert await turned_away(server, pair(wrong)) == ("bad_code", 4001)


async def test_only_the_account_that_asked_is_admitted(server, other, table, gm, player):
    async with other.socket() as guest, server.socket() as stranger:
        request = await knock(guest, table)
        elsewhere = await knock(stranger, await server.create_table())
        assert (await admit(gm, request, "world:other"))["code"] == "bad_join"
        for wrong in (elsewhere, "f" + request, "", "é.é.é"):
            assert (await admit(gm, wrong))["code"] == "bad_join"
        assert (await admit(player, request))["code"] == "forbidden"
        assert "seq" in await admit(gm, request)
        token = (await guest.next("paired"))["token"]
        seat = (await guest.hello(token))["seat"]
        assert (seat["name"], seat["role"]) == ("Ash", "player")
        assert (await admit(gm, request))["code"] == "bad_join"
    assert token not in "".join(gm.frames + player.frames)


async def test_a_join_request_lapses(start, monkeypatch):
    monkeypatch.setattr(token_maker, "JOIN_SECONDS", 0)
    server = await start()
    table = await server.create_table()
    async with server.socket() as guest, server.seat(table["tokens"]["gm"]) as gm:
        request = await knock(guest, table)
        assert await farewell(guest) == ("not_admitted", 4100)
        assert (await admit(gm, request))["code"] == "bad_join"


async def test_join_requests_are_limited_by_table_and_by_address(start, monkeypatch):
    monkeypatch.setattr(limits, "JOIN_REQUESTS", 1)
    server = await start()
    table = await server.create_table()
    async with server.socket() as first:
        await knock(first, table)
        assert await turned_away(server, ask_to_join(table)) == ("rate_limited", 4102)
    answers = []
    for _ in range(30):
        await until(lambda: not server.services.runners[table["table"]].join_requests)
        async with server.socket() as guest:
            await guest.send(ask_to_join(table))
            answers.append((await guest.receive())["type"])
    assert answers[:18] == ["join_request"] * 18
    assert "refused" in answers[18:]


async def test_no_token_is_printed_or_stored(server, other, table, gm, redis, redis_url):
    code = (await gm.ask("pair_code"))["token"]
    issued = [*table["tokens"].values(), code, (await gm.ask("invite", name="Ash"))["token"]]
    async with other.socket() as wire:
        await wire.send(pair(code))
        issued += [(await wire.next("paired"))["token"], server._host_token]
    await turned_away(other, hello(table["tokens"]["gm"], extra=1))
    files = [f for s in (server, other, redis) for f in s.directory.rglob("*") if f.is_file()]
    kept = b"".join(file.read_bytes() for file in files)
    # A long event is compressed in those files.
    kept += json.dumps(await stored_log(server, table["table"], redis_url)).encode()
    assert token_maker.hashed(table["tokens"]["gm"]).encode() in kept
    assert [token for token in issued if token.rpartition(".")[2].encode() in kept] == []
