"""Stock that comes back with game time."""

from msgspec.structs import replace

from vttbridge.model.audience import GM_ONLY
from vttbridge.model.downtime import DAY
from vttbridge.model.entities import ONLY, Clock, Shop, Ware
from vttbridge.model.turn import AnyTurn


def _is_due(shop: Shop, before: Clock, now: Clock) -> bool:
    hours = (shop.restock_days or 0) * DAY
    if hours and now.hour // hours > before.hour // hours:
        return True
    return shop.restock_each_period and now.period > before.period


def restock(turn: AnyTurn) -> None:
    """Fill the shelves that are due, whichever command has moved the clock."""
    moved = (Clock.kind, ONLY) in turn.draft.writes
    if not (moved and (before := turn.draft.state.all(Clock).get(ONLY))):
        return
    for shop in turn.draft.all(Shop):
        if not _is_due(shop, before, turn.clock):
            continue
        wares = turn.draft.all(Ware, shop.id)
        low = [w for w in wares if w.stock is not None and w.stock < (w.full_stock or 0)]
        for ware in low:
            turn.draft.put(replace(ware, stock=ware.full_stock))
        if low:
            # Only for the GM, since they may all be hidden.
            what = low[0].name if len(low) == 1 else f"{len(low):,} wares"
            turn.card.private_note(f"{shop.name} has restocked {what}.", GM_ONLY)
