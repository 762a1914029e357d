"""The GM's last word, and game time."""

import pytest

from tests.support.table import notes
from tests.table.goods import POISON, RIFLE, TEN, buy, give
from vttbridge.model import limits

HAGGLE = {"modifiers": [{"name": "Haggling", "value": 2}]}


def test_a_named_modifier_counts_and_is_on_the_record(table):
    event = table.do("buy", character=table.kay, item=RIFLE, ruling=HAGGLE, faces=[2])
    assert event.success
    assert [(m.name, m.value) for m in event.modifiers] == [("Wealth", 9), ("Haggling (GM)", 2)]


def test_dice_from_the_table_are_marked_and_use_no_link(table):
    event = table.do("buy", character=table.kay, item=RIFLE, ruling={"faces": [17]})
    assert (event.rolls[0].total, event.rolls[0].entered, event.fair) == (26, True, None)


def test_the_server_rolls_what_follows_the_entered_dice(table):
    skiff = {"name": "Skiff", "price": {"dc": 21}}
    event = table.do("buy", character=table.kay, item=skiff, ruling={"faces": [20]}, faces=[3])
    assert [roll.entered for roll in event.rolls] == [True, False]
    assert table.sheet(table.kay).wealth == 5


@pytest.mark.parametrize("faces", [[21], [17, 3]])
def test_entered_dice_must_fit(table, faces):
    refusal = table.refused("buy", character=table.kay, item=RIFLE, ruling={"faces": faces})
    assert refusal.code == "bad_ruling"


def test_a_modifier_needs_a_check(table):
    fields = {"character": table.kay, "item": give(table, table.kay), "to": table.lee}
    assert table.refused("transfer_item", ruling=HAGGLE, **fields).code == "bad_ruling"


def test_the_rules_bind_the_gm_until_waived(table):
    fields = {"character": table.kay, "ware": table.ware(**RIFLE, stock=0), "options": TEN}
    assert table.refused("buy", **fields).code == "sold_out"
    [note] = table.do("buy", ruling={"waive": True}, **fields).notes
    assert (note.text, note.mark) == ("Allowed by the GM: Rifle is sold out.", "ruling")


def test_a_player_makes_no_rulings(table):
    fields = {"by": table.ann, "character": table.kay, "ware": table.ware(**RIFLE)}
    assert table.refused("buy", ruling={"faces": [20]}, **fields).code == "forbidden"
    assert table.quote("buy", ruling={"waive": True}, **fields).code == "forbidden"


def test_an_approval_can_carry_a_ruling(table):
    held = table.do("sell", by=table.ann, character=table.kay, item=give(table, table.kay, dc=16))
    table.do("approve", pending=held.created, ruling=HAGGLE)
    assert table.sheet(table.kay).wealth == 11


def test_shopping_hours_count_against_downtime(table):
    table.do("advance_clock", hours=30, downtime=20)
    fields = {"by": table.ann, "character": table.kay, "ware": table.ware(**RIFLE), "options": TEN}
    assert table.do("buy", **fields).hours == 13
    refusal = table.refused("buy", **fields)
    assert (refusal.code, refusal.waivable) == ("out_of_time", True)
    assert "7 hours" in refusal.message
    assert table.do("advance_clock", hours=1).outcome == "Day 2, 07:00"
    assert table.dossier(table.kay).hours == 0
    assert table.do("buy", **fields).success


def test_a_miss_bars_a_retry_until_time_passes_or_the_gm_allows_it(table):
    fields = {"by": table.ann, "character": table.kay, "ware": table.ware(**RIFLE)}
    table.do("buy", faces=[1], **fields)
    table.do("advance_clock", hours=12)
    assert table.refused("buy", **fields).message == "Kay can try for Rifle again in 1 hour."
    table.do("advance_clock", hours=1)
    table.do("buy", faces=[1], **fields)
    assert table.refused("buy", **fields).code == "too_soon"
    table.do("allow_retries", character=table.kay)
    assert table.do("buy", faces=[4], **fields).success


def test_time_never_stops_the_gm_and_its_waiver_hides_a_secret_attempt(table):
    table.do("buy", character=table.kay, item=POISON, secret=True, faces=[1])
    event = buy(table, table.kay, POISON)
    assert notes(event, table.ann) == [
        "Allowed by the GM: Kay can try for Poison again in 13 hours."
    ]
    assert notes(event, table.bob) == []


def test_no_number_of_misses_drops_a_live_bar(table, monkeypatch):
    monkeypatch.setattr(limits, "RETRIES_PER_CHARACTER", 5)
    ann = {"by": table.ann, "character": table.kay}
    first = table.ware(**RIFLE)
    others = [table.ware(f"Skiff {number}", {"dc": 25}) for number in range(6)]
    table.do("buy", **ann, ware=first, faces=[1])
    event = table.do("buy_list", **ann, wares=others, faces=[1] * 4)
    assert "Skiff 4: Skipped" in notes(event)
    assert table.refused("buy", **ann, ware=first).code == "too_many_misses"
    assert "rifle" in table.dossier(table.kay).retries
    # The rifle's bar lifts first, and only then makes room.
    table.do("advance_clock", hours=13)
    table.do("buy", **ann, ware=others[4], faces=[1])
    assert sorted(table.dossier(table.kay).retries) == [f"skiff {n}" for n in range(5)]
