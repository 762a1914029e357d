"""What holds for any text, and for any well-formed formula."""

from contextlib import suppress
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vttbridge.dice import DiceError, FormulaError, VoidRollError, evaluate, parse, read_rolls, roll

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
seeds = st.integers(0, 2**32)


def joined(*parts):
    choices = (st.sampled_from(part) if isinstance(part, list) else part for part in parts)
    return st.tuples(*choices).map("".join)


modifiers = st.one_of(
    joined(["k", "kh", "KL", "d", "dl", "dh", "min", "max"], ["1", "2", "5"]),
    joined(
        ["r", "rr", "x", "xo", "!", "cs", "cf", "df", "sf", "ms"],
        ["", "1", "=2", "<2", "≥3", ">0", "2<=4"],
    ),
    st.sampled_from(["even", "odd"]),
)
terms = joined(
    ["", "0", "1", "3"],
    ["d1", "d2", "D6", "d%", "dF", "dc"],
    st.lists(modifiers, max_size=3).map("".join),
    ["", " [Fire #1]"],
)
formulas = st.recursive(
    terms | st.sampled_from(["0", "1", "02", ".50", "9007199254740991"]),
    lambda inner: (
        joined(inner, ["+", " − ", "*", "/", "+-", "÷-", "%"], inner)
        | joined(["min(", "max(", "pow(", "clamp(1,"], inner, [","], inner, [")"])
        | joined(["{"], inner, [","], inner, ["}", "}kh", "}dh", "}cs>1", "}cfkl"])
        | joined(["("], inner, [")d6", ")d2x", ")d(1d4)"])
        | joined(["2d("], inner, [")", ")xo"])
        | joined(["(", "-(", "floor(", "ceil(", "round(", "abs(", "sign(", "trunc("], inner, [")"])
    ),
    max_leaves=4,
)
scraps = st.lists(
    st.sampled_from([*"0129dFxrkw!<=+-*/().[]{},# ", "1d6", "1d20", "cs", "min", " adv", " hit"])
).map("".join)


def source(seed):
    random = Random(seed)
    return lambda sides: random.randint(1, sides)


def outcome(parsed, seed):
    try:
        return evaluate(parsed, source(seed))
    except VoidRollError as void:
        return void.dice


@settings(seeded, max_examples=400)
@given(st.text() | scraps | joined(formulas, scraps), seeds)
def test_any_text_gives_a_total_or_a_dice_error(text, seed):
    try:
        result = roll(text, source(seed))
    except DiceError as error:
        sound = (
            error.dice if isinstance(error, VoidRollError) else 0 < error.position <= len(text) + 1
        )
    else:
        sound = abs(result.total) < 2**53 and msgspec.json.encode(result)
    assert sound


@settings(seeded, max_examples=300)
@given(scraps | joined(formulas, scraps))
def test_whatever_is_read_or_suggested_can_be_rolled(text):
    try:
        readings = [read_rolls(text)]
    except FormulaError as error:
        readings = list(map(read_rolls, error.suggestions))
    for wanted in (wanted for reading in readings for wanted in reading.rolls):
        assert parse(wanted.formula.text).text == wanted.formula.text


@seeded
@given(formulas, seeds)
def test_canonical_text_means_the_same(formula, seed):
    try:
        parsed = parse(formula)
    except FormulaError:
        return
    again = parse(parsed.text)
    assert again.text == parsed.text
    assert outcome(again, seed) == outcome(parsed, seed)


@seeded
@given(terms.filter(lambda term: "ms" not in term), seeds)
def test_the_dice_account_for_a_terms_total(term, seed):
    with suppress(DiceError):
        result = roll(term, source(seed))
        counted = [die for die in result.dice if not (die.dropped or die.rerolled)]
        assert result.total == sum(die.face if die.value is None else die.value for die in counted)


@seeded
@given(formulas, seeds)
def test_a_total_that_can_be_rolled_is_never_ruled_out(formula, seed):
    """If two totals differ, dividing by the distance from one of them must not be refused."""
    try:
        first, second = (roll(f"floor({formula})", source(seed + n)).total for n in (0, 1))
    except DiceError:
        return
    if first != second:
        divided = f"1/(floor({formula})-{first})"
        assert roll(divided, source(seed + 1)).total == 1 / (second - first)
        with pytest.raises(VoidRollError):
            roll(divided, source(seed))


@seeded
@given(
    st.lists(joined(["+", "-"], ["3", "1d20", "0d4", "2d6", "(1d8-2)"]), min_size=1, max_size=6),
    seeds,
)
def test_plain_sums_roll_as_the_full_evaluator_would(parts, seed):
    parsed = parse("".join(parts))
    assert parsed.plain is not None
    assert outcome(parsed, seed) == outcome(msgspec.structs.replace(parsed, plain=None), seed)
