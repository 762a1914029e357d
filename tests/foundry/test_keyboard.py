"""Keys that are pressed in the module's own parts never reach Foundry's canvas."""

import pytest
from playwright.async_api import expect

from tests.foundry.group import card

pytestmark = pytest.mark.asyncio(loop_scope="module")

UNGUARDED = """root => [...root.querySelectorAll("*")].filter((element) => {
    element.focus();
    if (document.activeElement !== element) return false;
    element.dispatchEvent(new KeyboardEvent("keydown", {code: "Delete", bubbles: true}));
    return simulated.hotkeys.splice(0).length > 0;
}).map((element) => element.outerHTML.slice(0, 80))"""


async def hotkeys(page, *keys):
    """What Foundry does when these are pressed."""
    for key in keys:
        await page.keyboard.press(key)
    return await page.evaluate("simulated.hotkeys.splice(0)")


async def test_hotkeys_rest_in_the_panel_its_menus_its_dialogs_and_chat_cards(gather):
    group = await gather()
    await group.wire.do("add_character", name="Kay", sheet={"wealth": 9})
    await group.wire.do("add_shop", name="Docks")
    gm = await group.open("gm")
    roll = await group.roll_and_wait()
    panel = gm.locator(".window-content")

    await gm.evaluate("canvas.ready = false")
    await gm.get_by_role("button", name="Wealth").click()
    assert await panel.count() == 0
    await gm.keyboard.press("Shift+B")
    await expect(panel).to_contain_text("Kay")

    tabs = gm.get_by_role("navigation")
    for tab in ("Party", "Log", "People", "Shop"):
        await tabs.get_by_role("button", name=tab).click()
        assert await hotkeys(gm, "Delete", "Space") == []
        assert await panel.evaluate(UNGUARDED) == []

    # Space does what it does on any button.
    await gm.get_by_role("button", name="More for Docks").focus()
    assert await hotkeys(gm, "Space") == []
    assert await panel.evaluate(UNGUARDED) == []
    await gm.get_by_role("button", name="Shop settings").click()
    assert await hotkeys(gm, "Delete") == []
    assert await gm.get_by_role("dialog").evaluate(UNGUARDED) == []
    assert await hotkeys(gm, "Escape") == []

    # The focus is on nothing after a click on words, or on a button that then goes.
    await panel.get_by_role("heading", level=1).click()
    assert await hotkeys(gm, "Delete", "Backspace", "ArrowDown") == []
    await gm.get_by_role("button", name="Change seat").click()
    await expect(panel).to_contain_text("Pair with your table")
    assert await hotkeys(gm, "Delete", "Space") == []
    await gm.get_by_role("button", name="Back").click()

    await gm.mouse.click(100, 300)
    assert await hotkeys(gm, "Delete", "Space") == ["delete tokens", "pause"]
    await card(gm, roll).get_by_text("GM rolls").click()
    assert await hotkeys(gm, "Delete") == []
    await card(gm, roll).get_by_role("button", name="Details").focus()
    assert await hotkeys(gm, "Delete", "Space") == []
    await gm.get_by_role("dialog").get_by_role("button", name="Close").click()

    await tabs.get_by_role("button", name="Party").click()
    assert await hotkeys(gm, "Escape", "Delete") == ["dismiss", "delete tokens"]
    await panel.get_by_role("heading", level=1).click()
    await gm.evaluate("document.querySelector('.window-header button').click()")
    assert await hotkeys(gm, "Delete") == ["delete tokens"]
