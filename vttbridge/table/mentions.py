"""Which players may be told, in front of everyone, that something waits for them."""

from collections.abc import Iterator
from typing import Any

import msgspec

from vttbridge.model.draft import Draft, insiders
from vttbridge.model.entities import Character, Item, Pending, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State


def _awaited(pending: Pending[Any, Any], state: State) -> set[str]:
    """The seats that are to answer it, unless the GM is."""
    if pending.stage == "roll" and pending.seat:
        return {pending.seat}
    own_choice = pending.stage == "choice" and not all(p.gm_only for p in pending.prompts)
    characters = pending.waiting if pending.stage == "aid" else ()
    if own_choice or pending.stage in ("offer", "roll"):
        characters = (pending.character or "",)
    return {seat for one in characters for seat in insiders(state.all(Character).get(one))}


def _values(data: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _values(value, key)
    elif isinstance(data, list | tuple):
        for value in data:
            yield from _values(value, name)
    else:
        yield name, data


def _is_secret(pending: Pending[Any, Any], event: Event[Any], state: State) -> bool:
    """Whether any part of it is marked secret, or names a hidden character or item.

    The parts are searched, since each system has commands and choices of its own.
    """
    # An offer and a request for help have a private card even when the deal is open.
    if pending.gm_only or (pending.stage in ("choice", "roll") and event.audience is not None):
        return True
    draft = Draft(state)
    for name, value in _values(msgspec.to_builtins(pending)):
        if (name == "secret" and value) or (name == "visibility" and value != "public"):
            return True
        named = state.all(Character).get(value) or state.all(Item).get(value)
        if named and draft.audience_of(named) is not None:
            return True
    return False


def newly_awaited(event: Event[Any], state: State) -> list[Seat]:
    """The players whom another's event left something to answer, which still waits in `state`."""
    seats: set[str] = set()
    for patch in event.patches or ():
        now = state.all(Pending).get(patch.id)
        if now and isinstance(made := patch.after, Pending) and not event.undoes:
            before = _awaited(patch.before, state) if patch.before else set()
            if not (_is_secret(made, event, state) or _is_secret(now, event, state)):
                seats |= (_awaited(made, state) - before) & _awaited(now, state)
    found = (state.all(Seat).get(seat) for seat in sorted(seats) if seat != event.seat)
    return [seat for seat in found if seat and seat.role == "player"]
