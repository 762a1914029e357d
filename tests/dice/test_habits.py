"""What people type into a dice box, and what they are offered when it is unclear."""

import pytest

from vttbridge.dice import FormulaError, read_rolls


def read(typed):
    reading = read_rolls(typed)
    return [wanted.formula.text for wanted in reading.rolls], reading.comment


@pytest.mark.parametrize(
    ("typed", "formulas", "comment"),
    [
        ("/r 1d20+5", "1d20+5", ""),
        (" /ROLL2d6", "2d6", ""),
        ("/r 2#d6 ogres", "1d6 1d6", "ogres"),
        ("1d20+5 Stealth, quietly", "1d20+5", "Stealth, quietly"),
        ("1d20+5: vs DC 15", "1d20+5", "vs DC 15"),
        ("1d20 goblin #2", "1d20", "goblin #2"),
        ("2d6[fire] damage # 1d4+1 more", "2d6[fire]", "damage # 1d4+1 more"),
        *((f"1d20 {words}", "1d20", words) for words in ("dex", "rapier", "max damage", "disarm")),
        *((f"1d20 {words}", "1d20", words) for words in ("(hide)", "攻撃", "take 10", "reroll")),
        ("1d20+5 adv", "2d20kh1+5", ""),
        ("d20 DIS +5 save", "2d20kl1+5", "save"),
        ("1d20dis", "2d20kl1", ""),
        ("adv 1d20+1d4", "2d20kh1+1d4", ""),
        ("1d4[1d20]+1d20r1min10 with advantage", "1d4[1d20]+2d20r1min10kh1", ""),
        ("adv", "2d20kh1", ""),
        ("adv Stealth", "2d20kh1", "Stealth"),
        ("2#adv+5, dis-1", "2d20kh1+5 2d20kh1+5 2d20kl1-1", ""),
        ("1d20 # adv", "1d20", "adv"),
        ("1d20+5, 2d6", "1d20+5 2d6", ""),
        ("1d20+5,2d6;d4 Longsword", "1d20+5 2d6 1d4", "Longsword"),
        ("1d20 adv, 1d20 # a, 2d6", "2d20kh1 1d20", "a, 2d6"),
        ("{1d8,1d6}kh, max(1,1d4), 2#(1+1)d6", "{1d8,1d6}kh1 max(1,1d4) (1+1)d6 (1+1)d6", ""),
        ("3w6+W20", "3d6+1d20", ""),
        ("2#4W6k3", "4d6kh3 4d6kh3", ""),
        ("2t6, 3k6, k100, 2Д6, 1к20, 2n6", "2d6 3d6 1d100 2d6 1d20 2d6", ""),
        ("3 # DC 15", "3", "DC 15"),
    ],
)
def test_habits(typed, formulas, comment):
    assert read(typed) == (formulas.split(), comment)


def test_words_within_a_list_label_their_own_rolls():
    reading = read_rolls("1d20+5 to hit, 2#2d6 damage # Longsword")
    assert [wanted.label for wanted in reading.rolls] == ["to hit", "damage", "damage"]
    assert reading.comment == "Longsword"


@pytest.mark.parametrize(
    ("typed", "repeats", "text", "comment"),
    [
        ("4#1d20+2", 4, "1d20+2", ""),
        (" 6 # 4d6k3 # stats #2", 6, "4d6kh3", "stats #2"),
        ("３＃ｄ％", 3, "1d100", ""),
        ("2#floor(dF/2)", 2, "floor(1dF/2)", ""),
        ("20#50d6", 20, "50d6", ""),
        ("1#d6", 1, "1d6", ""),
        ("1d20 #2", 1, "1d20", "2"),
        ("1d20 # 2d6 on a hit", 1, "1d20", "2d6 on a hit"),
        ("3 # a comment", 1, "3", "a comment"),
        ("3 # 2nd wound, add 1", 1, "3", "2nd wound, add 1"),
    ],
)
def test_repeats(typed, repeats, text, comment):
    assert read(typed) == ([text] * repeats, comment)


@pytest.mark.parametrize(
    ("typed", "position", "cause"),
    [
        ("0#1d6", 1, "from 1 to 20 times"),
        (" 21#1d6", 2, "from 1 to 20 times"),
        ("20#51d6", 4, "at most 1,000 dice"),
        ("4#1d20zz", 7, "expected a modifier"),
        ("4#1d", 5, "number of sides"),
        ("3 # takes 2d6", 5, "found 'takes 2d6'"),
        ("4#1d20d4", 7, "would leave none"),
        ("2#3#1d6", 2, "no dice"),
        ("1.5#1d6", 4, "no dice"),
        ("20#1d6, 1d6", 9, "at most 20 rolls"),
        ("600d6, 401d6", 8, "at most 1,000 dice"),
        ("1d20, 1d6r7", 10, "never shows 7"),
        ("1d20, 5 # five", 8, "needs dice"),
        ("5, 1d20", 2, "found ', 1d20'"),
        ("1,000", 2, "found ',000'"),
        ("3 wounds", 3, "found 'wounds'"),
        ("/r 1d20zz", 8, "expected a modifier"),
        ("1d20 adv dis", 10, "one adv or one dis"),
        ("adv" + "+1" * 248, 1, "500 characters"),
    ],
)
def test_refused_with_its_position(typed, position, cause):
    with pytest.raises(FormulaError, match=f"position {position}: .*{cause}"):
        read_rolls(typed)


UNCLEAR = {
    "1d20 5": ["1d20+5", "1d20 # 5"],
    "/r 1d20 5 hide": ["/r 1d20+5 hide", "/r 1d20 # 5 hide"],
    "1d20 5, 2d6": ["1d20+5, 2d6", "1d20[5], 2d6"],
    "1d20 2nd try": ["1d20 # 2nd try"],
    "1d20 1d4": ["1d20+1d4", "1d20, 1d4", "1d20 # 1d4"],
    "4d6 kh3": ["4d6kh3", "4d6 # kh3"],
    "4d6 xkh3": ["4d6xkh3", "4d6 # xkh3"],
    "2d20+5 kh": ["2d20kh+5", "2d20+5 # kh"],
    "5d10 cs >= 8": ["5d10cs>=8", "5d10 # cs >= 8"],
    "5d10cs >= 8": ["5d10cs>=8"],
    "1d20>=10": ["1d20cs>=10"],
    "3d6 x 10": ["3d6*10", "10#3d6", "3d6 # x 10"],
    "3d6x10": ["3d6*10"],
    "6x4d6": ["6#4d6", "6*4d6"],
    "6 4d6": ["6#4d6", "6+4d6"],
    "2(1d6)": ["2*(1d6)"],
    "2 d 6": ["2d6"],
    "1d20d4": ["1d20+1d4"],
    "1d6x>6": ["1d6x>=6"],
    "2d6r==4": ["2d6r=4"],
    "4d6df": ["4d6df=1"],
    "1d6*1,5+1d4": ["1d6*1.5+1d4", "1d6*1 # 5+1d4"],
    "1d6*1,000": ["1d6*1000", "1d6*1 # 000"],
    "1d20 plus 5": ["1d20 + 5", "1d20 # plus 5"],
    "4d6 drop lowest": ["4d6dl1", "4d6 # drop lowest"],
    "4d6 keep 3": ["4d6kh3", "4d6 # keep 3"],
    "2d20+1 take the lower": ["2d20kl1+1", "2d20+1 # take the lower"],
    "2d6 reroll 1s": ["2d6r1", "2d6 # reroll 1s"],
    "2d6 exploding": ["2d6x", "2d6 # exploding"],
    "2d6 fire + 1d4 cold": ["2d6[fire] + 1d4[cold]", "2d6 # fire + 1d4 cold"],
    "1d20 hit 2d6": ["1d20 hit, 2d6", "1d20 # hit 2d6"],
    "1d20 hide adv": ["1d20 adv hide", "1d20 # hide adv"],
    "1d20+5hide": ["1d20+5 # hide"],
    "Hide: 1d20+5": ["1d20+5 # Hide"],
    "2d6 adv": ["3d6kh2", "{2d6,2d6}kh1"],
    "2d20+1 dis": ["2d20kl1+1", "{2d20+1,2d20+1}kl1"],
    "1d20+1d20 adv": ["{1d20+1d20,1d20+1d20}kh1"],
    "5k3": ["5d3", "5d10kh3"],
    "4d6+2k3": ["4d6+2d3"],
    # Nothing that is offered may roll in public what was meant for the GM.
    "/gmr 1d20": [],
    "/br 1d20 5": [],
}


@pytest.mark.parametrize("typed", UNCLEAR)
def test_what_is_unclear_is_refused_with_what_to_type(typed):
    with pytest.raises(FormulaError) as refusal:
        read_rolls(typed)
    assert refusal.value.suggestions == UNCLEAR[typed]
