"""What the overlay is told of a purchase's odds, of a ware on show, and of a result's grade."""

from fractions import Fraction

import pytest

from tests.support.table import Table, modified
from vttbridge.model.entities import Ware
from vttbridge.systems import SYSTEMS
from vttbridge.systems.defined import read_definition, system_from
from vttbridge.table.public_odds import PublicOdds, purchase_odds, ware_odds
from vttbridge.table.steps import finish
from vttbridge.table.views import ONLOOKER, view

MASKED = ("alternity", "virgin-expanse")
# In the other four, a private field decides whether a later line may be tried, or what it costs.
PRIVATE = {"buy": MASKED, "buy_list": (*MASKED, "fate", "blades", "savage-worlds", "burning-wheel")}


def odds_of(table, kind, **fields):
    before = table.state.copy()
    event = table.do(kind, **fields)
    assert "terms" not in table.seen(event, table.gm)
    if kind == "show_ware":
        return finish(ware_odds(table.system, before, table.state, event, table.context()))
    return finish(purchase_odds(table.system, before, event, table.context()))


def chances(odds):
    return {buyer.name: buyer.chance.exact for buyer in odds.buyers}


@pytest.fixture
def table():
    table = Table("stardrive", seed=1)
    table.kay = table.add("Kay", owner=table.ann, wealth=9)
    table.rifle = table.ware("Rifle", {"dc": 17})
    return table


def test_a_purchase_has_the_odds_from_before_it_cost_anything(table):
    odds = odds_of(table, "buy", by=table.ann, character=table.kay, ware=table.rifle, faces=[15])
    # 8 or more on a d20.
    assert (odds.success.exact, table.sheet(table.kay).wealth) == ("13/20", 7)


def test_a_ruling_and_a_helper_count_after_a_wait(table):
    ash = table.add("Ash", owner=table.bob, wealth=4)
    asked = table.do("buy", by=table.ann, character=table.kay, ware=table.rifle, helpers=[ash])
    odds = odds_of(table, "approve", pending=asked.created, ruling=modified(-3))
    # Ash passes on a 6, and Kay then needs a 9 in place of an 11.
    assert Fraction(odds.success.exact) == Fraction(15 * 12 + 5 * 10, 400)


def test_a_hidden_helper_leaves_no_trace(table):
    spy = table.add("Spy", visibility="gm", wealth=20)
    odds = odds_of(table, "buy", character=table.kay, ware=table.rifle, helpers=[spy])
    assert odds.success.exact == "13/20"


def test_there_are_none_for_a_private_skill_a_secret_or_dice_that_were_entered(table):
    gun = table.ware("Gun", {"dc": 15, "restriction": "licensed"})
    for fields in (
        {"ware": gun, "options": {"black_market": True}},
        {"ware": table.rifle, "secret": True},
        {"ware": table.rifle, "ruling": {"faces": [2]}},
    ):
        assert odds_of(table, "buy", character=table.kay, **fields) == PublicOdds()


def test_a_cart_has_none_where_private_hours_or_a_secret_miss_bear_on_it(table):
    cart = {"by": table.ann, "character": table.kay}
    table.do("buy", ware=table.rifle, secret=True, faces=[1], **cart)
    wares = [table.rifle, table.ware("Van", {"dc": 20})]
    assert odds_of(table, "buy_list", wares=wares, **cart) == PublicOdds()
    table.do("advance_clock", hours=100, downtime=500)
    assert odds_of(table, "buy_list", wares=wares, **cart) == PublicOdds()


@pytest.mark.parametrize("kind", ["buy", "buy_list"])
@pytest.mark.parametrize("name", [name for name in SYSTEMS if name not in ("dice", "coins")])
def test_they_are_the_quotes_own_figures_in_every_game(name, kind):
    table = Table(name, seed=3, trusting=True)
    example = table.system.example
    who = table.add("Kay", owner=table.ann, **example.sheet)
    wares = [table.ware(word, example.price) for word in ("One", "Two")]
    fields = {"ware": wares[0]} if kind == "buy" else {"wares": wares}
    quote = table.quote(kind, by=table.ann, character=who, **fields)
    odds = odds_of(table, kind, by=table.ann, character=who, **fields)
    if name in PRIVATE[kind]:
        assert odds == PublicOdds()
    else:
        assert odds.success == quote.success
        assert [line.chance for line in odds.lines] == [line.success for line in quote.lines]


@pytest.mark.parametrize("skill", [0, 4, 6])
def test_a_private_field_that_is_read_after_the_roll_hides_them_whatever_it_holds(skill):
    won = {"label": "Won", "when": "die = 1 or die <= sheet.skill", "success": True}
    roll = {"id": "die", "label": "Roll", "dice": [{"sides": 6}]}
    definition = {
        "format": 1,
        "name": "Private",
        "sheet": [{"id": "skill", "label": "Skill", "public": False}],
        "price": [{"id": "cost", "label": "Cost"}],
        "buy": {"rolls": [roll], "outcomes": [won, {"label": "Lost", "success": False}]},
    }
    table = Table(system_from(read_definition(definition)))
    who, ware = table.add("Kay", skill=skill), table.ware("Rope", {"cost": 1})
    assert odds_of(table, "buy", character=who, ware=ware, faces=[1]) == PublicOdds()


def test_a_ware_on_show_has_only_what_the_audience_may_know(table):
    table.add("Spy", owner=table.bob, visibility="private", wealth=20)
    table.add("Shopkeeper", wealth=12)
    ash = table.add("Ash", owner=table.bob, wealth=4)
    secrets = {"gm_details": [{"label": "Curse", "value": "Jams"}], "stock": 2}
    gun = table.ware("Gun", {"dc": 15, "restriction": "licensed"}, **secrets)
    table.do("buy", by=table.ann, character=table.kay, ware=table.rifle, secret=True, faces=[1])
    assert chances(odds_of(table, "show_ware", ware=table.rifle)) == {"Kay": "13/20", "Ash": "2/5"}
    odds = odds_of(table, "show_ware", ware=gun, character=ash)
    assert (chances(odds), odds.ware.stock) == ({"Ash": "1/2"}, 2)
    assert "Jams" not in repr(odds) + table.seen(table.log[-1], table.ann)


def test_a_public_rule_leaves_no_chance():
    table = Table("d20-modern")
    table.add("Ash", wealth=0)
    assert chances(odds_of(table, "show_ware", ware=table.ware("Bike", {"dc": 12}))) == {"Ash": "0"}


def test_nothing_hidden_can_be_shown(table):
    spy = table.add("Spy", visibility="gm", wealth=1)
    hidden = table.ware("Map", {"dc": 5}, hidden=True)
    assert "Spy is hidden" in table.refused("show_ware", ware=table.rifle, character=spy).message
    assert "Map is hidden" in table.refused("show_ware", ware=hidden).message
    before, shown = table.state.copy(), table.do("show_ware", ware=table.rifle)
    table.do("edit_shop", shop=table.state.all(Ware)[table.rifle].shop, open=False)
    assert "is closed" in table.refused("show_ware", ware=table.rifle).message
    steps = ware_odds(table.system, before, table.state, shown, table.context())
    assert finish(steps) == PublicOdds()


@pytest.mark.parametrize(
    ("name", "graded"),
    [
        ("stardrive", set()),
        ("solar-blades", set()),
        ("alternity", {("fumble", 20)}),
        # A critical would show that the die equals the hidden target.
        ("virgin-expanse", {("fumble", 20)}),
        ("blades", {("critical", 6)}),
    ],
)
def test_a_result_is_graded_only_where_the_game_says_so_in_public(name, graded):
    table = Table(name, trusting=True)
    example = table.system.example
    who, ware = table.add("Kay", **example.sheet), table.ware("One", example.price)
    options = {"options": {"contact": True, "again": True}} if name == "blades" else {}
    ways = table.every_way("buy", character=who, ware=ware, **options)
    seen = (view(event, ONLOOKER) for event, _ in ways)
    assert {(e.grade, max(d.face for d in e.rolls[0].dice)) for e in seen if e.grade} == graded
