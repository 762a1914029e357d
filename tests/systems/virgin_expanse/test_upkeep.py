import pytest

from tests.support.table import modified, moves, notes, snapshot
from tests.systems.virgin_expanse.goods import order, price, target


def give(table, holder, name="Marines", goods=None, **fields):
    return table.do("give_item", holder=holder, name=name, price=goods or price(), **fields).created


def targets(event):
    return [int(roll.label.rsplit(" ", 1)[1]) for roll in event.rolls]


def lapsed(table, holder):
    return [item.name for item in table.items(holder) if item.summary.endswith("lapsed")]


def test_wealth_softens_the_running_penalty_and_a_failure_stops_nothing(table, house):
    for name in "ABCDEF":
        give(table, house, name)
    event = table.do("run_upkeep", faces=[1, 19, 1, 1, 1, 1])
    assert targets(event) == [10, 10, 10, 9, 9, 8]


def test_under_wealth_ten_each_success_counts_and_the_partys_assets_follow_ones_own(table):
    give(table, table.add("Voss", wealth=9))
    give(table, "party")
    assert targets(table.do("run_upkeep", ruling=modified(2), faces=[1, 1])) == [11, 10]


def test_an_asset_that_was_exempted_since_its_miss_does_not_lapse(table, house):
    marines = give(table, house)
    table.do("run_upkeep", faces=[12])
    table.do("set_upkeep", item=marines, upkeep="exempt")
    table.do("new_cycle")
    assert lapsed(table, house) == []


def test_a_hulk_cannot_be_put_into_service(table, house):
    wreck = give(table, house, "Wreck", detail={"type": "hulk", "sp": 9})
    assert table.refused("set_upkeep", item=wreck, upkeep="due").code == "bad_request"


def test_the_card_says_how_each_test_went(table, house):
    for name in "ABC":
        give(table, house, name)
    said = notes(table.do("run_upkeep", faces=[10, 1, 19]))
    assert {"Voss's A: kept.", "Voss's B: kept.", "Voss's C: not kept up."} <= set(said)
    assert [text[0] for text in said if "benefit" in text] == ["A"]


def test_only_assets_in_service_are_tested(table, house):
    give(table, house, "Sword", price(personal=True))
    give(table, house, "Wreck", detail={"type": "hulk", "sp": 9})
    give(table, house, "Loaner", borrowed=True)
    table.do("give_item", holder=house, name="Letter")
    table.do("set_upkeep", item=give(table, house, "Manor"), upkeep="exempt")
    give(table, house, goods=price("rare"))
    assert targets(table.do("run_upkeep", faces=[1])) == [8]


def test_strain_reaches_upkeep_but_the_purchase_count_does_not(table, house):
    table.do("buy", **order(house), faces=[11])
    table.do("take_strain", pending=table.pending()[0].id)
    assert targets(table.do("run_upkeep", faces=[1])) == [5]
    table.do("new_cycle")
    assert target(table, order(house)) == 10


def test_strain_taken_after_upkeep_lasts_through_the_next_cycle(table, house):
    give(table, house)
    table.do("run_upkeep", faces=[11])
    table.do("take_strain", by=table.ann, pending=table.pending()[0].id)
    table.do("new_cycle")
    assert (target(table, order(house)), lapsed(table, house)) == (5, [])
    table.do("new_cycle", skip_upkeep=True)
    assert target(table, order(house)) == 10


def test_a_failed_asset_is_rescued_or_lapses(table, house):
    for name in ("Burned for", "Given up", "Ignored", "Fumbled"):
        give(table, house, name)
    table.do("run_upkeep", faces=[15, 15, 15, 20])
    first, second, _, _ = (pending.id for pending in table.pending())
    assert moves(table.do("burn_wealth", pending=first)) == {("Voss", "wealth"): (10, 9)}
    table.do("accept_failure", by=table.bob, pending=second)
    assert lapsed(table, house) == ["Given up", "Fumbled"]
    assert moves(table.do("new_cycle")) == {("Voss", "wealth"): (9, 8)}
    assert lapsed(table, house) == ["Given up", "Ignored", "Fumbled"]
    assert targets(table.do("run_upkeep", faces=[1])) == [8]


def test_upkeep_and_the_new_cycle_are_the_gms_and_apply_once(table, house):
    assert table.refused("new_cycle").code == "wrong_phase"
    assert table.refused("run_upkeep", by=table.ann).code == "forbidden"
    table.do("run_upkeep")
    assert table.refused("run_upkeep").code == "wrong_phase"
    assert table.refused("new_cycle", by=table.ann).code == "forbidden"
    table.do("new_cycle")
    assert table.refused("new_cycle").code == "wrong_phase"


def test_someone_keeps_up_the_partys_assets(table, house):
    rival = table.add("Rival", wealth=15)
    give(table, "party")
    assert "party's assets" in table.refused("run_upkeep").message
    assert targets(table.do("run_upkeep", party_payer=rival, faces=[1])) == [15]


def test_secret_assets_stay_secret_through_upkeep(table, house):
    give(table, house, "Spies", secret=True)
    give(table, house, "Marines")
    upkeep = table.do("run_upkeep", faces=[1, 15])
    rescue = table.do("burn_wealth", pending=table.pending()[0].id)
    for event in (upkeep, rescue):
        assert "Spies" in table.seen(event, table.ann)
        assert "Spies" not in table.seen(event, table.spectator)


def test_undoing_upkeep_puts_everything_back(table, house):
    give(table, house)
    table.do("undo", seq=table.do("run_upkeep", faces=[20]).seq)
    assert (lapsed(table, house), table.pending()) == ([], [])
    assert targets(table.do("run_upkeep", faces=[1])) == [10]


def test_an_asset_that_cannot_be_rescued_lapses_until_the_gm_restores_it(table):
    house = table.add("Voss", wealth=0)
    marines = give(table, house)
    table.do("run_upkeep", faces=[4])
    assert (lapsed(table, house), table.pending()) == (["Marines"], [])
    table.do("set_upkeep", item=marines, upkeep="due")
    assert lapsed(table, house) == []


def test_a_new_cycle_names_what_lapses_before_and_after(table, house):
    give(table, house)
    table.do("run_upkeep", faces=[12])
    assert "Marines lapses." in notes(table.quote("new_cycle"))
    assert "Marines lapses." in notes(table.do("new_cycle"), table.ann)
    assert lapsed(table, house) == ["Marines"]


def test_a_dismissed_upkeep_lapses(table, house):
    give(table, house)
    table.do("run_upkeep", faces=[12])
    assert notes(table.do("decline", pending=table.pending()[0].id)) == ["Marines lapses."]
    assert lapsed(table, house) == ["Marines"]


@pytest.mark.parametrize("face", [12, 20])
def test_the_partys_secret_asset_is_tested_in_secret(table, house, face):
    give(table, "party", "Spy ring", secret=True)
    event = table.do("run_upkeep", faces=[face])
    assert targets(event) == [10]
    assert "Spy ring" not in table.seen(event, table.ann) + snapshot(table, table.ann)


def test_a_miss_cannot_be_held_until_after_upkeep(table, house):
    table.do("buy", **order(house), faces=[12])
    (miss,) = table.pending()
    table.do("run_upkeep")
    assert table.refused("burn_wealth", by=table.ann, pending=miss.id).code == "not_found"
