"""Setting up the turn that plays a command, once its sender is known to be allowed it."""

from functools import lru_cache

import msgspec

from vttbridge.model.answers import RefusedError
from vttbridge.model.approvals import Granted
from vttbridge.model.commands import Act, Command
from vttbridge.model.context import Context, Roller
from vttbridge.model.entities import Seat
from vttbridge.model.fields import Role
from vttbridge.model.state import State
from vttbridge.model.system import AnySystem, TableTurn
from vttbridge.table.commands import COMMON
from vttbridge.table.commands.queue import Approve, Consent, Decline

_NOTHING, _ALL = Granted(), Granted(by_gm=True)


@lru_cache(maxsize=64)
def command_types(system: AnySystem) -> dict[str, type[Command]]:
    """Every command at a table of this system, by its name on the wire."""
    return {str(kind.__struct_config__.tag): kind for kind in (*COMMON, *system.commands)}


def check_role(seat: Seat, least: Role) -> None:
    if seat.role == "spectator" and least != "spectator":
        raise RefusedError("forbidden", "Spectators only watch.")
    if seat.role == "player" and least == "gm":
        raise RefusedError("forbidden", "Only the GM can do that.")


def open_turn(
    system: AnySystem, state: State, seat: Seat, command: Command, context: Context, roller: Roller
) -> TableTurn:
    """An answer that ends a wait opens the turn of the command that waited, as its asker."""
    check_role(seat, command.role)
    granted = _ALL if seat.role == "gm" else _NOTHING
    if isinstance(command, Act) and command.ruling:
        if not granted.by_gm:
            raise RefusedError("forbidden", "Only the GM makes rulings.")
        granted = Granted(by_gm=True, ruling=command.ruling)
    turn = TableTurn(system, state, seat, command, context, roller, granted)
    if not (isinstance(command, (Approve, Consent, Decline)) and (answer := command.grant(turn))):
        return turn

    granted = answer
    assert granted.request
    asked = granted.request.command or {}
    held = msgspec.convert(asked, system.bind(command_types(system)[asked["type"]]))
    asker = turn.draft.stored(Seat, granted.request.seat or "")
    turn = TableTurn(system, state, asker, held, context, roller, granted)
    turn.draft.remove(granted.request)
    return turn
