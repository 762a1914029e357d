"""Changing who sees a roll that has been made."""

from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from vttbridge.model.answers import RefusedError, not_found
from vttbridge.model.audience import EVERYONE, GM_ONLY, admits
from vttbridge.model.commands import AboutEvent
from vttbridge.model.entities import Character, OffStream, Revealed
from vttbridge.model.events import Event, Rolled
from vttbridge.model.fields import Id, Input, Role
from vttbridge.model.turn import AnyTurn
from vttbridge.table.views import ONLOOKER, view

MessageId = Annotated[Id, Input("The tabletop's chat message that shows the roll")]


def _target(turn: AnyTurn) -> Event[Any]:
    if turn.context.target is None:
        raise not_found("event")
    return turn.context.target


def _rolled_and_saw(turn: AnyTurn, event: Event[Any], rolls: list[Rolled]) -> bool:
    seat, character = turn.actor.seat, turn.draft.get(Character, event.character or "")
    # The seat of an event that waited is the one that answered, and not the roller.
    rolled = (
        bool(character and turn.actor.plays(character)) if event.asked else event.seat == seat.id
    )
    audiences = [event.audience, *(part.audience for part in (*rolls, *(event.seeds or ())))]
    return bool(rolls) and rolled and all(admits(audience, seat) for audience in audiences)


class Reveal(AboutEvent, frozen=True):
    """Show everyone the secret rolls of an event, with what proves them. The rest stays secret."""

    role: ClassVar[Role] = "player"
    message: MessageId | None = None

    def perform(self, turn: AnyTurn) -> None:
        event, card = _target(turn), turn.card
        shown = event.audience is None and bool(event.reveals or event.message)
        rolls = [r for r in event.rolls or () if r.secret or event.audience is not None]
        # One refusal for all that a player may not reveal, or it would tell what the event was.
        if not (turn.actor.is_gm or _rolled_and_saw(turn, event, rolls)):
            raise RefusedError(
                "forbidden", "You can reveal only a secret roll that you made and saw."
            )
        if shown or turn.draft.get(Revealed, str(event.seq)):
            raise RefusedError("already_revealed", "That roll has been revealed already.")
        if not rolls or event.type == "draw_dice":
            raise RefusedError("bad_request", "That has no secret roll to reveal.")
        turn.draft.put(Revealed(str(event.seq)))
        # Any other title would tell more than the dice, such as what was bought.
        card.show(event.title if event.type == "roll" else "", EVERYONE)
        character = turn.draft.get(Character, event.character or "")
        if character and character.visibility == "public" and event.type == "roll":
            card.character, card.roller = character, character.name
        else:
            card.roller = event.asked_by or event.by
        card.rolls = [replace(roll, audience=None, public=None) for roll in rolls]
        card.seeds = [replace(seed, audience=None) for seed in event.seeds or ()] or None
        card.reveals, card.message = event.seq, self.message


class TakeOffStream(AboutEvent, frozen=True):
    """Keep a public roll from the overlay and the audience page. It stays in the record."""

    def perform(self, turn: AnyTurn) -> None:
        event = _target(turn)
        if not view(event, ONLOOKER).rolls:
            raise RefusedError("bad_request", "That has no public roll.")
        if turn.draft.get(OffStream, str(event.seq)):
            raise RefusedError("stale", "That roll is off the stream already.")
        turn.draft.put(OffStream(str(event.seq)))
        turn.card.show(f"Taken off the stream: {event.title or 'a roll'}", GM_ONLY)
