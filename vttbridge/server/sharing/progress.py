"""What each way of sharing tells its supervisor."""

from collections.abc import AsyncGenerator
from typing import NamedTuple

from vttbridge.protocol.host import SharingState


class Step(NamedTuple):
    """`address` comes with `on`, and stays in links until the next one, or the end."""

    state: SharingState
    message: str = ""
    address: str | None = None
    link: str = ""
    other_ips: tuple[str, ...] = ()


Steps = AsyncGenerator[Step, None]
"""Those of a way of sharing end only by raising `SharingError`, or by being closed."""


class SharingError(Exception):
    """The message is for the host. `link` is a page where they can put it right."""

    def __init__(self, message: str, link: str = "") -> None:
        super().__init__(message)
        self.link = link
