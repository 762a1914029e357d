"""Buying, up to the point where the system's own rules take over."""

from functools import partial
from typing import Annotated, Any, ClassVar, Generic

import msgspec
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act
from vttbridge.model.entities import Character, Ware
from vttbridge.model.fields import (
    CharacterId,
    Input,
    OptionsT,
    OwnCharacterId,
    PriceT,
    Text,
    WareId,
)
from vttbridge.model.hints import Hints
from vttbridge.model.shopping import (
    Goods,
    Order,
    PriceWantedError,
    Secret,
    Shopping,
    buyer_of,
    guard_stock,
    on_sale,
    place_order,
)
from vttbridge.model.stages import Stage
from vttbridge.model.system import TableTurn

PriceTexts = Annotated[
    tuple[Annotated[str, Input(max_length=200)], ...],
    Input("Only at these prices", "Each ware's price text, in order.", max_length=50, hidden=True),
]

_NOT_TERMS = ("type", "id", "character", "quoted", "message", "haggle")


def _keep_terms(turn: TableTurn, command: Act) -> None:
    """Keep what the event does not say of a public roll's command, to quote it again if asked."""
    ruling = turn.approvals.granted.ruling
    if turn.quoting or ruling.faces or not turn.dice.drawn or turn.card.audience is not None:
        return
    if ruling.modifiers or ruling.waive:
        command = replace(command, ruling=ruling)
    turn.card.terms = terms = msgspec.json.decode(msgspec.json.encode(command))
    for field in _NOT_TERMS:
        terms.pop(field, None)


class Buy(Shopping[PriceT], Generic[PriceT, OptionsT], frozen=True):
    """Buy from a shop or take an offer. A player's `item` goes to the GM for a price."""

    hints = Hints(place="purchase")
    may_name_price: ClassVar[bool] = False
    options: Annotated[OptionsT | None, Input("Options")] = None
    helpers: Annotated[tuple[CharacterId, ...], Input("Helpers", max_length=4, up_front=True)] = ()
    message: Annotated[Text, Input("Say something", "It goes on the card.", rare=True)] = ""
    haggle: Annotated[bool, Input("Wait for the GM's offer", hidden=True)] = False

    def perform(self, turn: TableTurn) -> None:
        order = place_order(turn, self)
        if self.haggle and not turn.actor.is_gm:
            self._haggle(turn, order)
        turn.card.say(self.message)
        if self.helpers:
            self._enlist(turn)
            order = replace(order, helpers=self.helpers)
        # If this must wait, it goes ahead only at the price that the buyer saw.
        turn.approvals.fix_price(order.price)
        turn.system.buy(turn, order, self.options or turn.system.options())
        _keep_terms(turn, self)

    def _haggle(self, turn: TableTurn, order: Order[Any]) -> None:
        """It comes before the game's own rules, since a better price may satisfy them."""
        if not self.ware:
            raise RefusedError("bad_request", "You can haggle only over a shop's ware.")
        turn.ask_gm("The GM answers a haggle.")
        if not turn.quoting:
            raise PriceWantedError(buyer_of(turn, order), Goods(order.name, order.price), self.ware)

    def _enlist(self, turn: TableTurn) -> None:
        most = turn.system.max_helpers
        if len(self.helpers) > most:
            allowed = f"At most {most} can help" if most else "Nobody can help"
            raise RefusedError("too_many_helpers", f"{allowed} with a purchase in this game.")
        if len({self.character, *self.helpers}) <= len(self.helpers):
            raise RefusedError("bad_request", "Each helper must be someone else, named once.")
        for helper in self.helpers:
            turn.need_consent(turn.actor.find(Character, helper))


class BuyList(Act, Generic[OptionsT], frozen=True):
    """Buy a shopping list, with one check for each ware."""

    hints = Hints("Buy these", "cart")
    intention: ClassVar[tuple[str, ...]] = ("character", "wares")
    character: OwnCharacterId
    wares: Annotated[tuple[WareId, ...], Input("Shopping list", min_length=1, max_length=50)]
    options: Annotated[OptionsT | None, Input("Options")] = None
    quoted: PriceTexts | None = None
    secret: Secret = False

    def perform(self, turn: TableTurn) -> None:
        buyer = turn.own_character(self.character)
        lines = [on_sale(turn, ware) for ware in self.wares]
        prices = tuple(turn.system.price_text(price) for _, price in lines)
        if self.quoted not in (None, prices):
            raise RefusedError("price_changed", "A price on the list has changed.")
        if self.ruling and self.ruling.faces:
            raise RefusedError("bad_ruling", "Enter dice for one purchase at a time.")
        turn.approvals.fix_price(prices)
        for ware, _ in lines:
            guard_stock(turn, ware)
        rank = turn.system.shopping_order(turn, buyer, self.options or turn.system.options())
        lines.sort(key=lambda line: rank(line[1]))
        turn.card.about(buyer, title := f"{buyer.name} goes shopping", secret=self.secret)
        turn.ruled()
        stages = [Stage(buyer, partial(self._buy_line, ware), ware) for ware, _ in lines]
        try:
            bought = turn.play_stages(stages)
        finally:
            # Each line names the card after itself, and a held list needs its own name too.
            turn.card.title = turn.card.success_title = title
        turn.card.price, turn.card.created = prices, None
        turn.card.tally("")
        turn.card.conclude(f"Bought {bought} of {len(lines)}", success=bought == len(lines))
        # The odds of a line that was skipped could tell why, and that is for the buyer alone.
        if not turn.card.skipped:
            _keep_terms(turn, self)

    def _buy_line(self, ware: Ware[Any], turn: TableTurn, _: None) -> None:
        """A line that is refused is skipped, so that one does not hold up the rest."""
        name = ware.name
        card = turn.card
        writes, hours, orders = dict(turn.draft.writes), card.hours, len(card.orders)
        modifiers, rolls, notes = len(card.modifiers), len(card.rolls), len(card.notes)
        line: Shopping[Any] = Shopping(
            id=self.id, character=self.character, ware=ware.id, secret=self.secret
        )
        try:
            order = place_order(turn, line)
            turn.system.buy(turn, order, self.options or turn.system.options())
        except RefusedError as refused:
            card.success, card.skipped = False, refused
            turn.draft.rewind(writes)
            card.hours = hours
            del card.modifiers[modifiers:], card.notes[notes:]
            if turn.quoting:
                return
            price = on_sale(turn, ware.id)[1]
            card.orders[orders:] = [Order(self.character, self.character, name, price)]
            card.private_note(f"{name}: Skipped", None)
            # A refusal is for the buyer alone: it may reveal a secret purchase.
            card.note(refused.refusal.message, private=True)
            return
        if turn.quoting:
            # A quote has a line of its own for each ware.
            del card.modifiers[modifiers:]
            return
        for modifier in card.modifiers[modifiers:]:
            modifier.name = f"{name}: {modifier.name}"
        for roll in card.rolls[rolls:]:
            roll.label = f"{name}: {roll.label}"
            if roll.public:
                roll.public.label = f"{name}: {roll.public.label}"
        card.private_note(f"{name}: {card.public_outcome or card.outcome}", None)
        if card.public_outcome:
            card.note(f"{name}, in full: {card.outcome}", private=True)
