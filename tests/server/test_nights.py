"""Recaps and what a seat missed, over real sockets."""

from tests.support.server import Server


async def test_a_recap_and_what_a_player_missed_outlast_a_restart(tmp_path):
    with Server(tmp_path) as server:
        table = await server.create_table()
        tokens = table["tokens"]
        async with server.seat(tokens["gm"]) as gm:
            async with server.seat(tokens["player"]) as ann:
                owners = [ann.welcome["seat"]["id"]]
                kay = await gm.do("add_character", name="Kay", sheet={"wealth": 9}, owners=owners)
                lee = await gm.do("add_character", name="Lee", sheet={"wealth": 9})
                night = (await gm.do("start_night"))["created"]
                asked = await ann.do("buy", character=kay["character"], item={"name": "Yacht"})
                # A first visit has missed nothing.
                assert (await ann.ask("last_seen"))["seq"] == asked["seq"]
            await gm.do("decline", pending=asked["created"], reason="Not on this moon")
            await gm.do("give_item", holder=kay["character"], name="Idol")
            await gm.do("give_item", holder=lee["character"], name="Poison", secret=True)
            await gm.do("give_item", holder=lee["character"], name="Map")
            so_far = (await gm.ask("recap_night", night=night))["text"]
            last = await gm.do("end_night")
            await gm.do("give_item", holder=lee["character"], name="Later")
        server.stop()
        server.start()

        async with server.seat(tokens["player"]) as ann:
            after = (await ann.ask("last_seen"))["seq"]
            missed = (await ann.ask("history", kind="mine", after=after))["events"]
            assert [event["title"] for event in missed] == [
                "The GM gives Kay Idol",
                "Kay asks for Yacht",
            ]
            assert (missed[1]["outcome"], "patches" in missed[0]) == ("Declined", False)
            assert (await ann.ask("last_seen", seq=last["seq"]))["seq"] == last["seq"]
            assert (await ann.ask("last_seen", seq=1))["seq"] == last["seq"]
            recap = await ann.ask("recap_night", night=night)
        assert (recap["text"], recap["whole"]) == (so_far, True)
        assert recap["sections"] == [
            {"heading": "Loot and awards", "lines": ["Kay: Idol", "Lee: Map"]}
        ]
