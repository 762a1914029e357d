"""An evening's dice: one-tap rolls on a phone, a call for a roll, and searching the log."""

import itertools
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.web.test_games import happened

pytestmark = pytest.mark.asyncio(loop_scope="module")

AUDIENCE = "Who sees the roll"
PHONE = {"width": 360, "height": 640}
COUNT_INPUT = """globalThis.inputs = 0;
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => inputs++, true);"""


async def add(gm, name, *owners, **more):
    added = await gm.do("add_character", name=name, sheet={"wealth": 5}, owners=owners, **more)
    return added["character"]


def player_seat(gm):
    return next(one["id"] for one in gm.welcome["entities"] if one.get("role") == "player")


async def test_sixty_rolls_take_sixty_taps_on_any_screen_of_a_phone(visit, table, gm):
    kay = await add(gm, "Kay", player_seat(gm))
    saved = {"Attack": "1d20+5", "Damage": "2d6+3", "Stealth": "1d20+7"}
    for name in ("Attack", "Damage"):
        await gm.do("save_roll", character=kay, name=name, formula=saved[name])
    ann = await visit(table["links"]["player"], script=COUNT_INPUT)
    await ann.page.set_viewport_size(PHONE)
    dice, formula = ann.page.get_by_role("region", name="Dice"), ann.page.get_by_label("Formula")

    await ann.press("Dice")
    await formula.fill("2d6")
    await expect(dice).to_contain_text("2 to 12, average 7")
    await expect(dice.locator("rect")).to_have_count(11)
    await formula.fill("1d20 7")
    await ann.press("1d20+7", dice.get_by_role("group", name="Did you mean"))
    await ann.press("Save a roll")
    await ann.finish({"Name": "Stealth"})

    await ann.tab("Shop")
    await ann.page.reload()
    await expect(ann.page.locator("[aria-current=page]")).to_have_text("Shop")
    wanted = list(itertools.islice(itertools.cycle(saved), 60))
    # By position, since no button may move or be covered as the results come in.
    places = {name: await dice.get_by_role("button", name=name).bounding_box() for name in saved}
    for name in wanted:
        await ann.page.mouse.click(places[name]["x"] + 10, places[name]["y"] + 10)
    assert await ann.page.evaluate("inputs") == 60
    await expect(ann.page.get_by_text("Pending:")).to_have_count(0)
    await gm.ask("ping")
    rolls = [(e["roller"], e["title"], e["formula"]) for e in gm.events if e["type"] == "roll"]
    assert rolls == [("Kay", name, saved[name]) for name in wanted]
    assert not await ann.overflows()


async def test_a_secret_roll_is_secret_by_every_way_to_roll_it(visit, table, gm):
    kay = await add(gm, "Kay", player_seat(gm))
    await gm.do("save_roll", character=kay, name="Attack", formula="1d20")
    await gm.do("save_roll", character=kay, name="Steal", formula="1d12", visibility="gm")
    ann = await visit(table["links"]["player"])
    audience, formula = ann.page.get_by_label(AUDIENCE), ann.page.get_by_label("Formula")

    async def rolled():
        event = await happened(gm, "roll")
        await expect(ann.page.get_by_text("Pending:")).to_have_count(0)
        return event["formula"], event.get("secret", False)

    await formula.fill("1d4 # open")
    await formula.press("Enter")
    assert await rolled() == ("1d4 # open", False)
    await audience.select_option(label="Me and GM")
    await ann.press("Attack")
    assert await rolled() == ("1d20", True)
    await ann.press("Roll again", ann.card("open"))
    assert await rolled() == ("1d4 # open", True)
    await audience.select_option(label="GM only")
    await formula.fill("1d8 # poison")
    await formula.press("Enter")
    await rolled()
    await expect(ann.card("poison")).to_contain_text("1d8 # poison")

    await audience.select_option(label="Everyone")
    await ann.page.reload()
    await ann.press("1d8 # poison", ann.page.get_by_role("group", name="Recent rolls"))
    assert await rolled() == ("1d8 # poison", True)
    await ann.press("Roll again", ann.card("poison"))
    assert await rolled() == ("1d8 # poison", True)
    await formula.press("ArrowUp")
    await expect(audience).to_have_value("blind")
    await formula.press("Enter")
    assert await rolled() == ("1d8 # poison", True)
    await expect(ann.card("poison").locator(".die")).to_have_count(0)
    await ann.page.get_by_role("button", name="Steal", exact=True).dblclick()
    assert await rolled() == ("1d12", True)
    await ann.press("Attack")
    assert await rolled() == ("1d20", False)


async def test_a_call_is_answered_with_one_tap_and_collected_in_order(visit, table, gm):
    await add(gm, "Kay", player_seat(gm))
    await add(gm, "Ogre", visibility="gm")
    invited = await gm.ask("invite", name="Bo")
    ann, bo = await visit(table["links"]["player"]), await visit(invited["url"])
    await ann.page.set_viewport_size(PHONE)
    boss = await visit(table["links"]["gm"])
    await expect(bo.page.get_by_label("Formula")).to_be_visible()

    await boss.press("Call for a roll")
    await boss.fill({"Bo": True})
    await boss.finish({"What for": "Initiative", "Dice": "1d4", "Ogre": True, "Hidden target": 77})
    await ann.inbox.get_by_label("Bonus or dice for Kay").fill("100")
    await ann.press("Roll 1d4+100")
    await bo.inbox.get_by_role("button", name="Roll 1d4").dblclick()
    await boss.inbox.get_by_label("Bonus or dice for Ogre").fill("+50")
    assert await serious_axe_findings(boss.page) == []
    await boss.press("Roll 1d4+50 in secret")

    def order(visitor):
        return visitor.page.locator(".standings summary .what > b")

    await expect(order(boss)).to_have_text(["Kay", "Ogre", "Bo"])
    await expect(boss.page.locator(".standings summary > .tag")).to_have_text(
        ["Hit", "Miss", "Miss"]
    )
    await expect(order(bo)).to_have_text(["Kay", "Bo"])
    await expect(bo.page.locator(".standings summary .verified")).to_have_count(2)
    await expect(bo.card("calls for")).not_to_contain_text("77")

    await boss.press("Pin")
    await boss.page.get_by_label("Roll as").select_option(label="Ogre")
    for _ in range(55):
        await gm.do("roll", formula="1d6")
    await boss.page.reload()
    await expect(order(boss)).to_have_text(["Kay", "Ogre", "Bo"])
    await boss.press("Roll")
    await expect(boss.card("Ogre rolls")).to_contain_text("Secret")

    await gm.do("call_roll", name="Initiative", formula="1d4")
    await ann.press("Roll 1d4+100")
    await expect(order(bo).first).to_have_text("Kay")
    await expect(bo.card("calls for")).to_contain_text("No result from Bo")
    await boss.page.get_by_text("Waiting for others").click()
    await boss.press("Roll 1d4")
    await expect(bo.inbox).to_have_count(0)


async def test_the_log_is_searched_to_its_start_with_no_tap_for_each_page(visit, table, gm):
    kay = await add(gm, "Kay")
    await gm.do("roll", formula="2d1cs=1+1d999999cs=1 # the old well", character=kay)
    await gm.do("roll", formula="1d6 # the secret well", visibility="gm")
    for _ in range(60):
        await gm.do("roll", formula="1d6")
    ann = await visit(table["links"]["player"], locale="en-GB")
    titles = ann.page.get_by_role("log").get_by_role("heading")
    await ann.page.get_by_label("Search the log").fill("WELL")
    await expect(titles).to_have_text(["Kay: the old well"])
    await expect(ann.card("well").locator(".roll .tag")).to_have_text(["2 hits", "1 miss"])
    await expect(ann.card("well").locator(".byline")).to_contain_text(re.compile(r"· \d+ \w{3}"))
    await gm.do("roll", formula="1d6 # no match")
    await gm.do("roll", formula="1d6 # a new well")
    await expect(titles).to_have_text(["a new well", "Kay: the old well"])
    await ann.page.get_by_label("Whose results").select_option(label="Kay")
    await expect(titles).to_have_text(["Kay: the old well"])
    await ann.press("Show everything")
    await expect(titles).to_have_count(50)
