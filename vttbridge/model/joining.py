"""Bringing a new character to the table, for any command that makes one."""

from typing import Annotated

from vttbridge.model import limits
from vttbridge.model.answers import RefusedError, at_most
from vttbridge.model.commands import Act
from vttbridge.model.entities import Character, Seat
from vttbridge.model.fields import Input, SeatId, TitleName, Visibility
from vttbridge.model.turn import AnyTurn

Owners = Annotated[
    tuple[SeatId, ...], Input("Played by", max_length=50, up_front=True, gm_only=True)
]
SeenBy = Annotated[
    Visibility,
    Input(
        "Seen by",
        "Public: everyone. Private: its players and the GM.",
        rare=True,
        choices={"gm": "GM only"},
        gm_choices=["gm"],
    ),
]


class NewCharacter(Act, frozen=True, kw_only=True):
    """A player's new character is their own."""

    name: TitleName
    owners: Owners = ()
    visibility: SeenBy = "public"


def checked_owners(turn: AnyTurn, owners: tuple[str, ...]) -> tuple[str, ...]:
    if any(turn.actor.find(Seat, owner).role == "spectator" for owner in owners):
        raise RefusedError("bad_request", "A spectator cannot play a character.")
    return tuple(dict.fromkeys(owners))


def new_character(turn: AnyTurn, command: NewCharacter) -> Character:
    """The character, which joins the table when the caller gives it a sheet."""
    at_most(limits.CHARACTERS, len(turn.draft.state.all(Character)) + 1, "characters at a table")
    owners = checked_owners(turn, command.owners)
    if not turn.actor.is_gm:
        if command.visibility == "gm" or set(owners) - {turn.actor.seat.id}:
            raise RefusedError("forbidden", "Only the GM makes characters for other people.")
        owners = (turn.actor.seat.id,)
    turn.need_approval("A new character.")
    character = Character(turn.new_id(), command.name, {}, "", owners, command.visibility)
    turn.card.about(character, f"{character.name} joins the table")
    turn.card.created = character.id
    return character
