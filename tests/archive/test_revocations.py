"""What was revoked stays revoked, whatever is deleted and restored afterwards."""

import json
import random
import secrets

import pytest

from scripts.make_fixtures import new_table, play
from tests.support.backups import back_up, restore
from tests.support.redis import RedisServer
from vttbridge.admin import backups, hosting
from vttbridge.admin.tokens import hashed
from vttbridge.archive.verify import verify
from vttbridge.live.table_log import TableLog
from vttbridge.model.entities import Character, Key, Pending, Seat
from vttbridge.model.events import Event
from vttbridge.store import Entry, Storage, StoreUnavailableError
from vttbridge.table.commands.pairing import Admit, PairCode, Redeem
from vttbridge.table.commands.seats import HOST, Invite, Reissue, Revoke


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path, redis):
    opened = await Storage(
        tmp_path / "data", redis.url if request.param == "redis" else None
    ).open()
    yield opened
    await opened.close()


@pytest.fixture
async def elsewhere(tmp_path):
    opened = await Storage(tmp_path / "elsewhere").open()
    yield opened
    await opened.close()


class Game:
    """A table on one server. A link is known by its token's hash."""

    def __init__(self, store, table):
        self.store, self.table = store, table

    async def log(self):
        return await TableLog.load(self.store, self.table)

    async def all(self, kind):
        return (await self.log()).state.all(kind)

    async def do(self, kind, *fields, **more):
        """The seat that the command concerned, and the link that it made, if any."""
        link, command = secrets.token_hex(32), kind(*fields, **more, id=hosting.new_command_id())
        event = await (await self.log()).execute(HOST, command, token_hash=link)
        assert isinstance(event, Event), event
        return event.created, link

    async def links(self, seat):
        return {key.id for key in (await self.all(Key)).values() if key.seat == seat}

    async def back_up(self):
        return await back_up(self.store, self.table)

    async def restore(self, data, **more):
        return await restore(self.store, data, replace=True, **more)

    async def delete(self):
        await hosting.delete_table(self.store, self.table)


@pytest.fixture
async def game(store):
    return Game(store, (await new_table(store, "stardrive"))[0].table)


async def test_a_replaced_link_stays_dead_after_the_table_is_deleted(game):
    ann, _ = await game.do(Invite, "Ann")
    backup = await game.back_up()
    _, successor = await game.do(Reissue, ann)
    await game.delete()
    restored = await restore(game.store, backup, replace=False)
    assert await game.links(ann) == {successor}
    assert restored.unchecked == []


async def test_a_backup_from_before_the_seat_and_then_the_right_one(game):
    older = await game.back_up()
    ann, _ = await game.do(Invite, "Ann")
    right = await game.back_up()
    _, successor = await game.do(Reissue, ann)
    await game.restore(older)
    assert ann not in await game.all(Seat)
    assert await game.links(ann) == set()
    await game.restore(right)
    assert await game.links(ann) == {successor}


async def test_a_used_pairing_code_stays_used(game):
    ann, first = await game.do(Invite, "Ann")
    _, code = await game.do(PairCode, ann)
    backup = await game.back_up()
    _, paired = await game.do(Redeem, code)
    await game.delete()
    await game.restore(backup)
    assert await game.links(ann) == {first, paired}


async def test_a_removed_seat_stays_removed_and_its_characters_stay(game):
    ann, _ = await game.do(Invite, "Ann", account="foundry:ann")
    log = await game.log()
    await play(log, "add_character", name="Kay", sheet={"wealth": 5}, owners=[ann])
    request = {"type": "add_character", "id": "a" * 20, "name": "Zoe", "sheet": {"wealth": 5}}
    await log.execute(log.state.all(Seat)[ann], log.codec.read(json.dumps(request)))
    assert await game.all(Pending)
    backup = await game.back_up()
    await game.do(Revoke, ann)
    await game.restore(backup)

    assert ann not in await game.all(Seat)
    assert not await game.all(Pending)
    assert [(one.name, one.owners) for one in (await game.all(Character)).values()] == [("Kay", ())]
    await game.restore(await game.back_up())
    record = b"".join([lines async for lines in backups.export(game.store, game.table)])
    assert len(verify(record.decode().splitlines()).chains) == 6


async def test_the_new_gm_takes_over_a_backup_whose_gm_was_removed(game):
    backup, [first, *_] = await game.back_up(), await game.all(Seat)
    second, link = await game.do(Invite, "Morgan", "gm")
    await game.do(Revoke, first)
    await game.restore(backup)
    assert [seat.id for seat in (await game.all(Seat)).values() if seat.role == "gm"] == [second]
    assert await game.links(second) == {link}


async def test_two_servers_that_removed_each_others_gm_leave_a_seat_for_one(game, elsewhere):
    [first, *_], (second, _) = await game.all(Seat), await game.do(Invite, "Morgan", "gm")
    other = Game(elsewhere, game.table)
    await other.restore(await game.back_up())
    await game.do(Revoke, first)
    await other.do(Revoke, second)
    await game.restore(await other.back_up())
    assert await game.links(first) == await game.links(second) == set()
    link = await hosting.gm_link(game.store, "", game.table, keep=True)
    await game.restore(await game.back_up())
    assert await game.links(link.seat) == {hashed(link.token)}


async def test_a_forgotten_account_is_known_again_only_once_the_gm_admits_it(game):
    ann, _ = await game.do(Invite, "Ann", account="owlbear:ann")
    backup = await game.back_up()
    await game.do(Reissue, ann)
    forgetting = await game.back_up()
    await game.restore(backup)
    assert (await game.all(Seat))[ann].accounts == ()
    await game.do(Admit, "", "Ann", "owlbear:ann", ann)
    await game.restore(forgetting)
    assert (await game.all(Seat))[ann].accounts == ("owlbear:ann",)


async def test_what_another_server_revoked_comes_with_its_backup(game, elsewhere):
    ann, _ = await game.do(Invite, "Ann", account="owlbear:ann")
    older, other = await game.back_up(), Game(elsewhere, game.table)
    await other.restore(older)
    _, successor = await other.do(Reissue, ann)
    restored = await game.restore(await other.back_up())
    assert [seat.name for seat in restored.unchecked] == ["Ann"]
    await game.restore(older)
    assert await game.links(ann) == {successor}
    assert (await game.all(Seat))[ann].accounts == ()


@pytest.mark.parametrize("seed", range(8))
async def test_any_chain_of_steps(game, seed):
    """The expected links and accounts of each seat are kept here, and never go back in time."""
    chance, files = random.Random(seed), [await game.back_up()]
    first_seats, expected = set(await game.all(Seat)), {}
    steps = ["invite", "admit", "replace", "revoke", "back up", "restore", "restore", "delete"]
    for number in range(50):
        step, seats = chance.choice(steps), [s for s in await game.all(Seat) if s in expected]
        seat = chance.choice(seats) if seats else None
        if step == "back up":
            files.append(await game.back_up())
        elif step in ("restore", "delete"):
            if step == "delete":
                await game.delete()
            assert (await game.restore(chance.choice(files))).unchecked == []
        elif step == "invite" or not seat:
            seat, link = await game.do(Invite, "Ann")
            expected[seat] = {link}, set()
        elif step == "admit":
            expected[seat][0].add((await game.do(Admit, "", "Ann", f"{number}", seat))[1])
            expected[seat][1].add(f"{number}")
        elif step == "replace":
            expected[seat] = {(await game.do(Reissue, seat))[1]}, set()
        else:
            await game.do(Revoke, seat)
            del expected[seat]
        for seat in (await game.all(Seat)).values():
            if seat.id not in first_seats:
                assert (await game.links(seat.id), set(seat.accounts)) == expected[seat.id]


def before_first(monkeypatch, store, method, meanwhile):
    """Let something happen just before the next call of one of the store's methods."""
    real = getattr(store, method)

    async def late(*args, **more):
        monkeypatch.setattr(store, method, real)
        await meanwhile()
        return await real(*args, **more)

    monkeypatch.setattr(store, method, late)


@pytest.mark.parametrize("deleting", [False, True])
@pytest.mark.parametrize("moment", ["read", "swap_setting"])
async def test_a_link_that_is_replaced_meanwhile(game, monkeypatch, moment, deleting):
    ann, _ = await game.do(Invite, "Ann")
    backup, successors = await game.back_up(), set()

    async def replace():
        successors.add((await game.do(Reissue, ann))[1])

    before_first(monkeypatch, game.store, moment, replace)
    if deleting:
        await game.delete()
    await game.restore(backup)
    assert await game.links(ann) == successors


@pytest.mark.parametrize("moment", ["swap_setting", "create"])
async def test_a_restore_that_fails_half_way_changes_no_link(game, monkeypatch, moment):
    ann, _ = await game.do(Invite, "Ann")
    backup = await game.back_up()
    _, successor = await game.do(Reissue, ann)

    async def fail():
        raise StoreUnavailableError

    before_first(monkeypatch, game.store, moment, fail)
    with pytest.raises(StoreUnavailableError):
        await game.restore(backup, new_links_at="http://127.0.0.1")
    assert await game.links(ann) == {successor}
    await game.restore(backup)
    assert await game.links(ann) == {successor}


async def test_a_full_redis_deletes_a_table_and_keeps_its_revocations(tmp_path):
    with RedisServer(tmp_path / "redis") as server:
        store = await Storage(tmp_path, server.url).open()
        try:
            game = Game(store, (await new_table(store, "stardrive"))[0].table)
            ann, _ = await game.do(Invite, "Ann")
            backup = await game.back_up()
            _, successor = await game.do(Reissue, ann)
            for number in range(100):
                head = await store.head(game.table)
                bulk = Entry(
                    head.position.seq + 1, "bulk", f"{number}", secrets.token_bytes(80_000)
                )
                assert await store.commit(game.table, head.position, head.epoch, bulk)
            server.call("CONFIG", "SET", "maxmemory", 6 * 2**20)
            with pytest.raises(StoreUnavailableError, match="OOM"):
                await store.ping()
            await game.delete()
            await game.restore(backup)
            assert await game.links(ann) == {successor}
        finally:
            await store.close()


async def test_a_damaged_log_may_hide_a_revocation_so_the_host_is_told(game):
    backup, head = await game.back_up(), await game.store.head(game.table)
    damaged = Entry(head.position.seq + 1, "damaged", "damaged", b'{"patches":[{"ki')
    assert await game.store.commit(game.table, head.position, head.epoch, damaged)
    assert len((await game.restore(backup)).unchecked) == 3


@pytest.mark.parametrize("at_once", [False, True])
async def test_another_server_names_the_seats_and_replaces_every_link(game, elsewhere, at_once):
    older = await game.back_up()
    ann, _ = await game.do(Invite, "Ann", account="owlbear:ann")
    newer, other = await game.back_up(), Game(elsewhere, game.table)
    restored = await other.restore(newer)
    assert [seat.name for seat in restored.unchecked] == ["GM", "Player", "Overlay", "Ann"]

    if at_once:
        links = (await other.restore(older, new_links_at="http://127.0.0.1")).links
    else:
        await other.restore(older)
        links = (await hosting.replace_links(elsewhere, "http://127.0.0.1", game.table)).links
    assert [link.url.partition("#")[0][16:] for link in links] == ["/", "/", "/overlay"]
    new = {hashed(link.token): link.seat for link in links}
    assert {key.id: key.seat for key in (await other.all(Key)).values()} == new
    await other.restore(newer)
    assert set(await other.all(Key)) == set(new)
    assert (await other.all(Seat))[ann].accounts == ()
