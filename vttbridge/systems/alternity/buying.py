"""The acquisition check. Alternity, "Acquisition Skill Checks" and "Modifiers"."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import GM_ONLY
from vttbridge.model.commands import Act
from vttbridge.model.downtime import bar_retry, check_retry, clear_retry
from vttbridge.model.entities import Character, Ware
from vttbridge.model.fields import Input, OwnCharacterId, WareId
from vttbridge.model.hints import Hints
from vttbridge.model.inventory import check_room, counted
from vttbridge.model.shopping import (
    ForParty,
    Order,
    Secret,
    Shopping,
    buyer_of,
    deliver,
    place_order,
)
from vttbridge.systems.alternity import means, misses, skills
from vttbridge.systems.alternity.dice import Degree, skill_check
from vttbridge.systems.alternity.rules import MAX_STEPS
from vttbridge.systems.alternity.structs import AlternityTurn, Miss, Options, Price

_MISSED = "Not to be had for now"


def _wealth_level(turn: AlternityTurn, buyer: Character, status: str | None) -> int:
    """Alternity, "Using Authority and Fame"."""
    sheet = turn.sheet(buyer)
    if not status:
        return sheet.wealth
    name, boost = status.title(), max(0, (int(getattr(sheet, status)) - sheet.wealth) // 2)
    if not boost:
        turn.forbid("status_too_low", f"{name} helps only when it is 2 or more above Wealth.")
    turn.ask_gm(f"The goods must suit {buyer.name}'s {name}.")
    turn.card.note(f"{name} makes this a check at Wealth {sheet.wealth + boost}.", private=True)
    return sheet.wealth + boost


def _cost_step(turn: AlternityTurn, buyer: Character, cost: int, amount: int) -> int:
    """The steps for the cost as a share of the buyer's means. Refusing more is our ruling."""
    for band in turn.rules.cost_bands:
        if cost * 100 <= amount * band.percent:
            name = f"Cost up to {band.percent}% of means"
            return turn.card.modifier(name, band.steps, private=True)
    last = turn.rules.cost_bands[-1]
    most = f"can check for no more than {last.percent}% of their means"
    why = most if amount else "has no means to check with"
    turn.forbid("out_of_reach", f"The cost is {cost:,}, and {buyer.name} {why}.")
    return turn.card.modifier(f"Cost over {last.percent}% of means", last.steps, private=True)


def _recent_step(turn: AlternityTurn, buyer: Character, stated: int | None, *, dear: bool) -> int:
    """The text allows +1 to +4. Our ruling: +1 for each recent expensive purchase."""
    if stated is not None:
        turn.ask_gm(f"Recent purchases would count as +{stated}.")
        return turn.card.modifier("Recent purchases (GM)", stated)
    recent = means.recent_purchases(turn, turn.sheet(buyer)) if dear else []
    return turn.card.modifier("Recent purchases", min(len(recent), MAX_STEPS), private=True)


def _supporters(
    turn: AlternityTurn, buyer: Character, prices: list[Price], options: Options
) -> list[skills.Training]:
    if options.street_smart and all(price.market != "illegal" for price in prices):
        turn.forbid("not_illegal", "Street Smart helps only with illegal goods.", public=True)
    if options.bluff:
        turn.card.note("Swindling the seller is usually a crime.")
    wanted = ("street_smart" * options.street_smart, options.sway, "bluff" * options.bluff)
    return [skills.best_of(turn, buyer, [skill]) for skill in wanted if skill]


def _support(turn: AlternityTurn, training: skills.Training) -> int:
    public_label = "Control die of a supporting check"
    degree = skill_check(turn, training.name, training.score, training.step, public_label)
    steps = next(row.steps for row in turn.rules.support if row.result == degree.name.lower())
    return turn.card.modifier(f"{training.name}: {degree.text}", steps, private=True)


def _trivial(turn: AlternityTurn, buyer: Character, prices: list[Price], cost: int) -> bool:
    """Whether the goods need no check. Our ruling: only those that the GM has marked trivial."""
    sheet = turn.sheet(buyer)
    amount = means.amount_at(sheet, turn.rules, sheet.wealth)
    in_reach = cost * 100 <= amount * turn.rules.cost_bands[-1].percent
    if sheet.always_rolls or not in_reach or any(price.availability > 0 for price in prices):
        return False
    marked = all(price.trivial for price in prices)
    if not marked and cost * 100 <= amount:
        turn.card.private_note("This is cheap enough to mark as trivial, for no roll.", GM_ONLY)
    return marked


def _check_free(turn: AlternityTurn, buyer: Character, orders: Sequence[Order[Price]]) -> None:
    if turn.sheet(buyer).forgone:
        turn.forbid("checks_forgone", f"{buyer.name} gave up this check for an earlier purchase.")
    for order in orders:
        check_retry(turn, buyer, order.name)


def _amount(turn: AlternityTurn, buyer: Character, status: str | None, cost: int) -> int:
    """The buyer's means: the Wealth amount, plus proceeds. Alternity, "Selling Items"."""
    sheet, level = turn.sheet(buyer), _wealth_level(turn, buyer, status)
    amount = means.amount_at(sheet, turn.rules, level) + sheet.proceeds
    means.credit_table(turn, sheet, level)
    sales = f", of which {sheet.proceeds:,} is from sales" if sheet.proceeds else ""
    turn.card.note(f"Cost {cost:,} against means of {amount:,}{sales}.", private=True)
    return amount


def acquire(turn: AlternityTurn, orders: Sequence[Order[Price]], options: Options) -> None:
    """Settle one or more orders of one buyer with a single check."""
    buyer, card = buyer_of(turn, orders[0]), turn.card
    prices = [order.price for order in orders]
    cost = sum(means.cost_of(order.price, turn.rules) * order.quantity for order in orders)
    step = turn.ruled()
    turn.reads_secret()
    if _trivial(turn, buyer, prices, cost):
        for order in orders:
            deliver(turn, order, 0)
        card.conclude("Acquired, with no check", success=True)
        return

    _check_free(turn, buyer, orders)
    amount = _amount(turn, buyer, options.status, cost)
    dear = means.expensive(cost, amount)
    step += _cost_step(turn, buyer, cost, amount)
    step += card.modifier("Availability", max(price.availability for price in prices))
    step += _recent_step(turn, buyer, options.recent, dear=dear)
    step += card.modifier("Forgone checks", -options.forgo)
    if options.contact:
        turn.ask_gm("The Contact or Allegiance must suit the goods.")
        step += card.modifier("Contact or Allegiance", -2)
    training = skills.choose(turn, buyer, options.skill, skills.suited(prices), step)
    supporters = _supporters(turn, buyer, prices, options)

    step += training.step + sum(_support(turn, supporter) for supporter in supporters)
    degree = skill_check(turn, training.name, training.score, step)
    _spend(turn, buyer, options.forgo)
    misses.withdraw(turn, buyer, {order.name.casefold() for order in orders})
    if degree < Degree.ORDINARY:
        _fail(turn, buyer, orders, degree, Miss(orders[0], amount, options.status is not None))
        return
    for order in orders:
        clear_retry(turn, buyer, order.name)
        deliver(turn, order, 0, borrowed=options.status is not None)
    if dear:
        means.record_purchase(turn, buyer, secret=orders[0].secret)
    got = {None: "Acquired", "authority": "Issued", "fame": "Borrowed"}[options.status]
    card.conclude(f"{got} ({degree.text} success)", success=True, public=got)


def _spend(turn: AlternityTurn, buyer: Character, forgo: int) -> None:
    """Use up the proceeds and record the forgone checks. Our ruling: a failed check does so too."""
    sheet = turn.sheet(buyer)
    since = turn.clock.hour if forgo and not sheet.forgone else sheet.forgone_since
    spent = replace(sheet, proceeds=0, forgone=sheet.forgone + forgo, forgone_since=since)
    turn.set_sheet(buyer, spent)


def _fail(
    turn: AlternityTurn,
    buyer: Character,
    orders: Sequence[Order[Price]],
    degree: Degree,
    miss: Miss,
) -> None:
    """Alternity, "Failure"."""
    for order in orders:
        bar_retry(turn, buyer, order.name, None)
    if degree == Degree.CRITICAL_FAILURE:
        # Onlookers see the control die, which alone makes one.
        outcome = "Critical Failure: not even a lesser item"
        turn.card.conclude(outcome, success=False, public=_MISSED, grade="fumble")
        return
    for order in {order.name: order for order in orders}.values():
        misses.offer(turn, buyer, replace(miss, order=order))
    turn.card.conclude(_MISSED, success=False)


class BuyTogether(Act, frozen=True):
    """Buy several wares with one check on their total cost."""

    hints = Hints("Buy with one check")
    intention: ClassVar[tuple[str, ...]] = ("character", "wares")
    character: OwnCharacterId
    wares: Annotated[
        tuple[WareId, ...],
        Input("Wares", "Repeat one to buy more of it.", min_length=2, max_length=50),
    ]
    options: Annotated[Options | None, Input("Options")] = None
    quoted: Annotated[
        Annotated[int, Input(ge=1, le=10**15)] | None, Input("Only at this total cost", hidden=True)
    ] = None
    secret: Secret = False
    party: ForParty = False

    def perform(self, turn: AlternityTurn) -> None:
        line: Shopping[Price] = Shopping(
            id=self.id, character=self.character, secret=self.secret, party=self.party
        )
        orders = [place_order(turn, replace(line, ware=ware), "wants") for ware in self.wares]
        cost = sum(means.cost_of(order.price, turn.rules) for order in orders)
        if self.quoted not in (None, cost):
            raise RefusedError("price_changed", f"The total cost has changed to {cost:,}.")
        check_room(turn, orders[0].holder, len(orders))
        buyer = buyer_of(turn, orders[0])
        turn.card.about(buyer, f"{buyer.name} tries to buy {len(orders)} items together")
        turn.card.success_title = f"{buyer.name} buys {len(orders)} items together"
        turn.card.price = None
        turn.card.note(", ".join(self._lots(turn)))
        turn.need_approval(f"One check for {len(orders)} items that cost {cost:,} in all.")
        turn.approvals.fix_price(cost)
        acquire(turn, orders, self.options or Options())

    def _lots(self, turn: AlternityTurn) -> list[str]:
        """Each ware and its count, which the shop must have in stock."""
        lots = []
        for ware_id, count in Counter(self.wares).items():
            ware = turn.draft.stored(Ware, ware_id)
            if ware.stock and ware.stock < count:
                turn.forbid("sold_out", f"The shop has too few of {ware.name}.", public=True)
            lots.append(counted(ware.name, count))
        return lots
