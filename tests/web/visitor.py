"""Someone at the web page, who finds things by the words on the screen."""

import re
from pathlib import Path

from playwright.async_api import expect

expect.set_options(timeout=20_000)


def button(within, words):
    """By its whole name, or by the words on it where its name goes on, as in "Sell, Rope"."""
    named = within.get_by_role("button", name=words, exact=True)
    longer = within.get_by_role("button", name=f"{words}, ")
    return named.or_(longer.and_(within.get_by_text(words, exact=True)))


class Visitor:
    def __init__(self, page):
        self.page = page
        self.dialog = page.get_by_role("dialog")
        self.inbox = page.get_by_role("region", name="Waiting for you")

    async def tab(self, name):
        await self.press(name, self.page.get_by_role("navigation"))

    async def press(self, name, within=None):
        await button(within or self.page, name).first.click()

    async def fill(self, fields):
        for label, value in fields.items():
            control = self.dialog.get_by_label(label, exact=True)
            if isinstance(value, bool):
                await control.set_checked(value)
            elif await control.evaluate("control => control.tagName") == "SELECT":
                await control.select_option(label=value)
            else:
                await control.fill(str(value))

    async def paste(self, control, text):
        await control.evaluate(
            """(control, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true });
                control.dispatchEvent(paste);
            }""",
            text,
        )

    async def submit(self, fields=None):
        await self.fill(fields or {})
        await self.dialog.locator("[type=submit]").click()

    async def finish(self, fields=None):
        """Submit a form that must be accepted."""
        await self.submit(fields)
        await expect(self.dialog).to_have_count(0)

    async def reveal(self, label, within=None):
        """A masked link or code."""
        within = within or self.dialog
        box = within.get_by_label(label, exact=True)
        await expect(box).to_have_value(re.compile("^•+$"))
        await within.get_by_role("button", name="Show").click()
        await expect(box).not_to_have_value(re.compile("•"))
        return await box.input_value()

    async def invite(self, name):
        await self.tab("People")
        await self.press("Invite someone")
        await self.submit({"Name": name})
        link = await self.reveal("Link")
        await self.press("Close")
        return link

    async def download(self, name):
        async with self.page.expect_download() as started:
            await self.press(name)
        return Path(await (await started.value).path())

    def card(self, title):
        """The newest card in the log with these words in its title."""
        heading = self.page.get_by_role("heading", name=title)
        return self.page.get_by_role("log").get_by_role("article").filter(has=heading).first

    def score(self, character):
        return self.page.get_by_role("region", name=character, exact=True).locator(".score b").first

    async def overflows(self):
        """Whether anything would have to be scrolled sideways."""
        return await self.page.evaluate(
            """[...document.querySelectorAll("html, .screen, .body, nav, .bar")]
                .some((box) => box.scrollWidth > box.clientWidth)"""
        )
