"""What the GM may allow after a failed acquisition. Alternity, "Failure"."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.commands import Command
from vttbridge.model.downtime import clear_retry
from vttbridge.model.entities import Character, Prompt
from vttbridge.model.fields import Input, Name, PendingId, Quantity, Role
from vttbridge.model.inventory import check_room
from vttbridge.model.shopping import deliver
from vttbridge.systems.alternity import means
from vttbridge.systems.alternity.structs import AlternityTurn, Miss, Price

_PROMPTS = (
    Prompt("Give a lesser item", {"type": "give_substitute"}, form=True, gm_only=True),
    Prompt("Allow another try", {"type": "allow_another_try"}, gm_only=True),
    Prompt("Go without", {"type": "go_without"}),
)


def offer(turn: AlternityTurn, buyer: Character, miss: Miss) -> None:
    title = f"{buyer.name} could not get {miss.order.goods}"
    turn.offer_choice(buyer, title, "The GM may allow a lesser item or a new try.", miss, _PROMPTS)


def withdraw(turn: AlternityTurn, buyer: Character, goods: Collection[str]) -> None:
    """Close the buyer's open misses for goods that are being tried for again.

    `goods` holds casefolded names.
    """
    for pending in turn.choices(buyer):
        if pending.choice and pending.choice.order.name.casefold() in goods:
            turn.draft.remove(pending)


def _take(turn: AlternityTurn, pending: str, verb: str) -> tuple[Character, Miss]:
    buyer, miss = turn.take_choice(pending, Miss)
    turn.card.about(buyer, f"{buyer.name} {verb} {miss.order.goods}", secret=miss.order.secret)
    return buyer, miss


class GiveSubstitute(Command, frozen=True):
    """Give a lesser item in place of one that could not be had."""

    pending: PendingId
    name: Annotated[Name, Input("Lesser item")]
    price: Annotated[Price, Input("Its price")]
    quantity: Annotated[
        Quantity | None, Input("How many", "Leave it empty for all that were wanted.")
    ] = None

    def perform(self, turn: AlternityTurn) -> None:
        buyer, miss = _take(turn, self.pending, "settles for less than")
        check_room(turn, miss.order.holder)
        lesser = replace(miss.order, name=self.name, price=self.price, ware=None, normal_price=None)
        lesser = replace(lesser, quantity=self.quantity or lesser.quantity)
        deliver(turn, lesser, 0, borrowed=miss.borrowed)
        if means.expensive(means.cost_of(self.price, turn.rules) * lesser.quantity, miss.amount):
            means.record_purchase(turn, buyer, secret=lesser.secret)
        turn.card.conclude(f"Gets {lesser.goods}", success=True)


class AllowAnotherTry(Command, frozen=True):
    """Let a character repeat a failed acquisition check."""

    pending: PendingId

    def perform(self, turn: AlternityTurn) -> None:
        buyer, miss = _take(turn, self.pending, "may try again for")
        clear_retry(turn, buyer, miss.order.name)


class GoWithout(Command, frozen=True):
    """Let a failed acquisition stand."""

    role: ClassVar[Role] = "player"
    pending: PendingId

    def perform(self, turn: AlternityTurn) -> None:
        _take(turn, self.pending, "goes without")
