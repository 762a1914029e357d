"""Alternity with relative costs: a skill check settles each purchase, and Wealth never drops.

Docstrings name each rule's heading in the variant's text. docs/systems/alternity.md lists our own
rulings.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from vttbridge.model.entities import Character, Item
from vttbridge.model.example import Example
from vttbridge.model.house_rules import band_of
from vttbridge.model.shopping import Order
from vttbridge.model.system import System
from vttbridge.systems.alternity import buying, means, misses, selling
from vttbridge.systems.alternity.rules import MAX_COST, TOP_LEVEL, Rules
from vttbridge.systems.alternity.structs import AlternityTurn, Miss, Options, Price, Sheet

_AVAILABILITY = {-1: "very common", 0: "common", 1: "rare", 2: "very rare", 3: "restricted"}

_STARTER_SHOP = (
    ("Trail rations", Price(10, -1, trivial=True)),
    ("Ammunition clip", Price(15, 0, trivial=True)),
    ("Hand lamp", Price(20, -1, trivial=True)),
    ("Utility knife", Price(40, -1)),
    ("Pocket comm", Price(120, -1)),
    ("Climbing kit", Price(180, 0)),
    ("Field medical kit", Price(300, 0)),
    ("Rifle", Price(1_000, 0, progress_level=5)),
    ("Stun baton", Price(450, 1)),
    ("Survey scanner", Price(800, 0)),
    ("Laser sidearm", Price(1_000, 1, progress_level=7)),
    ("Forged travel papers", Price(1_200, 2, market="illegal")),
    ("Pressure suit", Price(2_000, 0)),
    ("Marine combat armour", Price(4_000, 2, market="requisition", fixed_price=True)),
    ("Old Earth oil painting", Price(6_000, 1, appreciates=True)),
    ("Used ground rover", Price(8_000, 0)),
    ("Air car", Price(30_000, 0)),
    ("Dockside warehouse", Price(120_000, 1, market="corporate", appreciates=True)),
)


class Alternity(System[Sheet, Price, Options, Rules, None, Miss]):
    id = "alternity"
    name = "Alternity"
    blurb = "Make a skill check, eased or hardened by how the cost compares with your Wealth."

    sheet = Sheet
    price = Price
    options = Options
    rules = Rules
    choice = Miss

    scores: ClassVar[Mapping[str, str]] = {"wealth": "Wealth"}
    shift_unit = "+5% cost"
    natural_20 = "fumble"
    award_unit = "Wealth levels"
    example = Example(
        {"wealth": 6, "skills": {"bargain": 12}},
        {"cost": 1500, "availability": 0},
        misses=({"ruling": {"faces": [19]}},),
    )
    refusals: ClassVar[Mapping[str, str]] = {
        "checks_forgone": "The buyer gave up this check earlier",
        "no_price": "The item has no cost",
        "no_skill": "The sheet has no score for that skill",
        "not_illegal": "Street Smart needs illegal goods",
        "out_of_reach": "The cost is too far above the buyer's means",
        "status_too_low": "The status is not enough above Wealth",
    }
    buys_several = sells_lots = True
    commands = (
        selling.Sell,
        buying.BuyTogether,
        means.PocketCash,
        means.ClearForgone,
        misses.GiveSubstitute,
        misses.AllowAnotherTry,
        misses.GoWithout,
        selling.AwardCash,
    )

    def buy(self, turn: AlternityTurn, order: Order[Price], options: Options) -> None:
        buying.acquire(turn, [order], options)

    def sell_lot(
        self,
        turn: AlternityTurn,
        seller: Character,
        items: Sequence[Item[Price, None]],
        sharers: Sequence[Character],
    ) -> None:
        selling.sell_lot(turn, seller, items, sharers)

    def condition(self, sheet: Sheet, rules: Rules) -> str:
        return band_of(rules.positions, sheet.wealth)

    def price_text(self, price: Price) -> str:
        parts = (
            f"Cost {price.cost:,}",
            "" if price.progress_level is None else f"PL {price.progress_level}",
            "never discounted" * price.full_cost,
            _AVAILABILITY[price.availability],
            "" if price.market == "shop" else price.market,
            "not negotiable" * price.fixed_price,
            "trivial" * price.trivial,
            "gains value" * price.appreciates,
        )
        return ", ".join(filter(None, parts))

    def shifted(self, price: Price, steps: int) -> Price:
        return replace(price, cost=max(1, min(price.cost * (20 + steps) // 20, MAX_COST)))

    def starter_shop(self) -> Sequence[tuple[str, Price]]:
        return _STARTER_SHOP

    def shopping_rank(self, sheet: Sheet, price: Price) -> int:
        """Our ruling: the dearest first, since sale proceeds help only the first check.

        The order never depends on the proceeds, or onlookers could work them out from it.
        """
        return -price.cost

    def awarded(self, sheet: Sheet, amount: int) -> Sheet:
        return replace(sheet, wealth=min(sheet.wealth + amount, TOP_LEVEL))

    def unburdened(self, sheet: Sheet, before: Sheet, after: Sheet) -> Sheet:
        return means.take_back(sheet, before, after)

    def clock_advanced(self, turn: AlternityTurn, since: int) -> None:
        means.serve_forgone(turn, since)
