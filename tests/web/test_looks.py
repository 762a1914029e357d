"""A player chooses a look on a phone, and the table and the stream see it."""

import pytest
from playwright.async_api import expect

from tests.server.rig import add_character
from tests.support.browser import serious_axe_findings
from tests.support.pictures import BLUE, HEIC, RED, SVG, opened, phone_photo, shows

pytestmark = pytest.mark.asyncio(loop_scope="module")

FILLS = "all => all.map((one) => getComputedStyle(one).backgroundColor)"
YELLOW = "rgb(255, 238, 0)"


async def test_a_look_is_chosen_seen_everywhere_and_undone(visit, table, gm, tmp_path):
    ann = await visit(table["links"]["player"], 360)
    await ann.page.set_viewport_size({"width": 360, "height": 640})
    seats = [entity for entity in gm.welcome["entities"] if entity.get("role") == "player"]
    kay = await add_character(gm, owners=[seats[0]["id"]])
    others = [await add_character(gm, name) for name in ("Lee", "Moss", "Nia", "Otto", "Pim")]
    master = await visit(table["links"]["gm"], color_scheme="dark")
    stream = (await visit(table["links"]["overlay"])).page
    defaults = []
    for page, where in [(ann.page, ".character"), (stream, ".member")]:
        await expect(page.locator(f"{where} .portrait")).to_have_count(6)
        defaults.append(await page.locator(f"{where} .portrait").evaluate_all(FILLS))
    assert (len(set(defaults[0])), defaults[1]) == (6, defaults[0])

    async def choose(name, kind, data):
        file = {"name": name, "mimeType": kind, "buffer": data}
        await ann.dialog.locator("[type=file]").set_input_files(file)

    await ann.press("More for Kay")
    await ann.press("Colour, dice and portrait")
    await choose("IMG_1.HEIC", "image/heic", HEIC)
    await expect(ann.dialog.get_by_role("alert")).to_contain_text("HEIC")
    await choose("kay.svg", "image/svg+xml", SVG)
    await expect(ann.dialog.get_by_role("alert")).to_contain_text("SVG")
    await choose("IMG_1.jpg", "image/jpeg", phone_photo())
    await expect(ann.dialog.locator(".portrait img")).to_be_visible()
    await ann.fill({"Violet": True, "Marble": True})
    await ann.page.screenshot(path=tmp_path / "form.png")
    await ann.fill({"Another": "#ffee00"})
    await expect(ann.dialog.locator(".d20")).to_have_css("background-color", YELLOW)
    assert await serious_axe_findings(ann.page) == []
    assert not await ann.overflows()
    await ann.finish()

    picture = stream.locator(".member img")
    image = opened((await picture.get_attribute("src")).partition(",")[2])
    assert [shows(image, 0.1, 0.1, RED), shows(image, 0.1, 0.9, BLUE)] == [True, True]
    await expect(stream.locator(".card")).to_have_count(0)
    for other, dice in zip(others, ("wood", "metal", "glass"), strict=False):
        await gm.do("set_look", character=other, dice=dice)
        await gm.do("roll", formula="4d6kh3", character=other)
    await gm.do("roll", formula="1d12+2d8", character=kay, title="Axe")
    await expect(master.card("Axe").locator("img")).to_be_visible()
    await expect(master.card("Axe").locator(".d12")).to_have_css("background-color", YELLOW)
    await expect(master.card("Axe").locator(".d12")).to_have_css("color", "rgb(0, 0, 0)")
    await ann.page.reload()
    await expect(ann.page.locator(".character img")).to_be_visible()
    for name, page in {"phone": ann.page, "gm": master.page, "stream": stream}.items():
        await page.screenshot(path=tmp_path / f"{name}.png")

    await master.press("Undo", master.card("Kay has a new look"))
    await master.finish()
    await expect(picture).to_have_count(0)
    await expect(ann.page.locator(".character img")).to_have_count(0)
