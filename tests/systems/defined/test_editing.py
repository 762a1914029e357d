"""Changing a game in mid-campaign."""

import pytest

from tests.support.table import Table, notes
from vttbridge.model.entities import Ware
from vttbridge.systems.defined import from_toml, preset_text


@pytest.fixture
def table():
    table = Table("coins")
    table.kay = table.add("Kay", owner=table.ann, gp=3, ep=3)
    table.rope = table.ware("Rope", {"cost": 100})
    table.do("buy", character=table.kay, ware=table.rope)
    return table


def coins(**changes):
    return {**from_toml(preset_text("coins")), **changes}


def test_a_removed_coin_is_changed_and_a_smaller_one_scales_every_sum(table):
    kept = [{**c, "value": 4 * c["value"]} for c in coins()["coins"] if c["id"] != "ep"]
    farthings = [*kept, {"id": "f", "label": "Farthings", "value": 1}]
    assert notes(table.do("edit_game", definition=coins(coins=farthings))) == []
    assert table.sheet(table.kay) == {"pp": 0, "gp": 3, "sp": 5, "cp": 0, "f": 0}
    assert table.state.all(Ware)[table.rope].price == {"cost": 400}
    assert table.items(table.kay)[0].summary == "1 gp"
    assert table.do("buy", character=table.kay, ware=table.rope).outcome == "Bought for 1 gp"


def test_values_follow_ids_and_a_loss_is_told_first(table):
    luck = {"id": "luck", "label": "Luck", "default": 7, "public": True}
    table.do("edit_game", definition=coins(sheet=[luck]))
    table.do("edit_game", definition=coins(sheet=[luck | {"label": "Fortune", "default": 1}]))
    assert table.character(table.kay).scores == {"purse": 350, "luck": 7}
    narrower = coins(sheet=[luck | {"max": 5, "default": 1}])
    assert notes(table.quote("edit_game", definition=narrower)) == [
        "Fortune no longer fits, and changes on sheets (1)."
    ]
    before = table.sheet(table.kay)
    dropped = table.do("edit_game", definition=coins())
    assert (notes(dropped), notes(dropped, table.ann)) == (
        ["Fortune is dropped from sheets (1)."],
        [],
    )
    table.do("undo", seq=dropped.seq)
    assert table.sheet(table.kay) == before
    assert table.do("edit_sheet", character=table.kay, sheet={"luck": 2})


def test_a_faulty_or_stale_edit_changes_nothing(table):
    assert table.refused("edit_game", definition=coins(price=[])).code == "bad_definition"
    assert table.refused("edit_game", by=table.ann, definition=coins()).code == "forbidden"
    edit = table.do("edit_game", definition=coins(name="Mine"), edition=0)
    assert table.refused("edit_game", definition=coins(), edition=0).code == "stale"
    table.do("buy", character=table.kay, ware=table.rope)
    assert table.refused("undo", seq=edit.seq).code == "cannot_undo"


def test_changing_an_overlay_is_not_play_so_an_edit_can_still_be_undone(table):
    edit = table.do("edit_game", definition=coins(name="Mine"))
    second = table.do("invite", name="Battle", seat_role="overlay").created
    assert table.refused("undo", seq=edit.seq).code == "cannot_undo"
    edit = table.do("edit_game", definition=coins(name="Ours"))
    for seat in (second, table.spectator.id, second):
        change = table.do("set_overlay", seat=seat, options={"theme": "neon"})
    assert table.refused("undo", seq=change.seq).code == "cannot_undo"
    assert table.do("undo", seq=edit.seq).undoes == edit.seq


def test_a_request_for_a_price_carries_over_and_an_approval_closes(table):
    ann = {"by": table.ann, "character": table.kay}
    request = table.do("buy", **ann, item={"name": "Map"}).created
    table.do("sell", **ann, item=table.items(table.kay)[0].id)
    event = table.do("edit_game", definition=coins(actions=[]))
    assert [pending.id for pending in table.pending()] == [request]
    assert "“Kay sells Rope” no longer waits" in notes(event, table.ann)[0]
    table.do("offer", pending=request, price={"cost": 1})
    assert table.do("buy", **ann, offer=request).success
