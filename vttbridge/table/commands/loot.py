"""Many items at once: the GM gives them, and the party sells them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Any, Generic

from msgspec import Struct

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.commands import Act, Command
from vttbridge.model.description import Category, Details, Weight, description_of
from vttbridge.model.entities import PARTY, Character, Item, Ware
from vttbridge.model.fields import (
    CharacterId,
    HolderId,
    Input,
    ItemId,
    Name,
    OwnCharacterId,
    PriceT,
    Quantity,
    Text,
    WareId,
)
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import (
    alike,
    check_disposable,
    check_room,
    counted,
    item_of,
    join,
    named,
    put_item,
)
from vttbridge.model.sharing import each_once, hand_in_loot, share_award
from vttbridge.model.system import TableTurn

MAX_LINES = 300
_NAMED_ON_A_CARD = 20

Sharers = Annotated[
    tuple[CharacterId, ...],
    Input("Shared among", "Leave it empty for all that have a player.", max_length=50),
]
Amount = Annotated[int, Input(ge=1, le=10**12)]


class Loot(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """One line of a list. A `ware` supplies whatever the line leaves out."""

    name: Name | None = None
    ware: WareId | None = None
    quantity: Quantity = 1
    price: Annotated[PriceT | None, Input("Price")] = None
    note: Text = ""
    category: Category = ""
    details: Details = ()
    weight: Annotated[Weight | None, Input("Weight")] = None


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_ON_A_CARD
    return ", ".join(names[:_NAMED_ON_A_CARD]) + f" and {more:,} more" * (more > 0)


def _sharers(turn: TableTurn, ids: Sequence[str]) -> list[Character]:
    """Only public characters, since everyone could count the shares."""
    chosen = [turn.actor.find(Character, one) for one in each_once(ids)]
    if any(character.visibility != "public" for character in chosen):
        raise RefusedError("bad_request", "Only characters that everyone can see may share.")
    public = [c for c in turn.draft.all(Character) if c.visibility == "public"]
    if not (sharers := chosen or [c for c in public if c.owners] or public):
        raise RefusedError("bad_request", "There is no character to share it.")
    at_most(50, len(sharers), "characters who share")
    return sharers


class GiveLoot(Command, Generic[PriceT], frozen=True):
    """Give many things at once. Any player may take what the party is given."""

    holder: HolderId
    items: Annotated[tuple[Loot[PriceT], ...], Input("Items", max_length=MAX_LINES)] = ()
    amount: Annotated[Amount | None, Input("An award with it", "The party shares it.")] = None
    reason: Annotated[Text, Input("Where it comes from")] = ""

    def perform(self, turn: TableTurn) -> None:
        holder = None if self.holder == PARTY else turn.actor.find(Character, self.holder)
        if not (self.items or self.amount):
            raise RefusedError("bad_request", "There is nothing on the list.")
        check_room(turn, self.holder, len(self.items))
        whom = holder.name if holder else "the party"
        turn.card.about(holder, f"Loot for {whom}" + f": {self.reason}" * bool(self.reason))
        held = defaultdict[str, dict[str, Item[Any, Any]]](dict)
        for item in turn.draft.all(Item, self.holder):
            held[item.name][item.id] = item
        names = []
        for line in self.items:
            item = self._item(turn, line)
            names.append(counted(item.name, item.quantity))
            stack = next(alike(turn, item, held[item.name].values()), None)
            item = join(turn, stack, item) if stack else put_item(turn, item)
            held[item.name][item.id] = item
        if self.amount:
            at_most(turn.system.max_award, self.amount, "in one award")
            share_award(turn, self.amount, [holder] if holder else _sharers(turn, ()))
            names.insert(0, turn.system.award_text(self.amount))
        turn.card.note(_listed(names))

    def _item(self, turn: TableTurn, line: Loot[Any]) -> Item[Any, Any]:
        ware = turn.draft.stored(Ware, line.ware) if line.ware else None
        if not (name := line.name or (ware and ware.name)):
            raise RefusedError("bad_request", "Each line needs a name or a ware.")
        own = {field: value for field, value in description_of(line).items() if value}
        return Item(
            turn.new_id(),
            self.holder,
            name,
            ware.price if ware and line.price is None else line.price,
            quantity=line.quantity,
            loot=self.holder == PARTY,
            **(description_of(ware) if ware else {}) | own,
        )


class SellLoot(Act, frozen=True):
    """Sell the party's things as one lot, and share out what they fetch."""

    hints = Hints("Sell and share")
    character: Annotated[OwnCharacterId, Input("Seller")]
    items: Annotated[tuple[ItemId, ...], Input("What to sell", min_length=1, max_length=MAX_LINES)]
    among: Sharers = ()
    amount: Annotated[Amount | None, Input("An award for the lot", "The GM must agree.")] = None

    def perform(self, turn: TableTurn) -> None:
        seller, system = turn.own_character(self.character), turn.system
        items = [item_of(turn, seller, one) for one in each_once(self.items, "item")]
        turn.card.about(seller, f"{seller.name} sells the party's loot")
        for item in items:
            if item.holder != PARTY or not system.is_goods(item):
                raise RefusedError("bad_request", f"{item.name} is not among the party's goods.")
            check_disposable(turn, item)
            system.check_parting(turn, item)
        sharers = _sharers(turn, self.among)
        turn.card.note(_listed([named(item) for item in items]))
        if self.amount is None:
            system.sell_lot(turn, seller, items, sharers)
            return
        at_most(system.max_award, self.amount, "in one award")
        fetches = system.award_text(self.amount)
        turn.ask_gm(f"The figure ({fetches}) is the player's own.")
        hand_in_loot(turn, items, fetches, sharers)
        share_award(turn, self.amount, sharers)
        turn.card.conclude(f"Sold for {fetches} in all")
