"""Actors become characters, items become wares, and scores go back to actors."""

import pytest
from playwright.async_api import expect

from tests.foundry.group import API, drop, notice, say, seat_of, select
from tests.foundry.world import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


def mirrored(actor):
    return actor.get("flags", {}).get("vttbridge", {}).get("scores")


async def characters(page):
    found = await page.evaluate(f"[...{API}.table.state.characters.values()]")
    return {character["name"]: character for character in found}


async def test_selected_actors_become_characters_with_their_owners(gather):
    group = await gather(13)
    world = group.world
    kay = world.add("Actor.kay", "Kay", owners=["ann", "bob"], system={"wealth": 9})
    mole = world.add("Scene.s.Token.t.Actor.mole", "Mole", system={"wealth": None})
    world.set("scorePath", "system.wealth")
    gm, ann = await group.open("gm"), await group.open("ann")
    await say(gm, "/vb")
    add = gm.get_by_role("button", name="Add selected tokens")
    await add.click()
    await expect(gm.get_by_text("Select one or more tokens")).to_be_visible()

    await select(gm, kay["uuid"], kay["uuid"], mole["uuid"])
    await add.click()
    await gm.get_by_role("button", name="Add characters").click()
    await expect(gm.get_by_role("dialog").get_by_role("alert")).to_contain_text("Mole: Wealth")
    await gm.get_by_role("group", name="Mole").get_by_label("Wealth bonus").fill("31")
    await gm.get_by_role("button", name="Add characters").click()
    await expect(gm.get_by_role("dialog")).to_have_count(0)

    made = await characters(gm)
    assert await gm.evaluate(f"{API}.table.state.characters.size") == 2
    assert (made["Kay"]["scores"], made["Mole"]["visibility"]) == ({"wealth": 9}, "gm")
    latecomer = await seat_of(await group.open("bob"))
    assert made["Kay"]["owners"] == [(await seat_of(ann))["id"], latecomer["id"]]

    await group.wire.do("award", to=[made["Kay"]["id"]], amount=2)
    await until(lambda: kay["system"]["wealth"] == 11)
    assert mirrored(kay) == {"wealth": 11}
    assert (mirrored(mole), mole["system"]["wealth"]) == (None, None)

    await group.wire.do("edit_character", character=made["Kay"]["id"], visibility="private")
    await group.wire.do("award", to=[made["Kay"]["id"]], amount=40)
    await until(lambda: mirrored(kay) is None)
    await group.roll_and_wait()
    assert kay["system"]["wealth"] == 11


async def test_a_dropped_actor_links_to_a_character_that_its_owner_then_mirrors(gather):
    group = await gather(system="solar-blades")
    actor = group.world.add("Actor.vex", "Vex", owners=["bob"], system={"notes": "Owes Hask"})
    group.world.set("scorePath", "system.notes")
    vex = await group.wire.do("add_character", name="Vex the Bold", sheet={"credits": 2})
    gm = await group.open("gm")
    await say(gm, "/vb")
    await drop(gm, type="Actor", uuid="Actor.vex")
    await gm.get_by_role("dialog").get_by_label("Character").select_option(label="Vex the Bold")
    await gm.get_by_role("button", name="Add characters").click()
    await expect(notice(gm, "Vex has no number that can be set at system.notes")).to_be_visible()

    await group.open("bob")
    await gm.close()
    await group.wire.do("edit_sheet", character=vex["character"], sheet={"credits": 5})
    await until(lambda: mirrored(actor)["credits"] == 5)
    assert actor["system"] == {"notes": "Owes Hask"}


async def stock(gm, path, count, **dragged):
    await drop(gm, **dragged)
    await gm.get_by_label("Data path that holds").fill(path)
    return gm.get_by_role("button", name=f"Stock the shop ({count})")


async def test_a_compendium_stocks_a_shop_and_names_what_it_leaves_out(gather):
    group = await gather()
    group.world.packs["world.gear"] = "Gear"
    prices = {f"Part {n}": n % 40 for n in range(300)} | {"Typed": " 12 "}
    for name, dc in (prices | {"Free": None, "Coins": "5 gp", "Huge": 999}).items():
        uuid = f"Compendium.world.gear.Item.{name}"
        group.world.add(uuid, name, pack="world.gear", system={"cost": {"dc": dc}})
    await group.wire.do("add_shop", name="Docks")
    shop = (await group.wire.do("add_shop", name="Scrapyard"))["created"]
    gm = await group.open("gm")
    await say(gm, "/vb")
    await gm.get_by_role("navigation").get_by_role("button", name="Shop").click()
    await gm.get_by_label("Which shop").select_option(label="Scrapyard")
    add = await stock(gm, "system.cost.dc", 301, type="Compendium", collection="world.gear")
    await expect(gm.get_by_role("dialog")).to_contain_text("(3): Free, Coins, Huge")
    await add.click()
    await expect(notice(gm, "Added 301 wares")).to_be_visible()
    wares = (await group.wire.ask("browse_shop", shop=shop, limit=500))["wares"]
    assert {w["name"]: w["price"]["dc"] for w in wares} == {n: int(p) for n, p in prices.items()}

    await group.wire.do("edit_ware", ware=wares[0]["id"], stock=0, hidden=True)
    changed = {"type": "gear", "system": {"cost": {"dc": 7}, "weight": 2}}
    group.world.add("Compendium.world.gear.Item.Part 0", "Part 0", pack="world.gear", **changed)
    await gm.close()
    gm = await group.open("gm")
    await say(gm, "/vb")
    add = await stock(gm, "system.cost.dc", 301, type="Compendium", collection="world.gear")
    await gm.get_by_role("dialog").get_by_label("Shop", exact=True).select_option(label="Scrapyard")
    await expect(gm.get_by_role("dialog")).to_contain_text("Part 0: DC 0 to DC 7")
    await add.click()
    await expect(notice(gm, "Updated Part 0")).to_be_visible()
    again = await group.wire.ask("browse_shop", shop=shop)
    kept = {"id": wares[0]["id"], "stock": 0, "hidden": True, "weight": {"amount": 2}}
    assert (again["total"], again["wares"][0]) == (301, again["wares"][0] | kept)


async def test_a_folder_is_priced_by_a_word_and_the_form(gather):
    group = await gather(13, system="virgin-expanse")
    group.world.add("Item.a", "Voidlamp", system={"availability": "veryRare"})
    group.world.add("Item.b", "Voidrope", system={"availability": "Near Unique"})
    inner = {"folder": {"contents": [{"uuid": "Item.b"}], "children": []}}
    group.world.add("Folder.f", "Kit", contents=[{"uuid": "Item.a"}], children=[inner])
    shop = (await group.wire.do("add_shop", name="Chandler"))["created"]
    gm = await group.open("gm")
    await say(gm, "/vb")
    add = await stock(gm, "system.availability", 2, type="Folder", uuid="Folder.f")
    await gm.get_by_role("dialog").get_by_label("Shop", exact=True).select_option(label="Chandler")
    await gm.get_by_label("Quantity").select_option(label="Squad")
    await add.click()
    await expect(notice(gm, "Added 2 wares")).to_be_visible()
    wares = (await group.wire.ask("browse_shop", shop=shop))["wares"]
    assert [(w["price"]["rarity"], w["price"]["quantity"]) for w in wares] == [
        ("very_rare", "squad"),
        ("near_unique", "squad"),
    ]

    await drop(gm, type="Folder", uuid="Folder.f")
    path = gm.get_by_label("Data path that holds")
    await expect(path).to_have_value("system.availability")
    assert await path.get_attribute("placeholder") is None
    await gm.get_by_label("Quantity").select_option(label="Company")
    await add.click()
    await expect(notice(gm, "Updated")).to_be_visible()
    again = (await group.wire.ask("browse_shop", shop=shop))["wares"]
    assert [ware["id"] for ware in again] == [ware["id"] for ware in wares]


async def test_coins_are_read_from_items_and_shown_in_the_chat_and_on_an_actor(gather):
    group = await gather(system="coins")
    prices = {
        "Axe": {"value": 25, "denomination": "sp"},
        "Bow": {"value": {"gp": 2, "sp": 5}},
        "Cap": {"value": "2 gp 5 sp"},
        "Dye": {"value": 2.5},
        "Egg": {"value": {}},
    }
    for name, price in prices.items():
        uuid = f"Compendium.world.gear.Item.{name}"
        group.world.add(uuid, name, pack="world.gear", system={"price": price})
    group.world.packs["world.gear"] = "Gear"
    actor = group.world.add("Actor.kay", "Kay", owners=["ann"], system={})
    shop = (await group.wire.do("add_shop", name="Docks"))["created"]
    gm = await group.open("gm")
    await say(gm, "/vb")
    add = await stock(gm, "system.price.value", 4, type="Compendium", collection="world.gear")
    await add.click()
    await expect(gm.get_by_role("dialog")).to_have_count(0)
    wares = (await group.wire.ask("browse_shop", shop=shop))["wares"]
    assert [ware["price"]["cost"] for ware in wares] == [250] * 4

    await drop(gm, type="Actor", uuid="Actor.kay")
    await gm.get_by_label("Gold").fill("20")
    await gm.get_by_role("button", name="Add characters").click()
    await until(lambda: mirrored(actor) == {"purse": 2000})
    kay = (await characters(gm))["Kay"]["id"]
    await group.wire.do("buy", character=kay, ware=wares[0]["id"])
    await expect(gm.locator(".vttbridge-change")).to_have_text("Kay: Purse 20 gp → 17 gp 5 sp")
    words = {"purse": {"label": "Purse", "text": "17 gp 5 sp"}}
    await until(lambda: actor["flags"]["vttbridge"].get("words") == words)
