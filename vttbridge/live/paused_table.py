"""The table that spectators see during a pause: as it was, minus what was hidden since."""

from collections.abc import Callable, Iterable
from typing import Any

from vttbridge.live.pauses import Pause
from vttbridge.live.replay import pages_before
from vttbridge.live.table_log import TableLog
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Character, Item, OffStream, Shop, Ware
from vttbridge.model.events import Event, Patch
from vttbridge.model.state import Chains, State
from vttbridge.store import Position
from vttbridge.table.steps import Steps
from vttbridge.table.views import ONLOOKER, view


def _hidden_by(event: Event[Any]) -> set[tuple[str, str]]:
    """The kinds and ids that an event hides. A sold item stays, or it would reveal the sale."""
    lost = {(p.kind, p.id) for p in view(event, ONLOOKER).patches or () if p.after is None}
    hidden = set()
    for patch in event.patches or ():
        key, after = (patch.kind, patch.id), patch.after
        if patch.kind == Ware.kind:
            gone = after is None or after.hidden
        elif patch.kind == Item.kind:
            gone = key in lost and (after.secret if after else event.type == "remove_item")
        else:
            gone = key in lost and patch.kind in (Character.kind, Shop.kind)
        if gone:
            hidden.add(key)
    return hidden


def _patch(state: State, patches: list[Patch[Any]]) -> None:
    """Change a state without moving its position."""
    state.apply(Event(state.seq, state.event_id, "", 0, patches=patches))


async def _in_log(log: TableLog, position: Position) -> bool:
    entries = await log.store.read(log.table, position.seq - 1, 1)
    return bool(entries) and entries[0].id == position.id


def _rewind(
    state: State,
    events: Iterable[Event[Any]],
    is_last: Callable[[Event[Any]], bool],
    hidden: set[tuple[str, str]],
) -> Steps[bool]:
    """Reverse events, newest first, and note what they hid. True on reaching the last to keep."""
    for event in events:
        if is_last(event):
            state.seq, state.event_id = event.seq, event.id
            return True
        hidden |= _hidden_by(event)
        _patch(state, [Patch(p.kind, p.id, after=p.before) for p in event.patches or ()])
        # What was made after the pause need not be remembered.
        hidden -= {(p.kind, p.id) for p in event.patches or () if not (p.before or event.undoes)}
        yield
    return False


class PausedTable:
    """Later events can only take things out of it."""

    def __init__(self, pause: Pause, state: State) -> None:
        self.pause = pause
        self.state = state
        self.edited = False
        """Whether something was taken out. No event says so, so spectators need a snapshot."""

    @classmethod
    async def rewind(cls, log: TableLog, pause: Pause, timer: CpuTimer) -> "PausedTable":
        """Reverse every event since the pause, a page at a time.

        A restored log may lack the pause's position. It goes back to the pause's time instead,
        and the next event then announces new dice chains.
        """
        exact = await _in_log(log, pause.position)
        state, hidden = log.state.copy(), set[tuple[str, str]]()
        state.seq, state.chains = 0, pause.chains if exact else Chains()

        def is_last(event: Event[Any]) -> bool:
            in_time = event.seq == 1 or event.at < pause.start
            return event.id == pause.position.id or (in_time and not exact)

        async for page in pages_before(log, log.state.seq + 1):
            events = (log.decode(entry) for entry in page)
            if await timer.run(_rewind(state, events, is_last, hidden)):
                break
        if not (state.seq and await _in_log(log, log.position)):
            raise RefusedError("unavailable", "The table is being restored. Try again.")
        table = cls(pause, state)
        table._remove(hidden)
        table._take_off_stream(log.state.all(OffStream).values())
        return table

    def follow(self, event: Event[Any]) -> bool:
        """Take out what a later event hides. True if there was anything."""
        marks = [p.after for p in event.patches or () if isinstance(p.after, OffStream)]
        return self._remove(_hidden_by(event)) | self._take_off_stream(marks)

    def _take_off_stream(self, marks: Iterable[OffStream]) -> bool:
        known = self.state.all(OffStream)
        new = [mark for mark in marks if int(mark.id) <= self.state.seq and mark.id not in known]
        _patch(self.state, [Patch(mark.kind, mark.id, after=mark) for mark in new])
        self.edited |= bool(new)
        return bool(new)

    def _remove(self, keys: set[tuple[str, str]]) -> bool:
        removals = [Patch[Any](*key) for key in keys if key[1] in self.state.kinds[key[0]]]
        _patch(self.state, removals)
        self.edited |= bool(removals)
        return bool(removals)
