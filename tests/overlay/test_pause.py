"""The pause and the delay, as a stream's viewers see them."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.overlay.test_overlay import cards_ever_shown, landed, watch

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def scores_ever_shown(page):
    return {score for state in await page.evaluate("states") for score in state["scores"]}


async def all_has_arrived(page, gm):
    """A cue is sent after the events before it, and its card never waits."""
    await gm.ask("cue_overlay", action="test")
    await expect(page.locator(".card h1").first).to_have_text("Test card")


async def test_a_reload_does_not_end_the_pause(page, table, gm):
    kay = await watch(page, gm, table["links"]["overlay"] + "&motion=0")
    await gm.ask("cue_overlay", action="pause")
    await gm.do("award", to=[kay], amount=3)
    await page.reload()
    await expect(page.locator(".score strong")).to_have_text("15")
    rolled = await gm.do("roll", formula="1d20")
    await all_has_arrived(page, gm)
    assert (await cards_ever_shown(page), await scores_ever_shown(page)) == ({0}, {15})
    await gm.ask("cue_overlay", action="resume")
    await expect(landed(page, rolled).locator(".seal")).to_contain_text("Verified")
    await expect(page.locator(".score strong")).to_have_text("18")


async def test_resume_reaches_an_overlay_that_was_offline(page, server, proxy, table, gm):
    kay = await watch(page, gm, f"{proxy.url}/overlay#token={table['tokens']['spectator']}")
    await gm.ask("cue_overlay", action="pause")
    await gm.do("award", to=[kay], amount=3)
    await all_has_arrived(page, gm)
    proxy.go_down()
    server.kill()
    server.start()
    async with server.seat(table["tokens"]["gm"]) as back:
        await back.ask("cue_overlay", action="resume")
    proxy.up = True
    await expect(page.locator(".score strong")).to_have_text("18", timeout=20_000)


@pytest.mark.parametrize("secret", [False, True], ids=["public", "secret"])
async def test_a_result_undone_in_a_pause_never_airs(page, table, gm, secret):
    kay = await watch(page, gm, table["links"]["overlay"] + "&duration=60")
    await gm.ask("cue_overlay", action="pause")
    jet = {"name": "Jet", "price": {"dc": 28}}
    bought = await gm.do("buy", character=kay, item=jet, options={"take": 20}, secret=secret)
    kept = [await gm.do("roll", formula="1d20") for _ in range(2)]
    await gm.do("undo", seq=bought["seq"])
    await gm.ask("cue_overlay", action="resume")
    await expect(landed(page, kept[-1]).locator(".seal")).to_contain_text("Verified")
    assert await cards_ever_shown(page) == {event["seq"] for event in kept}
    assert await scores_ever_shown(page) == {15}


async def test_a_character_hidden_in_a_pause_goes_at_once_and_never_airs(page, table, gm):
    kay = await watch(page, gm, table["links"]["overlay"] + "&motion=0")
    await gm.ask("cue_overlay", action="pause")
    await gm.do("award", to=[kay], amount=3)
    await gm.do("edit_character", character=kay, visibility="gm")
    await expect(page.locator(".member")).to_have_count(0)
    rolled = await gm.do("roll", formula="1d20")
    await gm.ask("cue_overlay", action="resume")
    await expect(landed(page, rolled)).to_be_visible()
    assert (await cards_ever_shown(page), await scores_ever_shown(page)) == ({rolled["seq"]}, {15})


async def test_a_reload_shows_no_score_ahead_of_delayed_video(page, server, table, gm):
    await page.clock.install()
    kay = await watch(page, gm, table["links"]["overlay"])
    await gm.do("award", to=[kay], amount=3)
    undone = await gm.do("award", to=[kay], amount=1)
    await gm.do("undo", seq=undone["seq"])
    await page.goto("about:blank")
    frames = asyncio.Queue()
    page.on("websocket", lambda socket: socket.on("framereceived", frames.put_nowait))
    await page.goto(table["links"]["overlay"] + "&delay=600")
    while "history_page" not in await frames.get():
        pass
    await all_has_arrived(page, gm)
    await page.clock.fast_forward(300_000)
    # The video has not even reached Kay's joining.
    assert await scores_ever_shown(page) == set()
    await page.clock.fast_forward(300_000)
    await expect(page.locator(".score strong")).to_have_text("18")
    assert await scores_ever_shown(page) <= {15, 18}
