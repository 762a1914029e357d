"""Starting and ending adventures, and the Credit Points that slip away between them."""

from functools import partial
from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Act, Command
from vttbridge.model.entities import Character, Prompt
from vttbridge.model.fields import CharacterId, Input, PendingId, Role
from vttbridge.systems.solar_blades.hooks import OUR_HOOKS
from vttbridge.systems.solar_blades.structs import Sheet, SolarTurn, UnexplainedLoss, points_text

UNDER_WAY = "Under way"
OVER = "Over"

_PROMPTS = (
    Prompt("Tell the story", {"type": "explain_loss"}, form=True),
    Prompt("Roll for a story hook", {"type": "roll_hook"}),
)


def _recover(turn: SolarTurn) -> None:
    for character in turn.all(Character):
        sheet = turn.sheet(character)
        credits = sheet.credits if sheet.base_credits is None else sheet.base_credits
        luck = sheet.luck if sheet.base_luck is None else sheet.base_luck
        turn.set_sheet(character, Sheet(credits, sheet.credit_points, luck))


def _squander(turn: SolarTurn, character: Character) -> None:
    sheet = turn.sheet(character)
    label = f"Credit Points that {character.name} loses"
    if lost := turn.check(label, "1d6", partial(min, sheet.credit_points), character):
        turn.set_sheet(character, replace(sheet, credit_points=sheet.credit_points - lost))
        title = f"Where did {character.name}'s {points_text(lost)} go?"
        text = "Say what happened, or roll for a story hook."
        turn.offer_choice(character, title, text, UnexplainedLoss(lost), _PROMPTS)


class StartAdventure(Act, frozen=True):
    """Start an adventure, at a cost of 1d6 Credit Points a head."""

    role: ClassVar[Role] = "gm"
    end_current: Annotated[bool, Input("End the current adventure first")] = False
    spare: Annotated[
        tuple[CharacterId, ...],
        Input("Who loses nothing", "Characters that only the GM sees never do.", max_length=200),
    ] = ()

    def perform(self, turn: SolarTurn) -> None:
        clock = turn.clock
        if clock.phase == UNDER_WAY and not self.end_current:
            raise RefusedError(
                "wrong_phase", f"Adventure {clock.period} is still under way. End it first."
            )
        spared = {turn.find(Character, character).id for character in self.spare}
        if clock.phase != OVER:
            _recover(turn)
        # A Luck Roll kept until now would shelter points from the loss.
        for pending in turn.choices():
            turn.remove(pending)
        turn.put(replace(clock, period=clock.period + 1, phase=UNDER_WAY))
        turn.card.show(f"Adventure {clock.period + 1} begins", EVERYONE)
        for character in turn.all(Character):
            if character.visibility != "gm" and character.id not in spared:
                _squander(turn, character)
        turn.card.conclude("Credit Points have slipped away since the last one")


class EndAdventure(Command, frozen=True):
    """End the adventure: everyone's Credits and Luck recover."""

    def perform(self, turn: SolarTurn) -> None:
        if turn.clock.phase == OVER:
            raise RefusedError("wrong_phase", "The adventure has ended already.")
        _recover(turn)
        turn.put(replace(turn.clock, phase=OVER))
        turn.card.show("The adventure ends", EVERYONE)
        turn.card.conclude("Credits and Luck recover")


def _take(turn: SolarTurn, pending: str) -> None:
    character, loss = turn.take_choice(pending, UnexplainedLoss)
    turn.card.about(character, f"Where {character.name}'s {points_text(loss.points)} went")


class ExplainLoss(Command, frozen=True):
    """Say where your Credit Points went."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    story: Annotated[str, Input("What happened", min_length=1, max_length=300, pattern=r"\S")]

    def perform(self, turn: SolarTurn) -> None:
        _take(turn, self.pending)
        turn.card.conclude(self.story)


class RollHook(Act, frozen=True):
    """Roll for where your Credit Points went."""

    pending: PendingId

    def perform(self, turn: SolarTurn) -> None:
        _take(turn, self.pending)
        hooks = turn.rules.hooks
        hook = hooks[turn.roll("Story hook", f"1d{len(hooks)}") - 1]
        if hook in OUR_HOOKS:
            turn.card.note("This story hook is vttbridge's own, not the book's.", mark="ours")
        turn.card.conclude(hook.text)
