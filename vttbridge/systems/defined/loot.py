"""Selling the party's things as one lot, by the game's own action for a sale."""

from collections.abc import Sequence
from typing import Any

from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Character, Item
from vttbridge.model.sharing import hand_in_loot, share_award
from vttbridge.model.turn import AnyTurn
from vttbridge.systems.defined.game import Game, is_required
from vttbridge.systems.defined.interpreter import Play
from vttbridge.systems.defined.names import PURSE
from vttbridge.systems.defined.procedure import Procedure


def sale_of(game: Game) -> Procedure | None:
    """The first action that takes goods and only adds money, with nothing to roll or choose."""
    if not (game.awarded and game.awarded.kind == "money"):
        return None
    money = PURSE if game.awarded.id == PURSE else f"sheet.{game.awarded.id}"
    for sale in game.actions.values():
        if not (sale.action and sale.action.takes_item and sale.action.who == "player"):
            continue
        outcomes = sale.steps.outcomes
        effects = [*sale.steps.effects, *(effect for o in outcomes for effect in o.effects)]
        plain = not (sale.rolls or any(map(is_required, sale.inputs.values())))
        certain = not any(outcome.choices or outcome.success is False for outcome in outcomes)
        if plain and certain and sale.counts_goods and {e.field for e in effects} == {money}:
            return sale
    return None


def sell_lot(
    turn: AnyTurn,
    sale: Procedure,
    seller: Character,
    items: Sequence[Item[Any, Any]],
    sharers: Sequence[Character],
) -> None:
    total = 0
    for item in items:
        sale.check_priced(item)
        counts = {"quantity": item.quantity, "paid": item.paid or 0}
        play = Play(turn, sale, seller, None, price=item.price, counts=counts)
        play.ask()
        result = sale.settle(play.facts.anew())
        total += turn.system.gain(play.facts.start["sheet"], result.now["sheet"])
    if total <= 0:
        raise RefusedError("not_allowed", "That lot would fetch nothing.")
    fetches = turn.system.award_text(total).removeprefix("+")
    hand_in_loot(turn, items, fetches, sharers)
    share_award(turn, total, sharers)
    turn.card.conclude(f"Sold for {fetches}")
