"""Money that several characters share. Each share counts as a sale, which is our ruling."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated

from vttbridge.model.entities import Character
from vttbridge.model.fields import Input
from vttbridge.model.sharing import CashAward, hand_in_loot
from vttbridge.model.stages import Stage
from vttbridge.systems.potestas.money import credit_money, money_of, money_text, value_worth
from vttbridge.systems.potestas.sheet import MIN_VALUE, Play, Possession
from vttbridge.systems.potestas.trade import PAWNBROKER, check_lawful, price_of
from vttbridge.systems.potestas.wealth import credit_gaps, move, swing


def _receive(turn: Play, sharer: Character, value: int) -> None:
    gain = swing(turn.rules, value, turn.sheet(sharer).wealth)
    gained = move(turn, sharer, gain.roll(turn, f"{sharer.name}: Wealth gained", sharer))
    turn.card.note(f"{sharer.name}: {f'+{gained} Wealth' if gained else 'no gain'}.", sharer)


def _share(turn: Play, money: Decimal, sharers: Sequence[Character]) -> None:
    value = value_worth(turn.rules, money / len(sharers))
    turn.card.note(f"Each share counts as a Sale Value of {value}.", mark="ours")
    credit_money(turn, value)
    credit_gaps(turn)
    turn.play_stages([Stage.plain(sharer, _receive, sharer, value) for sharer in sharers])


def sell_lot(
    turn: Play, seller: Character, items: Sequence[Possession], sharers: Sequence[Character]
) -> None:
    """The Sale Values at a pawnbroker's, added up in money."""
    money = Decimal()
    for item in items:
        price = price_of(item)
        check_lawful(turn, seller, item, price)
        money += item.quantity * money_of(turn.rules, max(MIN_VALUE, price.value + PAWNBROKER))
    hand_in_loot(turn, items, money_text(money), sharers)
    _share(turn, money, sharers)
    turn.card.conclude(f"Sold for {money_text(money)}")


class AwardCash(CashAward, frozen=True):
    """Give money. Each share raises Wealth as a sale of that Value does."""

    cash: Annotated[float, Input("Money (P)", ge=0.0001, le=10**15, unit="P")]

    def pay(self, turn: Play, sharers: Sequence[Character], times: int) -> None:
        _share(turn, Decimal(str(self.cash)) * times, sharers)
