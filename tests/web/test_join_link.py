"""From a new table to players in their seats, and back to them at another address."""

import re

import pytest
from playwright.async_api import expect

from tests.server.rig import in_process
from tests.sharing.stand_ins import release, tunnels
from tests.support.browser import serious_axe_findings
from tests.support.server import Server

__all__ = ["release", "tunnels"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def ask(guest, name):
    """Gives the number that the guest is shown."""
    await guest.page.get_by_label("Your name").fill(name)
    await guest.press("Ask to join")
    return await guest.page.locator(".join-number").inner_text()


async def test_a_new_table_is_shared_from_its_first_screen(visit, tmp_path, tunnels, release):
    tunnels.set(mode="offline", name="lan.test")
    async with in_process(tmp_path) as server:
        gm = await visit(server.host_link, width=360)
        await gm.press("New table")
        await gm.finish({"Name": "Verge"})
        box = gm.page.get_by_role("region", name="Join link")
        await gm.press("Share online", box)
        await gm.finish()
        await expect(box).to_contain_text("Asking Cloudflare")
        await expect(box.get_by_role("button", name="Copy")).to_be_hidden()
        tunnels.set(mode="work")
        await expect(box).not_to_contain_text("This computer only")
        assert (await gm.reveal("Link for your group", box)).startswith("https://lan.test/#join=")


async def test_one_link_seats_a_player_on_two_evenings(visit, tmp_path):
    with Server(tmp_path) as server:
        gm = await visit(server.host_link)
        box = gm.page.get_by_role("region", name="Join link")

        def request(number):
            return gm.page.get_by_role("article", name=f"number {number}")

        await gm.press("New table")
        await gm.finish({"Name": "Verge"})
        link = await gm.reveal("Link for your group", box)
        await gm.press("Hide", box)
        await gm.press("Add a character")
        await gm.finish({"Name": "Kay", "Wealth bonus": 9})

        ann = await visit(link, width=360)
        number = await ask(ann, "Ann")
        await ann.page.reload()
        await expect(ann.page.locator(".join-number")).to_have_text(number)
        await expect(ann.page.locator("body")).not_to_contain_text(re.compile("Verge|Kay"))
        assert ann.page.url == f"{server.url}/"
        assert await serious_axe_findings(ann.page) == []
        await gm.press("Admit to a new seat", request(number))
        await expect(ann.page.get_by_role("button", name="Play Kay")).to_be_visible()
        await ann.press("Play Kay")
        await expect(gm.inbox).to_contain_text("Ann claims Kay")
        await gm.press("Approve", gm.inbox)
        await expect(ann.page.get_by_role("button", name="Go shopping")).to_be_visible()
        await ann.page.goto(link)
        await ann.press("Continue as Ann")
        await expect(ann.score("Kay")).to_have_text("9")

        # The next evening, at an address where Ann's browser has stored nothing.
        await ann.page.goto("about:blank")
        server.stop()
        server.flags = ["--public-url", f"http://lan.test:{server.port}"]
        server.start()
        await gm.tab("People")
        await box.get_by_role("button", name="Show").click()
        link = link.replace(server.url, server.flags[1])
        await expect(box.get_by_role("textbox")).to_have_value(link)
        await gm.press("Hide", box)
        stranger = await visit(link)
        false_number = await ask(stranger, "Ann")
        await ann.page.goto(link)
        number = await ask(ann, "ann")
        await expect(request(number)).to_contain_text("Two people are asking under this name")
        assert await serious_axe_findings(gm.page) == []
        await gm.press("Turn away", request(false_number))
        await expect(stranger.page.get_by_role("alert")).to_have_text("The GM did not let you in.")
        await gm.press("Admit as Ann", request(number))
        await expect(ann.page.get_by_role("button", name="Go shopping")).to_be_visible()
        people = gm.page.get_by_role("listitem").locator(".presence")
        await expect(people).to_have_text(["GM", "Ann"])

        await gm.press("More for the join link")
        await gm.press("Close the join link")
        await expect(box).to_contain_text("It is closed")
        await stranger.press("Ask again")
        await stranger.press("Ask to join")
        await expect(stranger.page.get_by_role("alert")).to_contain_text("closed or out of date")
        await gm.press("Open the join link")
        await box.get_by_role("button", name="Show").click()
        await expect(box.get_by_role("textbox")).to_have_value(link)
        await gm.press("More for the join link")
        await gm.press("Replace the join link")
        await gm.finish()
        await expect(box.get_by_role("textbox")).not_to_have_value(link)
