"""Pages know no game: each system's schema says how its forms are laid out."""

import re
import subprocess

import pytest

from tests.invariants.moves import requests_of, schema_of
from tests.support.checkout import ROOT
from vttbridge.systems import SYSTEMS

EVERYDAY_WORDS = {"coins", "dice", "Dice only", "fate"}
"""Ids that any dice roller or shop has reason to use. Their games' full names still count."""


def test_no_client_file_names_a_game():
    names = {name for system in SYSTEMS.values() for name in (system.id, system.name)}
    names -= EVERYDAY_WORDS
    # However its words are joined: solar-blades, solarBlades, Solar Blades.
    pattern = "|".join(r"[\W_]*".join(re.findall(r"[^\W_]+", name)) for name in names)
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "clients"]
    files = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    texts = {name: (ROOT / name).read_text("utf-8") for name in files if (ROOT / name).is_file()}
    assert "clients/ui/schema.ts" in texts
    assert [name for name in texts if re.search(pattern, name + texts[name], re.IGNORECASE)] == []


@pytest.mark.parametrize(
    ("system", "command", "place"),
    [
        ("stardrive", "take_loan", "purchase"),
        ("alternity", "buy_together", "cart"),
        ("stardrive", "pay_loan", "item"),
        ("stardrive", "buy_licence", "character"),
        ("stardrive", "roll_character", "newcomer"),
        ("alternity", "go_without", "choice"),
        ("virgin-expanse", "reopen_purchasing", "game"),
        ("potestas", "convert", "tool"),
        ("potestas", "edit_ware", None),
    ],
)
def test_a_command_is_placed_by_the_ids_that_it_takes(system, command, place):
    assert requests_of(system, "command")[command].get("x-place") == place


def nodes(node):
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from nodes(inner)


@pytest.mark.parametrize("system", SYSTEMS)
def test_hints_name_only_fields_and_values_that_exist(system):
    schema = schema_of(system)

    def fields_of(part):
        refs = [node["$ref"] for node in nodes(schema["x-system"][part]) if "$ref" in node]
        return {name for ref in refs for name in schema["$defs"][ref.split("/")[-1]]["properties"]}

    for node in nodes(schema["$defs"]):
        values = {str(value) for inner in nodes(node) for value in inner.get("enum", ())}
        assert {*node.get("x-choices", ()), *node.get("x-gm-choices", ())} <= values
        if isinstance(when := node.get("x-up-front"), dict):
            assert when["field"] in fields_of("price")
        if when := node.get("x-offered"):
            assert when["field"] in fields_of("rules")
        if shortcut := node.get("x-shortcut"):
            assert shortcut["when"]["field"] in fields_of("detail")
            assert shortcut["values"].keys() <= node["properties"].keys()
