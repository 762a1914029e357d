"""Purchases, lawful and not, and licences."""

from typing import Annotated, ClassVar

from vttbridge.model.commands import Act
from vttbridge.model.downtime import DAY
from vttbridge.model.draft import insiders
from vttbridge.model.entities import PARTY, Character, Item
from vttbridge.model.fields import Input, OwnCharacterId, TitleName
from vttbridge.model.hints import Hints, Remedy, When
from vttbridge.model.inventory import check_room, put_item
from vttbridge.model.shopping import Order, Secret, buyer_of, deliver, helpers_of
from vttbridge.model.wealth_check import (
    Swing,
    Take,
    approve_free_goods,
    passes,
    skill_passes,
    with_cost,
)
from vttbridge.systems.stardrive.attempt import Attempt, Helper, enlist, spend_time
from vttbridge.systems.stardrive.cash import cash_of, dollars_text
from vttbridge.systems.stardrive.purse import (
    Purse,
    credit_cash_table,
    credit_restrictions,
    lot_price,
    purse_of,
    swing,
)
from vttbridge.systems.stardrive.rules import Rating, Rules
from vttbridge.systems.stardrive.sheet import Dc, Licence, Options, Play, Price


def _licensed(turn: Play, character: Character, rating: Rating) -> bool:
    """Whether the character may lawfully own goods of this rating."""
    return any(item.detail == Licence(rating) for item in turn.actor.usable_holdings(character))


def _licence_name(rating: Rating) -> str:
    return "basic licence" if rating == "licensed" else f"licence for {rating} goods"


def need_licence(turn: Play, character: Character, name: str, price: Price) -> None:
    """Refuse a lawful deal in rated goods with no licence. d20 Modern, "Restricted Objects"."""
    if price.restriction == "none":
        return
    credit_restrictions(turn, price.restriction, "licence_dc", "markup", "days")
    if not _licensed(turn, character, price.restriction):
        turn.forbid(
            "no_licence",
            f"Lawful dealers want a {_licence_name(price.restriction)} to trade {name}.",
        )


def _is_illicit(price: Price, options: Options) -> bool:
    return options.black_market and price.restriction != "none"


def terms(rules: Rules, price: Price, options: Options) -> tuple[int, int]:
    """A purchase's DC and hours. Star*Drive, "Shopping Time"; d20 Modern, "The Black Market".

    Each day saved on the black market adds 1 to the DC, and the wait is at least one day.
    """
    if not _is_illicit(price, options):
        return price.dc, rules.trip_hours if price.common else price.dc
    row = rules.rated(price.restriction)
    saved = min(options.rush_days, row.days - 1)
    return price.dc + row.markup + saved, (row.days - saved) * DAY


def _check_payer(turn: Play, order: Order[Price], purse: Purse, dc: int) -> None:
    """Our ruling: the GM approves own goods on the party's stick, and party goods at Wealth +0."""
    if purse.stick and purse.stick.holder == PARTY:
        if order.holder != PARTY:
            turn.need_approval(f"{purse.stick.name} belongs to the party, and the goods would not.")
    elif purse.bonus == 0:
        approve_free_goods(turn, order, swing(turn.rules, dc, 0))


def _finds_seller(turn: Play, buyer: Character, options: Options) -> bool:
    """d20 Modern, "The Black Market"."""
    dc = turn.rules.seller_dc if options.seller_dc is None else options.seller_dc
    label = f"Knowledge (streetwise) against DC {dc}"
    return skill_passes(turn, label, turn.sheet(buyer).streetwise, dc)


def buy(turn: Play, order: Order[Price], options: Options) -> None:
    """Star*Drive, "Using Wealth" and "Losing Wealth"."""
    buyer, price = buyer_of(turn, order), lot_price(turn, order.price, order.quantity, buying=True)
    purse = purse_of(turn, buyer, options.stick)
    dc, hours = terms(turn.rules, price, options)
    if illicit := _is_illicit(price, options):
        credit_restrictions(turn, price.restriction, "markup", "days")
        turn.card.note(f"The black market asks DC {dc}.")
        if options.seller_dc is not None:
            turn.ask_gm(f"The DC to find a seller ({options.seller_dc}) is the player's own.")
    else:
        need_licence(turn, buyer, order.name, price)
    _check_payer(turn, order, purse, dc)
    if turn.quoting:
        turn.card.note(f"DC {dc} is about {dollars_text(cash_of(turn.rules, dc))}.")
        credit_cash_table(turn, dc)
    attempt = Attempt(purse, order.name, dc, options.take, helpers_of(turn, order))
    attempt.begin(turn, hours)
    ruled = turn.ruled()
    if illicit and not _finds_seller(turn, buyer, options):
        attempt.miss(turn, "No seller found")
    elif attempt.succeeds(turn, ruled):
        paid = purse.pay(turn, dc)
        deliver(turn, order, paid)
        turn.card.conclude(with_cost("Bought", paid), success=True)


class BuyLicence(Act, frozen=True):
    """Apply for a licence to own goods of one rating."""

    hints = Hints("Apply for a licence", remedy=Remedy("no_licence", {"rating": "restriction"}))
    intention: ClassVar[tuple[str, ...]] = ("character", "rating")
    character: OwnCharacterId
    rating: Annotated[Rating, Input("For goods marked")]
    take: Take = None
    hurry: Annotated[
        bool, Input("Hurry it along", "A Knowledge (business) check cuts the wait to 1d6 hours.")
    ] = False
    helper: Helper = None
    secret: Secret = False

    def perform(self, turn: Play) -> None:
        """d20 Modern, "Purchasing a License". Asking the GM for the top two ratings is ours."""
        buyer = turn.own_character(self.character)
        name, row = _licence_name(self.rating).capitalize(), turn.rules.rated(self.rating)
        title = f"{buyer.name} applies for a {_licence_name(self.rating)}"
        turn.card.about(buyer, title, secret=self.secret)
        if _licensed(turn, buyer, self.rating):
            turn.forbid("already_held", f"{buyer.name} is already licensed for those goods.")
        credit_restrictions(turn, self.rating, "licence_dc", "days")
        check_room(turn, buyer.id)
        if self.rating in ("military", "illegal"):
            turn.need_approval(f"Few people are granted a licence for {self.rating} goods.")
        purse, sheet = purse_of(turn, buyer), turn.sheet(buyer)
        attempt = Attempt(purse, name, row.licence_dc, self.take, enlist(turn, buyer, self.helper))
        wait = row.days * DAY
        attempt.begin(turn, turn.rules.trip_hours, wait)
        if not attempt.succeeds(turn, turn.ruled()):
            return
        paid = purse.pay(turn, row.licence_dc)
        label = f"Knowledge (business) against DC {row.licence_dc}"
        hurried = self.hurry and not sheet.outfitting
        if hurried and skill_passes(turn, label, sheet.business, row.licence_dc):
            wait = Swing(dice=1).roll(turn, "Hours of waiting", audience=insiders(buyer))
        spend_time(turn, buyer, wait)
        turn.card.created = item_id = turn.new_id()
        licence = Licence(self.rating)
        put_item(turn, Item(item_id, buyer.id, name, detail=licence, paid=paid, secret=self.secret))
        turn.card.conclude(with_cost("Granted", paid), success=True)


class OnHand(Act, frozen=True):
    """See whether you happen to have something mundane with you."""

    hints = Hints("Is it on hand?", offered=When("on_hand", one_of=(True,)))
    character: OwnCharacterId
    name: Annotated[TitleName, Input("Object")]
    dc: Dc
    secret: Secret = False

    def perform(self, turn: Play) -> None:
        """d20 Modern, "On-Hand Objects"."""
        seeker = turn.own_character(self.character)
        sheet = turn.sheet(seeker)
        turn.card.about(seeker, f"{seeker.name} looks for {self.name}", secret=self.secret)
        if not turn.rules.on_hand:
            turn.forbid("not_in_rules", "This table does not use on-hand objects.", public=True)
        if self.dc > 10:
            message = "Only a mundane object of DC 10 or less can be on hand."
            turn.forbid("too_dear", message, public=True)
        if sheet.outfitting:
            turn.forbid("outfitting", "Objects turn up on hand only during an adventure.")
        check_room(turn, seeker.id)
        turn.ask_gm(f"The GM decides whether {self.name} (DC {self.dc}) could be on hand.")
        modifier = turn.card.modifier
        bonus = modifier("Wealth", sheet.wealth) + modifier("On hand", -10) + turn.ruled()
        if passes(turn, f"Wealth check against DC {self.dc}", bonus, self.dc):
            found = Order(seeker.id, seeker.id, self.name, Price(self.dc), secret=self.secret)
            deliver(turn, found, 0)
            turn.card.conclude("It is on hand", success=True)
        else:
            turn.card.conclude("Not on hand", success=False)
