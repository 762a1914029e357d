"""Revealing a secret roll, and taking a public one off the stream."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_roll_is_revealed_and_then_taken_off_the_stream(visit, server, table, gm):
    link = await gm.ask("invite", name="Audience", seat_role="spectator")
    master, player = await visit(table["links"]["gm"]), await visit(table["links"]["player"])
    audience = await visit(f"{server.url}/#token={link['token']}")
    overlay = (await visit(table["links"]["overlay"] + "&duration=120")).page
    await gm.do("add_character", name="Kay", sheet={"wealth": 9})
    await expect(overlay.locator(".score strong")).to_have_text("9")
    async with server.seat(table["tokens"]["player"]) as wire:
        await wire.do("roll", formula="1d20 # Listen", visibility="blind")
        await wire.do("roll", formula="2d6+1 # Sneak", visibility="gm")
    await expect(master.card("Listen")).to_contain_text("Verified")
    await expect(player.card("Sneak")).to_contain_text("Verified")
    await expect(player.card("Listen").get_by_role("button", name="More")).to_have_count(0)

    await player.card("Sneak").get_by_role("button", name="More").click()
    await player.press("Reveal")
    await player.finish()
    await expect(audience.card("Sneak")).to_contain_text("Revealed")
    await expect(audience.card("Sneak")).to_contain_text("Verified")
    await expect(overlay.locator(".card .seal")).to_contain_text("Verified")
    await expect(player.page.get_by_role("log").get_by_role("button", name="More")).to_have_count(0)

    await expect(master.card("Sneak")).to_contain_text("Revealed")
    await master.card("Sneak").get_by_role("button", name="More").click()
    await master.press("Take off the stream")
    await master.finish()
    await expect(overlay.locator(".card")).to_have_count(0)
    await expect(audience.card("Sneak")).to_have_count(0)
    await expect(player.card("Sneak")).to_contain_text("Off the stream")

    # A held roll that never airs still spent its link, which the next one follows.
    await gm.ask("cue_overlay", action="pause")
    held = await gm.do("roll", formula="1d20 # Ambush")
    await gm.do("take_off_stream", seq=held["seq"])
    await gm.do("roll", formula="1d20 # Parley")
    await gm.ask("cue_overlay", action="resume")
    await expect(overlay.locator(".card")).to_contain_text(["Parley"])
    await expect(overlay.locator(".card .seal")).to_contain_text("Verified")
    await audience.page.reload()
    await expect(audience.card("Parley")).to_contain_text("Verified")
    for word in ("Sneak", "Ambush", "Listen"):
        await expect(audience.page.get_by_text(word)).to_have_count(0)
