"""The host's page, links, and what every screen must be: small, safe and accessible."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.support.server import Server

pytestmark = pytest.mark.asyncio(loop_scope="module")

HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 50
PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


async def test_the_host_manages_tables(visit, tmp_path):
    with Server(tmp_path) as server:
        host = await visit(server.host_link)
        page = host.page
        await host.press("New table")
        assert page.url == f"{server.url}/"
        await host.fill({"Name": "Verge"})
        await host.dialog.get_by_label("Alternity").check()
        await host.dialog.get_by_text("House rules and tables").click()
        await host.dialog.get_by_text("Wealth amounts").click()
        rows = "Level\tAmount\r\n" + "".join(f"{n}\t{n + 1},000\r\n" for n in range(21))
        await host.dialog.get_by_label("Wealth, row 1", exact=True).evaluate(PASTE, rows)
        assert await serious_axe_findings(page) == []
        await host.finish()
        await host.tab("Game")
        await host.press("House rules")
        await expect(host.dialog.get_by_label("Amount, row")).to_have_count(21)
        await expect(host.dialog.get_by_label("Amount, row 21")).to_have_value("21000")

        # The link's code is spent by now.
        await page.goto(server.host_link)
        await host.press("More for Verge")
        backup = await host.download("Back up")
        await host.press("More for Verge")
        await host.press("Rename")
        await host.finish({"Name": "Renamed"})
        await host.press("Restore a backup")
        await host.dialog.get_by_label("Backup file").set_input_files(backup)
        await host.submit()
        await host.press("Replace the table")
        await expect(page.get_by_role("listitem")).to_contain_text("Verge")

        await expect(page.get_by_text("Links work on this computer only")).to_be_visible()
        await page.get_by_text("I have an address of my own").click()
        await page.get_by_label("Public address").fill(f"http://lan.test:{server.port}/nowhere")
        await host.press("Save and try")
        await expect(page.get_by_role("alert")).to_contain_text("could not reach")
        await page.get_by_label("public address").fill(f"http://lan.test:{server.port}")
        await host.press("Save and try")
        await expect(page.get_by_text("It works")).to_be_visible()
        assert await serious_axe_findings(page) == []

        await host.press("Open as GM")
        assert (await host.invite("Ann")).startswith(f"http://lan.test:{server.port}/#token=")
        await host.press("All tables")
        await host.press("More for Verge")
        await host.press("Delete")
        await host.finish()
        await expect(page.get_by_text("Set up your first table")).to_be_visible()


async def test_tabs_keep_their_own_seats_and_a_revoked_one_is_forgotten(server, visit, table):
    gm = await visit(table["links"]["gm"])
    player = await gm.page.context.new_page()
    await player.goto(table["links"]["player"])
    for page, seat in ((gm.page, "GM"), (player, "Player")):
        await expect(page).to_have_url(f"{server.url}/")
        await page.reload()
        await expect(page.locator(".bar")).to_contain_text(f"{seat} · Day 1")

    await gm.page.bring_to_front()
    await gm.tab("People")
    await expect(gm.page.get_by_text("Player · here now")).to_be_visible()
    await gm.press("More for Player")
    await gm.press("Revoke")
    await gm.finish()
    await expect(player.get_by_text("This link has been revoked.")).to_be_visible()
    await gm.press("All tables")
    await expect(gm.page.get_by_role("listitem")).to_have_text([re.compile("As GM")])
    await gm.press("Rejoin")
    await expect(gm.page.locator(".bar")).to_contain_text("GM · Day 1")


async def test_on_plain_http_under_a_sub_path_with_no_storage(visit, table, proxy):
    denied = (
        """Object.defineProperty(window, "localStorage", { get() { throw new Error("No"); } })"""
    )
    gm = await visit(f"{proxy.url}/#token={table['tokens']['gm']}", script=denied)
    await gm.page.reload()
    assert (await gm.invite("Ann")).startswith(f"{proxy.url}/#token=")
    await gm.press("Get a link")
    await gm.press("Copy", gm.dialog)
    await expect(gm.dialog.get_by_role("button", name="Copied")).to_be_visible()
    await expect(gm.dialog.get_by_role("img", name="QR code")).to_have_count(0)
    await gm.reveal("Link")
    await expect(gm.dialog.get_by_role("img", name="QR code")).to_be_visible()


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (360, "dark")])
async def test_every_screen_fits_is_accessible_and_keeps_names_as_text(server, visit, width, theme):
    table = await server.create_table(name=HOSTILE)
    goods = {"name": HOSTILE, "price": {"dc": 13}}
    async with server.seat(table["tokens"]["gm"]) as wire:
        await wire.do("rename_seat", seat=wire.welcome["seat"]["id"], name=HOSTILE)
        kay = (await wire.do("add_character", name=HOSTILE, sheet={"wealth": 12}))["character"]
        shop = (await wire.do("add_shop", name=HOSTILE))["created"]
        await wire.do("stock_shop", shop=shop, wares=[{**goods, "note": HOSTILE}])
        await wire.do("buy", character=kay, item=goods)
    async with server.seat(table["tokens"]["player"]) as wire:
        await wire.do("add_character", name=HOSTILE, sheet={"wealth": 3})

    gm = await visit(table["links"]["gm"], width=width, color_scheme=theme)
    page = gm.page

    async def check():
        await expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert await serious_axe_findings(page) == []
        assert not await gm.overflows()
        assert await page.locator("img").count() == 0
        assert not re.search(r"[a-z]_[a-z]|[{}]", await page.locator(".vb").inner_text())

    await expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    await expect(gm.inbox).to_contain_text(HOSTILE)
    for tab in await page.get_by_role("navigation").get_by_role("button").all():
        await tab.click()
        await check()
    await gm.tab("Shop")
    await gm.press(f"Buy {HOSTILE}")
    await gm.dialog.get_by_text("More options").click()
    await expect(gm.dialog).to_contain_text("chance of success")
    await check()
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("button", name=f"Buy {HOSTILE}")).to_be_focused()


async def test_an_audience_only_watches(visit, table, gm):
    await gm.do("add_character", name="Kay", sheet={"wealth": 9})
    await gm.do("add_character", name="Spy", sheet={"wealth": 9}, visibility="gm")
    host = await visit(table["links"]["gm"])
    await host.tab("Connect")
    await host.press("Make an audience link")
    first = await host.reveal("Link")
    await host.press("Close")
    await host.press("Make an audience link")
    assert await host.reveal("Link") != first
    await host.press("Close")
    await host.tab("People")
    await expect(host.page.get_by_role("button", name="More for Audience")).to_have_count(1)
    viewer = await visit(first)
    await expect(viewer.score("Kay")).to_have_text("9")
    await gm.do("roll", formula="1d20 # for all to see")
    await expect(viewer.card("for all to see")).to_be_visible()
    await expect(viewer.page.locator(".vb")).not_to_contain_text("Spy")
    assert set(await viewer.page.locator(".screen button").all_inner_texts()) == {"Details"}


async def test_the_page_keeps_its_styles_and_scripts_to_itself(server, visit, table):
    page = (await visit(table["links"]["gm"])).page
    await expect(page.get_by_role("navigation")).to_be_visible()
    # Tabletops load the same styles into their own document.
    selectors = await page.evaluate(
        "[...document.styleSheets[0].cssRules].flatMap((rule) => rule.selectorText ?? [])"
    )
    unscoped = [one for one in selectors if ".vb" not in one and ".vttbridge-" not in one]
    assert unscoped == ["html, body, main, .page", ".loading"]
    policy = (await page.request.get(server.url)).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
