"""How far Wealth moves."""

from msgspec.structs import replace

from vttbridge.model.entities import Character
from vttbridge.model.wealth_check import Swing, swing_for
from vttbridge.systems.potestas.rules import DEAR_POINTS, GAPS, Rules
from vttbridge.systems.potestas.sheet import FLOOR, Play

DEAR = 16
_OURS = "Wealth lost and gained follows vttbridge's own table."


def swing(rules: Rules, amount: int, wealth: int, value: int | None = None) -> Swing:
    """The loss or gain for a Value or a result. With `value`, that is what must reach 16."""
    dear = (amount if value is None else value) >= DEAR
    return swing_for(rules.gaps, amount - wealth, rules.dear_points * dear)


def credit_gaps(turn: Play) -> None:
    """For a roll that may land on any row: mark the card if any figure is still ours."""
    if set(turn.rules.gaps) & set(GAPS) or turn.rules.dear_points == DEAR_POINTS:
        turn.card.note(_OURS, mark="ours")


def credit_swing(turn: Play, value: int, wealth: int) -> None:
    """Mark the card if a figure that this Value uses is still ours."""
    rules, gap = turn.rules, value - wealth
    our_row = swing_for(rules.gaps, gap, 0) == swing_for(GAPS, gap, 0)
    if our_row or (value >= DEAR and rules.dear_points == DEAR_POINTS):
        turn.card.note(_OURS, mark="ours")


def move(turn: Play, character: Character, amount: int) -> int:
    """Add to Wealth, which stops at its floor, and say how far it really moved."""
    sheet = turn.sheet(character)
    after = max(FLOOR, sheet.wealth + amount)
    if after != sheet.wealth:
        turn.set_sheet(character, replace(sheet, wealth=after))
    return abs(after - sheet.wealth)
