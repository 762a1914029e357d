"""Importing and browsing over a socket."""

import base64
import json

ROWS = """Weapon\tDamage\tPurchase DC\tMaker\tNotes
Blades
Knife\t1d4\t5\tOda\t
Sabre\t1d8\t19\tOda\tStolen
Guns
Rifle\t2d8\t13\tVoss\t
Cannon\t9d6\tlots\tVoss\t
"""


async def test_a_table_is_imported_as_the_gm_says_and_browsed_by_a_player(server):
    async with server.host() as host:
        tokens = (await host.ask("create_table", name="T", system="stardrive"))["tokens"]
    async with server.seat(tokens["gm"]) as gm, server.seat(tokens["player"]) as player:
        owners = [player.welcome["seat"]["id"]]
        kay = await gm.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners)
        shop = (await gm.do("add_shop", name="Stall"))["created"]
        await gm.ask("upload", offset=0, data=base64.b64encode(ROWS.encode()).decode())
        asked = {"filename": "rows", "shop": shop, "leave_out": ["Cannon"]}
        preview = await gm.ask("preview_import", **asked, columns={"Maker": "detail"})
        assert preview["changes"]["new"] == {"first": ["Knife", "Sabre", "Rifle"], "total": 3}
        await gm.do("import_shop", shop=shop)
        # The shop shows the makers now, so nobody has to say so again.
        assert (await gm.ask("preview_import", **asked))["changes"]["unchanged"] == 3

        async def names(**query):
            page = await player.ask("browse_shop", character=kay["character"], **query)
            assert "Stolen" not in json.dumps(page)
            assert page["categories"] == {"Blades": 2, "Guns": 1}
            return [ware["name"] for ware in page["wares"]]

        assert await names(sort="price", descending=True) == ["Sabre", "Rifle", "Knife"]
        assert await names(sort="chance", category="Blades") == ["Sabre", "Knife"]
        assert await names(shop=shop, max_price={"dc": 12}) == ["Knife"]
        # At Wealth 9, DC 13 is 85% and DC 19 is 55%.
        assert await names(min_chance=0.85) == ["Knife", "Rifle"]
