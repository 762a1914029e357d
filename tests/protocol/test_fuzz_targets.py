"""The fuzzers' own starting points, so that they keep working between runs."""

from fuzz import targets
from vttbridge.dice import Roll


def test_the_formulas_roll():
    assert {type(targets.formula(seed)) for seed in targets.formula_seeds()} == {Roll}


def test_the_formulas_have_odds():
    assert all(targets.odds(seed)[0]["totals"] for seed in targets.formula_seeds())


def test_the_frames_reach_the_rules():
    answers = [targets.frame(seed) for seed in targets.frame_seeds()]
    assert sum("seq" in answer for answer in answers) > len(answers) / 4


def test_the_shops_are_read():
    assert {len(targets.shop(seed).listings) for seed in targets.shop_seeds()} == {4}
