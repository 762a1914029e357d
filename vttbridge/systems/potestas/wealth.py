"""How far Wealth moves. Potestas, "Losing Wealth" and "Gaining Wealth".

The text says when it moves but not by how much, so the default amounts are our own.
"""

from msgspec.structs import replace

from vttbridge.model.entities import Character
from vttbridge.model.wealth_check import Swing, swing_for
from vttbridge.systems.potestas.rules import DEAR_POINTS, GAPS, Rules
from vttbridge.systems.potestas.sheet import FLOOR, Play

DEAR = 16
_OURS = "Wealth lost and gained follows vttbridge's own table."


def swing(rules: Rules, amount: int, wealth: int, value: int | None = None) -> Swing:
    """The loss or gain when `amount`, a Value or a check's result, is compared with Wealth.

    The extra point comes if `amount` is 16 or more. An investment passes the `value` of its return,
    which then decides that instead.
    """
    dear = (amount if value is None else value) >= DEAR
    return swing_for(rules.gaps, amount - wealth, rules.dear_points * dear)


def credit_gaps(turn: Play) -> None:
    """Say on the card that the table is ours, unless the GM has changed every figure in it."""
    if set(turn.rules.gaps) & set(GAPS) or turn.rules.dear_points == DEAR_POINTS:
        turn.card.note(_OURS, mark="ours")


def credit_swing(turn: Play, value: int, wealth: int) -> None:
    """Say on the card that the table is ours, unless the GM changed the figures for this Value."""
    rules, gap = turn.rules, value - wealth
    our_row = swing_for(rules.gaps, gap, 0) == swing_for(GAPS, gap, 0)
    if our_row or (value >= DEAR and rules.dear_points == DEAR_POINTS):
        turn.card.note(_OURS, mark="ours")


def move(turn: Play, character: Character, amount: int) -> int:
    """Add `amount`, and return how far Wealth really moved. It stops at -9: Potestas, "Wealth"."""
    sheet = turn.sheet(character)
    after = max(FLOOR, sheet.wealth + amount)
    if after != sheet.wealth:
        turn.set_sheet(character, replace(sheet, wealth=after))
    return abs(after - sheet.wealth)
