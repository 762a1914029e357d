"""Sales and trade contracts."""

from fractions import Fraction
from typing import Annotated

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.model.entities import Character
from vttbridge.model.fields import Input, ItemId, OwnCharacterId, TitleName
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import (
    SomeOrAll,
    check_disposable,
    item_of,
    named,
    part_of,
    take_away,
)
from vttbridge.model.wealth_check import Adjustment, approve_gain, with_gain
from vttbridge.systems.stardrive.attempt import need_time, spend_time
from vttbridge.systems.stardrive.buying import need_licence
from vttbridge.systems.stardrive.cash import cash_of, dc_worth, dollars_text
from vttbridge.systems.stardrive.debts import check_unpledged
from vttbridge.systems.stardrive.purse import Purse, credit_cash_table, lot_price, purse_of, swing
from vttbridge.systems.stardrive.rules import BANKING
from vttbridge.systems.stardrive.sheet import Dc, Dollars, Play, Possession, Price, StickId

IntoStick = Annotated[StickId | None, Input("Pay it into a cred stick")]
SECOND_HAND = -3


def price_of(item: Possession) -> Price:
    if item.detail is not None:
        raise RefusedError("not_for_sale", "Licences, cred sticks and loans cannot be sold.")
    if item.price is None:
        raise RefusedError("no_price", f"The GM must give {item.name} a purchase DC first.")
    return item.price


def check_lawful(turn: Play, seller: Character, item: Possession, price: Price) -> None:
    if item.stolen:
        turn.forbid("stolen", f"No lawful dealer buys {item.name}: it is stolen.", public=True)
    need_licence(turn, seller, item.name, price)


class Sell(Act, frozen=True):
    """Sell something that you or the party own."""

    character: OwnCharacterId
    item: ItemId
    quantity: SomeOrAll = None
    stick: IntoStick = None
    black_market: Annotated[
        bool, Input("On the black market", "For stolen or unlicensed goods. The GM must agree.")
    ] = False
    new: Annotated[bool, Input("Newly made", "Sells at its full DC. The GM must agree.")] = False
    adjustment: Adjustment = 0

    def perform(self, turn: Play) -> None:
        """Star*Drive, "Selling Stuff". Its time, and what is unlawful, are d20 Modern's."""
        seller = turn.own_character(self.character)
        item = part_of(item_of(turn, seller, self.item), self.quantity)
        turn.card.about(seller, f"{seller.name} sells {named(item)}")
        price = lot_price(turn, price_of(item), item.quantity, buying=False)
        check_disposable(turn, item)
        check_unpledged(turn, item)
        if self.black_market:
            turn.ask_gm("A sale on the black market needs a buyer.")
        else:
            check_lawful(turn, seller, item, price)
        purse, value = purse_of(turn, seller, self.stick), self._value(turn, price)
        hours = price.dc if turn.rules.srd_sales else 0
        need_time(turn, seller, hours)
        gain = swing(turn.rules, value - turn.ruled(), purse.bonus)
        approve_gain(turn, item, gain)
        if gain and purse.stick:
            turn.need_approval("It would go into a cred stick.")
        spend_time(turn, seller, hours)
        if turn.quoting and not swing(turn.rules, value, purse.bonus):
            turn.card.note(f"At Wealth +{purse.bonus}, this sale returns nothing.")
        take_away(turn, item)
        turn.card.conclude(with_gain("Sold", purse.receive(turn, value)), success=True)

    def _value(self, turn: Play, price: Price) -> int:
        """The sale value. Star*Drive, "Selling Stuff", or d20 Modern's heading of that name."""
        if self.new:
            turn.ask_gm("The player says that it is newly made.")
        if self.adjustment:
            turn.ask_gm(f"The adjustment ({self.adjustment:+}) is the player's own.")
        modifier, srd = turn.card.modifier, turn.rules.srd_sales
        value = modifier("Purchase DC", price.dc)
        if srd or not (self.new or price.commodity):
            value += modifier("Second-hand", SECOND_HAND)
        if srd and self.black_market:
            value += modifier("Illegal sale", -3)
        value += modifier("Adjustment", self.adjustment) + turn.ruled()
        turn.card.note(f"The sale value is {value}.")
        return value


def _earn(turn: Play, purse: Purse, value: int) -> None:
    """Gain Wealth as for a sale. No item backs the value, so the GM must always agree to it."""
    account = "a cred stick" if purse.stick else "Wealth"
    gain = swing(turn.rules, value, purse.bonus)
    turn.ask_gm(f"A sale value of {value} would add {gain} to {account}.", gain=gain.most)
    value += turn.ruled()
    turn.card.note(f"The sale value is {value}.")
    turn.card.conclude(with_gain("Done", purse.receive(turn, value)), success=True)


class SellService(Act, frozen=True):
    """Take payment for passage, data or anything else that is not an item."""

    hints = Hints("Sell a service")
    character: OwnCharacterId
    name: Annotated[TitleName, Input("What is sold")]
    value: Annotated[Dc, Input("Sale value", "The GM must agree.")]
    stick: IntoStick = None

    def perform(self, turn: Play) -> None:
        """Star*Drive, "Infotrading" and "Selling Passage". Treating them as sales is our ruling."""
        seller = turn.own_character(self.character)
        turn.card.about(seller, f"{seller.name} sells {self.name}")
        _earn(turn, purse_of(turn, seller, self.stick), self.value)


class SettleContract(Act, frozen=True):
    """Collect your share of the profit on someone else's cargo."""

    hints = Hints("Settle a contract", offered=BANKING)
    character: OwnCharacterId
    bought_at: Annotated[Dc, Input("The cargo's purchase DC")]
    sold_at: Annotated[Dc, Input("Its sale value")]
    expenses: Annotated[Dollars, Input("Expenses in dollars")] = 0
    share: Annotated[
        int, Input("Share of the profit (%)", ge=0, le=100, up_front=True, unit="%")
    ] = 10
    stick: IntoStick = None

    def perform(self, turn: Play) -> None:
        """Star*Drive, "Corporations and Free Traders". Treating the fee as a sale is our ruling."""
        trader, rules = turn.own_character(self.character), turn.rules
        turn.card.about(trader, f"{trader.name} settles a trade contract")
        profit = max(0, cash_of(rules, self.sold_at) - cash_of(rules, self.bought_at))
        fee = Fraction(profit * self.share, 100) + self.expenses
        if fee < rules.cash[0].dollars:
            raise RefusedError("no_profit", "That contract pays too little to count.")
        terms = (
            f"{self.share}% of {dollars_text(profit)} profit, plus "
            f"{dollars_text(self.expenses)} expenses, is {dollars_text(fee)}."
        )
        turn.card.note(terms)
        turn.ask_gm(terms)
        value = dc_worth(rules, fee)
        credit_cash_table(turn, self.bought_at, self.sold_at, value)
        _earn(turn, purse_of(turn, trader, self.stick), value)
