"""After a command, restock, and remove the liens, rolls, targets and requests that are over."""

from typing import Any

import msgspec
from msgspec.structs import replace

from vttbridge.model.commands import Act
from vttbridge.model.entities import CallTarget, Character, Item, Pending, SavedRoll, Seat
from vttbridge.model.system import TableTurn
from vttbridge.table.playing import command_types
from vttbridge.table.restocking import restock


def clean_up(turn: TableTurn) -> None:
    if not turn.draft.writes:
        return
    restock(turn)
    gone = {key for key, entity in turn.draft.writes.items() if entity is None}
    if gone:
        _remove_dependants(turn, gone)
    if turn.draft.state.all(Pending):
        _close_requests(turn, {entity_id for _, entity_id in gone})


def _remove_dependants(turn: TableTurn, gone: set[tuple[str, str]]) -> None:
    if any(kind == Item.kind for kind, _ in gone):
        for item in turn.draft.all(Item):
            if (Item.kind, item.lien) in gone:
                turn.draft.put(replace(item, lien=None))
    if owners := {owner for kind, owner in gone if kind in (Character.kind, Seat.kind)}:
        for saved in turn.draft.all(SavedRoll):
            if saved.owner in owners:
                turn.draft.remove(saved)
    for kind, entity_id in gone:
        if kind == Pending.kind and (target := turn.draft.get(CallTarget, entity_id)):
            turn.draft.remove(target)


def _close_requests(turn: TableTurn, gone: set[str]) -> None:
    """Close the waiting requests that this command repeats, or whose goods it has removed."""
    waiting = [
        held
        for held in turn.draft.state.all(Pending).values()
        if (held.stage in ("aid", "approval") or held.ware)
        and (held.kind, held.id) not in turn.draft.writes
    ]
    wanted = None
    if waiting and isinstance(turn.command, Act):
        wanted = _intention(turn, msgspec.json.decode(msgspec.json.encode(turn.command)))
    for held in waiting:
        asked = held.command or {}
        if _names_any(asked, gone):
            why = "what it was for is gone"
        elif wanted and turn.actor.sees(held) and _intention(turn, asked) == wanted:
            why = "this takes its place"
        else:
            continue
        turn.card.private_note(
            f"“{held.title}” no longer waits: {why}.", turn.draft.audience_of(held)
        )
        turn.draft.remove(held)


def _intention(turn: TableTurn, command: dict[str, Any]) -> dict[str, Any]:
    fields = getattr(command_types(turn.system).get(command["type"]), "intention", ())
    return {name: command.get(name) for name in fields}


def _names_any(value: Any, ids: set[str]) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(_names_any(inner, ids) for inner in value)
    return value in ids
