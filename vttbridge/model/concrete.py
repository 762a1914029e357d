"""Plain copies of generic types, with every `Input` turned into a real constraint.

Commands are checked against a strict copy, and the schemas are drawn from copies, where
`Buy[Price, Options]` is simply `Buy`. What is stored never meets these bounds, nor a struct's
`validate` method, which checks how its fields fit together.
"""

import operator
from functools import reduce
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from vttbridge.model.fields import Input, Shape


def union(members: Any) -> Any:
    return reduce(operator.or_, members)


class ConcreteTypes:
    """A strict one enforces bounds and forbids unknown fields. `omit` names fields to leave out."""

    def __init__(self, *, strict: bool, omit: frozenset[str] = frozenset()) -> None:
        self._strict = strict
        self._omit = omit
        self._structs: dict[Any, Any] = {}
        self.choices: dict[frozenset[Any], tuple[Any, ...]] = {}
        """The values of each `Literal` met so far, in the order of their declaration."""

    def __call__(self, kind: Any) -> Any:
        origin, args = get_origin(kind), get_args(kind)
        if origin is Annotated:
            inputs = [note for note in args[1:] if isinstance(note, Input)]
            meta = {k: v for note in inputs for k, v in note.meta.items()}
            if hints := {k: v for note in inputs for k, v in note.hints.items()}:
                meta["extra_json_schema"] = hints
            shapes = [note.struct for note in args[1:] if isinstance(note, Shape)]
            inner = self(shapes[0] if shapes else args[0])
            return Annotated[inner, msgspec.Meta(**meta)] if self._strict and meta else inner
        if origin is Literal:
            self.choices.setdefault(frozenset(args), args)
        if origin in (Union, UnionType):
            return union(map(self, args))
        if origin in (list, tuple, dict):
            return origin[tuple(map(self, args))]
        if isinstance(cls := origin or kind, type) and issubclass(cls, msgspec.Struct):
            if kind not in self._structs:
                self._structs[kind] = self._struct(kind, cls)
            return self._structs[kind]
        return kind

    def _struct(self, kind: Any, cls: type[msgspec.Struct]) -> Any:
        fields = [
            (
                field.encode_name,
                self(field.type),
                msgspec.field(default=field.default, default_factory=field.default_factory),  # type: ignore[call-overload]
            )
            for field in msgspec.structs.fields(kind)
            if field.name not in self._omit
        ]
        config, namespace = cls.__struct_config__, {"__doc__": cls.__doc__}
        if self._strict and (validate := getattr(cls, "validate", None)):
            namespace["__post_init__"] = validate
        return msgspec.defstruct(
            cls.__name__,
            fields,
            namespace=namespace,
            tag=config.tag,
            tag_field=config.tag_field,
            kw_only=True,
            forbid_unknown_fields=self._strict,
        )
