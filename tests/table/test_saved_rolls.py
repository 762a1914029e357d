"""Saved rolls: whose they are, and who sees them."""

from tests.support.table import snapshot
from vttbridge.model import limits
from vttbridge.model.entities import SavedRoll


def saved(table):
    return [(one.owner, one.name, one.formula) for one in table.state.all(SavedRoll).values()]


def save(table, name="Dagger", formula="1d4+2", **more):
    more = {"by": table.ann, "character": table.kay, **more}
    return table.send("save_roll", name=name, formula=formula, **more)


def test_a_saved_roll_reaches_its_characters_players_and_the_gm(table):
    event = save(table)
    seats = table.gm, table.ann, table.bob, table.spectator
    told = ["Dagger" in table.seen(event, seat) + snapshot(table, seat) for seat in seats]
    assert told == [True, True, False, False]
    assert save(table, by=table.bob).code == "forbidden"
    assert table.refused("remove_saved_roll", by=table.bob, saved=event.created).code == "not_found"
    table.do("edit_character", character=table.kay, owners=[table.bob.id])
    assert ["Dagger" in snapshot(table, seat) for seat in seats] == [True, False, True, False]


def test_it_is_changed_by_id_and_never_overwritten_by_name(table):
    dagger = save(table).created
    assert save(table, name=" dagger", formula="1d6").code == "bad_request"
    save(table, name="Knife", formula="1d6", saved=dagger, character=None)
    assert save(table, formula="1d20 5").suggestions
    assert saved(table) == [(table.kay, "Knife", "1d6")]


def test_saved_rolls_go_with_their_character_or_seat_and_come_back_with_an_undo(table):
    save(table)
    save(table, by=table.bob, character=None)
    removal = table.do("remove_character", character=table.kay)
    assert saved(table) == [(table.bob.id, "Dagger", "1d4+2")]
    table.do("revoke", seat=table.bob.id)
    table.do("undo", seq=removal.seq)
    assert saved(table) == [(table.kay, "Dagger", "1d4+2")]


def test_saving_a_roll_does_not_stand_in_the_way_of_undoing_a_purchase(table):
    skiff = {"name": "Skiff", "price": {"dc": 21}}
    bought = table.do("buy", character=table.kay, item=skiff, faces=[20, 1])
    save(table)
    table.do("undo", seq=bought.seq)
    assert (table.items(table.kay), len(saved(table))) == ([], 1)


def test_there_is_a_limit_for_each_owner(table):
    for number in range(limits.SAVED_ROLLS_PER_OWNER):
        save(table, name=f"Roll {number}")
    assert save(table).code == "limit"
    assert save(table, by=table.bob, character=table.lee).created
