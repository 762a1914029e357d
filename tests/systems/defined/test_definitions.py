"""What a definition can say, and how its mistakes and excesses are refused."""

import re
from pathlib import Path

import pytest

from tests.support.table import Table, modified, moves, notes
from vttbridge.systems import PRESETS
from vttbridge.systems.defined import (
    DefinitionError,
    from_toml,
    plain,
    preset_text,
    read_definition,
    system_from,
    to_toml,
)
from vttbridge.table.views import view

PAGE = (Path(__file__).parents[3] / "docs" / "game-format.md").read_text(encoding="utf-8")
FAVOURS = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)[0]
SHADES = [
    {"id": "black", "label": "Black", "value": 4},
    {"id": "grey", "label": "Grey", "value": 3},
]
ASK = {"id": "ask", "label": "Ask", "dice": [{"count": 2, "sides": 6}], "add": "modifiers"}


def game(*, buy=None, **more):
    """Favours, with these settings changed."""
    given = from_toml(FAVOURS)
    given["sheet"] += [
        {"id": "secret", "label": "Secret", "default": 5},
        {"id": "shade", "label": "Shade", "kind": "choice", "options": SHADES, "public": True},
    ]
    return {**given, "buy": given["buy"] | (buy or {}), **more}


def problems(given):
    with pytest.raises(DefinitionError) as refused:
        system_from(read_definition(given))
    return list(map(str, refused.value.problems))


def shopping(given):
    table = Table(system_from(read_definition(given)))
    table.kay = table.add("Kay", owner=table.ann)
    table.order = {"character": table.kay, "ware": table.ware("Horse", {"cost": 9})}
    return table


def test_the_documented_game():
    table = shopping(from_toml(FAVOURS))
    odds = table.quote("buy", **table.order)
    # 2d6 + 2 is 12 or more in 6 throws of 36, and 9 to 11 in 15.
    assert {way.label: way.chance.exact for way in odds.outcomes} == {
        "Given gladly": "1/6",
        "Given grudgingly": "5/12",
        "Turned down": "5/12",
    }
    table.do("buy", by=table.ann, **table.order, faces=[1, 1])
    begged = table.do("do_beg", by=table.ann, pending=table.pending()[0].id, faces=[3])
    assert (moves(begged), len(table.items(table.kay))) == ({("Kay", "standing"): (2, 0)}, 1)
    assert table.refused("buy", **table.order).message == "Nobody owes you anything."


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_within_bounds_and_survives_an_export(name):
    definition = read_definition(from_toml(preset_text(name)))
    assert plain(read_definition(from_toml(to_toml(definition)))) == plain(definition)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("1/3 + 1/6 = 0.5", "1"),
        ("7 / 2", "3.5"),
        ("=IF(1 <> 2 AND 2 > 1 && NOT false, 5, 6)", "5"),
        ("100 / 0 + 7 % 0", "0"),
        ("floor(-7 / 2) + ceil(0.1) + round(2.5) + abs(−2)", "2"),
        ("if (1 < sheet.standing ≤ 2 and not false, min(3, 4) × 400, 0)", "1,200"),
        ('(sheet.shade = "black") + (sheet.shade > "grey") + sheet.shade', "6"),
        ("sheet.shade", "Black"),
        ("band(10) + band(11) + band(99) + keyed(sheet.shade)", "1,321"),
    ],
)
def test_formulas(formula, text):
    rows = [{"at_most": 10, "value": 1}, {"at_least": 5, "at_most": 20, "value": 20}]
    tables = [
        {"id": "band", "rows": rows, "otherwise": 300},
        {"id": "keyed", "rows": [{"key": "black", "value": 1000}]},
    ]
    table = shopping(game(tables=tables, buy={"notes": [{"text": f"{{{formula}}}"}]}))
    assert notes(table.quote("buy", **table.order)) == [text]


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("standing > 1", "Did you mean sheet.standing?"),
        ("sheet.standng", "Did you mean sheet.standing?"),
        ("2d6 > 3", "A formula cannot roll 2d6."),
        ("(1 + ", "This cannot be read."),
        ("1,500", "Leave out the commas"),
        ("", "Write a number or a formula here."),
        ('sheet.shade = "white"', "Shade is one of black, grey"),
        ("ask > 3", "This comes before the dice"),
        ("max(1)", "takes two or more values"),
        ("sheet.standing = 7 or 8", "Write each comparison in full"),
        ("sheet.standing = 7-9", "Write a range with two signs"),
        ("50% + 2", "Write a percentage as a division"),
        ("sheet.standing => 2", "Put the = last"),
        ("helper.standing", "Only buying with helper = true"),
        ("9 ** 9 ** 9", "A formula can use"),
        ("1e999", "This cannot be read."),
        ("__import__('os').system('true')", "A formula can use"),
        ("().__class__", "A formula can use"),
        ("[x for x in (1, 2)]", "A formula can use"),
        ("-" * 250 + "1", "steps deep"),
    ],
)
def test_a_mistake_is_named_at_its_place(formula, said):
    [problem] = problems(game(buy={"gates": [{"when": formula, "refuse": "No."}]}))
    assert problem.startswith("buy.gates[0].when: ")
    assert said in problem


def chain(formula):
    links = [{"id": f"v{n}", "value": formula.replace("V", f"v{n + 1}")} for n in range(19)]
    return [*links, {"id": "v19", "value": 10**12}]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"buy": {"period": "Day"}}, "Move it to the top of the file"),
        ({"buy": {"outcomes": [{"label": "Yes", "sucess": True}]}}, "Did you mean success?"),
        ({"buy": {"outcomes": [{"label": "Yes"}]}}, "Say whether the buyer gets the goods."),
        ({"buy": {"approval": "maybe"}}, "They are always, none, usual."),
        ({"buy": {"rolls": [{**ASK, "dice": "2d6"}]}}, "write [{ count = 2, sides = 6 }]"),
        ({"buy": {"rolls": [{**ASK, "dice": [{"count": 51, "sides": 6}]}]}}, "at most 50 dice"),
        ({"buy": {"rolls": [{**ASK, "at_least": 5}]}}, 'read "count"'),
        ({"format": 2}, "format: This game was made for a newer vttbridge."),
        ({"colour": "red"}, "There is no setting called “colour”."),
        ({"price": [{"id": "Cost", "label": "Cost"}]}, "price[0].id: An id must be lower-case"),
        (
            {"price": [{"id": "stock", "label": "Stock"}]},
            "price[0].id: The id “stock” is already in use.",
        ),
        (
            {"party": [{"id": "x", "label": "X", "max": 3, "default": 4}]},
            "party[0].default: This must be a whole number from 0 to 3.",
        ),
        (
            {"coins": [{"id": "gp", "label": "Gold", "value": 100}]},
            "coins: The smallest coin must be worth 1",
        ),
        ({"shop": [{"name": "Rope", "price": {}}]}, "shop[0].price: Rope needs a Cost."),
        ({"actions": []}, "buy.outcomes[2].choices: “beg” must be an action"),
        (
            {"buy": {"values": [{"id": "a", "value": "b"}, {"id": "b", "value": "a"}]}},
            "buy.values[1].value: “a” cannot be worked out",
        ),
        (
            {"buy": {"outcomes": [{"label": "Yes", "when": "ask", "success": True}]}},
            "buy.outcomes[0].when: The last outcome",
        ),
        ({"buy": {"values": chain("-" * 50 + "V")}}, "steps deep"),
        ({"blurb": "x" * 100_000}, "A game can be at most 60 kB."),
        (
            {"buy": {"gates": [{"when": 1, "refuse": "No."}] * 11}},
            "buy.gates: That list can have at most 10 entries.",
        ),
    ],
)
def test_a_faulty_game_is_refused_in_words(changes, said):
    assert said in " ".join(problems(game(**changes)))


def test_formulas_have_a_budget_in_all():
    values = [{"id": f"v{n}", "value": f"max({','.join('1' * 140)})"} for n in range(20)]
    actions = [
        {"id": f"a{n}", "label": "A", "values": values, "outcomes": [{"label": "B"}]}
        for n in range(3)
    ]
    assert "over 5,000 parts" in problems(game(actions=actions))[-1]


def test_numbers_cannot_grow_without_limit():
    table = shopping(game(buy={"values": chain("V * V")[-12:], "notes": [{"text": "{v8}"}]}))
    assert notes(table.quote("buy", **table.order)) == [f"{10**15:,}"]


def test_a_roll_with_too_many_ways_has_no_odds_and_still_rolls():
    rolls = [
        {"id": "ask", "label": "Lots", "dice": [{"count": 50, "sides": 1000}], "add": "modifiers"}
    ]
    table = shopping(game(buy={"rolls": rolls}))
    assert table.quote("buy", **table.order).code == "too_many_outcomes"
    assert table.do("buy", **table.order, faces=[1] * 50).rolls[0].formula == "50d1000+2"


@pytest.mark.parametrize(
    ("roll", "faces", "formula", "total"),
    [
        (
            {"dice": [{"count": 3, "sides": 6}], "read": "highest", "keep": 2},
            [5, 1, 4],
            "3d6kh2+2",
            11,
        ),
        (
            {"dice": [{"count": 2, "sides": 4, "explode": True}], "read": "lowest"},
            [4, 1, 3],
            "{1d4x,1d4x}kl1+2",
            5,
        ),
        (
            {"dice": [{"count": 2, "sides": 6, "explode": True}], "read": "count", "at_least": 5},
            [6, 1, 5],
            "2d6xcs>=5+2",
            4,
        ),
        ({"dice": [{"count": 2, "faces": [0, 0, 7]}]}, [3, 3], "2d3", 16),
    ],
)
def test_a_reading_and_its_odds_agree_with_the_dice(roll, faces, formula, total):
    outcomes = [
        {"label": "Yes", "when": "ask >= 5", "success": True, "text": "{ask}"},
        {"label": "No", "text": "{ask}", "success": False, "choices": ["beg"]},
    ]
    rolls = [{"id": "ask", "label": "Ask", "add": "modifiers", **roll}]
    table = shopping(game(buy={"rolls": rolls, "outcomes": outcomes}))
    if not roll["dice"][0].get("explode"):
        counted = sum(
            chance for event, chance in table.every_way("buy", **table.order) if event.success
        )
        assert table.quote("buy", **table.order).success.exact == str(counted)
    event = table.do("buy", **table.order, faces=faces)
    assert (event.rolls[0].formula, event.outcome) == (formula, str(total))
    assert event.rolls[0].total == total or notes(event) == [f"Ask: 7, 7, for {total}."]


@pytest.mark.parametrize(
    ("count", "modifier", "shown"),
    [(2, "sheet.standing", ["2d6+2"]), (2, "sheet.secret", ["2d6"]), ("sheet.secret - 3", "1", [])],
)
def test_what_reads_a_private_field_is_private(count, modifier, shown):
    rolls = [
        {"id": "ask", "label": "Ask", "dice": [{"count": count, "sides": 6}], "add": "modifiers"}
    ]
    table = shopping(
        game(buy={"rolls": rolls, "modifiers": [{"label": "Edge", "value": modifier}]})
    )
    seen = view(table.do("buy", **table.order, faces=[6, 6]), table.bob)
    assert [roll.formula for roll in seen.rolls] == shown
    assert seen.outcome == ("Given gladly" if shown == ["2d6+2"] else "Bought")
    assert bool(seen.modifiers) == ("secret" not in modifier)


def test_a_value_that_a_gate_has_read_stays_private_and_still_takes_a_ruling():
    steps = {
        "values": [{"id": "pool", "value": "sheet.secret - 4 + modifiers"}],
        "gates": [{"when": "pool < 1", "refuse": "There are no dice to roll."}],
        "modifiers": [],
        "rolls": [{**ASK, "dice": [{"count": "pool", "sides": 6}], "add": 0}],
    }
    table = shopping(game(buy=steps))
    for ruling, faces in (None, [1]), (modified(2), [1, 1, 1]):
        event = table.do("buy", **table.order, ruling=ruling, faces=faces)
        assert [(roll.formula, roll.secret) for roll in event.rolls] == [(f"{len(faces)}d6", True)]


def test_an_authors_names_replace_none_of_ours():
    inputs = [{"id": name, "label": name} for name in ("account", "type", "id", "character")]
    action = {
        "id": "roll",
        "label": "Roll",
        "inputs": inputs,
        "outcomes": [{"label": "{input.type}"}],
    }
    table = shopping(game(actions=[*game()["actions"], action]))
    options = {"account": 1, "type": 2, "id": 3, "character": 4}
    assert table.do("do_roll", character=table.kay, options=options).outcome == "2"
    assert table.do("roll", formula="7").rolls[0].total == 7


def test_a_roll_that_a_formula_takes_past_the_limit_is_refused():
    table = shopping(game(buy={"rolls": [{**ASK, "dice": [{"count": "51", "sides": 6}]}]}))
    assert table.refused("buy", **table.order).code == "limit"


def test_a_field_may_be_called_purse_and_an_award_may_go_to_a_private_one():
    given = game(award="secret")
    given["sheet"].append({"id": "purse", "label": "Purse", "default": 8, "public": True})
    table = shopping(given)
    assert table.character(table.kay).scores["purse"] == 8
    assert table.do("award", to=[table.kay], amount=2).outcome == "+2 in all"
    assert table.sheet(table.kay)["secret"] == 7


def test_faces_have_names_and_a_symbol_for_each_reading():
    die = {
        "count": 2,
        "faces": [0, 1, 9],
        "symbols": {"skulls": [1, 0, 1]},
        "names": ["Skull", "Coin", "Both"],
    }
    roll = {**ASK, "dice": [die], "readings": [{"id": "skulls"}]}
    table = shopping(
        game(buy={"rolls": [roll], "effects": [{"field": "sheet.secret", "by": "skulls"}]})
    )
    event = table.do("buy", **table.order, faces=[1, 3])
    assert notes(event, table.ann) == ["Ask: Skull, Both, for 11.", "Kay: Secret 5 → 7."]
    assert notes(event, table.bob) == ["Ask: Skull, Both, for 11."]


def test_a_miss_can_bar_its_goods_and_a_choice_can_cost_the_helper():
    given = game(buy={"helper": True})
    given["buy"]["outcomes"][2]["retry_after"] = 24
    given["actions"][0]["effects"] = [{"field": "helper.standing", "by": -1}]
    table = shopping(given)
    table.do("buy", **table.order, helpers=[table.add("Lee")], faces=[1, 1])
    assert table.refused("buy", by=table.ann, **table.order).code == "too_soon"
    begged = table.do("do_beg", pending=table.pending()[0].id, faces=[1])
    assert moves(begged) == {("Kay", "standing"): (2, 1), ("Lee", "standing"): (2, 1)}


def test_time_can_end_a_period():
    day = {
        "id": "day",
        "label": "Day",
        "on": "everyone",
        "who": "gm",
        "every_hours": 24,
        "ends_period": True,
    }
    table = shopping(game(actions=[*game()["actions"], day]))
    table.do("advance_clock", hours=50)
    assert table.state.kinds["clock"]["only"].period == 2
    assert "at most 24,000 hours" in table.refused("advance_clock", hours=48_000).message
