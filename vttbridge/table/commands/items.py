"""The GM's changes to one item."""

from typing import Annotated, Any, Generic

from msgspec import UNSET, Struct, UnsetType

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Command
from vttbridge.model.description import Category, Details, Weight
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import (
    DetailT,
    HolderId,
    Input,
    ItemId,
    Name,
    PriceT,
    Quantity,
    Text,
)
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import check_room, named, put_item
from vttbridge.model.system import TableTurn
from vttbridge.table.commands.edits import EXPECTED, differences, edited

Paid = Annotated[int, Input("What it cost", ge=0, le=10**12)]
Balance = Annotated[int, Input("Balance", "For things that hold funds.", ge=0, le=1000)]
Lien = Annotated[ItemId, Input("Secures this loan", ref="item:*")]
Secret = Annotated[bool, Input("Secret", rare=True)]
Stolen = Annotated[bool, Input("Stolen")]
Borrowed = Annotated[bool, Input("Issued or borrowed")]
IsLoot = Annotated[bool, Input("Loot", "Any player may take it from the party, unasked.")]
_KIND = Input("Special kind", blank="Ordinary goods")


def _holder(turn: TableTurn, holder: str) -> Character | None:
    return None if holder == PARTY else turn.actor.find(Character, holder)


def _announce(turn: TableTurn, item: Item[Any, Any], title: str) -> None:
    """`title` has a place for the holder and then one for the item."""
    holder = _holder(turn, item.holder)
    turn.card.about(holder, title.format(holder.name if holder else "the party", named(item)))
    turn.card.restrict(turn.draft.audience_of(item))


def _store(turn: TableTurn, item: Item[Any, Any]) -> Item[Any, Any]:
    if item.lien == item.id:
        raise RefusedError("bad_request", f"{item.name} cannot secure itself.")
    if item.lien and item.lien != getattr(turn.draft.get(Item, item.id), "lien", None):
        turn.actor.find(Item, item.lien)
    return put_item(turn, item)


class GiveItem(Command, Generic[PriceT, DetailT], frozen=True):
    """Give a character or the party something, at no cost."""

    hints = Hints("Give an item")
    holder: HolderId
    name: Name
    price: Annotated[PriceT | None, Input("Price", up_front=True)] = None
    detail: Annotated[DetailT | None, _KIND, Input(up_front=True)] = None
    paid: Paid | None = None
    balance: Balance | None = None
    lien: Lien | None = None
    secret: Secret = False
    stolen: Stolen = False
    borrowed: Borrowed = False
    note: Text = ""
    quantity: Annotated[Quantity, Input(up_front=True)] = 1
    category: Category = ""
    details: Details = ()
    weight: Annotated[Weight | None, Input("Weight")] = None
    loot: IsLoot = False

    def perform(self, turn: TableTurn) -> None:
        check_room(turn, self.holder)
        turn.card.created = item_id = turn.new_id()
        given = {name: getattr(self, name) for name in self.__struct_fields__ if name != "id"}
        item = _store(turn, Item(item_id, **given))
        _announce(turn, item, "The GM gives {} {}")
        turn.card.conclude(item.summary)


class ExpectedItem(Struct, Generic[PriceT, DetailT], frozen=True):
    price: PriceT | UnsetType | None = UNSET
    detail: DetailT | UnsetType | None = UNSET
    # Awards can raise a balance past what may be typed.
    balance: Annotated[int, Input(ge=0, le=10**12)] | UnsetType | None = UNSET
    quantity: Quantity | UnsetType = UNSET


class EditItem(Command, Generic[PriceT, DetailT], frozen=True):
    """Change anything about an item."""

    hints = Hints("Edit", "item")
    item: ItemId
    holder: HolderId | UnsetType = UNSET
    name: Annotated[Name | UnsetType, Input(up_front=True)] = UNSET
    price: Annotated[PriceT | UnsetType | None, Input("Price")] = UNSET
    detail: Annotated[DetailT | UnsetType | None, _KIND] = UNSET
    paid: Paid | UnsetType | None = UNSET
    balance: Balance | UnsetType | None = UNSET
    lien: Lien | UnsetType | None = UNSET
    secret: Secret | UnsetType = UNSET
    stolen: Stolen | UnsetType = UNSET
    borrowed: Borrowed | UnsetType = UNSET
    note: Annotated[Text | UnsetType, Input(up_front=True)] = UNSET
    quantity: Annotated[Quantity | UnsetType, Input("How many", up_front=True)] = UNSET
    category: Category | UnsetType = UNSET
    details: Details | UnsetType = UNSET
    weight: Annotated[Weight | UnsetType | None, Input("Weight")] = UNSET
    loot: IsLoot | UnsetType = UNSET
    expected: Annotated[ExpectedItem[PriceT, DetailT] | None, EXPECTED] = None

    def perform(self, turn: TableTurn) -> None:
        old = turn.actor.find(Item, self.item)
        new = edited(old, self)
        if new.holder != old.holder:
            check_room(turn, new.holder)
        _announce(turn, _store(turn, new), "The GM edits {}'s {}")
        turn.card.conclude(f"Changed: {differences(old, new)}")


class RemoveItem(Command, frozen=True):
    """Take an item away, with nothing in return."""

    hints = Hints("Remove", "item", danger=True)
    item: ItemId

    def perform(self, turn: TableTurn) -> None:
        item = turn.actor.find(Item, self.item)
        _announce(turn, item, "The GM removes {}'s {}")
        turn.draft.remove(item)
