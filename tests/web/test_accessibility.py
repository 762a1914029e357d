"""Every screen by keyboard alone, checked in both themes and as a screen reader is given it."""

import re
from collections import Counter

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.support.server import Server
from tests.web.visitor import button

pytestmark = pytest.mark.asyncio(loop_scope="module")

MAX_TABS = 120
LISTEN = """window.heard = "";
    new MutationObserver((changes) => {
        for (const { target, addedNodes } of changes) {
            if (target.ariaLive !== "polite") continue;
            for (const node of addedNodes) heard += node.textContent;
        }
    }).observe(document, { childList: true, subtree: true })"""
WARES = ("Field medical kit", "Hand lamp")
"""At Wealth +9 neither can fail, and the first costs a point."""


class Typist:
    """A visitor with no mouse, who notes what is wrong with each screen."""

    def __init__(self, visitor, faults):
        self.page, self.dialog, self.faults = visitor.page, visitor.dialog, faults
        self.keys = self.page.keyboard
        self.dark = False

    async def reach(self, control):
        """Gives how many presses of Tab or Shift+Tab it took."""
        await expect(control).to_be_enabled()
        element = await control.element_handle()
        for presses in range(MAX_TABS):
            key = await element.evaluate(
                """(it) => it === document.activeElement ? "" :
                    document.activeElement.compareDocumentPosition(it) & 4 ? "Tab" : "Shift+Tab" """
            )
            if not key:
                return presses
            await self.keys.press(key)
        raise AssertionError(f"Tab never reaches {control}")

    async def press(self, name, within=None):
        await self.reach(button(within or self.page, name).first)
        await self.keys.press("Enter")

    async def type(self, label, text):
        await self.reach(self.page.get_by_role("textbox", name=label, exact=True))
        await self.keys.press("Control+a")
        await self.keys.type(text)

    async def check(self, name, shown):
        """Check the screen, or the dialog over it, once these words have come."""
        top = self.dialog if await self.dialog.count() else self.page.locator(".frame:visible")
        await expect(top).to_contain_text(shown)
        found = await serious_axe_findings(self.page)
        self.dark = not self.dark
        theme = "dark" if self.dark else "light"
        await self.page.emulate_media(color_scheme=theme)
        await expect(self.page.locator(".vb:visible")).to_have_attribute("data-theme", theme)
        found += await serious_axe_findings(self.page, ["color-contrast", "link-in-text-block"])
        # Two events in the log can have one title.
        tree = re.sub(r'(?m)^( *)- log ".*(\n\1 .*)*', "", await top.aria_snapshot())
        names = Counter(re.findall(r'button "([^"]*)"', tree))
        found += [f"{n} buttons are named “{one}”" for one, n in names.items() if n > 1]
        self.faults += [f"{name}: {fault}" for fault in found]

    async def tab(self, name, shown):
        await self.press(name, self.page.get_by_role("navigation"))
        await self.check(name, shown)

    async def look_into(self, name, shown):
        """A dialog takes the focus, and gives it back on Escape."""
        await self.press(name)
        await expect(self.dialog.and_(self.page.locator(":focus-within"))).to_have_count(1)
        await self.check(name, shown)
        await self.keys.press("Escape")
        await expect(self.dialog).to_have_count(0)
        await expect(self.page.locator(".frame button:focus")).to_have_count(1)

    async def skip_to_the_dice(self):
        """From the Shop tab, only the other tabs are in the way."""
        assert await self.reach(button(self.page, "Skip to the dice")) <= 5
        await self.keys.press("Enter")
        await expect(self.page.get_by_label("Formula")).to_be_focused()

    async def hears(self, words):
        await self.page.wait_for_function("(words) => heard.includes(words)", arg=words)


async def set_up_a_table(gm):
    """Gives its join link."""
    await gm.check("Host page", "Connect your friends")
    await gm.look_into("Share online", "Cloudflare")
    await gm.look_into("Restore a backup", "Backup file")
    await gm.press("New table")
    await gm.keys.type("Verge")
    await gm.check("New table", "House rules")
    await gm.keys.press("Enter")
    await gm.press("Show, with QR code")
    await gm.check("A new table", "Start with a character")
    link = await gm.page.get_by_role("textbox", name="Link for your group").input_value()
    await gm.press("Add a character")
    await gm.keys.type("Kay")
    await gm.type("Wealth bonus", "9")
    await gm.check("Add a character", "Wealth bonus")
    await gm.keys.press("Enter")
    return link


async def join(gm, ann):
    await ann.check("Join", "Your name")
    await ann.type("Your name", "Ann\n")
    await ann.check("Waiting to join", "your number is")
    await gm.hears("1 request to answer")
    await gm.check("A request to join", "asks to join")
    await gm.press("Admit to a new seat")
    await expect(ann.page.get_by_role("main")).to_be_focused()
    await ann.press("Play Kay")
    await gm.hears("Ann claims Kay")
    await gm.check("The inbox", "Waiting for you")
    await gm.press("Approve")


async def shop_and_roll(gm, ann):
    await ann.press("Go shopping")
    await expect(ann.page.get_by_role("region", name="Shop screen")).to_be_focused()
    for ware in WARES:
        await ann.press(f"Add {ware} to the cart")
    await ann.check("Shop", "Cart (2)")
    await ann.press("Skip to the cart")
    await expect(button(ann.page, "Review the cart")).to_be_focused()
    await ann.look_into("Review the cart", "You would get")
    for ware in WARES:
        await ann.press(f"Buy {ware}")
        await ann.check("Buy", "Time")
        await ann.press("Buy", ann.dialog)
        await ann.hears(f"Kay buys {ware}")

    await ann.press("Shop")
    await ann.skip_to_the_dice()
    await ann.keys.type("2d1+5 # Luck\n")
    await gm.hears("Kay: Luck. Rolled 2d1+5, total 7.")
    await expect(gm.page.get_by_role("log").locator(".roll").first).to_match_aria_snapshot(
        """
        - text: Rolled 2d1+5, total 7.
        - 'img "d1: 1"'
        - 'img "d1: 1"'
        """
    )
    await ann.check("A result over the shop", "Luck")
    await ann.press("Skip to the tabs")
    await expect(button(ann.page, "Shop")).to_be_focused()
    await ann.tab("Party", WARES[-1])
    await ann.look_into(f"Sell, {WARES[-1]}", "Sell")
    await ann.tab("Log", "Verified")


async def run_the_table(gm):
    """Gives a link for the audience."""
    await gm.look_into("Give loot", "paste a list")
    await gm.look_into("Call for a roll", "Who rolls")
    await gm.look_into("Details", "Dice check")
    await gm.tab("Shop", WARES[0])
    await gm.skip_to_the_dice()
    await gm.look_into("Import", "file")
    await gm.tab("Game", "House rules")
    await gm.look_into("Start a game night", "Name")
    await gm.look_into("House rules", "Name")
    await gm.tab("Chart", "Kay 9 → 8")
    await gm.tab("People", "here now")
    await gm.tab("Connect", "Connect Discord")
    await gm.look_into("Connect Discord", "Webhook URL")
    await gm.press("Make an audience link")
    await gm.press("Show, with QR code", gm.dialog)
    await gm.check("A link", "Whoever opens it")
    link = await gm.dialog.get_by_role("textbox").input_value()
    await gm.keys.press("Escape")
    return link


async def open_the_editor(gm):
    await gm.press("All tables")
    await gm.press("More for Verge")
    await gm.check("The host's tables", "Go back to a backup")
    await gm.look_into("Delete", "Verge")
    await gm.press("New table")
    await gm.press("Make your own")
    await gm.type("The game's name", "Amber Road")
    await gm.check("The editor's questions", "Try a purchase")
    await gm.press("All the rules")
    for title in ("Characters", "Buying"):
        await gm.reach(gm.page.get_by_role("button", name=re.compile(f"^{title} ")))
        await gm.keys.press("Enter")
    await gm.check("The editor's rules", "Add a modifier")
    await gm.look_into("Use this game", "Create the table")
    await gm.press("Close the editor")
    await expect(button(gm.page, "New table")).to_be_focused()


async def test_every_screen(visit, tmp_path):
    faults = []
    with Server(tmp_path, "--no-rate-limit") as server:
        gm = Typist(await visit(server.host_link, script=LISTEN), faults)
        ann = Typist(await visit(await set_up_a_table(gm), width=360, script=LISTEN), faults)
        await join(gm, ann)
        await shop_and_roll(gm, ann)
        audience = await run_the_table(gm)
        await open_the_editor(gm)
        await gm.page.goto(audience)
        await gm.check("The audience page", "Audience · ")
        server.stop()
        await expect(ann.page.get_by_text("Reconnecting…")).to_be_visible()
        await ann.type("Formula", "1d6\n")
        await ann.check("Offline, with a roll waiting", "Pending: Roll 1d6")
        await ann.press("Cancel: Roll 1d6")
        await expect(ann.page.get_by_text("Pending:")).to_have_count(0)
    assert faults == []
