"""Choosing goods and taking delivery, for any command that acquires something."""

from typing import Annotated, Any, ClassVar, Generic

from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.approvals import HeldError
from vttbridge.model.audience import GM_ONLY
from vttbridge.model.commands import Act
from vttbridge.model.description import description_of
from vttbridge.model.economy import AnyEconomy
from vttbridge.model.entities import PARTY, Character, Item, Pending, Shop, Ware
from vttbridge.model.fields import (
    MAX_QUANTITY,
    Input,
    Name,
    OwnCharacterId,
    PendingId,
    PriceT,
    Quantity,
    WareId,
)
from vttbridge.model.inventory import check_room, counted, join, put_item, stack_for
from vttbridge.model.turn import AnyTurn

Secret = Annotated[
    bool, Input("Keep it secret", "Others see only the new score.", purpose="secrecy")
]
ForParty = Annotated[bool, Input("For the party", rare=True, purpose="party")]


class Goods(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """Something that is in no shop. A player's price is only a suggestion to the GM."""

    name: Name
    price: Annotated[PriceT | None, Input("Price")] = None


class Shopping(Act, Generic[PriceT], frozen=True, kw_only=True):
    """A command for one of `ware`, `offer` or `item`.

    A player's `item` goes to the GM for a price and comes back as an offer. With
    `may_name_price`, one that has a price waits for the GM's approval instead.
    """

    may_name_price: ClassVar[bool] = True
    intention: ClassVar[tuple[str, ...]] = ("character", "ware", "offer", "item")
    character: OwnCharacterId
    ware: WareId | None = None
    offer: Annotated[PendingId | None, Input("The GM's offer")] = None
    item: Annotated[Goods[PriceT] | None, Input("Something else", purpose="goods")] = None
    quantity: Annotated[Quantity | None, Input("How many", up_front=True, start=1)] = None
    quoted: Annotated[PriceT | None, Input("Only at this price", hidden=True)] = None
    secret: Secret = False
    party: ForParty = False


class Order(Struct, Generic[PriceT], frozen=True, omit_defaults=True):
    """Goods at a price that the GM has set or accepted, and who is to get them.

    `normal_price` is given if their shop has shifted the price. It is what the item will be worth.
    Each is the price of one. Goods that were `counted_out` join even a single one of their like.
    """

    buyer: str
    holder: str
    name: str
    price: PriceT
    ware: str | None = None
    secret: bool = False
    helpers: tuple[str, ...] = ()
    normal_price: PriceT | None = None
    quantity: int = 1
    counted_out: bool = False

    @property
    def goods(self) -> str:
        return counted(self.name, self.quantity)


class PriceWantedError(HeldError):
    """A player's goods must go to the GM for a price. With a `ware`, it is a haggle."""

    def __init__(self, buyer: Character, goods: Goods[Any], ware: str | None = None) -> None:
        super().__init__()
        self.buyer, self.goods, self.ware = buyer, goods, ware


def price_in(system: AnyEconomy, shop: Shop, ware: Ware[Any]) -> Any:
    return system.shifted(ware.price, shop.shift) if shop.shift else ware.price


def on_sale(turn: AnyTurn, ware_id: str) -> tuple[Ware[Any], Any]:
    """A ware that the asker can see, and its price in its shop."""
    ware = turn.draft.get(Ware, ware_id)
    shop = turn.draft.get(Shop, ware.shop) if ware else None
    if not ware or not shop or not (turn.actor.is_gm or (shop.open and not ware.hidden)):
        raise not_found("ware")
    return ware, price_in(turn.system, shop, ware)


def _as_requested(turn: AnyTurn, command: Shopping[PriceT]) -> Shopping[PriceT]:
    """An offer is for as many as were asked for, and keeps a request's secrecy or holder."""
    offer = turn.draft.get(Pending, command.offer) if command.offer else None
    if not (offer and offer.command and turn.actor.sees(offer)):
        return command
    asked = offer.command
    if command.quantity not in (None, quantity := asked.get("quantity") or 1):
        raise RefusedError("bad_request", f"The offer is for {quantity:,}, and no other number.")
    command = replace(command, quantity=command.quantity or asked.get("quantity"))
    if command.secret or command.party:
        return command
    return replace(command, secret=asked.get("secret", False), party=asked.get("party", False))


def _goods(turn: AnyTurn, buyer: Character, command: Shopping[Any]) -> tuple[str, Any, str | None]:
    """Their name, their price and their ware."""
    if (command.ware, command.offer, command.item).count(None) != 2:
        raise RefusedError("bad_request", "Name one of a shop's ware, an offer or an item.")
    if command.ware:
        ware, price = on_sale(turn, command.ware)
        return ware.name, price, ware.id
    if command.item:
        priced = command.item.price is not None
        if not (turn.actor.is_gm or turn.quoting or (priced and command.may_name_price)):
            raise PriceWantedError(buyer, command.item)
        if not priced:
            raise RefusedError("bad_request", f"{command.item.name} needs a price.")
        price_text = turn.system.price_text(command.item.price)
        turn.ask_gm(f"The price ({price_text}) is the player's own.")
        return command.item.name, command.item.price, None
    offer = turn.actor.find(Pending, command.offer or "")
    if offer.stage != "offer" or offer.character != command.character:
        raise not_found("offer")
    turn.draft.remove(offer)
    turn.approvals.add_haggled(offer.modifier)
    return offer.goods, offer.price, offer.ware


def place_order(turn: AnyTurn, command: Shopping[PriceT], verb: str = "") -> Order[PriceT]:
    """Find the goods and their price. The card says "NAME `verb` GOODS", or that NAME buys."""
    buyer = turn.own_character(command.character)
    if command.secret and command.party:
        raise RefusedError("bad_request", "What the party owns cannot be secret from it.")
    command = _as_requested(turn, command)
    if (quantity := command.quantity or 1) > 1 and not turn.system.buys_several:
        message = "This game makes one check for each thing. Add it to the cart once for each."
        raise RefusedError("bad_request", message)
    name, price, ware_id = _goods(turn, buyer, command)
    if command.quoted is not None and command.quoted != price:
        now = turn.system.price_text(price)
        raise RefusedError("price_changed", f"The price of {name} has changed to {now}.")
    goods = counted(name, quantity)
    turn.card.about(buyer, f"{buyer.name} {verb or 'tries to buy'} {goods}", secret=command.secret)
    turn.card.success_title = "" if verb else f"{buyer.name} buys {goods}"
    turn.card.price = price
    ware = on_sale(turn, ware_id)[0] if ware_id else None
    order = Order(
        buyer.id,
        PARTY if command.party else buyer.id,
        name,
        price,
        ware_id,
        command.secret,
        normal_price=ware.price if ware and ware.price != price else None,
        quantity=quantity,
        counted_out=command.quantity is not None,
    )
    if ware:
        guard_stock(turn, ware)
    check_room(turn, order.holder)
    if ware:
        _check_stock(turn, order, ware.stock)
    turn.card.orders.append(order)
    return order


def guard_stock(turn: AnyTurn, ware: Ware[Any]) -> None:
    """Everyone sees stock, so a secret purchase leaves it alone, and only the GM can allow that."""
    if ware.stock is not None:
        turn.approvals.ask_gm_if_secret(
            f"{ware.name} is in limited supply, and this purchase is secret."
        )


def check_deliverable(turn: AnyTurn, order: Order[Any]) -> None:
    """Call this before delivering an order that has waited in a choice."""
    check_room(turn, order.holder)
    if order.ware:
        _check_stock(turn, order, on_sale(turn, order.ware)[0].stock)


def _check_stock(turn: AnyTurn, order: Order[Any], stock: int | None) -> None:
    if stock is not None and stock < order.quantity:
        left = f"The shop has only {counted(order.name, stock) if stock > 1 else 'one'} left."
        turn.forbid("sold_out", left if stock else f"{order.name} is sold out.", public=True)


def buyer_of(turn: AnyTurn, order: Order[Any]) -> Character:
    return turn.draft.stored(Character, order.buyer)


def helpers_of(turn: AnyTurn, order: Order[Any]) -> list[Character]:
    return [turn.draft.stored(Character, helper) for helper in order.helpers]


def deliver(turn: AnyTurn, order: Order[Any], paid: int, **fields: Any) -> Item[Any, Any]:
    """Take the goods out of stock and hand them over. `fields` are more of the item's own."""
    ware = turn.draft.get(Ware, order.ware) if order.ware else None
    if ware and ware.stock and turn.card.audience is None:
        turn.draft.put(replace(ware, stock=max(0, ware.stock - order.quantity)))
    elif ware and ware.stock:
        text = f"The stock of {ware.name} is left as it is, since everyone can see it."
        turn.card.private_note(text, GM_ONLY)
    turn.card.orders = turn.card.orders or [order]
    price = order.price if order.normal_price is None else order.normal_price
    item: Item[Any, Any] = Item(
        turn.new_id(),
        order.holder,
        order.name,
        price,
        paid=paid,
        secret=order.secret,
        quantity=min(order.quantity, MAX_QUANTITY),
        **(description_of(ware) if ware else {}) | fields,
    )
    stack = stack_for(turn, item, counted_out=order.counted_out)
    item = join(turn, stack, item) if stack else put_item(turn, item)
    turn.card.created = item.id
    return item
