"""The host page: sharing, the check of an address, and the list of tables."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.sdk.stage import LAN_NAME
from tests.server.rig import in_process
from tests.sharing.stand_ins import release, tunnels
from tests.support.browser import serious_axe_findings
from tests.support.proxy import Proxy
from tests.support.redis import HOST, free_ports
from tests.web.visitor import Visitor
from vttbridge.server.sharing import cloudflare

__all__ = ["release", "tunnels"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_host_shares_online(visit, tmp_path, tunnels, release, monkeypatch):
    monkeypatch.setattr(cloudflare, "CHECK_SECONDS", 0.2)
    [unused] = free_ports(1)
    tunnels.set(mode="refuse", name=f"{LAN_NAME}:{unused}")
    async with in_process(tmp_path) as server:
        host = await visit(server.host_link, width=360)
        page, alert = host.page, host.page.get_by_role("alert")
        await host.press("Share online")
        await expect(host.dialog).to_contain_text("Cloudflare, which can read it")
        assert await serious_axe_findings(page) == []
        await host.press("Not now")
        assert release.asked == []
        await host.press("Share online")
        await host.finish()
        await expect(alert).to_contain_text("Cloudflare gave no address")

        tunnels.set(mode="work")
        await host.press("Share online")
        await expect(page.get_by_text("Shared online")).to_be_visible()
        await page.reload()
        assert await host.reveal("Current address", page) == f"https://{LAN_NAME}:{unused}"
        await expect(page.get_by_role("img", name="QR code")).to_be_visible()
        # The stand-in carries nothing.
        await expect(alert).to_contain_text("could not reach")
        assert await serious_axe_findings(page) == []
        assert not await host.overflows()
        tunnels.set(mode="offline")
        await expect(page.get_by_text("Friends cannot connect just now")).to_be_visible()
        await host.press("Stop sharing")
        await expect(page.get_by_text("Links work on this computer only")).to_be_visible()
        assert tunnels.alive == []

        tunnels.set(mode="approve")
        await host.press("Share with Tailscale")
        approval = page.get_by_role("link", name="Open Tailscale's page")
        await expect(approval).to_have_attribute(
            "href", "https://login.tailscale.test/f/funnel?node=n1"
        )
        tunnels.set(mode="work")
        await expect(page.get_by_text("Shared with Tailscale")).to_be_visible()


async def test_addresses_and_tables_stay_true_across_tabs(visit, tmp_path):
    async with in_process(tmp_path) as server, Proxy(server.port) as proxy:
        host = await visit(server.host_link)
        page, alert = host.page, host.page.get_by_role("alert")
        await expect(page.get_by_text("Set up your first table")).to_be_visible()
        gm = Visitor(await page.context.new_page())
        await gm.page.goto(server.url)
        await gm.press("New table")
        await gm.finish({"Name": "Verge"})
        await expect(page.get_by_text("Verge")).to_be_visible(timeout=10_000)

        await page.get_by_text("I have an address of my own").click()
        await page.get_by_label("Public address").fill(
            typed := proxy.url.replace(f"http://{HOST}", LAN_NAME)
        )
        proxy.cut_before(b"101 Switching")
        await host.press("Save and try")
        await expect(alert).to_contain_text("WebSockets do not get through")
        await host.press("Try it")
        await expect(page.get_by_text("It works")).to_be_visible()
        await gm.tab("Connect")
        manifest = gm.page.get_by_role("region", name="Foundry VTT")
        assert (await gm.reveal("Foundry manifest address", manifest)).startswith(
            f"http://{typed}/"
        )
        proxy.down = True
        await page.reload()
        await expect(alert).to_contain_text("could not reach")

        # The link that this browser knows dies unseen, and a double click makes only one more.
        await gm.page.close()
        [table] = await server.services.store.tables()
        await asyncio.to_thread(server.cli, "table", "link", table)
        before = (await server.services.store.head(table)).position.seq
        for _ in range(2):
            opening = page.get_by_role("button", name="Open as GM")
            await opening.evaluate("button => { button.click(); button.click(); }")
            await host.tab("People")
            await host.press("All tables")
        assert (await server.services.store.head(table)).position.seq == before + 1
