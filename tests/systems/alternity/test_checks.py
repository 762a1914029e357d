from fractions import Fraction

import icepool
import pytest

from tests.support.table import modified
from tests.systems.alternity.goods import order

SITUATION = {
    -7: [-20],
    -5: [-20],
    -4: [-12],
    -3: [-8],
    -2: [-6],
    -1: [-4],
    0: [],
    1: [4],
    2: [6],
    3: [8],
    4: [12],
    5: [20],
    6: [20, 20],
    7: [20, 20, 20],
    8: [20, 20, 20, 20],
}


def passing(score, steps):
    dice = (icepool.d(n) if n > 0 else -icepool.d(-n) for n in SITUATION[max(steps, -5)])
    situation = sum(dice, icepool.Die([0]))
    passed = icepool.map(
        lambda control, extra: (
            control < 20 and (control + extra <= score or (control == 1 and steps < 5))
        ),
        icepool.d20,
        situation,
    )
    return Fraction(passed.quantity(True), passed.denominator())


@pytest.mark.parametrize(("steps", "sides"), SITUATION.items())
def test_one_roll_has_the_control_die_and_then_the_situation_dice(table, kay, steps, sides):
    command = {**order(kay), "ruling": modified(steps)}
    assert Fraction(table.quote("buy", **command).success.exact) == passing(12, steps)
    (roll,) = table.do("buy", **command, faces=[10] + [2] * len(sides)).rolls
    assert [(die.sides, die.face) for die in roll.dice] == [(20, 10), *((abs(n), 2) for n in sides)]
    assert roll.total == 10 + sum(2 if n > 0 else -2 for n in sides)


def test_a_huge_penalty_can_still_be_quoted(table, kay):
    assert table.quote("buy", **order(kay), ruling=modified(100)).success.exact == "0"


@pytest.mark.parametrize(
    ("steps", "faces", "outcome"),
    [
        (0, [3], "Amazing"),
        (0, [4], "Good"),
        (0, [6], "Good"),
        (0, [7], "Ordinary"),
        (0, [12], "Ordinary"),
        (0, [13], "Not to be had"),
        (-5, [20, 20], "Critical Failure"),
        (4, [1, 12], "Ordinary"),
        (5, [1, 12], "Not to be had"),
    ],
)
def test_degrees_of_success(table, kay, steps, faces, outcome):
    event = table.do("buy", **order(kay), ruling=modified(steps), faces=faces)
    assert outcome in event.outcome
    assert event.success == ("success" in event.outcome) == bool(table.items(kay))
    assert event.changes == []
    total = f"{steps:+}" if steps else "0"
    assert event.rolls[0].label == f"Bargain check at {total} steps, against 12/6/3"


@pytest.mark.parametrize(
    ("sheet", "skill", "score", "steps"),
    [
        ({"skills": {"small_business": 13}}, "small_business", 13, 0),
        ({"broad_skills": {"business": 11}}, "corporate", 11, 1),
        ({"broad_skills": {"administration": 9}}, "bureaucracy", 9, 1),
        ({"abilities": {"business": 11}}, "illicit", 5, 1),
        ({"broad_skills": {"interaction": 10}}, "bargain", 10, 1),
        ({"broad_skills": {"interaction": 10}}, "interaction", 10, 2),
    ],
)
def test_skills_and_their_fallbacks(table, sheet, skill, score, steps):
    quote = table.quote(
        "buy", **order(table.add("Kay", wealth=6, **sheet)), options={"skill": skill}
    )
    assert Fraction(quote.success.exact) == passing(score, steps)
    assert sum(modifier.value for modifier in quote.modifiers) == steps


@pytest.mark.parametrize(
    ("price", "score"),
    [
        ({}, 10),
        ({"fixed_price": True}, 9),
        ({"market": "corporate"}, 14),
        ({"market": "illegal"}, 15),
        ({"market": "requisition"}, 16),
    ],
)
def test_with_no_skill_named_the_best_that_suits_is_used(table, price, score):
    skills = {"small_business": 9, "bargain": 10, "corporate": 14, "illicit": 15, "bureaucracy": 16}
    kay = table.add("Kay", wealth=6, skills=skills)
    assert table.quote("buy", **order(kay, **price)).success.value == score / 20


@pytest.mark.parametrize(("steps", "skill"), [(0, "Bargain"), (-3, "Business")])
def test_the_best_skill_allows_for_its_penalty(table, steps, skill):
    """On average, one step costs 2.5 at step 0, and only 1 at step -3."""
    kay = table.add("Kay", wealth=6, skills={"bargain": 10}, broad_skills={"business": 12})
    event = table.do("buy", **order(kay), ruling=modified(steps), faces=[1, 1] if steps else [1])
    assert event.rolls[0].label.startswith(skill)


def test_naming_a_skill_with_no_score_is_refused(table):
    kay, options = table.add("Kay", wealth=6), {"skill": "interaction"}
    assert table.refused("buy", **order(kay), options=options).code == "no_skill"


@pytest.mark.parametrize(
    ("face", "formula"),
    [(20, "1d20+1d6"), (13, "1d20"), (12, "1d20-1d4"), (6, "1d20-1d6"), (3, "1d20-1d8")],
)
def test_a_supporting_check_moves_the_step(table, kay, face, formula):
    faces = [face, 5] + [1] * (formula != "1d20")
    event = table.do("buy", **order(kay), options={"sway": "charm"}, faces=faces)
    assert event.rolls[1].formula.replace(" ", "") == formula


def test_three_supporting_checks_stack_in_the_quote(table, kay):
    one = icepool.Die({2: 1, 0: 7, -1: 6, -2: 3, -3: 3})
    total = 3 @ one
    expected = sum(
        Fraction(ways, total.denominator()) * passing(12, steps) for steps, ways in total.items()
    )
    options = {"street_smart": True, "sway": "charm", "bluff": True}
    quote = table.quote("buy", **order(kay, market="illegal"), options=options)
    assert Fraction(quote.success.exact) == expected


def test_street_smart_is_only_for_illegal_goods(table, kay):
    assert table.refused("buy", **order(kay), options={"street_smart": True}).code == "not_illegal"


@pytest.mark.parametrize(
    ("cost", "options", "steps"),
    [(1500, {"contact": True}, -2), (1500, {"forgo": 4}, -4), (6001, {}, 4)],
)
def test_a_contact_forgone_checks_and_a_waived_cost_move_the_step(table, kay, cost, options, steps):
    rare = order(kay, cost, availability=1)
    quote = table.quote("buy", **rare, options=options, ruling={"waive": True})
    assert Fraction(quote.success.exact) == passing(12, 1 + steps)


@pytest.mark.parametrize(
    "options",
    [
        {"contact": True},
        {"status": "authority"},
        {"recent": 0},
        {"skill": "interaction"},
        {"skill": "corporate"},
    ],
)
def test_what_only_the_gm_may_assert_waits_even_at_a_trusting_table(table, options):
    table.do("configure", trusting=True)
    broad = {"interaction": 12, "business": 9}
    kay = table.add("Kay", owner=table.ann, wealth=6, authority=8, broad_skills=broad)
    ware = table.ware("Rifle", {"cost": 1500, "availability": 0})
    assert (
        table.do("buy", by=table.ann, character=kay, ware=ware, options=options).type == "pending"
    )


def test_a_list_skips_a_later_line_that_the_skill_does_not_suit(table, kay):
    wares = [
        table.ware("Rope", {"cost": 1000, "availability": 0}),
        table.ware("Permit", {"cost": 900, "availability": 0, "fixed_price": True}),
    ]
    options = {"skill": "bargain"}
    event = table.do(
        "buy_list", by=table.ann, character=kay, wares=wares, options=options, faces=[1]
    )
    assert event.outcome == "Bought 1 of 2"
