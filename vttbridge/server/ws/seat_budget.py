"""What one seat may cost this process, however many sockets it has."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.answers import Refusal, RefusedError
from vttbridge.model.entities import Seat
from vttbridge.server import limits
from vttbridge.server.ws.client_socket import ClientSocket

TOO_FAST = Refusal("rate_limited", "That is too many requests at once. Try again in a moment.")
_BYTES_PER_UNIT = 50_000
_BYTES_PER_REFUSAL = 5000

BudgetKey = tuple[str, str, str]
"""A table, a seat and, for spectators, an address: a whole audience may share one seat."""


class SeatBudget:
    """A seat's requests run one at a time, so each is charged before the next is admitted."""

    __slots__ = ("__weakref__", "_key", "_limits", "_previewing", "clients", "lock")

    def __init__(self, all_limits: limits.Limits, budget_key: BudgetKey) -> None:
        self._limits, self._key = all_limits, budget_key
        self.clients: list[ClientSocket] = []
        self.lock = asyncio.Lock()
        self._previewing = False

    def admits(self, size: int) -> bool:
        """Charge for a request of this many bytes. False if the budget is used up."""
        return self._limits.commands.take(self._key, 1 + size / _BYTES_PER_UNIT)

    async def wait_after_refusal(self, size: int) -> None:
        """Slow down a seat that keeps being refused, since refusing takes CPU too."""
        self._limits.refusals.charge(self._key, 1 + size / _BYTES_PER_REFUSAL)
        await asyncio.sleep(self._limits.refusals.backlog(self._key))

    def charge(self, seconds: float = 0, sent: int = 0) -> None:
        self._limits.commands.charge(self._key, seconds * 1000 + sent // _BYTES_PER_UNIT)

    @contextmanager
    def timed(self) -> Iterator[CpuTimer]:
        timer = CpuTimer(self._limits.slices)
        try:
            yield timer
        finally:
            self.charge(timer.spent)

    def admit_join(self, seat: Seat) -> None:
        """Refuse a new socket past the limits, before a snapshot or a replay is built for it."""
        if not self._limits.enforced:
            return
        if seat.role != "spectator" and len(self.clients) >= limits.CONNECTIONS_PER_SEAT:
            raise RefusedError("too_many", "This seat has too many connections.")
        unread = sum(client.unread for client in self.clients)
        if unread > limits.UNREAD_PER_SEAT or not self._limits.joins.allows(self._key):
            raise RefusedError(TOO_FAST.code, TOO_FAST.message)

    def add(self, client: ClientSocket, seconds: float, sent: int) -> None:
        """Count a new socket, and charge for bringing it up to date."""
        self._limits.joins.charge(self._key, seconds * 1000 + sent / _BYTES_PER_UNIT)
        self.clients.append(client)
        if self._limits.enforced:
            client.seat_clients = self.clients

    def log_refusal(self) -> Refusal | None:
        """Why the seat may add no event now. It is not retryable, since the wait can be long."""
        if self._limits.log_bytes.allows(self._key):
            return None
        minutes = int(self._limits.log_bytes.wait(self._key) // 60) + 1
        wait = "a minute" if minutes == 1 else f"{minutes} minutes"
        return Refusal("limit", f"This seat has added too much to the log. Try again in {wait}.")

    def charge_log(self, seat: Seat, size: int) -> None:
        share = limits.GM_LOG_FACTOR if seat.role == "gm" else 1
        self._limits.log_bytes.charge(self._key, size / share)

    def make_room_for_file(self, newest: ClientSocket) -> None:
        """The seat's other sockets lose their files, if all together would be too much."""
        for client in self.clients:
            held = sum(each.file_bytes for each in self.clients)
            if held <= limits.FILES_PER_SEAT:
                return
            if client is not newest:
                client.file = client.previewed = None

    @asynccontextmanager
    async def previewing(self) -> AsyncIterator[None]:
        """The process reads one file at a time, and a seat has one place in that queue."""
        previews, loop = self._limits.previews, asyncio.get_running_loop()
        if self._previewing or not previews.allows(self._key):
            raise RefusedError(TOO_FAST.code, TOO_FAST.message)
        self._previewing = True
        try:
            async with self._limits.file_reader:
                started = loop.time()
                try:
                    yield
                finally:
                    previews.charge(self._key, loop.time() - started)
        finally:
            self._previewing = False


class SeatBudgets:
    """A budget lasts while its seat is connected. What was spent lasts longer, in `limits`."""

    def __init__(self, all_limits: limits.Limits) -> None:
        self.limits = all_limits
        self._by_key: WeakValueDictionary[BudgetKey, SeatBudget] = WeakValueDictionary()

    def of(self, table: str, client: ClientSocket) -> SeatBudget:
        budget_key = (
            table,
            client.seat.id,
            client.address if client.seat.role == "spectator" else "",
        )
        return self._by_key.setdefault(budget_key, SeatBudget(self.limits, budget_key))
