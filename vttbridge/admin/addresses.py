"""The address that goes in links and manifests."""

import re
from collections.abc import Callable
from contextlib import suppress

from vttbridge.live.shared_settings import put_setting
from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Seat
from vttbridge.store import Store, StoreUnavailableError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8765
_REMEMBERED, _SERVED = "address", "served_address"
# Narrow on purpose: an address is pasted into headers and manifests.
_ADDRESS = re.compile(
    r"(?i:https?)://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[\w.~%-]+)*", re.ASCII
)
_BARE = re.compile(r"(localhost|[\w-]+(?:\.[\w-]+)+|\[.+\])(?::(\d+))?(?:/.*)?", re.IGNORECASE)
_UNCERTIFIED = re.compile(r"localhost|.+\.(local|lan)|[\d.]+|\[.+\]", re.IGNORECASE)
_HTTPS_PORTS = (None, "443", "8443", "10000")


def checked_address(text: str) -> str:
    address = text.strip().rstrip("/")
    if not _ADDRESS.fullmatch(address):
        raise RefusedError(
            "bad_address", "An address looks like https://example.org or http://192.0.2.7:8765."
        )
    scheme, _, rest = address.partition(":")
    return f"{scheme.lower()}:{rest}"


def typed_address(text: str) -> str:
    """With no scheme, a public name on a usual port gets https, and all else gets http."""
    if bare := _BARE.fullmatch(text := text.strip()):
        secure = bare[2] in _HTTPS_PORTS and not _UNCERTIFIED.fullmatch(bare[1])
        text = f"{'https' if secure else 'http'}://{text}"
    return checked_address(text)


def local_address(host: str = DEFAULT_HOST, port: int = DEFAULT_PORT) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def seat_link(address: str, seat: Seat, token: str) -> str:
    """The token is in the fragment, which browsers send to no server."""
    return f"{address}/{'overlay' if seat.overlay else ''}#token={token}"


async def last_served(store: Store) -> str | None:
    return (await store.setting(_SERVED) or b"").decode() or None


class Address:
    """`--public-url`, or else a shared address, a remembered one, or where the server listens."""

    def __init__(self, store: Store, public_url: str | None, local: str) -> None:
        self._store, self._public_url, self.local = store, public_url, local
        self._shared: str | None = None
        self._remembered: str | None = None
        self._listeners: list[Callable[[], None]] = []
        self.public = public_url

    @property
    def current(self) -> str:
        return self.public or self.local

    def on_change(self, listener: Callable[[], None]) -> None:
        """Call `listener`, which must not wait, after each change of `public`, even to None.

        A shared address is announced once it is ready for use, and only in the process that
        shares. A remembered one is announced in every process, also as that starts.
        """
        self._listeners.append(listener)

    def _update(self) -> None:
        public = self._public_url or self._shared or self._remembered
        if public != self.public:
            self.public = public
            for listener in self._listeners:
                listener()

    async def refresh(self) -> None:
        """Another process may have been told a new one."""
        self._remembered = (await self._store.setting(_REMEMBERED) or b"").decode() or None
        self._update()

    async def publish(self) -> None:
        """Leave it where the command line finds it."""
        await self.refresh()
        await put_setting(self._store, _SERVED, self.current.encode())

    async def share(self, address: str | None) -> None:
        """It is not remembered, since it ends with this process."""
        if address != self._shared:
            self._shared = address
            self._update()
            with suppress(StoreUnavailableError):
                await self.publish()

    async def remember(self, text: str) -> None:
        self.refuse_if_fixed()
        address = typed_address(text) if text.strip() else ""
        await put_setting(self._store, _REMEMBERED, address.encode())
        await self.publish()

    def refuse_if_fixed(self) -> None:
        if self._public_url:
            raise RefusedError("fixed_address", "The server was started with --public-url.")
