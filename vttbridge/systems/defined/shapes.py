"""The structs that check what people send for a definition's fields, and that draw their forms."""

from typing import Annotated, Any, Literal

import msgspec

from vttbridge.model.fields import Input, Shape
from vttbridge.systems.defined.fields import FieldSet, FieldType
from vttbridge.systems.defined.game import is_required
from vttbridge.systems.defined.money import Currency

_UP_FRONT = 6


def _annotation(kind: FieldType, currency: Currency, *, up_front: bool) -> Any:
    more: dict[str, Any] = {"up_front": up_front or None}
    plain: Any = bool
    if kind.kind == "choice":
        plain = Literal[tuple(kind.options)]
        more["choices"] = {option.id: option.label for option in kind.field.options}
    elif kind.kind != "yes_no":
        plain = int
        more |= {"ge": kind.min, "le": kind.max}
        more["coins"] = currency.published if kind.kind == "money" else None
    return Annotated[plain, Input(kind.label, kind.field.help or None, **more)]


def shape(name: str, fields: FieldSet, currency: Currency, *, asked: bool = False) -> Any:
    """A plain mapping with that struct's checks. Where fields are `asked`, some are required."""
    members = []
    # Beside a sheet's public scores, the rest is mostly bookkeeping that the rules fill in.
    first = 0 if any(kind.field.public for kind in fields.values()) else _UP_FRONT
    for n, kind in enumerate(fields.values()):
        up_front = n < first or kind.field.public or kind.kind == "money"
        annotation = _annotation(kind, currency, up_front=up_front)
        default = msgspec.NODEFAULT if asked and is_required(kind) else kind.default
        if kind.field.starts_as:
            same = f"The same as {fields[kind.field.starts_as].label}"
            annotation, default = Annotated[annotation | None, Input(kind.label, blank=same)], None
        # The attributes are numbered, so that no author's id can be one that Python or we use.
        members.append((f"field{n}", annotation, msgspec.field(default=default, name=kind.id)))
    return Annotated[dict[str, Any], Shape(msgspec.defstruct(name, members, kw_only=True))]
