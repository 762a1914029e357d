"""Labels and bounds for what people type.

msgspec ignores `Input`, so stored data opens whatever the bounds become. The protocol
enforces them on incoming commands and publishes them in the schemas, where forms read them.
"""

from typing import Annotated, Any, Literal, TypeVar

SheetT = TypeVar("SheetT")
PriceT = TypeVar("PriceT")
OptionsT = TypeVar("OptionsT")
RulesT = TypeVar("RulesT")
DetailT = TypeVar("DetailT")
ChoiceT = TypeVar("ChoiceT")


class Input:
    """A field's label, help and `msgspec.Meta` constraints. Later ones override earlier ones.

    `ref` names what an id points at, so a form can offer a list: an entity's kind,
    "own_character", "holder", "account", or "item:TAG" for items with that detail.
    """

    def __init__(
        self,
        title: str | None = None,
        description: str | None = None,
        *,
        ref: str | None = None,
        **constraints: int | float | str,
    ) -> None:
        given = {
            "title": title,
            "description": description,
            "extra_json_schema": {"x-ref": ref} if ref else None,
            **constraints,
        }
        self.meta: dict[str, Any] = {key: v for key, v in given.items() if v is not None}


Role = Literal["gm", "player", "spectator"]
Visibility = Literal["public", "private", "gm"]

# The schemas publish these patterns, so they must mean the same in Python and in JavaScript.
_CONTROLS = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_BLANKS = (
    r"\s\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u2800"
    r"\u3164\ufe00-\ufe0f\ufeff\uffa0"
)
ONE_LINE = rf"^(?![\s\S]*[\t\n\r\u2028\u2029{_CONTROLS}]).*[^{_BLANKS}]"
PROSE = rf"^(?![\s\S]*[{_CONTROLS}])"
STORY = rf"{PROSE}[\s\S]*[^{_BLANKS}]"
IN_WORDS = {
    ONE_LINE: "A name must be one line, with something to read and no control characters",
    STORY: "Text must have something to read, and no control characters",
    PROSE: "Text cannot hold control characters",
}

Name = Annotated[str, Input("Name", min_length=1, max_length=100, pattern=ONE_LINE)]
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
Seq = Annotated[int, Input("Event number", ge=1, le=2**53)]
