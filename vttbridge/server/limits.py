"""What one client may ask of the server, and the counting that enforces it."""

import asyncio
import ipaddress
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from vttbridge.live.time_slices import TimeSlices
from vttbridge.server.settings import Settings

FRAME_BYTES = 256 * 1024
SPECTATOR_FRAME_BYTES = 16 * 1024
SEND_BUFFER = 2**20
UNREAD_PER_SEAT = 32 * 2**20
FILES_PER_SEAT = 40 * 2**20
UPLOAD_BYTES = 10 * 2**20
BACKUP_BYTES = 200 * 2**20
REQUEST_SECONDS = 60
"""To send a request, and to fetch its file."""
HELLO_SECONDS = 10
CLOSE_SECONDS = 3
QUOTE_SECONDS = 1
HISTORY_SECONDS = 0.25
SEARCH_SECONDS = 0.05
"""Each is of CPU, for one request. A search's is short, since its seat's next roll waits for it."""
SEARCH_EVENTS = 10_000
LOG_BYTES = 10_000_000
"""What a player may add to the log at once, and then in each hour."""
GM_LOG_FACTOR = 10
PING_SECONDS = 20
PONG_SECONDS = 40
JOIN_REQUESTS = 200
WAITING_SECONDS = 60
"""Then a socket at the join link must ask again, which shows that its page is still open."""
CONNECTIONS = 20_000
CONNECTIONS_PER_ADDRESS = 500
CONNECTIONS_PER_SEAT = 50


class Buckets:
    """A token bucket for each key: `burst` at once, and then `rate` a second."""

    def __init__(self, rate: float, burst: float, *, enforced: bool) -> None:
        self._rate, self._burst, self._enforced = rate, burst, enforced
        # When each bucket will be full again. A full one needs no entry.
        self._full_at: dict[Hashable, float] = {}

    def allows(self, key: Hashable) -> bool:
        if not self._enforced:
            return True
        return (self._full_at.get(key, 0) - time.monotonic()) * self._rate < self._burst

    def charge(self, key: Hashable, cost: float = 1) -> None:
        if self._enforced:
            self._full_at[key] = (
                max(self._full_at.get(key, 0), time.monotonic()) + cost / self._rate
            )

    def take(self, key: Hashable, cost: float = 1) -> bool:
        if not self._enforced:
            return True
        now = time.monotonic()
        full_at = self._full_at.get(key, now)
        if allowed := (full_at - now) * self._rate < self._burst:
            self._full_at[key] = max(full_at, now) + cost / self._rate
        return allowed

    def backlog(self, key: Hashable) -> float:
        """Seconds until the bucket is full again."""
        return max(0, self._full_at.get(key, 0) - time.monotonic())

    def wait(self, key: Hashable) -> float:
        """Seconds until it allows anything."""
        return max(0, self.backlog(key) - self._burst / self._rate)

    def sweep(self) -> None:
        now = time.monotonic()
        self._full_at = {key: full for key, full in self._full_at.items() if full > now}


class ConnectionCount:
    """How many connections are open, in all and from each address."""

    def __init__(self, max_total: int, max_each: int, *, enforced: bool) -> None:
        self._max_total, self._max_each, self._enforced = max_total, max_each, enforced
        self.total = 0
        self._by_address: Counter[str] = Counter()

    def enter(self, address: str, *, exempt: bool = False) -> bool:
        """Count a connection, and say whether it is within the limits. It must `leave` anyway."""
        self.total += 1
        self._by_address[address] += 1
        too_many = self._enforced and not exempt and self._by_address[address] > self._max_each
        return self.total <= self._max_total and not too_many

    def leave(self, address: str) -> None:
        self.total -= 1
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]


def _parsed(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    address = ipaddress.ip_address(text.strip())
    return getattr(address, "ipv4_mapped", None) or address


def remote_ip(remote: Any) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """A socket that was reset already has no address."""
    return _parsed(remote[0] if remote else "0.0.0.0")


class Limits:
    """A unit of `commands` or `joins` is one request, or a millisecond of work."""

    def __init__(self, settings: Settings) -> None:
        self.enforced = enforced = settings.rate_limit
        self.proxies = settings.trusted_proxies
        self.commands = Buckets(50, 500, enforced=enforced)
        self.refusals = Buckets(200, 1, enforced=enforced)
        self.joins = Buckets(50, 1000, enforced=enforced)
        self.log_bytes = Buckets(LOG_BYTES / 3600, LOG_BYTES, enforced=enforced)
        self.previews = Buckets(0.2, 60, enforced=enforced)
        """In seconds of reading."""
        self.slices = TimeSlices()
        self.file_reader = asyncio.Lock()
        self.hellos = Buckets(20, 1000, enforced=enforced)
        self.failed_hellos = Buckets(0.5, 30, enforced=enforced)
        self.join_requests = Buckets(0.2, 20, enforced=enforced)
        self.requests = Buckets(100, 3000, enforced=enforced)
        self.small_frames = Buckets(20, 500, enforced=enforced)
        self.all_small_frames = Buckets(200, 600, enforced=enforced)
        self.connections = ConnectionCount(CONNECTIONS, CONNECTIONS_PER_ADDRESS, enforced=enforced)
        # The TCP limits are higher, so that a WebSocket past its limit can be told why.
        self.sockets = ConnectionCount(
            CONNECTIONS + 500, CONNECTIONS_PER_ADDRESS * 2, enforced=enforced
        )

    def sweep(self) -> None:
        for buckets in vars(self).values():
            if isinstance(buckets, Buckets):
                buckets.sweep()

    @contextmanager
    def behind_a_tunnel(self) -> Iterator[None]:
        """Every player then arrives from loopback, and would share one address's limits."""
        given = self.proxies
        self.proxies = (*given, ipaddress.IPv4Network("127.0.0.1"))
        try:
            yield
        finally:
            self.proxies = given

    def is_proxy(self, remote: Any) -> bool:
        return any(remote_ip(remote) in network for network in self.proxies)

    def client_address(self, remote: Any, forwarded_for: Sequence[str]) -> str:
        """The nearest hop that is not a trusted proxy. One IPv6 network counts as one client."""
        client = remote_ip(remote)
        for hop in reversed(",".join(forwarded_for).split(",")):
            if not any(client in network for network in self.proxies):
                break
            try:
                client = _parsed(hop)
            except ValueError:
                break
        if client.version == 6:
            return str(ipaddress.IPv6Network((int(client), 64), strict=False))
        return str(client)
