"""Games that are data: a definition, and the one interpreter that plays every such game."""

from importlib.resources import files

import msgspec

from vttbridge.systems.defined.definition import Definition
from vttbridge.systems.defined.problems import DefinitionError
from vttbridge.systems.defined.reading import from_toml, plain, read_definition, to_toml
from vttbridge.systems.defined.system import CUSTOM, DefinedSystem, stored_system, system_from

__all__ = [
    "CUSTOM",
    "DefinedSystem",
    "DefinitionError",
    "from_toml",
    "plain",
    "preset",
    "preset_text",
    "read_definition",
    "stored_system",
    "system_from",
    "to_toml",
]


def preset_text(name: str) -> str:
    return (files(__name__) / "presets" / f"{name}.toml").read_text(encoding="utf-8")


def preset(name: str) -> DefinedSystem:
    return system_from(msgspec.convert(from_toml(preset_text(name)), Definition), name)
