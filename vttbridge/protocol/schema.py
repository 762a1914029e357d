"""JSON Schema for every message. Each document is self-contained."""

import gzip
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from vttbridge.model.concrete import ConcreteTypes, union
from vttbridge.model.system import AnySystem
from vttbridge.protocol import VERSION, host, layout
from vttbridge.protocol import messages as m
from vttbridge.protocol.codec import (
    ANY_SYSTEM,
    FIRST_MESSAGES,
    QUERIES,
    SystemCodec,
    codec_of,
    encode,
)
from vttbridge.protocol.refusals import CODES
from vttbridge.systems import SYSTEMS
from vttbridge.systems.defined.definition import Definition
from vttbridge.table.commands.queue import QUOTABLE

SHARED = ("common.client", "common.server", "host.client", "host.server", "game")
"""The schemas that name no game. schemas/ holds these, for the clients' types."""

_AUDIENCES = {"audience", "former", "lien_for", "insiders", "access_for"}
_NEVER_SENT = frozenset(
    _AUDIENCES | {"public", "public_outcome", "digest", "format", "system_format"}
)


def _order_choices(node: Any, concrete: ConcreteTypes) -> None:
    """Undo msgspec's sorting of each `enum`, since a form lists the choices as they come."""
    if isinstance(node, dict):
        if isinstance(values := node.get("enum"), list):
            values[:] = concrete.choices.get(frozenset(values), values)
        node = list(node.values())
    if isinstance(node, list):
        for inner in node:
            _order_choices(inner, concrete)


def _document(
    title: str, kinds: Sequence[Any], concrete: ConcreteTypes
) -> tuple[dict[str, Any], Any]:
    """The schema of the first of `kinds`, and references to the others."""
    (root, *others), defs = msgspec.json.schema_components([concrete(kind) for kind in kinds])
    _order_choices(defs, concrete)
    codec = "https://json-schema.org/draft/2020-12/schema"
    return {
        "$schema": codec,
        "title": title,
        "x-protocol": VERSION,
        **root,
        "$defs": defs,
    }, others


def _server(kind: Any, own_refusals: Mapping[str, str]) -> dict[str, Any]:
    document, _ = _document("ServerMessage", [kind], ConcreteTypes(strict=False, omit=_NEVER_SENT))
    return {**document, "x-refusals": {**CODES, **own_refusals}}


def _mark(document: dict[str, Any], kinds: Iterable[Any], category: str) -> None:
    for kind in kinds:
        definition = document["$defs"][kind.__name__]
        definition |= {"x-kind": category, "x-role": kind.role}
        if issubclass(kind, QUOTABLE):
            definition["x-quotable"] = True


def _client(codec: SystemCodec) -> tuple[dict[str, Any], Any]:
    system = codec.system
    kinds = [
        union([*FIRST_MESSAGES, codec.requests]),
        system.sheet,
        system.price,
        system.options,
        system.rules,
        system.detail,
    ]
    document, refs = _document("ClientMessage", kinds, ConcreteTypes(strict=True))
    _mark(document, codec.commands, "command")
    for command in codec.commands:
        layout.add_hints(document["$defs"][command.__name__], command)
    _mark(document, (*QUERIES, m.GetQuote), "query")
    return document, refs


@lru_cache(maxsize=64)
def client_document(system: AnySystem) -> dict[str, Any]:
    document, refs = _client(codec_of(system))
    layout.fit_to_system(document["$defs"], system)
    facts = ("id", "name", "blurb", "scores", "period", "shift_unit", "max_helpers")
    hints = ("lost_on_failure", "dismissals", "first_period", "natural_20", "natural_1")
    document["x-system"] = {
        **{fact: getattr(system, fact) for fact in facts + hints},
        **dict(zip(("sheet", "price", "options", "rules", "detail"), refs, strict=True)),
        **system.extras,
        "commands": [command.__struct_config__.tag for command in system.commands],
    }
    return document


@lru_cache(maxsize=64)
def gzipped_client_document(system: AnySystem) -> bytes:
    return gzip.compress(encode(client_document(system)), 6, mtime=0)


def names() -> list[str]:
    return [*SHARED, *(f"{system}.{side}" for system in SYSTEMS for side in ("client", "server"))]


def document(name: str) -> dict[str, Any]:
    """The schema with one of the `names`."""
    if name == "game":
        return _document("Game", [Definition], ConcreteTypes(strict=True))[0]
    subject, side = name.split(".")
    if name == "host.client":
        requests = union([host.HostHello, *host.OPERATIONS])
        return _document("ClientMessage", [requests], ConcreteTypes(strict=True))[0]
    if name == "host.server":
        reply: Any = m.Reply
        results = union([*host.RESULTS, m.Done, m.Link])
        return _server(union([host.HostWelcome, reply[results], m.Refused]), {})
    codec = codec_of(SYSTEMS.get(subject, ANY_SYSTEM))
    if side == "server":
        return _server(codec.server_messages, codec.system.refusals)
    return client_document(codec.system) if subject in SYSTEMS else _client(codec)[0]
