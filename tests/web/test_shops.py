"""A GM imports a table, and a player finds a ware in it and haggles."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

PAGE = """<table>
<tr><th>Weapon<th>Damage<th>Purchase<br>DC<th>Maker<th>Notes
<tr><td colspan=5>Blades
<tr><td>Spacer’s knife<td>1d4<td>13<sup>1</sup><td>Oda<td>Stolen
<tr><td>Sabre<td>1d8<td>19<td>Oda<td>
<tr><td>Lance<td>1d8<td>$90<td>Voss<td>
</table>"""
PASTE = """(box, html) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", html);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


async def test_from_a_web_page_to_a_haggled_purchase(visit, table, gm, proxy):
    owners = [e["id"] for e in gm.welcome["entities"] if e.get("role") == "player"]
    await gm.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners)
    armoury = (await gm.do("add_shop", name="Armoury"))["created"]
    docks = (await gm.do("add_shop", name="Docks"))["created"]
    crates = [{"name": f"Crate {n:02}", "price": {"dc": 2}} for n in range(30)]
    await gm.do("stock_shop", shop=docks, wares=crates)

    keeper = await visit(f"{proxy.url}/#token={table['tokens']['gm']}")
    await keeper.tab("Shop")
    await keeper.press("Import")
    await keeper.dialog.locator("textarea").evaluate(PASTE, PAGE)
    await keeper.press("Leave out Lance")
    await keeper.dialog.get_by_text("Say which column is which").click()
    await keeper.fill({"Maker": "Detail for everyone"})
    await expect(keeper.dialog.locator("[type=submit]")).to_be_enabled()
    # The server loses the file with the connection.
    proxy.go_down()
    await keeper.press("Import 2 items")
    proxy.up = True
    await expect(keeper.dialog).to_have_count(0)
    assert (await gm.ask("browse_shop", shop=armoury))["categories"] == {"Blades": 2}

    ann = await visit(table["links"]["player"], width=360)
    await ann.tab("Shop")
    names = ann.page.locator(".ware .strong")
    await ann.press("Filter")
    await ann.page.get_by_label("Order").select_option("Best chance")
    await expect(names).to_have_text(["Spacer’s knife", "Sabre"])
    await ann.page.get_by_label("Which shop").select_option(label="Docks")
    await ann.press("Next")
    await expect(ann.page.get_by_text("26 to 30 of 30")).to_be_visible()
    await gm.do("stock_shop", shop=docks, wares=crates[:2], replace=True)
    await expect(names).to_have_text(["Crate 00", "Crate 01"])
    await ann.page.get_by_label("Search all open shops").fill("spacer's")
    await expect(names).to_have_text(["Spacer’s knife"])
    await expect(ann.page.locator(".ware")).to_contain_text("Damage 1d4 · Maker Oda")
    assert "Stolen" not in await ann.page.get_by_role("main").inner_html()
    assert not await ann.overflows()

    await ann.press("Buy Spacer’s knife")
    await ann.press("Haggle instead")
    await ann.finish({"What do you say or do?": "It is chipped"})
    await expect(keeper.inbox).to_contain_text("It is chipped")
    await keeper.press("Answer")
    await keeper.fill({"Modifier": 2})
    # d20 + 9 + 2 reaches 13 on 19 faces.
    await expect(keeper.dialog).to_contain_text("95%")
    await keeper.finish()
    await ann.press("See the odds")
    await expect(ann.dialog).to_contain_text("95%")
    await ann.finish({"Take 10 or 20": "10"})
    card = keeper.card("Kay buys Spacer’s knife")
    await expect(card).to_contain_text("Haggling (GM) +2")
    await expect(card).not_to_contain_text("chipped")
