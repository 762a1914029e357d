"""Dollars that several characters share. Each share counts as a sale, which is our ruling."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from vttbridge.model.entities import Character
from vttbridge.model.fields import Input
from vttbridge.model.sharing import CashAward, hand_in_loot
from vttbridge.model.stages import Stage
from vttbridge.systems.stardrive.cash import cash_of, dc_worth, dollars_text
from vttbridge.systems.stardrive.purse import credit_cash_table, purse_of, swing
from vttbridge.systems.stardrive.selling import SECOND_HAND, check_lawful, price_of
from vttbridge.systems.stardrive.sheet import Dollars, Play, Possession


def _receive(turn: Play, sharer: Character, dollars: Fraction) -> None:
    rules, purse, gained = turn.rules, purse_of(turn, sharer), 0
    if dollars >= rules.cash[0].dollars:
        gain = swing(rules, dc_worth(rules, dollars), purse.bonus)
        gained = purse.move(turn, gain.roll(turn, f"{sharer.name}: Wealth gained", sharer))
    turn.card.note(f"{sharer.name}: {f'+{gained} Wealth' if gained else 'no gain'}.", sharer)


def _share(turn: Play, dollars: int, sharers: Sequence[Character]) -> None:
    each = Fraction(dollars, len(sharers))
    value = dc_worth(turn.rules, each)
    turn.card.note(f"A share of {dollars_text(each)} counts as a sale of {value}.", mark="ours")
    credit_cash_table(turn, value)
    turn.play_stages([Stage.plain(sharer, _receive, sharer, each) for sharer in sharers])


def sell_lot(
    turn: Play, seller: Character, items: Sequence[Possession], sharers: Sequence[Character]
) -> None:
    """The sale values, added up in dollars. Star*Drive, "Selling Stuff" and "Wealth and Money"."""
    rules, dollars = turn.rules, 0
    for item in items:
        price = price_of(item)
        check_lawful(turn, seller, item, price)
        worn = rules.srd_sales or not price.commodity
        if (value := price.dc + SECOND_HAND * worn) >= rules.cash[0].dc:
            dollars += item.quantity * cash_of(rules, value)
    hand_in_loot(turn, items, dollars_text(dollars), sharers)
    _share(turn, dollars, sharers)
    turn.card.conclude(f"Sold for {dollars_text(dollars)}")


class AwardCash(CashAward, frozen=True):
    """Give dollars. Each share raises Wealth as a sale of that value does."""

    cash: Annotated[Dollars, Input(ge=1)]

    def pay(self, turn: Play, sharers: Sequence[Character], times: int) -> None:
        _share(turn, self.cash * times, sharers)
