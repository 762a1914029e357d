"""Bytes as they are stored: with a checksum, to notice a change, and compressed if that pays.

The checksum is written as a last field, so that what is not compressed stays a JSON object.
What version 0.1.0 stored has none, and is taken as it is.
"""

from collections.abc import Iterable
from zlib import crc32

import zstandard

from vttbridge.store.base import Entry

Packed = tuple[int, str, str, bytes]
"""The fields of an `Entry`, with its data as stored."""

_MARK = b',"crc32":"'
_TAIL = len(_MARK) + len(b'01234567"}')
_COMPRESS_FROM = 768
"""Bytes. A plain roll is shorter, and too much of it is random to compress."""
# Text that most entries hold. They are stored as references to it, so it can never be changed.
_DICTIONARY = zstandard.ZstdCompressionDict(
    b'{"seq":1,"id":"","type":"buy","at":1,"command":"","seat":"","by":"","title":" tries to buy '
    b'","character":"","created":"","success":true,"outcome":"Bought for ","hours":1,"modifiers":'
    b'[{"name":"Wealth","value":1}],"rolls":[{"formula":"1d20+","total":1,"dice":[{"sides":20,'
    b'"face":1}],"label":" check against "},{"sides":6,"face":1}],"changes":[{"character":"",'
    b'"name":"","field":"wealth","before":1,"after":1,"label":"","before_text":"","after_text":""}]'
    b',"notes":[{"text":""}],"patches":[{"kind":"dossier","id":"","before":{"kind":"dossier","id":'
    b'"","sheet":{"":false,"":0,"},"hours":1,"retries":{"},"former":[""],"audience":[""]},{"kind":'
    b'"character","id":"","name":"","scores":{"},"condition":"","owners":[""],"words":{"}},{"kind"'
    b':"item","id":"","after":{"kind":"item","id":"","holder":"","name":"","price":{"},"summary":"'
    b'","paid":1},"former":[]}],"fair":{"chain":"","n":1,"link":""},"seed_hashes":[""],"insiders":'
    b'[""],"digest":"","goods":[{"result":"bought","name":"","holder":"","whose":"","quantity":1,'
    b'"price":"","paid":1}]}',
    zstandard.DICT_TYPE_RAWCONTENT,
)
_compress = zstandard.ZstdCompressor(level=1, dict_data=_DICTIONARY).compress
_decompress = zstandard.ZstdDecompressor(_DICTIONARY).decompress


def with_checksum(data: bytes, start: int = 0) -> bytes:
    if not data.endswith(b"}"):
        return data
    return b'%b%b%08x"}' % (data[:-1], _MARK, crc32(data, start))


def verified(stored: bytes, start: int = 0) -> bytes:
    """Empty if it has changed."""
    if not stored.startswith(_MARK, -_TAIL):
        # An object that has lost its end has lost its checksum too, and a frame always had one.
        cut = stored.startswith(b"{") and not stored.endswith(b"}")
        return b"" if cut or stored.startswith(zstandard.FRAME_HEADER) else stored
    data = stored[:-_TAIL] + b"}"
    return data if stored.endswith(b'%08x"}' % crc32(data, start)) else b""


def packed(entry: Entry) -> Packed:
    seq, event, command, data = entry
    if len(data) >= _COMPRESS_FROM:
        data = _compress(data) + b"}"
    return seq, event, command, with_checksum(data, crc32(f"{seq} {event} {command}".encode()))


def unpacked(stored: Packed) -> Entry:
    seq, event, command, data = stored
    data = verified(data, crc32(f"{seq} {event} {command}".encode()))
    if data.startswith(zstandard.FRAME_HEADER):
        data = _decompress(data[:-1])
    return Entry(seq, event, command, data)


def unpacked_page(stored: Iterable[Packed], after: int, limit: int) -> list[Entry]:
    """An entry that is missing from among the others is there with no data."""
    page: list[Entry] = []
    for entry in map(unpacked, stored):
        missing = range(after + len(page) + 1, min(entry.seq, after + limit + 1))
        page += [*(Entry(seq, "", "", b"") for seq in missing), entry]
    return page[:limit]
