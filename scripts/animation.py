"""Film real throws on a fresh server's overlay, and save them as the README's animation.

Run `python -m scripts.animation` once `scripts/test.py` has installed and built everything.
The dice are the server's, so every run differs.
"""

import asyncio
import io
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.async_api import Browser, Page

# The tests' helpers have no type annotations, so they are kept out of mypy's sight.
Server = import_module("tests.support.server").Server
chromium = import_module("tests.support.browser").chromium

FILE = Path(__file__).parent.parent / "docs" / "images" / "throws.webp"
FRAME_MS = 40
PARTY = {
    "Kay": (12, "#d6333f", "marble"),
    "Rook": (14, "#4db8f5", "metal"),
    "Vesper": (6, "#8a43d6", "glass"),
}
# The overlay is transparent, and this stands in for the map behind it.
BACKDROP = """document.body.style.background = `
    repeating-linear-gradient(0deg, #ffffff12 0 2px, #0000 2px 80px),
    repeating-linear-gradient(90deg, #ffffff12 0 2px, #0000 2px 80px),
    radial-gradient(circle at 35% 40%, #56777a, #1d2b3a)`"""
# Stopping the page's clock does not stop its CSS animations.
ADVANCE = """(milliseconds) => {
    for (const animation of document.getAnimations()) {
        const time = animation.playState === "paused" ? animation.currentTime + milliseconds : 0;
        animation.pause();
        animation.currentTime = time;
    }
}"""


async def film(page: Page, event: dict[str, Any]) -> list[Image.Image]:
    """The frames from an event's card appearing until shortly after its dice have landed."""
    card = f'.card[data-seq="{event["seq"]}"]'
    while not await page.locator(card).count():
        await page.clock.run_for(5)
    frames: list[Image.Image] = []
    landed_ms = 0
    while landed_ms < 1000:
        await page.clock.fast_forward(FRAME_MS)
        await page.evaluate(ADVANCE, FRAME_MS)
        frames.append(Image.open(io.BytesIO(await page.screenshot())))
        landed_ms += FRAME_MS * await page.locator(f'{card}[data-phase="landed"]').count()
    return frames


async def play(server: Any, browser: Browser) -> list[Image.Image]:
    table = await server.create_table()
    page = await browser.new_page(
        viewport={"width": 1280, "height": 720}, device_scale_factor=0.625
    )
    async with server.seat(table["tokens"]["gm"]) as gm:
        ids = {}
        for name, (wealth, colour, dice) in PARTY.items():
            added = await gm.do("add_character", name=name, sheet={"wealth": wealth})
            ids[name] = added["character"]
            await gm.do("set_look", character=ids[name], colour=colour, dice=dice)
        await page.clock.install()
        await page.goto(f"{table['links']['overlay']}&scale=1.2&duration=30")
        await page.get_by_text("Vesper").wait_for()
        await page.locator(".thrown-dice").wait_for(state="attached")
        await page.evaluate(BACKDROP)
        await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
        rifle = {"name": "Laser rifle", "price": {"dc": 19}}
        commands: list[tuple[str, str, dict[str, Any]]] = [
            ("roll", "Kay", {"formula": "2d20kh+7", "title": "Stealth"}),
            ("roll", "Vesper", {"formula": "2d8xo>4", "title": "Arc lightning"}),
            ("buy", "Rook", {"item": rifle}),
        ]
        frames = []
        for kind, name, fields in commands:
            frames += await film(page, await gm.do(kind, character=ids[name], **fields))
    return frames


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        async with chromium() as browser:
            first, *rest = await play(server, browser)
    durations = [*[FRAME_MS] * len(rest), 1500]
    first.save(FILE, save_all=True, append_images=rest, duration=durations, quality=72, method=4)


if __name__ == "__main__":
    asyncio.run(main())
