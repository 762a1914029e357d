"""Totals and the state of each die, from scripted faces."""

import json
from collections import deque
from pathlib import Path

import msgspec
import pytest

from vttbridge.dice import Roll, VoidRollError, evaluate, parse_recorded, roll

# Each case's `oracle` names the independent rollers that gave its total.
CROSS_CHECKED = json.loads(Path(__file__).with_name("formulas.json").read_text("utf-8"))

# Worked out from Foundry's rules. The browser's verifier and the chat cards are held to them too.
VECTORS = json.loads(Path(__file__).with_name("notation_vectors.json").read_text("utf-8"))


def scripted(formula, draws):
    script = deque(draws)
    result = roll(formula, lambda sides: script.popleft())
    assert not script, "scripted dice left unrolled"
    return result


@pytest.mark.parametrize("case", CROSS_CHECKED, ids=lambda case: case["expr"])
def test_agrees_with_other_rollers(case):
    dice = list(zip(case["sides"], case["faces"], strict=True))
    script = deque((3, face + 2) if sides == "F" else (sides, face) for sides, face in dice)

    def draw(sides):
        expected_sides, face = script.popleft()
        assert sides == expected_sides
        return face

    result = evaluate(parse_recorded(case["expr"]), draw)
    assert result.total == case["total"]
    assert [(die.sides, die.face) for die in result.dice] == dice


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["formula"])
def test_follows_foundrys_rules(vector):
    special = {"F": (3, 2), "C": (2, 1)}  # what is drawn, and how far that is above the face
    script = deque(vector["dice"])

    def draw(sides):
        die = script.popleft()
        expected_sides, above = special.get(die["sides"], (die["sides"], 0))
        assert sides == expected_sides
        return die["face"] + above

    try:
        result = roll(vector["formula"], draw)
    except VoidRollError as void:
        result = Roll(vector["formula"], None, void.dice)
    assert json.loads(msgspec.json.encode(result)) == vector


TOTALS = [
    # as people type
    ("1D20+4", [9], 13),
    ("1d20−2", [10], 8),
    ("1d20–2", [10], 8),
    ("1d20 — 2", [10], 8),
    ("2d20 +5", [3, 4], 12),
    ("\u00a02d20\u00a0+\u202f5\n", [3, 4], 12),
    ("\ufeff1d20\u200b+1", [3], 4),
    ("２Ｄ６＋１", [3, 4], 8),
    ("1d6 × 10 ÷ 4", [2], 5),
    ("4D6KH3", [3, 6, 1, 4], 13),
    ("4d6dl", [3, 6, 1, 4], 13),
    ("1d20+5 # bribe", [7], 12),
    ("1d20[haggle]+5", [7], 12),
    ("d%", [100], 100),
    ("3d6!", [6, 2, 3, 6, 1], 18),
    ("1d20 + -2", [10], 8),
    ("1d20 - -2", [10], 12),
    ("3d10cs≥8", [8, 7, 9], 2),
    # modifiers
    ("3d6x2>=5", [5, 6, 5, 6, 1], 23),
    ("1d6x2>=5", [5, 6, 6], 17),
    ("1d1x3=1", [1, 1, 1, 1], 4),
    ("3d6r1<3", [1, 2, 5, 4], 11),
    ("1d6rr2<7", [1, 2, 3], 3),
    ("1d6r", [1, 1], 1),
    ("2d6kh1x", [6, 6, 3], 9),
    ("2d6xkh1", [6, 6, 3, 2], 6),
    ("2d6r1cf1", [1, 4, 1], 1),
    ("3d6cs", [6, 5, 6], 2),
    ("3d6cf", [1, 5, 6], 1),
    ("3d6kh2cs>1", [2, 3, 4], 2),
    ("2d6min4cs>=4", [1, 5], 1),
    ("1d20kh", [3], 3),
    ("2d6xkh5", [6, 4, 1], 11),
    ("1d20cs>=25", [20], 0),
    ("2d6min6", [1, 2], 12),
    ("2d6r!>4", [1, 2, 5, 3], 10),
    ("2dFr<0", [1, 2, 3], 1),
    ("0d6+2", [], 2),
    # arithmetic
    ("7", [], 7),
    ("-1d4-(1d6-2)", [3, 5], -6),
    ("10-1d4-2", [3], 5),
    ("24/1d4/2", [3], 4),
    ("1d6/2", [5], 2.5),
    ("1d6*1.5", [4], 6),
    ("1d6*.1+0.2", [1], 0.3),
    ("floor(1d100/49*49)", [1], 1),
    ("floor(-1d6/2)", [5], -3),
    ("ceil(-1d6/2)", [5], -2),
    ("round(1d6/2)", [5], 3),
    ("round(-1d6/2)", [5], -2),
    ("round(1d6/3)", [4], 1),
    ("abs(1d4-1d6)", [1, 6], 5),
    ("6/(1d4-2)", [1], -6),
    ("9007199254740990+1d6", [1], 2**53 - 1),
]


@pytest.mark.parametrize(("formula", "draws", "total"), TOTALS)
def test_total(formula, draws, total):
    result = scripted(formula, draws)
    assert result.total == total
    assert type(result.total) is type(total)


STATES = [
    ("2d6+1", [3, 4], [{}, {}]),
    ("1d6+2+1d6", [3, 4], [{}, {"term": 1}]),
    ("0d6+2*1d6", [3], [{"term": 1}]),
    ("3d6kh2", [2, 5, 2], [{"dropped": True}, {}, {}]),
    ("3d6kl2", [5, 2, 5], [{"dropped": True}, {}, {}]),
    ("2d6r", [1, 4, 2], [{"rerolled": True}, {}, {}]),
    ("1d6x", [6, 2], [{"exploded": True}, {}]),
    ("2d6min3", [1, 3], [{"value": 3}, {}]),
    ("2d6cs>4", [5, 4], [{"success": True, "value": 1}, {"value": 0}]),
    ("2d6cf", [1, 4], [{"failure": True}, {"value": 0}]),
]


@pytest.mark.parametrize(("formula", "faces", "states"), STATES)
def test_encoded_dice_carry_only_what_happened_to_them(formula, faces, states):
    result = scripted(formula, faces)
    encoded = msgspec.json.encode(result)
    dice = [{"sides": 6, "face": face} | state for face, state in zip(faces, states, strict=True)]
    assert json.loads(encoded) == {"formula": result.formula, "total": result.total, "dice": dice}
    assert msgspec.json.decode(encoded, type=Roll) == result


@pytest.mark.parametrize(
    ("formula", "face", "drawn", "cause"),
    [
        ("1d6/(1d4-1)+1d8", 1, 2, "divided by zero"),
        ("1d6x", 6, 1000, "more than 1,000 dice"),
        ("1d6rr", 1, 1000, "more than 1,000 dice"),
        ("500d6xo+1d6", 6, 1000, "more than 1,000 dice"),
        ("(1d1000)d6", 1000, 1000, "more than 1,000 dice"),
        ("(2d1000)d6", 501, 2, "at most 1,000 dice"),
        ("1d(1d6)x", 1, 1000, "more than 1,000 dice"),
        ("9007199254740990+1d6", 2, 1, "total is beyond"),
        ("-9007199254740991*1d6", 2, 1, "total is beyond"),
    ],
)
def test_a_void_roll_keeps_its_dice(formula, face, drawn, cause):
    with pytest.raises(VoidRollError, match=cause) as void:
        roll(formula, lambda sides: face)
    assert [die.face for die in void.value.dice] == [face] * drawn
