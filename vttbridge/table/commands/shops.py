"""The GM's shops. What is done to them stays between GMs until a shop opens."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.description import Category, Details, Weight
from vttbridge.model.entities import Shop, Ware
from vttbridge.model.fields import Input, Name, PriceT, ShopId, Text, WareId
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.edits import EXPECTED, differences, edited

Open = Annotated[bool, Input("Open to players")]
Shift = Annotated[int, Input("Price shift", "Moves every price in the shop.", ge=-20, le=20)]
Stock = Annotated[int, Input("Stock", "Leave it empty for no limit.", ge=0, le=1_000_000)]
Hidden = Annotated[bool, Input("Hidden from players")]

Replace = Annotated[bool, Input("Remove what the shop has now")]


class Listing(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """A ware that is not in a shop yet."""

    name: Name
    price: Annotated[PriceT, Input("Price")]
    stock: Stock | None = None
    hidden: Hidden = False
    note: Annotated[Text, Input("Description")] = ""
    category: Category = ""
    details: Annotated[Details, Input(rare=True)] = ()
    weight: Annotated[Weight | None, Input("Weight", rare=True)] = None
    gm_details: Annotated[Details, Input("Details for the GM only", rare=True)] = ()


def _for_gms(turn: AnyTurn, title: str, outcome: str = "") -> None:
    turn.card.show(title, GM_ONLY)
    turn.card.conclude(outcome)


def stock(turn: AnyTurn, shop: Shop, listings: Sequence[Listing[Any]]) -> None:
    for new in listings:
        turn.draft.put(Ware(turn.new_id(), shop.id, **asdict(new)))


class AddShop(Command, frozen=True):
    """Add an empty shop."""

    name: Name
    open: Open = True

    def perform(self, turn: AnyTurn) -> None:
        at_most(limits.SHOPS, len(turn.draft.state.all(Shop)) + 1, "shops at a table")
        shop = Shop(turn.new_id(), self.name, self.open)
        turn.draft.put(shop)
        turn.card.show(f"A new shop: {shop.name}", turn.draft.audience_of(shop))
        turn.card.created = shop.id


class EditShop(Command, frozen=True):
    """Open, close or rename a shop, or shift its prices."""

    shop: ShopId
    name: Name | UnsetType = UNSET
    open: Open | UnsetType = UNSET
    shift: Shift | UnsetType = UNSET

    def perform(self, turn: AnyTurn) -> None:
        old = turn.actor.find(Shop, self.shop)
        new = edited(old, self)
        turn.draft.put(new)
        if new.open == old.open:
            _for_gms(turn, f"{new.name} is updated", f"Changed: {differences(old, new)}")
        else:
            turn.card.show(f"{new.name} opens" if new.open else f"{old.name} closes", EVERYONE)


class RemoveShop(Command, frozen=True):
    """Remove a shop and its wares."""

    shop: ShopId

    def perform(self, turn: AnyTurn) -> None:
        shop = turn.actor.find(Shop, self.shop)
        for entity in (*turn.draft.all(Ware, shop.id), shop):
            turn.draft.remove(entity)
        _for_gms(turn, f"{shop.name} is removed")


class StockShop(Command, Generic[PriceT], frozen=True):
    """Add wares to a shop, all or none."""

    shop: ShopId
    wares: Annotated[
        tuple[Listing[PriceT], ...], Input("Wares", min_length=1, max_length=limits.WARES_PER_SHOP)
    ]
    replace: Replace = False

    def perform(self, turn: AnyTurn) -> None:
        shop = turn.actor.find(Shop, self.shop)
        held = len(turn.draft.state.children.get(shop.id, ()))
        growth = len(self.wares) - (held if self.replace else 0)
        at_most(limits.WARES_PER_SHOP, held + growth, "wares in a shop")
        at_most(limits.WARES, len(turn.draft.state.all(Ware)) + growth, "wares at a table")
        for ware in turn.draft.all(Ware, shop.id) if self.replace else ():
            turn.draft.remove(ware)
        stock(turn, shop, self.wares)
        added = self.wares[0].name if len(self.wares) == 1 else f"{len(self.wares):,} wares"
        _for_gms(turn, f"{shop.name} is stocked", f"Added {added}")


class ImportShop(Command, frozen=True):
    """Add the wares of the file that this connection last previewed."""

    shop: ShopId
    replace: Replace = False

    def perform(self, turn: AnyTurn) -> None:
        if not turn.context.listings:
            raise RefusedError("no_file", "There is no file to import. Choose it again.")
        StockShop(self.shop, tuple(turn.context.listings), self.replace, id=self.id).perform(turn)


class ExpectedWare(Struct, Generic[PriceT], frozen=True):
    price: PriceT | UnsetType = UNSET
    stock: Stock | UnsetType | None = UNSET


class EditWare(Command, Generic[PriceT], frozen=True):
    """Change one of a shop's wares."""

    ware: WareId
    name: Annotated[Name | UnsetType, Input(up_front=True)] = UNSET
    price: Annotated[PriceT | UnsetType, Input("Price")] = UNSET
    stock: Annotated[Stock | UnsetType | None, Input(up_front=True)] = UNSET
    hidden: Hidden | UnsetType = UNSET
    note: Annotated[Text | UnsetType, Input(up_front=True)] = UNSET
    expected: Annotated[ExpectedWare[PriceT] | None, EXPECTED] = None

    def perform(self, turn: AnyTurn) -> None:
        old = turn.actor.find(Ware, self.ware)
        new = edited(old, self)
        turn.draft.put(new)
        _for_gms(turn, f"{new.name} is updated", f"Changed: {differences(old, new)}")


class RemoveWare(Command, frozen=True):
    """Take a ware out of its shop."""

    ware: WareId

    def perform(self, turn: AnyTurn) -> None:
        ware = turn.actor.find(Ware, self.ware)
        turn.draft.remove(ware)
        _for_gms(turn, f"{ware.name} is taken off sale")
