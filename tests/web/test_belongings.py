"""An evening's loot, from the GM's paste to the players' packs."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


def row(visitor, region, text):
    within = visitor.page.get_by_role("region", name=region, exact=True)
    return within.locator(".belonging", has_text=text)


async def test_loot_is_pasted_taken_used_and_sold(server, visit):
    table = await server.create_table("stardrive")
    tokens = table["tokens"]
    async with server.seat(tokens["gm"]) as host, server.seat(tokens["player"]) as player:
        owners = [player.welcome["seat"]["id"]]
        kay = await host.do("add_character", name="Kay", sheet={"wealth": 12}, owners=owners)
        await host.do("add_character", name="Lee", sheet={"wealth": 2})
        for balance in (3, 9):
            stick = {"name": "Cred stick", "detail": {"type": "stick"}, "balance": balance}
            await host.do("give_item", holder=kay["character"], **stick)
        wares = [
            {"name": "Flare", "price": {"dc": 4}, "weight": {"amount": 0.5, "unit": "lb"}},
            {"name": "Pistol", "price": {"dc": 12, "restriction": "licensed"}},
        ]
        shop = await host.do("add_shop", name="Docks")
        await host.do("stock_shop", shop=shop["created"], wares=wares)
    gm, ann = await visit(table["links"]["gm"]), await visit(table["links"]["player"], width=360)
    await expect(row(ann, "Kay", "Cred stick")).to_have_count(2)

    await gm.press("Give loot", gm.page.get_by_role("region", name="Party property"))
    await gm.dialog.get_by_role("textbox").fill("5 flares\nRug (DC 16)\nKey (2)")
    await gm.dialog.get_by_label("Or pick from a shop").fill("flare")
    await gm.press("+ Flare DC 4")
    await expect(gm.dialog.locator("[type=submit]")).to_have_text("Give 4 items")
    await gm.finish()

    await expect(ann.page.locator(".notice")).to_contain_text("5 × Flare, Rug, 2 × Key")
    await ann.press("Take one", row(ann, "Loot", "6 × Flare"))
    await ann.press("Take all", row(ann, "Loot", "5 × Flare"))
    await ann.press("Use one", row(ann, "Kay", "6 × Flare"))
    await expect(row(ann, "Kay", "5 × Flare")).to_contain_text("2.5 lb")
    await ann.press("More for Flare")
    await ann.press("Write a note")
    await ann.finish({"Note": "For the tunnels"})
    await expect(row(gm, "Kay", "Flare")).to_contain_text("For the tunnels")
    assert not await ann.overflows()

    await ann.press("Sell and share")
    await ann.finish({"Lee": True})
    await expect(gm.inbox).to_contain_text("The lot would fetch $275, for Kay, Lee.")
    await gm.press("Approve")
    # A share of $137.50 is a sale of 10: a point for Lee at +2, and none for Kay at +12.
    await expect(gm.score("Lee")).to_have_text("3")
    await expect(row(ann, "Loot", "")).to_have_count(1)

    await ann.tab("Shop")
    await ann.press("Buy Pistol")
    sticks = ann.dialog.get_by_label("Pay with a cred stick").get_by_role("option")
    await expect(sticks).to_have_text(["None", "Cred stick (+3)", "Cred stick (+9)"])
    await ann.fill({"How many": 2})
    await ann.press("Apply for a licence")
    await ann.submit()
    await expect(ann.dialog).to_contain_text("2 at $200 come to $400, which is DC 15")

    await gm.tab("Game")
    await gm.press("Give an award")
    await gm.press("Give it as cash instead")
    await gm.finish({"Lee": True, "Dollars": "$200"})
    await expect(gm.card("An award")).to_contain_text("Lee: +1 Wealth")
