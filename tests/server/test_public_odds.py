"""An overlay asks for a purchase's odds afterwards, of whichever process it is connected to."""

from tests.server.rig import RIFLE, add_character, roll_many
from tests.server.test_pause import cue, paused_becomes
from vttbridge.server import limits


async def test_the_odds_are_those_of_the_table_as_it_was_and_wait_for_a_pause(gm, overlay):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    shop = (await gm.do("add_shop", name="Docks"))["created"]
    await gm.do("stock_shop", shop=shop, wares=[{"name": "Rifle", "price": {"dc": 17}}])
    ware = (await gm.ask("browse_shop", shop=shop))["wares"][0]["id"]
    await cue(gm, "pause")
    await paused_becomes(overlay, True)
    shown = (await gm.do("show_ware", ware=ware))["seq"]
    bought = (await gm.do("buy", character=kay, ware=ware))["seq"]
    secret = (await gm.do("buy", character=kay, ware=ware, secret=True))["seq"]
    await gm.do("award", to=[kay], amount=20)
    await gm.do("edit_shop", shop=shop, shift=5)
    for seq in shown, bought:
        assert (await overlay.request("public_odds", seq=seq))["code"] == "not_found"
    await cue(gm, "resume")
    await paused_becomes(overlay, False)

    chance, nothing = {"exact": "13/20", "value": 0.65}, {"type": "public_odds"}
    assert await overlay.ask("public_odds", seq=bought) == {**nothing, "success": chance}
    odds = await overlay.ask("public_odds", seq=shown)
    assert (odds["ware"]["price_text"], odds["buyers"][0]["chance"]) == ("DC 17", chance)
    await gm.do("edit_ware", ware=ware, hidden=True)
    await overlay.event((await gm.do("take_off_stream", seq=bought))["seq"])
    for seq in shown, bought, secret:
        assert await overlay.ask("public_odds", seq=seq) == nothing


async def test_going_back_through_the_log_stops_at_the_limit_of_a_quote(start, monkeypatch):
    server = await start()
    table = await server.create_table()
    async with server.seat(table["tokens"]["gm"]) as gm:
        bought = await gm.do("buy", character=await add_character(gm), item=RIFLE)
        await roll_many(gm, 40)
        assert "success" in await gm.ask("public_odds", seq=bought["seq"])
        log, read = server.services.runners[table["table"]].log, []
        decode = log.decode
        monkeypatch.setattr(log, "decode", lambda entry: read.append(entry) or decode(entry))
        monkeypatch.setattr(limits, "QUOTE_SECONDS", -1)
        assert await gm.ask("public_odds", seq=bought["seq"]) == {"type": "public_odds"}
        assert len(read) < 40
