"""Chat commands and the macro API."""

import pytest
from playwright.async_api import expect

from tests.foundry.group import API, notice, say, seat_of, select

pytestmark = pytest.mark.asyncio(loop_scope="module")

MODES = {
    13: (
        "rollMode",
        {"publicroll": "public", "gmroll": "gm", "blindroll": "blind", "selfroll": "gm"},
    ),
    14: ("messageMode", {"ic": "public", "gm": "gm", "blind": "blind", "self": "gm"}),
}


async def rolled(page, text):
    """Type a command, and return the event that its sender's hook gets."""
    await page.evaluate(
        """() => { globalThis.next = new Promise(resolve => Hooks.on(
            "vttbridge.event", event => event.type === "roll" && resolve(event))); }"""
    )
    assert await say(page, text) == "module"
    return await page.evaluate("next")


def visibility(event):
    if not event.get("rolls"):
        return "blind"
    return "gm" if event["rolls"][0].get("secret") else "public"


@pytest.mark.parametrize("generation", MODES)
async def test_chat_commands(gather, generation):
    group = await gather(generation)
    group.world.add("Actor.ann", "Kay", owners=["ann"], system={"dex": {"mod": -2}})
    await group.open("gm")
    ann = await group.open("ann")
    key, modes = MODES[generation]

    async def choose(mode):
        await ann.evaluate("([key, mode]) => game.settings.set('core', key, mode)", [key, mode])

    event = await rolled(ann, "/vb\u00a02d6r<3 + @dex.mod # Tom & Jerry")
    assert (event["rolls"][0]["formula"], event["title"]) == ("2d6r<3-2", "Tom & Jerry")
    event = await rolled(ann, "/vb 3#1d20+@dex.mod # @home")
    assert ([r["formula"] for r in event["rolls"]], event["title"]) == (["1d20-2"] * 3, "@home")
    card = ann.locator(".vttbridge-card", has_text="@home")
    await expect(card.locator(".vttbridge-total")).to_have_count(3)
    await say(ann, "/vb 1d20+@luck")
    await expect(notice(ann, "position 6")).to_be_visible()

    await choose("invented")
    await say(ann, "/vb 1d20")
    await expect(notice(ann, "Nothing was rolled")).to_be_visible()
    for mode, seen in modes.items():
        await choose(mode)
        assert visibility(await rolled(ann, "/vb 1d20")) == seen

    assert await say(ann, "/r 1d20") == "core"
    group.world.set("serverRolls", True)
    await ann.wait_for_function("game.settings.get('vttbridge', 'serverRolls')")
    for word, seen in {"r": "gm", "pr": "public", "gmr": "gm", "br": "blind"}.items():
        assert visibility(await rolled(ann, f"/{word} 1d20+@dex.mod")) == seen
    assert await say(ann, "/reply 1d20") == "core"

    await say(ann, "/vb")
    await expect(ann.get_by_role("status").filter(has_text="Live")).to_be_visible()


async def test_the_windows_secret_roll_outlasts_a_reload(gather):
    group = await gather()
    gm = await group.open("gm")

    async def open_the_log():
        await say(gm, "/vb")
        await gm.get_by_role("button", name="Log", exact=True).click()

    await open_the_log()
    await gm.get_by_label("Who sees the roll").select_option(label="GM only")
    await gm.reload()
    await gm.wait_for_function("globalThis.simulated?.ready")
    await open_the_log()
    await gm.get_by_role("button", name="Roll", exact=True).click()
    await expect(gm.get_by_role("log").locator(".roll")).to_contain_text("Secret")


async def test_version_14s_registry_rolls_too(gather):
    group = await gather(14)
    gm = await group.open("gm")
    await gm.evaluate("Hooks.call = () => true")
    assert (await rolled(gm, "/vb 2d6r<3"))["rolls"][0]["formula"] == "2d6r<3"


async def test_a_macro_buys_for_the_selected_token(gather):
    group = await gather()
    group.world.add("Actor.kay", "Kay", owners=["ann"], system={})
    await group.open("gm")
    ann = await group.open("ann")
    owners = [(await seat_of(ann))["id"]]
    kay = await group.wire.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners)
    group.world.set("links", {kay["character"]: "Actor.kay"})
    shop = (await group.wire.do("add_shop", name="Docks"))["created"]
    wares = [{"name": name, "price": {"dc": 13}} for name in ("Harpoon", "Harpoon line")]
    await group.wire.do("stock_shop", shop=shop, wares=wares)
    buy = f"{API}.buy({{shop: 'docks', ware: 'Harpoon', options: {{take: 10}}}})"

    assert await ann.evaluate(f"{buy}.catch(error => error.code)") == "no_character"
    await select(ann, "Actor.kay")
    event = await ann.evaluate(buy)
    assert (event["success"], event["changes"][0]["after"]) == (True, 8)
    message = await group.posted(event)
    assert message["speaker"] == {"alias": "Kay", "actor": "kay"}
    assert "Wealth 9 → 8" in message["content"]
