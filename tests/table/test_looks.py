"""A character's colour, dice and portrait."""

import base64

import pytest
from msgspec.structs import replace

from tests.support.examples import example_of
from tests.support.table import Table, snapshot
from vttbridge.model import limits
from vttbridge.model.entities import Look, Portrait
from vttbridge.systems import SYSTEMS

PICTURE = b"the bytes of a picture"


def give_portrait(table, character, picture=PICTURE):
    """As the server does, once it has made a portrait of the upload."""
    usual = table.context
    table.context = lambda seq: replace(usual(seq), portrait=picture)
    answer = table.send("set_look", character=character, portrait="uploaded")
    table.context = usual
    return answer


def pictures(table):
    return [portrait.data for portrait in table.state.all(Portrait).values()]


def test_its_player_changes_only_what_they_give(table):
    table.do("set_look", by=table.ann, character=table.kay, colour="#AA00FF", dice="wood")
    table.do("set_look", character=table.kay, dice="metal")
    assert table.character(table.kay).look == Look("#aa00ff", "metal")
    assert table.refused("set_look", by=table.bob, character=table.kay).code == "forbidden"
    table.do("set_look", by=table.ann, character=table.kay, colour=None, dice=None)
    assert "look" not in snapshot(table, table.gm)


@pytest.mark.parametrize("colour", ["red", "#fff", "#aa00ff\n", "", "#aa00ff;top:0"])
def test_a_colour_is_only_a_colour(table, colour):
    assert table.refused("set_look", character=table.kay, colour=colour).code == "bad_message"


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_game_has_looks(system):
    table = Table(system)
    kay = table.add("Kay", **example_of(system).sheet)
    table.do("set_look", character=kay, colour="#112233")
    table.do("edit_character", character=kay, name="Kai")
    assert table.character(kay).look == Look("#112233")


def test_onlookers_get_the_look_but_no_card_and_nobody_gets_the_bytes(table):
    event = give_portrait(table, table.kay)
    assert '"type":"hidden"' in table.seen(event, table.spectator)
    assert table.character(table.kay).look.portrait in table.seen(event, table.spectator)
    told = table.seen(event, table.gm) + snapshot(table, table.gm)
    assert base64.b64encode(PICTURE).decode() not in told


def test_a_portrait_is_replaced_removed_and_brought_back(table):
    assert table.refused("set_look", character=table.kay, portrait="uploaded").code == "no_file"
    give_portrait(table, table.kay)
    first = table.character(table.kay).look
    second = give_portrait(table, table.kay, b"another")
    assert pictures(table) == [b"another"]
    table.do("undo", seq=second.seq)
    for removal in [{"type": "set_look", "portrait": None}, {"type": "remove_character"}]:
        event = table.do(removal.pop("type"), character=table.kay, **removal)
        assert pictures(table) == []
        table.do("undo", seq=event.seq)
        assert (pictures(table), table.character(table.kay).look) == ([PICTURE], first)


def test_a_look_and_a_change_of_wealth_are_undone_in_either_order(table):
    def kay():
        return table.character(table.kay).scores["wealth"], table.character(table.kay).look

    richer = table.do("edit_sheet", character=table.kay, sheet={"wealth": 12})
    red = table.do("set_look", character=table.kay, colour="#ff0000")
    table.do("undo", seq=richer.seq)
    assert kay() == (9, Look("#ff0000"))
    table.do("edit_sheet", character=table.kay, sheet={"wealth": 3})
    blue = table.do("set_look", character=table.kay, colour="#0000ff")
    assert table.refused("undo", seq=red.seq).code == "cannot_undo"
    table.do("undo", seq=blue.seq)
    table.do("undo", seq=red.seq)
    assert kay() == (3, None)


def test_a_full_table_can_still_replace_a_portrait(table, monkeypatch):
    monkeypatch.setattr(limits, "PORTRAITS", 1)
    give_portrait(table, table.kay)
    assert give_portrait(table, table.lee).code == "limit"
    give_portrait(table, table.kay, b"another")
    assert pictures(table) == [b"another"]
