"""A character's colour, dice and portrait."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.commands import Command
from vttbridge.model.entities import Character, DiceStyle, Look, Portrait
from vttbridge.model.events import Patch
from vttbridge.model.fields import COLOUR, Input, OwnCharacterId, Role
from vttbridge.model.turn import AnyTurn


def remove_portrait(turn: AnyTurn, character: Character) -> None:
    if character.look and character.look.portrait:
        turn.draft.remove(turn.draft.stored(Portrait, character.look.portrait))


def apart_from_looks(turn: AnyTurn, patch: Patch[Any]) -> Patch[Any]:
    """The patch as if it came last, so that a look and a purchase are undone in either order."""
    old, new, now = patch.before, patch.after, turn.draft.get(Character, patch.id)
    if not (isinstance(old, Character) and new and now):
        return patch
    if old.look == new.look:
        old, new = replace(old, look=now.look), replace(new, look=now.look)
    else:
        old, new = replace(now, look=old.look), replace(now, look=new.look)
    return replace(patch, before=old, after=new)


class SetLook(Command, frozen=True):
    """Choose a character's colour, dice or portrait. Null restores the default.

    A `portrait` of "uploaded" is made from the file that this socket has just uploaded.
    """

    role: ClassVar[Role] = "player"
    character: OwnCharacterId
    colour: Annotated[str, Input("Colour", max_length=7, pattern=COLOUR)] | UnsetType | None = UNSET
    dice: DiceStyle | UnsetType | None = UNSET
    portrait: Literal["uploaded"] | UnsetType | None = UNSET

    def perform(self, turn: AnyTurn) -> None:
        character = turn.own_character(self.character)
        old = character.look or Look()
        new = Look(
            old.colour if self.colour is UNSET else self.colour and self.colour.lower(),
            old.dice if self.dice is UNSET else self.dice,
            old.portrait if self.portrait is UNSET else self._replace_portrait(turn, character),
        )
        turn.draft.put(replace(character, look=None if new == Look() else new))
        # Everyone gets the look, but it is no news for a stream or a chat.
        turn.card.about(character, f"{character.name} has a new look", secret=True)
        changed = [f for f in Look.__struct_fields__ if getattr(old, f) != getattr(new, f)]
        turn.card.conclude(f"Changed: {', '.join(changed) or 'nothing'}")

    def _replace_portrait(self, turn: AnyTurn, character: Character) -> str | None:
        remove_portrait(turn, character)
        if self.portrait is None:
            return None
        if not turn.context.portrait:
            raise RefusedError("no_file", "No picture has been uploaded. Choose it again.")
        turn.draft.put(portrait := Portrait(turn.new_id(), character.id, turn.context.portrait))
        at_most(limits.PORTRAITS, len(turn.draft.all(Portrait)), "portraits at a table")
        return portrait.id
