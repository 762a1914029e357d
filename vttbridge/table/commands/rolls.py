"""Plain dice."""

from typing import Annotated, ClassVar, Literal

from vttbridge import dice
from vttbridge.dice.formula import MAX_DICE
from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.fields import Input, OwnCharacterId, Role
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
    character: OwnCharacterId | None = None

    def perform(self, turn: AnyTurn) -> None:
        try:
            reading = dice.read_rolls(self.formula)
        except dice.FormulaError as error:
            raise RefusedError("bad_formula", str(error), suggestions=error.suggestions) from None
        count = len(reading.rolls)
        character = turn.own_character(self.character) if self.character else None
        turn.card.about(character, reading.comment)
        turn.card.restrict(EVERYONE if self.visibility == "public" else (turn.actor.seat.id,))
        turn.card.roller = character.name if character else None
        turn.card.formula = self.formula.strip()
        blind = self.visibility == "blind"
        audience = GM_ONLY if blind else None
        if blind:
            turn.card.outcome = "Rolled blind for the GM"
        remarks = []
        for made, wanted in enumerate(reading.rolls):
            # Explosions can take several rolls past the limit that the parser saw them fit.
            if sum(len(roll.dice) for roll in turn.card.rolls) >= MAX_DICE:
                remarks.append(
                    f"Stopped after {made} of {count} rolls, at the limit of {MAX_DICE:,} dice."
                )
                break
            try:
                turn.judge(wanted.label, wanted.formula.text, max, audience=audience)
            except RefusedError as void:
                # Raising would void the card's other rolls too, and a blind roller would see that.
                if count == 1 and not blind:
                    raise
                remarks.append(void.refusal.message)
        for remark in dict.fromkeys(remarks):
            turn.card.private_note(remark, audience)
