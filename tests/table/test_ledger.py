"""The goods that each event records, and who gets them."""

from msgspec.structs import replace

from tests.support.table import Table, notes
from tests.table.goods import POISON, RIFLE, TEN, buy, give
from vttbridge.table.ledger import with_goods
from vttbridge.table.views import view


def goods(event, seat):
    lines = view(event, seat).goods or ()
    return [(g.result, g.whose, g.quantity, g.name, g.price, g.paid) for g in lines]


def test_a_cart_names_what_it_bought_missed_and_skipped(table):
    rope, tank = table.ware("Rope", {"dc": 4}), table.ware("Tank", {"dc": 25})
    gone = table.ware("Lamp", {"dc": 3}, stock=0)
    table.do("edit_shop", shop=table.state.kinds["ware"][rope].shop, shift=1)
    order = {"character": table.kay, "wares": [rope, tank, gone, rope], "options": TEN}
    assert "Lamp: Skipped" not in notes(table.quote("buy_list", **order))
    assert sorted(goods(table.do("buy_list", **order), table.spectator)) == [
        ("bought", "Kay", 2, "Rope", "DC 5", 0),
        ("missed", "Kay", 1, "Lamp", "DC 3", None),
        ("missed", "Kay", 1, "Tank", "DC 25", None),
    ]


def test_loot_a_sale_and_a_hand_over_name_their_holders(table):
    given = table.do("give_item", holder="party", name="Crate", price={"dc": 13}, quantity=3)
    assert goods(given, table.bob) == [("gained", "The party", 3, "Crate", "DC 13", None)]
    gem = give(table, table.kay, "Gem")
    assert goods(
        table.do("transfer_item", character=table.kay, item=gem, to=table.lee), table.bob
    ) == [("lost", "Kay", 1, "Gem", "DC 13", None), ("gained", "Lee", 1, "Gem", "DC 13", None)]
    assert goods(table.do("edit_item", item=gem, name="Opal"), table.gm) == []
    sold = table.do("sell", character=table.lee, item=gem)
    assert goods(sold, table.ann) == [("lost", "Lee", 1, "Opal", "DC 13", None)]


def test_secret_goods_reach_only_the_buyer(table):
    bought = buy(table, table.kay, POISON, secret=True)
    assert goods(bought, table.ann) == [("bought", "Kay", 1, "Poison", "DC 13", 1)]
    assert goods(bought, table.bob) == []


def test_upkeep_has_odds_and_a_line_for_each_asset():
    table = Table("virgin-expanse", seed=1)
    kay = table.add("Kay", owner=table.ann, wealth=9)
    price = table.system.example.price
    for name, secret in ("Barge", False), ("Lair", True):
        table.do("give_item", holder=kay, name=name, price=price, secret=secret)
    quote = table.quote("run_upkeep")
    assert [f.label for f in quote.forecasts] == ["Kay keeps up Barge", "Kay keeps up Lair"]
    # A d20 at or under 9, and then at or under 8 if the first was kept: (9 * 8 + 11 * 9) / 400.
    assert [f.chance.exact for f in quote.forecasts] == ["9/20", "171/400"]
    assert all(note.mark for note in quote.notes)
    event = table.do("run_upkeep")
    [(result, whose, _, name, price_text, _)] = goods(event, table.bob)
    assert (whose, name, bool(price_text)) == ("Kay", "Barge", True)
    assert (result == "kept") == ("Kay's Barge: kept." in notes(event))
    assert len(goods(event, table.ann)) == 2


def test_an_event_of_the_first_release_gets_its_goods_from_its_patches(table):
    bought = replace(buy(table, table.kay, RIFLE), goods=None)
    given = replace(table.do("give_item", holder=table.lee, name="Map"), goods=None)
    old = [with_goods(event, table.system, table.state) for event in (bought, given)]
    assert [goods(event, table.spectator) for event in old] == [
        [("bought", "Kay", 1, "Rifle", "DC 13", 1)],
        [("gained", "Lee", 1, "Map", "", None)],
    ]
    table.do("edit_character", character=table.lee, name="The Mole", visibility="gm")
    assert "Mole" not in table.seen(with_goods(given, table.system, table.state), table.ann)
