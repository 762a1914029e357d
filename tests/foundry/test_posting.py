"""Each public result is one chat message, and nothing else is."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.foundry.group import API, card, notice, say, seat_of
from tests.foundry.world import RefusedError, until

pytestmark = pytest.mark.asyncio(loop_scope="module")

FORMULAS = [
    "4d6kh3",
    "-1d4+2d20kl*2",
    "6d6r<3x>=5",
    "5d10cs>=8",
    "4d6min3max5",
    "4dF+0.5",
    "floor((2d6+1d4)/2)",
    "2*-1d8",
    "7",
    "{1d8x,1d6x}kh+2",
    "(1d4)d(2*3)%5",
    "3dcc1-max(1d4,2)",
    "5d10cs>=8df=1ms2",
]


def faces(roll):
    terms = roll["dice"] + [term for term in roll["terms"] if "results" in term]
    return [result["result"] for term in terms for result in term["results"]]


@pytest.mark.parametrize(("generation", "duplicates"), [(13, "overwrite"), (14, "reject")])
async def test_two_gms_two_tabs_and_a_player_post_the_servers_dice_once(
    gather, generation, duplicates
):
    group = await gather(generation, duplicates=duplicates)
    *_, ann = [await group.open(user) for user in ("gm2", "gm", "gm", "ann")]
    events = [await group.roll(formula) for formula in FORMULAS]
    events.append(await ann.evaluate(f"{API}.roll('1d20')"))
    events.append(await group.roll_and_wait())

    assert group.world.creations == [event["id"] for event in events]
    for event in events:
        message = group.world.messages[event["id"]]
        [roll], [rolled] = message["rolls"], event["rolls"]
        assert roll["total"] == rolled["total"]
        assert faces(roll) == [die["face"] for die in rolled["dice"]]
        assert (message["whisper"], message["blind"]) == ([], False)
    assert group.world.messages[events[-2]["id"]]["author"] == "ann"
    await expect(card(ann, events[0])).to_contain_text("Verified")


async def test_a_player_posts_with_no_gm_and_takes_over_from_one_who_vanishes_mid_post(gather):
    group = await gather(duplicates="overwrite")
    gm, _ = await group.open("gm"), await group.open("ann")

    async def vanish(_user):
        group.world.after_create = None
        await gm.close()

    group.world.after_create = vanish
    first, second = await group.roll(), await group.roll()
    assert (await group.posted(second))["author"] == "ann"
    assert group.world.creations == [first["id"], second["id"]]


async def test_a_reconnect_mid_post_and_a_cleared_log_bring_nothing_back(gather):
    group = await gather(13, duplicates="overwrite")
    gm = await group.open("gm")

    async def cut(_user):
        group.world.after_create = None
        await gm.evaluate("sockets.at(-1).close()")

    group.world.after_create = cut
    events = [await group.roll(), await group.roll(), await group.roll_and_wait()]
    await gm.evaluate(f"{API}.roll('1', {{visibility: 'gm'}})")
    group.world.clear_chat()
    await gm.reload()
    events.append(await group.roll_and_wait())
    assert group.world.creations == [event["id"] for event in events]


async def test_a_stalled_message_that_another_browser_posts_first_shows_once(gather):
    group = await gather(duplicates="reject")
    gm, _ = await group.open("gm"), await group.open("ann")

    async def stall(_user):
        group.world.before_create = None
        await gm.evaluate("sockets.at(-1).close()")
        await until(lambda: group.world.messages)

    group.world.before_create = stall
    first, second = await group.roll(), await group.roll_and_wait()
    assert list(group.world.messages) == [first["id"], second["id"]]
    assert group.world.messages[first["id"]]["author"] == "ann"
    await expect(gm.locator("#notifications .error")).to_have_count(0)


async def test_catching_up_is_capped_and_silent_but_a_live_burst_is_neither(gather):
    group = await gather()
    before_the_world = await group.roll()
    await (await group.open("gm")).close()
    missed = [await group.roll() for _ in range(25)]
    gm = await group.open("gm")
    burst = [await group.roll() for _ in range(25)]
    await group.posted(burst[-1])
    assert before_the_world["id"] not in group.world.creations
    assert group.world.creations == [event["id"] for event in missed[5:] + burst]
    live = [event["id"] for event in burst]
    await expect(card(gm, burst[-1])).to_be_visible()
    assert await gm.evaluate("simulated.dice3d") == {"thrown": live, "waitingForAuthor": []}
    assert [id for id, message in group.world.messages.items() if message["sound"]] == live


async def test_what_foundry_refuses_or_miscounts_does_not_stop_the_chat(gather):
    group = await gather()
    gm = await group.open("gm")

    async def refuse_the_first(_user):
        if group.world.creations[-1] == group.world.creations[0]:
            raise RefusedError("No")

    group.world.before_create = refuse_the_first
    await group.roll()
    second = await group.roll_and_wait()
    assert list(group.world.messages) == [second["id"]]
    await expect(notice(gm, "Foundry refused a chat message")).to_be_visible()

    await gm.evaluate("foundry.dice.Roll = {fromData: () => ({total: 0})}; null")
    plain = await group.posted(await group.roll("1d1+41"))
    assert (plain["rolls"], ">42<" in plain["content"]) == ([], True)


async def test_secrets_that_the_poster_can_see_stay_out_of_foundry(gather):
    group = await gather()
    gm, ann, bob = [await group.open(user) for user in ("gm", "ann", "bob")]
    add = {"sheet": {"wealth": 9}}
    kay = (await group.wire.do("add_character", name="Kay", **add))["character"]
    spy = (await group.wire.do("add_character", name="Mole", visibility="gm", **add))["character"]
    await group.wire.do(
        "buy", character=kay, item={"name": "Poison", "price": {"dc": 9}}, secret=True
    )
    await group.wire.do("buy", character=spy, item={"name": "Cipher", "price": {"dc": 13}})
    await group.wire.do("award", to=[kay, spy], amount=2)
    await ann.evaluate(f"{API}.roll('1d20+7000 # Sneak', {{visibility: 'gm'}})")
    await ann.evaluate(f"{API}.roll('1d20+8000', {{visibility: 'blind'}})")
    last = await group.roll_and_wait()

    for secret in ("Mole", "Poison", "Cipher", "Sneak", "+7000", "+8000"):
        assert secret not in group.shared
    await expect(notice(ann, "1d20+7000")).to_be_visible()
    await expect(notice(ann, "Rolled blind")).not_to_contain_text("8,0")
    await expect(notice(gm, "Sneak")).to_contain_text("Not shown to the other players: Ann: Sneak")
    await expect(notice(gm, "1d20+8000")).to_be_visible()
    await expect(card(bob, last)).to_be_visible()
    await expect(bob.locator("#notifications li")).to_have_count(0)


async def test_a_players_text_stays_text(gather):
    group = await gather(14)
    gm = await group.open("gm")
    text = "<img src=x onerror=alert(1)> [[1d6]] @UUID[Actor.x] &amp;"
    await say(gm, f"/vb 1d20[<b>9d9</b>]+1 # {text}")
    [message] = await until(lambda: list(group.world.messages.values()))
    assert message["rolls"][0]["formula"] == "1d20 + 1"
    await gm.evaluate(f"text => {API}.roll(`1d4 # ${{text}}`, {{visibility: 'gm'}})", text)
    await expect(gm.locator("#chat .vttbridge-verified")).to_be_visible()
    assert (await gm.inner_text(".vttbridge-title")).replace("\u2060", "") == text
    await expect(notice(gm, "<img src=x")).to_be_visible()
    await expect(gm.locator("img, b")).to_have_count(0)


async def test_a_card_is_drawn_from_the_record_and_opens_it(gather):
    group = await gather(13)
    gm = await group.open("gm")
    real = await group.roll("1d6 # Haggling")
    message = await group.posted(real)
    edited = message | {"content": '<div class="vttbridge-card">A natural 20</div>'}
    forged = edited | {"_id": "F" * 16}
    group.world.messages |= {real["id"]: edited, forged["_id"]: forged}
    await gm.reload()

    await expect(card(gm, real)).to_contain_text("Verified")
    await expect(card(gm, real)).not_to_contain_text("natural")
    await expect(card(gm, {"id": forged["_id"]})).to_contain_text("no record of this card")
    await card(gm, real).get_by_role("button", name="Details").click()
    await expect(gm.get_by_role("dialog")).to_contain_text("Haggling")
    await expect(gm.get_by_role("dialog")).to_contain_text("Dice checkVerified")


async def test_a_purchases_card_says_undone_for_as_long_as_it_is(gather, tmp_path):
    group = await gather()
    kay = (await group.wire.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    gm = await group.open("gm")
    bought = await group.wire.do("buy", character=kay, item={"name": "Rope", "price": {"dc": 2}})
    outcome = card(gm, bought).get_by_text(bought["outcome"])
    await expect(outcome).to_have_css("text-decoration-line", "none")
    await asyncio.to_thread(group.server.cli, "table", "backup", group.table_id, tmp_path / "kept")

    await group.posted(await group.wire.do("undo", seq=bought["seq"]))
    for _ in ("as it happens", "after a reload"):
        await expect(card(gm, bought)).to_contain_text("Undone")
        await expect(outcome).to_have_css("text-decoration-line", "line-through")
        await gm.reload()

    # The server undoes no undo, so only a restore takes one back.
    await expect(card(gm, bought)).to_contain_text("Undone")
    await asyncio.to_thread(group.server.cli, "table", "restore", tmp_path / "kept", "--replace")
    await expect(card(gm, bought)).not_to_contain_text("Undone")
    await expect(outcome).to_have_css("text-decoration-line", "none")


async def test_a_restart_of_the_server_posts_and_says_nothing(gather):
    group = await gather()
    gm = await group.open("gm")
    group.server.kill()
    await gm.wait_for_function(f"{API}.table.status.state === 'offline'")
    await asyncio.to_thread(group.server.start)
    await seat_of(gm)
    event = await gm.evaluate(f"{API}.roll('1d20')")
    await group.posted(event)
    page = await gm.evaluate(f"{API}.table.ask({{type: 'history', limit: 2}})")
    assert [one["type"] for one in page["events"]] == ["roll", "new_dice"]
    assert list(group.world.messages) == [event["id"]]
    await expect(gm.locator("#notifications li")).to_have_count(0)
