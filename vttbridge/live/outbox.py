"""One tick's frames leave together. System calls in the midst of the rules slow both down."""

import asyncio
from collections.abc import Iterable
from typing import Protocol


class Recipient(Protocol):
    def transmit(self, frames: bytes) -> None: ...


_waiting: list[tuple[bytes, tuple[Recipient, ...]]] = []


def post(frames: bytes, recipients: Iterable[Recipient]) -> None:
    if not _waiting:
        asyncio.get_running_loop().call_soon(flush)
    _waiting.append((frames, tuple(recipients)))


def flush() -> None:
    leaving, _waiting[:] = _waiting[:], ()
    for frames, recipients in leaving:
        for recipient in recipients:
            recipient.transmit(frames)
