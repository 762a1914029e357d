"""A game system's own rolls, with dice that the server draws."""

import copy
import json

import pytest
from playwright.async_api import expect

from tests.foundry.group import API, card, seat_of
from tests.foundry.world import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

FLAVOR = '<h4><span data-visibility="gm">DC 25</span> <b>Axe</b></h4> against Goblin'


async def sheet(page, *formulas, **options):
    """The id of the system's message."""
    return await page.evaluate("args => simulated.rollFromSheet(...args)", [formulas, options])


def mark(page, message):
    return card(page, {"id": message}).locator(".vttbridge-footer span")


def faces(message):
    terms = [term for roll in message["rolls"] for term in roll["terms"] if "results" in term]
    return [die["result"] for term in terms for die in term["results"]]


async def record(group, message):
    """The server's event for a message, once the message points to it."""
    flags = await until(lambda: group.world.messages[message].get("flags"))
    return await group.wire.event(flags["vttbridge"]["sheet"][-1]["seq"])


async def public_rolls(group):
    events = (await group.wire.ask("history", public=True))["events"]
    return [event for event in events if event.get("rolls")]


@pytest.mark.parametrize("generation", [13, 14])
async def test_an_evening_of_sheet_rolls(gather, generation):
    group = await gather(generation)
    world, wire = group.world, group.wire
    gm, ann, bob = [await group.open(user) for user in ("gm", "ann", "bob")]
    await expect(mark(gm, await sheet(ann, "1d20"))).to_have_count(0)
    owners = [(await seat_of(ann))["id"]]
    kay = await wire.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners)
    world.add("Actor.kay", "Kay")
    world.set("links", {kay["character"]: "Actor.kay"})
    world.set("sheetRolls", True)
    await ann.wait_for_function("CONFIG.Dice.fulfillment.defaultMethod === 'vttbridge'")

    # In public: one event with Foundry's faces and totals, and no second card.
    formulas = "1d20adv + 5", "6d2x[fire] - 1d4", "4df + 3dc"
    attack = await sheet(ann, *formulas, flavor=FLAVOR, actor="Actor.kay")
    event, message = await record(group, attack), world.messages[attack]
    assert (event["title"], event["character"], event["by"]) == ("Axe", kay["character"], "Ann")
    assert [r["formula"] for r in event["rolls"]] == ["2d20kh1+5", "6d2x[fire]-1d4", "4dF+3dc"]
    assert [r["total"] for r in event["rolls"]] == [r["total"] for r in message["rolls"]]
    assert [die["face"] for r in event["rolls"] for die in r["dice"]] == faces(message)
    for page in gm, ann, bob:
        await expect(mark(page, attack)).to_have_text("✓ Verified")
    assert (
        await card(bob, {"id": attack}).locator(".message-content").inner_html()
        == message["content"]
    )
    assert [e["id"] for e in await public_rolls(group)] == [event["id"]]

    # Blind: nothing that the roller's seat can ask for has the dice, until the GM shows them.
    blind = await sheet(ann, "1d1000000", mode="blind")
    whispered = await sheet(ann, "1d20", mode="gm")
    await expect(mark(gm, blind)).to_have_text("✓ Verified")
    await expect(mark(ann, whispered)).to_have_text("✓ Verified")
    seen = await ann.evaluate(f"{API}.table.ask({{type: 'history'}})")
    assert "1000000" not in json.dumps(seen)
    assert await mark(ann, blind).count() == await mark(bob, whispered).count() == 0
    assert await ann.locator("#notifications li").count() == 0
    assert [e["id"] for e in await public_rolls(group)] == [event["id"]]
    await gm.evaluate("id => game.messages.get(id).update({whisper: [], blind: false})", blind)
    await expect(mark(bob, blind)).to_have_text("✓ Verified")
    assert [e["message"] for e in await public_rolls(group)] == [blind, attack]
    last = await group.roll_and_wait()
    assert list(world.messages)[1:] == [attack, blind, whispered, last["id"]]

    # The GM sees dice that were thrown away.
    [discarded] = await sheet(bob, "1d20", post=False)
    await gm.evaluate(f"{API}.open()")
    await gm.get_by_role("navigation").get_by_role("button", name="Log").click()
    await gm.get_by_text("1 draw that no message used").click()
    await expect(gm.locator(".unused-draws li")).to_contain_text(f"Bob, 1d20: {discarded} ")
    await gm.get_by_role("button", name="Clear these").click()
    await expect(gm.locator(".unused-draws")).to_have_count(0)


async def test_a_card_is_verified_only_as_far_as_the_server_made_it(gather):
    group = await gather()
    world = group.world
    world.set("sheetRolls", True)
    gm, ann = await group.open("gm"), await group.open("ann")
    await expect(mark(gm, await sheet(ann, "2d6wild"))).to_have_text(
        "✓ Verified, but not the total"
    )
    await expect(mark(gm, await sheet(ann, "1dz"))).to_have_text("Local dice")

    honest = await sheet(ann, "1d20")
    await expect(mark(gm, honest)).to_have_text("✓ Verified")
    message = copy.deepcopy(world.messages[honest])
    await ann.evaluate(
        """async id => {
            const message = game.messages.get(id);
            const damage = await new simulated.SheetRoll("2d8").evaluate();
            await message.update({rolls: [...message.rolls, damage]});
        }""",
        honest,
    )
    await until(lambda: len(world.messages[honest]["flags"]["vttbridge"]["sheet"]) == 2)
    await expect(mark(gm, honest)).to_have_text("✓ Verified")
    world.push("message", message | {"_id": "copy"})
    await expect(mark(gm, "copy")).to_have_text("⚠ Check failed")
    [die] = message["rolls"][0]["terms"][0]["results"]
    die["result"] = die["result"] % 20 + 1
    world.edit("ann", honest, message)
    await expect(mark(gm, honest)).to_have_text("⚠ Check failed")

    # A message that names another's secret roll does not make the GM's browser reveal it.
    secret = await group.roll("1d1000000", visibility="gm")
    named = {"table": group.table_id, "seq": secret["seq"], "id": secret["id"], "secret": True}
    world.edit("ann", honest, {"flags": {"vttbridge": {"sheet": [named]}}})
    world.edit("gm", honest, {"flavor": "Seen"})
    await gm.wait_for_function("id => game.messages.get(id).flavor === 'Seen'", arg=honest)
    await record(group, await sheet(gm, "1d6"))
    assert "1000000" not in json.dumps(await public_rolls(group))

    await ann.evaluate("game.settings.set('core', 'diceConfiguration', {d6: 'manual'})")
    mixed = await sheet(ann, "1d20 + 1d6")
    await record(group, mixed)
    await expect(mark(gm, mixed)).to_have_attribute(
        "title", "This card has more or fewer dice than the server drew for it."
    )
    world.set("sheetRolls", False)
    await ann.wait_for_function("CONFIG.Dice.fulfillment.defaultMethod === ''")


async def test_a_roll_goes_ahead_while_the_server_is_away(gather):
    group = await gather()
    group.world.set("sheetRolls", True)
    gm = await group.open("gm")
    await gm.evaluate("""() => {
        globalThis.Connected = WebSocket;
        globalThis.WebSocket = class {
            constructor() { setTimeout(() => this.onclose?.({code: 1006})); }
            close() {}
        };
        sockets.forEach((socket) => socket.close());
    }""")
    away = await sheet(gm, "1d20 + 2d6", "1d8")
    assert len(faces(group.world.messages[away])) == 4
    await expect(mark(gm, away)).to_have_text("Local dice")
    await gm.evaluate("() => { globalThis.WebSocket = Connected; }")
    await seat_of(gm)
    back = await sheet(gm, "1d20")
    await expect(mark(gm, back)).to_have_text("✓ Verified")
    kinds = [event["type"] for event in (await group.wire.ask("history"))["events"]]
    assert kinds == ["roll", "draw_dice", "create_table"]
