"""Worked examples of the files in games/. Odds are counted here, over every way the dice fall."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.support.invented import invented
from tests.support.table import Table, moves, notes

D6 = range(1, 7)


class Shopper:
    """Ann's character and a ware, with Bob's character to help."""

    def __init__(self, game, price, **sheet):
        self.table = table = Table(invented(game))
        self.id = table.add("Ann", owner=table.ann, **sheet)
        self.friend = table.add("Bob", owner=table.bob)
        self.order = {"by": table.ann, "character": self.id, "ware": table.ware("Goods", price)}

    @property
    def sheet(self):
        return self.table.sheet(self.id)

    @property
    def goods(self):
        return sum(item.quantity for item in self.table.items(self.id))

    def buy(self, *faces):
        return self.table.do("buy", faces=faces, **self.order)

    def buy_with_help(self, *faces):
        table = self.table
        asked = table.do("buy", helpers=[self.friend], **self.order).created
        return table.do("consent", by=table.bob, pending=asked, character=self.friend, faces=faces)

    def refusal(self):
        return self.table.refused("buy", **self.order).message

    def act(self, action, *faces, **options):
        fields = {"options": options} if options else {}
        return self.table.do(action, by=self.table.ann, character=self.id, faces=faces, **fields)

    def choose(self, action, *faces):
        (choice,) = self.table.pending()
        return self.table.do(action, by=self.table.ann, pending=choice.id, faces=faces)

    def odds_of_choosing(self, action):
        (choice,) = self.table.pending()
        return odds(self.table.quote(action, by=self.table.ann, pending=choice.id))


def odds(quote):
    return {outcome.label: Fraction(outcome.chance.exact) for outcome in quote.outcomes}


def chance_of_loss(quote, field):
    (spread,) = [spread for spread in quote.changes if spread.field == field]
    return sum(Fraction(each.chance.exact) for each in spread.amounts if each.amount < 0)


def shares(results):
    counts = Counter(results)
    return {result: Fraction(count, counts.total()) for result, count in counts.items()}


# Salt Road. Dice are scripted by the number of the side that comes up.

BLANK, SMILE, TWO_SMILES, INSULT = 1, 3, 5, 6
CALM, FROWN = 1, 4
HAGGLE_DIE = ("", "", "smile", "smile", "smile smile", "insult")
SELLER_DIE = ("", "", "", "frown", "frown", "frown frown")
RUG = {"weight": 2, "stubborn": 1}


def bargain(symbols):
    shown = " ".join(symbols)
    margin = shown.count("smile") - shown.count("frown")
    return "A steal" if margin >= 2 else "A deal" if margin >= 0 else "No deal"


@pytest.mark.parametrize(("tongue", "stubborn", "vouched"), [(1, 1, 0), (2, 3, 0), (2, 2, 1)])
def test_the_odds_of_haggling(tongue, stubborn, vouched):
    ann = Shopper("salt-road", {"weight": 2, "stubborn": stubborn}, tongue=tongue)
    quote = ann.table.quote("buy", helpers=[ann.friend] * vouched, **ann.order)
    throws = list(product(*[HAGGLE_DIE] * (tongue + vouched), *[SELLER_DIE] * stubborn))
    expected = shares(map(bargain, throws))
    assert odds(quote) == expected
    runs_low = shares(1 in pair or 2 in pair for pair in product(range(1, 9), repeat=2))[True]
    assert chance_of_loss(quote, "purse_die") == expected["A deal"] * runs_low
    if vouched:
        assert chance_of_loss(quote, "face") == shares("insult" in t for t in throws)[True]


@pytest.mark.parametrize(
    ("faces", "outcome", "purse"),
    [
        ((TWO_SMILES, SMILE, FROWN), "A steal", "d8"),
        ((SMILE, INSULT, FROWN, 3, 8), "A deal", "d8"),
        ((SMILE, INSULT, FROWN, 8, 2), "A deal", "d6"),
    ],
)
def test_only_a_plain_deal_risks_the_purse(faces, outcome, purse):
    ann = Shopper("salt-road", RUG)
    assert ann.buy(*faces).outcome == outcome
    assert (ann.sheet["purse_die"], ann.goods) == (purse, 1)


def test_an_empty_purse_buys_nothing_until_something_is_sold():
    ann = Shopper("salt-road", RUG, purse_die="d4")
    rug = ann.buy(SMILE, SMILE, FROWN, 1, 1).created
    assert ann.refusal() == "Your purse is empty."
    ann.table.do("sell", character=ann.id, item=rug)
    assert (ann.sheet["purse_die"], ann.goods) == ("d4", 0)


def test_no_deal_lasts_until_midnight():
    ann = Shopper("salt-road", RUG)
    ann.table.do("advance_clock", hours=20)
    assert not ann.buy(INSULT, INSULT, FROWN).success
    ann.table.do("advance_clock", hours=3)
    assert ann.refusal() == "Come back tomorrow."
    ann.table.do("advance_clock", hours=1)
    assert ann.buy(SMILE, SMILE, CALM).success


def test_tea_rerolls_the_blanks_and_the_friend_still_loses_face():
    ann = Shopper("salt-road", RUG)
    assert ann.buy_with_help(BLANK, BLANK, INSULT, FROWN).outcome == "No deal"
    rerolls = product(HAGGLE_DIE, HAGGLE_DIE, ["frown"])
    assert ann.odds_of_choosing("do_pour_tea") == shares(map(bargain, rerolls))
    assert ann.choose("do_pour_tea", TWO_SMILES, SMILE).outcome == "A steal"
    assert (ann.goods, ann.sheet["tea"], ann.sheet["shunned_until"]) == (1, 0, 0)
    assert ann.table.sheet(ann.friend)["face"] == 1


def test_tea_after_a_deal_saves_the_purse_and_brings_no_second_rug():
    ann = Shopper("salt-road", RUG)
    ann.buy(SMILE, BLANK, CALM, 1, 1)
    assert ann.sheet["purse_die"] == "d6"
    ann.choose("do_pour_tea", SMILE)
    assert (ann.sheet["purse_die"], ann.goods) == ("d8", 1)


# Company Town


def test_what_scrip_does_not_cover_is_a_debt_that_only_the_buyer_sees():
    ann = Shopper("company-town", {"scrip": 75, "stamps": 1})
    event = ann.buy()
    assert (ann.sheet["scrip"], ann.sheet["stamps"], ann.sheet["debt"]) == (0, 2, 55)
    assert notes(event, ann.table.ann) == ["You now owe 55.", "Ann: Scrip 20 → 0, Debt 0 → 55."]
    assert notes(event, ann.table.bob) == []
    assert ann.refusal() == "That would put you 130 in debt. Find a co-signer."


def test_a_co_signer_lifts_the_limit_and_takes_half_the_debt():
    ann = Shopper("company-town", {"scrip": 151, "stamps": 2})
    ann.buy_with_help()
    assert (ann.sheet["debt"], ann.table.sheet(ann.friend)["debt"]) == (66, 65)
    assert ann.refusal() == "You need 2 stamps."


@pytest.mark.parametrize(("hours", "debt"), [([167], 55), ([100, 68], 61), ([3 * 168], 75)])
def test_debt_compounds_each_week(hours, debt):
    ann = Shopper("company-town", {"scrip": 1}, debt=55)
    for passed in hours:
        ann.table.do("advance_clock", hours=passed)
    assert (ann.sheet["debt"], ann.table.sheet(ann.friend)["debt"]) == (debt, 0)


@pytest.mark.parametrize("grit", [-1, 2])
def test_the_odds_of_a_shift(grit):
    ann = Shopper("company-town", {"scrip": 1}, grit=grit)
    totals = [a + b + grit for a, b in product(D6, D6)]
    expected = shares(
        "Over quota" if total > 9 else "On quota" if total > 6 else "Under quota"
        for total in totals
    )
    assert odds(ann.table.quote("do_work", character=ann.id)) == expected


def test_two_shifts_a_period_with_half_the_wage_garnished():
    ann = Shopper("company-town", {"scrip": 0, "stamps": 3}, scrip=0, debt=18)
    ann.buy()
    ann.act("do_work", 5, 5)
    assert (ann.sheet["scrip"], ann.sheet["debt"]) == (15, 3)
    ann.act("do_work", 3, 4)
    assert (ann.sheet["scrip"], ann.sheet["debt"]) == (32, 0)
    refusal = ann.table.refused("do_work", by=ann.table.ann, character=ann.id)
    assert refusal.message == "You have worked both your shifts."
    ann.table.do("do_payday")
    ann.act("do_work", 1, 1)
    assert (ann.sheet["scrip"], ann.sheet["stamps"]) == (42, 3)


def test_paying_from_the_fund_waits_for_the_gm():
    ann = Shopper("company-town", {"scrip": 1}, debt=12)
    ann.act("do_chip_in", amount=15)
    ann.act("do_repay", amount=5)
    asked = ann.act("do_repay", amount=15, from_fund=True).created
    assert (ann.sheet["scrip"], ann.sheet["debt"]) == (0, 7)
    assert moves(ann.table.do("approve", pending=asked)) == {("The party", "fund"): (15, 8)}
    assert ann.sheet["debt"] == 0


# Night Harbour

CRATE, TWO_CRATES, LANTERN = 1, 4, 5
DOCK_DIE = ("crate", "crate", "crate", "two crates", "lantern", "lantern")
MUSKETS = {"bribe": 2, "risk": 3}


def test_the_dice_say_how_many_crates_one_bribe_brings():
    ann = Shopper("night-harbour", MUSKETS)
    assert moves(ann.buy(TWO_CRATES))["The party", "stash"] == (20, 18)
    assert ann.odds_of_choosing("do_press_on") == {"Unloading": 1}
    ann.choose("do_press_on", LANTERN)
    expected = shares("Caught" if side == "lantern" else "Unloading" for side in DOCK_DIE)
    assert ann.odds_of_choosing("do_press_on") == expected
    assert ann.choose("do_press_on", CRATE).outcome == "Crates on the quay: 3"
    assert ann.goods == 0
    assert moves(ann.choose("do_slip_away")) == {}
    assert (ann.goods, ann.sheet["heat"]) == (3, 0)


def test_the_second_lantern_loses_everything():
    ann = Shopper("night-harbour", MUSKETS, heat=2)
    ann.buy(LANTERN)
    ann.choose("do_press_on", TWO_CRATES)
    assert ann.choose("do_press_on", LANTERN).outcome == "Caught"
    assert (ann.goods, ann.sheet["heat"], ann.table.pending()) == (0, 5, [])
    assert ann.table.character(ann.id).condition == "Wanted"
    assert ann.refusal() == "The watch knows your face."
    ann.table.do("advance_clock", hours=48)
    assert ann.sheet["heat"] == 3


def test_a_lookout_takes_heat_to_hide_one_lantern():
    ann = Shopper("night-harbour", MUSKETS)
    ann.buy_with_help(LANTERN)
    assert ann.table.sheet(ann.friend)["heat"] == 1
    assert ann.choose("do_press_on", LANTERN).outcome == "Crates on the quay: 0"
    assert ann.choose("do_press_on", LANTERN).outcome == "Caught"


def test_the_whole_crew_shares_three_runs_a_night():
    ann = Shopper("night-harbour", MUSKETS)
    for _ in range(3):
        ann.table.do("buy", character=ann.friend, ware=ann.order["ware"], faces=[CRATE])
    assert ann.refusal() == "It is nearly dawn."
    ann.table.do("advance_clock", hours=24)
    assert moves(ann.buy(CRATE))["The party", "runs"] == (0, 1)


def test_the_fence_pays_a_die_for_each_crate_less_heat():
    ann = Shopper("night-harbour", MUSKETS, heat=4)
    ann.buy(TWO_CRATES)
    ann.choose("do_press_on", CRATE)
    sale = {"character": ann.id, "item": ann.choose("do_slip_away").created, "quantity": 2}
    (stash,) = [s for s in ann.table.quote("sell", **sale).changes if s.field == "stash"]
    takings = {each.amount: Fraction(each.chance.exact) for each in stash.amounts}
    assert takings == shares(max(0, a + b - 4) for a, b in product(D6, D6))
    assert moves(ann.table.do("sell", faces=[6, 3], **sale)) == {("The party", "stash"): (18, 23)}
    assert ann.goods == 1
