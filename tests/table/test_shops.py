"""Stocking shops, importing again, browsing and haggling."""

import pytest

from tests.spreadsheets.files import read
from tests.support.table import Table, moves, notes, snapshot
from tests.table.goods import RIFLE
from vttbridge.model.answers import RefusedError
from vttbridge.model.description import Fact, Weight
from vttbridge.model.entities import Ware
from vttbridge.systems import SYSTEMS
from vttbridge.table import browse
from vttbridge.table.commands.shops import ImportShop
from vttbridge.table.decide import decide
from vttbridge.table.import_preview import shop_changes
from vttbridge.table.steps import finish

DAMAGE = {"label": "Damage", "value": "2d6"}
CURSE = {"label": "Curse", "value": "Whispers"}


def test_an_item_keeps_its_wares_description_but_not_the_gms_details(table):
    told = {"note": "Oiled", "category": "Guns", "weight": {"amount": 2.5, "unit": "lb"}}
    ware = table.ware("Pistol", {"dc": 2}, **told, details=[DAMAGE], gm_details=[CURSE])
    bought = table.do("buy", by=table.ann, character=table.kay, ware=ware)
    [item] = table.items(table.kay)
    assert (item.note, item.category, item.weight) == ("Oiled", "Guns", Weight(2.5, "lb"))
    assert item.details == (Fact("Damage", "2d6"),)
    assert "Whispers" not in table.seen(bought, table.ann) + snapshot(table, table.ann)


def imported(table, shop, text, **fields):
    """The preview's changes, and then the event."""
    file, context = read(text), table.context()
    context.listings, context.coverage = file.listings, file.coverage
    wares = list(shelf(table, shop).values())
    changes = finish(shop_changes(table.system, wares, file.listings, file.coverage))
    command = ImportShop(shop, id="x" * 16, **fields)
    table.state.apply(event := decide(table.system, table.state, table.gm, command, context))
    return changes, event


def shelf(table, shop):
    return {ware.name: ware for ware in table.state.all(Ware).values() if ware.shop == shop}


def found(table, words="", shop=None, by=None):
    return finish(browse.search(table.system, table.state, by or table.ann, shop, words))


def names(wares):
    return [one.ware.name for one in wares]


@pytest.fixture
def shop(table):
    return table.do("add_shop", name="Stall").created


def test_importing_again_updates_by_name_and_keeps_ids_stock_and_hiding(table, shop):
    imported(table, shop, "name,dc,stock\nSpacer's kit,3,2\nPoison,9,\nRope,2,\nNet,4,")
    before = shelf(table, shop)
    table.do("buy", character=table.kay, ware=before["Spacer's kit"].id)
    by_hand = {"hidden": True, "note": "Bitter", "price": {"dc": 9, "restriction": "illegal"}}
    table.do("edit_ware", ware=before["Poison"].id, **by_hand, gm_details=[CURSE])

    edited = "name,dc,stock,hidden\nSpacer’s Kit,4,2,\nPoison,9,,\nNet,See text,,\nAxe,5,,"
    changes, event = imported(table, shop, edited, replace=True)
    assert (changes.new.first, changes.gone.first, changes.unchanged) == (["Axe"], ["Rope"], 1)
    assert changes.changed.first == ["Spacer's kit: DC 3 to DC 4; spelling"]
    assert changes.kept.first == [
        "Spacer's kit: stock 1 here, 2 in the file",
        "Poison: hidden here, shown in the file",
    ]
    assert event.outcome == "Added Axe. Updated Spacer’s Kit. Removed Rope"
    kit, poison, net, _ = shelf(table, shop).values()
    assert (kit.id, kit.stock, kit.price.dc) == (before["Spacer's kit"].id, 1, 4)
    assert (poison.hidden, poison.note, poison.price.restriction) == (True, "Bitter", "illegal")
    assert (poison.gm_details, net) == ((Fact("Curse", "Whispers"),), before["Net"])

    assert imported(table, shop, edited)[1].outcome == "Nothing has changed"
    imported(table, shop, edited, overwrite=True)
    kit, poison, *_ = shelf(table, shop).values()
    assert (kit.stock, poison.hidden) == (2, False)


def test_wares_of_one_name_are_told_apart_by_category(table, shop):
    imported(table, shop, "name,dc,category\nFlare,3,Ammo\nFlare,5,Signals")
    ids = {ware.category: ware.id for ware in table.state.all(Ware).values()}
    imported(table, shop, "name,dc,category\nFlare,6,Signals\nFlare,3,Ammo")
    prices = {ware.id: ware.price.dc for ware in table.state.all(Ware).values()}
    assert prices == {ids["Ammo"]: 3, ids["Signals"]: 6}


def test_stock_comes_back_with_game_time(table, shop):
    imported(table, shop, "name,dc,stock\nRope,2,2\nRelic,2,1")
    rope, relic = (ware.id for ware in shelf(table, shop).values())
    table.do("edit_ware", ware=relic, full_stock=0)
    table.do("edit_shop", shop=shop, restock_days=7)
    for ware in (rope, rope, relic):
        table.do("buy", character=table.kay, ware=ware)

    def stocks():
        return [ware.stock for ware in shelf(table, shop).values()]

    table.do("advance_clock", hours=7 * 24 - 1)
    assert stocks() == [0, 0]
    week = table.do("advance_clock", hours=1)
    assert stocks() == [2, 0]
    assert (notes(week, table.gm), notes(week, table.ann)) == (["Stall has restocked Rope."], [])


def test_stock_comes_back_each_period():
    table = Table("solar-blades", seed=1)
    table.add("Kay", owner=table.ann, **table.system.example.sheet)
    ware = table.ware("Rope", {"modifier": 0}, stock=3)
    table.do("edit_shop", shop=table.state.all(Ware)[ware].shop, restock_each_period=True)
    table.do("edit_ware", ware=ware, stock=0)
    table.do("start_adventure")
    assert table.state.all(Ware)[ware].stock == 3


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("spacer's", "Spacer’s kit"),
        ("SPACERS", "Spacer´s kit"),
        ("epee", "Épée"),
        ("soren aether", "Søren’s æther"),
        ("luk strasse", "Łuk Straße"),
        ("inline", "In‑line skates"),
    ],
)
def test_search_forgives_how_a_name_is_typed(table, words, name):
    table.ware(name, {"dc": 2})
    table.ware("Rope", {"dc": 2})
    assert names(found(table, words)) == [name]


def test_one_search_covers_what_the_open_shops_show(table):
    table.ware("Red rope", {"dc": 2}, category="Gear")
    table.ware("Blue rope", {"dc": 4}, gm_details=[CURSE])
    table.ware("Silk rope", {"dc": 9}, hidden=True, category="Contraband")
    closed = table.state.all(Ware)[table.ware("Old rope", {"dc": 7})].shop
    table.do("edit_shop", shop=closed, open=False)
    ropes = found(table, "rope")
    assert (names(ropes), browse.categories_of(ropes)) == (["Blue rope", "Red rope"], {"Gear": 1})
    assert [step.text for step in browse.price_steps(table.system, ropes)] == ["DC 2"]
    assert (names(found(table, "gear")), found(table, "whispers")) == (["Red rope"], [])
    for seat, expected in (table.ann, ()), (table.gm, (Fact("Curse", "Whispers"),)):
        shown = browse.describe_ware(table.system, table.state, seat, ropes[0], None, None)
        assert finish(shown).gm_details == expected


@pytest.mark.parametrize(
    "system", [s for s in SYSTEMS.values() if s.shift_unit], ids=lambda s: s.id
)
def test_a_raised_price_ranks_higher(system):
    price = system.starter_shop()[2][1]
    assert system.price_rank(system.shifted(price, 20)) > system.price_rank(price)


def test_each_ware_has_its_own_chance(table, shop, monkeypatch):
    imported(table, shop, "name,dc,stock\nA,13,\nB,13,0\nC,13,\nD,20,")
    table.do("buy", by=table.ann, character=table.kay, ware=shelf(table, shop)["C"].id, faces=[1])
    asked = table.system, table.state, table.ann, found(table), table.kay, table.context()
    chances = finish(browse.chances(*asked))
    # Wealth 9 needs a 4 for DC 13, and an 11 for DC 20.
    assert [chances[ware.id] for ware in shelf(table, shop).values()] == [0.85, 0, 0, 0.5]
    monkeypatch.setattr(browse, "MAX_CHANCES", 3)
    with pytest.raises(RefusedError, match="too many wares"):
        finish(browse.chances(*asked))


def test_the_gm_answers_a_haggle_and_the_player_still_rolls(table):
    ware = table.ware(**RIFLE, stock=1, details=[DAMAGE])
    mine = {"by": table.ann, "character": table.kay}
    table.do("buy", **mine, ware=ware, haggle=True)
    asked = table.do("buy", **mine, ware=ware, haggle=True, message="It is dented")
    [request] = table.pending()
    assert (request.title, request.message) == ("Kay haggles over Rifle", "It is dented")
    assert "dented" not in table.seen(asked, table.bob)

    answer = table.do("offer", pending=request.id, price={"dc": 12}, modifier=2, message="Fine")
    assert (answer.outcome, answer.rolls) == ("DC 12, with +2 to the check", None)
    assert table.quote("buy", **mine, offer=request.id).success.exact == "1"
    bought = table.do("buy", **mine, offer=request.id, faces=[1])
    assert ("Haggling (GM)", 2) in [(m.name, m.value) for m in bought.modifiers]
    assert (bought.by, moves(bought)) == (table.ann.name, {("Kay", "wealth"): (9, 8)})
    [item] = table.items(table.kay)
    assert (item.price.dc, item.details) == (13, (Fact("Damage", "2d6"),))
    assert (table.state.all(Ware)[ware].stock, table.pending()) == (0, [])


def test_an_offer_ends_with_its_ware(table):
    ware, mine = table.ware(**RIFLE), {"by": table.ann, "character": table.kay}
    offer = table.do("buy", **mine, ware=ware, haggle=True).created
    table.do("offer", pending=offer, price={"dc": 2})
    table.do("edit_ware", ware=ware, hidden=True)
    assert table.refused("buy", **mine, offer=offer).code == "not_found"
    table.do("remove_ware", ware=ware)
    assert table.pending() == []


def test_a_game_with_no_check_haggles_over_the_price():
    table = Table("coins")
    mine = {"by": table.ann, "character": table.add("Kay", owner=table.ann, gp=3)}
    offer = table.do("buy", **mine, ware=table.ware("Rope", {"cost": 300}), haggle=True).created
    table.do("offer", pending=offer, price={"cost": 200}, modifier=1)
    assert table.do("buy", **mine, offer=offer).success
    assert table.sheet(mine["character"])["gp"] == 1


def test_a_message_goes_on_the_card_without_waiting(table):
    ware = table.ware("Rope", {"dc": 2})
    bought = table.do("buy", by=table.ann, character=table.kay, ware=ware, message="For Lee")
    assert (bought.success, notes(bought, table.bob)[0]) == (True, "“For Lee”")
