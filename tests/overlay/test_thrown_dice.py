"""3D dice in Chromium, on the overlay and the web page. clients/dice3d reads every face."""

import io
from collections import Counter

import pytest
import pytest_asyncio
from PIL import Image
from playwright.async_api import expect

from tests.support.browser import chromium
from tests.web.visitor import Visitor

pytestmark = pytest.mark.asyncio(loop_scope="module")

COUNT_FRAMES = """
    window.frames3d = 0;
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
        frames3d++;
        clear.call(this, mask);
    };
"""
LOSE_CONTEXT = """(canvas) => new Promise((lost) => {
    canvas.addEventListener("webglcontextlost", () => lost());
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
})"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as running:
        yield running


async def stop_the_clock(page):
    """Software WebGL is slow, so each test draws only the frames that it jumps to."""
    await page.locator(".thrown-dice").wait_for(state="attached", timeout=60_000)
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))


async def jump(page, milliseconds):
    await page.clock.fast_forward(milliseconds)
    await page.clock.run_for(40)


async def tones_beside_the_cards(page):
    clip = {"x": 0, "y": 0, "width": (await page.locator(".stack").bounding_box())["x"]}
    clip["height"] = (await page.locator(".bar").bounding_box())["y"]
    return tones_in(await page.screenshot(omit_background=True, clip=clip))


def tones_in(screenshot):
    """How many pixels are green, gold, white, shadow or clear."""
    image = Image.open(io.BytesIO(screenshot))
    tones = Counter()
    for count, (red, green, blue, alpha) in image.convert("RGBA").getcolors(2**20):
        tones["green"] += count * (alpha == 255 and green > 1.5 * max(red, blue))
        tones["gold"] += count * (red > green > 2 * blue and green > 120)
        tones["white"] += count * (min(red, green, blue, alpha) > 245)
        tones["shadow"] += count * (20 < alpha < 200 and max(red, green, blue) < 20)
        tones["clear"] += count * (alpha == 0)
    return tones


async def flat_dice_tumble_and_land(page, gm, formula="1d20"):
    rolled = await gm.do("roll", formula=formula)
    card = page.locator(f'.card[data-seq="{rolled["seq"]}"]')
    await expect(card.locator('.die[data-mark="tumbling"]').first).to_be_visible()
    # Sooner than thrown dice would.
    await jump(page, 1400)
    await expect(card.locator(".total")).to_have_text(str(rolled["rolls"][0]["total"]))


async def test_the_overlay_throws_dice_rests_and_falls_back(page, table, gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 15}))["character"]
    await gm.do("set_look", character=kay, colour="#1c8548")
    await page.clock.install()
    await page.add_init_script(COUNT_FRAMES)
    await page.goto(table["links"]["overlay"])
    await expect(page.locator(".score strong")).to_have_text("15")
    await stop_the_clock(page)
    tray = page.locator(".thrown-dice")
    await expect(tray).to_be_hidden()

    await gm.do("roll", formula="1d12", character=kay)
    await expect(page.locator(".card")).to_have_attribute("data-phase", "rolling")
    await jump(page, 1900)
    await expect(page.locator(".card")).to_have_attribute("data-phase", "landed")
    tones = await tones_beside_the_cards(page)
    assert tones["clear"] > 10 * tones["green"] > 20_000
    assert tones["white"] > 60
    assert tones["shadow"] > 300

    drawn = await page.evaluate("frames3d")
    await page.clock.run_for(3000)
    assert await page.evaluate("frames3d") == drawn
    await jump(page, 2000)
    await expect(tray).to_be_hidden()
    drawn = await page.evaluate("frames3d")
    await flat_dice_tumble_and_land(page, gm, "1d7")
    await flat_dice_tumble_and_land(page, gm, "17d6")
    assert await page.evaluate("frames3d") == drawn

    await jump(page, 9000)
    await gm.do("roll", formula="1d6", character=kay)
    await expect(page.locator(".card")).to_have_attribute("data-phase", "rolling")
    await jump(page, 500)
    await expect(tray).to_be_visible()
    await gm.ask("cue_overlay", action="clear")
    await expect(page.locator(".card")).to_have_count(0)
    await jump(page, 200)
    await expect(tray).to_be_hidden()

    await tray.evaluate(LOSE_CONTEXT)
    await flat_dice_tumble_and_land(page, gm)
    await expect(tray).to_be_hidden()


async def open_with_flat_dice(page, table, gm):
    await gm.do("add_character", name="Kay", sheet={"wealth": 15})
    await page.clock.install()
    async with page.expect_console_message(lambda line: "Dice are flat" in line.text):
        await page.goto(table["links"]["overlay"])
    await expect(page.locator(".score strong")).to_have_text("15")
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
    await flat_dice_tumble_and_land(page, gm)


async def test_dice_are_flat_with_no_webgl(table, gm):
    async with chromium("--disable-3d-apis") as browser:
        await open_with_flat_dice(await browser.new_page(), table, gm)


async def test_dice_that_failed_to_load_are_flat_until_the_network_is_back(page, table, gm):
    await page.route("**/dice3d/*", lambda route: route.abort())
    await open_with_flat_dice(page, table, gm)
    await page.unroute("**/dice3d/*")
    await page.clock.resume()
    await page.clock.fast_forward(30_000)
    await stop_the_clock(page)
    await gm.do("roll", formula="1d12")
    await expect(page.locator(".card").first).to_have_attribute("data-phase", "rolling")
    await jump(page, 1900)
    await expect(page.locator(".thrown-dice")).to_be_visible()
    assert (await tones_beside_the_cards(page))["shadow"] > 300


async def test_the_page_throws_only_new_dice_that_its_seat_sees_once_asked(
    page, table, gm, tmp_path
):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    await page.set_viewport_size({"width": 360, "height": 640})
    await page.clock.install()
    await page.goto(table["links"]["player"])
    await Visitor(page).tab("People")
    choice = page.get_by_label("Throw dice across")
    await expect(choice).not_to_be_checked()
    await gm.do("roll", formula="1d20", title="Yesterday")
    assert not [url for url in fetched if "dice3d" in url]
    await choice.check()

    await page.reload()
    await Visitor(page).tab("Log")
    await expect(page.get_by_text("Yesterday").first).to_be_visible()
    await stop_the_clock(page)
    await gm.do("roll", formula="1d20", visibility="gm")
    await gm.do("roll", formula="1d7", title="Seven sides")
    await expect(page.get_by_text("Seven sides").first).to_be_visible()
    await jump(page, 500)
    await expect(page.locator(".thrown-dice")).to_be_hidden()

    await gm.do("roll", formula="2d6", title="Pickpocket")
    await expect(page.get_by_text("Pickpocket").first).to_be_visible()
    await jump(page, 1900)
    await expect(page.locator(".thrown-dice")).to_be_visible()
    await jump(page, 3000)

    # As on the overlay, a natural 20 is a critical in this game.
    while (rolled := await gm.do("roll", formula="1d20", visibility="gm"))["rolls"][0][
        "total"
    ] < 20:
        pass
    plain = tones_in(await page.screenshot())
    await gm.do("reveal", seq=rolled["seq"])
    await expect(page.get_by_text("Revealed").first).to_be_visible()
    await jump(page, 2600)
    assert (
        tones_in(await page.screenshot(path=tmp_path / "gold.png"))["gold"] > plain["gold"] + 5000
    )
    await Visitor(page).tab("People")
    await choice.uncheck()
    await expect(page.locator(".thrown-dice")).to_have_count(0)

    await page.emulate_media(reduced_motion="reduce")
    await choice.check()
    await expect(page.get_by_text("so dice stay flat")).to_be_visible()
    await expect(page.locator(".thrown-dice")).to_have_count(0)
