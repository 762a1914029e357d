import msgspec
import pytest

from tests.support.table import Table, moves, notes


def party(**settings):
    table = Table("solar-blades", **settings)
    kay = table.add("Kay", owner=table.ann, credits=2, credit_points=6)
    table.add("Rook", owner=table.bob, credits=2, credit_points=1)
    table.add("Fence", visibility="gm", credits=2, credit_points=9)
    return table, kay


def test_each_player_character_loses_a_d6_down_to_zero():
    table, _ = party()
    event = table.do("start_adventure", faces=[4, 5])
    assert moves(event) == {("Kay", "credit_points"): (6, 2), ("Rook", "credit_points"): (1, 0)}
    assert "Fence" not in table.seen(event, table.ann)


def test_the_gm_can_spare_a_character_and_enter_dice():
    table, kay = party()
    event = table.do("start_adventure", spare=[kay], ruling={"faces": [2]})
    assert moves(event) == {("Rook", "credit_points"): (1, 0)}


def test_each_transition_is_the_gms_and_applies_once():
    table, _ = party()
    assert table.refused("start_adventure", by=table.ann).code == "forbidden"
    table.do("start_adventure", faces=[1, 1])
    assert table.refused("start_adventure").code == "wrong_phase"
    assert table.refused("end_adventure", by=table.ann).code == "forbidden"
    table.do("end_adventure")
    assert table.refused("end_adventure").code == "wrong_phase"


def test_one_action_ends_an_adventure_and_starts_the_next():
    table, kay = party()
    table.do("start_adventure", faces=[1, 1])
    item = {"name": "Fuel", "price": {"modifier": 0}}
    table.do("buy", character=kay, item=item, options={"stake": 2}, faces=[6])
    event = table.do("start_adventure", end_current=True, faces=[1])
    assert moves(event) == {("Kay", "credits"): (1, 2), ("Kay", "credit_points"): (3, 2)}
    assert event.title == "Adventure 2 begins"
    # The Luck Roll is gone, and Rook had nothing to lose.
    assert [p.title for p in table.pending()] == ["Where did Kay's 1 Credit Point go?"]


def test_a_failure_between_adventures_lasts_through_the_next():
    table, kay = party()
    table.do("end_adventure")
    table.do("buy", character=kay, item={"name": "Fuel", "price": {"modifier": 0}}, faces=[6])
    table.do("start_adventure", faces=[1, 1])
    assert table.sheet(kay).credits == 1


def test_a_player_explains_the_loss_once():
    table, _ = party()
    table.do("start_adventure", faces=[4, 5])
    pending = table.pending()[0].id
    event = table.do("explain_loss", by=table.ann, pending=pending, story="Bail.")
    assert (event.title, event.outcome) == ("Where Kay's 4 Credit Points went", "Bail.")
    assert table.refused("roll_hook", by=table.ann, pending=pending).code == "not_found"


def test_there_are_twenty_hooks_marked_as_ours_with_no_effect():
    table, _ = party()
    table.do("start_adventure", faces=[4, 5])
    events = [e for e, _ in table.every_way("roll_hook", pending=table.pending()[0].id)]
    assert len({event.outcome for event in events}) == len(events) == 20
    assert all(event.notes[0].mark == "ours" and not event.changes for event in events)


def test_the_gms_own_hooks_replace_ours():
    table, _ = party(rules={"hooks": [{"text": "Taxes"}, {"text": "Moths"}]})
    table.do("start_adventure", faces=[4, 5])
    event = table.do("roll_hook", by=table.ann, pending=table.pending()[0].id, faces=[2])
    assert (event.outcome, event.notes) == ("Moths", None)


@pytest.mark.parametrize("hooks", [[], [{"text": " "}, {"text": "Moths"}]])
def test_an_unusable_hook_table_is_refused(hooks):
    assert "hooks" in Table("solar-blades").refused("configure", rules={"hooks": hooks}).message


def test_a_private_characters_loss_is_private():
    table = Table("solar-blades")
    table.add("Wraith", owner=table.ann, visibility="private", credit_points=5)
    event = table.do("start_adventure", faces=[3])
    assert "Wraith" not in table.seen(event, table.bob)
    assert "Wraith" in table.seen(event, table.ann)


def test_credits_that_the_gm_raised_after_a_failure_stay_raised():
    table, kay = party()
    table.do("start_adventure", faces=[1, 1])
    table.do("buy", character=kay, item={"name": "Fuel", "price": {"modifier": 0}}, faces=[6])
    worn = msgspec.to_builtins(table.sheet(kay))
    assert worn["credits"] == 1
    table.do("edit_sheet", character=kay, sheet={**worn, "credits": 4})
    table.do("end_adventure")
    assert table.sheet(kay).credits == 4


def test_only_played_characters_lose_and_the_card_says_what_was_lost():
    table, _ = party()
    table.add("Shopkeeper", credits=2, credit_points=9)
    table.add("Pauper", owner=table.bob, credits=2, credit_points=0)
    assert [spread.name for spread in table.quote("start_adventure").changes] == ["Kay", "Rook"]
    assert notes(table.do("start_adventure", faces=[2, 6])) == [
        "Kay loses 2 Credit Points.",
        "Rook loses 1 Credit Point.",
        "Pauper has no Credit Points to lose.",
    ]


def test_where_nobody_has_a_player_everyone_loses():
    table = Table("solar-blades")
    table.add("Kay", credits=2, credit_points=6)
    assert moves(table.do("start_adventure", faces=[2])) == {("Kay", "credit_points"): (6, 4)}


def test_a_large_partys_losses_can_be_quoted():
    table = Table("solar-blades")
    for name in "ABCDEFGH":
        table.add(name, credit_points=6)
    spreads = table.quote("start_adventure").changes
    assert [[a.chance.exact for a in spread.amounts] for spread in spreads] == [["1/6"] * 6] * 8
