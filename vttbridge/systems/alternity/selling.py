"""Sales, whose proceeds add to the next acquisition check. Alternity, "Selling Items".

Our ruling: every miss that is not a Critical Failure counts as Marginal.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.model.downtime import bar_retry, check_retry, clear_retry
from vttbridge.model.entities import Character, Item
from vttbridge.model.fields import Input, ItemId, OwnCharacterId
from vttbridge.model.inventory import (
    SomeOrAll,
    check_disposable,
    item_of,
    named,
    part_of,
    take_away,
)
from vttbridge.model.sharing import CashAward, even_shares
from vttbridge.systems.alternity import skills
from vttbridge.systems.alternity.dice import Degree, skill_check
from vttbridge.systems.alternity.means import cost_of
from vttbridge.systems.alternity.rules import MAX_COST
from vttbridge.systems.alternity.structs import SKILL, AlternityTurn, Price, SellingSkill


def _suited(prices: Sequence[Price]) -> list[str]:
    """Our ruling: Bargain suits every sale, and requisitioned goods are sold as shop goods."""
    markets = {"shop" if price.market == "requisition" else price.market for price in prices}
    return skills.suited(replace(prices[0], market=m, fixed_price=False) for m in markets)


def _offers(turn: AlternityTurn, item: Item[Price, None]) -> Counter[Degree]:
    if item.price is None:
        raise RefusedError("no_price", f"The GM must give {item.name} a cost first.")
    cost, appreciates = cost_of(item.price, turn.rules) * item.quantity, item.price.appreciates
    offers = Counter[Degree]()
    for row in turn.rules.sales:
        percent = row.appreciating if appreciates else row.usual
        offers[Degree[row.result.upper()]] = cost * percent // 100
    return offers


def _sell(
    turn: AlternityTurn,
    seller: Character,
    items: Sequence[Item[Price, None]],
    skill: str | None,
    whose: str = "",
) -> tuple[int, Degree]:
    """One check for all the items, which go unless it is a Critical Failure."""
    offers = Counter[Degree]()
    searches = [f"a buyer for {item.name}" for item in items]
    for item, search in zip(items, searches, strict=True):
        offers.update(_offers(turn, item))
        check_retry(turn, seller, search)
    prices = [item.price for item in items if item.price]
    cost = sum(cost_of(item.price, turn.rules) * item.quantity for item in items if item.price)
    goods = named(items[0]) if len(items) == 1 else "The lot"
    least, most = min(offers.values()), max(offers.values())
    terms = f"{goods} costs {cost:,} and would fetch {least:,} to {most:,}{whose}."
    turn.card.note(terms)
    turn.need_approval(terms)
    if any(price.trivial for price in prices):
        # Trivial goods are free to buy, so reselling them could raise means without limit.
        turn.ask_gm("Trivial goods need no check to buy.")
    step = turn.ruled()
    training = skills.choose(turn, seller, skill, _suited(prices), step)

    degree = skill_check(turn, training.name, training.score, step + training.step)
    for item, search in zip(items, searches, strict=True):
        if degree == Degree.CRITICAL_FAILURE:
            bar_retry(turn, seller, search, None)
            turn.card.conclude("Critical Failure: no buyer", success=False, grade="fumble")
        else:
            clear_retry(turn, seller, search)
            take_away(turn, item)
    return offers[degree], degree


def _add_proceeds(turn: AlternityTurn, character: Character, amount: int) -> None:
    sheet = turn.sheet(character)
    turn.set_sheet(character, replace(sheet, proceeds=min(sheet.proceeds + amount, MAX_COST)))


def _share(turn: AlternityTurn, amount: int, sharers: Sequence[Character]) -> None:
    for sharer, share in zip(sharers, even_shares(amount, len(sharers)), strict=True):
        _add_proceeds(turn, sharer, share)
        turn.card.note(f"{sharer.name} has {share:,} more for the next check.", sharer)


class Sell(Act, frozen=True):
    """Sell an item to raise your means for the next acquisition check."""

    character: OwnCharacterId
    item: ItemId
    quantity: SomeOrAll = None
    skill: Annotated[
        SellingSkill | None, SKILL, Input(description="By default, your best that suits.")
    ] = None
    secret: Annotated[bool, Input("Keep it secret", purpose="secrecy")] = False

    def perform(self, turn: AlternityTurn) -> None:
        seller = turn.own_character(self.character)
        item = part_of(item_of(turn, seller, self.item), self.quantity)
        turn.card.about(seller, f"{seller.name} tries to sell {named(item)}", secret=self.secret)
        turn.card.success_title = f"{seller.name} sells {named(item)}"
        check_disposable(turn, item)
        fetched, degree = _sell(turn, seller, [item], self.skill)
        if degree != Degree.CRITICAL_FAILURE:
            _add_proceeds(turn, seller, fetched)
            outcome = f"Sold for {fetched:,} ({degree.text})"
            turn.card.conclude(outcome, success=True, public="Sold")


def sell_lot(
    turn: AlternityTurn,
    seller: Character,
    items: Sequence[Item[Price, None]],
    sharers: Sequence[Character],
) -> None:
    """Our ruling: one check sells the lot, as one can buy several things."""
    names = ", ".join(sharer.name for sharer in sharers)
    fetched, degree = _sell(turn, seller, items, None, f", for {names}")
    if degree != Degree.CRITICAL_FAILURE:
        _share(turn, fetched, sharers)
        turn.card.conclude(f"Sold for {fetched:,}", success=True)


class AwardCash(CashAward, frozen=True):
    """Give money, which adds to each one's means for the next acquisition check."""

    cash: Annotated[int, Input("Sum, in relative cost", ge=1, le=MAX_COST)]

    def pay(self, turn: AlternityTurn, sharers: Sequence[Character], times: int) -> None:
        turn.card.note("Cash counts as the proceeds of a sale.", mark="ours")
        _share(turn, self.cash * times, sharers)
