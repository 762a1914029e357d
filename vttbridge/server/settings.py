"""How the host asked for the server to run."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from vttbridge.admin.addresses import DEFAULT_HOST, DEFAULT_PORT
from vttbridge.store import Storage


@dataclass(frozen=True)
class Settings:
    storage: Storage
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    public_url: str | None = None
    workers: int = 1
    rate_limit: bool = True
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    frame_ancestors: tuple[str, ...] = ()
    metrics_token: str | None = None
    log_format: str = "text"
    idle_seconds: float = 300
