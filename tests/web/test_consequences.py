"""Forms and requests say what will happen, and then only what did."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.examples import example_of
from tests.support.server import Server
from tests.web.test_shopping import ids

__all__ = ["ids"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_request_that_has_grown_is_put_to_the_gm_again(server, visit, table, gm, ids):
    kay = ids["Kay"]
    await gm.do("edit_sheet", character=kay, sheet={"wealth": 20})
    skiff = (await gm.do("give_item", holder=kay, name="Skiff", price={"dc": 20}))["created"]
    async with server.seat(table["tokens"]["player"]) as player:
        await player.do("sell", character=kay, item=skiff)
    await gm.do("edit_sheet", character=kay, sheet={"wealth": 0})
    page = await visit(table["links"]["gm"], width=360)
    await page.press("Approve")
    await expect(page.inbox.get_by_role("alert")).to_contain_text("changed while it waited")
    await expect(page.inbox).to_contain_text("2d6+1")
    await expect(page.score("Kay")).to_have_text("0")
    await page.press("Approve")
    await expect(page.inbox).to_have_count(0)
    await expect(page.score("Kay")).not_to_have_text("0")


async def test_arrears_are_paid_at_once(visit, table, gm, ids):
    loan = {"type": "loan", "principal": 100, "years": 5, "due": 4}
    await gm.do("give_item", holder=ids["Kay"], name="Debt", detail=loan)
    ann = await visit(table["links"]["player"])
    await ann.press("Pay all that is due")
    # Four of twenty payments on $100.
    await expect(ann.dialog).to_contain_text("$20 is DC 4")
    await ann.finish()
    row = ann.page.locator(".belonging")
    await expect(row.get_by_role("button").first).to_have_text("Make a payment")
    await expect(row).not_to_contain_text("due now")


async def test_starting_an_adventure_shows_who_will_lose_points(server, visit):
    table = await server.create_table("solar-blades")
    crew = {"Ada": 9, "Bex": 9, "Cy": 9, "Dov": 9, "Eli": 9, "Fen": 1, "Gus": 0}
    async with server.seat(table["tokens"]["gm"]) as gm:
        owners = [(await gm.ask("invite", name="Ann"))["seat"]]
        for name, points in crew.items():
            sheet = {"credits": 3, "credit_points": points}
            await gm.do("add_character", name=name, sheet=sheet, owners=owners)
        await gm.do("add_character", name="Shopkeeper", sheet={"credits": 3, "credit_points": 9})
    page = await visit(table["links"]["gm"])
    await page.tab("Game")
    await page.press("Start an adventure")
    await page.fill({"Bex": True})
    losers = ["Ada", "Cy", "Dov", "Eli", "Fen"]
    await expect(page.dialog.locator("dt")).to_have_text([f"{n}: Credit Points" for n in losers])
    await expect(page.dialog.locator("dd").first).to_contain_text("−6 to −1")
    await expect(page.dialog.locator("dd").last).to_have_text("−1")


async def test_assets_that_will_lapse_are_named(server, visit):
    table = await server.create_table("virgin-expanse")
    scene = example_of("virgin-expanse")
    async with server.seat(table["tokens"]["gm"]) as gm:
        for name, asset in ("Orsk", "Guards"), ("Vane", "Miners"):
            holder = (await gm.do("add_character", name=name, sheet=scene.sheet))["character"]
            await gm.do("give_item", holder=holder, name=asset, price=scene.price)
        await gm.do("run_upkeep", ruling={"faces": [18, 18]})
    page = await visit(table["links"]["gm"])
    await page.press("Dismiss")
    await expect(page.dialog).to_contain_text("Guards lapses if you dismiss this")
    await page.finish()
    await expect(page.page.locator(".belonging", has_text="Guards")).to_contain_text("apsed")

    await page.tab("Game")
    await page.press("Start a new cycle")
    await expect(page.dialog.get_by_role("alert").locator("p")).to_have_text(["Miners lapses."])
    await page.finish()
    await expect(page.card("begins")).to_contain_text("Miners lapses.")


async def test_the_gm_can_give_a_lesser_item_after_another_purchase(server, visit):
    table = await server.create_table("alternity")
    scene = example_of("alternity")
    async with server.seat(table["tokens"]["gm"]) as gm:
        kay = (await gm.do("add_character", name="Kay", sheet=scene.sheet))["character"]

        async def buy(name, face):
            goods = {"name": name, "price": scene.price}
            await gm.do("buy", character=kay, item=goods, ruling={"faces": [face]})

        await buy("Rifle", 19)
        page = await visit(table["links"]["gm"])
        await page.press("Give a lesser item")
        await page.fill({"Lesser item": "Pistol"})
        await buy("Rope", 2)
    await expect(page.page.get_by_role("log", include_hidden=True)).to_contain_text("Rope")
    await page.finish({"Relative cost": 300})
    await expect(page.card("settles for less than Rifle")).to_contain_text("Gets Pistol")


async def test_a_restart_leaves_no_card_or_notice(visit, tmp_path):
    with Server(tmp_path) as server:
        table = await server.create_table()
        gm = await visit(table["links"]["gm"], width=360)
        await expect(gm.page.get_by_text("Live")).to_be_visible()
        server.kill()
        await expect(gm.page.get_by_text("Reconnecting…")).to_be_visible()
        await asyncio.to_thread(server.start)
        await expect(gm.page.get_by_text("Live")).to_be_visible()
        assert await gm.page.locator(".notice").count() == 0
        await gm.tab("Log")
        await gm.press("Roll")
        await expect(gm.card("rolls").locator(".verified")).to_be_visible()
        async with server.seat(table["tokens"]["gm"]) as wire:
            kinds = [event["type"] for event in (await wire.ask("history"))["events"]]
        assert "new_dice" in kinds
        await expect(gm.page.get_by_role("article")).to_have_count(
            len(kinds) - kinds.count("new_dice")
        )
