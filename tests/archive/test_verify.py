import asyncio
import copy
import json

import pytest

from scripts.make_fixtures import new_table, play
from tests.support.backups import back_up, restore
from vttbridge.admin import backups
from vttbridge.archive.verify import VerifyError, verify
from vttbridge.dice import parse, read_rolls
from vttbridge.live.table_log import TableLog
from vttbridge.model.entities import Seat
from vttbridge.store import Storage

MISTAKES = ("2d6rx=4", "1d20d4", "2d6kh5", "1d6r7", "3d6xo10", "2d6r0<3", "2d6min7")


async def record_of(store, table):
    data = b"".join([lines async for lines in backups.export(store, table)])
    return [json.loads(line) for line in data.splitlines()]


def check(lines):
    return verify(map(json.dumps, lines))


async def game(folder):
    store = await Storage(folder).open()
    try:
        log, _ = await new_table(store, "stardrive")
        owners = [seat.id for seat in log.state.all(Seat).values() if seat.role == "player"]
        kay = (await play(log, "add_character", name="K", sheet={"wealth": 40})).character
        ann = await play(log, "add_character", name="A", sheet={"wealth": 9}, owners=owners)
        car = {"name": "Car", "price": {"dc": 52}}
        await play(log, "roll", formula="8d20kh3 + 4dF + 2d6x / 4")  # 4
        await play(log, "roll", formula="1d20", visibility="blind")
        await play(log, "roll", formula="1 / floor(1d1000000 / 1000000)")  # 6, void
        await play(log, "roll", formula="2 + 3")
        await play(log, "buy", character=kay, item=car, ruling={"faces": [20]})  # 8
        await restore(store, await back_up(store, log.table), replace=True)
        log = await TableLog.load(store, log.table)
        gun = {"character": ann.character, "name": "Gun", "dc": 5, "appeal": True}
        asked = await play(log, "on_hand", by="player", **gun)  # 10
        [pending] = [patch.id for patch in asked.patches if patch.kind == "pending"]
        await play(log, "approve", pending=pending)  # 11
        await play(log, "roll", formula="9d100")
        await play(log, "roll", formula="9d100")  # 13
        return await record_of(store, log.table)
    finally:
        await store.close()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return asyncio.run(game(tmp_path_factory.mktemp("game")))


async def test_repeats_check_out_and_so_do_mistaken_formulas_that_were_once_rolled(
    tmp_path, monkeypatch
):
    store = await Storage(tmp_path).open()
    try:
        log, _ = await new_table(store, "stardrive")
        await play(log, "roll", formula="6#4d6k3")
        await play(log, "roll", formula="20#6/(1d2-1)")
        await play(log, "roll", formula="4#{(1d4)d6x,9dcc1,9dFcs>0}kh2%1d4")
        with monkeypatch.context() as lenient:
            lenient.setattr("vttbridge.dice.parser.refuse_mistakes", lambda dice: None)
            for formula in MISTAKES:
                await play(log, "roll", formula=formula)
        parse.cache_clear()
        read_rolls.cache_clear()
        assert check(await record_of(store, log.table)).checked == 30 + len(MISTAKES)
    finally:
        await store.close()


async def test_a_blank_fate_die_checks_out_with_its_miss_stated_or_not(tmp_path):
    store = await Storage(tmp_path).open()
    try:
        log, _ = await new_table(store, "stardrive")
        await play(log, "roll", formula="99dFcs>0")
        record = await record_of(store, log.table)
    finally:
        await store.close()
    assert check(record).checked == 1
    blanks = [die for die in record[-2]["rolls"][0]["dice"] if die["face"] == 0]
    assert {die.pop("value") for die in blanks} == {0}  # 0.1.0 left it out
    assert check(record).checked == 1


def test_an_honest_record_checks_out(played):
    report = check(played)
    assert played[11]["asked"] == played[10]["command"]
    assert (report.events, report.checked, report.void, report.entered) == (13, 7, 1, 1)
    assert report.hidden == sum(line.get("type") == "hidden" for line in played) > 0
    assert [chain.anchor for chain in report.chains] == [
        anchor["anchor"] for line in played for anchor in line.get("anchors", ())
    ]


def roll(lines, seq):
    return lines[seq]["rolls"][0]


def other_face(lines, seq):
    die = roll(lines, seq)["dice"][0]
    face = die["face"] % die["sides"] + 1
    roll(lines, seq)["total"] += face - die["face"]
    die["face"] = face


def unlinked(seq, **labels):
    return lambda lines: (roll(lines, seq).update(labels), lines[seq].pop("fair"))


def dropped_and_renumbered(lines):
    del lines[12]
    lines[12]["seq"] = lines[-1]["count"] = 12


TAMPERING = [
    (lambda x: other_face(x, 12), r"Event 12 \(9d100 by GM\) was changed: die 1 is"),
    (lambda x: other_face(x, 11), r"Event 11 .* was changed: die 1"),
    (lambda x: roll(x, 12).update(total=901), "Event 12 .* total is 901"),
    (lambda x: roll(x, 12).update(total=None), "Event 12 .* total is void"),
    (lambda x: roll(x, 6).update(total=3), "Event 6 .* total is 3, not void"),
    (lambda x: roll(x, 7).update(total=6), "Event 7 .* total is 6, not 5"),
    (lambda x: roll(x, 8).update(total=99), "Event 8 .* total is 99"),
    (lambda x: roll(x, 12).update(formula="9d"), "Event 12 .* cannot be rolled"),
    (lambda x: roll(x, 12)["dice"].pop(), "Event 12 .* die 9 does not fit"),
    (lambda x: roll(x, 12)["dice"][0].update(dropped=True), "Event 12 .* die 1 does not fit"),
    (lambda x: x[12].update(command="a" * 16), "Event 12 .* was changed"),
    (lambda x: x[12].pop("command"), "Event 12 .* no link or command id"),
    (lambda x: x[12]["fair"].update(link="0" * 64), "Event 12 .* not the next in its chain"),
    (lambda x: x[12]["fair"].update(link="zz"), "Event 12 .* not the next in its chain"),
    (lambda x: x[1]["anchors"][0].update(anchor="0" * 64), "Event 4 .* not the next"),
    (lambda x: x[1].pop("anchors"), "Event 1 .* announces no dice chain"),
    (lambda x: x[9].update(anchors=x[1]["anchors"]), "Event 9 .* repeated anchor"),
    (lambda x: x[11]["fair"].update(chain=x[4]["fair"]["chain"]), "Event 11 .* retired"),
    (lambda x: x[11]["fair"].update(chain=x[9]["anchors"][1]["chain"]), "Event 11 .* not due"),
    (lambda x: x.pop(12), "Event 12 is missing or out of order"),
    (lambda x: x.insert(4, x.pop(6)), "Event 4 is missing or out of order"),
    (dropped_and_renumbered, "Event 12 .* link 3 where link 2 is due: a roll after event 11"),
    (lambda x: x.pop(13), "Event 13 is missing"),
    (lambda x: x.pop(), "cut short"),
    (lambda x: x.append(x[13]), "after the count"),
    (lambda x: x[0].update(format=2), "newer"),
    (lambda x: x.clear(), "not an export"),
    (lambda x: roll(x, 13).update(secret=True), "Event 13 .* relabelled"),
    (lambda x: roll(x, 13).update(entered=True), "Event 13 .* relabelled"),
    (lambda x: x[8]["rolls"][1].update(secret=True), "Event 8 .* relabelled"),
    (lambda x: x[13].update(type="hidden", rolls=None), "Event 13 .*removed"),
    (unlinked(13), "Event 13 .* no link"),
    (unlinked(13, secret=True), "Event 13 .* relabelled"),
    (unlinked(12, entered=True), "Event 13 .* a roll after event 11 is missing, relabelled"),
    (unlinked(13, entered=True), "removed or relabelled"),
]


@pytest.mark.parametrize(("tamper", "words"), TAMPERING)
def test_tampering_is_named(played, tamper, words):
    lines = copy.deepcopy(played)
    tamper(lines)
    with pytest.raises(VerifyError, match=words):
        check(lines)


def test_a_file_cut_anywhere_fails(played):
    text = "\n".join(map(json.dumps, played))
    for size in [*range(0, len(text), 53), len(text) - 1]:
        with pytest.raises(VerifyError):
            verify(text[:size].splitlines())


async def test_the_spare_chain_takes_over(store):
    log, _ = await new_table(store, "potestas")
    for _ in range(1026):
        await play(log, "roll", formula="1d6")
    report = check(await record_of(store, log.table))
    assert [(chain.seq, chain.used) for chain in report.chains] == [(1, 1024), (1, 2), (1026, 0)]
