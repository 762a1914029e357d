"""The GM's awards."""

from functools import reduce
from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import at_most, not_found
from vttbridge.model.audience import Audience, covers, narrowed, widened
from vttbridge.model.commands import Act
from vttbridge.model.entities import Character, Item
from vttbridge.model.fields import Id, Input, Role
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import put_item
from vttbridge.model.sharing import Each, Reason, each_once, even_shares
from vttbridge.model.turn import AnyTurn


class Award(Act, frozen=True):
    """Give an award, split as evenly as it goes. The first named get the odd points."""

    hints = Hints("Give an award", hidden=("ruling",))
    role: ClassVar[Role] = "gm"
    to: Annotated[
        tuple[Annotated[Id, Input(ref="account")], ...], Input("To", min_length=1, max_length=50)
    ]
    amount: Annotated[int, Input("Amount", ge=1, le=10**12)]
    each: Each = False
    reason: Reason = ""

    def perform(self, turn: AnyTurn) -> None:
        ways = len(each_once(self.to))
        at_most(turn.system.max_award, self.amount, "in one award")
        shares = [self.amount] * ways if self.each else even_shares(self.amount, ways)
        gains = [_pay(turn, *due) for due in zip(self.to, shares, strict=True)]
        audiences = [audience for _, audience in gains]
        card = turn.card
        card.show(self.reason or "An award", reduce(widened, audiences))
        # The whole total would tell onlookers what a hidden recipient got.
        known = [gain for gain, audience in gains if covers(audience, card.audience)]
        card.conclude(self._total(turn, known) if known else "Shared out")
        if len(known) < len(gains):
            whole = self._total(turn, [gain for gain, _ in gains])
            text = f"With the shares that not everyone sees: {whole}."
            card.private_note(text, reduce(narrowed, audiences))

    def _total(self, turn: AnyTurn, gains: list[int]) -> str:
        if not any(gains):
            return "Nothing gained"
        if self.each and len(gains) > 1 and len(set(gains)) == 1:
            return f"{turn.system.award_text(gains[0])} each"
        return f"{turn.system.award_text(sum(gains))} in all"


def _pay(turn: AnyTurn, account: str, amount: int) -> tuple[int, Audience]:
    """What the account gains, which is less where a game caps its score, and who can see it."""
    if character := turn.draft.get(Character, account):
        before = turn.sheet(character)
        turn.set_sheet(character, after := turn.system.awarded(before, amount))
        return turn.system.gain(before, after), turn.draft.audience_of(character)
    item = turn.draft.get(Item, account)
    if item is None or item.balance is None:
        raise not_found("character")
    put_item(turn, replace(item, balance=item.balance + amount))
    return amount, turn.draft.audience_of(item)
