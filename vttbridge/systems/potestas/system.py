"""Potestas behind the interface that every system shares."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import PARTY, Character
from vttbridge.model.example import Example
from vttbridge.model.house_rules import band_of
from vttbridge.model.shopping import Order
from vttbridge.model.system import System
from vttbridge.systems.potestas import money, proceeds, seasons, trade
from vttbridge.systems.potestas.rules import Rules
from vttbridge.systems.potestas.sheet import (
    MAX_VALUE,
    MIN_VALUE,
    Holding,
    Investment,
    Licence,
    Options,
    Play,
    Possession,
    Price,
    Sheet,
)
from vttbridge.systems.potestas.wealth import swing

_STARTER_SHOP = (
    ("Loaf and cheese", Price(2)),
    ("Bundle of candles", Price(4)),
    ("Night at an inn", Price(6)),
    ("Coil of rope", Price(7)),
    ("Belt knife", Price(8)),
    ("Wool cloak", Price(9)),
    ("Lantern", Price(10)),
    ("Riding boots", Price(11)),
    ("Vial of poppy milk", Price(11, scarce=True)),
    ("Artisan's tools", Price(13)),
    ("Hunting bow", Price(14)),
    ("Sword", Price(16, restricted=True)),
    ("Court clothes", Price(17)),
    ("Mule and cart", Price(18)),
    ("Riding horse", Price(20)),
    ("Mail shirt", Price(21, restricted=True)),
    ("River barge", Price(25)),
    ("Town house", Price(28)),
)


class Potestas(System[Sheet, Price, Options, Rules, Holding, None]):
    id = "potestas"
    name = "Potestas"
    blurb = "d20 + Wealth against a Value, with up to four helpers and seasonal income."

    sheet = Sheet
    price = Price
    options = Options
    rules = Rules
    detail = Holding

    scores: ClassVar[Mapping[str, str]] = {"wealth": "Wealth"}
    period = "Season"
    shift_unit = "+1 Value"
    natural_20 = "critical"
    natural_1 = "fumble"
    example = Example({"wealth": 3}, {"value": 11})
    refusals: ClassVar[Mapping[str, str]] = {
        "helper_broke": "The helper has no Wealth",
        "no_collector": "The party's investment needs a collector",
        "no_income": "The character has no employment or investments",
        "no_licence": "Selling the goods needs a licence",
        "no_price": "The item has no Value",
        "personal": "A licence cannot change hands",
        "stolen": "Pawnbrokers refuse stolen goods",
    }
    max_helpers = 4
    buys_several = sells_lots = True
    commands = (
        trade.Sell,
        money.Convert,
        seasons.CollectIncome,
        seasons.NewSeason,
        proceeds.AwardCash,
    )

    def buy(self, turn: Play, order: Order[Price], options: Options) -> None:
        trade.buy(turn, order, options)

    def condition(self, sheet: Sheet, rules: Rules) -> str:
        """Potestas, "Currency and Wealth". The default bands are our own."""
        return band_of(rules.positions, sheet.wealth)

    def price_text(self, price: Price) -> str:
        marks = ["scarce"] * price.scarce + ["restricted"] * price.restricted
        return ", ".join([f"Value {price.value}", *marks])

    def shifted(self, price: Price, steps: int) -> Price:
        return replace(price, value=max(MIN_VALUE, min(MAX_VALUE, price.value + steps)))

    def starter_shop(self) -> Sequence[tuple[str, Price]]:
        return _STARTER_SHOP

    def item_summary(self, item: Possession) -> str:
        if item.balance is not None:
            raise RefusedError("bad_request", "Nothing in Potestas has a balance of its own.")
        parts = [super().item_summary(item)]
        if isinstance(item.detail, Licence):
            parts.append(f"Licence for {item.detail.covers or 'restricted goods'}")
        elif isinstance(item.detail, Investment):
            if item.holder == PARTY and item.detail.collector is None:
                raise RefusedError(
                    "no_collector", "The GM must say who collects from the party's investment."
                )
            parts.append(f"Investment with a return of Value {item.detail.returns}")
        return "; ".join(filter(None, parts))

    def shopping_order(
        self, turn: Play, buyer: Character, options: Options
    ) -> Callable[[Price], int]:
        """Our ruling: goods that cost no Wealth first, and then the dearest."""
        rules, wealth = turn.rules, turn.sheet(buyer).wealth
        return lambda price: -price.value if swing(rules, price.value, wealth) else -MAX_VALUE - 1

    def sell_lot(
        self,
        turn: Play,
        seller: Character,
        items: Sequence[Possession],
        sharers: Sequence[Character],
    ) -> None:
        proceeds.sell_lot(turn, seller, items, sharers)

    def transferred(self, turn: Play, item: Possession, to: Character | None) -> None:
        """Our ruling: a licence cannot be handed over."""
        if isinstance(item.detail, Licence):
            turn.forbid(
                "personal", "A licence is good only for whoever it was granted to.", public=True
            )
