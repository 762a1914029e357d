"""A game that is data, edited in mid-campaign, through other servers, a backup and a restore."""

import base64
import gzip
import json


async def test_an_edited_game_lives_in_its_tables_log(server, other, tmp_path):
    async with server.host() as host:
        coins = (await host.ask("check_game", preset="coins"))["definition"]
        table = await host.ask("create_table", name="Mine", definition=coins, starter_shop=True)
    tokens = table["tokens"]
    async with server.seat(tokens["gm"]) as gm, other.seat(tokens["gm"]) as second:
        kay = (await gm.do("add_character", name="Kay", sheet={"gp": 3}))["character"]
        coins["sheet"] = [{"id": "luck", "label": "Luck", "public": True}]
        coins["price"].append({"id": "weight", "label": "Weight", "default": 0})
        edit = await gm.do("edit_game", definition=coins)
        assert "rulebook" not in [patch["kind"] for patch in edit["patches"]]
        await second.event(edit["seq"])
        await second.do("edit_sheet", character=kay, sheet={"gp": 3, "luck": 4})
        schema = (await second.ask("describe_system"))["schema"]
        assert schema["x-system"]["scores"] == {"purse": "Purse", "luck": "Luck"}
        zipped = (await second.ask("describe_system", gzip=True))["data"]
        assert json.loads(gzip.decompress(base64.b64decode(zipped))) == schema

    server.cli("table", "backup", table["table"], tmp_path / "backup")
    server.cli("table", "restore", tmp_path / "backup", "--replace")
    async with other.seat(tokens["gm"]) as gm:
        shop = (await gm.do("add_shop", name="Stall"))["created"]
        await gm.ask(
            "upload", offset=0, data=base64.b64encode(b"Name,Cost,Weight\nAxe,1 gp,4").decode()
        )
        await gm.ask("preview_import", filename="shop.csv")
        await gm.do("import_shop", shop=shop)
        [axe] = (await gm.ask("browse_shop", shop=shop))["wares"]
        assert axe["price_text"] == "1 gp, Weight 4"
        assert (await gm.do("buy", character=kay, ware=axe["id"]))["changes"][0]["after"] == 200
        assert 'id = "luck"' in (await gm.ask("check_game", export=True))["toml"]


async def test_a_game_with_a_mistake_can_be_kept_as_a_file(server):
    unfinished = {"format": 1, "name": "Mine", "conditions": [{"label": "Rich", "when": "gold"}]}
    async with server.host() as host:
        exported = await host.ask("check_game", definition=unfinished, export=True)
        imported = await host.ask("check_game", toml=exported["toml"])
    assert imported["definition"] == unfinished
    assert [problem["path"] for problem in imported["problems"]] == ["conditions[0].when"]
