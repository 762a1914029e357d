"""Scores in words, for the clients that have no schema."""

from tests.support.table import Table
from vttbridge.cli.cards import card
from vttbridge.model.entities import ONLY, Party, Wording
from vttbridge.systems import SYSTEMS

ROPE = {"name": "Rope", "price": {"cost": 250}}


def test_a_purse_is_in_coins_on_the_character_and_on_each_change():
    table = Table("coins")
    kay = table.add("Kay", gp=15)
    assert table.quote("buy", character=kay, item=ROPE).diceless
    assert "    Kay: Purse 15 gp -> 12 gp 5 sp" in card(table.do("buy", character=kay, item=ROPE))
    assert table.character(kay).words == {"purse": Wording("Purse", "12 gp 5 sp")}


def test_a_choice_has_its_label():
    table = Table("savage-worlds")
    kay = table.add("Kay", die="d4")
    order = {"character": kay, "item": {"name": "Horse", "price": {"modifier": 0}}}
    assert not table.quote("buy", **order).diceless
    assert "    Kay: Wealth d4 -> Broke" in card(table.do("buy", **order, faces=[3, 5]))


def test_the_party_has_words_too():
    table = Table("blades")
    lines = card(table.do("edit_party", sheet={"coin": 3, "at_war": True}))
    assert lines[1:] == ["    The party: Crew coin 0 -> 3", "    The party: At war No -> Yes"]
    assert table.state.all(Party)[ONLY].words["coin"] == Wording("Crew coin")


def test_a_new_smallest_coin_moves_no_purse():
    table = Table("coins")
    kay = table.add("Kay", gp=15)
    old = SYSTEMS["coins"].definition
    coins = [{**coin, "value": 2 * coin["value"]} for coin in old["coins"]]
    coins.append({"id": "hp", "label": "Halfpenny", "value": 1})
    assert table.do("edit_game", definition={**old, "coins": coins}).changes is None
    assert table.character(kay).scores == {"purse": 3000}
    assert table.character(kay).words["purse"].text == "15 gp"


def test_a_character_with_no_sheet_joins_a_trusting_table_at_once():
    table = Table("dice", trusting=True)
    event = table.do("add_character", by=table.ann, name="Kay", sheet={})
    assert (event.type, event.created) == ("add_character", event.character)
