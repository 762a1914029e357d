"""A choice to keep something secret holds until its maker changes it."""

import pytest
from playwright.async_api import expect

from tests.web.test_games import happened
from tests.web.test_shopping import ids

__all__ = ["ids"]
pytestmark = pytest.mark.asyncio(loop_scope="module")

AUDIENCE = "Who sees the roll"


async def test_the_audience_and_a_half_typed_formula_are_kept(visit, table, gm):
    ann = await visit(table["links"]["player"], width=360)
    audience, formula = ann.page.get_by_label(AUDIENCE), ann.page.get_by_label("Formula")
    await ann.tab("Log")
    await audience.select_option(label="Me and GM")
    await formula.fill("1d20+5 # attack")
    await ann.tab("Party")
    await ann.tab("Log")
    await expect(audience).to_have_value("gm")
    await ann.page.set_viewport_size({"width": 1280, "height": 800})
    await expect(ann.page.get_by_role("complementary")).to_contain_text("Secret")
    await ann.press("d4")
    await expect(formula).to_have_value("1d20+5 + 1d4 # attack")

    # Another tab's choice is its own.
    other = await ann.page.context.new_page()
    await other.goto(table["links"]["player"])
    await other.get_by_role("button", name="Log", exact=True).click()
    await expect(other.get_by_label(AUDIENCE)).to_have_value("gm")
    await other.get_by_label(AUDIENCE).select_option(label="Everyone")
    await ann.page.reload()
    await ann.press("Roll")
    assert (await happened(gm, "roll"))["secret"]


async def test_a_double_tap_is_one_roll_of_what_was_typed(visit, table, gm, proxy):
    ann = await visit(f"{proxy.url}/#token={table['tokens']['player']}")
    audience, formula = ann.page.get_by_label(AUDIENCE), ann.page.get_by_label("Formula")
    await audience.select_option(label="Me and GM")
    await formula.fill("1d20 # poison the wine")
    await ann.press("Roll")
    await expect(ann.card("poison")).to_be_visible()

    proxy.swallow_replies()
    await formula.fill("1d6zz # the antidote")
    await ann.press("Roll")
    await audience.select_option(label="Everyone")
    await expect(formula).to_have_attribute("placeholder", "1d20")
    await formula.fill("2d6")
    await ann.page.get_by_role("button", name="Roll", exact=True).dblclick()
    proxy.cut()
    await expect(ann.page.get_by_role("alert")).to_contain_text("the antidote")
    await expect(ann.page.get_by_text("Pending:")).to_have_count(0)
    await expect(formula).to_have_value("")
    await gm.ask("ping")
    rolls = [(e["rolls"][0]["formula"], e.get("secret")) for e in gm.events if e["type"] == "roll"]
    assert rolls == [("1d20", True), ("2d6", None)]


async def test_a_secret_purchase_stays_secret_by_any_way_to_pay(visit, table, gm, ids):
    ann = await visit(table["links"]["player"], width=360)
    tick = ann.dialog.get_by_label("Keep it secret")
    await ann.press("Go shopping")
    await ann.press("Ask for something else")
    await ann.finish({"Name": "Skiff", "Keep it secret": True})
    await gm.do("offer", pending=(await happened(gm, "pending"))["created"], price={"dc": 24})
    await ann.press("See the odds")
    await ann.press("Take a loan instead")
    await expect(tick).to_be_checked()
    await ann.press("Close")

    await ann.page.reload()
    await ann.press("Buy Rifle")
    await expect(tick).to_be_checked()
    await ann.fill({"Take 10 or 20": "10"})
    await ann.press("Take a loan instead")
    await expect(tick).to_be_checked()
    await expect(tick).to_be_visible()
    await ann.press("Buy outright instead")
    await expect(ann.dialog.locator(".price")).to_have_text("Costs 1 Wealth")
    await gm.do("edit_ware", ware=ids["Rifle"], price={"dc": 14})
    await ann.submit()
    await ann.press("Buy at the new price")
    assert (await happened(gm, "buy"))["secret"]

    await ann.press("Buy Knife")
    await ann.finish({"Keep it secret": False})
    assert not (await happened(gm, "buy")).get("secret")


async def test_a_secret_cart_with_a_limited_ware_waits_for_the_gm(visit, table, gm, ids):
    await gm.do("edit_ware", ware=ids["Knife"], stock=2)
    ann = await visit(table["links"]["player"])
    await ann.press("Go shopping")
    shelf = ann.page.locator(".ware", has_text="Knife")
    await expect(shelf).to_contain_text("2 left")
    for name in ("Knife", "Rifle"):
        await ann.press(f"Add {name} to the cart")
    await ann.press("Review the cart")
    await ann.fill({"Keep it secret": True})
    await expect(ann.dialog).to_contain_text("This will wait for the GM")
    await ann.finish()
    bought = await gm.do("approve", pending=(await happened(gm, "pending"))["created"])
    assert bought["secret"]
    await expect(ann.card("goes shopping")).to_contain_text("Bought")
    await expect(shelf).to_contain_text("2 left")


async def test_an_onlooker_verifies_the_part_of_a_roll_that_they_see(server, visit):
    table = await server.create_table("alternity")
    bo = await visit(table["links"]["player"])
    await expect(bo.page.get_by_text("You have no character yet")).to_be_visible()
    async with server.seat(table["tokens"]["gm"]) as gm:
        sheet = {"wealth": 6, "skills": {"bargain": 12}}
        kay = (await gm.do("add_character", name="Kay", sheet=sheet))["character"]
        goods = {"name": "Skiff", "price": {"cost": 5000, "availability": 2}}
        [roll] = (await gm.do("buy", character=kay, item=goods))["rolls"]
    control, *situation = roll["dice"]
    assert situation
    for _ in ("live", "from history"):
        await expect(bo.card("Skiff").locator(".die")).to_have_text([str(control["face"])])
        await expect(bo.card("Skiff").locator(".verified")).to_be_visible()
        await bo.page.reload()
