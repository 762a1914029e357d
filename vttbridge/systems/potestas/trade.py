"""Buying and pawning."""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.model.downtime import (
    bar_retry,
    check_retry,
    clear_retry,
    missed_before,
    need_hours,
    spend_hours,
)
from vttbridge.model.entities import PARTY, Character
from vttbridge.model.fields import Input, ItemId, OwnCharacterId
from vttbridge.model.shopping import Order, buyer_of, deliver, helpers_of
from vttbridge.model.wealth_check import (
    AID_BONUS,
    Adjustment,
    approve_gain,
    passes,
    roll_aid,
    with_cost,
    with_gain,
)
from vttbridge.systems.potestas.money import credit_money, worth
from vttbridge.systems.potestas.rules import RESTRICTED_HOURS
from vttbridge.systems.potestas.sheet import FLOOR, Licence, Options, Play, Possession, Price
from vttbridge.systems.potestas.wealth import credit_gaps, move, swing


class _Errand(Struct, frozen=True):
    """The time that a deal takes: 1d4 hours if it is quick, and otherwise its Value in hours."""

    quick: bool
    value: int
    extra: int = 0
    times: int = 1

    @property
    def longest(self) -> int:
        return ((4 if self.quick else max(1, self.value)) + self.extra) * self.times

    def run(self, turn: Play, character: Character) -> None:
        saved = 4 - turn.roll("Hours", "1d4") if self.quick else 0
        spend_hours(turn, character, self.longest - saved * self.times)


def _delay(turn: Play, price: Price) -> int:
    if price.extra_hours or not price.restricted:
        return price.extra_hours
    if turn.rules.restricted_hours == RESTRICTED_HOURS:
        turn.card.note("The extra day for restricted goods is vttbridge's own.", mark="ours")
    return turn.rules.restricted_hours


def buy(turn: Play, order: Order[Price], options: Options) -> None:
    buyer, helpers, price = buyer_of(turn, order), helpers_of(turn, order), order.price
    for helper in helpers:
        if turn.sheet(helper).wealth <= FLOOR:
            turn.forbid("helper_broke", f"{helper.name} has no Wealth left to help with.")
    check_retry(turn, buyer, order.name)
    quick = price.common and not missed_before(turn, buyer, order.name)
    errand = _Errand(quick, price.value, _delay(turn, price), 20 if options.take == 20 else 1)
    need_hours(turn, buyer, errand.longest)
    if turn.quoting:
        turn.card.note(f"{worth(turn.rules, price.value)}.")
        credit_money(turn, price.value)
        credit_gaps(turn)
    wealth = turn.sheet(buyer).wealth
    bonus = turn.card.modifier("Wealth", wealth) + turn.ruled()
    backers = roll_aid(turn, helpers)
    bonus += AID_BONUS * len(backers)
    if passes(turn, f"Wealth check against Value {price.value}", bonus, price.value, options.take):
        credit_gaps(turn)
        paid = move(turn, buyer, -swing(turn.rules, price.value, wealth).roll(turn, "Wealth lost"))
        for backer in backers:
            move(turn, backer, -1)
        clear_retry(turn, buyer, order.name)
        deliver(turn, order, paid)
        turn.card.conclude(with_cost("Bought", paid), success=True)
    else:
        bar_retry(turn, buyer, order.name, max(1, price.value))
        turn.card.conclude("Too dear for now", success=False)
    errand.run(turn, buyer)


def _licensed(turn: Play, seller: Character, goods: str) -> bool:
    return any(
        isinstance(item.detail, Licence)
        and item.detail.covers.strip().casefold() in ("", goods.strip().casefold())
        for holder in (seller.id, PARTY)
        for item in turn.items(holder)
    )


class Sell(Act, frozen=True):
    """Pawn something that you or the party own."""

    character: OwnCharacterId
    item: ItemId
    black_market: Annotated[
        bool, Input("On the black market", "For stolen or unlicensed goods. It pays less.")
    ] = False
    adjustment: Adjustment = 0

    def perform(self, turn: Play) -> None:
        seller = turn.own_character(self.character)
        item = turn.item_of(seller, self.item)
        turn.card.about(seller, f"{seller.name} sells {item.name}")
        if (price := item.price) is None:
            raise RefusedError("no_price", f"The GM must give {item.name} a Value first.")
        turn.check_disposable(item)
        self._check_market(turn, seller, item, price)
        if self.adjustment:
            turn.ask_gm(f"The adjustment ({self.adjustment:+}) is the player's own.")
        errand = _Errand(price.common and not self.black_market, price.value)
        need_hours(turn, seller, errand.longest)
        modifier = turn.card.modifier
        value = modifier("Value", price.value)
        value += modifier("Black market", -4) if self.black_market else modifier("Pawnbroker", -2)
        value += modifier("Adjustment", self.adjustment) + turn.ruled()
        turn.card.note(f"The Sale Value is {value}.")
        credit_gaps(turn)
        gain = swing(turn.rules, value, turn.sheet(seller).wealth)
        approve_gain(turn, item, gain)
        turn.remove(item)
        gained = move(turn, seller, gain.roll(turn, "Wealth gained"))
        turn.card.conclude(with_gain("Sold", gained), success=True)
        errand.run(turn, seller)

    def _check_market(self, turn: Play, seller: Character, item: Possession, price: Price) -> None:
        if self.black_market:
            if not turn.sheet(seller).contacts:
                turn.ask_gm(f"{seller.name} has no black-market contacts on their sheet.")
            return
        if item.stolen:
            turn.forbid("stolen", f"No pawnbroker takes {item.name}: it is reported stolen.")
        if price.restricted and not _licensed(turn, seller, item.name):
            turn.forbid("no_licence", f"{item.name} is restricted: selling it needs a licence.")
