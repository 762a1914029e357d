"""JSON Schema for every message. `python -m scripts.schemas` writes it to schemas/."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from vttbridge.model.system import AnySystem, System
from vttbridge.protocol import VERSION, host
from vttbridge.protocol import messages as m
from vttbridge.protocol.dialect import OPENERS, QUERIES, Dialect, dialect_of
from vttbridge.protocol.mirror import Mirror, union
from vttbridge.systems import SYSTEMS
from vttbridge.table.commands.queue import QUOTABLE

_NEVER_SENT = frozenset(
    {
        "audience",
        "former",
        "digest",
        "public",
        "lien_for",
        "insiders",
        "public_outcome",
        "access_for",
    }
)
_OBJECT: Any = dict[str, Any]


class _AnySystem(System[Any, Any, Any, Any, Any, Any]):
    """Stands for every system at once, for the schemas of what they have in common."""

    sheet = price = options = rules = detail = choice = _OBJECT

    def _unplayable(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError

    buy = condition = price_text = shifted = starter_shop = _unplayable


def _order_choices(node: Any, mirror: Mirror) -> None:
    """Undo msgspec's sorting of each `enum`, since a form lists the choices as they come."""
    if isinstance(node, dict):
        if isinstance(values := node.get("enum"), list):
            values[:] = mirror.choices.get(frozenset(values), values)
        node = list(node.values())
    if isinstance(node, list):
        for inner in node:
            _order_choices(inner, mirror)


def _document(title: str, kinds: Sequence[Any], mirror: Mirror) -> tuple[dict[str, Any], Any]:
    """The schema of the first of `kinds`, and references to the others."""
    (root, *others), defs = msgspec.json.schema_components([mirror(kind) for kind in kinds])
    _order_choices(defs, mirror)
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {
        "$schema": dialect,
        "title": title,
        "x-protocol": VERSION,
        **root,
        "$defs": defs,
    }, others


def _server(kind: Any) -> dict[str, Any]:
    return _document("ServerMessage", [kind], Mirror(strict=False, omit=_NEVER_SENT))[0]


def _mark(document: dict[str, Any], kinds: Iterable[Any], category: str) -> None:
    for kind in kinds:
        definition = document["$defs"][kind.__name__]
        definition |= {"x-kind": category, "x-role": kind.role}
        if issubclass(kind, QUOTABLE):
            definition["x-quotable"] = True


def _client(dialect: Dialect) -> tuple[dict[str, Any], Any]:
    system = dialect.system
    kinds = [
        union([*OPENERS, dialect.requests]),
        system.sheet,
        system.price,
        system.options,
        system.rules,
    ]
    document, refs = _document("ClientMessage", kinds, Mirror(strict=True))
    _mark(document, dialect.commands, "command")
    _mark(document, (*QUERIES, m.GetQuote), "query")
    return document, refs


def client_document(system: AnySystem) -> dict[str, Any]:
    document, refs = _client(dialect_of(system))
    facts = ("id", "name", "blurb", "scores", "period", "shift_unit", "max_helpers")
    document["x-system"] = {
        **{fact: getattr(system, fact) for fact in facts},
        **dict(zip(("sheet", "price", "options", "rules"), refs, strict=True)),
        "commands": [command.__struct_config__.tag for command in system.commands],
    }
    return document


def documents() -> Iterator[tuple[str, dict[str, Any]]]:
    """File names and their schemas."""
    common = Dialect(_AnySystem())
    yield "common.client.json", _client(common)[0]
    yield "common.server.json", _server(common.server_messages)
    requests = union([host.HostHello, *host.OPERATIONS])
    yield "host.client.json", _document("ClientMessage", [requests], Mirror(strict=True))[0]
    reply: Any = m.Reply
    results = union([*host.RESULTS, m.Done, m.Link])
    yield "host.server.json", _server(union([host.HostWelcome, reply[results], m.Refused]))
    for system in SYSTEMS.values():
        yield f"{system.id}.client.json", client_document(system)
        yield f"{system.id}.server.json", _server(dialect_of(system).server_messages)


def text(document: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
