"""What a log must be like to be played on. Making a backup and restoring one check the same."""

import re
from typing import Any

from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import ONLY, Campaign, Character, Clock, Dossier, Key, Seat
from vttbridge.model.events import Event
from vttbridge.model.state import State
from vttbridge.protocol.codec import SystemCodec, codec_at, codec_in
from vttbridge.protocol.stored import NewerFormatError
from vttbridge.table.views import ONLOOKER, visible_entities

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What decoding or applying a damaged event may raise."""

# An event's id goes into cursors and file names.
_is_event_id = re.compile("[0-9a-z]{1,64}").fullmatch


class BadLogError(Exception):
    """The fault is in event `seq`, or comes of an earlier one."""

    def __init__(self, seq: int) -> None:
        self.seq = seq


def refuse_if_newer(error: Exception) -> None:
    """An event that this version is too old to read is not a damaged one."""
    if isinstance(error, NewerFormatError):
        raise RefusedError("newer", "That table is from a newer vttbridge. Update this one.")


class Replay:
    def __init__(self) -> None:
        self.state = State()
        self._codec: SystemCodec | None = None

    def add(self, stored: bytes) -> Event[Any]:
        """Apply the log's next event."""
        seq = self.state.seq + 1
        try:
            self._codec = self._codec or codec_in(stored)
            event = self._codec.events.decode(stored)
            if event.seq != seq or b"\n" in stored or not _is_consistent(event):
                raise BadLogError(seq)
            self.state.apply(event)
        except UNREADABLE as error:
            refuse_if_newer(error)
            raise BadLogError(seq) from None
        return event

    def finish(self) -> None:
        try:
            if not (self._codec and _is_playable(self.state, self._codec.system.id)):
                raise BadLogError(self.state.seq)
            codec_at(self.state)
        except UNREADABLE:
            raise BadLogError(self.state.seq) from None


def _is_consistent(event: Event[Any]) -> bool:
    return _is_event_id(event.id) is not None and all(
        (entity.kind, entity.id) == (patch.kind, patch.id)
        for patch in event.patches or ()
        for entity in (patch.before, patch.after)
        if entity
    )


def _is_playable(state: State, system: str) -> bool:
    seats = state.all(Seat)
    return (
        state.all(Campaign)[ONLY].system == system
        and ONLY in state.all(Clock)
        and any(seat.role == "gm" for seat in seats.values())
        and all(key.seat in seats for key in state.all(Key).values())
        and state.all(Character).keys() == state.all(Dossier).keys()
        # This looks up whatever each entity belongs to.
        and bool(list(visible_entities(state, ONLOOKER)))
    )
