"""The Wealth systems that a table can use."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from vttbridge.model.system import AnySystem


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
)

SYSTEMS: dict[str, AnySystem] = {system.id: system for system in _ALL}


def system_of(campaign: Mapping[str, Any]) -> AnySystem:
    """The system of the table whose log holds this campaign. Raises `KeyError` if it is unknown."""
    return SYSTEMS[campaign["system"]]
