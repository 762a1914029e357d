"""A game night's big moments on the overlay: odds, criticals, calls, wares and their sounds."""

import pytest
from playwright.async_api import expect

from tests.overlay.test_overlay import landed
from tests.support.browser import serious_axe_findings

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Each sound is rendered offline, and noted with the newest card's phase as it began.
LISTEN = """
    window.heard = [];
    window.AudioContext = class extends OfflineAudioContext {
        constructor() {
            super(1, 22050 * 3, 22050);
            const phase = document.querySelector(".card").dataset.phase;
            heard.push(Promise.resolve().then(() => this.startRendering()).then((buffer) => {
                const samples = [...buffer.getChannelData(0)];
                const peak = samples.reduce((most, one) => Math.max(most, Math.abs(one)), 0);
                const end = samples.findLastIndex((one) => Math.abs(one) > 1e-4) / 22050;
                return {phase, peak, end};
            }));
        }
        close() {}
    };
    window.rolling = new Set();
    new MutationObserver(() => {
        const card = document.querySelector(".card[data-phase=rolling]");
        const parts = card?.querySelectorAll("h1, .odds, .banner, .total, .outcome");
        if (card) rolling.add([...parts].map((part) => part.textContent).join(" | "));
    }).observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
"""


async def stock(gm, *prices):
    shop = (await gm.do("add_shop", name="Docks"))["created"]
    wares = [{"name": name, "price": {"dc": dc}} for name, dc in prices]
    await gm.do("stock_shop", shop=shop, wares=wares)
    return [ware["id"] for ware in (await gm.ask("browse_shop", shop=shop))["wares"]]


async def test_odds_come_before_the_dice_and_grades_and_their_sounds_after(page, table, gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    await gm.do("set_look", character=kay, colour="#112233")
    rifle, yacht = await stock(gm, ("Rifle", 10), ("Yacht", 40))
    await page.add_init_script(LISTEN)
    link = f"{table['links']['overlay']}&duration=60"
    await page.goto(link)
    await expect(page.locator(".score strong")).to_have_text("9")
    await expect(landed(page, await gm.do("roll", formula="1d6"))).to_be_visible()
    assert await page.evaluate("heard.length") == 0

    await page.goto(f"{link}&sound=100")
    await page.evaluate("rolling.clear()")
    card = landed(page, await gm.do("buy", character=kay, ware=rifle))
    await expect(card.locator("h1")).to_have_text("Kay buys Rifle")
    await expect(card.locator("header")).to_have_css("background-color", "rgb(17, 34, 51)")
    await expect(landed(page, await gm.do("buy", character=kay, ware=yacht))).to_be_visible()
    for formula, word in ("1d20rr<20", "Critical"), ("1d20rr>1", "Fumble"):
        card = landed(page, await gm.do("roll", formula=formula, character=kay))
        await expect(card.locator(".banner")).to_have_text(word, timeout=10_000)
    await expect(landed(page, await gm.do("show_ware", ware=yacht))).to_be_visible()
    assert await page.evaluate("[...rolling]") == [
        "Kay tries to buy Rifle | 100%chance",
        "Kay tries to buy Yacht | 0%chance",
        "Kay rolls",
    ]
    heard = await page.evaluate("Promise.all(heard)")
    assert [sound["phase"] for sound in heard] == [*["rolling", "landed"] * 4, "landed"]
    assert all(0.1 < sound["peak"] < 1 and 0.5 < sound["end"] < 2 for sound in heard), heard
    # The five results do not sound alike, and the dice are silent by the time that they land.
    results = [sound for sound in heard if sound["phase"] == "landed"]
    assert len({(round(sound["peak"], 2), round(sound["end"], 2)) for sound in results}) == 5
    assert max(sound["end"] for sound in heard if sound not in results) < 1.3
    assert await serious_axe_findings(page) == []


async def test_a_call_fills_in_and_no_card_leaves_the_screen(page, table, gm):
    names = ["Kay", "Ash"]
    ids = [(await gm.do("add_character", name=n, sheet={"wealth": 30}))["character"] for n in names]
    link = f"{table['links']['overlay']}&duration=60&motion=0"
    await page.goto(link)
    await expect(page.locator(".name")).to_have_text(names)
    call = await gm.do("call_roll", name="Initiative", characters=ids)
    rows = page.locator(".call li")
    await expect(rows).to_have_text(["Kayyet to roll", "Ashyet to roll"])
    for called, formula in zip(call["called"], ("1d1+2", "1d1+8"), strict=True):
        await gm.do("answer_call", pending=called["pending"], formula=formula)
    await expect(rows.locator(".total")).to_have_text(["9", "3"])
    await expect(rows.locator(".whose")).to_have_text(["Ash", "Kay"])
    await expect(page.locator(".card")).to_have_count(1)

    wares = await stock(gm, *((f"Ware {n}", 31) for n in range(6)))
    cart = {"character": ids[0], "wares": wares}
    quote = (await gm.ask("quote", command={"type": "buy_list", "id": "q" * 16, **cart}))["quote"]
    card = landed(page, await gm.do("buy_list", **cart))
    await expect(card.locator(".odds b")).to_have_text(f"{quote['success']['value']:.0%}")
    await expect(card.locator(".lines li")).to_have_count(6)
    for width, height, scale in (1920, 1080, 1.5), (1920, 1080, 4), (400, 300, 4):
        await page.set_viewport_size({"width": width, "height": height})
        await page.goto(f"{link}&scale={scale}")
        await expect(page.locator(".overlay")).to_have_css("--scale", str(scale))
        for part in card, page.locator(".bar"):
            await expect(part).to_be_in_viewport(ratio=0.999)


async def test_the_gm_shows_a_ware_and_is_told_whether_anyone_saw_it(page, browser, table, gm):
    await gm.do("add_character", name="Kay", sheet={"wealth": 9})
    await stock(gm, ("Zeppelin", 17))
    await page.goto(table["links"]["gm"])
    await page.get_by_role("navigation").get_by_role("button", name="Shop").click()
    row = page.locator(".ware", has_text="Zeppelin")

    async def show():
        await row.get_by_role("button", name="More for Zeppelin").click()
        await row.get_by_role("button", name="Show on stream").click()
        await page.get_by_role("button", name="Show it").click()

    await show()
    await expect(row.get_by_role("status")).to_have_text("Not on stream: no overlay is connected.")
    async with await browser.new_page() as overlay:
        await overlay.goto(table["links"]["overlay"])
        await expect(overlay.locator(".name")).to_have_text("Kay")
        await show()
        await expect(overlay.locator(".ware .price")).to_have_text("DC 17")
        await expect(overlay.locator(".ware li")).to_have_text(["Kay65%"])
        await row.get_by_role("button", name="Clear the overlay").click()
        await expect(overlay.locator(".card")).to_have_count(0)


# At the start, middle and end of the slide, the gap between the two cards' edges that can be seen.
GAPS = """() => [0, 125, 249].map((time) => {
    for (const animation of slides) animation.currentTime = time;
    const [newer, older] = [...document.querySelectorAll(".card")];
    return newer.getBoundingClientRect().top - older.getBoundingClientRect().bottom;
})"""
HOLD_SLIDES = """() => {
    const { animate } = Element.prototype;
    window.slides = [];
    Element.prototype.animate = function (...given) {
        slides.push(animate.apply(this, given));
        slides.at(-1).pause();
    };
}"""


async def test_no_card_hides_another_and_no_name_hides_what_was_done(page, table, gm):
    name = "Lady Annabelle Montgomery-Featherstonehaugh of the Outer Marches"
    lady = (await gm.do("add_character", name=name, sheet={"wealth": 9}))["character"]
    rifle, yacht = await stock(gm, ("Rifle", 10), ("Yacht", 40))
    link = f"{table['links']['overlay']}&duration=60"
    await page.set_viewport_size({"width": 1280, "height": 720})
    await page.goto(link)
    await expect(page.locator(".score strong")).to_have_text("9")
    await expect(landed(page, await gm.do("roll", formula="1d6"))).to_be_visible()
    await page.evaluate(HOLD_SLIDES)
    bought = landed(page, await gm.do("buy", character=lady, ware=rifle))
    await expect(bought).to_be_visible()
    # The first slide made room for the new card, and is over.
    await page.evaluate("slides.shift().cancel()")
    assert min(await page.evaluate(GAPS)) > 0
    await page.evaluate("slides.forEach((slide) => slide.cancel())")
    assert await bought.locator("h1").evaluate("h1 => h1.scrollHeight - h1.clientHeight") < 4

    await page.goto(f"{link}&scale=2&motion=0")
    ware = landed(page, await gm.do("show_ware", ware=yacht))
    await expect(ware).to_be_visible()
    bought = landed(page, await gm.do("buy", character=lady, ware=rifle))
    for card in bought, ware:
        await expect(card).to_be_in_viewport(ratio=0.999)
