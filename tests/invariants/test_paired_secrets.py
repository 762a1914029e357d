"""Two tables that differ only in secrets look the same from outside."""

import os
import random
from collections import Counter

import pytest

from tests.invariants.definitions import random_definition
from tests.invariants.pairs import Pair
from tests.support.invented import INVENTED, invented
from vttbridge.systems import SYSTEMS
from vttbridge.systems.defined import read_definition, system_from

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


@pytest.mark.parametrize("seed", range(PAIRS * 2))
def test_nor_can_they_in_a_made_up_game(seed):
    play_briefly(system_from(read_definition(random_definition(random.Random(seed)))), seed)


@pytest.mark.parametrize("seed", range(PAIRS // 4))
@pytest.mark.parametrize("name", INVENTED)
def test_nor_in_a_game_from_a_file(name, seed):
    play_briefly(invented(name), seed)


def play_briefly(system, seed):
    pair = Pair(system, seed)
    for _ in range(150):
        pair.play()
    assert pair.tally["secrets"]
    assert pair.tally["events"]
