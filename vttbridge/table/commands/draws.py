"""Dice for a tabletop that works out its own rolls, and learns only later who may see them."""

from collections import deque
from typing import Annotated, ClassVar, Literal

from msgspec import Struct

from vttbridge import dice
from vttbridge.dice.formula import MAX_DICE, face_range
from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most, not_found
from vttbridge.model.audience import EVERYONE, GM_ONLY, Audience
from vttbridge.model.commands import Command
from vttbridge.model.entities import Draw
from vttbridge.model.events import Rolled, Seed
from vttbridge.model.fields import Id, Input, Name, OwnCharacterId, Role
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.reveal import MessageId

DrawId = Annotated[Id, Input("Draw", ref="draw")]


class DrawDice(Command, frozen=True):
    """Draw dice in secret. The faces come in a reply, so the seat's other pages never get them."""

    role: ClassVar[Role] = "player"
    count: Annotated[int, Input("Dice", ge=1, le=100)]
    sides: Annotated[int, Input("Sides", ge=1, le=1_000_000)] | Literal["F", "C"]

    def perform(self, turn: AnyTurn) -> None:
        turn.card.show("Dice drawn for a tabletop", (turn.actor.seat.id,))
        turn.card.created = turn.new_id()
        turn.judge("", f"{self.count}d{self.sides}", max, audience=GM_ONLY)

    def keep(self, turn: AnyTurn, seed: Seed) -> None:
        """Store the dice for `use_draws`. The seat's oldest make way, and stay in the log."""
        seat, [roll] = turn.actor.seat, turn.card.rolls
        unused = [draw for draw in turn.draft.state.all(Draw).values() if draw.seat == seat.id]
        for old in unused[: 1 - limits.UNUSED_DRAWS_PER_SEAT]:
            turn.draft.remove(old)
        drawn = turn.card.created or "", seed.seq, turn.context.now, seat.id, seat.name
        faces = tuple(die.face for die in roll.dice)
        turn.draft.put(Draw(*drawn, roll.formula, faces, seed.seed, seed.nonce))


class TabletopRoll(Struct, frozen=True):
    """What the tabletop made of some draws."""

    formula: Annotated[str, Input("Formula", max_length=1000)]
    total: Annotated[float, Input("Total", ge=-(2**53), le=2**53)]
    draws: Annotated[tuple[DrawId, ...], Input("Draws", min_length=1, max_length=100)]


class _MisfitError(Exception):
    """The formula does not roll these dice."""


def _rolled_from(formula: str, drawn: list[dice.Die]) -> dice.Roll:
    left = deque(drawn)

    def draw(sides: int) -> int:
        if not left:
            raise _MisfitError
        low, high = face_range(left[0].sides)
        if high - low + 1 != sides:
            raise _MisfitError
        return left.popleft().face - low + 1

    roll = dice.evaluate(dice.parse_recorded(formula), draw)
    if [die.sides for die in roll.dice] != [die.sides for die in drawn]:
        raise _MisfitError
    return roll


def _as_drawn(draw: Draw) -> dice.Roll:
    faces = iter(draw.faces)
    # A Fate die's lowest face is -1, and a coin's 0.
    shift = {"F": 2, "c": 1}.get(draw.formula[-1], 0)
    return dice.roll(draw.formula, lambda _: next(faces) + shift)


def _records(claimed: TabletopRoll, draws: list[Draw], audience: Audience) -> list[Rolled]:
    """The roll if its formula gives its total from these dice, and otherwise only the dice."""
    rolls, label = [_as_drawn(draw) for draw in draws], "Dice only"
    try:
        whole = _rolled_from(claimed.formula, [die for roll in rolls for die in roll.dice])
        if abs(whole.total - claimed.total) < 1e-9:
            rolls, label = [whole], ""
    except (dice.DiceError, _MisfitError):
        pass
    return [
        Rolled(r.formula, r.total, r.dice, label, secret=True, audience=audience) for r in rolls
    ]


class UseDraws(Command, frozen=True):
    """Make a roll of this seat's draws, for those who can see the message that shows them."""

    role: ClassVar[Role] = "player"
    rolls: Annotated[tuple[TabletopRoll, ...], Input("Rolls", min_length=1, max_length=100)]
    message: MessageId
    visibility: Annotated[Literal["public", "gm", "blind"], Input("Seen by")]
    title: Name | None = None
    character: OwnCharacterId | None = None

    def perform(self, turn: AnyTurn) -> None:
        card, public = turn.card, self.visibility == "public"
        character = turn.own_character(self.character) if self.character else None
        # The dice of a public message are public, but a hidden character stays unnamed.
        if character and public and character.visibility != "public":
            character = None
        card.about(character, self.title or "")
        card.restrict(EVERYONE if public else (turn.actor.seat.id,))
        card.kind, card.message = "roll", self.message
        card.roller = character.name if character else None
        audience = GM_ONLY if self.visibility == "blind" else EVERYONE
        if self.visibility == "blind":
            card.outcome = "Rolled blind for the GM"
        card.seeds = []
        for claimed in self.rolls:
            # In the order drawn, so that nobody can deal the faces out to suit.
            draws = sorted((self._take(turn, each) for each in claimed.draws), key=lambda d: d.seq)
            card.seeds += [
                Seed(d.seq, d.seed, d.nonce, len(d.faces), audience=audience) for d in draws
            ]
            at_most(MAX_DICE, sum(seed.dice for seed in card.seeds), "dice in one message")
            card.rolls += _records(claimed, draws, audience)

    @staticmethod
    def _take(turn: AnyTurn, draw_id: str) -> Draw:
        draw = turn.draft.get(Draw, draw_id)
        if draw is None or draw.seat != turn.actor.seat.id:
            raise not_found("draw")
        turn.draft.remove(draw)
        return draw


class ClearDraws(Command, frozen=True):
    """Take draws off the list of unused ones. The log keeps them."""

    draws: Annotated[tuple[DrawId, ...], Input("Draws", min_length=1, max_length=1000)]

    def perform(self, turn: AnyTurn) -> None:
        for draw_id in self.draws:
            if draw := turn.draft.get(Draw, draw_id):
                turn.draft.remove(draw)
        if not turn.draft.writes:
            raise RefusedError("stale", "Those draws have been used or cleared already.")
        turn.card.show("Unused draws cleared", GM_ONLY)
