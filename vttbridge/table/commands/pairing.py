"""Letting in a browser, with no secret passing through a tabletop or a group's chat."""

from typing import Annotated, ClassVar

from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.audience import GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.entities import Key, Seat
from vttbridge.model.fields import Input, Name, Role, SeatId
from vttbridge.model.turn import AnyTurn
from vttbridge.table.commands.seats import Account, IssuesLink, add_key, add_seat, link_account
from vttbridge.table.seat_names import free_name

CODE_MINUTES = 10
BAD_CODE = Refusal("bad_code", "That code is wrong, used or too old. Make a new one.")


class PairCode(IssuesLink, frozen=True):
    """Make a code that lets one more browser into a seat, once, within ten minutes."""

    role: ClassVar[Role] = "player"
    seat: SeatId | None = None

    def perform(self, turn: AnyTurn) -> None:
        seat = turn.actor.find(Seat, self.seat or turn.actor.seat.id)
        if not turn.actor.is_gm and seat.id != turn.actor.seat.id:
            raise RefusedError("forbidden", "You can only pair your own seat.")
        add_key(turn, seat, turn.context.token_hash, turn.context.now + CODE_MINUTES * 60_000)
        turn.card.show(f"A pairing code for {seat.name}", (seat.id,))
        turn.card.created = seat.id


class Redeem(Command, frozen=True):
    """Trade a code for a token. The server sends this on behalf of a socket with no seat."""

    code_hash: str

    def perform(self, turn: AnyTurn) -> None:
        code = turn.draft.get(Key, self.code_hash)
        if code is None or (code.expires or 0) < turn.context.now:
            raise RefusedError(BAD_CODE.code, BAD_CODE.message)
        seat = turn.draft.stored(Seat, code.seat)
        turn.draft.remove(code)
        add_key(turn, seat, turn.context.token_hash)
        turn.card.show(f"{seat.name} pairs a browser", (seat.id,))


class Admit(Command, frozen=True):
    """Let in someone who asks through the join link, or whose tabletop announced a request.

    For the latter, `account` is the real sender, as the tabletop reports it. With no `seat`,
    they get the one that their account had before, or a new one. A name never picks a seat.
    """

    request: Annotated[str, Input("Join request", max_length=300)]
    name: Name
    account: Account | None = None
    seat: SeatId | None = None

    def perform(self, turn: AnyTurn) -> None:
        # The server gives a hash only for a live request that this very account made.
        token_hash = turn.context.token_hash
        if not token_hash or turn.draft.get(Key, token_hash):
            raise RefusedError("bad_join", "That request has lapsed, or is someone else's.")
        known = (
            s for s in turn.draft.all(Seat) if self.account in s.accounts and s.role == "player"
        )
        seat = turn.actor.find(Seat, self.seat) if self.seat else next(known, None)
        if seat is None:
            name = free_name(self.name, [other.name for other in turn.draft.all(Seat)])
            seat = add_seat(turn, name, "player", token_hash, overlay=False)
        elif seat.role == "player":
            add_key(turn, seat, token_hash)
        else:
            raise RefusedError("forbidden", "Only a player's seat can be joined this way.")
        if self.account:
            link_account(turn, seat, self.account)
        turn.card.show(f"{seat.name} is admitted", GM_ONLY)
        turn.card.created = seat.id
