"""Solar Blades & Cosmic Spells: a d6 under Credits, helped by staked loot.

Docstrings name the heading of each rule. docs/systems/solar-blades.md lists our own rulings.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from vttbridge.model.example import Example
from vttbridge.model.house_rules import band_of
from vttbridge.model.shopping import Order
from vttbridge.model.system import System
from vttbridge.systems.solar_blades import adventures, luck, trade
from vttbridge.systems.solar_blades.buying import credit_roll
from vttbridge.systems.solar_blades.structs import (
    MAX_MODIFIER,
    MAX_POINTS,
    LostStake,
    Options,
    Price,
    Rules,
    Sheet,
    SolarTurn,
    UnexplainedLoss,
    recovered,
)

_STARTER_SHOP = (
    ("Bowl of dockside noodles", Price(-2)),
    ("Bunk for the night", Price(-1)),
    ("Glow rods", Price(-1)),
    ("Week of ration bricks", Price(-1)),
    ("Breather mask", Price(0)),
    ("Grapnel and line", Price(0)),
    ("Scrap-steel machete", Price(0)),
    ("Wrist communicator", Price(0)),
    ("Tank of starship fuel", Price(1)),
    ("Rifle", Price(1)),
    ("Surgeon's field kit", Price(0, quality=1)),
    ("Vacuum suit", Price(1, quality=1)),
    ("Forged landing permit", Price(0, legality=1, seller=1)),
    ("Dune skimmer", Price(2, quality=1)),
    ("Disruptor pistol", Price(0, rarity=1, legality=1, seller=1)),
    ("Salvaged war robot", Price(2, rarity=1, legality=1)),
    ("Page from a void grimoire", Price(1, rarity=2, legality=2, seller=1)),
    ("Tramp freighter", Price(10)),
)


class SolarBlades(System[Sheet, Price, Options, Rules, None, LostStake | UnexplainedLoss]):
    id = "solar-blades"
    name = "Solar Blades & Cosmic Spells"
    blurb = "Roll a d6 under your Credits, and stake loot to improve the odds."

    sheet = Sheet
    price = Price
    options = Options
    rules = Rules
    choice = LostStake | UnexplainedLoss

    scores: ClassVar[Mapping[str, str]] = {
        "credits": "Credits",
        "credit_points": "Credit Points",
        "luck": "Luck",
    }
    period = "Adventure"
    first_period = 0
    shift_unit = "+1 to the Credit Roll"
    award_unit = "Credit Points"
    lost_on_failure = buys_several = True
    example = Example(
        {"credits": 4, "credit_points": 20},
        {"modifier": 1},
        first="start_adventure",
        misses=({"ruling": {"faces": [6]}, "options": {"stake": 2}},),
    )
    refusals: ClassVar[Mapping[str, str]] = {
        "not_enough_points": "The character has too few Credit Points",
        "out_of_reach": "No roll could pass with this stake",
        "wrong_phase": "An adventure is under way, or none is",
    }
    commands = (
        trade.Sell,
        trade.GivePoints,
        luck.RollLuck,
        luck.DeclineLuck,
        luck.EnterLuck,
        adventures.StartAdventure,
        adventures.EndAdventure,
        adventures.ExplainLoss,
        adventures.RollHook,
    )

    def buy(self, turn: SolarTurn, order: Order[Price], options: Options) -> None:
        credit_roll(turn, order, options.stake)

    def condition(self, sheet: Sheet, rules: Rules) -> str:
        return band_of(rules.positions, sheet.credits)

    def price_text(self, price: Price) -> str:
        factors = ", ".join(f"{name.lower()} {n:+}" for name, n in price.factors.items() if n)
        return f"Modifier {price.total:+}" + (f" ({factors})" if factors else "")

    def shifted(self, price: Price, steps: int) -> Price:
        modifier = max(-MAX_MODIFIER, min(price.modifier + steps, MAX_MODIFIER))
        return replace(price, modifier=modifier)

    def starter_shop(self) -> Sequence[tuple[str, Price]]:
        return _STARTER_SHOP

    def price_rank(self, price: Price) -> int:
        return price.total

    def shopping_rank(self, sheet: Sheet, price: Price) -> int:
        return price.total

    def awarded(self, sheet: Sheet, amount: int) -> Sheet:
        """Loot is Credit Points. Solar Blades, "Credit Points"."""
        return replace(sheet, credit_points=min(sheet.credit_points + amount, MAX_POINTS))

    def refunded(self, sheet: Sheet, field: str, amount: int) -> Sheet:
        if field == "credit_points":
            return self.awarded(sheet, amount)
        # Return only Credits that are still lost: the end of an adventure may have restored them.
        lost = recovered(sheet.credits, sheet.base_credits) - sheet.credits
        return replace(sheet, credits=sheet.credits + min(amount, lost))
