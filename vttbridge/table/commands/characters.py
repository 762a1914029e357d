"""Characters and their sheets."""

from typing import Annotated, ClassVar, Generic

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.commands import Act, Command
from vttbridge.model.draft import insiders
from vttbridge.model.entities import Character, Pending
from vttbridge.model.fields import CharacterId, Input, Name, OwnCharacterId, Role, SheetT, Text
from vttbridge.model.hints import Hints
from vttbridge.model.joining import NewCharacter, Owners, SeenBy, checked_owners, new_character
from vttbridge.model.system import TableTurn
from vttbridge.table.commands.edits import EXPECTED, differences, edited
from vttbridge.table.commands.looks import remove_portrait
from vttbridge.table.seat_names import passes_for_gm


class AddCharacter(NewCharacter, Generic[SheetT], frozen=True):
    """Add a character with a ready sheet."""

    hints = Hints("Add a character", "newcomer")
    sheet: Annotated[SheetT, Input("Sheet")]

    def perform(self, turn: TableTurn) -> None:
        character = new_character(turn, self)
        turn.set_sheet(character, self.sheet)
        character = turn.draft.stored(Character, character.id)
        texts = {field: words.text for field, words in character.words.items()}
        figures = ", ".join(
            f"{turn.system.scores[field]} {texts.get(field) or n}"
            for field, n in character.scores.items()
        )
        if turn.sheet(character) != {}:
            listed = f" ({figures})" if figures else ""
            turn.ask_gm(f"The figures on its sheet{listed} are the player's own.")
        turn.card.conclude(figures)


class ExpectedCharacter(Struct, frozen=True):
    owners: Owners | UnsetType = UNSET


def _replace_character(turn: TableTurn, old: Character, new: Character) -> None:
    """Requests about it end if their senders are not among its new players."""
    turn.draft.put(new)
    for pending in turn.draft.all(Pending) if insiders(new) != insiders(old) else ():
        if pending.character == new.id and pending.seat not in (None, *insiders(new)):
            turn.draft.remove(pending)


class ClaimCharacter(Act, frozen=True):
    """Ask to play a character that nobody plays."""

    intention = ("type", "character")
    character: CharacterId

    def perform(self, turn: TableTurn) -> None:
        old, seat = turn.actor.find(Character, self.character), turn.actor.seat
        if old.owners:
            raise RefusedError("stale", f"{old.name} has a player already.")
        # Also at a trusting table: it may be one of the GM's own, with secrets.
        turn.ask_gm(f"{seat.name} would see its sheet and its secrets.")
        _replace_character(turn, old, replace(old, owners=(seat.id,)))
        turn.card.about(old, f"{seat.name} claims {old.name}")


class EditCharacter(Command, frozen=True):
    """Rename a character, or change who plays it and who sees it."""

    hints = Hints("Name and players", "character")
    role: ClassVar[Role] = "player"
    character: OwnCharacterId
    name: Name | UnsetType = UNSET
    owners: Owners | UnsetType = UNSET
    visibility: SeenBy | UnsetType = UNSET
    expected: Annotated[ExpectedCharacter | None, EXPECTED] = None

    def perform(self, turn: TableTurn) -> None:
        old = turn.own_character(self.character)
        owners = old.owners if self.owners is UNSET else checked_owners(turn, self.owners)
        new = replace(edited(old, self), owners=owners)
        if not turn.actor.is_gm and (new.owners != old.owners or new.visibility == "gm"):
            raise RefusedError("forbidden", "Only the GM decides who plays a character.")
        if not turn.actor.is_gm and new.name != old.name and passes_for_gm(new.name):
            raise RefusedError("name_taken", "That would pass for the GM. Pick another name.")
        _replace_character(turn, old, new)
        turn.card.about(new, f"{new.name} is updated")
        turn.card.conclude(f"Changed: {differences(old, new)}")


class EditSheet(Command, Generic[SheetT], frozen=True):
    """Rewrite a character's sheet."""

    hints = Hints("Edit sheet", "character")
    character: CharacterId
    sheet: Annotated[SheetT, Input("Sheet")]
    expected: Annotated[
        SheetT | None,
        Input("Only if the sheet is still this", "Guards against a lost purchase.", hidden=True),
    ] = None
    reason: Annotated[Text, Input("Reason")] = ""

    def perform(self, turn: TableTurn) -> None:
        character = turn.actor.find(Character, self.character)
        old = turn.sheet(character)
        if self.expected is not None and turn.system.completed(self.expected) != old:
            raise RefusedError("stale", f"{character.name}'s sheet changed while you edited it.")
        turn.set_sheet(character, self.sheet)
        changed = differences(old, turn.sheet(character))
        turn.card.about(character, f"The GM edits {character.name}'s sheet")
        # Onlookers see the scores move, and nothing of the rest of the sheet.
        turn.card.private_note(f"Changed: {changed}", insiders(character))
        if self.reason:
            turn.card.note(self.reason, mark="ruling")


class RemoveCharacter(Command, frozen=True):
    """Remove a character and all that it holds."""

    hints = Hints("Remove", "character", danger=True)
    character: CharacterId

    def perform(self, turn: TableTurn) -> None:
        character = turn.actor.find(Character, self.character)
        turn.card.about(character, f"{character.name} leaves the table")
        for pending in turn.draft.all(Pending):
            if character.id in (pending.character, *pending.waiting, *pending.consented):
                turn.draft.remove(pending)
                if pending.stage == "choice":
                    turn.system.dismissed(turn, pending)
        remove_portrait(turn, character)
        for entity in (*turn.actor.items(character.id), turn.dossier(character), character):
            turn.draft.remove(entity)


class AllowRetries(Command, frozen=True):
    """Let a character try again for everything that it has failed to buy."""

    hints = Hints("Allow failed purchases again", "character")
    character: CharacterId

    def perform(self, turn: TableTurn) -> None:
        character = turn.actor.find(Character, self.character)
        dossier = turn.dossier(character)
        turn.draft.put(replace(dossier, retries=dict.fromkeys(dossier.retries, 0)))
        turn.card.about(character, f"{character.name} may try again", secret=True)
        turn.system.retries_allowed(turn, character)
