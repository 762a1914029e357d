"""Each preset's worked examples. The odds were counted by brute force, apart from this code."""

import pytest

from tests.support.table import Table, moves, notes
from vttbridge.model.entities import ONLY, Party


class Game(Table):
    """Kay, whom Ann plays, and a ware at one price."""

    def __init__(self, system, sheet, price, *, party=None, **setup):
        super().__init__(system, trusting=True, **setup)
        self.kay = self.add("Kay", owner=self.ann, **sheet)
        self.goods = self.ware("Goods", price)
        if party:
            self.do("edit_party", sheet=party)

    def act(self, kind, **fields):
        return self.do(kind, by=self.ann, character=self.kay, **fields)

    def buy(self, *faces, **options):
        return self.act("buy", ware=self.goods, options=options, faces=faces)

    def odds(self, **options):
        return self.quote("buy", by=self.ann, character=self.kay, ware=self.goods, options=options)

    def outcomes(self, **options):
        return {way.label: way.chance.exact for way in self.odds(**options).outcomes}

    def choose(self, kind, by=None):
        return self.do(kind, by=by or self.ann, pending=self.pending()[-1].id)

    def figures(self, *names):
        return tuple(self.sheet(self.kay)[name] for name in names)

    @property
    def party(self):
        return self.state.all(Party)[ONLY].sheet


def test_coins_make_change():
    game = Game("coins", {"pp": 1, "sp": 3, "cp": 4}, {"cost": 250})
    assert game.odds().success.exact == "1"
    too_dear = game.ware("Horse", {"cost": 1035})
    refusal = game.refused("buy", character=game.kay, ware=too_dear)
    assert refusal.message == "That costs 10 gp 3 sp 5 cp, and the purse holds 10 gp 3 sp 4 cp."
    event = game.buy()
    assert game.sheet(game.kay) == {"pp": 0, "gp": 7, "ep": 0, "sp": 8, "cp": 4}
    assert (event.outcome, event.rolls) == ("Bought for 2 gp 5 sp", [])
    game.do("refund", seq=event.seq)
    assert game.character(game.kay).scores == {"purse": 1034}


@pytest.mark.parametrize(("price", "proceeds"), [({}, 7), ({"full_value": True}, 15)])
def test_coins_round_a_sale_down_once(price, proceeds):
    game = Game("coins", {}, {"cost": 1})
    lot = game.do(
        "give_item", holder=game.kay, name="Chalk", price={"cost": 5, **price}, quantity=3
    )
    assert moves(game.act("sell", item=lot.created)) == {("Kay", "purse"): (0, proceeds)}
    assert game.items(game.kay) == []


def test_coins_split_treasure_and_pay_upkeep():
    game = Game("coins", {}, {"cost": 1})
    lee = game.add("Lee")
    event = game.do("award", to=[game.kay, lee], amount=1001)
    assert moves(event) == {("Kay", "purse"): (0, 501), ("Lee", "purse"): (0, 500)}
    game.act("do_upkeep", options={"lifestyle": "subsistence", "weeks": 2})
    assert game.figures("gp", "sp", "cp") == (4, 2, 1)


@pytest.mark.parametrize(
    ("resources", "difficulty", "odds"),
    [(2, 3, ("50/81", "16/81", "14/81", "1/81")), (0, 0, ("31/81", "19/81", "26/81", "5/81"))],
)
def test_fate_odds(resources, difficulty, odds):
    game = Game("fate", {"resources": resources}, {"difficulty": difficulty})
    labels = ("Failure", "Tie", "Success", "Success with style")
    assert game.outcomes() == dict(zip(labels, odds, strict=True))


def test_fate_wears_resources_down_until_the_night_ends():
    game = Game("fate", {"resources": 1}, {"difficulty": 0}, rules={"wears_down": True})
    assert game.buy(1, 1, 1, 2).rolls[0].total == -2
    assert moves(game.choose("do_serious_cost")) == {("Kay", "resources"): (1, 0)}
    assert game.odds().success.exact == "50/81"
    game.buy(2, 2, 2, 2)
    assert game.odds().code == "not_allowed"
    assert moves(game.do("do_end_night")) == {("Kay", "resources"): (0, 1)}
    assert (game.odds().success.exact, len(game.items(game.kay))) == ("22/27", 2)


@pytest.mark.parametrize(
    ("tier", "options", "at_least"),
    [(2, {"contact": True}, ("1", "7/8", "91/216", "2/27")), (0, {}, ("1", "1/4", "1/36", "0"))],
)
def test_blades_odds_of_each_quality(tier, options, at_least):
    for quality, chance in enumerate(at_least, tier - 1):
        game = Game("blades", {}, {"quality": quality}, party={"tier": tier})
        assert game.odds(**options).success.exact == chance


@pytest.mark.parametrize(
    ("faces", "quality", "coin"), [((4, 1), 3, 1), ((1, 1), 4, 3), ((6, 6), 5, 2), ((6, 1), 5, 3)]
)
def test_blades_coin_lifts_a_level_and_past_a_critical_costs_two(faces, quality, coin):
    price = {"quality": quality, "restricted": True}
    game = Game("blades", {"coin": 4}, price, party={"tier": 2})
    assert not game.buy(*faces).success
    event = game.choose("do_pay_coin")
    assert moves(event) == {("Kay", "coin"): (4, 4 - coin), ("The party", "heat"): (0, 2)}
    game.do("refund", seq=event.seq)
    assert (game.figures("coin"), game.party["heat"]) == ((4,), 0)


def test_blades_charges_a_third_activity_and_keeps_a_stash():
    game = Game("blades", {"coin": 2, "stash": 9}, {"quality": -1}, party={"tier": 1})
    assert [moves(game.buy(1)) for _ in range(3)] == [{}, {}, {("Kay", "coin"): (2, 1)}]
    game.do("do_new_downtime")
    assert moves(game.buy(1)) == {}
    game.act("do_stash")
    assert game.character(game.kay).condition == "Lifestyle 1"
    game.act("do_unstash", options={"coin": 2})
    assert game.figures("coin", "stash") == (2, 6)


@pytest.mark.parametrize(
    ("die", "modifier", "odds"),
    [
        ("d6", 0, ("1/36", "2/9", "637/1296", "335/1296")),
        ("d8", -2, ("1/48", "1/2", "227/768", "47/256")),
    ],
)
def test_savage_worlds_odds(die, modifier, odds):
    labels = ("Two 1s", "Not bought", "Bought, and Wealth drops a step", "Bought at no loss")
    game = Game("savage-worlds", {"die": die}, {"modifier": modifier})
    assert game.outcomes() == dict(zip(labels, odds, strict=True))


def test_savage_worlds_drops_bars_and_recovers():
    game = Game("savage-worlds", {"die": "d8"}, {"modifier": 0})
    assert game.buy(1, 6, 1).rolls[0].total == 7
    assert game.figures("die", "base") == ("d6", "d8")
    game.buy(1, 1)
    assert game.odds().message == "No Wealth rolls for another 168 hours."
    game.do("advance_clock", hours=168)
    game.buy(2, 1)
    assert moves(game.choose("do_go_broke")) == {("Kay", "die"): (6, 0)}
    assert game.odds().code == "not_allowed"
    assert moves(game.do("advance_clock", hours=2 * 720)) == {("Kay", "die"): (0, 6)}
    assert moves(game.do("award", to=[game.kay], amount=2)) == {("Kay", "die"): (6, 10)}
    assert moves(game.do("do_month")) == {("Kay", "die"): (10, 8)}


def spread(quote, field):
    [found] = [change for change in quote.changes if change.field == field]
    return {way.amount: way.chance.exact for way in found.amounts}


def test_burning_wheel_odds():
    odds = Game("burning-wheel", {"resources": 4}, {"obstacle": 3}).odds()
    assert (odds.success.exact, spread(odds, "tax")) == ("5/16", {0: "5/16", 2: "11/16"})
    odds = Game("burning-wheel", {"resources": 3, "cash": 1}, {"obstacle": 5}).odds(cash=1)
    assert (odds.success.exact, spread(odds, "tax")) == ("0", {1: "1/16", 2: "15/16"})
    assert spread(odds, "resources") == {-1: "11/16", 0: "5/16"}
    grey = Game("burning-wheel", {"resources": 2, "shade": "grey"}, {"obstacle": 2})
    assert grey.odds().success.exact == "4/9"


def test_burning_wheel_giving_up_leaves_one_tax_and_spends_the_cash():
    game = Game("burning-wheel", {"resources": 3, "cash": 1}, {"obstacle": 5})
    assert game.buy(1, 1, 1, 4, cash=1).rolls[0].formula == "4d6cs>=4"
    assert game.figures("resources", "tax", "cash") == (2, 2, 0)
    assert (
        game.refused("do_kindness", by=game.ann, pending=game.pending()[0].id).code == "forbidden"
    )
    game.choose("do_give_up")
    assert game.figures("resources", "tax", "cash") == (3, 1, 0)


def test_burning_wheel_funds_absorb_tax_and_a_cycle_tests_lifestyle():
    game = Game("burning-wheel", {"resources": 3, "funds": 1, "lifestyle": 2}, {"obstacle": 3})
    game.buy(1, 1, 1, 1, funds=1)
    game.choose("do_kindness", by=game.gm)
    assert (game.figures("tax", "funds"), len(game.items(game.kay))) == ((1, 0), 1)
    event = game.do("do_new_cycle", faces=[1, 4])
    assert (game.figures("resources", "tax"), notes(event)) == ((2, 2), ["Kay: Taxed 2"])


@pytest.mark.parametrize(
    ("availability", "options", "chance"),
    [
        ("rare", {"scale": "platoon", "craftsmanship": "good"}, "7/20"),
        ("extremely_rare", {"craftsmanship": "best", "commerce": 2}, "19/100"),
        ("ubiquitous", {}, "1"),
        ("unique", {"scale": "company"}, "0"),
    ],
)
def test_rogue_trader_odds(availability, options, chance):
    game = Game("rogue-trader", {}, {"availability": availability}, party={"profit_factor": 45})
    odds = game.odds(**options)
    assert (odds.success.exact, odds.changes) == (chance, [])
    assert odds.waits == ["the GM"] * ("commerce" in options)


def test_a_table_with_dice_only():
    table = Table("dice")
    kay = table.add("Kay", owner=table.ann)
    assert table.character(kay).scores == {}
    assert table.do("roll", by=table.ann, formula="2d6", faces=[3, 4]).rolls[0].total == 7
    assert table.refused("award", to=[kay], amount=1).code == "not_allowed"
