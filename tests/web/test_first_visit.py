"""What a first visit waits for. benchmarks/first_visit.py times it."""

import json

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

PAGE_BYTES, SOCKET_BYTES = 120_000, 42_000
"""On a slow phone, each further 20,000 take a tenth of a second."""

RECORD = """
window.sockets = [];
window.frameLog = [];
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    sockets.push(document.body ? "late" : "early");
    this.addEventListener("message", ({ data }) => frameLog.push(data));
  }
  send(data) {
    frameLog.push(data);
    // Only the few newest events are answered.
    if (!(JSON.parse(data).limit > 8)) super.send(data);
  }
};
"""


async def test_a_player_waits_for_one_file_and_one_socket(server, visit, table, gm):
    await gm.do("roll", formula="1d20 # earlier")
    ann = await visit(table["links"]["player"], width=360, script=RECORD)
    await ann.tab("Log")
    await expect(ann.card("earlier")).to_be_visible()

    page, *others = await ann.page.evaluate(
        """["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
            .map((entry) => entry.toJSON())"""
    )
    assert page["encodedBodySize"] < PAGE_BYTES
    assert {other["name"] for other in others} <= {f"{server.url}/web/icon.svg"}
    assert await ann.page.evaluate("sockets") == ["early"]
    frames = await ann.page.evaluate("frameLog")
    kinds = [json.loads(frame)["type"] for frame in frames]
    assert kinds[:3] == ["hello", "describe_system", "welcome"]
    assert sum(map(len, frames)) < SOCKET_BYTES


async def test_a_browser_that_cannot_unzip_gets_the_plain_schema(visit, table):
    ann = await visit(table["links"]["player"], script="delete window.DecompressionStream")
    await expect(ann.page.get_by_label("Formula")).to_be_visible()


async def test_the_editor_loads_once_the_network_is_back(server, visit):
    table = await server.create_table("coins")
    gm = await visit(table["links"]["gm"], service_workers="block")
    await gm.page.route("**/editor/*", lambda route: route.abort())
    await gm.tab("Game")
    await gm.press("Edit the game")
    await expect(gm.page.get_by_text("The editor could not be loaded")).to_be_visible()
    await gm.press("Back")
    await gm.press("Edit the game")
    await expect(gm.page.get_by_role("alert")).to_contain_text("The editor could not be loaded")
    await gm.page.unroute("**/editor/*")
    await gm.press("Try again")
    await expect(gm.page.get_by_text("Try a purchase")).to_be_visible()
