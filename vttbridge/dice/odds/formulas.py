"""The odds of a whole formula."""

from fractions import Fraction
from functools import partial

from msgspec import Struct

from vttbridge.dice.arithmetic import FUNCTIONS, MAX_TOTAL, Number
from vttbridge.dice.errors import UndefinedError
from vttbridge.dice.formula import (
    MAX_DICE,
    Arithmetic,
    Call,
    ComputedDice,
    Dice,
    Formula,
    Node,
    Pool,
    Special,
)
from vttbridge.dice.modifiers import kept_ranks, worth_after
from vttbridge.dice.odds.budget import FRACTION_WORK, Budget, OutOfReachError, Steps
from vttbridge.dice.odds.distribution import (
    Distribution,
    average_of,
    combined,
    mapped,
    mixed,
    shifted,
)
from vttbridge.dice.odds.ranks import ranked_sum
from vttbridge.dice.odds.terms import Term

CUT_OFF = Fraction(1, 10**9)
"""A term's explosions are followed until the chance of getting that far is below this."""
_EARLIER_CUT_OFF = Fraction(1, 10**4)


class Odds(Struct, frozen=True):
    """`cut` says that explosions were stopped at CUT_OFF. An end that they move is then None."""

    distribution: Distribution
    lowest: Number | None
    highest: Number | None
    average: Fraction
    cut: bool


def odds_of(formula: Formula, budget: Budget) -> Steps[Odds | None]:
    """None if every roll is void. Raises OutOfReachError once the budget is spent."""
    walk = _Walk(budget, CUT_OFF)
    odds = yield from walk.totals(formula.root)
    if not odds.ways:
        return None
    ends: list[Number | None] = [min(odds.ways), max(odds.ways)]
    if walk.cut:
        fewer = (yield from _Walk(budget, _EARLIER_CUT_OFF).totals(formula.root)).ways
        earlier = min(fewer, default=None), max(fewer, default=None)
        ends = [end if end == same else None for end, same in zip(ends, earlier, strict=True)]
    average = yield from average_of(budget, odds)
    budget.expect(0, bits=average.denominator.bit_length())
    return Odds(odds, ends[0], ends[1], average, walk.cut)


class _Walk:
    def __init__(self, budget: Budget, cut_off: Fraction) -> None:
        self._budget, self._cut_off = budget, cut_off
        self._most_dice: dict[int, int] = {}
        self.cut = False

    def totals(self, root: Node) -> Steps[Distribution]:
        odds = yield from self._odds(root)
        ways = {}
        for total, count in odds.ways.items():
            if -MAX_TOTAL <= total <= MAX_TOTAL:
                ways[total] = count
            yield from self._budget.spend(4 if isinstance(total, int) else 2 * FRACTION_WORK)
        return odds if len(ways) == len(odds.ways) else Distribution(ways, odds.out_of)

    def _odds(self, node: Node) -> Steps[Distribution]:
        budget = self._budget
        match node:
            case Dice():
                return (yield from self._term(node))
            case ComputedDice():
                return (yield from self._computed(node))
            case Pool():
                return (yield from self._pool(node))
            case Call(function, argument):
                apply = shifted if function == "-" else mapped
                return (
                    yield from apply(budget, (yield from self._odds(argument)), FUNCTIONS[function])
                )
            case Arithmetic(first, steps):
                odds = yield from self._odds(first)
                for step in steps:
                    operand = yield from self._odds(step.operand)
                    odds = yield from combined(budget, odds, step.operator, operand)
                return odds
            case _:
                return Distribution.certain(node)

    def _term(self, dice: Dice) -> Steps[Distribution]:
        term = Term(self._budget, dice, self._cut_off)
        yield from self._budget.spend(200)
        odds = yield from term.odds()
        self.cut |= term.dealer.cut
        self._most_dice[dice.term] = max(self._most_dice.get(dice.term, 0), term.dealer.most_dice)
        if sum(self._most_dice.values()) > MAX_DICE:
            raise OutOfReachError  # it may run out of dice, and that chance is not followed
        return odds

    def _computed(self, dice: ComputedDice) -> Steps[Distribution]:
        counts = yield from self._odds(dice.count)
        sizes: list[tuple[Number | Special, Fraction]]
        if isinstance(dice.sides, str):
            sizes = [(dice.sides, Fraction(1))]
        else:
            odds = yield from self._odds(dice.sides)
            self._budget.expect(len(counts.ways) * len(odds.ways) * 1000)
            sizes = [(size, Fraction(ways, odds.out_of)) for size, ways in odds.ways.items()]
        cases = []
        for count, ways in counts.ways.items():
            for size, chance in sizes:
                yield from self._budget.spend(4 * FRACTION_WORK)
                try:
                    settled = dice.settled(count, size)
                except UndefinedError:
                    continue  # void
                cases.append(
                    (chance * Fraction(ways, counts.out_of), (yield from self._term(settled)))
                )
        return (yield from mixed(self._budget, cases))

    def _pool(self, pool: Pool) -> Steps[Distribution]:
        groups: list[tuple[int, Distribution]] = []
        for member in pool.members:
            odds = yield from self._odds(member)
            like = next((n for n, (_, other) in enumerate(groups) if other == odds), None)
            groups.append((1 if like is None else groups.pop(like)[0] + 1, odds))
        worth, kept = (
            partial(worth_after, pool.modifiers),
            kept_ranks(len(pool.members), pool.modifiers),
        )
        if kept != slice(0, len(pool.members)):
            return (yield from ranked_sum(self._budget, groups, kept, worth))
        total = Distribution.certain(0)
        for count, odds in groups:
            if any(modifier.scores for modifier in pool.modifiers):
                odds = yield from mapped(self._budget, odds, worth, 20 * len(pool.modifiers))
            for _ in range(count):
                total = yield from combined(self._budget, total, "+", odds)
        return total
