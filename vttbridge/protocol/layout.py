"""The `x-` keys from which a page lays out a system's commands."""

from typing import Any, get_args

import msgspec

from vttbridge.model.commands import Command, Tagged
from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.hints import Place
from vttbridge.model.joining import NewCharacter
from vttbridge.model.system import AnySystem

Node = dict[str, Any]


def add_hints(definition: Node, command: type[Tagged]) -> None:
    hints = msgspec.to_builtins(command.hints)
    for name in hints.pop("hidden", ()):
        definition["properties"][name]["x-hidden"] = True
    definition |= {f"x-{key}": value for key, value in hints.items()}


def _ref(field: Node) -> str:
    """What an id points at, less any ":TAG". The id may be optional."""
    refs = (option.get("x-ref", "") for option in (field, *field.get("anyOf", ())))
    return str(next(filter(None, refs), "")).partition(":")[0]


def _place(definition: Node, command: type[Command]) -> Place:
    """Where a person would look for a command, going by what its fields point at."""
    fields = definition["properties"]
    required = {_ref(fields[name]) for name in definition["required"]}
    if "pending" in required:
        return "choice"
    if any(_ref(field) == "ware" for field in fields.values()):
        return "purchase"
    if any(_ref(field.get("items", {})) == "ware" for field in fields.values()):
        return "cart"
    if "item" in required:
        return "item"
    if required & {"character", "own_character"}:
        return "character"
    if issubclass(command, NewCharacter):
        return "newcomer"
    return "game" if command.role == "gm" else "tool"


def _fit_belongings(definitions: dict[str, Node], system: AnySystem) -> None:
    if not system.buys_several:
        definitions["Buy"]["properties"]["quantity"]["x-hidden"] = True
    for command in ("GiveItem", "EditItem"):
        hint = {"x-ref": f"item:{system.loan}"} if system.loan else {"x-hidden": True}
        definitions[command]["properties"]["lien"] |= hint
    amount = definitions["SellLoot"]["properties"]["amount"]
    amount |= {"title": f"{_award_unit(system)} for the lot", "maximum": system.max_award}
    amount |= {"x-rare": True} if system.sells_lots else {"x-up-front": True}
    if coins := system.extras.get("award", {}).get("coins"):
        amount["x-coins"] = coins


def _award_unit(system: AnySystem) -> str:
    return system.award_unit or next(iter(system.scores.values()), "Amount")


def fit_to_system(definitions: dict[str, Node], system: AnySystem) -> None:
    """Add the hints that follow from a system's other facts, so that it need not state them."""
    for command in system.commands:
        definition = definitions[command.__name__]
        definition.setdefault("x-place", _place(definition, command))
    for detail in filter(None, get_args(system.detail) or [system.detail]):
        add_hints(definitions[detail.__name__], detail)
    for name, field in definitions[ConcreteTypes(strict=False)(system.sheet).__name__][
        "properties"
    ].items():
        if name in system.scores:
            field["x-up-front"] = True
    _fit_belongings(definitions, system)
    amount = definitions["Award"]["properties"]["amount"]
    amount |= {"title": f"{_award_unit(system)} to add", "maximum": system.max_award}
    if coins := system.extras.get("award", {}).get("coins"):
        amount["x-coins"] = coins
    main = system.extras.get("score_formats", {}).get(next(iter(system.scores), None), {})
    for name in ("GiveItem", "EditItem") if "coins" in main else ():
        definitions[name]["properties"]["paid"]["x-coins"] = main["coins"]
    for unused in system.extras.get("unused", ()):
        name, _, part = unused.partition(".")
        node = definitions[name.title().replace("_", "")]
        (node["properties"][part] if part else node)["x-hidden"] = True
    helpers = definitions["Buy"]["properties"]["helpers"]
    helpers["maxItems"] = min(helpers["maxItems"], system.max_helpers)
