"""Record the shapes of what tables store. Refuses a change that needs a migration and has none."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from vttbridge.model.commands import Act
from vttbridge.model.concrete import ConcreteTypes
from vttbridge.model.events import Event
from vttbridge.model.system import AnySystem
from vttbridge.protocol.codec import codec_of
from vttbridge.systems import PRESETS, SYSTEMS
from vttbridge.systems.defined.definition import Definition

RECORD = Path(__file__).parent.parent / "tests" / "fixtures" / "shapes.jsonl"
FORMATS = "(formats)"

Shapes = dict[str, dict[str, str]]
"""By struct and field: the types that the field takes, then any " = " and its default."""


def stored_shapes(system: AnySystem) -> Shapes:
    """Events and entities, and the commands that can be stored while they wait."""
    codec, shapes = codec_of(system), dict[str, dict[str, str]]()
    held = [system.bind(command) for command in codec.commands if issubclass(command, Act)]
    event: Any = Event
    held += [Definition] if system.definition else []
    for kind in map(ConcreteTypes(strict=False), [event[codec.stored_entities], *held]):
        _describe(inspect.type_info(kind), shapes)
    shared, own = codec.events.formats
    return shapes | {FORMATS: {"shared": str(shared), "own": str(own)}}


def _describe(kind: inspect.Type, shapes: Shapes) -> str:
    match kind:
        case inspect.StructType(cls=cls, fields=fields):
            name = f"{cls.__name__}:{kind.tag}" if kind.tag else cls.__name__
            if name not in shapes:
                shapes[name] = {f.name: _describe(f.type, shapes) + _default(f) for f in fields}
            return name
        case inspect.UnionType(types=types):
            return " | ".join(sorted(_describe(member, shapes) for member in types))
        case inspect.LiteralType(values=values):
            return " | ".join(sorted(map(repr, values)))
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            return f"[{_describe(item, shapes).replace(' | ', '] | [')}]"
        case inspect.DictType(value_type=value):
            return f"{{{_describe(value, shapes).replace(' | ', '} | {')}}}"
    return type(kind).__name__.removesuffix("Type").lower()


def _default(field: inspect.Field) -> str:
    if field.required:
        return ""
    factory = field.default_factory
    value = field.default if factory is msgspec.NODEFAULT else factory()
    return f" = {msgspec.json.encode(value).decode()}"


def misreadings(old: Shapes, new: Shapes) -> Iterator[str]:
    """Each way in which data of the `old` shapes would be refused, lost or read differently."""
    for name, fields in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        for field in fields.keys() - new[name].keys():
            yield f"{name}.{field} is gone"
        for field, shape in new[name].items():
            types, _, default = shape.partition(" = ")
            old_types, _, old_default = fields.get(field, "").partition(" = ")
            if field not in fields:
                yield from [] if default else [f"{name}.{field} is new, and has no default"]
            elif not set(old_types.split(" | ")) <= set(types.split(" | ")):
                yield f"{name}.{field} took {old_types}, and now takes {types}"
            elif old_default not in ("", default):
                yield f"{name}.{field} has a new default, and stored data may leave it out"


def recorded() -> dict[str, Shapes]:
    """By system. A line of the record is a struct, its fields and the systems that store it."""
    record: dict[str, Shapes] = {}
    for name, fields, systems in map(json.loads, RECORD.read_text(encoding="utf-8").splitlines()):
        for system in systems.split():
            record.setdefault(system, {})[name] = fields
    return record


def unmigrated(old: Shapes, new: Shapes) -> list[str]:
    return list(misreadings(old, new)) if old[FORMATS] == new[FORMATS] else []


def main() -> None:
    before, lines = recorded(), dict[str, list[str]]()
    # Every game that is data stores the same shapes, so the barest stands for them all.
    for system in (s for s in SYSTEMS.values() if s.id == "dice" or s.id not in PRESETS):
        shapes = stored_shapes(system)
        if faults := unmigrated(before.get(system.id, shapes), shapes):
            sys.exit("\n".join([f"Tables of {system.id} need a migration:", *faults]))
        for struct in shapes.items():
            lines.setdefault(json.dumps(struct)[:-1], []).append(system.id)
    text = "".join(f'{line}, "{" ".join(systems)}"]\n' for line, systems in sorted(lines.items()))
    RECORD.write_bytes(text.encode())


if __name__ == "__main__":
    main()
