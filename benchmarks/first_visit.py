"""A player's first visit on a slow phone, through their own link and through the join link.

Run it with vttbridge's own Python, after building the clients.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from playwright.async_api import Browser, Page, async_playwright
from websockets.asyncio.client import ClientConnection

from benchmarks.loopback import HOST, Json, ask, forget_settings, free_port, greeted, launched
from benchmarks.slow_link import SlowLink
from vttbridge.systems import SYSTEMS

GAMES = ("stardrive", "coins")
PARTY = ("Kay", "Ansel", "Bo", "Dima", "Eze")
TURNS = 90
CPU_SLOWDOWN = 4

# It runs in the page, since Playwright's own waiting would be slowed and timed too.
WATCH = """
const painted = (selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector)
    ? setTimeout(() => resolve(performance.now()))
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
});
async function seated() {
  const character = await painted(".character[aria-label=Kay]");
  [...document.querySelectorAll("nav button")].find((tab) => tab.textContent === "Log").click();
  const log = await painted(".frame:has(.tray button:enabled) [role=log] .card");
  return { "their character": character, "then the log and dice": log };
}
const asked = async () => ({ "the name field": await painted("form input:enabled") });
window.times = location.hash.startsWith("#join") ? asked() : seated();
"""


async def _add_player(gm: ClientConnection, name: str, sheet: object) -> tuple[str, str]:
    """Their token and their character."""
    await ask(gm, "invite", name=name)
    while not (link := json.loads(await gm.recv()).get("result")):
        pass
    added = await ask(gm, "add_character", name=name, sheet=sheet, owners=[link["seat"]])
    return link["token"], added["events"][-1]["character"]


async def _play_evening(port: int, table: Json, game: str) -> dict[str, str]:
    """Two rolls to each purchase. Gives the fragments of Kay's link and of the join link."""
    example = SYSTEMS[game].example
    assert example
    async with greeted(port, "hello", table["tokens"]["gm"]) as gm:
        party = [await _add_player(gm, name, msgspec.to_builtins(example.sheet)) for name in PARTY]
        for turn in range(TURNS):
            _, character = party[turn % len(party)]
            if turn % 3:
                await ask(gm, "roll", character=character, formula="1d20+5 # Perception")
            else:
                shelf = (await ask(gm, "browse_shop", character=character, sort="price"))["wares"]
                wares = [ware["id"] for ware in shelf if not ware.get("refusal")]
                await ask(gm, "buy", character=character, ware=wares[turn // 15 % len(wares)])
        join = (await ask(gm, "join_link"))["url"].partition("#")[2]
    return {"Own link": f"token={party[0][0]}", "Join link": join}


async def _prove_usable(page: Page, url: str) -> None:
    if "#join" in url:
        await page.get_by_label("Your name").fill("Fen")
        await page.locator("[type=submit]:enabled").wait_for()
        return
    newest = await page.locator("[role=log] .card").first.element_handle()
    await page.get_by_role("button", name="d20", exact=True).tap()
    await page.get_by_role("button", name="Roll", exact=True).tap()
    await page.wait_for_function("card => card.previousSibling", arg=newest)


async def _visit(browser: Browser, port: int, fragment: str) -> tuple[dict[str, float], str]:
    """The milliseconds until each thing was painted, and the traffic until the last."""
    link = SlowLink(port)
    async with await asyncio.start_server(link.accept, HOST, 0) as listener:
        phone = await browser.new_context(
            viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True
        )
        await phone.add_init_script(WATCH)
        page = await phone.new_page()
        debugger = await phone.new_cdp_session(page)
        await debugger.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        url = f"http://{HOST}:{listener.sockets[0].getsockname()[1]}/#{fragment}"
        await page.goto(url, wait_until="commit")
        times = await asyncio.wait_for(page.evaluate("times"), 60)
        traffic = f"{link.down.bytes / 1000:.0f} kB | {len(link.connections)}"
        await debugger.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        await _prove_usable(page, url)
        await phone.close()
        await asyncio.gather(*link.connections)
    return times, traffic


async def _measure(port: int, code: str, games: list[str], visits: int) -> None:
    chromium = shutil.which(os.environ.get("VTTBRIDGE_CHROMIUM") or "chromium-headless-shell")
    if not chromium:
        sys.exit("Put chromium-headless-shell on PATH, or set VTTBRIDGE_CHROMIUM to Chrome's path.")
    async with greeted(port, "host_hello", code) as host:
        tables = {
            game: await ask(host, "create_table", name="Evening", system=game, starter_shop=True)
            for game in games
        }
    print("| Game | Through | Until | Seconds | Received | Connections |")
    print("|---|---|---|---|---|---|")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for game, table in tables.items():
            for way, fragment in (await _play_evening(port, table, game)).items():
                results = [await _visit(browser, port, fragment) for _ in range(visits)]
                steps, traffic = results[-1]
                for step in steps:
                    seconds = sorted(times[step] / 1000 for times, _ in results)
                    spread = (
                        f"{statistics.median(seconds):.2f} ({seconds[0]:.2f} to {seconds[-1]:.2f})"
                    )
                    cells = traffic if step == [*steps][-1] else "|"
                    print(
                        f"| {SYSTEMS[game].name} | {way} | {step} | {spread} | {cells} |",
                        flush=True,
                    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.first_visit", description=__doc__)
    parser.add_argument("--visits", type=int, default=5, help="default: 5")
    parser.add_argument("--game", choices=GAMES, help="default: both")
    options = parser.parse_args()
    forget_settings()
    with TemporaryDirectory() as folder:
        port, log = free_port(), Path(folder) / "server.log"
        serve = [sys.executable, "-m", "vttbridge", "serve", "--port", port, "--no-rate-limit"]
        with launched([*serve, "--data-dir", Path(folder) / "data"], log, "#host="):
            code = log.read_text().split("#host=")[1].split()[0]
            games = [options.game] if options.game else [*GAMES]
            asyncio.run(_measure(port, code, games, options.visits))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
