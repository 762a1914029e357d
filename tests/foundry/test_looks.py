"""A character's look in Foundry's chat, which every browser can read."""

import pytest
from playwright.async_api import expect

from tests.foundry.group import card
from tests.server.rig import add_character, upload
from tests.support.pictures import plain

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_card_shows_the_look_and_its_message_holds_no_picture(gather, tmp_path):
    group = await gather()
    gm = await group.open("gm")
    kay = await add_character(group.wire)
    before = await group.roll(character=kay)
    assert (await group.posted(before))["rolls"][0]["options"] == {}

    await upload(group.wire, plain())
    look = {"colour": "#ffee00", "dice": "metal", "portrait": "uploaded"}
    await group.wire.do("set_look", character=kay, **look)
    event = await group.roll(character=kay)
    dice = (await group.posted(event))["rolls"][0]["options"]["appearance"]
    assert (dice["background"], dice["foreground"]) == ("#ffee00", "#000000")
    assert dice["material"] == "metal"
    await expect(card(gm, event).locator(".vttbridge-title img")).to_be_visible()
    die = card(gm, event).locator(".vttbridge-die")
    await expect(die).to_have_css("background-color", "rgb(255, 238, 0)")
    assert group.world.creations == [before["id"], event["id"]]
    assert "image/" not in group.shared
    await gm.screenshot(path=tmp_path / "chat.png")
