"""Two tables that differ only in secrets look the same from outside."""

import os
from collections import Counter

import pytest

from tests.invariants.pairs import Pair
from vttbridge.systems import SYSTEMS

PAIRS = int(os.environ.get("VTTBRIDGE_CAMPAIGNS", "12"))


@pytest.mark.timeout(max(180, PAIRS))
@pytest.mark.parametrize("system", SYSTEMS)
def test_outsiders_cannot_tell_the_tables_apart(system):
    tally = Counter()
    for seed in range(PAIRS):
        pair = Pair(system, seed)
        for _ in range(200):
            pair.play()
        tally += pair.tally
    # Likeness proves nothing unless there were secrets to keep and answers to compare.
    compared = ("secrets", "events", "quotes", "refusals", "snapshots", "shop pages")
    assert min(tally[kind] for kind in compared) > 10 * PAIRS, tally
