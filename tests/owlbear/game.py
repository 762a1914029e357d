"""The steps that the Owlbear tests share."""

from dataclasses import dataclass

from playwright.async_api import BrowserContext

from tests.owlbear.proxy import Proxy
from tests.owlbear.room import Room
from tests.support.server import Wire

POINTER = "vttbridge/table"
CHANNEL = "vttbridge/join"


def button(tab, name):
    return tab.popover.get_by_role("button", name=name, exact=True)


async def sees(tab, text):
    await tab.popover.get_by_text(text).filter(visible=True).first.wait_for()


async def seated(tab):
    """Online, and with the game's forms loaded, which is when the tabs appear."""
    await tab.popover.locator(".frame:has(nav) .connection.online").wait_for()


async def enter(tab, code_or_link):
    box = tab.popover.get_by_label("Pairing code or link")
    await box.fill(code_or_link)
    await box.press("Enter")


async def roll(tab, formula):
    await button(tab, "Log").click()
    box = tab.popover.get_by_label("Formula")
    await box.fill(formula)
    await box.press("Enter")


@dataclass
class Game:
    table: dict
    wire: Wire
    """The GM's seat, as on a web page."""
    room: Room
    context: BrowserContext
    proxy: Proxy

    async def join(self, name, role="PLAYER", *, context=None, **more):
        tab = await self.room.join(context or self.context, name, role, **more)
        await tab.open()
        return tab

    async def code(self, seat=None):
        return (await self.wire.ask("pair_code", seat=seat))["token"]

    async def paired_gm(self, **more):
        gm = await self.join("Morgan", "GM", **more)
        await enter(gm, await self.code())
        await seated(gm)
        return gm

    async def linked_player(self, name):
        """A tab that came in by its link, and its seat's id."""
        link = await self.wire.ask("invite", name=name)
        tab = await self.join(name)
        await enter(tab, link["url"])
        await seated(tab)
        return tab, link["seat"]

    async def seats(self):
        """The name of the seat that each Owlbear account leads to."""
        await self.wire.ask("ping")
        patches = [patch for event in self.wire.events for patch in event.get("patches", [])]
        seats = {patch["id"]: patch.get("after", {}) for patch in patches}.values()
        return {account: seat["name"] for seat in seats for account in seat.get("accounts", [])}
