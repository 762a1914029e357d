"""Roll a formula. Terms draw from left to right, and modifiers act as they do in Foundry."""

from vttbridge.dice.arithmetic import FUNCTIONS, MAX_TOTAL, OPERATORS, Number, as_json
from vttbridge.dice.errors import UndefinedError, VoidRollError
from vttbridge.dice.formula import (
    MAX_DICE,
    Arithmetic,
    Call,
    ComputedDice,
    Dice,
    Formula,
    Node,
    Pool,
    face_range,
)
from vttbridge.dice.modifiers import ADDING, KEEPING, Modifier, Score, dropped_places, rescored
from vttbridge.dice.parser import parse
from vttbridge.dice.result import Die, Draw, Roll


def roll(formula: str, draw: Draw) -> Roll:
    """Parse and roll. Raises FormulaError before the first draw, or VoidRollError after it."""
    return evaluate(parse(formula), draw)


def evaluate(parsed: Formula, draw: Draw) -> Roll:
    """Roll a parsed formula, or raise VoidRollError. The total is an int whenever it is whole."""
    dice: list[Die] = []
    total: Number
    if (plain := parsed.plain) is not None:  # most rolls: no tree to walk, no budget to watch
        total = plain.bonus
        for term, (sign, count, sides) in enumerate(plain.terms):
            for _ in range(count):
                face = draw(sides)
                dice.append(Die(sides, face, term))
                total += sign * face
    else:
        try:
            total = _Roller(draw, dice).value(parsed.root)
        except ZeroDivisionError:
            raise VoidRollError("it divided by zero", dice) from None
        except UndefinedError as error:
            raise VoidRollError(str(error), dice) from None
    if not -MAX_TOTAL <= total <= MAX_TOTAL:
        raise VoidRollError(f"its total is beyond ±{MAX_TOTAL:,}", dice)
    return Roll(parsed.text, as_json(total), dice)


class _Result:
    """What a modifier acts on: one die, or a member of a pool with all the dice that it drew."""

    __slots__ = ("dice", "face", "score")

    def __init__(self, face: Number, dice: list[Die]) -> None:
        self.face, self.dice, self.score = face, dice, Score(face)


class _Roller:
    def __init__(self, draw: Draw, drawn: list[Die]) -> None:
        self.draw = draw
        self.drawn = drawn

    def value(self, node: Node) -> Number:
        match node:
            case Dice():
                return self.term(node)
            case ComputedDice(count, sides):
                number = self.value(count)
                size = sides if isinstance(sides, str) else self.value(sides)
                return self.term(node.settled(number, size))
            case Pool():
                return self.pool(node)
            case Call(function, argument):
                return FUNCTIONS[function](self.value(argument))
            case Arithmetic(first, steps):
                total = self.value(first)
                for step in steps:
                    total = OPERATORS[step.operator](total, self.value(step.operand))
                return total
            case _:
                return node

    def term(self, dice: Dice) -> Number:
        live = [self.throw(dice) for _ in range(dice.count)]  # the dice that still count
        for modifier in dice.modifiers:
            if modifier.name in ADDING:
                live += self.throw_more(dice, live, modifier)
                live = [result for result in live if not result.dice[0].rerolled]
            elif modifier.name in KEEPING:
                live = _kept(live, modifier)
            else:
                for result in live:
                    result.score = rescored(result.score, result.face, modifier)
                    _mark(result.dice[0], result.score)
        return dice.total(sum(result.score.worth for result in live))

    def pool(self, pool: Pool) -> Number:
        live = [self.member(node) for node in pool.members]
        for modifier in pool.modifiers:
            if modifier.name in KEEPING:
                live = _kept(live, modifier)
            else:
                for result in live:
                    result.score = rescored(result.score, result.face, modifier)
        if any(modifier.scores for modifier in pool.modifiers):
            for result in live:
                _mark_member(result)
        return sum(result.score.worth for result in live)

    def member(self, node: Node) -> _Result:
        start = len(self.drawn)
        total = self.value(node)
        return _Result(total, [d for d in self.drawn[start:] if not (d.dropped or d.rerolled)])

    def throw(self, dice: Dice) -> _Result:
        if len(self.drawn) == MAX_DICE:
            raise UndefinedError(f"it needed more than {MAX_DICE:,} dice")
        bottom, top = face_range(dice.sides)
        die = Die(dice.sides, self.draw(top - bottom + 1) + bottom - 1, dice.term)
        self.drawn.append(die)
        return _Result(die.face, [die])

    def throw_more(self, dice: Dice, live: list[_Result], modifier: Modifier) -> list[_Result]:
        """Reroll or explode the matching dice in the order drawn, and return the new ones."""
        added: list[_Result] = []
        queue = live.copy()
        for result in queue:
            if len(added) == modifier.cap:
                break
            if not modifier.matches(result.face):
                continue
            if modifier.explodes:
                result.dice[0].exploded = True
            else:
                result.dice[0].rerolled = True
            added.append(self.throw(dice))
            if modifier.repeats:
                queue.append(added[-1])
        return added


def _kept(live: list[_Result], modifier: Modifier) -> list[_Result]:
    dropped = set(dropped_places([result.face for result in live], modifier))
    for place in dropped:
        for die in live[place].dice:
            die.dropped = True
    return [result for place, result in enumerate(live) if place not in dropped]


def _mark(die: Die, score: Score) -> None:
    die.success, die.failure = bool(score.success), score.failure
    # A miss says that it counts as 0 even if it shows 0, so that a card can tell.
    unchanged = score.worth == die.face and not (score.success is False and score.worth == 0)
    die.value = None if unchanged else int(score.worth)


def _mark_member(member: _Result) -> None:
    """The dice of a member that was counted share its hit or its miss."""
    for die in member.dice:
        die.success, die.failure = bool(member.score.success), member.score.failure
        if not member.score.worth:
            die.value = 0
