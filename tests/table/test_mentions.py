"""Whom a public mention may tell that something waits for them."""

from tests.table.goods import RIFLE
from vttbridge.table.mentions import newly_awaited


def mentioned(table, event):
    return [seat.id for seat in newly_awaited(event, table.state)]


def test_a_call_mentions_those_who_have_yet_to_roll(table):
    call = table.do("call_roll", name="Listen")
    assert set(mentioned(table, call)) == {table.ann.id, table.bob.id}
    [kays] = [called.pending for called in call.called if called.name == "Kay"]
    answer = table.do("answer_call", by=table.ann, pending=kays, faces=[7])
    assert (mentioned(table, call), mentioned(table, answer)) == ([table.bob.id], [])


def test_a_helper_is_mentioned_unless_the_deal_or_the_buyer_is_secret(table):
    wish = {"by": table.ann, "character": table.kay, "helpers": [table.lee]}
    rifle = table.ware(**RIFLE)
    assert mentioned(table, table.do("buy", ware=rifle, **wish)) == [table.bob.id]
    assert mentioned(table, table.do("buy", ware=rifle, secret=True, **wish)) == []
    table.do("edit_character", character=table.kay, visibility="private")
    assert mentioned(table, table.do("buy", ware=rifle, **wish)) == []


def test_what_waits_for_the_gm_mentions_nobody(table):
    asked = table.do("buy", by=table.ann, character=table.kay, item={"name": "Yacht"})
    assert (asked.type, mentioned(table, asked)) == ("pending", [])
