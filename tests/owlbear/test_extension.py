"""The built extension, with Owlbear's own SDK, in a simulated room and against the real server.

One module, so that the tests share a browser and a server.
"""

import asyncio
import csv
import gzip
import io
import re

import pytest
from playwright.async_api import expect

from tests.owlbear.game import CHANNEL, POINTER, button, enter, roll, seated, sees
from tests.owlbear.room import Room, until
from tests.support.browser import CHROMIUM_FLAGS, chromium_path, serious_axe_findings

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def accessible(tab):
    assert await serious_axe_findings(tab.page.frame("popover")) == []


async def test_the_manifest_names_files_under_the_sub_path(game):
    get = game.context.request.get
    manifest = await (await get(game.room.manifest_url)).json()
    assert len(manifest["name"]) <= 45
    assert len(manifest["description"]) <= 128
    assert re.match(r"\d+\.\d+", manifest["version"])
    folder = f"{game.proxy.address}/owlbear/"
    for icon in manifest["icon"], manifest["action"]["icon"]:
        assert (await get(icon)).headers["content-type"] == "image/svg+xml"
    for address in manifest["background_url"], manifest["action"]["popover"]:
        page = await get(address)
        assert "https://www.owlbear.rodeo" in page.headers["content-security-policy"]
        assert "x-frame-options" not in page.headers
        names = re.findall(r'(?:src|href)="(.+?)"', await page.text())
        files = [await get(folder + name) for name in names]
        assert {file.status for file in files} == {200}
        assert sum([len(gzip.compress(await file.body())) for file in files]) < 150_000


async def test_a_gm_pairs_and_admits_two_players_to_a_mixed_table(game, server):
    await game.wire.ask("invite", name="Robin")
    alice = await game.join("Alice")
    await sees(alice, "The GM has not connected this room")
    gm = await game.join("Morgan", "GM")
    await enter(gm, "0123456789ab.0123456789abcdef")
    await sees(gm, "That code is wrong, used or too old")
    await accessible(gm)
    await enter(gm, f" {(await game.code()).upper()} ")
    await seated(gm)

    await sees(alice, "Waiting for the GM")
    await until(lambda: gm.badge == "1" and gm.texts)
    assert game.room.metadata == {POINTER: game.table["table"]}
    assert gm.texts == ["Alice asks to join the table."]
    await accessible(gm)
    await button(gm, "Admit to a new seat").click()
    await seated(alice)
    bob = await game.join("<b>Bob</b>", player="bob-id")
    await sees(gm, "<b>Bob</b>")
    await button(gm, "Robin").click()
    await seated(bob)
    await until(lambda: gm.badge is None)
    assert await game.seats() == {"owlbear:alice-id": "Alice", "owlbear:bob-id": "Robin"}

    async with server.seat(game.table["tokens"]["player"]) as web:
        await roll(alice, "2d6+100")
        event = (await web.next("events"))["events"][0]
        assert event["by"] == "Alice"
        shown = f"= {event['rolls'][0]['total']}"
        await until(lambda: all(shown in "".join(tab.texts) for tab in (gm, alice, bob)))
        await web.do("roll", formula="1d1+7000", visibility="gm")
        await web.do("roll", formula="1d1+8000")
    await until(lambda: all("8,001" in "".join(tab.texts) for tab in (gm, alice, bob)))
    assert "7,001" in "".join(gm.texts)
    assert [len(tab.notices) for tab in (alice, bob)] == [2, 2]

    # Storage is denied here. A reload costs a known player nothing, nor does a second device.
    await alice.load()
    await alice.open()
    await seated(alice)
    assert len(await game.seats()) == 2
    assert alice.notices == []


async def test_a_player_cannot_claim_anothers_identity(game, server):
    await game.wire.ask("invite", name="Alice", account="owlbear:alice-id")
    gm = await game.paired_gm()
    mallory = await game.room.join(game.context, "Alice", player="mallory-id")
    await until(lambda: gm.badge == "1")
    await mallory.close("background")
    alice = await game.join("Alice")
    await seated(alice)
    await sees(gm, "Someone else in this room has the same name")

    async with server.socket() as socket:
        ask = {"type": "ask_to_join", "protocol": 1, "table": game.table["table"]}
        await socket.send(ask | {"account": "owlbear:alice-id"})
        request = (await socket.next("join_request"))["request"]
        knock = {"type": "knock", "table": game.table["table"], "request": request}
        claims = {"player": "alice-id", "connectionId": alice.player["connectionId"]}
        for call in None, "knock", knock | {"request": {}}, knock | claims:
            await game.room.broadcast(mallory, CHANNEL, call)
        await button(gm, "Admit to a new seat").click()
        await sees(gm, "was made in another player's name")
        assert len(socket.frames) == 1
    assert await game.seats() == {"owlbear:alice-id": "Alice"}
    await until(lambda: gm.badge is None)


async def test_a_player_who_is_turned_away_or_revoked_must_ask_again(game):
    game.room.metadata[POINTER] = game.table["table"]
    alice = await game.join("Alice")
    await until(lambda: game.room.broadcasts)
    gm = await game.paired_gm()
    await button(gm, "Turn away").click()
    await sees(alice, "The GM did not let you in")
    await button(alice, "Ask to join").click()
    await until(lambda: gm.texts == ["Alice asks to join the table."] * 2)
    await button(gm, "Admit to a new seat").click()
    await seated(alice)

    await game.seats()
    admitted = next(event for event in game.wire.events if event["type"] == "admit")
    await game.wire.do("revoke", seat=admitted["created"])
    await button(alice, "Ask to join").click()
    await until(lambda: gm.badge == "1")
    await alice.leave()
    await until(lambda: gm.badge is None)


async def test_a_changed_table_needs_confirming(game, server):
    gm = await game.paired_gm()
    alice, _ = await game.linked_player("Alice")
    created = await server.create_table()
    other = created["table"]
    opened = len(alice.sockets)
    await game.room.set_metadata({POINTER: other, "vttbridge/address": game.room.host_url})
    await sees(alice, "This room now points to another table")
    await until(lambda: alice.badge == gm.badge == "!")
    await seated(alice)
    assert len(alice.sockets) == opened

    await button(alice, "Ask to join it").click()
    await until(lambda: game.room.broadcasts[-1][1].get("table") == other)
    await button(gm, "Use this table here").click()
    await button(alice, "Ask to join it").click()
    await sees(gm, "asks to join")
    assert game.room.metadata[POINTER] == game.table["table"]
    ours = game.proxy.address.replace("http", "ws") + "/ws"

    # The GM moves the room, with a link that names another of the server's addresses.
    await button(gm, "Owlbear settings").click()
    await button(gm, "Leave this table").click()
    await enter(gm, server.host_link)
    await sees(gm, "That is not a seat's link")
    await enter(gm, f"{server.url}/#token={other}.wrong")
    await sees(gm, "This link is not valid")
    await enter(gm, f"{server.url}/#token={created['tokens']['gm']}")
    await until(lambda: game.room.metadata[POINTER] == other)
    await button(alice, "Stay").click()
    await until(lambda: alice.badge is None)
    assert {socket.url for socket in alice.sockets + gm.sockets} == {ours}


async def with_storage(browser, folder):
    # Naming features of our own replaces Playwright's list, which turns partitioning off.
    flags = [*CHROMIUM_FLAGS, "--disable-features=Translate"]
    return await browser.browser_type.launch_persistent_context(
        folder, executable_path=chromium_path(), args=flags
    )


async def test_partitioned_storage_keeps_a_seat_with_no_gm_online(game, browser, tmp_path):
    async with await with_storage(browser, tmp_path) as context:
        link = await game.wire.ask("invite", name="Alice")
        alice = await game.join("Alice", context=context)
        await enter(alice, await game.code(link["seat"]))
        await seated(alice)
        await alice.load()
        await alice.open()
        await seated(alice)

        [standalone, *_] = context.pages
        await standalone.goto(f"{game.proxy.address}/owlbear/popover.html")
        await expect(standalone.get_by_text(game.room.manifest_url)).to_be_visible()
        await expect(standalone.get_by_text("Owlbear uses https")).to_be_visible()
        assert await standalone.evaluate("localStorage.length") == 0

        stranger = await game.join("Sam", context=context)
        await sees(stranger, "The GM has not connected this room")
        await button(alice, "Owlbear settings").click()
        await button(alice, "Leave this table").click()
        await sees(alice, "The GM has not connected this room")
        assert await alice.page.frame("background").evaluate("localStorage.length") == 0


async def test_a_secret_roll_stays_secret_when_the_panel_reopens(game):
    alice, _ = await game.linked_player("Alice")
    await button(alice, "Log").click()
    await alice.popover.get_by_label("Who sees the roll").select_option(label="Me and GM")
    await alice.close()
    await alice.open()
    await roll(alice, "1d1+6 # Sneak")
    await sees(alice, "Only you and the GM see these rolls")
    assert await until(lambda: alice.texts) == ["Secret · Alice: Sneak · 1d1+6 = 7"]
    [event] = (await game.wire.ask("history", limit=1))["events"]
    assert (event["type"], event["secret"]) == ("roll", True)


async def test_a_restart_of_the_server_raises_no_notice(game, server):
    alice, _ = await game.linked_player("Alice")
    server.kill()
    await sees(alice, "Reconnecting")
    await asyncio.to_thread(server.start)
    await seated(alice)
    await roll(alice, "1d20")
    await until(lambda: alice.texts)
    assert ([text.split(" · ")[0] for text in alice.texts], alice.badge) == (["Alice rolls"], None)


async def test_the_popover_borrows_one_socket_and_follows_the_theme(game, server):
    alice, seat = await game.linked_player("Alice")
    await roll(alice, "4d6zz")
    await alice.popover.get_by_role("alert").first.wait_for()
    surface = alice.popover.locator(".vb").first
    await expect(surface).to_have_css("background-color", "rgb(30, 34, 49)")
    await accessible(alice)
    await alice.set_theme("LIGHT")
    await expect(surface).to_have_css("background-color", "rgb(221, 225, 238)")
    await accessible(alice)

    await alice.close()
    kay = await game.wire.do("add_character", name="Kay", sheet={"wealth": 9}, owners=[seat])
    await alice.open()
    await button(alice, "Party").click()
    await button(alice, "More for Kay").click()
    await button(alice, "Colour, dice and portrait, Kay").click()
    picture = {"name": "kay.png", "mimeType": "image/png", "buffer": await alice.page.screenshot()}
    await alice.popover.locator("[type=file]").set_input_files(picture)
    await alice.popover.locator("[role=dialog] .portrait img").wait_for()
    await button(alice, "Save").click()
    await alice.popover.locator(".screen .portrait img").first.wait_for()
    assert len(alice.sockets) == 1

    # The GM's page is closed: the badge and the notification come from the background page.
    gm = await game.paired_gm()
    await gm.close()
    link = await game.wire.ask("reissue", seat=seat, keep=True)
    async with server.seat(link["token"]) as phone:
        await phone.do("buy", character=kay["character"], item={"name": "Grav bike"})
    await until(lambda: gm.badge == "1" and gm.texts)
    assert [text for text in gm.texts if text.startswith("Waiting for you") and "Grav bike" in text]
    await game.wire.ask("ping")
    await game.wire.do("offer", pending=game.wire.events[-1]["created"], price={"dc": 5})
    await until(lambda: (alice.badge, gm.badge) == ("1", None))

    await button(alice, "Owlbear settings").click()
    await alice.popover.get_by_label("Show results as notifications").uncheck()
    await game.wire.do("roll", formula="1d1+5000")
    await sees(alice, "5,001")
    await alice.popover.get_by_label("Show results as notifications").check()
    await game.wire.do("roll", formula="1d1+6000")
    await until(lambda: "6,001" in "".join(alice.texts))
    assert "5,001" not in "".join(alice.texts)

    # With storage denied, a background page that Owlbear loads again has to start over.
    await alice.close("background")
    await alice.start_background()
    await sees(alice, "You have asked to join")
    await sees(alice, "This browser lets extensions store nothing")


async def test_two_rooms_and_two_tabs_of_one_browser_each_keep_their_own_panel(
    game, server, browser, tmp_path
):
    other = await server.create_table(name="Second Table")
    second_room = Room(game.room.host_url, game.room.manifest_url)
    async with await with_storage(browser, tmp_path) as context:
        here = await game.paired_gm(context=context)
        twin = await game.join("Morgan", "GM", context=context)
        there = await second_room.join(context, "Morgan", "GM")
        await there.open()
        await enter(there, other["links"]["gm"])
        for number, tab in enumerate((here, twin, there)):
            await seated(tab)
            await roll(tab, f"1d1+{number}000")
        await sees(here, "1,001")
        await sees(there, "2,001")
        await expect(there.popover.get_by_role("heading", level=1)).to_have_text("Second Table")
        await expect(there.popover.get_by_text("1,001")).to_have_count(0)
        rolls = (await game.wire.ask("history", limit=9))["events"]
        assert [one["formula"] for one in rolls if one["type"] == "roll"] == [
            "1d1+1000",
            "1d1+0000",
        ]

        # A panel whose own background page has gone takes no other tab's.
        await twin.close("background")
        await sees(twin, "Starting…")
        await roll(here, "1d1+3000")
        await sees(here, "3,001")
        await sees(twin, "Starting…")
        await twin.start_background()
        await sees(twin, "3,001")
    assert second_room.faults == []


async def test_what_waits_for_the_server_outlasts_the_panel_and_can_be_cancelled(game):
    gm = await game.paired_gm()
    await roll(gm, "1d1+1000")
    await sees(gm, "Verified")
    game.proxy.cut()
    await sees(gm, "Reconnecting")
    await gm.close()
    game.proxy.serves_files = True
    await gm.open()
    await roll(gm, "1d1+2000")
    await button(gm, "Shop").click()
    await gm.popover.get_by_role("button", name="shop").last.click()
    await gm.popover.get_by_label("Name").fill("Never")
    await gm.popover.get_by_label("Name").press("Enter")
    await button(gm, "Close").click()
    await button(gm, "Cancel: Roll 1d1+2000").click()
    await roll(gm, "1d1+3000")
    await sees(gm, "Pending: Roll 1d1+3000")
    await gm.close()
    game.proxy.up = True
    await until(lambda: "3,001" in "".join(gm.texts))

    await gm.open()
    await expect(gm.popover.locator(".card .verified")).to_have_count(2)
    events = (await game.wire.ask("history", limit=2))["events"]
    assert [event.get("formula") for event in events] == ["1d1+3000", "1d1+1000"]


async def test_exports_are_copied_since_the_sandbox_blocks_downloads(game):
    kay = (await game.wire.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    shop = (await game.wire.do("add_shop", name="Docks"))["created"]
    rope = {"name": "=Rope, long", "price": {"dc": 2}}
    await game.wire.do("stock_shop", shop=shop, wares=[rope])
    await game.wire.do("buy", character=kay, item=rope)
    await game.context.grant_permissions(["clipboard-read", "clipboard-write"])
    gm = await game.paired_gm()

    async def copied():
        await button(gm, "Copy").click()
        await button(gm, "Copied").wait_for()
        await accessible(gm)
        await button(gm, "Close").click()
        text = await gm.page.evaluate("navigator.clipboard.readText()")
        return list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))

    await button(gm, "Shop").click()
    await button(gm, "More for Docks").click()
    await button(gm, "Copy as a table, Docks").click()
    assert [(row["name"], row["dc"]) for row in await copied()] == [("'=Rope, long", "2")]
    await button(gm, "Chart").click()
    await button(gm, "Copy the ledger").click()
    assert "Kay buys =Rope, long" in (await copied())[-1].values()


async def test_notifications_skip_replays_and_bursts_but_not_a_failed_dice_check(game):
    alice, _ = await game.linked_player("Alice")
    game.proxy.cut()
    await alice.popover.locator(".connection.offline").wait_for()
    await game.wire.do("roll", formula="1d1+5000")
    game.proxy.up = True
    await seated(alice)

    for number in range(20):
        await game.wire.do("roll", formula=f"1d1+{number}")
    game.proxy.rewrite = lambda data: re.sub(rb'6,"face":[1-6]', b'6,"face":7', data)
    await game.wire.do("roll", formula="1d6")
    await until(lambda: alice.badge == "!" and "more results" in "".join(alice.texts))
    assert alice.badge_color == "#c62828"
    [alarm] = [notice for notice in alice.notices if notice["variant"] == "ERROR"]
    assert alarm["message"].startswith("Dice check FAILED")
    assert [text[-3:] for text in alice.texts[:3]] == ["= 1", "= 2", "= 3"]
    assert "17 more results. Open Wealth to see them." in alice.texts
    assert len(alice.notices) == 5


async def test_error_replies_and_silence_from_owlbear(game):
    # The SDK gives up on a call after five seconds.
    silent = await game.join("Bob", ignore=["THEME_GET_THEME"])
    game.room.metadata["another/extension"] = "x" * 15_970
    gm = await game.paired_gm(refuse=["PLAYER_GET_ROLE", "NOTIFICATION_SHOW"])
    await button(gm, "Use this table here").click()
    await sees(gm, "Other extensions may have filled")
    await sees(silent, "The GM has not connected this room")
    await silent.leave()

    alice = await game.join("Alice", refuse=["BROADCAST_SEND_MESSAGE", "ACTION_SET_BADGE_TEXT"])
    del game.room.metadata["another/extension"]
    await button(gm, "Use this table here").click()
    await sees(alice, "Owlbear did not pass the request on")
    # A GM who comes back online calls for requests, as a player does every ten seconds.
    await game.room.broadcast(gm, CHANNEL, {"type": "listening"})
    await button(gm, "Admit to a new seat").click()
    await seated(alice)


async def test_a_gm_replaces_their_own_link_and_later_leaves_in_every_tab(game, browser, tmp_path):
    async with await with_storage(browser, tmp_path) as context:
        gm = await game.paired_gm(context=context)
        for name in ("People", "More for GM", "Replace a leaked link, GM", "Replace"):
            await button(gm, name).click()
        await sees(gm, "You are still seated here")
        await game.wire.close_code()
        await button(gm, "Close").click()
        await roll(gm, "1d1+7000")
        await sees(gm, "7,001")

        again = await game.join("Morgan", "GM", context=context)
        await seated(again)
        await button(again, "Owlbear settings").click()
        await button(again, "Leave this table").click()
        await gm.popover.get_by_label("Pairing code or link").wait_for()
