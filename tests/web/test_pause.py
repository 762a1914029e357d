"""What the GM and the audience are told of the stream's pause."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_every_page_shows_the_pause_and_the_audience_waits(visit, server, table, gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    link = await gm.ask("invite", name="Audience", seat_role="spectator")
    first, second = [await visit(table["links"]["gm"]) for _ in range(2)]
    audience = await visit(f"{server.url}/#token={link['token']}")
    notice = audience.page.get_by_text("The stream is paused")
    for tab in (first, second):
        await tab.tab("Connect")
    await first.press("Pause")
    await expect(second.page.get_by_role("button", name="Resume")).to_be_enabled()
    await expect(notice).to_be_visible()
    await gm.do("award", to=[kay], amount=3, reason="Salvage")

    await audience.page.reload()
    await expect(notice).to_be_visible()
    await expect(audience.card("Kay")).to_be_visible()
    await expect(audience.score("Kay")).to_have_text("9")
    await expect(audience.page.get_by_text("Salvage")).to_have_count(0)

    await first.page.reload()
    await first.tab("Connect")
    await first.press("Resume")
    await expect(second.page.get_by_role("button", name="Pause")).to_be_enabled()
    await expect(audience.score("Kay")).to_have_text("12")
    await expect(audience.page.get_by_text("Salvage").first).to_be_visible()
    await expect(notice).to_have_count(0)
