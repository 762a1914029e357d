"""The GM's house rules, and the screens of the games that are written in Python."""

import pytest
from playwright.async_api import expect

from tests.support.server import Server
from tests.web.test_editing import after
from tests.web.test_games import happened

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOSSES = """Purchase DC Wealth Decrease
15 or higher 1 point
9+ points higher 1d6 + 2 points
1-8 points higher 2 points"""


async def test_a_table_is_pasted_mended_at_its_row_and_restored(server, visit):
    table = await server.create_table("d20-modern")
    gm = await visit(table["links"]["gm"], width=360)
    await gm.tab("Game")
    await gm.press("House rules")
    losses, cash = (
        gm.dialog.locator("details", has_text=name) for name in ("Wealth lost and", "Cash by")
    )
    await losses.locator("summary").click()
    await gm.paste(losses.locator("input").first, LOSSES)
    await expect(losses.get_by_role("status")).to_contain_text("“15 or higher 1 point”")

    # A row added at the end belongs at the top, and then the one after it is too low.
    await cash.locator("summary").click()
    await gm.press("Add a row", cash)
    await gm.fill({"Purchase DC, row 16": 1, "Dollars, row 16": "$6"})
    await cash.locator("summary").click()
    await gm.submit()
    mistake = gm.dialog.get_by_role("alert")
    await expect(mistake).to_have_text("This must be more than the 6 in the row above.")
    await expect(mistake).to_be_in_viewport()
    await expect(cash.locator("[aria-invalid]")).to_have_accessible_name("Dollars, row 2")
    assert not await gm.overflows()

    await gm.page.keyboard.press("Escape")
    await gm.press("Restore the default", cash)
    async with server.seat(table["tokens"]["gm"]) as wire:
        await gm.finish()
        rules = after(await happened(wire, "configure"), "campaign")["rules"]
        assert [list(row.values()) for row in rules["gaps"]] == [[1, 0, 2], [9, 1, 2]]
        assert rules["cash"][0] == {"dc": 2, "dollars": 5}

        await wire.do("add_character", name="Kay", sheet={"wealth": 5})
        await gm.tab("Party")
        await gm.press("More for Kay")
        await expect(gm.page.get_by_role("button", name="Apply for a licence")).to_be_visible()
        await expect(gm.page.get_by_role("button", name="cred stick")).to_have_count(0)
        await gm.press("Give an item")
        await expect(gm.dialog.get_by_label("Special kind").locator("option")).to_have_text(
            ["Ordinary goods", "Licence"]
        )
        await gm.press("Close")

        await gm.tab("Game")
        await gm.press("House rules")
        await gm.press("Restore the default rules")
        await gm.finish()
        assert len(after(await happened(wire, "configure"), "campaign")["rules"]["gaps"]) == 3


async def test_alternity_on_a_phone(server, visit):
    table = await server.create_table("alternity")
    async with server.seat(table["tokens"]["gm"]) as wire:
        sheet = {"wealth": 6, "big_purchases": [{"hour": 0}, {"hour": 0}, {"hour": 30}]}
        await wire.do("add_character", name="Kay", sheet=sheet)
    gm = await visit(table["links"]["gm"], width=360)
    await expect(gm.page.locator("dd")).to_have_text("Day 1, 00:00 (× 2); Day 2, 06:00")
    await gm.press("More for Kay")
    await gm.press("Pocket cash")
    await gm.finish()
    await expect(gm.page.locator(".notice")).to_contain_text("1,500 in relative cost")


async def test_the_header_counts_the_season_under_way(server, visit):
    gm = await visit((await server.create_table("potestas"))["links"]["gm"])
    await expect(gm.page.locator(".bar")).to_contain_text("Season 1")
    await gm.tab("Game")
    await gm.press("End the season")
    await gm.finish()
    await expect(gm.page.locator(".bar")).to_contain_text("Season 2")
    await expect(gm.card("Season 1 ends")).to_be_visible()


@pytest.fixture
def unvisited(tmp_path):
    """A server whose host link is still unused."""
    with Server(tmp_path) as server:
        yield server


async def test_a_new_tables_mistake_is_shown_at_its_row(unvisited, visit):
    host = await visit(unvisited.host_link)
    await host.press("New table")
    await host.dialog.get_by_role("radio", name="Alternity").check()
    await host.dialog.get_by_text("House rules and tables").click()
    await host.dialog.get_by_text("Wealth amounts").click()
    await host.submit({"Name": "The Verge", "Amount, row 9": "$1"})
    mistake = host.dialog.locator(".mistake")
    await expect(mistake).to_have_text("Wealth 8 cannot have less than Wealth 7.")
    await host.finish({"Amount, row 9": "$5,000"})
