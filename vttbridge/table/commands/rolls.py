"""Plain dice."""

from typing import Annotated, ClassVar, Literal

from vttbridge import dice
from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.fields import Input, Role
from vttbridge.model.turn import AnyTurn


class Roll(Command, frozen=True):
    """Roll dice."""

    role: ClassVar[Role] = "player"
    # The parser has the real limit, and refuses in the words of a dice roller.
    formula: Annotated[str, Input("Formula", max_length=100_000)]
    visibility: Annotated[
        Literal["public", "gm", "blind"],
        Input("Seen by", "GM: you and the GM. Blind: only the GM."),
    ] = "public"

    def perform(self, turn: AnyTurn) -> None:
        try:
            formula = dice.parse(self.formula)
        except dice.DiceError as error:
            raise RefusedError("bad_formula", str(error)) from None
        public = self.visibility == "public"
        turn.card.show(formula.comment, EVERYONE if public else (turn.seat.id,))
        if self.visibility == "blind":
            turn.card.outcome = "Rolled blind for the GM"
        try:
            turn.judge(
                "", formula.text, max, audience=GM_ONLY if self.visibility == "blind" else None
            )
        except RefusedError:
            # That a blind roll was void would tell its roller something of the faces.
            if self.visibility != "blind":
                raise
