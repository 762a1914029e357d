"""What stays in view and in reach at 360 x 640."""

import pytest
from playwright.async_api import expect

from tests.web.test_reload import buy, stocked

pytestmark = pytest.mark.asyncio(loop_scope="module")

COVERED_TITLES = """(inbox) => {
    const covered = [];
    for (let top = 0; top <= inbox.scrollHeight; top += 10) {
        inbox.scrollTop = top;
        for (const request of inbox.querySelectorAll(".waiting")) {
            const [title, buttons] = ["h3", ".answers"]
                .map((part) => request.querySelector(part).getBoundingClientRect());
            if (buttons.top < title.bottom - 1) covered.push(top);
        }
    }
    inbox.scrollTop = 0;
    return covered;
}"""


async def test_requests_a_cart_and_a_notice_leave_the_shelf_in_view(server, visit, table, gm):
    await stocked(gm)
    async with server.seat(table["tokens"]["player"]) as player:
        for name in ("Bo", "Cy"):
            await player.do("add_character", name=name, sheet={"wealth": 5})
    phone = await visit(table["links"]["gm"], width=360)
    page = phone.page
    await page.set_viewport_size({"width": 360, "height": 640})
    await expect(phone.inbox.get_by_role("article")).to_have_count(2)
    assert await page.locator(".inbox").evaluate(COVERED_TITLES) == []
    buttons = [await one.bounding_box() for one in await page.locator(".bar button").all()]
    assert min(min(box["width"], box["height"]) for box in buttons) >= 44

    await phone.tab("Shop")
    for ware in ("Rope", "Torch"):
        await phone.press(f"Add {ware} to the cart")
    await buy(phone, "Knife")
    await expect(page.locator(".notice .outcome")).to_be_in_viewport(ratio=0.98)
    ware = page.locator(".ware").first
    await ware.evaluate("ware => ware.scrollIntoView()")
    await expect(ware).to_be_in_viewport(ratio=0.98)
    row, cart = await ware.bounding_box(), await page.locator(".cart").bounding_box()
    assert row["y"] + row["height"] <= cart["y"]
    await expect(page.get_by_role("button", name="Dice", exact=True)).to_be_in_viewport(ratio=1)
    assert not await phone.overflows()
