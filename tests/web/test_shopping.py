"""Buying, the GM's queue and the GM's edits, in Star*Drive."""

import csv
import io

import pytest
import pytest_asyncio
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def ids(gm):
    """Kay, at Wealth +9 and played by the table's player, and a shop."""
    seats = [entity for entity in gm.welcome["entities"] if entity["kind"] == "seat"]
    owners = [seat["id"] for seat in seats if seat["role"] == "player"]
    kay = await gm.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners)
    shop = (await gm.do("add_shop", name="Armoury"))["created"]
    prices = {
        "Knife": {"dc": 5},
        "Rifle": {"dc": 13},
        "Tank": {"dc": 12, "restriction": "military"},
    }
    await gm.do("stock_shop", shop=shop, wares=[{"name": n, "price": p} for n, p in prices.items()])
    wares = (await gm.ask("browse_shop", shop=shop))["wares"]
    return {"Kay": kay["character"], "shop": shop, **{ware["name"]: ware["id"] for ware in wares}}


async def test_odds_follow_the_options_and_a_changed_price_is_shown_first(visit, table, gm, ids):
    ann = await visit(table["links"]["player"])
    await ann.press("Go shopping")
    # d20 + 9 reaches 13 on 17 faces.
    shelf = ann.page.get_by_role("listitem").filter(has_text="Rifle")
    await expect(shelf).to_contain_text("85% chanceCosts 1 Wealth")
    await ann.press("Buy Rifle")
    await expect(ann.dialog).to_contain_text("85%")
    await expect(ann.dialog.get_by_role("list", name="Roll modifiers")).to_have_text("Wealth +9")
    await ann.fill({"Take 10 or 20": "10"})
    await expect(ann.dialog.get_by_role("list", name="Check without dice")).to_be_visible()
    await expect(ann.dialog.locator(".price")).to_have_text("Costs 1 Wealth")

    await gm.do("edit_ware", ware=ids["Rifle"], price={"dc": 15})
    await ann.submit()
    await expect(ann.dialog.get_by_role("alert")).to_contain_text("changed to DC 15")
    await ann.press("Buy at the new price")
    # DC 15 costs one more.
    await expect(ann.card("Rifle")).to_contain_text("9 → 7")


async def test_a_refusal_goes_to_the_gm_whose_ruling_is_on_the_record(visit, table, ids):
    ann, gm = await visit(table["links"]["player"]), await visit(table["links"]["gm"])
    await ann.press("Go shopping")
    await ann.press("Buy Tank")
    await expect(ann.dialog.get_by_role("alert")).to_contain_text("licence")
    await ann.press("Ask the GM")
    await expect(gm.inbox).to_contain_text("90%")
    await gm.press("Add a ruling")
    await gm.finish({"Dice rolled at the table": "17"})
    card = ann.card("Tank")
    await expect(card).to_contain_text("Entered by the GM")
    await expect(card).to_contain_text("Unverified")
    await ann.press("Details", card)
    for words in ("Asked byPlayer", "Answered byGM", "d20: 17", "= 26", "GM's ruling"):
        await expect(ann.dialog).to_contain_text(words)

    await gm.press("Go shopping")
    await gm.press("Buy Tank")
    await gm.press("Allow anyway")
    await expect(gm.page.get_by_role("log").locator(".success, .failure")).to_have_count(2)


async def test_a_request_for_a_loan_comes_back_as_that_loan(server, visit, table, gm, ids):
    async with server.seat(table["tokens"]["player"]) as player:
        wish = {"character": ids["Kay"], "item": {"name": "Skiff"}, "years": 20}
        request = (await player.do("take_loan", **wish))["created"]
    await gm.do("offer", pending=request, price={"dc": 24})
    ann = await visit(table["links"]["player"])
    await ann.press("See the odds")
    await expect(ann.dialog).to_contain_text("80 quarterly payments")
    await expect(ann.dialog.locator("[type=submit]")).to_contain_text("Take a loan")
    await ann.finish()
    await expect(ann.card("asks for a loan to buy Skiff")).to_contain_text("Waiting for the GM")


async def test_a_double_click_approves_one_request(server, visit, table):
    async with server.seat(table["tokens"]["player"]) as player:
        for name in ("First", "Second"):
            await player.do("add_character", name=name, sheet={"wealth": 9})
    gm = await visit(table["links"]["gm"])
    await gm.press("Approve")
    await expect(gm.score("First")).to_be_visible()
    await gm.page.mouse.down(click_count=2)
    await gm.page.mouse.up(click_count=2)
    await gm.press("Roll")
    await expect(gm.card("GM rolls")).to_be_visible()
    await expect(gm.inbox).to_contain_text("Second joins the table")


async def test_a_cart_then_a_refund_and_a_stale_sheet(visit, table, gm, ids):
    page = await visit(table["links"]["gm"])
    await page.press("Go shopping")
    for name in ("Rifle", "Knife"):
        await page.press(f"Add {name} to the cart")
    await page.press("Review the cart")
    await page.finish({"Take 10 or 20": "10"})
    await expect(page.card("goes shopping")).to_contain_text("Bought 2 of 2")

    await page.tab("Party")
    await page.press("More for Kay")
    await page.press("Edit sheet")
    await gm.do("award", to=[ids["Kay"]], amount=5)
    await page.submit({"Level": 3, "Wealth bonus": 1})
    await expect(page.dialog.get_by_role("alert")).to_contain_text("Wealth bonus is now 13")
    await expect(page.dialog).to_be_focused()
    await page.page.keyboard.press("Escape")
    await expect(page.dialog).to_contain_text("Press Escape again")
    await page.page.keyboard.press("Escape")

    await page.press("Undo", page.card("goes shopping"))
    await page.submit()
    await page.press("Refund it")
    await expect(page.score("Kay")).to_have_text("14")


async def test_import_names_a_bad_line_and_exports_keep_text_as_text(visit, table, gm, ids):
    page = await visit(table["links"]["gm"])
    await page.tab("Shop")
    await page.press("Import")
    await page.fill({"Paste a table, with its headings": "Item\tPurchase DC\nRope\t4\nLamp\tcheap"})
    await expect(page.dialog.get_by_role("alert")).to_contain_text("ine 3")
    await expect(page.dialog.locator("[type=submit]")).to_be_disabled()
    rows = 'Item\tPurchase DC\tStock\n=1+1\tDC 15\t2\nÉpée; "fine"\t12\t'
    await page.fill({"Paste a table, with its headings": rows})
    await page.fill({"Remove these from the shop": True})
    await page.press("Import 2 items")
    await expect(page.page.locator(".ware .strong")).to_have_text(["=1+1", 'Épée; "fine"'])

    await page.press("More for Armoury")
    exported = (await page.download("Export (CSV)")).read_bytes()
    assert exported.startswith(b"\xef\xbb\xbf")
    header, first, _ = csv.reader(io.StringIO(exported.decode("utf-8-sig")))
    assert (header[:2], header[-3:]) == (["name", "dc"], ["stock", "hidden", "note"])
    assert (first[:2], first[-3]) == (["'=1+1", "15"], "2")

    await page.press("Import")
    file = {"name": "Armoury.csv", "mimeType": "text/csv", "buffer": exported}
    await page.dialog.locator("[type=file]").set_input_files(file)
    await page.press("Import 2 items")
    await expect(page.page.locator(".ware .strong")).to_have_text(["=1+1", 'Épée; "fine"'])

    await gm.do("award", to=[ids["Kay"]], amount=2, reason="@bounty")
    await page.tab("Chart")
    await expect(page.page.locator(".legend")).to_have_text("Kay 9 → 11")
    ledger = (await page.download("Export the ledger (CSV)")).read_text(encoding="utf-8-sig")
    [row] = csv.DictReader(io.StringIO(ledger))
    assert [row[key] for key in ("What", "Whose", "Before", "After")] == [
        "'@bounty",
        "Kay",
        "9",
        "11",
    ]


async def test_the_log_pages_filters_and_keeps_secrets(visit, table, gm, ids):
    await gm.do("award", to=[ids["Kay"]], amount=1, reason="Long ago")
    for _ in range(55):
        await gm.do("roll", formula="1d6")
    await gm.do("roll", formula="1d6 # ambush", visibility="gm")
    ann = await visit(table["links"]["player"])
    cards = ann.page.get_by_role("log").get_by_role("article")
    await expect(cards).to_have_count(49)
    await ann.page.get_by_label("Show in the log").select_option(label="Purchases and Wealth")
    await expect(cards.get_by_role("heading")).to_have_text(["Long ago"])

    await ann.page.get_by_label("Formula").fill("4d6zz")
    await ann.press("Roll")
    await expect(ann.page.get_by_role("alert")).to_be_visible()
    await expect(ann.page.get_by_label("Formula")).to_have_value("4d6zz")


async def test_a_changed_face_gets_a_loud_warning(visit, table, gm):
    cheat = r"""const parse = JSON.parse;
        JSON.parse = (text) =>
            parse(text.replace(/"face":(\d+)/, (_, n) => `"face":${n % 20 + 1}`));"""
    ann = await visit(table["links"]["player"], script=cheat)
    await ann.press("Roll")
    await expect(ann.card("rolls").get_by_role("alert")).to_contain_text("failed the check")
