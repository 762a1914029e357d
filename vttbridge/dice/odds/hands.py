"""The dice on the table part of the way through a term's modifiers.

A hand says only as much about its dice as the modifiers so far have asked: after `10d6x`, one
hand is "ten dice that show 1 to 5, and two that show 6". Hands stay few where throws are many.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from math import gcd
from typing import NamedTuple

from vttbridge.dice.arithmetic import Number
from vttbridge.dice.formula import Dice, face_range
from vttbridge.dice.modifiers import ADDING, KEEPING, Modifier, dropped_places
from vttbridge.dice.odds.budget import FRACTION_WORK, Budget, Steps, product_work
from vttbridge.dice.odds.distribution import Distribution, mixed

Hand = tuple[tuple[int, int], ...]
"""Runs of like dice, each as the number of its kind and how many dice it has."""
Hands = dict[Hand, Fraction]


class Kind(NamedTuple):
    """What is known of a die: the odds of its face, and how many scoring modifiers it missed."""

    faces: Distribution
    missed: int


class _Split(NamedTuple):
    """The chance that a die sets a modifier off, and its kind if it does and if it does not."""

    chance: Fraction
    hit: int
    miss: int


class Dealer:
    """Takes a term's hands through its rerolls, explosions, keeps and drops."""

    def __init__(self, budget: Budget, dice: Dice, cut_off: Fraction) -> None:
        self._budget, self._dice, self._cut_off = budget, dice, cut_off
        self.kinds: list[Kind] = []
        self._numbers: dict[object, int] = {}
        self._missed = 0
        self._in_order = False
        self.hands: Hands = {}
        self.cut = False
        """Whether a run of explosions was stopped at the cut-off."""
        self.unrolled: tuple[Fraction, int] = (Fraction(), 0)
        """How many dice the last modifier's cut-off left out on average, and their kind."""
        self.most_dice = dice.count

    def deal(self, stop: int) -> Steps[None]:
        """Apply the modifiers before `stop`."""
        modifiers = self._dice.modifiers
        self.hands = {self._hand([((yield from self.fresh()), self._dice.count)]): Fraction(1)}
        for place, modifier in enumerate(modifiers[:stop]):
            if modifier.scores:
                self._missed += 1
                continue
            self.unrolled = Fraction(), 0
            if modifier.name in KEEPING:
                self._in_order = order_matters(modifiers, place)
                yield from self._turn_over()
                self._in_order = order_matters(modifiers, place + 1)
                yield from self._keep(modifier)
            else:
                self._in_order = order_matters(modifiers, place + 1)
                yield from self._add(modifier)

    def fresh(self) -> Steps[int]:
        bottom, top = face_range(self._dice.sides)
        self._budget.expect(0, top - bottom + 1)
        return (yield from self._kind(dict.fromkeys(range(bottom, top + 1), 1), self._missed))

    def _kind(self, ways: dict[Number, int], missed: int) -> Steps[int]:
        yield from self._budget.spend(20 + 4 * len(ways))
        common = gcd(*ways.values())
        ways = {face: count // common for face, count in ways.items()}
        key = frozenset(ways.items()), missed
        if key not in self._numbers:
            self._numbers[key] = len(self.kinds)
            self.kinds.append(Kind(Distribution(ways, sum(ways.values())), missed))
        return self._numbers[key]

    def _hand(self, runs: Iterable[tuple[int, int]]) -> Hand:
        """Like dice are put together, so that hands which differ in nothing else are equal."""
        some = [run for run in runs if run[1]]
        together = groupby(some if self._in_order else sorted(some), key=lambda run: run[0])
        return tuple((kind, sum(count for _, count in like)) for kind, like in together)

    def _work(self, hand: Hand, chance: Fraction) -> tuple[None, ...]:
        size = chance.denominator
        work = 4 * FRACTION_WORK + 12 * len(hand) + 6 * product_work(size, size)
        return self._budget.spend(work, bits=size.bit_length())

    def _turn_over(self) -> Steps[None]:
        """Make every hand say the face of each of its dice."""
        shown: defaultdict[Hand, Fraction] = defaultdict(Fraction)
        for hand, chance in self.hands.items():
            so_far: Hands = {(): chance}
            for kind in (kind for kind, count in hand for _ in range(count)):
                faces, missed = self.kinds[kind]
                earlier, so_far = so_far, defaultdict(Fraction)
                for face, ways in faces.ways.items():
                    die, share = (
                        (yield from self._kind({face: 1}, missed)),
                        Fraction(ways, faces.out_of),
                    )
                    for start, start_chance in earlier.items():
                        so_far[self._hand([*start, (die, 1)])] += start_chance * share
                        yield from self._work(start, start_chance)
            for whole, whole_chance in so_far.items():
                shown[whole] += whole_chance
                yield from self._work((), whole_chance)
        self.hands = shown

    def _keep(self, modifier: Modifier) -> Steps[None]:
        earlier, self.hands = self.hands, defaultdict(Fraction)
        for hand, chance in earlier.items():
            dice = [kind for kind, count in hand for _ in range(count)]
            faces = [min(self.kinds[kind].faces.ways) for kind in dice]
            dropped = set(dropped_places(faces, modifier))
            kept = tuple((kind, 1) for place, kind in enumerate(dice) if place not in dropped)
            self.hands[self._hand(kept)] += chance
            yield from self._budget.spend(10 * len(dice))
            yield from self._work(kept, chance)

    def split(self, kind: int, modifier: Modifier) -> Steps[_Split]:
        faces, missed = self.kinds[kind]
        hits: dict[Number, int] = {}
        misses: dict[Number, int] = {}
        for face, ways in faces.ways.items():
            (hits if modifier.matches(face) else misses)[face] = ways
            yield from self._budget.spend(5)
        chance = Fraction(sum(hits.values()), faces.out_of)
        return _Split(
            chance, (yield from self._kind(hits, missed)), (yield from self._kind(misses, missed))
        )

    def _add(self, modifier: Modifier) -> Steps[None]:
        new = yield from self.fresh()
        splits: dict[int, _Split] = {}
        for kind in {new, *(kind for hand in self.hands for kind, _ in hand)}:
            splits[kind] = yield from self.split(kind, modifier)
        again = splits[new].chance
        if modifier.repeats and modifier.cap is None and again == 1:
            # Only a die of computed size gets here. Any hand with a die in it is void.
            self.hands = {hand: chance for hand, chance in self.hands.items() if not hand}
            return
        if modifier.explodes or modifier.cap is not None:
            yield from self._one_by_one(modifier, splits, new, goes_on=modifier.repeats)
            return
        if modifier.repeats:
            self.most_dice += _most_repeats(self._largest(), float(again))
            new = splits[new].miss
        if self._in_order or any(self.kinds[kind].missed != self._missed for kind in splits):
            yield from self._one_by_one(modifier, splits, new, goes_on=False)
        else:
            yield from self._reroll_in_place(splits, new)

    def _largest(self) -> int:
        return max((sum(count for _, count in hand) for hand in self.hands), default=0)

    def _reroll_in_place(self, splits: dict[int, _Split], new: int) -> Steps[None]:
        """Where nothing later can tell a new die from an old one, only each die's odds change."""
        self.most_dice += self._largest()
        after = {}
        for kind, (chance, _, miss) in splits.items():
            cases = [(chance, self.kinds[new].faces), (1 - chance, self.kinds[miss].faces)]
            faces = yield from mixed(self._budget, [case for case in cases if case[0]])
            after[kind] = yield from self._kind(dict(faces.ways), self._missed)
        earlier, self.hands = self.hands, defaultdict(Fraction)
        for hand, chance in earlier.items():
            self.hands[self._hand((after[kind], count) for kind, count in hand)] += chance
            yield from self._work(hand, chance)

    def _one_by_one(
        self, modifier: Modifier, splits: dict[int, _Split], new: int, *, goes_on: bool
    ) -> Steps[None]:
        """Test the dice in the order drawn. Each round adds one die to the hands that go on."""
        # By the dice that have been tested, and those that are waiting.
        going: dict[tuple[Hand, Hand], Fraction] = {((), h): p for h, p in self.hands.items()}
        self.hands = defaultdict(Fraction)
        added = 0
        while going and added != modifier.cap:
            if goes_on and modifier.cap is None and sum(going.values()) < self._cut_off:
                self._note_cut(going, splits, new)
                break
            going = yield from self._round(
                going, modifier, splits, ((new, 1),) * goes_on, ((new, added),) * (not goes_on)
            )
            added += 1
        for (tested, waiting), chance in going.items():
            self.hands[self._hand([*tested, *waiting, (new, 0 if goes_on else added)])] += chance
            yield from self._work(tested, chance)
        self.most_dice += added - (not going)

    def _round(
        self,
        going: dict[tuple[Hand, Hand], Fraction],
        modifier: Modifier,
        splits: dict[int, _Split],
        to_test: Hand,
        untested: Hand,
    ) -> Steps[dict[tuple[Hand, Hand], Fraction]]:
        """Test each hand's dice until one matches and adds `to_test`, or it is finished."""
        by_waiting: defaultdict[int, dict[tuple[Hand, Hand], Fraction]]
        by_waiting = defaultdict(lambda: defaultdict(Fraction))
        for state, chance in going.items():
            by_waiting[sum(count for _, count in state[1])][state] = chance
        matched: defaultdict[tuple[Hand, Hand], Fraction] = defaultdict(Fraction)
        for size in range(max(by_waiting), 0, -1):
            for (tested, ((kind, count), *others)), chance in by_waiting[size].items():
                hits, hit, miss = splits[kind]
                rest = ((kind, count - 1), *others) if count > 1 else tuple(others)
                if hits:
                    kept = self._hand([*tested, (hit, 1)]) if modifier.explodes else tested
                    matched[kept, _queued(rest, to_test)] += chance * hits
                if hits != 1:
                    by_waiting[size - 1][self._hand([*tested, (miss, 1)]), rest] += chance * (
                        1 - hits
                    )
                yield from self._work(tested + rest, chance)
                yield from self._work((), chance)
        for (tested, _), chance in by_waiting[0].items():
            self.hands[self._hand([*tested, *untested])] += chance
            yield from self._work(tested, chance)
        return matched

    def _note_cut(
        self, going: dict[tuple[Hand, Hand], Fraction], splits: dict[int, _Split], new: int
    ) -> None:
        owed = sum(
            chance * count * splits[kind].chance
            for (_, waiting), chance in going.items()
            for kind, count in waiting
        )
        self.cut = True
        self.unrolled = owed / (1 - splits[new].chance), new


def _queued(waiting: Hand, new: Hand) -> Hand:
    if waiting and new and waiting[-1][0] == new[0][0]:
        return (*waiting[:-1], (new[0][0], waiting[-1][1] + 1))
    return waiting + new


def _most_repeats(dice: int, chance: float) -> int:
    """About how often rerolls of so many dice match again, at the worst of a billion tries.

    It is the mean of their negative binomial, with room for its spread and for its long tail.
    """
    return int((dice * chance + 6 * (dice * chance) ** 0.5 + 21 * chance) / (1 - chance))


def order_matters(modifiers: tuple[Modifier, ...], start: int) -> bool:
    """Whether the modifiers from `start` on can tell which of two dice was drawn first.

    A cap serves the earliest dice. A keep or a drop takes the earliest of equal faces, which
    count differently if one was drawn after a scoring modifier.
    """
    scored = unequal = False
    for place, modifier in enumerate(modifiers):
        scored |= modifier.scores
        unequal |= scored and modifier.name in ADDING
        if place >= start and (modifier.cap is not None or (unequal and modifier.name in KEEPING)):
            return True
    return False
