"""Commands that change only the fields that they name."""

from typing import Any, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.fields import Input

S = TypeVar("S", bound=Struct)

EXPECTED = Input(
    "Only if these are still so", "Guards against erasing a change made meanwhile.", hidden=True
)


def edited(entity: S, command: Struct) -> S:
    """The entity with each of its fields that the command sets, but for the id.

    Refuses if the command has `expected` values that the entity no longer holds.
    """
    guard = getattr(command, "expected", None)
    expected = asdict(guard) if guard else {}
    if stale := [n for n, v in expected.items() if v is not UNSET and v != getattr(entity, n)]:
        raise RefusedError("stale", f"Changed while you edited: {', '.join(stale)}.")
    wanted = {name: getattr(command, name, UNSET) for name in entity.__struct_fields__}
    return replace(entity, **{n: v for n, v in wanted.items() if v is not UNSET and n != "id"})


def differences(before: Any, after: Any) -> str:
    """The names of the fields that differ, for the record."""
    old, new = (
        values if isinstance(values, dict) else asdict(values) for values in (before, after)
    )
    names = [name for name in new if old.get(name) != new[name]]
    return ", ".join(name.replace("_", " ") for name in names) or "nothing"
