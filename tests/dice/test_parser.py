"""Canonical notation, and what is refused before any draw."""

import pytest

from vttbridge.dice import FormulaError, parse, roll


@pytest.mark.parametrize(
    ("typed", "text", "comment"),
    [
        (" D20 + 05 ", "1d20+5", ""),
        ("d% − df", "1d100-1dF", ""),
        ("4d6k3+4d6d+2d20kl", "4d6kh3+4d6dl1+2d20kl1", ""),
        ("3d6!≥5", "3d6x>=5", ""),
        ("3d6X2>=5", "3d6x2>=5", ""),
        ("+1d20 + -2 * -1", "1d20-2*-1", ""),
        ("FLOOR (1d6 × .50)", "floor(1d6*0.5)", ""),
        ("1d20+5 # Bribe – 2×  #1 ", "1d20+5", "Bribe – 2× #1"),
        ("1d20 [ Haggle #2 – <b> ]+5[]", "1d20[Haggle #2 – <b>]+5", ""),
        ("{ D8! , d6! }K + 2", "{1d8x,1d6x}kh1+2", ""),
        ("( 2 + 1 )D( 4 * 2 )[fire]", "(2+1)d(4*2)[fire]", ""),
        ("DC + 3DCC1 % MAX (1, 2)", "1dc+3dcc1%max(1,2)", ""),
        ("3d6!odd+3d6xod", "3d6xodd+3d6xodl1", ""),
        ("(1d6+1)[火]#[", "(1d6+1)[火]", "["),
    ],
)
def test_canonical_text(typed, text, comment):
    parsed = parse(typed)
    assert (parsed.text, parsed.comment) == (text, comment)


REFUSALS = [  # formula, position, part of the message
    ("", 1, "expected a number or dice"),
    ("# only words", 1, "expected a number or dice"),
    ("1d20 5", 6, "found '5'"),
    ("1 d20", 3, "found 'd20'"),
    ("1d 20", 3, "number of sides"),
    ("4d6zz", 4, "expected a modifier"),
    ("4d6 kh3", 5, "found 'kh3'"),
    ("4d6df", 4, "which faces fail"),
    ("1d20+", 6, "the formula ends"),
    ("1d20 − @str", 8, "found '@str'"),
    ("1,000", 2, "found ',000'"),
    ("1.5d6", 4, "found 'd6'"),
    ("1d6²", 4, "found '²'"),
    ("2(1d6)", 2, "found '(1d6)'"),
    ("(1d4) d6", 7, "found 'd6'"),
    ("{1d6,1d8", 9, "'}' to close the bracket at position 1"),
    ("{}", 2, "expected a number or dice"),
    ("{1d6,1d8}x", 10, "a pool takes only"),
    ("{1d6,1d8}cs", 10, "give cs a target"),
    ("{4d6}kh3", 6, "keeps 3 of only 1"),
    ("{1d6,1d8}dl2", 10, "would leave none"),
    ("(1+1)d6kh3", 8, "keeps 3 of only 2"),
    ("(1d4)d6r7", 8, "never shows 7"),
    ("floor(1,2)", 8, "to close the bracket"),
    ("clamp(1d6,2)", 6, "takes 3 numbers"),
    ("3d6ms", 4, "give ms a target"),
    ("3d6ms5ms6", 7, "only one ms"),
    ("3d6even2", 4, "takes no number"),
    ("3d6c1", 4, "calls a coin"),
    ("3dcc2", 4, "calls a coin"),
    ("3dcr", 4, "which side"),
    ("2**3", 3, "found '*3'"),
    ("2*(1d6", 7, "bracket at position 3"),
    ("1d6)", 4, "found ')'"),
    ("sqrt(4)", 1, "no exact result"),
    ("1d6[fire", 4, "label"),
    ("1d6[a\x1b]", 6, "not a printable"),
    ("1d6 # \ud800", 7, "not a printable"),
    ("1d20 >= 10", 6, "belongs to a modifier"),
    ("1d6r<", 6, "number to compare"),
    ("1d6min", 7, "number right after min"),
    ("4d6kh0", 4, "at least one"),
    ("4d6cs2>3", 4, "not both"),
    ("3d6!!", 4, "not supported"),
    ("3d6x10", 4, "multiply with *"),
    ("4dFr", 4, "which Fate faces"),
    ("1d0", 3, "sides"),
    # would be misread
    ("4#1d20+2", 2, "several rolls"),
    (" ６ ＃ 4D6k3 # stats", 4, "several rolls"),
    ("2+2#d20", 4, "no dice"),
    ("2#3#1d6", 2, "no dice"),
    ("2d6r!=4", 5, "no 'not equal'"),
    ("2d6!=4", 4, "x=4"),
    ("5d10cs<>1", 7, "no 'not equal'"),
    ("1d20 ≠ 4", 6, "no 'not equal'"),
    ("2d6r==4", 5, "write = "),
    ("5d10cs=>8", 7, "write >= "),
    ("2d6r=<2", 5, "write <= "),
    ("1d20d4", 5, "1d20+1d4"),
    ("2d6dh2", 4, "would leave none"),
    ("4d6kh2dl2", 7, "would leave none"),
    ("2d6x1d4", 6, "would leave none"),
    ("2d6kh5", 4, "keeps 5 of only 2"),
    ("1d20k20", 5, "keeps 20 of only 1"),
    ("2d6xokh5", 6, "keeps 5 of only 4"),
    ("2d6x1>4kh5", 8, "keeps 5 of only 3"),
    ("1+floor(1d6r7/2)", 12, "never shows 7"),
    ("3d6xo10", 4, "multiply with *"),
    ("5d6cs8", 4, "never shows 8"),
    ("1d6x>6", 4, "write >=6"),
    ("2d6r<1", 4, "write <=1"),
    ("2d6r0<3", 4, "cap of 0"),
    ("2d6min7", 4, "each die"),
    ("3d6max15", 4, "each die"),
    # bound to fail
    ("1d1x", 4, "never end"),
    ("1d6rr<7", 4, "never end"),
    ("1d20+1d6x>0", 9, "never end"),
    ("1/0", 2, "divides by zero"),
    ("1d6/(2-2)", 4, "divides by zero"),
    ("1d6/0d6x", 4, "divides by zero"),
    ("1d6/(1d1-1)", 4, "divides by zero"),
    ("1d6/floor(1d4/5)", 4, "divides by zero"),
    ("1d6/1d6cs>6", 4, "divides by zero"),
    ("1d6/2d6dl2", 4, "divides by zero"),
    ("1d6%0", 4, "divides by zero"),
    ("(1/0)d6", 3, "divides by zero"),
    ("1d6/{0,0d6}kh", 4, "divides by zero"),
    ("pow(0,-1)", 4, "divides by zero"),
    ("pow(4,0.5)", 4, "whole power"),
    ("1d(1-1)", 1, "number of sides"),
    ("1d(5/2)", 1, "number of sides"),
    ("1d(1d6-6)", 1, "number of sides"),
    ("(1d4)d1x", 8, "never end"),
    # over budget
    ("(1000*1000)d6", 1, "at most 1,000 dice"),
    ("(-1001)d6", 1, "at most 1,000 dice"),
    ("(1d6+999)d6", 1, "at most 1,000 dice"),
    ("1000d(1d6)", 1, "at most 1,000 dice"),
    ("{600d6,401d6}kh", 8, "at most 1,000 dice"),
    ("1d(1d6+1000000)", 1, "number of sides"),
    ("pow(9,999999999999)", 4, "too many digits"),
    ("{" * 21 + "1" + "}" * 21, 21, "20 deep"),
    ("100000000d20", 1, "at most 1,000 dice"),
    ("600d6+401d6", 7, "at most 1,000 dice"),
    ("501d6r<7", 6, "at most 1,000 dice"),
    ("1d1x1000=1", 4, "at most 1,000 dice"),
    ("1d1000001", 3, "sides"),
    ("1d6+9007199254740992", 5, "a number may be at most"),
    ("9007199254740991+1d6", 1, "total would be beyond"),
    ("1d6" + "r1" * 11, 24, "at most 10 modifiers"),
    ("(" * 21 + "1" + ")" * 21, 21, "20 deep"),
    ("(" * 2000 + "1" + ")" * 2000, 501, "at most 500 characters"),
    ("+".join(["d%"] * 100), 299, "written out in full"),
]


@pytest.mark.parametrize(
    ("formula", "position", "cause"), REFUSALS, ids=[ascii(row[0][:24]) for row in REFUSALS]
)
def test_refused_before_any_draw(formula, position, cause):
    with pytest.raises(FormulaError) as refusal:
        roll(formula, lambda sides: pytest.fail("a die was drawn"))
    assert refusal.value.position == position
    assert f"position {position}:" in str(refusal.value)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("formula", "total"),
    [
        ("1000d1000000", 1000),
        ("1d1x999=1", 1000),
        ("1d6" + "r2" * 10, 1),
        ("(" * 20 + "1d6" + ")" * 20, 1),
        ("1+" * 249 + "10", 259),
        ("-" * 499 + "1", -1),
    ],
    ids=["dice", "explosions", "modifiers", "depth", "length", "signs"],
)
def test_the_whole_budget_can_be_used(formula, total):
    assert roll(formula, lambda sides: 1).total == total
