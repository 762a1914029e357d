"""The sum of the highest, the lowest or the middle few of several rolls."""

from collections import defaultdict
from collections.abc import Callable
from math import comb, prod

from vttbridge.dice.arithmetic import Number
from vttbridge.dice.odds.budget import FRACTION_WORK, Budget, Steps, product_work
from vttbridge.dice.odds.distribution import VOID, Distribution

# By how many rolls of each group have no face yet: the ways to reach each sum so far.
_Sums = defaultdict[tuple[int, ...], defaultdict[Number, int]]


def ranked_sum(
    budget: Budget,
    groups: list[tuple[int, Distribution]],
    kept: slice,
    worth: Callable[[Number], Number],
) -> Steps[Distribution]:
    """Each group is so many like rolls. `kept` picks from all of them, sorted from the lowest.

    Faces are dealt out in order, starting from whichever end reaches the last kept roll sooner.
    """
    if not all(odds.ways for _, odds in groups):
        return VOID
    counts = tuple(count for count, _ in groups)
    rolls = sum(counts)
    downward = rolls - kept.start < kept.stop
    first, last = (rolls - kept.stop, rolls - kept.start) if downward else (kept.start, kept.stop)
    budget.expect(0, bits=sum(n * (odds.out_of - 1).bit_length() for n, odds in groups))
    out_of = prod(odds.out_of**count for count, odds in groups)
    budget.expect(sum(len(odds.ways) for _, odds in groups) * 100)
    faces = sorted({face for _, odds in groups for face in odds.ways}, reverse=downward)
    work = product_work(out_of, out_of) if all(isinstance(f, int) for f in faces) else FRACTION_WORK

    undealt = [sum(odds.ways.values()) for _, odds in groups]  # the ways of the faces to come
    done: defaultdict[Number, int] = defaultdict(int)
    sums: _Sums = defaultdict(lambda: defaultdict(int), {counts: defaultdict(int, {0: 1})})
    for face in faces:
        value = worth(face)
        for group, (_, odds) in enumerate(groups):
            if not (ways := odds.ways.get(face)):
                continue
            undealt[group] -= ways
            earlier, sums = sums, defaultdict(lambda: defaultdict(int))
            for left, reached in earlier.items():
                placed, most = rolls - sum(left), left[group]
                for dealt in range(0 if undealt[group] else most, most + 1):
                    now = (*left[:group], most - dealt, *left[group + 1 :])
                    gain = value * max(0, min(placed + dealt, last) - max(placed, first))
                    weight = comb(most, dealt) * ways**dealt
                    finished = placed + dealt >= last
                    if finished:
                        weight *= prod(map(pow, undealt, now))
                    target = done if finished else sums[now]
                    for total, count in reached.items():
                        target[total + gain] += count * weight
                    yield from budget.spend(work * (len(reached) + 15 + len(now)), len(target))
    return Distribution(done, out_of) if rolls else Distribution.certain(0)
