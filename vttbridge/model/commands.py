"""What every command has in common."""

import re
from typing import Annotated, Any, ClassVar

from msgspec import Struct

from vttbridge.model.fields import CommandId, Input, Name, Role, Seq
from vttbridge.model.hints import Hints


def wire_name(class_name: str) -> str:
    """`AddCharacter` travels as `add_character`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Tagged(Struct, frozen=True, omit_defaults=True, tag_field="type", tag=wire_name):
    """A member of a union, told from the others by its `type`."""

    hints: ClassVar[Hints] = Hints()


class Command(Tagged, frozen=True, kw_only=True):
    """A request to change the table. `role` is the lowest role that may send it."""

    role: ClassVar[Role] = "gm"
    id: CommandId

    def perform(self, turn: Any) -> None:
        """Play this command on a `Turn`. Every refusal must come before the first roll."""
        raise NotImplementedError


class AboutEvent(Command, frozen=True):
    """The event at `seq` comes in the context."""

    seq: Seq


class NamedModifier(Struct, frozen=True):
    name: Name
    value: Annotated[int, Input("Value", ge=-100, le=100)]


class Ruling(Struct, frozen=True, omit_defaults=True):
    """How the GM overrides the rules. Each part is shown on the card."""

    modifiers: Annotated[tuple[NamedModifier, ...], Input("Extra modifiers", max_length=10)] = ()
    waive: Annotated[bool, Input("Allow it even if the rules say no")] = False
    faces: Annotated[
        tuple[Annotated[int, Input(ge=1, le=1000)], ...],
        Input(
            "Dice rolled at the table",
            "Their faces, in order. The server rolls whatever comes after them.",
            max_length=50,
        ),
    ] = ()


GmRuling = Annotated[Ruling | None, Input("GM's ruling", rare=True, gm_only=True)]


class Act(Command, frozen=True, kw_only=True):
    """A command that the rules judge: it can be quoted, ruled on and appealed."""

    role: ClassVar[Role] = "player"
    intention: ClassVar[tuple[str, ...]] = ()
    """The fields that say what is wanted. A command with the same values replaces a held one."""
    ruling: GmRuling = None
    appeal: Annotated[bool, Input("If the rules say no, ask the GM", hidden=True)] = False
