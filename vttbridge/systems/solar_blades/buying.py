"""The Credit Roll. Solar Blades, "Credits", "Credits Modifiers" and "Spending Credit Points".

Our rulings: a roll that cannot pass is refused, and a failure costs 1 Credits even with a stake.
"""

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Character
from vttbridge.model.shopping import Order, buyer_of, deliver
from vttbridge.systems.solar_blades import luck
from vttbridge.systems.solar_blades.structs import Price, SolarTurn, points_text, recovered


def credit_roll(turn: SolarTurn, order: Order[Price], stake: int) -> None:
    buyer, card = buyer_of(turn, order), turn.card
    sheet = turn.sheet(buyer)
    if stake > sheet.credit_points:
        held = points_text(sheet.credit_points)
        raise RefusedError("not_enough_points", f"{buyer.name} has only {held} to stake.")
    parts = {"Price": order.price.modifier, **order.price.factors}
    if order.quantity > 1:
        parts["Quantity"] = (order.quantity - 1).bit_length()
        card.note("Each doubling of the number bought adds 1.", mark="ours")
    modifier = sum(card.modifier(name, value) for name, value in parts.items()) + turn.ruled()
    target = sheet.credits + stake
    if target <= modifier:
        least = points_text(modifier + 1 - sheet.credits)
        turn.forbid(
            "out_of_reach",
            f"With Credits {sheet.credits}, {order.goods} takes a stake of at least {least}.",
            public=True,
        )
    if stake:
        card.note(f"Credits {sheet.credits}, raised by a stake of {points_text(stake)}.")
    luck.pass_up(turn, buyer)

    formula = f"1d6{modifier:+}" if modifier else "1d6"
    passed = turn.check(f"Credit Roll against {target}", formula, lambda total: total <= target)
    turn.set_sheet(buyer, replace(sheet, credit_points=sheet.credit_points - stake))
    if passed:
        deliver(turn, order, stake)
        card.conclude("Bought", success=True)
        return
    _lose_credit(turn, buyer)
    if turn.rules.failed_roll_buys and not stake:
        deliver(turn, order, 0)
        card.conclude("Bought, at a stretch", success=True)
        return
    card.conclude("No deal, and the stake is lost" if stake else "No deal", success=False)
    luck.offer(turn, buyer, stake, secret=order.secret)


def _lose_credit(turn: SolarTurn, buyer: Character) -> None:
    sheet = turn.sheet(buyer)
    if sheet.credits:
        base = recovered(sheet.credits, sheet.base_credits)
        turn.set_sheet(buyer, replace(sheet, credits=sheet.credits - 1, base_credits=base))
