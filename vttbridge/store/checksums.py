"""Noticing that stored bytes have changed.

The checksum is a last field of the JSON object, which so stays readable by other programs.
What version 0.1.0 stored has none, and is taken as it is.
"""

from collections.abc import Iterable
from zlib import crc32

from vttbridge.store.base import Entry

_MARK = b',"crc32":"'
_TAIL = len(_MARK) + len(b'01234567"}')


def with_checksum(data: bytes, start: int = 0) -> bytes:
    if not data.endswith(b"}"):
        return data
    return b'%b%b%08x"}' % (data[:-1], _MARK, crc32(data, start))


def verified(stored: bytes, start: int = 0) -> bytes:
    """Empty if it has changed."""
    if not stored.startswith(_MARK, -_TAIL):
        # An object that has lost its end has lost its checksum too.
        return b"" if stored.startswith(b"{") and not stored.endswith(b"}") else stored
    data = stored[:-_TAIL] + b"}"
    return data if stored.endswith(b'%08x"}' % crc32(data, start)) else b""


def entry_with_checksum(entry: Entry) -> Entry:
    seq, event, command, data = entry
    start = crc32(f"{seq} {event} {command}".encode())
    return Entry(seq, event, command, with_checksum(data, start))


def verified_entry(stored: Entry) -> Entry:
    seq, event, command, data = stored
    return Entry(seq, event, command, verified(data, crc32(f"{seq} {event} {command}".encode())))


def verified_page(stored: Iterable[Entry], after: int, limit: int) -> list[Entry]:
    """An entry that is missing from among the others is there with no data."""
    page: list[Entry] = []
    for entry in stored:
        missing = range(after + len(page) + 1, min(entry.seq, after + limit + 1))
        page += [*(Entry(seq, "", "", b"") for seq in missing), verified_entry(entry)]
    return page[:limit]
