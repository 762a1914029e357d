"""Commands that deal in dollars and guilders.

Star*Drive, "Wealth and Money". The guilder's rate is under "Currency and Banking".
"""

from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Act
from vttbridge.model.fields import Input, Name, OwnCharacterId, TitleName
from vttbridge.model.hints import Hints
from vttbridge.model.shopping import ForParty, Goods, Secret, Shopping, buyer_of, place_order
from vttbridge.systems.stardrive.attempt import Helper, enlist
from vttbridge.systems.stardrive.buying import buy
from vttbridge.systems.stardrive.cash import (
    GUILDERS_PER_DOLLAR,
    cash_of,
    dc_to_pay,
    dc_worth,
    dollars_text,
)
from vttbridge.systems.stardrive.purse import credit_cash_table
from vttbridge.systems.stardrive.rules import BANKING, Rules
from vttbridge.systems.stardrive.sheet import (
    MAX_DC,
    Dc,
    Dollars,
    Options,
    Play,
    Price,
    Restriction,
)

Guilders = Annotated[
    Dollars, Input("Guilders", "100 guilders make a Concord dollar.", unit="", offered=BANKING)
]


def _sum_of(rules: Rules, dc: int | None, dollars: int | None, guilders: int | None) -> Fraction:
    if (dc, dollars, guilders).count(None) != 2:
        raise RefusedError("bad_request", "Give one of a purchase DC, dollars or guilders.")
    if dc is not None:
        return Fraction(cash_of(rules, dc))
    return (dollars or 0) + Fraction(guilders or 0, GUILDERS_PER_DOLLAR)


class Convert(Act, frozen=True):
    """Turn a purchase DC into cash, or cash into a purchase DC."""

    hints = Hints("Convert money")
    dc: Dc | None = None
    dollars: Dollars | None = None
    guilders: Guilders | None = None

    def perform(self, turn: Play) -> None:
        rules = turn.rules
        cash = _sum_of(rules, self.dc, self.dollars, self.guilders)
        money = dollars_text(cash)
        if rules.banking or self.guilders is not None:
            money += f" ({int(cash * GUILDERS_PER_DOLLAR):,} guilders)"
        if self.dc is None:
            dc, down = dc_to_pay(rules, cash), dc_worth(rules, cash)
            turn.card.show(f"{money} is DC {dc}", EVERYONE)
            if down != dc:
                turn.card.note(f"That rounds up, for paying. As income it is DC {down}.")
        else:
            dc = self.dc
            about = "under" if self.dc < rules.cash[0].dc else "about"
            turn.card.show(f"DC {self.dc} is {about} {money}", EVERYONE)
        credit_cash_table(turn, dc)


class Component(Struct, frozen=True, omit_defaults=True):
    """One line of a bill, priced in one of three ways."""

    name: Name
    dc: Dc | None = None
    dollars: Dollars | None = None
    guilders: Guilders | None = None
    quantity: Annotated[int, Input("Quantity", ge=1, le=1_000_000)] = 1


class BuyComposite(Act, frozen=True):
    """Buy something of many parts, or a bulk order, with one Wealth check."""

    hints = Hints("Buy in parts or bulk")
    intention: ClassVar[tuple[str, ...]] = ("character", "name")
    character: OwnCharacterId
    name: TitleName
    parts: Annotated[tuple[Component, ...], Input("Parts", min_length=1, max_length=50)]
    commodity: Annotated[bool, Input("Trade commodity", "Resells at its full DC.")] = False
    restriction: Restriction = "none"
    options: Annotated[Options | None, Input("Options")] = None
    secret: Secret = False
    party: ForParty = False
    helper: Helper = None

    def perform(self, turn: Play) -> None:
        rules = turn.rules
        total = sum(p.quantity * _sum_of(rules, p.dc, p.dollars, p.guilders) for p in self.parts)
        dc = dc_to_pay(rules, total)
        at_most(MAX_DC, dc, "for a purchase DC")
        goods = Goods(self.name, Price(dc, commodity=self.commodity, restriction=self.restriction))
        wanted = Shopping(
            id=self.id, character=self.character, item=goods, secret=self.secret, party=self.party
        )
        order = place_order(turn, wanted)
        helpers = enlist(turn, buyer_of(turn, order), self.helper)
        order = replace(order, helpers=tuple(helper.id for helper in helpers))
        turn.card.note(f"The parts come to {dollars_text(total)}, which is DC {dc}.")
        credit_cash_table(turn, dc, *(part.dc for part in self.parts if part.dc is not None))
        buy(turn, order, self.options or Options())
