"""Entries as they are stored."""

from hashlib import sha256

from scripts.make_fixtures import new_table, play
from vttbridge.live.table_log import entry_of
from vttbridge.store import Entry, packing
from vttbridge.store.packing import packed, unpacked

NOTES = b'{"text":"a"},' * 60 + b'{"text":"b"}'
GOODS = b'{"result":"bought","name":"Rope"}'
LONG = Entry(
    1, "a", "s:c", b'{"seq":1,"id":"a","type":"buy","notes":[%b],"goods":[%b]}' % (NOTES, GOODS)
)


def test_what_format_2_compressed_still_opens():
    stored = bytes.fromhex(
        "28b52ffd606e023d010058616162526f7065227d5d7d08004a0b028165e1f8c1acb146240c14ed7911730c90"
        "9113a0cb412c226372633332223a223633336437356238227d"
    )
    assert unpacked((*LONG[:3], stored)) == LONG
    # Any byte of it may be what some stored entry refers to.
    assert sha256(packing._DICTIONARY.as_bytes()).hexdigest()[:16] == "5975bc240a55ce63"


def test_a_compressed_entry_with_any_byte_changed_or_its_end_lost_reads_back_empty():
    *names, data = packed(LONG)
    for place in range(len(data)):
        changed = data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]
        assert unpacked((*names, changed)).data == b""
    for length in range(4, len(data)):
        assert unpacked((*names, data[:length])).data == b""


async def test_a_purchase_takes_well_under_a_kilobyte(connect):
    log, _ = await new_table(await connect(), "stardrive")
    kay = (await play(log, "add_character", name="Kay", sheet={"wealth": 20})).character
    rifle = {"name": "Rifle", "price": {"dc": 21}}
    bought = entry_of(await play(log, "buy", character=kay, item=rifle))
    assert len(packed(bought)[3]) < 800 < 1600 < len(bought.data)
