"""The main story in Firefox: a host at a desk, and a player on a phone."""

from tests.support.firefox import ENTER, firefox
from tests.support.server import Server

LATEST = "[role=log] article"
SCROLLS_SIDEWAYS = """() => [...document.querySelectorAll("html, .screen, nav, .bar")]
    .some((box) => box.scrollWidth > box.clientWidth)"""


async def test_from_the_host_link_to_a_verified_roll(tmp_path):
    with Server(tmp_path) as server:
        async with firefox(tmp_path / "profile") as browser:
            gm = await browser.visit(server.host_link, 1280, 800)
            await gm.press("New table")
            await gm.fill("Name", "Verge")
            await gm.press("Star*Drive d20", "radio")
            await gm.press("Create the table")
            await gm.press("Show, with QR code, Link for your group")
            box = await gm.find("textbox", "Link for your group")
            link = await gm.call("(box) => box.value", box)
            await gm.press("Add a character")
            await gm.fill("Name", "Kay")
            await gm.fill("Wealth bonus", f"9{ENTER}")

            ann = await browser.visit(link, 360, 640)
            await ann.fill("Your name", f"Ann{ENTER}")
            await ann.shows("main", "your number is")
            await gm.press(f"Admit to a new seat, Ann, number {await ann.text('.join-number')}")
            await ann.press("Play Kay")
            await gm.press("Approve, Ann claims Kay")

            await ann.press("Go shopping, Kay")
            await ann.fill("Search the shop", "lamp", "searchbox")
            # The row moves up when the search is answered, and a tap aimed before that would miss.
            await ann.shows("main", "Found 1 item")
            await ann.press("Buy Hand lamp")
            await ann.press("Buy")
            await gm.shows(LATEST, "Kay buys Hand lamp")
            assert not await ann.call(SCROLLS_SIDEWAYS)

            await ann.ask("browsingContext.reload", wait="complete")
            await ann.press("Log")
            await ann.fill("Formula", f"2d6+100 # Luck{ENTER}")
            for window in (ann, gm):
                await window.shows(LATEST, "Luck")
                await window.shows(LATEST, "Verified")
                assert not await window.call(SCROLLS_SIDEWAYS)
            total = await gm.text(f"{LATEST} .total")
            assert total == await ann.text(f"{LATEST} .total")
            assert 102 <= int(total) <= 112
            assert browser.errors == []
