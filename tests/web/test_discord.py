"""The GM connects Discord, and a player turns on the browser's notifications."""

import pytest
from playwright.async_api import expect

from tests.discord.process import server_for
from tests.discord.stand_in import WEBHOOK, Discord
from tests.server.rig import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

ALICE = "200000000000000001"
# Headless Chromium shows no notifications, and each of its pages has the focus.
NOTIFICATIONS = """
    window.shown = [];
    document.hasFocus = () => Boolean(window.looking);
    window.Notification = class {
        static get permission() { return sessionStorage.permission ?? "default"; }
        static async requestPermission() {
            return (sessionStorage.permission = window.answer);
        }
        constructor(title, { body }) { shown.push(body); }
        close() {}
    };
"""


@pytest.fixture(scope="module")
def discord():
    with Discord() as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def server(discord, tmp_path_factory):
    with server_for(discord, tmp_path_factory.mktemp("server")) as running:
        yield running


async def test_the_gm_connects_discord_and_a_player_is_told_what_waits(visit, discord, table, gm):
    host = await visit(table["links"]["gm"], 360)
    box = host.page.get_by_role("region", name="Discord")
    await host.tab("Connect")
    await host.press("Connect Discord")
    await host.submit({"Webhook URL": "my channel"})
    await expect(host.dialog.get_by_role("alert")).to_contain_text("not a Discord webhook")
    await host.finish({"Webhook URL": WEBHOOK, "Public results": False})
    await expect(box).to_contain_text("Posting as Captain Hook")
    await expect(box.get_by_label("Public results")).not_to_be_checked()
    await host.press("Who gets pinged")
    await host.finish({"Player": ALICE})
    await host.press("Post a test")
    await expect(box).to_contain_text("Last post")
    assert "s3cret" not in await host.page.evaluate(
        "document.body.innerHTML + JSON.stringify([localStorage, sessionStorage])"
    )
    assert not await host.overflows()

    player = await visit(table["links"]["player"], script=NOTIFICATIONS)
    waits = player.page.get_by_label("When something waits for me")
    await player.tab("People")
    await player.page.evaluate("window.answer = 'denied'")
    await waits.click()
    await expect(player.page.get_by_role("alert")).to_contain_text("has not allowed")
    await expect(waits).not_to_be_checked()
    await gm.do("call_roll", name="Unasked")
    await expect(player.inbox).to_contain_text("Unasked")
    assert await player.page.evaluate("window.answer = 'granted', shown") == []
    await waits.click()
    await player.page.get_by_label("public results").click()
    await player.page.wait_for_function("() => shown.length === 2")
    await player.page.reload()
    await expect(waits).to_be_checked()
    await gm.do("call_roll", name="Poison", visibility="gm")
    await gm.do("roll", formula="1d6", title="Ambush", visibility="gm")
    await gm.do("roll", formula="1d6", title="Weather")
    await expect(player.card("Weather")).to_be_visible()
    await player.page.evaluate("window.looking = true")
    await gm.do("call_roll", name="Seen")
    await expect(player.inbox).to_contain_text("Seen")
    assert await player.page.evaluate("shown") == ["Something waits for you.", "GM: Weather"]
    await until(lambda: ALICE in discord.pinged)

    discord.outage = 503, None
    await box.get_by_label("Public results").check()
    await host.press("Post a test")
    await expect(box).to_contain_text("Not getting through")
    discord.outage = 404, {"code": 10015}
    await expect(box).to_contain_text("It may have been deleted")
    await host.press("More for Discord")
    await host.press("Disconnect")
    await host.finish()
    await expect(box.get_by_text("Off", exact=True)).to_be_visible()
