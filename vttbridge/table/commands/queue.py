"""Answers to what waits: prices from the GM, approvals, and helpers' consent."""

from typing import Annotated, Any, ClassVar, Generic

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.approvals import Granted
from vttbridge.model.commands import Act, Command, GmRuling, Ruling
from vttbridge.model.entities import Character, Pending
from vttbridge.model.fields import Input, Name, OwnCharacterId, PendingId, PriceT, Role, Text
from vttbridge.model.system import TableTurn
from vttbridge.table.holding import show_request


def _at_stage(turn: TableTurn, pending_id: str, *stages: str) -> Pending[Any, Any]:
    pending = turn.actor.find(Pending, pending_id)
    if pending.stage not in stages:
        raise RefusedError("wrong_stage", "That is not waiting for this answer.")
    return pending


class Offer(Command, Generic[PriceT], frozen=True):
    """Put a price on a player's request, or answer a haggle. The player then buys, or not."""

    pending: PendingId
    price: Annotated[PriceT, Input("Price")]
    name: Annotated[Name | None, Input("Offer this instead")] = None
    modifier: Annotated[
        int, Input("Modifier", "For the buyer's check, as in a ruling.", ge=-100, le=100)
    ] = 0
    message: Annotated[Text, Input("Say something")] = ""

    def perform(self, turn: TableTurn) -> None:
        request = _at_stage(turn, self.pending, "request", "offer")
        goods, price_text = self.name or request.goods, turn.system.price_text(self.price)
        buyer = turn.draft.stored(Character, request.character or "")
        title = f"The GM offers {buyer.name} {goods}"
        offer = replace(
            request,
            stage="offer",
            title=title,
            text=price_text,
            goods=goods,
            price=self.price,
            ware=request.ware if goods == request.goods else None,
            modifier=self.modifier,
            message=self.message,
        )
        turn.draft.put(offer)
        bonus = f", with {self.modifier:+} to the check" if self.modifier else ""
        show_request(turn, offer, price_text + bonus)
        turn.card.say(self.message)


class Approve(Command, frozen=True):
    """Let a waiting command go ahead, answering for any helpers too."""

    pending: PendingId
    ruling: GmRuling = None

    def grant(self, turn: TableTurn) -> Granted:
        pending = _at_stage(turn, self.pending, "approval", "aid")
        return Granted(True, self.ruling or Ruling(), pending.consented + pending.waiting, pending)


class Consent(Command, frozen=True):
    """Agree that your character helps."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    character: OwnCharacterId

    def grant(self, turn: TableTurn) -> Granted:
        pending = _at_stage(turn, self.pending, "aid")
        if turn.own_character(self.character).id not in pending.waiting:
            raise not_found("request")
        return Granted(consented=(*pending.consented, self.character), request=pending)


class Decline(Command, frozen=True):
    """Turn down a request, refuse to help, or withdraw your own."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    reason: Annotated[Text, Input("Reason")] = ""

    def perform(self, turn: TableTurn) -> None:
        pending = turn.actor.find(Pending, self.pending)
        if pending.stage == "choice" and not turn.actor.is_gm:
            raise RefusedError("wrong_stage", "Pick one of that choice's answers.")
        turn.draft.remove(pending)
        show_request(
            turn, pending, "Withdrawn" if pending.seat == turn.actor.seat.id else "Declined"
        )
        if self.reason:
            turn.card.note(self.reason)
        if pending.stage == "choice":
            turn.system.dismissed(turn, pending)


QUOTABLE = (Act, Approve)
