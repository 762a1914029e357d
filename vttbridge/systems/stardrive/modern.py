"""d20 Modern: the same rules, with every setting as its SRD has it."""

from collections.abc import Sequence
from typing import ClassVar

from vttbridge.systems.stardrive import rules as shared
from vttbridge.systems.stardrive.occupations import OCCUPATIONS
from vttbridge.systems.stardrive.sheet import Price
from vttbridge.systems.stardrive.system import StarDrive

_STARTER_SHOP = (
    ("Duct tape", Price(2, common=True)),
    ("Torch", Price(4, common=True)),
    ("First aid kit", Price(5, common=True)),
    ("Crowbar", Price(6, common=True)),
    ("Prepaid phone", Price(7, common=True)),
    ("Night in a motel", Price(8, common=True)),
    ("Leather jacket", Price(10, common=True)),
    ("Pair of two-way radios", Price(11, common=True)),
    ("Climbing gear", Price(12)),
    ("Rifle", Price(13)),
    ("Lock picks", Price(9, restriction="licensed")),
    ("Handgun", Price(15, restriction="licensed")),
    ("Camera with a long lens", Price(17)),
    ("Ballistic vest", Price(17, restriction="restricted")),
    ("Laptop", Price(19, common=True)),
    ("Thermal goggles", Price(21, restriction="military")),
    ("Used van", Price(25)),
    ("Small house", Price(35)),
)


class Rules(shared.Rules, frozen=True):
    tables_borrowed: ClassVar[bool] = False

    level_gain: shared.LevelGain = "srd"
    broke_limits: shared.BrokeLimits = True
    on_hand: shared.OnHandObjects = True
    srd_sales: shared.SrdSales = True
    banking: shared.Banking = False
    cash: shared.Cash = shared.CASH
    restrictions: shared.Restrictions = shared.RESTRICTIONS
    occupations: shared.Occupations = OCCUPATIONS


class D20Modern(StarDrive):
    id = "d20-modern"
    name = "d20 Modern"
    blurb = "d20 + Wealth against a purchase DC, as in the Modern System Reference Document."

    rules = Rules

    def starter_shop(self) -> Sequence[tuple[str, Price]]:
        return _STARTER_SHOP
