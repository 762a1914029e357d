"""A game night on a phone: the cart, help, coming back, the recap and the ledger."""

import csv

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")
PHONE = {"width": 360, "height": 640}
PRICES = {"Rope": 4, "Rifle": 13, "Scanner": 15, "Lamp": 5, "Flare": 6}


def player_of(gm):
    return next(e["id"] for e in gm.welcome["entities"] if e.get("role") == "player")


async def stock(gm, wares):
    shop = (await gm.do("add_shop", name="Armoury"))["created"]
    await gm.do("stock_shop", shop=shop, wares=wares)
    return shop, {w["name"]: w["id"] for w in (await gm.ask("browse_shop", shop=shop))["wares"]}


async def on_a_phone(visit, link):
    visitor = await visit(link, width=360)
    await visitor.page.set_viewport_size(PHONE)
    return visitor


async def test_a_night_from_the_cart_to_the_recap_and_the_ledger(server, visit, table, gm):
    owners = [player_of(gm)]
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners))["created"]
    wares = [{"name": name, "price": {"dc": dc}} for name, dc in PRICES.items()]
    wares.append({"name": "Tank", "price": {"dc": 12, "restriction": "military"}})
    shop, ids = await stock(gm, wares)
    host = await visit(table["links"]["gm"], permissions=["clipboard-read", "clipboard-write"])
    await host.tab("Game")
    await host.press("Start a game night")
    await host.finish()

    ann = await on_a_phone(visit, table["links"]["player"])
    await ann.tab("Shop")
    for name in ("Rifle", "Rope", "Rope", "Tank", "Lamp", "Flare"):
        await ann.press(f"Add {name} to the cart")
    await ann.page.reload()
    bar = ann.page.get_by_role("region", name="Cart")
    await expect(bar).to_contain_text("gets about 5 of 6Likely cost: 1 Wealth")

    # Every ware gets a new id, the lamp goes, and the flare costs more.
    wares = [ware for ware in wares if ware["name"] != "Lamp"]
    wares[3]["price"] = {"dc": 7}
    for ware in ids.values():
        await gm.do("remove_ware", ware=ware)
    await gm.do("stock_shop", shop=shop, wares=wares)
    await expect(bar).to_contain_text("2 items changed in the shop")
    await ann.press("Review the cart")
    lines = ann.dialog.get_by_role("listitem")
    # d20 + 9 reaches 13 on 17 faces, and all that is under DC 10 is free.
    await expect(lines.filter(has_text="Rifle")).to_contain_text("Costs 1 Wealth85%")
    await expect(lines.filter(has_text="Rope")).to_contain_text("2 × Rope")
    await expect(lines.filter(has_text="Lamp")).to_contain_text("no longer on sale")
    await expect(lines.filter(has_text="Tank")).to_contain_text("Will be skipped Lawful dealers")
    await expect(lines.filter(has_text="Flare")).to_contain_text("Was DC 6")
    await expect(ann.dialog).to_contain_text("Chance of getting everything0%")
    await expect(ann.dialog).not_to_contain_text("Bought")
    await ann.press("Accept the new prices")
    await ann.press("Take Lamp out of the cart")
    await ann.fill({"Take 10 or 20": "10"})
    await expect(ann.dialog).to_contain_text("You would get 4 of 5")
    await ann.finish()
    await expect(bar).to_contain_text("Cart (1)")

    await ann.press("Ask for something else")
    await ann.finish({"Name": "Yacht"})
    await ann.page.close()
    await host.press("Decline")
    await host.finish({"Reason": "Not on this moon"})
    await gm.do("give_item", holder=kay, name="+1 sword", price={"dc": 20})
    await gm.do("award", to=[kay], amount=2, reason="Bounty")
    await gm.do("buy", character=kay, item={"name": "Poison", "price": {"dc": 3}}, secret=True)

    elsewhere = await on_a_phone(visit, table["links"]["player"])
    away = elsewhere.page.get_by_text("While you were away:").locator("..")
    await expect(away).to_contain_text("4 events, with 1 request turned down")
    await elsewhere.press("Catch up")
    await expect(elsewhere.dialog).to_contain_text("Not on this moon")
    await elsewhere.finish()
    await expect(away).to_have_count(0)
    # A socket's requests are answered in order, so the shelf comes after the mark has moved.
    await elsewhere.tab("Shop")
    await expect(elsewhere.page.locator(".ware", has_text="Scanner")).to_be_visible()
    async with server.seat(table["tokens"]["player"]) as third:
        assert (await third.ask("last_seen"))["seq"] == third.welcome["head"]

    await host.press("End the night")
    await expect(host.dialog).to_contain_text("Kay: 2 × Rope (DC 4)")
    await host.press("Copy as text")
    await expect(host.dialog).to_contain_text("Copied")
    recap = await host.page.evaluate("navigator.clipboard.readText()")
    assert "Net Wealth\n- Kay: Wealth 9 → 10 (+1)" in recap
    assert "Poison" not in recap
    await host.press("Close")
    await host.page.get_by_text("Past nights").click()
    await host.press("Recap of Game night 1")
    await expect(host.dialog.locator("pre")).to_have_text(recap)
    await host.press("Close")

    await host.tab("Chart")
    ledger = (await host.download("Export the ledger (CSV)")).read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(ledger.splitlines()))
    assert {row["Whose"] for row in rows} == {"Kay"}
    assert sorted((r["Item"].strip(), r["Price"], r["Result"]) for r in rows if r["Item"]) == [
        ("+1 sword", "DC 20", "Received"),
        ("Flare", "DC 7", "Bought"),
        ("Poison", "DC 3", "Bought"),
        ("Rifle", "DC 13", "Bought"),
        ("Rope", "DC 4", "Bought"),
        ("Tank", "DC 12, military", "Not bought"),
    ]
    assert "'+" not in ledger


async def test_a_declined_request_for_help_comes_back_and_leaves_the_shelf_in_view(
    visit, table, gm
):
    host = await visit(table["links"]["gm"])
    bob = await on_a_phone(visit, await host.invite("Bob"))
    invited = (await gm.ask("history", search="Bob"))["events"][0]["created"]
    for name, owner in ("Kay", player_of(gm)), ("Lee", invited):
        await gm.do("add_character", name=name, sheet={"wealth": 9}, owners=[owner])
    await stock(gm, [{"name": name, "price": {"dc": dc}} for name, dc in PRICES.items()])
    ann = await on_a_phone(visit, table["links"]["player"])
    await ann.tab("Shop")
    await ann.press("Add Rope to the cart")
    for name in ("Rifle", "Scanner"):
        await ann.press(f"Buy {name}")
        await ann.finish({"Lee": True})
    await expect(bob.inbox).to_contain_text("Rifle: DC 13.")
    await expect(bob.inbox).to_contain_text("costs you 1 Wealth")
    await bob.press("Decline")
    await expect(bob.inbox).not_to_contain_text("Rifle")
    await bob.press("Decline")

    await expect(ann.inbox).to_contain_text("Waiting for you (2)")
    await expect(ann.page.locator(".notice")).to_contain_text("Lee will not help")
    assert (await ann.page.locator(".column > .screen").bounding_box())["height"] > 170
    assert not await ann.overflows()
    await ann.press("See the odds")
    await expect(ann.dialog).to_contain_text("85%")
    await ann.finish({"Take 10 or 20": "10"})
    await expect(ann.inbox).to_contain_text("Waiting for you (1)")
    await expect(host.card("Kay buys Rifle")).to_be_visible()


async def test_odds_that_are_out_of_reach_are_no_error(server, visit):
    pool = {"id": "pool", "label": "Pool", "read": "highest", "keep": 10}
    game = {
        "format": 1,
        "name": "Pools",
        "price": [{"id": "need", "label": "Need"}],
        "shop": [{"name": "Ship", "price": {"need": 5}}],
        "buy": {
            "rolls": [{**pool, "dice": [{"count": 30, "sides": 100}]}],
            "outcomes": [
                {"label": "Yours", "when": "pool >= price.need", "success": True},
                {"label": "Not yours", "success": False},
            ],
        },
    }
    async with server.host() as host:
        table = await host.ask("create_table", name="Test", definition=game, starter_shop=True)
    async with server.seat(table["tokens"]["gm"]) as gm:
        await gm.do("add_character", name="Kay", sheet={})
    page = await visit(table["links"]["gm"])
    await page.tab("Shop")
    await page.press("Add Ship to the cart")
    await page.press("Review the cart")
    await expect(page.dialog).to_contain_text("You can still go ahead")
    await expect(page.dialog.get_by_role("alert")).to_have_count(0)
    await page.finish()
    await expect(page.card("goes shopping")).to_contain_text("Bought 1 of 1")
