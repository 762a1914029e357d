"""docs/your-own-game.md, step by step, and what can go wrong along the way."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.support.checkout import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

TUTORIAL = re.sub(r"\s+", " ", (ROOT / "docs" / "your-own-game.md").read_text(encoding="utf-8"))
AS_ANOTHER_TAB_SAVES = """Object.keys(localStorage)
    .filter((key) => key.includes("game draft"))
    .forEach((key) => localStorage.removeItem(key))"""


def told(words):
    """The words of a control, which the tutorial must name."""
    assert f"**{words}**" in TUTORIAL
    return words


class Author:
    """A visitor in the editor."""

    def __init__(self, visitor):
        self.page = page = visitor.page
        self.form = page.locator(".editor .forms")
        self.trial = page.get_by_role("complementary", name="Sample buyer")

    def box(self, label, within=None):
        return (within or self.form).get_by_label(label, exact=True)

    async def unfold(self, title):
        await self.form.get_by_role("button", name=re.compile(f"^{title} ")).first.click()

    async def expect_odds(self, chance):
        await expect(self.trial.locator(".chance b")).to_have_text(chance)


async def answer_the_questions(gm, author):
    await gm.press(told("New table"))
    await gm.dialog.get_by_label("Find a game").fill("pathfinder")
    await expect(gm.dialog.get_by_role("radio")).to_have_count(1)
    await expect(gm.dialog.get_by_role("radio", name="Plain coins")).to_be_checked()
    await gm.press(told("Make your own"))
    await author.box(told("The game's name")).fill("Amber Road")
    await author.form.get_by_label(told("Roll for full or partial success")).check()
    await author.box(told("It is called")).fill("Standing")
    await author.box(told("It is written as")).select_option(told("A word, such as Costly"))
    # 2d6 + 1 reaches 7 in 26 ways of 36, and 2d6 + 2 in 30.
    await author.expect_odds("72%")
    await author.box("Standing", author.trial).fill("2")
    await author.expect_odds("83%")
    assert await serious_axe_findings(gm.page) == []

    await gm.page.keyboard.press("Escape")
    await gm.page.reload()
    await expect(author.box("It is called")).to_have_value("Standing")
    await author.expect_odds("83%")
    await gm.press(told("Use this game"))
    await gm.press(told("Create the table"))


async def add_debt(gm, author):
    await gm.tab(told("Game"))
    await gm.press(told("Edit the game"))
    await author.unfold(told("Characters"))
    await gm.press(told("Add a score"))
    await gm.page.keyboard.type("Debt")
    await author.unfold(told("Buying"))
    await gm.press(told("Add a modifier"))
    await gm.page.keyboard.type("Debts")

    formula = author.box(told("It adds"))
    await formula.fill("-dept")
    await author.unfold("Buying")
    await gm.press(told("Save changes"))
    await expect(formula).to_be_focused()
    await expect(formula).to_have_accessible_description(re.compile("no field or value.*“dept”"))
    await expect(gm.dialog).to_have_count(0)

    await formula.clear()
    for button in (f"{told('Insert')} into It adds", told("−"), told("Debt")):
        await gm.press(button, author.form)
    await expect(formula).to_have_value("-sheet.debt")
    await author.box("Debt", author.trial).fill("1")
    await author.expect_odds("72%")
    assert await serious_axe_findings(gm.page) == []


async def test_the_tutorial(server, visit, tmp_path):
    code = server.cli("host", "link").stdout.partition("#host=")[2].split()[0]
    gm = await visit(f"{server.url}/#host={code}")
    page, author = gm.page, Author(gm)
    await answer_the_questions(gm, author)
    await gm.press(told("Add a character"))
    await gm.finish({"Name": "Kay", "Standing": 4})
    await gm.press(told("Go shopping"))
    await page.get_by_role("button", name="Buy A meal and a bed").click()
    await gm.finish()
    # Standing 4 and a Cheap price reach 7 on any dice.
    await expect(gm.card("Kay")).to_contain_text("Bought")

    await add_debt(gm, author)
    async with server.host() as host:
        [listed] = [t for t in (await host.ask("list_tables"))["tables"] if t["system"] == "custom"]
        token = (await host.ask("gm_link", table=listed["table"], keep=True))["token"]
    async with server.seat(token) as other:
        theirs = (await other.ask("check_game"))["definition"]
        await other.do("edit_game", definition=theirs | {"period": "Caravan"})
        await page.evaluate(AS_ANOTHER_TAB_SAVES)
        await page.reload()
        await gm.press(told("Combine the two"))
        await gm.press("Save changes")
        await expect(gm.dialog).to_contain_text("Nothing is lost")
        await gm.press(told("Save"))
        await expect(gm.card("The game's rules change")).to_be_visible()
        saved = (await other.ask("check_game"))["definition"]
    assert saved["period"] == "Caravan"
    assert saved["sheet"][1] == {"id": "debt", "label": "Debt", "public": True}
    assert saved["buy"]["modifiers"][-1] == {"label": "Debts", "value": "-sheet.debt"}

    await gm.tab("Game")
    await gm.press("Edit the game")
    exported = await gm.download(told("Export as a file"))
    await page.set_viewport_size({"width": 360, "height": 640})
    await author.unfold("Characters")
    await author.unfold("Standing")
    await author.box("Name").fill("Renown")
    await author.box("Highest").fill("2")
    assert not await gm.overflows()
    await gm.press("Save changes")
    await expect(gm.dialog).to_contain_text("Standing no longer fits")
    await page.keyboard.press("Escape")
    await gm.press(told("Undo"))
    await expect(author.box("Highest")).to_have_value("4")
    await expect(author.box("Name")).to_have_value("Renown")

    await page.go_back()
    await gm.press("All tables")
    await gm.press("New table")
    await gm.press("Make your own")
    await gm.press("More for the game")
    (tmp_path / "amber.toml").write_text(exported.read_text("utf-8"), "utf-16")
    async with page.expect_file_chooser() as chooser:
        await gm.press(told("Import a file"))
    await (await chooser.value).set_files(tmp_path / "amber.toml")
    await expect(author.form).to_contain_text("Standing, Debt")
    await gm.press("Odds: 72%")
    await expect(author.trial).to_contain_text("Debts −1")


async def test_a_player_never_downloads_the_editor(server, visit):
    table = await server.create_table("coins")
    page = (await visit(table["links"]["player"])).page
    await expect(page.get_by_role("navigation")).to_be_visible()
    assert "Try a purchase" not in await page.content()
