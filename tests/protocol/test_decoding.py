"""Frames that are wrong, and stored data that today's bounds would refuse."""

import json

import pytest

from tests.support.table import Table
from vttbridge.model.entities import Character
from vttbridge.protocol.codec import codec_in, codec_of, encode
from vttbridge.protocol.messages import Refused
from vttbridge.systems import SYSTEMS
from vttbridge.table.commands.characters import AddCharacter
from vttbridge.table.decide import decide

ID = "a" * 16
read = codec_of(SYSTEMS["stardrive"]).read


def buy(**fields):
    item = {"name": "Rifle", "price": {"dc": 13}}
    return json.dumps({"type": "buy", "id": ID, "character": "kay", "item": item, **fields})


def test_a_good_frame_has_the_systems_own_types():
    command = read(buy(options={"take": 10}))
    assert (command.item.price, command.options.take) == (SYSTEMS["stardrive"].price(13), 10)


@pytest.mark.parametrize(
    ("frame", "code", "cause"),
    [
        (buy(type="steal"), "unknown_type", "steal"),
        (buy(type="roll_luck"), "unknown_type", "roll_luck"),
        (buy(type="redeem"), "unknown_type", "redeem"),
        (buy(free=True), "bad_message", "“free”"),
        (buy(options={"take": 19}), "bad_message", "options.take: "),
        (buy(item={"name": "Rifle", "price": {"value": 13}}), "bad_message", "“value”"),
        (buy(item={"name": "Rifle", "price": {"dc": 201}}), "bad_message", "at most 200"),
        (buy(item={"name": "Rifle", "price": {"dc": 10**30}}), "bad_message", "item.price.dc: "),
        (buy(item={"name": "Rifle", "price": {"dc": "13"}}), "bad_message", "a whole number"),
        (buy(item={"name": " ", "price": {"dc": 13}}), "bad_message", "item.name: "),
        (buy(helpers=["a"] * 5), "bad_message", "at most 4"),
        (buy(**{"x" * 5000: 1}), "bad_message", "no setting called"),
    ],
    ids=range(12),
)
def test_a_wrong_command_is_refused_by_id_with_its_cause(frame, code, cause):
    refusal = read(frame)
    assert (refusal.command, refusal.code) == (ID, code)
    assert cause in refusal.message
    assert len(refusal.message) < 400


@pytest.mark.parametrize("bad_id", ["short", "a" * 65, "a" * 16 + "\n", "é" * 16, "a b" * 6])
def test_an_id_is_16_to_64_url_safe_characters(bad_id):
    refusal = read(buy(id=bad_id))
    assert (refusal.command, refusal.code) == (bad_id, "bad_message")


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "{",
        "[]",
        "null",
        '{"id":5}',
        '{"type":"roll","id":"\\ud800"}',
        buy() + "x",
        b'{"id":"\xff"}',
    ],
)
def test_a_frame_with_no_readable_id_is_refused_without_one(frame):
    refusal = read(frame)
    assert (type(refusal), refusal.command) == (Refused, None)


def test_deep_nesting_is_refused():
    assert read('{"x":' + "[" * 100_000).code == "bad_json"


def test_what_is_stored_opens_whatever_the_bounds_have_become():
    table = Table("stardrive")
    assert table.refused("add_character", name="K" * 500, sheet={"wealth": 1}).code == "bad_message"
    command = AddCharacter(table.system.sheet(10**9), id=ID, name="K" * 500)
    event = decide(table.system, table.state, table.gm, command, table.context())
    codec = codec_in(encode(table.log[0]))
    table.state.apply(codec.events.decode(encode(event)))
    [kay] = codec.decode_snapshot(codec.encode_snapshot(table.state)).all(Character).values()
    assert (len(kay.name), kay.scores) == (500, {"wealth": 10**9})


@pytest.mark.parametrize(
    "name", [" ", "\u200b", "\u3164 \ufeff", "Rifle\0", "Ri\nfle", "Rifle\n", "\u202eelfiR"]
)
def test_a_name_that_cannot_be_read_is_refused_in_words(name):
    table = Table("stardrive")
    wares = [{"name": name, "price": {"dc": 1}}]
    refusal = table.refused("stock_shop", shop="shop", wares=wares)
    assert refusal.message == (
        "wares[0].name: A name must be one line, with something to read and no control characters."
    )


@pytest.mark.parametrize("name", ["Épée", "刀", "👩\u200d🚀", "می\u200cخواهم", "+1"])
def test_a_name_may_be_in_any_script(name):
    table = Table("stardrive")
    item = table.do("give_item", holder="party", name=name, note="One\r\n\ttwo")
    assert name in item.title
    assert "control characters" in table.refused("edit_item", item="x", note="\x1b[2J").message
