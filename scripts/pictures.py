"""Play a first evening on a fresh server, and save the docs' pictures in docs/images/.

Run `python -m scripts.pictures` once `scripts/test.py` has installed and built everything.
"""

import asyncio
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, Locator, Page

IMAGES = Path(__file__).parent.parent / "docs" / "images"
OTHERS = {"Rook": ("Bo", 14), "Doctor Imre": ("Cy", 6)}
SAVED_ROLLS = {"Pistol": "1d20+4, 2d6", "Stealth": "1d20+7"}
# A natural 1 or 20 flashes as it lands.
FLASH_MS = 700
# The overlay is transparent, and this stands in for the stream behind it.
BACKDROP = "document.body.style.background = '#26324d'"

# The tests' helpers have no type annotations, so they are kept out of mypy's sight.
Server = import_module("tests.support.server").Server
Tunnels = import_module("tests.sharing.stand_ins").Tunnels
Visitor = import_module("tests.web.visitor").Visitor
chromium = import_module("tests.support.browser").chromium


async def visit(browser: Browser, link: str, width: int, height: int) -> Any:
    page = await browser.new_page(
        viewport={"width": width, "height": height}, color_scheme="dark", reduced_motion="reduce"
    )
    await page.goto(link)
    return Visitor(page)


async def save(name: str, subject: Page | Locator) -> None:
    await subject.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


async def make_and_share(gm: Any) -> str:
    """Returns the join link's code."""
    await gm.press("New table")
    await gm.fill({"Name": "Lighthouse Run"})
    await gm.dialog.get_by_role("radio", name="Star*Drive").check()
    await save("new-table", gm.dialog)
    await gm.finish()
    box = gm.page.get_by_role("region", name="Join link")
    await gm.press("Share online", box)
    await box.get_by_text("This computer only").wait_for(state="detached")
    link: str = await gm.reveal("Link for your group", box)
    await gm.press("Hide", box)
    return link.partition("#")[2]


async def admit(gm: Any, ann: Any) -> None:
    await ann.page.get_by_label("Your name").fill("Ann")
    await ann.press("Ask to join")
    await gm.page.get_by_role("button", name="Admit to a new seat").click(trial=True)
    await gm.page.mouse.move(0, 0)
    await gm.page.set_viewport_size({"width": 680, "height": 484})
    await save("join", gm.page)
    await gm.page.set_viewport_size({"width": 1080, "height": 620})
    await gm.press("Admit to a new seat")
    await ann.press("Add a character")
    await ann.finish({"Name": "Kay Ashgrove", "Wealth bonus": 12})
    await gm.press("Approve", gm.inbox)
    await ann.page.get_by_role("button", name="Go shopping").wait_for()


async def seat_the_others(socket: Any) -> dict[str, str]:
    """Returns the ids of the characters, and of the starter shop and its wares, by name."""
    ids = {entity.get("name"): entity["id"] for entity in socket.welcome["entities"]}
    for name, (player, wealth) in OTHERS.items():
        owners = [(await socket.ask("invite", name=player))["seat"]]
        added = await socket.do("add_character", name=name, sheet={"wealth": wealth}, owners=owners)
        ids[name] = added["character"]
    wares = (await socket.ask("browse_shop"))["wares"]
    return ids | {ware["name"]: ware["id"] for ware in wares}


async def roll_and_shop(ann: Any) -> None:
    await ann.press("Go shopping")
    await ann.page.get_by_text("Hand lamp").evaluate("ware => ware.scrollIntoView(false)")
    await ann.page.get_by_text("%").filter(visible=True).first.wait_for()
    await save("phone", ann.page)
    await ann.page.set_viewport_size({"width": 1200, "height": 760})
    await ann.page.get_by_role("button", name="Buy Crate").click()
    await ann.dialog.get_by_text("%").filter(visible=True).first.wait_for()
    await save("buy", ann.dialog)
    await ann.page.keyboard.press("Escape")
    dice = ann.page.get_by_role("region", name="Dice", exact=True)
    await dice.get_by_label("Formula").fill("1d20+5 adv")
    await dice.get_by_text("average").first.wait_for()
    await dice.evaluate("box => box.style.cssText = 'padding: 12px; margin: -12px'")
    await save("dice", dice)


async def play(server: Any, browser: Browser) -> None:
    async with server.host() as host:
        gm = await visit(browser, server.cli("host", "link").stdout.split()[-1], 1200, 760)
        # The stand-in tunnel carries nothing, so everyone stays on the server's own address.
        ann = await visit(browser, f"{server.url}/#{await make_and_share(gm)}", 360, 640)
        await admit(gm, ann)
        [table] = (await host.ask("list_tables"))["tables"]
        link = await host.ask("gm_link", table=table["table"], keep=True)
    async with server.seat(link["token"]) as socket:
        ids = await seat_the_others(socket)
        kay = ids["Kay Ashgrove"]
        for name, formula in SAVED_ROLLS.items():
            await socket.do("save_roll", name=name, formula=formula, character=kay)
        await roll_and_shop(ann)
        token = (await socket.ask("invite", name="Overlay", seat_role="overlay"))["token"]
        overlay = await browser.new_page(viewport={"width": 880, "height": 495})
        await overlay.goto(f"{server.url}/overlay#token={token}&duration=60&scale=1.1&cards=1")
        await overlay.get_by_text("Rook").wait_for()
        await gm.press("Go shopping")
        await socket.do("buy", character=ids["Rook"], ware=ids["Survey scanner"])
        await socket.do("roll", formula="2d20kh+7", title="Stealth", character=kay)
        await socket.do("buy", character=kay, ware=ids["Rifle"])
    await overlay.locator(".card", has_text="Rifle").locator(".outcome").wait_for()
    await overlay.evaluate(BACKDROP)
    await overlay.wait_for_timeout(FLASH_MS)
    await save("overlay", overlay)
    await save("table", gm.page)


async def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        # Only the stand-in cloudflared is on its PATH, so no real tunnel can start.
        server.prefix = ["env", f"PATH={Tunnels(Path(folder, 'programs')).folder}"]
        with server:
            async with chromium() as browser:
                await play(server, browser)


if __name__ == "__main__":
    asyncio.run(main())
