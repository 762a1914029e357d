"""The Acquisition test. The Virgin Expanse, "Acquisition Rules"."""

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.entities import Character, Item
from vttbridge.model.inventory import check_disposable, item_of
from vttbridge.model.shopping import Order, buyer_of, deliver
from vttbridge.systems.virgin_expanse import prices
from vttbridge.systems.virgin_expanse.dice import commerce_roll, credit_dice, wealth_test
from vttbridge.systems.virgin_expanse.setbacks import bring_mishap, offer_rescue
from vttbridge.systems.virgin_expanse.structs import (
    Asset,
    Deal,
    ExpanseTurn,
    Hulk,
    MissedDeal,
    Options,
    Price,
)


def _check_open(turn: ExpanseTurn, buyer: Character) -> None:
    if any(isinstance(pending.choice, MissedDeal) for pending in turn.choices(buyer)):
        turn.forbid("choice_pending", f"{buyer.name} must first settle the failed Acquisition.")
    elif turn.sheet(buyer).stopped:
        turn.forbid(
            "purchasing_ended",
            f"{buyer.name} failed a Wealth test, and can acquire nothing until the GM says.",
        )


def _deal(turn: ExpanseTurn, buyer: Character, order: Order[Price], hulk_id: str | None) -> Deal:
    """The order, with what a hull costs in Wealth. The Virgin Expanse, "Acquiring Entire Ships"."""
    sp, secret = order.price.hull_sp, order.secret
    if hulk_id:
        hulk = item_of(turn, buyer, hulk_id)
        if not sp or not isinstance(hulk.detail, Hulk):
            raise RefusedError("bad_request", "Only a hulk can be rebuilt, and only into a hull.")
        if hulk.detail.sp != sp:
            message = f"{hulk.name} is a hulk of {hulk.detail.sp} SP, not {sp}."
            turn.forbid("wrong_hulk", message, public=True)
        check_disposable(turn, hulk)
        secret = secret or hulk.secret
    loss = prices.hull_terms(sp, rebuilt=bool(hulk_id))[1] if sp else 0
    return Deal(order, loss, hulk_id, secret)


def check_means(turn: ExpanseTurn, buyer: Character, loss: int) -> None:
    """Our ruling: refuse a loss that is more than the buyer's Wealth."""
    if loss > (wealth := turn.sheet(buyer).wealth):
        message = f"That costs {loss} Wealth, and {buyer.name} has {wealth}."
        turn.forbid("cannot_afford", message, public=True)


def _running_penalties(turn: ExpanseTurn, buyer: Character) -> int:
    sheet = turn.sheet(buyer)
    penalties = {"Earlier Acquisitions": sheet.acquisitions, "Strain": sheet.strain}
    return sum(turn.card.modifier(name, -size, private=True) for name, size in penalties.items())


def complete(turn: ExpanseTurn, buyer: Character, deal: Deal, burn: int = 0) -> int:
    """Pay for the goods and take them. Returns the Wealth paid, including any that was burned."""
    sheet = turn.sheet(buyer)
    paid = min(sheet.wealth, deal.loss + burn)
    turn.set_sheet(
        buyer,
        replace(
            sheet,
            wealth=sheet.wealth - paid,
            acquisitions=sheet.acquisitions + 1,
            discreet=sheet.discreet or deal.secret,
        ),
    )
    if deal.hulk:
        turn.draft.remove(turn.draft.stored(Item, deal.hulk))
    deliver(turn, deal.order, paid, detail=Asset(rebuilt=True) if deal.hulk else None)
    return paid


def with_loss(result: str, paid: int) -> str:
    return f"{result} for {paid} Wealth" if paid else result


def _lot_price(turn: ExpanseTurn, order: Order[Price]) -> Price:
    price = order.price
    if order.quantity == 1:
        return price
    if price.component or price.hull_sp:
        raise RefusedError("bad_request", "Ship components and hulls are bought singly.")
    most = prices.SIZES["regiment"] // prices.SIZES[price.quantity]
    at_most(most, order.quantity, "of those in one Acquisition")
    lot = prices.lot_price(price, order.quantity)
    size = prices.SIZES[lot.quantity]
    turn.card.note(f"That counts as a {lot.quantity}, which is up to {size:,}.", mark="ours")
    return lot


def acquire(turn: ExpanseTurn, order: Order[Price], options: Options) -> None:
    buyer, price, card = buyer_of(turn, order), _lot_price(turn, order), turn.card
    sheet = turn.sheet(buyer)
    _check_open(turn, buyer)
    if prices.priceless(price):
        message = f"{order.name} is Unique, and the GM has set no modifier for it."
        turn.forbid("unique", message, public=True)
    if options.commerce and sheet.commerce is None:
        raise RefusedError("no_skill", f"{buyer.name} has no Commerce score.")
    deal = _deal(turn, buyer, order, options.hulk)
    check_means(turn, buyer, deal.loss)
    if price.hull_sp:
        card.note(f"The ship costs {deal.loss} Wealth for good. Extra components are separate.")
    if flaw := prices.flaw(price):
        card.note(f"The component {flaw}.")

    goods = prices.modifiers(price, turn.rules, rebuilt=bool(deal.hulk))
    target = sum(card.modifier(name, value) for name, value in (("Wealth", sheet.wealth), *goods))
    target += _running_penalties(turn, buyer) + turn.ruled()
    credit_dice(turn)
    if options.commerce:
        target += commerce_roll(turn, sheet.commerce or 0)
    reading = wealth_test(turn, buyer, "Wealth test", target)

    if reading.passed:
        paid = complete(turn, buyer, deal)
        outcome = acquired = with_loss("Acquired", paid)
        if reading.grade == "critical":
            outcome = f"Critical: {with_loss('acquired', paid)}, with a benefit"
        # Onlookers are not told of a critical: it would show that the die equals the hidden target.
        card.conclude(outcome, success=True, public=acquired)
        return
    turn.set_sheet(buyer, replace(sheet, stopped=True))
    if reading.grade == "fumble":
        bring_mishap(turn, buyer, order.goods, secret=deal.secret)
        # Onlookers see a 20 that failed, which is always one.
        outcome = "Fumble: no deal, and a mishap"
        card.conclude(outcome, success=False, public="No deal", grade="fumble")
    else:
        offer_rescue(turn, buyer, order.goods, MissedDeal(reading.short, deal))
        card.conclude(f"Missed by {reading.short}", success=False, public="No deal")
