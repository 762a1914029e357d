"""A short game in unlike systems, with a GM, two players and an overlay."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.examples import as_typed
from tests.support.server import Server
from vttbridge.systems import PRESETS, SYSTEMS

pytestmark = pytest.mark.asyncio(loop_scope="module")

PLAYED_ELSEWHERE = {"d20-modern", "potestas", "solar-blades", *PRESETS} - {"burning-wheel"}
"""This story takes four browsers. A system that is not named here plays it, so a new one does."""


async def happened(wire, kind):
    """The next event of this type."""
    while True:
        for event in (await wire.next("events"))["events"]:
            if event["type"] == kind:
                return event


async def expect_dice(card, event):
    faces = [str(die["face"]) for roll in event["rolls"] for die in roll["dice"]]
    assert faces
    await expect(card.locator(".die")).to_have_text(faces)


@pytest.mark.parametrize("system", [system for system in SYSTEMS if system not in PLAYED_ELSEWHERE])
async def test_a_short_game(server, visit, system):
    sheet, price = as_typed(system, "sheet"), as_typed(system, "price")
    start = next(iter(sheet.values()))
    table = await server.create_table(system, starter_shop=True)
    links = table["links"]
    gm, ann, overlay = await asyncio.gather(
        visit(links["gm"]), visit(links["player"], width=360), visit(links["overlay"])
    )
    bo = await visit(await gm.invite("Bo"))

    async with server.seat(table["tokens"]["gm"]) as wire:
        await ann.press("Add a character")
        await ann.finish({"Name": "Kay", **sheet})
        await expect(ann.page.get_by_text("Kay is waiting for the GM")).to_be_visible()
        await expect(gm.inbox).to_contain_text("Kay joins the table")
        await expect(gm.inbox.locator("dd").first).to_have_text(str(start))
        await gm.press("Approve")
        await expect(ann.score("Kay")).to_have_text(str(start))

        await gm.tab("Party")
        await gm.press("Add a character")
        await gm.finish({"Name": "Rook", **sheet, "Bo": True})
        await bo.press("Go shopping")
        within_reach = bo.page.get_by_role("listitem").filter(has_text=re.compile(r"[5-9]\d%"))
        await within_reach.get_by_role("button", name="Buy ").first.click()
        await expect(bo.dialog).to_contain_text("chance of success")
        await bo.finish()
        purchase = await happened(wire, "buy")
        await expect(gm.card(purchase["title"])).to_contain_text(purchase["outcome"])

        await ann.tab("Shop")
        await ann.press("Ask for something else")
        await ann.finish({"Name": "Spyglass"})
        await gm.press("Set a price")
        await gm.finish(price)
        await ann.press("See the odds")
        await expect(ann.dialog).to_contain_text("chance of success")
        assert not await ann.overflows()
        await ann.finish()
        purchase = await happened(wire, "buy")
        await ann.tab("Log")
        for visitor in (gm, ann):
            await expect_dice(visitor.card("Spyglass"), purchase)
        page = await wire.ask("history", before=purchase["seq"] + 1, limit=1, public=True)
        [public] = page["events"]
        await expect_dice(bo.card("Spyglass"), public)
        shown = overlay.page.locator(".card", has_text="Spyglass")
        await expect(shown).to_contain_text(public["outcome"])

        await gm.press("Undo", gm.card("Spyglass"))
        await gm.finish()
        await expect(ann.page.locator(".card.undone")).to_contain_text("Spyglass")
        await ann.tab("Party")
        await expect(ann.score("Kay")).to_have_text(str(start))
        for visitor in (gm, bo):
            assert "Verified" in await visitor.page.locator(".card.undone").inner_text()


async def test_from_the_host_link_to_a_rifle_and_through_a_crash(visit, tmp_path):
    with Server(tmp_path) as server:
        gm = await visit(server.host_link)
        await gm.press("New table")
        await gm.fill({"Name": "The Verge"})
        await gm.dialog.get_by_label("Star*Drive").check()
        await gm.finish()
        player = await visit(await gm.invite("Ann"))
        await gm.tab("Connect")
        await gm.press("Get the link for OBS")
        builder = gm.page.get_by_role("region", name="Stream overlay")
        overlay = await visit(await gm.reveal("Overlay link", builder))
        await expect(builder.get_by_text("Connected", exact=True)).to_be_visible()
        await gm.tab("Party")
        await gm.press("Add a character")
        await gm.finish({"Name": "Kay", "Wealth bonus": 12, "Ann": True})

        # +12 cannot miss DC 13, and a DC above the bonus costs 1.
        await player.press("Go shopping")
        await player.press("Buy Rifle")
        await expect(player.dialog).to_contain_text("100%")
        await player.finish()
        face = await player.card("Rifle").locator(".die").inner_text()
        await expect(gm.card("Rifle").locator(".die")).to_have_text(face)
        await expect(gm.score("Kay")).to_have_text("11")
        await expect(overlay.page.locator(".card .total")).to_have_text(str(int(face) + 12))
        await expect(overlay.page.locator(".member")).to_contain_text("11")

        server.kill()
        await expect(player.page.get_by_text("Reconnecting…")).to_be_visible()
        await player.page.get_by_label("Formula").fill("2d6 # while down")
        await player.press("Roll")
        await expect(player.page.get_by_text("Pending: Roll 2d6")).to_be_visible()
        await asyncio.to_thread(server.start)
        await expect(player.card("while down")).to_be_visible()
        await expect(player.page.get_by_text("Pending:")).to_have_count(0)

        await gm.page.reload()
        await expect(gm.score("Kay")).to_have_text("11")
        await expect(gm.page.get_by_role("region", name="Kay")).to_contain_text("Rifle")
        await expect(gm.card("Rifle").locator(".die")).to_have_text(face)
        await expect(gm.page.get_by_role("heading", name="while down")).to_have_count(1)
