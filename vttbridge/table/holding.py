"""The event of a command that must wait: a request that holds the command until it is answered."""

from typing import Any

import msgspec
from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import at_most
from vttbridge.model.approvals import HeldError
from vttbridge.model.audience import covers
from vttbridge.model.draft import insiders
from vttbridge.model.entities import Character, Pending
from vttbridge.model.inventory import counted
from vttbridge.model.shopping import PriceWantedError
from vttbridge.model.system import TableTurn
from vttbridge.model.turn import AnyTurn
from vttbridge.table.helping import helpers_in, terms_of_help


def show_request(turn: AnyTurn, pending: Pending[Any, Any], outcome: str) -> None:
    """Make the card one that only those concerned with `pending` see."""
    turn.card.show(pending.title, turn.draft.audience_of(pending))
    turn.card.conclude(outcome)


def hold(tried: TableTurn, why: HeldError) -> TableTurn:
    """A turn that keeps the command, and nothing of what it would have done."""
    turn, needs = tried.afresh(), tried.approvals
    earlier, command = needs.granted.request, tried.command
    if needs.quoted is not None:
        command = replace(command, quoted=needs.quoted)
    pending: Pending[Any, Any] = Pending(
        earlier.id if earlier else turn.new_id(),
        "aid",
        tried.card.title,
        character=_subject(tried),
        seat=turn.actor.seat.id,
        command=msgspec.json.decode(msgspec.json.encode(command)),
        waiting=tuple(character.id for character in needs.awaited),
    )
    agreed = tuple(helper for helper in needs.granted.consented if helper not in pending.waiting)
    pending = replace(pending, consented=agreed)
    if isinstance(why, PriceWantedError):
        goods, verb = why.goods, "haggles over" if why.ware else "asks for"
        quantity = getattr(command, "quantity", None) or 1
        title = f"{why.buyer.name} {verb} {counted(goods.name, quantity)}"
        request = replace(pending, stage="request", title=title, character=why.buyer.id)
        request = replace(request, goods=goods.name, price=goods.price, ware=why.ware)
        request = replace(request, message=getattr(command, "message", ""))
        _enqueue(turn, request, f"Waiting for the GM's {'answer' if why.ware else 'price'}")
        turn.card.say(request.message)
    elif needs.awaited:
        awaited = "help" if helpers_in(pending) else "their answer"
        _enqueue(turn, replace(pending, text=terms_of_help(tried)), f"Waiting for {awaited}")
    else:
        text, appealed = " ".join(dict.fromkeys(needs.reasons)), tuple(dict.fromkeys(needs.appeals))
        approval = replace(pending, stage="approval", text=text, appealed=appealed, gain=needs.gain)
        again = earlier and earlier.stage == "approval"
        outcome = "It has changed, so it waits for the GM again" if again else "Waiting for the GM"
        _enqueue(turn, approval, outcome)
        for helper in pending.consented:
            turn.card.share_with(turn.draft.stored(Character, helper))
    return turn


def call_off(tried: TableTurn, request: Pending[Any, Any], reason: str) -> TableTurn:
    """Close a request for help that is now refused. Only the asker and the GM are told why."""
    turn = tried.afresh()
    turn.draft.remove(request)
    show_request(turn, request, "It can no longer go ahead")
    turn.card.kind = "decline"
    turn.card.private_note(reason, (turn.actor.seat.id,))
    return turn


def _enqueue(turn: AnyTurn, pending: Pending[Any, Any], outcome: str) -> None:
    asked = (p for p in turn.draft.all(Pending) if not p.call)
    others = sum(p.seat == pending.seat and p.id != pending.id for p in asked)
    at_most(limits.REQUESTS_PER_SEAT, others + 1, "waiting requests from one seat")
    turn.draft.put(pending)
    show_request(turn, pending, outcome)
    turn.card.kind, turn.card.created = "pending", pending.id


def _subject(turn: AnyTurn) -> str | None:
    """The card's character, unless it is not made yet or the card is kept from a player of it."""
    subject, audience = turn.card.character, turn.card.audience
    if subject is None or subject.id not in turn.draft.state.all(Character):
        return None
    return subject.id if covers(audience, insiders(subject)) else None
