"""Refuse a formula that is bound to fail, while no die has been drawn.

It follows the range of values that each part can take. A range may be too wide but is never
too narrow, so a formula that might give a total is let through. Without dice it is exact.
"""

from collections.abc import Iterable

from vttbridge.dice.arithmetic import FUNCTIONS, MAX_TOTAL, OPERATORS, Number
from vttbridge.dice.errors import FormulaError, UndefinedError
from vttbridge.dice.formula import (
    MAX_DICE,
    MAX_SIDES,
    Arithmetic,
    Call,
    ComputedDice,
    Dice,
    Node,
    Pool,
    Special,
    Step,
    face_range,
)
from vttbridge.dice.modifiers import ADDING, KEEPING, Modifier, kept_ranks, worth_after

Span = tuple[Number, Number] | None  # lowest and highest; None when unknown


def refuse_hopeless(rolls: Iterable[Node]) -> None:
    """Raise FormulaError for endless or too many dice, a zero divisor or an outsize total."""
    foresight = _Foresight()
    for root in rolls:
        span = foresight.span(root)
        if span and (span[0] > MAX_TOTAL or span[1] < -MAX_TOTAL):
            raise FormulaError(f"the total would be beyond ±{MAX_TOTAL:,}", 1)


def constant(node: Node) -> Number:
    """The value of a part that has no dice in it."""
    span = _Foresight().span(node)
    assert span
    return span[0]


class _Foresight:
    def __init__(self) -> None:
        self.certain_draws = 0

    def span(self, node: Node) -> Span:
        match node:
            case Dice():
                return self.dice_span(node)
            case ComputedDice():
                return self.computed_span(node)
            case Pool(members, modifiers):
                return _pool_span([self.span(member) for member in members], modifiers)
            case Call(function, argument):
                return _call_span(function, self.span(argument))
            case Arithmetic(first, steps):
                span = self.span(first)
                for step in steps:
                    span = _step_span(span, step, self.span(step.operand))
                return span
            case _:
                return node, node

    def computed_span(self, dice: ComputedDice) -> Span:
        """Tries the fewest dice that there can be, of the most sides."""
        counts = self.span(dice.count)
        fewest = min(max(0, counts[0]), counts[1]) if counts else 0
        settled = counts is not None and counts[0] == counts[1]
        sides: Number | Special = MAX_SIDES
        sized = True
        if isinstance(dice.sides, str):
            sides = dice.sides
        elif (sizes := self.span(dice.sides)) and (sizes[0] == sizes[1] or sizes[1] < 1):
            sides = sizes[1]
        else:
            sides, sized = max(MAX_SIDES, sizes[0]) if sizes else MAX_SIDES, False
        try:
            smallest = dice.settled(fewest, sides)
        except UndefinedError as error:
            raise FormulaError(str(error), dice.position) from None
        if not sized:
            self.spend(smallest.count, dice.position)
            return None
        span = self.dice_span(smallest)
        return span if settled else None

    def dice_span(self, dice: Dice) -> Span:
        self.spend(dice.count, dice.position)
        bottom, top = face_range(dice.sides)
        low, high = bottom, top  # what one die counts as
        fewest = most = dice.count  # how many dice count
        for modifier in dice.modifiers:
            if modifier.name in ADDING:
                always = modifier.matches(bottom) and modifier.matches(top)
                added = _certain_additions(modifier, fewest) if always else 0
                self.spend(added, modifier.position)
                low, high = min(low, bottom), max(high, top)
                if modifier.explodes and most:
                    fewest, most = fewest + added, MAX_DICE
            elif modifier.name in KEEPING:
                fewest, most = fewest - modifier.drops(fewest), most - modifier.drops(most)
            else:
                low, high = _worth_span(modifier, low, high, bottom, top)
        ends = [dice.total(count * worth) for count in (fewest, most) for worth in (low, high)]
        return min(ends), max(ends)

    def spend(self, draws: int, position: int) -> None:
        self.certain_draws += draws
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


def _worth_span(modifier: Modifier, low: int, high: int, bottom: int, top: int) -> tuple[int, int]:
    """What a die can count as after a modifier, if it counted as `low` to `high` before."""
    number = modifier.number
    match modifier.name:
        case "min":
            return max(low, number), max(high, number)
        case "max":
            return min(low, number), min(high, number)
        case "df":
            return min(low, -1), max(high, -1)
        case "sf":
            return min(low, -top), max(high, -bottom)
        case _:
            faces = (bottom, min(bottom + 1, top), top, max(bottom, min(number, top)))
            hits = [int(modifier.matches(face)) for face in faces]
            return min(hits), max(hits)


def _pool_span(members: list[Span], modifiers: tuple[Modifier, ...]) -> Span:
    spans = [span for span in members if span]
    if len(spans) < len(members):
        return None
    kept = kept_ranks(len(spans), modifiers)
    lows, highs = (sorted(ends)[kept] for ends in zip(*spans, strict=True))
    if lows != highs and any(modifier.scores for modifier in modifiers):
        return 0, len(lows)
    low, high = (sum(worth_after(modifiers, end) for end in ends) for ends in (lows, highs))
    return low, high


def _call_span(function: str, span: Span) -> Span:
    if span is None:
        return None
    ends = [FUNCTIONS[function](end) for end in span]
    if function == "abs" and span[0] < 0 < span[1]:
        ends.append(0)
    return min(ends), max(ends)


def _step_span(left: Span, step: Step, right: Span) -> Span:
    operator = step.operator
    if operator in ("/", "%") and right == (0, 0):
        raise FormulaError("this divides by zero", step.position)
    if left is None or right is None or (operator == "/" and right[0] <= 0 <= right[1]):
        return None
    if operator in ("%", "pow") and (left[0] != left[1] or right[0] != right[1]):
        return None  # their extremes are not at the corners
    try:
        corners = [OPERATORS[operator](a, b) for a in left for b in right]
    except ZeroDivisionError:
        raise FormulaError("this divides by zero", step.position) from None
    except UndefinedError as error:
        raise FormulaError(str(error), step.position) from None
    return min(corners), max(corners)
