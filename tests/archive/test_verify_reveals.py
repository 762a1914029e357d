"""Checking revealed rolls in an export."""

import asyncio
import copy
import hmac
from hashlib import sha256

import pytest

from scripts.make_fixtures import new_table, play
from tests.archive.test_verify import check, other_face, record_of
from tests.support.backups import back_up, restore
from vttbridge.archive.verify import VerifyError
from vttbridge.live.table_log import TableLog
from vttbridge.model.entities import Seat
from vttbridge.store import Storage


async def game(folder):
    store = await Storage(folder).open()
    try:
        log, _ = await new_table(store, "stardrive")
        await play(log, "roll", formula="9d64", visibility="gm")  # 2
        await play(log, "roll", formula="3#4d6kh3", visibility="blind", by="player")  # 3
        await play(log, "roll", formula="9d64", visibility="gm")  # 4, never revealed
        await play(log, "reveal", seq=3)  # 5
        await restore(store, await back_up(store, log.table), replace=True)
        log = await TableLog.load(store, log.table)
        await play(log, "reveal", seq=2)  # 7
        drawn = [await play(log, "draw_dice", count=9, sides=sides) for sides in (100, "F")]
        total = sum(event.rolls[0].total for event in drawn) + 2
        rolls = [{"formula": "9d100+9dF+2", "total": total, "draws": [e.created for e in drawn]}]
        await play(log, "use_draws", rolls=rolls, message="m", visibility="public")  # 10
        owners = [seat.id for seat in log.state.all(Seat).values() if seat.role == "player"]
        ann = await play(
            log, "add_character", name="A", sheet={"wealth": 9}, owners=owners, visibility="private"
        )
        gun = {"character": ann.character, "name": "Gun", "dc": 5, "appeal": True}
        asked = await play(log, "on_hand", by="player", **gun)
        await play(log, "approve", pending=asked.created)  # 13
        await play(log, "reveal", seq=13, by="player")  # 14
        await play(log, "roll", formula="1d6 # Oops")  # 15
        await play(log, "take_off_stream", seq=15)
        return await record_of(store, log.table)
    finally:
        await store.close()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return asyncio.run(game(tmp_path_factory.mktemp("game")))


def test_revealed_rolls_count_as_checked(played):
    report = check(played)
    assert (report.checked, report.unproven) == (3 + 1 + 1 + 1 + 1, 0)
    assert played[14]["seeds"][0]["nonce"] == played[12]["command"]


def test_a_revealed_roll_follows_the_documented_scheme(played):
    seed = bytes.fromhex(played[7]["seeds"][0]["seed"])
    assert sha256(seed).hexdigest() == played[1]["seed_hashes"][0]
    nonce = played[2]["command"]
    words = b"".join(hmac.digest(seed, f"{nonce}:{i}".encode(), "sha256") for i in range(2))
    faces = [int.from_bytes(words[at : at + 4]) % 64 + 1 for at in range(0, 36, 4)]
    assert [die["face"] for die in played[7]["rolls"][0]["dice"]] == faces


def seed(lines, seq):
    return lines[seq]["seeds"][0]


def revealed_again(lines):
    lines[14].update({key: lines[7][key] for key in ("rolls", "seeds", "reveals")})


TAMPERING = [
    (lambda x: other_face(x, 7), "Event 7 .* was changed: die 1"),
    (lambda x: other_face(x, 10), "Event 10 .* was changed: die 1"),
    (lambda x: x[10]["seeds"].reverse(), "Event 10 .* was changed"),
    (lambda x: seed(x, 7).update(seed="0" * 64), "Event 7 .* event 2 did not spend"),
    (lambda x: seed(x, 7).update(seed="zz"), "Event 7 .* event 2 did not spend"),
    (lambda x: seed(x, 7).update(seq=4), "Event 7 .* event 4 did not spend"),
    (lambda x: seed(x, 7).update(seq=9), "Event 7 .* event 9 did not spend"),
    (lambda x: seed(x, 7).update(nonce=x[4]["command"]), "Event 7 .* another id"),
    (lambda x: x[7].pop("seeds"), "Event 7 .* added or removed"),
    (lambda x: x[5]["rolls"].pop(), "Event 5 .* added or removed"),
    (
        lambda x: (
            x[10]["seeds"][0].update(dice=10**12) or x[10]["seeds"][1].update(dice=18 - 10**12)
        ),
        "Event 10",
    ),
    (lambda x: x[7]["rolls"][0].pop("secret"), "Event 7 .* relabelled"),
    (lambda x: x[2].pop("seed_hashes"), "Event 5 .* did not spend"),
    (lambda x: x[3].update(seed_hashes=x[2]["seed_hashes"]), "Event 3 .*repeated seed"),
    (revealed_again, "Event 14 .* served already"),
]


@pytest.mark.parametrize(("tamper", "words"), TAMPERING)
def test_tampering_is_named(played, tamper, words):
    lines = copy.deepcopy(played)
    tamper(lines)
    with pytest.raises(VerifyError, match=words):
        check(lines)
