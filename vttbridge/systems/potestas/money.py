"""Values as money, and back. Potestas, "Currency and Wealth"."""

from decimal import Decimal
from typing import Annotated

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Act
from vttbridge.model.fields import Input
from vttbridge.model.hints import Hints
from vttbridge.systems.potestas.rules import HUNDREDFOLD, Rules
from vttbridge.systems.potestas.sheet import MAX_VALUE, MIN_VALUE, Play, Price, Value


def money_of(rules: Rules, value: int) -> Decimal:
    hundredfolds, place = divmod(value - rules.money[0].value, HUNDREDFOLD)
    return Decimal(str(rules.money[place].money)).scaleb(2 * hundredfolds)


def value_to_pay(rules: Rules, money: Decimal) -> int:
    """The lowest Value that covers a sum."""
    value = MIN_VALUE
    while money_of(rules, value) < money:
        value += 1
    return value


def value_worth(rules: Rules, money: Decimal) -> int:
    """The highest Value that a sum covers, and at least the lowest there is."""
    value = value_to_pay(rules, money)
    return value if money_of(rules, value) == money else max(value - 1, MIN_VALUE)


def money_text(money: Decimal) -> str:
    return f"{money.normalize():,f}P"


def worth(rules: Rules, value: int) -> str:
    return f"Value {value} is about {money_text(money_of(rules, value))}"


def credit_money(turn: Play, value: int) -> None:
    """Say on the card that the sum for this Value is ours, unless it is the book's or the GM's."""
    # The book does give Value 23, and the rule that leads from it to 10, 36 and so on.
    ours = money_of(turn.rules, value) == money_of(Rules(), value)
    if ours and value % HUNDREDFOLD != 23 % HUNDREDFOLD:
        turn.card.note("Sums of money follow vttbridge's own table.", mark="ours")


def lot_price(turn: Play, price: Price, quantity: int, *, buying: bool) -> Price:
    """Our ruling: several things are one deal, at the Value of their total in money."""
    if quantity == 1:
        return price
    money = quantity * money_of(turn.rules, price.value)
    value = (value_to_pay if buying else value_worth)(turn.rules, money)
    at_most(MAX_VALUE, value, "for a Value")
    text = f"{quantity:,} come to {money_text(money)}, which is Value {value}."
    turn.card.note(text, mark="ours")
    return replace(price, value=value)


class Convert(Act, frozen=True):
    """Turn a Value into money, or money into a Value."""

    hints = Hints("Convert money")
    value: Value | None = None
    money: Annotated[
        Annotated[float, Input(ge=0.0001, le=10**15)] | None, Input("Money (P)", unit="P")
    ] = None

    def perform(self, turn: Play) -> None:
        if (self.value is None) == (self.money is None):
            raise RefusedError("bad_request", "Give either a Value or a sum of money.")
        if self.value is not None:
            turn.card.show(worth(turn.rules, self.value), EVERYONE)
            credit_money(turn, self.value)
            return
        money = Decimal(str(self.money))
        value = value_to_pay(turn.rules, money)
        turn.card.show(f"{money_text(money)} is Value {value}", EVERYONE)
        credit_money(turn, value)
        if money_of(turn.rules, value) != money:
            turn.card.note(f"That rounds up: {worth(turn.rules, value)}.")
