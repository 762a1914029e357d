"""Plain dice."""

from typing import Annotated, ClassVar

from vttbridge import dice
from vttbridge.dice.formula import MAX_DICE
from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.fields import Input, Name, OwnCharacterId, Role, RollVisibility
from vttbridge.model.turn import AnyTurn

# The parser has the real limit, and refuses in the words of a dice roller.
Formula = Annotated[str, Input("Formula", max_length=100_000)]
SeenBy = Annotated[RollVisibility, Input("Seen by", "GM: you and the GM. Blind: only the GM.")]


def read(formula: str) -> dice.Reading:
    try:
        return dice.read_rolls(formula)
    except dice.FormulaError as error:
        raise RefusedError("bad_formula", str(error), suggestions=error.suggestions) from None


def roll_all(turn: AnyTurn, reading: dice.Reading, *, blind: bool, may_void_card: bool) -> None:
    """Put each roll on the card, whose audience must be settled by now."""
    count, audience, remarks = len(reading.rolls), GM_ONLY if blind else None, []
    if blind:
        turn.card.outcome = "Rolled blind for the GM"
    for made, wanted in enumerate(reading.rolls):
        # Explosions can take several rolls past the limit that the parser saw them fit.
        if made and sum(len(roll.dice) for roll in turn.card.rolls) >= MAX_DICE:
            remarks.append(
                f"Stopped after {made} of {count} rolls, at the limit of {MAX_DICE:,} dice."
            )
            break
        try:
            turn.judge(wanted.label, wanted.formula.text, max, audience=audience)
        except RefusedError as void:
            # Raising would void the card's other rolls too, and a blind roller would see that.
            if may_void_card and count == 1 and not blind:
                raise
            remarks.append(void.refusal.message)
    for remark in dict.fromkeys(remarks):
        turn.card.private_note(remark, audience)


class Roll(Command, frozen=True):
    """Roll dice. A `title` heads the card in place of the formula's comment."""

    role: ClassVar[Role] = "player"
    formula: Formula
    visibility: SeenBy = "public"
    character: OwnCharacterId | None = None
    title: Name | None = None

    def perform(self, turn: AnyTurn) -> None:
        reading, card = read(self.formula), turn.card
        character = turn.own_character(self.character) if self.character else None
        card.about(character, self.title or reading.comment)
        card.restrict(EVERYONE if self.visibility == "public" else (turn.actor.seat.id,))
        card.roller, card.formula = character.name if character else None, self.formula.strip()
        roll_all(turn, reading, blind=self.visibility == "blind", may_void_card=True)
