"""Seats and their links. Tokens are made outside; only their hashes come here."""

from typing import Annotated, ClassVar, Literal

from msgspec.structs import replace

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.audience import EVERYONE, GM_ONLY
from vttbridge.model.commands import Command
from vttbridge.model.draft import Draft
from vttbridge.model.entities import Character, Key, Overlay, Pending, Seat
from vttbridge.model.fields import Input, Name, Role, SeatId
from vttbridge.model.turn import AnyTurn
from vttbridge.table.seat_names import is_taken, passes_for_gm

HOST = Seat("host", "The host", "gm")
"""Stands in for whoever runs the server, who has no seat."""

Account = Annotated[str, Input("Tabletop account", min_length=1, max_length=200, hidden=True)]


class IssuesLink(Command, frozen=True):
    """Its sender also gets a reply with the new token, once."""


def _keys(draft: Draft, seat: Seat) -> list[Key]:
    return [key for key in draft.all(Key) if key.seat == seat.id]


def add_seat(turn: AnyTurn, name: str, role: Role, token_hash: str, *, overlay: bool) -> Seat:
    at_most(limits.SEATS, len(turn.draft.state.all(Seat)) + 1, "seats at a table")
    seat = Seat(turn.new_id(), name, role, overlay)
    turn.draft.put(seat)
    turn.draft.put(Key(token_hash, seat.id))
    return seat


def add_key(turn: AnyTurn, seat: Seat, token_hash: str, expires: int | None = None) -> None:
    """At the limit, the oldest added key goes. The seat's first link stays."""
    for key in _keys(turn.draft, seat):
        if key.expires is not None and key.expires < turn.context.now:
            turn.draft.remove(key)
    for key in _keys(turn.draft, seat)[1:][: -(limits.KEYS_PER_SEAT - 2)]:
        turn.draft.remove(key)
    turn.draft.put(Key(token_hash, seat.id, expires))


def link_account(turn: AnyTurn, seat: Seat, account: str) -> None:
    """An account leads to one seat."""
    for other in turn.draft.all(Seat):
        accounts = [known for known in other.accounts if known != account]
        if other.id == seat.id:
            accounts.append(account)
        turn.draft.put(replace(other, accounts=tuple(accounts[-limits.KEYS_PER_SEAT :])))


def _end_links(draft: Draft, seat: Seat) -> None:
    for key in _keys(draft, seat):
        draft.remove(key)
    # A known tabletop account is let back in without the GM being asked.
    draft.put(replace(seat, accounts=()))


def remove_seat(draft: Draft, seat: Seat) -> None:
    """Its links, requests and settings go with it, and its characters stay."""
    requests = [pending for pending in draft.all(Pending) if pending.seat == seat.id]
    settings = [overlay for overlay in draft.all(Overlay) if overlay.id == seat.id]
    for entity in (*_keys(draft, seat), *requests, *settings, seat):
        draft.remove(entity)
    for character in draft.all(Character):
        draft.put(replace(character, owners=tuple(o for o in character.owners if o != seat.id)))


class Invite(IssuesLink, frozen=True):
    """Make a seat, and a link that opens it."""

    name: Name
    seat_role: Annotated[
        Literal["player", "gm", "spectator", "overlay"],
        Input("As", choices={"gm": "GM", "spectator": "Audience", "overlay": "Stream overlay"}),
    ] = "player"
    account: Account | None = None

    def perform(self, turn: AnyTurn) -> None:
        role: Role = "spectator" if self.seat_role == "overlay" else self.seat_role
        overlay = self.seat_role == "overlay"
        seat = add_seat(turn, self.name, role, turn.context.token_hash, overlay=overlay)
        if self.account:
            link_account(turn, seat, self.account)
        turn.card.show(f"{seat.name} is invited", GM_ONLY)
        turn.card.created = seat.id


class Reissue(IssuesLink, frozen=True):
    """Make a new link for a seat."""

    seat: SeatId
    keep: Annotated[bool, Input("Keep its old links working")] = False

    def perform(self, turn: AnyTurn) -> None:
        seat = turn.actor.find(Seat, self.seat)
        if not self.keep:
            _end_links(turn.draft, seat)
        add_key(turn, seat, turn.context.token_hash)
        turn.card.show(f"{seat.name} gets a new link", GM_ONLY)
        turn.card.created = seat.id


class ReplaceLinks(Command, frozen=True):
    """End every link to the table, and give each seat a new one. Only the host sends this."""

    token_hashes: dict[str, str]
    """By seat."""

    def perform(self, turn: AnyTurn) -> None:
        if self.token_hashes.keys() != turn.draft.state.all(Seat).keys():
            raise RefusedError("busy", "The table's seats have just changed. Try again.")
        for seat in turn.draft.all(Seat):
            _end_links(turn.draft, seat)
            turn.draft.put(Key(self.token_hashes[seat.id], seat.id))
        turn.card.show("Every seat gets a new link", GM_ONLY)


class RenameSeat(Command, frozen=True):
    """Change the name that someone goes by."""

    role: ClassVar[Role] = "player"
    seat: SeatId
    name: Name

    def perform(self, turn: AnyTurn) -> None:
        seat = turn.actor.find(Seat, self.seat)
        if not turn.actor.is_gm and seat.id != turn.actor.seat.id:
            raise RefusedError("forbidden", "You can only rename yourself.")
        if not turn.actor.is_gm and self.name != seat.name:
            others = (other.name for other in turn.draft.all(Seat) if other.id != seat.id)
            if passes_for_gm(self.name) or is_taken(self.name, others):
                raise RefusedError("name_taken", "That would pass for someone else. Pick another.")
        turn.draft.put(replace(seat, name=self.name))
        turn.card.show(f"{seat.name} is now {self.name}", GM_ONLY if seat.overlay else EVERYONE)


class Revoke(Command, frozen=True):
    """Remove a seat. Its links stop working at once, and its characters stay."""

    seat: SeatId

    def perform(self, turn: AnyTurn) -> None:
        seat = turn.actor.find(Seat, self.seat)
        if not any(other.role == "gm" and other != seat for other in turn.draft.all(Seat)):
            raise RefusedError("last_gm", "A table needs a GM. Make a new link instead.")
        remove_seat(turn.draft, seat)
        turn.card.show(f"{seat.name}'s seat is revoked", GM_ONLY)
