from fractions import Fraction

import pytest

from tests.support.table import modified, snapshot
from tests.systems.stardrive.galaxy import Galaxy, goods, notes
from vttbridge.model.entities import Ware

QUARTER = 90 * 24


def indebted(wealth=30, holder=None, **terms):
    """Kay owes $650,000 over ten years on a ship."""
    table = Galaxy(wealth, trusting=True)
    detail = {"type": "loan", "principal": 650_000, "years": 10, **terms}
    loan = table.give("Mortgage", holder, detail=detail)
    table.give("Ship", holder, price={"dc": 40}, lien=loan)
    return table, loan


@pytest.mark.parametrize(
    ("dc", "down", "interest", "years", "paid_down", "debt", "instalment"),
    [
        (30, 10, 1, 5, "$3,500, DC 22", "$35,000, DC 30", "$1,750, DC 20"),
        (40, 10, 1, 10, "$65,000, DC 32", "$650,000, DC 40", "$16,250, DC 28"),
        (40, 5, 1, 20, "$32,500, DC 30", "$650,000, DC 40", "$8,125, DC 25"),
        (40, 20, 1, 5, "$130,000, DC 35", "$650,000, DC 40", "$32,500, DC 30"),
        (48, 20, 2, 20, "$1,300,000, DC 43", "$9,000,000, DC 49", "$112,500, DC 34"),
    ],
)
def test_the_terms(dc, down, interest, years, paid_down, debt, instalment):
    table = Galaxy(25)
    terms = {"down_percent": down, "interest": interest, "years": years}
    text = notes(table.quote("take_loan", character=table.kay, item=goods(dc), **terms))
    assert f"is {paid_down}." in text
    assert f"the debt is {debt}," in text
    assert f"{4 * years} quarterly payments of {instalment}." in text


def test_a_loan_delivers_the_asset_under_lien_and_no_wealth():
    table = Galaxy(15, reputation=1, level=3, charisma=1, verifiable_income=True)
    asked = table.act("take_loan", ware=table.ware("Ship", {"dc": 40}), by=table.ann)
    event = table.do("approve", pending=asked.created, faces=[17, 1, 1])
    assert "The Credit check is 47 against DC 40." in notes(event)
    assert (event.success, event.hours, table.wealth) == (True, 80, 12)
    assert table.held()["Loan for Ship"].summary == (
        "$650,000 owed, in 40 quarterly payments of $16,250"
    )
    assert table.barred("sell", item=table.held()["Ship"].id) == "under_lien"


@pytest.mark.parametrize(
    ("faces", "outcome"),
    [([16], "Can't afford the down payment yet"), ([17, 2, 1], "The bank says no")],
)
def test_a_failed_application_costs_only_time(faces, outcome):
    table = Galaxy(15)
    event = table.act("take_loan", item=goods(40), faces=faces)
    assert (event.success, event.outcome) == (False, outcome)
    assert (event.hours, event.changes, table.held()) == (80, [], {})


@pytest.mark.parametrize(("ruled", "paid"), [(0, [3]), (-1, [])])
def test_the_credit_check_must_reach_the_dc_and_takes_the_gms_modifier(ruled, paid):
    """20 + Wealth left 12 + level 1 + ten years 5 + 10% down 2 is exactly the DC."""
    table = Galaxy(15)
    table.act("take_loan", item=goods(40), ruling=modified(ruled), faces=[17, 1, 1])
    assert [item.paid for item in table.items(table.kay) if item.name == "Rifle"] == paid


@pytest.mark.parametrize(
    ("system", "wealth", "chances"),
    [("stardrive", 0, ["1/5", "1"]), ("d20-modern", 0, ["0", "0"]), ("d20-modern", 30, ["1", "1"])],
)
def test_no_down_payment_needs_no_check_and_the_first_payment_is_forecast(system, wealth, chances):
    """The debt is DC 27, $15,000, so each of twenty payments is $750, DC 17."""
    table = Galaxy(wealth, system=system)
    terms = {"item": goods(26), "down_percent": 0, "years": 5}
    quote = table.quote("take_loan", character=table.kay, **terms)
    assert [forecast.chance.exact for forecast in quote.forecasts] == chances
    assert (table.act("take_loan", **terms).success, table.wealth) == (True, wealth)


def test_a_loan_buys_only_what_is_lawful_and_at_the_price_that_was_seen():
    table = Galaxy(40)
    assert table.barred("take_loan", item=goods(30, restriction="licensed")) == "no_licence"
    truck = table.ware("Truck", {"dc": 30})
    asked = table.act("take_loan", ware=truck, by=table.ann)
    table.do("edit_shop", shop=table.state.all(Ware)[truck].shop, shift=1)
    assert table.refused("approve", pending=asked.created).code == "price_changed"


@pytest.mark.parametrize(
    ("sheet", "terms", "collateral", "rating"),
    [
        ({"defaults": 2}, {}, None, -20),
        ({"trustworthy": True, "charisma": -1}, {}, None, 1),
        ({}, {"years": 5}, None, 10),
        ({}, {"years": 6}, None, 5),
        ({}, {"years": 11}, None, 0),
        ({}, {"years": 10, "own_culture": True}, None, 7),
        ({}, {"interest": 2}, None, 3),
        ({}, {"interest": 4}, None, 5),
        ({}, {"down_percent": 19}, None, 3),
        *[({}, {}, dc, rating) for dc, rating in ((32, 10), (31, 5), (30, 2), (26, 2), (25, 0))],
    ],
)
def test_credit_rating(sheet, terms, collateral, rating):
    table = Galaxy(10, **sheet)
    terms = {"years": 20, "down_percent": 0, **terms}
    if collateral:
        terms["collateral"] = table.give("Farm", price={"dc": collateral})
    quote = table.quote("take_loan", character=table.kay, item=goods(30), **terms)
    factors = [
        m.value for m in quote.modifiers if m.name.startswith("Credit") and "left" not in m.name
    ]
    assert sum(factors) == 20 + 1 + rating


def test_the_quote_compares_and_forecasts():
    table = Galaxy(15)
    fields = {"character": table.kay, "item": goods(40), "years": 5, "take": 20}
    quote = table.quote("take_loan", **fields)
    assert "each of the 20 payments costs 1d6+1 Wealth" in notes(quote)
    assert "One payoff at DC 40 costs 2d6+1, but needs Wealth +20" in notes(quote)
    granted = [
        (e.changes[0].after, p) for e, p in table.every_way("take_loan", **fields) if e.success
    ]
    success = sum(p for _, p in granted)
    rolled = sum(p / 20 for left, p in granted for face in range(1, 21) if left + face >= 30)
    patient = sum(p for left, p in granted if left + 20 >= 30)
    assert Fraction(quote.success.exact) == success
    assert [Fraction(f.chance.exact) for f in quote.forecasts] == [
        rolled / success,
        patient / success,
    ]


@pytest.mark.parametrize("employment", ["outlaw", "no_record"])
def test_banks_want_an_employment_record(employment):
    assert Galaxy(20, employment=employment).barred("take_loan", item=goods(30)) == "not_eligible"


@pytest.mark.parametrize(
    ("terms", "waits"),
    [
        ({"own_culture": True}, True),
        *[({"down_percent": n}, n in (4, 21)) for n in (4, 5, 20, 21)],
        *[({"years": n}, n in (4, 21)) for n in (4, 5, 20, 21)],
    ],
)
def test_unusual_terms_wait_for_the_gm_at_any_table(terms, waits):
    table = Galaxy(30, trusting=True)
    table.act("take_loan", ware=table.ware("Truck", {"dc": 30}), by=table.ann, **terms)
    assert bool(table.pending()) == waits


def test_collateral_backs_one_loan_until_it_is_paid_off():
    table = Galaxy(40)
    farm = table.give("Farm", price={"dc": 30})
    table.act("take_loan", item=goods(30, "Truck"), collateral=farm)
    assert table.barred("take_loan", item=goods(30), collateral=farm) == "under_lien"
    event = table.act("pay_loan", loan=table.held()["Loan for Truck"].id, payment="payoff")
    assert event.outcome == "Paid off for 1 Wealth"
    assert {item.name: item.lien for item in table.items(table.kay)} == {
        "Farm": None,
        "Truck": None,
    }


def test_payments_fall_due_once_a_quarter_and_arrears_add_up():
    table, loan = indebted(payments_made=10)
    dues = []
    for hours in (QUARTER - 1, 1, 0, 2 * QUARTER):
        event = table.do("advance_clock", hours=hours)
        dues.append(table.held()["Mortgage"].detail.due)
    assert dues == [0, 1, 1, 3]
    assert "$487,500 owed" in notes(event)
    assert "3 due now, 2 in arrears" in notes(event)
    table.act("pay_loan", loan=loan, by=table.ann)
    assert table.held()["Mortgage"].summary == (
        "$471,250 owed, in 29 quarterly payments of $16,250; 2 due now, 1 in arrears"
    )


def test_the_first_payment_falls_due_a_quarter_after_signing():
    table = Galaxy(40)
    table.give("Rock")
    table.do("advance_clock", hours=100)
    table.act("take_loan", item=goods(30, "Truck"))
    assert not notes(table.do("advance_clock", hours=QUARTER - 1))
    assert notes(table.do("advance_clock", hours=1)).endswith("; 1 due now.")


@pytest.mark.parametrize(
    ("before", "payment", "owed", "due"),
    [
        ({"due": 1}, {"payment": "all_due"}, 633_750, 0),
        ({"due": 2}, {"payment": "extra_only", "extra": 8_125}, 641_875, 2),
        ({"due": 2, "extra_paid": 8_125}, {"payment": "extra_only", "extra": 8_125}, 633_750, 1),
        ({"due": 2, "extra_paid": 16_250}, {"payment": "extra_only", "extra": 50}, 633_700, 2),
        ({"due": 1}, {"extra": 16_250}, 617_500, 0),
        ({"due": -1}, {}, 633_750, -1),
        ({"due": 4, "payments_made": 38, "extra_paid": 16_249}, {}, 1, 1),
    ],
)
def test_what_a_payment_leaves(before, payment, owed, due):
    table, loan = indebted(**before)
    table.act("pay_loan", loan=loan, **payment)
    after = table.held()["Mortgage"].detail
    assert (after.owed, after.due) == (owed, due)


@pytest.mark.parametrize("payment", ["all_due", "extra_only"])
def test_a_payment_of_nothing_is_refused(payment):
    table, loan = indebted()
    assert table.barred("pay_loan", loan=loan, payment=payment) == "bad_request"


def test_a_missed_payoff_does_not_bar_the_quarterly_payment():
    table, loan = indebted()
    assert not table.act("pay_loan", loan=loan, payment="payoff", by=table.ann, faces=[1]).success
    assert table.act("pay_loan", loan=loan, by=table.ann).success


def test_extra_is_added_before_the_dc_and_cancels_payments():
    table, loan = indebted()
    event = table.act("pay_loan", loan=loan, extra=16_250, by=table.ann)
    assert "$32,500 is DC 30." in notes(event)
    assert table.held()["Mortgage"].detail.payments_left == 38


@pytest.mark.parametrize("second", [{}, {"payment": "extra_only", "extra": 350}])
def test_a_second_payment_in_a_quarter_waits_for_the_gm(second):
    table, loan = indebted()
    assert table.act("pay_loan", loan=loan, by=table.ann).success
    assert table.act("pay_loan", loan=loan, by=table.ann, **second).type == "pending"
    assert table.act("pay_loan", loan=loan, by=table.ann, payment="payoff", faces=[20, 1]).success


def test_the_last_payment_is_whatever_remains():
    table, loan = indebted(payments_made=39, extra_paid=16_000)
    event = table.act("pay_loan", loan=loan, by=table.ann)
    assert "$250 is DC 13." in notes(event)
    assert list(table.held()) == ["Ship"]


def test_any_member_pays_the_partys_loan_with_help_if_need_be():
    table, loan = indebted(holder="party")
    lee = table.add("Lee", owner=table.bob, wealth=16)
    asked = table.do("pay_loan", character=lee, loan=loan, take=10, helper=table.kay, by=table.bob)
    event = table.act("consent", pending=asked.created, by=table.ann, faces=[1, 2])
    assert (event.success, table.sheet(lee).wealth, table.wealth) == (True, 13, 29)
    assert table.held("party")["Mortgage"].detail.payments_made == 1


def test_a_default_is_recorded_and_the_asset_seized():
    table, loan = indebted()
    assert table.refused("declare_default", loan=loan, by=table.ann).code == "forbidden"
    table.do("declare_default", loan=loan)
    assert (table.held(), table.sheet(table.kay).defaults) == ({}, 1)


def test_an_entered_loan_binds_and_forfeits_only_what_it_names():
    table = Galaxy(40)
    farm, _ = (table.give(name, price={"dc": 30}) for name in ("Farm", "Truck"))
    loan = table.give(
        "Debt", detail={"type": "loan", "principal": 900, "years": 5, "pledged": farm}
    )
    assert table.barred("sell", item=farm) == "under_lien"
    assert table.barred("take_loan", item=goods(30), collateral=farm) == "under_lien"
    table.do("declare_default", loan=loan)
    assert list(table.held()) == ["Truck"]


def test_the_gm_names_who_answers_for_a_loan_that_nobody_signed():
    table, loan = indebted(holder="party")
    lee = table.add("Lee", wealth=5)
    assert table.refused("declare_default", loan=loan).code == "bad_request"
    table.do("declare_default", loan=loan, debtors=[lee])
    assert (table.sheet(table.kay).defaults, table.sheet(lee).defaults) == (0, 1)


def test_the_signer_answers_for_the_partys_loan():
    table = Galaxy(40)
    table.act("take_loan", item=goods(30, "Truck"), party=True)
    table.do("declare_default", loan=table.held("party")["Loan for Truck"].id, seize=False)
    assert (list(table.held("party")), table.sheet(table.kay).defaults) == (["Truck"], 1)


def test_a_debt_is_not_shed_without_the_gm():
    table, loan = indebted()
    assert table.act("transfer_item", item=loan, to="party", by=table.ann).type == "pending"


def test_a_loan_that_is_already_cleared_cannot_be_entered():
    table = Galaxy(9)
    detail = {"type": "loan", "principal": 1000, "years": 5, "payments_made": 20}
    assert (
        table.refused("give_item", holder=table.kay, name="L", detail=detail).code == "bad_request"
    )


def test_a_secret_loan_stays_secret_when_it_falls_due():
    table = Galaxy(40)
    signed = table.act("take_loan", item=goods(30, "Hideout"), secret=True)
    due = table.do("advance_clock", hours=QUARTER)
    assert "Hideout" in table.seen(due, table.ann)
    assert "Hideout" not in table.seen(signed, table.bob) + table.seen(due, table.bob)


def mortgaged_in_secret():
    table = Galaxy(40)
    farm = table.give("Farm", price={"dc": 30})
    signed = table.act("take_loan", item=goods(30, "Hideout"), collateral=farm, secret=True)
    return table, farm, signed


def test_a_secret_loan_binds_public_collateral_and_shows_no_lien():
    table, farm, signed = mortgaged_in_secret()
    loan = table.held()["Loan for Hideout"].id
    assert "Farm" not in table.seen(signed, table.bob)
    assert "lien" not in snapshot(table, table.bob)
    assert table.barred("sell", item=farm) == "under_lien"
    assert table.barred("transfer_item", item=farm, to="party") == "under_lien"
    assert table.barred("take_loan", item=goods(30), collateral=farm) == "under_lien"
    table.act("pay_loan", loan=loan, payment="payoff")
    assert table.act("sell", item=farm).success


def test_a_default_seizes_secret_collateral():
    table, _, _ = mortgaged_in_secret()
    table.do("declare_default", loan=table.held()["Loan for Hideout"].id)
    assert table.held() == {}


def test_collateral_that_no_bank_takes():
    table = Galaxy(40)
    for collateral, code in [
        (table.give("Barn", "party", price={"dc": 30}), "bad_collateral"),
        (table.stick(20), "bad_collateral"),
        (table.give("Rock"), "bad_collateral"),
        (table.give("Loot", price={"dc": 30}, stolen=True), "stolen"),
    ]:
        assert table.barred("take_loan", item=goods(30), collateral=collateral, secret=True) == code


def test_a_missed_payment_leaves_the_debt_and_bars_a_quick_retry():
    table, loan = indebted(15)
    assert not table.act("pay_loan", loan=loan, by=table.ann, faces=[12]).success
    assert (table.wealth, table.held()["Mortgage"].detail.payments_made) == (15, 0)
    assert table.barred("pay_loan", loan=loan, by=table.ann) == "too_soon"


def test_a_payoff_is_the_principal_less_all_that_was_paid():
    table, loan = indebted(payments_made=8, extra_paid=20_000)
    event = table.act("pay_loan", loan=loan, payment="payoff", take=20, by=table.ann)
    assert "$500,000 is DC 39." in notes(event)
    assert (table.wealth, list(table.held())) == (28, ["Ship"])
