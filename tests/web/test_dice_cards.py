"""Cards of plain rolls, in a page that was not there to see them."""

import pytest
from playwright.async_api import expect

from tests.support.server import Server
from vttbridge.dice.fair import CHAIN_LENGTH

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_rolls_stay_verified_after_their_chain_is_spent_or_retired(visit, tmp_path):
    with Server(tmp_path, "--no-rate-limit") as server:
        table = await server.create_table()
        for rolls in (CHAIN_LENGTH + 10, 20, 20):
            async with server.seat(table["tokens"]["gm"]) as gm:
                for _ in range(rolls):
                    await gm.do("roll", formula="1d20")
            server.stop()
            server.start()
        async with server.seat(table["tokens"]["spectator"]) as late:
            page = await late.ask("history", limit=100)
        chains = {event["fair"]["chain"] for event in page["events"] if "fair" in event}
        assert {anchor["chain"] for anchor in page["anchors"]} == chains
        assert len(late.welcome["chains"]["anchors"]) == 2

        ann = await visit(f"{server.url}/#token={table['tokens']['player']}")
        await ann.press("Show older")
        verified = ann.page.get_by_role("log").locator(".verified")
        await expect(verified).to_have_count(sum("fair" in event for event in page["events"]))
        assert "server's word" in await verified.last.get_attribute("title")
        await ann.page.close()
