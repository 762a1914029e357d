"""The overlay in Chromium, as OBS would load it."""

import base64
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Each state that the page passes through, however briefly: its cards' phases and its scores.
RECORD = """
    window.states = [];
    new MutationObserver(() => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        states.push({
            cards: all(".card").map((card) => [Number(card.dataset.seq), card.dataset.phase]),
            scores: all(".score strong").map((score) => Number(score.textContent)),
            spoilers: all(".outcome, .change").length,
        });
    }).observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
"""

ALPHAS = """async ([png, points]) => {
    const image = new Image();
    image.src = `data:image/png;base64,${png}`;
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return points.map(([x, y]) => pen.getImageData(x, y, 1, 1).data[3]);
}"""


async def watch(page, gm, link, name="Kay"):
    """Open the overlay on a table with one character, and return that character's id."""
    added = await gm.do("add_character", name=name, sheet={"wealth": 15})
    await page.add_init_script(RECORD)
    await page.goto(link)
    await expect(page.locator(".score strong")).to_have_text("15")
    return added["character"]


async def cards_ever_shown(page):
    return {seq for state in await page.evaluate("states") for seq, _ in state["cards"]}


def landed(page, event):
    return page.locator(f'.card[data-seq="{event["seq"]}"][data-phase="landed"]')


async def test_dice_land_on_the_servers_faces_over_a_clear_background(page, proxy, table, gm):
    token = table["tokens"]["spectator"]
    await watch(page, gm, f"{proxy.url}/overlay#token={token}&duration=60", name="<i>Kay</i>")
    rolled = await gm.do("roll", formula="1d20+2d6+1d100")
    card = landed(page, rolled)
    faces = [str(die["face"]) for die in rolled["rolls"][0]["dice"]]
    await expect(card.locator(".die")).to_have_text(faces)
    await expect(card.locator(".total")).to_have_text(str(rolled["rolls"][0]["total"]))
    await expect(card.locator(".seal")).to_contain_text("Verified")
    await expect(page.locator(".name")).to_have_text("<i>Kay</i>")
    assert token not in await page.content()

    assert await serious_axe_findings(page) == []

    box = await card.bounding_box()
    png = base64.b64encode(await page.screenshot(omit_background=True)).decode()
    points = [[5, 5], [200, 300], [795, 595], [box["x"] + 8, box["y"] + 30]]
    *outside, inside = await page.evaluate(ALPHAS, [png, points])
    assert outside == [0, 0, 0]
    assert inside > 230


async def test_a_card_names_the_character_and_marks_dice_by_sign_and_word(page, table, gm):
    kay = await watch(page, gm, f"{table['links']['overlay']}&duration=60")
    # A d20 that is rerolled until it shows 20, or 1.
    formula = "1d20rr<20 high, 1d20rr>1 low, 2d1cs=1+1d999999cs=1 pool"
    card = landed(page, await gm.do("roll", formula=formula, character=kay))
    await expect(card.locator("h1")).to_have_text("Kay rolls")
    await expect(card.locator(".formula")).to_have_text(["high", "low", "pool"])
    words = ["Natural 20", "Natural 1", "2 hits", "1 miss"]
    await expect(card.locator(".marked")).to_have_text(words)
    pool = landed(page, await gm.do("roll", formula="2d1cs=1+1d999999cs=1"))
    await expect(pool.locator(".sign")).to_have_count(3)
    signs = [await sign.get_attribute("d") for sign in await pool.locator(".sign path").all()]
    assert signs[0] == signs[1] != signs[2]


async def test_nothing_gives_the_result_away_while_dice_roll(page, table, gm):
    kay = await watch(page, gm, table["links"]["overlay"])
    dear = {"name": "Jet", "price": {"dc": 28}}
    bought = await gm.do("buy", character=kay, item=dear, options={"take": 20})
    assert bought["rolls"]
    after = bought["changes"][0]["after"]
    await expect(page.locator(".score strong")).to_have_text(str(after))
    states = await page.evaluate("states")
    rolling = [state for state in states if state["cards"] == [[bought["seq"], "rolling"]]]
    assert {(*state["scores"], state["spoilers"]) for state in rolling} == {(15, 0)}


async def test_a_reload_shows_the_scores_and_no_old_cards(page, table, gm):
    kay = await watch(page, gm, table["links"]["overlay"])
    for _ in range(30):
        await gm.do("roll", formula="1d20")
    await gm.do("award", to=[kay], amount=3)
    await page.reload()
    await expect(page.locator(".score strong")).to_have_text("18")
    assert await cards_ever_shown(page) == set()


async def test_it_outlives_a_restart_and_replays_nothing(page, server, proxy, table, gm):
    token = table["tokens"]["spectator"]
    kay = await watch(page, gm, f"{proxy.url}/overlay#token={token}&motion=0")
    proxy.go_down()
    await gm.do("roll", formula="1d20")
    await gm.do("award", to=[kay], amount=3)
    await page.clock.install()
    server.kill()
    server.start()
    proxy.up = True
    await page.clock.run_for(10_000)
    await expect(page.locator(".score strong")).to_have_text("18", timeout=20_000)
    async with server.seat(table["tokens"]["gm"]) as back:
        rolled = await back.do("roll", formula="1d20")
    await expect(landed(page, rolled)).to_be_visible()
    assert await cards_ever_shown(page) == {rolled["seq"]}


async def test_a_burst_ends_on_the_last_result(page, table, gm):
    await page.clock.install()
    kay = await watch(page, gm, table["links"]["overlay"] + "&duration=60")
    for _ in range(100):
        await gm.do("roll", formula="3d6")
        last = await gm.do("award", to=[kay], amount=1)
    await page.clock.run_for(8000)
    await expect(landed(page, last)).to_be_visible(timeout=20_000)
    await expect(page.locator(".score strong")).to_have_text("115")
    assert max(len(state["cards"]) for state in await page.evaluate("states")) == 3


async def test_cues_secrets_and_reduced_motion(page, table, gm):
    await page.emulate_media(reduced_motion="reduce")
    await watch(page, gm, table["links"]["overlay"])
    await gm.ask("cue_overlay", action="pause")
    await gm.do("roll", formula="1d20", visibility="gm")
    held = await gm.do("roll", formula="1d20")
    await gm.ask("cue_overlay", action="test")
    await expect(page.locator(".card h1")).to_have_text(["Test card"])
    await gm.ask("cue_overlay", action="resume")
    await expect(landed(page, held)).to_be_visible()
    assert await page.evaluate("document.getAnimations().length") == 0
    states = await page.evaluate("states")
    shown = {tuple(card) for state in states for card in state["cards"]}
    assert shown == {(0, "landed"), (held["seq"], "landed")}
    await gm.ask("cue_overlay", action="clear")
    await expect(page.locator(".card")).to_have_count(0)


async def test_a_wrong_link_shows_only_the_reason(page, server, table, gm):
    await gm.do("add_character", name="Villain", sheet={"wealth": 15}, visibility="gm")
    await page.add_init_script(RECORD)
    for fragment, reason in [
        (f"token={table['tokens']['gm']}", "can see secrets"),
        ("token=nonsense", "not valid"),
        (f"token={table['tokens']['player']}", "can see secrets"),
        ("theme=light", "not whole"),
    ]:
        await page.goto(f"{server.url}/overlay#{fragment}")
        await expect(page.get_by_role("alert")).to_contain_text(reason)
    assert not any(state["scores"] for state in await page.evaluate("states"))


async def test_the_preview_needs_no_table_and_follows_its_fragment(page, proxy):
    await page.goto(f"{proxy.url}/overlay#preview=1")
    await expect(page.locator(".card h1").last).to_have_text(re.compile("laser rifle"))
    assert (await page.locator(".card").last.bounding_box())["x"] > 400
    await page.evaluate("location.hash = 'preview=1&position=top-left&bar=off'")
    await expect(page.locator(".bar")).to_have_count(0)
    assert (await page.locator(".card").last.bounding_box())["x"] < 50
    assert proxy.sockets == 0


async def test_every_total_of_a_repeated_roll_shows(page, proxy, table, gm):
    await watch(page, gm, f"{proxy.url}/overlay#token={table['tokens']['spectator']}&duration=60")
    for formula in ("6#4d6k3", "20#50d6"):
        rolled = await gm.do("roll", formula=formula)
        totals = [str(roll["total"]) for roll in rolled["rolls"]]
        await expect(landed(page, rolled).locator(".total")).to_have_text(totals)
