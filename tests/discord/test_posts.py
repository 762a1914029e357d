"""What reaches the channel, and what never does."""

import re

import pytest

from tests.discord.stand_in import WEBHOOK
from tests.server.rig import RIFLE, add_character, roll_many, until
from tests.support.examples import example_of
from vttbridge.live.discord_channel import CHANNELS
from vttbridge.server.discord import backlog, text

ALICE = "200000000000000001"


async def seat_kay(gm, player, **more):
    seat = player.welcome["seat"]["id"]
    await gm.ask("set_discord", users={seat: ALICE})
    return await add_character(gm, owners=[seat], **more)


async def test_public_results_are_posted_in_order_and_nothing_secret(
    discord, gm, player, caught_up
):
    kay = await seat_kay(gm, player)
    spy = await add_character(gm, "Spy", visibility="gm")
    shop = (await gm.do("add_shop", name="Shop"))["created"]
    await gm.do("stock_shop", shop=shop, wares=[RIFLE])
    rolled = await player.do("roll", formula="1d20+2", title="Climb")
    await gm.do("roll", formula="1d20", title="Ambush", visibility="blind")
    await player.do("roll", formula="1d20", title="Sneak", visibility="gm")
    await gm.do("buy", character=kay, item={"name": "Poison", "price": {"dc": 3}}, secret=True)
    await gm.do("buy", character=spy, item={"name": "Cloak", "price": {"dc": 3}})
    await gm.do("award", to=[kay, spy], amount=6, reason="Salvage")
    await gm.do("call_roll", name="Luck", characters=[kay], target=777)
    [call] = [p["id"] for p in gm.events[-1]["patches"]]
    await player.do("answer_call", pending=call)

    shown = await caught_up(gm)
    face = rolled["rolls"][0]["dice"][0]["face"]
    assert f"1d20+2 [{face}] = {face + 2}" in shown
    assert "Kay: Wealth 9 → 12" in shown
    assert shown.index("Climb") < shown.index("Salvage") < shown.index("Kay: Luck")
    assert not re.search(r"\b(Ambush|Sneak|Poison|Spy|Cloak|777|Hit|Miss)\b", shown)


async def test_only_what_the_gm_chose_is_posted_and_only_from_then_on(
    server, discord, table, gm, player, caught_up
):
    await gm.ask("disconnect_discord")
    await gm.do("roll", formula="1d6", title="Before")
    await gm.ask("set_discord", webhook=WEBHOOK, posts=["mentions"])
    await gm.do("roll", formula="1d6", title="Unwanted")
    await gm.do("call_roll", name="Luck")
    await until(lambda: "Something waits" in discord.text)
    await gm.ask("set_discord", posts=["results"])
    await gm.do("call_roll", name="Pluck")
    await server.services.address.share("https://one.example")
    shown = await caught_up(gm)
    assert shown.count("Something waits") == 1
    assert not re.search("Before|Unwanted|example", shown)


async def test_what_people_type_stays_text(discord, gm, player, caught_up):
    typed = f"@everyone <@{ALICE}> **b** ||s|| [a](https://x.example) `c` :x: \\"
    await player.do("rename_seat", seat=player.welcome["seat"]["id"], name="# _Al_ @here")
    await player.do("roll", formula="1d6", title=typed)
    assert f"**# _Al_ @here: {typed}**" in await caught_up(gm)
    raw = next(iter(discord.messages.values()))["embeds"][0]["description"].splitlines()[0]
    assert not re.search(r"[*_~`|<>#\[\]@:/\\]", re.sub(r"\\.", "", raw[2:-2]))
    assert discord.pinged == []
    assert text.plain("1. one\n> two") == r"1\. one \> two"


async def test_long_results_are_split_to_fit(discord, gm, caught_up):
    await gm.ask("cue_overlay", action="pause")
    for number in range(12):
        await gm.do("roll", formula="20#40d100", title=f"Volley {number}. " + "🎲*" * 30)
    await gm.ask("cue_overlay", action="resume")
    volleys = re.findall(r"\*\*GM: Volley (\d+)", await caught_up(gm))
    assert volleys == [str(number) for number in range(12)]


async def test_a_pause_holds_results_and_the_gm_can_take_them_back(
    server, discord, gm, player, caught_up
):
    kay = await seat_kay(gm, player)
    await gm.ask("cue_overlay", action="pause")
    await gm.do("roll", formula="1d6", title="Held")
    await gm.do("take_off_stream", seq=(await gm.do("roll", formula="1d6", title="Oops"))["seq"])
    await gm.do("undo", seq=(await gm.do("award", to=[kay], amount=3, reason="Slip"))["seq"])
    await gm.do("call_roll", name="Luck")
    for number in (1, 2, 3):
        await gm.ask("set_discord", test=True)
        await until(lambda number=number: discord.text.count("a test") == number)
        await server.services.address.share(f"https://n{number}.example")
        await until(lambda number=number: f"n{number}.example" in discord.text)
    assert len(discord.messages) == 6

    await gm.ask("cue_overlay", action="resume")
    shown = await caught_up(gm)
    assert "Held" in shown
    assert not re.search("Oops|Slip|Undone", shown)
    assert discord.pinged == [ALICE]


async def test_a_roll_taken_off_the_stream_leaves_the_channel(discord, gm, caught_up):
    await gm.ask("cue_overlay", action="pause")
    first, second = [await gm.do("roll", formula="1d6", title=name) for name in ("Oops", "Fine")]
    await gm.ask("cue_overlay", action="resume")
    await until(lambda: "Fine" in discord.text)
    await gm.ask("cue_overlay", action="pause")
    await gm.do("take_off_stream", seq=first["seq"])
    await until(lambda: "Oops" not in discord.text)
    assert "Fine" in discord.text
    await gm.do("take_off_stream", seq=second["seq"])
    await until(lambda: not discord.messages)

    await gm.ask("cue_overlay", action="resume")
    third = await gm.do("roll", formula="1d6", title="Deleted by a moderator")
    await until(lambda: discord.messages)
    discord.messages.clear()
    await gm.do("take_off_stream", seq=third["seq"])
    await caught_up(gm)
    assert (await gm.ask("get_discord"))["state"] == "connected"


async def test_a_mention_says_only_that_something_waits(discord, gm, player, caught_up):
    kay = await seat_kay(gm, player)
    asked = await player.do("buy", character=kay, item={"name": "Spyglass"})
    await caught_up(gm)
    assert discord.pinged == []
    await gm.do("offer", pending=asked["created"], price={"dc": 5})
    await until(lambda: discord.pinged)
    await gm.do("offer", pending=asked["created"], price={"dc": 4})
    shown = await caught_up(gm)
    assert discord.pinged == [ALICE]
    assert f"Something waits for **{player.welcome['seat']['name']}** at Verge." in shown
    assert not re.search("Spyglass|Kay", shown)


async def test_nothing_secret_brings_a_mention(discord, gm, player, caught_up):
    kay = await seat_kay(gm, player)
    masked = await seat_kay(gm, player, name="Masked", visibility="private")
    for who, secret in ((kay, True), (masked, False)):
        asked = await player.do("buy", character=who, item={"name": "Poison"}, secret=secret)
        await gm.do("offer", pending=asked["created"], price={"dc": 5})
    await gm.do("call_roll", name="Notice", characters=[kay], visibility="gm")
    await gm.do("call_roll", name="Notice", characters=[masked, await add_character(gm, "Rook")])
    assert "waits" not in await caught_up(gm)


async def test_a_helper_is_mentioned_only_for_an_open_deal(server, discord, gm, player, caught_up):
    kay = await seat_kay(gm, player)
    link = await gm.ask("invite", name="Bob")
    rook = await add_character(gm, "Rook", owners=[link["seat"]])
    masked = await add_character(gm, "Masked", owners=[link["seat"]], visibility="private")
    shop = (await gm.do("add_shop", name="Shop"))["created"]
    await gm.do("stock_shop", shop=shop, wares=[RIFLE])
    deal = {"ware": (await gm.ask("browse_shop"))["wares"][0]["id"], "helpers": [kay]}
    async with server.seat(link["token"]) as bob:
        for hidden in ({"character": rook, "secret": True}, {"character": masked}):
            held = await bob.do("buy", **deal, **hidden)
            assert held["outcome"] == "Waiting for help"
            assert "waits" not in await caught_up(gm)
            await bob.do("decline", pending=held["created"])
        await bob.do("buy", **deal, character=rook)
    await caught_up(gm)
    assert discord.pinged == [ALICE]


@pytest.mark.parametrize("secret", [False, True])
async def test_a_choice_is_mentioned_only_after_an_open_deal(server, stack, caught_up, secret):
    scene = example_of("virgin-expanse")
    tokens = (await server.create_table("virgin-expanse"))["tokens"]
    gm = await stack.enter_async_context(server.seat(tokens["gm"]))
    await gm.ask("set_discord", webhook=WEBHOOK)
    owners = [(await gm.ask("invite", name="Alice"))["seat"]]
    kay = (await gm.do("add_character", name="Kay", sheet=scene.sheet, owners=owners))["character"]
    prize = {"name": "Prize", "price": scene.price}
    missed = await gm.do("buy", character=kay, item=prize, secret=secret, **scene.misses[0])
    assert "pending" in {patch["kind"] for patch in missed["patches"]}
    assert ("waits for **Alice**" in await caught_up(gm)) == (not secret)


async def test_a_game_nights_public_recap_is_posted_whole_and_once(discord, gm, caught_up):
    await gm.ask("set_discord", posts=["recaps"])
    kay = await add_character(gm)
    night = (await gm.do("start_night", name="Night *one*"))["created"]
    for number in range(50):
        await gm.do("give_item", holder=kay, name=f"Relic {number} " + "_" * 40)
    await gm.do("give_item", holder=kay, name="Poison", secret=True)
    await gm.do("end_night")
    await until(lambda: "Relic 49" in discord.text)
    assert len(discord.messages) == 2

    await gm.ask("set_discord", posts=["results"])
    await gm.do("start_night", name="Unwanted")
    await gm.do("end_night")
    shown = await caught_up(gm)
    assert shown.startswith("**Verge: Night *one***\n")
    recap = (await gm.ask("recap_night", night=night))["text"]
    assert re.findall("- .*", shown) == re.findall("- .*", recap)
    assert not re.search("Poison|Unwanted", shown)


async def test_each_new_address_is_posted_once_unless_the_link_is_closed(
    server, discord, gm, caught_up
):
    address = server.services.address
    assert "Join" not in await caught_up(gm)
    for shared in ("https://one.example", None, "https://one.example", "https://two.example"):
        await address.share(shared)
        await caught_up(gm)
    link = (await gm.ask("join_link"))["url"]
    await gm.ask("join_link", action="close")
    await address.share("https://three.example")
    links = re.findall("<(.*)>", await caught_up(gm))
    assert links == [link.replace("two.", "one."), link]


async def test_a_long_backlog_loses_its_oldest_and_says_so(
    server, discord, table, gm, caught_up, monkeypatch
):
    monkeypatch.setattr(backlog, "MAX_EVENTS", 20)
    await gm.ask("cue_overlay", action="pause")
    await gm.do("roll", formula="1d6", title="Oldest")
    await roll_many(gm, 25)
    await gm.do("roll", formula="1d6", title="Newest")
    await gm.ask("cue_overlay", action="resume")
    await until(lambda: "Newest" in discord.text)
    assert "Oldest" not in discord.text
    assert "left out" in (await gm.ask("get_discord"))["loss"]


async def test_a_restore_posts_nothing_again_and_a_delete_forgets_the_webhook(
    server, discord, table, gm, caught_up
):
    await gm.do("roll", formula="1d6", title="Backed up")
    async with server.host() as host:
        backup = await host.ask("back_up_table", table=table["table"])
        await caught_up(gm)
        await host.ask("upload", offset=0, data=backup["data"])
        await host.ask("restore_table", replace=True)
        assert (await caught_up(gm)).count("Backed up") == 1
        await host.ask("delete_table", table=table["table"])
    assert (await CHANNELS.read(server.services.store, table["table"])).webhook is None
