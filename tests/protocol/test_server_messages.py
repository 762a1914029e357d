"""What a real server sends fits the published schemas."""

import base64
import json

import pytest
from jsonschema import Draft202012Validator

from tests.support.examples import example_of
from tests.support.server import new_id
from vttbridge.protocol import schema
from vttbridge.protocol.codec import encode
from vttbridge.systems import SYSTEMS


def closed(node):
    """The schema with unlisted fields forbidden, so that none can be sent unannounced."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    extra = {"additionalProperties": False} if "required" in node else {}
    return {**{key: closed(value) for key, value in node.items()}, **extra}


def check(name, frames):
    validator = Draft202012Validator(closed(json.loads(encode(schema.document(f"{name}.server")))))
    for frame in frames:
        assert validator.is_valid(json.loads(frame)), frame
    return {json.loads(frame)["type"] for frame in frames}


@pytest.mark.parametrize("system", [name for name in SYSTEMS if SYSTEMS[name].starter_shop()])
async def test_a_seats_messages_fit_its_systems_schema_and_the_common_one(live, system):
    tokens = (await live.create_table(system, starter_shop=True))["tokens"]
    async with live.seat(tokens["gm"]) as gm, live.seat(tokens["player"]) as player:
        [shop] = (entity["id"] for entity in gm.welcome["entities"] if entity["kind"] == "shop")
        sheet, owners = example_of(system).sheet, [player.welcome["seat"]["id"]]
        kay = (await gm.do("add_character", name="Kay", sheet=sheet, owners=owners))["character"]
        page = await player.ask("browse_shop", shop=shop, character=kay, limit=4)
        wanted = {"character": kay, "ware": next(w["id"] for w in page["wares"] if "quote" in w)}
        await player.ask("quote", command={"type": "buy", "id": new_id(), **wanted})
        await gm.do("undo", seq=(await player.do("buy", secret=True, **wanted))["seq"])
        await player.do("buy", character=kay, item={"name": "Map"})
        await player.request("buy", character=kay, ware="missing")
        await gm.do("roll", formula="4dF+1/2", visibility="blind")
        await gm.ask("invite", name="Bob")
        await gm.ask("upload", offset=0, data=base64.b64encode(b"name\n").decode())
        await gm.ask("preview_import", filename="shop.csv")
        await gm.ask("join_link")
        await gm.ask("claim_poster", world="verge")
        await player.ask("history")
    for name in (system, "common"):
        assert check(name, gm.frames + player.frames) >= {"welcome", "events", "reply", "refused"}


async def test_the_hosts_messages_fit_its_schema(live):
    async with live.host() as host:
        table = (await host.ask("create_table", name="Verge", system="stardrive"))["table"]
        for kind in ("gm_link", "replace_links", "back_up_table"):
            piece = await host.ask(kind, table=table)
        await host.ask("upload", offset=0, data=piece["data"])
        await host.ask("restore_table", replace=True, new_links=True)
        await host.ask("delete_table", table=table)
        await host.ask("list_tables")
        await host.request("delete_table", table=table)
    assert check("host", host.frames) == {"host_welcome", "reply", "refused"}
