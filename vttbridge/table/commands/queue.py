"""What waits for an answer: prices from the GM, approvals, and helpers' consent."""

from typing import Annotated, Any, ClassVar, Generic

import msgspec
from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most, not_found
from vttbridge.model.audience import covers
from vttbridge.model.card import Card
from vttbridge.model.commands import Act, Command, Ruling
from vttbridge.model.draft import insiders
from vttbridge.model.entities import Character, Pending, Seat
from vttbridge.model.fields import Input, Name, OwnCharacterId, PendingId, PriceT, Role, Text
from vttbridge.model.shopping import Goods, PriceWantedError
from vttbridge.model.turn import NO_RULING, AnyTurn, HeldError
from vttbridge.table import playing


def _show(turn: AnyTurn, pending: Pending[Any, Any], outcome: str) -> None:
    """Make the card one that only those concerned with `pending` see."""
    turn.card = Card(turn.card.kind)
    turn.card.show(pending.title, turn.audience_of(pending))
    turn.card.conclude(outcome)


def _enqueue(turn: AnyTurn, pending: Pending[Any, Any], outcome: str) -> None:
    others = sum(p.seat == pending.seat and p.id != pending.id for p in turn.all(Pending))
    at_most(limits.REQUESTS_PER_SEAT, others + 1, "waiting requests from one seat")
    turn.put(pending)
    _show(turn, pending, outcome)
    turn.card.kind, turn.card.created = "pending", pending.id


def _asked(turn: AnyTurn) -> dict[str, Any]:
    asked: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(turn.command))
    return asked


def _request_price(turn: AnyTurn, character: Character, goods: Goods[Any]) -> None:
    request: Pending[Any, Any] = Pending(
        turn.new_id(),
        "request",
        f"{character.name} asks for {goods.name}",
        character=character.id,
        seat=turn.seat.id,
        command=_asked(turn),
        goods=goods.name,
        price=goods.price,
    )
    _enqueue(turn, request, "Waiting for the GM's price")


def _subject(turn: AnyTurn) -> str | None:
    """The card's character, unless the card is a secret from one of its other players."""
    subject, audience = turn.card.character, turn.card.audience
    if subject is None or turn.get(Character, subject.id) is None:
        return None
    return subject.id if covers(audience, insiders(subject)) else None


def hold(turn: AnyTurn, why: HeldError) -> None:
    """Drop what the command would do, and keep the command itself until it is answered."""
    turn.writes.clear()
    if isinstance(why, PriceWantedError):
        _request_price(turn, why.buyer, why.goods)
        return
    pending: Pending[Any, Any] = Pending(
        turn.resumed.id if turn.resumed else turn.new_id(),
        "aid",
        turn.card.title,
        character=_subject(turn),
        seat=turn.seat.id,
        command=_asked(turn),
        waiting=tuple(character.id for character in turn.awaited),
        consented=turn.consented,
    )
    if turn.awaited:
        _enqueue(turn, pending, "Waiting for help")
        return
    text = " ".join(dict.fromkeys(turn.reasons))
    appealed = tuple(dict.fromkeys(turn.appeals))
    approval = replace(pending, stage="approval", text=text, appealed=appealed, gain=turn.gain)
    again = turn.resumed and turn.resumed.stage == "approval"
    outcome = "It has changed, so it waits for the GM again" if again else "Waiting for the GM"
    _enqueue(turn, approval, outcome)
    for helper in pending.consented:
        turn.card.share_with(turn.stored(Character, helper))


def _resume(turn: AnyTurn, pending: Pending[Any, Any], ruling: Ruling = NO_RULING) -> None:
    """Play a held command as its asker, against the table as it is now."""
    asked = pending.command or {}
    kind = playing.command_types(turn.system)[asked["type"]]
    turn.command = msgspec.convert(asked, turn.system.bind(kind))
    turn.seat, turn.by_gm = turn.stored(Seat, pending.seat or ""), False
    turn.resumed, turn.card = pending, Card(asked["type"])
    turn.remove(pending)
    playing.play(turn, ruling)


def _at_stage(turn: AnyTurn, pending_id: str, *stages: str) -> Pending[Any, Any]:
    pending = turn.find(Pending, pending_id)
    if pending.stage not in stages:
        raise RefusedError("wrong_stage", "That is not waiting for this answer.")
    return pending


class Offer(Command, Generic[PriceT], frozen=True):
    """Put a price on a player's request."""

    pending: PendingId
    price: Annotated[PriceT, Input("Price")]
    name: Annotated[Name | None, Input("Offer this instead")] = None

    def perform(self, turn: AnyTurn) -> None:
        request = _at_stage(turn, self.pending, "request", "offer")
        goods, price_text = self.name or request.goods, turn.system.price_text(self.price)
        buyer = turn.stored(Character, request.character or "")
        title = f"The GM offers {buyer.name} {goods}"
        offer = replace(
            request, stage="offer", title=title, text=price_text, goods=goods, price=self.price
        )
        turn.put(offer)
        _show(turn, offer, price_text)


class Approve(Command, frozen=True):
    """Let a waiting command go ahead, answering for any helpers too."""

    pending: PendingId
    ruling: Annotated[Ruling | None, Input("GM's ruling")] = None

    def perform(self, turn: AnyTurn) -> None:
        pending = _at_stage(turn, self.pending, "approval", "aid")
        turn.consented = pending.consented + pending.waiting
        _resume(turn, pending, self.ruling or NO_RULING)


class Consent(Command, frozen=True):
    """Agree that your character helps."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    character: OwnCharacterId

    def perform(self, turn: AnyTurn) -> None:
        pending = _at_stage(turn, self.pending, "aid")
        if turn.own_character(self.character).id not in pending.waiting:
            raise not_found("request")
        turn.consented, turn.approved = (*pending.consented, self.character), False
        try:
            _resume(turn, pending)
        except RefusedError as refused:
            if turn.drawn:
                raise
            # The helper did nothing wrong, and the reason is the asker's business.
            turn.writes.clear()
            turn.waits_for_gm, turn.awaited = False, []
            turn.remove(pending)
            _show(turn, pending, "It can no longer go ahead")
            turn.card.kind = "decline"
            turn.card.private_note(refused.refusal.message, (turn.seat.id,))


class Decline(Command, frozen=True):
    """Turn down a request, refuse to help, or walk away from your own."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    reason: Annotated[Text, Input("Reason")] = ""

    def perform(self, turn: AnyTurn) -> None:
        pending = turn.find(Pending, self.pending)
        if pending.stage == "choice" and not turn.by_gm:
            raise RefusedError("wrong_stage", "Pick one of that choice's answers.")
        turn.remove(pending)
        _show(turn, pending, "Withdrawn" if pending.seat == turn.seat.id else "Declined")
        if self.reason:
            turn.card.note(self.reason)
        if pending.stage == "choice":
            turn.system.dismissed(turn, pending)


QUOTABLE = (Act, Approve)
