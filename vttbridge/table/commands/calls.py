"""The GM calls for a roll. Each of the called gets a pending request, which one roll uses up."""

from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from vttbridge import dice
from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most, not_found
from vttbridge.model.audience import EVERYONE, GM_ONLY, Audience, most_secret, widened
from vttbridge.model.commands import Command
from vttbridge.model.draft import insiders, onlookers
from vttbridge.model.entities import Call, CallTarget, Character, Pending, SavedRoll, Seat
from vttbridge.model.events import Called
from vttbridge.model.fields import CharacterId, Input, Name, PendingId, Role, SeatId, Seq
from vttbridge.model.hints import Hints
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.rolls import Formula, SeenBy, read, roll_all
from vttbridge.table.commands.saved_rolls import put_saved, saved_as


def _read_one(formula: str) -> dice.Reading:
    reading = read(formula)
    if len(reading.rolls) > 1:
        raise RefusedError("bad_formula", "A call takes one roll from each, not several.")
    return reading


def _every_player(turn: AnyTurn) -> list[Character | Seat]:
    """Each character that has a player, and each player who has no character."""
    played = [character for character in turn.draft.all(Character) if insiders(character)]
    playing = {seat for character in played for seat in character.owners}
    seats = (seat for seat in turn.draft.all(Seat) if seat.role == "player")
    return [*played, *(seat for seat in seats if seat.id not in playing)]


def _compare(turn: AnyTurn, total: float, target: CallTarget) -> None:
    hit = total <= target.total if target.under else total >= target.total
    turn.card.private_note(f"needed {_range(target)}", GM_ONLY, mark="hit" if hit else "miss")


def _range(target: CallTarget) -> str:
    return f"{target.total} or {'less' if target.under else 'more'}"


class CallRoll(Command, frozen=True):
    """Ask for one roll from each. With no `characters` or `seats`, every player is asked."""

    hints: ClassVar[Hints] = Hints("Call for a roll")
    name: Annotated[Name, Input("What for", "Such as Initiative or Perception.")]
    formula: Annotated[
        Formula,
        Input("Dice", "For anyone who has no saved roll of that name.", up_front=True),
    ] = "1d20"
    characters: Annotated[
        tuple[CharacterId, ...], Input("Who rolls", up_front=True, max_length=limits.CALLED_AT_ONCE)
    ] = ()
    seats: Annotated[
        tuple[SeatId, ...],
        Input("Players, as themselves", up_front=True, max_length=limits.CALLED_AT_ONCE),
    ] = ()
    target: Annotated[
        Annotated[int, Input(ge=-1_000_000, le=1_000_000)] | None,
        Input("Hidden target", "Only GMs see it, and who reached it.", up_front=True),
    ] = None
    under: Annotated[bool, Input("Low is good: roll the target or less")] = False
    visibility: Annotated[
        SeenBy,
        Input(
            "Who sees the results",
            "A hidden character's result stays hidden.",
            up_front=True,
            choices={"public": "Everyone", "gm": "Each roller and the GM", "blind": "GM only"},
        ),
    ] = "public"

    def perform(self, turn: AnyTurn) -> None:
        _read_one(self.formula)
        call = Call(turn.draft.state.seq + 1, self.name, self.formula.strip(), self.visibility)
        target = None if self.target is None else CallTarget("", self.target, self.under)
        audience: Audience = GM_ONLY
        for roller in self._rollers(turn):
            character = roller if isinstance(roller, Character) else None
            pending: Pending[Any, Any] = Pending(
                turn.new_id(),
                "roll",
                f"{roller.name} rolls {self.name}",
                character=character.id if character else None,
                seat=None if character else roller.id,
                call=call,
            )
            turn.draft.put(pending)
            if target:
                turn.draft.put(replace(target, id=pending.id))
            told = onlookers(character) if character else EVERYONE
            if self.visibility != "public":
                told = turn.draft.audience_of(pending)
            called = Called(pending.id, roller.name, pending.character, audience=told)
            turn.card.called.append(called)
            audience = widened(audience, told)
        turn.card.show(f"The GM calls for {self.name}", audience)
        if target:
            turn.card.private_note(f"Hidden target: {_range(target)}", GM_ONLY)

    def _rollers(self, turn: AnyTurn) -> list[Character | Seat]:
        characters = [turn.actor.find(Character, one) for one in dict.fromkeys(self.characters)]
        seats = [turn.actor.find(Seat, one) for one in dict.fromkeys(self.seats)]
        if any(seat.role == "spectator" for seat in seats):
            raise RefusedError("bad_request", "Spectators only watch.")
        rollers: list[Character | Seat] = [*characters, *seats] or _every_player(turn)
        if not rollers:
            raise RefusedError("bad_request", "There is nobody to roll. Invite a player first.")
        at_most(limits.CALLED_AT_ONCE, len(rollers), "rolls in one call")
        waiting = sum(bool(pending.call) for pending in turn.draft.all(Pending))
        at_most(limits.UNANSWERED_CALLS, waiting + len(rollers), "rolls that the GM waits for")
        return rollers


class AnswerCall(Command, frozen=True):
    """Make the roll that the GM called for.

    With no `formula`, it is the roller's saved roll of the call's name, or else the call's dice.
    """

    role: ClassVar[Role] = "player"
    pending: PendingId
    formula: Formula | None = None
    remember: Annotated[bool, Input("Save the formula under the call's name")] = False
    visibility: SeenBy = "public"

    def perform(self, turn: AnyTurn) -> None:
        pending, card = turn.actor.find(Pending, self.pending), turn.card
        if not (call := pending.call):
            raise RefusedError("wrong_stage", "That is not waiting for this answer.")
        character = turn.draft.get(Character, pending.character or "")
        roller = character or turn.draft.stored(Seat, pending.seat or "")
        saved = saved_as(turn, roller.id, call.name)
        formula = (self.formula or (saved or call).formula).strip()
        reading = _read_one(formula)
        if self.remember:
            kept = saved or SavedRoll(turn.new_id(), roller.id, call.name, "", self.visibility)
            put_saved(turn, replace(kept, formula=formula))
        turn.draft.remove(pending)

        chosen = most_secret(self.visibility, saved.visibility if saved else "public")
        card.about(character, call.name)
        card.restrict(EVERYONE if call.visibility == "public" else turn.draft.audience_of(pending))
        card.restrict(EVERYONE if chosen == "public" else (turn.actor.seat.id,))
        # As a plain roll, it is streamed, posted to chats and revealed like any other.
        card.kind, card.roller, card.formula, card.call = "roll", roller.name, formula, call.seq
        card.called.append(Called(pending.id, roller.name, pending.character))
        # A void roll must use up the request too, or a formula could void every low roll.
        roll_all(turn, reading, blind="blind" in (chosen, call.visibility), may_void_card=False)
        total, target = card.rolls[0].total, turn.draft.get(CallTarget, pending.id)
        if target and total is not None:
            _compare(turn, total, target)


class EndCall(Command, frozen=True):
    """Stop waiting for the rolls that the call at `seq` still lacks."""

    seq: Seq

    def perform(self, turn: AnyTurn) -> None:
        for pending in turn.draft.all(Pending):
            if pending.call and pending.call.seq == self.seq:
                turn.card.show(f"The GM stops waiting for {pending.call.name}", GM_ONLY)
                turn.draft.remove(pending)
        if not turn.draft.writes:
            raise not_found("request")
