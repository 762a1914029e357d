"""The odds that anyone may be told: of a purchase that was made, or of a ware on show."""

from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from vttbridge.model.answers import Chance, Forecast, Quote, RefusedError
from vttbridge.model.approvals import Granted
from vttbridge.model.commands import Ruling, Tagged
from vttbridge.model.context import Context, SecretOddsError, TooManyWaysError
from vttbridge.model.description import Fact
from vttbridge.model.draft import onlookers
from vttbridge.model.entities import ONLY, Character, Clock, Pending, Seat, Shop, Ware
from vttbridge.model.events import Event
from vttbridge.model.shopping import price_in
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem, TableTurn
from vttbridge.table.commands.purchases import Buy, BuyList
from vttbridge.table.playing import command_types
from vttbridge.table.quote import quote_turns
from vttbridge.table.steps import Steps
from vttbridge.table.views import ONLOOKER

MAX_BUYERS = 8
_GM = Seat("", "", "gm")


class ShownWare(Struct, frozen=True, omit_defaults=True):
    name: str
    shop: str
    price_text: str
    note: str = ""
    details: tuple[Fact, ...] = ()
    stock: int | None = None


class Buyer(Struct, frozen=True):
    character: str
    name: str
    chance: Chance


class PublicOdds(Tagged, frozen=True):
    """A purchase's chance of `success` and that of a list's `lines`, or a `ware` and its `buyers`.

    Whatever would depend on a secret is left out.
    """

    success: Chance | None = None
    lines: tuple[Forecast, ...] = ()
    ware: ShownWare | None = None
    buyers: tuple[Buyer, ...] = ()


def _is_public(character: str, state: State) -> bool:
    return onlookers(state.all(Character).get(character)) is None


def _quote(
    system: AnySystem, state: State, seat: Seat, command: Any, context: Context, granted: Granted
) -> Steps[Quote | None]:
    context = replace(context, for_onlookers=True)
    turns = partial(TableTurn, system, state, seat, command, context, granted=granted)
    try:
        return (yield from quote_turns(turns, ONLOOKER))
    except (RefusedError, SecretOddsError, TooManyWaysError):
        return None


def _asker(event: Event[Any], before: State) -> Seat:
    """The seat of an event that waited is the one that answered."""
    requests = (p for p in before.all(Pending).values() if p.command and event.asked)
    seats = (p.seat for p in requests if p.command and p.command["id"] == event.asked)
    return before.all(Seat)[next(seats, event.seat) or ""]


def purchase_odds(
    system: AnySystem, before: State, event: Event[Any], context: Context
) -> Steps[PublicOdds]:
    """Quote the event's command again, at the table as it was `before`."""
    if not event.terms:
        return PublicOdds()
    fields = {**event.terms, "id": "only-a-quotation", "character": event.character}
    command = msgspec.convert(fields, system.bind(command_types(system)[event.type]))
    seat = _asker(event, before)
    if isinstance(command, BuyList):
        # Its later lines may run out of shopping hours, which are private.
        if before.all(Clock)[ONLY].downtime is not None and seat.role != "gm":
            return PublicOdds()
    else:
        # As on the card. To give no odds would show that there is a hidden helper.
        helpers = tuple(helper for helper in command.helpers if _is_public(helper, before))
        command = replace(command, helpers=helpers)
    granted = Granted(before.all(Seat)[event.seat or ""].role == "gm", command.ruling or Ruling())
    odds = yield from _quote(system, before, seat, command, context, granted)
    if odds is None or odds.diceless:
        return PublicOdds()
    return PublicOdds(odds.success, tuple(Forecast(line.name, line.success) for line in odds.lines))


def _on_sale(ware_id: str, state: State) -> bool:
    ware = state.all(Ware).get(ware_id)
    return bool(ware and not ware.hidden and state.all(Shop)[ware.shop].open)


def ware_odds(
    system: AnySystem, before: State, today: State, event: Event[Any], context: Context
) -> Steps[PublicOdds]:
    """The ware of a `show_ware` as it was then, less whatever has been hidden by `today`."""
    if not (event.terms and _on_sale(event.terms["ware"], today)):
        return PublicOdds()
    ware = before.all(Ware)[event.terms["ware"]]
    shop = before.all(Shop)[ware.shop]
    price = system.price_text(price_in(system, shop, ware))
    public = [
        character
        for character in before.all(Character).values()
        if _is_public(character.id, before) and _is_public(character.id, today)
        if event.character in (None, character.id)
    ]
    # A bar or a missing licence may be a secret, so every rule is waived. The note of a waiver
    # reaches onlookers only if the rule is public, and then it does stop the purchase.
    buyers, granted = [], Granted(by_gm=True, ruling=Ruling(waive=True))
    for character in ([c for c in public if c.owners] or public)[:MAX_BUYERS]:
        buy: Buy[Any, Any] = Buy(id="", character=character.id, ware=ware.id)
        odds = yield from _quote(system, before, _GM, buy, context, granted)
        if odds and odds.success:
            barred = any(note.mark == "ruling" for note in odds.notes)
            chance = Chance("0", 0.0) if barred else odds.success
            buyers.append(Buyer(character.id, character.name, chance))
    shown = ShownWare(ware.name, shop.id, price, ware.note, ware.details, ware.stock)
    return PublicOdds(ware=shown, buyers=tuple(buyers))
