"""Each table that a GM can replace changes play, and a bad one is refused at its row."""

import msgspec
import pytest

from tests.invariants.moves import schema_of
from tests.support.examples import example_of
from tests.support.table import Table, notes
from tests.systems.alternity import goods as alternity
from tests.systems.stardrive.galaxy import Galaxy, goods
from tests.systems.virgin_expanse import goods as expanse
from vttbridge.systems import PRESETS, SYSTEMS

IN_PYTHON = [system for system in SYSTEMS if system not in PRESETS]


def default_rows(system, table):
    return list(msgspec.to_builtins(SYSTEMS[system].rules()).get(table, ()))


def changed(system, table, index, **cells):
    rows = default_rows(system, table)
    rows[index] |= cells
    return {table: rows}


def modifiers(card):
    return {modifier.name: modifier.value for modifier in card.modifiers}


@pytest.mark.parametrize("system", ["stardrive", "d20-modern"])
def test_the_loss_bands_apply_to_purchases_and_sales(system):
    gaps = [{"gap": 1, "points": 2}, {"gap": 5, "dice": 3}]
    table = Galaxy(20, system=system, rules={"gaps": gaps, "dear_dc": 22, "dear_points": 4})
    table.act("buy", item=goods(21), faces=[20])
    assert table.wealth == 20 - 2
    table.act("buy", item=goods(23), faces=[20, 1, 2, 3])
    assert table.wealth == 18 - 6 - 4
    table.act("sell", item=table.give("Ore", price={"dc": 12}))
    assert table.wealth == 8 + 2


def test_occupations_and_credit_ratings():
    heir = [{"occupation": "heir", "wealth": 10, "reputation": 3}]
    table = Galaxy(10, rules={"occupations": heir, **changed("stardrive", "credit", 5, bonus=-7)})
    event = table.do("roll_character", name="Rook", occupation="heir", faces=[1, 1])
    sheet = table.sheet(event.character)
    assert (sheet.wealth, sheet.reputation) == (12, 3)
    assert "d20 Modern" not in " ".join(notes(event))
    event = table.do("roll_character", name="Ash", occupation="doctor", faces=[1, 1])
    assert table.sheet(event.character).wealth == 2
    quote = table.quote("take_loan", character=table.kay, item=goods(30), years=5)
    assert modifiers(quote)["Credit: 5-year term"] == -7


def test_d20_modern_says_nothing_of_star_drive():
    assert Galaxy(5, system="d20-modern").do("convert", dc=15).title == "DC 15 is about $500"
    rules = schema_of("d20-modern")["$defs"]["Rules"]["properties"]
    assert rules["banking"]["default"] is False
    assert [name for name in rules if "not the book" in rules[name].get("description", "")] == []


def test_alternitys_cost_bands_support_and_sales():
    rules = {
        "cost_bands": [{"percent": 10, "steps": -2}, {"percent": 300, "steps": 5}],
        **changed("alternity", "support", 2, steps=-5),
        **changed("alternity", "sales", 1, usual=40),
    }
    table = Table("alternity", rules=rules)
    kay = table.add("Kay", owner=table.ann, wealth=6, skills={"bargain": 12, "charm": 12})
    assert [alternity.step(table, alternity.order(kay, cost)) for cost in (300, 9000)] == [-2, 5]
    assert "300%" in table.refused("buy", by=table.gm, **alternity.order(kay, 9001)).message
    event = table.do("buy", **alternity.order(kay, 1000), options={"sway": "charm"}, faces=[12, 12])
    assert event.rolls[1].label == "Bargain check at 0 steps, against 12/6/3"
    table.do("sell", character=kay, item=event.created, faces=[12])
    assert table.sheet(kay).proceeds == 400


def test_the_virgin_expanses_modifiers_and_rescues():
    system = "virgin-expanse"
    rules = {
        **changed(system, "rarity", 8, modifier=-7),
        **changed(system, "quantity", 4, modifier=-1),
        **changed(system, "craftsmanship", 3, modifier=3, bulk=4),
        **changed(system, "components", 3, modifier=8),
        **changed(system, "commerce", 1, modifier=1),
        **{"narrow_miss": 6, "strain_per_point": 2, "burn_bonus": 3},
    }
    table = Table(system, rules=rules)
    house = table.add("Voss", wealth=10, commerce=12)
    fine = expanse.order(house, quantity="battalion", craftsmanship="excellent")
    assert expanse.target(table, fine) == 10 - 1 * 4 + 3
    gun = expanse.order(house, quantity="single", component="war", archeotech=True)
    assert expanse.target(table, gun) == 10 - 7 + 8
    table.do("buy", **expanse.order(house), options={"commerce": True}, faces=[1, 17])
    labels = [prompt.label for prompt in table.pending()[0].prompts]
    assert labels[:2] == ["Burn 2 Wealth", "Take -12 for a cycle"]


@pytest.mark.parametrize("system", [s for s in IN_PYTHON if default_rows(s, "positions")])
def test_the_word_beside_a_score_follows_the_house_rules(system):
    table = Table(system)
    kay = table.add("Kay", **example_of(system).sheet)
    bands = [{"wealth": 0, "label": "Low"}, {"wealth": 2, "label": "High"}]
    table.do("configure", rules={"positions": [*bands, {"wealth": 99, "label": "Top"}]})
    assert table.character(kay).condition == "High"


def sorted_tables(system):
    schema = schema_of(system)
    rules = schema["$defs"][schema["x-system"]["rules"]["$ref"].rpartition("/")[2]]
    for name, field in rules["properties"].items():
        if column := field.get("x-sorted-by"):
            yield system, name, column


@pytest.mark.parametrize(
    ("system", "name", "column"), [table for s in IN_PYTHON for table in sorted_tables(s)]
)
def test_a_repeated_row_is_refused_at_that_row(system, name, column):
    table, rows = Table(system), default_rows(system, name)
    table.do("configure", rules={name: rows})
    rows[2] = rows[1]
    message = table.refused("configure", rules={name: rows}).message
    assert message.startswith(f"rules.{name}[2].{column}: ")
    assert "`" not in message
