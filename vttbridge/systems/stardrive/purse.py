"""Where Wealth is kept, and how far a price moves it."""

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.entities import Character
from vttbridge.model.inventory import item_of, put_item
from vttbridge.model.wealth_check import Swing, swing_for
from vttbridge.systems.stardrive.cash import cash_of, dc_to_pay, dc_worth, dollars_text
from vttbridge.systems.stardrive.rules import Rules
from vttbridge.systems.stardrive.sheet import MAX_DC, Play, Possession, Price, Stick

_DEFAULTS = Rules()


def swing(rules: Rules, dc: int, wealth: int) -> Swing:
    """What a purchase at this DC loses, which is also what a sale at this value gains.

    Star*Drive, "Losing Wealth" and "Selling Stuff". The table gives the extra point from DC 15 and
    the prose from 16. We follow the table.
    """
    return swing_for(rules.gaps, dc - wealth, rules.dear_points * (dc >= rules.dear_dc))


class Purse(Struct, frozen=True):
    """A character's own Wealth, or a cred stick in their hand."""

    owner: Character
    bonus: int
    stick: Possession | None = None

    def move(self, turn: Play, amount: int) -> int:
        """Add `amount`, and return how far Wealth really moved.

        It stops at +0: Star*Drive, "Your Wealth Bonus".
        """
        after = max(0, self.bonus + amount)
        if after != self.bonus:
            if self.stick:
                put_item(turn, replace(self.stick, balance=after))
            else:
                turn.set_sheet(self.owner, replace(turn.sheet(self.owner), wealth=after))
        return abs(after - self.bonus)

    def pay(self, turn: Play, dc: int) -> int:
        return self.move(turn, -swing(turn.rules, dc, self.bonus).roll(turn, "Wealth lost"))

    def receive(self, turn: Play, value: int) -> int:
        return self.move(turn, swing(turn.rules, value, self.bonus).roll(turn, "Wealth gained"))


def stick_of(turn: Play, owner: Character, stick_id: str) -> Possession:
    item = item_of(turn, owner, stick_id)
    if not isinstance(item.detail, Stick):
        raise RefusedError("bad_request", f"{item.name} is not a cred stick.")
    return item


def purse_of(turn: Play, owner: Character, stick_id: str | None = None) -> Purse:
    if stick_id is None:
        return Purse(owner, turn.sheet(owner).wealth)
    stick = stick_of(turn, owner, stick_id)
    return Purse(owner, stick.balance or 0, stick)


def lot_price(turn: Play, price: Price, quantity: int, *, buying: bool) -> Price:
    """Several things as one deal, by their total in dollars. Star*Drive, "Wealth and Money"."""
    if quantity == 1:
        return price
    each = cash_of(turn.rules, price.dc)
    dc = (dc_to_pay if buying else dc_worth)(turn.rules, each * quantity)
    at_most(MAX_DC, dc, "for a purchase DC")
    total = dollars_text(each * quantity)
    turn.card.note(f"{quantity:,} at {dollars_text(each)} come to {total}, which is DC {dc}.")
    credit_cash_table(turn, price.dc, dc)
    return replace(price, dc=dc)


def credit_cash_table(turn: Play, *dcs: int) -> None:
    """Say on the card that the cash for these DCs is borrowed, unless the GM has changed it."""
    rules = turn.rules
    if rules.tables_borrowed and any(cash_of(rules, dc) == cash_of(_DEFAULTS, dc) for dc in dcs):
        turn.card.note("Dollar amounts come from d20 Modern's chart.", mark="ours")


def credit_restrictions(turn: Play, rating: str, *figures: str) -> None:
    """Say on the card that these figures for a rating are borrowed, unless the GM changed them."""
    row, default = turn.rules.rated(rating), _DEFAULTS.rated(rating)
    if turn.rules.tables_borrowed and any(getattr(row, f) == getattr(default, f) for f in figures):
        turn.card.note("Restriction rules come from d20 Modern.", mark="ours")
