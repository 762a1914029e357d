"""Reloads, new tabs and Back, with the server up and down."""

import asyncio

import pytest
from playwright.async_api import Error, expect

from tests.support.browser import serious_axe_findings
from tests.support.server import Server
from tests.web.visitor import Visitor

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_each_happens_once_or_says_why_not(visit, table, gm, proxy):
    ann = await visit(f"{proxy.url}/#token={table['tokens']['player']}")
    await expect(ann.page.get_by_label("Formula")).to_be_visible()
    proxy.swallow_replies()
    # The first reaches the server, and the others queue behind its lost answer.
    for formula in ("1d6 # done", "1d6 # queued", "1d6zz"):
        await ann.page.get_by_label("Formula").fill(formula)
        await ann.press("Roll")
    await gm.event(2)
    proxy.go_down()
    await ann.page.goto("about:blank")
    proxy.up = True
    await ann.page.go_back()

    await expect(ann.page.get_by_text("Not done: Roll 1d6zz")).to_be_visible()
    await expect(ann.page.get_by_role("log").locator(".roll")).to_have_count(2)
    assert (await gm.do("roll", formula="1d6"))["seq"] == 4
    await ann.press("Got it: Roll 1d6zz")
    kept = await ann.page.evaluate("JSON.stringify({ ...localStorage })")
    assert [text for text in ("1d6 #", "1d6zz") if text in kept] == []


async def stocked(gm):
    """Kay, played by the table's player, and a shop whose wares she cannot miss."""
    seats = [entity for entity in gm.welcome["entities"] if entity["kind"] == "seat"]
    owners = [seat["id"] for seat in seats if seat["role"] == "player"]
    await gm.do("add_character", name="Kay", sheet={"wealth": 20}, owners=owners)
    shop = (await gm.do("add_shop", name="Armoury"))["created"]
    wares = [{"name": name, "price": {"dc": 5}} for name in ("Knife", "Rope", "Torch")]
    await gm.do("stock_shop", shop=shop, wares=wares)


async def played(gm):
    """The titles of the rolls and purchases in the log, oldest first."""
    events = (await gm.ask("history"))["events"]
    return [event["title"] for event in reversed(events) if event["type"] in ("buy", "roll")]


async def buy(visitor, ware):
    await visitor.press(f"Buy {ware}")
    await visitor.finish()


async def roll(visitor, formula):
    await visitor.page.get_by_label("Formula").fill(formula)
    await visitor.press("Roll")


async def another_tab(visitor, link):
    page = await visitor.page.context.new_page()
    await page.goto(link)
    return Visitor(page)


def pending(visitor):
    return visitor.page.locator(".pending li p")


async def test_the_page_outlasts_a_reload_while_the_server_is_down(visit, tmp_path):
    with Server(tmp_path, "--no-rate-limit") as server:
        table = await server.create_table()
        async with server.seat(table["tokens"]["gm"]) as gm:
            await stocked(gm)
        ann = await visit(table["links"]["player"])
        await ann.tab("Shop")
        await expect(ann.page.get_by_text("Torch")).to_be_visible()
        await ann.page.wait_for_function("() => navigator.serviceWorker.controller")
        server.kill()
        await buy(ann, "Knife")
        await buy(ann, "Rope")
        await roll(ann, "1d6 # first")
        await ann.press("Buy Knife")
        await expect(ann.dialog).to_contain_text("“Buy Knife for Kay” is already pending")
        await ann.page.go_back()
        await expect(ann.dialog).to_have_count(0)

        for _ in range(2):
            await ann.page.reload()
            await expect(ann.page.get_by_text("The shop cannot load while")).to_be_visible()
        await expect(ann.page.get_by_text("The log cannot load while")).to_be_visible()
        await roll(ann, "1d6 # second")
        other = await another_tab(ann, table["links"]["player"])
        names = ["Buy Knife for Kay", "Buy Rope for Kay", "Roll 1d6 # first", "Roll 1d6 # second"]
        await expect(pending(other)).to_have_text([f"Pending: {name}" for name in names])
        await other.press("Cancel: Buy Rope for Kay")
        await expect(pending(ann)).to_have_count(3)
        assert await serious_axe_findings(ann.page) == []

        await asyncio.to_thread(server.start)
        for tab in (ann, other):
            await expect(tab.card("second")).to_be_visible()
            await expect(pending(tab)).to_have_text(["Now sent: Buy Knife for Kay"])
        await other.tab("Shop")
        await other.press("Buy Knife")
        await expect(other.dialog).to_contain_text("has already been sent")
        await expect(other.dialog.locator("[type=submit]")).to_have_text("Buy again")
        async with server.seat(table["tokens"]["gm"]) as gm:
            assert await played(gm) == ["Kay buys Knife", "first", "second"]

        # As if the browser's copy were from an earlier version.
        await ann.page.evaluate(
            """async () => (await caches.open("vttbridge page")).put("./",
                new Response("", { headers: { "Content-Type": "text/html" } }))"""
        )
        await ann.page.reload()
        await expect(ann.card("second")).to_be_visible()
        server.kill()
        await ann.page.reload()
        await expect(ann.page.get_by_text("The shop cannot load while")).to_be_visible()


async def test_at_a_plain_http_address_all_but_the_page_itself_is_kept(visit, table, gm, proxy):
    await stocked(gm)
    ann = await visit(f"{proxy.url}/#token={table['tokens']['player']}")
    await ann.tab("Shop")
    await expect(ann.page.get_by_text("Torch")).to_be_visible()
    proxy.go_down()
    await buy(ann, "Knife")
    with pytest.raises(Error, match="net::ERR"):
        await ann.page.reload()
    await ann.page.wait_for_url("chrome-error://*/")
    proxy.up = True
    await ann.page.reload()
    await expect(ann.card("Knife")).to_be_visible()
    await expect(ann.page.get_by_text("Torch")).to_be_visible()

    # The tab closes, and the home page sends what it left, unless that is from another evening.
    proxy.go_down()
    await buy(ann, "Rope")
    await roll(ann, "1d6 # old")
    await ann.page.evaluate(
        """() => {
            const [key, text] = Object.entries(localStorage).find(([, one]) => /# old/.test(one));
            localStorage.setItem(key, JSON.stringify({ ...JSON.parse(text), at: 1e12 }));
        }"""
    )
    await ann.page.close()
    proxy.up = True
    home = await another_tab(ann, f"{proxy.url}/")
    await expect(home.page.get_by_text("Now sent: Buy Rope for Kay")).to_be_visible()
    assert await played(gm) == ["Kay buys Knife", "Kay buys Rope"]
    await home.press("Send: Roll 1d6 # old")
    await expect(home.page.get_by_text("# old")).to_have_count(0)
    assert (await played(gm))[2:] == ["old"]

    # A form that was closed by its button leaves no extra step for Back.
    await home.press("Rejoin")
    await home.tab("Shop")
    for close in (home.page.go_back, lambda: home.press("Close")):
        await home.press("Buy Torch")
        await expect(home.dialog).to_be_visible()
        await close()
        await expect(home.dialog).to_have_count(0)
        await expect(home.page.get_by_role("navigation")).to_be_visible()
    await home.page.go_back()
    await expect(home.page.get_by_role("region", name="Your seats")).to_be_visible()
