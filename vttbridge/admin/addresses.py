"""The address that goes in links and manifests."""

import re

from vttbridge.live.shared_settings import put_setting
from vttbridge.model.answers import RefusedError
from vttbridge.model.entities import Seat
from vttbridge.store import Store

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8765
_REMEMBERED, _SERVED = "address", "served_address"
# Narrow on purpose: an address is pasted into headers and manifests.
_ADDRESS = re.compile(
    r"(?i:https?)://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[\w.~%-]+)*", re.ASCII
)


def checked_address(text: str) -> str:
    address = text.strip().rstrip("/")
    if not _ADDRESS.fullmatch(address):
        raise RefusedError(
            "bad_address", "An address looks like https://example.org or http://192.0.2.7:8765."
        )
    scheme, _, rest = address.partition(":")
    return f"{scheme.lower()}:{rest}"


def local_address(host: str = DEFAULT_HOST, port: int = DEFAULT_PORT) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def seat_link(address: str, seat: Seat, token: str) -> str:
    """The token is in the fragment, which browsers send to no server."""
    return f"{address}/{'overlay' if seat.overlay else ''}#token={token}"


async def last_served(store: Store) -> str | None:
    return (await store.setting(_SERVED) or b"").decode() or None


class Address:
    """`--public-url`, or else what the host page remembers, or else where the server listens."""

    def __init__(self, store: Store, public_url: str | None, local: str) -> None:
        self._store, self._public_url, self.local = store, public_url, local
        self.public = public_url

    @property
    def current(self) -> str:
        return self.public or self.local

    async def refresh(self) -> None:
        """Another process may have been told a new one."""
        remembered = (await self._store.setting(_REMEMBERED) or b"").decode()
        self.public = self._public_url or remembered or None

    async def publish(self) -> None:
        """Leave it where the command line finds it."""
        await self.refresh()
        await put_setting(self._store, _SERVED, self.current.encode())

    async def remember(self, text: str) -> None:
        if self._public_url:
            raise RefusedError("fixed_address", "The server was started with --public-url.")
        address = checked_address(text) if text.strip() else ""
        await put_setting(self._store, _REMEMBERED, address.encode())
        await self.publish()
