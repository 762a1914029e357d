"""Answers to what waits: prices from the GM, approvals, and helpers' consent."""

from typing import Annotated, Any, ClassVar, Generic

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.approvals import Granted
from vttbridge.model.commands import Act, Command, GmRuling, Ruling
from vttbridge.model.entities import Character, Pending
from vttbridge.model.events import Note
from vttbridge.model.fields import Input, Name, OwnCharacterId, PendingId, PriceT, Role, Text
from vttbridge.model.inventory import counted
from vttbridge.model.system import TableTurn
from vttbridge.table.helping import helpers_in, will_not_help, without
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
        quantity = (request.command or {}).get("quantity") or 1
        title = f"The GM offers {buyer.name} {counted(goods, quantity)}"
        price_text += " each" * (quantity > 1)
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


def _own_helpers(turn: TableTurn, pending: Pending[Any, Any]) -> dict[str, Character]:
    """The actor's characters that were asked for help, unless the request is theirs to end."""
    actor, buyer = turn.actor, turn.draft.get(Character, pending.character or "")
    ends_it = actor.is_gm or pending.seat == actor.seat.id or (buyer and actor.plays(buyer))
    if pending.stage != "aid" or ends_it:
        return {}
    helpers = (turn.draft.get(Character, helper) for helper in helpers_in(pending))
    return {helper.id: helper for helper in helpers if helper and actor.plays(helper)}


class Decline(Command, frozen=True):
    """Turn down a request or withdraw your own. A helper takes only themselves out of it."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    reason: Annotated[Text, Input("Reason")] = ""

    def grant(self, turn: TableTurn) -> Granted | None:
        """The request goes ahead if all of its other helpers have agreed."""
        pending = turn.actor.find(Pending, self.pending)
        if not (leaving := _own_helpers(turn, pending)):
            return None
        rest = without(pending, leaving)
        if rest.waiting or not helpers_in(rest):
            return None
        told = turn.draft.audience_of(pending)
        texts = filter(None, (f"{will_not_help(leaving.values())}.", self.reason))
        notes = tuple(Note(text, audience=told) for text in texts)
        return Granted(consented=rest.consented, request=rest, notes=notes)

    def perform(self, turn: TableTurn) -> None:
        pending = turn.actor.find(Pending, self.pending)
        if pending.stage == "choice" and not turn.actor.is_gm:
            raise RefusedError("wrong_stage", "Pick one of that choice's answers.")
        if leaving := _own_helpers(turn, pending):
            turn.draft.put(without(pending, leaving))
            outcome = will_not_help(leaving.values())
        else:
            turn.draft.remove(pending)
            outcome = "Withdrawn" if pending.seat == turn.actor.seat.id else "Declined"
        show_request(turn, pending, outcome)
        if self.reason:
            turn.card.note(self.reason)
        if pending.stage == "choice":
            turn.system.dismissed(turn, pending)


QUOTABLE = (Act, Approve)
