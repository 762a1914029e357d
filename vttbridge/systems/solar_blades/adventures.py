"""Starting and ending adventures, and the Credit Points that slip away between them."""

from functools import partial
from typing import Annotated, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError
from vttbridge.model.audience import EVERYONE
from vttbridge.model.commands import Act, Command
from vttbridge.model.entities import Character, Prompt
from vttbridge.model.fields import STORY, CharacterId, Input, PendingId, Role
from vttbridge.model.hints import Hints
from vttbridge.model.stages import Stage
from vttbridge.systems.solar_blades.hooks import OUR_HOOKS
from vttbridge.systems.solar_blades.structs import (
    Sheet,
    SolarTurn,
    UnexplainedLoss,
    points_text,
    recovered,
)

UNDER_WAY = "Under way"
OVER = "Over"

_PROMPTS = (
    Prompt("Tell the story", {"type": "explain_loss"}, form=True),
    Prompt("Roll for a story hook", {"type": "roll_hook"}),
)


def _recover(turn: SolarTurn) -> None:
    """Restore Credits, as in Solar Blades, "Credits". Restoring Luck too is our ruling."""
    for character in turn.draft.all(Character):
        sheet = turn.sheet(character)
        credits = recovered(sheet.credits, sheet.base_credits)
        luck = recovered(sheet.luck, sheet.base_luck)
        turn.set_sheet(character, Sheet(credits, sheet.credit_points, luck))


def _squander(turn: SolarTurn, character: Character) -> None:
    """Lose 1d6 Credit Points. Solar Blades, "Where did my Credits go?"."""
    sheet, name = turn.sheet(character), character.name
    if not (held := sheet.credit_points):
        turn.card.note(f"{name} has no Credit Points to lose.", character)
        return
    label, capped = f"{name}'s loss, of at most {held:,}", partial(min, held)
    lost = turn.check(label, "1d6", capped, character)
    turn.set_sheet(character, replace(sheet, credit_points=held - lost))
    turn.card.note(f"{name} loses {points_text(lost)}.", character)
    text = "Say what happened, or roll for a story hook."
    title = f"Where did {name}'s {points_text(lost)} go?"
    turn.offer_choice(character, title, text, UnexplainedLoss(lost), _PROMPTS)


def _adventurers(turn: SolarTurn) -> list[Character]:
    """Our ruling on who loses points: characters with a player or, if none has one, all of them.

    Those that only the GM can see never do.
    """
    cast = [character for character in turn.draft.all(Character) if character.visibility != "gm"]
    return [character for character in cast if character.owners] or cast


class StartAdventure(Act, frozen=True):
    """Start an adventure, at a cost of 1d6 Credit Points for each player's character."""

    hints = Hints("Start an adventure")
    role: ClassVar[Role] = "gm"
    end_current: Annotated[bool, Input("End the current adventure first")] = False
    spare: Annotated[
        tuple[CharacterId, ...],
        Input("Who loses nothing", "Nor does a character that nobody plays.", max_length=200),
    ] = ()

    def perform(self, turn: SolarTurn) -> None:
        clock = turn.clock
        if clock.phase == UNDER_WAY and not self.end_current:
            raise RefusedError(
                "wrong_phase", f"Adventure {clock.period} is still under way. End it first."
            )
        spared = {turn.actor.find(Character, character).id for character in self.spare}
        if clock.phase != OVER:
            _recover(turn)
        # Open choices end here. A Luck Roll made later would return points that skipped this loss.
        for pending in turn.choices():
            turn.draft.remove(pending)
        turn.draft.put(replace(clock, period=clock.period + 1, phase=UNDER_WAY))
        turn.card.show(f"Adventure {clock.period + 1} begins", EVERYONE)
        losers = [character for character in _adventurers(turn) if character.id not in spared]
        turn.play_stages([Stage.plain(character, _squander, character) for character in losers])
        turn.card.conclude(UNDER_WAY)


class EndAdventure(Command, frozen=True):
    """End the adventure: everyone's Credits and Luck recover."""

    hints = Hints("End the adventure")

    def perform(self, turn: SolarTurn) -> None:
        if turn.clock.phase == OVER:
            raise RefusedError("wrong_phase", "The adventure has ended already.")
        _recover(turn)
        turn.draft.put(replace(turn.clock, phase=OVER))
        turn.card.show("The adventure ends", EVERYONE)
        turn.card.conclude("Credits and Luck recover")


def _take(turn: SolarTurn, pending: str) -> None:
    character, loss = turn.take_choice(pending, UnexplainedLoss)
    turn.card.about(character, f"Where {character.name}'s {points_text(loss.points)} went")


class ExplainLoss(Command, frozen=True):
    """Say where your Credit Points went."""

    role: ClassVar[Role] = "player"
    pending: PendingId
    story: Annotated[str, Input("What happened", min_length=1, max_length=300, pattern=STORY)]

    def perform(self, turn: SolarTurn) -> None:
        _take(turn, self.pending)
        turn.card.conclude(self.story)


class RollHook(Act, frozen=True):
    """Roll for where your Credit Points went."""

    pending: PendingId

    def perform(self, turn: SolarTurn) -> None:
        """Solar Blades, "Where did my Credits go?", with our own hooks in place of its table."""
        _take(turn, self.pending)
        hooks = turn.rules.hooks
        hook = hooks[turn.roll("Story hook", f"1d{len(hooks)}") - 1]
        if hook in OUR_HOOKS:
            turn.card.note("This story hook is vttbridge's own, not the book's.", mark="ours")
        turn.card.conclude(hook.text)
