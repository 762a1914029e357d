"""Games that are data, played by a GM on a laptop and a player on a phone."""

import asyncio
import csv
import re

import pytest
from playwright.async_api import expect

from tests.web.test_games import happened
from vttbridge.systems import SYSTEMS

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def seated(visit, table):
    links = table["links"]
    return await asyncio.gather(
        visit(links["gm"]), visit(links["player"], width=360), visit(links["overlay"])
    )


async def test_plain_coins(server, visit):
    table = await server.create_table("coins", starter_shop=True, trusting=True)
    gm, ann, overlay = await seated(visit, table)
    await gm.press("Add a character")
    await gm.finish({"Name": "Kay", "Gold": 20, "Player": True})
    await expect(ann.score("Kay")).to_have_text("20 gp")

    await gm.tab("Shop")
    await gm.press("Add item")
    await gm.submit({"Name": "Axe", "Cost": "25"})
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("such as 2 gp 5 sp")
    await gm.finish({"Cost": "2 gp 5 sp"})
    await gm.press("More for General store")
    assert "Axe,2 gp 5 sp," in (await gm.download("Export (CSV)")).read_text("utf-8")

    await ann.tab("Shop")
    await ann.press("Buy Axe")
    await expect(ann.dialog.locator(".odds")).to_have_text(
        "Costs 2 gp 5 spKay: Purse20 gp → 17 gp 5 sp"
    )
    await ann.finish()
    await expect(ann.page.locator(".screen")).not_to_contain_text("%")
    await expect(gm.card("Kay buys Axe")).to_contain_text("20 gp → 17 gp 5 sp−2 gp 5 sp")
    await expect(overlay.page.locator(".card")).to_contain_text("20 gp →17 gp 5 sp")
    await expect(overlay.page.locator(".member")).to_have_text("Kay17 gp 5 spPurse")
    assert not await overlay.overflows()

    await gm.tab("Party")
    await gm.press("Give an item")
    await gm.finish({"Name": "Torch", "How many": 5, "Set the price": True, "Cost": "1 sp"})
    await ann.tab("Party")
    await ann.press("More for Torch")
    await ann.press("Sell", ann.page.get_by_role("listitem").filter(has_text="5 × Torch"))
    await ann.finish({"How many": 2})
    await expect(ann.page.get_by_text("3 × Torch")).to_be_visible()
    await ann.press("More for Kay")
    await ann.press("Spend money")
    await ann.finish({"Amount": "7.6 gp"})
    await expect(ann.score("Kay")).to_have_text("10 gp")
    assert not await ann.overflows()

    # Rook joins late, with as much as Kay has.
    await gm.press("Add a character")
    await gm.finish({"Name": "Rook", "Gold": 10})
    await gm.tab("Game")
    await gm.press("Give an award")
    await gm.fill({"Kay": True, "Rook": True, "Purse to add": "3 gp"})
    await expect(gm.dialog.locator("dd")).to_have_text(["10 gp → 11 gp 5 sp"] * 2)
    await gm.finish()
    await gm.tab("Chart")
    await expect(gm.page.locator(".legend b")).to_have_text(
        ["20 gp → 11 gp 5 sp", "10 gp → 11 gp 5 sp"]
    )
    kay, rook = [await line.bounding_box() for line in await gm.page.locator(".series path").all()]
    assert rook["x"] > kay["x"] + kay["width"] / 2
    ends = [await dot.get_attribute("cy") for dot in await gm.page.locator(".series circle").all()]
    assert len(set(ends)) == 2
    ledger = (await gm.download("Export the ledger (CSV)")).read_text("utf-8-sig")
    first = next(csv.DictReader(ledger.splitlines()))
    assert [first[c] for c in ("Score", "After", "After in words")] == [
        "Purse",
        "1750",
        "17 gp 5 sp",
    ]


async def test_a_crew_shares_its_scores(server, visit):
    table = await server.create_table("blades", starter_shop=True)
    gm, ann, overlay = await seated(visit, table)
    await gm.press("Add a character")
    await gm.finish({"Name": "Kay", "Coin": 2, "Player": True})
    await gm.press("Edit the party")
    await gm.finish({"Tier": 2, "At war": True})
    crew = ann.page.get_by_role("region", name="The party")
    await expect(crew.locator(".score")).to_have_text(["2Tier", "0Heat", "0Crew coin", "YesAt war"])
    await expect(crew.get_by_role("button")).to_have_count(0)
    await ann.page.get_by_text("About Blades in the Dark").click()
    await expect(ann.page.get_by_text("John Harper")).to_be_visible()
    assert not await ann.overflows()

    await ann.press("More for Kay")
    await ann.press("Give coin to the crew")
    await ann.finish({"Coin": 2})
    await expect(gm.card("gives coin")).to_contain_text("The party Crew coin0 → 2")
    await expect(overlay.page.locator(".member").first).to_contain_text("2Crew coin")
    assert not await overlay.overflows()
    await gm.press("Edit the party")
    await gm.finish({"Heat": 3})
    await expect(crew.locator(".score b")).to_have_text(["2", "3", "2", "Yes"])
    # Heat has risen as coin did, but more of it is worse.
    for score, gain in ("Crew coin", True), ("Heat", False):
        tag = gm.page.locator(".change", has_text=score).locator(".tag").first
        await expect(tag).to_have_class("tag gain" if gain else "tag loss")
        for part in ".change", ".score":
            shown = overlay.page.locator(part, has_text=score).last
            await expect(shown).to_have_attribute("data-gain", str(gain).lower())

    await ann.tab("Shop")
    await ann.press("Buy A convincing set of papers")
    # Two dice reach quality 2 unless both are 3 or less, and a third halves that chance.
    await expect(ann.dialog.locator("dl").first).to_have_text("Acquired75%Not good enough25%")
    await ann.fill({"A friend or contact helps": True})
    await expect(ann.dialog.locator(".chance")).to_contain_text("88%")
    await ann.finish()
    await gm.tab("Chart")
    await gm.page.get_by_label("Score", exact=True).select_option(label="The party's Crew coin")
    await expect(gm.page.locator(".legend")).to_have_text("The party 0 → 2")
    assert not await gm.overflows()


async def test_a_score_that_is_a_die(server, visit):
    table = await server.create_table("savage-worlds", starter_shop=True)
    gm, ann, overlay = await seated(visit, table)
    await gm.press("Add a character")
    await gm.finish({"Name": "Kay", "Wealth": "d8", "Player": True})
    await expect(ann.score("Kay")).to_have_text("d8")
    await ann.tab("Shop")
    await expect(ann.page.locator(".ware", has_text="revolver")).to_contain_text("may become d6")
    await ann.press("Buy A revolver")
    await expect(ann.dialog).to_contain_text(re.compile(r"Kay: Wealthd6 \(\d+%\), no change"))
    assert not await ann.overflows()
    await ann.press("Close")

    await gm.tab("Shop")
    await gm.press("Buy A good horse")
    await gm.dialog.get_by_text("More options").click()
    await gm.finish({"Dice rolled at the table": "2 3"})
    await ann.press("Buy it and go Broke")
    await expect(gm.card("goes Broke").locator(".change")).to_have_text("Kay Wealthd8 → Broke")
    await expect(overlay.page.locator(".member")).to_have_text("KayBrokeWealth")
    await ann.tab("Chart")
    await expect(ann.page.locator(".legend")).to_have_text("Kay d8 → Broke")


async def test_a_table_with_dice_only_becomes_a_game_under_an_open_form(server, visit):
    table = await server.create_table("dice", starter_shop=True)
    gm, ann, overlay = await seated(visit, table)
    tabs = ann.page.get_by_role("navigation").get_by_role("button")
    await expect(tabs).to_have_text(["Log", "Party", "People"])
    await gm.press("Add a character")
    await gm.finish({"Name": "Kay", "Player": True})
    await gm.press("More for Kay")
    money = re.compile("shop|edit sheet|purchase|award|wealth", re.IGNORECASE)
    await expect(gm.page.locator(".column")).not_to_contain_text(money)
    await gm.tab("Game")
    await expect(gm.page.locator(".column")).not_to_contain_text(money)
    await ann.page.get_by_label("Formula").fill("2d6")
    await ann.press("Roll")
    await expect(overlay.page.locator(".card")).to_be_visible()
    await expect(overlay.page.locator(".bar")).to_have_count(0)
    assert not await ann.overflows()

    # Its fields have names that commands and JavaScript also use.
    names = ("type", "id", "account", "constructor")
    game = {
        **SYSTEMS["dice"].definition,
        "sheet": [{"id": name, "label": f"Its {name}", "public": True} for name in names],
    }
    await gm.tab("Party")
    await gm.press("Add a character")
    await gm.fill({"Name": "Rook"})
    async with server.seat(table["tokens"]["gm"]) as wire:
        await wire.do("edit_game", definition=game)
        await gm.finish({f"Its {name}": n for n, name in enumerate(names, 1)})
        assert (await happened(wire, "add_character"))["title"] == "Rook joins the table"
    rook = gm.page.get_by_role("region", name="Rook")
    await expect(rook.locator(".score b")).to_have_text(["1", "2", "3", "4"])
    await expect(tabs).to_have_text(["Party", "Log", "Chart", "People"])
    await gm.press("Give an item")
    await gm.finish({"Name": "Rope"})
