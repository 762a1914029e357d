"""A TCP connection, and the limits that apply below the level of messages."""

from typing import Any

from vttbridge.library_internals import RawConnection
from vttbridge.server.limits import Limits

_FLOOD_COST = 1000


class Connection(RawConnection):
    """Counted from the moment it is accepted, whether or not it ever sends a request."""

    def __init__(
        self, *args: Any, limits: Limits, accepted: set["Connection"], **more: Any
    ) -> None:
        super().__init__(*args, **more)
        self._limits, self._accepted = limits, accepted

    def on_accepted(self) -> None:
        self._origin = self._limits.client_of(self)
        self._accepted.add(self)
        behind_proxy = self._limits.is_proxy(self.remote_address)
        if not self._limits.sockets.enter(self._origin, exempt=behind_proxy):
            self.abort()

    def on_lost(self) -> None:
        self._accepted.remove(self)
        self._limits.sockets.leave(self._origin)

    def allows_small_frame(self) -> bool:
        """While the whole process gets too many, a socket may not run ahead of its own rate."""
        frames, quiet = self._limits.small_frames, self._limits.all_small_frames.take(None)
        return frames.take(self.id) and (quiet or frames.backlog(self.id) < 1)

    def on_flood(self) -> None:
        # Use up its address's requests, or it would reconnect and flood again at once.
        self._limits.requests.take(self._limits.client_of(self), _FLOOD_COST)
