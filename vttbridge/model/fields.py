"""Labels and bounds for what people type.

msgspec ignores `Input`, so stored data opens whatever the bounds become. The protocol
enforces them on incoming commands and publishes them in the schemas, where forms read them.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from vttbridge.model.hints import When

SheetT = TypeVar("SheetT")
PriceT = TypeVar("PriceT")
OptionsT = TypeVar("OptionsT")
RulesT = TypeVar("RulesT")
DetailT = TypeVar("DetailT")
ChoiceT = TypeVar("ChoiceT")

Purpose = Literal[
    "name", "goods", "party", "secrecy", "next_period", "game_hour", "upper_limit", "dice"
]


class Input:
    """A field's label, help, hints and `msgspec.Meta` constraints. Later ones override earlier.

    `ref` names what an id points at, so a form can offer a list: an entity's kind,
    "own_character", "holder", "account", "item:TAG" for items with that detail, or "item:*" for
    those with any. docs/adding-a-system.md explains the other hints.
    """

    def __init__(
        self,
        title: str | None = None,
        description: str | None = None,
        *,
        ref: str | None = None,
        up_front: bool | When | None = None,
        rare: bool | None = None,
        hidden: bool | None = None,
        gm_only: bool | None = None,
        bookkeeping: bool | None = None,
        start: str | float | None = None,
        blank: str | None = None,
        choices: Mapping[Any, str] | None = None,
        gm_choices: Sequence[str] | None = None,
        purpose: Purpose | None = None,
        coins: Sequence[Mapping[str, Any]] | None = None,
        unit: str | None = None,
        sorted_by: str | None = None,
        offered: When | None = None,
        **constraints: int | float | str,
    ) -> None:
        self.meta = _given({"title": title, "description": description, **constraints})
        hints = {
            "x-ref": ref,
            "x-up-front": up_front,
            "x-rare": rare,
            "x-hidden": hidden,
            "x-gm-only": gm_only,
            "x-bookkeeping": bookkeeping,
            "x-start": start,
            "x-blank": blank,
            "x-choices": choices,
            "x-gm-choices": gm_choices,
            "x-purpose": purpose,
            "x-coins": coins or None,
            "x-unit": unit,
            "x-sorted-by": sorted_by,
            "x-offered": offered,
        }
        self.hints = _given(msgspec.to_builtins(hints, str_keys=True))


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


class Shape:
    """Marks a plain mapping whose input is checked, and whose form is drawn, as this struct's."""

    def __init__(self, struct: Any) -> None:
        self.struct = struct


MAX_QUANTITY = 10**6

Role = Literal["gm", "player", "spectator"]
Visibility = Literal["public", "private", "gm"]
RollVisibility = Literal["public", "gm", "blind"]
"""From the widest audience to the narrowest."""

# The schemas publish these patterns, so they must mean the same in Python and in JavaScript.
_CONTROLS = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_BLANKS = (
    r"\s\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u2800"
    r"\u3164\ufe00-\ufe0f\ufeff\uffa0"
)
ONE_LINE = rf"^(?![\s\S]*[\t\n\r\u2028\u2029{_CONTROLS}]).*[^{_BLANKS}]"
PROSE = rf"^(?![\s\S]*[{_CONTROLS}])"
STORY = rf"{PROSE}[\s\S]*[^{_BLANKS}]"
KEY = r"^[a-z][a-z0-9_]*$(?!\n)"
COLOUR = r"^#[0-9a-fA-F]{6}$(?!\n)"
IN_WORDS = {
    COLOUR: "A colour must be # and six hex digits, such as #2f5fe0",
    KEY: "An id must be lower-case letters, digits and _, and start with a letter",
    ONE_LINE: "A name must be one line, with something to read and no control characters",
    STORY: "Text must have something to read, and no control characters",
    PROSE: "Text cannot hold control characters",
}

Name = Annotated[str, Input("Name", min_length=1, max_length=100, pattern=ONE_LINE)]
TitleName = Annotated[Name, Input(purpose="name")]
"""The name of what a command is about, which its card's title shows."""
Text = Annotated[str, Input("Note", max_length=500, pattern=PROSE)]
Id = Annotated[str, Input(min_length=1, max_length=64)]
# In Python, `$` alone also matches before a final line break.
CommandId = Annotated[str, Input(min_length=16, max_length=64, pattern=r"^[A-Za-z0-9_-]+$(?!\n)")]
CharacterId = Annotated[Id, Input("Character", ref="character")]
OwnCharacterId = Annotated[Id, Input("Character", ref="own_character")]
HolderId = Annotated[Id, Input("Holder", ref="holder")]
ItemId = Annotated[Id, Input("Item", ref="item")]
SeatId = Annotated[Id, Input("Seat", ref="seat")]
ShopId = Annotated[Id, Input("Shop", ref="shop")]
WareId = Annotated[Id, Input("From a shop", ref="ware")]
PendingId = Annotated[Id, Input("Request", ref="pending")]
Quantity = Annotated[int, Input("How many", ge=1, le=MAX_QUANTITY)]
SavedRollId = Annotated[Id, Input("Saved roll", ref="saved_roll")]
Seq = Annotated[int, Input("Event number", ge=1, le=2**53)]
