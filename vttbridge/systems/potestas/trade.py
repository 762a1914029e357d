"""Buying and pawning."""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.model.downtime import (
    bar_retry,
    clear_retry,
    missed_before,
    need_hours,
    spend_hours,
)
from vttbridge.model.entities import Character
from vttbridge.model.fields import Input, ItemId, OwnCharacterId
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import (
    SomeOrAll,
    check_disposable,
    item_of,
    named,
    part_of,
    take_away,
)
from vttbridge.model.shopping import Order, buyer_of, deliver, helpers_of
from vttbridge.model.wealth_check import (
    Adjustment,
    approve_free_goods,
    approve_gain,
    passes,
    roll_aid,
    with_cost,
    with_gain,
)
from vttbridge.systems.potestas.money import credit_money, lot_price, worth
from vttbridge.systems.potestas.rules import RESTRICTED_HOURS
from vttbridge.systems.potestas.sheet import FLOOR, Licence, Options, Play, Possession, Price
from vttbridge.systems.potestas.wealth import credit_swing, move, swing

PAWNBROKER = -2


class _Errand(Struct, frozen=True):
    """The time that a deal takes: 1d4 hours if it is quick, and otherwise its Value in hours.

    Potestas, "Losing Wealth" for a purchase and "Gaining Wealth" for a sale. A `retry` always takes
    Value hours. It still rolls the d4, or onlookers could tell that a secret try had missed.
    """

    quick: bool
    value: int
    extra: int = 0
    times: int = 1
    retry: bool = False

    @property
    def longest(self) -> int:
        return (
            (4 if self.quick and not self.retry else max(1, self.value)) + self.extra
        ) * self.times

    def run(self, turn: Play, character: Character) -> None:
        saved = 0
        if self.quick:
            saved = turn.check(
                "Hours for a first try", "1d4", lambda hours: 0 if self.retry else 4 - hours
            )
        if self.retry:
            turn.card.note("Each further try takes as many hours as the Value.", private=True)
        spend_hours(turn, character, self.longest - saved * self.times)


def _delay(turn: Play, price: Price) -> int:
    """The extra hours for restricted goods. Potestas, "Losing Wealth", gives no figure for them."""
    if price.extra_hours or not price.restricted:
        return price.extra_hours
    if turn.rules.restricted_hours == RESTRICTED_HOURS:
        turn.card.note("The extra day for restricted goods is vttbridge's own.", mark="ours")
    return turn.rules.restricted_hours


def buy(turn: Play, order: Order[Price], options: Options) -> None:
    """Potestas, "Losing Wealth". Our ruling: only the helpers who passed pay."""
    buyer, helpers = buyer_of(turn, order), helpers_of(turn, order)
    price = lot_price(turn, order.price, order.quantity, buying=True)
    for helper in helpers:
        turn.warn_helper(helper, "Helping costs you 1 Wealth if your check and the buyer's pass.")
        if turn.sheet(helper).wealth <= FLOOR:
            turn.forbid(
                "helper_broke", f"{helper.name} has no Wealth left to help with.", public=True
            )
    times, retry = 20 if options.take == 20 else 1, missed_before(turn, buyer, order.name)
    errand = _Errand(price.common, price.value, _delay(turn, price), times, retry)
    need_hours(turn, buyer, errand.longest)
    wealth = turn.sheet(buyer).wealth
    loss = swing(turn.rules, price.value, wealth)
    if wealth <= FLOOR:
        approve_free_goods(turn, order, loss)
    if turn.quoting:
        turn.card.note(f"{worth(turn.rules, price.value)}.")
        credit_money(turn, price.value)
        credit_swing(turn, price.value, wealth)
    bonus = turn.card.modifier("Wealth", wealth) + turn.ruled()
    backers = roll_aid(turn, helpers)
    label = f"Wealth check against Value {price.value}"
    if passes(turn, label, bonus, price.value, options.take, helpers=backers):
        credit_swing(turn, price.value, wealth)
        paid = move(turn, buyer, -loss.roll(turn, "Wealth lost"))
        for backer in backers:
            move(turn, backer, -1)
        clear_retry(turn, buyer, order.name)
        deliver(turn, order, paid)
        turn.card.conclude(with_cost("Bought", paid), success=True)
    else:
        # A retry is allowed at once. The miss is recorded only because a retry takes longer.
        bar_retry(turn, buyer, order.name, 0)
        turn.card.conclude("Can't afford it yet", success=False)
    errand.run(turn, buyer)


def _licensed(turn: Play, seller: Character, goods: str) -> bool:
    return any(
        isinstance(item.detail, Licence)
        and item.detail.covers.strip().casefold() in ("", goods.strip().casefold())
        for item in turn.actor.usable_holdings(seller)
    )


def price_of(item: Possession) -> Price:
    if item.price is None:
        raise RefusedError("no_price", f"The GM must give {item.name} a Value first.")
    return item.price


def check_lawful(turn: Play, seller: Character, item: Possession, price: Price) -> None:
    """Potestas, "Gaining Wealth"."""
    if item.stolen:
        message = f"No pawnbroker takes {item.name}: it is reported stolen."
        turn.forbid("stolen", message, public=True)
    if price.restricted and not _licensed(turn, seller, item.name):
        turn.forbid("no_licence", f"{item.name} is restricted: selling it needs a licence.")


class Sell(Act, frozen=True):
    """Pawn something that you or the party own."""

    hints = Hints("Pawn")
    character: OwnCharacterId
    item: ItemId
    quantity: SomeOrAll = None
    black_market: Annotated[
        bool, Input("On the black market", "For stolen or unlicensed goods. It pays less.")
    ] = False
    adjustment: Adjustment = 0

    def perform(self, turn: Play) -> None:
        """Potestas, "Gaining Wealth". Our ruling: the black market's -4 replaces the -2."""
        seller = turn.own_character(self.character)
        item = part_of(item_of(turn, seller, self.item), self.quantity)
        turn.card.about(seller, f"{seller.name} sells {named(item)}")
        price = lot_price(turn, price_of(item), item.quantity, buying=False)
        check_disposable(turn, item)
        if not self.black_market:
            check_lawful(turn, seller, item, price)
        elif not turn.sheet(seller).contacts:
            turn.ask_gm(f"{seller.name} has no black-market contacts on their sheet.")
        if self.adjustment:
            turn.ask_gm(f"The adjustment ({self.adjustment:+}) is the player's own.")
        errand = _Errand(price.common and not self.black_market, price.value)
        need_hours(turn, seller, errand.longest)
        modifier = turn.card.modifier
        value = modifier("Value", price.value)
        value += (
            modifier("Black market", -4)
            if self.black_market
            else modifier("Pawnbroker", PAWNBROKER)
        )
        value += modifier("Adjustment", self.adjustment) + turn.ruled()
        turn.card.note(f"The Sale Value is {value}.")
        wealth = turn.sheet(seller).wealth
        credit_swing(turn, value, wealth)
        gain = swing(turn.rules, value, wealth)
        approve_gain(turn, item, swing(turn.rules, value - turn.ruled(), wealth))
        if turn.quoting and not gain:
            turn.card.note(f"At Wealth {wealth:+}, this sale returns nothing.")
        take_away(turn, item)
        gained = move(turn, seller, gain.roll(turn, "Wealth gained"))
        turn.card.conclude(with_gain("Sold", gained), success=True)
        errand.run(turn, seller)
