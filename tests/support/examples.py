"""Each system's own example, for the tests that all systems share."""

import msgspec
from msgspec.structs import replace

from tests.invariants.moves import schema_of
from vttbridge.model.example import Example
from vttbridge.systems import SYSTEMS

_MISSES = {"blades": {"faces": [1, 1]}}
"""A definition has no place for a ruling that makes its sample buyer miss."""


def example_of(system):
    """Without one, a default sheet buys the last thing in the starter shop."""
    rules = SYSTEMS[system]
    if system in _MISSES:
        return replace(rules.example, misses=({"ruling": _MISSES[system]},))
    return rules.example or Example(
        msgspec.to_builtins(rules.sheet()), msgspec.to_builtins(rules.starter_shop()[-1][1])
    )


def as_typed(system, part):
    """The example's "sheet" or "price" by the labels on its form."""
    definitions = schema_of(system)["$defs"]

    def entries(node, values):
        fields = definitions[node["$ref"].rpartition("/")[2]]["properties"]
        for name, value in values.items():
            if isinstance(value, dict):
                yield from entries(fields[name], value)
            else:
                shown = value.replace("_", " ").capitalize() if isinstance(value, str) else value
                yield fields[name]["title"], shown

    return dict(entries(schema_of(system)["x-system"][part], getattr(example_of(system), part)))
