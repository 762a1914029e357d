"""The goods that an event moved or tried to buy, for the ledger and a night's recap."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from vttbridge.model.audience import Audience, narrowed
from vttbridge.model.draft import Draft, onlookers
from vttbridge.model.economy import AnyEconomy
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.events import Event, LedgerLine
from vttbridge.model.shopping import Order
from vttbridge.model.state import State


def _moves(event: Event[Any]) -> Iterator[tuple[Item[Any, Any], int, int | None, Audience]]:
    """Each item, how many more its holder has, what they cost, and who may know."""
    for patch in event.patches or ():
        if patch.kind != Item.kind:
            continue
        old, new = patch.before, patch.after
        if not (old and new and old.holder == new.holder):
            if old:
                yield old, -old.quantity, None, patch.former
            if new:
                yield new, new.quantity, None if old else new.paid, patch.audience
        elif more := new.quantity - old.quantity:
            paid = None if new.paid is None else new.paid - (old.paid or 0)
            yield new, more, paid, narrowed(patch.former, patch.audience)


def _moved(event: Event[Any], system: AnyEconomy) -> Iterator[LedgerLine]:
    """Like things are added up, so that splitting a stack comes to nothing."""
    lines: dict[object, LedgerLine] = {}
    for item, more, paid, audience in _moves(event):
        price = "" if item.price is None else system.price_text(item.price)
        line = LedgerLine("gained", item.name, item.holder, "", 0, price, audience=audience)
        line = lines.setdefault((item.holder, item.name, price, audience), line)
        line.quantity += more
        line.debt = system.is_debt(item)
        if paid is not None and event.success is not None:
            line.result, line.paid = "bought", (line.paid or 0) + paid
    for line in lines.values():
        if line.quantity < 0:
            yield replace(line, result="lost", quantity=-line.quantity, paid=None)
        elif line.quantity:
            yield line


def _with_orders(
    lines: list[LedgerLine], orders: Sequence[Order[Any]], system: AnyEconomy
) -> list[LedgerLine]:
    """Only an order has the shop's own price, or tells of goods that were not delivered."""
    wanted: dict[tuple[str, str], LedgerLine] = {}
    for order in orders:
        missed = LedgerLine("missed", order.name, order.holder, "", 0, "")
        missed = wanted.setdefault((order.holder, order.name), missed)
        missed.quantity += order.quantity
        missed.price = system.price_text(order.price)
    for line in lines:
        if line.result != "lost" and (asked := wanted.get((line.holder, line.name))):
            line.result, line.price = "bought", asked.price
            asked.quantity -= line.quantity
    return lines + [missed for missed in wanted.values() if missed.quantity > 0]


def goods_of(
    event: Event[Any], system: AnyEconomy, state: State, orders: Sequence[Order[Any]] = ()
) -> list[LedgerLine] | None:
    """Its own `goods`, and those that follow from its patches and the `orders` that it placed."""
    lines = (event.goods or []) + _with_orders(list(_moved(event, system)), orders, system)
    if not lines:
        return None
    names = {PARTY: "The party"}
    for patch in event.patches or ():
        if isinstance(character := patch.after or patch.before, Character):
            names[character.id] = character.name
    for line in lines:
        line.whose = names.get(line.holder, "")
        if not line.whose and (holder := state.all(Character).get(line.holder)):
            # For an old event this is today's name, which fewer people may know.
            line.whose, line.audience = holder.name, narrowed(line.audience, onlookers(holder))
    return lines


def with_goods(event: Event[Any], system: AnyEconomy, state: State) -> Event[Any]:
    """For a stored event, since those of 0.1.0 have no `goods`."""
    if event.goods or not event.patches:
        return event
    return replace(event, goods=goods_of(event, system, state))


def public_debts(system: AnyEconomy, state: State) -> list[LedgerLine]:
    """What everyone knows to be owed."""
    draft, characters = Draft(state), state.all(Character)
    lines = []
    for item in state.all(Item).values():
        if system.is_debt(item) and draft.audience_of(item) is None:
            whose = "The party" if item.holder == PARTY else characters[item.holder].name
            lines.append(LedgerLine("owed", item.name, item.holder, whose, 1, item.summary))
    return lines
