"""Characters, their sheets, and awards."""

from functools import reduce
from typing import Annotated, Any, ClassVar, Generic

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.audience import covers, narrowed, widened
from vttbridge.model.commands import Command
from vttbridge.model.draft import insiders
from vttbridge.model.entities import Character, Item, Pending
from vttbridge.model.fields import CharacterId, Id, Input, Name, OwnCharacterId, Role, SheetT, Text
from vttbridge.model.joining import NewCharacter, Owners, SeenBy, checked_owners, new_character
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.edits import differences, edited


class AddCharacter(NewCharacter, Generic[SheetT], frozen=True):
    """Add a character with a ready sheet."""

    sheet: Annotated[SheetT, Input("Sheet")]

    def perform(self, turn: AnyTurn) -> None:
        character = new_character(turn, self)
        turn.set_sheet(character, self.sheet)
        scores = turn.stored(Character, character.id).scores
        turn.card.conclude(", ".join(f"{turn.system.scores[f]} {n}" for f, n in scores.items()))


class EditCharacter(Command, frozen=True):
    """Rename a character, or change who plays it and who sees it."""

    role: ClassVar[Role] = "player"
    character: OwnCharacterId
    name: Name | UnsetType = UNSET
    owners: Owners | UnsetType = UNSET
    visibility: SeenBy | UnsetType = UNSET

    def perform(self, turn: AnyTurn) -> None:
        old = turn.own_character(self.character)
        owners = old.owners if self.owners is UNSET else checked_owners(turn, self.owners)
        new = replace(edited(old, self), owners=owners)
        if not turn.by_gm and (new.owners != old.owners or new.visibility == "gm"):
            raise RefusedError("forbidden", "Only the GM decides who plays a character.")
        turn.put(new)
        for pending in turn.all(Pending) if insiders(new) != insiders(old) else ():
            if pending.character == new.id and pending.seat not in (None, *insiders(new)):
                turn.remove(pending)
        turn.card.about(new, f"{new.name} is updated")
        turn.card.conclude(f"Changed: {differences(old, new)}")


class EditSheet(Command, Generic[SheetT], frozen=True):
    """Rewrite a character's sheet."""

    character: CharacterId
    sheet: Annotated[SheetT, Input("Sheet")]
    expected: Annotated[
        SheetT | None, Input("Only if the sheet is still this", "Guards against a lost purchase.")
    ] = None
    reason: Annotated[Text, Input("Reason")] = ""

    def perform(self, turn: AnyTurn) -> None:
        character = turn.find(Character, self.character)
        old = turn.sheet(character)
        if self.expected not in (None, old):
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

    character: CharacterId

    def perform(self, turn: AnyTurn) -> None:
        character = turn.find(Character, self.character)
        turn.card.about(character, f"{character.name} leaves the table")
        for pending in turn.all(Pending):
            if character.id in (pending.character, *pending.waiting, *pending.consented):
                turn.remove(pending)
        for entity in (*turn.items(character.id), turn.dossier(character), character):
            turn.remove(entity)


class AllowRetries(Command, frozen=True):
    """Let a character try again for everything that it has failed to buy."""

    character: CharacterId

    def perform(self, turn: AnyTurn) -> None:
        character = turn.find(Character, self.character)
        dossier = turn.dossier(character)
        turn.put(replace(dossier, retries=dict.fromkeys(dossier.retries, 0)))
        turn.card.about(character, f"{character.name} may try again", secret=True)


class Award(Command, frozen=True):
    """Give an award, split as evenly as it goes. The first named get the odd points."""

    to: Annotated[
        tuple[Annotated[Id, Input(ref="account")], ...], Input("To", min_length=1, max_length=50)
    ]
    amount: Annotated[int, Input("Amount", ge=1, le=1000)]
    each: Annotated[bool, Input("Each gets the whole amount")] = False
    reason: Annotated[Text, Input("Reason")] = ""

    def perform(self, turn: AnyTurn) -> None:
        if len(set(self.to)) < len(self.to):
            raise RefusedError("bad_request", "Name each recipient once.")
        share, odd = (self.amount, 0) if self.each else divmod(self.amount, len(self.to))
        shares = [share + (place < odd) for place in range(len(self.to))]
        audiences = [
            turn.audience_of(_pay(turn, *due)) for due in zip(self.to, shares, strict=True)
        ]
        card = turn.card
        card.show(self.reason or "An award", reduce(widened, audiences))
        # The whole total would tell onlookers what a hidden recipient got.
        known = sum(n for n, a in zip(shares, audiences, strict=True) if covers(a, card.audience))
        if self.each:
            card.conclude(f"+{self.amount} each")
        else:
            card.conclude(f"+{known} in all" if known else "Shared out")
            if known < self.amount:
                whole = f"With the shares that not everyone sees, +{self.amount} in all."
                card.private_note(whole, reduce(narrowed, audiences))


def _pay(turn: AnyTurn, account: str, amount: int) -> Character | Item[Any, Any]:
    if character := turn.get(Character, account):
        turn.set_sheet(character, turn.system.awarded(turn.sheet(character), amount))
        return character
    item = turn.get(Item, account)
    if item is None or item.balance is None:
        raise not_found("character")
    return turn.put_item(replace(item, balance=item.balance + amount))
