"""Sheets, prices, and the things that a character can hold.

Starting Wealth, its floor and the Value of common goods are from Potestas, "Wealth".
"""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.commands import Tagged
from vttbridge.model.entities import Item
from vttbridge.model.fields import CharacterId, Input
from vttbridge.model.turn import Turn
from vttbridge.model.wealth_check import Take
from vttbridge.systems.potestas.rules import Rules

FLOOR = -9
MIN_VALUE, MAX_VALUE = -10, 200
_MAX_COMMON_VALUE = 11

Value = Annotated[int, Input("Value", ge=MIN_VALUE, le=MAX_VALUE)]


class Sheet(Struct, frozen=True):
    wealth: Annotated[int, Input("Wealth", "A new character has 1.", ge=FLOOR, le=100_000)] = 1
    employed: Annotated[bool, Input("Employed", "Rolls for income each season.", up_front=True)] = (
        False
    )
    skill: Annotated[int, Input("Skill modifier at work", ge=-20, le=100, up_front=True)] = 0
    contacts: Annotated[bool, Input("Black-market contacts")] = False


class Price(Struct, frozen=True, omit_defaults=True):
    value: Value
    scarce: Annotated[bool, Input("Hard to obtain", "Takes Value hours, however cheap.")] = False
    restricted: Annotated[
        bool, Input("Restricted", "Takes longer to buy, and needs a licence to sell lawfully.")
    ] = False
    extra_hours: Annotated[
        int, Input("Extra hours to buy", "Replaces the table's usual delay.", ge=0, le=10_000)
    ] = 0

    @property
    def common(self) -> bool:
        return self.value <= _MAX_COMMON_VALUE and not self.scarce


class Options(Struct, frozen=True, omit_defaults=True):
    take: Take = None


class Licence(Tagged, frozen=True):
    """A licence to own restricted goods."""

    covers: Annotated[
        str, Input("For goods named", "Leave it empty for all restricted goods.", max_length=100)
    ] = ""


class Investment(Tagged, frozen=True):
    """Something that earns each season. Give it a price too if it can be sold."""

    returns: Annotated[Value, Input("Value of its return")]
    collector: Annotated[
        CharacterId | None, Input("Collected by", "Who gets the income while the party holds it.")
    ] = None


Holding = Licence | Investment
Possession = Item[Price, Holding]
Play = Turn[Sheet, Price, Rules, Holding, None]
