"""The published schemas are current, valid, and bound everything that a client sends."""

import inspect
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from scripts import schemas
from vttbridge.protocol import schema
from vttbridge.protocol.codec import encode
from vttbridge.protocol.refusals import CODES
from vttbridge.systems import SYSTEMS

SOURCE = Path(__file__).parents[2] / "vttbridge"
DOCUMENTS = {name: json.loads(encode(schema.document(name))) for name in schema.names()}
CLIENTS = [name for name in DOCUMENTS if name.endswith(".client") and name != "common.client"]
BOUNDS = {
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "string": ("maxLength",),
    "array": ("maxItems",),
}
# The server checks these against the chosen system's own `Rules`, or the game format.
CHECKED_LATER = {
    "CreateTable.rules",
    "CreateTable.definition",
    "CheckGame.definition",
    "EditGame.definition",
}


def test_the_files_are_current():
    stored = {path.name: path.read_bytes() for path in schemas.FOLDER.glob("*.json")}
    assert stored == schemas.files(), "Run: python -m scripts.schemas"


@pytest.mark.parametrize("name", schema.SHARED)
def test_it_is_json_schema(name):
    assert Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(DOCUMENTS[name])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_it_refers_to_nothing_outside_itself(name):
    references = set(re.findall(r'"\$ref": "(.*?)"', json.dumps(DOCUMENTS[name])))
    assert references == {f"#/$defs/{key}" for key in DOCUMENTS[name]["$defs"]}


def codes_in(*files):
    """The first word of each call that refuses."""
    call = r"(?:Refus\w+|forbid|_bar|dismiss|__init__)\(\s*(?:[\w.]+,\s*)?\"([a-z_]+)\","
    return {code for file in files for code in re.findall(call, file.read_text(encoding="utf-8"))}


def test_every_shared_refusal_code_is_published():
    files = [f for f in SOURCE.rglob("*.py") if not f.is_relative_to(SOURCE / "systems")]
    # The decoder picks this one's name as it goes.
    assert codes_in(*files) | {"unknown_type"} == DOCUMENTS["common.server"]["x-refusals"].keys()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_system_publishes_its_own_refusal_codes(system):
    used = codes_in(*Path(inspect.getfile(SYSTEMS[system].buy)).parent.rglob("*.py"))
    assert used | CODES.keys() == DOCUMENTS[f"{system}.server"]["x-refusals"].keys()


def unbounded(node, path):
    if "$ref" in node or "enum" in node or path in CHECKED_LATER:
        return
    if "anyOf" in node:
        for option in node["anyOf"]:
            yield from unbounded(option, path)
    elif node.get("type") == "object":
        for name, field in node.get("properties", {}).items():
            yield from unbounded(field, f"{path}.{name}")
        if (values := node.get("additionalProperties", {})) is not False:
            yield from unbounded(values, f"{path} values")
            yield from unbounded(
                {"type": "string", **node.get("propertyNames", {})}, f"{path} keys"
            )
    elif "type" not in node or not all(bound in node for bound in BOUNDS.get(node["type"], ())):
        yield path
    elif node["type"] == "array":
        for item in node.get("prefixItems") or [node["items"]]:
            yield from unbounded(item, f"{path}[]")


@pytest.mark.parametrize("name", CLIENTS)
def test_every_number_string_and_list_from_a_client_is_bounded(name):
    definitions = DOCUMENTS[name]["$defs"]
    assert [path for title, node in definitions.items() for path in unbounded(node, title)] == []


def test_the_check_for_bounds_finds_a_missing_one():
    node = {"type": "array", "maxItems": 3, "items": {"type": "integer", "minimum": 0}}
    assert list(unbounded(node, "Faces")) == ["Faces[]"]
