"""Checks and steps that both stores share."""

from collections.abc import AsyncIterable, AsyncIterator

from vttbridge.store.base import Entries, Entry, StoreError
from vttbridge.store.packing import Packed, packed

CHUNK_ENTRIES = 200
CHUNK_BYTES = 1 << 18
REPEATED_COMMAND = "An entry of the log repeats an earlier command."


def check_format(found: int, known: int, where: str) -> None:
    if found > known:
        raise StoreError(
            f"{where} holds data from a newer vttbridge (format {found}; this one reads "
            f"format {known}). Upgrade vttbridge to open it."
        )


def clamp(number: int) -> int:
    """Fit a seq or a count, which may come from a client, into what both stores can hold."""
    return max(0, min(number, 1 << 62))


async def _each(entries: Entries) -> AsyncIterator[Entry]:
    if isinstance(entries, AsyncIterable):
        async for entry in entries:
            yield entry
    else:
        for entry in entries:
            yield entry


async def packed_chunks(entries: Entries) -> AsyncIterator[list[Packed]]:
    """Split a whole log into pieces that each take a few milliseconds to write."""
    chunk: list[Packed] = []
    size = seq = 0
    async for entry in _each(entries):
        if entry.seq != (seq := seq + 1):
            raise ValueError(f"Entry {seq} of the log is numbered {entry.seq}.")
        chunk.append(packed(entry))
        size += len(entry.data)
        if len(chunk) == CHUNK_ENTRIES or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
