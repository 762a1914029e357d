"""What a Redis URL says: where to connect, and as whom."""

import asyncio
import re
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from vttbridge.library_internals import parse_redis_url, redis_tls_context
from vttbridge.store.base import StoreError

BAD_URL = (
    "The Redis URL is not valid. It should look like redis://localhost:6379/0 or "
    "rediss://user:password@host:6380, with any / ? # or @ in the password percent-encoded."
)


class Address(NamedTuple):
    """A node. With no port, `host` is the path of a Unix socket."""

    host: str
    port: int | None

    def __str__(self) -> str:
        return self.host if self.port is None else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Endpoint:
    address: Address
    db: int
    username: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            options, secure = parse_redis_url(url.strip())
            _check_path(url.strip())
        except ValueError:
            # The parser's own message can quote part of the password.
            raise StoreError(BAD_URL) from None
        if "path" in options:
            address = Address(options["path"], None)
        else:
            address = Address(options.get("host", "localhost"), options.get("port", 6379))
        tls = _tls(options) if secure else None
        db = options.get("db", 0)
        return cls(address, db, options.get("username"), options.get("password"), tls)

    async def dial(self, address: Address, protocol: Callable[[], asyncio.Protocol]) -> None:
        loop = asyncio.get_running_loop()
        if address.port is None:
            await loop.create_unix_connection(protocol, address.host)
        else:
            await loop.create_connection(protocol, address.host, address.port, ssl=self.tls)

    def cli(self, address: Address) -> str:
        """The start of a redis-cli command for this node."""
        host, port = address
        words = ["redis-cli", f"-s {host}" if port is None else f"-h {host} -p {port}"]
        if self.tls:
            words.append("--tls")
        if self.username:
            words.append(f"--user {self.username}")
        if self.password:
            words.append("--askpass")
        return " ".join(words)


def _check_path(url: str) -> None:
    """Refuse what redis-py would misread: a mistyped database, or a password cut short."""
    parts = urlsplit(url)
    if parts.scheme == "unix":
        valid = bool(parts.path)
    else:
        valid = bool(parts.hostname and re.fullmatch(r"/?\d*/?", parts.path))
    if not valid or parts.fragment or "@" in parts.query:
        raise ValueError


def _tls(options: dict[str, Any]) -> ssl.SSLContext:
    settings = {name: value for name, value in options.items() if name.startswith("ssl_")}
    try:
        return redis_tls_context(settings)
    except Exception as error:
        raise StoreError(f"The Redis URL's ssl_ options cannot be used: {error}") from None
