"""The Wealth systems that a table can use."""

from pkgutil import resolve_name
from typing import Any

from vttbridge.model.system import AnySystem
from vttbridge.systems.defined import preset, stored_system

PRESETS = ("coins", "fate", "blades", "savage-worlds", "burning-wheel", "rogue-trader", "dice")
"""The games that are data, in defined/presets/."""


def _load(name: str) -> AnySystem:
    system: AnySystem = resolve_name(f"{__name__}.{name}")()
    return system


_ALL = (
    _load("stardrive:StarDrive"),
    _load("stardrive:D20Modern"),
    _load("alternity:Alternity"),
    _load("potestas:Potestas"),
    _load("virgin_expanse:VirginExpanse"),
    _load("solar_blades:SolarBlades"),
    *map(preset, PRESETS),
)

SYSTEMS: dict[str, AnySystem] = {system.id: system for system in _ALL}

_GROUPS = {
    "Science fiction": ("stardrive", "alternity", "virgin-expanse", "solar-blades", "rogue-trader"),
    "Modern, or any setting": ("d20-modern", "fate", "savage-worlds"),
    "Fantasy": ("potestas", "blades", "burning-wheel"),
    "For any game": ("coins", "dice"),
}


def group_of(system_id: str) -> str:
    return next((group for group, ids in _GROUPS.items() if system_id in ids), "Other games")


def system_of(system_id: str, definition: dict[str, Any] | None) -> AnySystem:
    """The system that a table's log names, or defines. Raises `KeyError` if it is unknown."""
    return SYSTEMS[system_id] if definition is None else stored_system(system_id, definition)
