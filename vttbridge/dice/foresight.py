"""Refuse a formula that is bound to fail, while no die has been drawn.

It follows the range of values that each part can take. A range may be too wide but is never
too narrow, so a formula that might give a total is let through.
"""

from vttbridge.dice.errors import FormulaError
from vttbridge.dice.formula import (
    FUNCTIONS,
    MAX_DICE,
    MAX_TOTAL,
    OPERATORS,
    Arithmetic,
    Call,
    Dice,
    Modifier,
    Node,
    Number,
    Step,
    face_range,
)

Span = tuple[Number, Number] | None  # lowest and highest; None when unknown


def refuse_hopeless(root: Node, repeats: int) -> None:
    """Raise FormulaError for endless or too many dice, a zero divisor or an outsize total."""
    span = _Foresight(repeats).span(root)
    if span and (span[0] > MAX_TOTAL or span[1] < -MAX_TOTAL):
        raise FormulaError(f"the total would be beyond ±{MAX_TOTAL:,}", 1)


class _Foresight:
    def __init__(self, repeats: int) -> None:
        self.repeats = repeats
        self.certain_draws = 0

    def span(self, node: Node) -> Span:
        match node:
            case Dice():
                return self.dice_span(node)
            case Call(function, argument):
                return _call_span(function, self.span(argument))
            case Arithmetic(first, steps):
                span = self.span(first)
                for step in steps:
                    span = _step_span(span, step, self.span(step.operand))
                return span
            case _:
                return node, node

    def dice_span(self, dice: Dice) -> Span:
        self.spend(dice.count, dice.position)
        bottom, top = face_range(dice.sides)
        low, high = bottom, top  # what one die counts as
        fewest = most = dice.count  # how many dice count
        for modifier in dice.modifiers:
            number = modifier.number
            always = modifier.matches(bottom) and modifier.matches(top)
            match modifier.name:
                case "r" | "rr" | "x" | "xo":
                    added = _certain_additions(modifier, fewest) if always else 0
                    self.spend(added, modifier.position)
                    low, high = min(low, bottom), max(high, top)
                    if modifier.name in ("x", "xo") and most:
                        fewest, most = fewest + added, MAX_DICE
                case "kh" | "kl":
                    fewest, most = min(fewest, number), min(most, number)
                case "dh" | "dl":
                    fewest, most = max(fewest - number, 0), max(most - number, 0)
                case "min":
                    low, high = max(low, number), max(high, number)
                case "max":
                    low, high = min(low, number), min(high, number)
                case _:
                    ever = any(map(modifier.matches, (bottom, top, max(bottom, min(number, top)))))
                    low, high = int(always), int(ever)
        return min(fewest * low, most * low), max(fewest * high, most * high)

    def spend(self, draws: int, position: int) -> None:
        self.certain_draws += draws * self.repeats
        if self.certain_draws > MAX_DICE:
            raise FormulaError(f"a formula may roll at most {MAX_DICE:,} dice", position)


def _certain_additions(modifier: Modifier, dice: int) -> int:
    """How many dice a reroll or an explosion adds to `dice` when every face sets it off."""
    if modifier.cap is not None:
        return modifier.cap if dice and modifier.repeats else min(dice, modifier.cap)
    if modifier.repeats:
        verb = "explode" if modifier.name == "x" else "be rerolled"
        raise FormulaError(
            f"every face would {verb}, so the roll would never end", modifier.position
        )
    return dice


def _call_span(function: str, span: Span) -> Span:
    if span is None:
        return None
    ends = [FUNCTIONS[function](end) for end in span]
    if function == "abs" and span[0] < 0 < span[1]:
        ends.append(0)
    return min(ends), max(ends)


def _step_span(left: Span, step: Step, right: Span) -> Span:
    if step.operator == "/" and right == (0, 0):
        raise FormulaError("this divides by zero", step.position)
    if left is None or right is None or (step.operator == "/" and right[0] <= 0 <= right[1]):
        return None
    corners = [OPERATORS[step.operator](a, b) for a in left for b in right]
    return min(corners), max(corners)
