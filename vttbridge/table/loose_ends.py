"""What a command leaves without a purpose: liens of loans that are gone, and dead requests."""

from typing import Any

import msgspec
from msgspec.structs import replace

from vttbridge.model.commands import Act
from vttbridge.model.entities import Item, Pending
from vttbridge.model.turn import AnyTurn
from vttbridge.table.playing import command_types


def tie_up(turn: AnyTurn) -> None:
    if not turn.writes:
        return
    gone = {key for key, entity in turn.writes.items() if entity is None}
    if any(kind == Item.kind for kind, _ in gone):
        for item in turn.all(Item):
            if (Item.kind, item.lien) in gone:
                turn.put(replace(item, lien=None))
    if turn.state.all(Pending):
        _close_requests(turn, {entity_id for _, entity_id in gone})


def _close_requests(turn: AnyTurn, gone: set[str]) -> None:
    """One intention has one live request, and none once it is met or its goods are gone."""
    wanted = None
    if isinstance(turn.command, Act):
        wanted = _intention(turn, msgspec.json.decode(msgspec.json.encode(turn.command)))
    for held in turn.state.all(Pending).values():
        if held.stage not in ("aid", "approval") or (held.kind, held.id) in turn.writes:
            continue
        asked = held.command or {}
        if _names_any(asked, gone):
            why = "what it was for is gone"
        elif wanted and turn.sees(held) and _intention(turn, asked) == wanted:
            why = "this takes its place"
        else:
            continue
        turn.card.private_note(f"“{held.title}” no longer waits: {why}.", turn.audience_of(held))
        turn.remove(held)


def _intention(turn: AnyTurn, command: dict[str, Any]) -> dict[str, Any]:
    fields = getattr(command_types(turn.system).get(command["type"]), "intention", ())
    return {name: command.get(name) for name in fields}


def _names_any(value: Any, ids: set[str]) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(_names_any(inner, ids) for inner in value)
    return value in ids
