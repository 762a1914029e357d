"""Taking an event back with a new one. The log keeps both."""

from typing import Any

from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most, not_found
from vttbridge.model.commands import AboutEvent
from vttbridge.model.draft import insiders
from vttbridge.model.entities import (
    PARTY,
    Campaign,
    Character,
    Dossier,
    Draw,
    Item,
    Key,
    Night,
    OffStream,
    Overlay,
    Party,
    Pending,
    Portrait,
    Revealed,
    Rulebook,
    SavedRoll,
    Seat,
    Shop,
    Undone,
    Ware,
)
from vttbridge.model.events import Change, Event, Patch
from vttbridge.model.inventory import named, put_item, take_away
from vttbridge.model.system import TableTurn
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.campaign import reword_conditions
from vttbridge.table.commands.looks import apart_from_looks
from vttbridge.table.commands.overlays import last_played

_LIMITS = {
    Character.kind: limits.CHARACTERS,
    Portrait.kind: limits.PORTRAITS,
    Item.kind: limits.ITEMS,
    Shop.kind: limits.SHOPS,
    Ware.kind: limits.WARES,
}
_MOVES = ("transfer_item", "split_item", "stack_item", "edit_item")
"""These can make or raise a stack, and yet deliver nothing."""


class Reversal(AboutEvent, frozen=True):
    def claim(self, turn: AnyTurn, word: str) -> Event[Any]:
        event, card = turn.context.target, turn.card
        if event is None:
            raise not_found("event")
        if turn.draft.get(Undone, str(event.seq)):
            raise RefusedError("already_undone", "That has been taken back already.")
        kinds = {patch.kind for patch in event.patches or ()}
        if event.command is None or kinds & {Seat.kind, Key.kind, Undone.kind}:
            raise RefusedError("cannot_undo", "Seats, links and undoing itself cannot be undone.")
        if Overlay.kind in kinds:
            raise RefusedError("cannot_undo", "Change the overlay's settings again instead.")
        card.undoes = event.seq
        title = "" if turn.draft.get(OffStream, str(event.seq)) else event.title
        card.about(turn.draft.get(Character, event.character or ""), f"{word}: {title or 'a roll'}")
        card.restrict(event.audience)
        turn.draft.put(Undone(str(event.seq), card.audience))
        return event


def _acquired(event: Event[Any]) -> list[Item[Any, Any]]:
    """The items that it delivered, and the parts that it added to stacks."""
    acquired = []
    for patch in () if event.type in _MOVES else event.patches or ():
        old, new = patch.before, patch.after
        if isinstance(new, Item) and not old:
            acquired.append(new)
        elif isinstance(new, Item) and old and new.quantity > old.quantity:
            paid = (new.paid or 0) - (old.paid or 0)
            acquired.append(replace(new, quantity=new.quantity - old.quantity, paid=paid))
    return acquired


def _unreturnable(turn: AnyTurn, event: Event[Any]) -> str | None:
    """Why there can be no refund."""
    if not (acquired := _acquired(event)):
        return "Nothing was bought there, so there is no refund."
    for item in acquired:
        if (now := turn.draft.state.all(Item).get(item.id)) is None:
            return f"{item.name} has since been sold or removed."
        if now.quantity < item.quantity:
            return f"Only {now.quantity:,} of the {named(item)} can still be returned."
        if now.balance != item.balance:
            return f"The balance of {item.name} has changed since."
    return None


def _concerned(pending: Pending[Any, Any]) -> set[str]:
    return set(filter(None, (pending.character, *pending.waiting, *pending.consented)))


def _may_still_ask(turn: AnyTurn, seat: str, pending: Pending[Any, Any]) -> bool:
    if not turn.draft.get(Seat, seat):
        return False
    if not (subject := turn.draft.get(Character, pending.character or "")):
        return True
    claiming = (pending.command or {}).get("type") == "claim_character"
    return not subject.owners if claiming else seat in insiders(subject)


def _orphans(turn: AnyTurn, patch: Patch[Any]) -> bool:
    """Whether reversing this patch leaves something without its character, seat or shop."""
    restored = patch.before
    if restored is None and patch.kind in (Character.kind, Shop.kind):
        waiting = any(patch.id in _concerned(pending) for pending in turn.draft.all(Pending))
        return bool(waiting or turn.draft.all(Item, patch.id) or turn.draft.all(Ware, patch.id))
    if isinstance(restored, Item):
        return restored.holder != PARTY and not turn.draft.get(Character, restored.holder)
    if isinstance(restored, Night):
        return any(night.first > restored.first for night in turn.draft.all(Night))
    if isinstance(restored, SavedRoll):
        owner = restored.owner
        return not (turn.draft.get(Character, owner) or turn.draft.get(Seat, owner))
    if isinstance(restored, Pending):
        if not all(turn.draft.get(Character, character) for character in _concerned(restored)):
            return True
        return restored.seat is not None and not _may_still_ask(turn, restored.seat, restored)
    return isinstance(restored, Ware) and not turn.draft.get(Shop, restored.shop)


def _undo_game_edit(turn: AnyTurn, event: Event[Any]) -> None:
    """It reshapes every sheet and price, so nothing may have been made under the new rules."""
    if event.seq != last_played(turn.draft.state):
        raise RefusedError("cannot_undo", "Play has gone on since. Edit the game again instead.")
    for patch in event.patches or ():
        turn.draft.reverse(patch)


class Undo(Reversal, frozen=True):
    """Put back everything that an event changed, if nothing has changed it since."""

    def perform(self, turn: AnyTurn) -> None:
        event = self.claim(turn, "Undone")
        # As with a link, no undo lets dice serve again.
        patches = [p for p in event.patches or () if p.kind not in (Draw.kind, Revealed.kind)]
        if any(patch.kind == Rulebook.kind for patch in patches):
            _undo_game_edit(turn, event)
            return
        patches = [apart_from_looks(turn, patch) for patch in patches]
        for patch in patches:
            turn.draft.reverse(patch)
        if any(
            turn.draft.state.kinds[patch.kind].get(patch.id) != patch.after or _orphans(turn, patch)
            for patch in patches
        ):
            if _unreturnable(turn, event) is None:
                raise RefusedError("refund_only", "Later events depend on that. Refund it instead.")
            raise RefusedError("cannot_undo", "Later events depend on that. Undo those first.")
        for kind, limit in _LIMITS.items():
            growth = sum(bool(p.before) - bool(p.after) for p in patches if p.kind == kind)
            at_most(limit, len(turn.draft.state.kinds[kind]) + growth, f"{kind}s at a table")
        self._catch_up(turn, patches)
        for patch in patches if event.asked else ():
            # Left waiting for help, it would go through again on one tap by the helper.
            if (
                isinstance(patch.before, Pending)
                and patch.before.stage == "aid"
                and not patch.after
            ):
                turn.draft.remove(patch.before)

    @staticmethod
    def _catch_up(turn: AnyTurn, patches: list[Patch[Any]]) -> None:
        """Fit the characters to the seats and house rules that the table has now."""
        for patch in patches:
            if isinstance(character := patch.before, Character):
                seated = tuple(owner for owner in character.owners if turn.draft.get(Seat, owner))
                turn.draft.put(replace(character, owners=seated))
                turn.set_sheet(character, turn.sheet(character))
        if any(patch.kind == Campaign.kind for patch in patches):
            reword_conditions(turn)


class Refund(Reversal, frozen=True):
    """Remove what a purchase delivered, and return what it cost everyone."""

    def perform(self, turn: TableTurn) -> None:
        event = self.claim(turn, "Refunded")
        if reason := _unreturnable(turn, event):
            raise RefusedError("cannot_undo", reason)
        acquired = _acquired(event)
        for item in acquired:
            take_away(turn, item)
        for patch in event.patches or ():
            self._restore_goods(turn, patch)
            self._lift_penalties(turn, patch)
        paid = sum(item.paid or 0 for item in acquired)
        for change in event.changes or ():
            loss = change.before - change.after
            # What a list's failed lines cost may have been won back already.
            self._repay(turn, change, min(loss, paid) if event.success is False else loss)

    @staticmethod
    def _lift_penalties(turn: TableTurn, patch: Patch[Any]) -> None:
        old, new = patch.before, patch.after
        if isinstance(old, Party) and new:
            turn.system.party_refunded(turn, old, new)
        if isinstance(old, Dossier) and new and (buyer := turn.draft.get(Character, patch.id)):
            turn.set_sheet(buyer, turn.system.unburdened(turn.sheet(buyer), old.sheet, new.sheet))

    @staticmethod
    def _repay(turn: AnyTurn, change: Change, loss: int) -> None:
        if loss <= 0 or (change.character == PARTY and not change.item):
            return
        if not change.item and (payer := turn.draft.get(Character, change.character)):
            turn.set_sheet(payer, turn.system.refunded(turn.sheet(payer), change.field, loss))
        elif (funds := turn.draft.get(Item, change.item or "")) and funds.balance is not None:
            put_item(turn, replace(funds, balance=funds.balance + loss))
        else:
            lost = f"{change.name} is gone, so its {loss} could not be returned."
            turn.card.private_note(lost, change.audience)

    @staticmethod
    def _restore_goods(turn: AnyTurn, patch: Patch[Any]) -> None:
        """Restock the shop, and give back anything that the purchase used up."""
        if isinstance(patch.before, Ware):
            ware = turn.draft.get(Ware, patch.id)
            if ware and ware.stock is not None:
                sold = (patch.before.stock or 0) - getattr(patch.after, "stock", 0)
                turn.draft.put(replace(ware, stock=ware.stock + sold))
        elif isinstance(patch.before, Item) and not patch.after and not _orphans(turn, patch):
            turn.draft.put(patch.before)
