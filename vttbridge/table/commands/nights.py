"""Game nights: stretches of the log that the GM marks, each of which has a recap."""

from typing import Annotated

from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Command
from vttbridge.model.entities import Night
from vttbridge.model.fields import Input, Name
from vttbridge.model.hints import Hints
from vttbridge.model.turn import AnyTurn
from vttbridge.table.ledger import public_debts


def _running(turn: AnyTurn) -> Night | None:
    return next((night for night in turn.draft.all(Night) if night.last is None), None)


class StartNight(Command, frozen=True):
    """Start a game night. Its recap covers what happens until you end it."""

    hints = Hints("Start a game night")
    name: Annotated[Name | None, Input("Name", up_front=True)] = None

    def perform(self, turn: AnyTurn) -> None:
        if running := _running(turn):
            raise RefusedError("stale", f"{running.name} has not ended yet.")
        number = len(turn.draft.all(Night)) + 1
        at_most(limits.NIGHTS, number, "game nights at a table")
        name, first = self.name or f"Game night {number}", turn.draft.state.seq + 1
        turn.draft.put(night := Night(turn.new_id(), name, first, turn.context.now))
        turn.card.show(f"{name} begins", EVERYONE)
        turn.card.created = night.id


class EndNight(Command, frozen=True):
    """End the game night."""

    hints = Hints("End the game night")

    def perform(self, turn: AnyTurn) -> None:
        if (night := _running(turn)) is None:
            raise RefusedError("stale", "No game night is under way.")
        turn.draft.put(replace(night, last=turn.draft.state.seq + 1))
        turn.card.show(f"{night.name} ends", EVERYONE)
        turn.card.goods += public_debts(turn.system, turn.draft.state)
