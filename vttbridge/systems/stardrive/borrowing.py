"""Applying for a loan: the terms, the down payment and the Credit check.

Star*Drive, "Applying for a Loan", unless a docstring names another heading.
"""

from fractions import Fraction
from typing import Annotated

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.downtime import QUARTER
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import Input, ItemId
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import check_disposable, item_of, put_item
from vttbridge.model.shopping import Order, Shopping, buyer_of, deliver, place_order
from vttbridge.model.wealth_check import Take
from vttbridge.systems.stardrive.attempt import Attempt, Helper, enlist, too_broke
from vttbridge.systems.stardrive.buying import need_licence
from vttbridge.systems.stardrive.cash import (
    MAX_DOLLARS,
    cash_of,
    dc_to_pay,
    dc_worth,
    dollars_text,
)
from vttbridge.systems.stardrive.debts import check_unpledged
from vttbridge.systems.stardrive.purse import credit_cash_table, lot_price, purse_of, swing
from vttbridge.systems.stardrive.rules import BANKING, Rules
from vttbridge.systems.stardrive.sheet import Loan, Play, Possession, Price, Sheet


def _collateral_rating(rules: Rules, collateral: Possession | None, dc: int) -> int:
    """Star*Drive, "Credit Rating". That 1 to 4 below the DC also gives +2 is our ruling."""
    if collateral is None or collateral.price is None:
        return 0
    worth = collateral.price.dc
    if collateral.quantity > 1:
        worth = dc_worth(rules, collateral.quantity * cash_of(rules, worth))
    above = worth - dc
    if above >= 0:
        return rules.credit_for("collateral_above" if above else "collateral_equal")
    return rules.credit_for("collateral_below") if above >= -5 else 0


def _describe_repayment(turn: Play, loan: Loan, wealth: int) -> None:
    each, whole = dc_to_pay(turn.rules, loan.instalment), dc_to_pay(turn.rules, loan.principal)
    count = loan.payments_left
    turn.card.note(
        f"Schedule: {count} quarterly payments of {dollars_text(loan.instalment)}, DC {each}."
    )
    reach = f", but needs Wealth +{whole - 20}" if whole > wealth + 20 else ""
    by_parts, at_once = swing(turn.rules, each, wealth), swing(turn.rules, whole, wealth)
    turn.card.note(
        f"At Wealth +{wealth}, each of the {count} payments costs {by_parts} Wealth. "
        f"One payoff at DC {whole} costs {at_once}{reach}."
    )


def _forecast_first_payment(turn: Play, loan: Loan, wealth: int) -> None:
    dc = dc_to_pay(turn.rules, loan.instalment)
    faces = 0 if too_broke(turn.rules, wealth, dc) else max(0, min(20, 21 + wealth - dc))
    turn.card.forecast("Affording the first payment on a roll", Fraction(faces, 20))
    turn.card.forecast("Affording the first payment by taking 20", Fraction(faces > 0))


class TakeLoan(Shopping[Price], frozen=True):
    """Ask a bank to finance a purchase."""

    hints = Hints("Take a loan", offered=BANKING)
    years: Annotated[
        int,
        Input(
            "Years to repay",
            "Usually 5, 10 or 20. Outside 5 to 20, the GM must agree.",
            ge=1,
            le=100,
            up_front=True,
        ),
    ] = 10
    down_percent: Annotated[
        int,
        Input(
            "Down payment (%)",
            "Outside 5 to 20, the GM must agree.",
            ge=0,
            le=95,
            up_front=True,
            unit="%",
        ),
    ] = 10
    interest: Annotated[
        int,
        Input("Interest", "Added to the loan's DC. Usually 1 to 3.", ge=1, le=10, up_front=True),
    ] = 1
    collateral: Annotated[ItemId | None, Input("Collateral")] = None
    own_culture: Annotated[bool, Input("A bank of your own culture", "The GM must agree.")] = False
    take: Annotated[Take, Input("Take 10 or 20 on the down payment")] = None
    helper: Annotated[Helper, Input("Helper with the down payment")] = None

    def perform(self, turn: Play) -> None:
        order = place_order(turn, self, "asks for a loan to buy")
        # If this must wait, it goes ahead only at the price that the borrower saw.
        turn.approvals.fix_price(order.price)
        borrower, rules = buyer_of(turn, order), turn.rules
        self._check_borrower(turn, borrower)
        need_licence(turn, borrower, order.name, order.price)
        collateral = self._collateral(turn, borrower, secret=order.secret)

        dc = lot_price(turn, order.price, order.quantity, buying=True).dc
        asked = cash_of(rules, dc)
        down = Fraction(asked * self.down_percent, 100)
        down_dc = dc_to_pay(rules, down) if down else 0
        final_dc = dc_worth(rules, asked - down) + self.interest
        loan = Loan(
            cash_of(rules, final_dc),
            self.years,
            next_due=turn.clock.hour + QUARTER,
            signed_by=borrower.id if self.party else None,
        )
        at_most(MAX_DOLLARS, loan.principal, "dollars for a loan")
        terms = (
            f"{self.down_percent}% down on {dollars_text(asked)} is {dollars_text(down)}, "
            f"DC {down_dc}. With interest +{self.interest}, the debt is "
            f"{dollars_text(loan.principal)}, DC {final_dc}, over {self.years} years."
        )
        turn.need_approval(terms)
        turn.card.note(terms)
        purse = purse_of(turn, borrower)
        _describe_repayment(turn, loan, purse.bonus)
        credit_cash_table(turn, dc, down_dc, final_dc)

        helpers = enlist(turn, borrower, self.helper)
        attempt = Attempt(purse, f"a loan for {order.name}", down_dc, self.take, helpers)
        attempt.begin(turn, 2 * dc)
        security = _collateral_rating(rules, collateral, final_dc)
        credit = self._credit(turn, turn.sheet(borrower), security)
        if not attempt.succeeds(turn, 0, "Down payment"):
            turn.card.conclude("Can't afford the down payment yet", success=False)
            return
        left = max(
            0, purse.bonus - swing(turn.rules, down_dc, purse.bonus).roll(turn, "Wealth put down")
        )
        credit += turn.card.modifier("Credit: Wealth left", left)
        turn.card.note(f"The Credit check is {credit} against DC {final_dc}.", private=True)
        if credit < final_dc:
            attempt.miss(turn, "The bank says no")
            return
        _sign(turn, order, loan, purse.move(turn, left - purse.bonus), collateral)
        _forecast_first_payment(turn, loan, left)

    def _check_borrower(self, turn: Play, borrower: Character) -> None:
        """Star*Drive, "Loans"."""
        employment = turn.sheet(borrower).employment
        if employment == "outlaw":
            turn.forbid("not_eligible", "No bank lends to a corsair or an outlaw.")
        elif employment == "no_record":
            turn.forbid("not_eligible", "Banks lend only to those with an employment record.")
        if not 5 <= self.down_percent <= 20:
            turn.ask_gm("Banks usually ask for 5% to 20% down.")
        if not 5 <= self.years <= 20:
            turn.ask_gm("Banks usually lend for 5 to 20 years.")
        if self.own_culture:
            turn.ask_gm("The player says that the bank is of their own culture.")

    def _collateral(self, turn: Play, borrower: Character, *, secret: bool) -> Possession | None:
        """Our ruling: collateral is priced goods that the borrower could lawfully part with."""
        if self.collateral is None:
            return None
        item = item_of(turn, borrower, self.collateral)
        if item.price is None or item.detail is not None:
            raise RefusedError("bad_collateral", "Collateral must be goods with a purchase DC.")
        if secret and item.holder == PARTY:
            raise RefusedError("bad_collateral", "What the party owns cannot be pledged in secret.")
        if item.stolen:
            turn.forbid("stolen", f"No bank accepts {item.name}: it is stolen.", public=True)
        check_disposable(turn, item)
        check_unpledged(turn, item)
        return item

    def _credit(self, turn: Play, sheet: Sheet, collateral: int) -> int:
        """The Credit check's total without Wealth. Star*Drive, "Credit Rating".

        The caller adds Wealth once the down payment has lowered it.
        """
        rated = turn.rules.credit_for
        term = rated("short_term" if self.years <= 5 else "medium_term") * (self.years <= 10)
        personal = {
            "Reputation": sheet.reputation,
            "level": sheet.level,
            "Charisma": sheet.charisma,
            "earlier defaults": rated("earlier_default") * sheet.defaults,
            "verifiable income": rated("income") * sheet.verifiable_income,
            "Trustworthy": rated("trustworthy") * sheet.trustworthy,
        }
        factors = {
            "base": 20,
            **personal,
            "collateral": collateral,
            f"{self.years}-year term": term,
            "interest": {1: 0, 2: rated("interest_2")}.get(self.interest, rated("interest_3")),
            "own culture": rated("own_culture") * self.own_culture,
            "down payment": rated("down_payment") * (self.down_percent // 5),
        }
        listed = [
            turn.card.modifier(f"Credit: {name}", value, private=name in personal)
            for name, value in factors.items()
        ]
        return sum(listed) + turn.ruled()


def _sign(
    turn: Play, order: Order[Price], loan: Loan, paid: int, collateral: Possession | None
) -> None:
    name = f"Loan for {order.goods}"[:100]
    debt: Possession = put_item(
        turn, Item(turn.new_id(), order.holder, name, detail=loan, secret=order.secret)
    )
    deliver(turn, order, paid, lien=debt.id)
    if collateral:
        turn.draft.put(replace(collateral, lien=debt.id))
    turn.card.conclude(f"Approved, with {paid} Wealth put down", success=True)
