"""The GM's awards."""

from functools import reduce
from typing import Annotated, Any

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.audience import covers, narrowed, widened
from vttbridge.model.commands import Command
from vttbridge.model.entities import Character, Item
from vttbridge.model.fields import Id, Input, Text
from vttbridge.model.turn import AnyTurn


class Award(Command, frozen=True):
    """Give an award, split as evenly as it goes. The first named get the odd points."""

    to: Annotated[
        tuple[Annotated[Id, Input(ref="account")], ...], Input("To", min_length=1, max_length=50)
    ]
    amount: Annotated[int, Input("Amount", ge=1, le=1000)]
    each: Annotated[bool, Input("Each gets the whole amount")] = False
    reason: Annotated[Text, Input("Reason")] = ""

    def perform(self, turn: AnyTurn) -> None:
        if len(set(self.to)) < len(self.to):
            raise RefusedError("bad_request", "Name each recipient once.")
        share, odd = (self.amount, 0) if self.each else divmod(self.amount, len(self.to))
        shares = [share + (place < odd) for place in range(len(self.to))]
        audiences = [
            turn.audience_of(_pay(turn, *due)) for due in zip(self.to, shares, strict=True)
        ]
        card = turn.card
        card.show(self.reason or "An award", reduce(widened, audiences))
        # The whole total would tell onlookers what a hidden recipient got.
        known = sum(n for n, a in zip(shares, audiences, strict=True) if covers(a, card.audience))
        if self.each:
            card.conclude(f"+{self.amount} each")
        else:
            card.conclude(f"+{known} in all" if known else "Shared out")
            if known < self.amount:
                whole = f"With the shares that not everyone sees, +{self.amount} in all."
                card.private_note(whole, reduce(narrowed, audiences))


def _pay(turn: AnyTurn, account: str, amount: int) -> Character | Item[Any, Any]:
    if character := turn.get(Character, account):
        turn.set_sheet(character, turn.system.awarded(turn.sheet(character), amount))
        return character
    item = turn.get(Item, account)
    if item is None or item.balance is None:
        raise not_found("character")
    return turn.put_item(replace(item, balance=item.balance + amount))
