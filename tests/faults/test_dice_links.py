"""No die is drawn from an unspent link or seed unless it is committed or that is retired."""

import shutil
from hashlib import sha256

import pytest

from tests.server.rig import add_character, in_process, resend, roll, roll_many, stored_log
from tests.support.server import Server, new_id
from vttbridge.live import chain_guard, table_log
from vttbridge.store import StoreUnavailableError

PROBE = "1/(1d20cs>=18)+999d6kh999kh999kh999"


@pytest.fixture
def drawn(monkeypatch):
    """Every link and seed that dice were drawn from."""
    links, fair_draw = [], chain_guard.fair_draw

    def watched(link, nonce):
        links.append(link.hex())
        return fair_draw(link, nonce)

    monkeypatch.setattr(chain_guard, "fair_draw", watched)
    return links


@pytest.fixture(params=["public", "gm"])
def visibility(request):
    return request.param


def source(event):
    """The link or the seed that made an event's dice."""
    return event["fair"]["link"] if "fair" in event else event["seeds"][0]["seed"]


@pytest.mark.parametrize("snapshots", [False, True])
async def test_a_used_id_draws_no_dice(tmp_path, drawn, monkeypatch, snapshots, visibility):
    if snapshots:
        monkeypatch.setattr(table_log, "SNAPSHOT_EVENTS", 2)
    used = roll(visibility=visibility)
    async with in_process(tmp_path) as server:
        table = await server.create_table()
        async with server.seat(table["tokens"]["player"]) as player:
            first = await resend(player, used)
            await roll_many(player, 5)
            assert (await resend(player, {**used, "formula": PROBE}))["code"] == "id_reused"
    async with in_process(tmp_path) as server, server.seat(table["tokens"]["player"]) as player:
        assert bool(await server.services.store.load_snapshot(table["table"])) == snapshots
        assert (await resend(player, {**used, "formula": PROBE}))["code"] == "id_reused"
        assert await resend(player, used) == first
    assert len(drawn) == 6


async def test_a_link_is_retired_when_its_commit_fails(tmp_path, drawn, monkeypatch, visibility):
    async def fail(*_):
        raise StoreUnavailableError("The disk is full.")

    async with in_process(tmp_path) as server:
        table = await server.create_table()
        async with server.seat(table["tokens"]["player"]) as player:
            with monkeypatch.context() as outage:
                outage.setattr(server.services.store, "commit", fail)
                for _ in range(5):
                    assert (await resend(player, roll(PROBE, visibility=visibility)))[
                        "code"
                    ] == "unavailable"
            [probed] = drawn
            event = await player.do("roll", formula="1d20", visibility=visibility)
    assert source(event) != probed
    assert [e["type"] for e in player.events] == ["new_dice", "roll"]


@pytest.mark.parametrize("still_allowed", [True, False])
async def test_a_link_that_loses_a_race_is_committed_or_retired(
    tmp_path, redis, drawn, monkeypatch, still_allowed
):
    async with in_process(tmp_path, redis.url) as slow, in_process(tmp_path, redis.url) as fast:
        table = await slow.create_table()
        tokens, commit = table["tokens"], slow.services.store.commit
        async with fast.seat(tokens["gm"]) as gm:
            kay, other = await add_character(gm), await add_character(gm, "Lee")

            async def commit_too_late(*args):
                monkeypatch.setattr(slow.services.store, "commit", commit)
                await gm.do("remove_character", character=other if still_allowed else kay)
                return await commit(*args)

            async with slow.seat(tokens["gm"]) as buyer:
                monkeypatch.setattr(slow.services.store, "commit", commit_too_late)
                item = {"name": "Yacht", "price": {"dc": 20}}
                answer = await buyer.request("buy", character=kay, item=item)
        last = (await stored_log(slow, table["table"], redis.url))[-1]
    if still_allowed:
        assert drawn == [answer["fair"]["link"]] * 2
        assert last["type"] == "buy"
    else:
        assert (answer["code"], len(drawn), last["type"]) == ("not_found", 1, "new_dice")


@pytest.mark.parametrize("winner", ["public", "gm"])
async def test_a_seed_that_loses_a_race_serves_one_event(
    tmp_path, redis, drawn, monkeypatch, winner
):
    async with in_process(tmp_path, redis.url) as slow, in_process(tmp_path, redis.url) as fast:
        tokens, commit = (await slow.create_table())["tokens"], slow.services.store.commit
        async with fast.seat(tokens["gm"]) as gm, slow.seat(tokens["player"]) as player:

            async def commit_too_late(*args):
                monkeypatch.setattr(slow.services.store, "commit", commit)
                await gm.do("roll", formula="1d20", visibility=winner)
                return await commit(*args)

            monkeypatch.setattr(slow.services.store, "commit", commit_too_late)
            event = await player.do("roll", formula="1d20", visibility="gm")
    lost, won, kept = drawn
    assert source(event) == kept != won
    assert lost == (kept if winner == "public" else won)
    assert [e["type"] for e in player.events] == [
        "roll" if winner == "public" else "hidden",
        "roll",
    ]


async def test_an_older_data_directory_serves_no_link_or_seed_twice(tmp_path):
    server, data, ids = Server(tmp_path), tmp_path / "data", [new_id() for _ in range(20)]
    secret_id = new_id()

    async def evening():
        with server:
            async with server.seat(token) as player:
                known = {anchor["chain"] for anchor in player.welcome["chains"]["anchors"]}
                fair = [(await resend(player, {**roll(), "id": each}))["fair"] for each in ids]
                secret = await resend(player, {**roll(visibility="gm"), "id": secret_id})
            server.stop()
        # The chains were announced before anyone could ask, so these rolls verify.
        assert {each["chain"] for each in fair} <= known
        first_due = player.welcome["chains"]["seeds"][0]["hash"]
        assert sha256(bytes.fromhex(source(secret))).hexdigest() == first_due
        return {source(secret), *(each["link"] for each in fair)}

    with server:
        token = (await server.create_table())["tokens"]["player"]
        server.stop()
    shutil.copytree(data, tmp_path / "older")
    first = await evening()
    shutil.rmtree(data)
    shutil.copytree(tmp_path / "older", data)
    assert not first & await evening()


async def test_chains_are_retired_once_in_a_run(tmp_path):
    async with in_process(tmp_path) as server:
        table = await server.create_table()
    async with in_process(tmp_path) as server, in_process(tmp_path) as second:
        for each in (server, second, server, second):
            async with each.seat(table["tokens"]["gm"]) as gm:
                await gm.do("roll", formula="1d6")
        kinds = [event["type"] for event in await stored_log(server, table["table"])]
    assert kinds == ["create_table", "new_dice", "roll", "new_dice", "roll", "roll", "roll"]
