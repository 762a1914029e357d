"""Pairing, and getting a seat."""

import pytest
from playwright.async_api import expect

from tests.foundry.group import API, say, seat_of
from tests.foundry.world import PREFIX, until
from tests.support.browser import chromium, serious_axe_findings
from tests.web.visitor import Visitor
from vttbridge.protocol.messages import Close

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def enter(page, secret):
    await page.get_by_label("Pairing code or seat link").fill(secret)
    await page.get_by_role("button", name="Pair", exact=True).click()


@pytest.mark.parametrize("generation", [13, 14])
async def test_the_gm_pairs_once_and_players_type_nothing(gather, generation):
    group = await gather(generation, paired=False)
    ann = await group.open("ann", seated=False)
    gm = await group.open("gm", seated=False)
    await gm.get_by_role("button", name="Wealth").click()
    await expect(gm.get_by_label("Server address")).to_have_value(group.server.url)
    await enter(gm, f"{group.table_id}.0123456789abcdef")
    await expect(gm.get_by_role("alert")).to_contain_text("wrong, used or too old")
    await enter(gm, group.table["links"]["player"])
    await expect(gm.get_by_role("alert")).to_contain_text("Only a GM's code")
    assert await serious_axe_findings(gm) == []
    assert group.world.settings == {}

    code = (await group.wire.ask("pair_code"))["token"]
    await enter(gm, f" {code.upper()} ")
    assert (await seat_of(gm))["role"] == "gm"
    seat = await seat_of(ann)
    assert (seat["name"], seat["role"]) == ("Ann", "player")
    assert group.world.settings == {"vttbridge.table": group.table_id}

    await ann.evaluate("localStorage.clear()")
    assert (await seat_of(await group.open("ann")))["id"] == seat["id"]
    await gm.close()
    assert (await seat_of(await group.open("ann")))["id"] == seat["id"]


async def test_a_player_who_claims_to_be_another_gets_no_seat(gather):
    group = await gather()
    bob = await group.open("bob", seated=False)
    await until(lambda: '"join"' in group.shared)
    await group.open("gm")
    await seat_of(bob)
    ann_account = "foundry:test-world:ann"
    async with group.server.socket() as door:
        await door.send(
            {"type": "ask_to_join", "protocol": 1, "table": group.table_id, "account": ann_account}
        )
        request = (await door.next("join_request"))["request"]
        for payload in ({"type": "join", "request": request, "sender": "ann"}, None, "join"):
            await bob.evaluate("sent => game.socket.emit('module.vttbridge', sent)", payload)
        # The GM's browser deals with requests in turn, so Bob's is over when Ann has her seat.
        await group.open("ann")
    await group.roll()
    admitted = [event["title"] for event in group.wire.events if event["type"] == "admit"]
    assert admitted == ["Bob is admitted", "Ann is admitted"]


async def test_with_the_door_closed_a_link_works_and_a_revoked_seat_stays_out(gather):
    group = await gather()
    group.world.set("admitPlayers", False)
    await group.open("gm")
    ann = await group.open("ann", seated=False)
    await say(ann, "/vb")
    await expect(ann.get_by_text("The GM hands out seats")).to_be_visible()
    await enter(ann, (await group.server.create_table())["links"]["player"])
    await expect(ann.get_by_role("alert")).to_contain_text("this world's table")
    await enter(ann, group.table["links"]["player"])
    seat = await seat_of(ann)

    await group.wire.do("revoke", seat=seat["id"])
    again = ann.get_by_role("button", name="Ask to join again")
    await expect(again).to_be_visible()
    group.world.set("admitPlayers", True)
    await again.click()
    assert (await seat_of(ann))["name"] == "Ann"


async def test_a_new_address_is_never_sent_the_old_token(gather):
    group = await gather()
    gm = await group.open("gm")
    group.world.set("address", f"http://localhost:{group.server.port}")
    await gm.wait_for_function(f"{API}.table === null")
    assert await gm.evaluate("sockets.map(socket => socket.url)") == [group.server.ws]


async def test_an_https_world_says_why_it_cannot_reach_a_plain_server(gather):
    group = await gather(paired=False)

    async def serve(route):
        kind, body = group.world.file("/" + route.request.url.split("/", 3)[3].partition("?")[0])
        await route.fulfill(content_type=kind, body=body)

    await group.browser.route(f"https://gm.localhost:{group.world.port}/**", serve)
    # Chromium takes a page that came from no address for a public one, which must ask first.
    await group.browser.grant_permissions(["local-network-access"])
    gm = await group.open("gm", seated=False, scheme="https")
    await say(gm, "/vb")
    await gm.get_by_label("Server address").fill(f"ws://vttbridge.test:{group.server.port}")
    code = (await group.wire.ask("pair_code"))["token"]
    await enter(gm, code)
    await expect(gm.get_by_role("alert")).to_contain_text("This page uses https")

    await gm.get_by_label("Server address").fill(f"ws://localhost:{group.server.port}")
    await enter(gm, code)
    assert (await seat_of(gm))["role"] == "gm"
    assert group.world.settings["vttbridge.address"] == f"http://localhost:{group.server.port}"


async def test_a_public_world_says_that_chrome_keeps_it_from_a_local_server(gather):
    group = await gather(paired=False)
    code = (await group.wire.ask("pair_code"))["token"]
    rules = "--host-resolver-rules=MAP foundry.test 127.0.0.1"
    public = f"--ip-address-space-overrides=127.0.0.1:{group.world.port}=public"
    async with chromium(rules, public) as browser:
        gm = await browser.new_page()
        await gm.goto(f"http://foundry.test:{group.world.port}{PREFIX}?user=gm")
        await gm.get_by_role("button", name="Wealth").click()
        await enter(gm, code)
        await expect(gm.get_by_role("alert")).to_contain_text("Chrome blocks a public http page")


async def test_a_gm_who_replaces_their_own_link_stays_seated(gather):
    group = await gather()
    gm = await group.open("gm")
    panel = Visitor(gm)
    await panel.press("Wealth")
    await panel.tab("People")
    await panel.press("More for GM")
    await panel.press("Replace a leaked link")
    await panel.press("Replace")
    shown = gm.locator(".copyable", has=gm.get_by_label("Link", exact=True))
    token = (await panel.reveal("Link", shown)).partition("#token=")[2]
    assert await group.wire.close_code() == Close.REVOKED
    await expect(gm.locator(".connection")).to_have_text("Live")
    assert token in await gm.evaluate("JSON.stringify({ ...localStorage })")
    assert token not in group.shared
    assert (await seat_of(await group.open("ann")))["name"] == "Ann"
