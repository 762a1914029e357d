"""The odds of one dice term."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from vttbridge.dice.arithmetic import Number
from vttbridge.dice.formula import Dice
from vttbridge.dice.modifiers import ADDING, kept_ranks, worth_after
from vttbridge.dice.odds.budget import Budget, Steps
from vttbridge.dice.odds.distribution import (
    Distribution,
    average_of,
    combined,
    mapped,
    mixed,
    shifted,
    summed,
)
from vttbridge.dice.odds.hands import Dealer, Hand, order_matters
from vttbridge.dice.odds.ranks import ranked_sum


class Term:
    """The dealer plays the modifiers that add dice. Each hand that they leave is then added up."""

    def __init__(self, budget: Budget, dice: Dice, cut_off: Fraction) -> None:
        self._budget, self._dice = budget, dice
        self.dealer = Dealer(budget, dice, cut_off)
        self._scoring = [modifier for modifier in dice.modifiers if modifier.scores]
        self._worths: dict[int, Distribution] = {}
        self._sums: dict[tuple[int, int], Distribution] = {}

    def odds(self) -> Steps[Distribution]:
        modifiers, dealer = self._dice.modifiers, self.dealer
        stop = max((n + 1 for n, m in enumerate(modifiers) if m.name in ADDING), default=0)
        if order_matters(modifiers, stop):
            stop = len(modifiers)
        yield from dealer.deal(stop)
        cases, keeps = [], not all(modifier.scores for modifier in modifiers[stop:])
        for hand, chance in dealer.hands.items():
            cases.append(
                (chance, (yield from self._kept(hand, stop) if keeps else self._sum(hand)))
            )
        odds = yield from mixed(self._budget, cases)
        unrolled, kind = dealer.unrolled
        if unrolled and not keeps:
            each = yield from average_of(self._budget, (yield from self._worth(kind)))
            average = (yield from average_of(self._budget, odds)) + unrolled * each
            odds = Distribution(odds.ways, odds.out_of, average)
        if self._dice.negative or self._dice.margin:
            return (yield from shifted(self._budget, odds, self._dice.total))
        return odds

    def _counts_as(self, missed: int) -> Callable[[Number], Number]:
        return partial(worth_after, self._scoring[missed:])

    def _worth(self, kind: int) -> Steps[Distribution]:
        if kind not in self._worths:
            faces, missed = self.dealer.kinds[kind]
            if self._scoring:
                faces = yield from mapped(
                    self._budget, faces, self._counts_as(missed), 20 * len(self._scoring)
                )
            self._worths[kind] = faces
        return self._worths[kind]

    def _sum(self, hand: Hand) -> Steps[Distribution]:
        total = None
        for run in hand:
            if run not in self._sums:
                kind, count = run
                self._sums[run] = yield from summed(
                    self._budget, (yield from self._worth(kind)), count
                )
            part = self._sums[run]
            total = (yield from combined(self._budget, total, "+", part)) if total else part
        return total or Distribution.certain(0)

    def _kept(self, hand: Hand, stop: int) -> Steps[Distribution]:
        """No die missed a scoring modifier here, or their order would matter."""
        groups = [(count, self.dealer.kinds[kind].faces) for kind, count in hand]
        kept = kept_ranks(sum(count for count, _ in groups), self._dice.modifiers[stop:])
        return (yield from ranked_sum(self._budget, groups, kept, self._counts_as(0)))
