"""The Virgin Expanse: a Dynasty's Wealth, tested against rarity, quantity and craftsmanship.

Docstrings name the heading of each rule. docs/systems/virgin-expanse.md lists our own rulings.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from vttbridge.model.entities import Character, Item, Pending
from vttbridge.model.example import Example
from vttbridge.model.house_rules import band_of
from vttbridge.model.shopping import Order
from vttbridge.model.system import System
from vttbridge.systems.virgin_expanse import cycles, prices, rescues, upkeep
from vttbridge.systems.virgin_expanse.buying import acquire
from vttbridge.systems.virgin_expanse.rules import MAX_MODIFIER, Rules
from vttbridge.systems.virgin_expanse.structs import (
    MAX_WEALTH,
    Choice,
    Detail,
    ExpanseTurn,
    Hulk,
    MissedUpkeep,
    Options,
    Price,
    Sheet,
)

_STARTER_SHOP = (
    ("Ship's biscuit for a company", Price("ubiquitous", "company", "poor")),
    ("Boarding cutlass", Price("plentiful", "single", "common", personal=True)),
    ("Void suit", Price("common", "single", "common", personal=True)),
    ("Rifle", Price("average", "single", "common", personal=True)),
    ("Surgeon's chest", Price("scarce", "single", "excellent", personal=True)),
    ("Heirloom duelling pistol", Price("very_rare", "single", "masterful", personal=True)),
    ("Carbines for a platoon", Price("common", "platoon", "common")),
    ("Plate armour for a squad", Price("rare", "squad", "common")),
    ("Company of hired marines", Price("average", "company", "common")),
    ("Survey crawlers for a squad", Price("scarce", "squad", "excellent")),
    ("Dress uniforms for a battalion", Price("common", "battalion", "excellent")),
    ("Field guns for a regiment", Price("rare", "regiment", "common")),
    ("Cargo vault", Price("common", "single", "common", "structure")),
    ("Second-hand reactor", Price("scarce", "single", "poor", "power")),
    ("Deep-sounding array", Price("rare", "single", "common", "etheric")),
    ("Broadside battery", Price("rare", "single", "common", "war")),
    ("Ancient star furnace", Price("extremely_rare", "single", "common", "power", archeotech=True)),
    ("Packet ship", Price("scarce", "single", "common", hull_sp=20)),
    ("Escort frigate", Price("scarce", "single", "common", hull_sp=40)),
)
_BY_THE_BOOK = Rules()


class VirginExpanse(System[Sheet, Price, Options, Rules, Detail, Choice]):
    id = "virgin-expanse"
    name = "The Virgin Expanse"
    blurb = "Test a Dynasty's Wealth for anything from a rifle to a cruiser, then keep it up."

    sheet = Sheet
    price = Price
    options = Options
    rules = Rules
    detail = Detail
    choice = Choice

    scores: ClassVar[Mapping[str, str]] = {"wealth": "Wealth"}
    period = "Cycle"
    shift_unit = "-1 to the Wealth test"
    dismissals: ClassVar[Mapping[str, str]] = {
        "missed_upkeep": "{item} lapses if you dismiss this."
    }
    example = Example(
        {"wealth": 12},
        {"rarity": "scarce", "quantity": "company", "craftsmanship": "common"},
        misses=({"ruling": {"faces": [13]}}, {"ruling": {"faces": [20]}}),
    )
    refusals: ClassVar[Mapping[str, str]] = {
        "cannot_afford": "It costs more Wealth than there is",
        "choice_pending": "A failed test must be settled first",
        "no_skill": "The sheet has no Commerce score",
        "not_narrow": "The miss is too wide for strain",
        "purchasing_ended": "A failed test has ended purchasing",
        "unique": "The GM has set no modifier for Unique goods",
        "wrong_hulk": "The hulk does not match the hull",
        "wrong_phase": "Upkeep is done already, or is not done yet",
    }
    buys_several = True
    commands = (
        rescues.BurnWealth,
        rescues.TakeStrain,
        rescues.AcceptFailure,
        rescues.SettleMishap,
        rescues.ReopenPurchasing,
        upkeep.RunUpkeep,
        upkeep.SetUpkeep,
        cycles.NewCycle,
    )

    def buy(self, turn: ExpanseTurn, order: Order[Price], options: Options) -> None:
        acquire(turn, order, options)

    def condition(self, sheet: Sheet, rules: Rules) -> str:
        return band_of(rules.positions, sheet.wealth)

    def price_text(self, price: Price) -> str:
        return prices.price_text(price)

    def shifted(self, price: Price, steps: int) -> Price:
        adjustment = max(-MAX_MODIFIER, min(price.adjustment - steps, MAX_MODIFIER))
        return replace(price, adjustment=adjustment)

    def starter_shop(self) -> Sequence[tuple[str, Price]]:
        return _STARTER_SHOP

    def item_summary(self, item: Item[Price, Detail]) -> str:
        if isinstance(item.detail, Hulk):
            return f"Hulk of {item.detail.sp} SP"
        if item.price is None:
            return ""
        asset = upkeep.standing(item)
        status = {"due": "", "exempt": "no upkeep", "lapsed": "lapsed"}[asset.upkeep]
        rebuilt = "rebuilt from a hulk" * asset.rebuilt
        parts = (prices.price_text(item.price), prices.flaw(item.price), rebuilt, status)
        return "; ".join(filter(None, parts))

    def stacks(self, item: Item[Price, Detail]) -> bool:
        single = item.price and (item.price.component or item.price.hull_sp)
        return not (single or isinstance(item.detail, Hulk) or item.balance is not None)

    def check_parting(self, turn: ExpanseTurn, item: Item[Price, Detail]) -> None:
        upkeep.check_settled(turn, item)

    def shopping_order(
        self, turn: ExpanseTurn, buyer: Character, options: Options
    ) -> Callable[[Price], int]:
        # One failure ends the shopping, so the likeliest goods come first.
        return lambda price: -sum(n for _, n in prices.modifiers(price, turn.rules, rebuilt=False))

    def price_rank(self, price: Price) -> int:
        if prices.priceless(price):
            return sys.maxsize
        return -sum(n for _, n in prices.modifiers(price, _BY_THE_BOOK, rebuilt=False))

    def awarded(self, sheet: Sheet, amount: int) -> Sheet:
        return replace(sheet, wealth=min(sheet.wealth + amount, MAX_WEALTH))

    def unburdened(self, sheet: Sheet, before: Sheet, after: Sheet) -> Sheet:
        return cycles.take_back(sheet, before, after)

    def retries_allowed(self, turn: ExpanseTurn, character: Character) -> None:
        rescues.reopen(turn, character)

    def dismissed(self, turn: ExpanseTurn, choice: Pending[Price, Choice]) -> None:
        if isinstance(choice.choice, MissedUpkeep):
            upkeep.lapse(turn, choice.choice.item)
