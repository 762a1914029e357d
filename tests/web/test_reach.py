"""Every command in a system's schema can be sent from the page, in a form that the server reads."""

import json
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.invariants.moves import schema_of
from tests.support.examples import example_of
from vttbridge.protocol.codec import codec_of
from vttbridge.protocol.messages import Refused
from vttbridge.systems import SYSTEMS

pytestmark = pytest.mark.asyncio(loop_scope="module")

CRAWL = (Path(__file__).parent / "crawl.js").read_text(encoding="utf-8")
NEWCOMERS_ONLY = {"admit", "claim_character"}
"""They need someone new at the table, as in test_join_link.py."""
TABLETOPS_ONLY = {"draw_dice", "use_draws", "clear_draws"}
"""They deal with a sheet's dice, which only a tabletop can bring."""
NO_FORM = {"set_overlay"}
"""Its controls send it as they change, as in test_builder.py."""
NOTHING_NEW = {"d20-modern", "fate", "savage-worlds", "burning-wheel"}
"""Their commands are placed and drawn as another system's are."""


async def set_the_scene(gm, player, scene, shops):
    """One of everything that a command can act on."""
    sheet, price = scene.sheet, scene.price
    seat = player.welcome["seat"]["id"]
    kay = (await gm.do("add_character", name="Kay", sheet=sheet, owners=[seat]))["character"]
    rook = (await gm.do("add_character", name="Rook", sheet=sheet))["character"]
    for number, holding in enumerate([{"price": price}, *scene.holdings]):
        await gm.do("give_item", holder=kay, name=f"Holding {number}", **holding)
    loot = [{"name": name, "price": price, "quantity": 2} for name in ("Gem", "Fur")]
    await gm.do("give_loot", holder="party", items=loot)
    await gm.do("give_item", holder="party", loot=True, **loot[0])
    if scene.first:
        await gm.do(scene.first)
    for who, miss in zip((kay, rook), scene.misses, strict=False):
        await gm.do("buy", character=who, item={"name": "Prize", "price": price}, **miss)
    lee = (await gm.do("add_character", name="Lee", sheet=sheet, owners=[seat]))["character"]
    await gm.do("call_roll", name="Luck", characters=[lee])
    for visibility in ("public", "gm"):
        await gm.do("roll", formula="1d6", visibility=visibility)
    await gm.do("start_night")
    await gm.do("save_roll", name="Weather", formula="1d6")
    await player.do("add_character", name="Newcomer", sheet=sheet)
    if not shops:
        return
    shop = (await gm.do("add_shop", name="Shop"))["created"]
    await gm.do("stock_shop", shop=shop, wares=[{"name": name, "price": price} for name in "AB"])
    await player.do("buy", character=kay, item={"name": "Spyglass"})
    [ware, _] = (await player.ask("browse_shop", shop=shop))["wares"]
    await player.request("buy", character=kay, ware=ware["id"], helpers=[rook])


@pytest.mark.parametrize("system", [system for system in SYSTEMS if system not in NOTHING_NEW])
async def test_the_gm_can_send_every_command(server, visit, system):
    schema = schema_of(system)
    commands = {
        definition["properties"]["type"]["enum"][0]
        for definition in schema["$defs"].values()
        if definition.get("x-kind") == "command" and not definition.get("x-hidden")
    }
    scene = example_of(system)
    table = await server.create_table(system, rules=scene.rules)
    tokens = table["tokens"]
    async with server.seat(tokens["gm"]) as gm, server.seat(tokens["player"]) as player:
        await set_the_scene(gm, player, scene, "buy" in commands)

    page = (await visit(table["links"]["gm"])).page
    await expect(page.get_by_role("log")).to_contain_text("Newcomer")
    rows = [["name", *scene.price], ["Rope", *map(str, scene.price.values())]]
    pasted = "\n".join("\t".join(row) for row in rows)
    frames = await page.evaluate(CRAWL, {"commands": sorted(commands), "rows": pasted})

    decoded = [codec_of(SYSTEMS[system]).read(frame) for frame in frames]
    assert [one.message for one in decoded if isinstance(one, Refused)] == []
    nobody_helps = set() if schema["x-system"]["max_helpers"] else {"consent"}
    sent = {json.loads(frame)["type"] for frame in frames}
    # test_editor.py sends edit_game, from a page of its own, and test_game_night.py start_night.
    unsent = commands - sent - {"edit_game", "start_night"}
    assert unsent == NEWCOMERS_ONLY | TABLETOPS_ONLY | NO_FORM | nobody_helps
