"""What players do with their own things, and with the party's."""

from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import covers
from vttbridge.model.commands import Act, Command
from vttbridge.model.draft import insiders, onlookers
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import HolderId, Input, ItemId, OwnCharacterId, Quantity, Role, Text
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import (
    SomeOrAll,
    alike,
    check_disposable,
    check_room,
    item_of,
    join,
    named,
    part_of,
    put_item,
    stack_for,
    take_away,
)
from vttbridge.model.system import TableTurn


class TransferItem(Act, frozen=True):
    """Hand an item to another character or to the party, or take one of the party's."""

    hints = Hints("Hand over", "item")
    character: OwnCharacterId
    item: ItemId
    to: Annotated[HolderId, Input("To")]
    quantity: SomeOrAll = None

    def perform(self, turn: TableTurn) -> None:
        giver = turn.own_character(self.character)
        part = part_of(item_of(turn, giver, self.item), self.quantity)
        receiver = None if self.to == PARTY else turn.actor.find(Character, self.to)
        if part.holder == self.to:
            raise RefusedError("bad_request", f"{part.name} is there already.")
        goods, to = named(part), receiver.name if receiver else "the party"
        deed = f"takes {goods}" if self.to == giver.id else f"hands {goods} to {to}"
        turn.card.about(giver, f"{giver.name} {deed}")
        if receiver:
            turn.card.restrict(turn.draft.audience_of(receiver))
        check_room(turn, self.to)
        check_disposable(turn, part)
        turn.system.check_parting(turn, part)
        turn.system.transferred(turn, part, receiver)
        if not part.loot:
            turn.need_approval("An item changes hands.")
        self._move(turn, part)
        if receiver and not turn.approvals.must_wait():
            if not covers(onlookers(giver), insiders(receiver)):
                turn.card.about(receiver, f"{to} is handed {goods}")
            turn.card.share_with(receiver)

    def _move(self, turn: TableTurn, part: Item[Any, Any]) -> None:
        moved = replace(part, holder=self.to, secret=part.secret and self.to != PARTY, loot=False)
        take_away(turn, part)
        if stack := stack_for(turn, moved, counted_out=self.quantity is not None):
            moved = join(turn, stack, moved)
        elif turn.draft.get(Item, part.id):
            moved = put_item(turn, replace(moved, id=turn.new_id()))
        else:
            put_item(turn, moved)
        turn.card.created = None if moved.id == part.id else moved.id


def _give_up(
    turn: TableTurn, character_id: str, item_id: str, quantity: int | None, verb: str
) -> None:
    owner = turn.own_character(character_id)
    item = item_of(turn, owner, item_id)
    part = part_of(item, quantity)
    turn.card.about(owner, f"{owner.name} {verb} {named(part)}")
    if not turn.system.is_goods(item):
        raise RefusedError("bad_request", f"Only the GM can remove {item.name}.")
    check_disposable(turn, part)
    turn.system.check_parting(turn, part)
    take_away(turn, part)
    left = item.quantity - part.quantity
    turn.card.conclude(f"{left:,} left" if left else "None left")


class UseItem(Act, frozen=True):
    """Use something up, such as a torch or an arrow."""

    hints = Hints("Use up", "item")
    character: OwnCharacterId
    item: ItemId
    quantity: Annotated[Quantity, Input(up_front=True)] = 1

    def perform(self, turn: TableTurn) -> None:
        _give_up(turn, self.character, self.item, self.quantity, "uses")


class DropItem(Act, frozen=True):
    """Leave something behind for good."""

    hints = Hints("Drop", "item", danger=True)
    character: OwnCharacterId
    item: ItemId
    quantity: SomeOrAll = None

    def perform(self, turn: TableTurn) -> None:
        _give_up(turn, self.character, self.item, self.quantity, "drops")


def _tidy(turn: TableTurn, character_id: str, item_id: str, verb: str) -> Item[Any, Any]:
    """Everyone who sees the item sees it change, but their log has no card for so little."""
    owner = turn.own_character(character_id)
    item = item_of(turn, owner, item_id)
    turn.card.about(owner, f"{owner.name} {verb} {item.name}", secret=True)
    return item


class SplitItem(Act, frozen=True):
    """Make two stacks of one."""

    hints = Hints("Split", "item", hidden=("ruling",))
    character: OwnCharacterId
    item: ItemId
    quantity: Annotated[Quantity, Input("How many to set apart", start=1)]

    def perform(self, turn: TableTurn) -> None:
        item = _tidy(turn, self.character, self.item, "splits")
        part = part_of(item, self.quantity)
        if part is item:
            raise RefusedError("bad_request", "That would leave none in the stack.")
        check_room(turn, item.holder)
        turn.system.check_parting(turn, part)
        take_away(turn, part)
        turn.card.created = put_item(turn, replace(part, id=turn.new_id())).id
        turn.card.conclude(f"{item.quantity - part.quantity:,} and {part.quantity:,}")


class StackItem(Act, frozen=True):
    """Make one stack of this and all that are just like it."""

    hints = Hints("Stack", "item", hidden=("ruling",))
    character: OwnCharacterId
    item: ItemId

    def perform(self, turn: TableTurn) -> None:
        stack = item = _tidy(turn, self.character, self.item, "stacks")
        for other in turn.draft.items_named(item.holder, item.name):
            if any(alike(turn, stack, [other])):
                turn.system.check_parting(turn, other)
                turn.draft.remove(other)
                stack = join(turn, stack, other)
        if stack is item:
            message = f"No other {item.name} is just like it, with the same price and notes."
            raise RefusedError("bad_request", message)
        turn.system.check_parting(turn, item)
        turn.card.conclude(f"{stack.quantity:,} in all")


class AnnotateItem(Command, frozen=True):
    """Write a note of your own on an item. Whoever can see the item can read it."""

    hints = Hints("Write a note", "item")
    role: ClassVar[Role] = "player"
    character: OwnCharacterId
    item: ItemId
    memo: Text

    def perform(self, turn: TableTurn) -> None:
        item = _tidy(turn, self.character, self.item, "writes a note on")
        turn.draft.put(replace(item, memo=self.memo.strip()))
        turn.card.conclude(self.memo.strip() or "The note is gone")
