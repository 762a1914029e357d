"""The GM's forms, while the table changes around them."""

import pytest
from playwright.async_api import expect

from tests.web.test_games import happened
from tests.web.test_shopping import ids

__all__ = ["ids"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


def after(event, kind):
    return next(patch["after"] for patch in event["patches"] if patch["kind"] == kind)


async def test_a_payment_that_the_page_has_not_heard_of_is_kept(visit, table, gm, ids, proxy):
    loan = {"type": "loan", "principal": 100, "years": 5, "due": 1}
    debt = (await gm.do("give_item", holder=ids["Kay"], name="Debt", detail=loan))["created"]
    page = await visit(f"{proxy.url}/#token={table['tokens']['gm']}")
    await page.press("More for Debt")
    await page.press("Edit")
    await page.dialog.get_by_text("More options").click()
    proxy.swallow_replies()
    await gm.do("pay_loan", character=ids["Kay"], loan=debt)
    await page.submit({"Years": 10})
    proxy.cut()
    await expect(page.dialog).to_have_count(0)
    detail = after(await happened(gm, "edit_item"), "item")["detail"]
    assert (detail["years"], detail.get("payments_made")) == (10, 1)


async def test_house_rules_merge_and_a_clash_keeps_what_was_typed(visit, table, gm):
    page = await visit(table["links"]["gm"])
    await page.tab("Game")
    await page.press("House rules")
    trip = "Hours for a trip to a shop"
    await page.fill({trip: 3, "Limits at Wealth +0": True})
    await gm.do("configure", name="Renamed", rules={"on_hand": True, "trip_hours": 2})
    await page.submit()
    await expect(page.dialog.get_by_role("alert")).to_contain_text(f"{trip} is now 2")
    await expect(page.dialog.get_by_label(trip)).to_have_value("3")
    await page.finish()
    await gm.ask("ping")
    campaign = after(gm.events[-1], "campaign")
    assert campaign["name"] == "Renamed"
    rules = campaign["rules"]
    assert (rules["on_hand"], rules["trip_hours"], rules["broke_limits"]) == (True, 3, True)


async def test_a_ware_and_a_character_take_in_other_changes(visit, table, gm, ids):
    bo = (await gm.ask("invite", name="Bo"))["seat"]
    page = await visit(table["links"]["gm"])
    await page.press("More for Kay")
    await page.press("Name and players")
    await gm.do("edit_character", character=ids["Kay"], owners=[bo])
    await expect(page.page.get_by_text("Played by Bo")).to_be_visible()
    await page.finish({"GM": True})
    await expect(page.page.get_by_text("Played by Bo, GM")).to_be_visible()

    await page.tab("Shop")
    await page.press("More for Rifle")
    await page.press("Edit")
    await gm.do("edit_ware", ware=ids["Rifle"], price={"dc": 13, "restriction": "licensed"})
    await page.finish({"Purchase DC": 16})
    [rifle] = (await gm.ask("browse_shop", shop=ids["shop"], search="Rifle"))["wares"]
    assert rifle["price"] == {"dc": 16, "restriction": "licensed"}


async def test_an_award_names_its_unit_and_is_previewed(server, visit):
    table = await server.create_table("alternity")
    async with server.seat(table["tokens"]["gm"]) as gm:
        for name, wealth in ("Kay", 6), ("Rook", 20):
            await gm.do("add_character", name=name, sheet={"wealth": wealth})
    page = await visit(table["links"]["gm"])
    await page.tab("Game")
    await page.press("Give an award")
    await page.fill({"Kay": True, "Rook": True, "Wealth levels to add": 500})
    await expect(page.dialog.locator("dd")).to_have_text(["6 → 20", "No change"])
    await page.finish()
    await expect(page.card("An award")).to_contain_text("+14 in all")


async def test_a_pasted_d20_table_gives_its_twenty_texts(server, visit):
    table = await server.create_table("solar-blades")
    texts = [f"{face * 3} pirates want a word" for face in range(1, 21)]
    copied = "d20\tHook\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts, 1))
    page = await visit(table["links"]["gm"])
    await page.tab("Game")
    await page.press("House rules")
    await page.dialog.get_by_text("Story hooks").click()
    await page.paste(page.dialog.locator(".grid input").first, copied)
    await page.press("Move row 2 up")
    texts[:2] = texts[1], texts[0]
    await page.submit({"Story hook, row 20": "x" * 312})
    await expect(page.dialog.get_by_role("alert")).to_contain_text("12 characters over")
    await page.fill({"Story hook, row 20": texts[-1]})
    async with server.seat(table["tokens"]["gm"]) as gm:
        await page.finish()
        rules = after(await happened(gm, "configure"), "campaign")["rules"]
    assert [hook["text"] for hook in rules["hooks"]] == texts


async def test_only_the_figure_that_the_gm_changed_loses_its_mark(visit, table, ids):
    page = await visit(table["links"]["gm"])
    await page.tab("Game")
    await page.press("House rules")
    await page.dialog.get_by_text("Cash by purchase DC").click()
    await page.finish({"Dollars, row 2": 13})
    await page.tab("Shop")
    await page.press("Convert money")
    for dc, dollars, marks in (3, "$13", 0), (4, "$20", 1):
        await page.dialog.get_by_role("textbox").first.fill(str(dc))
        await expect(page.dialog).to_contain_text(f"DC {dc} is about {dollars}")
        await expect(page.dialog.get_by_text("Not in the book")).to_have_count(marks)
