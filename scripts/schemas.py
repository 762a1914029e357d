"""Write schemas/ afresh from the protocol, with each definition once."""

import json
from pathlib import Path
from typing import Any

import msgspec

from vttbridge.protocol import schema

FOLDER = Path(__file__).parent.parent / "schemas"


def files() -> dict[str, bytes]:
    """A part that an earlier file already has becomes a reference to it."""
    written: dict[str, Any] = {}
    for name in schema.SHARED:
        document = msgspec.json.decode(msgspec.json.encode(schema.document(name)))
        for file, earlier in written.items():
            for key in _repeated(document["$defs"], earlier["$defs"]):
                document["$defs"][key] = {"$ref": f"{file}#/$defs/{key}"}
            if "x-refusals" in earlier:
                document.pop("x-refusals", None)
        written[f"{name}.json"] = document
    return {file: json.dumps(d, indent=1).encode() + b"\n" for file, d in written.items()}


def _repeated(definitions: dict[str, Any], earlier: dict[str, Any]) -> set[str]:
    """Equal text is not enough: all that a definition refers to must be the same too."""
    same = {key for key, definition in definitions.items() if earlier.get(key) == definition}
    while differing := {
        key
        for key in same
        for other in definitions.keys() - same
        if f'"#/$defs/{other}"' in json.dumps(definitions[key])
    }:
        same -= differing
    return same


if __name__ == "__main__":
    for file, text in files().items():
        (FOLDER / file).write_bytes(text)
