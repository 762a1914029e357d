"""Money that several characters share: an award in cash, or what the party's loot fetches."""

from collections.abc import Sequence
from functools import reduce
from typing import Annotated, Any, ClassVar

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import widened
from vttbridge.model.commands import Act
from vttbridge.model.draft import onlookers
from vttbridge.model.entities import Character, Item
from vttbridge.model.fields import CharacterId, Input, Role, Text
from vttbridge.model.hints import Hints
from vttbridge.model.turn import AnyTurn

Each = Annotated[bool, Input("Each gets the whole amount")]
Reason = Annotated[Text, Input("Reason")]


def even_shares(amount: int, ways: int) -> list[int]:
    """The first get the odd ones, so that nothing is lost."""
    share, odd = divmod(amount, ways)
    return [share + (place < odd) for place in range(ways)]


def each_once(ids: Sequence[str], what: str = "recipient") -> Sequence[str]:
    if len(set(ids)) < len(ids):
        raise RefusedError("bad_request", f"Name each {what} once.")
    return ids


def hand_in_loot(
    turn: AnyTurn, items: Sequence[Item[Any, Any]], fetches: str, sharers: Sequence[Character]
) -> None:
    """Have the GM agree to a sale of the party's things, and take them."""
    names = ", ".join(sharer.name for sharer in sharers)
    turn.need_approval(f"The lot would fetch {fetches}, for {names}.")
    for item in items:
        turn.draft.remove(item)


def share_award(turn: AnyTurn, amount: int, sharers: Sequence[Character]) -> None:
    for sharer, share in zip(sharers, even_shares(amount, len(sharers)), strict=True):
        turn.set_sheet(sharer, turn.system.awarded(turn.sheet(sharer), share))


class CashAward(Act, frozen=True, kw_only=True):
    """A game that converts money adds its own `cash` field, and says how a share is paid."""

    hints = Hints("Give it as cash", "award", hidden=("ruling",))
    role: ClassVar[Role] = "gm"
    to: Annotated[tuple[CharacterId, ...], Input("To", min_length=1, max_length=50)]
    each: Each = False
    reason: Reason = ""

    def pay(self, turn: Any, sharers: Sequence[Character], times: int) -> None:
        """Share out `times` the cash. Name no total: it would show that a hidden one has shared."""
        raise NotImplementedError

    def perform(self, turn: AnyTurn) -> None:
        sharers = [turn.actor.find(Character, one) for one in each_once(self.to)]
        turn.card.show(self.reason or "An award", reduce(widened, map(onlookers, sharers)))
        self.pay(turn, sharers, len(sharers) if self.each else 1)
        turn.card.conclude("Paid in cash")
