"""Finding, adding and removing items, for any command that does."""

from typing import Any, TypeVar

from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import GM_ONLY
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import DetailT, PriceT
from vttbridge.model.turn import AnyTurn, Turn

ItemT = TypeVar("ItemT", bound=Item[Any, Any])


def item_of(
    turn: Turn[Any, PriceT, Any, DetailT, Any], character: Character, item_id: str
) -> Item[PriceT, DetailT]:
    """An item that this character or the party holds. A secret one makes the card secret."""
    item = turn.actor.find(Item, item_id)
    if item.holder not in (character.id, PARTY):
        raise RefusedError("forbidden", f"{character.name} does not hold that.")
    if item.secret:
        turn.card.restrict(turn.draft.audience_of(item))
    return item


def check_disposable(turn: AnyTurn, item: Item[Any, Any]) -> None:
    """What selling and handing over both require."""
    if item.lien and (loan := turn.draft.get(Item, item.lien)):
        check_pledge(turn, item, loan)
    if item.borrowed:
        turn.forbid("not_owned", f"{item.name} is only on loan or issue.", public=True)
    if item.holder == PARTY:
        turn.need_approval(f"{item.name} belongs to the party.")


def check_pledge(turn: AnyTurn, item: Item[Any, Any], loan: Item[Any, Any]) -> None:
    """A refusal would give away a loan that the actor cannot see, so only the GM is told."""
    if turn.actor.sees(loan):
        message = f"{item.name} secures a loan that is not paid off."
        turn.forbid("under_lien", message, audience=turn.draft.audience_of(loan))
    else:
        turn.card.private_note(f"{item.name} secures {loan.name}, which is secret.", GM_ONLY)


def check_room(turn: AnyTurn, holder: str) -> None:
    state = turn.draft.state
    at_most(
        limits.ITEMS_PER_HOLDER, len(state.children.get(holder, ())) + 1, "items for one holder"
    )
    at_most(limits.ITEMS, len(state.all(Item)) + 1, "items at a table")


def put_item(turn: AnyTurn, item: ItemT) -> ItemT:
    """Add or change an item, with its summary brought up to date."""
    item = replace(item, summary=turn.system.item_summary(item))
    turn.draft.put(item)
    return item


def take_away(turn: AnyTurn, item: Item[Any, Any], quantity: int) -> None:
    """Remove some of a stack. What it cost is shared out over what is left."""
    if left := item.quantity - quantity:
        paid = item.paid and item.paid * left // item.quantity
        turn.draft.put(replace(item, quantity=left, paid=paid))
    else:
        turn.draft.remove(item)
