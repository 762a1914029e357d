"""The overlay's builder, with sources open as OBS would have them."""

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.support.proxy import Proxy

pytestmark = pytest.mark.asyncio(loop_scope="module")

# What obs-browser runs in the page for a source's Custom CSS.
CUSTOM_CSS = """() => {
    const style = document.createElement("style");
    style.appendChild(document.createTextNode("body { margin-left: 7px; }"));
    document.querySelector("head").appendChild(style);
}"""


async def test_obs_can_add_its_custom_css_to_the_overlay_alone(browser, server, table):
    async with await browser.new_page() as page:
        for link, margin in ((table["links"]["overlay"], "7px"), (server.url, "0px")):
            await page.goto(link)
            await page.evaluate(CUSTOM_CSS)
            assert await page.evaluate("getComputedStyle(document.body).marginLeft") == margin


async def test_a_change_shows_in_obs_at_once_and_the_builder_says_what_is_open(visit, table, gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    host = await visit(table["links"]["gm"])
    await host.page.set_viewport_size({"width": 1280, "height": 720})
    await host.tab("Connect")
    builder = host.page.get_by_role("region", name="Stream overlay")
    preview = host.page.frame_locator("iframe").locator(".overlay")
    theme, delay = builder.get_by_label("Theme"), builder.get_by_label("Delay")
    await expect(preview).to_be_visible()
    for part in (builder.locator(".overlay-preview"), theme, delay, builder.locator("summary")):
        await expect(part).to_be_in_viewport(ratio=1)
    await host.press("Send a test card")
    await expect(builder).to_contain_text("reached nobody")

    get_link = builder.get_by_role("button", name="Get the link for OBS")
    await get_link.evaluate("button => { button.click(); button.click(); }")
    link = await host.reveal("Overlay link", builder)
    assert [event["type"] for event in (await gm.ask("history"))["events"]].count("reissue") == 1
    obs = (await visit(link)).page
    old = (await visit(f"{link}&theme=light&duration=long&motion=1")).page
    await expect(builder).to_contain_text("2 sources connected")
    await expect(builder).to_contain_text("link fixes this: Light")
    await expect(builder).to_contain_text("“long”, which cannot be read")
    await expect(old.locator(".overlay")).to_have_attribute("data-motion", "true")
    await expect(obs.locator(".overlay")).to_have_attribute("data-motion", "false")
    await host.press("Send a test card")
    await expect(builder).to_contain_text("reached 2 sources")

    steps = await host.page.evaluate("history.length")
    await theme.select_option("Neon")
    await builder.get_by_label("Party Wealth bar").select_option("Top")
    for shown in (preview, obs.locator(".overlay"), old.locator(".overlay")):
        await expect(shown).to_have_attribute("data-bar", "top")
    await expect(obs.locator(".overlay")).to_have_attribute("data-theme", "neon")
    await expect(old.locator(".overlay")).to_have_attribute("data-theme", "light")
    assert await host.page.evaluate("history.length") == steps
    assert await serious_axe_findings(host.page) == []
    await old.close()
    await expect(builder.get_by_text("Connected", exact=True)).to_be_visible()
    await expect(builder).not_to_contain_text("link fixes")

    for typed, said in (("1:30", "1 min 30 s"), ("soon", "soon"), ("1", "1")):
        await delay.fill(typed)
        await delay.press("Enter")
        await expect(delay).to_have_value(said)
        if typed == said:
            await expect(builder.get_by_role("alert")).to_contain_text("still 1 min 30 s")
    await expect(builder.get_by_role("button", name="Change to 1 s")).to_be_visible()

    await host.press("More for Overlay")
    await host.press("Add an overlay")
    await host.finish({"Name": "Battle"})
    await expect(builder).to_contain_text("Not connected")
    await theme.select_option("Parchment")
    await expect(preview).to_have_attribute("data-theme", "parchment")
    await host.page.reload()
    await expect(theme).to_have_value("parchment")
    await expect(delay).to_have_value("1 min 30 s")

    # Nothing is shown until the stored delay is known, and many changes leave the log as it was.
    await gm.do("award", to=[kay], amount=3, reason="Salvage")
    seat = next(e["id"] for e in gm.welcome["entities"] if e.get("overlay"))
    for step in range(60):
        await gm.do("set_overlay", seat=seat, options={"sound": step})
    await obs.reload()
    await expect(obs.locator(".overlay")).to_have_attribute("data-theme", "neon")
    await expect(obs.locator(".score strong")).to_have_count(0)
    await host.page.reload()
    await expect(host.page.get_by_role("log").get_by_role("article").first).to_contain_text(
        "Salvage"
    )


async def test_a_slider_that_was_put_back_follows_another_gms_change(visit, table, gm):
    host = await visit(table["links"]["gm"])
    await host.tab("Connect")
    sound, mouse = host.page.get_by_label("Sound"), host.page.mouse
    box = await sound.bounding_box()
    await mouse.move(box["x"] + 2, box["y"] + box["height"] / 2)
    await mouse.down()
    await mouse.move(box["x"] + box["width"], box["y"])
    await expect(sound).to_have_value("100")
    await mouse.move(box["x"], box["y"])
    await mouse.up()
    await expect(sound).to_have_value("0")
    seat = next(e["id"] for e in gm.welcome["entities"] if e.get("overlay"))
    await gm.do("set_overlay", seat=seat, options={"sound": 50})
    await expect(sound).to_have_value("50")


async def test_with_no_network_nobody_is_here_and_a_preview_appears_once_it_is_back(
    visit, server, table
):
    async with Proxy(server.port) as network:
        host = await visit(table["links"]["gm"].replace(server.url, network.url))
        await host.tab("People")
        own = host.page.get_by_role("listitem").filter(has_text="You").locator(".help")
        await expect(own).to_have_text("GM · here now")
        network.down = True
        network.cut()
        await expect(host.page.get_by_text("Cannot reach the server")).to_be_visible()
        await expect(own).to_have_text("GM")
        async with host.page.expect_event("requestfailed", lambda sent: "/overlay" in sent.url):
            await host.tab("Connect")
        network.down = False
        await expect(host.page.frame_locator("iframe").locator(".card").first).to_be_visible()


async def test_the_audience_browses_the_shop_as_it_was_at_a_pause(visit, server, gm):
    shop = (await gm.do("add_shop", name="Guns", open=True))["created"]
    await gm.do("stock_shop", shop=shop, wares=[{"name": "Zip gun", "price": {"dc": 4}}])
    token = (await gm.ask("invite", name="Audience", seat_role="spectator"))["token"]
    await gm.ask("cue_overlay", action="pause")
    await gm.do("stock_shop", shop=shop, wares=[{"name": "Zap gun", "price": {"dc": 9}}])
    audience = await visit(f"{server.url}/#token={token}", width=360)
    await audience.tab("Shop")
    await audience.page.get_by_role("searchbox").fill("p gun")
    wares = audience.page.locator(".ware .strong")
    await expect(wares).to_have_text(["Zip gun"])
    await expect(audience.page.get_by_text("takes a character")).to_have_count(0)
    await gm.ask("cue_overlay", action="resume")
    await expect(wares).to_have_text(["Zap gun", "Zip gun"])
