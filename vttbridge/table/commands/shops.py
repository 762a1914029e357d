"""The GM's shops. What is done to them stays between GMs until a shop opens."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.context import Coverage
from vttbridge.model.description import Category, Details, Weight
from vttbridge.model.entities import Character, Shop, Ware
from vttbridge.model.fields import CharacterId, Input, Name, PriceT, ShopId, WareId
from vttbridge.model.hints import Hints
from vttbridge.model.shopping import on_sale
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.edits import EXPECTED, differences, edited
from vttbridge.table.listings import (
    Description,
    GmDetails,
    Hidden,
    Listing,
    Stock,
    compare,
    ware_of,
)
from vttbridge.table.steps import finish

Open = Annotated[bool, Input("Open to players")]
Shift = Annotated[int, Input("Price shift", "Moves every price in the shop.", ge=-20, le=20)]
RestockDays = Annotated[
    int, Input("Days between restocks", "In game time. Leave it empty for never.", ge=1, le=3600)
]
FullStock = Annotated[Stock, Input("Restock to", "With 0, it never comes back.")]
Replace = Annotated[bool, Input("Remove the shop's other wares")]


def _for_gms(turn: AnyTurn, title: str, outcome: str = "") -> None:
    turn.card.show(title, GM_ONLY)
    turn.card.conclude(outcome)


def stock(turn: AnyTurn, shop: Shop, listings: Sequence[Listing[Any]]) -> None:
    for new in listings:
        turn.draft.put(ware_of(new, turn.new_id(), shop.id))


def _counted(wares: Sequence[Any]) -> str:
    return wares[0].name if len(wares) == 1 else f"{len(wares):,} wares"


def _update(
    turn: AnyTurn,
    shop: Shop,
    wares: Sequence[Ware[Any]],
    listings: Sequence[Listing[Any]],
    coverage: Coverage | None = None,
    *,
    remove: bool,
    overwrite: bool,
) -> None:
    """Those of `wares` that are listed again keep their ids, and so their places in carts."""
    new, matches, gone = finish(
        compare(turn.system, wares, listings, coverage, overwrite=overwrite)
    )
    gone = gone if remove else []
    state, growth = turn.draft.state, len(new) - len(gone)
    at_most(limits.WARES_PER_SHOP, len(state.children.get(shop.id, ())) + growth, "wares in a shop")
    at_most(limits.WARES, len(state.all(Ware)) + growth, "wares at a table")
    changed = [match.updated for match in matches if match.updated != match.ware]
    for ware in gone:
        turn.draft.remove(ware)
    for ware in changed:
        turn.draft.put(ware)
    stock(turn, shop, new)
    done: dict[str, Sequence[Any]] = {"Added": new, "Updated": changed, "Removed": gone}
    outcome = ". ".join(f"{verb} {_counted(some)}" for verb, some in done.items() if some)
    _for_gms(turn, f"{shop.name} is stocked", outcome or "Nothing has changed")


def _with_full_stock(ware: Ware[Any]) -> Ware[Any]:
    """The first stock that a ware is given is the one that it comes back to."""
    unset = ware.full_stock is None and ware.stock
    return replace(ware, full_stock=ware.stock) if unset else ware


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
    """Open, close or rename a shop, shift its prices, or have it restock."""

    shop: ShopId
    name: Name | UnsetType = UNSET
    open: Open | UnsetType = UNSET
    shift: Shift | UnsetType = UNSET
    restock_days: Annotated[RestockDays | UnsetType | None, Input(up_front=True)] = UNSET
    restock_each_period: Annotated[bool | UnsetType, Input("Restock each period")] = UNSET

    def perform(self, turn: AnyTurn) -> None:
        old = turn.actor.find(Shop, self.shop)
        new = edited(old, self)
        turn.draft.put(new)
        if new.restock_days or new.restock_each_period:
            for ware in turn.draft.all(Ware, new.id):
                turn.draft.put(_with_full_stock(ware))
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
        wares = turn.draft.all(Ware, shop.id) if self.replace else []
        _update(turn, shop, wares, self.wares, remove=True, overwrite=True)


class ImportShop(Command, frozen=True):
    """Add or update, by name, the wares of the file that this connection last previewed."""

    shop: ShopId
    replace: Replace = False
    overwrite: Annotated[bool, Input("Take stock and hiding from the file")] = False

    def perform(self, turn: AnyTurn) -> None:
        if not (listings := turn.context.listings):
            raise RefusedError("no_file", "There is no file to import. Choose it again.")
        shop, coverage = turn.actor.find(Shop, self.shop), turn.context.coverage
        wares = turn.draft.all(Ware, shop.id)
        _update(
            turn, shop, wares, listings, coverage, remove=self.replace, overwrite=self.overwrite
        )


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
    note: Annotated[Description | UnsetType, Input(up_front=True)] = UNSET
    category: Annotated[Category | UnsetType, Input(up_front=True)] = UNSET
    details: Annotated[Details | UnsetType, Input(rare=True)] = UNSET
    weight: Annotated[Weight | UnsetType | None, Input("Weight", rare=True)] = UNSET
    gm_details: Annotated[GmDetails | UnsetType, Input(rare=True)] = UNSET
    full_stock: Annotated[FullStock | UnsetType | None, Input(rare=True)] = UNSET
    expected: Annotated[ExpectedWare[PriceT] | None, EXPECTED] = None

    def perform(self, turn: AnyTurn) -> None:
        old = turn.actor.find(Ware, self.ware)
        new = edited(old, self)
        turn.draft.put(_with_full_stock(new))
        _for_gms(turn, f"{new.name} is updated", f"Changed: {differences(old, new)}")


class RemoveWare(Command, frozen=True):
    """Take a ware out of its shop."""

    ware: WareId

    def perform(self, turn: AnyTurn) -> None:
        ware = turn.actor.find(Ware, self.ware)
        turn.draft.remove(ware)
        _for_gms(turn, f"{ware.name} is taken off sale")


class ShowWare(Command, frozen=True):
    """Show a ware on the stream, with its price and the odds of buying it."""

    hints = Hints("Show on stream")
    ware: WareId
    character: Annotated[
        CharacterId | None, Input("Show the odds for", up_front=True, blank="The whole party")
    ] = None

    def perform(self, turn: AnyTurn) -> None:
        ware, price = on_sale(turn, self.ware)
        shop = turn.draft.stored(Shop, ware.shop)
        buyer = turn.actor.find(Character, self.character) if self.character else None
        if not shop.open:
            raise RefusedError("bad_request", f"{shop.name} is closed. Open it to show its wares.")
        if ware.hidden:
            raise RefusedError("bad_request", f"{ware.name} is hidden, so it cannot be shown.")
        if buyer and buyer.visibility != "public":
            raise RefusedError("bad_request", f"{buyer.name} is hidden from the audience.")
        turn.card.about(buyer, f"On show: {ware.name}")
        turn.card.conclude(turn.system.price_text(price))
        turn.card.terms = {"ware": ware.id}
