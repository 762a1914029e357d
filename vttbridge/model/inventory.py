"""Finding, adding and removing items, for any command that does."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import GM_ONLY, covers
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import MAX_QUANTITY, DetailT, Input, PriceT, Quantity
from vttbridge.model.turn import AnyTurn, Turn

ItemT = TypeVar("ItemT", bound=Item[Any, Any])

SomeOrAll = Annotated[Quantity | None, Input("How many", "Leave it empty for all.", up_front=True)]


def counted(name: str, quantity: int) -> str:
    return name if quantity == 1 else f"{quantity:,} × {name}"


def named(item: Item[Any, Any]) -> str:
    return counted(item.name, item.quantity)


def item_of(
    turn: Turn[Any, PriceT, Any, DetailT, Any], character: Character, item_id: str
) -> Item[PriceT, DetailT]:
    """An item that this character or the party holds. A secret one makes the card secret."""
    item = turn.actor.find(Item, item_id)
    if item.holder not in (character.id, PARTY):
        holder = turn.draft.stored(Character, item.holder)
        raise RefusedError("forbidden", f"{holder.name} has {item.name} now.")
    if item.secret:
        turn.card.restrict(turn.draft.audience_of(item))
    return item


def part_of(item: ItemT, quantity: int | None) -> ItemT:
    """That many of a stack, or all of it, with their share of what it cost."""
    if quantity is None or quantity == item.quantity:
        return item
    if quantity > item.quantity:
        left = "is only 1" if item.quantity == 1 else f"are only {item.quantity:,}"
        raise RefusedError("bad_request", f"There {left} of {item.name}.")
    paid = item.paid and item.paid * quantity // item.quantity
    return replace(item, quantity=quantity, paid=paid)


def check_disposable(turn: AnyTurn, item: Item[Any, Any]) -> None:
    """What selling, using up and handing over all require."""
    if item.lien and (loan := turn.draft.get(Item, item.lien)):
        check_pledge(turn, item, loan)
    if item.borrowed:
        turn.forbid("not_owned", f"{item.name} is only on loan or issue.", public=True)
    if item.holder == PARTY and not item.loot:
        turn.need_approval(f"{item.name} belongs to the party.")


def check_pledge(turn: AnyTurn, item: Item[Any, Any], loan: Item[Any, Any]) -> None:
    """A refusal would give away a loan that the actor cannot see, so only the GM is told."""
    if turn.actor.sees(loan):
        message = f"{item.name} secures a loan that is not paid off."
        turn.forbid("under_lien", message, audience=turn.draft.audience_of(loan))
    else:
        turn.card.private_note(f"{item.name} secures {loan.name}, which is secret.", GM_ONLY)


def check_room(turn: AnyTurn, holder: str, more: int = 1) -> None:
    state = turn.draft.state
    held = len(state.children.get(holder, ()))
    at_most(limits.ITEMS_PER_HOLDER, held + more, "items for one holder")
    at_most(limits.ITEMS, len(state.all(Item)) + more, "items at a table")


def put_item(turn: AnyTurn, item: ItemT) -> ItemT:
    """Add or change an item, with its words brought up to date."""
    system = turn.system
    if item.quantity > 1 and not system.stacks(item):
        raise RefusedError("bad_request", f"Each {item.name} must be an item of its own.")
    summary, due = system.item_summary(item), system.item_due(item, turn.rules, turn.clock.hour)
    item = replace(item, summary=summary, due=due, loot=item.loot and item.holder == PARTY)
    turn.draft.put(item)
    return item


def take_away(turn: AnyTurn, part: Item[Any, Any]) -> None:
    """Remove what `part_of` gave from its stack."""
    stack = turn.draft.stored(Item, part.id)
    if left := stack.quantity - part.quantity:
        paid = stack.paid and max(0, stack.paid - (part.paid or 0))
        turn.draft.put(replace(stack, quantity=left, paid=paid))
    else:
        turn.draft.remove(stack)


def _likeness(turn: AnyTurn, item: Item[Any, Any]) -> Item[Any, Any]:
    """A lien that some cannot see keeps no goods apart, since that would show it to them."""
    draft = turn.draft
    shown = item.lien and covers(draft.audience_of_lien(item), draft.audience_of(item))
    lien = item.lien if shown else None
    return replace(item, id="", quantity=1, paid=None, summary="", lien=lien)


def alike(turn: AnyTurn, item: ItemT, among: Iterable[ItemT]) -> Iterator[ItemT]:
    """The others that could be one stack with it."""
    if not turn.system.stacks(item):
        return
    likeness = _likeness(turn, item)
    for other in among:
        fits = other.quantity + item.quantity <= MAX_QUANTITY
        if fits and other.id != item.id and _likeness(turn, other) == likeness:
            yield other


def join(turn: AnyTurn, stack: ItemT, more: ItemT) -> ItemT:
    """Add goods to a stack. If they were an item already, the caller takes that away."""
    unpaid = stack.paid is None and more.paid is None
    paid = None if unpaid else (stack.paid or 0) + (more.paid or 0)
    quantity, lien = stack.quantity + more.quantity, stack.lien or more.lien
    joined = put_item(turn, replace(stack, quantity=quantity, paid=paid, lien=lien))
    if stack.lien != more.lien:
        text = f"The whole stack of {stack.name} now secures a loan."
        turn.card.private_note(text, turn.draft.audience_of_lien(joined))
    return joined


def stack_for(turn: AnyTurn, item: ItemT, *, counted_out: bool) -> ItemT | None:
    """The stack that these goods join. Two single things stay two, unless they were counted out."""
    namesakes: list[Any] = [] if turn.quoting else turn.draft.items_named(item.holder, item.name)
    if not counted_out and item.quantity == 1:
        namesakes = [other for other in namesakes if other.quantity > 1]
    return next(alike(turn, item, namesakes), None) if namesakes else None
