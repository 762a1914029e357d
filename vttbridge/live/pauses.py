"""A table's pauses, which are stored beside its log so that a restore does not end one."""

import time

from msgspec import Struct

from vttbridge.live.shared_settings import TableSetting
from vttbridge.model.state import Chains, State
from vttbridge.protocol.messages import CueAction
from vttbridge.store import Position
from vttbridge.table.commands.overlays import MAX_DELAY_SECONDS

_MAX_PAUSES = 50


class Pause(Struct, omit_defaults=True):
    """Spectators get nothing that follows `position`. Times are milliseconds since 1970."""

    position: Position
    chains: Chains
    start: int
    end: int | None = None
    cleared: str = ""
    """The id of the last event before the GM cleared the overlay."""


class Pauses(Struct, omit_defaults=True):
    recent: list[Pause] = []
    """Oldest first. Ended ones are kept while delayed video may not have reached their end."""

    @property
    def current(self) -> Pause | None:
        return self.recent[-1] if self.recent and self.recent[-1].end is None else None

    def age(self, at: int) -> int:
        """Milliseconds since spectators were sent an event that happened at this time."""
        ends = [pause.end for pause in self.recent if pause.end and pause.start <= at <= pause.end]
        return max(0, _now() - max([at, *ends]))

    def cue(self, action: CueAction, state: State) -> None:
        current, now = self.current, _now()
        if action == "pause" and not current:
            oldest = now - MAX_DELAY_SECONDS * 1000
            self.recent = [
                pause for pause in self.recent[-_MAX_PAUSES:] if (pause.end or 0) > oldest
            ]
            self.recent.append(Pause(Position(state.seq, state.event_id), state.chains, now))
        elif action == "resume" and current:
            current.end = now
        elif action == "clear" and current:
            current.cleared = state.event_id


PAUSES = TableSetting("pauses", Pauses)


def _now() -> int:
    return time.time_ns() // 1_000_000
