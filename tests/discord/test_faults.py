"""A Discord that refuses, limits, fails and hangs, and servers that crash or share a store."""

import asyncio
import base64
import gzip
import re

import pytest

from tests.discord.process import server_for
from tests.discord.stand_in import ID, TOKEN, WEBHOOK, Discord, redirect
from tests.server.rig import stored_log, until
from tests.support.redis import HOST, free_ports
from vttbridge.live.discord_channel import CHANNELS, Webhook
from vttbridge.server.discord import webhook
from vttbridge.server.discord.webhook import connection as real_connection


async def status_with(gm, field, words):
    async def met():
        return words in (await gm.ask("get_discord")).get(field, "")

    await until(met)
    return await gm.ask("get_discord")


def posts(discord):
    return [path for method, path in discord.requests if method == "POST"]


@pytest.mark.parametrize("host", ["discord.com", "discordapp.com", "ptb.discord.com"])
def test_every_form_of_a_webhook_leads_to_discord(host):
    pasted = f" https://{host}/api/v10/webhooks/{ID}/{TOKEN}?thread_id={ID}\n"
    assert Webhook.pasted(pasted) == Webhook(ID, TOKEN, ID)
    unopened = real_connection()
    assert (unopened.host, unopened.port, unopened.sock) == ("discord.com", 443, None)


async def test_any_other_address_is_refused_and_changes_nothing(discord, gm, player, caught_up):
    with Discord() as other:
        place, path = f"{HOST}:{other.port}", f"/api/webhooks/{ID}/{TOKEN}"
        for pasted in (
            f"http://{place}{path}",
            f"https://discord.com@{place}{path}",
            f"https://{place}/{WEBHOOK}",
            f"{WEBHOOK}/../../users",
            f"{WEBHOOK}\r\nHost: {place}",
            WEBHOOK[:-20],
            "",
        ):
            assert (await gm.request("set_discord", webhook=pasted))["code"] == "bad_webhook"
        typo = {player.welcome["seat"]["id"]: "@everyone"}
        assert (await gm.request("set_discord", users=typo))["code"] == "bad_request"
        discord.faults.append((307, None, {"Location": f"http://{place}{path}"}))
        await caught_up(gm)
        assert other.requests == []
    assert "s3cret" not in "".join(gm.frames)


async def test_a_thread_gets_the_posts(discord, gm, caught_up):
    await gm.ask("set_discord", webhook=f"{WEBHOOK}?thread_id={ID}")
    await caught_up(gm)
    assert all(path.endswith(f"&thread_id={ID}") for path in posts(discord))


@pytest.mark.parametrize("outage", [500, 502, 503, 403, "down"])
async def test_posts_wait_out_an_outage(discord, gm, caught_up, monkeypatch, outage):
    await status_with(gm, "state", "connected")
    if outage == "down":
        redirect(*free_ports(1), monkeypatch.setattr)
    else:
        discord.outage = outage, "<html>"
    await gm.do("roll", formula="1d6", title="Meanwhile")
    status = await status_with(gm, "state", "retrying")
    assert ("cannot reach" if outage == "down" else str(outage)) in status["problem"]
    discord.outage = None
    redirect(discord.port, monkeypatch.setattr)
    assert (await caught_up(gm)).count("Meanwhile") == 1
    assert "loss" not in await status_with(gm, "state", "connected")


@pytest.mark.parametrize(
    "answer",
    [
        (429, {"retry_after": 600.5}),
        (429, None, {"Retry-After": 601}),
        (200, {"id": ID}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 600.5}),
    ],
)
async def test_it_waits_as_long_as_discord_asks(server, discord, table, gm, caught_up, answer):
    store, name = server.services.store, table["table"]
    discord.faults.append(answer)
    limited = await gm.do("roll", formula="1d6", title="Limited")

    async def waiting():
        return 600 < (await CHANNELS.read(store, name)).not_before - limited["at"] / 1000 < 660

    await until(waiting)
    await gm.do("roll", formula="1d6", title="Next")
    # Another table's posts show that the server has had its chances.
    async with server.seat((await server.create_table())["tokens"]["gm"]) as other:
        await other.ask("set_discord", webhook=WEBHOOK)
        assert not re.search("Limited|Next", await caught_up(other))
    await CHANNELS.edit(store, name, lambda channel: setattr(channel, "not_before", 0))
    shown = await caught_up(gm)
    assert (shown.count("Limited"), shown.count("Next")) == (answer[0] == 429, 1)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((404, {"code": 10015}), "deleted"),
        ((401, {"code": 50027}), "deleted"),
        ((400, {"code": 220001}), "forum"),
    ],
)
async def test_a_dead_webhook_is_left_alone_until_another_is_pasted(
    discord, gm, caught_up, answer, words
):
    discord.faults.append(answer)
    await gm.do("roll", formula="1d6", title="Lost")
    assert words in (await status_with(gm, "state", "stopped"))["problem"]
    await gm.do("roll", formula="1d6", title="Lost")
    await gm.ask("set_discord", webhook=WEBHOOK)
    assert "Lost" not in await caught_up(gm)
    assert len(posts(discord)) == 3


async def test_a_refused_post_does_not_block_the_next(discord, gm, caught_up):
    discord.faults.append((400, {"code": 200000, "message": WEBHOOK}))
    await gm.do("roll", formula="1d6", title="Blocked")
    await status_with(gm, "loss", "refused")
    assert "Blocked" not in await caught_up(gm)
    assert "s3cret" not in "".join(gm.frames)


async def test_play_goes_on_while_discord_hangs(discord, gm, caught_up, monkeypatch):
    await status_with(gm, "state", "connected")
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 60)
    discord.outage = "hang"
    await gm.do("roll", formula="1d6", title="Unconfirmed")
    await until(lambda: posts(discord))
    await gm.do("roll", formula="1d6", title="Meanwhile")
    assert "loss" not in await gm.ask("set_discord", posts=["results"])

    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.1)
    discord.released.set()
    assert "not confirm" in (await status_with(gm, "problem", "does not answer"))["loss"]
    discord.released.clear()
    asked = len(discord.requests)
    await until(lambda: len(discord.requests) > asked + 2)
    assert len(posts(discord)) == 1
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 60)
    discord.outage = None
    shown = await caught_up(gm)
    assert (shown.count("Unconfirmed"), shown.count("Meanwhile")) == (1, 1)


async def test_a_crash_doubles_nothing_and_the_webhook_stays_secret(discord, tmp_path, caught_up):
    with server_for(discord, tmp_path, "--public-url", "https://one.example") as server:
        table = await server.create_table()
        async with server.seat(table["tokens"]["gm"]) as gm:
            await gm.ask("set_discord", webhook=WEBHOOK)
            await caught_up(gm)
            discord.faults.append("hang")
            await gm.do("roll", formula="1d6", title="Under way")
            await until(lambda: "Under way" in discord.text)
            await gm.do("roll", formula="1d6", title="Not begun")
            server.kill()
        seen = [server.output, *gm.frames]
        await asyncio.to_thread(server.start)
        await until(lambda: "Not begun" in discord.text)
        async with server.seat(table["tokens"]["gm"]) as gm, server.host() as host:
            shown = await caught_up(gm)
            assert "not confirm" in (await gm.ask("get_discord"))["loss"]
            await gm.ask("history")
            await host.ask("list_tables")
            backup = (await host.ask("back_up_table", table=table["table"]))["data"]
            discord.outage = "hang"
            await gm.do("roll", formula="1d6", title="At the stop")
            await until(lambda: "At the stop" in discord.text)
        assert await asyncio.to_thread(server.stop) == 0
        assert [shown.count(words) for words in ("Under way", "Not begun", "Join")] == [1, 1, 1]
        seen += [server.output, *gm.frames, *host.frames, await stored_log(server, table["table"])]
        seen.append(gzip.decompress(base64.b64decode(backup)))
        assert "s3cret" not in str(seen)
        assert "Traceback" not in server.output


async def test_two_processes_post_each_thing_once(discord, tmp_path, redis, caught_up):
    east, west = (
        server_for(
            discord, tmp_path / n, "--public-url", f"https://{n}.example", redis_url=redis.url
        )
        for n in ("east", "west")
    )
    with east, west:
        tokens = (await east.create_table())["tokens"]
        async with east.seat(tokens["gm"]) as gm, west.seat(tokens["player"]) as player:
            await gm.ask("set_discord", webhook=WEBHOOK)
            await gm.do("call_roll", name="Luck")
            for number in range(30):
                await (gm, player)[number % 2].do("roll", formula="1d6", title=f"Roll {number}")
                if number % 3 == 0:
                    await until(lambda number=number: f"Roll {number}*" in discord.text)
            await until(lambda: all(f"{n}.example" in discord.text for n in ("east", "west")))
            shown = await caught_up(player)
    assert re.findall(r"Roll (\d+)", shown) == [str(number) for number in range(30)]
    assert (shown.count("Join"), shown.count("Something waits")) == (2, 1)
