"""Named formulas that a character, or a seat without one, keeps for one tap."""

from typing import Annotated, ClassVar

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.commands import Command
from vttbridge.model.entities import SavedRoll
from vttbridge.model.fields import Input, Name, OwnCharacterId, Role, SavedRollId
from vttbridge.model.hints import Hints
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.rolls import Formula, SeenBy, read


def saved_as(turn: AnyTurn, owner: str, name: str) -> SavedRoll | None:
    wanted = name.strip().casefold()
    theirs = (saved for saved in turn.draft.all(SavedRoll) if saved.owner == owner)
    return next((saved for saved in theirs if saved.name.strip().casefold() == wanted), None)


def put_saved(turn: AnyTurn, saved: SavedRoll) -> None:
    others = [other for other in turn.draft.all(SavedRoll) if other.id != saved.id]
    theirs = sum(other.owner == saved.owner for other in others)
    at_most(limits.SAVED_ROLLS_PER_OWNER, theirs + 1, "saved rolls for one character or seat")
    at_most(limits.SAVED_ROLLS, len(others) + 1, "saved rolls at a table")
    turn.draft.put(saved)


class SaveRoll(Command, frozen=True):
    """Keep a roll under a name. With no `character`, it is your seat's. `saved` changes one."""

    role: ClassVar[Role] = "player"
    hints: ClassVar[Hints] = Hints("Save a roll")
    name: Name
    formula: Formula
    visibility: Annotated[
        SeenBy, Input(description="A secret one stays secret, whatever the dice box is set to.")
    ] = "public"
    character: OwnCharacterId | None = None
    saved: SavedRollId | None = None

    def perform(self, turn: AnyTurn) -> None:
        read(self.formula)
        owner = turn.own_character(self.character).id if self.character else turn.actor.seat.id
        if self.saved:
            owner = turn.actor.find(SavedRoll, self.saved).owner
        if (namesake := saved_as(turn, owner, self.name)) and namesake.id != self.saved:
            raise RefusedError("bad_request", f"There is a saved roll called {namesake.name}.")
        formula = self.formula.strip()
        saved = SavedRoll(self.saved or turn.new_id(), owner, self.name, formula, self.visibility)
        put_saved(turn, saved)
        turn.card.show(f"Saved roll: {saved.name}", turn.draft.audience_of(saved))
        turn.card.conclude(formula)
        turn.card.created = saved.id


class RemoveSavedRoll(Command, frozen=True):
    """Remove a saved roll."""

    role: ClassVar[Role] = "player"
    saved: SavedRollId

    def perform(self, turn: AnyTurn) -> None:
        saved = turn.actor.find(SavedRoll, self.saved)
        turn.card.show(f"Saved roll removed: {saved.name}", turn.draft.audience_of(saved))
        turn.card.conclude(saved.formula)
        turn.draft.remove(saved)
