"""A loan's life after signing: payments, arrears and default.

Star*Drive, "Loan Payments", unless a docstring names another heading.
"""

from fractions import Fraction
from math import ceil
from typing import Annotated, ClassVar, Literal

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act, Command
from vttbridge.model.downtime import DAY, QUARTER
from vttbridge.model.entities import PARTY, Character, Due, Item
from vttbridge.model.fields import CharacterId, Input, OwnCharacterId
from vttbridge.model.hints import Hints, Shortcut, When
from vttbridge.model.inventory import check_pledge, item_of, put_item
from vttbridge.model.wealth_check import Take, with_cost
from vttbridge.systems.stardrive.attempt import Attempt, Helper, enlist
from vttbridge.systems.stardrive.cash import dc_to_pay, dollars_text
from vttbridge.systems.stardrive.purse import credit_cash_table, purse_of, swing
from vttbridge.systems.stardrive.rules import Rules
from vttbridge.systems.stardrive.sheet import Dollars, Loan, LoanId, Play, Possession


def loan_summary(loan: Loan) -> str:
    if loan.owed <= 0:
        raise RefusedError("bad_request", "Those payments would already have cleared the loan.")
    each, left = dollars_text(min(loan.instalment, loan.owed)), loan.payments_left
    schedule = "one last payment" if left == 1 else f"{left} quarterly payments of {each}"
    text = f"{dollars_text(loan.owed)} owed, in {schedule}"
    if loan.pledged:
        text += ", on secret collateral"
    if loan.due > 1:
        return f"{text}; {loan.due} due now, {loan.due - 1} in arrears"
    return f"{text}; 1 due now" if loan.due == 1 else text


def loan_due(loan: Loan, rules: Rules, hour: int) -> Due:
    dollars = min(max(1, loan.due) * loan.instalment, loan.owed)
    payment = f"{dollars_text(dollars)}, DC {dc_to_pay(rules, dollars)}"
    if loan.due > 0:
        return Due(f"Due now: {payment}", now=True)
    date = hour + QUARTER if loan.next_due is None else loan.next_due
    return Due(f"Due on day {(date - loan.due * QUARTER) // DAY + 1:,}: {payment}")


def bring_payments_due(turn: Play, since: int) -> None:
    for item in turn.actor.items():
        if not isinstance(loan := item.detail, Loan):
            continue
        # A loan with no date was entered after the clock last moved, and so at hour `since`.
        next_due = since + QUARTER if loan.next_due is None else loan.next_due
        quarters = max(0, (turn.clock.hour - next_due) // QUARTER + 1)
        due = min(loan.due + quarters, loan.payments_left)
        later = replace(loan, due=due, next_due=next_due + quarters * QUARTER)
        summary = put_item(turn, replace(item, detail=later)).summary
        if quarters and due > 0:
            turn.card.private_note(f"{item.name}: {summary}.", turn.draft.audience_of(item))


def _loan_in(item: Possession) -> Loan:
    if not isinstance(item.detail, Loan):
        raise RefusedError("bad_request", f"{item.name} is not a loan.")
    return item.detail


def check_unpledged(turn: Play, item: Possession) -> None:
    """Refuse to part with an item that a loan names as its secret collateral.

    Such an item has no `lien`, because onlookers would see that.
    """
    for debt in turn.draft.holdings():
        if isinstance(debt.detail, Loan) and debt.detail.pledged == item.id:
            check_pledge(turn, item, debt)


def _seize_collateral(turn: Play, debt: Possession) -> None:
    """Star*Drive, "Loans"."""
    pledged = _loan_in(debt).pledged
    for item in turn.actor.items():
        if item.lien == debt.id or item.id == pledged:
            turn.draft.remove(item)
            turn.card.private_note(f"The bank seizes {item.name}.", turn.draft.audience_of(item))


_ALL_DUE = "Pay all that is due"
_PAYMENTS = {
    "quarterly": "One quarterly payment",
    "all_due": _ALL_DUE,
    "payoff": "Pay off the loan",
    "extra_only": "Only the extra dollars",
}


class PayLoan(Act, frozen=True):
    """Make a payment on your own loan or the party's."""

    hints = Hints(
        "Make a payment",
        shortcut=Shortcut(_ALL_DUE, When("due", at_least=2), {"payment": "all_due"}),
    )
    intention: ClassVar[tuple[str, ...]] = ("character", "loan")
    character: OwnCharacterId
    loan: LoanId
    payment: Annotated[
        Literal["quarterly", "all_due", "payoff", "extra_only"],
        Input(
            "Payment",
            "A payment outside the schedule, short of a payoff, waits for the GM.",
            up_front=True,
            choices=_PAYMENTS,
        ),
    ] = "quarterly"
    extra: Annotated[Dollars, Input("Extra dollars", "They come straight off the debt.")] = 0
    take: Take = None
    helper: Helper = None

    def perform(self, turn: Play) -> None:
        payer = turn.own_character(self.character)
        debt = item_of(turn, payer, self.loan)
        loan = _loan_in(debt)
        turn.card.about(payer, f"{payer.name} pays towards {debt.name}")
        after = self._paid(loan)
        amount = loan.owed - max(Fraction(), after.owed)
        scheduled = self.payment in ("quarterly", "all_due") and loan.due >= 0
        if after.owed > 0 and not scheduled:
            # Our ruling: small payments cost no Wealth, so many of them could clear a debt free.
            turn.ask_gm(f"A payment of {dollars_text(amount)} outside the quarterly schedule.")
        purse, dc = purse_of(turn, payer), dc_to_pay(turn.rules, amount)
        turn.card.note(f"{dollars_text(amount)} is DC {dc}.")
        credit_cash_table(turn, dc)
        if debt.holder == PARTY and purse.bonus == 0 and swing(turn.rules, dc, 0):
            turn.ask_gm(
                f"{payer.name} has no Wealth to lose, so this would cost the party nothing."
            )
        goods = f"{'the payoff of' if after.owed <= 0 else 'a payment on'} {debt.name}"
        attempt = Attempt(purse, goods, dc, self.take, enlist(turn, payer, self.helper))
        attempt.begin(turn, turn.rules.trip_hours)
        if not attempt.succeeds(turn, turn.ruled()):
            return
        paid = purse.pay(turn, dc)
        if after.owed > 0:
            after = replace(after, due=min(after.due, after.payments_left))
            turn.card.note(f"{put_item(turn, replace(debt, detail=after)).summary}.")
        else:
            turn.draft.remove(debt)
        turn.card.conclude(with_cost("Paid" if after.owed > 0 else "Paid off", paid), success=True)

    def _paid(self, loan: Loan) -> Loan:
        if self.payment == "extra_only" and not self.extra:
            raise RefusedError("bad_request", "Say how many extra dollars to pay.")
        if self.payment == "all_due" and loan.due < 1:
            raise RefusedError("bad_request", "No payment is due.")
        made = {"quarterly": 1, "all_due": loan.due}.get(self.payment, 0)
        extra_paid = loan.extra_paid + (ceil(loan.owed) if self.payment == "payoff" else self.extra)
        due = max(-1, loan.due - made)
        # Each payment's worth of extra cancels one payment, and those that are due go first.
        due -= min(max(0, due), extra_paid // loan.instalment - loan.extra_paid // loan.instalment)
        return replace(
            loan, payments_made=loan.payments_made + made, extra_paid=extra_paid, due=due
        )


class DeclareDefault(Command, frozen=True):
    """End a loan in default, which counts against its debtors on later Credit checks."""

    hints = Hints("Declare a default")
    loan: LoanId
    seize: Annotated[bool, Input("The bank seizes what secures it")] = True
    debtors: Annotated[
        tuple[CharacterId, ...],
        Input("Whose record suffers", "Leave it empty for the borrower.", max_length=50),
    ] = ()

    def perform(self, turn: Play) -> None:
        """Star*Drive, "Loans" and "Credit Rating". That the GM picks the moment is our ruling."""
        debt: Possession = turn.actor.find(Item, self.loan)
        loan = _loan_in(debt)
        borrower = turn.draft.get(
            Character, loan.signed_by or "" if debt.holder == PARTY else debt.holder
        )
        debtors = [turn.actor.find(Character, debtor) for debtor in dict.fromkeys(self.debtors)]
        if not debtors:
            if borrower is None:
                raise RefusedError("bad_request", "Name those who answer for the party's loan.")
            debtors = [borrower]
        turn.card.show(f"Default on {debt.name}", turn.draft.audience_of(debt))
        penalty = f"{turn.rules.credit_for('earlier_default'):+}".replace("-", "−")
        for debtor in debtors:
            sheet = turn.sheet(debtor)
            turn.set_sheet(debtor, replace(sheet, defaults=sheet.defaults + 1))
            turn.card.note(f"{debtor.name} has {penalty} on later Credit checks.", debtor)
        turn.draft.remove(debt)
        if self.seize:
            _seize_collateral(turn, debt)
        turn.card.conclude(f"{dollars_text(loan.owed)} left unpaid")
